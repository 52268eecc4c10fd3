//! What can be told from HTML's source without building its tree.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::BOXES;
use crate::pattern::pattern;
use crate::{limits, markdown};

/// No Markdown opens like this. Clipboards put a `meta` or a comment before a selection.
static DOCUMENT: LazyLock<Regex> =
    pattern!(r"(?i)\A<(?:!doctype\s+html|!--\s*StartFragment|(?:html|head|body|meta)[\s>])");
/// A page may leave out its outer tags.
static BARE_HEAD: LazyLock<Regex> = pattern!(r"(?i-u)\A<title>(?u:[^<]*)</title>\s*<(?:meta|link|style)");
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
const DRAWING: &[&str] = &["clippath", "defs", "g", "mask", "path", "symbol"];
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
        if !has_tags && (DOCUMENT.is_match(markup) || BARE_HEAD.is_match(text)) {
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
    let has = |end_tag| memchr::memmem::rfind(html.as_bytes(), end_tag).is_some();
    !has(b"</html>") && !has(b"</body>") && has(b"</head>")
}

/// What a parser needs of the source. Style sheets and the outlines of icons are most of a saved page, and show no word.
/// `None` if elements nest too deeply, since the parser's time grows with the square of that depth.
pub(super) fn for_parser(html: &str) -> Option<Cow<'_, str>> {
    if memchr::memchr_iter(b'<', html.as_bytes()).count() <= limits::HTML_DEPTH {
        return Some(html.into());
    }
    let mut scanner = Scanner::new(html);
    let (mut kept, mut copied) = (String::new(), 0);
    while let Some((_, markup)) = scanner.next() {
        if scanner.open.len() > limits::HTML_DEPTH {
            return None;
        }
        let end = html.len() - scanner.rest.len();
        let (unread_bytes, replacement) = if markup.starts_with("<style") {
            (scanner.raw_text.len(), "")
        } else if markup.starts_with("<path ") && scanner.is_in_drawing() {
            (markup.len(), if markup.ends_with("/>") { "<path/>" } else { "<path>" })
        } else {
            continue;
        };
        kept.extend([&html[copied..end - unread_bytes], replacement]);
        copied = end;
    }
    Some(if copied == 0 { html.into() } else { (kept + &html[copied..]).into() })
}

/// Where the first comment, declaration or tag stands. Each may run to the end, so no search is repeated.
fn first_markup(html: &str) -> Option<Range<usize>> {
    memchr::memchr_iter(b'<', html.as_bytes()).find_map(|start| {
        let rest = &html.as_bytes()[start..];
        let length = match rest {
            [_, b'!', b'-', b'-', ..] => comment_length(rest),
            [_, b'!' | b'?', ..] => memchr::memchr(b'>', rest).map(|end| end + 1),
            [_, b'/', letter, ..] | [_, letter, ..] if letter.is_ascii_alphabetic() => tag_length(rest),
            _ => return None,
        };
        Some(start..start + length.unwrap_or(rest.len()))
    })
}

fn comment_length(comment: &[u8]) -> Option<usize> {
    // `<!-->` is a whole comment, and `<!--!>` is not.
    let closes = |end: &usize| comment[..*end].ends_with(b"--") || comment[4..*end].ends_with(b"--!");
    memchr::memchr_iter(b'>', comment).find(closes).map(|end| end + 1)
}

/// A `>` in a quoted value does not end a tag.
fn tag_length(tag: &[u8]) -> Option<usize> {
    let mut rest = tag;
    loop {
        rest = match &rest[rest.iter().position(|byte| matches!(byte, b'>' | b'='))?..] {
            [b'>', after @ ..] => return Some(tag.len() - after.len()),
            from_equals => match from_equals[1..].trim_ascii_start() {
                [quote @ (b'"' | b'\''), value @ ..] => &value[memchr::memchr(*quote, value)? + 1..],
                bare => bare,
            },
        };
    }
}

/// Where the end tag of an element such as `script` starts.
fn end_of_raw_text(html: &str, name: &str) -> Option<usize> {
    memchr::memmem::find_iter(html.as_bytes(), "</").find(|start| {
        let letters = html.as_bytes()[start + 2..].split(|byte| !byte.is_ascii_alphabetic()).next();
        letters.is_some_and(|letters| letters.eq_ignore_ascii_case(name.as_bytes()))
    })
}

/// In lower case.
fn tag_name(markup: &str) -> Option<Cow<'_, str>> {
    let rest = markup.trim_start_matches(['<', '/']);
    let length = rest.bytes().position(|byte| byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>'));
    match &rest[..length.unwrap_or(rest.len())] {
        name if !name.starts_with(|c: char| c.is_ascii_alphabetic()) => None,
        name if name.bytes().any(|byte| byte.is_ascii_uppercase()) => Some(name.to_ascii_lowercase().into()),
        name => Some(name.into()),
    }
}

fn is_container(name: &str) -> bool {
    [BOXES, STRUCTURES, OTHER_CONTAINERS].iter().any(|names| names.contains(&name))
}

/// Follows which elements are open, closely enough to bound what a parser would build.
struct Scanner<'a> {
    rest: &'a str,
    open: Vec<Cow<'a, str>>,
    /// How many elements were open around the text that was returned last.
    depth_before: usize,
    /// What the markup that was returned last holds, if that is an element such as `script`.
    raw_text: &'a str,
}

impl<'a> Scanner<'a> {
    fn new(html: &'a str) -> Self {
        Self { rest: html, open: Vec::new(), depth_before: 0, raw_text: "" }
    }

    /// The next text and the markup after it. Either may be empty.
    fn next(&mut self) -> Option<(&'a str, &'a str)> {
        let rest = Some(self.rest).filter(|rest| !rest.is_empty())?;
        let found = first_markup(rest).unwrap_or(rest.len()..rest.len());
        let (words, markup) = (&rest[..found.start], &rest[found.clone()]);
        (self.raw_text, self.rest) = ("", &rest[found.end..]);
        self.depth_before = self.open.len();
        match tag_name(markup) {
            Some(name) if markup.starts_with("</") => self.end(&name),
            Some(name) => self.start(name, markup.ends_with("/>")),
            None => {}
        }
        Some((words, markup))
    }

    /// An `svg` that was left open ends at the first paragraph, so only its own elements may stand in between.
    fn is_in_drawing(&self) -> bool {
        self.open.iter().rfind(|open| !DRAWING.contains(&&***open)).is_some_and(|open| open == "svg")
    }

    fn start(&mut self, name: Cow<'a, str>, closes_itself: bool) {
        let is_foreign = || self.open.iter().chain([&name]).any(|open| open == "svg" || open == "math");
        if VOID.contains(&&*name) || SINGLE.contains(&&*name) || (closes_itself && !is_container(&name) && is_foreign())
        {
            return;
        }
        if RAW_TEXT.contains(&&*name) && !is_foreign() {
            let end = end_of_raw_text(self.rest, &name).unwrap_or(self.rest.len());
            (self.raw_text, self.rest) = self.rest.split_at(end);
        }
        if let Some((_, ended)) = IMPLIED_ENDS.iter().find(|(starts, _)| starts.contains(&&*name)) {
            while self.open.pop_if(|open| ended.contains(&&**open)).is_some() {}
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
            self.open.remove(at);
            self.open.extract_if(at.., |open| !FORMATTING.contains(&&**open)).for_each(drop);
        }
    }
}
