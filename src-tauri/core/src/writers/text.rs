//! Plain text, in AI Chat Clipper's layout.

use unicode_width::UnicodeWidthStr;

use super::{WriteOptions, heading};
use crate::Conversation;
use crate::document::{
    self, Alignment, Block, Container, ContainerKind, Content, Marker, Span, Table, maths, plain_text, printable,
};

const MOST_COLUMNS: usize = 80;

pub(crate) fn write(chats: &[Conversation], options: &WriteOptions) -> String {
    let chat = |index| chat(&chats[index], &heading::title(chats, index), options);
    (0..chats.len()).map(chat).collect::<Vec<_>>().join("\n\n")
}

fn chat(chat: &Conversation, title: &str, options: &WriteOptions) -> String {
    let mut passages = Vec::new();
    if !title.is_empty() {
        passages.push(format!("{title}\n{}\n", "=".repeat(title.width().min(MOST_COLUMNS))));
    }
    // With both lines below it, the title would be lost when the text is read back.
    if chat.url.is_empty() {
        passages.extend(heading::day_and_project(chat).map(|line| line + "\n"));
    }
    if !chat.url.is_empty() {
        passages.push(format!("Source: {}\n", printable(&chat.url)));
    }
    for message in &chat.messages {
        passages.push(format!("--- {} ---\n", heading::speaker(chat, message.role)));
        passages.extend(heading::details(message, options).map(|details| details + "\n"));
        passages.push(blocks(&document::blocks(chat, message)));
    }
    passages.join("\n")
}

fn blocks(blocks: &[Block]) -> String {
    let outermost_list = |block: &Block| block.containers.iter().find_map(Container::item).map(|item| item.list);
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        let (continued, started) = block.containers.split_at(block.continued);
        let starts_item = started.iter().any(|container| container.item().is_some());
        // Items of one list that are only words stand close together.
        let is_close = |above: &Block| {
            starts_item
                && outermost_list(block) == outermost_list(above)
                && matches!(above.content, Content::Paragraph(_))
        };
        if blocks[..index].last().is_some_and(|above| !is_close(above)) {
            push_line(&mut text, &indentation(continued), "");
        }
        if matches!(started.first(), Some(Container { kind: ContainerKind::Thinking, .. })) {
            text += "| Thinking\n|\n";
        }
        let mut lead = indentation(continued) + &started.iter().map(marker).collect::<String>();
        for line in lines(&block.content).split('\n') {
            push_line(&mut text, &lead, line);
            lead = indentation(&block.containers);
        }
    }
    text
}

fn push_line(text: &mut String, lead: &str, line: &str) {
    text.extend([if line.is_empty() { lead.trim_end() } else { lead }, line, "\n"]);
}

/// What a container puts before its first line.
fn marker(container: &Container) -> String {
    match &container.kind {
        ContainerKind::Quote | ContainerKind::Thinking => "| ".to_owned(),
        ContainerKind::Note(label) => format!("[{label}] "),
        ContainerKind::Item(item) => match item.marker {
            Marker::Bullet => "- ".to_owned(),
            Marker::Number(number) => format!("{number}. "),
            Marker::Task { is_done } => if is_done { "[x] " } else { "[ ] " }.to_owned(),
        },
    }
}

/// What containers put before their other lines.
fn indentation(containers: &[Container]) -> String {
    let lead = |container: &Container| match container.kind {
        ContainerKind::Quote | ContainerKind::Thinking => marker(container),
        ContainerKind::Note(_) | ContainerKind::Item(_) => " ".repeat(marker(container).width().min(MOST_COLUMNS)),
    };
    containers.iter().map(lead).collect()
}

fn lines(content: &Content) -> String {
    match content {
        Content::Paragraph(spans) | Content::Typed(spans) | Content::Heading { spans, .. } => plain_text(spans),
        Content::Code { text, .. } => text.clone(),
        Content::Formula(tex) => maths::as_written(tex, true),
        Content::Table(table) => columns(table),
        Content::Image(image) => {
            let description = plain_text(&image.description());
            [&description].into_iter().chain(&image.caption).cloned().collect::<Vec<_>>().join("\n")
        }
        Content::Rule => "-".repeat(30),
    }
}

fn columns(Table { alignments, rows }: &Table) -> String {
    let cell = |spans: &Vec<Span>| plain_text(spans).replace('\n', " ");
    let mut rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(cell).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(MOST_COLUMNS)).collect();
    rows.insert(rows.len().min(1), widths.iter().map(|width| "-".repeat(*width)).collect());
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(alignments).map(|((cell, width), side)| padded(cell, *width, *side));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn padded(cell: &str, width: usize, alignment: Alignment) -> String {
    let room = width.saturating_sub(cell.width());
    let before = match alignment {
        Alignment::Right => room,
        Alignment::Center => room / 2,
        Alignment::Left | Alignment::None => 0,
    };
    [&" ".repeat(before), cell, &" ".repeat(room - before)].concat()
}
