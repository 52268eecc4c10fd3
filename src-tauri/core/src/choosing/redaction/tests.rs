//! False keys are put together at run time, so that no scanner takes this file for a leak.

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
fn keys_are_known_by_their_prefixes() {
    let keys = [
        ("sk-proj-", 48),
        ("sk-ant-api03-", 90),
        ("ghp_", 36),
        ("glpat-", 20),
        ("AIza", 35),
        ("xoxb-", 40),
        ("hf_", 34),
    ];
    for (prefix, length) in keys {
        assert_eq!(redacted(&format!("Use {prefix}{}.", noise(length))), "Use [redacted].", "{prefix}");
    }
    assert_eq!(redacted(&format!("{}{}", "AKIA", noise(16).to_uppercase())), "[redacted]");
}

#[test]
fn passwords_are_known_by_their_place() {
    let places = [
        "postgres://ann:@@@db/shop",
        "DB_PASSWORD=@@\n",
        "{\"client_secret\": \"@@\"}",
        "apiKey: '@@',",
        "Authorization: Bearer @@",
        "?access_token=@@&a=1",
    ];
    for place in places {
        assert_eq!(redacted(&place.replacen("@@", &noise(20), 1)), place.replacen("@@", "[redacted]", 1));
    }
    assert_eq!(redacted("password = \"hunter2\""), "password = \"[redacted]\"");
}

#[test]
fn a_private_key_goes_whole_even_if_it_is_cut_off() {
    let [begin, end] = ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA {} KEY-----", "PRIVATE"));
    let line = noise(64);
    assert_eq!(redacted(&format!("A\n{begin}\n{line}\nQw==\n{end}\nB")), "A\n[redacted]\nB");
    assert_eq!(redacted(&format!("\"{begin}\\n{line}\\n{line}")), "\"[redacted]");
}

#[test]
fn placeholders_hashes_ids_and_code_are_no_secrets() {
    let harmless = [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
        "api_key = os.environ[\"API_KEY\"]; password = input(\"Password: \"); token = self.tokens2",
        "OPENAI_API_KEY=sk-your-openai-api-key-here sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        "postgres://user:password@localhost mysql://root:${DB_PASS}@db http://localhost:8080/a@b",
        "password: string, max_tokens: 4096, primary_key=True, key: \"9fceb02d0ae598e95dc9\"",
        r#"{"password": "string"}"#,
        "git@github.com:ann/shop logo@2x.png react@18.2.0",
    ];
    for text in harmless {
        assert_eq!(redacted(text), text);
    }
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
fn keys_that_are_redacted_to_the_same_keep_their_values() {
    let mut arguments = r#"{"ann@example.org": "owner", "bob@example.org": "guest"}"#.to_owned();
    everything().arguments(&mut arguments);
    assert_eq!(arguments, r#"{"[redacted]":"owner","[redacted] 2":"guest"}"#);
}

#[test]
fn a_phrase_goes_as_it_is_seen() {
    let cases = [
        ("Ann", "Ann is planning, as ann_smith or getAnn2.", "[redacted] is planning, as [redacted]_smith or get[redacted]2."),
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
