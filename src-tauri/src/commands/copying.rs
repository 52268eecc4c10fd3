//! Chats, messages and segments on the clipboard.

use chatsift_core::programs::{Failure, Key, Piece, Renderer, Scope, escape, is_web_address, site_name};
use chatsift_core::{Conversation, Error, Format, Images, Message, Redaction, Role, Segment};
use tauri::AppHandle;

use super::saving::redacted_file;
use crate::chosen::Chosen;
use crate::clipboard::Copied;
use crate::shell::in_background;
use crate::wire::{Choices, CopyAs};

const CHARSET: &str = "<meta charset=\"utf-8\">";
const TABLE: &str = "<table border=\"1\" cellpadding=\"4\" style=\"border-collapse: collapse\"";

/// Copies what a save would hold, so that ticks, switches and redactions count.
#[tauri::command]
pub async fn copy(app: AppHandle, scope: Scope, style: CopyAs, choices: Choices) -> Result<(), Failure> {
    in_background(app, move |shell| shell.clipboard.write(copied(Chosen::new(&shell.desk, scope, &choices)?, style)?))
        .await
}

/// How many characters a copy of the last messages for another assistant has.
#[tauri::command]
pub async fn handover_size(app: AppHandle, scope: Scope, last: usize, choices: Choices) -> Result<usize, Failure> {
    in_background(app, move |shell| {
        Ok(copied(Chosen::new(&shell.desk, scope, &choices)?, CopyAs::Handover(last))?.text.chars().count())
    })
    .await
}

fn copied(chosen: Chosen, style: CopyAs) -> Result<Copied, Error> {
    let is_for_others = matches!(style, CopyAs::Formatted | CopyAs::Handover(_));
    let Chosen { scope, mut chats, mut options } = if is_for_others { chosen.for_others() } else { chosen };
    let is_whole = !matches!(scope, Scope::Message { .. });
    let text = match style {
        CopyAs::Json => chats.as_text(Format::Json, &options)?,
        CopyAs::Handover(last) => {
            (options.images, chats.choice.selection.last) = (Images::Keep, Some(last));
            chats.as_text(Format::Md, &options)?
        }
        _ if is_whole => chats.as_text(Format::Md, &options)?,
        _ => chats
            .first()?
            .conversation_with_tools()
            .messages
            .into_iter()
            .map(|it| it.content)
            .collect::<Vec<_>>()
            .join("\n\n"),
    };
    let mut html = None;
    if style == CopyAs::Formatted {
        let (chats, mut page) = (chats.all()?, String::from(CHARSET));
        for chat in &chats {
            if chats.len() > 1 {
                page += &format!("<h2>{}</h2>", escape(&chat.name()));
            }
            page += &formatted(&chat.conversation_with_tools(), is_whole);
        }
        html = Some(page);
    }
    Ok(Copied { text, html, picture: None })
}

/// Code and thinking come without their marks, a table as a spreadsheet takes it, and a picture as itself.
#[tauri::command]
pub async fn copy_block(app: AppHandle, key: Key, index: usize, block: usize, choices: Choices) -> Result<(), Failure> {
    in_background(app, move |shell| {
        let shown = shell.desk.shown(key)?;
        let redaction = shown.informed(choices.redaction());
        let plain = |text: &str| Copied::text(redaction.apply_to_text(text));
        let copied = match shown.piece(index, block)? {
            Piece::Segment(Segment::Code { text, .. } | Segment::Thinking { text }) => plain(&text),
            Piece::Segment(table @ Segment::Table { .. }) => copied_table(&table, &redaction).ok_or(Failure::Gone)?,
            Piece::Segment(Segment::Image { url, alt, .. }) => match shown.picture(&url) {
                Some(file) => {
                    let html = Some(format!("<img src=\"{}\">", file.to_data_url()));
                    Copied { html, picture: Some(file), ..plain(&alt) }
                }
                None => plain(if is_web_address(&url) { &url } else { &alt }),
            },
            Piece::Segment(Segment::Text { text }) => {
                let mut conversation = shown.without_messages();
                conversation.messages.push(Message::new(shown.turn(index)?.role, redaction.apply_to_text(text)));
                Copied { html: Some(format!("{CHARSET}{}", formatted(&conversation, false))), ..plain(text) }
            }
            Piece::Attachment(_, message) => plain(&message.content),
            Piece::Steps(_) => return Err(Failure::Gone),
        };
        shell.clipboard.write(copied)
    })
    .await
}

/// Copies text that the page already has, such as a link's address.
#[tauri::command]
pub async fn copy_text(app: AppHandle, text: String) -> Result<(), Failure> {
    in_background(app, move |shell| shell.clipboard.write(Copied::text(text))).await
}

/// Mail programs drop style sheets, so the little that tables and code need stands on the tags.
fn formatted(conversation: &Conversation, names_speakers: bool) -> String {
    let mut renderer = Renderer::new(conversation);
    renderer.highlights = false;
    let mut html = String::new();
    for message in &conversation.messages {
        if names_speakers {
            html += &format!(
                "<h3>{}</h3>",
                if message.role == Role::User { "User" } else { site_name(&conversation.site) }
            );
        }
        for (segment, inner) in renderer.message(message) {
            let is_thinking = matches!(segment, Segment::Thinking { .. });
            html += &if is_thinking { format!("<blockquote>{inner}</blockquote>") } else { inner };
        }
    }
    html.replace("<table", TABLE).replace("<pre", "<pre style=\"font-family: monospace; white-space: pre-wrap\"")
}

/// The cells of the table's CSV file, in which no formula is live: between tabs, and as HTML for a document.
fn copied_table(table: &Segment<'_>, redaction: &Redaction) -> Option<Copied> {
    let (_, file) = redacted_file(table, redaction)?;
    let mut cells = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(&file[..]);
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').flexible(true).from_writer(Vec::new());
    let mut html = format!("{CHARSET}{TABLE}>");
    for (number, row) in cells.records().enumerate() {
        let (row, tag) = (row.ok()?, if number == 0 { "th" } else { "td" });
        writer.write_record(&row).ok()?;
        let cells: String = row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect();
        html += &format!("<tr>{}</tr>", cells.replace('\n', "<br>"));
    }
    let text = String::from_utf8(writer.into_inner().ok()?).ok()?;
    Some(Copied { text, html: Some(html + "</table>"), picture: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_tabs_and_cells_and_no_live_formula() {
        let message = Message::new(Role::Assistant, "| a < b | **b** |\n|-|-|\n| =1+1 | -5 |");
        let Copied { text, html, .. } = copied_table(&message.segments()[0], &Redaction::default()).unwrap();
        assert_eq!(text, "a < b\tb\n'=1+1\t-5\n");
        assert!(
            html.unwrap()
                .ends_with("<tr><th>a &lt; b</th><th>b</th></tr><tr><td>&#x27;=1+1</td><td>-5</td></tr></table>")
        );
    }
}
