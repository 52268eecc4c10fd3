//! Getting chats out to files. A save answers `None` if it was cancelled.

use std::path::PathBuf;

use chatsift_core::programs::{Exposure, Failure, Key, Piece, Scope, check_replaceable, segment_file, write_file};
use chatsift_core::{Chats, Destination, Error, ErrorKind, Format, NoticeKind, PictureFile, Redaction, Segment};
use tauri::AppHandle;

use crate::chosen::Chosen;
use crate::dialogs;
use crate::shell::{Shell, in_background};
use crate::wire::{Choices, SavedFiles};

/// What the chats in the scope hold that their owner may not want to pass on. The page shows it before they go out.
#[tauri::command]
pub async fn exposure(
    app: AppHandle,
    scope: Scope,
    format: Option<Format>,
    choices: Choices,
) -> Result<Exposure, Failure> {
    in_background(app, move |shell| {
        let mut chosen = Chosen::new(&shell.desk, scope, &choices)?;
        let exposure = if chosen.may_be_several() && matches!(chosen.scope, Scope::Ticked { .. }) {
            shell.watched(|progress| {
                chosen.chats.options.progress = progress.clone();
                chosen.chats.exposure(format)
            })
        } else {
            // One chat can be copied during a read, and must not take over that read's progress bar.
            chosen.chats.exposure(format)
        };
        Ok(Exposure { unticked_messages: shell.desk.unticked_messages(&chosen.scope)?, ..exposure })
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
        let chosen = Chosen::new(&shell.desk, scope, &choices)?;
        // The file's name may quote a secret that the document will not have.
        let mut chosen = if format.is_for_others() { chosen.for_others() } else { chosen };
        let stem = chosen.stem()?;
        let destination = if chosen.needs_folder(format) {
            dialogs::pick_folder(shell, &title).map(|path| chosen.folder(path, choices.replace))
        } else {
            // If the file exists, the dialog has already asked whether to replace it.
            dialogs::save_file(shell, &title, &stem, format.extension()).map(Destination::Replacing)
        };
        let Some(destination) = destination else { return Ok(None) };
        let Chosen { scope, mut chats, options } = chosen;
        let write = || {
            let (saved, account) = shell.watched(|progress| {
                chats.options.progress = progress.clone();
                chats.save(format, options, destination)
            });
            let saved = saved?;
            account.errors.first().cloned().map_or(Ok((saved, account)), Err)
        };
        // Code files and tables are only a part of a chat, so after them it still counts as unsaved.
        let written = if format.needs_folder() { write() } else { shell.desk.marking_saved(&scope, write) };
        let (saved, account) = match written {
            Err(error) if error.kind == ErrorKind::Cancelled => return Ok(None),
            written => written?,
        };
        let held_back = [NoticeKind::PrivateMessages, NoticeKind::Uploads, NoticeKind::NothingRedacted];
        let mut notices: Vec<_> =
            account.notices().iter().filter(|notice| held_back.contains(&notice.kind)).cloned().collect();
        notices.extend(saved.notices.iter().cloned());
        let already_there = [
            NoticeKind::UnchangedFiles,
            NoticeKind::OlderCopies,
            NoticeKind::EditedFiles,
            NoticeKind::KeptInDatabase,
            NoticeKind::RemovedChats,
        ];
        let found: usize = notices.iter().filter(|it| already_there.contains(&it.kind)).map(|it| it.count).sum();
        let passed_over = scope.keys().len().saturating_sub(saved.conversations + found);
        let unticked = if matches!(scope, Scope::Ticked { .. }) { shell.desk.unticked_messages(&scope)? } else { 0 };
        Ok(saved.path.map(|path| SavedFiles { notices, passed_over, unticked, ..done(shell, path, saved.files) }))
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
        let shown = shell.desk.shown(key)?;
        let file = match shown.piece(index, block)? {
            Piece::Segment(Segment::Image { url, .. }) => shown.picture(&url).map(|file| (file.extension, file.bytes)),
            Piece::Segment(segment) => redacted_file(&segment, &shown.informed(choices.redaction())),
            _ => None,
        };
        let (extension, bytes) = file.ok_or(Failure::Gone)?;
        // The file's name may quote the message, so the redactions apply. The switches do not, since they could leave
        // no words to name it by.
        let unswitched = Choices { dropped: Vec::new(), code_languages: Vec::new(), ..choices };
        let stem = Chosen::new(&shell.desk, Scope::Message { key, index }, &unswitched)?.for_others().stem()?;
        save_one(shell, &title, &stem, extension, &bytes)
    })
    .await
}

/// Saves the last version of a file that an agent changed. `path` only says which; the dialog says where.
#[tauri::command]
pub async fn save_changed_file(
    app: AppHandle,
    key: Key,
    path: String,
    choices: Choices,
    title: String,
) -> Result<Option<SavedFiles>, Failure> {
    in_background(app, move |shell| {
        // A file needs all its edits, whatever is ticked or switched off.
        let mut chats = Chats::from(vec![shell.desk.shown(key)?.branch()]);
        (chats.options.tools, chats.choice.redaction) = (true, choices.redaction());
        let (name, text) = chats.changed_file(&path)?;
        save_one(shell, &title, &name, "", text.as_bytes())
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
        let Chosen { chats, mut options, .. } = Chosen::new(&shell.desk, scope, &choices)?.for_others();
        options.images = chatsift_core::Images::Embed;
        Ok(chats.as_text(Format::Html, &options)?)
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
        let stem = Chosen::new(&shell.desk, scope, &choices)?.for_others().stem()?;
        let files: Option<Vec<_>> = pictures.iter().map(|url| PictureFile::from_data_url(url)).collect();
        let files = files.ok_or(Error::from(ErrorKind::Internal))?;
        if let [only] = &files[..] {
            return save_one(shell, &title, &stem, only.extension, &only.bytes);
        }
        let Some(folder) = dialogs::pick_folder(shell, &title) else { return Ok(None) };
        let free = (1..).map(|number| folder.join(format!("{stem} {number:03}.png"))).filter(|path| !path.exists());
        files.iter().zip(free).try_for_each(|(file, path)| write_file(&path, &file.bytes))?;
        Ok(Some(done(shell, folder, files.len())))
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
    check_replaceable(&path, &shell.desk.input_paths().into_iter().collect())?;
    write_file(&path, bytes)?;
    Ok(Some(done(shell, path, 1)))
}

fn done(shell: &Shell, path: PathBuf, files: usize) -> SavedFiles {
    let saved =
        SavedFiles { path: path.display().to_string(), files, passed_over: 0, unticked: 0, notices: Vec::new() };
    *shell.last_saved.lock() = Some(path);
    saved
}
