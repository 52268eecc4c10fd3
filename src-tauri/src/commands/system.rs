//! Settings, progress, and the programs around this one.

use std::sync::atomic::Ordering::Relaxed;

use chatsift_core::programs::{Failure, is_web_address};
use chatsift_core::{Format, Reader};
use tauri::{AppHandle, Manager, State};

use crate::settings::Settings;
use crate::shell::{Shell, in_background};
use crate::wire::Start;

#[tauri::command]
pub fn start(shell: State<'_, Shell>) -> Start {
    // A page that was loaded again numbers its requests anew.
    *shell.json.lock() = Default::default();
    shell.awaits_page.store(false, Relaxed);
    let settings = shell.settings.lock().settings();
    zoom(&shell, &settings);
    Start { settings, readers: Reader::all(), formats: Format::ALL, page_state: shell.page_state.lock().clone() }
}

fn zoom(shell: &Shell, settings: &Settings) {
    if let Some(window) = shell.app.get_webview_window(crate::window::LABEL) {
        // If zooming fails, the page is still usable.
        let _ = window.set_zoom(1.0 + f64::from(settings.zoom.clamp(-5, 10)) / 10.0);
    }
}

#[tauri::command]
pub async fn store_settings(app: AppHandle, settings: Settings) -> Result<(), Failure> {
    in_background(app, |shell| {
        zoom(shell, &settings);
        Ok(shell.settings.lock().change(|stored| stored.settings = settings)?)
    })
    .await
}

/// Holds the page's note of where the user is, for when the page must be loaded again.
#[tauri::command]
pub fn remember(shell: State<'_, Shell>, state: String) {
    *shell.page_state.lock() = Some(state);
}

/// The page is alive and will ask about unsaved work, so another wish to close need not be forced.
#[tauri::command]
pub fn acknowledge_closing(shell: State<'_, Shell>) {
    shell.awaits_page.store(false, Relaxed);
}

/// From 0 to 1, while a read or a save is running.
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
    if !is_web_address(&url) {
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
