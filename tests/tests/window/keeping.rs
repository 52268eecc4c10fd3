use std::fs;

use chatsift_tests::made::{chatgpt, claude_code, export};
use chatsift_tests::window::{Desktop, Window};

use crate::{HEADING, TITLES, write};

#[test]
fn kept_chats_come_back_with_their_edits_are_refreshed_and_can_be_removed() {
    let desktop = Desktop::start();
    let elms = chatgpt("e", "Elms", &["An elm?", "Yes."]);
    let source = write(&desktop, "export.json", &export([chatgpt("o", "Oaks", &["An oak?", "Yes."]), elms.clone()]));
    let window = Window::open(&desktop, &[&source]);
    window.has_read("2 chats");
    window.choose(".preview", "chat", "describe");
    window.press(&["ctrl+a"]);
    window.type_text("Old oaks");
    window.press(&["Return"]);
    window.shows(HEADING, &["Old oaks"]);
    window.click("[data-act=star]");
    window.click("[data-act=keep]");
    window.shows("[data-tally]", &["Library: 2 new, 0 updated"]);
    window.quit(None);

    let oaks = chatgpt("o", "Oaks", &["An oak?", "Yes.", "Old?", "Very."]);
    write(&desktop, "export.json", &export([oaks, elms, chatgpt("y", "Yews", &["A yew?", "No.", "Sure?"])]));
    let window = Window::open(&desktop, &[]);
    window.shows("[data-tally]", &["Library: 1 new, 1 updated"]);
    window.shows(TITLES, &["Old oaks", "Yews", "Elms"]);
    window.shows("[data-row]:has(.star) strong", &["Old oaks"]);

    window.click("[title=Elms]");
    window.press(&["Delete"]);
    window.click("[data-answer=remove]");
    window.shows(TITLES, &["Old oaks", "Yews"]);
    window.click("[data-popup=sources]");
    window.click("[data-act=forget]");
    window.shows("[data-source]", &[]);
}

#[test]
fn the_agents_logs_are_looked_for_only_when_asked_and_kept_if_that_is_set() {
    let desktop = Desktop::start();
    fs::create_dir_all(desktop.home().join(".claude/projects/shop")).unwrap();
    write(&desktop, ".claude/projects/shop/s1.jsonl", &claude_code("s1", 1, "2 failed"));
    let window = Window::open(&desktop, &[]);
    window.click("[data-popup=sources]");
    window.click("[name=keepsAll]");
    window.press(&["Escape"]);
    window.click("[data-act=agents]");
    window.shows("[data-tab=kept]", &["Library 1"]);
    window.mentions(".preview > header", "Claude Code · shop");
}
