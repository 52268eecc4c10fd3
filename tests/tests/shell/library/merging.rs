//! Copies of a conversation add up, among several inputs, in a database and in the library alike.

use chatsift_tests::{Scratch, made};
use serde_json::json;

#[track_caller]
fn merge_in_every_way(old: &str, new: &str, wanted: &[&str]) {
    for [first, second] in [[old, new], [new, old]] {
        let scratch = Scratch::default();
        scratch.write("first", first);
        scratch.write("second", second);
        for input in ["first", "second", "first"] {
            scratch.chatsift(&format!("convert {input} -o a.sqlite")).exits(0);
            scratch.chatsift(&format!("add --force {input}")).exits(0);
        }
        for from in ["first second", "a.sqlite", "--library library.sqlite"] {
            let run = scratch.chatsift(&format!("convert {from} -f jsonl --branches all")).exits(0);
            assert_eq!(run.contents(), wanted, "from {from}");
            assert_eq!(run.documents().len(), 1, "from {from}");
        }
    }
}

#[test]
fn a_slim_export_takes_no_code_away() {
    let mut full = made::chatgpt("c", "Run", &["6 times 7?", "", "It is 42."]);
    full["mapping"]["c-1"]["message"]["recipient"] = json!("python");
    full["mapping"]["c-1"]["message"]["content"] = json!({"content_type": "code", "text": "print(6 * 7)"});
    full["mapping"]["c-2"]["message"]["author"]["role"] = json!("assistant");
    let mut slim = full.clone();
    slim["mapping"].as_object_mut().unwrap().remove("c-1");
    (slim["mapping"]["c-2"]["parent"], slim["update_time"]) = (json!("c-0"), json!(1_800_000_000));
    let wanted = ["6 times 7?", "```python\nprint(6 * 7)\n```\n\nIt is 42."];
    merge_in_every_way(&made::export([full]), &made::export([slim]), &wanted);
}

#[test]
fn a_takeout_after_auto_delete_keeps_the_start() {
    let takeout = |days: [u8; 2]| {
        made::export(days.map(|day| {
            json!({
                "header": "Gemini Apps", "title": format!("Prompted Q{day}"), "products": ["Gemini Apps"],
                "time": format!("2026-01-0{day}T09:00:00Z"), "safeHtmlItem": [{"html": format!("<p>A{day}</p>")}],
                "details": [{"url": "https://gemini.google.com/app/a1"}],
            })
        }))
    };
    merge_in_every_way(&takeout([2, 1]), &takeout([3, 2]), &["Q1", "A1", "Q2", "A2", "Q3", "A3"]);
}

#[test]
fn a_log_in_parts_is_whole() {
    let log = made::claude_code("s", 2, "ok");
    let lines: Vec<_> = log.split_inclusive('\n').collect();
    let (start, end) = lines.split_at(4);
    merge_in_every_way(&start.concat(), &end.concat(), &["Prompt 0", "Done 0", "Prompt 1", "Done 1"]);
}

#[test]
fn our_own_json_neither_doubles_nor_rolls_back() {
    let texts = ["Tea?", "Green.", "Why?", "It is mild."];
    let saved = |count: usize| {
        let export = made::export([made::chatgpt("c", "Tea", &texts[..count])]);
        chatsift_tests::convert("-", &[], export.as_bytes()).stdout
    };
    merge_in_every_way(&saved(2), &saved(4), &texts);
    merge_in_every_way(&saved(4), &made::export([made::chatgpt("c", "Tea", &texts[..2])]), &texts);
}

#[test]
fn a_chat_without_an_id_is_known_by_its_time_title_and_opening() {
    let head = "Conversation,Time,Author,Message\n";
    let first = "Soup,2026-01-04T09:01:00,AI,Try leek.\nSoup,2026-01-04T09:01:00,Human,A soup?\n";
    let second = "Soup,2026-02-04T09:01:00,AI,Yes.\nSoup,2026-02-04T09:01:00,Human,Salt?\n";
    let wanted = ["A soup?", "Try leek.", "Salt?", "Yes."];
    merge_in_every_way(&[head, first].concat(), &[head, second, first].concat(), &wanted);
}

#[test]
fn chats_that_only_open_alike_stay_apart() {
    let scratch = Scratch::default();
    for name in ["a", "b"] {
        scratch.write(name, format!("User: Hi\nAssistant: Hello.\nUser: Say {name}\nAssistant: {name}\n"));
    }
    assert_eq!(scratch.chatsift("list a b --json").exits(0).documents().len(), 2);
    assert_eq!(super::add(&scratch, "a b"), [2, 0, 0]);
}

#[test]
fn a_changed_copy_is_a_new_chat_while_its_original_is_there() {
    let text = |fish| {
        format!(
            "User: Which fish is white?\nAssistant: {fish} is a white fish.\nUser: Thanks a lot for that.\nAssistant: You are very welcome.\n"
        )
    };
    for is_renamed in [false, true] {
        let scratch = Scratch::default();
        scratch.write("in/a.txt", text("Cod"));
        super::add(&scratch, "in");
        scratch.write("copy.txt", text("Cod"));
        assert_eq!(super::add(&scratch, "copy.txt"), [0, 0, 1]);
        if is_renamed {
            std::fs::remove_file(scratch.path("in/a.txt")).unwrap();
        }
        scratch.write("copy.txt", text("Hake"));
        assert_eq!(super::add(&scratch, "copy.txt"), if is_renamed { [0, 1, 0] } else { [1, 0, 0] });
    }
}
