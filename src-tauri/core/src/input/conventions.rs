//! What the readers know of the files in an export, and tell this module.

use super::StoredFile;
use crate::Error;

/// What a file in a folder or an archive is for, as far as its name and its place show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Nothing shows it, so content decides.
    Unknown,
    /// One of the files over which an export spreads its conversations.
    Shard,
    /// Another file of an export. It holds chats in a known format, or none.
    PartOfExport,
    /// Lists an export's shards.
    Manifest,
    /// An account's data. It is counted, and never opened.
    Private,
    /// Named like an account's data, as a chat may be. It is counted, unless its content is certain.
    LikelyPrivate,
    /// Such as a PDF that belongs to no export. It is counted, unless its content is certain.
    Document,
    /// It belongs to a chat, and is opened only as a picture.
    Upload,
    /// Named like a picture or an upload, as a chat may be. It is taken for one, unless its content is certain.
    LikelyUpload,
    /// An archive of uploads.
    Uploads,
}

pub(crate) struct Conventions {
    /// The purpose of each of the files of one folder or archive, whose own name is given. It opens none of them.
    pub purposes: fn(&str, &[StoredFile]) -> Vec<Purpose>,
    /// Whether a file's content shows a chat beyond doubt, whatever its name.
    pub is_certainly_chat: fn(&StoredFile) -> bool,
    /// An error for each file that a manifest lists, and that is not among the others.
    pub missing_files: fn(&StoredFile, &[StoredFile]) -> Vec<Error>,
    /// The part of a file's path by which a chat refers to it.
    pub picture_name: fn(&str) -> &str,
}
