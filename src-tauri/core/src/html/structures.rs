//! Headings, quotes, lists and tables.

use dom_query::NodeRef;

use super::outermost;
use super::writer::{Block, Kind, Writer, join};
use crate::markdown;

/// Spanned cells are written out, so a span is bounded.
const WIDEST_SPAN: usize = 50;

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

    /// The first row is the header. A cell that spans others is followed by empty ones.
    pub(super) fn table(&mut self, table: NodeRef<'_>) {
        let mut rows: Vec<Vec<String>> = Vec::new();
        // For each column, the first row that no cell above reaches into.
        let mut free_from: Vec<usize> = Vec::new();
        for part in outermost(table, |node| node.has_name("tr") || node.has_name("caption")) {
            if part.has_name("caption") {
                let caption = join(&self.blocks_of(part.children_it(false)));
                self.block(Kind::Paragraph, caption);
                continue;
            }
            let mut row = Vec::new();
            for cell in part.element_children() {
                while free_from.get(row.len()).is_some_and(|free| *free > rows.len()) {
                    row.push(String::new());
                }
                let span = |name| number(cell, name).unwrap_or(1).clamp(1, WIDEST_SPAN);
                let columns = row.len()..row.len() + span("colspan");
                row.push(self.line_of(cell, "<br>"));
                row.resize(columns.end, String::new());
                free_from.resize(free_from.len().max(columns.end), 0);
                free_from[columns].fill(rows.len() + span("rowspan"));
            }
            rows.extend(Some(row).filter(|row| !row.is_empty()));
        }
        if self.in_line {
            self.block(Kind::Other, rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("\n\n"));
        } else if let Some((headers, rows)) = rows.split_first_mut() {
            headers.resize(free_from.len(), String::new());
            self.block(Kind::Other, markdown::table(headers, rows));
        }
    }
}

fn number(node: NodeRef<'_>, attribute: &str) -> Option<usize> {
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
