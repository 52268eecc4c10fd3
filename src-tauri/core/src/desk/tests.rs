use std::path::Path;

use serde_json::json;

use super::*;
use crate::{Branches, Destination, Format, Place, Progress, ReadOptions, SegmentType, WriteOptions};

const KEY: &str = "ghp_q8Zr2LmXv7Tn4Kd9Wb3Hs6Yc1Fj5Ge0PuA7x";

pub(super) fn open(desk: &Desk, text: &str) -> Key {
    desk.read(Material::paste("paste", text, ""), &ReadOptions::default()).unwrap().keys[0]
}

fn open_file(desk: &Desk, path: &Path, text: &str) -> Vec<Key> {
    std::fs::write(path, text).unwrap();
    desk.read(Material::Paths(vec![path.into()]), &ReadOptions::default()).unwrap().keys
}

fn with_library(folder: &Path) -> Desk {
    Desk::new(Some(Library::open(folder.join("library.sqlite")))).unwrap()
}

/// A ChatGPT conversation with two answers to one prompt.
fn chat(id: &str, updated: u64, answer: &str) -> String {
    let node = |parent, role, text: &str| json!({"parent": parent, "message": {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}}});
    let prompt = format!("A tree for Initech? {KEY}");
    let mapping = json!({"q": node("", "user", &prompt), answer: node("q", "assistant", answer), "b": node("q", "assistant", "Elm.")});
    json!({"id": id, "title": "Trees", "create_time": 1_700_000_000, "update_time": updated, "current_node": answer, "mapping": mapping})
        .to_string()
}

pub(super) fn export(updated: u64, answer: &str) -> String {
    chat("c1", updated, answer)
}

fn contents(desk: &Desk, scope: &Scope) -> Vec<String> {
    let trees = desk.pick(scope, false).unwrap().all().unwrap();
    trees.iter().flat_map(|tree| tree.conversation().messages).map(|message| message.content).collect()
}

fn saved(desk: &Desk, key: Key) -> Vec<String> {
    contents(desk, &Scope::Conversation { key })
}

pub(super) fn correct(desk: &Desk, key: Key, correction: Correction) {
    desk.act(Action::Correct { key, revision: desk.shown(key).unwrap().revision, correction }).unwrap();
}

fn rename(desk: &Desk, key: Key) {
    correct(desk, key, Correction::Describe { title: "Woods".into(), site: "chatgpt".into(), url: String::new() });
}

fn found(desk: &Desk, shelf: Shelf, search: &str) -> Vec<Key> {
    desk.list(&ListQuery { shelf, search: search.into(), sort: Sort::Best, ..ListQuery::default() }, false)
        .unwrap()
        .keys
}

fn keep_all(desk: &Desk) -> usize {
    desk.keep(None, &Progress::default()).unwrap().new
}

#[test]
fn an_unticked_key_is_in_no_format_after_a_merge_and_with_every_branch() {
    let (desk, folder) = (Desk::new(None).unwrap(), tempfile::tempdir().unwrap());
    let key = open(&desk, &export(1_800_000_000, "Oak."));
    let scope = Scope::Ticked { keys: vec![key] };
    let chosen = || {
        let mut chats = desk.pick(&scope, false).unwrap();
        chats.options.branches = Branches::All;
        chats
    };
    assert_eq!(chosen().exposure(None).secrets, 1);
    correct(&desk, key, Correction::Tick { first: 0, last: 0, ticked: false });
    rename(&desk, key);
    assert_eq!(open(&desk, &export(1_900_000_000, "Yew.")), key);
    assert_eq!((chosen().exposure(Some(Format::Tree)).secrets, desk.unticked_messages(&scope).unwrap()), (0, 1));

    for format in [Format::Jsonl, Format::Tree, Format::Sqlite, Format::Messages] {
        let path = folder.path().join(format.id());
        chosen().save(format, WriteOptions::default(), Destination::Replacing(path.clone())).0.unwrap();
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        assert!(!text.contains(KEY) && ["Oak.", "Elm.", "Yew."].iter().all(|it| text.contains(it)), "{format:?}");
        assert!(format == Format::Messages || text.contains("Woods"), "{format:?}");
    }
}

#[test]
fn the_branch_that_is_shown_is_saved() {
    let desk = Desk::new(None).unwrap();
    let key = open(&desk, &export(1_800_000_000, "Oak."));
    let shown = desk.shown(key).unwrap();
    let end = shown.hits(&desk.sought(Shelf::Open, "elm").unwrap()).other_branch.unwrap();
    desk.show_branch(key, shown.revision, end).unwrap();
    assert_eq!(saved(&desk, key)[1], "Elm.");
}

#[test]
fn a_paste_and_its_corrections_are_unsaved_until_they_are_saved_and_a_star_until_it_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let desk = with_library(folder.path());
    let key = open(&desk, "User: one\ntwo\nAssistant: three");
    let unsaved = || desk.summary(false).map(|it| (it.has_unsaved_pastes, it.has_unsaved_corrections)).unwrap();
    assert_eq!(unsaved(), (true, false));
    let (revision, cut) =
        (desk.shown(key).unwrap().revision, Correction::Cut { at: Spot { node: 0, part: 0, line: 1 } });
    correct(&desk, key, cut.clone());
    assert!(matches!(desk.act(Action::Correct { key, revision, correction: cut }), Err(Failure::Gone)));
    desk.act(Action::Undo).unwrap();
    assert_eq!(saved(&desk, key), ["one\ntwo", "three"]);
    desk.act(Action::Redo).unwrap();
    assert_eq!((saved(&desk, key).len(), unsaved()), (3, (true, true)));
    let save = || desk.marking_saved(&Scope::Conversation { key }, || Ok(())).unwrap();
    save();
    assert_eq!(unsaved(), (false, false));

    desk.act(Action::Star { keys: vec![key], starred: true }).unwrap();
    save();
    assert_eq!(unsaved(), (false, true));
    keep_all(&desk);
    assert_eq!(unsaved(), (false, false));
}

#[test]
fn another_reading_takes_back_only_what_the_last_input_brought() {
    let desk = Desk::new(None).unwrap();
    let key = open(&desk, &export(1_800_000_000, "Oak."));
    open(&desk, &export(1_900_000_000, "Yew."));
    let again = |id| {
        desk.read_again(&ReadOptions { reader: Reader::by_id(id), ..ReadOptions::default() }).unwrap().unwrap().keys
    };
    assert!(again("sharegpt").is_empty());
    assert_eq!(saved(&desk, key)[1], "Yew.");
    assert_ne!(again("text"), [key]);
    assert_eq!((saved(&desk, key)[1].as_str(), desk.summary(false).unwrap().open), ("Oak.", 2));
}

#[test]
fn the_list_is_ranked_filtered_and_counted() {
    let desk = Desk::new(None).unwrap();
    let code = open(&desk, "```py\ntrees = []\n```\n\n```python\nwalnut = 1\n```");
    let trees = open(&desk, &export(1_800_000_000, "Oak."));
    assert_eq!(found(&desk, Shelf::Open, "TRE"), [trees, code]);
    assert_eq!(found(&desk, Shelf::Open, "trees -elm"), [code]);
    desk.act(Action::Tag { keys: vec![trees], name: "garden".into(), tagged: true }).unwrap();
    let list = |query| desk.list(&query, false).unwrap().keys;
    assert_eq!(list(ListQuery { has: vec![SegmentType::Code], ..ListQuery::default() }), [code]);
    assert_eq!(list(ListQuery { language: Some("python".into()), ..ListQuery::default() }), [code]);
    assert_eq!(list(ListQuery { site: Some("chatgpt".into()), ..ListQuery::default() }), [trees]);
    assert_eq!(list(ListQuery { tag: Some("garden".into()), ..ListQuery::default() }), [trees]);
    let facets = desk.facets(Shelf::Open, false).unwrap();
    assert_eq!((facets.language.into_values().collect(), facets.tag["garden"]), (vec![1], 1));

    let row = desk.rows(&[trees], "elm").unwrap().remove(0).unwrap();
    assert_eq!((row.place, &row.snippet[0]), (Some(Place::Branch), &("Elm".to_owned(), true)));
    let near = desk.list(&ListQuery { search: "trees walnut ".into(), ..ListQuery::default() }, false).unwrap().near;
    assert_eq!(near, [trees]);
    assert_eq!(desk.rows(&near, "trees walnut ").unwrap().remove(0).unwrap().lacking, [("walnut".to_owned(), None)]);
}

#[test]
fn what_is_kept_comes_back_with_its_marks_but_not_its_ticks_and_is_refreshed_until_it_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (first, source) = (with_library(folder.path()), folder.path().join("export.json"));
    let key = open_file(&first, &source, &export(1_800_000_000, "Oak."))[0];
    correct(&first, key, Correction::Private { first: 0, last: 0, private: true });
    correct(&first, key, Correction::Tick { first: 1, last: 1, ticked: false });
    rename(&first, key);
    assert!(!folder.path().join("library.sqlite").exists());
    assert_eq!(keep_all(&first), 1);
    first.act(Action::Star { keys: vec![key], starred: true }).unwrap();

    let next = with_library(folder.path());
    assert_eq!(saved(&next, found(&next, Shelf::Kept, "")[0]), ["Oak."]);
    std::fs::write(&source, export(1_900_000_000, "A yew.")).unwrap();
    assert_eq!(next.refresh().unwrap().updated, 1);
    let key = found(&next, Shelf::Kept, "woods yew")[0];
    assert_eq!(saved(&next, key), ["A yew."]);
    let starred = ListQuery { shelf: Shelf::Kept, starred: true, ..ListQuery::default() };
    assert_eq!(next.list(&starred, false).unwrap().keys, [key]);

    next.act(Action::Remove { keys: vec![key] }).unwrap();
    std::fs::write(&source, export(2_000_000_000, "Fir.")).unwrap();
    assert_eq!((next.refresh().unwrap().new, next.summary(false).unwrap().kept), (0, 0));
}

#[test]
fn what_was_hidden_stays_hidden_in_a_later_export_and_leaves_the_file_at_closing() {
    let folder = tempfile::tempdir().unwrap();
    let first = with_library(folder.path());
    let key = open(&first, &export(1_800_000_000, "Oak."));
    keep_all(&first);
    correct(&first, key, Correction::RedactText { text: "Initech".into() });
    correct(&first, key, Correction::Private { first: 1, last: 1, private: true });
    first.close().unwrap();
    for entry in std::fs::read_dir(folder.path()).unwrap() {
        let bytes = std::fs::read(entry.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).to_lowercase().contains("initech"));
    }

    let next = with_library(folder.path());
    let key = open(&next, &export(1_900_000_000, "Oak."));
    assert_eq!(saved(&next, key), [format!("A tree for [redacted]? {KEY}")]);
    assert_eq!(next.pick(&Scope::Conversation { key }, false).unwrap().exposure(None).private_messages, 1);
}

#[test]
fn undo_takes_back_the_last_thing_done_whichever_chat_it_was_in() {
    let folder = tempfile::tempdir().unwrap();
    let desk = with_library(folder.path());
    let chats = format!("[{}, {}]", chat("c1", 1_800_000_000, "Oak."), chat("c2", 1_700_000_000, "Yew."));
    open_file(&desk, &folder.path().join("export.json"), &chats);
    keep_all(&desk);
    let keys = found(&desk, Shelf::Kept, "");
    correct(&desk, keys[1], Correction::RedactText { text: "Initech".into() });
    desk.act(Action::Remove { keys: vec![keys[0]] }).unwrap();

    assert_eq!(desk.act(Action::Undo).unwrap(), Some(Deed { kind: "removal", keys: vec![keys[0]] }));
    assert_eq!(found(&desk, Shelf::Kept, ""), keys);
    assert!(!saved(&desk, keys[1])[0].contains("Initech"));
    assert_eq!(desk.act(Action::Undo).unwrap().unwrap().kind, "redaction");
    assert!(saved(&desk, keys[1])[0].contains("Initech"));
    assert_eq!(desk.act(Action::Undo).unwrap(), None);
}

#[test]
fn neither_a_closed_chat_nor_a_closed_file_comes_with_a_refresh() {
    let folder = tempfile::tempdir().unwrap();
    let desk = with_library(folder.path());
    let chats = format!("[{}, {}]", chat("c1", 1_800_000_000, "Oak."), chat("c2", 1_700_000_000, "Yew."));
    let keys = open_file(&desk, &folder.path().join("one.json"), &chats);
    open_file(&desk, &folder.path().join("two.json"), &chat("c3", 1_700_000_000, "Fir."));
    desk.act(Action::Remove { keys: vec![keys[0]] }).unwrap();
    for (action, open) in [(Action::CloseInput { number: 1 }, 1), (Action::Undo, 2), (Action::Redo, 1)] {
        desk.act(action).unwrap();
        assert_eq!(desk.summary(false).map(|it| (it.open, it.inputs.len())).unwrap(), (open, open));
    }
    assert_eq!(keep_all(&desk), 1);
    let next = with_library(folder.path());
    assert_eq!((next.refresh().unwrap().new, next.sources().unwrap().len()), (0, 1));
}

#[test]
fn two_programs_see_and_keep_each_others_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (one, other) = (with_library(folder.path()), with_library(folder.path()));
    assert!(found(&other, Shelf::Kept, "oak").is_empty());
    open(&one, &export(1_800_000_000, "Oak."));
    keep_all(&one);
    let keys = [&one, &other].map(|desk| found(desk, Shelf::Kept, "oak")[0]);
    one.act(Action::Star { keys: vec![keys[0]], starred: true }).unwrap();
    correct(&other, keys[1], Correction::RedactSecrets);
    one.act(Action::Undo).unwrap();
    assert_eq!(saved(&one, keys[0])[0], "A tree for Initech? [redacted]");
    assert!(!other.shown(keys[1]).unwrap().tree().is_starred);
}

#[test]
fn a_kept_paste_is_sorted_by_when_it_was_kept() {
    let folder = tempfile::tempdir().unwrap();
    let desk = with_library(folder.path());
    open(&desk, &chat("past", 1_700_000_000, "Oak."));
    open(&desk, &chat("future", 4_000_000_000, "Yew."));
    open(&desk, "User: Hi\nAssistant: Ho");
    keep_all(&desk);
    let rows = desk.rows(&found(&desk, Shelf::Kept, ""), "").unwrap();
    assert_eq!(rows.iter().flatten().map(|row| row.kept_at.is_some()).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn bookmarks_of_any_branch_are_listed_and_saved_alone() {
    let desk = Desk::new(None).unwrap();
    let bookmark = |key, block, bookmarked| correct(&desk, key, Correction::Bookmark { index: 1, block, bookmarked });
    let code = open(&desk, "User: How?\nAssistant: So:\n\n```sh\nls\n```\n\nDone.");
    bookmark(code, Some(1), true);
    bookmark(code, Some(2), true);
    bookmark(code, Some(2), false);
    let trees = open(&desk, &export(1_800_000_000, "Oak."));
    bookmark(trees, None, true);
    let shown = desk.shown(trees).unwrap();
    let fork = shown.turns[1].fork.as_ref().unwrap();
    desk.show_branch(trees, shown.revision, fork.ends[1 - fork.place]).unwrap();

    let listed = desk.bookmarks(&ListQuery::default()).unwrap();
    let listed: Vec<_> = listed.iter().map(|it| (&*it.text, it.segment, it.other_branch.is_some())).collect();
    assert_eq!(listed, [("ls", Some(SegmentType::Code), false), ("Oak.", None, true)]);
    assert_eq!(contents(&desk, &Scope::Bookmarks { keys: vec![code, trees] }), ["```sh\nls\n```", "Oak."]);
}

#[test]
fn a_private_prompt_hides_each_call_on_the_way_to_its_sub_agent() {
    let desk = Desk::new(None).unwrap();
    let chat = |id, parent: Option<&str>, prompt, part| {
        let asked = json!({"id": "q", "parent": null, "role": "user", "parts": [{"type": "text", "text": prompt}]});
        let reply = json!({"id": id, "parent": "q", "role": "assistant", "parts": [part]});
        json!({"schema": "chatsift/tree@1", "site": "codex", "id": id, "parent_id": parent, "current": id, "messages": [asked, reply]})
    };
    let call = |prompt| json!({"type": "tool", "name": "Task", "input": {"prompt": prompt}, "output": "Done."});
    let lines = [
        chat("s", None, "Go.", call("Plan the outing.")),
        chat("t", Some("s"), "Plan the outing.", call("Count the kites.")),
        chat("u", Some("s"), "Count the kites.", json!({"type": "text", "text": "Two."})),
    ];
    let session = open(&desk, &lines.map(|line| format!("{line}\n")).concat());
    let started_by = |key| desk.sub_agent_at(key, Spot { node: 1, part: 0, line: 0 }).unwrap().unwrap().key;
    let outer = started_by(session);
    correct(&desk, started_by(outer), Correction::Private { first: 0, last: 0, private: true });
    assert!([session, outer].iter().all(|key| desk.shown(*key).unwrap().tree().nodes[1].is_private));
}

#[test]
fn a_sessions_work_sub_agents_and_tokens_are_found() {
    let desk = Desk::new(None).unwrap();
    let call = |name, input, is_error| json!({"type": "tool", "name": name, "input": input, "output": "-x", "is_error": is_error});
    let calls = [
        call("Read", json!({"file_path": "a.py"}), false),
        call("Edit", json!({"file_path": "a.py", "old_string": "x", "new_string": "y\nz"}), false),
        call("Bash", json!({"command": "make\ngit push --force"}), true),
        call("Task", json!({"prompt": "Count the kites."}), false),
    ];
    let session = |id, parent: Option<&str>, prompt, model, parts| {
        let asked = json!({"id": "q", "parent": null, "role": "user", "parts": [{"type": "text", "text": prompt}]});
        let usage = json!({"input_tokens": 3, "output_tokens": 4});
        let reply =
            json!({"id": id, "parent": "q", "role": "assistant", "model": model, "usage": usage, "parts": parts});
        json!({"schema": "chatsift/tree@1", "site": "codex", "id": id, "parent_id": parent, "project": "shop", "current": id,
            "created_at": "2026-03-10T12:00:00Z", "messages": [asked, reply]})
    };
    let done = json!([{"type": "text", "text": "Two."}]);
    let lines =
        [session("s", None, "Go.", "large", json!(calls)), session("t", Some("s"), "Count the kites.", "small", done)];
    let key = open(&desk, &format!("{}\n{}\n", lines[0], lines[1]));

    let work = desk.shown(key).unwrap().work();
    assert_eq!((work.len(), &work[0].changed[..], work[0].added, work[0].removed), (2, &["a.py".to_owned()][..], 2, 1));
    assert_eq!((work[1].command.as_deref(), work[1].has_failed), (Some("make\ngit push --force"), true));
    let sub_agent = desk.sub_agent_at(key, Spot { part: 3, ..work[1].at }).unwrap().unwrap();
    assert_eq!(desk.session_of(sub_agent.key).unwrap(), Some(key));

    correct(&desk, key, Correction::Private { first: 1, last: 1, private: true });
    assert!(desk.pick(&Scope::Conversation { key: sub_agent.key }, false).unwrap().all().is_err());
    desk.act(Action::Undo).unwrap();
    let is_call_private = || desk.shown(key).unwrap().tree().nodes[1].is_private;
    correct(&desk, sub_agent.key, Correction::Private { first: 0, last: 0, private: true });
    assert!(is_call_private() && desk.shown(sub_agent.key).unwrap().tree().nodes[1].is_private);
    desk.act(Action::Undo).unwrap();
    assert!(!is_call_private());
    correct(&desk, sub_agent.key, Correction::RedactText { text: "kites".into() });
    assert_eq!(saved(&desk, sub_agent.key), ["Count the [redacted].", "Two."]);
    assert!(!serde_json::to_string(desk.shown(key).unwrap().tree()).unwrap().contains("kites"));

    let charts = desk.charts(&ListQuery { model: Some("small".into()), ..ListQuery::default() }, None).unwrap();
    assert_eq!((charts.periods.len(), charts.periods[0].chats, charts.model.len()), (1, 1, 2));
    assert_eq!((&*charts.project[0].name, charts.project[0].input, charts.project[0].output), ("shop", 6.0, 8.0));
}

#[test]
fn a_paste_that_adds_to_a_kept_chat_is_unsaved() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, start) = (with_library(folder.path()), "User: Name a tree.\n\nAssistant: Elm.");
    let is_unsaved = || desk.summary(false).unwrap().has_unsaved_pastes;
    open(&desk, start);
    keep_all(&desk);
    assert!(!is_unsaved());
    open(&desk, &format!("{start}\n\nUser: Another.\n\nAssistant: Oak."));
    assert!(is_unsaved());
    keep_all(&desk);
    assert!(!is_unsaved());
}

#[test]
fn a_private_mark_outlasts_another_reading_of_its_paste() {
    let desk = Desk::new(None).unwrap();
    let key = open(
        &desk,
        "User: Hello.\n\nAssistant: Hi.\n\nUser: My pin is quokka.\n\nMarv> Noted, quokka.\n\nAssistant: Bye.\n\nUser: Thanks.",
    );
    correct(&desk, key, Correction::Private { first: 2, last: 2, private: true });
    correct(&desk, key, Correction::RedactText { text: "pin".into() });
    let labels = crate::Labels { user: vec!["User:".into(), "Marv>".into()], assistant: vec!["Assistant:".into()] };
    let opened = desk.read_again(&ReadOptions { labels, ..ReadOptions::default() }).unwrap().unwrap();
    let saved = saved(&desk, opened.keys[0]).join("|");
    assert!(
        !saved.contains("quokka") && ["Hello.", "Hi.", "Bye.", "Thanks."].iter().all(|it| saved.contains(it)),
        "{saved}"
    );
}

#[test]
fn keeping_another_reading_replaces_the_kept_one_and_takes_its_id() {
    let folder = tempfile::tempdir().unwrap();
    let desk = with_library(folder.path());
    let again = |user: &str, assistant: Option<&str>| {
        let labels =
            crate::Labels { user: vec![user.into()], assistant: assistant.map(String::from).into_iter().collect() };
        desk.read_again(&ReadOptions { labels, ..ReadOptions::default() }).unwrap().unwrap().keys[0]
    };
    let key = open(&desk, "Zed: My pin is quokka.\nMarv: Fine.\nZed: Bye, Otto.\nMarv: So long.");
    correct(&desk, key, Correction::RedactText { text: "Otto".into() });
    keep_all(&desk);
    let first = kept_chats(&desk);
    again("Zed:", None);
    keep_all(&desk);
    again("Marv:", None);
    let key = again("Zed:", Some("Marv:"));
    correct(&desk, key, Correction::Private { first: 0, last: 0, private: true });
    correct(&desk, first[0], Correction::RedactText { text: "long".into() });
    keep_all(&desk);
    keep_all(&desk);
    assert_eq!(kept_chats(&desk), first);
    assert_eq!(saved(&desk, first[0]), ["Fine.", "Bye, [redacted].", "So [redacted]."]);
}

#[test]
fn a_kept_text_stays_one_chat_when_it_grows_and_is_opened_again() {
    let given = crate::Labels { user: vec!["Zed:".into()], assistant: vec!["Marv:".into()] };
    for labels in [given, crate::Labels::default()] {
        let folder = tempfile::tempdir().unwrap();
        let (file, text) = (folder.path().join("talk.txt"), "Zed: My pin is quokka.\n\nMarv: Fine.\n");
        let read = |desk: &Desk, labels| {
            desk.read(Material::Paths(vec![file.clone()]), &ReadOptions { labels, ..ReadOptions::default() })
                .unwrap()
                .keys[0]
        };
        std::fs::write(&file, text).unwrap();
        let desk = with_library(folder.path());
        correct(&desk, read(&desk, labels), Correction::RedactText { text: "quokka".into() });
        keep_all(&desk);
        drop(desk);
        std::fs::write(&file, format!("{text}\nZed: Bye.\n")).unwrap();
        let desk = with_library(folder.path());
        assert!(!saved(&desk, read(&desk, crate::Labels::default())).concat().contains("quokka"));
        assert_eq!((desk.refresh().unwrap().new, keep_all(&desk)), (0, 0));
    }
}

#[test]
fn a_private_mark_passes_between_a_result_and_each_sub_agent_in_it() {
    let desk = Desk::new(None).unwrap();
    let key = open(&desk, &include_str!("../../../../tests/fixtures/pi/extensions.jsonl").replace("subagent", "crew"));
    let sub_agents: Vec<_> = desk.sub_agents(key).unwrap().into_iter().map(|it| it.key).collect();
    let has_private = |key: Key| desk.shown(key).unwrap().tree().nodes.iter().any(|node| node.is_private);
    assert_eq!(sub_agents.len(), 2);
    correct(&desk, key, Correction::Private { first: 3, last: 3, private: true });
    assert!(sub_agents.iter().all(|key| has_private(*key)));
    desk.act(Action::Undo).unwrap();
    assert!(!has_private(key));
    correct(&desk, sub_agents[0], Correction::Private { first: 0, last: 0, private: true });
    assert!(has_private(key));
}

#[test]
fn a_redaction_outlasts_another_reading_of_its_paste() {
    let desk = Desk::new(None).unwrap();
    let key = open(&desk, "Zed: My pin is quokka.\n\nMarv> Fine.");
    correct(&desk, key, Correction::RedactText { text: "quokka".into() });
    let labels = crate::Labels { user: vec!["Zed:".into()], assistant: vec!["Marv>".into()] };
    let opened = desk.read_again(&ReadOptions { labels, ..ReadOptions::default() }).unwrap().unwrap();
    assert_eq!(saved(&desk, opened.keys[0]), ["My pin is [redacted].", "Fine."]);
}

#[test]
fn a_redaction_outlasts_another_reading_of_several_chats() {
    let chat = |pin| {
        format!(
            r#"{{"messages":[{{"role":"user","content":"My {pin} quokka."}},{{"role":"assistant","content":"Fine."}}]}}"#
        )
    };
    for (reader, left) in [("messages", 1), ("text", 0)] {
        let desk = Desk::new(None).unwrap();
        let key = open(&desk, &[chat("first"), chat("second")].join("\n"));
        correct(&desk, key, Correction::RedactText { text: "quokka".into() });
        let options = ReadOptions { reader: Reader::by_id(reader), ..ReadOptions::default() };
        let keys = desk.read_again(&options).unwrap().unwrap().keys;
        let saved = keys.into_iter().flat_map(|key| saved(&desk, key)).collect::<String>();
        assert!(saved.contains("My first [redacted]") && saved.matches("quokka").count() == left, "{saved}");
    }
}

fn kept_chats(desk: &Desk) -> Vec<Key> {
    desk.list(&ListQuery { shelf: Shelf::Kept, ..ListQuery::default() }, false).unwrap().keys
}

#[test]
fn a_kept_chat_stays_if_its_next_reading_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, texts) = (with_library(folder.path()), folder.path().join("texts"));
    std::fs::create_dir(&texts).unwrap();
    for name in ["quokka", "wombat"] {
        let text = format!("User: I saw a {name}.\nAssistant: Nice {name}.\nZed: Pin {name}42.\nAssistant: Noted.");
        std::fs::write(texts.join(format!("{name}.txt")), text).unwrap();
    }
    desk.read(Material::Paths(vec![texts]), &ReadOptions::default()).unwrap();
    keep_all(&desk);
    let labels = crate::Labels { user: vec!["User:".into(), "Zed:".into()], assistant: vec!["Assistant:".into()] };
    let mut keys = desk.read_again(&ReadOptions { labels, ..ReadOptions::default() }).unwrap().unwrap().keys;
    keys.sort_by_key(|key| saved(&desk, *key));
    correct(&desk, keys[0], Correction::Private { first: 2, last: 2, private: true });
    desk.act(Action::Remove { keys: vec![keys[1]] }).unwrap();
    keep_all(&desk);
    for _ in 0..2 {
        let kept = contents(&desk, &Scope::Ticked { keys: kept_chats(&desk) }).concat();
        assert!(kept.contains("wombat42") && kept.contains("a quokka") && !kept.contains("quokka42"), "{kept}");
        desk.refresh().unwrap();
    }
}

#[test]
fn what_was_hidden_stays_hidden_when_its_file_is_rewritten() {
    let exchanges = |prompts: &[&str]| -> String {
        prompts.iter().map(|prompt| format!("User: {prompt}\n\nAssistant: Fine.\n\n")).collect()
    };
    let rewritings = [
        &["Hello.", "PIN: quokka", "Bye, Otto."][..],
        &["Hello.", "Well.", "Our pin is quokka.", "Bye, Otto."],
        &["Hi.", "My pin is quokka.", "Bye, Otto."],
        &["Hi.", "Our pin is quokka, Otto.", "Bye."],
    ];
    for rewritten in rewritings {
        let folder = tempfile::tempdir().unwrap();
        let (desk, file) = (with_library(folder.path()), folder.path().join("talk.md"));
        let key = open_file(&desk, &file, &exchanges(&["Hello.", "My pin is quokka.", "Bye, Otto."]))[0];
        correct(&desk, key, Correction::RedactText { text: "Otto".into() });
        correct(&desk, key, Correction::Private { first: 2, last: 2, private: true });
        keep_all(&desk);
        std::fs::write(&file, exchanges(rewritten)).unwrap();
        assert_eq!(desk.refresh().unwrap().unchanged, 0);
        let mut chats = desk.pick(&Scope::Ticked { keys: kept_chats(&desk) }, false).unwrap();
        chats.options.branches = Branches::All;
        let kept = serde_json::to_string(&chats.all().unwrap()).unwrap();
        assert!(kept.contains("Bye") && !kept.contains("quokka") && !kept.contains("Otto"), "{kept}");
    }
}

/// The keys of a session whose one call has this result, and of its sub-agent, which was asked twice.
fn session_and_sub_agent(desk: &Desk, result: &str) -> (Key, Key) {
    let chat = |id, parent: Option<&str>, parts: &[serde_json::Value]| {
        let message = |(index, part): (usize, _)| {
            let (role, parent) = (["user", "assistant"][index % 2], index.checked_sub(1).map(|it| it.to_string()));
            json!({"id": index.to_string(), "parent": parent, "role": role, "parts": [part]})
        };
        let (messages, current) =
            (Vec::from_iter(parts.iter().enumerate().map(message)), (parts.len() - 1).to_string());
        json!({"schema": "chatsift/tree@1", "site": "codex", "id": id, "parent_id": parent, "current": current, "messages": messages})
    };
    let text = |text| json!({"type": "text", "text": text});
    let call = json!({"type": "tool", "name": "Task", "input": {"prompt": "Count."}, "output": result});
    let sub_agent = chat("t", Some("s"), &["Count.", "My pin is quokka.", "Go on.", "Two."].map(text));
    let session = open(desk, &format!("{}\n{sub_agent}\n", chat("s", None, &[text("Go."), call])));
    (session, desk.sub_agents(session).unwrap()[0].key)
}

#[test]
fn a_reply_of_a_resumed_sub_agent_takes_along_the_call_that_repeats_it() {
    for (result, is_repeated) in [("My pin is quokka.", true), ("Two.", false)] {
        let desk = Desk::new(None).unwrap();
        let (session, sub_agent) = session_and_sub_agent(&desk, result);
        correct(&desk, sub_agent, Correction::Private { first: 1, last: 1, private: true });
        assert_eq!(desk.shown(session).unwrap().tree().nodes[1].is_private, is_repeated);
    }
}

#[test]
fn taking_the_mark_off_a_call_leaves_the_own_marks_of_its_sub_agent() {
    let desk = Desk::new(None).unwrap();
    let (session, sub_agent) = session_and_sub_agent(&desk, "Two.");
    correct(&desk, sub_agent, Correction::Private { first: 1, last: 1, private: true });
    for (private, marks) in [(true, [true; 4]), (false, [false, true, false, false])] {
        correct(&desk, session, Correction::Private { first: 1, last: 1, private });
        assert_eq!(Vec::from_iter(desk.shown(sub_agent).unwrap().tree().nodes.iter().map(|it| it.is_private)), marks);
    }
}

#[test]
fn a_row_shows_the_word_that_was_found_near_its_start() {
    let desk = Desk::new(None).unwrap();
    let key = open(&desk, "User: Hi.\nAssistant: Among all the many small beasts of that far island lives the quokka.");
    let row = desk.rows(&[key], "quokka").unwrap().remove(0).unwrap();
    assert_eq!(row.snippet[..2], [("…of that far island lives the ".to_owned(), false), ("quokka".to_owned(), true)]);
}

const BUDGET: &str = "User: How do I plan a budget for Initech?\nAssistant: Start with what comes in.\n\
    User: My pin is quokka, by the way.\nAssistant: Keep that to yourself.\nUser: And then?\nAssistant: Put ten aside.\n";

#[test]
fn a_password_that_only_a_private_or_another_message_names_is_still_one() {
    let folder = tempfile::tempdir().unwrap();
    let text = "User: Mine is DB_PASSWORD=Zt6uBl2pMw8f here.\nAssistant: Do not use Zt6uBl2pMw8f again.\n";
    let desk = with_library(folder.path());
    let key = open_file(&desk, &folder.path().join("a.txt"), text)[0];
    correct(&desk, key, Correction::Private { first: 0, last: 0, private: true });
    let redaction = desk.shown(key).unwrap().informed(crate::Redaction::of_secrets());
    assert_eq!(redaction.apply_to_text("Use Zt6uBl2pMw8f"), "Use [redacted]");
    for scope in [Scope::Conversation { key }, Scope::Message { key, index: 1 }] {
        let mut chats = desk.pick(&scope, false).unwrap();
        assert_eq!(chats.exposure(None).secrets, 1);
        chats.choice.redaction.secrets = true;
        let text = chats.as_text(crate::Format::Txt, &Default::default()).unwrap();
        assert!(text.contains("Do not use [redacted] again."), "{text}");
    }
}

fn keep_budget_with_secrets(desk: &Desk, file: &Path) {
    let key = open_file(desk, file, BUDGET)[0];
    correct(desk, key, Correction::Private { first: 2, last: 2, private: true });
    correct(desk, key, Correction::RedactText { text: "Initech".into() });
    keep_all(desk);
}

fn assert_budget_is_guarded(desk: &Desk, keys: Vec<Key>) {
    let text = contents(desk, &Scope::Ticked { keys }).concat();
    assert!(text.contains("comes in") && !text.contains("quokka") && !text.contains("Initech"), "{text}");
}

#[test]
fn an_edited_source_that_is_opened_again_is_the_kept_chat() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, file) = (with_library(folder.path()), folder.path().join("budget.txt"));
    keep_budget_with_secrets(&desk, &file);
    let keys = open_file(&desk, &file, &BUDGET.replace("ten", "five"));
    assert_budget_is_guarded(&desk, keys);
    keep_all(&desk);
    assert_eq!(kept_chats(&desk).len(), 1);
    assert_budget_is_guarded(&desk, kept_chats(&desk));
}

#[test]
fn another_form_of_a_kept_text_hides_what_that_does_wherever_it_comes_from() {
    let forms = [BUDGET.replace("How", "how"), BUDGET.replace("User", "Ann").replace("Assistant", "Marvin")];
    for form in forms {
        let folder = tempfile::tempdir().unwrap();
        keep_budget_with_secrets(&with_library(folder.path()), &folder.path().join("budget.txt"));
        let (desk, moved) = (with_library(folder.path()), folder.path().join("moved.txt"));
        let pasted = open(&desk, &form);
        std::fs::write(&moved, &form).unwrap();
        let library = Library::open(folder.path().join("library.sqlite"));
        assert_eq!(library.add(&crate::Addition::of([crate::Input::Path(moved)])).unwrap().new, 1);
        assert_budget_is_guarded(&desk, kept_chats(&desk));
        for node in &desk.shown(pasted).unwrap().tree().nodes {
            let text = format!("{:?}", node.parts);
            assert!(node.is_private == text.contains("quokka") && !text.contains("Initech"), "{text}");
        }
        let other = open(&desk, "User: Who owns Initech?\nAssistant: Nobody knows that.");
        assert!(saved(&desk, other).concat().contains("Initech"));
    }
}

#[test]
fn a_private_mark_does_not_spread_through_a_redaction_or_to_another_branch() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, file) = (with_library(folder.path()), folder.path().join("talk.txt"));
    let opening = "User: Hello there.\nAssistant: Good day.\n";
    let key = open_file(&desk, &file, &format!("{opening}User: Ask Otto.\nAssistant: Ask Otto what, then?"))[0];
    correct(&desk, key, Correction::Private { first: 2, last: 2, private: true });
    correct(&desk, key, Correction::RedactText { text: "Otto".into() });
    assert_eq!(saved(&desk, key), ["Hello there.", "Good day.", "Ask [redacted] what, then?"]);
    keep_all(&desk);
    std::fs::write(&file, "User: Hello there.\nAssistant: Evening.\nUser: Name a fish.\nAssistant: Cod.").unwrap();
    desk.refresh().unwrap();
    assert!(saved(&desk, kept_chats(&desk)[0]).concat().contains("Name a fish."));
}

#[test]
fn a_text_whose_first_message_is_edited_stays_one_chat_and_stays_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, file) = (with_library(folder.path()), folder.path().join("budget.txt"));
    std::fs::write(folder.path().join("other.txt"), "User: Name a fish.\nAssistant: Cod.").unwrap();
    keep_budget_with_secrets(&desk, &file);
    let budget = kept_chats(&desk);
    std::fs::write(&file, BUDGET.replace("How do I", "How to")).unwrap();
    assert_eq!(desk.refresh().unwrap().updated, 1);
    assert_budget_is_guarded(&desk, budget.clone());
    desk.read(Material::Paths(vec![folder.path().into()]), &ReadOptions::default()).unwrap();
    keep_all(&desk);
    desk.act(Action::Remove { keys: budget }).unwrap();
    std::fs::write(&file, BUDGET.replace("How do I", "Can I")).unwrap();
    assert_eq!((desk.refresh().unwrap().new, kept_chats(&desk).len()), (0, 1));
}

#[test]
fn a_chat_that_only_greets_like_a_kept_one_hides_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, greeting) = (with_library(folder.path()), "User: Hello\nAssistant: Hello! How can I help you today?\n");
    let key =
        open(&desk, &format!("{greeting}User: My doctor at Initech says it is gout.\nAssistant: Rest that foot."));
    correct(&desk, key, Correction::Private { first: 2, last: 2, private: true });
    correct(&desk, key, Correction::RedactText { text: "Initech".into() });
    keep_all(&desk);
    let other = open(&desk, &format!("{greeting}User: Who owns Initech?\nAssistant: Nobody."));
    assert_eq!(saved(&desk, other)[2], "Who owns Initech?");
}

#[test]
fn a_redaction_is_undone_after_its_file_has_grown() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, file) = (with_library(folder.path()), folder.path().join("budget.txt"));
    open_file(&desk, &file, BUDGET);
    keep_all(&desk);
    let key = kept_chats(&desk)[0];
    correct(&desk, key, Correction::RedactText { text: "Initech".into() });
    std::fs::write(&file, format!("{BUDGET}User: Thanks.\n")).unwrap();
    desk.refresh().unwrap();
    desk.act(Action::Undo).unwrap();
    assert_eq!(saved(&desk, key)[0], "How do I plan a budget for Initech?");
}

#[test]
fn another_reading_of_a_kept_chat_has_no_unsaved_corrections() {
    let folder = tempfile::tempdir().unwrap();
    let desk = with_library(folder.path());
    let key = open_file(&desk, &folder.path().join("talk.txt"), "Zed: Ask Otto.\nMarv: Fine.")[0];
    correct(&desk, key, Correction::RedactText { text: "Otto".into() });
    keep_all(&desk);
    let labels = crate::Labels { user: vec!["Zed:".into()], assistant: Vec::new() };
    desk.read_again(&ReadOptions { labels, ..ReadOptions::default() }).unwrap();
    assert!(!desk.summary(false).unwrap().has_unsaved_corrections);
}

#[test]
fn a_new_message_that_holds_a_private_line_is_private() {
    let joined = BUDGET.replace("User: My pin", "Me: My pin");
    let quoted = format!("{BUDGET}User: What was it?\nAssistant: You wrote: My pin is quokka, by the way. Did you?");
    let wrapped = format!("{BUDGET}User: What was it?\nAssistant: You wrote:\n> My pin is quokka,\n> by the way.");
    for text in [joined, quoted, wrapped] {
        let folder = tempfile::tempdir().unwrap();
        let (desk, file) = (with_library(folder.path()), folder.path().join("budget.txt"));
        keep_budget_with_secrets(&desk, &file);
        std::fs::write(&file, text).unwrap();
        desk.refresh().unwrap();
        let kept = contents(&desk, &Scope::Ticked { keys: kept_chats(&desk) }).concat();
        assert!(kept.contains("Put ten aside.") && !kept.contains("quokka"), "{kept}");
    }
}

#[test]
fn a_removal_that_is_undone_misses_nothing_that_its_file_gained() {
    let (folder, texts) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (desk, file) = (with_library(folder.path()), texts.path().join("budget.txt"));
    std::fs::write(&file, BUDGET).unwrap();
    desk.read(Material::Paths(vec![texts.path().into()]), &ReadOptions::default()).unwrap();
    keep_all(&desk);
    desk.act(Action::Remove { keys: kept_chats(&desk) }).unwrap();
    std::fs::write(&file, format!("{BUDGET}User: Thanks.\n")).unwrap();
    desk.refresh().unwrap();
    desk.act(Action::Undo).unwrap();
    desk.refresh().unwrap();
    assert!(contents(&desk, &Scope::Ticked { keys: kept_chats(&desk) }).concat().ends_with("aside.Thanks."));
}

#[test]
fn a_file_that_is_renamed_and_then_edited_stays_one_chat() {
    let (folder, texts) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (desk, renamed) = (with_library(folder.path()), texts.path().join("money.txt"));
    std::fs::write(texts.path().join("budget.txt"), BUDGET).unwrap();
    desk.read(Material::Paths(vec![texts.path().into()]), &ReadOptions::default()).unwrap();
    keep_all(&desk);
    std::fs::rename(texts.path().join("budget.txt"), &renamed).unwrap();
    desk.refresh().unwrap();
    std::fs::write(&renamed, format!("{BUDGET}User: Thanks.\n")).unwrap();
    desk.refresh().unwrap();
    for amount in ["five", "twelve"] {
        std::fs::write(&renamed, BUDGET.replace("ten", amount)).unwrap();
        desk.refresh().unwrap();
        assert_eq!(kept_chats(&desk).len(), 1);
        assert!(saved(&desk, kept_chats(&desk)[0]).concat().contains(amount));
    }
}

#[test]
fn a_file_that_is_used_anew_holds_another_chat_though_it_greets_alike() {
    let chat = |topic| {
        format!(
            "User: Hello\nAssistant: How can I help you?\nUser: What is a {topic}?\nAssistant: A {topic} is a beast."
        )
    };
    for is_removed in [false, true] {
        let (folder, texts) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (desk, file) = (with_library(folder.path()), texts.path().join("last.txt"));
        std::fs::write(&file, chat("quokka")).unwrap();
        desk.read(Material::Paths(vec![texts.path().into()]), &ReadOptions::default()).unwrap();
        keep_all(&desk);
        if is_removed {
            desk.act(Action::Remove { keys: kept_chats(&desk) }).unwrap();
        }
        std::fs::write(&file, chat("yak")).unwrap();
        assert_eq!(desk.refresh().unwrap().new, 1);
    }
}

#[test]
fn opening_a_source_refreshes_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, [budget, fish]) =
        (with_library(folder.path()), ["budget.txt", "fish.txt"].map(|it| folder.path().join(it)));
    open_file(&desk, &budget, BUDGET);
    open_file(&desk, &fish, "User: Name a fish.\nAssistant: Cod.\n");
    keep_all(&desk);
    std::fs::write(&fish, "User: Name a fish.\nAssistant: Cod.\nUser: Thanks.").unwrap();
    open_file(&desk, &budget, BUDGET);
    assert_eq!(desk.refresh().unwrap().updated, 1);
}

#[test]
fn an_edited_copy_is_another_chat_that_hides_what_stands_in_a_private_place() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, copy) = (with_library(folder.path()), folder.path().join("copy.txt"));
    keep_budget_with_secrets(&desk, &folder.path().join("budget.txt"));
    open_file(&desk, &copy, BUDGET);
    keep_all(&desk);
    std::fs::write(&copy, BUDGET.replace("My pin is quokka, by the way.", "Code: quokka")).unwrap();
    assert_eq!(desk.refresh().unwrap().new, 1);
    assert_budget_is_guarded(&desk, kept_chats(&desk));
}

#[test]
fn a_removed_chat_does_not_come_back_edited_under_another_name() {
    let (folder, texts) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let desk = with_library(folder.path());
    std::fs::write(texts.path().join("budget.txt"), BUDGET).unwrap();
    desk.read(Material::Paths(vec![texts.path().into()]), &ReadOptions::default()).unwrap();
    keep_all(&desk);
    desk.act(Action::Remove { keys: kept_chats(&desk) }).unwrap();
    std::fs::write(texts.path().join("money.txt"), BUDGET.replace(['.', '?'], "").replace("ten", "five")).unwrap();
    assert_eq!(desk.refresh().unwrap().new, 0);
}

#[test]
fn a_text_that_gains_the_words_of_another_hides_what_that_does() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, fish) = (with_library(folder.path()), folder.path().join("fish.txt"));
    let own = "User: Name a fish.\nAssistant: Cod.\n";
    open_file(&desk, &fish, own);
    keep_budget_with_secrets(&desk, &folder.path().join("budget.txt"));
    let joined = format!("{own}{BUDGET}");
    assert_budget_is_guarded(&desk, vec![open(&desk, &joined)]);
    std::fs::write(&fish, joined).unwrap();
    assert_eq!(desk.refresh().unwrap().updated, 1);
    assert_budget_is_guarded(&desk, kept_chats(&desk));
}
