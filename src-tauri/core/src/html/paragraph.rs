//! Inline Markdown, escaped only where a parser would otherwise misread it.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser};
use regex::Regex;

use crate::markdown;
use crate::markdown::tex::{self, Confidence};
use crate::pattern::pattern;

static WHITE_SPACE: LazyLock<Regex> = pattern!(r"[ \t\n\x0c]{2,}|[\t\x0c]");
/// The group that matches starts at the character which would make the line a block.
static BLOCK_START: LazyLock<Regex> = pattern!(
    r"(?mx)^(?: \d{1,9} ([.)]) (?:\x20|$)
      | ( (?:\#{1,6}|[-+*]) (?:\x20|$) | > | ``` | ~~~ | </?[a-zA-Z!?] | \[[^\]\n]+\]:
        | [-=_*|:\x20]* [-=_*] [-=_*|:\x20]* $ ))"
);
const SPECIAL: &[u8] = b"\\*_`[<&~!";
/// An escape can bring another mark into play. After this many rounds, all are escaped.
const ROUNDS: usize = 4;

/// Of gaps that touch, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    SoftBreak,
    HardBreak,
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
        let gap = |space: &str| if space.ends_with('\n') { Gap::SoftBreak } else { Gap::Space };
        let (leading, rest) = text.split_at(text.len() - text.trim_ascii_start().len());
        let (words, trailing) = rest.split_at(rest.trim_ascii_end().len());
        if !leading.is_empty() {
            self.gap(gap(leading));
        }
        if !words.is_empty() {
            let single = |space: &regex::Captures<'_>| if gap(&space[0]) == Gap::Space { " " } else { "\n" };
            self.0.push(Piece::Words(WHITE_SPACE.replace_all(words, single).into_owned()));
        }
        if !trailing.is_empty() {
            self.gap(gap(trailing));
        }
    }

    /// Text that is written as it stands.
    pub fn markup(&mut self, markup: impl Into<String>) {
        self.0.push(Piece::Markup(markup.into()));
    }

    pub fn gap(&mut self, gap: Gap) {
        self.0.push(Piece::Gap(gap));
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
        let (mut text, mut is_literal, mut pending) = (String::new(), Vec::new(), None);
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
        if is_literal.contains(&true) { escape(&text, is_literal, starts_lines) } else { text }
    }
}

fn escape(text: &str, mut is_literal: Vec<bool>, starts_lines: bool) -> String {
    // A backslash added to a formula that was never rendered would change it.
    tex::find(text, Confidence::Likely, |_| false).into_iter().for_each(|it| is_literal[it.source].fill(false));
    let mut escaped = vec![false; text.len()];
    for line in BLOCK_START.captures_iter(text).take_while(|_| starts_lines) {
        if let Some(mark) = line.get(1).or(line.get(2)) {
            escaped[mark.start()] = is_literal[mark.start()];
        }
    }
    let mut suspects: Vec<_> =
        (0..text.len()).filter(|at| is_literal[*at] && SPECIAL.contains(&text.as_bytes()[*at])).collect();
    for round in 0..=ROUNDS {
        if suspects.is_empty() {
            break;
        }
        let stays_text = if round < ROUNDS { read_as_text(text, &escaped) } else { vec![false; text.len()] };
        let misread = suspects.extract_if(.., |at| !stays_text[*at]).inspect(|at| escaped[*at] = true);
        if misread.count() == 0 {
            break;
        }
    }
    with_escapes(text, &escaped)
}

fn with_escapes(text: &str, escaped: &[bool]) -> String {
    text.char_indices().flat_map(|(at, c)| escaped[at].then_some('\\').into_iter().chain([c])).collect()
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
