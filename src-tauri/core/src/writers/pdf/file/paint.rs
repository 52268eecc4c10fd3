//! Turns a page's frame into drawing commands.

use std::rc::Rc;

use pdf_writer::{Rect, Ref};

use super::subset::Subset;
use super::{Image, Operators, Resources};
use crate::writers::paged::MARGIN;
use crate::writers::pdf::frame::{Frame, Mark};
use crate::writers::pdf::shaping::Text;

/// How far upright letters lean where a font has no italics.
const SLANT: f32 = 0.2;
/// The outline, in ems, that thickens letters where a font has no bold.
const THICKENING: f32 = 0.03;

pub(super) struct Link {
    pub url: Rc<str>,
    pub area: Rect,
}

pub(super) struct Painter<'a> {
    resources: &'a mut Resources,
    page_height: f32,
    operators: Operators,
    links: Vec<Link>,
    state: State,
}

/// What earlier commands have set, and need not be set again.
#[derive(Clone, Copy, Default)]
struct State {
    fill: Option<u32>,
    /// With its size.
    font: Option<(Ref, f32)>,
}

impl<'a> Painter<'a> {
    pub fn page(frame: &Frame, page_height: f32, resources: &'a mut Resources) -> (Operators, Vec<Link>) {
        let (operators, links, state) = Default::default();
        let mut painter = Self { resources, page_height, operators, links, state };
        // In a PDF `y` grows upwards, and in a frame downwards. Lines get round ends and corners.
        painter.operators.add(&[1.0, 0.0, 0.0, -1.0, 0.0, page_height], "cm").add(&[1.0], "J").add(&[1.0], "j");
        painter.frame(frame, MARGIN, MARGIN);
        (painter.operators, painter.links)
    }

    fn frame(&mut self, frame: &Frame, left: f32, top: f32) {
        for (x, y, mark) in &frame.marks {
            self.mark(mark, left + x, top + y);
        }
    }

    fn mark(&mut self, mark: &Mark, x: f32, y: f32) {
        match mark {
            Mark::Text(text) => self.text(text, x, y),
            Mark::Rectangle { width, height, colour } => {
                self.fill_with(*colour).add(&[x, y, *width, *height], "re f");
            }
            Mark::Path { path, thickness, colour } => self.transformed(1.0, 1.0, x, y, |it| {
                match thickness {
                    Some(thickness) => it.stroke_with(*thickness, *colour).raw(path.as_bytes()).add(&[], "S"),
                    None => it.fill_with(*colour).raw(path.as_bytes()).add(&[], "f"),
                };
            }),
            // A picture fills the square from 0 to 1, with its top at 1.
            Mark::Picture { image, width, height } => {
                self.transformed(*width, -height, x, y + height, |it| it.image(image));
            }
            Mark::Link { url, width, height } => {
                let top = self.page_height - y;
                self.links.push(Link { url: url.clone(), area: Rect::new(x, top - height, x + width, top) });
            }
            Mark::Frame(frame) => self.frame(frame, x, y),
            Mark::Scaled { frame, across, down } => {
                self.transformed(*across, *down, x, y, |it| it.frame(frame, 0.0, 0.0));
            }
        }
    }

    /// Paints with the origin at `x` and `y`, and scaled.
    fn transformed(&mut self, across: f32, down: f32, x: f32, y: f32, paint: impl FnOnce(&mut Self)) {
        let outer = self.state;
        self.operators.add(&[], "q").add(&[across, 0.0, 0.0, down, x, y], "cm");
        paint(self);
        self.operators.add(&[], "Q");
        self.state = outer;
    }

    fn fill_with(&mut self, colour: u32) -> &mut Operators {
        if self.state.fill.replace(colour) != Some(colour) {
            self.operators.colour(colour, "rg");
        }
        &mut self.operators
    }

    fn stroke_with(&mut self, thickness: f32, colour: u32) -> &mut Operators {
        self.operators.colour(colour, "RG").add(&[thickness], "w")
    }

    fn image(&mut self, image: &Image) {
        let Resources { objects, images, .. } = self.resources;
        let id = *images.entry(image.digest).or_insert_with(|| image.write(objects));
        for transform in image.transforms() {
            self.operators.add(&transform, "cm");
        }
        self.operators.name(id).add(&[], "Do");
    }

    fn text(&mut self, text: &Text, x: f32, y: f32) {
        let Text { face, pen, is_right_to_left, .. } = text;
        self.resources.missing_glyphs += text.missing();
        let slant = if pen.wish.is_italic && !face.is_italic { SLANT } else { 0.0 };
        let is_thickened = pen.wish.is_bold && !face.is_bold;
        self.fill_with(pen.colour);
        if is_thickened {
            self.stroke_with(THICKENING * pen.size, pen.colour).add(&[2.0], "Tr");
        }
        self.operators.raw(b"BT 1 0 ").add(&[slant, -1.0, x, y], "Tm");
        if *is_right_to_left {
            self.operators.add(&[], "/ReversedChars BMC");
        }
        self.glyphs(text);
        self.operators.add(&[], if *is_right_to_left { "EMC ET" } else { "ET" });
        if is_thickened {
            self.operators.add(&[0.0], "Tr");
        }
    }

    fn glyphs(&mut self, Text { face, pen, text, glyphs, .. }: &Text) {
        let Resources { objects, fonts, .. } = self.resources;
        let subset = Subset::among(fonts, face, objects);
        let mut run = GlyphRun { operators: &mut self.operators, is_open: false, shift: 0.0 };
        for cluster in glyphs.chunk_by(|a, b| a.source == b.source) {
            let characters = &text[cluster[0].source.0 as usize..cluster[0].source.1 as usize];
            // A viewer copies a glyph as the characters that it first stood for, unless it is told others.
            let is_told =
                subset.glyph(cluster[0].id, characters, objects).characters != characters || cluster.len() > 1;
            if is_told {
                run.close().raw(b"/Span<</ActualText(\xfe\xff");
                characters.encode_utf16().flat_map(u16::to_be_bytes).for_each(|byte| run.operators.string_byte(byte));
                run.operators.add(&[], ")>>BDC");
            }
            for glyph in cluster {
                let used = subset.glyph(glyph.id, "", objects);
                if self.state.font.replace((used.font, pen.size)) != Some((used.font, pen.size)) {
                    run.close().name(used.font).add(&[pen.size], "Tf");
                }
                let (across, up) = glyph.offset;
                if up != 0.0 {
                    run.close().add(&[up * pen.size], "Ts");
                }
                run.show(used.code(), across);
                run.shift += glyph.advance - used.width - across;
                if up != 0.0 {
                    run.close().add(&[0.0], "Ts");
                }
            }
            if is_told {
                run.close().add(&[], "EMC");
            }
        }
        run.close();
    }
}

/// Glyphs with the shifts between them: `[(Te)80(a)]TJ`.
struct GlyphRun<'a> {
    operators: &'a mut Operators,
    is_open: bool,
    /// How far the next glyph stands from where the font's widths would put it, in ems.
    shift: f32,
}

impl GlyphRun<'_> {
    fn show(&mut self, code: &[u8], offset: f32) {
        if !std::mem::replace(&mut self.is_open, true) {
            self.operators.raw(b"[(");
        }
        self.shift += offset;
        // It counts whole thousandths of an em to the left. What is left over goes into the next shift.
        let thousandths = (self.shift * 1000.0) as i64;
        if thousandths != 0 {
            self.operators.raw(b")").integer(-thousandths).raw(b"(");
            self.shift -= thousandths as f32 / 1000.0;
        }
        code.iter().for_each(|byte| self.operators.string_byte(*byte));
    }

    /// Makes way for another command.
    fn close(&mut self) -> &mut Operators {
        if std::mem::take(&mut self.is_open) { self.operators.add(&[], ")]TJ") } else { self.operators }
    }
}
