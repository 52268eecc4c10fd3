use chatsift_tests::fixtures;
use chatsift_tests::window::{Desktop, Offer, Window, wait_for};
use serde_json::json;

use crate::{turns, write};

#[test]
fn branches_switch_at_their_fork_and_an_exports_picture_is_enlarged_copied_and_saved() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[&fixtures::path("chatgpt/all-branches.json")]);
    for (button, fork, answer) in [("previousBranch", "1/2", "Oak."), ("nextBranch", "2/2", "Birch.")] {
        window.click(&format!("[data-act={button}]"));
        window.shows("[data-fork]", &[fork]);
        assert_eq!(turns(&window.save_json(&format!("{button}.json")))[1], format!("assistant: {answer}"));
    }

    window.click("[data-act=clear]");
    window.paste(Offer::Files(&[&fixtures::path("chatgpt/image.zip")]));
    wait_for("the picture", || (window.each("[data-segment] img", "element.naturalWidth") == ["32"]).then_some(()));
    let saved = window.save_json("my picture.json");
    let url = saved["messages"][0]["contents"][0]["url"].as_str().unwrap();
    assert!(url.starts_with("my picture.assets/") && desktop.home().join(url).is_file(), "{url}");

    window.activate("[data-segment=image] [data-act=copy-segment]");
    wait_for("the picture on the clipboard", || window.clipboard_as("image/png").contains("PNG").then_some(()));
    window.click("[data-segment] img");
    window.click("[data-act=save-picture]");
    assert_eq!(std::fs::read(window.save_as("large.png")).unwrap(), std::fs::read(desktop.home().join(url)).unwrap());
}

#[test]
fn tool_calls_fold_show_edits_as_diffs_and_are_saved_only_if_switched_on() {
    let desktop = Desktop::start();
    let edit = json!({"type": "tool", "name": "Edit", "input": {"file_path": "/a/b.py", "old_string": "x = 1", "new_string": "x = 2"}});
    let message =
        json!({"id": "a", "parent": null, "role": "assistant", "parts": [edit, {"type": "text", "text": "Done."}]});
    let tree = json!({"schema": "chatsift/tree@1", "site": "codex", "id": "1", "current": "a", "messages": [message]});
    let window = Window::open(&desktop, &[&write(&desktop, "tree.jsonl", &tree.to_string())]);
    window.shows("[data-steps]", &["Edit b.py +1 −1 (not saved)"]);
    window.click("[data-steps] summary");
    window.shows(".deleted, .inserted", &["-x = 1", "+x = 2"]);
    assert_eq!(turns(&window.save_json("without.json")), ["assistant: Done."]);
    window.click("[data-switch=tools]");
    assert!(turns(&window.save_json("with.json"))[0].contains("*[tool: Edit]*"));
}

#[test]
fn mermaid_and_svg_are_drawn_as_pictures_and_what_cannot_be_drawn_stays_code() {
    let desktop = Desktop::start();
    let svg = "<svg width='40' height='20'><script>top.ran = 1</script><rect width='40' height='20'/></svg>";
    let content = format!("```mermaid\ngraph LR\nA-->B\n```\n\n```svg\n{svg}\n```\n\n```mermaid\nno diagram\n```");
    let chat = write(&desktop, "chat.json", &json!([{"role": "assistant", "content": content}]).to_string());
    let window = Window::open(&desktop, &[&chat]);
    wait_for("two drawings", || (window.each(".drawing", "element.naturalWidth > 30") == ["true"; 2]).then_some(()));
    window.shows("[data-segment] pre", &["no diagram"]);
    assert_eq!(window.script("return window.ran ?? document.querySelectorAll('svg').length"), 0);
    window.click("[data-act=source]");
    window.shows("[data-segment] pre", &["graph LR A-->B", "no diagram"]);
}
