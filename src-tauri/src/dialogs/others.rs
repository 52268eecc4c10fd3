//! The file dialogs of Windows and macOS.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::mpsc;

use rfd::{AsyncFileDialog, FileHandle};
use tauri::WebviewWindow;

use super::{Question, Wanted};

type Answer = Pin<Box<dyn Future<Output = Option<Vec<FileHandle>>> + Send>>;

/// A dialog must be made on the main thread, and awaited off it.
pub(super) fn ask(window: WebviewWindow, Question { title, folder, wanted }: Question) -> Option<Vec<PathBuf>> {
    let (sender, receiver) = mpsc::channel::<Answer>();
    let parent = window.clone();
    let create = move || {
        let dialog = AsyncFileDialog::new().set_title(title).set_parent(&parent);
        let dialog = folder.into_iter().fold(dialog, AsyncFileDialog::set_directory);
        drop(sender.send(match wanted {
            Wanted::Files => Box::pin(dialog.pick_files()),
            Wanted::Folder => one(dialog.pick_folder()),
            Wanted::NewFile { name, extension: "" } => one(dialog.set_file_name(name).save_file()),
            Wanted::NewFile { name, extension } => {
                one(dialog.set_file_name(name).add_filter(extension, &[extension]).save_file())
            }
        }));
    };
    window.run_on_main_thread(create).ok()?;
    Some(tauri::async_runtime::block_on(receiver.recv().ok()?)?.iter().map(PathBuf::from).collect())
}

fn one(answer: impl Future<Output = Option<FileHandle>> + Send + 'static) -> Answer {
    Box::pin(async { Some(vec![answer.await?]) })
}
