use std::fs;

use chatsift_tests::window::{Desktop, Offer, Window, wait_for};
use chatsift_tests::{convert, fixtures};
use serde_json::Value;

use crate::{HEADING, TITLES, tour, turns};

#[test]
fn the_list_is_searched_sorted_and_filtered_by_keyboard_and_mouse() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.choose("nav", "sort", "oldest");
    wait_for("the new order", || (window.texts(TITLES)[0] == "Prices: a/b?").then_some(()));
    window.click("[data-row='1'] button");
    window.press(&["Down"]);
    window.shows(HEADING, &["prices: A/B?"]);

    window.press(&["ctrl+f"]);
    window.type_text("MAIN()");
    window.shows(TITLES, &["Prices: a/b?"]);
    wait_for("the marked hit", || (window.texts("mark").concat() == "main()").then_some(()));
    window.type_text("x");
    window.mentions("nav", "No conversation matches");
    window.click("nav p button");
    window.click("[data-popup=filter]");
    window.click("[name=table]");
    window.shows("nav [role=status]", &["1 found"]);
}

#[test]
fn a_hit_far_down_a_message_is_scrolled_to() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    let filler = "Words.\n\n".repeat(80);
    window.paste(Offer::Text(&format!("User: {filler}Assistant: {filler}```zig\nx\n```\n\n{filler}")));
    window.mentions("[data-role]", "Words.");
    window.press(&["ctrl+f"]);
    window.type_text("zig");
    let in_view = "element.getBoundingClientRect().top > 0 && element.getBoundingClientRect().bottom < innerHeight";
    wait_for("the hit to be in view", || (window.each("mark", in_view) == ["true"]).then_some(()));
}

#[test]
fn the_pane_the_clipboard_and_the_file_hold_the_same_choice() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.click("[data-switch=thinking]");
    window.click("[data-switch=table]");
    window.click("[name=answers-only]");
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

    window.click("[data-index='3'] [data-act=copy-segment]");
    wait_for("the code", || (window.clipboard() == "fn main() {}").then_some(()));
    window.click("[data-act=tick-messages]");
    window.click("[data-act=tick-messages]");
    window.mentions("#json", "Nothing is selected");
}

#[test]
fn ticked_conversations_go_to_a_folder_or_one_file() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.click("[data-act=tick-all]");
    window.click("[data-row='3'] input");
    window.choose("header", "ticked", "jsonl");
    assert_eq!(fs::read_to_string(window.save_as("all.jsonl")).unwrap().lines().count(), 3);

    fs::create_dir(desktop.home().join("chats")).unwrap();
    window.choose("header", "ticked", "json");
    assert_eq!(fixtures::entries(&window.save_as("chats")).len(), 3);
}

#[test]
fn a_branch_is_picked_and_an_exports_picture_is_shown_and_copied() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[&fixtures::path("chatgpt/all-branches.json")]);
    for (branch, answer) in [("0", "assistant: Oak."), ("1", "assistant: Birch.")] {
        window.choose(".preview", "branch", branch);
        window.mentions("#json", &answer["assistant: ".len()..]);
        assert_eq!(turns(&window.save_json(&format!("{branch}.json")))[1], answer);
    }

    window.click("[data-act=clear]");
    window.paste(Offer::Files(&[&fixtures::path("chatgpt/image.zip")]));
    wait_for("the picture", || (window.each("[data-segment] img", "element.naturalWidth") == ["32"]).then_some(()));
    let saved = window.save_json("my picture.json");
    let url = saved["messages"][0]["contents"][0]["url"].as_str().unwrap();
    assert!(url.starts_with("my picture.assets/") && desktop.home().join(url).is_file(), "{url}");
}

#[test]
fn only_the_rows_and_messages_in_sight_are_in_the_page() {
    let desktop = Desktop::start();
    let long: Vec<_> =
        (0..3000).map(|turn| serde_json::json!({"role": "user", "content": format!("Turn {turn}")})).collect();
    let short = "{\"messages\": [{\"role\": \"user\", \"content\": \"Hi\"}]}\n".repeat(2000);
    let file = desktop.home().join("many.jsonl");
    fs::write(&file, format!("{}\n{short}", serde_json::json!({"messages": long}))).unwrap();

    let window = Window::open(&desktop, &[&file]);
    window.mentions("footer", "2,001 conversations read");
    wait_for("the last message", || {
        window.script("document.getElementById('messages').scrollTop = 1e9");
        window.texts("[data-index='2999'] p").pop().filter(|text| text == "Turn 2999")
    });
    assert!(window.texts("[data-row], [data-role], #json code").len() < 200);
}
