//! The same invented chats in each kind of input.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use chatsift_core::Timestamp;
use chatsift_tests::made;
use serde_json::{Value, json};

use crate::exports::Writer;

const EXCHANGES: usize = 5;

pub struct Chat {
    id: String,
    exchanges: Vec<Exchange>,
}

struct Exchange {
    time: Timestamp,
    prompt: String,
    reply: String,
    /// A reply as a page has it.
    html: String,
}

/// Writes chats into an empty folder, and gives the file or the folder to read.
pub type Write = fn(&[Chat], &Path) -> io::Result<PathBuf>;

pub const KINDS: [(&str, Write); 14] = [
    ("ChatGPT export", chatgpt),
    ("Claude export", |chats, folder| one_file(folder, "conversations.json", array(chats.iter().map(claude)))),
    ("Gemini Takeout, as JSON", takeout_json),
    ("Gemini Takeout, as HTML", takeout_html),
    ("Copilot CSV", copilot),
    ("CSV of no known format", unknown_csv),
    ("JSON of no known format", unknown_json),
    ("Claude Code logs", claude_code),
    ("Codex logs", |chats, folder| a_file_each(chats, folder, "jsonl", codex)),
    ("Gemini CLI logs", |chats, folder| a_file_each(chats, folder, "jsonl", gemini_cli)),
    ("pages of a known site", |chats, folder| {
        a_file_each(chats, folder, "html", |chat| page(chat, "data-message-author-role", ["user", "assistant"]))
    }),
    ("pages of no known site", |chats, folder| {
        a_file_each(chats, folder, "html", |chat| page(chat, "class", ["message user", "message bot"]))
    }),
    ("transcripts", |chats, folder| a_file_each(chats, folder, "txt", transcript)),
    ("a small ChatGPT file for each exchange", small_files),
];

pub fn chats(count: usize) -> Vec<Chat> {
    let mut writer = Writer::new(1);
    let mut exchange = |number: usize| Exchange {
        time: Timestamp::from_timestamp(1_770_000_000 + 61 * number as i64, 0).unwrap_or_default(),
        prompt: writer.prose(25),
        reply: writer.answer(),
        html: format!(
            "<h3>{}</h3><p>{}</p><p>{} <b>Note</b></p><ul><li>{}</li></ul><pre><code>return {number}</code></pre>\
             <table><tr><th>Name</th></tr><tr><td>{number}</td></tr></table>",
            writer.prose(3),
            writer.prose(45),
            writer.prose(45),
            writer.prose(14),
        )
        .replace(['*', '`'], ""),
    };
    let chat = |number| Chat {
        id: format!("c{number}"),
        exchanges: (number * EXCHANGES..).take(EXCHANGES).map(&mut exchange).collect(),
    };
    (0..count).map(chat).collect()
}

impl Chat {
    /// Each message with its time, and with the first of `roles` for a prompt or the second for a reply.
    fn messages<T: Copy>(&self, roles: [T; 2]) -> impl Iterator<Item = (T, &str, Timestamp)> {
        self.exchanges.iter().flat_map(move |it| [(roles[0], &*it.prompt, it.time), (roles[1], &*it.reply, it.time)])
    }
}

fn exchanges(chats: &[Chat]) -> impl DoubleEndedIterator<Item = (&str, &Exchange)> {
    chats.iter().flat_map(|chat| chat.exchanges.iter().map(|exchange| (&*chat.id, exchange)))
}

fn one_file(folder: &Path, name: &str, text: String) -> io::Result<PathBuf> {
    fs::write(folder.join(name), text).map(|()| folder.join(name))
}

fn a_file_each(chats: &[Chat], folder: &Path, extension: &str, text: fn(&Chat) -> String) -> io::Result<PathBuf> {
    chats.iter().try_for_each(|chat| fs::write(folder.join(format!("{}.{extension}", chat.id)), text(chat)))?;
    Ok(folder.to_owned())
}

fn array(values: impl Iterator<Item = Value>) -> String {
    Value::from_iter(values).to_string()
}

fn lines(values: impl Iterator<Item = Value>) -> String {
    values.map(|value| format!("{value}\n")).collect()
}

fn row(cells: [&str; 4]) -> String {
    cells.map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).join(",") + "\r\n"
}

pub fn chatgpt(chats: &[Chat], folder: &Path) -> io::Result<PathBuf> {
    let record = |chat: &Chat| {
        let texts: Vec<_> = chat.messages([(); 2]).map(|(_, text, _)| text).collect();
        made::chatgpt(&chat.id, &format!("Chat {}", chat.id), &texts)
    };
    one_file(folder, "conversations.json", array(chats.iter().map(record)))
}

fn small_files(chats: &[Chat], folder: &Path) -> io::Result<PathBuf> {
    for (number, (_, exchange)) in exchanges(chats).enumerate() {
        let chat = made::chatgpt(&format!("c{number}"), "Chat", &[&exchange.prompt, "Yes."]);
        fs::write(folder.join(format!("{number}.json")), chat.to_string())?;
    }
    Ok(folder.to_owned())
}

fn claude(chat: &Chat) -> Value {
    let message = |(index, (sender, text, time))| {
        json!({"uuid": format!("{}-{index}", chat.id), "sender": sender, "created_at": time,
            "content": [{"type": "text", "text": text}]})
    };
    let messages: Vec<_> = chat.messages(["human", "assistant"]).enumerate().map(message).collect();
    json!({"uuid": chat.id, "name": "Chat", "chat_messages": messages})
}

fn takeout_json(chats: &[Chat], folder: &Path) -> io::Result<PathBuf> {
    let activity = |(chat, Exchange { time, prompt, html, .. }): (&str, &Exchange)| {
        json!({"header": "Gemini Apps", "title": format!("Prompted {prompt}"), "time": time, "products": ["Gemini Apps"],
            "details": [{"url": format!("https://gemini.google.com/app/{chat}")}], "safeHtmlItem": [{"html": html}]})
    };
    one_file(folder, "MyActivity.json", array(exchanges(chats).rev().map(activity)))
}

fn takeout_html(chats: &[Chat], folder: &Path) -> io::Result<PathBuf> {
    let cell = |(chat, Exchange { time, prompt, html, .. }): (&str, &Exchange)| {
        format!(
            "<div class='outer-cell'><p class='mdl-typography--title'>Gemini Apps<br></p>\
             <div class='content-cell'>Prompted {prompt}<br>{} UTC<br>{html}</div>\
             <div class='content-cell mdl-typography--caption'><a href='https://gemini.google.com/app/{chat}'>Chat</a>\
             </div></div>",
            time.format("%b %-d, %Y, %-I:%M:%S %p"),
        )
    };
    let cells: String = exchanges(chats).rev().map(cell).collect();
    one_file(folder, "MyActivity.html", format!("<html><body>{cells}</body></html>"))
}

fn copilot(chats: &[Chat], folder: &Path) -> io::Result<PathBuf> {
    let rows = exchanges(chats).rev().flat_map(|(chat, Exchange { time, prompt, reply, .. })| {
        let time = time.format("%FT%T").to_string();
        [row([chat, &time, "AI", reply]), row([chat, &time, "Human", prompt])]
    });
    one_file(folder, "copilot.csv", row(["Conversation", "Time", "Author", "Message"]) + &rows.collect::<String>())
}

fn unknown_csv(chats: &[Chat], folder: &Path) -> io::Result<PathBuf> {
    let rows = exchanges(chats).map(|(chat, it)| row([chat, &it.time.to_rfc3339(), &it.prompt, &it.reply]));
    let header = row(["session_id", "timestamp", "user_input", "bot_response"]);
    one_file(folder, "log.csv", header + &rows.collect::<String>())
}

fn unknown_json(chats: &[Chat], folder: &Path) -> io::Result<PathBuf> {
    let member = |chat: &Chat| {
        let messages = chat.messages(["user", "bot"]).map(|(sender, text, _)| json!({"sender": sender, "text": text}));
        (format!("chat-{}", chat.id), Value::from_iter(messages))
    };
    one_file(folder, "chats.json", Value::from_iter(chats.iter().map(member)).to_string())
}

/// The agent writes a file before each reply.
pub fn claude_code(chats: &[Chat], folder: &Path) -> io::Result<PathBuf> {
    a_file_each(chats, folder, "jsonl", |chat| {
        let steps = chat.exchanges.iter().enumerate().flat_map(|(turn, Exchange { time, prompt, reply, html })| {
            let (call, input) = (format!("call-{turn}"), json!({"file_path": format!("{turn}.html"), "content": html}));
            let steps = [
                ("user", json!(prompt)),
                ("assistant", json!([{"type": "tool_use", "id": call, "name": "Write", "input": input}])),
                ("user", json!([{"type": "tool_result", "tool_use_id": call, "content": "Written."}])),
                ("assistant", json!([{"type": "text", "text": reply}])),
            ];
            steps.map(|step| (step, time))
        });
        let id = |index: usize| format!("{}-{index}", chat.id);
        lines(steps.enumerate().map(|(index, ((role, content), time))| {
            json!({"parentUuid": index.checked_sub(1).map(id), "sessionId": chat.id, "cwd": "/home/ann/shop", "type": role,
                "uuid": id(index), "timestamp": time, "message": {"role": role, "content": content}})
        }))
    })
}

fn codex(chat: &Chat) -> String {
    let header = json!({"type": "session_meta", "payload": {"id": chat.id, "cwd": "/home/ann/shop"}});
    let names = [["user", "input_text", "user_message"], ["assistant", "output_text", "agent_message"]];
    let events = chat.messages(names).flat_map(|([role, block, event], text, time)| {
        let item = json!({"type": "message", "role": role, "content": [{"type": block, "text": text}]});
        [
            json!({"timestamp": time, "type": "response_item", "payload": item}),
            json!({"timestamp": time, "type": "event_msg", "payload": {"type": event, "message": text}}),
        ]
    });
    lines([header].into_iter().chain(events))
}

fn gemini_cli(chat: &Chat) -> String {
    let header = json!({"sessionId": chat.id, "projectHash": "ab", "kind": "main"});
    let message = |(index, (kind, text, time))| json!({"id": index, "timestamp": time, "type": kind, "content": text});
    lines([header].into_iter().chain(chat.messages(["user", "gemini"]).enumerate().map(message)))
}

fn page(chat: &Chat, attribute: &str, [user, assistant]: [&str; 2]) -> String {
    let exchange = |Exchange { prompt, html, .. }: &Exchange| {
        format!("<div {attribute}='{user}'>{prompt}</div><div {attribute}='{assistant}'>{html}</div>")
    };
    let turns: String = chat.exchanges.iter().map(exchange).collect();
    format!("<html><head><title>Chat</title></head><body><main>{turns}</main></body></html>")
}

fn transcript(chat: &Chat) -> String {
    chat.messages(["User", "Assistant"]).map(|(label, text, _)| format!("{label}: {text}\n\n")).collect()
}
