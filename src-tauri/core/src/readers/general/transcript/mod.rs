//! Chats as text: copied pages, browser exporters' Markdown, programs' logs and hand-made files.
//!
//! Most open each turn with a label. [`labels`] decides which lines those are, and [`labelled`] writes the messages
//! between them, without [`scaffolding`], the [`top`] of the text and what was [`copied`] from a page's buttons.
//! [`clipper`] and [`exchanges`] read three exports that have a layout of their own.

mod clipper;
mod copied;
mod exchanges;
mod footnotes;
mod header;
mod labelled;
mod labels;
mod on_page;
mod quotes;
mod scaffolding;
mod top;
pub(super) mod unlabelled;
mod words;

use std::borrow::Cow;

use regex::Regex;

use crate::readers::kit::lines::{self, MOST_LINES_ABOVE};
use crate::readers::kit::{Context, ReadText};
use crate::readers::sites::holds_page;
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, markdown};

pub(crate) const READER: Reader = Reader {
    id: "transcript",
    name: "Labelled transcript",
    family: Family::Paste,
    forms: &[
        crate::readers::agents::text::FORM,
        Form::Text { rank: Rank::General, claims: holds_page, read: on_page::read },
        Form::Text { rank: Rank::General, claims, read },
    ],
};

fn claims(text: &str) -> bool {
    let text = without_colours(text);
    !holds_page(&text) && (own_layout(&text).is_some() || labels::choose(&text).is_some())
}

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let text = without_colours(text);
    own_layout(&text).unwrap_or(labelled::read)(&text, context)
}

/// In Clipper's layout, colour codes are a message's own.
fn without_colours(text: &str) -> Cow<'_, str> {
    if clipper::SIGNATURE.is_match(lines::opening(text)) { text.into() } else { lines::without_colours(text) }
}

fn own_layout(text: &str) -> Option<ReadText> {
    let layouts: [(&Regex, ReadText); 3] = [
        (&clipper::SIGNATURE, clipper::read),
        (&exchanges::PERPLEXITY, exchanges::read_perplexity),
        (&exchanges::REVIVALSTACK, exchanges::read_revivalstack),
    ];
    layouts.into_iter().find(|(signature, _)| is_signed(text, signature)).map(|(_, read)| read)
}

/// Further down, in a fence or below a label, a signature belongs to a file that a manual or a message shows.
fn is_signed(text: &str, signature: &Regex) -> bool {
    signature.find(lines::opening(text)).map(|found| &text[..found.start()]).is_some_and(|above| {
        let is_fenced = markdown::open_fence(above).is_some();
        lines::filled(above).count() <= MOST_LINES_ABOVE && !is_fenced && !labels::has_label(above)
    })
}
