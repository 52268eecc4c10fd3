//! Native file dialogs: the only source of a path to write to. Each blocks, so none may run on the window's thread.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "others.rs")]
mod system;

use std::path::{Path, PathBuf};

use tauri::Manager;

use crate::shell::Shell;
use crate::window;

struct Question {
    title: String,
    /// Where it opens.
    folder: Option<PathBuf>,
    wanted: Wanted,
}

enum Wanted {
    Files,
    Folder,
    NewFile { name: String, extension: &'static str },
}

pub fn pick_files(shell: &Shell, title: &str) -> Option<Vec<PathBuf>> {
    let paths = show(shell, title, Wanted::Files)?;
    remember(shell, paths.first()?.parent());
    Some(paths)
}

pub fn pick_folder(shell: &Shell, title: &str) -> Option<PathBuf> {
    let path = show(shell, title, Wanted::Folder)?.pop()?;
    remember(shell, Some(&path));
    Some(path)
}

/// With an empty extension, the file may get any name.
pub fn save_file(shell: &Shell, title: &str, stem: &str, extension: &'static str) -> Option<PathBuf> {
    let mut name = if extension.is_empty() { stem.to_owned() } else { format!("{stem}.{extension}") };
    loop {
        let chosen = show(shell, title, Wanted::NewFile { name, extension })?.pop()?;
        remember(shell, chosen.parent());
        let path = with_extension(&chosen, extension);
        if path == chosen || !path.exists() {
            return Some(path);
        }
        // With its extension, the name is that of an existing file. The dialog opens again to ask about replacing it.
        name = path.file_name()?.to_string_lossy().into_owned();
    }
}

/// GTK does not add an extension that was left off. `v1.2` has none.
fn with_extension(path: &Path, extension: &str) -> PathBuf {
    let format = |extension: &str| chatsift_core::Format::of_extension(extension);
    let given = path.extension().and_then(|given| given.to_str()).unwrap_or("");
    let is_meant = extension.is_empty()
        || given.eq_ignore_ascii_case(extension)
        || format(given).is_some_and(|given| Some(given) == format(extension));
    if is_meant { path.to_owned() } else { path.with_added_extension(extension) }
}

fn show(shell: &Shell, title: &str, wanted: Wanted) -> Option<Vec<PathBuf>> {
    let window = shell.app.get_webview_window(window::LABEL)?;
    // Without a folder GTK opens on "Recent", where a typed folder cannot be confirmed.
    let usual = [shell.app.path().download_dir(), shell.app.path().home_dir()].into_iter().flatten();
    let folder = shell.settings.lock().last_folder().into_iter().chain(usual).find(|folder| folder.is_dir());
    system::ask(window, Question { title: title.to_owned(), folder, wanted })
}

fn remember(shell: &Shell, folder: Option<&Path>) {
    // A folder that cannot be remembered must not stop a save.
    let _ = shell.settings.lock().change(|stored| stored.last_folder = folder.map(Path::to_owned));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extension_is_added_only_if_left_off() {
        let completed = |name, extension| with_extension(Path::new(name), extension);
        assert_eq!(completed("chat", "json"), Path::new("chat.json"));
        assert_eq!(completed("v1.2", "json"), Path::new("v1.2.json"));
        assert_eq!(completed("chat.JSON", "json"), Path::new("chat.JSON"));
        assert_eq!(completed("chats.db", "sqlite"), Path::new("chats.db"));
    }
}
