//! Turns characters into glyphs: it joins Arabic letters, places accents and composes emoji.

use std::collections::HashMap;
use std::ptr;

use harfrust::{Direction, Feature, Script, ShapeOptions, ShapePlan, Tag, UnicodeBuffer};
use krilla::text::{GlyphId, KrillaGlyph};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::fonts::{self, Face, Wish};
use crate::document::direction::is_east_asian;

/// How text is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pen {
    pub wish: Wish,
    pub size: f32,
    pub colour: u32,
}

/// Glyphs of one font, from left to right, with the text that a reader copies from them.
pub(super) struct Text {
    pub face: &'static Face,
    pub pen: Pen,
    pub text: String,
    pub glyphs: Vec<KrillaGlyph>,
}

/// How far glyphs reach from the baseline, and beyond their width.
#[derive(Clone, Copy, Default)]
pub(super) struct Ink {
    pub above: f32,
    pub below: f32,
    pub overhang: f32,
}

impl Text {
    pub fn width(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.x_advance).sum::<f32>() * self.pen.size
    }

    /// How many of its characters no font has.
    pub fn missing(&self) -> usize {
        self.glyphs.iter().filter(|glyph| glyph.glyph_id.to_u32() == 0).count()
    }

    pub fn can_take(&self, next: &Self) -> bool {
        ptr::eq(self.face, next.face) && self.pen == next.pen
    }

    /// Adds the text that is read after it.
    pub fn append(&mut self, mut next: Self, is_right_to_left: bool) {
        for KrillaGlyph { text_range, .. } in &mut next.glyphs {
            *text_range = text_range.start + self.text.len()..text_range.end + self.text.len();
        }
        self.text += &next.text;
        let at = if is_right_to_left { 0 } else { self.glyphs.len() };
        self.glyphs.splice(at..at, next.glyphs);
    }

    pub fn ink(&self) -> Ink {
        let (em, mut ink) = (self.face.font.units_per_em(), Ink::default());
        for glyph in &self.glyphs {
            let Some(bounds) = self.face.metrics.bounds(glyph.glyph_id.to_u32().into()) else { continue };
            ink.above = ink.above.max(bounds.y_max / em * self.pen.size);
            ink.below = ink.below.max(-bounds.y_min / em * self.pen.size);
            ink.overhang = (bounds.x_max / em - glyph.x_advance).max(0.0) * self.pen.size;
        }
        ink
    }
}

/// Remembers its choices, since words repeat.
pub(super) struct Shaper {
    last_resort: &'static Face,
    faces: HashMap<(char, bool, Wish), &'static Face>,
    plans: HashMap<(*const Face, Script, bool), ShapePlan>,
    words: HashMap<(*const Face, String, bool), Vec<KrillaGlyph>>,
}

impl Shaper {
    /// `None` on a system without fonts.
    pub fn new() -> Option<Self> {
        let (faces, plans, words) = Default::default();
        Some(Self { last_resort: fonts::usual(Wish::default())?, faces, plans, words })
    }

    /// Text of one direction, in a piece for each font that it needs, in reading order.
    pub fn shape(&mut self, text: &str, pen: Pen, is_right_to_left: bool) -> Vec<Text> {
        let mut pieces: Vec<(&'static Face, String)> = Vec::new();
        for cluster in clusters(text) {
            let face = self.face(cluster, pen.wish);
            match pieces.last_mut() {
                Some((same, piece)) if ptr::eq(*same, face) => *piece += cluster,
                _ => pieces.push((face, cluster.to_owned())),
            }
        }
        let shaped = |(face, text): (&'static Face, String)| {
            let Self { plans, words, .. } = self;
            let known = words.entry((ptr::from_ref(face), text.clone(), is_right_to_left));
            let glyphs = known.or_insert_with(|| glyphs(face, &text, is_right_to_left, plans)).clone();
            Text { face, pen, text, glyphs }
        };
        pieces.into_iter().map(shaped).collect()
    }

    fn face(&mut self, cluster: &str, wish: Wish) -> &'static Face {
        let first = cluster.chars().next().unwrap_or(' ');
        // In a terminal only emoji and East Asian characters are two columns wide.
        let is_emoji = cluster.width() == 2 && !first.is_alphabetic() && !is_east_asian(first);
        let best = || fonts::having(first, is_emoji, wish).or_else(|| fonts::usual(wish)).unwrap_or(self.last_resort);
        self.faces.entry((first, is_emoji, wish)).or_insert_with(best)
    }
}

/// Each character with those that belong to it, such as accents, a skin tone or the other half of a flag.
pub(super) fn clusters(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true)
}

fn glyphs(
    face: &'static Face,
    text: &str,
    is_right_to_left: bool,
    plans: &mut HashMap<(*const Face, Script, bool), ShapePlan>,
) -> Vec<KrillaGlyph> {
    let direction = if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(text);
    buffer.set_direction(direction);
    buffer.guess_segment_properties();
    let script = buffer.script();
    buffer.set_script(script);
    // Ligatures would close up the columns of code.
    let features = [Feature::new(Tag::new(b"liga"), 0, ..)];
    let plan = plans.entry((ptr::from_ref(face), script, is_right_to_left));
    let plan = plan.or_insert_with(|| ShapePlan::new(&face.shaper, direction, Some(script), None, &features));
    let shaped = face.shaper.shape(buffer, ShapeOptions::new().plan(Some(plan)).features(&features));

    let mut starts: Vec<usize> = shaped.glyph_infos().iter().map(|glyph| glyph.cluster as usize).collect();
    starts.sort_unstable();
    let in_ems = |units: i32| units as f32 / face.font.units_per_em();
    let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions()).map(|(glyph, place)| {
        let start = glyph.cluster as usize;
        let end = starts.get(starts.partition_point(|other| *other <= start)).map_or(text.len(), |next| *next);
        let [advance, x, y] = [place.x_advance, place.x_offset, place.y_offset].map(in_ems);
        KrillaGlyph::new(GlyphId::new(glyph.glyph_id), advance, x, y, 0.0, start..end, None)
    });
    glyphs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_drawn_as_one_stays_together() {
        let expected = ["e\u{301}", "👩🏽\u{200d}💻", "🇳🇱", "🇻🇳", "1\u{fe0f}\u{20e3}", "猫"];
        assert_eq!(clusters(&expected.concat()).collect::<Vec<_>>(), expected);
    }
}
