//! A test that each folder of the core uses only those before it.

use std::path::Path;

const LAYERS: [&str; 12] = [
    "markdown", "model", "html", "input", "database", "readers", "choosing", "document", "writers", "library",
    "pipeline", "desk",
];
/// Only these fill trees from files. The folders between them work on trees alone.
const MAY_USE_READERS: [&str; 3] = ["readers", "pipeline", "desk"];

#[test]
fn no_folder_uses_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let exported = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let word = regex::Regex::new(r"\w+").unwrap();
    // Such as `crate::readers::Plan`, `crate::Saver` and `crate::{Error, Saver}`.
    let path = regex::Regex::new(r"crate::(\w+|\{[^;]*\})").unwrap();
    let mut faults = Vec::new();
    for (index, layer) in LAYERS.iter().enumerate() {
        // A later folder is reached by its name, or through a type that the crate's root exports from it.
        let mut later = LAYERS[index + 1..].to_vec();
        if !MAY_USE_READERS.contains(layer) {
            later.push("readers");
        }
        let is_later_export =
            |line: &&str| later.iter().any(|later| line.trim().starts_with(&format!("pub use {later}::")));
        let exports: Vec<_> = exported.split(';').filter(is_later_export).collect();
        let types = exports.iter().flat_map(|line| word.find_iter(line)).map(|name| name.as_str());
        later.extend(types.filter(|name| name.starts_with(char::is_uppercase)));

        let files = walkdir::WalkDir::new(source.join(layer)).into_iter().flatten();
        for file in files.filter(|file| file.file_name() != "tests.rs") {
            let text = std::fs::read_to_string(file.path()).unwrap_or_default();
            let without_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
            let code = without_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<String>();
            let used = path.find_iter(&code).flat_map(|used| word.find_iter(used.as_str()));
            let wrong = used.filter(|name| later.contains(&name.as_str()));
            faults.extend(wrong.map(|name| format!("{} uses {}", file.path().display(), name.as_str())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
