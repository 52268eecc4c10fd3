//! The part of a font that a document uses, which is embedded in it.

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Rect, Ref, Str};
use skrifa::instance::Size;
use skrifa::{FontRef, MetadataProvider, Tag};
use subsetter::GlyphRemapper;

use super::emoji::Emoji;
use super::objects::{Objects, deflated};
use crate::Error;
use crate::writers::pdf::fonts::{Face, WEIGHT_AXIS};

/// Says that a code is simply a glyph's number.
pub(super) const IDENTITY: SystemInfo<'static> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// A descriptor must give the thickness of stems, which a viewer needs only for a font that is not embedded.
const STEM: f32 = 80.0;

pub(super) struct Subset {
    face: &'static Face,
    id: Ref,
    /// For each of the face's glyphs, its place in `used`, counted from 1.
    places: Vec<u16>,
    used: Vec<UsedGlyph>,
    /// Numbers the glyphs anew, without gaps.
    outlines: GlyphRemapper,
}

pub(super) struct UsedGlyph {
    pub font: Ref,
    code: [u8; 2],
    /// In ems.
    pub width: f32,
    /// What a viewer copies for it.
    pub characters: String,
    /// A glyph in colour is a font of its own.
    emoji: Option<Emoji>,
}

impl UsedGlyph {
    pub fn code(&self) -> &[u8] {
        if self.emoji.is_some() { &[Emoji::CODE] } else { &self.code }
    }
}

impl Subset {
    /// The subset of `face`, which is added to `all` if it is new.
    pub fn among<'a>(all: &'a mut Vec<Self>, face: &'static Face, objects: &mut Objects) -> &'a mut Self {
        let index = all.iter().position(|subset| std::ptr::eq(subset.face, face)).unwrap_or_else(|| {
            let [id] = objects.new_ids();
            all.push(Self { face, id, places: Vec::new(), used: Vec::new(), outlines: GlyphRemapper::new() });
            all.len() - 1
        });
        &mut all[index]
    }

    /// A glyph that stands for no characters yet takes these.
    #[inline]
    pub fn glyph(&mut self, id: u16, characters: &str, objects: &mut Objects) -> &UsedGlyph {
        if self.places.get(usize::from(id)).is_none_or(|place| *place == 0) {
            self.add(id, objects);
        }
        let used = &mut self.used[usize::from(self.places[usize::from(id)]) - 1];
        if used.characters.is_empty() {
            used.characters += characters;
        }
        used
    }

    fn add(&mut self, id: u16, objects: &mut Objects) {
        let emoji = Emoji::of(self.face, id.into());
        let ([font], code) =
            if emoji.is_some() { (objects.new_ids(), 0) } else { ([self.id], self.outlines.remap(id)) };
        let width = self.face.metrics.advance_width(id.into()).unwrap_or(0.0) / self.face.units_per_em;
        self.used.push(UsedGlyph { font, code: code.to_be_bytes(), width, characters: String::new(), emoji });
        self.places.resize(self.places.len().max(usize::from(id) + 1), 0);
        self.places[usize::from(id)] = self.used.len() as u16;
    }

    /// Gives the ids of the fonts that it has become.
    pub fn write(self, objects: &mut Objects) -> Result<Vec<Ref>, Error> {
        let mut fonts = Vec::new();
        for UsedGlyph { font, width, characters, emoji, .. } in &self.used {
            if let Some(emoji) = emoji {
                emoji.write(objects, *font, *width, characters);
                fonts.push(*font);
            }
        }
        if fonts.len() < self.used.len() {
            self.write_outlines(objects)?;
            fonts.push(self.id);
        }
        Ok(fonts)
    }

    fn write_outlines(&self, objects: &mut Objects) -> Result<(), Error> {
        let [descendant, descriptor, program, to_unicode] = objects.new_ids();
        let mut widths = vec![0.0; self.outlines.num_gids().into()];
        let mut copied = UnicodeCmap::new(Name(b"Copied"), IDENTITY);
        for glyph in self.used.iter().filter(|glyph| glyph.emoji.is_none()) {
            let code = u16::from_be_bytes(glyph.code);
            widths[usize::from(code)] = glyph.width * 1000.0;
            if !glyph.characters.is_empty() {
                copied.pair_with_multiple(code, glyph.characters.chars());
            }
        }
        objects.compressed(to_unicode, &copied.finish());

        let kind = self.write_program(objects, program)?;
        let name = self.name();
        let name = Name(name.as_bytes());
        let mut font = objects.pdf.type0_font(self.id);
        font.base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(to_unicode);
        drop(font);
        let mut font = objects.pdf.cid_font(descendant);
        font.subtype(kind).base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        font.widths().consecutive(0, widths);
        if kind == CidFontType::Type2 {
            font.cid_to_gid_map_predefined(Name(b"Identity"));
        }
        drop(font);

        let metrics = self.face.tables.metrics(Size::new(1000.0), self.face.location);
        let bounds = metrics.bounds.unwrap_or_default();
        let mut flags = FontFlags::SYMBOLIC;
        flags.set(FontFlags::FIXED_PITCH, metrics.is_monospace);
        flags.set(FontFlags::ITALIC, self.face.is_italic);
        let mut about = objects.pdf.font_descriptor(descriptor);
        about.name(name).flags(flags).bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max));
        about.italic_angle(metrics.italic_angle).ascent(metrics.ascent).descent(metrics.descent).stem_v(STEM);
        about.cap_height(metrics.cap_height.unwrap_or(metrics.ascent));
        if kind == CidFontType::Type2 {
            about.font_file2(program)
        } else {
            about.font_file3(program)
        };
        Ok(())
    }

    /// Writes the outlines themselves: those of TrueType as a whole font, and those of PostScript as their one table.
    fn write_program(&self, objects: &mut Objects, id: Ref) -> Result<CidFontType, Error> {
        let Face { file, index, weight, name, .. } = self.face;
        let axes = Vec::from_iter(weight.map(|weight| (subsetter::Tag::new(WEIGHT_AXIS), weight)));
        let font = subsetter::subset_with_variations(file, *index, &axes, &self.outlines)
            .map_err(|error| Error::writing(format!("the font {name} cannot be embedded: {error}")))?;
        let table = FontRef::new(&font).ok().and_then(|tables| tables.table_data(Tag::new(b"CFF ")));
        let compressed = deflated(table.map_or(&font[..], |table| table.as_bytes()));
        let mut stream = objects.pdf.stream(id, &compressed);
        stream.filter(Filter::FlateDecode);
        if table.is_some() {
            stream.pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
            Ok(CidFontType::Type0)
        } else {
            stream.pair(Name(b"Length1"), font.len() as i32);
            Ok(CidFontType::Type2)
        }
    }

    /// A subset's name starts with six capitals that tell it from others of the same font.
    fn name(&self) -> String {
        let glyphs = self.outlines.remapped_gids().chain([u16::from(self.face.is_bold)]);
        let digest = xxhash_rust::xxh3::xxh3_64(&glyphs.flat_map(u16::to_be_bytes).collect::<Vec<_>>());
        let capitals: String = digest.to_be_bytes()[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect();
        format!("{capitals}+{}", self.face.name)
    }
}
