//! Chats as text: copied pages, browser exporters' Markdown, coding agents' transcripts and hand-made files.
//!
//! Most open each turn with a label. [`marks`] finds the lines that could be one, [`known`] and [`by_shape`] each offer
//! a reading, [`choice`] takes one, and [`labelled`] writes its messages. A few formats have a layout of their own.

mod by_shape;
mod choice;
mod clipper;
mod copied;
mod documents;
mod exchanges;
mod footnotes;
mod header;
mod known;
mod labelled;
mod lines;
mod marks;
mod names;
mod previews;
mod scaffolding;
mod speaker_line;

mod top;
pub(super) mod unlabelled;
mod words;

use std::borrow::Cow;
use std::sync::LazyLock;

use lines::{MOST_LINES_ABOVE, opening};
use regex::Regex;

use crate::pattern::pattern;
use crate::readers::kit::Context;
use crate::readers::{Family, Form, Rank, Reader};
use crate::{ErrorKind, markdown};

pub(crate) const READER: Reader = Reader {
    id: "transcript",
    name: "Labelled transcript",
    family: Family::Paste,
    forms: &[
        crate::readers::agents::text::FORM,
        Form::Text {
            rank: Rank::General,
            claims: |text| layout(&without_colours(text)).is_some(),
            read: |text, context| {
                let text = without_colours(text);
                layout(&text).ok_or(ErrorKind::NoChat)?(&text, context);
                Ok(())
            },
        },
    ],
};

static COLOUR: LazyLock<Regex> = pattern!(r"\x1b\[[0-9;]*m");

/// A terminal's log keeps its colour codes, which would hide the labels. In Clipper's layout they are a message's own.
fn without_colours(text: &str) -> Cow<'_, str> {
    if clipper::SIGNATURE.is_match(opening(text)) { text.into() } else { COLOUR.replace_all(text, "") }
}

type ReadLayout = fn(&str, &mut Context<'_>);

fn layout(text: &str) -> Option<ReadLayout> {
    let signed: [(&Regex, ReadLayout); 3] = [
        (&clipper::SIGNATURE, clipper::read),
        (&exchanges::PERPLEXITY, exchanges::read_perplexity),
        (&exchanges::REVIVALSTACK, exchanges::read_revivalstack),
    ];
    let signed = signed.into_iter().find(|(signature, _)| is_signed(text, signature));
    signed.map(|(_, read)| read).or_else(|| choice::choose(text).map(|_| labelled::read as ReadLayout))
}

/// Further down, in a fence or below a label, a signature belongs to a file that a manual or a message shows.
fn is_signed(text: &str, signature: &Regex) -> bool {
    signature.find(opening(text)).map(|found| &text[..found.start()]).is_some_and(|above| {
        let is_fenced = markdown::open_fence(above).is_some();
        lines::filled(above).count() <= MOST_LINES_ABOVE && !is_fenced && !marks::has_label(above)
    })
}
