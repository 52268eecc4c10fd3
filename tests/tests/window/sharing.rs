use std::fs;

use chatsift_tests::made::{chatgpt, export, with_abandoned_reply};
use chatsift_tests::window::{Desktop, Offer, Window, wait_for};
use serde_json::json;

use crate::{HEADING, KEY, in_shell, tour, turns, write};

#[test]
fn an_unticked_key_stays_out_of_every_branch_after_next_months_export() {
    let desktop = Desktop::start();
    let prompt = format!("Use {KEY}");
    let chat = |texts: &[&str]| export([with_abandoned_reply(chatgpt("c", "Keys", texts), "Rather not.")]);
    let window = Window::open(&desktop, &[&write(&desktop, "may.json", &chat(&[&prompt, "Done."]))]);
    window.mentions("[data-secrets]", "in message 1");
    window.click("[data-index='0'] input");
    window.shows("[data-secrets]", &[]);
    window.paste(Offer::Files(&[&write(&desktop, "june.json", &chat(&[&prompt, "Done.", "Thanks."]))]));
    window.mentions("[data-role]", "Thanks.");

    window.click("[data-act=tick-all]");
    window.click("[data-popup=options]");
    window.click("[name=allBranches]");
    window.press(&["Escape"]);
    window.click("[data-output=jsonl]");
    let path = desktop.home().join("all.jsonl");
    window.answer_dialog("^Save", &path);
    window.mentions(".news", "Left out: 1 unticked message");
    let saved = fs::read_to_string(path).unwrap();
    assert!(!saved.contains(KEY) && saved.contains("Rather not.") && saved.contains("Thanks."), "{saved}");
}

#[test]
fn a_secret_is_announced_and_it_or_any_selected_text_is_redacted_with_undo() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.paste(Offer::Text(&format!("User: Initech\nAssistant: Give Initech {KEY}")));
    window.click("[data-act=show-secrets]");
    window.shows("mark.current", &[KEY]);
    window.press(&["ctrl+shift+c"]);
    window.click("[data-answer=redact]");
    wait_for("the redacted copy", || window.clipboard().contains("Give Initech [redacted]").then_some(()));

    window.click("[data-act=redact]");
    window.shows("[data-segment] p", &["Initech", "Give Initech [redacted]"]);
    window.script("getSelection().selectAllChildren(document.querySelector('[data-segment] p'))");
    window.right_click("[data-segment] p");
    window.click("[data-item=redact-selection]");
    window.shows("[data-segment] p", &["[redacted]", "Give [redacted] [redacted]"]);
    window.press(&["ctrl+z"]);
    assert_eq!(turns(&window.save_json("safe.json")), ["user: Initech", "assistant: Give Initech [redacted]"]);
}

#[test]
fn a_copy_holds_what_is_switched_on_and_none_of_the_windows_own_words() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    let reply = "> **Thinking**\n>\n> Let me see.\n\nA **table**:\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n```sh\nls\n```";
    window.paste(Offer::Text(&format!("## User\n\nWhich?\n\n## Assistant\n\n{reply}")));
    window.click("[data-switch=thinking]");
    window.activate("[data-index='1'] [data-act=copy]");
    wait_for("the reply", || window.clipboard().starts_with("A **table**").then_some(()));
    let html = window.clipboard_as("text/html");
    assert!(html.contains("<strong>table</strong>") && html.contains("<table") && !html.contains("Let me"), "{html}");

    for (segment, text) in [("table", "a\tb\n1\t2\n"), ("code", "ls")] {
        window.activate(&format!("[data-segment={segment}] [data-act=copy-segment]"));
        wait_for(segment, || (window.clipboard() == text).then_some(()));
    }

    window.script("getSelection().selectAllChildren(document.getElementById('messages'))");
    window.press(&["ctrl+c"]);
    let selected = wait_for("the selection", || Some(window.clipboard()).filter(|text| text.contains("Which?")));
    assert_eq!(selected.split_whitespace().collect::<Vec<_>>(), ["Which?", "A", "table:", "a", "b", "1", "2", "ls"]);
}

#[test]
fn the_options_for_redaction_hold_for_a_single_segment() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    let reply = "| to |\n|-|\n| ada@example.org |\n\n```sh\nmail ada@example.org\n```";
    window.paste(Offer::Text(&format!("## User\n\nMail ada@example.org\n\n## Assistant\n\n{reply}")));
    window.click("[data-popup=options]");
    window.click("[name=redactEmails]");
    window.press(&["Escape"]);
    for (segment, text) in [("table", "to\n[redacted]\n"), ("code", "mail [redacted]")] {
        window.activate(&format!("[data-segment={segment}] [data-act=copy-segment]"));
        wait_for(segment, || (window.clipboard() == text).then_some(()));
    }
    window.activate("[data-segment=code] [data-act=save-segment]");
    assert_eq!(fs::read_to_string(window.save_as("mail.sh")).unwrap(), "mail [redacted]\n");
}

#[test]
fn a_failed_save_takes_the_news_of_the_last_one_away() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.press(&["ctrl+s"]);
    window.answer_dialog("^Save", &desktop.home().join("first.json"));
    window.mentions(".news", "Saved");
    window.press(&["ctrl+s"]);
    window.answer_dialog("^Save", "/proc/second.json".as_ref());
    window.mentions("[role=alert]", "cannot be written");
    window.shows(".news", &[""]);
}

#[test]
fn a_document_shows_what_goes_out_and_what_stays_back_and_json_takes_no_step_more() {
    let desktop = Desktop::start();
    let text = |text: &str| json!({"type": "text", "text": text});
    let message =
        |id, parent: Option<&str>, role, parts| json!({"id": id, "parent": parent, "role": role, "parts": parts});
    let upload = json!({"type": "attachment", "name": "cv.pdf", "text": "Passport X123"});
    let messages = [
        message("a", None, "user", json!([upload, text("Check it.")])),
        message("b", Some("a"), "assistant", json!([text("Fine.")])),
        message("c", Some("b"), "user", json!([text(&format!("My salary, and {KEY}"))])),
    ];
    let tree = json!({"schema": "chatsift/tree@1", "site": "claude", "id": "1", "url": "https://claude.ai/chat/1",
        "current": "c", "messages": messages});
    let window = Window::open(&desktop, &[&write(&desktop, "tree.jsonl", &tree.to_string())]);
    window.click("[data-output=txt]");
    window.shows("[data-review] small", &["goes out", "stays back", "stays back", "goes out"]);
    window.click("[data-answer=go]");
    let saved = fs::read_to_string(window.save_as("default.txt")).unwrap();
    assert!(
        saved.contains("cv.pdf") && saved.contains("salary") && !saved.contains("X123") && !saved.contains(KEY),
        "{saved}"
    );

    window.activate("[data-index='2'] [data-popup=message]");
    window.click("[data-item=private]");
    window.shows("[data-private], [data-row] .private", &["1 private", "private"]);
    window.choose(".preview", "copy", "formatted");
    window.mentions("[data-review]", "1 private message");
    window.click("[name=withUploads]");
    window.click("[name=withAddress]");
    window.click("[data-answer=go]");
    wait_for("the copy", || window.clipboard().contains("X123").then_some(()));
    let copied = window.clipboard() + &window.clipboard_as("text/html");
    assert!(!copied.contains("salary") && !copied.contains("claude.ai"), "{copied}");
    assert_eq!(window.save_json("data.json")["message_count"], 2);
}

#[test]
fn what_was_hidden_stays_hidden_in_next_months_export_and_ticks_do_not_last() {
    let desktop = Desktop::start();
    let chat = |texts: &[&str]| export([chatgpt("c", "Pay", texts)]);
    let may = ["Initech", "They pay 90,000.", "And Initech's rivals?", "Less."];
    let window = Window::open(&desktop, &[&write(&desktop, "may.json", &chat(&may))]);
    window.has_read("1 chat");
    window.click("[data-act=keep]");
    window.mentions("[data-tally]", "1 new");
    window.script("getSelection().selectAllChildren(document.querySelector('[data-segment] p'))");
    window.right_click("[data-segment] p");
    window.click("[data-item=redact-selection]");
    window.mentions("[data-segment] p", "And [redacted]'s");
    window.activate("[data-index='1'] [data-popup=message]");
    window.click("[data-item=private]");
    window.click("[data-index='3'] input");
    window.quit(None);
    assert_eq!(desktop.output("grep", &["-rli", "initech", ".data", ".config", ".cache"]), "");
    let listed = in_shell(&desktop, &["convert", "-f", "md"]);
    assert!(listed.contains("Less.") && !listed.contains("90,000"), "{listed}");

    let window =
        Window::open(&desktop, &[&write(&desktop, "june.json", &chat(&[&may[..], &["Initech it is."]].concat()))]);
    window.shows(HEADING, &["Pay"]);
    let expected =
        ["user: [redacted]", "user: And [redacted]'s rivals?", "assistant: Less.", "user: [redacted] it is."];
    assert_eq!(turns(&window.save_json("saved.json")), expected);
}

#[test]
fn the_end_of_a_chat_is_copied_for_another_assistant_with_its_size_shown() {
    let desktop = Desktop::start();
    let chat = chatgpt("c", "Trees", &["An oak?", "Yes.", &format!("With {KEY}?"), "No."]);
    let window = Window::open(&desktop, &[&write(&desktop, "export.json", &export([chat]))]);
    window.choose(".preview", "copy", "handover");
    window.mentions("[data-size]", "characters");
    let whole = window.texts("[data-size]");
    window.click("[name=last] option:last-child");
    let size =
        wait_for("a smaller size", || Some(window.texts("[data-size]")).filter(|it| *it != whole && it[0] != "…"));
    window.click("[data-answer=go]");
    let copied = wait_for("the copy", || Some(window.clipboard()).filter(|text| text.contains("With [redacted]?")));
    assert!(!copied.contains("An oak"), "{copied}");
    assert_eq!(size, [format!("{} characters", copied.chars().count())]);
}
