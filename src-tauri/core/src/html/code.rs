//! Code, without the headers and buttons that sites put around it.

use dom_query::NodeRef;

use super::markup::is_unseen;
use super::writer::{Kind, Writer};
use super::{Selector, has_words, outermost, selector};
use crate::{NoticeKind, markdown};

/// A block, with its header if that lies inside. Some pages put a table in a `pre`, so that it scrolls.
pub(super) static BLOCK: Selector =
    selector!("pre:not(:has(> table th)), .cm-editor, .cm-content, .CodeMirror, .monaco-editor");
static BODY: Selector = selector!("pre, code, .cm-content, .CodeMirror-code, .view-lines");
/// A highlighter may leave out the `pre`.
static ALONE_IN_BOX: Selector = selector!("div > code:only-child");

const LONGEST_HEADER: usize = 50;
/// What a header says when the author stated no language.
const NO_LANGUAGE: &[&str] = &["code", "undefined", "null", "none"];
/// What a header says on controls that are no `button`.
pub(super) const CONTROLS: &[&str] =
    &["copy", "copy code", "copied", "download", "run", "复制", "复制代码", "下载", "运行", "コピー"];

impl Writer<'_> {
    pub(super) fn code_block(&mut self, block: NodeRef<'_>) {
        let mut bodies: Vec<_> = outermost(block, |node| node.id != block.id && BODY.matches(*node)).collect();
        let is_bare = bodies.is_empty() || !markdown::is_blank(&block.immediate_text());
        let mut header = self.code_header.take().or_else(|| if is_bare { None } else { self.header(block) });
        if is_bare {
            bodies = vec![block];
        } else {
            self.count_controls(block);
        }
        for body in bodies {
            let mut around = [body].into_iter().chain(body.first_element_child()).chain([block]);
            let language = around.find_map(stated_language).or(header.take());
            let code = self.code_text(body);
            self.fence(&language.unwrap_or_default(), &code);
        }
    }

    /// Counts what a block says beside its code, apart from the language.
    fn count_controls(&mut self, block: NodeRef<'_>) {
        let is_body = |node: &NodeRef<'_>| node.id != block.id && BODY.matches(*node);
        let pieces = outermost(block, |node| is_body(node) || self.markup.is_piece(*node));
        let controls = pieces.filter(|piece| !is_body(piece) && has_words(*piece)).count();
        let languages = usize::from(self.header(block).is_some());
        self.notices.add(NoticeKind::Furniture, controls.saturating_sub(languages));
    }

    /// A selection that starts inside a block has only its `code` element.
    pub(super) fn inline_code(&mut self, node: NodeRef<'_>) {
        let code = self.code_text(node);
        let stands_alone =
            || ALONE_IN_BOX.matches(node) && node.parent().is_some_and(|it| markdown::is_blank(&it.immediate_text()));
        match stated_language(node) {
            Some(language) if code.contains('\n') || stands_alone() => self.fence(&language, &code),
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

    /// A sentence in a header's place is a part of the answer.
    pub(super) fn is_header(&self, node: NodeRef<'_>) -> bool {
        self.markup.code_header.matches(node) && node.normalized_char_count() <= LONGEST_HEADER
    }

    /// The language that a header shows: the first text before the code, if it is one word.
    pub(super) fn header(&self, node: NodeRef<'_>) -> Option<String> {
        let is_passed_over = |node: &NodeRef<'_>| self.markup.is_button(*node) || is_unseen(*node);
        let is_stop = |inner: &NodeRef<'_>| inner.is_nonempty_text() || (inner.id != node.id && BODY.matches(*inner));
        let first = outermost(node, |inner| is_passed_over(inner) || is_stop(inner)).find(is_stop);
        let name = first.filter(NodeRef::is_text)?.text().trim().to_lowercase();
        let is_name = name.contains(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_graphic());
        (is_name && !NO_LANGUAGE.contains(&name.as_str()) && !CONTROLS.contains(&name.as_str())).then_some(name)
    }
}

pub(super) fn stated_language(node: NodeRef<'_>) -> Option<String> {
    let classes = node.attr_or("class", "");
    let class = classes.split_whitespace().find_map(|class| class.strip_prefix("language-"));
    let language = class.map(str::to_owned).or_else(|| Some(node.attr("data-language")?.to_string()));
    language.filter(|language| !language.is_empty() && !NO_LANGUAGE.contains(&language.as_str()))
}

fn span(code: &str) -> String {
    if code.is_empty() {
        return String::new();
    }
    let marks = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let space = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{marks}{space}{code}{space}{marks}")
}
