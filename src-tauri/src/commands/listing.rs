//! The list of chats. The page gets every key, and the rows that are in sight.

use chatsift_core::Prices;
use chatsift_core::programs::{Bookmark, Charts, Facets, Failure, Key, List, ListQuery, Row, Shelf};
use tauri::AppHandle;

use crate::dialogs;
use crate::shell::in_background;

#[tauri::command]
pub async fn list(app: AppHandle, query: ListQuery) -> Result<List, Failure> {
    in_background(app, move |shell| Ok(shell.desk.list(&query, shell.lists_sub_agents())?)).await
}

#[tauri::command]
pub async fn rows(app: AppHandle, keys: Vec<Key>, search: String) -> Result<Vec<Option<Row>>, Failure> {
    in_background(app, move |shell| Ok(shell.desk.rows(&keys, &search)?)).await
}

#[tauri::command]
pub async fn facets(app: AppHandle, shelf: Shelf) -> Result<Facets, Failure> {
    in_background(app, move |shell| Ok(shell.desk.facets(shelf, shell.lists_sub_agents())?)).await
}

#[tauri::command]
pub async fn bookmarks(app: AppHandle, query: ListQuery) -> Result<Vec<Bookmark>, Failure> {
    in_background(app, move |shell| shell.desk.bookmarks(&query)).await
}

#[tauri::command]
pub async fn charts(app: AppHandle, query: ListQuery) -> Result<Charts, Failure> {
    in_background(app, move |shell| {
        // Without its file there are no costs, and the page asks for a price list again.
        let path = shell.settings.lock().prices();
        shell.desk.charts(&query, path.and_then(|path| Prices::open(&path).ok()).as_ref())
    })
    .await
}

/// Asks for the price list that the charts' costs come from. False if that was cancelled.
#[tauri::command]
pub async fn choose_prices(app: AppHandle, title: String) -> Result<bool, Failure> {
    in_background(app, move |shell| {
        let Some(path) = dialogs::pick_files(shell, &title).and_then(|mut paths| paths.pop()) else { return Ok(false) };
        Prices::open(&path)?;
        shell.settings.lock().change(|stored| stored.prices = Some(path))?;
        Ok(true)
    })
    .await
}
