//! File names from dates and titles, safe on every system.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::files;
use crate::{Conversation, markdown};

/// Leaves room for a date, a number, an extension and `.assets` within the usual 255 bytes.
const TITLE_BYTES: usize = 120;

/// A name for a conversation's file, without an extension: its day and its title, as far as they are known.
pub fn file_stem(conversation: &Conversation) -> String {
    // Marks that reverse the text could disguise the extension.
    let invisible = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let title = conversation.title.replace(invisible, " ").replace(['/', '\\', ':', '|'], " ");
    let title = markdown::one_line(&title.replace(['*', '?', '"', '<', '>'], ""));
    let title = title.trim_start_matches(['.', '-', ' ']);
    let title = title[..title.floor_char_boundary(TITLE_BYTES)].trim_end_matches(['.', ' ']);

    let day = conversation.created_at.map(|time| time.date_naive().to_string()).unwrap_or_default();
    let stem = format!("{day} {}", if title.is_empty() { "chat" } else { title }).trim_start().to_owned();
    let everywhere = sanitize_filename::OptionsForCheck { windows: true, truncate: true };
    if sanitize_filename::is_sanitized_with_options(&stem, everywhere) { stem } else { format!("chat {stem}") }
}

/// Hands out the names in one folder.
pub(super) struct Names {
    folder: PathBuf,
    replace: bool,
    inputs: HashSet<PathBuf>,
    /// In lower case, since some file systems ignore case.
    taken: HashSet<String>,
    last_number: HashMap<String, usize>,
}

impl Names {
    pub fn new(folder: PathBuf, replace: bool, inputs: HashSet<PathBuf>) -> Self {
        Self { folder, replace, inputs, taken: HashSet::new(), last_number: HashMap::new() }
    }

    pub fn claim(&mut self, stem: &str, extension: &str) -> PathBuf {
        let number = self.last_number.entry(format!("{stem}.{extension}").to_lowercase()).or_default();
        loop {
            *number += 1;
            let name =
                if *number == 1 { format!("{stem}.{extension}") } else { format!("{stem} ({number}).{extension}") };
            let path = self.folder.join(&name);
            let free = path.symlink_metadata().is_err() || (self.replace && !files::is_among(&path, &self.inputs));
            if free && self.taken.insert(name.to_lowercase()) {
                return path;
            }
        }
    }

    pub fn into_folder(self) -> PathBuf {
        self.folder
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stem(title: &str) -> String {
        file_stem(&Conversation { title: title.to_owned(), ..Conversation::default() })
    }

    #[test]
    fn titles_become_safe_names() {
        assert_eq!(stem("Prices: a/b?"), "Prices a b");
        assert_eq!(stem("../../etc\\passwd"), "etc passwd");
        assert_eq!(stem("con"), "chat con");
        assert_eq!(stem("-rf\n*"), "rf");
        assert_eq!(stem("..."), "chat");
        assert_eq!(stem(&"ề".repeat(300)), "ề".repeat(40));
    }
}
