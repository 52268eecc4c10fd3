use chatsift_tests::made::{chatgpt, export};
use chatsift_tests::window::{Desktop, Window, wait_for};
use serde_json::{Value, json};

use crate::{TITLES, write};

const ID: &str = "0b6e4c1a-7d52-4f0e-9a63-2c8d5e7f1a90";

/// A session with an edit, many commands of which a late one fails, and a sub-agent.
pub fn session() -> String {
    let call = |name, input, is_error| json!({"type": "tool", "name": name, "input": input, "output": "ok", "is_error": is_error});
    let text = |text: &str| json!({"type": "text", "text": text});
    let mut parts = vec![
        call("Task", json!({"prompt": "Count the kites."}), false),
        text("I will mend it."),
        call("Edit", json!({"file_path": "/shop/a.py", "old_string": "x = 1", "new_string": "x = 2"}), false),
    ];
    parts.extend((0..40).map(|number| call("Bash", json!({"command": format!("make {number}")}), false)));
    parts.extend([call("Bash", json!({"command": "cd /shop\ngit push --force"}), true), text("Done.")]);
    let chat = |id, parent: Option<&str>, prompt, model, parts: Vec<Value>| {
        let usage = json!({"input_tokens": 1000, "output_tokens": 200});
        let asked = json!({"id": "q", "parent": null, "role": "user", "parts": [text(prompt)]});
        let reply =
            json!({"id": id, "parent": "q", "role": "assistant", "model": model, "usage": usage, "parts": parts});
        json!({"schema": "chatsift/tree@1", "site": "claude-code", "id": id, "parent_id": parent, "project": "/shop",
            "created_at": "2026-06-10T12:00:00Z", "current": id, "messages": [asked, reply]})
    };
    let sub_agent = chat("sub", Some(ID), "Count the kites.", "small", vec![text("Two kites.")]);
    format!("{}\n{sub_agent}\n", chat(ID, None, "Mend the shop.", "large", parts))
}

#[test]
fn a_session_shows_its_files_commands_failures_and_sub_agents_each_a_click_from_its_place() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[&write(&desktop, "session.jsonl", &session())]);
    window.shows("[data-work]", &["Changed files 1", "Commands 41", "Failed 1", "Sub-agents 1"]);
    window.click("[data-steps] summary");
    window.shows("[data-sub-agent] p", &["Count the kites.", "Two kites."]);

    window.click("[data-work=files]");
    window.shows("[data-calls] summary", &["a.py +1 −1"]);
    window.click("[data-calls] summary");
    window.shows("[data-calls] :is(.deleted, .inserted)", &["-x = 1", "+x = 2"]);
    window.click("[data-work=failures]");
    window.shows("[data-calls] code", &["cd /shop git push --force"]);
    window.click("[data-calls] button");
    window.sees("[data-call='1.43'] + .segment");

    window.choose(".preview", "chat", "expand");
    wait_for("every call", || (window.texts("[data-call]").len() == 43).then_some(()));
    window.click("[data-act=resume]");
    wait_for("the command", || window.clipboard().contains(&format!("claude --resume {ID}")).then_some(()));
}

#[test]
fn the_overview_counts_chats_and_tokens_and_a_bar_narrows_the_list() {
    let desktop = Desktop::start();
    let chats = write(&desktop, "export.json", &export([chatgpt("o", "Oaks", &["An oak?"])]));
    let window = Window::open(&desktop, &[&write(&desktop, "session.jsonl", &session()), &chats]);
    window.has_read("2 chats");
    window.click("[data-view=charts]");
    window.shows("[data-share] b", &["1,200", "1,200", "2,400"]);
    assert_eq!(window.each("[data-period]:enabled", "element.ariaLabel"), ["Feb 2026: 1 chat", "Jun 2026: 1 chat"]);
    window.click("[data-period='2026-02-01']");
    window.shows(TITLES, &["Oaks"]);
    window.click("[data-act=whole-shelf]");
    window.click("[data-share=small]");
    window.shows(TITLES, &["Mend the shop."]);
}

#[test]
fn the_overview_has_costs_from_a_price_list_that_it_remembers() {
    let desktop = Desktop::start();
    let log = write(&desktop, "session.jsonl", &session());
    let prices = r#"{"large": {"input_cost_per_token": 0.001, "output_cost_per_token": 0.01}}"#;
    for is_first_start in [true, false] {
        let window = Window::open(&desktop, &[&log]);
        window.click("[data-view=charts]");
        if is_first_start {
            window.click("[data-act=prices]");
            window.answer_dialog("^Choose a price list", &write(&desktop, "prices.json", prices));
        }
        window.shows("[data-share=large] b", &["1,200 · cost 3.00"]);
        window.shows("[data-costs] + p", &["Not in the price list, so left out: small"]);
        window.quit(None);
    }
}

#[test]
fn a_file_that_an_agent_wrote_is_saved_with_its_edits() {
    let desktop = Desktop::start();
    let written = r#"{"content":"x = 1\n","file_path":"/shop/a.py"},"is_error":false,"name":"Write""#;
    let log = session().replace(r#"{"prompt":"Count the kites."},"is_error":false,"name":"Task""#, written);
    let window = Window::open(&desktop, &[&write(&desktop, "session.jsonl", &log)]);
    window.click("[data-work=files]");
    window.click("[data-calls] summary");
    window.click("[data-act=save-file]");
    assert_eq!(std::fs::read_to_string(window.save_as("a.py")).unwrap(), "x = 2\n");
}
