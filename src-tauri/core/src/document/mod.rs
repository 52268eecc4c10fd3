//! A message as people read it. It is parsed once, into the blocks from which the preview and every document are made.

mod addresses;
mod builder;
pub(crate) mod direction;
pub(crate) mod highlight;
mod html;
mod mask;
pub(crate) mod maths;
pub(crate) mod picture;
mod prose;
#[cfg(test)]
mod tests;
mod tree;
mod typed;
pub(crate) mod xml;

use std::borrow::Cow;

pub use addresses::is_web_address;
pub(crate) use addresses::{address, link_target};
use builder::Builder;
pub(crate) use html::STYLE;
pub use html::{Renderer, escape};
pub(crate) use mask::formulas;
pub(crate) use prose::is_drawn_tag;
pub(crate) use tree::*;
pub(crate) use typed::{is_attachment, is_typed_tag};

use crate::markdown::segments::Piece;
use crate::{Conversation, Message, Role};

/// A message's blocks, in reading order.
pub(crate) fn blocks(chat: &Conversation, message: &Message) -> Vec<Block> {
    let mut pieces = message.pieces();
    if message.role == Role::User {
        // Without its piece, a tag stays in its sentence.
        pieces.retain(|piece| !is_typed_tag(chat, &message.content, piece));
    }
    blocks_of(chat, message, &pieces)
}

fn blocks_of(chat: &Conversation, message: &Message, pieces: &[Piece<'_>]) -> Vec<Block> {
    let build = |read: &dyn Fn(&mut Builder)| {
        let mut builder = Builder::with_room_for(&message.content);
        read(&mut builder);
        builder.finish()
    };
    let content = &message.content;
    // The parser's offset iterator has panicked on odd input; the reply is then shown as it was written.
    let as_reply = || std::panic::catch_unwind(|| build(&|builder| prose::read(builder, content, pieces))).ok();
    let reply = (message.role == Role::Assistant).then(as_reply);
    let mut blocks = reply.flatten().unwrap_or_else(|| build(&|builder| typed::read(builder, chat, content, pieces)));
    direction::settle(&mut blocks, content);
    blocks
}

/// A table cell's words, without their look.
pub(crate) fn plain_cell(cell: &str) -> String {
    plain_text(&prose::cell(cell, &prose::Definitions::default()))
}

/// Shows control characters as their Unicode pictures. XML forbids them, and a terminal would obey them.
pub fn printable(text: &str) -> Cow<'_, str> {
    let picture = |c: char| match c {
        '\n' | '\t' => None,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)),
        '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    };
    let may_start_one = |byte: u8| {
        ((byte < b' ') & (byte != b'\n') & (byte != b'\t')) | (byte == 0x7f) | (byte == 0xc2) | (byte == 0xef)
    };
    if has_byte(text, may_start_one) && text.chars().any(|c| picture(c).is_some()) {
        text.chars().map(|c| picture(c).unwrap_or(c)).collect()
    } else {
        text.into()
    }
}

/// Tests whole blocks without an early end, which the compiler turns into vector instructions. The last block overlaps
/// the one before it.
#[inline]
fn has_byte(text: &str, is_sought: impl Fn(u8) -> bool) -> bool {
    let (bytes, is_in) = (text.as_bytes(), |block: &[u8; 16]| block.iter().fold(false, |has, it| has | is_sought(*it)));
    match bytes.last_chunk() {
        Some(last) => bytes.as_chunks().0.iter().any(is_in) || is_in(last),
        None => bytes.iter().copied().any(&is_sought),
    }
}

/// Appends text to HTML or XML.
fn push_text(markup: &mut String, text: &str) {
    let mut copied = 0;
    for at in memchr::memchr3_iter(b'&', b'<', b'>', text.as_bytes()) {
        let entity = match text.as_bytes()[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            _ => "&gt;",
        };
        markup.extend([&text[copied..at], entity]);
        copied = at + 1;
    }
    markup.push_str(&text[copied..]);
}
