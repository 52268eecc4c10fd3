//! Sets a formula. The proportions are about those of TeX, and lengths are in ems unless a name says otherwise.

use unicode_normalization::UnicodeNormalization;

use super::fonts::{Family, Wish};
use super::frame::{Frame, Mark};
use super::shaping::{self, Pen, Text};
use super::signs::{self, RULE};
use crate::document::Alignment;
use crate::document::maths::{Element, Glyphs, Kind, Role, Shape, combining};

/// The height of a minus sign, on which fractions, brackets and tables are centred.
const AXIS: f32 = 0.26;
/// Letters with serifs look smaller than the text's.
const ENLARGEMENT: f32 = 1.14;
/// The size of a formula, of its scripts and of theirs.
const SCRIPT_SIZES: [f32; 3] = [1.0, 0.72, 0.56];
/// Up to this height, the font's own bracket will do.
const PLAIN_BRACKET: f32 = 1.1;

/// A formula in the pieces between which a line may break.
pub(super) fn pieces(formula: &Element, pen: Pen) -> Vec<Frame> {
    let pen = Pen { wish: Wish { family: Family::Serif, ..Wish::default() }, size: pen.size * ENLARGEMENT, ..pen };
    let setting = Setting { pen, depth: 0, is_display: formula.is_block() };

    let mut pieces = vec![Frame::default()];
    for (element, frame) in formula.children.iter().zip(set_members(&formula.children, setting)) {
        let is_wide_space = matches!(element.shape(), Shape::Space(ems) if ems >= 1.0);
        let last = pieces.len() - 1;
        pieces[last].push(0.0, frame);
        if is_wide_space || matches!(element.role(), Some(Role::Relation | Role::Binary)) {
            pieces.push(Frame::default());
        }
    }
    pieces
}

#[derive(Clone, Copy)]
struct Setting {
    /// Its size is that of the whole formula.
    pen: Pen,
    /// How deep in scripts it stands.
    depth: usize,
    is_display: bool,
}

impl Setting {
    fn pen(self) -> Pen {
        Pen { size: self.em(), ..self.pen }
    }

    fn em(self) -> f32 {
        self.pen.size * SCRIPT_SIZES[self.depth.min(2)]
    }

    fn script(self) -> Self {
        Self { depth: self.depth + 1, is_display: false, ..self }
    }

    fn inside(self, element: &Element) -> Self {
        let is_display = element.attribute("displaystyle").map_or(self.is_display, |value| value == "true");
        let depth = element.attribute("scriptlevel").and_then(|level| level.parse().ok()).unwrap_or(self.depth);
        Self { depth, is_display, ..self }
    }
}

fn set_row(row: &[Element], setting: Setting) -> Frame {
    let mut frame = Frame::default();
    set_members(row, setting).into_iter().for_each(|member| frame.push(0.0, member));
    frame
}

/// Each element with the space around it. Brackets come last, since they grow to the height of the others.
fn set_members(row: &[Element], setting: Setting) -> Vec<Frame> {
    let frames: Vec<_> = row.iter().map(|it| (!it.is_fence()).then(|| set_element(it, setting))).collect();
    let (em, axis) = (setting.em(), AXIS * setting.em());
    let reach = frames.iter().flatten().map(|it| (it.above - axis).max(it.below + axis)).fold(0.0, f32::max);
    let spaced = |(index, (element, frame)): (usize, (&Element, Option<Frame>))| {
        let (before, after) = element.spaces(index == 0 && row.len() > 1);
        let mut spaced = Frame { width: before * em, ..Frame::default() };
        spaced.push(0.0, frame.unwrap_or_else(|| set_bracket(element, 2.0 * reach + 0.1 * em, setting)));
        spaced.width += after * em;
        spaced
    };
    row.iter().zip(frames).enumerate().map(spaced).collect()
}

fn set_element(element: &Element, setting: Setting) -> Frame {
    let setting = setting.inside(element);
    let em = setting.em();
    match element.shape() {
        Shape::Glyphs(_) if element.is_large_operator() => set_large_operator(element, setting),
        Shape::Glyphs(glyphs) => match element.length("minsize") {
            Some(ems) => set_bracket(element, ems * em, setting),
            None => set_glyphs(glyphs, setting),
        },
        Shape::Space(ems) => Frame { width: ems * em, ..Frame::default() },
        Shape::Row(_) | Shape::Fenced { .. } => set_row(&element.children, setting),
        Shape::Coloured { colour, row } => set_row(row, Setting { pen: Pen { colour, ..setting.pen }, ..setting }),
        Shape::Fraction { above, below, has_line } => set_fraction(above, below, has_line, setting),
        Shape::Root { row, index } => set_root(row, index, setting),
        Shape::Limits { base, below, above } if setting.is_display || !base.has_movable_limits() => {
            set_limits(base, below, above, setting)
        }
        Shape::Scripts { base, below, above } | Shape::Limits { base, below, above } => {
            let mut frame = set_element(base, setting);
            let scripts = set_scripts(base, &frame, below, above, setting);
            frame.push(0.0, scripts);
            frame
        }
        Shape::Prescripts { base, below, above } => {
            let frame = set_element(base, setting);
            let mut scripts = set_scripts(element, &frame, Some(below), Some(above), setting);
            scripts.push(0.0, frame);
            scripts
        }
        Shape::Accent { base, mark, is_below } => set_accent(base, mark, is_below, setting),
        Shape::Table(rows) => set_table(rows, setting),
        Shape::Boxed(row) => boxed(set_row(row, setting), setting.pen()),
        Shape::Cancelled(row) => {
            let mut frame = set_row(row, setting);
            let (width, above, below) = (frame.width, frame.above, frame.below);
            frame.draw(Some(RULE * em), setting.pen.colour, |path| {
                path.move_to(0.0, below + 0.1 * em);
                path.line_to(width, -above - 0.1 * em);
            });
            frame
        }
        Shape::Phantom(row) => Frame { marks: Vec::new(), ..set_row(row, setting) },
    }
}

fn set_glyphs(Glyphs { text, kind }: Glyphs<'_>, setting: Setting) -> Frame {
    let (plain, kind) = unbolded(text).unwrap_or((text.to_owned(), kind));
    let (text, mut pen) = (&*plain, setting.pen());
    (pen.wish.is_bold, pen.wish.is_italic) = match kind {
        Kind::Text { is_bold, is_italic } => (is_bold, is_italic),
        _ => (false, kind == Kind::Variable),
    };
    let is_right_to_left = crate::document::direction::is_right_to_left(text);
    let mut texts = Vec::new();
    shaping::shape(text, pen.wish, is_right_to_left, |piece| {
        texts.push(Text::joined(piece.face, pen, [&**piece].into_iter(), is_right_to_left));
    });
    if is_right_to_left {
        texts.reverse();
    }
    let mut frame = Frame::default();
    for text in texts {
        let ink = text.ink();
        let width = text.width() + if kind == Kind::Variable { ink.overhang + 0.02 * pen.size } else { 0.0 };
        frame.push(0.0, Frame { width, above: ink.above, below: ink.below, marks: vec![(0.0, 0.0, Mark::Text(text))] });
    }
    frame
}

fn set_large_operator(operator: &Element, setting: Setting) -> Frame {
    let frame = set_glyphs(Glyphs { text: &operator.text, kind: Kind::Operator }, setting);
    let height = match (operator.is_integral(), setting.is_display) {
        (true, true) => 2.1,
        (true, false) => 1.15,
        (false, true) => 1.35,
        (false, false) => 0.95,
    };
    let scale = height * setting.em() / frame.height().max(0.5 * setting.em());
    let across = if operator.is_integral() { scale.powf(0.7) } else { scale };
    centred(frame.scaled(across, scale), setting)
}

fn set_bracket(bracket: &Element, height: f32, setting: Setting) -> Frame {
    let Shape::Glyphs(glyphs) = bracket.shape() else { return Frame::default() };
    if glyphs.text.is_empty() || height <= PLAIN_BRACKET * setting.em() {
        return set_glyphs(glyphs, setting);
    }
    let grown = signs::bracket(glyphs.text, height, setting.pen()).unwrap_or_else(|| {
        let glyph = set_glyphs(glyphs, setting);
        let scale = height / glyph.height().max(0.5 * setting.em());
        glyph.scaled(1.0, scale)
    });
    centred(grown, setting)
}

fn set_fraction(above: &Element, below: &Element, has_line: bool, setting: Setting) -> Frame {
    let parts = if setting.is_display { Setting { is_display: false, ..setting } } else { setting.script() };
    let (above, below, em) = (set_element(above, parts), set_element(below, parts), setting.em());
    let (rise, fall, gap) = if setting.is_display { (0.62, 0.66, 0.16) } else { (0.42, 0.36, 0.1) };
    let rise = f32::max(rise * em, (AXIS + gap) * em + above.below);
    let fall = f32::max(fall * em, (gap - AXIS) * em + below.above);
    let mut frame = Frame { width: above.width.max(below.width) + 0.3 * em, ..Frame::default() };
    if has_line {
        frame.fill(0.08 * em, -(AXIS + RULE / 2.0) * em, frame.width - 0.16 * em, RULE * em, setting.pen.colour);
    }
    frame.put((frame.width - above.width) / 2.0, -rise, above);
    frame.put((frame.width - below.width) / 2.0, fall, below);
    frame
}

fn set_root(row: &[Element], index: Option<&Element>, setting: Setting) -> Frame {
    let (inner, em) = (set_row(row, setting), setting.em());
    let (top, bottom) = (inner.above.max(0.6 * em) + 0.16 * em, inner.below + 0.06 * em);
    let mut frame = Frame::default();
    if let Some(index) = index {
        frame.push(bottom - 0.6 * (top + bottom), set_element(index, setting.script().script()));
        frame.width = (frame.width - 0.32 * em).max(0.0);
    }
    frame.push(bottom, signs::radical(top + bottom, inner.width + 0.12 * em, setting.pen()));
    frame.width += 0.05 * em;
    frame.push(0.0, inner);
    Frame { width: frame.width + 0.14 * em, above: frame.above + RULE * em, ..frame }
}

/// The scripts alone, placed for a base that is set as `beside`.
fn set_scripts(
    base: &Element,
    beside: &Frame,
    below: Option<&Element>,
    above: Option<&Element>,
    setting: Setting,
) -> Frame {
    let (em, mut frame) = (setting.em(), Frame::default());
    let mut lowest = f32::MIN;
    match above {
        // A font's prime is small and raised already.
        Some(primes) if primes.is_primes() => frame.put(0.03 * em, 0.0, set_element(primes, setting)),
        Some(above) => {
            let above = set_element(above, setting.script());
            let rise = (0.4 * em).max(beside.above - 0.34 * em).max(above.below + 0.14 * em);
            lowest = above.below - rise;
            frame.put(0.03 * em, -rise, above);
        }
        None => {}
    }
    if let Some(below) = below {
        let below = set_element(below, setting.script());
        let fall = (0.18 * em).max(beside.below - 0.05 * em).max(below.above - 0.36 * em);
        let tucked = if base.is_integral() { -0.3 * beside.width } else { 0.0 };
        frame.put(tucked, fall.max(lowest + 0.14 * em + below.above), below);
    }
    Frame { width: frame.width + 0.04 * em, ..frame }
}

fn set_limits(base: &Element, below: Option<&Element>, above: Option<&Element>, setting: Setting) -> Frame {
    let [below, above] = [below, above].map(|limit| limit.map(|limit| set_element(limit, setting.script())));
    let widest = below.iter().chain(&above).map(|limit| limit.width).fold(0.0, f32::max);
    let is_long_arrow = matches!(&*base.text, "→" | "←" | "↔") && widest > setting.em();
    let arrow = is_long_arrow.then(|| signs::accent(combining(&base.text), widest, setting.pen())).flatten();
    let base = arrow.map_or_else(|| set_element(base, setting), |arrow| centred(arrow, setting));
    stacked(base, below, above, 0.16 * setting.em())
}

fn set_accent(base: &Element, mark: &str, is_below: bool, setting: Setting) -> Frame {
    let (frame, em) = (set_element(base, setting), setting.em());
    let is_letter = matches!(base.shape(), Shape::Glyphs(glyphs) if glyphs.text.chars().count() == 1);
    let width = if is_letter { frame.width.clamp(0.36 * em, 0.55 * em) } else { frame.width.max(0.36 * em) };
    let Some(mut sign) = signs::accent(combining(mark), width, setting.pen()) else {
        // A font's accent is raised to stand above a small letter.
        let mark = set_glyphs(Glyphs { text: mark, kind: Kind::Operator }, setting);
        let y = if is_below { frame.below + mark.above } else { (0.46 * em - frame.above).min(0.0) };
        let mut frame = frame;
        frame.put(if mark.width > 0.0 { (frame.width - mark.width) / 2.0 } else { frame.width }, y, mark);
        return frame;
    };
    if !is_below && matches!(base.shape(), Shape::Glyphs(Glyphs { kind: Kind::Variable, .. })) {
        sign.marks.iter_mut().for_each(|(x, ..)| *x += 0.07 * em);
    }
    let (below, above) = if is_below { (Some(sign), None) } else { (None, Some(sign)) };
    stacked(frame, below, above, 0.1 * em)
}

fn set_table(rows: &[Element], setting: Setting) -> Frame {
    let em = setting.em();
    let cell = |cell: &Element| {
        let padding = |side| cell.padding(side).unwrap_or(0.4) * em;
        let mut frame = Frame { width: padding("padding-left"), above: 0.72 * em, below: 0.24 * em, marks: Vec::new() };
        // A sign that starts a cell goes on from the cell before it.
        let leading = cell.children.first().map_or(0.0, |first| first.spaces(false).0 - first.spaces(true).0);
        frame.width += leading * em;
        frame.push(0.0, set_row(&cell.children, setting.inside(cell)));
        Frame { width: frame.width + padding("padding-right"), ..frame }
    };
    let cells: Vec<Vec<Frame>> = rows.iter().map(|row| row.children.iter().map(cell).collect()).collect();
    let widest = |column| cells.iter().filter_map(|row| row.get(column)).map(|it: &Frame| it.width).reduce(f32::max);
    let widths: Vec<f32> = (0..).map_while(widest).collect();
    let gap = if setting.is_display { 0.22 } else { 0.12 } * em;
    let (mut table, mut top) = (Frame { width: widths.iter().sum(), ..Frame::default() }, 0.0);
    for (row, frames) in rows.iter().zip(cells) {
        let above = frames.iter().map(|frame| frame.above).fold(0.0, f32::max) + gap;
        let height = above + frames.iter().map(|frame| frame.below).fold(0.0, f32::max) + gap;
        let mut x = 0.0;
        for ((cell, frame), width) in row.children.iter().zip(frames).zip(&widths) {
            let share = match cell.alignment() {
                Alignment::Left => 0.0,
                Alignment::Right => 1.0,
                Alignment::Center | Alignment::None => 0.5,
            };
            table.put(x + share * (width - frame.width), top + above, frame);
            let borders = [
                ("border-top", x, top, *width, RULE * em),
                ("border-bottom", x, top + height, *width, RULE * em),
                ("border-left", x, top, RULE * em, height),
                ("border-right", x + width, top, RULE * em, height),
            ];
            for (_, x, y, width, height) in borders.into_iter().filter(|(side, ..)| cell.style(side).is_some()) {
                table.fill(x, y, width, height, setting.pen.colour);
            }
            x += width;
        }
        top += height;
    }
    let mut frame = Frame::default();
    frame.put(0.0, -top / 2.0 - AXIS * em, Frame { above: -gap / 2.0, below: top - gap / 2.0, ..table });
    frame
}

/// Few fonts have the bold letters of maths, such as 𝐱, so they are taken from the bold face of the others.
fn unbolded(text: &str) -> Option<(String, Kind)> {
    let is_italic = match text.chars().next()? {
        '𝐀'..='𝐳' | '𝚨'..='𝛡' | '𝟎'..='𝟗' => false,
        '𝑨'..='𝒛' | '𝜜'..='𝝕' => true,
        _ => return None,
    };
    Some((text.nfkc().collect(), Kind::Text { is_bold: true, is_italic }))
}

/// Moves a frame so that its middle is on the axis.
fn centred(inner: Frame, setting: Setting) -> Frame {
    let mut frame = Frame::default();
    frame.put(0.0, (inner.above - inner.below) / 2.0 - AXIS * setting.em(), inner);
    frame
}

fn stacked(base: Frame, below: Option<Frame>, above: Option<Frame>, gap: f32) -> Frame {
    let width = below.iter().chain(&above).map(|it| it.width).fold(base.width, f32::max);
    let below = below.map(|below| (base.below + gap + below.above, below));
    let above = above.map(|above| (-base.above - gap - above.below, above));
    let mut frame = Frame { width, ..Frame::default() };
    for (y, part) in [(0.0, base)].into_iter().chain(below).chain(above) {
        frame.put((width - part.width) / 2.0, y, part);
    }
    frame
}

fn boxed(inner: Frame, pen: Pen) -> Frame {
    let padding = 0.3 * pen.size;
    let (width, above, below) = (inner.width + 2.0 * padding, inner.above + padding, inner.below + padding);
    let mut frame = Frame { width, above, below, marks: Vec::new() };
    frame.put(padding, 0.0, inner);
    frame.draw(Some(RULE * pen.size), pen.colour, |path| {
        path.move_to(0.0, below);
        [(0.0, -above), (width, -above), (width, below)].into_iter().for_each(|(x, y)| path.line_to(x, y));
        path.close();
    });
    frame
}
