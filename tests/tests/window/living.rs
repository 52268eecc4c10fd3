//! The window as a daily home: over restarts, beside a shell, and after mistakes.

use std::fs;

use chatsift_tests::built;
use chatsift_tests::made::{chatgpt, export};
use chatsift_tests::window::{Desktop, Offer, Window, wait_for};

use crate::{HEADING, KEY, TITLES, files_in, in_shell, with_library, write};

fn trees() -> String {
    export([
        chatgpt("o", "Oaks", &["An oak?", "Yes.", "Old?"]),
        chatgpt("e", "Elms", &["An elm?", &format!("Use {KEY}")]),
    ])
}

#[test]
fn undo_takes_back_a_removal_and_says_so_and_leaves_the_redaction_before_it() {
    let desktop = Desktop::start();
    let window = with_library(&desktop, &trees());
    window.click("[title=Elms]");
    window.click("[data-act=redact]");
    window.mentions("[data-segment] p", "Use [redacted]");
    window.click("[title=Oaks]");
    window.press(&["Delete"]);
    window.click("[data-answer=remove]");
    window.shows(TITLES, &["Elms"]);
    window.press(&["ctrl+z"]);
    window.shows(".news p", &["Undone: removal · Oaks"]);
    window.shows(TITLES, &["Oaks", "Elms"]);
    window.click("[title=Elms]");
    window.mentions("[data-segment] p", "Use [redacted]");
    window.quit(None);

    let window = Window::open(&desktop, &[]);
    window.shows(HEADING, &["Elms"]);
    window.shows("[data-act=undo]", &[]);
}

#[test]
fn closed_chats_and_closed_files_stay_out_of_the_library() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[&write(&desktop, "trees.json", &trees())]);
    window.has_read("2 chats");
    window.paste(Offer::Files(&[&write(&desktop, "yews.json", &export([chatgpt("y", "Yews", &["A yew?"])]))]));
    window.has_read("3 chats");
    window.choose("header", "inputs", "1");
    window.shows(TITLES, &["Oaks", "Elms"]);
    window.click("[title=Elms]");
    window.press(&["Delete"]);
    window.shows(TITLES, &["Oaks"]);
    window.click("[data-act=keep]");
    window.mentions("[data-tally]", "1 new");
    window.quit(None);

    let window = Window::open(&desktop, &[]);
    window.mentions("[data-tally]", "up to date");
    window.shows(TITLES, &["Oaks"]);
}

#[test]
fn what_a_shell_adds_is_found_and_a_second_start_hands_over_its_files() {
    let desktop = Desktop::start();
    let window = with_library(&desktop, &trees());
    window.press(&["ctrl+f"]);
    window.type_text("yew ");
    window.mentions("nav", "No chat matches");
    write(&desktop, "yews.json", &export([chatgpt("y", "Yews", &["A yew?"])]));
    in_shell(&desktop, &["add", "yews.json"]);
    window.shows(TITLES, &["Yews"]);

    write(&desktop, "firs.json", &export([chatgpt("f", "Firs", &["A fir?"])]));
    assert!(desktop.command(built("chatsift-desktop")).arg("firs.json").status().unwrap().success());
    window.shows(HEADING, &["Firs"]);
}

#[test]
fn saving_again_refreshes_the_folder_and_a_language_takes_only_its_code_and_says_so() {
    let desktop = Desktop::start();
    let both = chatgpt("b", "Both", &["How?", "```python\nx = 1\n```\n\n```sh\nls\n```"]);
    let window =
        Window::open(&desktop, &[&write(&desktop, "code.json", &export([both, chatgpt("n", "None", &["Hi"])]))]);
    window.has_read("2 chats");
    ["notes", "code"].into_iter().for_each(|name| fs::create_dir(desktop.home().join(name)).unwrap());
    window.click("[data-act=tick-all]");
    for _ in 0..2 {
        window.click("[data-output=md]");
        assert_eq!(files_in(&window.save_as("notes")).len(), 2);
    }

    window.click("[data-popup=options]");
    window.click("[name=codeLanguages]");
    window.type_text("python\t");
    window.press(&["Escape"]);
    window.click("[data-output=jsonl]");
    window.answer_dialog("^Save", &desktop.home().join("python.jsonl"));
    window.mentions(".news", "1 chat was not saved");
    window.click("[data-act=dismiss]");
    window.click("[data-languages] button");

    window.click("[data-popup=filter]");
    window.click("[name=language] [value=python]");
    window.press(&["Escape"]);
    window.choose("aside", "formats", "code");
    window.click("[data-answer=listed]");
    let files = files_in(&window.save_as("code"));
    assert_eq!(files.iter().map(|file| fs::read_to_string(file).unwrap()).collect::<Vec<_>>(), ["x = 1\n"]);
}

#[test]
fn a_star_or_a_tick_is_asked_about_and_the_question_offers_to_keep() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[&write(&desktop, "trees.json", &trees())]);
    window.click("[data-index='0'] input");
    window.shows("[data-act=undo]", &["Undo"]);
    window.choose("header", "reader", "any");
    window.shows("dialog .primary", &["Keep in the library"]);
    window.click("[data-answer=cancel]");
    window.press(&["ctrl+z"]);
    window.click("[data-act=star]");
    window.shows("[data-row]:has(.star) strong", &["Oaks"]);
    window.quit(Some("keep"));

    let window = Window::open(&desktop, &[]);
    window.shows("[data-row]:has(.star) strong", &["Oaks"]);
}

#[test]
fn in_a_small_window_nothing_is_covered_and_the_keyboard_follows_the_panel() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.resize(900, 600);
    window.paste(Offer::Text("## User\n\nWhich?\n\n## Assistant\n\nThis one.\n\n| a | b |\n|-|-|\n| 1 | 2 |"));
    window.activate("[data-segment=table] [data-act=copy-segment]");
    wait_for("the cells", || window.clipboard_as("text/html").contains("<td>1</td><td>2</td>").then_some(()));
    let is_beside = "element.getBoundingClientRect().right <= element.parentElement.getBoundingClientRect().left";
    assert_eq!(window.each("[data-role=assistant] .text > .tools", is_beside), ["true"]);

    window.press(&["ctrl+s"]);
    window.answer_dialog("^Save", &desktop.home().join("chat.json"));
    window.mentions(".news", "Saved");
    window.sees("[data-act=keep]");
    window.shows(".news", &[""]);

    window.activate("[data-act=show-panel]");
    window.shows("aside :focus", &["PDF"]);
    window.activate("[data-act=hide-panel]");
    window.shows("header :focus", &["Other formats"]);
}

#[test]
fn a_start_goes_on_where_the_reader_left_off_and_the_chat_has_the_room() {
    let desktop = Desktop::start();
    let turns: Vec<_> = (0..60).map(|turn| format!("Turn {turn}")).collect();
    let long = chatgpt("l", "Long", &turns.iter().map(String::as_str).collect::<Vec<_>>());
    let window = with_library(&desktop, &export([long, chatgpt("s", "Short", &["Hi"])]));
    window.shows("aside", &[]);
    window.paste(Offer::Text("User: Pasted?\nAssistant: Yes."));
    window.mentions("#json", "Pasted?");
    window.click("[data-act=keep]");
    window.mentions("[data-tally]", "1 new");
    window.click("[data-tab=kept]");
    window.shows(TITLES, &["Pasted?", "Long", "Short"]);
    assert_eq!(window.texts("[data-row] time")[1..], ["Mon 2", "Mon 2"]);
    assert!(!window.texts("#rows h2").contains(&"No date".to_owned()));
    window.click("[title=Long]");
    window.choose(".preview", "outline", "40");
    window.sees("[data-index='40']");
    wait_for("the place to be noted", || {
        window.script("return localStorage.placesById").as_str()?.contains("\"index\":40").then_some(())
    });
    window.quit(None);

    let window = Window::open(&desktop, &[]);
    window.shows(HEADING, &["Long"]);
    window.sees("[data-index='40']");
}
