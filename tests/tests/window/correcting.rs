use chatsift_tests::window::{Desktop, Offer, Window, wait_for};

use crate::{HEADING, TITLES, turns};

const SPEAKERS: &str = "[data-role] header strong";

#[test]
fn a_paste_without_labels_is_put_right() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.paste(Offer::Text("Is it far?\n\nTwo miles.\n\nUphill."));
    window.choose("[data-index='0']", "correct", "role");
    window.shows(SPEAKERS, &["User"]);
    for (message, speakers) in [(0, &["User", "Assistant"][..]), (1, &["User", "Assistant", "User"])] {
        window.choose(&format!("[data-index='{message}']"), "correct", "split");
        window.click("[data-line='2']");
        window.shows(SPEAKERS, speakers);
    }
    window.choose("[data-index='1']", "correct", "merge");
    window.shows(SPEAKERS, &["User", "User"]);
    window.press(&["ctrl+z"]);
    window.shows(SPEAKERS, &["User", "Assistant", "User"]);
    window.choose("[data-index='2']", "correct", "merge");
    window.shows(SPEAKERS, &["User", "Assistant"]);

    window.click("[data-act=describe]");
    window.type_text("The walk\tkimi");
    window.press(&["Return"]);
    window.shows(TITLES, &["The walk"]);
    let saved = window.save_json("walk.json");
    assert_eq!((&saved["title"], &saved["site"]), (&"The walk".into(), &"kimi".into()));
    assert_eq!(turns(&saved), ["user: Is it far?", "assistant: Two miles.\n\nUphill."]);

    window.press(&["alt+F4"]);
    wait_for("the window to close without a question", || (!window.is_open()).then_some(()));
}

#[test]
fn closing_with_unsaved_corrections_asks_first() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.paste(Offer::Text("Some words on top.\n\nUser: Hi\nAssistant: Hello"));
    window.click("[data-act=put-back]");
    window.shows("[data-segment] p", &["Some words on top.", "Hi", "Hello"]);

    window.press(&["alt+F4"]);
    window.click("[data-act=keep]");
    window.shows("dialog", &[]);
    window.shows(HEADING, &["Untitled"]);
    window.press(&["alt+F4"]);
    window.mentions("dialog", "not saved");
    window.press(&["Tab", "Return"]);
    wait_for("the window to close", || (!window.is_open()).then_some(()));
}
