//! Inline Markdown, escaped only where a parser would otherwise misread it.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser};
use regex::Regex;

use crate::markdown;
use crate::markdown::tex::{self, Confidence};
use crate::pattern::pattern;

/// The group that matches starts at the character which would make the line a block.
static BLOCK_START: LazyLock<Regex> = pattern!(
    r"(?mx)\A(?: \d{1,9} ([.)]) (?:\x20|$)
      | ( (?:\#{1,6}|[-+*]) (?:\x20|$) | > | ``` | ~~~ | </?[a-zA-Z!?] | \[[^\]\n]+\]:
        | [-=_*|:\x20]* [-=_*] [-=_*|:\x20]* $ ))"
);
/// An escape can bring another mark into play. After this many rounds, all are escaped.
const ROUNDS: usize = 4;

/// Of gaps that touch, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    SoftBreak,
    HardBreak,
}

impl Gap {
    fn of(space: &str) -> Self {
        if space.ends_with('\n') { Self::SoftBreak } else { Self::Space }
    }
}

#[derive(PartialEq)]
enum Piece {
    Words(String),
    Markup(String),
    Gap(Gap),
}

#[derive(Default)]
pub(super) struct Paragraph(Vec<Piece>);

impl Paragraph {
    /// A place for [`Self::wrap`].
    pub fn end(&self) -> usize {
        self.0.len()
    }

    /// Rendered text. Markdown leaves no indentation after a line break, so one that has some is a formatter's.
    pub fn words(&mut self, text: &str) {
        let (leading, rest) = text.split_at(text.len() - text.trim_ascii_start().len());
        let (words, trailing) = rest.split_at(rest.trim_ascii_end().len());
        if !leading.is_empty() {
            self.gap(Gap::of(leading));
        }
        if !words.is_empty() {
            self.0.push(Piece::Words(with_single_gaps(words)));
        }
        if !trailing.is_empty() {
            self.gap(Gap::of(trailing));
        }
    }

    /// Text that is written as it stands.
    pub fn markup(&mut self, markup: impl Into<String>) {
        self.0.push(Piece::Markup(markup.into()));
    }

    pub fn gap(&mut self, gap: Gap) {
        self.0.push(Piece::Gap(gap));
    }

    pub fn ends_in_break(&self) -> bool {
        let mut gaps = self.0.iter().rev().take_while(|piece| matches!(piece, Piece::Gap(_)));
        gaps.any(|gap| matches!(gap, Piece::Gap(Gap::HardBreak)))
    }

    /// Puts marks around what came after `start`, inside its white space. False if nothing came.
    pub fn wrap(&mut self, start: usize, opener: &str, closer: &str) -> bool {
        let mut filled = (start..self.0.len()).filter(|at| !matches!(self.0[*at], Piece::Gap(_)));
        let Some(first) = filled.next() else { return false };
        let last = filled.next_back().unwrap_or(first);
        self.0.insert(last + 1, Piece::Markup(closer.to_owned()));
        let mark = Piece::Markup(opener.to_owned());
        match first.checked_sub(1) {
            // `**a****b**` would show its marks.
            Some(before) if opener == closer && self.0[before] == mark => drop(self.0.remove(before)),
            _ => self.0.insert(first, mark),
        }
        true
    }

    /// Escapes the brackets after `start`, which would end a link's label.
    pub fn escape_brackets(&mut self, start: usize) {
        for piece in self.0.iter_mut().skip(start) {
            if let Piece::Words(words) = piece
                && words.contains(['[', ']'])
            {
                *piece = Piece::Markup(markdown::escape(words, &['\\', '[', ']', '*', '`', '<']).into_owned());
            }
        }
    }

    /// `starts_lines` is false for a heading or a cell, in which no block can begin.
    pub fn finish(self, starts_lines: bool) -> String {
        let length = |piece: &Piece| if let Piece::Words(part) | Piece::Markup(part) = piece { part.len() } else { 3 };
        let room = self.0.iter().map(length).sum();
        let (mut text, mut is_literal, mut pending) = (String::with_capacity(room), Vec::with_capacity(room), None);
        for piece in &self.0 {
            match piece {
                Piece::Gap(gap) => pending = pending.max(Some(*gap)),
                Piece::Words(part) | Piece::Markup(part) => {
                    text.push_str(match pending.take() {
                        _ if text.is_empty() => "",
                        None => "",
                        Some(Gap::Space) => " ",
                        Some(Gap::SoftBreak) => "\n",
                        Some(Gap::HardBreak) => "  \n",
                    });
                    is_literal.resize(text.len(), false);
                    text.push_str(part);
                    is_literal.resize(text.len(), matches!(piece, Piece::Words(_)));
                }
            }
        }
        escape(text, is_literal, starts_lines)
    }
}

/// `words` starts and ends with no white space.
fn with_single_gaps(words: &str) -> String {
    let (bytes, mut single, mut copied) = (words.as_bytes(), String::with_capacity(words.len()), 0);
    let is_wide = |a: &u8, b: &u8| (*a < b' ') | ((*a == b' ') & (*b <= b' '));
    // Without an early end, this pass over the bytes is vectorised.
    if bytes.iter().zip(&bytes[1..]).fold(false, |has_wide, (a, b)| has_wide | is_wide(a, b)) {
        const SPACES: [char; 4] = [' ', '\t', '\n', '\x0c'];
        while let Some(start) = words[copied..].find(SPACES).map(|at| copied + at) {
            let end = words.len() - words[start..].trim_start_matches(SPACES).len();
            single.extend([&words[copied..start], if Gap::of(&words[start..end]) == Gap::Space { " " } else { "\n" }]);
            copied = end;
        }
    }
    single + &words[copied..]
}

/// Where the signs stand that may mean something inside a line, in no order.
fn special_signs(text: &str) -> impl Iterator<Item = usize> {
    [*br"\*_", *b"`[<", *b"&~!"].into_iter().flat_map(|[a, b, c]| memchr::memchr3_iter(a, b, c, text.as_bytes()))
}

/// Where the marks stand that would make their lines blocks.
fn block_marks(text: &str) -> impl Iterator<Item = usize> {
    let line_starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
    let may_be_mark = |c: char| !c.is_alphabetic();
    line_starts.filter(move |start| text[*start..].starts_with(may_be_mark)).filter_map(|start| {
        let line = BLOCK_START.captures(&text[start..])?;
        Some(start + line.get(1).or(line.get(2))?.start())
    })
}

fn escape(text: String, mut is_literal: Vec<bool>, starts_lines: bool) -> String {
    let mut marks = Vec::from_iter(block_marks(if starts_lines { &text } else { "" }).filter(|at| is_literal[*at]));
    let mut suspects = Vec::from_iter(special_signs(&text).filter(|at| is_literal[*at]));
    if marks.is_empty() && suspects.is_empty() {
        return text;
    }
    // A backslash added to a formula that was never rendered would change it.
    tex::find(&text, Confidence::Likely, |_| false).into_iter().for_each(|it| is_literal[it.source].fill(false));
    [&mut marks, &mut suspects].into_iter().for_each(|places| places.retain(|at| is_literal[*at]));
    let mut escaped = vec![false; text.len()];
    marks.into_iter().for_each(|mark| escaped[mark] = true);
    for round in 0..=ROUNDS {
        if suspects.is_empty() {
            break;
        }
        let stays_text = if round < ROUNDS { read_as_text(&text, &escaped) } else { vec![false; text.len()] };
        let misread = suspects.extract_if(.., |at| !stays_text[*at]).inspect(|at| escaped[*at] = true);
        if misread.count() == 0 {
            break;
        }
    }
    if escaped.contains(&true) { with_escapes(&text, &escaped) } else { text }
}

fn with_escapes(text: &str, escaped: &[bool]) -> String {
    let (mut written, mut copied) = (String::with_capacity(text.len()), 0);
    for at in (0..text.len()).filter(|at| escaped[*at]) {
        written.extend([&text[copied..at], "\\"]);
        copied = at;
    }
    written + &text[copied..]
}

/// For each byte of `text`, whether a parser takes it for itself, given the escapes so far.
fn read_as_text(text: &str, escaped: &[bool]) -> Vec<bool> {
    // On one line and after a word, only inline syntax applies.
    const LEAD: &str = "a ";
    let probe = LEAD.to_owned() + &with_escapes(text, escaped).replace('\n', " ");
    let mut is_text = vec![false; probe.len()];
    for (event, range) in Parser::new_ext(&probe, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        if matches!(event, Event::Text(read) if probe.get(range.clone()) == Some(&read)) {
            is_text[range].fill(true);
        }
    }
    let mut is_text = is_text.into_iter().skip(LEAD.len());
    escaped.iter().map(|escaped| is_text.nth(usize::from(*escaped)) == Some(true)).collect()
}
