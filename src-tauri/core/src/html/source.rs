//! What can be told from HTML's source without building its tree.

use std::sync::LazyLock;

use regex::Regex;

use super::BOXES;
use crate::pattern::pattern;
use crate::{limits, markdown};

/// A comment, a declaration or a tag. Each may run to the end of the input, so no search is repeated.
static MARKUP: LazyLock<Regex> =
    pattern!(r#"(?s)<!--(?:-?>|.*?(?:--!?>|\z))|<[!?][^>]*>?|</?[a-zA-Z](?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>])*>?"#);
static END_OF_RAW_TEXT: LazyLock<Regex> = pattern!(r"</[a-zA-Z]+");
/// No Markdown opens like this. Clipboards put a `meta` or a comment before a selection.
static DOCUMENT: LazyLock<Regex> =
    pattern!(r"(?i)\A<(?:!doctype\s+html|!--\s*StartFragment|(?:html|head|body|meta)[\s>])");
/// Attributes that a web app writes and an author of Markdown does not.
static APP_ATTRIBUTE: LazyLock<Regex> = pattern!(r"\sdata-(?:message-|testid|turn|start|content|path-to-node)");
static STYLING: LazyLock<Regex> = pattern!(r"\s(?:class|style|data-[a-z-]+)=");

const VOID: &[&str] =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];
/// A parser makes one of each, however many tags there are.
const SINGLE: &[&str] = &["html", "head", "body"];
const RAW_TEXT: &[&str] = &["iframe", "noembed", "noframes", "script", "style", "textarea", "title", "xmp"];
const STRUCTURES: &[&str] = &["blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "pre", "table", "ul"];
const OTHER_CONTAINERS: &[&str] = &["button", "object", "select", "tbody", "td", "template", "th", "thead", "tr"];
/// A parser opens these again after the element that they were left open in.
const FORMATTING: &[&str] = &["b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"];
/// Start tags, and the elements that they end.
const IMPLIED_ENDS: &[(&[&str], &[&str])] = &[
    (&["li"], &["p", "li"]),
    (&["dd", "dt"], &["p", "dd", "dt"]),
    (&["td", "th"], &["p", "td", "th"]),
    (&["tr"], &["p", "td", "th", "tr"]),
    (&["option"], &["option"]),
    (BOXES, &["p"]),
    (STRUCTURES, &["p"]),
];

/// Whether `text` is HTML, and not Markdown that opens with a tag or shows some.
pub(crate) fn is_html(text: &str) -> bool {
    let text = text.trim();
    if !text.starts_with('<') {
        return false;
    }
    let mut scanner = Scanner::new(text);
    let (mut has_tags, mut is_styled, mut has_blank_line) = (false, false, false);
    while let Some((words, markup)) = scanner.next() {
        let is_outside = scanner.depth_before == 0 && !markdown::is_blank(words);
        if is_outside || (!is_styled && (words.contains("\n```") || words.contains("\n~~~"))) {
            return false;
        }
        if !has_tags && DOCUMENT.is_match(markup) {
            // A transcript may open with a page that was pasted as its first prompt.
            return text.ends_with('>') || !text.contains("</html>");
        }
        if let Some(name) = tag_name(markup) {
            if !has_tags && !may_open_fragment(&name, markup) {
                return false;
            }
            if APP_ATTRIBUTE.is_match(markup) || scanner.open.len() > limits::HTML_DEPTH {
                return true;
            }
            has_tags = true;
            is_styled = is_styled || STYLING.is_match(markup);
        }
        has_blank_line |= words.contains("\n\n") && !markdown::is_blank(words);
    }
    has_tags && (is_styled || !has_blank_line)
}

fn may_open_fragment(name: &str, tag: &str) -> bool {
    let is_known = is_container(name) || name == "span" || name.contains('-') || STYLING.is_match(tag);
    is_known && !["details", "img", "svg"].contains(&name) && !tag.contains(" align=")
}

/// Whether a page that writes its optional end tags lacks the last of them.
pub(crate) fn is_cut_off(html: &str) -> bool {
    html.contains("</head>") && !html.contains("</body>") && !html.contains("</html>")
}

pub(super) fn is_too_deep(html: &str) -> bool {
    let mut scanner = Scanner::new(html);
    while scanner.open.len() <= limits::HTML_DEPTH {
        if scanner.next().is_none() {
            return false;
        }
    }
    true
}

fn tag_name(markup: &str) -> Option<String> {
    let name =
        markup.trim_start_matches(['<', '/']).split(|c: char| c.is_ascii_whitespace() || "/>".contains(c)).next();
    name.filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic())).map(str::to_ascii_lowercase)
}

fn is_container(name: &str) -> bool {
    [BOXES, STRUCTURES, OTHER_CONTAINERS].iter().any(|names| names.contains(&name))
}

/// Follows which elements are open, closely enough to bound what a parser would build.
struct Scanner<'a> {
    rest: &'a str,
    open: Vec<String>,
    /// How many elements were open around the text that was returned last.
    depth_before: usize,
}

impl<'a> Scanner<'a> {
    fn new(html: &'a str) -> Self {
        Self { rest: html, open: Vec::new(), depth_before: 0 }
    }

    /// The next text and the markup after it. Either may be empty.
    fn next(&mut self) -> Option<(&'a str, &'a str)> {
        let rest = Some(self.rest).filter(|rest| !rest.is_empty())?;
        let found = MARKUP.find(rest).map_or(rest.len()..rest.len(), |found| found.range());
        let (words, markup) = (&rest[..found.start], &rest[found.clone()]);
        self.rest = &rest[found.end..];
        self.depth_before = self.open.len();
        match tag_name(markup) {
            Some(name) if markup.starts_with("</") => self.end(&name),
            Some(name) => self.start(name, markup.ends_with("/>")),
            None => {}
        }
        Some((words, markup))
    }

    fn start(&mut self, name: String, closes_itself: bool) {
        let is_foreign = || self.open.iter().chain([&name]).any(|open| open == "svg" || open == "math");
        if VOID.contains(&&*name) || SINGLE.contains(&&*name) || (closes_itself && !is_container(&name) && is_foreign())
        {
            return;
        }
        if RAW_TEXT.contains(&&*name) && !is_foreign() {
            let end = END_OF_RAW_TEXT.find_iter(self.rest).find(|end| end.as_str()[2..].eq_ignore_ascii_case(&name));
            self.rest = &self.rest[end.map_or(self.rest.len(), |end| end.start())..];
        }
        if let Some((_, ended)) = IMPLIED_ENDS.iter().find(|(starts, _)| starts.contains(&&*name)) {
            while self.open.pop_if(|open| ended.contains(&open.as_str())).is_some() {}
        }
        self.open.push(name);
    }

    /// An end tag has no effect from inside a table cell, nor that of an inline element from inside a container.
    fn end(&mut self, name: &str) {
        let is_barrier = |open: &str| match name {
            "table" => false,
            _ if is_container(name) => ["table", "object", "template"].contains(&open),
            _ => is_container(open) && open != "p",
        };
        let nearest = self.open.iter().rposition(|open| open == name || is_barrier(open));
        if let Some(at) = nearest.filter(|at| self.open[*at] == name) {
            let inside = self.open.split_off(at).into_iter().skip(1);
            self.open.extend(inside.filter(|open| FORMATTING.contains(&open.as_str())));
        }
    }
}
