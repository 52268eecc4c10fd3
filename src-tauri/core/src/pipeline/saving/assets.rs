//! Replaces the export's image pointers with copied files or `data:` URLs.

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{Subject, files};
use crate::markdown::segments;
use crate::model::Part;

use crate::{Error, Format, NoticeKind, Notices, Picture, PictureFile, Role, Segment};

/// The folder of pictures beside a saved file.
pub(super) struct Assets {
    stem: String,
    beside: PathBuf,
}

impl Assets {
    pub fn beside(file: &Path) -> Self {
        Self { stem: file.file_stem().unwrap_or_default().to_string_lossy().into_owned(), beside: file.to_owned() }
    }

    pub fn store(&self, subject: &mut Subject, format: Format, notices: &mut Notices) -> Result<(), Error> {
        replace(subject, notices, |picture| {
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

pub(super) fn point_beside(stem: &str, subject: &mut Subject) {
    let Ok(()) = replace::<Infallible>(subject, &mut Notices::default(), |file| Ok(relative_path(stem, file)));
}

pub(super) fn embed(subject: &mut Subject, notices: &mut Notices) {
    let Ok(()) = replace::<Infallible>(subject, notices, |picture| Ok(picture.to_data_url()));
}

fn replace<E>(
    subject: &mut Subject,
    notices: &mut Notices,
    mut new_url: impl FnMut(&PictureFile) -> Result<String, E>,
) -> Result<(), E> {
    let pictures = subject.pictures().to_vec();
    let pictures: HashMap<_, _> = pictures.iter().map(|picture| (picture.pointer(), picture)).collect();
    let mut address = |pointer: &str| {
        let Some(picture) = pictures.get(pointer) else { return Ok(None) };
        let file = picture.load();
        notices.add(NoticeKind::MissingImages, usize::from(file.is_none()));
        file.map(|file| new_url(&file)).transpose()
    };
    match subject {
        Subject::Branch(conversation) => conversation
            .messages
            .iter_mut()
            .try_for_each(|message| readdress(&mut message.content, message.role == Role::Assistant, &mut address)),
        Subject::Whole(tree) => {
            tree.nodes.iter_mut().flat_map(|node| &mut node.parts).try_for_each(|part| match part {
                Part::Picture { url, .. } => address(url).map(|new| new.into_iter().for_each(|new| *url = new)),
                Part::Text(text) => readdress(text, false, &mut address),
                _ => Ok(()),
            })
        }
    }
}

/// Gives each image in some Markdown the address that `address` has for it, if any.
fn readdress<E>(
    text: &mut String,
    is_reply: bool,
    address: &mut impl FnMut(&str) -> Result<Option<String>, E>,
) -> Result<(), E> {
    let mut changed = String::new();
    let mut copied = 0;
    for piece in segments::split(text, is_reply) {
        let Segment::Image { url, alt, caption } = piece.segment else { continue };
        let Some(url) = address(&url)? else { continue };
        changed.push_str(&text[copied..piece.source.start]);
        changed.push_str(&Segment::Image { url, alt, caption }.to_markdown());
        copied = piece.source.end;
    }
    if copied > 0 {
        *text = changed + &text[copied..];
    }
    Ok(())
}

impl Subject {
    pub(super) fn pictures(&self) -> &[Picture] {
        match self {
            Self::Branch(conversation) => &conversation.pictures,
            Self::Whole(tree) => &tree.pictures,
        }
    }
}
