//! OpenDocument text.

use super::{Files, fitted, xml};
use crate::PictureFile;
use crate::document::blocks::{Block, Content, Span, Style};
use crate::document::escape;

const STYLES: &str = include_str!("odt-styles.xml");
const MEDIA_TYPE: &str = "application/vnd.oasis.opendocument.text";
const OASIS: &str = "urn:oasis:names:tc:opendocument:xmlns";
const TABLE_STYLES: &str = r#"<style:style style:name="Table" style:family="table"><style:table-properties table:align="margins" fo:margin-bottom="8pt"/></style:style>
<style:style style:name="Boxed" style:family="table-cell"><style:table-cell-properties fo:padding="4pt" fo:border="0.5pt solid #d0d4d9"/></style:style>"#;

#[derive(Default)]
struct Document {
    body: String,
    /// The lists that are open, outermost first. Each has an open item.
    lists: Vec<usize>,
    pictures: Files,
    manifest: String,
}

pub(super) fn files(title: &str, blocks: Vec<Block>) -> Files {
    let mut document = Document::default();
    blocks.into_iter().for_each(|block| document.block(block));
    document.close_lists(0);
    let Document { body, pictures, mut manifest, .. } = document;
    manifest += &entry("/", MEDIA_TYPE);
    manifest.extend(["content.xml", "styles.xml", "meta.xml"].map(|name| entry(name, "text/xml")));
    let styles = format!("{TABLE_STYLES}{}{}", list_style("Bullets", false), list_style("Numbers", true));
    let content = format!(
        "<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:text>{body}</office:text></office:body>"
    );
    let manifest = format!(
        r#"<manifest:manifest xmlns:manifest="{OASIS}:manifest:1.0" manifest:version="1.3">{manifest}</manifest:manifest>"#
    );
    let mut files = vec![
        ("mimetype".to_owned(), MEDIA_TYPE.into()),
        xml("content.xml", &root("content", &content)),
        xml("styles.xml", &root("styles", STYLES)),
        xml("meta.xml", &root("meta", &format!("<office:meta><dc:title>{}</dc:title></office:meta>", escape(title)))),
        xml("META-INF/manifest.xml", &manifest),
    ];
    files.extend(pictures);
    files
}

fn entry(path: &str, media_type: &str) -> String {
    format!(r#"<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{media_type}"/>"#)
}

fn root(kind: &str, inner: &str) -> String {
    let own = ["office", "style", "text", "table"].map(|name| (name, name));
    let borrowed = [("draw", "drawing"), ("fo", "xsl-fo-compatible"), ("svg", "svg-compatible")];
    let spaces: String =
        own.iter().chain(&borrowed).map(|(prefix, name)| format!(r#" xmlns:{prefix}="{OASIS}:{name}:1.0""#)).collect();
    format!(
        r#"<office:document-{kind}{spaces} xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3">{inner}</office:document-{kind}>"#
    )
}

fn list_style(name: &str, numbered: bool) -> String {
    let (kind, marker) = if numbered {
        ("number", r#"style:num-format="1" style:num-suffix=".""#)
    } else {
        ("bullet", r#"text:bullet-char="•""#)
    };
    let level = |level: usize| {
        format!(
            r#"<text:list-level-style-{kind} text:level="{}" {marker}><style:list-level-properties text:space-before="{}pt" text:min-label-width="21pt"/></text:list-level-style-{kind}>"#,
            level + 1,
            level * 21
        )
    };
    format!(r#"<text:list-style style:name="{name}">{}</text:list-style>"#, (0..9).map(level).collect::<String>())
}

impl Document {
    fn block(&mut self, block: Block) {
        self.enter_lists(&block);
        let paragraph = |style: &str, inner: &str| format!(r#"<text:p text:style-name="{style}">{inner}</text:p>"#);
        let heading = |level: usize, inner: &str| {
            format!(r#"<text:h text:style-name="Heading_20_{level}" text:outline-level="{level}">{inner}</text:h>"#)
        };
        let element = match block.content {
            Content::Table(rows) => table(&rows),
            Content::Rule => paragraph("Rule", ""),
            Content::Picture { file, alt } => paragraph("Standard", &self.picture(file, &alt)),
            Content::Paragraph(style, spans) => {
                let inner = inline(&spans);
                match style {
                    Style::Title => paragraph("Title", &inner),
                    Style::Source => paragraph("Subtitle", &inner),
                    Style::Speaker => heading(1, &inner),
                    // A message's own headings rank below its speaker's.
                    Style::Heading(level) => heading((level + 1).min(4), &inner),
                    Style::Code => paragraph("Code", &inner),
                    Style::Body if block.quoted => paragraph("Quotations", &inner),
                    Style::Body if !block.items.is_empty() => paragraph("List", &inner),
                    Style::Body => paragraph("Standard", &inner),
                }
            }
        };
        self.body += &element;
    }

    fn enter_lists(&mut self, block: &Block) {
        // A list item cannot hold a table.
        let items = if matches!(block.content, Content::Table(_)) { &[] } else { &block.items[..] };
        let shared = self.lists.iter().zip(items).take_while(|(open, item)| **open == item.list).count();
        self.close_lists(shared);
        if block.starts_item && shared == items.len() && shared > 0 {
            self.body += "</text:list-item><text:list-item>";
        }
        for item in &items[shared..] {
            self.lists.push(item.list);
            self.body += &match item.number {
                Some(start) => {
                    format!(r#"<text:list text:style-name="Numbers"><text:list-item text:start-value="{start}">"#)
                }
                None => r#"<text:list text:style-name="Bullets"><text:list-item>"#.to_owned(),
            };
        }
    }

    fn close_lists(&mut self, keep: usize) {
        self.body += &"</text:list-item></text:list>".repeat(self.lists.drain(keep..).len());
    }

    fn picture(&mut self, file: PictureFile, alt: &str) -> String {
        let (name, (width, height)) = (format!("Pictures/{}.{}", self.pictures.len(), file.extension), fitted(&file));
        self.manifest += &entry(&name, &format!("image/{}", file.extension));
        let frame = format!(
            r#"<draw:frame text:anchor-type="as-char" svg:width="{width:.1}pt" svg:height="{height:.1}pt"><draw:image xlink:href="{name}" xlink:type="simple"/><svg:desc>{}</svg:desc></draw:frame>"#,
            escape(alt)
        );
        self.pictures.push((name, file.bytes));
        frame
    }
}

fn table(rows: &[Vec<Vec<Span>>]) -> String {
    let row = |style: &str, cells: &Vec<Vec<Span>>| {
        let cell = |spans: &Vec<Span>| {
            format!(
                r#"<table:table-cell table:style-name="Boxed" office:value-type="string"><text:p text:style-name="{style}">{}</text:p></table:table-cell>"#,
                inline(spans)
            )
        };
        format!("<table:table-row>{}</table:table-row>", cells.iter().map(cell).collect::<String>())
    };
    let Some((head, body)) = rows.split_first() else { return String::new() };
    format!(
        r#"<table:table table:style-name="Table"><table:table-column table:number-columns-repeated="{}"/><table:table-header-rows>{}</table:table-header-rows>{}</table:table>"#,
        head.len(),
        row("HeadCell", head),
        body.iter().map(|cells| row("Cell", cells)).collect::<String>()
    )
}

fn inline(spans: &[Span]) -> String {
    let mut inline = String::new();
    for Span { text, marks } in spans {
        let mut run = spaced(&escape(text));
        let looks =
            [(marks.code, "InlineCode"), (marks.bold, "Strong"), (marks.italic, "Emphasis"), (marks.struck, "Struck")];
        for (_, style) in looks.into_iter().filter(|(applies, _)| *applies) {
            run = format!(r#"<text:span text:style-name="{style}">{run}</text:span>"#);
        }
        if let Some(url) = &marks.link {
            run = format!(
                r#"<text:a xlink:type="simple" xlink:href="{}" text:style-name="Link">{run}</text:a>"#,
                escape(url)
            );
        }
        inline += &run;
    }
    inline
}

/// OpenDocument folds white space, so all but a single space after a word is an element.
fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    let mut after_word = false;
    for c in text.chars() {
        match c {
            '\n' => spaced += "<text:line-break/>",
            '\t' => spaced += "<text:tab/>",
            ' ' if !after_word => spaced += "<text:s/>",
            _ => spaced.push(c),
        }
        after_word = !c.is_ascii_whitespace();
    }
    spaced
}
