//! Replaces the export's image pointers with copied files or `data:` URLs.

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::files;
use crate::{Conversation, Error, Format, NoticeKind, Notices, PictureFile, Segment, segments};

/// The folder of pictures beside a saved file.
pub(super) struct Assets {
    stem: String,
    beside: PathBuf,
}

impl Assets {
    pub fn beside(file: &Path) -> Self {
        Self { stem: file.file_stem().unwrap_or_default().to_string_lossy().into_owned(), beside: file.to_owned() }
    }

    pub fn store(&self, conversation: &mut Conversation, format: Format, notices: &mut Notices) -> Result<(), Error> {
        replace(conversation, notices, |picture| {
            let url = relative_path(&self.stem, picture);
            let path = self.beside.with_file_name(&url);
            if !path.exists() {
                files::write_one_of_many(&path, &picture.bytes)?;
            }
            // A program opens the path; a Markdown viewer takes it for a URL.
            Ok(if format == Format::Md { url.replace('%', "%25").replace('#', "%23").replace('?', "%3F") } else { url })
        })
    }
}

/// A picture is named by its bytes: an export's own name never decides where a file goes, and saving again adds
/// no copies.
fn relative_path(stem: &str, picture: &PictureFile) -> String {
    let hash: String = Sha256::digest(&picture.bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{stem}.assets/{hash}.{}", picture.extension)
}

pub(super) fn point_beside(stem: &str, conversation: &mut Conversation) {
    let Ok(()) = replace::<Infallible>(conversation, &mut Notices::default(), |file| Ok(relative_path(stem, file)));
}

pub(super) fn embed(conversation: &mut Conversation, notices: &mut Notices) {
    let Ok(()) = replace::<Infallible>(conversation, notices, |picture| Ok(picture.to_data_url()));
}

fn replace<E>(
    conversation: &mut Conversation,
    notices: &mut Notices,
    mut new_url: impl FnMut(&PictureFile) -> Result<String, E>,
) -> Result<(), E> {
    if conversation.pictures.is_empty() {
        return Ok(());
    }
    let pictures: HashMap<_, _> = conversation.pictures.iter().map(|picture| (picture.pointer(), picture)).collect();
    for message in &mut conversation.messages {
        let mut content = String::new();
        let mut copied = 0;
        for piece in segments::split(message.role, &message.content) {
            let Segment::Image { url, alt, caption } = piece.segment else { continue };
            let Some(picture) = pictures.get(url.as_str()) else { continue };
            let Some(file) = picture.load() else {
                notices.add(NoticeKind::MissingImages, 1);
                continue;
            };
            content.push_str(&message.content[copied..piece.source.start]);
            content.push_str(&Segment::Image { url: new_url(&file)?, alt, caption }.to_markdown());
            copied = piece.source.end;
        }
        if copied > 0 {
            message.content = content + &message.content[copied..];
        }
    }
    Ok(())
}
