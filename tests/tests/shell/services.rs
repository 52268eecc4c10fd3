//! What the exports of services give only in the tree: ids, projects, tokens and system prompts.

use chatsift_tests::Scratch;
use serde_json::{Value, json};

fn tree(fixture: &str) -> Value {
    let run = Scratch::default().chatsift(&format!("convert \"$FIXTURES/{fixture}\" -f tree"));
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{fixture}: {}", run.stderr))
}

fn of_messages(tree: &Value, key: &str) -> Value {
    tree["messages"].as_array().into_iter().flatten().map(|message| message[key].clone()).collect()
}

#[test]
fn a_project_or_a_custom_assistant_is_kept() {
    assert_eq!(tree("chatgpt/tools.json")["project"], "g-p-1");
    assert_eq!(tree("claude/tools.json")["project"], "Walking");
    assert_eq!(tree("claude/design-chat.json")["project"], "Posters");
    assert_eq!(tree("gemini-takeout/gem.json")["project"], "a1b2");
}

#[test]
fn messages_keep_their_ids() {
    assert_eq!(of_messages(&tree("chatgpt/tools.json"), "id"), json!(["n0", "n3", "n5", "n7"]));
    assert_eq!(of_messages(&tree("le-chat/versions-and-tools.json"), "id"), json!(["1", "2", "2@1"]));
}

#[test]
fn a_system_instruction_is_a_system_prompt_and_only_replies_have_tokens() {
    let tree = tree("ai-studio/functions.json");
    assert_eq!(of_messages(&tree, "role"), json!(["system", "user", "assistant", "assistant"]));
    assert_eq!(tree["messages"][0]["parts"], json!([{"type": "text", "text": "Be brief."}]));
    assert_eq!(tree["messages"][1]["usage"], Value::Null);
    assert_eq!(tree["messages"][3]["usage"]["output_tokens"], 3);
}
