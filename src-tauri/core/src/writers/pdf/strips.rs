//! Sets paragraphs and tables as strips as wide as the text, between which a page may end.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Typesetter;
use super::frame::Frame;
use super::lines::Line;
use super::styles::{LINE, Metrics, WELL};
use crate::document::{Alignment, Marker, task_box};
use crate::writers::paged::{Look, Paragraph, Part, Place, Run, Style, Table, bullet, cell_padding};

/// Around the text of a shaded paragraph.
const BOX_PADDING: f32 = 6.0;
const ROW_PADDING: f32 = 3.5;
/// A taller row may go on on the next page.
const MOST_ROW_HEIGHT: f32 = 160.0;
const MARKER_GAP: f32 = 6.0;
const HAIRLINE: f32 = 0.5;
pub(super) const BAR_WIDTH: f32 = 2.0;

/// A line or a table's row. The origin of its frame is at its top.
#[derive(Default)]
pub(super) struct Strip {
    pub frame: Frame,
    /// The space above it, unless it starts a page.
    pub gap: f32,
    /// Whether it stays on the page of the next strip.
    pub leads: bool,
    /// Where the bars of the quotes around it stand.
    pub bars: Vec<f32>,
    pub notes: Vec<usize>,
    /// The head of its table, which is repeated above it if it starts a page.
    pub head: Option<Rc<Frame>>,
    /// Its depth and its words in the outline.
    pub bookmark: Option<(usize, String)>,
}

impl Typesetter<'_> {
    pub(super) fn strips(&mut self, parts: &[Part]) -> Vec<Strip> {
        let (mut all, mut space_after) = (Vec::<Strip>::new(), 0.0_f32);
        for (index, part) in parts.iter().enumerate() {
            let (mut strips, before, after) = match part {
                Part::Paragraph(paragraph) => {
                    let metrics = Metrics::of(paragraph.style, !paragraph.place.bars.is_empty());
                    let next = parts.get(index + 1).and_then(Part::paragraph).map(|next| next.style);
                    let goes_on = paragraph.style == Style::Prompt && next == Some(Style::Prompt);
                    (self.paragraph(paragraph, &metrics), metrics.before, if goes_on { 0.0 } else { metrics.after })
                }
                Part::Table(table) => (self.table(table), 6.0, 0.0),
            };
            if let Some(first) = strips.first_mut() {
                first.gap = before.max(std::mem::take(&mut space_after));
                first.bookmark = bookmark(parts, index);
            }
            space_after = space_after.max(after);
            all.extend(strips);
        }
        all
    }

    fn paragraph(&mut self, Paragraph { style, place, alignment, runs }: &Paragraph, metrics: &Metrics) -> Vec<Strip> {
        if *style == Style::Gap {
            return Vec::new();
        }
        let padding = if metrics.background.is_some() { BOX_PADDING } else { 0.0 };
        let outer = self.width - place.indent;
        let (left, room) = (self.left(place, place.indent, outer), outer - 2.0 * padding);
        let alignment = if *style == Style::Formula { Alignment::Center } else { *alignment };
        let lines = self.lines(runs, metrics, room, place.is_right_to_left);
        let count = lines.len();
        let mut strips = Vec::new();
        for (index, Line { frame: line, notes }) in lines.into_iter().enumerate() {
            let (is_first, is_last) = (index == 0, index + 1 == count);
            let baseline = line.above + if is_first { padding * 0.7 } else { 0.0 };
            let height = baseline + line.below + if is_last { padding * 0.7 } else { 0.0 };
            let mut frame = Frame { below: height, ..Frame::default() };
            if let Some(colour) = metrics.background {
                // Viewers show a seam between two shapes that only touch.
                frame.fill(left, 0.0, outer, height + HAIRLINE, colour);
            }
            if is_last && matches!(style, Style::Heading(2) | Style::Rule) {
                frame.fill(left, height + 1.0, outer, HAIRLINE, LINE);
            }
            if is_first && place.starts_item {
                let marker = self.marker(place);
                frame.put(self.left(place, place.indent - MARKER_GAP - marker.width, marker.width), baseline, marker);
            }
            frame.put(left + padding + offset(alignment, place, room - line.width), baseline, line);
            // No single line of a paragraph is left alone on a page.
            let leads = metrics.leads || (!is_last && (is_first || index + 2 == count));
            strips.push(Strip { frame, leads, bars: self.bars(place), notes, ..Strip::default() });
        }
        strips
    }

    /// The left edge of something that starts `indent` from the side where the text starts.
    fn left(&self, place: &Place, indent: f32, width: f32) -> f32 {
        if place.is_right_to_left { self.width - indent - width } else { indent }
    }

    fn bars(&self, place: &Place) -> Vec<f32> {
        place.bars.iter().map(|indent| self.left(place, *indent, BAR_WIDTH)).collect()
    }

    fn marker(&mut self, place: &Place) -> Frame {
        let marker = match place.items.last().map(|item| item.marker) {
            Some(Marker::Number(number)) => format!("{number}."),
            Some(Marker::Task { is_done }) => task_box(is_done).to_owned(),
            _ => bullet(place.items.len().saturating_sub(1)).to_owned(),
        };
        self.first_line(&marker, &Metrics::of(Style::Item, !place.bars.is_empty()), place.is_right_to_left)
    }

    /// As much of some words as fits a line.
    pub(super) fn first_line(&mut self, words: &str, metrics: &Metrics, is_right_to_left: bool) -> Frame {
        let runs = [Run::Text(words.to_owned(), Look::default())];
        self.lines(&runs, metrics, self.width, is_right_to_left).swap_remove(0).frame
    }

    fn table(&mut self, table: &Table) -> Vec<Strip> {
        let Some((head, body)) = table.rows.split_first() else { return Vec::new() };
        let mut strips = self.row(table, head, true);
        let mut repeated = None;
        if let [only] = &mut strips[..] {
            let frame = Rc::new(std::mem::take(&mut only.frame));
            only.frame.put(0.0, 0.0, frame.clone());
            (only.leads, repeated) = (!body.is_empty(), Some(frame));
        }
        for row in body {
            strips.extend(self.row(table, row, false).into_iter().map(|it| Strip { head: repeated.clone(), ..it }));
        }
        strips
    }

    fn row(&mut self, Table { place, widths, is_small, .. }: &Table, row: &[Paragraph], is_head: bool) -> Vec<Strip> {
        let padding = cell_padding(*is_small);
        let room = |width: f32| (width - 2.0 * padding).max(1.0);
        let lines = |(cell, width): (&Paragraph, &f32)| {
            self.lines(&cell.runs, &Metrics::of(cell.style, false), room(*width), place.is_right_to_left).into()
        };
        let mut cells: Vec<VecDeque<Line>> = row.iter().zip(widths).map(lines).collect();
        let whole: f32 = widths.iter().sum();
        let left = self.left(place, place.indent, whole);
        let mut strips = Vec::new();
        while cells.iter().any(|lines| !lines.is_empty()) {
            let top = if strips.is_empty() { ROW_PADDING } else { 0.0 };
            let (mut text, mut notes, mut indent) = (Frame::default(), Vec::new(), place.indent);
            for ((lines, width), cell) in cells.iter_mut().zip(widths).zip(row) {
                let (x, mut y) = (self.left(place, indent, *width) + padding, top);
                while let Some(Line { frame, notes: own }) = (y < MOST_ROW_HEIGHT).then(|| lines.pop_front()).flatten()
                {
                    y += frame.height();
                    text.put(x + offset(cell.alignment, place, room(*width) - frame.width), y - frame.below, frame);
                    notes.extend(own);
                }
                indent += width;
            }
            let is_last = cells.iter().all(VecDeque::is_empty);
            let height = text.below + if is_last { ROW_PADDING } else { 0.0 };
            let mut frame = Frame { below: height, ..Frame::default() };
            if is_head {
                frame.fill(left, 0.0, whole, height, WELL);
            }
            for y in [strips.is_empty().then_some(0.0), is_last.then_some(height)].into_iter().flatten() {
                frame.fill(left, y, whole + HAIRLINE, HAIRLINE, LINE);
            }
            for column in 0..=widths.len() {
                let indent = place.indent + widths[..column].iter().sum::<f32>();
                frame.fill(self.left(place, indent, 0.0), 0.0, HAIRLINE, height, LINE);
            }
            frame.put(0.0, 0.0, text);
            strips.push(Strip { frame, bars: self.bars(place), notes, ..Strip::default() });
        }
        strips
    }
}

/// Where a line starts, given the room that it leaves. `Right` is the side where lines end.
fn offset(alignment: Alignment, place: &Place, spare: f32) -> f32 {
    match alignment {
        Alignment::Center => spare / 2.0,
        _ if (alignment == Alignment::Right) != place.is_right_to_left => spare,
        _ => 0.0,
    }
}

/// The outline has each title, the first words of each prompt, and below them the highest headings of the reply.
fn bookmark(parts: &[Part], index: usize) -> Option<(usize, String)> {
    const MOST_CHARS: usize = 70;
    let own = parts[index].paragraph()?;
    let (depth, named_by) = match own.style {
        Style::Heading(1) => (0, own),
        Style::Heading(2) => {
            let next = parts[index + 1..].iter().map_while(Part::paragraph).find(|next| next.style != Style::Details);
            (1, next.filter(|next| next.style == Style::Prompt)?)
        }
        Style::Heading(3) => (2, own),
        _ => return None,
    };
    let words = named_by.runs.iter().map(|run| if let Run::Text(text, _) = run { text } else { "…" });
    let words: String = words.flat_map(str::chars).take(MOST_CHARS).collect();
    Some((depth, crate::markdown::one_line(&words)))
}
