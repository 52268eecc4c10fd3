//! The one walk over Markdown that every rendering starts from.

use std::collections::HashMap;
use std::sync::LazyLock;

use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};
use regex::Regex;

use super::maths::{self, Formula};
use super::{is_web_address, printable};
use crate::pattern::pattern;

/// A noncharacter, which stands in for a formula while the Markdown is parsed.
const FORMULA: char = '\u{fdd0}';

static BARE_URL: LazyLock<Regex> = pattern!(r#"https?://[!#-'*-;=?-Z^_a-z~]*[0-9A-Za-z/=_#-]"#);
static LINE_BREAK: LazyLock<Regex> = pattern!(r"(?i-u)\A<br */?>\z");

/// The prose of one message, whose segments share their link definitions.
pub(super) struct Prose {
    definitions: HashMap<String, String>,
}

impl Prose {
    pub fn of(content: &str) -> Self {
        let parser = Parser::new(if content.contains("]:") { content } else { "" });
        let definitions = parser.reference_definitions().iter();
        Self { definitions: definitions.map(|(label, link)| (label.to_lowercase(), link.dest.to_string())).collect() }
    }

    /// The events of a text segment. One that follows a cut in a list item still has that item's indentation.
    pub fn text(&self, text: &str, follows_cut: bool) -> Vec<Event<'static>> {
        let indent = &text[..if follows_cut { text.len() - text.trim_start_matches(' ').len() } else { 0 }];
        let mut in_item = true;
        let lines = text.split_inclusive('\n').map(|line| {
            in_item &= line.starts_with(indent) || line.trim().is_empty();
            line.strip_prefix(indent).filter(|_| in_item).unwrap_or(line)
        });
        let events = self.events(&lines.collect::<String>());
        if !events.is_empty() {
            return events;
        }
        // Link definitions alone give no events.
        vec![Event::Start(Tag::Paragraph), owned_text(&printable(text)), Event::End(TagEnd::Paragraph)]
    }

    /// The inline events of a table's cell, in which `#` or `-` starts no block.
    pub fn cell(&self, cell: &str) -> Vec<Event<'static>> {
        const GUARD: &str = ". ";
        let mut events = self.events(&format!("{GUARD}{cell}"));
        events.retain(|event| !matches!(event, Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph)));
        if let Some(Event::Text(first)) = events.first_mut() {
            *first = first.get(GUARD.len()..).unwrap_or("").to_owned().into();
        }
        events
    }

    /// Events with maths in them and no HTML: markup in a chat is text, and only web addresses are links.
    pub fn events(&self, markdown: &str) -> Vec<Event<'static>> {
        let markdown = printable(markdown).replace(FORMULA, "\u{fffd}");
        let formulas = maths::find(&markdown);
        let masked = mask(&markdown, &formulas);
        let defined = |link: BrokenLink<'_>| {
            let url = self.definitions.get(&link.reference.to_lowercase())?;
            Some((CowStr::from(url.clone()), CowStr::from("")))
        };
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        let parser = Parser::new_with_broken_link_callback(&masked, options, Some(defined));

        let mut walk =
            Walk { markdown: &markdown, formulas: &formulas, events: Vec::new(), links: Vec::new(), in_code: false };
        TextMergeStream::new(parser.into_offset_iter().map(|(event, range)| literal_marks(event, &masked, range)))
            .for_each(|event| walk.visit(event));
        walk.events
    }
}

fn mask(markdown: &str, formulas: &[Formula]) -> String {
    let mut masked = String::new();
    let mut copied = 0;
    for (number, formula) in formulas.iter().enumerate() {
        masked += &markdown[copied..formula.source.start];
        masked += &format!("{FORMULA}{number}{FORMULA}");
        copied = formula.source.end;
    }
    masked + &markdown[copied..]
}

/// The pieces of masked text, each with the formula that it stands for, if any.
fn parts<'a>(masked: &'a str, formulas: &'a [Formula]) -> impl Iterator<Item = (&'a str, Option<&'a Formula>)> {
    masked.split(FORMULA).enumerate().map(|(index, part)| {
        (part, part.parse().ok().filter(|_| index % 2 == 1).and_then(|number: usize| formulas.get(number)))
    })
}

/// `2*3*4` is a product and `~5 to 7~8` is no deletion, whatever Markdown makes of them.
fn literal_marks<'a>(event: Event<'a>, text: &str, range: std::ops::Range<usize>) -> Event<'a> {
    match event {
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
            if text[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric()) =>
        {
            Event::Text("*".into())
        }
        Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
            if !text[range.start..].starts_with("~~") =>
        {
            Event::Text("~".into())
        }
        other => other,
    }
}

fn owned_text(text: &str) -> Event<'static> {
    Event::Text(text.to_owned().into())
}

fn link(url: &str) -> Event<'static> {
    let dest_url = url.to_owned().into();
    Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, title: "".into(), id: "".into() })
}

struct Walk<'a> {
    markdown: &'a str,
    formulas: &'a [Formula],
    events: Vec<Event<'static>>,
    /// For each open link or image, the event that ends it.
    links: Vec<Event<'static>>,
    in_code: bool,
}

impl Walk<'_> {
    fn visit(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. }) => {
                let dest_url = self.unmasked(&dest_url);
                let shows_address = matches!(link_type, LinkType::Autolink | LinkType::Email);
                if is_web_address(&dest_url) && self.links.is_empty() {
                    self.events.push(link(&dest_url));
                    self.links.push(Event::End(TagEnd::Link));
                } else if shows_address || dest_url.is_empty() || dest_url.starts_with("data:") {
                    self.links.push(owned_text(""));
                } else {
                    self.links.push(owned_text(&format!(" ({dest_url})")));
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.events.extend(self.links.pop()),
            Event::Start(Tag::HtmlBlock) => self.events.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => {
                self.events.pop_if(|last| *last == Event::HardBreak);
                self.events.push(Event::End(TagEnd::Paragraph));
            }
            Event::Html(line) => {
                self.words(line.trim_end_matches('\n'));
                self.events.push(Event::HardBreak);
            }
            // Chats show a line break where one was typed.
            Event::SoftBreak => self.events.push(Event::HardBreak),
            Event::InlineHtml(tag) if LINE_BREAK.is_match(&tag) => self.events.push(Event::HardBreak),
            Event::Text(text) | Event::InlineHtml(text) if !self.in_code => self.words(&text),
            Event::Text(code) => self.events.push(Event::Text(self.unmasked(&code).into())),
            Event::Code(code) => self.events.push(Event::Code(self.unmasked(&code).into())),
            other => {
                if let Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) = other {
                    self.in_code = !self.in_code;
                }
                self.events.push(other.into_static());
            }
        }
    }

    /// A formula can hide a backtick or a line end, and so land in code or an address, where it is no formula.
    fn unmasked(&self, text: &str) -> String {
        let source = |formula: &Formula| &self.markdown[formula.source.clone()];
        parts(text, self.formulas).map(|(part, formula)| formula.map_or(part, source)).collect()
    }

    fn words(&mut self, text: &str) {
        for (part, formula) in parts(text, self.formulas) {
            match formula {
                Some(Formula { tex, is_block: true, .. }) => self.events.push(Event::DisplayMath(tex.clone().into())),
                Some(Formula { tex, .. }) => self.events.push(Event::InlineMath(tex.clone().into())),
                None => self.with_bare_links(part),
            }
        }
    }

    fn with_bare_links(&mut self, text: &str) {
        let mut copied = 0;
        for url in BARE_URL.find_iter(if self.links.is_empty() { text } else { "" }) {
            let before = owned_text(&text[copied..url.start()]);
            self.events.extend([before, link(url.as_str()), owned_text(url.as_str()), Event::End(TagEnd::Link)]);
            copied = url.end();
        }
        self.events.push(owned_text(&text[copied..]));
    }
}
