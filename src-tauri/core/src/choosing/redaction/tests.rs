//! False keys are put together at run time, so that no scanner takes this file for a leak.

use serde_json::json;

use super::*;
use crate::model::{Artifact, Edit, Node, Speaker, ToolCall, Tools};

/// Letters and digits that look random.
fn noise(length: usize) -> String {
    "q7Lw2Vd9Rk4Tn8Zb3Hc6Mj1Xf5Ps0Yg".chars().cycle().take(length).collect()
}

fn everything() -> Redaction {
    Redaction { secrets: true, emails: true, texts: Vec::from_iter(Phrase::new("Falcon")), ..Redaction::default() }
}

fn redacted(text: &str) -> String {
    let mut text = text.to_owned();
    everything().text(&mut text);
    text
}

#[test]
fn given_text_goes_in_any_case_but_not_from_a_picture() {
    assert_eq!(
        redacted("FALCON, zoë.a@mail.example.org ![](data:image/png;base64,AFalconB)"),
        "[redacted], [redacted] ![](data:image/png;base64,AFalconB)"
    );
}

#[test]
fn a_tree_keeps_whole_arguments_and_edits_that_apply() {
    let (id, key) = ("a".to_owned(), format!("ghp_{}", noise(36)));
    let artifact = Artifact { id: id.clone(), text: format!("Falcon {}!", &key[..20]), ..Artifact::default() };
    let edit = Edit { id, at: 27, old: "!".into(), new: format!("{} done", &key[20..]), ..Edit::default() };
    let call =
        ToolCall { input: Some(format!(r#"{{"command": "a\n{key}", "password": "hunter2"}}"#)), ..ToolCall::default() };
    let parts = vec![Part::Artifact(artifact.into()), Part::Edit(edit.into()), Part::Tool(call.into())];
    let mut tree = Tree { nodes: vec![Node { parts, ..Node::new(Speaker::Assistant, None) }], ..Tree::default() };
    everything().apply(&mut tree);
    let shown = tree.on_screen(Tools::Shown).messages.remove(0).content;
    assert!(shown.contains("[redacted] [redacted] done") && shown.contains("```sh\na\n[redacted]\n```"), "{shown}");
    assert!(!shown.contains("hunter2") && !shown.contains(&key[20..]), "{shown}");
}

#[test]
fn a_value_that_an_edit_puts_after_a_telling_name_goes() {
    let call = |name: &str, input: Value| {
        Part::Tool(ToolCall { name: name.into(), input: Some(input.to_string()), ..ToolCall::default() }.into())
    };
    let edit = |old: &str, new: &str| call("Edit", json!({"file_path": ".env", "old_string": old, "new_string": new}));
    let parts = vec![
        call("Write", json!({"file_path": ".env", "content": "PORT=1\nAPI_KEY=TODO\nDB_PASSWORD=<password>\n"})),
        edit("TODO", &noise(24)),
        edit("<password>", "swordfish"),
        edit("=1", "=8080"),
        call("Write", json!({"file_path": "pod.yaml", "content": "- name: DB_PASSWORD\n  value: TODO\n"})),
        call(
            "Edit",
            json!({"file_path": "pod.yaml", "old_string": "value: TODO", "new_string": "value: Qs9gg92CCff7"}),
        ),
        Part::Text(format!("I put in {}.", noise(24))),
    ];
    let mut tree = Tree { nodes: vec![Node { parts, ..Node::new(Speaker::Assistant, None) }], ..Tree::default() };
    everything().apply(&mut tree);
    let files = json!(tree.files(0));
    assert_eq!(files[".env"], "PORT=8080\nAPI_KEY=[redacted]\nDB_PASSWORD=[redacted]\n");
    assert_eq!(files["pod.yaml"], "- name: DB_PASSWORD\n  value: [redacted]\n");
    assert!(tree.on_screen(Tools::Shown).messages[0].content.ends_with("I put in [redacted]."));
}

#[test]
fn a_value_that_a_call_prints_or_types_goes_if_the_call_names_it() {
    let (password, hash) = (["Maple", "Tree77"].concat(), "3f9a01c2be77d04a5c6e19b8f2d3a4c5e6f70812");
    let reply_after = |name: &str, input: Value, output: &str| {
        let (input, output) = (Some(input.to_string()), Some(output.to_owned()));
        let call = ToolCall { name: name.into(), input, output, ..ToolCall::default() };
        let parts = vec![Part::Tool(call.into()), Part::Text(format!("{password} {hash}"))];
        let mut tree = Tree { nodes: vec![Node { parts, ..Node::new(Speaker::Assistant, None) }], ..Tree::default() };
        everything().apply(&mut tree);
        tree.on_screen(Tools::Shown).messages.remove(0).content
    };
    let sed = format!("sed -i 's/DB_PASSWORD=.*/DB_PASSWORD={password}/' .env");
    for shown in [
        reply_after("Bash", json!({"command": "printenv DB_PASSWORD"}), &format!("{password}\nDone, in /srv.")),
        reply_after(
            "Bash",
            json!({"command": "printenv API_KEY && git rev-parse HEAD"}),
            &format!("{password}\n{hash}"),
        ),
        reply_after("Bash", json!({"command": "echo \"It is $API_KEY\""}), &format!("It is {password}")),
        reply_after("Bash", json!({"command": sed}), ""),
        reply_after("Read", json!({"file_path": "/run/secrets/db_password"}), &format!("     1\t{password}\n")),
        reply_after("browser_type", json!({"element": "Password textbox", "text": password}), "Done."),
        reply_after("fill_form", json!({"fields": [{"name": "Password", "value": password}]}), "Done."),
    ] {
        assert!(!shown.contains(&password) && shown.contains(hash), "{shown}");
    }
    for command in ["cat auth/HEAD", "git log -1 --format=%H password.ts", "echo $DB_PASSWORD | sha1sum"] {
        assert!(!reply_after("Bash", json!({"command": command}), hash).contains(REDACTED), "{command}");
    }
    assert!(!reply_after("Bash", json!({"command": "whoami"}), &password).contains(REDACTED));
}

#[test]
fn a_value_that_an_edit_puts_into_a_file_of_a_command_goes_even_if_it_is_all_digits() {
    let call = |name: &str, input: Value, output: &str| {
        let (input, output) = (Some(input.to_string()), Some(output.to_owned()));
        Part::Tool(ToolCall { name: name.into(), input, output, ..ToolCall::default() }.into())
    };
    for (command, output) in [("cat .env", "DB_PASSWORD=TODO\n"), ("cat > .env <<END\nDB_PASSWORD=TODO\nEND", "")] {
        let parts = vec![
            call("Bash", json!({"command": command}), output),
            call("Edit", json!({"file_path": "/srv/.env", "old_string": "TODO", "new_string": "8412957730"}), "Done."),
            Part::Text("I put in 8412957730.".into()),
        ];
        let mut tree = Tree { nodes: vec![Node { parts, ..Node::new(Speaker::Assistant, None) }], ..Tree::default() };
        everything().apply(&mut tree);
        assert!(!tree.on_screen(Tools::Shown).messages[0].content.contains("8412957730"), "{command}");
    }
}

#[test]
fn keys_that_are_redacted_to_the_same_keep_their_values() {
    let mut arguments = r#"{"ann@example.org": "owner", "bob@example.org": "guest"}"#.to_owned();
    everything().arguments(&mut arguments);
    assert_eq!(arguments, r#"{"[redacted]":"owner","[redacted] 2":"guest"}"#);
}

#[test]
fn a_phrase_goes_as_it_is_seen() {
    let cases = [
        (
            "Ann",
            "Ann is planning, as ann_smith or getAnn2.",
            "[redacted] is planning, as [redacted]_smith or get[redacted]2.",
        ),
        ("Jane Doe", "**Jane** Doe, Jane *Doe*, **Jane** **Doe**", "**[redacted]**, *[redacted]*, **[redacted]**"),
        ("Jane Doe", "> Jane\n> Doe, JaneDoe, jane%20doe", "> [redacted], [redacted], [redacted]"),
        ("Jane Doe", "[Jane](https://e.org/a) Doe", "[[redacted]]"),
        ("my_plan", r"my\_plan", "[redacted]"),
        ("José", "JOSE, Jo**sé**", "[redacted], **[redacted]**"),
        (r"C:\Users\ann", r"C:\\Users\\ann\\notes c:/users/ann", r"[redacted]\\notes [redacted]"),
        ("therapist", "the rapist", "the rapist"),
        ("C++", "C and C++", "C and [redacted]"),
        ("Acme Inc.", "Acme Inc. and Acme, Inc", "[redacted] and [redacted]"),
        ("张伟", "我是张伟。", "我是[redacted]。"),
        ("🙂", "a 🙂", "a [redacted]"),
    ];
    for (phrase, text, wanted) in cases {
        let mut text = text.to_owned();
        Redaction { texts: Vec::from_iter(Phrase::new(phrase)), ..Redaction::default() }.text(&mut text);
        assert_eq!(text, wanted);
    }
}

#[test]
fn a_stored_phrase_lacks_its_words() {
    let stored = serde_json::json!(Phrase::new("Initech")).to_string();
    assert!(!stored.to_lowercase().contains("initech"), "{stored}");
}
