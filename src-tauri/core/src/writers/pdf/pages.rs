//! Fills pages with strips, and their feet with the notes that those refer to.

use std::collections::VecDeque;

use super::Typesetter;
use super::frame::Frame;
use super::strips::{BAR_WIDTH, Strip};
use super::styles::{LINE, Metrics};
use crate::document::direction;
use crate::writers::paged::{Chapter, Document, MARGIN, Paragraph, Style};

/// Between the text and the footnotes, with a short line in it.
const FOOT_GAP: f32 = 14.0;

/// The origin of its frame is the top left corner of the text.
#[derive(Default)]
pub(super) struct Page {
    pub frame: Frame,
    /// Each with its depth in the outline, its words and its `y`.
    pub bookmarks: Vec<(usize, String, f32)>,
}

impl Typesetter<'_> {
    /// Hands on each chat's pages as soon as they are full, so that those of several are never in memory together.
    pub(super) fn pages(&mut self, document: &Document, mut take: impl FnMut(Page)) {
        let notes = document.notes.iter().enumerate().map(|(index, note)| self.note(index, note)).collect();
        let height = document.paper.height - 2.0 * MARGIN;
        let mut filler = Filler { height, notes, ..Filler::default() };
        let mut number = 0;
        for chapter in &document.chapters {
            filler.fill(self.strips(&chapter.parts));
            for (index, mut page) in filler.pages.drain(..).enumerate() {
                number += 1;
                self.margins(&mut page.frame, (index > 0).then_some(chapter), number, height);
                take(page);
            }
        }
    }

    /// A footnote's lines, each as a frame whose origin is at its top.
    fn note(&mut self, index: usize, paragraphs: &[Paragraph]) -> Vec<Frame> {
        const NUMBER_WIDTH: f32 = 14.0;
        let (metrics, room, mut frames) = (Metrics::of(Style::Note, false), self.width - NUMBER_WIDTH, Vec::new());
        for Paragraph { runs, place, .. } in paragraphs {
            for line in self.lines(runs, &metrics, room, place.is_right_to_left) {
                let (mut frame, baseline) = (Frame::default(), line.frame.above);
                if frames.is_empty() {
                    let number = self.first_line(&(index + 1).to_string(), &metrics, false);
                    frame.put(if place.is_right_to_left { self.width - number.width } else { 0.0 }, baseline, number);
                }
                frame.put(
                    if place.is_right_to_left { room - line.frame.width } else { NUMBER_WIDTH },
                    baseline,
                    line.frame,
                );
                frames.push(frame);
            }
        }
        frames
    }

    /// A chat's first page has the title in its text, and so none above it.
    fn margins(&mut self, page: &mut Frame, header: Option<&Chapter>, number: usize, height: f32) {
        let metrics = Metrics::of(Style::Details, false);
        if let Some(Chapter { title, .. }) = header {
            let is_right_to_left = direction::is_right_to_left(title);
            let title = self.first_line(title, &metrics, is_right_to_left);
            page.put(if is_right_to_left { self.width - title.width } else { 0.0 }, -MARGIN * 0.4, title);
        }
        let number = self.first_line(&number.to_string(), &metrics, false);
        page.put((self.width - number.width) / 2.0, height + MARGIN / 2.0, number);
    }
}

#[derive(Default)]
struct Filler {
    height: f32,
    pages: Vec<Page>,
    /// The lines of each note that has not been placed.
    notes: Vec<Vec<Frame>>,
    /// The lines of notes that found no room on the page of their mark.
    waiting: VecDeque<Frame>,
    page: Page,
    /// How much of the present page's height its text takes.
    used: f32,
    foot: Frame,
    /// Where the last strip has quotes' bars, so that the next strip can join its own to them.
    bars: Vec<f32>,
}

impl Filler {
    fn fill(&mut self, strips: Vec<Strip>) {
        let mut strips = strips.into_iter().peekable();
        while strips.peek().is_some() {
            let mut together = Vec::from_iter(std::iter::from_fn(|| strips.next_if(|strip| strip.leads)));
            together.extend(strips.next());
            let height: f32 = together.iter().map(|strip| self.height_of(strip)).sum();
            if height > self.room() && height <= self.height {
                self.turn_page();
            }
            together.into_iter().for_each(|strip| self.place(strip));
        }
        self.end_page();
        while self.foot.below > 0.0 {
            self.end_page();
        }
    }

    fn room(&self) -> f32 {
        self.height - self.used - if self.foot.below > 0.0 { self.foot.below + FOOT_GAP } else { 0.0 }
    }

    /// A strip's height, with the first lines of its footnotes.
    fn height_of(&self, strip: &Strip) -> f32 {
        let notes: f32 = strip.notes.iter().flat_map(|note| self.notes[*note].iter().take(3)).map(Frame::height).sum();
        strip.gap + strip.frame.below + if notes > 0.0 { notes + FOOT_GAP } else { 0.0 }
    }

    fn place(&mut self, strip: Strip) {
        if self.height_of(&strip) > self.room() {
            self.turn_page();
        }
        let Strip { frame, mut gap, bars, notes, head, bookmark, .. } = strip;
        if self.used == 0.0 {
            gap = 0.0;
            if let Some(head) = head {
                self.used = head.below;
                self.page.frame.put(0.0, 0.0, head);
            }
        }
        let (top, bottom) = (self.used + gap, self.used + gap + frame.below);
        for x in &bars {
            let start = if self.bars.contains(x) { (self.used - 0.5).max(0.0) } else { top };
            self.page.frame.fill(*x, start, BAR_WIDTH, bottom - start, LINE);
        }
        self.page.frame.put(0.0, top, frame);
        self.page.bookmarks.extend(bookmark.map(|(depth, words)| (depth, words, top)));
        (self.used, self.bars) = (bottom, bars);
        for note in notes {
            self.waiting.extend(std::mem::take(&mut self.notes[note]));
        }
        self.fill_foot();
    }

    /// Footnotes take at most half a page. An empty page takes a line of them, however tall, so that filling ends.
    fn fill_foot(&mut self) {
        while let Some(line) = self.waiting.pop_front() {
            let height = self.foot.below + line.below;
            let fits = height + FOOT_GAP <= (self.height - self.used).min(self.height / 2.0);
            if !fits && self.used + self.foot.below > 0.0 {
                return self.waiting.push_front(line);
            }
            self.foot.put(0.0, self.foot.below, line);
        }
    }

    fn turn_page(&mut self) {
        if self.used + self.foot.below > 0.0 {
            self.end_page();
        }
    }

    fn end_page(&mut self) {
        let (mut page, foot) = (std::mem::take(&mut self.page), std::mem::take(&mut self.foot));
        if foot.below > 0.0 {
            let top = self.height - foot.below;
            page.frame.fill(0.0, top - FOOT_GAP / 3.0, 120.0, 0.5, LINE);
            page.frame.put(0.0, top, foot);
        }
        self.pages.push(page);
        self.used = 0.0;
        self.fill_foot();
    }
}
