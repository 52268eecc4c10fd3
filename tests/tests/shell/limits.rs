//! Archives, and input past a limit.

use std::fs;

use chatsift_tests::{Scratch, convert, fixtures, zipped};
use zip::CompressionMethod::{Deflated, Stored};

#[test]
fn one_zip_inside_a_zip_is_read_and_two_are_refused() {
    let scratch = Scratch::default();
    let inner = zipped(&[("conversations.json", &fixtures::bytes("tour.json"))], Deflated);
    for method in [Stored, Deflated] {
        let outer = zipped(&[("a.zip", &inner)], method);
        assert_eq!(convert("-", &[], &outer).exits(0).documents().len(), 4);
        scratch.write("in.zip", zipped(&[("b.zip", &outer)], method));
        scratch.chatsift("convert in.zip").exits(1).says("limit of one zip inside a zip");
    }
}

#[test]
fn a_damaged_shard_costs_that_shard() {
    let scratch = Scratch::default();
    let claude = fixtures::bytes("claude/claude.json");
    let mut zip = zipped(
        &[("conversations-000.json", &fixtures::bytes("tour.json")), ("conversations-001.json", &claude)],
        Deflated,
    );
    zip[80..120].fill(0xff);
    scratch.write("in.zip", zip);
    let run = scratch.chatsift("convert in.zip -f jsonl").exits(3).says("in.zip/conversations-000.json");
    assert_eq!(run.documents()[0]["title"], "Counting lines");
}

#[test]
fn account_files_and_uploads_are_never_read() {
    let scratch = Scratch::default();
    let private = br#"[{"role": "user", "content": "private"}]"#;
    let files = [
        ("conversations.json", &fixtures::bytes("tour.json")[..]),
        ("user.json", private),
        ("file-A1-upload.json", private),
    ];
    scratch.write("in.zip", zipped(&files, Deflated));
    assert!(!scratch.chatsift("convert in.zip -f jsonl").exits(0).stdout.contains("private"));
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_past_it() {
    let scratch = Scratch::default();
    let nested =
        |levels| format!(r#"[{{"role": "user", "content": "Hi", "x": {}{}}}]"#, "[".repeat(levels), "]".repeat(levels));
    scratch.write("in", nested(19_000));
    scratch.chatsift("convert in").exits(0);
    scratch.write("in", nested(21_000));
    scratch.chatsift("convert in").exits(1).says("20000 levels of JSON");
    scratch.write("in", format!("<html><div data-message-author-role=\"user\">{}Hi", "<div>".repeat(2000)));
    scratch.chatsift("convert in").exits(1).says("1000 levels of HTML");
}

#[test]
fn a_paste_past_its_limit_is_refused() {
    let scratch = Scratch::default();
    scratch.write("in", "Words. ".repeat(20_000));
    fs::File::options().write(true).open(scratch.path("in")).unwrap().set_len(257 << 20).unwrap();
    scratch.chatsift("convert in").exits(1).says("256 MiB");
}

#[test]
fn a_large_export_keeps_its_order_and_names_the_damaged_conversation() {
    let scratch = Scratch::default();
    let chat =
        |number| format!(r#"{{"messages": [{{"role": "user", "content": "{number} {}"}}]}}"#, "word ".repeat(60));
    let mut chats: Vec<_> = (0..6000).map(chat).collect();
    chats[4000].truncate(50);
    scratch.write("in", format!("[{}]", chats.join(",")));
    let documents = scratch.chatsift("convert in -f jsonl").exits(3).says("conversation 4001").documents();
    let number =
        |document: &serde_json::Value| document["messages"][0]["content"].as_str()?.split(' ').next()?.parse().ok();
    assert_eq!(
        documents.iter().filter_map(number).collect::<Vec<u32>>(),
        (0..4000).chain(4001..6000).collect::<Vec<_>>()
    );
}

#[cfg(unix)]
#[test]
fn a_compressed_tar_has_the_limits_of_a_zip() {
    let scratch = Scratch::default();
    scratch.write("chats.json", fixtures::bytes("tour.json"));
    scratch.run("tar czf a.tgz chats.json && tar cf b.tar a.tgz && tar czf c.tgz b.tar").exits(0);
    scratch.chatsift("list b.tar").exits(0).says("4 conversations");
    scratch.chatsift("list c.tgz").exits(1).says("limit of one zip inside a zip");
    scratch.run("head -c 4194304 /dev/zero | gzip > zeros; for _ in {0..64}; do cat zeros >> a.tgz; done").exits(0);
    scratch.chatsift("list a.tgz").exits(3).says("500 times its packed size");
}
