//! Word's Office Open XML.

use std::collections::{BTreeMap, BTreeSet};

use super::{Files, MOST_POINTS, fitted, xml};
use crate::PictureFile;
use crate::document::blocks::{Block, Content, Span, Style};
use crate::document::escape;

const STYLES: &str = include_str!("docx-styles.xml");
const FORMATS: &str = "http://schemas.openxmlformats.org";
const MAIN: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const TWIPS_PER_LEVEL: usize = 425;
const EMU_PER_POINT: f64 = 12_700.0;

#[derive(Default)]
struct Document {
    /// Each a `Relationship`'s attributes, but for its id, which is its place here.
    relations: Vec<String>,
    /// Each list's level and first number.
    lists: BTreeMap<usize, (usize, Option<u64>)>,
    pictures: Files,
    extensions: BTreeSet<&'static str>,
}

pub(super) fn files(title: &str, blocks: Vec<Block>) -> Files {
    let mut document = Document::default();
    document.relate("styles", "styles.xml");
    document.relate("numbering", "numbering.xml");
    let body: String = blocks.into_iter().map(|block| document.block(block)).collect();
    let page = r#"<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="708" w:footer="708" w:gutter="0"/></w:sectPr>"#;
    let package = [
        format!(r#"Type="{RELATIONS}/officeDocument" Target="word/document.xml""#),
        format!(r#"Type="{FORMATS}/package/2006/relationships/metadata/core-properties" Target="docProps/core.xml""#),
    ];
    let mut files = vec![
        xml("[Content_Types].xml", &content_types(&document.extensions)),
        xml("_rels/.rels", &relationships(&package)),
        xml("docProps/core.xml", &properties(title)),
        xml("word/_rels/document.xml.rels", &relationships(&document.relations)),
        xml("word/styles.xml", STYLES),
        xml("word/numbering.xml", &document.numbering()),
        xml(
            "word/document.xml",
            &format!(
                r#"<w:document xmlns:w="{MAIN}" xmlns:r="{RELATIONS}"><w:body>{body}{page}</w:body></w:document>"#
            ),
        ),
    ];
    files.extend(document.pictures);
    files
}

fn content_types(extensions: &BTreeSet<&str>) -> String {
    let default = |extension: &str, media: &str| format!(r#"<Default Extension="{extension}" ContentType="{media}"/>"#);
    let part = |name: &str, kind: &str| {
        format!(r#"<Override PartName="/{name}.xml" ContentType="application/vnd.openxmlformats-{kind}+xml"/>"#)
    };
    let mut types = default("rels", "application/vnd.openxmlformats-package.relationships+xml");
    types += &default("xml", "application/xml");
    types.extend(extensions.iter().map(|extension| default(extension, &format!("image/{extension}"))));
    types += &part("docProps/core", "package.core-properties");
    for (name, kind) in [("document", "document.main"), ("styles", "styles"), ("numbering", "numbering")] {
        types += &part(&format!("word/{name}"), &format!("officedocument.wordprocessingml.{kind}"));
    }
    format!(r#"<Types xmlns="{FORMATS}/package/2006/content-types">{types}</Types>"#)
}

fn relationships(relations: &[String]) -> String {
    let each = relations.iter().enumerate().map(|(id, relation)| format!(r#"<Relationship Id="rId{id}" {relation}/>"#));
    format!(
        r#"<Relationships xmlns="{FORMATS}/package/2006/relationships">{}</Relationships>"#,
        each.collect::<String>()
    )
}

fn properties(title: &str) -> String {
    format!(
        r#"<cp:coreProperties xmlns:cp="{FORMATS}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{}</dc:title></cp:coreProperties>"#,
        escape(title)
    )
}

impl Document {
    fn relate(&mut self, kind: &str, target: &str) -> usize {
        let mode = if kind == "hyperlink" { r#" TargetMode="External""# } else { "" };
        self.relations.push(format!(r#"Type="{RELATIONS}/{kind}" Target="{}"{mode}"#, escape(target)));
        self.relations.len() - 1
    }

    fn block(&mut self, block: Block) -> String {
        let (style, runs) = match block.content {
            Content::Table(rows) => return self.table(&rows),
            Content::Rule => ("Rule".to_owned(), String::new()),
            Content::Picture { file, alt } => ("Normal".to_owned(), self.picture(file, &alt)),
            Content::Paragraph(style, spans) => {
                let name = match style {
                    Style::Title => "Title",
                    Style::Source => "Subtitle",
                    Style::Speaker => "Heading1",
                    // A message's own headings rank below its speaker's.
                    Style::Heading(level) => &format!("Heading{}", (level + 1).min(4)),
                    Style::Code => "Code",
                    Style::Body if block.quoted => "Quote",
                    Style::Body if !block.items.is_empty() => "ListParagraph",
                    Style::Body => "Normal",
                };
                (name.to_owned(), self.runs(&spans, false))
            }
        };
        let level = block.items.len().saturating_sub(1);
        let place = match block.items.last() {
            Some(item) if block.starts_item => {
                self.lists.entry(item.list).or_insert((level, item.number));
                format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{}"/></w:numPr>"#, item.list)
            }
            Some(_) => format!(r#"<w:ind w:left="{}"/>"#, (level + 1) * TWIPS_PER_LEVEL),
            None => String::new(),
        };
        format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/>{place}</w:pPr>{runs}</w:p>"#)
    }

    fn runs(&mut self, spans: &[Span], bold: bool) -> String {
        const OPEN: &str = r#"<w:t xml:space="preserve">"#;
        let mut runs = String::new();
        for Span { text, marks } in spans {
            let looks = [
                (marks.link.is_some(), r#"<w:rStyle w:val="Hyperlink"/>"#),
                (marks.code && marks.link.is_none(), r#"<w:rStyle w:val="InlineCode"/>"#),
                (marks.bold || bold, "<w:b/>"),
                (marks.italic, "<w:i/>"),
                (marks.struck, "<w:strike/>"),
            ];
            let look: String = looks.into_iter().filter_map(|(applies, look)| applies.then_some(look)).collect();
            let text = escape(text)
                .replace('\n', &format!("</w:t><w:br/>{OPEN}"))
                .replace('\t', &format!("</w:t><w:tab/>{OPEN}"));
            let run = format!("<w:r><w:rPr>{look}</w:rPr>{OPEN}{text}</w:t></w:r>");
            runs += &match &marks.link {
                Some(url) => {
                    let id = self.relate("hyperlink", &url.replace(' ', "%20"));
                    format!(r#"<w:hyperlink r:id="rId{id}">{run}</w:hyperlink>"#)
                }
                None => run,
            };
        }
        runs
    }

    fn table(&mut self, rows: &[Vec<Vec<Span>>]) -> String {
        let columns = rows.first().map_or(1, Vec::len).max(1);
        let grid = format!(r#"<w:gridCol w:w="{}"/>"#, MOST_POINTS.0 as usize * 20 / columns).repeat(columns);
        let mut table = format!(
            r#"<w:tbl><w:tblPr><w:tblStyle w:val="Grid"/><w:tblW w:w="5000" w:type="pct"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"#
        );
        for (index, row) in rows.iter().enumerate() {
            table += if index == 0 { "<w:tr><w:trPr><w:tblHeader/></w:trPr>" } else { "<w:tr>" };
            for cell in row {
                let runs = self.runs(cell, index == 0);
                table += &format!(r#"<w:tc><w:p><w:pPr><w:pStyle w:val="Cell"/></w:pPr>{runs}</w:p></w:tc>"#);
            }
            table += "</w:tr>";
        }
        // Word joins two tables that no paragraph parts.
        table + r#"</w:tbl><w:p><w:pPr><w:pStyle w:val="Cell"/></w:pPr></w:p>"#
    }

    fn picture(&mut self, file: PictureFile, alt: &str) -> String {
        let name = format!("media/{}.{}", self.pictures.len(), file.extension);
        let (id, (width, height), alt) = (self.relate("image", &name), fitted(&file), escape(alt));
        let size = format!(r#"cx="{:.0}" cy="{:.0}""#, width * EMU_PER_POINT, height * EMU_PER_POINT);
        self.extensions.insert(file.extension);
        self.pictures.push((format!("word/{name}"), file.bytes));
        format!(
            r#"<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0" xmlns:wp="{FORMATS}/drawingml/2006/wordprocessingDrawing"><wp:extent {size}/>
<wp:docPr id="{id}" name="Picture {id}" descr="{alt}"/><a:graphic xmlns:a="{FORMATS}/drawingml/2006/main">
<a:graphicData uri="{FORMATS}/drawingml/2006/picture"><pic:pic xmlns:pic="{FORMATS}/drawingml/2006/picture">
<pic:nvPicPr><pic:cNvPr id="{id}" name="Picture {id}"/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill><a:blip r:embed="rId{id}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>
</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"#
        )
    }

    /// Abstract list 0 has bullets and 1 has numbers. Each list is an instance with its own start.
    fn numbering(&self) -> String {
        let level = |numbered: bool, level: usize| {
            let (format, text) =
                if numbered { ("decimal", format!("%{}.", level + 1)) } else { ("bullet", "•".to_owned()) };
            format!(
                r#"<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/><w:pPr><w:ind w:left="{}" w:hanging="{TWIPS_PER_LEVEL}"/></w:pPr></w:lvl>"#,
                (level + 1) * TWIPS_PER_LEVEL
            )
        };
        let mut numbering = String::new();
        for id in 0..2 {
            let levels: String = (0..9).map(|number| level(id == 1, number)).collect();
            numbering += &format!(r#"<w:abstractNum w:abstractNumId="{id}">{levels}</w:abstractNum>"#);
        }
        for (list, (level, start)) in &self.lists {
            numbering += &format!(
                r#"<w:num w:numId="{list}"><w:abstractNumId w:val="{}"/><w:lvlOverride w:ilvl="{level}"><w:startOverride w:val="{}"/></w:lvlOverride></w:num>"#,
                usize::from(start.is_some()),
                start.unwrap_or(1)
            );
        }
        format!(r#"<w:numbering xmlns:w="{MAIN}">{numbering}</w:numbering>"#)
    }
}
