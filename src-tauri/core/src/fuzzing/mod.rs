//! What the fuzzers in `tests/fuzz` run. A panic is a find, also one that the program would catch.

pub mod chats;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::document::Renderer;
use crate::input::json::{Layout, Raw, Splitter, quick};
use crate::model::{Node, Part, Speaker, Tree};
use crate::{
    Chats, Conversation, Format, Input, Inputs, Message, Notices, Role, Segment, WriteOptions, markdown, writers,
};

/// Any bytes come to an end in every layout, and a valid array gives the parser's elements.
pub fn splitter(bytes: &[u8]) {
    let records = |layout| {
        let mut splitter = Splitter::new(bytes, layout, &|record| record.len() > 8);
        std::iter::from_fn(|| Some(splitter.next_record()?.map(<[u8]>::to_vec).ok())).collect::<Vec<_>>()
    };
    let [array, ..] = [Layout::Array, Layout::Values, Layout::Wrapped, Layout::After("data = ")].map(records);
    if let Ok(elements) = serde_json::from_slice::<Vec<&RawValue>>(bytes) {
        assert!(array.iter().map(Option::as_deref).eq(elements.iter().map(|raw| Some(raw.get().as_bytes()))));
    }
}

/// What the quick parser accepts, serde_json accepts too, with the same result.
pub fn quick_json(text: &str) {
    if let Some(raw) = quick::parse::<Raw<'_>>(text) {
        assert_eq!(serde_json::from_str(text).ok().map(Raw::json), Some(raw.json()));
        // Only now is the depth known to be small.
        assert_eq!(quick::parse::<Value>(text), serde_json::from_str(text).ok());
    }
}

/// Any Markdown gives well-formed segments, which every document can show.
pub fn segmenter(text: &str) {
    let message = Message::new(Role::Assistant, markdown::trim(&markdown::unix_lines(text)));
    let conversation = Conversation { messages: vec![message], ..Conversation::default() };
    for (segment, html) in Renderer::new(&conversation).message(&conversation.messages[0]) {
        assert!(!html.contains("<script"));
        // The stand-in for a formula may come out only if it went in, as itself or as an entity.
        assert!(!html.contains('\u{fdd0}') || text.contains('\u{fdd0}') || text.contains("&#"));
        if let Segment::Table { headers, rows } = segment {
            assert!(rows.iter().all(|row| row.len() == headers.len()));
        }
    }
    let parts = vec![Part::Text(conversation.messages[0].content.clone())];
    let chats = [Tree { nodes: vec![Node { parts, ..Node::new(Speaker::Assistant, None) }], ..Tree::default() }];
    for format in Format::ALL.iter().filter(|format| format.is_document()) {
        assert!(writers::write(*format, &chats, &WriteOptions::default(), &mut Notices::default()).is_ok());
    }
}

/// Any input gives an error or messages that keep the contract, and its tool calls can be drawn and replayed.
pub fn readers(bytes: &[u8]) {
    let input = Input::Bytes { name: "input".to_owned(), bytes: bytes.into() };
    for tree in Chats::from(Inputs::open([input])).into_iter().flatten() {
        for Message { content, .. } in tree.conversation().messages {
            assert!(!markdown::is_blank(&content) && !content.contains('\r'));
        }
        for format in [Format::Files, Format::Messages, Format::Parquet, Format::OpenWebui, Format::Txt] {
            let (trees, options) = (std::slice::from_ref(&tree), WriteOptions::default());
            assert!(writers::write(format, trees, &options, &mut Notices::default()).is_ok());
        }
    }
}
