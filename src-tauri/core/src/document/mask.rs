//! Prepares Markdown for the parser. Formulas, and the segments that are not text, give way to short placeholders, so
//! that the parser sees the lists and quotes around them and cannot misread what is inside.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memchr;
use memchr::memmem::Finder;
use regex::Regex;

use super::direction::is_east_asian;
use crate::Segment;
use crate::markdown::segments::Piece;
use crate::markdown::tex::{self, Confidence};
use crate::markdown::{self, Spans, may_have_definition};
use crate::pattern::pattern;
use crate::secrets::REDACTED;

/// Noncharacters. A placeholder is a number between the first two.
const OPENER: char = '\u{fdd0}';
const CLOSER: char = '\u{fdd1}';
/// To the parser it is a letter. It is taken out again afterwards.
const FILLER: char = '\u{fdd2}';
/// A heading is the one block that can interrupt a paragraph and cannot be continued, as a fence is.
const BLOCK_MARK: &str = "# ";

static LABEL: LazyLock<Regex> = pattern!(r"\[([^\[\]\n]+)\]");

pub(super) enum Hidden {
    /// The index of a piece.
    Cut(usize),
    Formula {
        source: String,
        tex: String,
        is_block: bool,
    },
}

pub(super) struct Masked {
    pub text: String,
    hidden: Vec<Hidden>,
    is_filled: bool,
}

impl Masked {
    pub fn of(content: &str, pieces: &[Piece<'_>]) -> Self {
        let mut masked = Self { text: String::with_capacity(content.len() + 64), hidden: Vec::new(), is_filled: false };
        masked.hide_cuts(content, pieces);
        masked.hide_formulas();
        masked.fill(&bold_beside_punctuation(&masked.text));
        masked.fill(&redactions_like_links(&masked.text));
        masked.fill(&unused_definitions(&masked.text, content));
        masked
    }

    fn hide(&mut self, hidden: Hidden) {
        self.text.push(OPENER);
        self.text += itoa::Buffer::new().format(self.hidden.len());
        self.text.push(CLOSER);
        self.hidden.push(hidden);
    }

    fn copy(&mut self, text: &str) {
        if !may_have_placeholder(text) {
            self.text += text;
        } else {
            self.text += &text.replace([OPENER, CLOSER, FILLER], "\u{fffd}");
        }
    }

    fn hide_cuts(&mut self, content: &str, pieces: &[Piece<'_>]) {
        let mut copied = 0;
        for (index, Piece { segment, source }) in pieces.iter().enumerate() {
            if matches!(segment, Segment::Text { .. }) {
                continue;
            }
            self.copy(&content[copied..source.start.max(copied)]);
            if !matches!(segment, Segment::Image { .. }) {
                self.text += BLOCK_MARK;
            }
            self.hide(Hidden::Cut(index));
            copied = (source.start + without_bare_end(&content[source.clone()]).len()).max(copied);
        }
        self.copy(&content[copied..]);
    }

    fn hide_formulas(&mut self) {
        let formulas = formulas(&self.text);
        if formulas.is_empty() {
            return;
        }
        let room = String::with_capacity(self.text.capacity());
        let text = std::mem::replace(&mut self.text, room);
        let mut copied = 0;
        for formula in formulas.into_iter().filter(|formula| !text[formula.tex.clone()].contains(OPENER)) {
            self.text += &text[copied..formula.source.start];
            copied = formula.source.end;
            let tex = &text[formula.tex.clone()];
            // In the middle of a sentence, two dollars do not break the line.
            let ends_line = text[copied..].trim_start_matches([' ', '*']).chars().next().is_none_or(|c| c == '\n');
            let is_block = formula.is_display() && (ends_line || tex.contains('\n'));
            self.hide(Hidden::Formula { source: text[formula.source].to_owned(), tex: unquoted(tex), is_block });
        }
        self.text += &text[copied..];
    }

    /// Puts a filler at each of some rising offsets.
    fn fill(&mut self, offsets: &[usize]) {
        if offsets.is_empty() {
            return;
        }
        self.is_filled = true;
        let text = std::mem::take(&mut self.text);
        let mut copied = 0;
        for &offset in offsets {
            self.text += &text[copied..offset];
            self.text.push(FILLER);
            copied = offset;
        }
        self.text += &text[copied..];
    }

    /// Calls `visit` with each stretch of some of the masked text, and with what is hidden after it.
    pub fn each_part<'a>(&'a self, text: &str, mut visit: impl FnMut(&str, Option<&'a Hidden>)) {
        if !may_have_placeholder(text) {
            return visit(text, None);
        }
        let text = if self.is_filled { text.replace(FILLER, "").into() } else { Cow::from(text) };
        for part in text.split(CLOSER) {
            let (words, number) = part.split_once(OPENER).unwrap_or((part, ""));
            let hidden = number.parse().ok().and_then(|number: usize| self.hidden.get(number));
            let is_cut = matches!(hidden, Some(Hidden::Cut(_)));
            visit(if is_cut { words.strip_suffix(BLOCK_MARK).unwrap_or(words) } else { words }, hidden);
        }
    }

    /// A formula can hide a backtick or a line end, and so land in code or an address, where it is no formula.
    pub fn restored(&self, text: &str) -> String {
        let mut restored = String::new();
        self.each_part(text, |words, hidden| {
            restored += words;
            if let Some(Hidden::Formula { source, .. }) = hidden {
                restored += source;
            }
        });
        restored
    }
}

/// All three noncharacters start with this byte, and few other characters do.
fn may_have_placeholder(text: &str) -> bool {
    memchr(0xef, text.as_bytes()).is_some()
}

/// The formulas of some Markdown, outside its code and links.
pub(crate) fn formulas(text: &str) -> Vec<tex::Formula> {
    let verbatim = LazyCell::new(|| {
        let range = with_delimiters(text);
        (range.start, Spans::of(&text[range]))
    });
    tex::find(text, Confidence::Sure, |offset| {
        offset.checked_sub(verbatim.0).and_then(|at| verbatim.1.at(at)).is_some()
    })
}

/// The part of some Markdown that must be parsed to tell whether a formula's delimiters stand in code or a link.
fn with_delimiters(text: &str) -> Range<usize> {
    static MARKS: LazyLock<[Finder<'_>; 2]> = LazyLock::new(|| ["](", "    "].map(Finder::new));
    let ([link, indentation], bytes) = (&*MARKS, text.as_bytes());
    let reaches_across_paragraphs =
        markdown::may_have_fence(text) || memchr(b'<', bytes).is_some() || may_have_definition(text);
    match memchr::memchr2(b'$', b'\\', bytes).zip(memchr::memrchr3(b'$', b'\\', b'}', bytes)) {
        Some((first, last)) if !reaches_across_paragraphs => {
            let around = markdown::paragraphs_around(text, first..last);
            // Code in a line ends at a backtick, and other code is indented.
            let paragraphs = &bytes[around.clone()];
            let may_hold_them = memchr(b'`', &bytes[first..around.end]).is_some()
                || link.find(paragraphs).or(indentation.find(paragraphs)).or(memchr(b'\t', paragraphs)).is_some();
            if may_hold_them { around } else { 0..0 }
        }
        _ => 0..text.len(),
    }
}

/// A block's source may reach into the indentation or the quote marks of the next line, which are not its own.
fn without_bare_end(mut source: &str) -> &str {
    while let Some((above, _)) = source.rsplit_once('\n').filter(|(_, line)| line.trim_matches([' ', '>']).is_empty()) {
        source = above;
    }
    source
}

fn unquoted(tex: &str) -> String {
    let mut tex = super::printable(tex).into_owned();
    while tex.contains('\n') && tex.split('\n').skip(1).all(|line| line.trim_start_matches(' ').starts_with('>')) {
        tex = markdown::unquote_lines(&tex);
    }
    tex.trim().to_owned()
}

/// Asterisks between punctuation and a letter open or close nothing, and Chinese has no space to put there, as in
/// `**注意：**这是`. A filler on the side of the punctuation lets them work.
fn bold_beside_punctuation(text: &str) -> Vec<usize> {
    static BOLD: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("**"));
    let is_punctuation = |c: char| !c.is_alphanumeric() && !c.is_whitespace() && !"*\\".contains(c);
    let place = |at: usize| {
        let (before, after) = (text[..at].chars().next_back()?, text[at + 2..].chars().next()?);
        match () {
            () if !is_east_asian(before) && !is_east_asian(after) => None,
            () if is_punctuation(before) && after.is_alphanumeric() => Some(at),
            () if before.is_alphanumeric() && is_punctuation(after) => Some(at + 2),
            () => None,
        }
    };
    BOLD.find_iter(text.as_bytes()).filter_map(place).collect()
}

/// `[redacted]: 500` would define a link, and `[redacted](my friend)` be one. A filler keeps both text.
fn redactions_like_links(text: &str) -> Vec<usize> {
    static MARK: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(REDACTED));
    let ends = MARK.find_iter(text.as_bytes()).map(|at| at + REDACTED.len());
    ends.filter(|end| text[*end..].starts_with([':', '('])).collect()
}

/// A line such as `[1]: https://…` vanishes as a definition. If nothing refers to it, a filler keeps it text.
fn unused_definitions(text: &str, content: &str) -> Vec<usize> {
    if !may_have_definition(text) {
        return Vec::new();
    }
    let mut uses: HashMap<String, usize> = HashMap::new();
    for label in LABEL.find_iter(content).filter(|label| !is_definition(content, label)) {
        *uses.entry(label.as_str().to_lowercase()).or_default() += 1;
    }
    // Only the first definition of a label counts.
    let mut is_used = |label: &regex::Match<'_>| uses.remove(&label.as_str().to_lowercase()).is_some();
    LABEL.find_iter(text).filter(|label| is_definition(text, label) && !is_used(label)).map(|it| it.start()).collect()
}

fn is_definition(text: &str, label: &regex::Match<'_>) -> bool {
    let before = text[..label.start()].trim_end_matches(|c: char| c.is_ascii_digit() || " >-+*.)".contains(c));
    text[label.end()..].starts_with(':') && (before.is_empty() || before.ends_with('\n'))
}
