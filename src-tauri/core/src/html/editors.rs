//! The text of code, as highlighters and code editors lay it out.

use dom_query::NodeRef;

use super::writer::Writer;
use super::{Selector, find, selector, style};
use crate::NoticeKind;

/// Lines with no line end between them.
static LINE: Selector = selector!("div, p, pre.CodeMirror-line");
/// Spans that a highlighter's style sheet puts on lines of their own.
static LINE_SPAN: Selector = selector!(".line, .code-line, .token-line, code > span.block");
/// Stands for the lines of CodeMirror that were off screen.
static GAP: Selector = selector!(".cm-gap");
static MONACO_LINES: Selector = selector!(".view-lines");

impl Writer<'_> {
    /// An editor keeps only the lines near the screen in the page. That is counted.
    pub(super) fn code_text(&mut self, body: NodeRef<'_>) -> String {
        let mut code = String::new();
        let is_whole = if MONACO_LINES.matches(body) {
            push_monaco_lines(body, &mut code)
        } else {
            self.push_text(body, &mut code);
            find(body, &GAP).is_none()
        };
        self.notices.add(NoticeKind::NotExported, usize::from(!is_whole));
        code
    }

    fn push_text(&mut self, parent: NodeRef<'_>, code: &mut String) {
        let is_line = |node: Option<NodeRef<'_>>| node.is_some_and(|node| LINE.matches(node));
        for node in parent.children_it(false) {
            let start = code.len();
            if node.is_text() {
                if node.is_nonempty_text() || !(is_line(node.prev_sibling()) || is_line(node.next_sibling())) {
                    code.push_str(&node.text());
                }
            } else if self.markup.is_furniture(node) || self.markup.is_button(node) {
                self.leave_out(node);
                continue;
            } else if node.has_name("br") {
                code.push('\n');
            } else {
                self.push_text(node, code);
            }
            let touches_next_line =
                LINE_SPAN.matches(node) && node.next_sibling().is_some_and(|next| LINE_SPAN.matches(next));
            let ends_line =
                is_line(Some(node)) || touches_next_line || (code.len() > start && is_line(node.next_sibling()));
            if ends_line && !code[start..].ends_with('\n') {
                code.push('\n');
            }
        }
    }
}

/// Monaco places each line by its distance from the top, in any order, and draws every space as a no-break one.
/// Tells whether the lines fill the editor.
fn push_monaco_lines(editor: NodeRef<'_>, code: &mut String) -> bool {
    /// An editor is higher than its lines by its padding and its scroll bar.
    const SPARE_LINES: usize = 3;
    let mut lines = editor.element_children();
    lines.sort_by_cached_key(|line| pixels(*line, "top"));
    for line in &lines {
        code.push_str(&line.text().replace('\u{a0}', " "));
        code.push('\n');
    }
    let line_height = lines.first().and_then(|line| pixels(*line, "height"));
    let room = line_height.and_then(|line| pixels(editor, "height")?.checked_div(line));
    room.is_none_or(|room| room <= lines.len() + SPARE_LINES)
}

fn pixels(node: NodeRef<'_>, property: &str) -> Option<usize> {
    style(node, property)?.strip_suffix("px")?.split('.').next()?.parse().ok()
}
