//! Where agents keep a chat, other than in one log: in a database, in files beside the log, and in its path.

mod rows;

use std::io::Read;

pub(super) use rows::{Row, each_row, has_table, keys, one_row};

use crate::input::StoredFile;
use crate::input::json::{Layout, Splitter, mend_surrogates};
use crate::readers::kit::{Context, json};
use crate::{Error, ErrorKind};

/// The first JSON value of a stream, within the limits of size and depth that [`json::parse`] relies on.
pub(super) fn framed(stream: impl Read) -> Result<String, Error> {
    let mut splitter = Splitter::new(stream, Layout::Values, &|_| true);
    let mut bytes = splitter.next_record().ok_or(ErrorKind::Damaged)??.to_vec();
    mend_surrogates(&mut bytes);
    String::from_utf8(bytes).map_err(|_| ErrorKind::NotUtf8.into())
}

pub(super) fn json_of(file: &StoredFile) -> Result<String, Error> {
    file.with_text(|text| framed(text))
}

/// What a file beside the chat's says of it. Without that file the chat is still whole, so any fault gives `None`.
pub(super) fn sidecar<T: serde::de::DeserializeOwned>(context: &Context<'_>, path: &str) -> Option<T> {
    json::parse(&json_of(&context.file.neighbour(path)?).ok()?).ok()
}

/// The text of a small file beside the chat's. Any fault gives `None`.
pub(super) fn sidecar_text(context: &Context<'_>, path: &str) -> Option<String> {
    const LONGEST: u64 = 1 << 20;
    let (file, mut whole) = (context.file.neighbour(path)?, String::new());
    file.with_text(|text| text.take(LONGEST).read_to_string(&mut whole).map_err(Error::reading)).ok()?;
    Some(whole)
}

/// The folders around a file, which often are all that names its chat, its project or its agent.
pub(super) struct Location(String);

impl Location {
    /// Empty for a paste or a pipe.
    pub fn of(context: &Context<'_>) -> Self {
        let file = &context.file.file;
        let absolute = file.disk_path().and_then(|path| std::path::absolute(path).ok());
        let folder = absolute.as_deref().and_then(std::path::Path::parent).map(|folder| folder.to_string_lossy());
        Self(folder.as_deref().unwrap_or(file.folder()).trim_end_matches('/').to_owned())
    }

    /// The folders' names, from the file's own outwards.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.rsplit(['/', std::path::MAIN_SEPARATOR])
    }

    /// `7` for `tasks` in `…/tasks/7/…`.
    pub fn name_inside(&self, outer: &str) -> Option<&str> {
        self.names().zip(self.names().skip(1)).find_map(|(inner, name)| (name == outer).then_some(inner))
    }

    /// `shop` for `chats` in `…/shop/chats/…`.
    pub fn name_around(&self, inner: &str) -> Option<&str> {
        self.names().skip_while(|name| *name != inner).nth(1)
    }

    /// The path of the folder around the file's own, if that has this name.
    pub fn path_around(&self, own: &str) -> Option<&str> {
        self.0.strip_suffix(own)?.strip_suffix(['/', std::path::MAIN_SEPARATOR])
    }
}

/// The path in a `file:` address, such as `c:/my shop` in `file:///c%3A/my%20shop`. Anything else stays as it is.
pub(super) fn path_of_address(address: &str) -> String {
    let Some(encoded) = address.strip_prefix("file://") else { return address.to_owned() };
    let path = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
    let starts_with_drive = matches!(path.as_bytes(), [b'/', _, b':', ..]);
    path[usize::from(starts_with_drive)..].to_owned()
}

/// The last part of a path of any system.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or(path)
}

/// A database or a log that was given by name holds many chats, so its sub-agents come out only when asked for.
/// Counts one that does not.
pub(super) fn skips_sub_agent(is_sub_agent: bool, context: &mut Context<'_>) -> bool {
    let skips = is_sub_agent && !context.wanted.sub_agents;
    context.notices.add(crate::NoticeKind::SubAgents, usize::from(skips));
    skips
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_address_becomes_a_path() {
        assert_eq!(path_of_address("file:///c%3A/my%20shop"), "c:/my shop");
        assert_eq!(path_of_address("file:///home/ann"), "/home/ann");
        assert_eq!(path_of_address("/home/100%25"), "/home/100%25");
    }
}
