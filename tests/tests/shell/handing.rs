//! The outputs that hand a history on: tables, files, training data and Open WebUI's import. Also costs.

use chatsift_tests::{Scratch, made, readable_text};
use serde_json::{Value, json};

/// An agent's session in `/shop`, with these calls.
fn session(id: &str, calls: &[(&str, Value)]) -> String {
    let call = |(name, input): &(&str, Value)| json!({"type": "tool", "id": "a|".repeat(30), "name": name, "input": input, "output": "ok"});
    let prompt = json!({"id": "q", "parent": null, "role": "user", "parts": [{"type": "text", "text": "Mend it."}]});
    let reply =
        json!({"id": "r", "parent": "q", "role": "assistant", "parts": calls.iter().map(call).collect::<Vec<_>>()});
    let tree = json!({"schema": "chatsift/tree@1", "site": "codex", "id": id, "project": "/home/ann/shop", "current": "r", "messages": [prompt, reply]});
    format!("{tree}\n")
}

fn write(path: &str, content: &str) -> (&'static str, Value) {
    ("Write", json!({"file_path": path, "content": content}))
}

fn edit(path: &str, old: &str, new: &str) -> (&'static str, Value) {
    ("Edit", json!({"file_path": path, "old_string": old, "new_string": new}))
}

#[test]
fn rows_have_one_header_a_replys_whole_tokens_and_no_formula() {
    let scratch = Scratch::default();
    scratch.write("in/a.jsonl", made::claude_code("s", 1, "ok"));
    scratch.write("in/b.json", made::export([made::chatgpt("k", "A \"kite\"", &["=1+1"])]));
    scratch.chatsift("convert in -o all.csv").exits(0);
    let lines = [
        "\u{feff}chat_id,site,title,project,index,role,created_at,model,content,input_tokens,output_tokens,cache_read_tokens,cache_write_tokens",
        r#""s","claude-code","","/home/ann/shop",0,"user",2026-03-01T00:00:00.000Z,,"Prompt 0",,,,"#,
        r#""s","claude-code","","/home/ann/shop",1,"assistant",2026-03-01T00:00:03.000Z,"claude-x","Done 0",200,20,0,0"#,
    ];
    let csv = scratch.read("all.csv");
    assert_eq!(csv.lines().take(3).collect::<Vec<_>>(), lines);
    assert!(
        csv.lines().nth(3).is_some_and(|row| row.contains(r#""A ""kite""""#) && row.contains("\"'=1+1\"")),
        "{csv}"
    );
    assert!(scratch.chatsift("convert in -f rows --branches all").stdout.contains(",branch\r\n"));
}

#[test]
fn parquet_has_each_segment_with_its_lists() {
    let scratch = Scratch::default();
    let reply = "```sh\nls\n```\n\n|a|b|\n|-|-|\n|1|2|\n|3|4|\n\nAnd:\n\n|c|\n|-|";
    scratch.write("in", made::export(["k", "l"].map(|id| made::chatgpt(id, "Kites", &["Go", reply]))));
    scratch.chatsift("convert in -o all.parquet").exits(0);
    let rows = readable_text(&scratch.path("all.parquet"));
    let last = rows.rsplit("{chat_id").next().unwrap();
    let wanted = [
        r#": "l", site: "chatgpt""#,
        "input_tokens: null",
        r#"{type: "code", text: "ls", language: "sh", url: null, alt: null, caption: null, headers: null, rows: null}"#,
        r#"headers: ["a", "b"], rows: [["1", "2"], ["3", "4"]]}, {type: "text""#,
        r#"headers: ["c"]"#,
    ];
    assert!(wanted.iter().all(|text| last.contains(text)), "{last}");
}

#[test]
fn files_come_back_in_a_folder_for_each_chat_and_a_second_run_adds_nothing() {
    let scratch = Scratch::default();
    let first = [
        write("src/cart.py", "a = 1\n"),
        edit("/home/ann/shop/src/cart.py", "1", "2"),
        write("../../../../.env", "x"),
        edit("old.py", "a", "b"),
    ];
    scratch.write("in", session("s", &first) + &session("t", &[write("Makefile", "all:"), write("Makefile/a", "y")]));
    for _ in 0..2 {
        scratch.chatsift("convert in -f files -o out/").exits(0).says("1 changed file whose whole text");
        assert_eq!(scratch.names("out/Mend it"), [".env", "src"]);
        assert_eq!(scratch.names("out/Mend it (2)"), ["Makefile", "Makefile (file)"]);
        assert_eq!(scratch.read("out/Mend it/src/cart.py"), "a = 2\n");
    }
}

#[test]
fn a_file_chooses_its_chats_in_inputs_and_in_the_library() {
    let scratch = Scratch::default();
    scratch.write("in", session("s", &[write("src/cart.py", "a")]) + &session("t", &[write("mycart.py", "cart.py")]));
    scratch.chatsift("add in").exits(0);
    for command in ["list in", "list", "search mend", "search mend in"] {
        let ids = |file| scratch.chatsift(&format!("{command} --json --file {file}")).each("id");
        assert_eq!([ids("cart.py"), ids("/home/ann/shop/src/cart.py")], [["s"]; 2], "{command}");
        assert_eq!(ids(".py").len(), 2, "{command}");
    }
}

#[test]
fn the_last_messages_are_counted_after_the_other_choices_and_on_each_branch() {
    let scratch = Scratch::default();
    scratch.write(
        "in",
        made::export([made::with_abandoned_reply(made::chatgpt("c", "Tea", &["Which?", "Green.", "Why?"]), "Black.")]),
    );
    let last = |more| scratch.chatsift(&format!("convert in -f jsonl --last 1 {more}")).exits(0);
    assert_eq!([last("").contents(), last("--role assistant").contents()], [["Why?"], ["Green."]]);
    assert!(last("--branches all").documents().iter().map(|it| &it["message_count"]).eq([1, 1].iter()));
}

#[test]
fn training_data_comes_out_as_it_went_in_also_through_a_tree_and_the_library() {
    let call = |id| json!({"id": id, "type": "function", "function": {"name": "weather", "arguments": "{}"}});
    let result = |id| json!({"role": "tool", "tool_call_id": id, "content": "3C"});
    let given = json!({"tools": [{"type": "function", "function": {"name": "weather"}}], "messages": [
        {"role": "user", "content": "Oslo?"},
        {"role": "assistant", "content": null, "tool_calls": [call("a"), call("b")], "weight": 1}, result("a"), result("b"),
        {"role": "assistant", "content": "Cold.", "reasoning_content": "Say it.", "weight": 0},
    ]});
    let scratch = Scratch::default();
    scratch.write("in.jsonl", format!("{given}\n{}\n", json!({"messages": [{"role": "user", "content": "Anyone?"}]})));
    scratch.chatsift("add in.jsonl").exits(0);
    scratch.chatsift("convert in.jsonl -f tree -o tree.jsonl").exits(0);
    for input in ["in.jsonl", "tree.jsonl", ""] {
        let run = scratch.chatsift(&format!("convert {input} -f messages --with tools"));
        assert_eq!(run.says("1 conversation without a reply").documents(), std::slice::from_ref(&given), "{input}");
    }
}

#[test]
fn calls_are_made_to_fit_the_api() {
    let scratch = Scratch::default();
    scratch.write("in", session("s", &[("web.run", json!("kites")), ("", json!({}))]));
    let line = scratch.chatsift("convert in -f messages --with tools").exits(0).documents().remove(0);
    let call =
        |id, name, arguments| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    assert_eq!(
        line["messages"][1]["tool_calls"],
        json!([call("call_1", "web_run", r#"{"input":"kites"}"#), call("call_2", "tool", "{}")])
    );
}

#[test]
fn open_webui_gets_every_branch_and_they_read_back() {
    let scratch = Scratch::default();
    let chat =
        made::with_abandoned_reply(made::chatgpt("c", "Tea", &["Which?", "<think>A < B</think>Green."]), "Black.");
    scratch.write("in", made::export([chat, made::chatgpt("d", "Kites", &["Hi"])]));
    scratch.chatsift("convert in -f open-webui -o out.json").exits(0);
    let chats: Value = serde_json::from_str(&scratch.read("out.json")).unwrap();
    let history = &chats[0]["chat"]["history"];
    let reply = &history["messages"][history["currentId"].as_str().unwrap()];
    assert!(reply["content"].as_str().unwrap().starts_with("<details type=\"reasoning\""));
    assert_eq!(history["messages"][reply["parentId"].as_str().unwrap()]["childrenIds"].as_array().unwrap().len(), 2);
    let messages = |input| {
        let documents = scratch.chatsift(&format!("convert {input} --branches all -f jsonl")).documents();
        documents.into_iter().map(|it| it["messages"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(messages("out.json"), messages("in"));
}

#[test]
fn a_session_as_a_document_has_a_heading_without_the_projects_path() {
    let scratch = Scratch::default();
    scratch.write("in", session("s", &[write("a.py", "a = 1\nb = 2\n")]));
    let text = scratch.chatsift("convert in --with tools -f txt").exits(0).stdout;
    assert!(text.starts_with("Mend it.\n========\n\nshop\n") && text.contains("a.py\n\na = 1\nb = 2\n"), "{text}");
    assert!(scratch.chatsift("convert in -f md").stdout.starts_with("<!-- Source: [codex]() -->"));
}

#[test]
fn costs_follow_the_model_whatever_the_grouping() {
    let scratch = Scratch::default();
    scratch.write("in/a.jsonl", made::claude_code("a", 1, "ok"));
    scratch.write("in/b.jsonl", made::claude_code("b", 1, "ok").replace("claude-x", "kite-1"));
    scratch.write("prices", r#"{"claude-x": {"input_cost_per_token": 0.5, "output_cost_per_token": 2}}"#);
    let row =
        scratch.chatsift("stats in --by site --prices prices --json").exits(0).says("kite-1").documents().remove(0);
    assert_eq!([&row["cost"], &row["unpriced"]], [&json!(140.0), &json!(["kite-1"])]);
    scratch.chatsift("stats in --prices in/a.jsonl").exits(1).says("is no price list");
}

#[test]
fn a_redaction_takes_the_earlier_files_out_of_a_refreshed_folder() {
    let scratch = Scratch::default();
    scratch.write("in", session("s", &[write("acme/acme.py", "Acme")]).replace("Mend it.", "Acme"));
    scratch.chatsift("convert in -f files -o out/ --update").exits(0);
    scratch.chatsift("convert in -f files -o out/ --update --redact-text acme").exits(0);
    let all = readable_text(&scratch.path("out")).to_lowercase();
    assert!(all.contains("[redacted].py") && !all.contains("acme"), "{all}");
}
