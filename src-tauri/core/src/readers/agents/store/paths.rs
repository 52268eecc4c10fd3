//! What paths tell: a file's own, and those that a chat names.

use crate::readers::kit::Context;

/// The folders around a file, which often are all that names its chat, its project or its agent.
pub(crate) struct Location(String);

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
pub(crate) fn path_of_address(address: &str) -> String {
    let Some(encoded) = address.strip_prefix("file://") else { return address.to_owned() };
    let path = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
    let starts_with_drive = matches!(path.as_bytes(), [b'/', _, b':', ..]);
    path[usize::from(starts_with_drive)..].to_owned()
}

/// The last part of a path of any system.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or(path)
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
