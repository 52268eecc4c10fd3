use std::fs;
use std::os::unix::fs::PermissionsExt;

use chatsift_tests::window::{Desktop, Offer, Window, wait_for};
use chatsift_tests::{convert, fixtures};
use serde_json::json;

use crate::{HEADING, TITLES, tour, turns};

#[test]
fn a_dropped_zip_is_previewed_and_saved_as_the_command_line_would() {
    let (desktop, zip) = (Desktop::start(), fixtures::path("chatgpt/chatgpt.zip"));
    let window = Window::open(&desktop, &[]);
    window.drop(Offer::Files(&[&zip]));
    window.shows("[data-segment] .type", &["text", "text", "code"]);

    window.press(&["ctrl+s"]);
    window.cancel_dialog("^Save");
    let is_json = |path: &std::path::PathBuf| path.extension().is_some_and(|extension| extension == "json");
    assert!(!fixtures::entries(desktop.home()).iter().any(is_json));

    window.press(&["ctrl+s"]);
    let saved = fs::read(window.save_as("dropped").with_extension("json")).unwrap();
    let saved: serde_json::Value = serde_json::from_slice(&saved).unwrap();
    assert_eq!(saved["messages"], convert(&zip, &[], b"").documents()[0]["messages"]);
}

#[test]
fn pastes_and_drags_add_up_until_they_are_cleared() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.paste(Offer::Text("You said:\nOne?\nChatGPT said:\nYes."));
    window.shows(TITLES, &["One?"]);
    window.paste(Offer::Files(&[&fixtures::path("claude/claude.json")]));
    window.shows(HEADING, &["Counting lines"]);
    window.drop(Offer::Text("User: Two?\nAssistant: No."));
    window.shows(TITLES, &["One?", "Two?", "Counting lines"]);

    window.click("[data-act=clear]");
    window.click("[data-answer=discard]");
    window.click("[data-act=sample]");
    window.shows("[data-switch]", &["text 4", "thinking 1", "code 2", "table 1", "image 1"]);
    window.shows(TITLES, &["Reading large CSV files in Python"]);
}

#[test]
fn a_copied_page_keeps_its_maths_and_can_be_read_another_way() {
    let html = r#"<div data-message-author-role="user"><div class="whitespace-pre-wrap">Cube it.</div></div>
        <div data-message-author-role="assistant"><div class="markdown"><p><span class="katex"><math><semantics><mi>y</mi>
        <annotation encoding="application/x-tex">y^3</annotation></semantics></math></span></p></div></div>"#;
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.paste(Offer::Page { text: "Cube it.\ny3", html, url: "https://chatgpt.com/c/1" });
    window.shows("[data-segment] msup", &["y3"]);
    let saved = window.save_json("page.json");
    assert_eq!(saved["url"], "https://chatgpt.com/c/1");
    assert_eq!(turns(&saved), ["user: Cube it.", "assistant: $y^3$"]);

    window.choose("header", "reader", "text");
    window.mentions(".notice", "No speaker labels");
    window.paste(Offer::Page { text: "User: A\nAssistant: B", html: "<p>User: A<br>Assistant: B</p>", url: "" });
    window.shows("[data-segment] p", &["A", "B"]);
}

#[test]
fn a_field_takes_a_short_paste_and_never_a_long_one() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.press(&["ctrl+f"]);
    window.paste(Offer::Text("ziens"));
    window.shows(TITLES, &["prices: A/B?"]);
    window.paste(Offer::Text(&format!("User: Long?\nAssistant: {}", "Very. ".repeat(100_000))));
    window.has_read("5 chats");
    assert_eq!(window.each("[type=search]", "element.value"), [""]);
}

#[test]
fn bad_input_is_explained_and_leaves_the_rest_open() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.press(&["ctrl+o"]);
    window.answer_dialog("^Open", &fixtures::path("faults/cut-off.zip"));
    window.mentions("[role=alert]", "cut-off.zip This zip is damaged or incomplete. Download it again.");
    window.shows(HEADING, &["Prices: a/b?"]);

    window.paste(Offer::Files(&[&fixtures::path("faults/one-damaged.json")]));
    window.has_read("6 chats");
    window.click("[data-act=account]");
    window.mentions("dialog", "conversation 2, “Chat 2”");
}

#[test]
fn a_chat_stays_text_and_its_links_go_to_the_browser() {
    let mut desktop = Desktop::start();
    let (browser, visited, chat) = ["browser", "visited", "chat.json"].map(|name| desktop.home().join(name)).into();
    fs::write(&browser, format!("#!/bin/sh\necho \"$1\" > {}\n", visited.display())).unwrap();
    fs::set_permissions(&browser, fs::Permissions::from_mode(0o755)).unwrap();
    desktop.set("BROWSER", &browser.to_string_lossy());
    let content = "<script>window.ran = 1</script>\n\n[a](javascript:window.ran=1) [b](https://example.org/b)\n\n\
                   <img src=https://example.org/c.png onerror='window.ran = 1' alt=c>";
    fs::write(&chat, json!([{"role": "assistant", "content": content}]).to_string()).unwrap();

    let window = Window::open(&desktop, &[&chat]);
    window.shows("[data-segment] a", &["b", "https://example.org/c.png"]);
    assert_eq!(
        window.script("return window.ran ?? document.querySelectorAll('[data-segment] :is(script, img)').length"),
        0
    );
    window.click("[data-segment] a");
    wait_for("the browser", || fs::read_to_string(&visited).ok().filter(|url| url == "https://example.org/b\n"));
    window.mentions(HEADING, "script");
}
