use std::fs;
use std::os::unix::fs::MetadataExt;

use chatsift_tests::made::{chatgpt, export};
use chatsift_tests::window::{Desktop, Window, wait_for};
use chatsift_tests::{convert, fixtures};
use serde_json::Value;

use crate::{TITLES, files_in, tour, write};

#[test]
fn the_pane_the_clipboard_and_the_file_hold_the_same_choice() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.click("[data-switch=thinking]");
    window.click("[data-switch=table]");
    window.click("[data-act=answers-only]");
    window.click("[data-index='3'] input");
    window.mentions("#json", "\"message_count\": 1,");
    let timeless =
        |mut document: Value| document.as_object_mut().map(|keys| keys.remove("exported_at")).map(|_| document);
    let shell = ["--id", "t1", "--drop", "thinking,table", "--messages", "1"];
    let expected = timeless(convert(fixtures::path("tour.json"), &shell, b"").documents().remove(0));

    assert_eq!(timeless(window.save_json("chosen.json")), expected);
    let pane = || serde_json::from_str(&window.each("#json code", "element.textContent").concat()).ok();
    assert_eq!(timeless(wait_for("the whole pane", pane)), expected);
    window.click("[data-act=copy-json]");
    assert_eq!(timeless(wait_for("the clipboard", || serde_json::from_str(&window.clipboard()).ok())), expected);

    window.click("[data-act=tick-messages]");
    window.shows("[data-act=tick-messages]", &["Untick every message"]);
    window.click("[data-act=tick-messages]");
    window.mentions("#json", "Nothing is selected");

    window.click("[data-act=clear]");
    window.click("[data-answer=discard]");
    window.click("[data-act=sample]");
    window.mentions("#json", "How do I total");
    window.shows("[data-switch][aria-checked=false]", &[]);
}

#[test]
fn ticked_chats_go_to_one_file_and_those_that_a_search_hides_are_announced() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.click("[data-act=tick-all]");
    window.click("[data-row='3'] input");
    window.shows("aside [aria-pressed=true]", &["3 ticked"]);
    window.click("[data-output=jsonl]");
    assert_eq!(fs::read_to_string(window.save_as("all.jsonl")).unwrap().lines().count(), 3);

    window.press(&["ctrl+f"]);
    window.type_text("ziens");
    window.shows(TITLES, &["prices: A/B?"]);
    window.mentions("aside", "2 ticked chats are hidden");
    window.click("[data-output=jsonl]");
    window.click("[data-answer=listed]");
    assert_eq!(fs::read_to_string(window.save_as("listed.jsonl")).unwrap().lines().count(), 1);
}

#[test]
fn a_folder_is_not_watched_once_its_dialog_has_closed_and_takes_a_thousand_chats() {
    let desktop = Desktop::start();
    let chats = (0..1000).map(|number| chatgpt(&format!("c{number}"), &format!("Chat {number}"), &["Hi", "Ho"]));
    let window = Window::open(&desktop, &[&write(&desktop, "many.json", &export(chats))]);
    window.has_read("1,000 chats");
    fs::create_dir(desktop.home().join("chats")).unwrap();
    window.click("[data-act=tick-all]");
    window.click("[data-output=json]");
    let folder = window.save_as("chats");
    assert_eq!(files_in(&folder).len(), 1000);

    // The next dialog opens in that folder, and watches it for as long as it is open.
    let (process, watch) = (window.process_id(), format!(" ino:{:x} ", folder.metadata().unwrap().ino()));
    let is_watched = || {
        let descriptors = fixtures::entries(format!("/proc/{process}/fdinfo").as_ref());
        descriptors.iter().any(|info| fs::read_to_string(info).is_ok_and(|info| info.contains(&watch)))
    };
    window.press(&["ctrl+s"]);
    wait_for("the dialog to watch its folder", || is_watched().then_some(()));
    window.cancel_dialog("^Save");
    wait_for("the watch to end", || (!is_watched()).then_some(()));
}
