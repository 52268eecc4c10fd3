//! What only the tree shows of API messages and of apps' exports: ids, system prompts, usage and projects.

use chatsift_tests::chatsift;
use serde_json::{Value, json};

fn tree(input: &Value) -> Value {
    chatsift(["convert", "-", "-f", "tree"], input.to_string().as_bytes()).exits(0).documents().remove(0)
}

fn column<'a>(tree: &'a Value, pointer: &str) -> Vec<&'a Value> {
    tree["messages"].as_array().into_iter().flatten().filter_map(|message| message.pointer(pointer)).collect()
}

#[test]
fn a_logged_call_keeps_its_system_prompt_once_and_its_usage() {
    let tree = tree(&json!({
        "request": {"model": "small", "instructions": "Be brief.", "input": "Is it open?"},
        "response": {
            "object": "response",
            "instructions": "Be brief.",
            "output": [
                {"type": "web_search_call", "id": "w1", "action": {"query": "hours"}},
                {"type": "message", "id": "m1", "role": "assistant", "content": "Yes."}
            ],
            "usage": {"input_tokens": 100, "output_tokens": 5, "input_tokens_details": {"cached_tokens": 70}}
        }
    }));
    assert_eq!(column(&tree, "/role"), ["system", "user", "assistant", "assistant"]);
    assert_eq!(column(&tree, "/parts/0/input/query"), ["hours"]);
    assert_eq!(tree["current"], "m1");
    assert_eq!(column(&tree, "/usage/input_tokens"), [30]);
}

#[test]
fn an_id_that_repeats_names_one_message() {
    let tree =
        tree(&json!([{"id": 1, "role": "user", "content": "Hi"}, {"id": 1, "role": "assistant", "content": "Yes?"}]));
    let ids = column(&tree, "/id");
    assert!(ids[0] == "1" && ids[1] != "1", "{ids:?}");
}

#[test]
fn qwens_running_count_of_tokens_is_taken_once() {
    let phase = |name, tokens| json!({"phase": name, "content": "Snow.", "usage": {"output_tokens": tokens}});
    let tree = tree(&json!({"chat": {"history": {"currentId": "b", "messages": {
        "a": {"role": "user", "content": "Weather?"},
        "b": {"role": "assistant", "parentId": "a", "content_list": [phase("think", 10), phase("answer", 25)]}
    }}}}));
    assert_eq!(tree["site"], "qwen");
    assert_eq!(column(&tree, "/usage/output_tokens"), [25]);
}

#[test]
fn librechat_names_its_assistant() {
    let tree = tree(&json!({
        "options": {"modelLabel": "Painter", "promptPrefix": "Be brief."},
        "messages": [
            {"messageId": "a", "isCreatedByUser": true, "text": "Green?", "tokenCount": 2},
            {"messageId": "b", "isCreatedByUser": false, "text": "Mix two.", "tokenCount": 3}
        ]
    }));
    assert_eq!(tree["project"], "Painter");
    assert_eq!(column(&tree, "/parts/0/text"), ["Be brief.", "Green?", "Mix two."]);
    assert_eq!(column(&tree, "/usage/output_tokens"), [3]);
}

#[test]
fn lobechat_keeps_its_calls_and_tokens() {
    let tree = tree(&json!({"exportType": "sessions", "version": 7, "state": {"messages": [
        {"id": "a", "role": "user", "content": "Is it open?"},
        {
            "id": "b", "role": "assistant", "content": "I will look.",
            "tools": [{"id": "c1", "apiName": "search", "arguments": "{\"query\": \"hours\"}"}],
            "metadata": {"totalInputTokens": 100, "inputCachedTokens": 30, "totalOutputTokens": 5}
        },
        {"id": "c", "role": "tool", "tool_call_id": "c1", "content": "Until six."}
    ]}}));
    assert_eq!(column(&tree, "/parts/1/name"), ["search"]);
    assert_eq!(column(&tree, "/parts/1/output"), ["Until six."]);
    assert_eq!(column(&tree, "/usage/input_tokens"), [70]);
}
