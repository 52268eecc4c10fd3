//! Markdown in, segments out, through the built program.

use chatsift_tests::{convert, fixtures};
use serde_json::{Value, json};

#[test]
fn each_case_gives_its_segments() {
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(fixtures::path("segments.json")).unwrap()).unwrap();
    let line =
        |case: &Value| format!("{}\n", json!({"messages": [{"role": case["role"], "content": case["markdown"]}]}));
    let documents = convert("-", &[], cases.iter().map(line).collect::<String>().as_bytes()).exits(0).documents();
    assert_eq!(documents.len(), cases.len());
    for (case, document) in cases.iter().zip(documents) {
        assert_eq!(document["messages"][0]["contents"], case["contents"], "{}", case["name"]);
    }
}

#[test]
fn the_published_schemas_are_up_to_date() {
    for (format, name) in [("json", "conversation"), ("tree", "tree")] {
        let path = fixtures::path(&format!("../../docs/{name}.schema.json"));
        let schema = chatsift_tests::chatsift(["schema", format], b"").exits(0).stdout;
        if std::env::var_os("CHATSIFT_GENERATE").is_some() {
            std::fs::write(&path, &schema).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == schema, "run ./dev generate");
    }
}
