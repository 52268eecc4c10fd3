use chatsift_core::desktop::Correction;
use chatsift_core::{Progress, Reader, SegmentType};
use parking_lot::RwLock;
use serde_json::json;

use super::*;
use crate::wire::{Choices, Scope};

fn open(library: &RwLock<Library>, text: &str) -> Vec<Key> {
    read(library, Material::paste("paste", text, ""), None, &Progress::default()).keys
}

/// A ChatGPT conversation with two answers to one prompt.
fn export(updated: u64, answer: &str) -> String {
    let node = |parent, role, text| json!({"parent": parent, "message": {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}}});
    let mapping = json!({"q": node("", "user", "A tree?"), "a": node("q", "assistant", answer), "b": node("q", "assistant", "Elm.")});
    json!({"id": "c1", "title": "Trees", "update_time": updated, "current_node": "a", "mapping": mapping}).to_string()
}

fn saved(library: &RwLock<Library>, key: Key) -> Vec<String> {
    let chosen = Chosen::new(library, Scope::Conversation { key }, Choices::default()).unwrap().first().unwrap();
    chosen.messages.into_iter().map(|message| message.content).collect()
}

fn edit(library: &RwLock<Library>, key: Key, edit: Edit) {
    library.write().edit(key, &edit).unwrap();
}

#[test]
fn branches_are_one_entry_and_a_tick_holds_on_all_of_them_and_through_a_merge() {
    let library = RwLock::default();
    let key = open(&library, &export(1_800_000_000, "Oak."))[0];
    assert_eq!(saved(&library, key), ["A tree?", "Oak."]);
    edit(&library, key, Edit::Tick { index: Some(0), ticked: false });
    edit(&library, key, Edit::ShowBranch { branch: 1 });
    assert_eq!(saved(&library, key), ["Elm."]);
    open(&library, &export(1_900_000_000, "Yew."));
    assert_eq!(saved(&library, key), ["Yew."]);
}

#[test]
fn copies_merge_unless_the_open_one_is_corrected() {
    let library = RwLock::default();
    let key = open(&library, &export(1_800_000_000, "Oak."))[0];
    assert_eq!(open(&library, &export(1_700_000_000, "Ash.")), [key]);
    assert_eq!(open(&library, &export(1_900_000_000, "Yew.")), [key]);
    assert_eq!((saved(&library, key)[1].as_str(), library.read().entry(key).unwrap().ends.len()), ("Yew.", 4));

    edit(&library, key, Edit::Correct { correction: Correction::Merge { index: 1 } });
    assert_eq!(open(&library, &export(1_900_000_000, "Yew.")), [key]);
    assert_ne!(open(&library, &export(2_000_000_000, "Fir.")), [key]);
    assert_eq!(saved(&library, key), ["A tree?\n\nYew."]);
}

#[test]
fn ticks_follow_their_messages_through_a_split_and_its_undoing() {
    let library = RwLock::default();
    let key = open(&library, "User: one\ntwo\nAssistant: three")[0];
    edit(&library, key, Edit::Tick { index: Some(1), ticked: false });
    edit(&library, key, Edit::Correct { correction: Correction::Split { index: 0, line: 1 } });
    assert_eq!(saved(&library, key), ["one", "two"]);
    assert!(library.read().has_unsaved_corrections());
    edit(&library, key, Edit::Undo);
    assert_eq!(saved(&library, key), ["one\ntwo"]);
    assert!(!library.read().has_unsaved_corrections());
}

#[test]
fn a_tick_made_after_a_correction_outlasts_its_undoing() {
    let library = RwLock::default();
    let key = open(&library, "User: one\ntwo\nAssistant: three")[0];
    edit(&library, key, Edit::Correct { correction: Correction::Split { index: 0, line: 1 } });
    edit(&library, key, Edit::Tick { index: Some(2), ticked: false });
    edit(&library, key, Edit::Undo);
    assert_eq!(saved(&library, key), ["one\ntwo"]);
}

#[test]
fn another_reading_replaces_the_last_only_if_it_gives_something() {
    let library = RwLock::default();
    let key = open(&library, "User: one\nAssistant: two")[0];
    let again = |id| read_again(&library, Reader::by_id(id), &Progress::default()).unwrap().keys;
    assert!(again("claude").is_empty());
    assert_eq!(saved(&library, key), ["one", "two"]);
    assert_eq!(saved(&library, again("text")[0]), ["User: one\nAssistant: two"]);
    assert_eq!(library.read().summary().conversations, 1);
}

#[test]
fn the_list_is_searched_filtered_and_sorted() {
    let library = RwLock::default();
    let trees = open(&library, &export(1_800_000_000, "Oak."))[0];
    let code = open(&library, "```\nan oak\n```")[0];
    let list = |query| library.read().list(&query);
    assert_eq!(list(Query { search: "OAK".into(), sort: Sort::Title, ..Query::default() }), [trees, code]);
    assert_eq!(list(Query { has: vec![SegmentType::Code], ..Query::default() }), [code]);
    assert_eq!(list(Query { site: Some("chatgpt".into()), ..Query::default() }), [trees]);
}
