//! Invented exports in the shape of real ones: mostly metadata and tool output, around prose, code and tables.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use chatsift_core::Timestamp;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const WORDS: &str = "the a of to and in is that for it with as on be you can this are by or your from if will not each \
    value function data file table query index stream buffer thread memory error result option parser window message \
    first then when because however usually example **important** `config` \"quoted\" café 模型 — 42 2026";

/// Different conversations, which then repeat under new ids.
const VARIETY: u64 = 200;
const ID: &str = "@ID@";

#[derive(Clone, Copy)]
pub enum Service {
    ChatGpt,
    Claude,
}

/// A seeded source of text.
pub struct Writer {
    state: u64,
    words: Vec<&'static str>,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, words: WORDS.split(' ').collect() }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % limit
    }

    /// One word in six is rare, so that a search index has a vocabulary to build.
    pub fn prose(&mut self, words: usize) -> String {
        let mut word = |_| match self.below(self.words.len() * 6 / 5) {
            common if common < self.words.len() => self.words[common].to_owned(),
            _ => format!("term{}", self.below(20_000)),
        };
        (0..words).map(&mut word).collect::<Vec<_>>().join(" ") + "."
    }

    pub fn answer(&mut self) -> String {
        let blocks = 2 + self.below(8);
        let mut block = |_| match self.below(14) {
            0 | 1 => format!(
                "```python\n{}```",
                format!("def step_{}(rows):\n    return sum(row[\"n\"] for row in rows)\n", self.below(99)).repeat(4)
            ),
            2 => format!("| Name | Note |\n|---|---|{}", format!("\n| `a` | {} |", self.prose(5)).repeat(4)),
            3..=5 => format!("### {}\n\n- {}\n- {}", self.prose(3), self.prose(14), self.prose(14)),
            _ => self.prose(45),
        };
        (0..blocks).map(&mut block).collect::<Vec<_>>().join("\n\n")
    }

    fn uuid(&mut self) -> String {
        format!("{:08x}-0000-4000-8000-{:012x}", self.below(1 << 31), self.below(1 << 31))
    }

    fn chatgpt(&mut self, exchanges: usize) -> Value {
        let mut nodes = serde_json::Map::new();
        let mut parent = Value::Null;
        for _ in 0..exchanges {
            let mut turns = vec![("user", self.prose(25), json!([]))];
            if self.below(3) == 0 {
                let marker = "\u{e200}cite\u{e202}turn0search1\u{e201}";
                let page =
                    json!({"title": self.prose(5), "url": "https://example.org/page", "snippet": self.prose(60)});
                let reference = json!({"type": "grouped_webpages", "matched_text": marker, "items": [page]});
                turns.push(("tool", self.prose(900), json!([])));
                turns.push((
                    "assistant",
                    format!("{} {marker}\n\n{}", self.prose(20), self.answer()),
                    json!([reference]),
                ));
            } else {
                turns.push(("assistant", self.answer(), json!([])));
            }
            for (role, text, references) in turns {
                let id = self.uuid();
                let metadata = json!({"model_slug": "gpt-5", "default_model_slug": "auto", "request_id": self.uuid(),
                    "parent_id": parent, "finish_details": {"type": "stop", "stop_tokens": [200_002]}, "is_complete": true,
                    "timestamp_": "absolute", "message_type": null, "citations": [], "content_references": references});
                let message = json!({"id": id, "author": {"role": role, "name": null, "metadata": {}},
                    "create_time": 1_760_000_000.25 + nodes.len() as f64, "update_time": null, "end_turn": true,
                    "content": {"content_type": "text", "parts": [text]}, "status": "finished_successfully",
                    "weight": 1.0, "metadata": metadata, "recipient": "all", "channel": null});
                if let Some(above) = parent.as_str().and_then(|parent| nodes.get_mut(parent)) {
                    above["children"] = json!([id]);
                }
                nodes.insert(id.clone(), json!({"id": id, "message": message, "parent": parent, "children": []}));
                parent = id.into();
            }
        }
        let created = 1_700_000_000 + self.below(60_000_000);
        json!({"id": ID, "conversation_id": ID, "title": self.prose(4), "create_time": created,
            "update_time": 1_770_000_000, "current_node": parent, "mapping": nodes})
    }

    fn agent_exchange(&mut self) -> Vec<Value> {
        let reply = |id: String, block: Value| {
            let usage = json!({"input_tokens": 900, "output_tokens": 80});
            json!({"role": "assistant", "id": id, "model": "claude-x", "usage": usage, "content": [block]})
        };
        let mut messages = vec![json!({"role": "user", "content": self.prose(25)})];
        for _ in 0..4 + self.below(16) {
            let (call, input) = (self.uuid(), json!({"command": format!("grep -rn term{} src", self.below(20_000))}));
            messages.push(reply(self.uuid(), json!({"type": "tool_use", "id": call, "name": "Bash", "input": input})));
            let lines: Vec<_> = (0..self.below(240)).map(|_| self.prose(10)).collect();
            let result = json!({"type": "tool_result", "tool_use_id": call, "content": lines.join("\n")});
            messages.push(json!({"role": "user", "content": [result]}));
        }
        messages.push(reply(self.uuid(), json!({"type": "text", "text": self.answer()})));
        messages
    }

    fn claude(&mut self, exchanges: usize) -> Value {
        let mut message = |turn: usize| {
            let time = format!("2026-03-01T10:{:02}:00.000000Z", turn % 60);
            let (sender, text) =
                if turn.is_multiple_of(2) { ("human", self.prose(25)) } else { ("assistant", self.answer()) };
            let mut blocks = vec![
                json!({"type": "text", "text": text, "citations": [], "start_timestamp": time, "stop_timestamp": time}),
            ];
            if turn % 6 == 1 {
                blocks.insert(0, json!({"type": "thinking", "thinking": self.prose(120), "summaries": []}));
                blocks
                    .insert(1, json!({"type": "tool_result", "content": [{"type": "text", "text": self.prose(900)}]}));
            }
            json!({"uuid": self.uuid(), "sender": sender, "text": text, "content": blocks, "created_at": time,
                "updated_at": time, "attachments": [], "files": []})
        };
        let messages: Vec<_> = (0..exchanges * 2).map(&mut message).collect();
        let time = "2026-03-01T10:00:00Z";
        json!({"uuid": ID, "name": self.prose(4), "created_at": time, "updated_at": time, "chat_messages": messages})
    }
}

/// Conversations as JSON, until they add up to `megabytes`.
fn conversations(service: Service, megabytes: usize) -> impl Iterator<Item = String> {
    let pattern = |seed| {
        let mut writer = Writer::new(seed);
        let exchanges = 1 + writer.below(9);
        match service {
            Service::ChatGpt => writer.chatgpt(exchanges).to_string(),
            Service::Claude => writer.claude(exchanges).to_string(),
        }
    };
    let patterns: Vec<_> = (0..VARIETY).map(pattern).collect();
    let mut bytes = 0;
    (0..).map_while(move |number: usize| {
        let conversation = patterns[number % patterns.len()].replace(ID, &format!("chat-{number}"));
        bytes += conversation.len();
        (bytes <= megabytes * 1_000_000).then_some(conversation)
    })
}

fn write_array(service: Service, megabytes: usize, mut output: impl Write) -> io::Result<()> {
    for (number, conversation) in conversations(service, megabytes).enumerate() {
        write!(output, "{}{conversation}", if number == 0 { "[" } else { "," })?;
    }
    output.write_all(b"]").and_then(|()| output.flush())
}

pub fn file(path: &Path, service: Service, megabytes: usize) -> io::Result<()> {
    write_array(service, megabytes, BufWriter::new(File::create(path)?))
}

/// A ChatGPT export of so many conversations.
#[cfg(feature = "window")]
pub fn chats(path: &Path, count: usize) -> io::Result<()> {
    let chats: Vec<_> = conversations(Service::ChatGpt, 1000).take(count).collect();
    fs::write(path, format!("[{}]", chats.join(",")))
}

pub fn folder(path: &Path, megabytes: usize) -> io::Result<()> {
    fs::create_dir(path)?;
    let mut numbered = conversations(Service::ChatGpt, megabytes).enumerate();
    numbered.try_for_each(|(number, conversation)| fs::write(path.join(format!("{number:06}.json")), conversation))
}

/// A ChatGPT export, behind `media_bytes` of video.
pub fn zip(path: &Path, megabytes: usize, media_bytes: u64) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?));
    let options = SimpleFileOptions::default().large_file(true);
    zip.start_file("file_0001.dat", options.compression_method(CompressionMethod::Stored))?;
    io::copy(&mut io::Read::take(io::repeat(0), media_bytes), &mut zip)?;
    zip.start_file("conversations.json", options)?;
    write_array(Service::ChatGpt, megabytes, &mut zip)?;
    zip.finish()?.flush()
}

/// One conversation of about 5,000 messages.
#[cfg(feature = "window")]
pub fn long_chat(path: &Path) -> io::Result<()> {
    fs::write(path, Writer::new(1).chatgpt(2500).to_string())
}

pub fn session_id(session: u64) -> String {
    Writer::new(session).uuid()
}

/// A Claude Code log of about `bytes`. For each prompt the agent runs some commands, whose output is most of the log.
pub fn log(path: &Path, session: u64, bytes: usize) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut output = BufWriter::new(File::create(path)?);
    let (mut writer, session) = (Writer::new(session), session_id(session));
    let (mut parent, mut written, mut seconds) = (Value::Null, 0, 0);
    while written < bytes {
        for message in writer.agent_exchange() {
            let time = Timestamp::from_timestamp(1_770_000_000 + seconds, 0);
            let id = json!(writer.uuid());
            let line = json!({"parentUuid": parent, "isSidechain": false, "userType": "external", "cwd": "/home/ann/shop",
                "sessionId": session, "version": "2.1.0", "type": message["role"], "message": message, "uuid": id,
                "timestamp": time});
            let line = format!("{line}\n");
            output.write_all(line.as_bytes())?;
            (parent, written, seconds) = (id, written + line.len(), seconds + 1);
        }
    }
    output.flush()
}
