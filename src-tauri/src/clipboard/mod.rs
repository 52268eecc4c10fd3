//! The system's clipboard. The webview's own copy of it loses TeX and file names.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "others.rs")]
mod system;

use std::path::PathBuf;

use chatsift_core::PictureFile;
pub use system::Clipboard;

pub enum Pasted {
    Files(Vec<PathBuf>),
    Text { text: String, html: String },
}

/// One thing in several forms, of which the program that pastes takes the richest that it knows.
pub struct Copied {
    pub text: String,
    pub html: Option<String>,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "there the HTML carries the picture"))]
    pub picture: Option<PictureFile>,
}

impl Copied {
    pub fn text(text: String) -> Self {
        Self { text, html: None, picture: None }
    }
}
