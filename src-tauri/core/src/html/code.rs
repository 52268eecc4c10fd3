//! Code, without the headers and buttons that sites put around it.

use dom_query::NodeRef;

use super::writer::{BUTTON, FURNITURE, Kind, Writer};
use super::{Selector, outermost, selector};
use crate::markdown;

/// A block, with its header if that lies inside.
pub(super) static BLOCK: Selector = selector!(
    "pre, code-block, .md-code-block, .cm-editor, .cm-content",
    "[data-testid=code-block], [data-markdown-copy=code-block]",
);
/// Claude's and Copilot's headers stand before the block.
static HEADER: Selector =
    selector!("div.text-text-500:has(+ div pre, + pre)", "div:has(> span.capitalize):has(+ div pre, + pre)");
/// Grok's is a `span`.
pub(super) static INLINE: Selector = selector!("code, span[class~='!font-mono']");
static BODY: Selector = selector!("pre, code, .cm-content");
/// Lines with no line end between them.
static LINE: Selector = selector!("div, p");

const LONGEST_HEADER: usize = 50;
/// What a header says when the author stated no language.
const NO_LANGUAGE: &[&str] = &["code", "undefined", "null", "none"];

impl Writer<'_> {
    pub(super) fn code_block(&mut self, block: NodeRef<'_>) {
        let mut bodies: Vec<_> = outermost(block, |node| node.id != block.id && node.is_match(&BODY)).collect();
        let is_bare = bodies.is_empty() || !markdown::is_blank(&block.immediate_text());
        let mut header = self.code_header.take().or_else(|| header(block).filter(|_| !is_bare));
        if is_bare {
            bodies = vec![block];
        }
        for body in bodies {
            let mut around = [body].into_iter().chain(body.first_element_child()).chain([block]);
            let language = around.find_map(stated_language).or(header.take());
            self.fence(&language.unwrap_or_default(), &text(body));
        }
    }

    /// A selection that starts inside a block has only its `code` element.
    pub(super) fn inline_code(&mut self, node: NodeRef<'_>) {
        let code = text(node);
        match stated_language(node) {
            Some(language) if code.contains('\n') => self.fence(&language, &code),
            _ if code.contains('\n') => self.paragraph.markup(span(&markdown::one_line(&code))),
            _ => self.paragraph.markup(span(&code)),
        }
    }

    fn fence(&mut self, language: &str, code: &str) {
        let code = code.trim_matches('\n');
        if self.in_line {
            self.block(Kind::Other, code.lines().map(span).collect::<Vec<_>>().join("\n\n"));
        } else if !markdown::is_blank(code) {
            self.block(Kind::Other, markdown::fence(language, code));
        }
    }
}

/// A sentence in a header's place is a part of the answer.
pub(super) fn is_header(node: NodeRef<'_>) -> bool {
    node.is_match(&HEADER) && node.normalized_char_count() <= LONGEST_HEADER
}

/// The language that a header shows: the first text before the code, if it is one word.
pub(super) fn header(node: NodeRef<'_>) -> Option<String> {
    let is_passed_over =
        |node: &NodeRef<'_>| node.is_match(&BUTTON) || node.has_name("svg") || node.has_class("sr-only");
    let is_stop = |inner: &NodeRef<'_>| inner.is_nonempty_text() || (inner.id != node.id && inner.is_match(&BODY));
    let first = outermost(node, |inner| is_passed_over(inner) || is_stop(inner)).find(is_stop);
    let name = first.filter(NodeRef::is_text)?.text().trim().to_lowercase();
    let is_name = name.contains(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_graphic());
    Some(name).filter(|name| is_name && !NO_LANGUAGE.contains(&name.as_str()))
}

fn stated_language(node: NodeRef<'_>) -> Option<String> {
    let classes = node.attr_or("class", "");
    let class = classes.split_whitespace().find_map(|class| class.strip_prefix("language-"));
    let language = class.map(str::to_owned).or_else(|| Some(node.attr("data-language")?.to_string()));
    language.filter(|language| !language.is_empty() && !NO_LANGUAGE.contains(&language.as_str()))
}

fn text(body: NodeRef<'_>) -> String {
    let mut code = String::new();
    push_text(body, &mut code);
    code
}

fn push_text(parent: NodeRef<'_>, code: &mut String) {
    let is_line = |node: Option<NodeRef<'_>>| node.is_some_and(|node| node.is_match(&LINE));
    for node in parent.children_it(false) {
        let start = code.len();
        if node.is_text() {
            if node.is_nonempty_text() || !(is_line(node.prev_sibling()) || is_line(node.next_sibling())) {
                code.push_str(&node.text());
            }
        } else if node.is_match(&FURNITURE) || node.is_match(&BUTTON) {
            continue;
        } else if node.has_name("br") {
            code.push('\n');
        } else {
            push_text(node, code);
        }
        let touches_next_line =
            node.has_class("line") && node.next_sibling().is_some_and(|next| next.has_class("line"));
        let ends_line =
            is_line(Some(node)) || touches_next_line || (code.len() > start && is_line(node.next_sibling()));
        if ends_line && !code[start..].ends_with('\n') {
            code.push('\n');
        }
    }
}

fn span(code: &str) -> String {
    if code.is_empty() {
        return String::new();
    }
    let marks = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let space = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{marks}{space}{code}{space}{marks}")
}
