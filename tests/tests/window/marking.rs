use std::fs;

use chatsift_tests::made::{chatgpt, export};
use chatsift_tests::window::{Desktop, Window};

use crate::{HEADING, TITLES, files_in, in_shell, with_library};

#[test]
fn many_chats_get_a_tag_and_a_star_which_the_filter_counts_and_the_shell_knows() {
    let desktop = Desktop::start();
    let window = with_library(&desktop, &export(["Oaks", "Elms", "Yews"].map(|name| chatgpt(name, name, &[name]))));
    window.click("[data-act=tick-all]");
    window.click("[data-row]:has([title=Yews]) input");
    window.click("[data-act=show-panel]");
    window.click("[data-act=star-ticked]");
    window.click("[data-act=tag-ticked]");
    window.type_text("leafy");
    window.press(&["Return"]);
    window.shows("[data-row]:has(.star) .tag", &["leafy", "leafy"]);
    window.click("[data-popup=filter]");
    window.shows("[name=tag] option:last-child", &["leafy (2)"]);
    window.click("[name=tag] option:last-child");
    window.shows(TITLES, &["Elms", "Oaks"]);
    assert_eq!(in_shell(&desktop, &["convert", "-f", "jsonl", "--tag", "leafy", "--starred"]).lines().count(), 2);
}

#[test]
fn bookmarks_outlast_a_restart_and_are_saved_as_one_document_or_as_code() {
    let desktop = Desktop::start();
    let code = chatgpt("c", "Code", &["How?", "So:\n\n```python\nx = 1\n```", "Thanks."]);
    let window = with_library(&desktop, &export([code, chatgpt("p", "Poem", &["A poem?", "Roses."])]));
    window.click("[data-segment=code] [data-act=bookmark-segment]");
    window.shows(".hasBookmark .type", &["code"]);
    window.click("[title=Poem]");
    window.shows(HEADING, &["Poem"]);
    window.activate("[data-index='1'] [data-popup=message]");
    window.click("[data-item=bookmark]");
    window.shows(".flag", &["⚑"]);
    window.quit(None);

    let window = Window::open(&desktop, &[]);
    window.click("[data-view=bookmarks]");
    window.shows("[data-bookmark] span", &["x = 1", "Roses."]);
    window.choose(".preview", "save-bookmarks", "md");
    let saved = fs::read_to_string(window.save_as("best.md")).unwrap();
    assert!(saved.contains("x = 1") && saved.contains("Roses.") && !saved.contains("So:"), "{saved}");
    fs::create_dir(desktop.home().join("code")).unwrap();
    window.choose(".preview", "save-bookmarks", "code");
    assert_eq!(files_in(&window.save_as("code")).len(), 1);
    window.click("[data-bookmark]");
    window.shows(HEADING, &["Code"]);
    window.sees(".hasBookmark");
}
