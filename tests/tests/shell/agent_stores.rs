//! What coding agents' stores give besides words, and how they are read while their programs run.

use std::fs;
use std::path::Path;

use chatsift_tests::{Scratch, chatsift, convert, fixtures};
use serde_json::{Value, json};

/// The first conversation of an input, as a tree.
fn tree(input: &Path) -> Value {
    chatsift(["convert".as_ref(), input.as_os_str(), "--format=tree".as_ref()], b"").exits(0).documents().remove(0)
}

fn messages(tree: &Value) -> impl Iterator<Item = &Value> {
    tree["messages"].as_array().into_iter().flatten()
}

#[test]
fn tokens_are_counted_once_and_cached_ones_apart() {
    let inputs = [
        ("antigravity/brain", [70, 20, 30]),
        ("atif/trajectory.json", [70, 20, 30]),
        ("hermes/state.db", [70, 20, 30]),
        ("cline/kilocode.kilo-code", [70, 20, 30]),
        ("cline/s1.messages.json", [70, 20, 30]),
        ("continue/agent.json", [70, 20, 30]),
        ("copilot-cli/session-state", [70, 20, 30]),
        ("cursor/state.vscdb", [70, 20, 0]),
        ("goose/export.json", [70, 20, 30]),
        ("goose/sessions.db", [70, 20, 30]),
        ("opencode/opencode.db", [70, 20, 30]),
        ("pi/tree.jsonl", [70, 20, 30]),
        ("qwen-code/session.jsonl", [70, 20, 35]),
        ("zed/threads.db", [70, 20, 30]),
    ];
    for (input, expected) in inputs {
        let tree = tree(&fixtures::path(input));
        let total = |key: &str| messages(&tree).filter_map(|message| message["usage"][key].as_u64()).sum::<u64>();
        assert_eq!(["input_tokens", "output_tokens", "cache_read_tokens"].map(total), expected, "{input}");
    }
}

#[test]
fn a_chat_has_its_id_and_its_project() {
    let garden = "/home/ann/garden";
    let inputs = [
        ("antigravity/brain", "ag-1", ""),
        ("cline/kilocode.kilo-code", "k-1", garden),
        ("continue/agent.json", "co-1", garden),
        ("copilot-cli/session-state", "cp-1", garden),
        ("cursor/garden", "00000000-0000-4000-8000-000000000001", "garden"),
        ("cursor/state.vscdb", "c1", garden),
        ("goose/20250504_100000.jsonl", "20250504_100000", garden),
        ("opencode/storage", "ses_5", garden),
        ("pi/tree.jsonl", "pi-1", garden),
        ("qwen-code/session.jsonl", "qwen-1", garden),
        ("zed/threads.db", "z-3", garden),
    ];
    for (input, id, project) in inputs {
        let tree = tree(&fixtures::path(input));
        assert_eq!((tree["id"].as_str(), tree["project"].as_str().unwrap_or("")), (Some(id), project), "{input}");
    }
}

#[test]
fn a_database_is_read_while_its_program_writes() {
    let project = tempfile::tempdir().unwrap();
    let path = project.path().join(".crush").join("crush.db");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::copy(fixtures::path("crush/crush.db"), &path).unwrap();
    let writer = rusqlite::Connection::open(&path).unwrap();
    let say = |text: &str| {
        let parts = serde_json::json!([{"type": "text", "data": {"text": text}}]).to_string();
        writer
            .execute("INSERT INTO messages VALUES (?1, 'cr-1', 'user', ?2, '', 1800000000, 0)", [text, &parts])
            .unwrap();
    };
    writer.execute_batch("PRAGMA journal_mode = WAL").unwrap();
    say("Only in the journal.");
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    say("Not yet committed.");

    let run = convert(&path, &[], b"").exits(0);
    assert!(
        run.stdout.contains("Only in the journal.") && !run.stdout.contains("Not yet committed."),
        "{}",
        run.stdout
    );
    assert_eq!(tree(&path)["project"].as_str().map(Path::new), Some(project.path()));
    writer.execute_batch("COMMIT").unwrap();
}

#[test]
fn trailing_spaces_do_not_hide_the_marks_of_a_text_form() {
    let texts =
        ["aider-architect.md", "cline.md", "copilot-cli.md", "opencode.md", "windsurf.md", "../cursor/transcript.txt"];
    let words = |text: &str| {
        let contents = convert("-", &[], text.as_bytes()).exits(0).contents();
        contents.iter().map(|content| content.split_whitespace().collect()).collect::<Vec<String>>()
    };
    for name in texts {
        let text = fs::read_to_string(fixtures::path("transcript").join(name)).unwrap();
        assert_eq!(words(&text.replace('\n', " \n")), words(&text), "{name}");
    }
}

#[test]
fn a_codex_fork_counts_only_the_tokens_that_it_spent() {
    let line = |second: u32, kind: &str, payload: Value| {
        json!({"timestamp": format!("2026-03-04T09:00:{second:02}Z"), "type": kind, "payload": payload}).to_string()
    };
    let count = |second, total: u32| {
        let info = json!({"total_token_usage": {"input_tokens": total}, "last_token_usage": {"input_tokens": 100}});
        line(second, "event_msg", json!({"type": "token_count", "info": info}))
    };
    let prompt = |second, text| line(second, "event_msg", json!({"type": "user_message", "message": text}));
    let lines = [
        line(0, "session_meta", json!({"id": "fork", "forked_from_id": "parent"})),
        line(0, "session_meta", json!({"id": "parent"})),
        prompt(0, "Name a kite."),
        count(0, 100),
        prompt(20, "And its colour?"),
        // The parent's last count, written again with new rate limits.
        count(21, 100),
        count(25, 200),
    ];
    let tree = chatsift(["convert", "-", "--format=tree"], lines.join("\n").as_bytes()).exits(0).documents().remove(0);
    assert_eq!(messages(&tree).filter_map(|message| message["usage"]["input_tokens"].as_u64()).sum::<u64>(), 100);
}

#[test]
fn a_sub_agent_names_the_chat_that_started_it() {
    let cases = [
        ("claude-code/project", "s1"),
        ("copilot-cli/session-state", "cp-1"),
        ("crush/crush.db", "cr-1"),
        ("cursor/garden", "00000000-0000-4000-8000-000000000001"),
        ("hermes/state.db", "h1"),
        ("opencode/opencode-2.db", "ses_kite"),
        ("zed/threads.db", "z-3"),
    ];
    for (input, parent) in cases {
        let run = Scratch::default().chatsift(&format!("convert $FIXTURES/{input} -f tree --with sub-agents"));
        let mut parents = run.each("parent_id");
        parents.retain(|id| !id.is_empty());
        assert_eq!(parents, [parent], "{input}");
    }
}

#[test]
fn an_advisors_tokens_count_and_the_reply_keeps_its_model() {
    let advice = json!({"type": "advisor_message", "model": "big", "input_tokens": 10});
    let usage = json!({"input_tokens": 1, "iterations": [advice]});
    let reply = json!({"id": "m", "model": "small", "role": "assistant", "content": "Cod.", "usage": usage});
    let lines = [
        json!({"type": "user", "uuid": "a", "parentUuid": null, "sessionId": "s", "message": {"role": "user", "content": "Fish?"}}),
        json!({"type": "assistant", "uuid": "b", "parentUuid": "a", "sessionId": "s", "message": reply}),
    ];
    let log = lines.map(|line| line.to_string()).join("\n");
    assert_eq!(convert("-", &["--details"], log.as_bytes()).documents()[0]["messages"][1]["model"], "small");
    let tree = chatsift(["convert", "-", "--format=tree"], log.as_bytes()).documents().remove(0);
    assert_eq!(messages(&tree).filter_map(|message| message["usage"]["input_tokens"].as_u64()).sum::<u64>(), 11);
}

#[test]
fn the_tokens_of_a_kimi_compaction_count_beside_those_of_the_steps() {
    let record = |scope, tokens| json!({"type": "usage.record", "usageScope": scope, "usage": {"inputOther": tokens}});
    let lines = [
        json!({"type": "context.append_message", "message": {"role": "user", "content": "Fish?"}}),
        json!({"type": "context.append_loop_event", "event": {"type": "step.end", "usage": {"inputOther": 1}}}),
        record("turn", 1),
        record("session", 10),
    ];
    let log = lines.map(|line| line.to_string()).join("\n");
    let tree = chatsift(["convert", "-", "--format=tree"], log.as_bytes()).documents().remove(0);
    assert_eq!(messages(&tree).filter_map(|message| message["usage"]["input_tokens"].as_u64()).sum::<u64>(), 11);
}

#[test]
fn an_early_openhands_log_counts_each_response_once() {
    let response =
        serde_json::json!({"model_response": {"id": "r", "usage": {"prompt_tokens": 100, "completion_tokens": 7}}});
    let run = |id| serde_json::json!({"id": id, "source": "agent", "action": "run", "args": {"thought": "Look.", "command": "ls"}, "tool_call_metadata": response});
    let scratch = Scratch::default();
    scratch.write("in", serde_json::json!([run(1), run(2)]).to_string());
    assert_eq!(scratch.chatsift("stats in --json").documents()[0]["tokens"], 107);
}

#[test]
fn a_result_that_is_logged_before_its_call_is_joined_to_it() {
    let log = chatsift_tests::made::claude_code("s", 1, "2 failed");
    let mut lines: Vec<_> = log.lines().collect();
    lines.swap(1, 2);
    let shown = chatsift_tests::convert("-", &["--with", "tools"], lines.join("\n").as_bytes()).contents();
    assert_eq!(shown[1], "*[tool: Bash]*\n\n```sh\nmake check\n```\n\n```\n2 failed\n```\n\nDone 0");
}

#[test]
fn aiders_echo_and_its_message_of_several_lines_are_nobodys_words() {
    let history = "# aider chat started at 2026-03-01 09:00:00\n\n#### /code  \n#### Write it  \n\n#### Write it  \n\nHere.\n\n\
                   > Applied edit to run.sh  \n> export A=1\nexport B=2   \n./run.sh  \n> Run shell commands? n  \n";
    assert_eq!(chatsift_tests::convert("-", &[], history.as_bytes()).contents(), ["/code\nWrite it", "Here."]);
}

#[test]
fn a_prompt_is_kept_if_it_only_calls_a_skill_or_if_a_screens_margin_drifts() {
    let contents = |text: &str| chatsift_tests::convert("-", &[], text.as_bytes()).contents();
    let header = serde_json::json!({"type": "session", "id": "s", "cwd": "/shop", "timestamp": "2026-03-01T09:00:00Z"});
    let skill = "<skill name=\"commit\" location=\"/a\">\nCommit it.\n</skill>";
    let prompt = serde_json::json!({"type": "message", "id": "a", "message": {"role": "user", "content": skill}});
    assert_eq!(contents(&format!("{header}\n{prompt}\n")), ["/skill:commit"]);
    assert_eq!(
        contents(" > Tea?\n ✦ Green.\n\n   > Why?\n   ✦ It is mild.\n"),
        ["Tea?", "Green.", "Why?", "It is mild."]
    );
}
