//! The real window, operated as a person would: with real keys, drops, clipboards and dialogs.

mod desktop;
mod driver;

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use desktop::Process;
pub use desktop::{Desktop, wait_for};
use driver::Driver;
use serde_json::{Value, json};

use crate::built;

const TITLE: &str = "^Chatsift$";

/// What another program puts on the clipboard or drags.
#[derive(Clone, Copy)]
pub enum Offer<'a> {
    Files(&'a [&'a Path]),
    Text(&'a str),
    /// As Chromium copies it.
    Page {
        text: &'a str,
        html: &'a str,
        url: &'a str,
    },
}

pub struct Window<'a> {
    driver: Driver,
    clipboard_owner: Cell<Option<Process>>,
    pub desktop: &'a Desktop,
}

impl<'a> Window<'a> {
    pub fn open(desktop: &'a Desktop, files: &[&Path]) -> Self {
        let window = Self { driver: Driver::start(desktop, files), clipboard_owner: Cell::new(None), desktop };
        let ready = || window.driver.script("return !!document.querySelector('#app')").ok().filter(|is| *is == true);
        wait_for("the page", ready);
        window
    }

    #[track_caller]
    pub fn script(&self, body: &str) -> Value {
        self.driver.script(body).expect("the script runs")
    }

    /// The text of each element that matches, with white space folded.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.each(selector, r"element.textContent.trim().replace(/\s+/g, ' ')")
    }

    /// A JavaScript expression of `element`, for each one that matches, from top to bottom.
    pub fn each(&self, selector: &str, expression: &str) -> Vec<String> {
        let script = format!(
            "const top = (element) => element.getBoundingClientRect().top;
             return [...document.querySelectorAll({})].sort((a, b) => top(a) - top(b)).map((element) => String({expression}))",
            json!(selector)
        );
        serde_json::from_value(self.script(&script)).expect("strings")
    }

    /// Waits until the elements that match have these texts.
    #[track_caller]
    pub fn shows(&self, selector: &str, texts: &[&str]) {
        wait_for(&format!("{selector} to show {texts:?}"), || (self.texts(selector) == texts).then_some(()));
    }

    /// Waits until an element that matches has these words.
    #[track_caller]
    pub fn mentions(&self, selector: &str, words: &str) {
        let found = || self.texts(selector).into_iter().find(|text| text.contains(words));
        wait_for(&format!("{selector} to mention {words:?}"), found);
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        wait_for(&format!("a click on {selector}"), || self.driver.element(selector, "click", &json!({})).ok());
    }

    /// Waits until a reading has ended with so many chats open, as in `4 chats`.
    #[track_caller]
    pub fn has_read(&self, chats: &str) {
        self.shows("#app:not([data-busy]) [data-count]", &[&format!("{chats} read")]);
    }

    /// Waits until an element is scrolled into sight, and nothing covers it.
    #[track_caller]
    pub fn sees(&self, selector: &str) {
        let in_sight =
            "((box) => element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)))
                        (element.getBoundingClientRect())";
        wait_for(&format!("{selector} to be in sight"), || (self.each(selector, in_sight) == ["true"]).then_some(()));
    }

    /// Takes a button with the keyboard, for one that shows only under the pointer or with the focus.
    #[track_caller]
    pub fn activate(&self, selector: &str) {
        wait_for(selector, || self.each(selector, "element.focus()").pop());
        self.press(&["Return"]);
    }

    /// Clicks on the start of an element with the right button.
    #[track_caller]
    pub fn right_click(&self, selector: &str) {
        let start = |axis: &str| {
            self.each(selector, &format!("Math.round(element.getBoundingClientRect().{axis} + 8)")).remove(0)
        };
        let window = self.desktop.focus(TITLE);
        self.desktop.xdotool(&["mousemove", "--window", &window, &start("x"), &start("y"), "click", "3"]);
    }

    /// Opens a menu inside `scope`, and takes one of its items.
    #[track_caller]
    pub fn choose(&self, scope: &str, menu: &str, item: &str) {
        self.click(&format!("{scope} [data-popup={menu}]"));
        self.click(&format!("[data-item='{item}']"));
    }

    pub fn press(&self, keys: &[&str]) {
        self.desktop.focus(TITLE);
        self.desktop.xdotool(&[&["key", "--delay", "120"], keys].concat());
    }

    pub fn type_text(&self, text: &str) {
        self.desktop.focus(TITLE);
        self.desktop.xdotool(&["type", "--delay", "40", text]);
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.desktop.xdotool(&["windowsize", &self.desktop.focus(TITLE), &width.to_string(), &height.to_string()]);
        wait_for("the new size", || (self.script("return innerWidth") == width).then_some(()));
    }

    pub fn is_open(&self) -> bool {
        self.desktop.find_window(TITLE).is_some()
    }

    /// Closes it, and waits until its process has ended, since another start would otherwise hand over to that.
    #[track_caller]
    pub fn quit(self, answer: Option<&str>) {
        let process = PathBuf::from(format!("/proc/{}/cmdline", self.process_id()));
        self.press(&["alt+F4"]);
        if let Some(answer) = answer {
            // The driver would wait in vain for the end of a click that closes the window.
            self.activate(&format!("[data-answer={answer}]"));
        }
        wait_for("the window to close", || fs::read(&process).unwrap_or_default().is_empty().then_some(()));
    }

    /// The id of the Rust process.
    pub fn process_id(&self) -> String {
        self.desktop.xdotool(&["getwindowpid", &self.desktop.focus(TITLE)])
    }

    /// Copies in another program, and presses Ctrl+V.
    pub fn paste(&self, offer: Offer<'_>) {
        self.clipboard_owner.set(Some(self.offer("clipboard", offer)));
        self.press(&["ctrl+v"]);
    }

    pub fn clipboard(&self) -> String {
        self.desktop.output("xclip", &["-out", "-selection", "clipboard"])
    }

    pub fn clipboard_as(&self, target: &str) -> String {
        self.desktop.output("xclip", &["-out", "-selection", "clipboard", "-target", target])
    }

    /// Drags from another program's window and lets go.
    pub fn drop(&self, offer: Offer<'_>) {
        let mut source = self.offer("drag", offer);
        let handle = self.desktop.focus("^Offer$");
        self.desktop.xdotool(&["mousemove", "--window", &handle, "30", "30", "sleep", "0.2", "mousedown", "1"]);
        for _ in 0..12 {
            self.desktop.xdotool(&["mousemove_relative", "50", "30", "sleep", "0.06"]);
        }
        self.desktop.xdotool(&["sleep", "0.3", "mousemove_relative", "1", "0", "sleep", "0.3", "mouseup", "1"]);
        wait_for("the drag to end", || source.0.try_wait().ok()?);
    }

    fn offer(&self, way: &str, offer: Offer<'_>) -> Process {
        let plain =
            |text: &str| ["UTF8_STRING", "text/plain;charset=utf-8"].map(|target| (target, text.to_owned())).to_vec();
        let uri = |path: &&Path| format!("file://{}\r\n", path.display().to_string().replace(' ', "%20"));
        let targets = match offer {
            Offer::Files(paths) => vec![("text/uri-list", paths.iter().map(uri).collect())],
            Offer::Text(text) => plain(text),
            Offer::Page { text, html, url } => {
                [plain(text), vec![("text/html", html.to_owned()), ("chromium/x-source-url", url.to_owned())]].concat()
            }
        };
        let folder = tempfile::tempdir().expect("a temporary folder");
        let mut command = self.desktop.command(built("chatsift-offer"));
        command.arg(way);
        for (number, (target, content)) in targets.into_iter().enumerate() {
            let file = folder.path().join(number.to_string());
            fs::write(&file, content).expect("a file for the offer");
            command.arg(target).arg(file);
        }
        let mut owner = Process::start(&mut command);
        assert_eq!(owner.first_line(), "ready");
        owner
    }

    /// Types a path in the native dialog that is open or about to open, and confirms it.
    pub fn answer_dialog(&self, title: &str, path: &Path) {
        self.desktop.focus(title);
        self.desktop.xdotool(&["key", "ctrl+l", "ctrl+a", "type", "--delay", "10", &path.display().to_string()]);
        self.desktop.xdotool(&["sleep", "0.5", "key", "Return"]);
    }

    pub fn cancel_dialog(&self, title: &str) {
        self.desktop.focus(title);
        self.desktop.xdotool(&["key", "Escape"]);
        wait_for("the dialog to close", || self.desktop.find_window(title).is_none().then_some(()));
    }

    /// Answers a save dialog with a name in the home folder, and waits until the window says that it has saved.
    pub fn save_as(&self, name: &str) -> PathBuf {
        let path = self.desktop.home().join(name);
        self.answer_dialog("^Save", &path);
        self.mentions(".news", name);
        // It may have gone by itself.
        self.script("document.querySelector('[data-act=dismiss]')?.click()");
        path
    }

    /// Presses Ctrl+S, and reads what is saved.
    pub fn save_json(&self, name: &str) -> Value {
        self.press(&["ctrl+s"]);
        serde_json::from_slice(&fs::read(self.save_as(name)).expect("a saved file")).expect("JSON")
    }
}
