//! Whether text runs from right to left.

use unicode_bidi::{BidiClass, bidi_class};

use super::{Block, Container, ContainerKind, Inline, Span};

/// Chinese, Japanese and Korean, with their punctuation.
pub(crate) fn is_east_asian(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}')
}

fn runs_right_to_left(c: char) -> bool {
    c >= '\u{590}' && !is_east_asian(c) && matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
}

pub(crate) fn is_right_to_left(text: &str) -> bool {
    are_right_to_left(std::iter::once(text))
}

/// The first letter alone would misjudge an Arabic sentence that starts with `Python`, so most letters decide. Text that
/// starts from the right needs only a quarter of them, since technical terms stay Latin.
fn are_right_to_left<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    let count = texts.clone().filter(|text| !text.is_ascii()).flat_map(str::chars).filter(|c| runs_right_to_left(*c));
    let count = count.count();
    let mut letters = texts.flat_map(str::chars).filter(|c| c.is_alphabetic()).peekable();
    let share = if letters.peek().is_some_and(|first| runs_right_to_left(*first)) { 4 } else { 2 };
    count > 0 && count * share > letters.count()
}

/// A list or a quote has one direction for all its blocks, so that its markers stay on one side.
pub(super) fn settle(blocks: &mut [Block]) {
    let outermost = |block: &Block| {
        let container = block.containers.iter().find(|it| !matches!(it.kind, ContainerKind::Thinking));
        container.map(|container| Container::item(container).map_or(container.id, |item| item.list))
    };
    for group in blocks.chunk_by_mut(|a, b| outermost(a).is_some() && outermost(a) == outermost(b)) {
        let is_right_to_left = are_right_to_left(group.iter().flat_map(Block::spans).filter_map(words));
        group.iter_mut().for_each(|block| block.is_right_to_left = is_right_to_left);
    }
}

fn words(span: &Span) -> Option<&str> {
    match &span.inline {
        Inline::Text(text) if span.marks.link.as_deref() != Some(text) => Some(text),
        _ => None,
    }
}
