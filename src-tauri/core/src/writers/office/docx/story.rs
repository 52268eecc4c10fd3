//! The paragraphs and tables of Word's main text or of its footnotes. The order of properties is fixed by the schema.

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::{FORMATS, Package, Relations, equation, root, twips};
use crate::document::xml::Xml;
use crate::document::{Alignment, Script, direction};
use crate::writers::paged::{INDENT, Look, Paragraph, Part, Picture, Run, Style, Table, cell_padding};

/// Angles are in 60,000ths of a degree.
const QUARTER_TURN: i32 = 90 * 60_000;
const EMU_PER_POINT: f32 = 12_700.0;
/// The border of a shaded paragraph stands this far outside its text.
const BOX_PADDING: f32 = 5.0;
const QUOTE_BAR: &str = r#"<w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="D0D4D9"/></w:pBdr>"#;
const NOTE_LOOK: &str = r#"<w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>"#;

pub(super) struct Story<'a> {
    pub xml: Xml,
    pub relations: Relations,
    pub package: &'a mut Package,
}

impl<'a> Story<'a> {
    pub fn new(element: &'static str, package: &'a mut Package) -> Self {
        Self { xml: root(element), relations: Relations::default(), package }
    }

    pub fn finish(self) -> (Xml, Relations) {
        (self.xml, self.relations)
    }

    pub fn footnotes(&mut self, notes: &[Vec<Paragraph>]) {
        for (id, kind) in [(-1, "separator"), (0, "continuationSeparator")] {
            self.xml.open("w:footnote", &[("w:type", &kind), ("w:id", &id)]).open("w:p", &[]).open("w:r", &[]);
            self.xml.empty(&format!("w:{kind}"), &[]).close_through("w:footnote");
        }
        for (id, note) in (1..).zip(notes) {
            self.xml.open("w:footnote", &[("w:id", &id)]);
            let mark = format!(r#"<w:r>{NOTE_LOOK}<w:footnoteRef/></w:r><w:r><w:t xml:space="preserve"> </w:t></w:r>"#);
            for (index, paragraph) in note.iter().enumerate() {
                self.paragraph(paragraph, if index == 0 { &mark } else { "" });
            }
            self.xml.close();
        }
    }

    pub fn part(&mut self, part: &Part) {
        match part {
            Part::Paragraph(paragraph) => self.paragraph(paragraph, ""),
            Part::Table(table) => self.table(table),
        }
    }

    /// `lead` is markup that goes before its runs.
    fn paragraph(&mut self, paragraph: &Paragraph, lead: &str) {
        self.xml.open("w:p", &[]);
        self.properties(paragraph);
        self.xml.markup(lead);
        let link = |run: &Run| if let Run::Text(_, look) = run { look.marks.link.clone() } else { None };
        for same_link in paragraph.runs.chunk_by(|a, b| link(a) == link(b)) {
            let id = link(&same_link[0]).map(|url| self.relations.add("hyperlink", &url));
            if let Some(id) = &id {
                self.xml.open("w:hyperlink", &[("r:id", id)]);
            }
            same_link.iter().for_each(|run| self.run(run, paragraph));
            if id.is_some() {
                self.xml.close();
            }
        }
        self.xml.close();
    }

    fn properties(&mut self, Paragraph { style, place, alignment, .. }: &Paragraph) {
        let is_box = matches!(style, Style::Code | Style::Prompt);
        let is_quoted = !place.bars.is_empty();
        let name = match style {
            Style::Heading(level) => &format!("Heading{level}"),
            Style::Body | Style::Item if is_quoted => "Quote",
            Style::Body => "Normal",
            Style::Item => "ListParagraph",
            Style::Note => "FootnoteText",
            other => other.name(),
        };
        let xml = self.xml.open("w:pPr", &[]).empty("w:pStyle", &[("w:val", &name)]);
        let item = if place.starts_item { place.items.last() } else { None };
        if let Some(item) = item {
            let level = place.items.len() - 1;
            xml.open("w:numPr", &[]).empty("w:ilvl", &[("w:val", &level)]);
            xml.empty("w:numId", &[("w:val", &self.package.numbering.id(*item, level))]).close();
        }
        if is_quoted && !is_box && *style != Style::Rule {
            xml.markup(&if place.is_right_to_left { QUOTE_BAR.replace("w:left", "w:right") } else { QUOTE_BAR.into() });
        }
        if place.is_right_to_left {
            xml.empty("w:bidi", &[]);
        }
        // In a paragraph from right to left, Word takes `left` for the side where it starts.
        if place.indent > 0.0 && (is_quoted || item.is_none()) {
            let left = twips(place.indent + if is_box { BOX_PADDING } else { 0.0 });
            xml.empty("w:ind", &[("w:left", &left), ("w:hanging", &if item.is_some() { twips(INDENT) } else { 0 })]);
        }
        match alignment {
            Alignment::Center => xml.empty("w:jc", &[("w:val", &"center")]),
            Alignment::Right => xml.empty("w:jc", &[("w:val", &"right")]),
            Alignment::Left | Alignment::None => xml,
        }
        .close();
    }

    fn run(&mut self, run: &Run, paragraph: &Paragraph) {
        match run {
            Run::Text(text, look) => {
                for (text, is_right_to_left) in by_direction(text, paragraph.place.is_right_to_left) {
                    self.text(text, look, is_right_to_left);
                }
            }
            Run::Formula(formula) => equation::write(&mut self.xml, formula),
            Run::Picture(picture) => self.picture(picture),
            Run::NoteMark { index, is_first } => self.note_mark(index + 1, *is_first),
        }
    }

    fn text(&mut self, text: &str, Look { marks, is_code, token }: &Look, is_right_to_left: bool) {
        let xml = self.xml.open("w:r", &[]).open("w:rPr", &[]);
        let link = marks.link.as_ref().map(|_| "Hyperlink");
        if let Some(style) = link.or(token.map(|token| token.name())).or(is_code.then_some("InlineCode")) {
            xml.empty("w:rStyle", &[("w:val", &style)]);
        }
        let looks = [
            (marks.bold, "<w:b/><w:bCs/>"),
            (marks.italic, "<w:i/><w:iCs/>"),
            (marks.struck, "<w:strike/>"),
            (marks.script == Some(Script::Sub), r#"<w:vertAlign w:val="subscript"/>"#),
            (marks.script == Some(Script::Super), r#"<w:vertAlign w:val="superscript"/>"#),
            (is_right_to_left, "<w:rtl/>"),
        ];
        looks.into_iter().filter(|(applies, _)| *applies).fold(&mut *xml, |xml, (_, look)| xml.markup(look)).close();
        for piece in text.split_inclusive(['\n', '\t']) {
            let words = piece.trim_end_matches(['\n', '\t']);
            if !words.is_empty() {
                xml.open("w:t", &[("xml:space", &"preserve")]).text(words).close();
            }
            xml.markup(match &piece[words.len()..] {
                "\n" => "<w:br/>",
                "\t" => "<w:tab/>",
                _ => "",
            });
        }
        xml.close();
    }

    /// A later mark is a field that follows the first one's number.
    fn note_mark(&mut self, id: usize, is_first: bool) {
        let (xml, bookmark) = (&mut self.xml, format!("_RefNote{id}"));
        if is_first {
            xml.empty("w:bookmarkStart", &[("w:id", &id), ("w:name", &bookmark)]);
            xml.open("w:r", &[]).markup(NOTE_LOOK).empty("w:footnoteReference", &[("w:id", &id)]).close();
            xml.empty("w:bookmarkEnd", &[("w:id", &id)]);
        } else {
            xml.open("w:fldSimple", &[("w:instr", &format!(r"NOTEREF {bookmark} \f \h"))]);
            xml.open("w:r", &[]).markup(NOTE_LOOK).open("w:t", &[]).text(&id.to_string()).close_through("w:fldSimple");
        }
    }

    fn table(&mut self, Table { place, widths, is_small, rows }: &Table) {
        let xml = self.xml.open("w:tbl", &[]).open("w:tblPr", &[]).empty("w:tblStyle", &[("w:val", &"Table")]);
        if place.is_right_to_left {
            xml.empty("w:bidiVisual", &[]);
        }
        xml.empty("w:tblW", &[("w:w", &twips(widths.iter().sum())), ("w:type", &"dxa")]);
        xml.empty("w:tblInd", &[("w:w", &twips(place.indent)), ("w:type", &"dxa")]).open("w:tblCellMar", &[]);
        for side in ["w:left", "w:right"] {
            xml.empty(side, &[("w:w", &twips(cell_padding(*is_small))), ("w:type", &"dxa")]);
        }
        xml.close_through("w:tblPr").open("w:tblGrid", &[]);
        widths.iter().fold(xml, |xml, width| xml.empty("w:gridCol", &[("w:w", &twips(*width))])).close();
        for (index, row) in rows.iter().enumerate() {
            self.xml.open("w:tr", &[]).open("w:trPr", &[]).empty("w:cantSplit", &[]);
            self.xml.markup(if index == 0 { "<w:tblHeader/>" } else { "" }).close();
            for (cell, width) in row.iter().zip(widths) {
                self.xml.open("w:tc", &[]).open("w:tcPr", &[]);
                self.xml.empty("w:tcW", &[("w:w", &twips(*width)), ("w:type", &"dxa")]);
                self.xml.markup(if index == 0 {
                    r#"<w:shd w:val="clear" w:color="auto" w:fill="F1F3F2"/>"#
                } else {
                    ""
                });
                self.xml.close();
                self.paragraph(cell, "");
                self.xml.close();
            }
            self.xml.close();
        }
        self.xml.close();
    }

    fn picture(&mut self, Picture { file, orientation, alt, width, height }: &Picture) {
        let id = self.package.pictures.len() + 1;
        let (path, name) = (format!("media/{id}.{}", file.extension), format!("Picture {id}"));
        let relation = self.relations.add("image", &path);
        self.package.extensions.insert(file.extension);
        self.package.pictures.push((format!("word/{path}"), file.bytes.clone()));
        // The extents are those before the turn.
        let (width, height) = orientation.turned(((width * EMU_PER_POINT).round(), (height * EMU_PER_POINT).round()));
        let (angle, is_mirrored) = (i32::from(orientation.quarter_turns()) * QUARTER_TURN, orientation.is_mirrored());
        let xml = self.xml.open("w:r", &[]).open("w:drawing", &[]);
        xml.open("wp:inline", &[("distT", &0), ("distB", &0), ("distL", &0), ("distR", &0)]);
        xml.empty("wp:extent", &[("cx", &width), ("cy", &height)]);
        xml.empty("wp:docPr", &[("id", &id), ("name", &name), ("descr", alt)]).open("a:graphic", &[]);
        xml.open("a:graphicData", &[("uri", &format!("{FORMATS}/drawingml/2006/picture"))]).open("pic:pic", &[]);
        xml.open("pic:nvPicPr", &[])
            .empty("pic:cNvPr", &[("id", &id), ("name", &name)])
            .markup("<pic:cNvPicPr/>")
            .close();
        xml.open("pic:blipFill", &[]).empty("a:blip", &[("r:embed", &relation)]);
        xml.markup("<a:stretch><a:fillRect/></a:stretch>").close();
        xml.open("pic:spPr", &[]).open("a:xfrm", &[("rot", &angle), ("flipH", &i32::from(is_mirrored))]);
        xml.empty("a:off", &[("x", &0), ("y", &0)]);
        xml.empty("a:ext", &[("cx", &width), ("cy", &height)]).close();
        xml.markup(r#"<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>"#).close_through("w:r");
    }
}

/// Word places spaces and punctuation by their run's direction, not by the letters around them.
fn by_direction(text: &str, starts_right: bool) -> Vec<(&str, bool)> {
    if !starts_right && !direction::may_turn(text) {
        return vec![(text, false)];
    }
    let levels = ParagraphBidiInfo::new(text, Some(if starts_right { Level::rtl() } else { Level::ltr() })).levels;
    let mut rest = text;
    let stretch = |same: &[Level]| {
        let stretch;
        (stretch, rest) = rest.split_at(same.len());
        (stretch, same[0].is_rtl())
    };
    levels.chunk_by(|a, b| a.is_rtl() == b.is_rtl()).map(stretch).collect()
}
