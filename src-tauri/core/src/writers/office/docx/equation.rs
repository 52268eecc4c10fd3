//! A formula as one of Word's own equations.

use crate::document::Alignment;
use crate::document::maths::{BRACES, Element, Glyphs, Kind, Operation, Shape, combining};
use crate::document::xml::Xml;

/// Marks that span their base. Any other is an accent on one letter.
const BARS: [&str; 4] = ["‾", "¯", "_", "\u{332}"];
const AS_TEXT: &str = "<m:rPr><m:nor/></m:rPr>";
/// An empty slot would show as a dotted square.
const NOTHING: Glyphs<'_> = Glyphs { text: "\u{200b}", kind: Kind::Upright };

pub(super) fn write(xml: &mut Xml, formula: &Element) {
    let is_block = formula.is_block();
    if is_block {
        xml.open("m:oMathPara", &[]);
    }
    Equation { xml, colour: None, is_block }.slot("m:oMath", &formula.for_editors().children);
    if is_block {
        xml.close();
    }
}

struct Equation<'a> {
    xml: &'a mut Xml,
    colour: Option<u32>,
    is_block: bool,
}

impl Equation<'_> {
    fn slot(&mut self, name: &'static str, row: &[Element]) -> &mut Self {
        self.xml.open(name, &[]);
        if row.iter().all(Element::is_empty) {
            self.glyphs(NOTHING);
        } else {
            self.row(row);
        }
        self.close()
    }

    fn one(&mut self, name: &'static str, element: &Element) -> &mut Self {
        self.slot(name, std::slice::from_ref(element))
    }

    /// Opens a structure with its properties.
    fn open(&mut self, name: &'static str, properties: &[(&str, &str)]) -> &mut Self {
        self.xml.open(name, &[]).markup(&format!("<{name}Pr>"));
        for (property, value) in properties {
            self.xml.empty(property, &[("m:val", value)]);
        }
        self.xml.markup(&format!("</{name}Pr>"));
        self
    }

    fn close(&mut self) -> &mut Self {
        self.xml.close();
        self
    }

    fn row(&mut self, mut row: &[Element]) -> &mut Self {
        while let [first, rest @ ..] = row {
            match Operation::take(&mut row) {
                Some(operation) => self.operation(operation),
                None => {
                    self.element(first);
                    row = rest;
                }
            }
        }
        self
    }

    fn operation(&mut self, Operation { operator, below, above, is_stacked, operand }: Operation<'_>) {
        let hidden = |limit: Option<&Element>| if limit.is_none() { "1" } else { "0" };
        let place = if is_stacked && self.is_block { "undOvr" } else { "subSup" };
        let properties = [
            ("m:chr", &*operator.text),
            ("m:limLoc", place),
            ("m:subHide", hidden(below)),
            ("m:supHide", hidden(above)),
        ];
        self.open("m:nary", &properties);
        for (name, limit) in [("m:sub", below), ("m:sup", above)] {
            if let Some(limit) = limit {
                self.one(name, limit);
            } else {
                self.xml.empty(name, &[]);
            }
        }
        self.slot("m:e", operand).close();
    }

    fn element(&mut self, element: &Element) {
        match element.shape() {
            Shape::Glyphs(glyphs) if glyphs.kind == Kind::Function => {
                let [before, after] = ["lspace", "rspace"].map(|side| element.length(side).unwrap_or(0.0));
                self.space(before).glyphs(glyphs).space(after)
            }
            Shape::Glyphs(glyphs) => self.glyphs(glyphs),
            Shape::Space(ems) => self.space(ems),
            Shape::Row([]) => self.glyphs(NOTHING),
            Shape::Row(row) => self.row(row),
            Shape::Coloured { colour, row } => {
                let outer = self.colour.replace(colour);
                self.row(row);
                self.colour = outer;
                self
            }
            Shape::Fenced { opener, row, closer } => {
                self.open("m:d", &[("m:begChr", opener), ("m:endChr", closer)]).slot("m:e", row).close()
            }
            Shape::Fraction { above, below, has_line } => {
                let kind = if has_line { "bar" } else { "noBar" };
                self.open("m:f", &[("m:type", kind)]).one("m:num", above).one("m:den", below).close()
            }
            Shape::Root { row, index: Some(index) } => {
                self.open("m:rad", &[]).one("m:deg", index).slot("m:e", row).close()
            }
            Shape::Root { row, index: None } => {
                self.open("m:rad", &[("m:degHide", "1")]).xml.empty("m:deg", &[]);
                self.slot("m:e", row).close()
            }
            Shape::Scripts { base, below, above } => self.scripts(base, below, above),
            Shape::Prescripts { base, below, above } => {
                self.open("m:sPre", &[]).one("m:sub", below).one("m:sup", above).one("m:e", base).close()
            }
            Shape::Limits { base, below, above } => self.limits(base, below, above),
            Shape::Accent { base, mark, is_below } => self.accent(mark, is_below).one("m:e", base).close(),
            Shape::Table(rows) => self.table(rows),
            Shape::Boxed(row) => self.open("m:borderBox", &[]).slot("m:e", row).close(),
            Shape::Cancelled(row) => {
                let properties = ["m:hideTop", "m:hideBot", "m:hideLeft", "m:hideRight", "m:strikeBLTR"];
                self.open("m:borderBox", &properties.map(|property| (property, "1"))).slot("m:e", row).close()
            }
            Shape::Phantom(row) => self.open("m:phant", &[("m:show", "0")]).slot("m:e", row).close(),
        };
    }

    fn glyphs(&mut self, Glyphs { text, kind }: Glyphs<'_>) -> &mut Self {
        if text.is_empty() {
            return self;
        }
        let xml = self.xml.open("m:r", &[]).markup(match kind {
            Kind::Variable => "",
            Kind::Text { .. } => AS_TEXT,
            // LibreOffice would slant these, or take them for its commands.
            _ if text.starts_with(|c: char| c.is_ascii_alphabetic()) => AS_TEXT,
            Kind::Upright | Kind::Function | Kind::Operator => r#"<m:rPr><m:sty m:val="p"/></m:rPr>"#,
        });
        xml.open("w:rPr", &[]).markup(r#"<w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>"#);
        if let Kind::Text { is_bold, is_italic } = kind {
            xml.markup(if is_bold { "<w:b/>" } else { "" }).markup(if is_italic { "<w:i/>" } else { "" });
        }
        if let Some(colour) = self.colour {
            xml.empty("w:color", &[("w:val", &format!("{colour:06X}"))]);
        }
        xml.close().open("m:t", &[("xml:space", &"preserve")]).text(text).close_through("m:r");
        self
    }

    fn space(&mut self, ems: f32) -> &mut Self {
        let text = if ems >= 0.9 { "\u{2003}".repeat((ems.round() as usize).min(8)) } else { "\u{2009}".to_owned() };
        let kind = Kind::Text { is_bold: false, is_italic: false };
        if ems > 0.0 { self.glyphs(Glyphs { text: &text, kind }) } else { self }
    }

    fn scripts(&mut self, base: &Element, below: Option<&Element>, above: Option<&Element>) -> &mut Self {
        let name = match (below, above) {
            (Some(_), Some(_)) => "m:sSubSup",
            (Some(_), None) => "m:sSub",
            (None, _) => "m:sSup",
        };
        self.open(name, &[]).bare_base(base);
        for (name, script) in [("m:sub", below), ("m:sup", above)] {
            if let Some(script) = script {
                self.one(name, script);
            }
        }
        self.close().space(base.length("rspace").unwrap_or(0.0))
    }

    /// A function's own space belongs after its scripts.
    fn bare_base(&mut self, base: &Element) -> &mut Self {
        match base.shape() {
            Shape::Glyphs(glyphs) if !glyphs.text.is_empty() => {
                self.xml.open("m:e", &[]);
                self.glyphs(glyphs).close()
            }
            _ => self.one("m:e", base),
        }
    }

    fn limits(&mut self, base: &Element, below: Option<&Element>, above: Option<&Element>) -> &mut Self {
        match (below, above) {
            (Some(_), Some(above)) => {
                self.open("m:limUpp", &[]).xml.open("m:e", &[]);
                self.limits(base, below, None).close().one("m:lim", above).close()
            }
            (Some(below), None) => self.open("m:limLow", &[]).bare_base(base).one("m:lim", below).close(),
            (None, Some(above)) => self.open("m:limUpp", &[]).bare_base(base).one("m:lim", above).close(),
            (None, None) => self,
        }
    }

    fn accent(&mut self, mark: &str, is_below: bool) -> &mut Self {
        let (side, other_side) = if is_below { ("bot", "top") } else { ("top", "bot") };
        if BARS.contains(&mark) {
            self.open("m:bar", &[("m:pos", side)])
        } else if is_below || BRACES.contains(mark) {
            self.open("m:groupChr", &[("m:chr", mark), ("m:pos", side), ("m:vertJc", other_side)])
        } else {
            self.open("m:acc", &[("m:chr", combining(mark))])
        }
    }

    fn table(&mut self, rows: &[Element]) -> &mut Self {
        let widest = rows.iter().map(|row| &row.children).max_by_key(|cells| cells.len()).map_or(&[][..], |it| it);
        self.xml.open("m:m", &[]).open("m:mPr", &[]).empty("m:plcHide", &[("m:val", &1)]);
        // The columns of aligned equations meet at their signs.
        if widest
            .first()
            .is_some_and(|cell| cell.alignment() == Alignment::Right && cell.style("padding-right").is_some())
        {
            self.xml.empty("m:cGpRule", &[("m:val", &3)]).empty("m:cGp", &[("m:val", &60)]);
        }
        self.xml.open("m:mcs", &[]);
        for cell in widest {
            let side = match cell.alignment() {
                Alignment::Left => "left",
                Alignment::Right => "right",
                Alignment::Center | Alignment::None => "center",
            };
            self.xml.open("m:mc", &[]).open("m:mcPr", &[]).empty("m:count", &[("m:val", &1)]);
            self.xml.empty("m:mcJc", &[("m:val", &side)]).close_through("m:mc");
        }
        self.xml.close_through("m:mPr");
        for row in rows {
            self.xml.open("m:mr", &[]);
            for column in 0..widest.len() {
                self.slot("m:e", row.children.get(column).map_or(&[], |cell| &cell.children));
            }
            self.close();
        }
        self.close()
    }
}
