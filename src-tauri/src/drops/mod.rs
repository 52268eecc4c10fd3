//! Files and text that are dropped on the window or on its icon. `ui/src/backend/drags.ts` is the page's half.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
pub mod windows;

use std::path::PathBuf;

use tauri::{AppHandle, Emitter, Manager};

use crate::shell::Shell;

/// A drop that Tauri's own handler took.
pub fn on_drop(app: &AppHandle, paths: &[PathBuf]) {
    #[cfg(target_os = "macos")]
    if paths.is_empty() {
        let _ = app.emit("dropped-text", macos::dragged_text());
        return;
    }
    // A link dragged from a browser arrives as a path too.
    hand_over(app, paths.iter().filter(|path| path.is_absolute()).cloned());
}

/// Lets the page open some files, without telling it their paths.
pub fn hand_over(app: &AppHandle, paths: impl IntoIterator<Item = PathBuf>) {
    app.state::<Shell>().waiting_paths.lock().extend(paths);
    // A page that is not there yet asks for them as it starts.
    let _ = app.emit("dropped", ());
}
