//! OpenDocument's text, with the styles that only single paragraphs and tables need.

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;

use super::{formula, list_style_name, points, root};
use crate::document::maths::Element;
use crate::document::xml::Xml;
use crate::document::{Alignment, Item, Marker, Script};
use crate::writers::office::Files;
use crate::writers::paged::{
    Chapter, Document, INDENT, Look, Paragraph, Part, Picture, Run, Style, Table, cell_padding,
};

const LINE: &str = "0.5pt solid #d0d4d9";
/// From the outer edge of a quote's bar to its text.
const BAR_ROOM: f32 = 12.0;

/// A paragraph's named style, and what it changes in it.
#[derive(PartialEq, Eq, Hash)]
struct Variant {
    parent: String,
    changes: Vec<(&'static str, String)>,
    starts_page: bool,
}

pub(super) struct Body<'a> {
    xml: Xml,
    styles: Xml,
    variants: HashMap<Variant, String>,
    notes: &'a [Vec<Paragraph>],
    /// The lists that are open, outermost first. Each has an open item.
    lists: Vec<usize>,
    /// The open lists whose numbers must start again after a table.
    resumed: Vec<usize>,
    starts_page: bool,
    tables: usize,
    /// The width of the text on a page.
    width: f32,
    /// Pictures and formulas.
    objects: Files,
}

impl<'a> Body<'a> {
    pub fn new(document: &'a Document) -> Self {
        let (notes, width) = (&document.notes, document.paper.text_width());
        let mut styles = Xml::default();
        for (is_head, is_small) in [(false, false), (true, false), (false, true), (true, true)] {
            let (name, background) =
                (Style::Cell { is_head, is_small }.name(), if is_head { "#f1f3f2" } else { "transparent" });
            styles.open("style:style", &[("style:name", &name), ("style:family", &"table-cell")]).empty(
                "style:table-cell-properties",
                &[
                    ("fo:padding", &points(cell_padding(is_small) - 1.0)),
                    ("fo:border", &LINE),
                    ("fo:background-color", &background),
                ],
            );
            styles.close();
        }
        styles.open("style:style", &[("style:name", &"Row"), ("style:family", &"table-row")]);
        styles.empty("style:table-row-properties", &[("fo:keep-together", &"always")]).close();
        styles.markup(r#"<style:style style:name="Inline" style:family="graphic" style:parent-style-name="Formula"/>"#);
        for (name, mirror) in [("Picture", "none"), ("Mirrored", "horizontal")] {
            styles.open("style:style", &[("style:name", &name), ("style:family", &"graphic")]);
            styles.empty("style:graphic-properties", &[("style:mirror", &mirror)]).close();
        }
        let (xml, variants, lists, resumed, objects) = Default::default();
        Self { xml, styles, variants, notes, lists, resumed, starts_page: false, tables: 0, width, objects }
    }

    pub fn finish(mut self) -> (Xml, Files) {
        let mut content = root("office:document-content");
        content.open("office:automatic-styles", &[]).markup(&self.styles.finish()).close();
        content.open("office:body", &[]).open("office:text", &[]).markup(&self.xml.finish());
        (content, self.objects)
    }

    pub fn chapter(&mut self, chapter: &Chapter) {
        self.starts_page = true;
        for part in &chapter.parts {
            match part {
                Part::Paragraph(paragraph) => {
                    self.enter_lists(&paragraph.place.items, paragraph.place.starts_item);
                    self.paragraph(paragraph);
                }
                Part::Table(table) => {
                    // A list item cannot hold a table.
                    self.enter_lists(&[], false);
                    self.table(table);
                }
            }
        }
        self.enter_lists(&[], false);
    }

    fn enter_lists(&mut self, items: &[Item], starts_item: bool) {
        let shared = self.lists.iter().zip(items).take_while(|(open, item)| **open == item.list).count();
        for list in self.lists.drain(shared..).rev() {
            self.resumed.pop_if(|resumed| *resumed == list);
            self.xml.close_through("text:list");
        }
        if let (Some(item), true) = (items.last(), starts_item && shared == items.len()) {
            self.xml.close();
            self.item(item.marker, false);
        }
        for (depth, item) in items.iter().enumerate().skip(shared) {
            self.lists.push(item.list);
            let usual = if let Marker::Number(_) = item.marker { item.marker } else { Marker::Bullet };
            self.xml.open("text:list", &[("text:style-name", &list_style_name(usual))]);
            if starts_item && depth + 1 == items.len() {
                self.item(item.marker, true);
            } else {
                // The rest of an item that a table has interrupted gets no marker.
                self.xml.open("text:list-header", &[]);
                self.resumed.push(item.list);
            }
        }
    }

    fn item(&mut self, marker: Marker, is_first: bool) {
        let is_resumed = self.resumed.pop_if(|list| self.lists.last() == Some(list)).is_some();
        match marker {
            Marker::Number(number) if is_first || is_resumed => {
                self.xml.open("text:list-item", &[("text:start-value", &number)])
            }
            Marker::Task { .. } => {
                self.xml.open("text:list-item", &[("text:style-override", &list_style_name(marker))])
            }
            _ => self.xml.open("text:list-item", &[]),
        };
    }

    fn paragraph(&mut self, paragraph: &Paragraph) {
        let style = self.style(paragraph);
        match paragraph.style {
            Style::Heading(level) => {
                self.xml.open("text:h", &[("text:style-name", &style), ("text:outline-level", &level)])
            }
            _ => self.xml.open("text:p", &[("text:style-name", &style)]),
        };
        let mut follows_word = false;
        for run in &paragraph.runs {
            match run {
                Run::Text(text, look) => self.text(text, look, &mut follows_word),
                Run::Formula(formula) => self.formula(formula),
                Run::Picture(picture) => self.picture(picture),
                Run::NoteMark { index, is_first } => self.note(*index, *is_first),
            }
            follows_word |= !matches!(run, Run::Text(..));
        }
        self.xml.close();
    }

    fn style(&mut self, paragraph: &Paragraph) -> String {
        let named = match paragraph.style {
            Style::Heading(level) => &format!("Heading_20_{level}"),
            Style::Body | Style::Item if !paragraph.place.bars.is_empty() => "Quotations",
            Style::Body => "Standard",
            Style::Item => "List",
            Style::Note => "Footnote",
            other => other.name(),
        };
        let starts_page = std::mem::take(&mut self.starts_page);
        let variant = Variant { parent: named.to_owned(), changes: changes(paragraph), starts_page };
        if variant.changes.is_empty() && !starts_page {
            return variant.parent;
        }
        let name = format!("P{}", self.variants.len() + 1);
        let define = |Variant { parent, changes, starts_page }: &Variant| {
            let mut attributes = vec![
                ("style:name", &name as _),
                ("style:family", &"paragraph" as _),
                ("style:parent-style-name", parent as _),
            ];
            attributes.extend(starts_page.then_some(("style:master-page-name", &"First" as _)));
            let changes: Vec<_> = changes.iter().map(|(key, value)| (*key, value as _)).collect();
            self.styles.open("style:style", &attributes).empty("style:paragraph-properties", &changes).close();
            name.clone()
        };
        self.variants.entry(variant).or_insert_with_key(define).clone()
    }

    fn text(&mut self, text: &str, Look { marks, is_code, token }: &Look, follows_word: &mut bool) {
        let looks = [
            (*is_code, "InlineCode"),
            (marks.bold, "Strong"),
            (marks.italic, "Emphasis"),
            (marks.struck, "Struck"),
            (marks.script == Some(Script::Sub), "Sub"),
            (marks.script == Some(Script::Super), "Super"),
        ];
        let styles = looks.into_iter().filter_map(|(applies, style)| applies.then_some(style));
        let styles = styles.chain(token.map(|token| token.name()));
        if let Some(url) = &marks.link {
            let look = [("text:style-name", &"Link" as _), ("text:visited-style-name", &"Link" as _)];
            self.xml.open("text:a", &[("xlink:type", &"simple"), ("xlink:href", url), look[0], look[1]]);
        }
        styles.clone().fold(&mut self.xml, |xml, style| xml.open("text:span", &[("text:style-name", &style)]));
        spaced(&mut self.xml, text, follows_word);
        for _ in 0..styles.count() + usize::from(marks.link.is_some()) {
            self.xml.close();
        }
    }

    fn note(&mut self, index: usize, is_first: bool) {
        let (id, number) = (format!("note{index}"), (index + 1).to_string());
        let class = ("text:note-class", &"footnote" as _);
        if is_first {
            self.xml
                .open("text:note", &[("text:id", &id), class])
                .open("text:note-citation", &[])
                .text(&number)
                .close();
            self.xml.open("text:note-body", &[]);
            self.notes[index].iter().for_each(|paragraph| self.paragraph(paragraph));
            self.xml.close_through("text:note");
        } else {
            self.xml.open("text:span", &[("text:style-name", &"Super")]);
            self.xml.open("text:note-ref", &[class, ("text:reference-format", &"text"), ("text:ref-name", &id)]);
            self.xml.text(&number).close_through("text:span");
        }
    }

    /// The reading program gives the frame its size.
    fn formula(&mut self, formula: &Element) {
        let folder = format!("Formula{}", self.objects.len());
        self.xml.open("draw:frame", &[("draw:style-name", &"Inline"), ("text:anchor-type", &"as-char")]);
        self.xml.empty("draw:object", &[("xlink:href", &format!("./{folder}")), ("xlink:type", &"simple")]).close();
        self.objects.extend(formula::files(&folder, formula, self.width));
    }

    fn picture(&mut self, Picture { file, orientation, alt, width, height }: &Picture) {
        let name = format!("Pictures/{}.{}", self.objects.len(), file.extension);
        let (width, height) = orientation.turned((points(*width), points(*height)));
        let style = if orientation.is_mirrored() { "Mirrored" } else { "Picture" };
        // OpenDocument turns anticlockwise.
        let turn = format!("rotate({})", f64::from((4 - orientation.quarter_turns()) % 4) * FRAC_PI_2);
        self.xml.open(
            "draw:frame",
            &[
                ("draw:style-name", &style),
                ("text:anchor-type", &"as-char"),
                ("svg:width", &width),
                ("svg:height", &height),
                ("draw:transform", &turn),
            ],
        );
        self.xml.empty("draw:image", &[("xlink:href", &name), ("xlink:type", &"simple")]);
        self.xml.open("svg:desc", &[]).text(alt).close_through("draw:frame");
        self.objects.push((name, file.bytes.clone()));
    }

    fn table(&mut self, Table { place, widths, is_small, rows }: &Table) {
        self.tables += 1;
        let name = format!("Table{}", self.tables);
        let (mode, side) = if place.is_right_to_left { ("rl-tb", "right") } else { ("lr-tb", "left") };
        self.styles.open("style:style", &[("style:name", &name), ("style:family", &"table")]).empty(
            "style:table-properties",
            &[
                ("style:width", &points(widths.iter().sum())),
                (&format!("fo:margin-{side}"), &points(place.indent)),
                ("table:align", &side),
                ("table:border-model", &"collapsing"),
                ("style:writing-mode", &mode),
            ],
        );
        self.styles.close();
        self.xml.open("table:table", &[("table:name", &name), ("table:style-name", &name)]);
        for (column, width) in widths.iter().enumerate() {
            let style = format!("{name}.{column}");
            self.styles.open("style:style", &[("style:name", &style), ("style:family", &"table-column")]);
            self.styles.empty("style:table-column-properties", &[("style:column-width", &points(*width))]).close();
            self.xml.empty("table:table-column", &[("table:style-name", &style)]);
        }
        let (head, body) = rows.split_at(1);
        // A table must have a row that is not its head.
        if !body.is_empty() {
            self.xml.open("table:table-header-rows", &[]);
        }
        self.rows(head, Style::Cell { is_head: true, is_small: *is_small }.name());
        self.xml.close_through("table:table-header-rows");
        self.rows(body, Style::Cell { is_head: false, is_small: *is_small }.name());
        self.xml.close();
    }

    fn rows(&mut self, rows: &[Vec<Paragraph>], style: &str) {
        for row in rows {
            self.xml.open("table:table-row", &[("table:style-name", &"Row")]);
            for cell in row {
                self.xml.open("table:table-cell", &[("table:style-name", &style), ("office:value-type", &"string")]);
                self.paragraph(cell);
                self.xml.close();
            }
            self.xml.close();
        }
    }
}

/// In a paragraph from right to left, `margin-left` is on the side where it starts, but the other sides are as named.
fn changes(Paragraph { style, place, alignment, .. }: &Paragraph) -> Vec<(&'static str, String)> {
    let mut changes = Vec::new();
    if !place.bars.is_empty() {
        let has_bar = !matches!(style, Style::Code | Style::Rule);
        let (border, padding) = match place.is_right_to_left {
            true => ("fo:border-right", "fo:padding-right"),
            false => ("fo:border-left", "fo:padding-left"),
        };
        if has_bar {
            changes.extend([(border, "2pt solid #d0d4d9".to_owned()), (padding, points(BAR_ROOM - 2.0))]);
        }
        changes.push(("fo:margin-left", points(place.indent - if has_bar { BAR_ROOM } else { 0.0 })));
        changes.push(("fo:text-indent", points(if place.starts_item { -INDENT } else { 0.0 })));
    } else if *style == Style::Code && !place.items.is_empty() {
        // The shading would start under the list's marker.
        changes.extend([("fo:margin-left", points(place.indent)), ("fo:text-indent", points(0.0))]);
    }
    if place.is_right_to_left {
        changes.push(("style:writing-mode", "rl-tb".to_owned()));
    }
    let side = match (alignment, place.is_right_to_left) {
        (Alignment::Center, _) => "center",
        (Alignment::Right, true) => "left",
        (Alignment::Right, false) | (_, true) => "right",
        (_, false) => return changes,
    };
    changes.push(("fo:text-align", side.to_owned()));
    changes
}

/// OpenDocument folds white space, so all but a single space after a word is an element.
fn spaced(xml: &mut Xml, text: &str, follows_word: &mut bool) {
    let mut copied = 0;
    for (at, byte) in text.bytes().enumerate() {
        let element = match byte {
            b'\n' => Some("text:line-break"),
            b'\t' => Some("text:tab"),
            b' ' if !*follows_word => Some("text:s"),
            _ => None,
        };
        if let Some(element) = element {
            xml.text(&text[copied..at]).empty(element, &[]);
            copied = at + 1;
        }
        *follows_word = !byte.is_ascii_whitespace();
    }
    xml.text(&text[copied..]);
}
