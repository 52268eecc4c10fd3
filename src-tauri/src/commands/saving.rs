//! Getting chats out: to files and to the clipboard. A save answers `None` if it was cancelled.

use std::path::PathBuf;

use chatsift_core::desktop::telling_stem;
use chatsift_core::{Destination, Error, ErrorKind, Format, Notices, PictureFile, Saver, Segment};
use tauri::AppHandle;

use super::write_options;
use crate::dialogs;
use crate::library::Chosen;
use crate::shell::{Shell, in_background};
use crate::wire::{Choices, Failure, Key, SavedFiles, Scope};

#[tauri::command]
pub async fn save(
    app: AppHandle,
    scope: Scope,
    format: Format,
    choices: Choices,
    title: String,
) -> Result<Option<SavedFiles>, Failure> {
    in_background(app, move |shell| {
        let chosen = Chosen::new(&shell.library, scope, choices)?;
        chosen.first()?;
        let destination = if format.needs_folder() || (chosen.branches.len() > 1 && !format.holds_many()) {
            dialogs::pick_folder(shell, &title).map(|path| Destination::Folder { path, replace: false })
        } else {
            dialogs::save_file(shell, &title, &chosen.stem(), format.extension()).map(Destination::File)
        };
        let Some(destination) = destination else { return Ok(None) };
        let mut options = write_options(&chosen.choices);
        options.name = Some("{date} {title}".to_owned());
        let saver = Saver::new(format, options, destination, shell.library.read().input_paths())?;
        let Some(saved) = shell.watched(|progress| chosen.write(saver, progress))? else { return Ok(None) };
        if chosen.message.is_none() && !format.needs_folder() {
            let mut library = shell.library.write();
            for (key, branch) in &chosen.branches {
                library.entry_mut(*key).into_iter().for_each(|entry| entry.mark_saved(branch.revision));
            }
        }
        Ok(saved.path.map(|path| done(shell, path, saved.files, saved.notices)))
    })
    .await
}

#[tauri::command]
pub async fn save_segment(
    app: AppHandle,
    key: Key,
    index: usize,
    segment: usize,
    title: String,
) -> Result<Option<SavedFiles>, Failure> {
    in_background(app, move |shell| {
        let version = shell.library.read().version(key)?;
        let segments = version.conversation.messages.get(index).ok_or(Failure::Gone)?.segments();
        let (extension, bytes) =
            segments.get(segment).and_then(chatsift_core::desktop::segment_file).ok_or(Failure::Gone)?;
        save_one(shell, &title, &format!("{} {index}", telling_stem(&version.conversation)), extension, &bytes)
    })
    .await
}

/// The HTML writer's page, from which the window makes a PDF or pictures.
#[tauri::command]
pub async fn page(app: AppHandle, scope: Scope, choices: Choices) -> Result<String, Failure> {
    in_background(app, move |shell| {
        let options = write_options(&choices);
        Ok(chatsift_core::to_html(&Chosen::new(&shell.library, scope, choices)?.first()?, &options))
    })
    .await
}

/// `pictures` are `data:` URLs. Several go into a folder, under names that are free.
#[tauri::command]
pub async fn save_pictures(
    app: AppHandle,
    scope: Scope,
    pictures: Vec<String>,
    title: String,
) -> Result<Option<SavedFiles>, Failure> {
    in_background(app, move |shell| {
        let stem = Chosen::new(&shell.library, scope, Choices::default())?.stem();
        let files: Option<Vec<_>> = pictures.iter().map(|url| PictureFile::from_data_url(url)).collect();
        let files = files.ok_or(Error::from(ErrorKind::Internal))?;
        if let [only] = &files[..] {
            return save_one(shell, &title, &stem, only.extension, &only.bytes);
        }
        let Some(folder) = dialogs::pick_folder(shell, &title) else { return Ok(None) };
        let free = (1..).map(|number| folder.join(format!("{stem} {number:03}.png"))).filter(|path| !path.exists());
        files.iter().zip(free).try_for_each(|(file, path)| chatsift_core::desktop::write_file(&path, &file.bytes))?;
        Ok(Some(done(shell, folder, files.len(), Notices::default())))
    })
    .await
}

fn save_one(
    shell: &Shell,
    title: &str,
    stem: &str,
    extension: &'static str,
    bytes: &[u8],
) -> Result<Option<SavedFiles>, Failure> {
    let Some(path) = dialogs::save_file(shell, title, stem, extension) else { return Ok(None) };
    if path.canonicalize().is_ok_and(|path| shell.library.read().input_paths().any(|input| input == path)) {
        return Err(Error::from(ErrorKind::OutputIsInput).in_file(path.display()).into());
    }
    chatsift_core::desktop::write_file(&path, bytes)?;
    Ok(Some(done(shell, path, 1, Notices::default())))
}

fn done(shell: &Shell, path: PathBuf, files: usize, notices: Notices) -> SavedFiles {
    let saved = SavedFiles { path: path.display().to_string(), files, notices };
    *shell.last_saved.lock() = Some(path);
    saved
}

#[tauri::command]
pub async fn copy_json(app: AppHandle, key: Key, choices: Choices) -> Result<(), Failure> {
    in_background(app, move |shell| {
        let options = write_options(&choices);
        let chosen = Chosen::new(&shell.library, Scope::Conversation { key }, choices)?.first()?;
        shell.clipboard.write(chatsift_core::to_json(&chosen, &options))
    })
    .await
}

/// Copies a message as Markdown, or one of its segments. Code and thinking come without their marks.
#[tauri::command]
pub async fn copy_message(app: AppHandle, key: Key, index: usize, segment: Option<usize>) -> Result<(), Failure> {
    in_background(app, move |shell| {
        let version = shell.library.read().version(key)?;
        let message = version.conversation.messages.get(index).ok_or(Failure::Gone)?;
        let text = match segment
            .map(|segment| message.segments().into_iter().nth(segment).ok_or(Failure::Gone))
            .transpose()?
        {
            None => message.content.clone(),
            Some(Segment::Code { text, .. } | Segment::Thinking { text }) => text,
            Some(segment) => segment.to_markdown(),
        };
        shell.clipboard.write(text)
    })
    .await
}
