//! Segments as HTML, for the preview and the saved page alike.
//!
//! Every tag is made here and every character of a chat is escaped. MathML, which a library makes, is sanitised.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::prose::Prose;
use super::{highlight, is_web_address, maths, printable};
use crate::{Conversation, Message, Search, Segment};

/// The style of what [`Renderer`] makes, inside an element of the class `segment`.
pub(crate) const STYLE: &str = include_str!("segments.css");

pub(crate) fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}

/// Turns segments into HTML that runs nothing and loads nothing.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Renderer<'a> {
    /// Has the pictures.
    pub conversation: &'a Conversation,
    /// Its hits are marked.
    pub search: Option<&'a Search>,
    /// Whether code is coloured. A language's first use takes a moment.
    pub highlights: bool,
}

impl<'a> Renderer<'a> {
    /// A renderer that colours code and marks nothing.
    pub fn new(conversation: &'a Conversation) -> Self {
        Self { conversation, search: None, highlights: true }
    }

    /// Each segment of a message, with its HTML.
    pub fn message<'m>(&self, message: &'m Message) -> Vec<(Segment<'m>, String)> {
        let prose = Prose::of(&message.content);
        let render = |(index, segment)| {
            let html = match &segment {
                Segment::Text { text } => self.events(prose.text(text, index > 0)),
                Segment::Thinking { text } => self.events(prose.text(text, false)),
                Segment::Code { language, text } => self.code(language.as_deref().unwrap_or(""), text),
                Segment::Image { url, alt, caption } => self.image(url, alt, caption.as_deref()),
                Segment::Table { headers, rows } => self.table(&prose, headers, rows),
            };
            (segment, html)
        };
        message.segments().into_iter().enumerate().map(render).collect()
    }

    fn events(&self, mut events: Vec<Event<'static>>) -> String {
        // A block formula ends its own line.
        events.retain(|event| !matches!(event, Event::Text(text) if text.is_empty()));
        events.dedup_by(|next, event| matches!((event, next), (Event::DisplayMath(_), Event::HardBreak)));
        let mut fence = String::new();
        let mut in_code = false;
        let safe = events.into_iter().map(|event| {
            let html = match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    fence = if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { String::new() };
                    in_code = true;
                    String::new()
                }
                Event::End(TagEnd::CodeBlock) => {
                    in_code = false;
                    String::new()
                }
                Event::Text(code) if in_code => self.code(fence.split(' ').next().unwrap_or(""), code.trim_end()),
                Event::Text(text) => self.marked(&text),
                Event::Code(code) => format!("<code>{}</code>", self.marked(&code)),
                // The parser's writer would add a newline, which a paragraph shows as well.
                Event::HardBreak => "<br>".to_owned(),
                Event::InlineMath(tex) => formula(&tex, false),
                Event::DisplayMath(tex) => formula(&tex, true),
                Event::Start(Tag::Paragraph) => "<p dir=\"auto\">".to_owned(),
                Event::Start(Tag::Link { dest_url, .. }) => link(&dest_url),
                Event::Start(Tag::List(None)) => "<ul dir=\"auto\">".to_owned(),
                Event::Start(Tag::List(Some(start))) => format!("<ol dir=\"auto\" start=\"{start}\">"),
                other => return other,
            };
            Event::InlineHtml(html.into())
        });
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, safe);
        html
    }

    fn hits(&self, text: &str) -> Vec<Range<usize>> {
        self.search.map(|search| search.hits(text).collect()).unwrap_or_default()
    }

    fn marked(&self, text: &str) -> String {
        mark(text, 0..text.len(), &self.hits(text))
    }

    fn code(&self, language: &str, code: &str) -> String {
        let hits = self.hits(code);
        let colour = || std::panic::catch_unwind(|| highlight::classes(language, code)).ok().flatten();
        let mut html = "<pre tabindex=\"0\" dir=\"ltr\"><code>".to_owned();
        let mut copied = 0;
        for (range, class) in self.highlights.then(colour).flatten().unwrap_or_default() {
            html += &mark(code, copied..range.start, &hits);
            copied = range.end;
            html += &format!("<span class=\"{class}\">{}</span>", mark(code, range, &hits));
        }
        html + &mark(code, copied..code.len(), &hits) + "</code></pre>"
    }

    fn table(&self, prose: &Prose, headers: &[Cow<'_, str>], rows: &[Vec<Cow<'_, str>>]) -> String {
        let row = |tag: &str, cells: &[Cow<'_, str>]| {
            let cell = |cell: &Cow<'_, str>| format!("<{tag} dir=\"auto\">{}</{tag}>", self.events(prose.cell(cell)));
            format!("<tr>{}</tr>", cells.iter().map(cell).collect::<String>())
        };
        let (head, body) = (row("th", headers), rows.iter().map(|cells| row("td", cells)).collect::<String>());
        format!("<div class=\"scrolls\" tabindex=\"0\"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>")
    }

    /// An image that is not in the export is described, never fetched.
    fn image(&self, url: &str, alt: &str, caption: Option<&str>) -> String {
        let stored = self.conversation.picture(url).and_then(|picture| picture.load()).map(|file| file.to_data_url());
        let picture = match stored.as_deref().or(url.starts_with("data:image/").then_some(url)) {
            Some(source) => format!("<img src=\"{}\" alt=\"{}\">", escape(source), escape(alt)),
            None => {
                let address = self.marked(url);
                let address = if is_web_address(url) { format!("{}{address}</a>", link(url)) } else { address };
                format!(
                    "<div class=\"absent\"><span dir=\"auto\">{}</span><small>{address}</small></div>",
                    self.marked(alt)
                )
            }
        };
        let caption = caption.map(|text| format!("<figcaption dir=\"auto\">{}</figcaption>", self.marked(text)));
        format!("<figure>{picture}{}</figure>", caption.unwrap_or_default())
    }
}

fn link(url: &str) -> String {
    format!("<a href=\"{0}\" title=\"{0}\" rel=\"noreferrer\">", escape(url))
}

fn formula(tex: &str, is_block: bool) -> String {
    let dollars = if is_block { "$$" } else { "$" };
    let as_written = || format!("<code>{dollars}{}{dollars}</code>", escape(tex));
    let html = maths::to_mathml(tex, is_block).unwrap_or_else(as_written);
    // WebKit lets no `math` element scroll.
    if is_block { format!("<span class=\"scrolls\" tabindex=\"0\">{html}</span>") } else { html }
}

/// Escapes one stretch of `text`, and marks the parts of `hits` that fall in it.
fn mark(text: &str, stretch: Range<usize>, hits: &[Range<usize>]) -> String {
    let mut html = String::new();
    let mut copied = stretch.start;
    let first = hits.partition_point(|hit| hit.end <= stretch.start);
    for hit in hits[first..].iter().take_while(|hit| hit.start < stretch.end && !stretch.is_empty()) {
        let (start, end) = (hit.start.max(stretch.start), hit.end.min(stretch.end));
        html += &format!("{}<mark>{}</mark>", escape(&text[copied..start]), escape(&text[start..end]));
        copied = end;
    }
    html + &escape(&text[copied..stretch.end])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Role;

    fn html(content: &str, search: &str) -> String {
        let (conversation, search) = (Conversation::default(), Search::new(search));
        let renderer = Renderer { search: search.as_ref(), ..Renderer::new(&conversation) };
        renderer.message(&Message::new(Role::Assistant, content)).into_iter().map(|(_, html)| html).collect()
    }

    #[test]
    fn a_chat_cannot_make_a_tag_or_an_attribute() {
        let attacks = [
            "<script>alert(1)</script>",
            "a <b onclick=alert(1)>b</b> [c](javascript:alert(1)) <javascript:alert(1)>",
            "![\"><script>](https://e.org/\"onerror=\"alert(1))",
            "<img src='data:image/png,\"><script>' caption='<script>'>",
            "```\"><script>\n</code><script>\n```",
            "| <script> |\n|-|\n| <iframe src=x> ![a](https://e.org/a.png) |",
            r#"$\text{<script>}$ $\operatorname{<script>}$ $\color{"><script>} x$ $\nonsense <script>$"#,
            r#"$$\begin{equation} x \label{"><script>} \tag{<script>} \end{equation} \eqref{"><script>}$$"#,
        ];
        for attack in attacks {
            let page = dom_query::Document::from(html(attack, ""));
            let live = "script, iframe, p > b, [onclick], [onerror], [href^=javascript], img:not([src^='data:'])";
            assert!(!page.select(live).exists(), "{}", page.html());
        }
    }

    #[test]
    fn words_in_angle_brackets_and_products_stay() {
        assert_eq!(html("Vec<String> is 2*3*4", ""), "<p dir=\"auto\">Vec&lt;String&gt; is 2*3*4</p>\n");
    }

    #[test]
    fn a_line_break_shows_once() {
        assert_eq!(html("a\nb", ""), "<p dir=\"auto\">a<br>b</p>\n");
        assert!(html("$$a$$\nb", "").contains("</math></span>b"));
    }

    #[test]
    fn code_is_coloured_and_hits_are_marked_across_colours() {
        let html = html("```py\nimport os\n```", "RT O");
        assert!(html.contains("<span class=\"keyword\">impo<mark>rt</mark></span><mark> o</mark>s"), "{html}");
    }

    #[test]
    fn maths_becomes_mathml_and_links_resolve_across_segments() {
        let html = html("\\(x^2\\) [a]\n\n```\nb\n```\n\n[a]: https://e.org", "");
        assert!(html.contains("<msup>") && html.contains("<a href=\"https://e.org\""), "{html}");
    }

    #[test]
    fn dollars_that_land_in_an_address_or_in_code_stay_as_written() {
        for (content, kept) in [
            ("[a](https://e.org/$b c$)", "href=\"https://e.org/$b c$\""),
            ("[a]\n\n[a]: https://e.org/$b$", "href=\"https://e.org/$b$\""),
            ("`a $$b\n\nc$$ d`", "<code>a $$b\n\nc$$ d</code>"),
        ] {
            assert!(html(content, "").contains(kept), "{}", html(content, ""));
        }
    }

    #[test]
    fn a_cell_starts_no_block() {
        assert!(
            html("| # | - |\n|-|-|\n| 1. | **a** |", "").contains("<td dir=\"auto\">1.</td><td dir=\"auto\"><strong>")
        );
    }
}
