//! A document on one line, byte for byte as serde would write it. Escaping text is most of the work, and serde does
//! that a byte at a time.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use serde::Serialize;

use super::{Document, INFALLIBLE, Message, document};
use crate::json_text::copy_plain;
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
        if !text.is_empty() {
            dispatch!(Level::new(), simd => self.escape_with(simd, text));
        }
        self
    }

    #[inline(always)]
    fn escape_with(&mut self, simd: impl Simd, text: &str) {
        let mut rest = text.as_bytes();
        while let [special, after @ ..] = &rest[copy_plain(simd, rest, &mut self.0)..] {
            match special {
                b'\n' => self.raw(r"\n"),
                b'"' => self.raw(r#"\""#),
                b'\\' => self.raw(r"\\"),
                b'\t' => self.raw(r"\t"),
                b'\r' => self.raw(r"\r"),
                0x08 => self.raw(r"\b"),
                0x0c => self.raw(r"\f"),
                control => self.raw(&format!(r"\u{control:04x}")),
            };
            rest = after;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Role, Timestamp};

    proptest! {
        #![proptest_config(crate::properties::seeded(200))]

        #[test]
        fn it_is_what_serde_writes(text in r"([a-z ]{0,20}[\x00-\x7f]é?){0,8}", details: bool) {
            let content = format!("> **Thinking**\n>\n> Hm\n\n{text}\n\n```sh\n{text}\n```\n\n```\n```\n\n![a](b)");
            let created_at = Timestamp::from_timestamp(1, 0);
            let reply = crate::Message { created_at, model: Some(text.clone()), ..crate::Message::new(Role::Assistant, content) };
            let messages = vec![crate::Message::new(Role::User, &text), reply];
            let conversation = Conversation { id: Some(text.clone()), title: text, created_at, messages, ..Default::default() };
            let options = WriteOptions { details, ..Default::default() };
            let by_serde = serde_json::to_string(&document(&conversation, &options)).unwrap() + "\n";
            prop_assert_eq!(String::from_utf8(line(&conversation, &options)).unwrap(), by_serde);
        }
    }
}
