//! Plain text, in AI Chat Clipper's layout.

use super::{WriteOptions, heading};
use crate::Conversation;
use crate::document::blocks::{Block, Content, Span, Style, plain_text};

const MOST_COLUMNS: usize = 80;

pub(crate) fn write(conversation: &Conversation, options: &WriteOptions) -> String {
    let mut text = String::new();
    let mut last_list = None;
    for block in heading::blocks(conversation, options, false) {
        let list = block.items.first().map(|item| item.list);
        let same_list = list.is_some() && list == last_list && block.starts_item;
        if !text.is_empty() && !same_list {
            text.push('\n');
        }
        last_list = list;
        push_indented(&mut text, &block);
    }
    text
}

fn push_indented(text: &mut String, block: &Block) {
    let outer = "   ".repeat(block.items.len().saturating_sub(1));
    let marker = block.items.last().map(|item| item.number.map_or("- ".to_owned(), |number| format!("{number}. ")));
    let marker = marker.unwrap_or_default();
    let under_marker = " ".repeat(marker.len());
    for (index, line) in lines(&block.content).split('\n').enumerate() {
        let lead = if index == 0 && block.starts_item { &marker } else { &under_marker };
        *text += format!("{}{outer}{lead}{line}", if block.quoted { "| " } else { "" }).trim_end();
        text.push('\n');
    }
}

fn lines(content: &Content) -> String {
    match content {
        Content::Paragraph(Style::Title, spans) => {
            let title = plain_text(spans);
            format!("{title}\n{}", "=".repeat(title.chars().count().min(MOST_COLUMNS)))
        }
        Content::Paragraph(Style::Speaker, spans) => format!("--- {} ---", plain_text(spans)),
        Content::Paragraph(_, spans) => plain_text(spans),
        Content::Table(rows) => table(rows),
        Content::Picture { alt, .. } => format!("[image: {alt}]"),
        Content::Rule => "-".repeat(30),
    }
}

fn table(rows: &[Vec<Vec<Span>>]) -> String {
    let cell = |spans: &Vec<Span>| plain_text(spans).replace('\n', " ");
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(cell).collect()).collect();
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(MOST_COLUMNS)).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect::<Vec<_>>().join("  ")
    };
    let mut lines: Vec<_> = rows.iter().map(line).collect();
    lines.insert(lines.len().min(1), line(&widths.iter().map(|width| "-".repeat(*width)).collect()));
    lines.join("\n")
}
