use chatsift_core::desktop::{Correction, Sort, Spot};
use chatsift_core::{Destination, Format, Progress, ReadOptions, Reader, Saver, SegmentType};
use serde_json::json;

use super::*;
use crate::wire::{Choices, Edit, Query, Scope, Shelf};

const KEY: &str = "ghp_q8Zr2LmXv7Tn4Kd9Wb3Hs6Yc1Fj5Ge0PuA7x";

fn open(library: &Library, text: &str) -> Vec<Key> {
    library.read(Material::paste("paste", text, ""), &ReadOptions::default()).keys
}

/// A ChatGPT conversation with two answers to one prompt.
fn export(updated: u64, answer: &str) -> String {
    let node = |parent, role, text: &str| json!({"parent": parent, "message": {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}}});
    let prompt = format!("A tree? {KEY}");
    let mapping = json!({"q": node("", "user", &prompt), answer: node("q", "assistant", answer), "b": node("q", "assistant", "Elm.")});
    json!({"id": "c1", "title": "Trees", "update_time": updated, "current_node": answer, "mapping": mapping})
        .to_string()
}

fn saved(library: &Library, key: Key) -> Vec<String> {
    let chosen = Chosen::new(library, Scope::Conversation { key }, &Choices::default()).first().unwrap();
    chosen.messages.into_iter().map(|message| message.content).collect()
}

fn edit(library: &Library, key: Key, edit: Edit) {
    library.edit(key, library.shown(key).unwrap().revision, edit).unwrap();
}

fn correct(library: &Library, key: Key, correction: Correction) {
    edit(library, key, Edit::Correct { correction });
}

fn untick_and_rename(library: &Library, key: Key) {
    correct(library, key, Correction::Tick { first: 0, last: 0, ticked: false });
    correct(library, key, Correction::Describe { title: "Woods".into(), site: "chatgpt".into(), url: String::new() });
}

fn found(library: &Library, shelf: Shelf, search: &str) -> Vec<Key> {
    library.list(&Query { shelf, search: search.into(), sort: Sort::Best, ..Query::default() }).unwrap().keys
}

fn every_branch() -> Choices {
    let mut choices = Choices::default();
    choices.settings.all_branches = true;
    choices
}

#[test]
fn an_unticked_key_is_in_no_format_after_a_merge_and_with_every_branch() {
    let (library, folder) = (Library::new(None), tempfile::tempdir().unwrap());
    let key = open(&library, &export(1_800_000_000, "Oak."))[0];
    let chosen = Chosen::new(&library, Scope::Ticked { keys: vec![key] }, &every_branch());
    assert_eq!(chosen.count_with_secrets(None, &Progress::default()), Ok(1));
    untick_and_rename(&library, key);
    assert_eq!(open(&library, &export(1_900_000_000, "Yew.")), [key]);
    assert_eq!(chosen.count_with_secrets(Some(Format::Tree), &Progress::default()), Ok(0));

    for format in [Format::Jsonl, Format::Tree, Format::Sqlite, Format::Messages] {
        let path = folder.path().join(format.id());
        let saver = Saver::new(format, chosen.write_options.clone(), Destination::File(path.clone()), []).unwrap();
        chosen.write(saver, &Progress::default()).unwrap();
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        assert!(!text.contains(KEY) && ["Oak.", "Elm.", "Yew."].iter().all(|it| text.contains(it)), "{format:?}");
        assert!(format == Format::Messages || text.contains("Woods"), "{format:?}");
    }
}

#[test]
fn the_branch_that_is_shown_is_saved() {
    let library = Library::new(None);
    let key = open(&library, &export(1_800_000_000, "Oak."))[0];
    let end = library.shown(key).unwrap().hits("elm").other_branch.unwrap();
    edit(&library, key, Edit::ShowBranch { end });
    assert_eq!(saved(&library, key)[1], "Elm.");
}

#[test]
fn a_paste_and_its_corrections_are_unsaved_until_they_are_saved_and_can_be_undone_and_redone() {
    let library = Library::new(None);
    let key = open(&library, "User: one\ntwo\nAssistant: three")[0];
    let unsaved = || (library.summary().has_unsaved_pastes, library.summary().has_unsaved_corrections);
    assert_eq!(unsaved(), (true, false));
    let (revision, cut) =
        (library.shown(key).unwrap().revision, Correction::Cut { at: Spot { node: 0, part: 0, line: 1 } });
    correct(&library, key, cut.clone());
    assert!(matches!(library.edit(key, revision, Edit::Correct { correction: cut }), Err(Failure::Gone)));
    edit(&library, key, Edit::Undo);
    assert_eq!(saved(&library, key), ["one\ntwo", "three"]);
    edit(&library, key, Edit::Redo);
    assert_eq!((saved(&library, key).len(), unsaved()), (3, (true, true)));
    Chosen::new(&library, Scope::Conversation { key }, &Choices::default()).marking_saved(|| Ok(Some(()))).unwrap();
    assert_eq!(unsaved(), (false, false));
}

#[test]
fn another_reading_takes_back_only_what_the_last_input_brought() {
    let library = Library::new(None);
    let key = open(&library, &export(1_800_000_000, "Oak."))[0];
    open(&library, &export(1_900_000_000, "Yew."));
    let again = |id| {
        let mut options = ReadOptions::default();
        options.reader = Reader::by_id(id);
        library.read_again(&options).unwrap().keys
    };
    assert!(again("sharegpt").is_empty());
    assert_eq!(saved(&library, key)[1], "Yew.");
    assert_ne!(again("text"), [key]);
    assert_eq!((saved(&library, key)[1].as_str(), library.summary().open), ("Oak.", 2));
}

#[test]
fn the_list_is_ranked_and_filtered() {
    let library = Library::new(None);
    let code = open(&library, "```py\ntrees = []\n```")[0];
    let trees = open(&library, &export(1_800_000_000, "Oak."))[0];
    assert_eq!(found(&library, Shelf::Open, "TRE"), [trees, code]);
    assert_eq!(found(&library, Shelf::Open, "-elm"), [code]);
    let list = |query| library.list(&query).unwrap().keys;
    assert_eq!(list(Query { has: vec![SegmentType::Code], ..Query::default() }), [code]);
    assert_eq!(list(Query { language: Some("python".into()), ..Query::default() }), [code]);
    assert_eq!(list(Query { site: Some("chatgpt".into()), ..Query::default() }), [trees]);
    let row = library.rows(&[trees], "elm").remove(0).unwrap();
    assert_eq!((row.place, &row.snippet[0]), (Some(chatsift_core::Place::Branch), &("Elm".to_owned(), true)));
}

#[test]
fn what_is_kept_comes_back_with_its_edits_and_is_refreshed_until_it_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (file, source) = (folder.path().join("library.sqlite"), folder.path().join("export.json"));
    std::fs::write(&source, export(1_800_000_000, "Oak.")).unwrap();
    let first = Library::new(Some(file.clone()));
    first.kept.reload().unwrap();
    let key = first.read(Material::Paths(vec![source.clone()]), &ReadOptions::default()).keys[0];
    untick_and_rename(&first, key);
    assert!(!file.exists());
    assert_eq!(first.keep(None, false, &Progress::default()).unwrap().new, 1);
    edit(&first, key, Edit::Star { starred: true });

    std::fs::write(&source, export(1_900_000_000, "A yew.")).unwrap();
    let next = Library::new(Some(file));
    assert_eq!(next.kept.refresh().unwrap().updated, 1);
    let key = found(&next, Shelf::Kept, "woods yew")[0];
    assert_eq!(saved(&next, key), ["A yew."]);
    assert_eq!(next.list(&Query { shelf: Shelf::Kept, starred: true, ..Query::default() }).unwrap().keys, [key]);

    next.remove(&[key]).unwrap();
    std::fs::write(&source, export(2_000_000_000, "Fir.")).unwrap();
    assert_eq!((next.kept.refresh().unwrap().new, next.summary().kept), (0, 0));
}
