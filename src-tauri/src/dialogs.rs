//! Native file dialogs: the only source of a path to write to. Each blocks, so none may run on the window's thread.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rfd::{AsyncFileDialog, FileHandle};
use tauri::Manager;

use crate::shell::Shell;
use crate::window;

pub fn pick_files(shell: &Shell, title: &str) -> Option<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = show(shell, title, AsyncFileDialog::pick_files)?.iter().map(PathBuf::from).collect();
    remember(shell, paths.first()?.parent());
    Some(paths)
}

pub fn pick_folder(shell: &Shell, title: &str) -> Option<PathBuf> {
    let path = PathBuf::from(show(shell, title, AsyncFileDialog::pick_folder)?);
    remember(shell, Some(&path));
    Some(path)
}

pub fn save_file(shell: &Shell, title: &str, stem: &str, extension: &'static str) -> Option<PathBuf> {
    let mut name = format!("{stem}.{extension}");
    loop {
        let ask =
            move |dialog: AsyncFileDialog| dialog.set_file_name(name).add_filter(extension, &[extension]).save_file();
        let chosen = show(shell, title, ask).as_ref().map(FileHandle::path)?.to_owned();
        remember(shell, chosen.parent());
        let path = with_extension(&chosen, extension);
        if path == chosen || !path.exists() {
            return Some(path);
        }
        // The dialog has not asked about replacing the file with the full name, so it comes back with that name.
        name = path.file_name()?.to_string_lossy().into_owned();
    }
}

/// GTK does not add an extension that was left off. `v1.2` has none.
fn with_extension(path: &Path, extension: &str) -> PathBuf {
    let format = |extension: &str| chatsift_core::Format::of_extension(extension);
    let given = path.extension().and_then(|given| given.to_str()).unwrap_or("");
    let is_meant =
        given.eq_ignore_ascii_case(extension) || format(given).is_some_and(|given| Some(given) == format(extension));
    if is_meant { path.to_owned() } else { path.with_added_extension(extension) }
}

/// A dialog must be made on the main thread, and awaited off it.
fn show<T, Answer: Future<Output = Option<T>> + Send + 'static>(
    shell: &Shell,
    title: &str,
    ask: impl FnOnce(AsyncFileDialog) -> Answer + Send + 'static,
) -> Option<T> {
    let window = shell.app.get_webview_window(window::LABEL)?;
    // Without a folder GTK opens on "Recent", where a typed folder cannot be confirmed.
    let usual = [shell.app.path().download_dir(), shell.app.path().home_dir()].into_iter().flatten();
    let folder = shell.settings.lock().last_folder().into_iter().chain(usual).find(|folder| folder.is_dir());
    let title = title.to_owned();
    let (sender, receiver) = mpsc::channel();
    let create = move || {
        let dialog = AsyncFileDialog::new().set_title(title).set_parent(&window);
        drop(sender.send(ask(folder.into_iter().fold(dialog, AsyncFileDialog::set_directory))));
    };
    shell.app.run_on_main_thread(create).ok()?;
    tauri::async_runtime::block_on(receiver.recv().ok()?)
}

fn remember(shell: &Shell, folder: Option<&Path>) {
    // A folder that cannot be remembered must not stop a save.
    let folder = folder.filter(|folder| folder.to_str().is_some());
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
