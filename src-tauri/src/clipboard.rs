//! The system's clipboard. The webview's own copy of it loses TeX and file names.

use std::path::PathBuf;

use parking_lot::Mutex;

use crate::wire::Failure;

/// On X11, copied text lasts only as long as its owner, so the handle is kept.
#[derive(Default)]
pub struct Clipboard(Mutex<Option<arboard::Clipboard>>);

pub enum Pasted {
    Files(Vec<PathBuf>),
    Text { text: String, html: String },
}

impl Clipboard {
    pub fn read(&self) -> Result<Pasted, Failure> {
        self.with(|clipboard| {
            // Lines of a URI list end in CRLF, of which arboard removes only the LF.
            let trimmed = |path: PathBuf| path.to_str().map_or(path.clone(), |path| path.trim_end_matches('\r').into());
            let files: Vec<_> = clipboard.get().file_list().unwrap_or_default().into_iter().map(trimmed).collect();
            if !files.is_empty() {
                return Ok(Pasted::Files(files));
            }
            let (text, html) = (clipboard.get().text(), clipboard.get().html());
            Ok(Pasted::Text { text: text.unwrap_or_default(), html: html.unwrap_or_default() })
        })
    }

    pub fn write(&self, text: String) -> Result<(), Failure> {
        self.with(|clipboard| clipboard.set_text(text))
    }

    fn with<T>(&self, act: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>) -> Result<T, Failure> {
        let mut handle = self.0.lock();
        let clipboard = match &mut *handle {
            Some(clipboard) => clipboard,
            none => none.insert(arboard::Clipboard::new().map_err(Failure::system)?),
        };
        act(clipboard).map_err(Failure::system)
    }
}
