//! Invented inputs that a test makes to measure.

use serde_json::{Map, Value, json};

/// A conversation of a ChatGPT export, with `texts` as prompts and replies in turn. A longer one counts as newer.
pub fn chatgpt(id: &str, title: &str, texts: &[&str]) -> Value {
    let mut mapping = Map::new();
    let mut last = Value::Null;
    for (index, text) in texts.iter().enumerate() {
        let (key, role) = (format!("{id}-{index}"), ["user", "assistant"][index % 2]);
        let message = json!({
            "id": key, "author": {"role": role}, "create_time": 1_770_000_000 + index,
            "content": {"content_type": "text", "parts": [text]},
        });
        mapping.insert(key.clone(), json!({"id": key, "parent": last, "message": message}));
        last = key.into();
    }
    json!({
        "id": id, "title": title, "create_time": 1_770_000_000, "update_time": 1_770_000_000 + texts.len(),
        "current_node": last, "mapping": mapping,
    })
}

/// Gives the first prompt of a [`chatgpt`] conversation a reply that was not on screen.
pub fn with_abandoned_reply(mut conversation: Value, text: &str) -> Value {
    let prompt = format!("{}-0", conversation["id"].as_str().unwrap_or_default());
    let message = json!({
        "id": "abandoned", "author": {"role": "assistant"}, "create_time": 1_770_000_000.5,
        "content": {"content_type": "text", "parts": [text]},
    });
    conversation["mapping"]["abandoned"] = json!({"id": "abandoned", "parent": prompt, "message": message});
    conversation
}

/// A ChatGPT export of these conversations.
pub fn export(conversations: impl IntoIterator<Item = Value>) -> String {
    Value::from_iter(conversations).to_string()
}

/// A Claude Code log. In each exchange the agent runs a command that prints `output`, and uses 110 tokens twice.
pub fn claude_code(session: &str, exchanges: usize, output: &str) -> String {
    let exchange = |turn: usize| {
        let reply = |name: &str, content: Value| {
            json!({
                "role": "assistant", "id": format!("{session}-{turn}-{name}"), "model": "claude-x",
                "usage": {"input_tokens": 100, "output_tokens": 10}, "content": [content],
            })
        };
        let call = format!("call-{turn}");
        [
            json!({"role": "user", "content": format!("Prompt {turn}")}),
            reply("a", json!({"type": "tool_use", "id": call, "name": "Bash", "input": {"command": "make check"}})),
            json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": call, "content": output}]}),
            reply("b", json!({"type": "text", "text": format!("Done {turn}")})),
        ]
    };
    let line = |(index, message): (usize, Value)| {
        let time = format!("2026-03-01T{:02}:{:02}:{:02}.000Z", index / 3600 % 24, index / 60 % 60, index % 60);
        let line = json!({
            "parentUuid": index.checked_sub(1).map(|parent| format!("{session}-{parent}")), "isSidechain": false,
            "sessionId": session, "cwd": "/home/ann/shop", "type": message["role"],
            "uuid": format!("{session}-{index}"), "timestamp": time, "message": message,
        });
        format!("{line}\n")
    };
    (0..exchanges).flat_map(exchange).enumerate().map(line).collect()
}
