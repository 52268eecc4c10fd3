//! Chats as text: copied pages, browser exporters' Markdown, programs' logs and hand-made files.
//!
//! Most open each turn with a label. [`labels`] decides which lines those are, and [`labelled`] writes the messages
//! between them, without [`layout`], the [`top`] of the text and what was [`copied`] from a page's buttons.
//! [`clipper`] and [`exchanges`] read three exports that have a layout of their own.

mod clipper;
mod copied;
mod exchanges;
mod footnotes;
mod header;
mod in_fence;
mod labelled;
mod labels;
mod layout;
pub(super) mod log;
mod logged_call;
mod on_page;
mod top;
pub(super) mod unlabelled;
mod words;

use std::borrow::Cow;

use crate::pattern::Rare;
use crate::readers::kit::{Context, Head, ReadText, lines};
use crate::readers::sites::holds_page;
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, Labels, Notices};

pub(crate) const READER: Reader = Reader {
    id: "transcript",
    name: "Labelled transcript",
    family: Family::Paste,
    forms: &[
        crate::readers::agents::text::FORM,
        Form::Text { rank: Rank::General, claims: holds_page, read: on_page::read },
        Form::Text { rank: Rank::General, claims: |_| true, read },
        Form::Text { rank: Rank::General, claims: |text| in_fence::find(text).is_some(), read: in_fence::read },
    ],
};

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let text = prepared(text);
    if holds_page(&text) {
        context.has_declined = true;
        return Err(ErrorKind::NoChat.into());
    }
    let layouts: [(&Rare, ReadText); 3] = [
        (&clipper::SIGNATURE, clipper::read),
        (&exchanges::PERPLEXITY, exchanges::read_perplexity),
        (&exchanges::REVIVALSTACK, exchanges::read_revivalstack),
    ];
    match layouts.into_iter().find(|(signature, _)| lines::signature(&text, signature, labels::has_label).is_some()) {
        Some((_, read)) => read(&text, context),
        None => labelled::read(&text, context),
    }
}

/// Reads a text at the labels that a person named, if any line begins with one. `notices` gets those that begin none.
pub(crate) fn read_at_labels(
    text: &str,
    labels: &Labels,
    context: &mut Context<'_>,
    notices: &mut Notices,
) -> Option<&'static Reader> {
    if labels.is_empty() || holds_page(text) {
        return None;
    }
    let text = prepared(text);
    let choice = labels::given::choose(&text, labels, notices)?;
    let mut draft = context.draft(Head::default());
    labelled::write(&text, &choice, &mut draft);
    context.emit(draft);
    Reader::by_id(READER.id)
}

/// The text without colour codes and with ordinary rules. In Clipper's layout, both are a message's own.
fn prepared(text: &str) -> Cow<'_, str> {
    if clipper::SIGNATURE.is_match(lines::opening(text)) {
        text.into()
    } else {
        layout::wrapping::with_tildes_as_rules(lines::without_colours(text))
    }
}
