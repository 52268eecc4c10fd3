//! The outputs for other programs: the tree, API messages and the report.

use chatsift_tests::{Scratch, chatsift, convert, convert_hosted, fixtures, hosted, made};
use serde_json::{Value, json};

#[test]
fn the_tree_of_every_fixture_fits_its_schema_and_reads_back_to_the_same() {
    let schema = jsonschema::validator_for(&serde_json::from_str(&chatsift_core::tree_schema()).unwrap()).unwrap();
    let is_plain = |case: &fixtures::Case| case.status() == 0 && case.expected.get("args").is_none();
    for case in fixtures::cases().into_iter().filter(is_plain) {
        let trees = hosted(["convert", "-f", "tree", &case.input.to_string_lossy()], b"").exits(0);
        assert!(trees.documents().iter().all(|tree| schema.is_valid(tree)), "{}", case.name);
        let whole = ["--details", "--branches", "all", "--with", "tools"];
        let again = convert_hosted("-", &whole, trees.stdout.as_bytes());
        assert_eq!(again.stdout, convert_hosted(&case.input, &whole, b"").stdout, "{}", case.name);
    }
}

#[test]
fn a_tree_has_each_message_of_each_branch_once() {
    let chat = made::with_abandoned_reply(made::chatgpt("c", "Tea", &["Which?", "Green.", "Why?"]), "Black.");
    let tree = chatsift(["convert", "-", "-f", "tree"], made::export([chat]).as_bytes()).exits(0).documents().remove(0);
    let link = |message: &Value| json!([message["parent"], message["parts"][0]["text"]]).to_string();
    let mut links: Vec<_> = tree["messages"].as_array().unwrap().iter().map(link).collect();
    links.sort();
    assert_eq!(links, [r#"["c-0","Black."]"#, r#"["c-0","Green."]"#, r#"["c-1","Why?"]"#, r#"[null,"Which?"]"#]);
    assert_eq!(tree["current"], "c-2");
}

#[test]
fn tool_calls_show_only_when_they_are_asked_for() {
    let log = made::claude_code("s", 1, "2 failed");
    assert_eq!(convert("-", &[], log.as_bytes()).says("tool message").contents(), ["Prompt 0", "Done 0"]);
    let shown = convert("-", &["--with", "tools"], log.as_bytes()).contents();
    assert_eq!(shown[1], "*[tool: Bash]*\n\n```sh\nmake check\n```\n\n```\n2 failed\n```\n\nDone 0");
}

#[test]
fn api_messages_keep_the_system_prompt_and_pair_calls_with_results() {
    let given = json!({"messages": [
        {"role": "system", "content": "Be brief."}, {"role": "user", "content": "Tea?"},
        {"role": "assistant", "content": "Green."},
    ]});
    assert_eq!(chatsift(["convert", "-", "-f", "messages"], given.to_string().as_bytes()).documents(), [given]);

    let log = made::claude_code("s", 1, "2 failed");
    let line = chatsift(["convert", "-", "-f", "messages", "--with", "tools"], log.as_bytes()).documents().remove(0);
    let (call, result) = (&line["messages"][1]["tool_calls"][0], &line["messages"][2]);
    assert_eq!(call["function"], json!({"name": "Bash", "arguments": r#"{"command":"make check"}"#}));
    assert_eq!(*result, json!({"role": "tool", "tool_call_id": call["id"], "content": "2 failed"}));
}

#[test]
fn the_report_gives_notices_and_errors_as_one_line_of_json() {
    let scratch = Scratch::default();
    let run = scratch.chatsift("convert $FIXTURES/chatgpt/all-branches.json absent.json -o a.jsonl --report json");
    let report: Value = serde_json::from_str(&run.exits(3).stderr).unwrap();
    assert_eq!([&report["status"], &report["conversations"], &report["notices"][0]["count"]], [3, 1, 1]);
    assert_eq!([&report["notices"][0]["kind"], &report["errors"][0]["file"]], ["otherBranches", "absent.json"]);
}
