//! Chats as text: copied pages, browser exporters' Markdown, coding agents' transcripts and hand-made files.
//!
//! Most mark each turn with a label, and differ only by a row in [`dialects`]. The others have a layout of their own.

mod aider;
mod choice;
mod clipper;
mod copied;
mod dialects;
mod exchanges;

mod footnotes;
mod header;
mod label;
mod labelled;
mod lines;
mod marks;
pub(crate) mod markup;
pub(crate) mod rules;
mod speakers;
mod terminal;
pub(super) mod unlabelled;
mod vocabulary;

use std::borrow::Cow;
use std::sync::LazyLock;

pub(crate) use dialects::site_named;
use regex::Regex;

use crate::pattern::pattern;
use crate::readers::kit::Context;
use crate::readers::{Family, Form, Rank, Reader};
use crate::{ErrorKind, markdown};

pub(crate) const READER: Reader = Reader {
    id: "transcript",
    name: "Labelled transcript",
    family: Family::Paste,
    forms: &[Form::Text {
        rank: Rank::General,
        claims: |text| !OTHER_FORMAT.is_match(opening(text)) && layout(&without_colours(text)).is_some(),
        read: |text, context| {
            let text = without_colours(text);
            layout(&text).ok_or(ErrorKind::NoChat)?(&text, context);
            Ok(())
        },
    }],
};

/// HTML, MHTML and Copilot's CSV, whose messages may hold lines that look like labels.
static OTHER_FORMAT: LazyLock<Regex> = pattern!(
    r#"(?isx) \A \s* (?:
        (?:<!--.*?-->\s*)* <(?:!doctype|\?xml|html|head|body|meta|style|main|div|section|article|span|p)[\s>]
      | (?:[a-z-]+:[^\n]*\n (?:[\ \t][^\n]*\n)*)* content-type:\s*multipart/
      | (?:"?(?:conversation|time|timestamp|createdat|author|message|messagecontent|chatname|clientapp)"?[,;\t]){2}
    )"#
);

/// How far into a file its signature may lie.
const OPENING_BYTES: usize = 4096;

/// How many lines someone may have typed above a transcript.
const MOST_LINES_ABOVE: usize = 8;

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING_BYTES)]
}

static COLOUR: LazyLock<Regex> = pattern!(r"\x1b\[[0-9;]*m");

/// A terminal's log keeps its colour codes, which would hide the labels. In Clipper's layout they are a message's own.
fn without_colours(text: &str) -> Cow<'_, str> {
    if clipper::SIGNATURE.is_match(opening(text)) { text.into() } else { COLOUR.replace_all(text, "") }
}

type ReadLayout = fn(&str, &mut Context<'_>);

fn layout(text: &str) -> Option<ReadLayout> {
    let signed: [(&Regex, ReadLayout); 5] = [
        (&clipper::SIGNATURE, clipper::read),
        (&aider::SIGNATURE, aider::read),
        (&terminal::SIGNATURE, terminal::read),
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
        lines::count_filled(above) <= MOST_LINES_ABOVE && !is_fenced && !vocabulary::has_label(above)
    })
}
