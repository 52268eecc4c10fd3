//! Turns characters into glyphs: it joins Arabic letters, places accents and composes emoji.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ptr;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use harfrust::{Direction, Feature, Script, ShapeOptions, ShapePlan, Tag, UnicodeBuffer};
use smallvec::SmallVec;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::fonts::{self, Face, Wish};
use crate::document::direction::is_east_asian;

/// The shaped words are forgotten when their text has this size. They take about thirty times as much memory.
const MOST_REMEMBERED_BYTES: usize = 256 << 10;

thread_local! {
    /// Most words of a document were in the one before it.
    static SHAPER: RefCell<Shaper> = RefCell::default();
}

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
    pub glyphs: Vec<Glyph>,
    pub is_right_to_left: bool,
}

/// The same for a word or less, in any size and colour.
pub(super) struct Shaped {
    pub face: &'static Face,
    pub text: String,
    glyphs: Vec<Glyph>,
    /// In ems.
    pub width: f32,
}

/// Lengths are in ems.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub id: u16,
    pub advance: f32,
    /// To the right and upwards.
    pub offset: (f32, f32),
    /// Where its characters start and end in the text.
    pub source: (u32, u32),
}

/// How far glyphs reach from the baseline, and beyond their width.
#[derive(Clone, Copy, Default)]
pub(super) struct Ink {
    pub above: f32,
    pub below: f32,
    pub overhang: f32,
}

impl Text {
    /// Some pieces of one font, in reading order.
    pub fn joined<'a>(
        face: &'static Face,
        pen: Pen,
        pieces: impl Iterator<Item = &'a Shaped> + Clone,
        is_right_to_left: bool,
    ) -> Self {
        let mut text = String::with_capacity(pieces.clone().map(|piece| piece.text.len()).sum());
        let mut glyphs = Vec::with_capacity(pieces.clone().map(|piece| piece.glyphs.len()).sum());
        for piece in pieces {
            let start = text.len() as u32;
            let moved = |glyph: &Glyph| Glyph { source: (start + glyph.source.0, start + glyph.source.1), ..*glyph };
            if is_right_to_left {
                glyphs.extend(piece.glyphs.iter().rev().map(moved))
            } else {
                glyphs.extend(piece.glyphs.iter().map(moved))
            }
            text += &piece.text;
        }
        if is_right_to_left {
            glyphs.reverse();
        }
        Self { face, pen, text, glyphs, is_right_to_left }
    }

    pub fn width(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.advance).sum::<f32>() * self.pen.size
    }

    /// How many of its characters no font has.
    pub fn missing(&self) -> usize {
        self.glyphs.iter().filter(|glyph| glyph.id == 0).count()
    }

    pub fn ink(&self) -> Ink {
        let (em, mut ink) = (self.face.units_per_em, Ink::default());
        for glyph in &self.glyphs {
            let Some(bounds) = self.face.metrics.bounds(glyph.id.into()) else { continue };
            ink.above = ink.above.max(bounds.y_max / em * self.pen.size);
            ink.below = ink.below.max(-bounds.y_min / em * self.pen.size);
            ink.overhang = (bounds.x_max / em - glyph.advance).max(0.0) * self.pen.size;
        }
        ink
    }
}

/// Text of one direction, in a piece for each font that it needs, in reading order. A system without fonts gives none.
pub(super) fn shape(text: &str, wish: Wish, is_right_to_left: bool, mut take: impl FnMut(&Rc<Shaped>)) {
    let key = xxh3_128_with_seed(text.as_bytes(), FixedState::default().hash_one((wish, is_right_to_left)));
    SHAPER.with_borrow_mut(|shaper| {
        if let Some(pieces) = shaper.words.get(&key) {
            return pieces.iter().for_each(take);
        }
        let pieces = shaper.pieces(text, wish, is_right_to_left);
        pieces.iter().for_each(&mut take);
        shaper.remembered_bytes += text.len();
        if shaper.remembered_bytes > MOST_REMEMBERED_BYTES {
            (shaper.words, shaper.remembered_bytes) = Default::default();
        }
        shaper.words.insert(key, pieces);
    });
}

/// Nearly every word is in one font.
type Pieces = SmallVec<[Rc<Shaped>; 1]>;

/// Remembers its choices, since words repeat.
#[derive(Default)]
struct Shaper {
    faces: HashMap<(char, bool, Wish), Option<&'static Face>>,
    plans: HashMap<(*const Face, Script, bool), ShapePlan>,
    /// By a digest of the word, its wish and its direction, so that a look-up compares no strings.
    words: HashMap<u128, Pieces>,
    remembered_bytes: usize,
    /// It keeps its memory from word to word.
    buffer: Option<UnicodeBuffer>,
}

impl Shaper {
    fn pieces(&mut self, text: &str, wish: Wish, is_right_to_left: bool) -> Pieces {
        let mut pieces: Vec<(&'static Face, String)> = Vec::new();
        for cluster in clusters(text) {
            match (self.face(cluster, wish), pieces.last_mut()) {
                (Some(face), Some((same, piece))) if ptr::eq(*same, face) => *piece += cluster,
                (face, _) => pieces.extend(face.map(|face| (face, cluster.to_owned()))),
            }
        }
        let shaped = |(face, text): (&'static Face, String)| {
            let glyphs = self.glyphs(face, &text, is_right_to_left);
            Rc::new(Shaped { face, text, width: glyphs.iter().map(|glyph| glyph.advance).sum(), glyphs })
        };
        pieces.into_iter().map(shaped).collect()
    }

    fn face(&mut self, cluster: &str, wish: Wish) -> Option<&'static Face> {
        let first = cluster.chars().next().unwrap_or(' ');
        // In a terminal only emoji and East Asian characters are two columns wide.
        let is_emoji = cluster.width() == 2 && !first.is_alphabetic() && !is_east_asian(first);
        let best = || {
            fonts::having(first, is_emoji, wish)
                .or_else(|| fonts::usual(wish))
                .or_else(|| fonts::usual(Wish::default()))
        };
        *self.faces.entry((first, is_emoji, wish)).or_insert_with(best)
    }

    fn glyphs(&mut self, face: &'static Face, text: &str, is_right_to_left: bool) -> Vec<Glyph> {
        let direction = if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        let mut buffer = self.buffer.take().unwrap_or_default();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        let script = buffer.script();
        buffer.set_script(script);
        // Ligatures would close up the columns of code.
        let features = [Feature::new(Tag::new(b"liga"), 0, ..)];
        let plan = self.plans.entry((ptr::from_ref(face), script, is_right_to_left));
        let plan = plan.or_insert_with(|| ShapePlan::new(&face.shaper, direction, Some(script), None, &features));
        let shaped = face.shaper.shape(buffer, ShapeOptions::new().plan(Some(plan)).features(&features));

        let mut starts: Vec<_> = shaped.glyph_infos().iter().map(|glyph| glyph.cluster).collect();
        starts.sort_unstable();
        let in_ems = |units: i32| units as f32 / face.units_per_em;
        let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions()).map(|(glyph, place)| {
            let start = glyph.cluster;
            let end =
                starts.get(starts.partition_point(|other| *other <= start)).map_or(text.len() as u32, |next| *next);
            let [advance, x, y] = [place.x_advance, place.x_offset, place.y_offset].map(in_ems);
            Glyph { id: glyph.glyph_id as u16, advance, offset: (x, y), source: (start, end) }
        });
        let glyphs = glyphs.collect();
        self.buffer = Some(shaped.clear());
        glyphs
    }
}

/// Each character with those that belong to it, such as accents, a skin tone or the other half of a flag.
pub(super) fn clusters(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true)
}
