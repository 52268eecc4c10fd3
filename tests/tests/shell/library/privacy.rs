//! A secret, a private message and an upload, in every way out of the shell.

use chatsift_core::Library;
use chatsift_core::programs::{Action, Correction, Desk, ListQuery, Shelf};
use chatsift_tests::{Scratch, readable_formats, readable_text};
use serde_json::json;

use super::add;
use super::assistant::answers;

const SECRET: &str = "Maple1234";
const PRIVATE: &str = "diagnosis";
const UPLOAD: &str = "passport";
const REDACTED: &str = "Initech";

fn planted() -> Scratch {
    let text = |text: String| json!({"type": "text", "text": text});
    let upload = json!({"type": "attachment", "name": "cv.pdf", "text": format!("kite {UPLOAD} 77")});
    let messages = json!([
        {"id": "1", "parent": null, "role": "user", "parts": [text(format!("A kite for {REDACTED}")), upload]},
        {"id": "2", "parent": "1", "role": "assistant", "parts": [text(format!("kite\n\n```sh\nDB_PASSWORD={SECRET}!\n```"))]},
        {"id": "3", "parent": "2", "role": "user", "parts": [text(format!("My kite {PRIVATE}"))]},
        {"id": "4", "parent": "3", "role": "assistant", "parts": [text("|kite|\n|-|\n|1|".into())]},
    ]);
    let scratch = Scratch::default();
    let tree = json!({"schema": "chatsift/tree@1", "site": "claude", "id": "c", "title": "Windward plans", "current": "4", "messages": messages});
    scratch.write("chat.jsonl", tree.to_string());
    add(&scratch, "chat.jsonl");

    let desk = Desk::new(Some(Library::open(scratch.path("library.sqlite")))).unwrap();
    let key = desk.list(&ListQuery { shelf: Shelf::Kept, ..ListQuery::default() }, false).unwrap().keys[0];
    for correction in
        [Correction::Private { first: 2, last: 2, private: true }, Correction::RedactText { text: REDACTED.into() }]
    {
        desk.act(Action::Correct { key, revision: desk.shown(key).unwrap().revision, correction }).unwrap();
    }
    desk.close().unwrap();
    add(&scratch, "--force chat.jsonl");
    scratch
}

fn found_in(text: &str) -> Vec<&'static str> {
    [SECRET, UPLOAD, PRIVATE, REDACTED].into_iter().filter(|word| text.contains(word)).collect()
}

#[test]
fn each_format_has_only_what_its_kind_may_have_unless_more_is_asked_for() {
    let scratch = planted();
    for format in readable_formats().filter(|format| !format.needs_folder()) {
        let saved = |folder: &str, arguments: &str| {
            scratch.chatsift(&format!("convert {arguments} -f {} -o {folder}/{format:?}/", format.id())).exits(0);
            found_in(&readable_text(&scratch.path(&format!("{folder}/{format:?}"))))
        };
        let usual = if format.is_for_others() { &[][..] } else { &[SECRET, UPLOAD] };
        assert_eq!(saved("kept", ""), usual, "{format:?}");
        assert_eq!(saved("input", "library.sqlite"), usual, "{format:?}");
        assert_eq!(saved("all", "--with private,uploads --redact none"), [SECRET, UPLOAD, PRIVATE], "{format:?}");
    }
    assert_eq!(found_in(&readable_text(&scratch.path("library.sqlite"))), [SECRET, UPLOAD, PRIVATE]);
}

#[test]
fn the_terminal_and_an_assistant_get_nothing_private() {
    let scratch = planted();
    for command in ["show c", "show c diagnosis", "search kite", "search diagnosis", "list --long"] {
        assert!(!scratch.chatsift(command).stdout.contains(PRIVATE), "{command}");
    }
    let searches = [SECRET, UPLOAD, PRIVATE, REDACTED, "kite"].map(|word| ("search_chats", json!({"query": word})));
    let readings =
        [json!({"id": "c", "with_tools": true}), json!({"id": "c", "query": "kite"})].map(|it| ("read_chat", it));
    let all = answers(&scratch, &[&searches[..], &readings, &[("list_chats", json!({}))]].concat()).concat();
    assert!(all.contains("cv.pdf") && found_in(&all).is_empty(), "{all}");
    assert_eq!(found_in(&answers(&scratch, &[("read_chat", json!({"id": "c", "with_uploads": true}))])[0]), [UPLOAD]);
}

#[test]
fn a_chat_that_is_wholly_private_is_in_no_output_and_leaves_a_refreshed_folder() {
    let scratch = planted();
    add(&scratch, "$TOUR");
    scratch.chatsift("convert -f md -o notes/ --update").exits(0);
    scratch.chatsift("convert -o earlier.sqlite").exits(0);
    let desk = Desk::new(Some(Library::open(scratch.path("library.sqlite")))).unwrap();
    let (key, correction) =
        (desk.kept_with("c").unwrap().unwrap(), Correction::Private { first: 0, last: 3, private: true });
    desk.act(Action::Correct { key, revision: desk.shown(key).unwrap().revision, correction }).unwrap();
    assert!(readable_text(&scratch.path("notes")).contains("A kite for"));
    scratch.chatsift("convert -f md -o notes/ --update").exits(0).says("4 private messages");
    assert!(!readable_text(&scratch.path("notes")).contains("A kite for"));
    assert!(!scratch.chatsift("convert -f tree").each("id").contains(&"c".to_owned()));
    for file in ["earlier.sqlite", "new.sqlite"] {
        scratch.chatsift(&format!("convert -o {file}")).exits(0);
        assert!(!readable_text(&scratch.path(file)).contains("Windward plans"), "{file}");
    }
    let asked = answers(&scratch, &[("list_chats", json!({})), ("search_chats", json!({"query": "Windward"}))]);
    assert!(asked.iter().all(|answer| !answer.contains("Windward plans")), "{asked:?}");
}

#[test]
fn a_private_mark_outlasts_other_labels() {
    for other in ["--user-label Marvin: --assistant-label Ann:", "--assistant-label Ann:", "--from text"] {
        let scratch = Scratch::default();
        scratch.write("talk.txt", "Ann: How many bees?\n\nMarvin: Twelve.\n\nAnn: And you?\n\nMarvin: I have gout.\n");
        add(&scratch, "talk.txt --user-label Ann: --assistant-label Marvin:");
        let desk = Desk::new(Some(Library::open(scratch.path("library.sqlite")))).unwrap();
        let key = desk.list(&ListQuery { shelf: Shelf::Kept, ..ListQuery::default() }, false).unwrap().keys[0];
        let correction = Correction::Private { first: 3, last: 3, private: true };
        desk.act(Action::Correct { key, revision: desk.shown(key).unwrap().revision, correction }).unwrap();
        desk.close().unwrap();

        add(&scratch, &format!("talk.txt {other}"));
        let shown = |options| scratch.chatsift(&format!("convert -f md --library library.sqlite {options}")).stdout;
        assert!(!shown("").contains("gout") && shown("--with private").contains("gout"), "{other}");
    }
}
