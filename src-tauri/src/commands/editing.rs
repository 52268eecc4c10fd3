//! Ticks, corrections and the choice of a branch.

use tauri::AppHandle;

use crate::shell::in_background;
use crate::wire::{Edit, Failure, Key};

#[tauri::command]
pub async fn edit(app: AppHandle, key: Key, edit: Edit) -> Result<(), Failure> {
    in_background(app, move |shell| shell.library.write().edit(key, &edit)).await
}
