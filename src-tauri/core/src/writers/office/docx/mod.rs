//! Word's Office Open XML: the parts of the package, and how they refer to one another.

mod equation;
mod numbering;
mod story;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use numbering::Numbering;
use story::Story;

use super::{Files, file};
use crate::document::highlight::Token;
use crate::document::xml::Xml;
use crate::writers::paged::{Document, MARGIN, Paper};

const STYLES: &str = include_str!("styles.xml");
const SETTINGS: &str = include_str!("settings.xml");
const FONTS: &str = include_str!("fonts.xml");
const FORMATS: &str = "http://schemas.openxmlformats.org";

/// What the parts share while they are written.
#[derive(Default)]
struct Package {
    numbering: Numbering,
    pictures: Files,
    extensions: BTreeSet<&'static str>,
    /// The XML parts in `word/`, each with its kind.
    parts: Vec<(String, &'static str)>,
    files: Files,
}

/// The other files and the addresses that one part refers to, each with its kind. An id is a place in this list.
#[derive(Default)]
struct Relations(Vec<(&'static str, String)>);

pub(super) fn files(document: &Document) -> Files {
    let mut package = Package::default();
    let mut notes = Story::new("w:footnotes", &mut package);
    notes.footnotes(&document.notes);
    let (mut xml, relations) = notes.finish();
    package.add("footnotes", "footnotes", &mut xml);
    package.files.push(file("word/_rels/footnotes.xml.rels", &mut relations.xml()));

    let mut body = Story::new("w:document", &mut package);
    body.relations.0.extend(["styles", "numbering", "settings", "fontTable", "footnotes"].map(own_part));
    body.xml.open("w:body", &[]);
    let footer = body.relations.add("footer", "footer.xml");
    for (index, chapter) in document.chapters.iter().enumerate() {
        chapter.parts.iter().for_each(|part| body.part(part));
        let name = format!("header{}", index + 1);
        body.package.add(&name, "header", &mut header(&chapter.title));
        let header = body.relations.add("header", &format!("{name}.xml"));
        // A section's properties stand in its last paragraph, and those of the last section after it.
        if index + 1 < document.chapters.len() {
            body.xml.open("w:p", &[]).open("w:pPr", &[]).empty("w:pStyle", &[("w:val", &"Gap")]);
            section(&mut body.xml, document.paper, &header, &footer).close_through("w:p");
        } else {
            section(&mut body.xml, document.paper, &header, &footer);
        }
    }
    let (mut xml, relations) = body.finish();
    package.add("document", "document.main", &mut xml);
    package.files.push(file("word/_rels/document.xml.rels", &mut relations.xml()));

    package.add("footer", "footer", &mut page_number());
    package.add("styles", "styles", &mut styles());
    package.add("settings", "settings", root("w:settings").markup(SETTINGS));
    package.add("fontTable", "fontTable", root("w:fonts").markup(FONTS));
    package.add("numbering", "numbering", &mut package.numbering.xml());
    let top = Relations(vec![("officeDocument", "word/document.xml".into()), (PROPERTIES, "docProps/core.xml".into())]);
    let mut files = vec![
        file("[Content_Types].xml", &mut package.content_types()),
        file("_rels/.rels", &mut top.xml()),
        file("docProps/core.xml", &mut properties(&document.title)),
    ];
    files.extend(package.files.into_iter().chain(package.pictures));
    files
}

const PROPERTIES: &str = "metadata/core-properties";

fn own_part(kind: &'static str) -> (&'static str, String) {
    (kind, format!("{kind}.xml"))
}

fn twips(points: f32) -> i32 {
    (points * 20.0).round() as i32
}

fn root(name: &'static str) -> Xml {
    static SPACES: LazyLock<[(&str, String); 6]> = LazyLock::new(|| {
        let paths = [
            ("xmlns:w", "wordprocessingml/2006/main"),
            ("xmlns:r", "officeDocument/2006/relationships"),
            ("xmlns:m", "officeDocument/2006/math"),
            ("xmlns:wp", "drawingml/2006/wordprocessingDrawing"),
            ("xmlns:a", "drawingml/2006/main"),
            ("xmlns:pic", "drawingml/2006/picture"),
        ];
        paths.map(|(key, path)| (key, format!("{FORMATS}/{path}")))
    });
    let mut xml = Xml::default();
    xml.open(name, &SPACES.each_ref().map(|(key, space)| (*key, space as _)));
    xml
}

/// The properties of one chat's section. Its first page has the title in its text, and so no header.
fn section<'a>(xml: &'a mut Xml, paper: Paper, header: &str, footer: &str) -> &'a mut Xml {
    let (margin, to_edge) = (twips(MARGIN), twips(MARGIN / 2.0));
    xml.open("w:sectPr", &[])
        .empty("w:headerReference", &[("w:type", &"default"), ("r:id", &header)])
        .empty("w:footerReference", &[("w:type", &"default"), ("r:id", &footer)])
        .empty("w:footerReference", &[("w:type", &"first"), ("r:id", &footer)])
        .empty("w:pgSz", &[("w:w", &twips(paper.width)), ("w:h", &twips(paper.height))])
        .empty(
            "w:pgMar",
            &[
                ("w:top", &margin),
                ("w:right", &margin),
                ("w:bottom", &margin),
                ("w:left", &margin),
                ("w:header", &to_edge),
                ("w:footer", &to_edge),
                ("w:gutter", &0),
            ],
        )
        .empty("w:titlePg", &[])
        .close()
}

fn header(title: &str) -> Xml {
    let mut xml = root("w:hdr");
    xml.markup(r#"<w:p><w:pPr><w:pStyle w:val="Header"/></w:pPr><w:r><w:t>"#).text(title).markup("</w:t></w:r></w:p>");
    xml
}

fn page_number() -> Xml {
    let mut xml = root("w:ftr");
    xml.markup(r#"<w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr>"#)
        .markup(r#"<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p>"#);
    xml
}

fn styles() -> Xml {
    let mut xml = root("w:styles");
    xml.markup(STYLES);
    for token in Token::ALL {
        xml.open("w:style", &[("w:type", &"character"), ("w:customStyle", &1), ("w:styleId", &token.name())])
            .empty("w:name", &[("w:val", &format!("Code {}", token.name()))])
            .open("w:rPr", &[])
            .empty("w:color", &[("w:val", &format!("{:06X}", token.colour()))])
            .close_through("w:style");
    }
    xml
}

fn properties(title: &str) -> Xml {
    let mut xml = Xml::default();
    let own = format!("{FORMATS}/package/2006/{PROPERTIES}");
    xml.open("cp:coreProperties", &[("xmlns:cp", &own), ("xmlns:dc", &"http://purl.org/dc/elements/1.1/")]);
    xml.open("dc:title", &[]).text(title);
    xml
}

impl Package {
    fn add(&mut self, name: &str, kind: &'static str, xml: &mut Xml) {
        let name = format!("word/{name}.xml");
        self.files.push(file(&name, xml));
        self.parts.push((name, kind));
    }

    fn content_types(&self) -> Xml {
        const VENDOR: &str = "application/vnd.openxmlformats";
        let mut xml = Xml::default();
        xml.open("Types", &[("xmlns", &format!("{FORMATS}/package/2006/content-types"))]);
        let usual = [("rels", format!("{VENDOR}-package.relationships+xml")), ("xml", "application/xml".to_owned())];
        for (extension, media) in usual.into_iter().chain(self.extensions.iter().map(|it| (*it, format!("image/{it}"))))
        {
            xml.empty("Default", &[("Extension", &extension), ("ContentType", &media)]);
        }
        let parts = self.parts.iter().map(|(name, kind)| (&**name, format!("officedocument.wordprocessingml.{kind}")));
        for (name, kind) in parts.chain([("docProps/core.xml", "package.core-properties".to_owned())]) {
            xml.empty(
                "Override",
                &[("PartName", &format!("/{name}")), ("ContentType", &format!("{VENDOR}-{kind}+xml"))],
            );
        }
        xml
    }
}

impl Relations {
    fn add(&mut self, kind: &'static str, target: &str) -> String {
        self.0.push((kind, target.to_owned()));
        format!("rId{}", self.0.len())
    }

    fn xml(&self) -> Xml {
        let mut xml = Xml::default();
        xml.open("Relationships", &[("xmlns", &format!("{FORMATS}/package/2006/relationships"))]);
        for (number, (kind, target)) in (1..).zip(&self.0) {
            let owner = if *kind == PROPERTIES { "package" } else { "officeDocument" };
            let mode = if *kind == "hyperlink" { "External" } else { "Internal" };
            let (id, kind) = (format!("rId{number}"), format!("{FORMATS}/{owner}/2006/relationships/{kind}"));
            xml.empty("Relationship", &[("Id", &id), ("Type", &kind), ("Target", target), ("TargetMode", &mode)]);
        }
        xml
    }
}
