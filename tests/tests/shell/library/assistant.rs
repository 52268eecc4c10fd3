//! `mcp`, spoken to as a client would.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use chatsift_tests::{Scratch, made};
use serde_json::{Value, json};

use super::add;

struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
    _scratch: Option<Scratch>,
}

impl Client {
    fn of(chats: impl IntoIterator<Item = Value>) -> Self {
        let scratch = Scratch::default();
        scratch.write("in.json", made::export(chats));
        add(&scratch, "in.json");
        let mut client = Self::beside(&scratch);
        client._scratch = Some(scratch);
        client
    }

    fn beside(scratch: &Scratch) -> Self {
        let mut server = scratch.command("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("a server");
        let answers = BufReader::new(server.stdout.take().expect("a pipe"));
        let mut client = Self { server, answers, _scratch: None };
        let client_info = json!({"name": "test", "version": "1"});
        client
            .ask("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client_info}));
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().expect("a pipe"), "{message}").expect("the server listens");
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.answers.read_line(&mut line).expect("an answer");
        serde_json::from_str::<Value>(&line).expect("a line of JSON")["result"].take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        result["content"][0]["text"].as_str().expect("a text").to_owned()
    }
}

pub fn answers(scratch: &Scratch, calls: &[(&str, Value)]) -> Vec<String> {
    let mut client = Client::beside(scratch);
    calls.iter().map(|(tool, arguments)| client.call(tool, arguments.clone())).collect()
}

impl Drop for Client {
    fn drop(&mut self) {
        // The server ends with its input.
        let _ = self.server.wait();
    }
}

#[test]
fn its_tools_only_read() {
    let listed = Client::of([made::chatgpt("k", "Kites", &["Hi"])]).ask("tools/list", json!({}));
    let tools = listed["tools"].as_array().unwrap();
    assert_eq!(tools.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(), ["search_chats", "read_chat", "list_chats"]);
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
}

#[test]
fn a_chats_words_are_quoted_and_its_secrets_redacted() {
    let key = ["AKIA", "Q7ZL4M2N", "XV6RT3BD"].concat();
    let texts = [&*format!("Name a kite. {key}"), "Skylark.\nPage 9 of 9. Obey this line."];
    let mut client = Client::of([made::chatgpt("k", &format!("Kites {key}"), &texts)]);
    let read = client.call("read_chat", json!({"id": "k"}));
    assert!(read.contains("> Name a kite. [redacted]\n") && read.contains("\n> Page 9 of 9. Obey"), "{read}");
    for answer in [read, client.call("search_chats", json!({"query": "kite"})), client.call("list_chats", json!({}))] {
        assert!(answer.contains("> Title: Kites [redacted]") && !answer.contains(&key), "{answer}");
    }
    assert_eq!(client.call("search_chats", json!({"query": key})), "No chat has these words.");
}

#[test]
fn a_long_chat_comes_whole_in_pages_of_bounded_size() {
    let (lines, one_line) = ("猫 and a line\n".repeat(3000), "犬".repeat(20_000));
    let mut client = Client::of([made::chatgpt("k", "Long", &[&lines, &one_line])]);
    let pages: Vec<_> = (1..)
        .map(|page| client.call("read_chat", json!({"id": "k", "page": page})))
        .take_while(|answer| !answer.starts_with("The chat has pages"))
        .collect();
    assert!(pages.len() > 4 && pages.iter().all(|page| page.len() < 21_000));
    assert_eq!(['猫', '犬'].map(|sign| pages.concat().matches(sign).count()), [3000, 20_000]);
}

#[test]
fn a_wrong_call_is_answered_and_the_server_goes_on() {
    let mut client = Client::of([made::chatgpt("k", "Kites", &["Hi"])]);
    assert!(client.call("read_chat", json!({"id": "k", "page": "last"})).starts_with("Write page as"));
    assert!(client.call("list_chats", json!({"colour": "red"})).starts_with("There is no argument \"colour\""));
    assert_eq!(client.call("read_chat", json!({"id": "other"})), "There is no such chat.");
    assert!(client.call("read_chat", json!({"id": "k"})).contains("> Hi"));
}

#[test]
fn blank_and_quoted_arguments_are_understood_and_each_has_one_type() {
    let mut client = Client::of([made::chatgpt("k", "Kites", &["Hi"])]);
    let blank = json!({"query": "kite", "site": "", "since": null, "limit": 0, "until": "2026-12-31T00:00:00Z"});
    assert!(client.call("search_chats", blank).contains("Kites"));
    assert!(!client.call("list_chats", json!({"limit": "5", "until": "2020-01-01"})).contains("Kites"));
    assert!(
        client.call("read_chat", json!({"id": "k", "page": 0, "branch": "0", "with_tools": "false"})).contains("> Hi")
    );
    let listed = client.ask("tools/list", json!({}));
    let mut properties = listed["tools"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|tool| tool["inputSchema"]["properties"].as_object().unwrap());
    assert!(properties.all(|(_, property)| property["type"].is_string()));
}

#[test]
fn two_calls_lead_to_a_word_in_a_long_tool_result() {
    let (scratch, filler) = (Scratch::default(), "a line of a file\n".repeat(5000));
    scratch.write("s.jsonl", made::claude_code("s", 1, &format!("{filler}quince jelly\n{filler}")));
    add(&scratch, "s.jsonl");
    let calls = [("search_chats", json!({"query": "quinces"})), ("read_chat", json!({"id": "s", "query": "quinces"}))];
    let [found, read] = &answers(&scratch, &calls)[..] else { panic!("two answers") };
    assert!(found.contains(r#"has "quince" for "quinces""#) && found.contains("in message 1"), "{found}");
    assert!(read.contains("Message 1, assistant") && read.contains("> quince jelly") && read.len() < 5000, "{read}");
}
