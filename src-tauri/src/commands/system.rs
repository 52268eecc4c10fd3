//! Settings, progress, and the programs around this one.

use chatsift_core::{Format, Reader};
use tauri::{AppHandle, State};

use crate::settings::Settings;
use crate::shell::{Shell, in_background};
use crate::wire::{Failure, Start};

#[tauri::command]
pub fn start(shell: State<'_, Shell>) -> Start {
    // A page that was loaded again numbers its requests anew.
    *shell.json.lock() = Default::default();
    // The window saves the branches that it shows, so it has no whole tree to give.
    let formats = Format::ALL.iter().copied().filter(|format| *format != Format::Tree).collect();
    Start { settings: shell.settings.lock().settings(), readers: Reader::all(), formats }
}

#[tauri::command]
pub async fn store_settings(app: AppHandle, settings: Settings) -> Result<(), Failure> {
    in_background(app, |shell| Ok(shell.settings.lock().change(|stored| stored.settings = settings)?)).await
}

/// From 0 to 1, while a read or a save is in hand.
#[tauri::command]
pub fn progress(shell: State<'_, Shell>) -> Option<f64> {
    shell.progress.lock().as_ref().map(chatsift_core::Progress::fraction)
}

#[tauri::command]
pub fn cancel(shell: State<'_, Shell>) {
    shell.progress.lock().iter().for_each(chatsift_core::Progress::cancel);
}

#[tauri::command]
pub async fn open_link(app: AppHandle, url: String) -> Result<(), Failure> {
    if !chatsift_core::desktop::is_web_address(&url) {
        return Err(Failure::system(url));
    }
    in_background(app, |_| opener::open_browser(url).map_err(Failure::system)).await
}

/// Opens the folder of the last save in the file manager.
#[tauri::command]
pub async fn show_saved(app: AppHandle) -> Result<(), Failure> {
    in_background(app, |shell| {
        let saved = shell.last_saved.lock().clone().ok_or(Failure::Gone)?;
        opener::open(saved.ancestors().find(|path| path.is_dir()).ok_or(Failure::Gone)?).map_err(Failure::system)
    })
    .await
}

#[tauri::command]
pub fn quit(app: AppHandle) {
    app.exit(0);
}
