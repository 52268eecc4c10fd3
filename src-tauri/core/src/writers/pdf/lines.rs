//! Breaks a paragraph into lines, and puts each line's words in the order in which they are seen.

use std::ops::Range;
use std::rc::Rc;

use unicode_bidi::{BidiInfo, Level};
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::fonts::{Family, Wish};
use super::frame::{Frame, Mark};
use super::shaping::{self, Pen, Shaped, Text, clusters};
use super::styles::{ACCENT, Metrics, WELL};
use super::{Typesetter, formula};
use crate::document::{Script, direction};
use crate::writers::paged::{Look, Run};

const TAB_COLUMNS: usize = 4;
/// A longer word fits no line, and is not measured.
const MOST_WORD_BYTES: usize = 2000;
/// What was scaled to a line's width may be wider by a rounding error.
const SLACK: f32 = 0.01;
/// A taller formula is made smaller, so that it fits a page.
const MOST_FORMULA_HEIGHT: f32 = 560.0;
/// The least space above and below a formula or a picture.
const CLEARANCE: f32 = 1.5;
/// Stands in the text for a formula or a picture, which then breaks and runs as a Latin word does.
const OBJECT: &str = "x";
const BREAK: &str = "\u{200b}";

#[derive(Default)]
pub(super) struct Line {
    pub frame: Frame,
    /// The footnotes whose first marks it has.
    pub notes: Vec<usize>,
}

/// A paragraph as one string, with what each stretch of it stands for.
#[derive(Default)]
struct Flattened {
    text: String,
    stretches: Vec<(Range<usize>, Stretch)>,
    /// The direction of each byte. Text that runs only from left to right needs none.
    levels: Vec<Level>,
}

enum Stretch {
    Words { look: Look, note: Option<usize> },
    Object(Rc<Frame>),
}

/// What a line is made of.
struct Atom {
    stretch: usize,
    level: Level,
    width: f32,
    is_space: bool,
    /// An object has none.
    shaped: Option<Rc<Shaped>>,
}

impl Atom {
    /// Neighbours that look the same become one text, which keeps the file small and its text searchable.
    fn joins(&self, next: &Self) -> bool {
        let faces = self.shaped.as_ref().zip(next.shaped.as_ref());
        (self.stretch, self.level) == (next.stretch, next.level)
            && faces.is_some_and(|(a, b)| std::ptr::eq(a.face, b.face))
    }
}

impl Typesetter<'_> {
    /// There is always at least one line.
    pub(super) fn lines(&mut self, runs: &[Run], metrics: &Metrics, room: f32, is_right_to_left: bool) -> Vec<Line> {
        let source = self.flatten(runs, metrics, room, is_right_to_left);
        let is_japanese = !source.text.is_ascii() && source.text.contains(|c| matches!(c, '\u{3041}'..='\u{30fa}'));
        let pen = Pen { wish: Wish { is_japanese, ..metrics.pen.wish }, ..metrics.pen };
        let mut breaker =
            Breaker { source: &source, metrics, pen, room, lines: Vec::new(), atoms: Vec::new(), used: 0.0 };
        let (mut word, mut start) = (Vec::new(), 0);
        for (end, opportunity) in linebreaks(&source.text) {
            let is_measured = source.text[start..end].trim_end().len() <= MOST_WORD_BYTES;
            if is_measured {
                source.add_atoms(start..end, pen, &mut word);
            }
            if is_measured && visible_width(&word) <= room + SLACK {
                breaker.add(&mut word);
            } else {
                // A word that is longer than a line may break after any character.
                word.clear();
                for cluster in clusters(&source.text[start..end]) {
                    source.add_atoms(start..start + cluster.len(), pen, &mut word);
                    breaker.add(&mut word);
                    start += cluster.len();
                }
            }
            if opportunity == BreakOpportunity::Mandatory && end < source.text.len() {
                breaker.end_line();
            }
            start = end;
        }
        breaker.end_line();
        breaker.lines
    }

    fn flatten(&mut self, runs: &[Run], metrics: &Metrics, room: f32, is_right_to_left: bool) -> Flattened {
        let mut source = Flattened::default();
        for run in runs {
            match run {
                Run::Text(text, look) => source.push(text, Stretch::Words { look: look.clone(), note: None }),
                Run::Formula(element) => {
                    for (index, piece) in formula::pieces(element, metrics.pen).into_iter().enumerate() {
                        source.text += if index > 0 { BREAK } else { "" };
                        source.push(OBJECT, Stretch::Object(piece.within(room, MOST_FORMULA_HEIGHT).into()));
                    }
                }
                Run::Picture(picture) => match Frame::of_picture(picture) {
                    Some(frame) => source.push(OBJECT, Stretch::Object(frame.within(room, f32::MAX).into())),
                    None => {
                        self.notices.add(crate::NoticeKind::UndrawnImages, 1);
                        source.push(&picture.description(), Stretch::Words { look: Look::default(), note: None });
                    }
                },
                Run::NoteMark { index, is_first } => {
                    let stretch = Stretch::Words { look: Look::raised(), note: is_first.then_some(*index) };
                    source.push(&(index + 1).to_string(), stretch);
                }
            }
        }
        if is_right_to_left || direction::may_turn(&source.text) {
            let level = if is_right_to_left { Level::rtl() } else { Level::ltr() };
            source.levels = BidiInfo::new(&source.text, Some(level)).levels;
        }
        source
    }
}

/// Fills lines with words.
struct Breaker<'a> {
    source: &'a Flattened,
    metrics: &'a Metrics,
    pen: Pen,
    room: f32,
    lines: Vec<Line>,
    /// Those of the present line, and their width.
    atoms: Vec<Atom>,
    used: f32,
}

impl Breaker<'_> {
    /// Takes the atoms of a word.
    fn add(&mut self, word: &mut Vec<Atom>) {
        let width = visible_width(word);
        if self.used > 0.0 && width > 0.0 && self.used + width > self.room + SLACK {
            self.end_line();
        }
        self.used += word.iter().map(|atom| atom.width).sum::<f32>();
        self.atoms.append(word);
    }

    fn end_line(&mut self) {
        while self.atoms.pop_if(|atom| atom.is_space).is_some() {}
        self.lines.push(self.line());
        self.atoms.clear();
        self.used = 0.0;
    }

    fn line(&self) -> Line {
        let mut groups: Vec<_> = self.atoms.chunk_by(Atom::joins).collect();
        if !self.source.levels.is_empty() {
            let order = BidiInfo::reorder_visual(&groups.iter().map(|group| group[0].level).collect::<Vec<_>>());
            groups = order.into_iter().map(|index| groups[index]).collect();
        }
        let size = self.metrics.pen.size;
        let height = size * self.metrics.leading;
        let above = height / 2.0 + 0.34 * size;
        let frame = Frame { width: 0.0, above, below: height - above, marks: Vec::with_capacity(groups.len()) };
        let mut line = Line { frame, notes: Vec::new() };
        for group in groups {
            let (x, frame) = (line.frame.width, &mut line.frame);
            match (&self.source.stretches[group[0].stretch].1, &group[0].shaped) {
                (Stretch::Words { look, note }, Some(first)) => {
                    let pieces = group.iter().filter_map(|atom| atom.shaped.as_deref());
                    let text = Text::joined(first.face, pen_for(look, self.pen), pieces, group[0].level.is_rtl());
                    words(frame, x, text, look, size);
                    line.notes.extend(*note);
                }
                (Stretch::Object(object), _) => {
                    frame.mark(x, 0.0, Mark::Frame(object.clone()));
                    frame.above = frame.above.max(object.above + CLEARANCE);
                    frame.below = frame.below.max(object.below + CLEARANCE);
                }
                (Stretch::Words { .. }, None) => {}
            }
            line.frame.width = x + group.iter().map(|atom| atom.width).sum::<f32>();
        }
        line
    }
}

impl Flattened {
    /// Adds the atoms of a word and of the spaces after it.
    fn add_atoms(&self, word: Range<usize>, pen: Pen, atoms: &mut Vec<Atom>) {
        let word = word.start..word.start + self.text[word].trim_end_matches(['\n', '\u{2028}', '\u{2029}']).len();
        let spaces = word.start + self.text[word.clone()].trim_end_matches(' ').len();
        let first = self.stretches.partition_point(|(range, _)| range.end <= word.start);
        for (index, (range, stretch)) in (first..).zip(&self.stretches[first..]) {
            if range.start >= word.end {
                break;
            }
            let (mut start, last) = (range.start.max(word.start), range.end.min(word.end));
            while start < last {
                let level = self.levels.get(start).copied().unwrap_or(Level::ltr());
                let end = if start < spaces { last.min(spaces) } else { last };
                let turn = self.levels.get(start..end).and_then(|levels| levels.iter().position(|it| *it != level));
                let end = turn.map_or(end, |turn| start + turn);
                let is_space = start >= spaces;
                let mut add = |width, shaped| atoms.push(Atom { stretch: index, level, width, is_space, shaped });
                match stretch {
                    Stretch::Object(frame) => add(frame.width, None),
                    Stretch::Words { look, .. } => {
                        let Pen { wish, size, .. } = pen_for(look, pen);
                        shaping::shape(&self.text[start..end], wish, level.is_rtl(), |piece| {
                            add(piece.width * size, Some(piece.clone()))
                        });
                    }
                }
                start = end;
            }
        }
    }

    fn push(&mut self, text: &str, stretch: Stretch) {
        let start = self.text.len();
        for piece in text.split_inclusive('\t') {
            self.text += piece.trim_end_matches('\t');
            if piece.ends_with('\t') {
                let column = self.text.chars().rev().take_while(|c| *c != '\n').take(1000).count();
                self.text += &" ".repeat(TAB_COLUMNS - column % TAB_COLUMNS);
            }
        }
        self.stretches.push((start..self.text.len(), stretch));
    }
}

fn pen_for(Look { marks, is_code, token }: &Look, pen: Pen) -> Pen {
    let family = if *is_code { Family::Mono } else { pen.wish.family };
    let wish = Wish { family, is_bold: pen.wish.is_bold || marks.bold, is_italic: marks.italic, ..pen.wish };
    let size = pen.size * if *is_code { 0.88 } else { 1.0 } * if marks.script.is_some() { 0.7 } else { 1.0 };
    let colour = token.map(|token| token.colour()).or(marks.link.as_ref().map(|_| ACCENT)).unwrap_or(pen.colour);
    Pen { wish, size, colour }
}

fn visible_width(word: &[Atom]) -> f32 {
    word.iter().rev().skip_while(|atom| atom.is_space).map(|atom| atom.width).sum()
}

fn words(frame: &mut Frame, x: f32, text: Text, Look { marks, is_code, .. }: &Look, size: f32) {
    let (width, colour) = (text.width(), text.pen.colour);
    let y = size
        * match marks.script {
            Some(Script::Super) => -0.36,
            Some(Script::Sub) => 0.16,
            None => 0.0,
        };
    if *is_code {
        frame.fill(x - 0.5, y - 0.88 * size, width + 1.0, 1.16 * size, WELL);
    }
    frame.mark(x, y, Mark::Text(text));
    if marks.struck {
        frame.fill(x, y - 0.3 * size, width, 0.05 * size, colour);
    }
    if let Some(url) = &marks.link {
        frame.fill(x, y + 0.13 * size, width, 0.04 * size, colour);
        frame.mark(x, y - size, Mark::Link { url: url.clone(), width, height: 1.3 * size });
    }
}
