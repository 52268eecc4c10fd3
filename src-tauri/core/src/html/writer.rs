//! Walks a tree and collects blocks of Markdown.

use std::mem;

use dom_query::NodeRef;

use super::paragraph::{Gap, Paragraph};
use super::{
    BOXES, Markup, Selector, code, embedded, has_words, outermost, selector, structures, style, tables, typed,
};
use crate::{NoticeKind, Notices, Role, markdown};

static CHECKBOX: Selector = selector!("input[type=checkbox], [role=checkbox]");
static CHECKED: Selector = selector!("[checked], [aria-checked=true]");
/// The second is how Streamdown draws bold text.
static BOLD: Selector = selector!("b, strong, [data-streamdown=strong]");
static PREFORMATTED: Selector = selector!("pre");
static ARIA_HEADING: Selector = selector!("div[role=heading], span[role=heading]");
static INLINE_BOX: Selector = selector!(".inline, .inline-block, .inline-flex");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Paragraph,
    /// A list that can follow a paragraph without a blank line.
    List,
    Reasoning,
    Other,
}

pub(crate) struct Block {
    pub kind: Kind,
    pub text: String,
}

pub(super) fn join(blocks: &[Block]) -> String {
    blocks.iter().map(|block| &*block.text).collect::<Vec<_>>().join("\n\n")
}

pub(super) struct Writer<'a> {
    is_prompt: bool,
    pub markup: &'a Markup,
    in_reasoning: bool,
    /// Whether a button's words belong to the message here.
    pub reads_buttons: bool,
    blocks: Vec<Block>,
    pub paragraph: Paragraph,
    /// Inside a heading, a cell or a link, where no block can begin.
    pub in_line: bool,
    open_marks: Vec<&'static str>,
    /// The header that stands before the next code block.
    pub code_header: Option<String>,
    pub pictures: Vec<String>,
    /// Whether nothing has been written since the last picture.
    pub follows_picture: bool,
    pub notices: Notices,
}

impl<'a> Writer<'a> {
    pub fn new(role: Role, markup: &'a Markup) -> Self {
        Self {
            is_prompt: role == Role::User,
            markup,
            in_reasoning: false,
            reads_buttons: false,
            blocks: Vec::new(),
            paragraph: Paragraph::default(),
            in_line: false,
            open_marks: Vec::new(),
            code_header: None,
            pictures: Vec::new(),
            follows_picture: false,
            notices: Notices::default(),
        }
    }

    /// The blocks of `nodes`, apart from what is being written.
    pub fn blocks_of<'n>(&mut self, nodes: impl IntoIterator<Item = NodeRef<'n>>) -> Vec<Block> {
        let outer = (mem::take(&mut self.blocks), mem::take(&mut self.paragraph));
        nodes.into_iter().for_each(|node| self.node(node));
        self.end_paragraph();
        self.paragraph = outer.1;
        mem::replace(&mut self.blocks, outer.0)
    }

    /// The content of `node` as one line, with `line_break` where it had several.
    pub fn line_of(&mut self, node: NodeRef<'_>, line_break: &str) -> String {
        let outer = mem::replace(&mut self.in_line, true);
        let text = join(&self.blocks_of(node.children_it(false)));
        self.in_line = outer;
        self.follows_picture = false;
        if !text.contains('\n') {
            return text;
        }
        text.replace("  \n", line_break).replace("\n\n", line_break).replace('\n', " ")
    }

    pub fn block(&mut self, kind: Kind, text: String) {
        self.end_paragraph();
        if !markdown::is_blank(&text) {
            self.blocks.push(Block { kind, text });
        }
    }

    fn end_paragraph(&mut self) {
        let text = mem::take(&mut self.paragraph).finish(!self.in_line);
        let text = if self.is_prompt { typed::as_typed(&text) } else { text };
        if !markdown::is_blank(&text) {
            self.blocks.push(Block { kind: Kind::Paragraph, text });
        }
    }

    pub fn text(&mut self, text: &str) {
        self.follows_picture &= markdown::is_blank(text);
        if self.is_prompt { self.paragraph.markup(text) } else { self.paragraph.words(text) }
    }

    fn children(&mut self, node: NodeRef<'_>) {
        node.children_it(false).for_each(|child| self.node(child));
    }

    /// Counts furniture, unless it has no words to lose.
    pub fn leave_out(&mut self, node: NodeRef<'_>) {
        self.notices.add(NoticeKind::Furniture, usize::from(has_words(node)));
    }

    fn node(&mut self, node: NodeRef<'_>) {
        let Some(name) = node.node_name() else {
            return match node.is_text() {
                true if self.is_prompt => self.text(&typed::unwrapped(&node.text(), node)),
                true => self.text(&node.text()),
                false => self.children(node),
            };
        };
        let markup = self.markup;
        let is_any = |usual: &Selector, own: &Selector| usual.matches(node) || own.matches(node);
        match &*name {
            _ if !self.in_reasoning && markup.reasoning.matches(node) => self.reasoning(node),
            "svg" if embedded::DIAGRAM.matches(node) => self.notices.add(NoticeKind::Widgets, 1),
            _ if markup.is_furniture(node) => self.leave_out(node),
            _ if markup.citation.matches(node) => self.citation(node),
            _ if is_any(&embedded::FORMULA, &markup.formula) => self.formula(node),
            _ if is_any(&embedded::WIDGET, &markup.widget) => self.notices.add(NoticeKind::Widgets, 1),
            _ if self.is_header(node) => self.code_header = self.header(node),
            _ if is_any(&code::BLOCK, &markup.code_block) => self.code_block(node),
            _ if CHECKBOX.matches(node) => {
                self.paragraph.markup(if CHECKED.matches(node) { "[x]" } else { "[ ]" });
                self.paragraph.gap(Gap::Space);
            }
            _ if markup.is_button(node) && !self.reads_buttons && !is_in_sentence(node) => {
                self.leave_out(node);
                outermost(node, |inner| inner.has_name("img")).for_each(|image| self.image(image));
            }
            _ if tables::is_grid(node) => self.table(node),
            _ if !self.is_prompt && ARIA_HEADING.matches(node) => self.heading(node, aria_level(node)),
            "audio" | "video" => self.notices.add(NoticeKind::Recordings, 1),
            "img" => self.image(node),
            name if name == "code" || markup.inline_code.matches(node) => self.inline_code(node),
            _ if BOLD.matches(node) => self.marked(node, "**", "**"),
            "i" | "em" => self.marked(node, "*", "*"),
            "s" | "del" | "strike" => self.marked(node, "~~", "~~"),
            "sup" => self.marked(node, "<sup>", "</sup>"),
            "sub" => self.marked(node, "<sub>", "</sub>"),
            "br" if self.is_prompt => self.paragraph.markup("\n"),
            "br" if self.paragraph.ends_in_break() && !self.in_line && self.open_marks.is_empty() => {
                self.end_paragraph()
            }
            "br" => self.paragraph.gap(Gap::HardBreak),
            // A browser protects a space next to an element like this when it copies.
            "span" if node.first_element_child().is_none() && &*node.text() == "\u{a0}" => self.text(" "),
            "a" => self.link(node),
            "hr" => self.block(Kind::Other, "---".to_owned()),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.heading(node, name[1..].parse().unwrap_or(1)),
            "ul" | "ol" => self.list(node, Self::items_of(node)),
            "li" => self.list(node, vec![node]),
            "blockquote" => self.quote(node),
            "table" => self.table(node),
            name if BOXES.contains(&name) && !is_inline_box(node) => {
                self.edge_of_box();
                self.children(node);
                self.edge_of_box();
            }
            _ => self.children(node),
        }
    }

    fn edge_of_box(&mut self) {
        if self.in_line { self.paragraph.gap(Gap::HardBreak) } else { self.end_paragraph() }
    }

    fn reasoning(&mut self, node: NodeRef<'_>) {
        self.in_reasoning = true;
        // Simple exporters show the model's Markdown as it is, in a `pre` that is all of the reasoning.
        let is_all = |pre: &NodeRef<'_>| pre.text().trim() == node.text().trim();
        let text = match super::find(node, &PREFORMATTED).filter(is_all) {
            Some(pre) => markdown::trim(&pre.text()).to_owned(),
            None => join(&self.blocks_of(node.children_it(false))),
        };
        self.in_reasoning = false;
        self.block(Kind::Reasoning, text);
    }

    /// Marks cannot span blocks, and go if the element holds any.
    fn marked(&mut self, node: NodeRef<'_>, opener: &'static str, closer: &str) {
        if self.open_marks.contains(&opener) {
            return self.children(node);
        }
        let (blocks, start) = (self.blocks.len(), self.paragraph.end());
        self.open_marks.push(opener);
        self.children(node);
        self.open_marks.pop();
        if self.blocks.len() == blocks {
            self.paragraph.wrap(start, opener, closer);
        }
    }

    fn link(&mut self, node: NodeRef<'_>) {
        let url = node.attr_or("href", "");
        let url = url.trim();
        let is_typed_address = || self.is_prompt && url.contains(node.text().trim()) && !node.text().trim().is_empty();
        if url.is_empty() || url.starts_with('#') || url.starts_with("javascript:") || is_typed_address() {
            return self.children(node);
        }
        let (blocks, start) = (self.blocks.len(), self.paragraph.end());
        let outer = mem::replace(&mut self.in_line, true);
        self.children(node);
        self.in_line = outer;
        if self.blocks.len() == blocks {
            self.paragraph.escape_brackets(start);
            self.paragraph.wrap(start, "[", &format!("]({})", markdown::destination(url)));
        } else {
            self.paragraph.markup(markdown::link(url, url));
        }
    }
}

fn aria_level(heading: NodeRef<'_>) -> usize {
    structures::number(heading, "aria-level").unwrap_or(2).clamp(1, 6)
}

/// A `div` in the middle of a sentence, which its style keeps on the line.
fn is_inline_box(node: NodeRef<'_>) -> bool {
    let touches_words = [node.prev_sibling(), node.next_sibling()].iter().flatten().any(NodeRef::is_nonempty_text);
    touches_words && (INLINE_BOX.matches(node) || style(node, "display").is_some_and(|it| it.starts_with("inline")))
}

/// Whether words in a button are a part of the sentence that goes on after it. A citation's button has a number.
fn is_in_sentence(button: NodeRef<'_>) -> bool {
    let after = button.next_sibling().filter(NodeRef::is_text).map(|text| text.text()).unwrap_or_default();
    after.trim_start().starts_with(char::is_lowercase) && button.text().trim_start().starts_with(char::is_alphabetic)
}
