//! A formula as an object of its own inside the document.

use super::{root, star_math};
use crate::document::maths::Element;
use crate::document::xml::Xml;
use crate::writers::office::{Files, file};

const FONT_POINTS: usize = 11;

pub(super) fn files(folder: &str, formula: &Element) -> Files {
    let is_block = formula.is_block();
    let mut content = Xml::default();
    let display = if is_block { "block" } else { "inline" };
    content.open("math", &[("xmlns", &"http://www.w3.org/1998/Math/MathML"), ("display", &display)]);
    content.open("semantics", &[]).open("mrow", &[]);
    formula.children.iter().for_each(|child| child.write(&mut content, false));
    content.close().open("annotation", &[("encoding", &"StarMath 5.0")]).text(&star_math::of(formula));
    vec![
        file(&format!("{folder}/content.xml"), &mut content),
        file(&format!("{folder}/settings.xml"), &mut settings(is_block)),
    ]
}

fn settings(is_block: bool) -> Xml {
    let mut xml = root("office:document-settings");
    xml.open("office:settings", &[]).open("config:config-item-set", &[("config:name", &"ooo:configuration-settings")]);
    let items = [
        ("BaseFontHeight", "short", FONT_POINTS.to_string()),
        ("IsTextMode", "boolean", (!is_block).to_string()),
        ("RelativeSpacing", "short", "8".to_owned()),
        ("LeftMargin", "short", "0".to_owned()),
        ("RightMargin", "short", "0".to_owned()),
    ];
    for (name, kind, value) in items {
        xml.open("config:config-item", &[("config:name", &name), ("config:type", &kind)]).text(&value).close();
    }
    xml
}
