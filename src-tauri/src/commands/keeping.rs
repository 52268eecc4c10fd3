//! The library and its sources.

use chatsift_core::ErrorKind;
use chatsift_core::programs::{Failure, Key};
use tauri::AppHandle;

use crate::shell::in_background;
use crate::wire::{Source, Tally};

/// A token that changes when the library does. The page asks now and then, to see what other programs have added.
#[tauri::command]
pub async fn library_state(app: AppHandle) -> Result<String, Failure> {
    in_background(app, |shell| Ok(shell.desk.library_state())).await
}

/// The key of the kept chat that has this id.
#[tauri::command]
pub async fn kept_with(app: AppHandle, id: String) -> Result<Option<Key>, Failure> {
    in_background(app, move |shell| Ok(shell.desk.kept_with(&id)?)).await
}

/// Keeps one open chat, or all. `None` if it was cancelled.
#[tauri::command]
pub async fn keep(app: AppHandle, only: Option<Key>) -> Result<Option<Tally>, Failure> {
    in_background(app, move |shell| match shell.watched(|progress| shell.desk.keep(only, progress)) {
        Err(error) if error.kind == ErrorKind::Cancelled => Ok(None),
        added => Ok(Some(added?.into())),
    })
    .await
}

#[tauri::command]
pub async fn sources(app: AppHandle) -> Result<Vec<Source>, Failure> {
    let source = |source: chatsift_core::Source| Source {
        is_present: source.path.as_ref().is_none_or(|path| path.exists()),
        path: source.path.map(|path| path.display().to_string()),
    };
    in_background(app, move |shell| {
        let mut sources: Vec<_> = shell.desk.sources()?.into_iter().map(source).collect();
        // The command line can add one path with several filters.
        sources.dedup_by(|a, b| a.path == b.path);
        Ok(sources)
    })
    .await
}

#[tauri::command]
pub async fn refresh_sources(app: AppHandle) -> Result<Tally, Failure> {
    in_background(app, |shell| Ok(shell.desk.refresh()?.into())).await
}

#[tauri::command]
pub async fn forget_source(app: AppHandle, path: Option<String>) -> Result<(), Failure> {
    in_background(app, move |shell| {
        // The page has the path only as it is displayed, which differs if it is not Unicode.
        let mut known = shell.desk.sources()?.into_iter().filter_map(|source| source.path);
        let path = path.map(|shown| known.find(|it| it.display().to_string() == shown).unwrap_or(shown.into()));
        Ok(shell.desk.forget(path)?)
    })
    .await
}
