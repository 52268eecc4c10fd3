//! Headings, quotes and lists.

use dom_query::NodeRef;

use super::outermost;
use super::writer::{Block, Kind, Writer, join};
use crate::markdown;

impl Writer<'_> {
    pub(super) fn heading(&mut self, node: NodeRef<'_>, level: usize) {
        let text = self.line_of(node, " ");
        if self.in_line {
            self.paragraph.markup(text + " ");
        } else if !text.is_empty() {
            self.block(Kind::Other, format!("{} {text}", "#".repeat(level)));
        }
    }

    pub(super) fn quote(&mut self, node: NodeRef<'_>) {
        let text = join(&self.blocks_of(node.children_it(false)));
        if !text.is_empty() {
            self.block(Kind::Other, markdown::quote(&text));
        }
    }

    /// The items of a list, also where a framework has put elements of its own around them.
    pub(super) fn items_of(list: NodeRef<'_>) -> Vec<NodeRef<'_>> {
        let is_wrapper = |node: &NodeRef<'_>| node.node_name().is_some_and(|name| name.contains('-'));
        outermost(list, |node| node.id != list.id && !is_wrapper(node)).collect()
    }

    /// What stands between the items, such as a nested list, belongs to the item before it.
    pub(super) fn list(&mut self, list: NodeRef<'_>, children: Vec<NodeRef<'_>>) {
        let mut items: Vec<Vec<Block>> = Vec::new();
        for child in children {
            let is_item = child.has_name("li");
            let blocks = if is_item { self.blocks_of(child.children_it(false)) } else { self.blocks_of([child]) };
            match items.last_mut() {
                Some(item) if !is_item => item.extend(blocks),
                _ if is_item || !blocks.is_empty() => items.push(blocks),
                _ => {}
            }
        }
        let first = list.has_name("ol").then(|| number(list, "start").unwrap_or(1));
        let marker = |index| first.map_or("- ".to_owned(), |first| format!("{}. ", first.saturating_add(index)));
        let items: Vec<_> = items.iter().enumerate().map(|(index, blocks)| item(&marker(index), blocks)).collect();
        let is_loose = self.in_line || items.iter().any(|item| item.contains("\n\n"));
        let kind = if first.is_none_or(|first| first == 1) && !self.in_line { Kind::List } else { Kind::Other };
        self.block(kind, items.join(if is_loose { "\n\n" } else { "\n" }));
    }
}

pub(super) fn number(node: NodeRef<'_>, attribute: &str) -> Option<usize> {
    node.attr(attribute)?.trim().parse().ok()
}

fn item(marker: &str, blocks: &[Block]) -> String {
    let indent = " ".repeat(marker.len());
    let mut item = marker.to_owned();
    let mut previous = None;
    for block in blocks {
        if previous.is_some_and(|previous| (previous, block.kind) != (Kind::Paragraph, Kind::List)) {
            item.push('\n');
        }
        for line in block.text.split('\n') {
            if previous.replace(block.kind).is_some() {
                item.extend(["\n", if line.is_empty() { "" } else { &indent }]);
            }
            item.push_str(line);
        }
    }
    item
}
