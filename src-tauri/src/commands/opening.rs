//! Getting chats in.

use chatsift_core::Reader;
use tauri::AppHandle;

use crate::clipboard::Pasted;
use crate::dialogs;
use crate::library::{self, Material};
use crate::shell::{Shell, in_background};
use crate::wire::{Failure, Opened, Opening, Summary};

const SAMPLE: &str = include_str!("sample.md");

/// `None` if there was nothing to open, as after a cancelled dialog.
#[tauri::command]
pub async fn open(app: AppHandle, opening: Opening) -> Result<Option<Opened>, Failure> {
    in_background(app, move |shell| {
        if let Opening::Again { reader } = &opening {
            let reader = reader.as_deref().and_then(Reader::by_id);
            return Ok(shell.watched(|progress| library::read_again(&shell.library, reader, progress)));
        }
        let read = |material| shell.watched(|progress| library::read(&shell.library, material, None, progress));
        Ok(material(shell, opening)?.map(read))
    })
    .await
}

fn material(shell: &Shell, opening: Opening) -> Result<Option<Material>, Failure> {
    let paths = match opening {
        Opening::Files { name } => dialogs::pick_files(shell, &name).unwrap_or_default(),
        Opening::Folder { name } => dialogs::pick_folder(shell, &name).into_iter().collect(),
        Opening::Waiting | Opening::Again { .. } => std::mem::take(&mut *shell.waiting_paths.lock()),
        Opening::Clipboard { name } => match shell.clipboard.read()? {
            Pasted::Files(paths) => paths,
            Pasted::Text { text, html } => return Ok(Some(Material::paste(&name, &text, &html))),
        },
        Opening::Dragged { name, text, html } => return Ok(Some(Material::paste(&name, &text, &html))),
        Opening::Sample { name } => return Ok(Some(Material::paste(&name, SAMPLE, ""))),
    };
    Ok((!paths.is_empty()).then_some(Material::Paths(paths)))
}

#[tauri::command]
pub async fn summary(app: AppHandle) -> Result<Summary, Failure> {
    in_background(app, |shell| Ok(shell.library.read().summary())).await
}

#[tauri::command]
pub async fn clear(app: AppHandle) -> Result<(), Failure> {
    in_background(app, |shell| {
        shell.library.write().clear();
        *shell.json.lock() = Default::default();
        Ok(())
    })
    .await
}
