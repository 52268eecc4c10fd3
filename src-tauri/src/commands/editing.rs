//! Ticks, corrections, stars and the choice of a branch.

use chatsift_core::desktop::Passage;
use tauri::AppHandle;

use crate::shell::in_background;
use crate::wire::{Edit, Failure, Key};

#[tauri::command]
pub async fn edit(app: AppHandle, key: Key, revision: u32, edit: Edit) -> Result<(), Failure> {
    in_background(app, move |shell| shell.library.edit(key, revision, edit)).await
}

/// The chat line by line, for cutting it into turns, with what was left out of a paste.
#[tauri::command]
pub async fn passages(app: AppHandle, key: Key) -> Result<Vec<Passage>, Failure> {
    in_background(app, move |shell| {
        let shown = shell.library.shown(key)?;
        let pasted = shell.library.open.read().entry(key).ok().and_then(|entry| entry.pasted.clone());
        // Pasted JSON or HTML is mostly syntax, which nobody wants back.
        let prose = pasted.as_deref().filter(|text| !text.trim_start().starts_with(['{', '[', '<']));
        Ok(shown.edited.passages(&shown.turns, prose))
    })
    .await
}
