//! Chats, messages and segments on the clipboard.

use chatsift_core::desktop::{Renderer, site_name, to_text};
use chatsift_core::{Conversation, Format, Message, Redaction, Role, Segment};
use tauri::AppHandle;

use super::saving::redacted_file;
use crate::clipboard::Copied;
use crate::library::{Chosen, Piece};
use crate::shell::in_background;
use crate::wire::{Choices, CopyAs, Failure, Key, Scope};

/// Copies what a save would hold, so that ticks, switches and redactions count.
#[tauri::command]
pub async fn copy(app: AppHandle, scope: Scope, style: CopyAs, choices: Choices) -> Result<(), Failure> {
    in_background(app, move |shell| {
        let is_whole = !matches!(scope, Scope::Message { .. });
        let chosen = Chosen::new(&shell.library, scope, &choices);
        let conversation = chosen.first()?;
        let html = (style == CopyAs::Formatted).then(|| formatted(&conversation, is_whole));
        let text = match style {
            CopyAs::Json => chatsift_core::to_json(&conversation, &chosen.write_options),
            _ if is_whole => to_text(Format::Md, conversation, &chosen.write_options)?,
            _ => conversation.messages.into_iter().map(|message| message.content).collect::<Vec<_>>().join("\n\n"),
        };
        shell.clipboard.write(Copied { text, html, picture: None })
    })
    .await
}

/// Code and thinking come without their marks, a table as a spreadsheet takes it, and a picture as itself.
#[tauri::command]
pub async fn copy_block(app: AppHandle, key: Key, index: usize, block: usize, choices: Choices) -> Result<(), Failure> {
    in_background(app, move |shell| {
        let (shown, redaction) = (shell.library.shown(key)?, choices.redaction());
        let plain = |text: &str| Copied::text(redaction.apply_to_text(text));
        let copied = match shown.piece(index, block)? {
            Piece::Segment(Segment::Code { text, .. } | Segment::Thinking { text }) => plain(&text),
            Piece::Segment(table @ Segment::Table { .. }) => {
                Copied::text(tab_separated(&table, &redaction).ok_or(Failure::Gone)?)
            }
            Piece::Segment(Segment::Image { url, alt, .. }) => match shown.picture(&url) {
                Some(file) => {
                    let html = Some(format!("<img src=\"{}\">", file.to_data_url()));
                    Copied { html, picture: Some(file), ..plain(&alt) }
                }
                None => plain(if chatsift_core::desktop::is_web_address(&url) { &url } else { &alt }),
            },
            Piece::Segment(Segment::Text { text }) => {
                let mut conversation = shown.edited.tree.without_messages();
                conversation.messages.push(Message::new(shown.turn(index)?.role, redaction.apply_to_text(text)));
                Copied { html: Some(formatted(&conversation, false)), ..plain(text) }
            }
            Piece::Attachment(message) => plain(&message.content),
            Piece::Steps(_) => return Err(Failure::Gone),
        };
        shell.clipboard.write(copied)
    })
    .await
}

/// For a link's address, which the page has.
#[tauri::command]
pub async fn copy_text(app: AppHandle, text: String) -> Result<(), Failure> {
    in_background(app, move |shell| shell.clipboard.write(Copied::text(text))).await
}

/// Mail programs drop style sheets, so the little that tables and code need stands on the tags.
fn formatted(conversation: &Conversation, names_speakers: bool) -> String {
    let mut renderer = Renderer::new(conversation);
    renderer.highlights = false;
    let mut html = String::from("<meta charset=\"utf-8\">");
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
    html.replace("<table", "<table border=\"1\" cellpadding=\"4\" style=\"border-collapse: collapse\"")
        .replace("<pre", "<pre style=\"font-family: monospace; white-space: pre-wrap\"")
}

/// The cells of the table's CSV file, in which no formula is live.
fn tab_separated(table: &Segment<'_>, redaction: &Redaction) -> Option<String> {
    let (_, file) = redacted_file(table, redaction)?;
    let mut cells = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(&file[..]);
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').flexible(true).from_writer(Vec::new());
    for row in cells.records() {
        writer.write_record(&row.ok()?).ok()?;
    }
    String::from_utf8(writer.into_inner().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_tabs_and_no_live_formula() {
        let message = Message::new(Role::Assistant, "| a | **b** |\n|-|-|\n| =1+1 | -5 |");
        assert_eq!(tab_separated(&message.segments()[0], &Redaction::default()).unwrap(), "a\tb\n'=1+1\t-5\n");
    }
}
