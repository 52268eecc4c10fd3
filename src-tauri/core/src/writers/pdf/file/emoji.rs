//! Glyphs in colour. PDF has no such fonts, so each becomes a font of one drawing, which can still be copied as text.

use pdf_writer::types::UnicodeCmap;
use pdf_writer::{Name, Rect, Ref};
use skrifa::bitmap::{BitmapData, Origin};
use skrifa::color::{Brush, ColorGlyphFormat, ColorPainter, CompositeMode, Transform};
use skrifa::instance::Size;
use skrifa::metrics::BoundingBox;
use skrifa::outline::OutlinePen;
use skrifa::{GlyphId, MetadataProvider};

use super::objects::Objects;
use super::subset::IDENTITY;
use super::{Image, Operators};
use crate::document::picture::Orientation;
use crate::writers::pdf::fonts::Face;

/// No glyph reaches further from its origin, in ems.
const REACH: f32 = 2.0;
const WIDTH_OF_M: f32 = 0.6;

/// Its drawing is in the font's units.
#[derive(Default)]
pub(super) struct Emoji {
    units_per_em: f32,
    drawing: Operators,
    /// The drawing calls it `/Bitmap`.
    bitmap: Option<Image>,
    /// The drawing calls each by its index.
    opacities: Vec<f32>,
}

impl Emoji {
    pub const CODE: u8 = 1;

    /// `None` for a glyph that is an outline.
    pub fn of(face: &'static Face, glyph: GlyphId) -> Option<Self> {
        if !face.has_colour {
            return None;
        }
        let blank = || Self { units_per_em: face.units_per_em, ..Self::default() };
        let has_outline = || face.tables.outline_glyphs().get(glyph).is_some();
        blank().layered(face, glyph).or_else(|| blank().pictured(face, glyph)).or_else(|| (!has_outline()).then(blank))
    }

    /// As Windows and Twemoji store it. The first version of their table has no gradients, and so is drawn exactly.
    fn layered(self, face: &'static Face, glyph: GlyphId) -> Option<Self> {
        let all = face.tables.color_glyphs();
        let layers = all.get_with_format(glyph, ColorGlyphFormat::ColrV0).or_else(|| all.get(glyph))?;
        let mut painter = LayerPainter { emoji: self, face, layers: Vec::new(), point: (0.0, 0.0) };
        layers.paint(face.location, &mut painter).ok()?;
        Some(painter.emoji)
    }

    /// As Apple and Noto store it.
    fn pictured(mut self, face: &Face, glyph: GlyphId) -> Option<Self> {
        let bitmap = face.tables.bitmap_strikes().glyph_for_size(Size::unscaled(), glyph)?;
        let BitmapData::Png(file) = bitmap.data else { return None };
        let pixel = face.units_per_em / bitmap.ppem_y;
        let (width, height) = (bitmap.width as f32 * pixel, bitmap.height as f32 * pixel);
        let left = bitmap.bearing_x + bitmap.inner_bearing_x * pixel;
        let bottom = match bitmap.placement_origin {
            Origin::TopLeft => bitmap.bearing_y + bitmap.inner_bearing_y * pixel - height,
            // macOS sets its emoji an eighth of an em lower than their font says.
            Origin::BottomLeft => bitmap.bearing_y + bitmap.inner_bearing_y * pixel - face.units_per_em / 8.0,
        };
        self.drawing.add(&[width, 0.0, 0.0, height, left, bottom], "cm /Bitmap Do");
        Some(Self { bitmap: Some(Image::of("png", file, Orientation::UPRIGHT)?), ..self })
    }

    /// `width` is in ems.
    pub fn write(&self, objects: &mut Objects, id: Ref, width: f32, characters: &str) {
        let [drawing, to_unicode] = objects.new_ids();
        let (width, reach, unit) = (width * self.units_per_em, REACH * self.units_per_em, 1.0 / self.units_per_em);
        objects
            .compressed(drawing, Operators::default().add(&[width, 0.0], "d0").raw(self.drawing.as_bytes()).as_bytes());
        let mut copied = UnicodeCmap::new(Name(b"Copied"), IDENTITY);
        if !characters.is_empty() {
            copied.pair_with_multiple(Self::CODE, characters.chars());
        }
        objects.compressed(to_unicode, &copied.finish());
        let bitmap = self.bitmap.as_ref().map(|image| image.write(objects));

        let mut font = objects.pdf.type3_font(id);
        font.bbox(Rect::new(-reach, -reach, reach, reach)).matrix([unit, 0.0, 0.0, unit, 0.0, 0.0]);
        // Poppler takes the size of such a font from its `m`. Without one, it would copy an emoji to a line of its own.
        let names = [Name(b"emoji"), Name(b"m")];
        font.first_char(Self::CODE).last_char(Self::CODE + 1).widths([width, WIDTH_OF_M * self.units_per_em]);
        font.to_unicode(to_unicode).char_procs().pairs(names.map(|name| (name, drawing)));
        font.encoding_custom().differences().consecutive(Self::CODE, names);
        let mut resources = font.resources();
        resources.x_objects().pairs(bitmap.map(|bitmap| (Name(b"Bitmap"), bitmap)));
        let mut states = resources.ext_g_states();
        for (index, opacity) in self.opacities.iter().enumerate() {
            states.insert(Name(format!("Opacity{index}").as_bytes())).dict().pair(Name(b"ca"), *opacity);
        }
    }
}

/// Draws a glyph's layers. A gradient gets the mean of its colours, and shading that is blended in is left out.
struct LayerPainter {
    emoji: Emoji,
    face: &'static Face,
    /// Those that are open.
    layers: Vec<Layer>,
    /// Where the present outline has got to.
    point: (f32, f32),
}

struct Layer {
    /// How long the drawing was before it.
    start: usize,
    opacity: f32,
}

impl LayerPainter {
    /// Red, green, blue and opacity. An index outside the palette means the colour of the text.
    fn colour(&self, index: u16, opacity: f32) -> [f32; 4] {
        let palettes = self.face.tables.color_palettes();
        let listed = palettes.get(0).and_then(|palette| palette.colors().get(usize::from(index)).copied());
        let parts = listed.map_or([0, 0, 0, 255], |colour| [colour.red, colour.green, colour.blue, colour.alpha]);
        let [red, green, blue, alpha] = parts.map(|part| f32::from(part) / 255.0);
        [red, green, blue, alpha * opacity]
    }

    fn mean_colour(&self, brush: &Brush<'_>) -> [f32; 4] {
        match brush {
            Brush::Solid { palette_index, alpha } => self.colour(*palette_index, *alpha),
            Brush::LinearGradient { color_stops, .. }
            | Brush::RadialGradient { color_stops, .. }
            | Brush::SweepGradient { color_stops, .. } => {
                let colours: Vec<_> = color_stops.iter().map(|it| self.colour(it.palette_index, it.alpha)).collect();
                std::array::from_fn(|part| colours.iter().map(|it| it[part] / colours.len() as f32).sum())
            }
        }
    }
}

impl ColorPainter for LayerPainter {
    fn push_transform(&mut self, Transform { xx, yx, xy, yy, dx, dy }: Transform) {
        self.emoji.drawing.add(&[], "q").add(&[xx, yx, xy, yy, dx, dy], "cm");
    }

    fn pop_transform(&mut self) {
        self.emoji.drawing.add(&[], "Q");
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.emoji.drawing.add(&[], "q").move_to(0.0, 0.0);
        if let Some(outline) = self.face.tables.outline_glyphs().get(glyph) {
            // A damaged outline lets through as much as could be read of it.
            let _ = outline.draw((Size::unscaled(), self.face.location), self);
        }
        self.emoji.drawing.add(&[], "W n");
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox) {
        self.emoji.drawing.add(&[], "q").add(&[x_min, y_min, x_max - x_min, y_max - y_min], "re W n");
    }

    fn pop_clip(&mut self) {
        self.emoji.drawing.add(&[], "Q");
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let [red, green, blue, opacity] = self.mean_colour(&brush);
        let Emoji { drawing, opacities, units_per_em, .. } = &mut self.emoji;
        drawing.add(&[], &format!("/Opacity{} gs", opacities.len())).add(&[red, green, blue], "rg");
        opacities.push(self.layers.iter().fold(opacity, |opacity, layer| opacity * layer.opacity));
        let reach = REACH * *units_per_em;
        drawing.add(&[-reach, -reach, 2.0 * reach, 2.0 * reach], "re f");
    }

    /// The transform would only move a gradient.
    fn fill_glyph(&mut self, glyph: GlyphId, _: Option<Transform>, brush: Brush<'_>) {
        self.push_clip_glyph(glyph);
        self.fill(brush);
        self.pop_clip();
    }

    fn push_layer(&mut self, blend: CompositeMode) {
        let opacity = match (blend, self.layers.last()) {
            (CompositeMode::SrcOver, _) => 1.0,
            // The layer below is not seen, and only lends this one its opacity.
            (CompositeMode::SrcIn, Some(below)) => {
                self.emoji.drawing.truncate(below.start);
                self.emoji.opacities.last().copied().unwrap_or(1.0)
            }
            _ => 0.0,
        };
        self.layers.push(Layer { start: self.emoji.drawing.as_bytes().len(), opacity });
    }

    fn pop_layer(&mut self) {
        self.layers.pop();
    }
}

impl OutlinePen for LayerPainter {
    fn move_to(&mut self, x: f32, y: f32) {
        self.emoji.drawing.move_to(x, y);
        self.point = (x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.emoji.drawing.line_to(x, y);
        self.point = (x, y);
    }

    /// PDF has only cubic curves.
    fn quad_to(&mut self, handle_x: f32, handle_y: f32, x: f32, y: f32) {
        let handle_near = |(x, y): (f32, f32)| ((x + 2.0 * handle_x) / 3.0, (y + 2.0 * handle_y) / 3.0);
        let (first, second) = (handle_near(self.point), handle_near((x, y)));
        self.curve_to(first.0, first.1, second.0, second.1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.emoji.drawing.cubic_to(x1, y1, x2, y2, x, y);
        self.point = (x, y);
    }

    fn close(&mut self) {
        self.emoji.drawing.close();
    }
}
