//! What is redacted is in no output, and in no file's name.

use chatsift_core::Format;
use chatsift_tests::{Scratch, made, readable_text};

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
    for format in Format::ALL.iter().map(|format| format.id()) {
        let redacting = "--redact secrets,emails --redact-text Falcon";
        let save = format!("convert in -f {format} -o {format}/ --with tools --branches all --details {redacting}");
        scratch.chatsift(&save).exits(0).says("redacted passages");
        let all = readable_text(&scratch.path(format)).to_lowercase();
        assert!(["x7lq2vd9", "ann@example", "falcon"].iter().all(|word| !all.contains(word)), "{format}");
    }
}
