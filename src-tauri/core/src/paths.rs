//! Paths in the forms that comparing them, and Windows, call for.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::path::{self, Component, Path, PathBuf, Prefix};

/// Windows' limit is 260, and a temporary file's name or SQLite's `-journal` must still fit.
const LONG_BYTES: usize = 230;

/// The absolute path, for libraries that hand it to the system as it is. Windows takes a long one only if it starts
/// with `\\?\`, and SQLite would take a relative one that starts with `file:` for a URI.
pub(crate) fn full(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let path = path::absolute(&path).unwrap_or(path);
    let mut rest = path.components();
    let mut long = OsString::from(r"\\?\");
    match rest.next() {
        Some(Component::Prefix(start)) if path.as_os_str().len() > LONG_BYTES => match start.kind() {
            Prefix::Disk(_) => long.push(start.as_os_str()),
            Prefix::UNC(server, share) => long.push(Path::new("UNC").join(server).join(share)),
            _ => return path,
        },
        _ => return path,
    }
    long.push(rest.as_path());
    long.into()
}

/// The one path of a file that exists, however it is spelt.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    // Windows cannot tell it on some drives, such as RAM disks. Their files must be known too.
    path.canonicalize().or_else(|error| if cfg!(windows) && path.exists() { Ok(full(path)) } else { Err(error) })
}

/// A path as errors and trees name their file: with `/` on every system.
pub(crate) fn with_slashes(path: &Path) -> String {
    let name = path.to_string_lossy();
    if cfg!(windows) { name.replace('\\', "/") } else { name.into_owned() }
}

/// Whether a path that is joined to a folder stays inside that.
pub(crate) fn stays_in_folder(path: &str) -> bool {
    Path::new(path).components().all(|step| matches!(step, Component::Normal(_)))
}

/// Whether writing to `path` would replace one of some canonical paths.
pub fn is_among(path: &Path, paths: &HashSet<PathBuf>) -> bool {
    // `missing/../a.json` cannot be resolved until the missing folder is made.
    let mut resolved = PathBuf::from(".");
    for component in path.components() {
        if component != Component::ParentDir || resolved.exists() || !resolved.pop() {
            resolved.push(component);
        }
    }
    canonical(&resolved).is_ok_and(|path| paths.contains(&path))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::{full, stays_in_folder};

    #[test]
    fn a_path_cannot_lead_out_of_its_folder() {
        assert!(stays_in_folder("chats.assets/bed.png"));
        assert!(!stays_in_folder("chats.assets/../../bed.png"));
        assert_eq!(stays_in_folder(r"chats.assets/a\..\..\..\bed.png"), !cfg!(windows));
    }

    #[test]
    fn a_name_like_a_uri_stays_a_file() {
        assert!(!full(Path::new("file:a.sqlite")).as_os_str().as_encoded_bytes().starts_with(b"file:"));
    }

    #[cfg(windows)]
    #[test]
    fn only_a_long_path_gets_the_prefix() {
        let name = "a".repeat(250);
        let full = |path: &str| full(Path::new(path)).into_os_string();
        assert_eq!(full("C:/b/../c"), r"C:\c");
        assert_eq!(full(&format!("C:/b/../{name}")), *format!(r"\\?\C:\{name}"));
        assert_eq!(full(&format!(r"\\server\share\{name}")), *format!(r"\\?\UNC\server\share\{name}"));
        assert_eq!(full(&format!(r"\\?\C:\{name}")), *format!(r"\\?\C:\{name}"));
    }
}
