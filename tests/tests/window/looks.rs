use std::fs;

use chatsift_tests::fixtures;
use chatsift_tests::window::{Desktop, Offer, Window, wait_for};

use crate::{KEY, tour, write};

#[track_caller]
fn assert_accessible(window: &Window<'_>, state: &str) {
    let axe =
        fs::read_to_string(fixtures::path("../../ui/node_modules/axe-core/axe.min.js")).expect("axe-core is installed");
    let violations = window.script(&format!(
        "if (!window.axe) {{ {axe} }}
         const {{ violations }} = await axe.run({{ preload: false }});
         const serious = violations.filter(({{ impact }}) => impact === 'serious' || impact === 'critical');
         return serious.flatMap(({{ id, nodes }}) => nodes.map(({{ html }}) => `${{id}}: ${{html.slice(0, 160)}}`))"
    ));
    assert_eq!(violations, serde_json::json!([]), "{state}");
    assert_eq!(window.script("return document.getElementById('app').scrollWidth <= innerWidth"), true, "{state}");
}

fn check_every_state(theme: &str, is_dark: bool) {
    let mut desktop = Desktop::start();
    desktop.set("GTK_THEME", theme);
    let window = Window::open(&desktop, &[]);
    assert_eq!(window.script("return matchMedia('(prefers-color-scheme: dark)').matches"), is_dark);
    assert_accessible(&window, "empty");

    window.click("[data-act=sample]");
    window.mentions(".keyword", "import");
    window.click("[data-switch=code]");
    window.click("[data-index='0'] input");
    window.paste(Offer::Text(" "));
    window.mentions("[role=alert]", "empty");
    assert_accessible(&window, "loaded");
    for opener in ["[data-popup=filter]", "[data-popup=options]", "[data-popup=sources]", "[data-popup=outline]"] {
        window.click(opener);
        assert_accessible(&window, opener);
        window.press(&["Escape"]);
        wait_for("the focus to return", || (window.texts(&format!("{opener}:focus")).len() == 1).then_some(()));
    }
    window.click("[data-act=tick-all]");
    window.choose(".preview", "chat", "repair");
    window.mentions("[data-passage]", "How do I");
    assert_accessible(&window, "repairing, with ticks");
    window.paste(Offer::Text(&format!("User: My token is {KEY}\nAssistant: Change that token.")));
    window.mentions("[data-secrets]", "key");
    window.press(&["ctrl+f"]);
    window.type_text("token");
    window.press(&["Return"]);
    window.shows("mark.current", &["token"]);
    assert_accessible(&window, "searching");
    window.press(&["ctrl+s"]);
    window.mentions("dialog", "key or password");
    assert_accessible(&window, "asking");
    window.click("[data-answer=cancel]");
    window.press(&["ctrl+p"]);
    window.mentions("[data-review]", "stays back");
    assert_accessible(&window, "reviewing");
    window.click("[data-answer=cancel]");

    window.script("document.activeElement.blur()");
    window.paste(Offer::Files(&[&write(&desktop, "session.jsonl", &crate::agents::session())]));
    window.click("[data-work=commands]");
    window.choose(".preview", "chat", "expand");
    window.activate("[data-index='1'] [data-popup=message]");
    window.click("[data-item=bookmark]");
    window.activate("[data-index='0'] [data-popup=message]");
    window.click("[data-item=private]");
    window.choose(".preview", "chat", "tags");
    assert_accessible(&window, "tagging");
    window.type_text("work");
    window.press(&["Return"]);
    window.mentions("[data-row] .tag", "work");
    assert_accessible(&window, "an agent's session, with marks");
    for (view, content) in [("bookmarks", "[data-bookmark]"), ("charts", "[data-share]")] {
        window.click(&format!("[data-view={view}]"));
        window.mentions(content, "");
        assert_accessible(&window, view);
    }
    window.click("[data-act=done]");
    window.resize(800, 600);
    assert_accessible(&window, "small");
    window.click("[data-act=show-panel]");
    assert_accessible(&window, "small, with the JSON");
}

#[test]
fn the_light_theme_is_accessible() {
    check_every_state("Adwaita", false);
}

#[test]
fn the_dark_theme_is_accessible() {
    check_every_state("Adwaita:dark", true);
}

#[test]
fn language_options_and_size_are_remembered_and_chats_are_not() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.click("[data-popup=options]");
    window.click("[name=details]");
    window.press(&["Escape"]);
    assert_eq!(window.save_json("details.json")["id"], "t1");
    fs::remove_file(desktop.home().join("details.json")).unwrap();
    window.choose("footer", "language", "vi");
    window.mentions("footer", "Đã đọc 4 cuộc trò chuyện");
    window.choose("footer", "language", "nl");
    window.activate("[role=separator]");
    window.press(&["Left", "Left", "Left"]);
    let panel = || window.each("aside", "element.offsetWidth");
    wait_for("a wider panel", || (panel() == ["382"]).then_some(()));
    window.resize(1200, 700);
    window.quit(None);
    assert_eq!(desktop.output("grep", &["-rl", "Tot ziens", "."]), "");

    let window = Window::open(&desktop, &[&fixtures::path("faults/empty.txt")]);
    window.mentions("[role=alert]", "Het is leeg");
    wait_for("the size", || (window.script("return innerWidth") == 1200).then_some(()));
    window.click("[data-act=sample]");
    window.click("[data-popup=options]");
    assert_eq!(window.each("[name=details]", "element.checked"), ["true"]);
    assert_eq!(window.each("aside", "element.offsetWidth"), ["382"]);
    window.press(&["Escape", "ctrl+plus", "ctrl+plus"]);
    wait_for("the zoom", || (window.script("return Math.round(12_000 / innerWidth)") == 12).then_some(()));
}
