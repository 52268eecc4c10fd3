//! Replaces the export's image pointers with copied files or `data:` URLs.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::files;
use crate::markdown::segments;
use crate::model::{Part, Speaker, Tree};
use crate::{Conversation, Error, Format, NoticeKind, Notices, Picture, PictureFile, Role, Segment};

const NAME_DIGITS: usize = 16;

/// The folder of pictures beside a saved file.
pub(super) struct Assets {
    stem: String,
    beside: PathBuf,
}

impl Assets {
    pub fn beside(file: &Path) -> Self {
        Self { stem: file.file_stem().unwrap_or_default().to_string_lossy().into_owned(), beside: file.to_owned() }
    }

    /// The pictures that it has.
    pub fn contents(&self) -> Vec<PathBuf> {
        fs::read_dir(self.folder()).into_iter().flatten().flatten().map(|picture| picture.path()).collect()
    }

    /// Takes back what was stored for a file that turned out to be another chat's.
    pub fn remove_all_but(&self, kept: &[PathBuf]) {
        // What cannot be removed does no harm.
        self.contents()
            .iter()
            .filter(|picture| !kept.contains(picture))
            .for_each(|picture| _ = fs::remove_file(picture));
        let _ = fs::remove_dir(self.folder());
    }

    fn folder(&self) -> PathBuf {
        self.beside.with_file_name(format!("{}.assets", self.stem))
    }

    pub fn store(&self, tree: &mut Tree, format: Format, notices: &mut Notices) -> Result<(), Error> {
        replace(tree, notices, |picture| {
            let url = relative_path(&self.stem, picture);
            let path = self.beside.with_file_name(&url);
            if !path.exists() {
                files::write_if_new(&path, &picture.bytes)?;
            }
            // A program opens the path; a Markdown viewer takes it for a URL.
            Ok(if matches!(format, Format::Md | Format::Obsidian) {
                url.replace('%', "%25").replace('#', "%23").replace('?', "%3F")
            } else {
                url
            })
        })
    }
}

/// A picture is named by its bytes: an export's own name never decides where a file goes, and saving again adds
/// no copies.
fn relative_path(stem: &str, picture: &PictureFile) -> String {
    format!("{stem}.assets/{}.{}", &sha256(&picture.bytes)[..NAME_DIGITS], picture.extension)
}

/// In hexadecimal digits.
pub(super) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn point_beside(stem: &str, tree: &mut Tree) {
    let Ok(()) = replace::<Infallible>(tree, &mut Notices::default(), |file| Ok(relative_path(stem, file)));
}

pub(super) fn embed(tree: &mut Tree, notices: &mut Notices) {
    let Ok(()) = replace::<Infallible>(tree, notices, |picture| Ok(picture.to_data_url()));
}

pub(super) fn embed_in_markdown(conversation: &mut Conversation) {
    let Conversation { pictures, messages, .. } = conversation;
    let file = |pointer: &str| pictures.iter().find(|picture| picture.pointer() == pointer)?.load();
    for message in messages {
        let mut address = |pointer: &str| Ok(file(pointer).map(|file| file.to_data_url()));
        let Ok(()) = readdress::<Infallible>(&mut message.content, message.role == Role::Assistant, &mut address);
    }
}

/// How many images point to a file that the export lacks.
pub(super) fn count_missing(tree: &mut Tree) -> usize {
    let mut missing = 0;
    let Ok(()) = each_picture::<Infallible>(tree, |picture| {
        missing += usize::from(!picture.exists());
        Ok(None)
    });
    missing
}

/// Whether a file with these bytes points into a folder of pictures that is gone.
pub(super) fn are_missing(file: &Path, bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b".assets/").is_some() && !Assets::beside(file).folder().exists()
}

/// Puts the pictures of a file that has moved in the place of their new copies, so that they keep their permissions.
pub(super) fn move_along(old_file: &Path, new_file: &Path) {
    let [old, new] = [old_file, new_file].map(|file| Assets::beside(file).folder());
    // The same chat in another format has the same folder.
    let is_shared = Format::ALL.iter().any(|format| old_file.with_extension(format.extension()).exists());
    // What cannot be moved does no harm.
    for picture in fs::read_dir(&old).into_iter().flatten().flatten() {
        let copy = new.join(picture.file_name());
        if !is_shared && copy.exists() {
            _ = fs::rename(picture.path(), copy);
        }
    }
    _ = fs::metadata(&old).and_then(|folder| fs::set_permissions(&new, folder.permissions()));
    _ = fs::remove_dir(old);
}

fn replace<E>(
    tree: &mut Tree,
    notices: &mut Notices,
    mut new_url: impl FnMut(&PictureFile) -> Result<String, E>,
) -> Result<(), E> {
    each_picture(tree, |picture| {
        let file = picture.load();
        notices.add(NoticeKind::MissingImages, usize::from(file.is_none()));
        file.map(|file| new_url(&file)).transpose()
    })
}

/// Visits each image that points into the export, and gives it the address that `visit` returns, if any.
fn each_picture<E>(tree: &mut Tree, mut visit: impl FnMut(&Picture) -> Result<Option<String>, E>) -> Result<(), E> {
    if tree.pictures.is_empty() {
        return Ok(());
    }
    let pictures: HashMap<_, _> = tree.pictures.iter().map(|picture| (picture.pointer(), picture)).collect();
    let mut address = |pointer: &str| pictures.get(pointer).map_or(Ok(None), |picture| visit(picture));
    for node in &mut tree.nodes {
        for part in &mut node.parts {
            match part {
                Part::Picture { url, .. } => address(url)?.into_iter().for_each(|new| *url = new),
                Part::Text(text) | Part::Thinking(text) | Part::Attachment { text, .. } => {
                    readdress(text, node.speaker == Speaker::Assistant, &mut address)?;
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// Gives each image in some Markdown the address that `address` has for it, if any.
fn readdress<E>(
    text: &mut String,
    is_reply: bool,
    address: &mut impl FnMut(&str) -> Result<Option<String>, E>,
) -> Result<(), E> {
    if !segments::may_have_image(text) {
        return Ok(());
    }
    let mut changed = String::new();
    let mut copied = 0;
    for (place, image) in segments::images(text, is_reply) {
        let Segment::Image { url, alt, caption } = image else { continue };
        let Some(url) = address(&url)? else { continue };
        changed.push_str(&text[copied..place.start]);
        changed.push_str(&Segment::Image { url, alt, caption }.to_markdown());
        copied = place.end;
    }
    if copied > 0 {
        *text = changed + &text[copied..];
    }
    Ok(())
}
