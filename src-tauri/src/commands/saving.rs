//! Getting chats out to files. A save answers `None` if it was cancelled.

use std::path::PathBuf;

use chatsift_core::desktop::{is_among, segment_file};
use chatsift_core::{Destination, Error, ErrorKind, Format, Notices, PictureFile, Redaction, Saver, Segment};
use tauri::AppHandle;

use crate::dialogs;
use crate::library::{Chosen, Piece};
use crate::shell::{Shell, in_background};
use crate::wire::{Choices, Failure, Key, SavedFiles, Scope};

/// How many chats in the scope would go out with a key or a password. The page asks before it saves or copies.
#[tauri::command]
pub async fn count_with_secrets(
    app: AppHandle,
    scope: Scope,
    format: Option<Format>,
    choices: Choices,
) -> Result<usize, Failure> {
    in_background(app, move |shell| {
        let chosen = Chosen::new(&shell.library, scope, &choices);
        Ok(if chosen.may_be_several() {
            shell.watched(|progress| chosen.count_with_secrets(format, progress))
        } else {
            // One chat can be copied while a read goes on, whose progress must stay.
            chosen.count_with_secrets(format, &chatsift_core::Progress::default())
        }?)
    })
    .await
}

#[tauri::command]
pub async fn save(
    app: AppHandle,
    scope: Scope,
    format: Format,
    choices: Choices,
    title: String,
) -> Result<Option<SavedFiles>, Failure> {
    in_background(app, move |shell| {
        let chosen = Chosen::new(&shell.library, scope, &choices);
        let stem = chosen.stem()?;
        let destination = if chosen.needs_folder(format) {
            dialogs::pick_folder(shell, &title).map(|path| Destination::Folder { path, replace: choices.replace })
        } else {
            dialogs::save_file(shell, &title, &stem, format.extension()).map(Destination::File)
        };
        let Some(destination) = destination else { return Ok(None) };
        let inputs = shell.library.input_paths();
        let saver = Saver::new(format, chosen.write_options.clone(), destination, inputs.iter().map(PathBuf::as_path))?;
        let write = || shell.watched(|progress| chosen.write(saver, progress));
        // Code files and tables are only a part of a chat.
        let saved = if format.needs_folder() { write() } else { chosen.marking_saved(write) }?;
        Ok(saved.and_then(|saved| Some(done(shell, saved.path?, saved.files, saved.notices))))
    })
    .await
}

/// Saves a code block, a table or a picture as a file of its own.
#[tauri::command]
pub async fn save_block(
    app: AppHandle,
    key: Key,
    index: usize,
    block: usize,
    choices: Choices,
    title: String,
) -> Result<Option<SavedFiles>, Failure> {
    in_background(app, move |shell| {
        let shown = shell.library.shown(key)?;
        let file = match shown.piece(index, block)? {
            Piece::Segment(Segment::Image { url, .. }) => shown.picture(&url).map(|file| (file.extension, file.bytes)),
            Piece::Segment(segment) => redacted_file(&segment, &choices.redaction()),
            _ => None,
        };
        let (extension, bytes) = file.ok_or(Failure::Gone)?;
        // The name may quote the message, so it is redacted too. The switches could leave nothing to name it by.
        let unswitched = Choices { dropped: Vec::new(), code_languages: Vec::new(), ..choices };
        let stem = Chosen::new(&shell.library, Scope::Message { key, index }, &unswitched).stem()?;
        save_one(shell, &title, &stem, extension, &bytes)
    })
    .await
}

/// The extension and the bytes of a code block's or a table's file.
pub(super) fn redacted_file(segment: &Segment<'_>, redaction: &Redaction) -> Option<(&'static str, Vec<u8>)> {
    let mut segment = segment.clone();
    match &mut segment {
        Segment::Code { text, .. } => *text = redaction.apply_to_text(text),
        Segment::Table { headers, rows } => {
            for cell in headers.iter_mut().chain(rows.iter_mut().flatten()) {
                *cell = redaction.apply_to_text(cell).into();
            }
        }
        _ => {}
    }
    segment_file(&segment)
}

/// The HTML writer's page, from which the window makes pictures.
#[tauri::command]
pub async fn page(app: AppHandle, scope: Scope, choices: Choices) -> Result<String, Failure> {
    in_background(app, move |shell| {
        let chosen = Chosen::new(&shell.library, scope, &choices);
        Ok(chatsift_core::to_html(&chosen.first()?, &chosen.write_options))
    })
    .await
}

/// `pictures` are `data:` URLs. Several go into a folder, under names that are free.
#[tauri::command]
pub async fn save_pictures(
    app: AppHandle,
    scope: Scope,
    choices: Choices,
    pictures: Vec<String>,
    title: String,
) -> Result<Option<SavedFiles>, Failure> {
    in_background(app, move |shell| {
        let stem = Chosen::new(&shell.library, scope, &choices).stem()?;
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
    if is_among(&path, &shell.library.input_paths().into_iter().collect()) {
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
