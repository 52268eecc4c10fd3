//! A chat's artifacts and written files, each under its own path below the chat's folder.

use sanitize_filename::Options;

use super::Written;
use crate::model::Tree;
use crate::{NoticeKind, Notices};

/// These leave room for a number, and for the folder above, within what systems allow.
const NAME_BYTES: usize = 200;
const PATH_BYTES: usize = 600;

pub(super) fn write(tree: &Tree, notices: &mut Notices) -> Vec<Written> {
    let files = tree.files(tree.current);
    notices.add(NoticeKind::UnknownFiles, files.values().filter(|text| text.is_none()).count());
    let files: Vec<_> = files.into_iter().filter_map(|(path, text)| Some((safe_path(&path), text?))).collect();
    let folders = files.iter().flat_map(|(path, _)| path.match_indices('/').map(|(end, _)| path[..end].to_lowercase()));
    let folders: std::collections::HashSet<_> = folders.collect();
    let written = |(mut path, text): (String, String)| {
        if folders.contains(&path.to_lowercase()) {
            path += " (file)";
        }
        let has_stem =
            |(stem, extension): &(&str, &str)| !stem.is_empty() && !stem.ends_with('/') && !extension.contains('/');
        let (stem, extension) = path.rsplit_once('.').filter(has_stem).unwrap_or((&path, ""));
        Written { suffix: format!("/{stem}"), extension: extension.to_owned().into(), bytes: text.into_bytes() }
    };
    files.into_iter().map(written).collect()
}

/// A relative path that is allowed on every system, and cannot lead out of its folder.
pub(crate) fn safe_path(path: &str) -> String {
    let safe = |name: &str| {
        let name = &name[..name.floor_char_boundary(NAME_BYTES)];
        // Git would obey the settings and hooks in such a folder.
        if name.eq_ignore_ascii_case(".git") {
            return "_git".to_owned();
        }
        sanitize_filename::sanitize_with_options(name, Options { windows: true, truncate: false, replacement: "_" })
    };
    let mut bytes = 0;
    let names = path.rsplit('/').filter(|name| !name.is_empty()).map(safe).take_while(|name| {
        bytes += name.len() + 1;
        bytes <= PATH_BYTES
    });
    names.reduce(|below, name| format!("{name}/{below}")).unwrap_or_else(|| "file".to_owned())
}

#[cfg(test)]
mod tests {
    use super::safe_path;

    #[test]
    fn a_path_stays_inside_its_folder_and_keeps_its_dots() {
        assert_eq!(safe_path("/etc/app/.env"), "etc/app/.env");
        assert_eq!(safe_path("C:/../.GIT/con"), "C_/_/_git/_");
        assert_eq!(safe_path("/"), "file");
        assert!(safe_path(&"deep/".repeat(900)).len() <= 600);
    }
}
