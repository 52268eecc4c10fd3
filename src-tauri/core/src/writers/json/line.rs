//! A document on one line, byte for byte as serde would write it. Escaping text is most of the work, and serde does
//! that a byte at a time.

use std::ops::Range;

use serde::Serialize;

use super::{Document, INFALLIBLE, Message, document};
use crate::json_text;
use crate::markdown::segments::Piece;
use crate::{Conversation, Segment, WriteOptions};

pub(crate) fn line(conversation: &Conversation, options: &WriteOptions) -> Vec<u8> {
    // Each message stands twice, with some escapes and keys.
    let expected: usize = conversation.messages.iter().map(|message| message.content.len() * 9 / 4 + 128).sum();
    let mut line = Line(Vec::with_capacity(expected + 512));
    line.document(&document(conversation, options));
    line.0
}

struct Line(Vec<u8>);

impl Line {
    fn document(&mut self, document: &Document<'_>) {
        let Document { schema, site, title, url, exported_at, content_format, message_count, messages, id, created_at } =
            document;
        self.raw(r#"{"schema":"#).text(schema).raw(r#","site":"#).text(site);
        self.raw(r#","title":"#).text(title).raw(r#","url":"#).text(url);
        self.raw(r#","exported_at":"#).value(exported_at).raw(r#","content_format":"#).text(content_format);
        self.raw(r#","message_count":"#).value(message_count).raw(r#","messages":"#).list(messages, Self::message);
        self.if_known(r#","id":"#, id).if_known(r#","created_at":"#, created_at).raw("}\n");
    }

    fn message(&mut self, Message { index, role, content, contents, created_at, model }: &Message<'_>) {
        self.raw(r#"{"index":"#).value(index).raw(r#","role":"#).value(role);
        let pieces = contents.pieces();
        let mut escaped_texts = self.raw(r#","content":"#).content(content, &pieces).into_iter();
        self.raw(r#","contents":"#).list(&pieces, |line, piece| line.segment(&piece.segment, &mut escaped_texts));
        self.if_known(r#","created_at":"#, created_at).if_known(r#","model":"#, model).raw("}");
    }

    /// Says where the text segments now stand. They repeat the content, and need not be escaped again.
    fn content(&mut self, content: &str, pieces: &[Piece<'_>]) -> Vec<Range<usize>> {
        let (mut escaped_texts, mut written) = (Vec::new(), 0);
        self.raw("\"");
        for Piece { source, .. } in pieces.iter().filter(|piece| matches!(piece.segment, Segment::Text { .. })) {
            let start = self.escaped(&content[written..source.start]).0.len();
            escaped_texts.push(start..self.escaped(&content[source.clone()]).0.len());
            written = source.end;
        }
        self.escaped(&content[written..]).raw("\"");
        escaped_texts
    }

    fn segment(&mut self, segment: &Segment<'_>, escaped_texts: &mut impl Iterator<Item = Range<usize>>) {
        match segment {
            Segment::Text { .. } => {
                self.raw(r#"{"type":"text","text":""#).0.extend_from_within(escaped_texts.next().unwrap_or_default());
                self.raw(r#""}"#)
            }
            Segment::Thinking { text } => self.raw(r#"{"type":"thinking","text":"#).text(text).raw("}"),
            Segment::Code { language, text } => self
                .raw(r#"{"type":"code""#)
                .if_known(r#","language":"#, language)
                .raw(r#","text":"#)
                .text(text)
                .raw("}"),
            rarer => self.value(rarer),
        };
    }

    #[inline(always)]
    fn raw(&mut self, json: &str) -> &mut Self {
        self.0.extend_from_slice(json.as_bytes());
        self
    }

    fn value(&mut self, value: &impl Serialize) -> &mut Self {
        serde_json::to_writer(&mut self.0, value).expect(INFALLIBLE);
        self
    }

    fn if_known(&mut self, key: &str, value: &Option<impl Serialize>) -> &mut Self {
        if value.is_some() { self.raw(key).value(value) } else { self }
    }

    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) -> &mut Self {
        self.raw("[");
        for (index, item) in items.iter().enumerate() {
            write(self.raw(if index == 0 { "" } else { "," }), item);
        }
        self.raw("]")
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.raw("\"").escaped(text).raw("\"")
    }

    fn escaped(&mut self, text: &str) -> &mut Self {
        json_text::push_escaped(&mut self.0, text);
        self
    }
}
