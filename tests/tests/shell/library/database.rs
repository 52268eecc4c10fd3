//! `convert` into a database, and out of it again.

use chatsift_tests::{Scratch, made};
use serde_json::json;

use super::{bytes, column, open};

const SAME_TIME: &str = "--exported-at 2026-12-25T00:00:00Z";

#[test]
fn it_gives_back_what_was_stored() {
    let scratch = Scratch::default();
    scratch.write("log.jsonl", made::claude_code("s", 2, "2 failed"));
    scratch.write("paste.txt", "User: Name a kite.\nAssistant: Skylark.\n");
    let (inputs, whole) =
        ("$TOUR $FIXTURES/chatgpt/all-branches.json log.jsonl paste.txt", "--branches all --with tools");
    scratch.chatsift(&format!("convert {inputs} {whole} -o a.sqlite")).exits(0);
    let read = |from| scratch.chatsift(&format!("convert {from} {whole} --details -f jsonl {SAME_TIME}")).exits(0);
    assert_eq!(read("a.sqlite").stdout, read(inputs).stdout);
    assert_eq!(column(&scratch, "a.sqlite", "SELECT name || ' ' || output FROM tool_calls"), ["Bash 2 failed"; 2]);
}

#[test]
fn it_holds_only_what_was_chosen() {
    let scratch = Scratch::default();
    scratch.write("log.jsonl", made::claude_code("s", 1, "zebrawood"));
    let retried = made::with_abandoned_reply(made::chatgpt("c", "Tea", &["Which?", "Green."]), "Zanzibar.");
    scratch.write("in.json", made::export([retried]));
    scratch.chatsift("convert log.jsonl in.json -o a.sqlite").exits(0);
    let file = String::from_utf8_lossy(&bytes(&scratch, "a.sqlite")).to_lowercase();
    assert!(file.contains("green") && !file.contains("zebrawood") && !file.contains("zanzibar"));
}

#[test]
fn a_changed_message_stays_as_a_branch_and_the_newer_is_on_screen() {
    let scratch = Scratch::default();
    let mut newer = made::chatgpt("c", "Bye", &["Say goodbye.", "Vaarwel"]);
    newer["update_time"] = json!(1_800_000_000);
    scratch.write("old.json", made::export([made::chatgpt("c", "Bye", &["Say goodbye.", "Tot ziens"])]));
    scratch.write("new.json", made::export([newer]));
    for input in ["old.json", "old.json", "new.json", "old.json"] {
        scratch.chatsift(&format!("convert {input} -o a.sqlite")).exits(0);
    }
    let replies = "SELECT content FROM messages JOIN conversations ON conversations.id = conversation_id
                   WHERE role = 'assistant' ORDER BY leaf IS NOT NULL";
    assert_eq!(column(&scratch, "a.sqlite", replies), ["Vaarwel", "Tot ziens"]);
    let indexed = "SELECT content FROM messages_fts WHERE messages_fts MATCH 'vaarwel'";
    assert_eq!(column(&scratch, "a.sqlite", indexed), ["Vaarwel"]);
    assert_eq!(column(&scratch, "a.sqlite", "PRAGMA integrity_check"), ["ok"]);
}

#[test]
fn a_selection_replaces_a_stored_chat_only_by_force() {
    let scratch = Scratch::default();
    let types = || column(&scratch, "a.sqlite", "SELECT DISTINCT type FROM segments ORDER BY type");
    scratch.chatsift("convert $TOUR --id t1 -o a.sqlite").exits(0);
    scratch.chatsift("convert $TOUR --only code -o a.sqlite").exits(0).says("--force");
    assert_eq!(types(), ["code", "image", "table", "text", "thinking"]);
    scratch.chatsift("convert $TOUR --only code -o a.sqlite --force").exits(0).says("1 conversation replaced");
    assert_eq!(types(), ["code"]);
}

#[test]
fn redacting_into_a_database_leaves_no_trace() {
    let scratch = Scratch::default();
    scratch.chatsift("convert $TOUR -o a.sqlite").exits(0);
    scratch.chatsift("convert $TOUR -o a.sqlite --redact-text musing").exits(0).says("replaced a different copy");
    assert!(!String::from_utf8_lossy(&bytes(&scratch, "a.sqlite")).contains("musing"));
}

#[test]
fn a_deleted_conversation_leaves_no_rows_behind() {
    let scratch = Scratch::default();
    scratch.chatsift("convert $TOUR -o a.sqlite").exits(0);
    open(&scratch, "a.sqlite").execute_batch("PRAGMA foreign_keys = OFF; DELETE FROM conversations").unwrap();
    let left = "SELECT role FROM messages UNION SELECT type FROM segments UNION SELECT role FROM nodes";
    assert!(column(&scratch, "a.sqlite", left).is_empty());
    scratch.chatsift("convert $TOUR -o a.sqlite").exits(0).says("Converted 4");
}

#[test]
fn a_branch_that_comes_on_screen_is_not_stored_twice() {
    let scratch = Scratch::default();
    let answer =
        |text| json!({"parent": "q", "message": {"author": {"role": "assistant"}, "content": {"parts": [text]}}});
    for (time, shown) in [(1_800_000_000, "a"), (1_900_000_000, "b")] {
        let mapping = json!({"a": answer("Oak."), "b": answer("Elm.")});
        let chat = json!({"id": "c", "update_time": time, "current_node": shown, "mapping": mapping});
        scratch.write("in", chat.to_string());
        scratch.chatsift("convert in --branches all -o a.sqlite").exits(0);
    }
    assert_eq!(column(&scratch, "a.sqlite", "SELECT content FROM messages ORDER BY content"), ["Elm.", "Oak."]);
}

#[test]
fn branches_and_chats_without_an_id_are_stored_once_each() {
    let scratch = Scratch::default();
    scratch.write("in", json!([{"role": "assistant", "content": "No id."}]).to_string());
    for branches in ["current", "all", "all"] {
        let save = format!("convert in $FIXTURES/chatgpt/all-branches.json -o a.sqlite --branches {branches}");
        scratch.chatsift(&save).exits(0);
    }
    let answers = "SELECT content FROM messages WHERE role = 'assistant' ORDER BY content";
    assert_eq!(column(&scratch, "a.sqlite", answers), ["Birch.", "No id.", "Oak."]);
}

#[test]
fn any_other_file_is_refused_untouched() {
    let scratch = Scratch::default();
    open(&scratch, "theirs.db").execute_batch("CREATE TABLE t (a); PRAGMA user_version = 1").unwrap();
    scratch.write("text.db", "words");
    scratch.chatsift("convert $TOUR -o later.db").exits(0);
    let mut damaged = bytes(&scratch, "later.db");
    damaged[100..].fill(0xaa);
    scratch.write("damaged.db", damaged);
    open(&scratch, "later.db").execute_batch("PRAGMA user_version = 999").unwrap();
    let causes = [
        ("theirs.db", "not a Chatsift database"),
        ("text.db", "not a Chatsift database"),
        ("later.db", "later"),
        ("damaged.db", "damaged database"),
    ];
    for (name, cause) in causes {
        let before = bytes(&scratch, name);
        for command in ["convert $TOUR -o", "add $TOUR --library", "search tea --library", "remove t1 --library"] {
            scratch.chatsift(&format!("{command} {name}")).exits(1).says(cause);
        }
        assert!(bytes(&scratch, name) == before, "{name} changed");
    }
}

#[test]
fn the_indexes_are_written_in_large_pieces() {
    let scratch = Scratch::default();
    scratch.write("in", made::export((0..7).map(|id| made::chatgpt(&id.to_string(), "Tea", &["Which?", "Green."]))));
    scratch.chatsift("add in").exits(0);
    scratch.chatsift("convert in -o a.sqlite").exits(0);
    for (file, index) in [("library.sqlite", "search_index"), ("a.sqlite", "messages_fts")] {
        assert_eq!(column(&scratch, file, &format!("SELECT count(DISTINCT segid) || '' FROM {index}_idx")), ["1"]);
    }
}

#[test]
fn one_damaged_page_is_an_error_and_not_an_empty_library() {
    let scratch = Scratch::default();
    scratch.chatsift("add $TOUR").exits(0);
    let mut damaged = bytes(&scratch, "library.sqlite");
    // The second page has the rows of `conversations`, at its end.
    damaged[5000..8192].fill(0xaa);
    scratch.write("library.sqlite", &damaged);
    scratch.write("new.json", made::export([made::chatgpt("new", "Tea", &["Which?", "Green."])]));
    for command in ["list", "search prices", "add new.json"] {
        scratch.chatsift(command).exits(1).says("damaged database");
    }
    assert!(bytes(&scratch, "library.sqlite") == damaged);
}
