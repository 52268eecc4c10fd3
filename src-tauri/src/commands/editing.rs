//! Ticks, corrections, marks, removal, undoing, and the choice of a branch.

use chatsift_core::programs::{Action, Deed, Failure, Key, Passage};
use tauri::AppHandle;

use crate::shell::in_background;

/// `None` if there was nothing to undo or redo.
#[tauri::command]
pub async fn act(app: AppHandle, action: Action) -> Result<Option<Deed>, Failure> {
    in_background(app, move |shell| shell.desk.act(action)).await
}

/// What Undo and Redo would be about.
#[tauri::command]
pub async fn undoable(app: AppHandle) -> Result<[Option<Deed>; 2], Failure> {
    in_background(app, |shell| Ok(shell.desk.undoable())).await
}

#[tauri::command]
pub async fn show_branch(app: AppHandle, key: Key, revision: u32, end: usize) -> Result<(), Failure> {
    in_background(app, move |shell| shell.desk.show_branch(key, revision, end)).await
}

/// The chat line by line, for cutting it into turns, with what was left out of a paste.
#[tauri::command]
pub async fn passages(app: AppHandle, key: Key) -> Result<Vec<Passage>, Failure> {
    in_background(app, move |shell| Ok(shell.desk.shown(key)?.passages())).await
}
