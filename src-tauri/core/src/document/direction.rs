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

/// Whether a paragraph that starts from the left needs the bidirectional algorithm: it has letters or digits of such a
/// script, or marks that change the direction.
pub(crate) fn may_turn(text: &str) -> bool {
    use BidiClass::{AL, AN, FSI, LRE, LRI, LRO, R, RLE, RLI, RLO};
    from_hebrew_on(text).any(|c| matches!(bidi_class(c), R | AL | AN | RLE | RLO | RLI | LRE | LRO | LRI | FSI))
}

/// The characters that are neither Latin, Greek, Cyrillic nor East Asian. Their first bytes tell most others apart.
fn from_hebrew_on(text: &str) -> impl Iterator<Item = char> {
    let bytes = if text.is_ascii() { &[] } else { text.as_bytes() };
    let starts = bytes.iter().enumerate().filter(|(_, byte)| **byte >= 0xd6);
    starts.filter_map(|(at, _)| text[at..].chars().next()).filter(|c| !is_east_asian(*c))
}

pub(crate) fn is_right_to_left(text: &str) -> bool {
    are_right_to_left(std::iter::once(text))
}

/// The first letter alone would misjudge an Arabic sentence that starts with `Python`, so most letters decide. Text that
/// starts from the right needs only a quarter of them, since technical terms stay Latin.
fn are_right_to_left<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    let count = texts.clone().flat_map(from_hebrew_on).filter(|c| runs_right_to_left(*c)).count();
    if count == 0 {
        return false;
    }
    let mut letters = texts.flat_map(str::chars).filter(|c| c.is_alphabetic()).peekable();
    let share = if letters.peek().is_some_and(|first| runs_right_to_left(*first)) { 4 } else { 2 };
    count * share > letters.count()
}

/// A list or a quote has one direction for all its blocks, so that its markers stay on one side.
pub(super) fn settle(blocks: &mut [Block], source: &str) {
    // An entity such as `&#1488;` may spell any letter.
    if !from_hebrew_on(source).any(runs_right_to_left) && memchr::memchr(b'&', source.as_bytes()).is_none() {
        return;
    }
    let outermost = |block: &Block| {
        let container = block.containers.iter().find(|it| !matches!(it.kind, ContainerKind::Thinking));
        container.map(|container| Container::item(container).map_or(container.id, |item| item.list))
    };
    let mut follows_right_to_left = false;
    for group in blocks.chunk_by_mut(|a, b| outermost(a).is_some() && outermost(a) == outermost(b)) {
        let texts = || group.iter().flat_map(Block::spans).filter_map(words);
        let is_right_to_left = are_right_to_left(texts()) || (follows_right_to_left && is_list_of_terms(group));
        if texts().any(|text| text.contains(char::is_alphabetic)) {
            follows_right_to_left = is_right_to_left;
        }
        group.iter_mut().for_each(|block| block.is_right_to_left = is_right_to_left);
    }
}

/// Whether it is a list in which no item is a sentence from left to right. Latin terms may have most of its letters, as
/// in `1. **JavaScript**: للويب`, and it still belongs to the Arabic above it.
fn is_list_of_terms(blocks: &[Block]) -> bool {
    const MOST_WORDS_IN_TERM: usize = 3;
    let is_term = |block: &Block| {
        let texts = block.spans().filter_map(words);
        texts.clone().any(|text| text.contains(runs_right_to_left))
            || texts.flat_map(str::split_whitespace).count() <= MOST_WORDS_IN_TERM
    };
    blocks.iter().all(|block| block.containers.iter().any(|container| container.item().is_some()) && is_term(block))
}

fn words(span: &Span) -> Option<&str> {
    match &span.inline {
        Inline::Text(text) if span.marks.link.as_deref() != Some(text) => Some(text),
        _ => None,
    }
}
