//! OpenDocument text: the files of the package.

mod body;
mod formula;
mod star_math;

use std::fmt::Display;
use std::sync::LazyLock;

use body::Body;

use super::{Files, file, task_box};
use crate::document::Marker;
use crate::document::highlight::Token;
use crate::document::xml::Xml;
use crate::writers::paged::{Document, INDENT, MARGIN, Paper, bullet};

const STYLES: &str = include_str!("styles.xml");
const MEDIA_TYPE: &str = "application/vnd.oasis.opendocument.text";
const VERSION: &str = "1.3";
/// The height of a header or a footer, with the space between it and the text.
const STRIP: f32 = MARGIN / 2.0;

/// The name of one of OpenDocument's namespaces.
macro_rules! space {
    ($name:literal) => {
        concat!("urn:oasis:names:tc:opendocument:xmlns:", $name, ":1.0")
    };
}

pub(super) fn files(document: &Document) -> Files {
    let mut body = Body::new(document);
    document.chapters.iter().for_each(|chapter| body.chapter(chapter));
    let (mut content, objects) = body.finish();

    let mut meta = root("office:document-meta");
    meta.open("office:meta", &[]).open("dc:title", &[]).text(&document.title);
    let mut files = vec![
        file("content.xml", &mut content),
        file("styles.xml", &mut styles(document)),
        file("meta.xml", &mut meta),
        file("settings.xml", &mut settings(&[("MathBaselineAlignment", "boolean", &true)])),
    ];
    files.extend(objects);
    files.push(file("META-INF/manifest.xml", &mut manifest(&files)));
    files.insert(0, ("mimetype".to_owned(), MEDIA_TYPE.into()));
    files
}

fn root(name: &'static str) -> Xml {
    let mut xml = Xml::default();
    xml.open(
        name,
        &[
            ("xmlns:office", &space!("office")),
            ("xmlns:style", &space!("style")),
            ("xmlns:text", &space!("text")),
            ("xmlns:table", &space!("table")),
            ("xmlns:config", &space!("config")),
            ("xmlns:draw", &space!("drawing")),
            ("xmlns:fo", &space!("xsl-fo-compatible")),
            ("xmlns:svg", &space!("svg-compatible")),
            ("xmlns:xlink", &"http://www.w3.org/1999/xlink"),
            ("xmlns:dc", &"http://purl.org/dc/elements/1.1/"),
            ("xmlns:ooo", &"http://openoffice.org/2004/office"),
            ("office:version", &VERSION),
        ],
    );
    xml
}

fn points(length: f32) -> String {
    // Whole numbers are far quicker to write.
    let tenths = (f64::from(length) * 10.0).round_ties_even() as i64;
    format!("{}{}.{}pt", if tenths < 0 { "-" } else { "" }, tenths.abs() / 10, tenths.abs() % 10)
}

fn manifest(files: &Files) -> Xml {
    let mut xml = Xml::default();

    xml.open("manifest:manifest", &[("xmlns:manifest", &space!("manifest")), ("manifest:version", &VERSION)]);
    let mut entry = |path: &str, media_type: &str| {
        xml.empty("manifest:file-entry", &[("manifest:full-path", &path), ("manifest:media-type", &media_type)]);
    };
    entry("/", MEDIA_TYPE);
    for (name, _) in files {
        if let Some(folder) = name.strip_suffix("content.xml").filter(|folder| !folder.is_empty()) {
            entry(folder, "application/vnd.oasis.opendocument.formula");
        }
        match name.rsplit('.').next() {
            Some("xml") | None => entry(name, "text/xml"),
            Some(extension) => entry(name, &format!("image/{extension}")),
        }
    }
    xml
}

/// The styles that every document has.
static NAMED_STYLES: LazyLock<String> = LazyLock::new(|| {
    let mut xml = Xml::default();
    xml.open("office:styles", &[]).markup(STYLES);
    for token in Token::ALL {
        xml.open("style:style", &[("style:name", &token.name()), ("style:family", &"text")]);
        xml.empty("style:text-properties", &[("fo:color", &format!("#{:06x}", token.colour()))]).close();
    }
    for marker in [Marker::Bullet, Marker::Number(1), Marker::Task { is_done: false }, Marker::Task { is_done: true }] {
        list_style(&mut xml, marker);
    }
    xml.finish()
});

fn styles(document: &Document) -> Xml {
    let mut xml = root("office:document-styles");
    xml.markup(&NAMED_STYLES).open("office:automatic-styles", &[]);
    page_layout(&mut xml, document.paper);
    xml.close().open("office:master-styles", &[]);
    // A chat's first page has the title in its text. Without a title, the field would show a speaker.
    for (name, shows_title) in [("Standard", !document.title.is_empty()), ("First", false)] {
        let layout = ("style:page-layout-name", &"Page" as _);
        xml.open("style:master-page", &[("style:name", &name), layout, ("style:next-style-name", &"Standard")]);
        xml.open("style:header", &[]).open("text:p", &[("text:style-name", &"Header")]);
        if shows_title {
            xml.empty("text:chapter", &[("text:display", &"name"), ("text:outline-level", &1)]);
        }
        xml.close_through("style:header").open("style:footer", &[]).open("text:p", &[("text:style-name", &"Footer")]);
        xml.empty("text:page-number", &[("text:select-page", &"current")]).close_through("style:master-page");
    }
    xml
}

/// Each item has its name, its type and its value.
fn settings(items: &[(&str, &str, &dyn Display)]) -> Xml {
    let mut xml = root("office:document-settings");
    xml.open("office:settings", &[]).open("config:config-item-set", &[("config:name", &"ooo:configuration-settings")]);
    for (name, kind, value) in items {
        xml.open("config:config-item", &[("config:name", name), ("config:type", kind)])
            .text(&value.to_string())
            .close();
    }
    xml
}

fn page_layout(xml: &mut Xml, paper: Paper) {
    xml.open("style:page-layout", &[("style:name", &"Page")]).empty(
        "style:page-layout-properties",
        &[
            ("fo:page-width", &points(paper.width)),
            ("fo:page-height", &points(paper.height)),
            ("fo:margin-top", &points(MARGIN - STRIP)),
            ("fo:margin-bottom", &points(MARGIN - STRIP)),
            ("fo:margin-left", &points(MARGIN)),
            ("fo:margin-right", &points(MARGIN)),
        ],
    );
    for (strip, towards_text) in [("style:header-style", "fo:margin-bottom"), ("style:footer-style", "fo:margin-top")] {
        let size = [("fo:min-height", &points(STRIP) as _), (towards_text, &points(STRIP / 2.0) as _)];
        xml.open(strip, &[]).empty("style:header-footer-properties", &size).close();
    }
    xml.close();
}

fn list_style_name(marker: Marker) -> &'static str {
    match marker {
        Marker::Bullet => "Bullets",
        Marker::Number(_) => "Numbers",
        Marker::Task { is_done: false } => "Tasks",
        Marker::Task { is_done: true } => "DoneTasks",
    }
}

fn list_style(xml: &mut Xml, marker: Marker) {
    xml.open("text:list-style", &[("style:name", &list_style_name(marker))]);
    for depth in 0..9 {
        let level = ("text:level", &(depth + 1) as _);
        let sign = if let Marker::Task { is_done } = marker { task_box(is_done) } else { bullet(depth) };
        match marker {
            Marker::Number(_) => {
                xml.open("text:list-level-style-number", &[level, ("style:num-format", &1), ("style:num-suffix", &".")])
            }
            _ => xml.open("text:list-level-style-bullet", &[level, ("text:bullet-char", &sign)]),
        };
        xml.open("style:list-level-properties", &[("text:list-level-position-and-space-mode", &"label-alignment")]);
        xml.empty(
            "style:list-level-label-alignment",
            &[
                ("text:label-followed-by", &"listtab"),
                ("fo:margin-left", &points((depth + 1) as f32 * INDENT)),
                ("fo:text-indent", &points(-INDENT)),
            ],
        );
        xml.close().close();
    }
    xml.close();
}
