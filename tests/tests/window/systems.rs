//! The window on a desktop that is not the usual one, or that fails it.

use std::fs;
use std::process::Command;

use chatsift_tests::window::{Desktop, Offer, Window, wait_for};
use chatsift_tests::{built, fixtures};
use rustix::process::{Pid, Signal, kill_process};

use crate::turns;

#[test]
fn without_a_display_it_says_so() {
    let output = Command::new(built("chatsift-desktop")).env_clear().output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("there is no display"), "{output:?}");
}

/// The child of a window's process that draws its page.
fn page_process(window: &str) -> Option<String> {
    let threads = fixtures::entries(format!("/proc/{window}/task").as_ref());
    let children: String =
        threads.iter().filter_map(|thread| fs::read_to_string(thread.join("children")).ok()).collect();
    let is_page =
        |id: &&str| fs::read_to_string(format!("/proc/{id}/comm")).is_ok_and(|it| it.starts_with("WebKitWeb"));
    children.split_whitespace().find(is_page).map(str::to_owned)
}

#[test]
fn a_page_whose_process_died_comes_back_with_its_chat_and_corrections() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    window.paste(Offer::Text("User: Hi\nAssistant: Hello"));
    window.choose(".preview", "chat", "swap");
    window.shows("[data-role] header strong", &["Assistant", "You"]);
    let is_noted = "return (await window.__TAURI_INTERNALS__.invoke('start')).pageState?.includes('\"key\":1')";
    wait_for("the page's note to itself", || (window.script(is_noted) == true).then_some(()));

    let page = page_process(&window.process_id()).expect("the page has a process");
    kill_process(Pid::from_raw(page.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    // The driver does not outlive the page, so only keys are left.
    wait_for("a page that takes keys", || {
        desktop.find_window("^Save").or_else(|| {
            window.press(&["ctrl+s", "sleep", "2"]);
            None
        })
    });
    let path = desktop.home().join("revived.json");
    window.answer_dialog("^Save", &path);
    let saved = wait_for("the file", || serde_json::from_slice(&fs::read(&path).ok()?).ok());
    assert_eq!(turns(&saved), ["assistant: Hi", "user: Hello"]);
}

/// Weston, like GNOME, has no protocol that lets a program without a window reach the clipboard.
#[test]
fn pasting_and_copying_work_under_wayland() {
    let mut desktop = Desktop::start();
    desktop.start_wayland();
    let _owner = desktop.copy_under_wayland("User: Café?\nAssistant: Oui.");
    let window = Window::open(&desktop, &[]);
    wait_for("the keyboard", || (window.script("return document.hasFocus()") == true).then_some(()));
    desktop.xdotool(&["key", "ctrl+v"]);
    window.shows("[data-segment] p", &["Café?", "Oui."]);
    desktop.xdotool(&["key", "ctrl+shift+c"]);

    wait_for("the copy", || desktop.output("wl-paste", &[]).contains("## User\n\nCafé?").then_some(()));
}
