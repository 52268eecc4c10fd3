//! What is redacted is in no output, and in no file's name.

use chatsift_tests::{Scratch, made, readable_formats, readable_text};

#[test]
fn no_format_holds_what_was_redacted() {
    let secret = ["ghp_", "x7Lq2Vd9Rk4Tn8Wb3Z", "c6Hj1Mf5Ps0Yg2Ae7U"].concat();
    let prompt = format!("Use {secret}, and mail ann@example.org");
    let reply = format!("```sh\nT={secret}\n```\n\n|k|\n|-|\n|{secret}|\n\n[a](https://example.org/falcon)");
    let chat = made::chatgpt("a", &format!("Falcon {secret}"), &[&prompt, &reply]);
    let scratch = Scratch::default();
    scratch.write("in/chat.json", made::export([made::with_abandoned_reply(chat, &secret)]));
    scratch.write("in/log.jsonl", made::claude_code("s", 1, &secret).replace("/shop", "/falcon"));
    let written = serde_json::json!({"file_path": "falcon/a.sh", "content": secret}).to_string();
    let log = made::claude_code("w", 1, "ok").replace("Bash", "Write");
    scratch.write("in/writing.jsonl", log.replace(r#"{"command":"make check"}"#, &written));
    for format in readable_formats().map(|format| format.id()) {
        let redacting = "--redact secrets,emails --redact-text Falcon";
        let save = format!("convert in -f {format} -o {format}/ --with tools --branches all --details {redacting}");
        scratch.chatsift(&save).exits(0).says("redacted passages");
        let all = readable_text(&scratch.path(format)).to_lowercase();
        assert!(["x7lq2vd9", "ann@example", "falcon"].iter().all(|word| !all.contains(word)), "{format}");
    }
}

#[test]
fn an_upload_stays_out_of_a_document_that_is_made_from_our_own_json_or_markdown() {
    let content = "*[attachment: pay_2026.txt]*\n\nWombat earns\n\n90000\n\nIs that fair?";
    let chat = serde_json::json!({"schema": chatsift_core::SCHEMA, "site": "claude", "messages": [{"role": "user", "content": content}]});
    let scratch = Scratch::default();
    scratch.write("a.json", chat.to_string());
    scratch.chatsift("convert a.json -o a.md").exits(0);
    for input in ["a.json", "a.md"] {
        assert_eq!(scratch.chatsift(&format!("convert {input} -f jsonl")).contents(), [content]);
        let text = scratch.chatsift(&format!("convert {input} -f txt")).says("the text of 1 upload").stdout;
        assert!(text.contains("Is that fair?") && !text.contains("Wombat") && !text.contains("90000"), "{text}");
    }
}

#[test]
fn a_text_is_found_behind_a_urls_escapes_and_a_known_secret_wherever_it_stands() {
    let scratch = Scratch::default();
    let reply = "[a](https://x.org/Acme%20Corp/Jos%C3%A9) 5%é\n\nDB_PASSWORD=Zq8xLm2Vt9wK\n\nTry Zq8xLm2Vt9wK again.";
    scratch.write("in", made::export([made::chatgpt("a", "", &["Hi", reply])]));
    let run = scratch.chatsift("convert in -f jsonl --redact secrets --redact-text 'Acme Corp' --redact-text José");
    let redacted = "[a](https://x.org/[redacted]/[redacted]) 5%é\n\nDB_PASSWORD=[redacted]\n\nTry [redacted] again.";
    assert_eq!(run.contents()[1], redacted);
}

#[test]
fn a_secret_goes_even_if_only_what_is_left_out_names_it() {
    let scratch = Scratch::default();
    let call = |name: &str, input: &str, output: &str| {
        format!(
            r#"{{"role": "assistant", "content": [{{"type": "tool_use", "id": "{name}", "name": "{name}", "input": {input}}}]}},
            {{"role": "user", "content": [{{"type": "tool_result", "tool_use_id": "{name}", "content": "{output}"}}]}}"#
        )
    };
    let read = call("Read", r#"{"file_path": ".env"}"#, "1 DB_PASSWORD=TODO");
    let edit = call("Edit", r#"{"file_path": ".env", "old_string": "TODO", "new_string": "Zq8xLm2Vt9wK"}"#, "Done");
    let prompt = r#"{"role": "user", "content": "Mine is ADMIN_PASSWORD=Vt7kQ29xLm4p"}"#;
    let reply = r#"{"role": "assistant", "content": "Log in with Zq8xLm2Vt9wK or Vt7kQ29xLm4p."}"#;
    scratch.write("in.json", format!("[{prompt}, {read}, {edit}, {reply}]"));
    for options in ["", "--role assistant", "--with tools"] {
        scratch.chatsift(&format!("convert in.json -o out.txt {options}")).exits(0);
        let text = scratch.read("out.txt");
        assert!(text.contains("with [redacted] or [redacted]") && !text.contains("Zq8x"), "{text}");
    }
}

#[test]
fn a_redaction_before_a_colon_or_a_bracket_is_no_link() {
    let scratch = Scratch::default();
    scratch.write("in", made::export([made::chatgpt("a", "", &["Hi", "- Ann: 500\n\nAsk Ann, or Ann(boss)."])]));
    let text = scratch.chatsift("convert in -f txt --redact-text Ann").stdout;
    assert!(text.ends_with("- [redacted]: 500\n\nAsk [redacted], or [redacted](boss).\n"), "{text}");
}
