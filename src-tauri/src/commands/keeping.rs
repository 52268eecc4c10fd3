//! The library and its sources.

use tauri::AppHandle;

use crate::shell::in_background;
use crate::wire::{Failure, Key, Source, Tally};

#[tauri::command]
pub async fn load_library(app: AppHandle) -> Result<(), Failure> {
    in_background(app, |shell| Ok(shell.library.kept.reload()?)).await
}

/// Keeps one open chat, or all. `None` if it was cancelled.
#[tauri::command]
pub async fn keep(app: AppHandle, only: Option<Key>) -> Result<Option<Tally>, Failure> {
    in_background(app, move |shell| {
        let sub_agents = shell.settings.lock().settings().sub_agents;
        shell.watched(|progress| {
            let tally = shell.library.keep(only, sub_agents, progress)?;
            Ok((!progress.is_cancelled()).then_some(tally))
        })
    })
    .await
}

#[tauri::command]
pub async fn remove(app: AppHandle, keys: Vec<Key>) -> Result<(), Failure> {
    in_background(app, move |shell| shell.library.remove(&keys)).await
}

#[tauri::command]
pub async fn sources(app: AppHandle) -> Result<Vec<Source>, Failure> {
    let source = |path: std::path::PathBuf| Source { is_present: path.exists(), path: path.display().to_string() };
    in_background(app, move |shell| Ok(shell.library.kept.sources()?.into_iter().map(source).collect())).await
}

#[tauri::command]
pub async fn refresh_sources(app: AppHandle) -> Result<Tally, Failure> {
    in_background(app, |shell| shell.library.kept.refresh()).await
}

#[tauri::command]
pub async fn forget_source(app: AppHandle, path: String) -> Result<(), Failure> {
    in_background(app, |shell| shell.library.kept.forget(path.into())).await
}
