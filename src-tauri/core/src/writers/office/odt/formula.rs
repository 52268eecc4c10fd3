//! A formula as an object of its own inside the document.

use super::{settings, star_math};
use crate::document::maths::Element;
use crate::document::xml::Xml;
use crate::writers::office::{Files, file};

const FONT_POINTS: f32 = 11.0;
const LEAST_FONT_POINTS: f32 = 6.0;

/// An object does not break by itself, so one that is wider than `room` gets line breaks, and then smaller type.
pub(super) fn files(folder: &str, formula: &Element, room: f32) -> Files {
    let lines = formula.lines_for_editors(room / FONT_POINTS);
    let widest = lines.iter().map(Element::estimated_width).fold(1.0, f32::max);
    let size = (room / widest).floor().clamp(LEAST_FONT_POINTS, FONT_POINTS);

    let mut content = Xml::default();
    let display = if formula.is_block() { "block" } else { "inline" };
    content.open("math", &[("xmlns", &"http://www.w3.org/1998/Math/MathML"), ("display", &display)]);
    content.open("semantics", &[]).open("mrow", &[]);
    formula.children.iter().for_each(|child| child.write(&mut content, false));
    content.close().open("annotation", &[("encoding", &"StarMath 5.0")]).text(&star_math::of(&lines));
    let mut settings = settings(&[
        ("BaseFontHeight", "short", &size),
        ("IsTextMode", "boolean", &!formula.is_block()),
        ("RelativeSpacing", "short", &8),
        ("LeftMargin", "short", &0),
        ("RightMargin", "short", &0),
    ]);
    vec![file(&format!("{folder}/content.xml"), &mut content), file(&format!("{folder}/settings.xml"), &mut settings)]
}
