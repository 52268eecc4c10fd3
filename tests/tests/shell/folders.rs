//! Folders that are named by a pattern, and refreshed.

use chatsift_tests::{Scratch, made};
use serde_json::Value;

fn refresh(scratch: &Scratch, chats: impl IntoIterator<Item = Value>, more: &str) -> chatsift_tests::Run {
    scratch.write("in.json", made::export(chats));
    scratch.chatsift(&format!("convert in.json -f md -o out/ --update --name {{title}} {more}")).exits(0)
}

fn notes(scratch: &Scratch) -> Vec<String> {
    scratch.names("out").into_iter().filter(|name| !name.starts_with('.')).collect()
}

#[test]
fn chats_of_one_title_keep_their_own_files_in_any_order() {
    let scratch = Scratch::default();
    refresh(&scratch, [made::chatgpt("a", "Tea", &["Green?"]), made::chatgpt("b", "Tea", &["Black?"])], "");
    let written = || scratch.path("out/Tea.md").metadata().unwrap().modified().unwrap();
    let before = written();
    let later = [made::chatgpt("b", "Tea", &["Black?", "Yes."]), made::chatgpt("a", "Tea", &["Green?"])];
    refresh(&scratch, later, "--force").says("1 file was up to date");
    assert_eq!((notes(&scratch), written()), (vec!["Tea (2).md".into(), "Tea.md".into()], before));
    assert!(scratch.read("out/Tea (2).md").ends_with("Yes.\n"));
}

#[test]
fn a_renamed_chat_moves_and_an_older_copy_does_not_roll_it_back() {
    let scratch = Scratch::default();
    let first = || made::chatgpt("a", "Tea", &["Green?"]);
    refresh(&scratch, [first()], "");
    refresh(&scratch, [made::chatgpt("a", "Sencha", &["Green?", "Yes."])], "");
    refresh(&scratch, [first()], "").says("1 older or equal copy");
    assert_eq!(notes(&scratch), ["Sencha.md"]);
}

#[test]
fn a_new_redaction_reaches_the_file_of_a_newer_or_a_fuller_copy() {
    let chat = |texts: &[&str]| made::chatgpt("a", "Tea", texts);
    let all_text =
        |scratch: &Scratch| notes(scratch).iter().map(|it| scratch.read(&format!("out/{it}"))).collect::<String>();

    let scratch = Scratch::default();
    refresh(&scratch, [chat(&["Ann?", "Yes."])], "--redact-text Bob");
    refresh(&scratch, [chat(&["Ann?"])], "--redact-text Ann").says("replaced a newer or fuller file");
    assert!(!all_text(&scratch).contains("Ann"));
    refresh(&scratch, [chat(&["Ann?", "Yes."])], "--redact-text Bob --redact-text Ann");
    refresh(&scratch, [chat(&["Ann?"])], "--redact-text Bob --redact-text Ann").says("1 older or equal copy");

    let scratch = Scratch::default();
    refresh(&scratch, [chat(&["Ann or Bob?", "A long reply that will be deleted."])], "--redact-text Bob");
    refresh(&scratch, [chat(&["Ann or Bob?", "No."])], "--redact-text Bob").says("saved beside it");
    refresh(&scratch, [chat(&["Ann or Bob?", "No."])], "--redact-text Bob");
    assert_eq!(notes(&scratch).len(), 2);
    refresh(&scratch, [chat(&["Ann or Bob?", "No."])], "--redact-text Bob --redact-text Ann")
        .says("newer or fuller file");
    assert!(!all_text(&scratch).contains("Ann"));
}

#[test]
fn a_run_that_forgets_a_redaction_brings_no_words_back() {
    let scratch = Scratch::default();
    let ann = |reply: &str| made::chatgpt("a", "Ann", &["Ann or Bob?", reply]);
    let tea = |reply: &str| made::chatgpt("b", "Tea", &["Bob?", reply]);
    refresh(&scratch, [ann("Yes."), tea("Yes.")], "--redact-text Ann --redact-text Bob");
    for less in ["", "--redact-text Bob", "--redact-text Bob --redact-text Yes"] {
        refresh(&scratch, [ann("Yes, Bob, Bob and Bob.")], less).says("1 file was written with a redaction that");
        assert!(
            notes(&scratch).iter().all(|name| !(name.clone() + &scratch.read(&format!("out/{name}"))).contains("Ann"))
        );
    }

    refresh(&scratch, [tea("Yes.")], "--redact-text Bob").says("1 file was up to date");
    refresh(&scratch, [tea("Yes, do.")], "--redact-text Bob");
    assert!(scratch.read("out/Tea.md").ends_with("Yes, do.\n"));

    refresh(&scratch, [ann("Yes."), tea("Yes, do.")], "--force");
    assert!(notes(&scratch) == ["Ann.md", "Tea.md"] && scratch.read("out/Tea.md").contains("Bob?"));
}

#[test]
fn files_that_a_new_redaction_cannot_reach_are_counted() {
    let scratch = Scratch::default();
    let chat = |id: &str| made::chatgpt(id, id, &[if id == "c" { "Bob?" } else { "Ann?" }]);
    refresh(&scratch, ["a", "b", "c"].map(chat), "");
    for ids in [&["a", "c"][..], &["a"]] {
        refresh(&scratch, ids.iter().map(|id| chat(id)), "--redact-text Ann").says("1 other file in the folder");
    }
}

#[test]
fn a_file_that_a_person_edited_is_left() {
    let scratch = Scratch::default();
    refresh(&scratch, [made::chatgpt("a", "Tea", &["Green?"])], "");
    scratch.write("out/Tea.md", "My own note.");
    refresh(&scratch, [made::chatgpt("a", "Tea", &["Green?", "Yes."])], "").says("edited by hand");
    assert_eq!((notes(&scratch).len(), scratch.read("out/Tea.md")), (1, "My own note.".into()));
    refresh(&scratch, [made::chatgpt("a", "Tea", &["Green?", "Yes."])], "--force");
    assert!(notes(&scratch) == ["Tea.md"] && scratch.read("out/Tea.md").ends_with("Yes.\n"));
}

#[cfg(unix)]
#[test]
fn a_file_that_moves_keeps_its_permissions_and_a_link_its_target() {
    let scratch = Scratch::default();
    refresh(&scratch, [made::chatgpt("a", "Tea for Ann", &["Is Ann in?"])], "");
    scratch.run("mv out/Tea* vault.md && chmod 600 vault.md && ln -s ../vault.md 'out/Tea for Ann.md'").exits(0);
    for pattern in ["{id}", "{site}/{id}"] {
        scratch
            .chatsift(&format!("convert in.json -f md -o out/ --update --name {pattern} --redact-text Ann"))
            .exits(0);
        assert!(!scratch.read("vault.md").contains("Ann"));
    }
    assert_eq!(notes(&scratch), ["chatgpt"]);
    assert_eq!(scratch.run("stat -L -c %a out/chatgpt/a.md && test -L out/chatgpt/a.md").exits(0).stdout, "600\n");
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_named_and_holds_up_no_other() {
    let scratch = Scratch::default();
    refresh(&scratch, [made::chatgpt("a", "Tea", &["Green?"]), made::chatgpt("b", "Rum", &["Dark?"])], "");
    scratch.run("chmod 444 out/Tea.md").exits(0);
    for title in ["Tea", "Sencha"] {
        let chats = [made::chatgpt("a", title, &["Green?", "Yes."]), made::chatgpt("b", "Rum", &["Dark?", "No."])];
        scratch.write("in.json", made::export(chats));
        scratch.chatsift("convert in.json -f md -o out/ --update --name {title}").exits(3).says("Tea.md");
        assert!(scratch.read("out/Rum.md").ends_with("No.\n") && scratch.read("out/Tea.md").ends_with("Green?\n"));
        assert_eq!(notes(&scratch).len(), 2);
    }
}

#[test]
fn a_folder_from_a_plain_save_is_taken_over_without_doubling() {
    let scratch = Scratch::default();
    scratch.chatsift("convert $TOUR -o out/").exits(0);
    let before = notes(&scratch);
    scratch.chatsift("convert $TOUR -o out/ --update").exits(0);
    assert_eq!(notes(&scratch), before);
}

#[test]
fn a_pattern_makes_folders_but_a_title_does_not() {
    let scratch = Scratch::default();
    scratch
        .write("in", made::export([made::chatgpt("a", "../Tea", &["Hi"]), made::chatgpt("b", "", &["Name a kite"])]));
    scratch.chatsift("convert in -o out/ --name {site}/{titel}").exits(2).says("titel");
    scratch.chatsift("convert in -o out/ --name {site}/{title}").exits(0);
    assert_eq!(scratch.names("out/chatgpt"), ["Name a kite.json", "Tea.json"]);
    assert!(scratch.read("out/chatgpt/Name a kite.json").contains(r#""title": """#));
}

#[test]
fn a_second_save_knows_the_chats_of_one_title_in_any_order() {
    let scratch = Scratch::default();
    for ids in [&["b", "c"][..], &["a", "c", "b"]] {
        scratch.write("in.json", made::export(ids.iter().map(|id| made::chatgpt(id, "Tea", &["Which?", id]))));
        scratch.chatsift("convert in.json -o out/").exits(0);
        assert_eq!(notes(&scratch).len(), ids.len());
    }
}

/// Saves a chat with one picture as `in.json`, and returns the command that refreshes `out/` from it.
fn chat_with_picture(scratch: &Scratch) -> impl Fn(&str) -> String {
    scratch.chatsift("convert $FIXTURES/chatgpt/image.zip -o in.json").exits(0);
    |more| format!("convert in.json -o out/ --update {more}")
}

#[test]
fn an_export_without_its_pictures_replaces_no_file_that_has_them() {
    let scratch = Scratch::default();
    let refresh = chat_with_picture(&scratch)("-f html --name chat");
    scratch.chatsift(&refresh).exits(0);
    std::fs::remove_dir_all(scratch.path("in.assets")).unwrap();
    scratch.chatsift(&refresh).exits(0).says("saved beside it");
    assert!(scratch.read("out/chat.html").contains("data:image/png"));
}

#[test]
fn a_refresh_restores_deleted_pictures_and_leaves_those_of_another_format() {
    let scratch = Scratch::default();
    let refresh = chat_with_picture(&scratch);
    scratch.chatsift(&refresh("-f md --name chat")).exits(0);
    std::fs::remove_dir_all(scratch.path("out/chat.assets")).unwrap();
    scratch.chatsift(&refresh("-f md --name chat")).exits(0);
    assert_eq!(scratch.names("out/chat.assets").len(), 1);
    scratch.chatsift(&refresh("-f json --name chat")).exits(0);
    scratch.chatsift(&refresh("-f md --name moved")).exits(0);
    assert_eq!(notes(&scratch), ["chat.assets", "chat.json", "moved.assets", "moved.md"]);
}

#[test]
fn a_second_save_knows_chats_of_one_title_with_pictures_in_any_order() {
    let scratch = Scratch::default();
    scratch.chatsift("convert $FIXTURES/chatgpt/image.zip -o in.json").exits(0);
    for id in ["a", "b", "c"] {
        let mut chat: serde_json::Value = serde_json::from_str(&scratch.read("in.json")).unwrap();
        (chat["id"], chat["url"]) = (id.into(), format!("https://chatgpt.com/c/{id}").into());
        scratch.write(&format!("{id}.json"), chat.to_string());
    }
    for (inputs, chats) in [("b.json c.json", 2), ("a.json c.json b.json", 3)] {
        scratch.chatsift(&format!("convert {inputs} -f md -o out/")).exits(0);
        assert_eq!(scratch.names("out").len(), 2 * chats, "{:?}", scratch.names("out"));
    }
}
