//! The clipboard of Windows and macOS.

use chatsift_core::programs::Failure;

use super::{Copied, Pasted};

#[derive(Default)]
pub struct Clipboard(());

impl Clipboard {
    pub fn read(&self) -> Result<Pasted, Failure> {
        let mut clipboard = arboard::Clipboard::new().map_err(Failure::system)?;
        let files = clipboard.get().file_list().unwrap_or_default();
        if !files.is_empty() {
            return Ok(Pasted::Files(files));
        }
        let (text, html) = (clipboard.get().text(), html(&mut clipboard));
        Ok(Pasted::Text { text: text.unwrap_or_default(), html: html.unwrap_or_default() })
    }

    pub fn write(&self, Copied { text, html, .. }: Copied) -> Result<(), Failure> {
        let mut clipboard = arboard::Clipboard::new().map_err(Failure::system)?;
        let written = match html {
            Some(html) => clipboard.set_html(html, Some(text)),
            None => clipboard.set_text(text),
        };
        written.map_err(Failure::system)
    }
}

#[cfg(not(windows))]
fn html(clipboard: &mut arboard::Clipboard) -> Option<String> {
    clipboard.get().html().ok()
}

/// arboard gives only the fragment. The header before it has the page's address, which the core reads.
#[cfg(windows)]
fn html(_: &mut arboard::Clipboard) -> Option<String> {
    let format = clipboard_win::formats::RawData(clipboard_win::register_format("HTML Format")?.get());
    let bytes: Vec<u8> = clipboard_win::get_clipboard(format).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
}
