//! Finds the uploads again in a message that Chatsift has written as Markdown, so that their text stays out of documents.

use super::Draft;
use crate::markdown;
use crate::model::{MarkdownWriter, Part};

const NAME_LINE: &str = "*[attachment";
/// Their exports name an upload and never have its text.
const SITES_WITHOUT_TEXT: [&str; 7] = ["chatgpt", "google-gemini", "grok", "copilot", "perplexity", "qwen", "mistral"];
const PICTURE_EXTENSIONS: [&str; 5] = [".png", ".jpg", ".jpeg", ".gif", ".webp"];

impl Draft {
    /// A whole message, which is kept byte for byte.
    pub fn own_markdown(&mut self, text: &str) {
        let text = markdown::unix_lines(text);
        let text = markdown::trim(&text);
        let may_have_uploads = text.starts_with(NAME_LINE) && !SITES_WITHOUT_TEXT.contains(&&*self.head.site);
        let parts = if may_have_uploads { with_uploads(text) } else { None };
        match parts.filter(|parts| MarkdownWriter::default().write(parts.iter()) == text) {
            Some(parts) => parts.into_iter().for_each(|part| self.part(part)),
            None => self.verbatim(text),
        }
    }
}

/// Nothing marks where the last upload ends and the prompt begins. To be safe, only the last paragraph is taken as typed.
fn with_uploads(text: &str) -> Option<Vec<Part>> {
    let separator = format!("\n\n{NAME_LINE}");
    let mut pieces = text[NAME_LINE.len()..].split(&separator).peekable();
    let mut parts = Vec::new();
    while let Some(piece) = pieces.next() {
        let (line, rest) = piece.split_once("\n\n").unwrap_or((piece, ""));
        let name = line.strip_suffix("]*")?.trim_start_matches(": ").to_owned();
        let is_picture = PICTURE_EXTENSIONS.iter().any(|extension| name.to_lowercase().ends_with(extension));
        let last_break =
            || rest.rmatch_indices("\n\n").take(64).find(|(at, _)| markdown::open_fence(&rest[..*at]).is_none());
        let (upload, typed) = match pieces.peek() {
            Some(_) => (rest, ""),
            None if is_picture => ("", rest),
            None => last_break().map_or(("", rest), |(at, _)| (&rest[..at], &rest[at + 2..])),
        };
        parts.push(Part::Attachment { name, text: upload.to_owned() });
        parts.extend((!typed.is_empty()).then(|| Part::Text(typed.to_owned())));
    }
    Some(parts)
}
