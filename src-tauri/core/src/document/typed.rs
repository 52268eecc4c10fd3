//! A prompt, shown as it was typed. People paste code and paths without a fence, which Markdown would garble.

use super::builder::{self, Builder, Spans};
use super::{Content, Inline, Marks, Span};
use crate::markdown::segments::{self, Piece};
use crate::{Conversation, Picture, Segment};

pub(super) fn read(builder: &mut Builder, chat: &Conversation, content: &str, pieces: &[Piece<'_>]) {
    // A text segment lacks the marks next to a cut, such as the `1.` before a fence, so the gaps are read instead.
    let mut copied = 0;
    let is_text = |index: usize| pieces.get(index).is_some_and(|piece| matches!(piece.segment, Segment::Text { .. }));
    for (index, piece) in pieces.iter().enumerate().filter(|(index, _)| !is_text(*index)) {
        builder.segment = index.checked_sub(1).filter(|before| is_text(*before)).unwrap_or(index);
        paragraphs(builder, &content[copied..piece.source.start.max(copied)]);
        copied = piece.source.end.max(copied);
        builder.segment = index;
        if is_typed_tag(chat, content, piece) {
            paragraphs(builder, &content[piece.source.clone()]);
        } else {
            builder.push_cut(content, piece, |text| cell(chat, text));
        }
    }
    builder.segment = pieces.len().saturating_sub(1);
    paragraphs(builder, &content[copied..]);
}

fn paragraphs(builder: &mut Builder, gap: &str) {
    if gap.trim().is_empty() {
        return;
    }
    for paragraph in crate::markdown::trim(gap).split("\n\n") {
        let mut spans = Spans::default();
        if is_attachment(paragraph) {
            spans.text(paragraph.trim_matches('*'), &Marks { italic: true, ..Marks::default() });
        } else {
            spans.words(paragraph, &Marks::default());
        }
        builder.push(Content::Typed(spans.take()));
    }
}

/// Whether a paragraph is the line that stands for an attached file, which nobody typed.
pub(crate) fn is_attachment(paragraph: &str) -> bool {
    paragraph.starts_with("*[attachment") && paragraph.ends_with("]*") && !paragraph.contains('\n')
}

/// Whether an image of a prompt is a tag that somebody asks about. Its attributes matter, and there is no picture to
/// show.
pub(crate) fn is_typed_tag(chat: &Conversation, content: &str, piece: &Piece<'_>) -> bool {
    let Segment::Image { url, .. } = &piece.segment else { return false };
    let source = &content[piece.source.clone()];
    let has_picture = || url.starts_with("data:image/") || chat.picture(url).is_some_and(Picture::exists);
    // Readers write a picture that has a caption as a tag.
    source.starts_with(['<', '['])
        && !source.starts_with("[![")
        && source != piece.segment.to_markdown()
        && !has_picture()
}

fn cell(chat: &Conversation, cell: &str) -> Vec<Span> {
    let (mut spans, marks, mut copied) = (Spans::default(), Marks::default(), 0);
    for piece in segments::split(cell, false).into_iter().filter(|piece| !is_typed_tag(chat, cell, piece)) {
        let Segment::Image { url, alt, caption } = piece.segment else { continue };
        spans.words(&cell[copied..piece.source.start.max(copied)], &marks);
        spans.push(Inline::Image(builder::image(&url, &alt, caption.as_deref())), &marks);
        copied = piece.source.end.max(copied);
    }
    spans.words(&cell[copied..], &marks);
    spans.take()
}
