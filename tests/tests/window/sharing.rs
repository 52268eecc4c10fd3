use std::fs;

use chatsift_tests::made::{chatgpt, export, with_abandoned_reply};
use chatsift_tests::window::{Desktop, Offer, Window, wait_for};

use crate::{KEY, tour, turns, write};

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
    let saved = fs::read_to_string(window.save_as("all.jsonl")).unwrap();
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
