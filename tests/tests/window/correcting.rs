use chatsift_tests::window::{Desktop, Offer, Window, wait_for};

use crate::{HEADING, TITLES, turns};

const SPEAKERS: &str = "[data-passage] strong";

#[test]
fn a_paste_without_labels_takes_a_click_for_each_turn() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.paste(Offer::Text("Is it far?\n\nTwo miles.\n\nUphill.\n\nIs it steep?\n\nNo."));
    window.click("[data-act=repair]");
    let speakers = ["You", "Assistant", "You", "Assistant"];
    for (passage, turns) in [(1, 2), (3, 3), (4, 4)] {
        window.click(&format!("[data-passage='{passage}'] [data-act=cut]"));
        window.shows(SPEAKERS, &speakers[..turns]);
    }
    window.click("[data-act=swap]");
    window.shows(SPEAKERS, &["Assistant", "You", "Assistant", "You"]);
    window.press(&["ctrl+z", "ctrl+z"]);
    window.shows(SPEAKERS, &speakers[..3]);
    window.press(&["ctrl+shift+z"]);
    window.shows(SPEAKERS, &speakers);
    window.click("[data-act=done]");

    window.choose(".preview", "chat", "describe");
    window.type_text("The walk\tkimi");
    window.press(&["Return"]);
    window.shows(TITLES, &["The walk"]);
    let saved = window.save_json("walk.json");
    assert_eq!((&saved["title"], &saved["site"]), (&"The walk".into(), &"kimi".into()));
    let expected = ["user: Is it far?", "assistant: Two miles.\n\nUphill.", "user: Is it steep?", "assistant: No."];
    assert_eq!(turns(&saved), expected);
    window.press(&["alt+F4"]);
    wait_for("the window to close without a question", || (!window.is_open()).then_some(()));
}

#[test]
fn furniture_is_shown_and_put_back_and_closing_asks_about_the_paste() {
    const FOOTER: &str = "ChatGPT can make mistakes. Check important info.";
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.paste(Offer::Text(&format!("You said:\nWhich tree?\nChatGPT said:\nAn oak.\n{FOOTER}")));
    window.shows("[data-segment] p", &["Which tree?", "An oak."]);
    window.press(&["alt+F4"]);
    window.mentions("dialog", "pasted chat");
    window.click("[data-answer=cancel]");
    window.shows(HEADING, &["Which tree?"]);

    window.click("[data-act=furniture]");
    window.click("[data-passage='4'] [data-act=put-back]");
    window.mentions("[data-passage] p", FOOTER);
    window.click("[data-act=done]");
    window.shows("[data-segment] p", &["Which tree?", "An oak.", FOOTER]);
    window.press(&["alt+F4"]);
    window.mentions("dialog", "corrections");
    window.press(&["Tab", "Return"]);
    wait_for("the window to close", || (!window.is_open()).then_some(()));
}
