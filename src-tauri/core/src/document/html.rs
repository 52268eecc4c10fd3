//! Blocks as HTML, for the preview, the clipboard and the saved page alike.
//!
//! Every tag is made here, and every character of a chat is escaped.

use super::{
    Alignment, Block, Container, ContainerKind, Content, Image, Inline, Item, Marker, Script, Span, Table, address,
    has_byte, highlight, link_target, maths, picture, printable, push_text, task_box,
};
use crate::{Conversation, Message, NoticeKind, Notices, PictureFile, Segment};

/// The style of what [`Renderer`] makes, inside an element of the class `segment`.
pub(crate) const STYLE: &str = include_str!("segments.css");

/// What changes the meaning is styled in place, so that it survives a paste into a program that has no style sheet.
const TYPED: &str = " class=\"typed\" style=\"white-space: pre-wrap\"";

/// Text as it can stand in HTML, also in an attribute.
pub fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}

/// Turns messages into HTML that runs nothing and loads nothing.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Renderer<'a> {
    /// Has the pictures.
    pub conversation: &'a Conversation,
    /// Whether code is coloured.
    pub highlights: bool,
}

impl<'a> Renderer<'a> {
    /// A renderer that colours code.
    pub fn new(conversation: &'a Conversation) -> Self {
        Self { conversation, highlights: true }
    }

    /// Each segment of a message, with its HTML. A list that a segment interrupts goes on with its numbers.
    pub fn message<'m>(&self, message: &'m Message) -> Vec<(Segment<'m>, String)> {
        let pieces = message.pieces();
        let mut pages = vec![String::new(); pieces.len()];
        for blocks in super::blocks_of(self.conversation, message, &pieces).chunk_by(|a, b| a.segment == b.segment) {
            pages[blocks[0].segment] += &Html::new(self, None).blocks(blocks).page;
        }
        let mut rendered: Vec<_> = pieces.into_iter().map(|piece| piece.segment).zip(pages).collect();
        for (segment, page) in &mut rendered {
            // Link definitions alone make no block.
            if let (Segment::Text { text }, true) = (segment, page.is_empty()) {
                *page = format!("<p{TYPED}>{}</p>", escape(text));
            }
        }
        rendered
    }

    /// Appends a message in one piece. `name` tells its footnotes from those of the page's other messages.
    pub(crate) fn push_whole(&self, page: &mut String, message: &Message, name: &str, notices: &mut Notices) {
        let html = Html { page: std::mem::take(page), ..Html::new(self, Some(name)) };
        let html = html.blocks(&super::blocks(self.conversation, message));
        notices.merge(&html.notices);
        *page = html.page;
    }
}

struct Html<'a> {
    renderer: &'a Renderer<'a>,
    /// The name of a whole message. A single segment has none, and gets no anchors and no frame around thinking.
    name: Option<&'a str>,
    page: String,
    notices: Notices,
}

impl<'a> Html<'a> {
    fn new(renderer: &'a Renderer<'a>, name: Option<&'a str>) -> Self {
        Self { renderer, name, page: String::new(), notices: Notices::default() }
    }

    #[inline]
    fn put<const N: usize>(&mut self, markup: [&str; N]) {
        for piece in markup {
            self.page += piece;
        }
    }

    fn blocks(mut self, blocks: &[Block]) -> Self {
        let mut open: &[Container] = &[];
        for block in blocks {
            let shared = open.iter().zip(&block.containers).take_while(|(a, b)| a.id == b.id).count();
            let list_at = |containers: &[Container]| Some(containers.get(shared)?.item()?.list);
            let stays_in_list = list_at(open).is_some() && list_at(open) == list_at(&block.containers);
            for (depth, container) in open.iter().enumerate().skip(shared).rev() {
                self.close(container, stays_in_list && depth == shared);
            }
            for depth in shared..block.containers.len() {
                self.open(block, depth, stays_in_list && depth == shared);
            }
            open = &block.containers;
            self.content(block);
        }
        open.iter().rev().for_each(|container| self.close(container, false));
        self
    }

    fn open(&mut self, block: &Block, depth: usize, stays_in_list: bool) {
        let (direction, is_continued) = (direction(block), depth < block.continued);
        match (&block.containers[depth].kind, self.name) {
            (ContainerKind::Quote, _) => self.put(["<blockquote", direction, ">"]),
            (ContainerKind::Thinking, Some(_)) => self.put(["<details open><summary>Thinking</summary>"]),
            (ContainerKind::Thinking, None) => {}
            (ContainerKind::Note(label), name) => {
                let id = name.map(|name| format!(" id=\"{}\"", anchor(name, label))).unwrap_or_default();
                let label = if is_continued { String::new() } else { escape(label) };
                self.put(["<div class=\"note\"", &id, direction, "><sup>", &label, "</sup><div>"]);
            }
            (ContainerKind::Item(Item { marker, .. }), _) => {
                match marker {
                    _ if stays_in_list => {}
                    Marker::Number(start) => self.put(["<ol start=\"", &start.to_string(), "\"", direction, ">"]),
                    _ => self.put(["<ul", direction, ">"]),
                }
                match marker {
                    _ if is_continued => self.put(["<li class=\"continued\">"]),
                    Marker::Task { is_done } => self.put(["<li class=\"task\"><span>", task_box(*is_done), "</span>"]),
                    _ => self.put(["<li>"]),
                }
            }
        }
    }

    fn close(&mut self, container: &Container, stays_in_list: bool) {
        self.page += match container.kind {
            ContainerKind::Quote => "</blockquote>",
            ContainerKind::Thinking if self.name.is_some() => "</details>",
            ContainerKind::Thinking => "",
            ContainerKind::Note(_) => "</div></div>",
            ContainerKind::Item(_) if stays_in_list => "</li>",
            ContainerKind::Item(Item { marker: Marker::Number(_), .. }) => "</li></ol>",
            ContainerKind::Item(_) => "</li></ul>",
        };
    }

    fn content(&mut self, block: &Block) {
        let direction = direction(block);
        match &block.content {
            Content::Paragraph(spans) => self.element("p", direction, spans),
            Content::Typed(spans) => self.element("p", &[TYPED, direction].concat(), spans),
            Content::Heading { rank, spans } => self.element(["h3", "h4", "h5", "h6"][*rank], direction, spans),
            Content::Code { language, text } => self.code(language, text),
            Content::Formula(tex) => {
                // WebKit lets no `math` element scroll.
                self.put(["<div class=\"formula scrolls\" tabindex=\"0\" dir=\"ltr\">"]);
                self.formula(tex, true);
                self.put(["</div>"]);
            }
            Content::Table(table) => self.table(table, direction),
            Content::Image(image) => self.figure(image),
            Content::Rule => self.put(["<hr>"]),
        }
    }

    fn element(&mut self, name: &str, attributes: &str, spans: &[Span]) {
        self.put(["<", name, attributes, ">"]);
        for same_link in spans.chunk_by(|a, b| a.marks.link == b.marks.link) {
            let target = same_link[0].marks.link.as_deref().and_then(link_target).map(|url| escape(&url));
            if let Some(url) = &target {
                self.put(["<a href=\"", url, "\" title=\"", url, "\" rel=\"noreferrer\">"]);
            }
            same_link.iter().for_each(|span| self.span(span));
            self.page.extend(target.map(|_| "</a>"));
        }
        self.put(["</", name, ">"]);
    }

    fn span(&mut self, Span { inline, marks }: &Span) {
        let elements = [
            (marks.bold, "<strong>", "</strong>"),
            (marks.italic, "<em>", "</em>"),
            (marks.struck, "<del>", "</del>"),
            (marks.script == Some(Script::Sub), "<sub>", "</sub>"),
            (marks.script == Some(Script::Super), "<sup>", "</sup>"),
            (matches!(inline, Inline::Code(_)), "<code>", "</code>"),
        ];
        for (_, start, _) in elements.iter().filter(|(applies, ..)| *applies) {
            self.page += start;
        }
        match inline {
            Inline::Text(text) | Inline::Code(text) => self.lines(text),
            Inline::Formula(tex) => self.formula(tex, false),
            Inline::Image(image) if self.picture(image) => {}
            Inline::Image(image) if marks.link.is_some() => self.lines(&super::plain_text(&image.description())),
            Inline::Image(image) => self.element("span", "", &image.description()),
            Inline::NoteMark(label) => match self.name {
                Some(name) if marks.link.is_none() => {
                    self.put(["<sup><a href=\"#", &anchor(name, label), "\">[", &escape(label), "]</a></sup>"])
                }
                _ => self.put(["<sup>[", &escape(label), "]</sup>"]),
            },
        }
        for (.., end) in elements.iter().rev().filter(|(applies, ..)| *applies) {
            self.page += end;
        }
    }

    /// Line breaks are tags, so that they survive a paste into a program that has no style sheet.
    fn lines(&mut self, text: &str) {
        if !has_byte(text, |byte| (byte == b'\n') | (byte == b'&') | (byte == b'<') | (byte == b'>')) {
            return self.page += text;
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            push_text(&mut self.page, &text[start..end]);
            self.page += "<br>";
            start = end + 1;
        }
        push_text(&mut self.page, &text[start..]);
    }

    fn code(&mut self, language: &str, code: &str) {
        self.put(["<pre tabindex=\"0\" dir=\"ltr\""]);
        match &*escape(language) {
            "" => self.put(["><code>"]),
            name => self.put([" data-language=\"", name, "\"><code class=\"language-", name, "\">"]),
        }

        for (stretch, token) in highlight::stretches(if self.renderer.highlights { language } else { "" }, code) {
            if let Some(token) = token {
                self.put(["<span class=\"", token.name(), "\">"]);
            }
            push_text(&mut self.page, &code[stretch]);
            self.page.extend(token.map(|_| "</span>"));
        }
        self.put(["</code></pre>"]);
    }

    fn formula(&mut self, tex: &str, is_block: bool) {
        match maths::set(tex, is_block) {
            Some(formula) => formula.push_html(&mut self.page),
            None => {
                self.notices.add(NoticeKind::FormulasAsTex, 1);
                self.put(["<code>", &escape(&maths::as_written(tex, is_block)), "</code>"]);
            }
        }
    }

    fn table(&mut self, table: &Table, direction: &str) {
        self.put(["<div class=\"scrolls\" tabindex=\"0\"", direction, "><table><thead>"]);
        for (index, row) in table.rows.iter().enumerate() {
            self.put(["<tr>"]);
            for (cell, alignment) in row.iter().zip(&table.alignments) {
                let style = match alignment {
                    Alignment::Center => " style=\"text-align: center\"",
                    Alignment::Right if direction.is_empty() => " style=\"text-align: right\"",
                    Alignment::Right => " style=\"text-align: left\"",
                    Alignment::Left | Alignment::None => "",
                };
                self.element(if index == 0 { "th" } else { "td" }, style, cell);
            }
            self.put(["</tr>", if index == 0 { "</thead><tbody>" } else { "" }]);
        }
        self.put(["</tbody></table></div>"]);
    }

    /// An image that is not in the export is described, never fetched.
    fn figure(&mut self, image: &Image) {
        self.put(["<figure>"]);
        if !self.picture(image) {
            self.put(["<div class=\"absent\">"]);
            let name = if image.alt.is_empty() { "[image]" } else { &image.alt };
            self.element("span", " dir=\"auto\"", &[Span::plain(name)]);
            if !image.url.starts_with("data:") {
                self.element("small", "", &[address(&image.url)]);
            }
            self.put(["</div>"]);
        }
        if let Some(caption) = &image.caption {
            self.element("figcaption", " dir=\"auto\"", &[Span::plain(caption)]);
        }
        self.put(["</figure>"]);
    }

    /// False if there is no file to show.
    fn picture(&mut self, Image { url, alt, .. }: &Image) -> bool {
        let stored = picture::for_browser(self.renderer.conversation, url);
        // A TIFF's metadata cannot be taken out, and few browsers show one.
        let is_of_other_type = || {
            url.starts_with("data:image/")
                && !url.starts_with("data:image/tif")
                && PictureFile::from_data_url(url).is_none()
        };
        let source = stored.map(|file| file.to_data_url()).or_else(|| is_of_other_type().then(|| escape(url)));
        if source.is_none() && picture::is_there(self.renderer.conversation, url) {
            self.notices.add(NoticeKind::UndrawnImages, 1);
        }
        source.inspect(|source| self.put(["<img src=\"", source, "\" alt=\"", &escape(alt), "\">"])).is_some()
    }
}

fn direction(block: &Block) -> &'static str {
    if block.is_right_to_left { " dir=\"rtl\"" } else { "" }
}

fn anchor(message: &str, label: &str) -> String {
    escape(&format!("{message}-note-{}", label.replace(char::is_whitespace, "-")))
}
