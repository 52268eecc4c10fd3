//! The forms in which browsers save and copy a page, and the address that each states.

use std::collections::HashMap;
use std::sync::LazyLock;

use dom_query::Document;
use mail_parser::{MessageParser, MimeHeaders, PartType};
use regex::{Captures, Regex};

use crate::html::{self, Selector, selector};
use crate::pattern::{Rare, pattern, rare};
use crate::{Error, ErrorKind, PictureFile, markdown};

static MHTML: Rare =
    rare!(["multipart/related"], r"(?i)\A\s*(?:[[:word:]-]+:.*\n(?:[ \t].*\n)*)*?Content-Type:\s*multipart/related");
/// What Windows puts before HTML on the clipboard.
static CLIPBOARD_HEADER: LazyLock<Regex> =
    pattern!(r"\AVersion:[\d.]+\n(?:(?:Start|End)[A-Za-z]+:-?\d+\n)+(?:SourceURL:(.*)\n)?");
/// The comments of "Save page as" and of SingleFile.
static SAVED_FROM: Rare = rare!(
    ["saved from url", "Page saved with"],
    r"(?s)\A\s*(?:saved from url=\(\d+\)|Page saved with .*?\surl: )(\S+)"
);
const MOST_HEADER_BYTES: usize = 32 << 10;
static TITLE: Selector = selector!("head > title");

pub(crate) fn holds_page(text: &str) -> bool {
    html::is_html(text) || is_mhtml(text) || clipboard_header(text).is_some()
}

fn is_mhtml(text: &str) -> bool {
    let header = &text[..text.floor_char_boundary(MOST_HEADER_BYTES)];
    MHTML.has_word_in(header) && MHTML.regex.is_match(text)
}

fn clipboard_header(text: &str) -> Option<Captures<'_>> {
    if text.starts_with("Version:") { CLIPBOARD_HEADER.captures(text) } else { None }
}

/// SingleFile leaves out a page's optional end tags, but may keep those of a frame in its `srcdoc`.
fn closes_own_head(source: &str) -> bool {
    source.split_once("<body").is_none_or(|(head, _)| head.contains("</head>"))
}

pub(super) struct Page {
    pub document: Document,
    /// Empty if the file states none on the web.
    pub url: String,
    pub title: String,
    pub is_cut_off: bool,
}

impl Page {
    pub fn open(text: &str) -> Result<Self, Error> {
        if let Some(header) = clipboard_header(text) {
            Self::parse(&text[header[0].len()..], header.get(1).map(|url| url.as_str()))
        } else if is_mhtml(text) {
            Self::unpack(text.trim_start())
        } else {
            Self::parse(text, None)
        }
    }

    fn parse(source: &str, url: Option<&str>) -> Result<Self, Error> {
        let document = html::parse(source)?;
        let comments = html::outermost(document.root(), |node| node.is_comment() || node.has_name("body"))
            .filter_map(html::comment);
        let saved_from = comments.filter_map(|comment| Some(SAVED_FROM.captures(&comment)?[1].to_owned()));
        let url = url.map(str::to_owned).into_iter().chain(saved_from).find(|url| url.starts_with("http"));
        let title = html::find(document.root(), &TITLE).map(|title| markdown::one_line(&title.text()));
        Ok(Self {
            url: url.unwrap_or_default(),
            title: title.unwrap_or_default(),
            is_cut_off: html::is_cut_off(source) && closes_own_head(source),
            document,
        })
    }

    /// The first HTML part is the page. Its pictures are other parts, and become `data:` URLs.
    fn unpack(mhtml: &str) -> Result<Self, Error> {
        let message = MessageParser::default().parse(mhtml).ok_or(ErrorKind::NoChat)?;
        let main = message.parts.iter().find(|part| part.is_content_type("text", "html"));
        let main = main.ok_or(if mhtml.trim_end().ends_with("--") { ErrorKind::NoChat } else { ErrorKind::CutOff })?;
        let url = message.header_raw("Snapshot-Content-Location").map(str::trim).or(main.content_location());
        let mut page = Self::parse(main.text_contents().unwrap_or(""), url)?;
        page.is_cut_off |= main.is_encoding_problem;

        let binaries =
            message.parts.iter().filter(|part| matches!(part.body, PartType::Binary(_) | PartType::InlineBinary(_)));
        let files: HashMap<_, _> =
            binaries.filter_map(|part| Some((part.content_location()?, part.contents()))).collect();
        // An icon is known by its address, and so keeps it.
        for image in page.document.select("img[src]:not([src*=favicon])").nodes() {
            let file = files.get(&*image.attr_or("src", ""));
            if let Some(picture) = file.and_then(|bytes| PictureFile::from_bytes(bytes.to_vec())) {
                image.set_attr("src", &picture.to_data_url());
            }
        }
        Ok(page)
    }
}
