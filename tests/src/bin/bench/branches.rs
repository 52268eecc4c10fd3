//! Two small chats whose branches would take gigabytes if each were held whole.

use serde_json::{Value, json};

use chatsift_tests::made::chatgpt;

/// A Claude chat with a 60 kB artifact, then 400 turns of three small edits. Every fourth answer was retried.
pub fn edited_artifact() -> String {
    let artifact = |input: Value| json!({"type": "tool_use", "name": "artifacts", "input": input});
    let message = |id: &str, parent: &str, sender: &str, content: Value| json!({"uuid": id, "parent_message_uuid": parent, "sender": sender, "content": content});
    let code: String = (0..2000).map(|line| format!("value_{line:04} = compute({line:04}, 0)\n")).collect();
    let create = json!({"id": "a", "command": "create", "type": "application/vnd.ant.code", "language": "python", "content": code});
    let mut messages = vec![message("a0", "", "assistant", json!([artifact(create)]))];
    for turn in 1..=400 {
        let edit = |line: usize| {
            let [old, new] = [0, 1].map(|value| format!("({line:04}, {value})"));
            artifact(json!({"id": "a", "command": "update", "old_str": old, "new_str": new}))
        };
        let (prompt, edits) = (format!("q{turn}"), Value::from_iter((0..3).map(|place| edit(turn * 3 + place))));
        messages.push(message(&prompt, &format!("a{}", turn - 1), "human", json!([{"type": "text", "text": "More."}])));
        if turn % 4 == 0 {
            messages.push(message(&format!("x{turn}"), &prompt, "assistant", json!([edit(0)])));
        }
        messages.push(message(&format!("a{turn}"), &prompt, "assistant", edits));
    }
    json!([{"uuid": "c", "name": "Edits", "current_leaf_message_uuid": "a400", "chat_messages": messages}]).to_string()
}

/// A ChatGPT chat of 6.5 MB, in which 500 answers were retried.
pub fn retried_answers() -> String {
    let texts: Vec<_> = (0..2000).map(|part| format!("Part {part}. {}", "The story goes on. ".repeat(160))).collect();
    let mut chat = chatgpt("c", "Retries", &texts.iter().map(String::as_str).collect::<Vec<_>>());
    for answer in (1..2000).step_by(4) {
        let (id, mut retry) = (format!("x{answer}"), chat["mapping"][format!("c-{answer}")].clone());
        (retry["id"], retry["message"]["id"]) = (json!(id), json!(id));
        retry["message"]["content"]["parts"] = json!([format!("Retry {answer}")]);
        chat["mapping"][id] = retry;
    }
    json!([chat]).to_string()
}
