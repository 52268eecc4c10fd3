//! Choosing conversations, messages and segments in a shell.

use chatsift_tests::Scratch;

/// Each conversation as its id, and for each message its segments' types.
fn chosen(options: &str) -> Vec<String> {
    let run = Scratch::default().chatsift(&format!("convert $TOUR -f jsonl --details {options}")).exits(0);
    let text = |value: &serde_json::Value| value.as_str().unwrap_or("").to_owned();
    let each = |list: &serde_json::Value| list.as_array().cloned().unwrap_or_default();
    let types =
        |message: &serde_json::Value| each(&message["contents"]).iter().map(|s| text(&s["type"])).collect::<Vec<_>>();
    let messages = |document: &serde_json::Value| {
        each(&document["messages"]).iter().map(|m| types(m).join("+")).collect::<Vec<_>>()
    };
    run.documents()
        .iter()
        .map(|document| format!("{} {}", text(&document["id"]), messages(document).join(" ")))
        .collect()
}

#[test]
fn by_segment_type() {
    assert_eq!(chosen("--only code,TABLE"), ["t1 code+table code"]);
    assert_eq!(chosen("--id t1 --drop thinking,code,table,image"), ["t1 text text text"]);
}

#[test]
fn by_message_and_role() {
    assert_eq!(chosen("--id t1 --messages 0,2-"), ["t1 text text code"]);
    assert_eq!(chosen("--id t1 --id t2 --role assistant --messages 2-3"), ["t1 code"]);
}

#[test]
fn by_text_and_day() {
    assert_eq!(chosen("--match ZOË"), ["t2 text text"]);
    assert_eq!(chosen("--since 2026-02-01 --until 2026-03-01"), ["t2 text text", "t3 text text"]);
    Scratch::default().chatsift("convert $TOUR --match absent").exits(1).says("nothing is selected from the 4");
}

#[test]
fn the_list_has_a_line_for_each() {
    let list = |options| Scratch::default().chatsift(&format!("list $TOUR --id t1 --quiet {options}")).exits(0);
    assert_eq!(
        (list("").stdout.as_str(), list("").stderr.as_str()),
        ("2026-01-01\tchatgpt\tt1\t4\tPrices: a/b?\n", "")
    );
    let row = r#"{"id":"t1","site":"chatgpt","title":"Prices: a/b?","name":"Prices: a/b?","project":"","created_at":"2026-01-01T00:00:00.000Z","updated_at":"2026-01-01T00:01:39.000Z","message_count":4,"starred":false,"tags":[]}"#;
    assert_eq!(list("--json").stdout.trim_end(), row);
}

#[test]
fn a_reader_can_be_named() {
    let scratch = Scratch::default();
    assert_eq!(scratch.chatsift("convert $TOUR --from text -f jsonl").exits(0).documents()[0]["message_count"], 1);
    scratch.chatsift("convert $TOUR --from claude").exits(1).says("--from").says("it looks like chatgpt");
    let formats = scratch.chatsift("formats").stdout;
    assert!(chatsift_core::Reader::all().iter().all(|reader| formats.contains(reader.name)));
}
