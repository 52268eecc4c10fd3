//! The list of chats. The page gets every key, and the rows that are in sight.

use tauri::AppHandle;

use crate::shell::in_background;
use crate::wire::{Facets, Failure, Key, List, Query, Row, Shelf};

#[tauri::command]
pub async fn list(app: AppHandle, query: Query) -> Result<List, Failure> {
    in_background(app, move |shell| shell.library.list(&query)).await
}

#[tauri::command]
pub async fn rows(app: AppHandle, keys: Vec<Key>, search: String) -> Result<Vec<Option<Row>>, Failure> {
    in_background(app, move |shell| Ok(shell.library.rows(&keys, &search))).await
}

#[tauri::command]
pub async fn facets(app: AppHandle, shelf: Shelf) -> Result<Facets, Failure> {
    in_background(app, move |shell| Ok(shell.library.facets(shelf))).await
}
