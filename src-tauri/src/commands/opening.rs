//! Getting chats in.

use chatsift_core::programs::{Failure, Material, Opened, Summary};
use chatsift_core::{Input, ReadOptions, Reader};
use tauri::{AppHandle, Manager};

use crate::clipboard::Pasted;
use crate::dialogs;
use crate::shell::{Shell, in_background};
use crate::wire::Opening;

const SAMPLE: &str = include_str!("sample.md");

/// `None` if there was nothing to open, as after a cancelled dialog.
#[tauri::command]
pub async fn open(app: AppHandle, opening: Opening) -> Result<Option<Opened>, Failure> {
    in_background(app, move |shell| {
        let mut options = ReadOptions::default();
        let opened = if let Opening::Again { reader, labels } = &opening {
            options.labels = labels.clone();
            options.reader = reader.as_deref().and_then(Reader::by_id);
            shell.watched(|progress| {
                options.progress = progress.clone();
                shell.desk.read_again(&options)
            })?
        } else {
            let Some(material) = material(shell, opening)? else { return Ok(None) };
            Some(shell.watched(|progress| {
                options.progress = progress.clone();
                shell.desk.read(material, &options)
            })?)
        };
        // The first search would otherwise wait for all of this.
        let app = shell.app.clone();
        std::thread::spawn(move || app.state::<Shell>().desk.index_open_chats());
        Ok(opened)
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
        Opening::Sample { name } => return Ok(Some(Material::Sample(Input::text(name, SAMPLE)))),
        Opening::Agents => return Ok(Some(Material::Agents)),
    };
    Ok((!paths.is_empty()).then_some(Material::Paths(paths)))
}

#[tauri::command]
pub async fn summary(app: AppHandle) -> Result<Summary, Failure> {
    in_background(app, |shell| Ok(shell.desk.summary(shell.lists_sub_agents())?)).await
}

#[tauri::command]
pub async fn clear(app: AppHandle) -> Result<(), Failure> {
    in_background(app, |shell| {
        shell.desk.clear()?;
        *shell.json.lock() = Default::default();
        Ok(())
    })
    .await
}
