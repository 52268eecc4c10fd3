//! A program written against the library as released. It must go on compiling and passing, unchanged.
#![allow(clippy::assertions_on_constants)]
use std::ops::ControlFlow;

use chatsift_core::*;

const CHAT: &str = r#"[{"role": "user", "content": "How many lines?"},
    {"role": "assistant", "content": "Try:\n\n~~~sh\nwc -l notes.txt\n~~~\n\n|a|b|\n|-|-|\n|1|2|\n\n![x](y.png)"}]"#;

fn describe(role: Role, segment: &Segment<'_>) -> String {
    let who = match role {
        Role::User => "user",
        Role::Assistant => "assistant",
    };
    let what = match segment {
        Segment::Text { text } => (*text).to_owned(),
        Segment::Thinking { text } => text.clone(),
        Segment::Code { language, text } => format!("{}:{text}", language.as_deref().unwrap_or("")),
        Segment::Image { url, alt, caption } => format!("{url}:{alt}:{caption:?}"),
        Segment::Table { headers, rows } => format!("{}:{}", headers.join(","), rows[0].join(",")),
    };
    format!("{who} {} {what}", segment.kind().as_str())
}

fn main() -> Result<(), Error> {
    let mut options = ReadOptions::default();
    options.branches = Branches::All;
    options.reader = Reader::by_id("messages");
    options.keep_copies = true;
    options.progress = Progress::default();
    let inputs = Inputs::open([Input::text("paste", CHAT)]);
    let (conversations, account) = inputs.read_all(&options);
    assert!(account.errors.is_empty() && account.read == 1 && account.notices().iter().count() == 0);
    assert_eq!((account.readers[0].id, account.readers[0].family), ("messages", Family::Data));

    let chat: &Conversation = &conversations[0];
    let described: Vec<_> = chat
        .messages
        .iter()
        .flat_map(|m| m.segments().iter().map(|s| describe(m.role, s)).collect::<Vec<_>>())
        .collect();
    assert_eq!(
        described,
        [
            "user text How many lines?",
            "assistant text Try:",
            "assistant code sh:wc -l notes.txt",
            "assistant table a,b:1,2",
            "assistant image y.png:x:None"
        ]
    );
    assert!(
        chat.identity().is_none()
            && chat.picture("y.png").is_none()
            && chat.branch.is_none()
            && chat.preamble.is_none()
    );
    let _: [SegmentType; 5] = SegmentType::ALL;

    let mut filter = Filter::default();
    filter.search = Search::new("MANY LINES");
    assert!(filter.accepts(chat));
    filter.search = Search::new("lines many");
    assert!(!filter.accepts(chat));
    let mut selection = Selection::default();
    selection.dropped = vec![SegmentType::Image, SegmentType::Table];
    selection.role = Some(Role::Assistant);
    selection.messages = Some(vec![1..=1]);

    let mut write = WriteOptions::default();
    write.details = true;
    write.images = Images::Keep;
    write.exported_at = chrono::DateTime::UNIX_EPOCH;
    let mut own = Conversation::default();
    own.title = "Mine".into();
    own.messages.push(Message::new(Role::User, "Hi"));
    assert!(
        to_json(&own, &write).contains(SCHEMA)
            && to_html(&own, &write).contains("Hi")
            && json_schema().contains("contents")
    );
    assert_eq!(file_stem(&own), "Mine");

    let path = std::env::temp_dir().join(format!("released-{}.jsonl", std::process::id()));
    let format = Format::of_extension("jsonl").filter(|format| format.holds_many() && Format::ALL.contains(format));
    let mut saver = Saver::new(format.expect("jsonl"), write, Destination::File(path.clone()), inputs.paths())?;
    let encoder: Encoder = saver.encoder();
    inputs.read(
        &options,
        |chat| Some(encoder.encode(selection.apply(chat)?)),
        |encoded: Encoded| saver.add(encoded).map_or(ControlFlow::Break(()), ControlFlow::Continue),
    );
    let saved: Saved = saver.finish()?;
    let text = std::fs::read_to_string(&path).expect("the file was written");
    std::fs::remove_file(path).ok();
    assert!(saved.conversations == 1 && text.contains(r#""message_count":1"#) && !text.contains("y.png"));

    let (_, account) = Inputs::open([Input::text("empty", " ")]).read_all(&ReadOptions::default());
    assert_eq!(account.errors[0].kind, ErrorKind::Empty);
    assert!(limits::CONVERSATION_BYTES >= 256 << 20);
    Ok(())
}
