//! Breaks a paragraph into lines, and puts each line's words in the order in which they are seen.

use std::ops::Range;
use std::rc::Rc;

use unicode_bidi::{BidiInfo, Level};
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::fonts::{Family, Wish};
use super::frame::{Frame, Mark};
use super::shaping::{Pen, Text, clusters};
use super::styles::{ACCENT, Metrics, WELL};
use super::{Typesetter, formula, pictures};
use crate::document::Script;
use crate::writers::paged::{Look, Run};

const TAB_COLUMNS: usize = 4;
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
    /// The direction of each byte. Plain English needs none.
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
    /// An object has none.
    text: Option<Text>,
}

impl Atom {
    fn is_space(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.text.bytes().all(|byte| byte == b' '))
    }
}

impl Typesetter<'_> {
    /// There is always at least one line.
    pub(super) fn lines(&mut self, runs: &[Run], metrics: &Metrics, room: f32, is_right_to_left: bool) -> Vec<Line> {
        let source = self.flatten(runs, metrics, room, is_right_to_left);
        let is_japanese = source.text.contains(|c| matches!(c, '\u{3041}'..='\u{30fa}'));
        let pen = Pen { wish: Wish { is_japanese, ..metrics.pen.wish }, ..metrics.pen };
        let (mut lines, mut last, mut used, mut start) = (Vec::new(), Vec::new(), 0.0, 0);
        for (end, opportunity) in linebreaks(&source.text) {
            let mut words = vec![self.atoms(&source, start..end, pen)];
            // A word that is longer than a line may break after any character.
            if visible_width(&words[0]) > room + SLACK {
                let places = clusters(&source.text[start..end]).map(|cluster| {
                    start += cluster.len();
                    start - cluster.len()..start
                });
                words = places.map(|cluster| self.atoms(&source, cluster, pen)).collect();
            }
            for word in words {
                let width = visible_width(&word);
                if used > 0.0 && width > 0.0 && used + width > room + SLACK {
                    lines.push(std::mem::take(&mut last));
                    used = 0.0;
                }
                used += word.iter().map(|atom| atom.width).sum::<f32>();
                last.extend(word);
            }
            if opportunity == BreakOpportunity::Mandatory && end < source.text.len() {
                lines.push(std::mem::take(&mut last));
                used = 0.0;
            }
            start = end;
        }
        lines.into_iter().chain([last]).map(|atoms| line(atoms, &source, metrics)).collect()
    }

    fn flatten(&mut self, runs: &[Run], metrics: &Metrics, room: f32, is_right_to_left: bool) -> Flattened {
        let mut source = Flattened::default();
        for run in runs {
            match run {
                Run::Text(text, look) => source.push(text, Stretch::Words { look: look.clone(), note: None }),
                Run::Formula(element) => {
                    for (index, piece) in
                        formula::pieces(&mut self.shaper, element, metrics.pen).into_iter().enumerate()
                    {
                        source.text += if index > 0 { BREAK } else { "" };
                        source.push(OBJECT, Stretch::Object(piece.within(room, MOST_FORMULA_HEIGHT).into()));
                    }
                }
                Run::Picture(picture) => match pictures::frame(picture) {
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
        if is_right_to_left || !source.text.is_ascii() {
            let level = if is_right_to_left { Level::rtl() } else { Level::ltr() };
            source.levels = BidiInfo::new(&source.text, Some(level)).levels;
        }
        source
    }

    /// The atoms of a word and of the spaces after it.
    fn atoms(&mut self, source: &Flattened, word: Range<usize>, pen: Pen) -> Vec<Atom> {
        let word = word.start..word.start + source.text[word].trim_end_matches(['\n', '\u{2028}', '\u{2029}']).len();
        let spaces = word.start + source.text[word.clone()].trim_end_matches(' ').len();
        let first = source.stretches.partition_point(|(range, _)| range.end <= word.start);
        let mut atoms = Vec::new();
        for (index, (range, stretch)) in (first..).zip(&source.stretches[first..]) {
            if range.start >= word.end {
                break;
            }
            let (mut start, last) = (range.start.max(word.start), range.end.min(word.end));
            while start < last {
                let level = source.level(start);
                let end = (start + 1..last).find(|at| *at == spaces || source.level(*at) != level).unwrap_or(last);
                let atom = |width, text| Atom { stretch: index, level, width, text };
                match stretch {
                    Stretch::Object(frame) => atoms.push(atom(frame.width, None)),
                    Stretch::Words { look, .. } => {
                        let texts = self.shaper.shape(&source.text[start..end], pen_for(look, pen), level.is_rtl());
                        atoms.extend(texts.into_iter().map(|text| atom(text.width(), Some(text))));
                    }
                }
                start = end;
            }
        }
        atoms
    }
}

impl Flattened {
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

    fn level(&self, at: usize) -> Level {
        self.levels.get(at).copied().unwrap_or(Level::ltr())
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
    word.iter().rev().skip_while(|atom| atom.is_space()).map(|atom| atom.width).sum()
}

fn line(mut atoms: Vec<Atom>, source: &Flattened, metrics: &Metrics) -> Line {
    while atoms.pop_if(|atom| atom.is_space()).is_some() {}
    let atoms = joined(atoms);
    let order = BidiInfo::reorder_visual(&atoms.iter().map(|atom| atom.level).collect::<Vec<_>>());
    let mut atoms: Vec<_> = atoms.into_iter().map(Some).collect();

    let (size, height) = (metrics.pen.size, metrics.pen.size * metrics.leading);
    let above = height / 2.0 + 0.34 * size;
    let mut line = Line { frame: Frame { above, below: height - above, ..Frame::default() }, notes: Vec::new() };
    for atom in order.into_iter().filter_map(|index| atoms[index].take()) {
        let (x, frame) = (line.frame.width, &mut line.frame);
        match (&source.stretches[atom.stretch].1, atom.text) {
            (Stretch::Words { look, note }, Some(text)) => {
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
        line.frame.width = x + atom.width;
    }
    line
}

/// Neighbours that look the same become one, which keeps the file small and its text searchable.
fn joined(atoms: Vec<Atom>) -> Vec<Atom> {
    let mut joined: Vec<Atom> = Vec::new();
    for atom in atoms {
        match (joined.last_mut(), atom.text) {
            (Some(Atom { stretch, level, width, text: Some(last) }), Some(next))
                if (*stretch, *level) == (atom.stretch, atom.level) && last.can_take(&next) =>
            {
                last.append(next, level.is_rtl());
                *width += atom.width;
            }
            (_, text) => joined.push(Atom { text, ..atom }),
        }
    }
    joined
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
