//! The Python package, with the module that Cargo has built, beside Python's `json.load`.

use std::path::Path;
use std::{fs, io};

use chatsift_tests::built;

use crate::exports::{self, Service};
use crate::timing::{compare, heading, json_load};

const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../src-tauri/python/chatsift");

pub fn measure(folder: &Path) -> io::Result<()> {
    // Python finds a package in the folder where it runs.
    let package = folder.join("chatsift");
    fs::create_dir(&package)?;
    for file in fs::read_dir(PACKAGE)? {
        let file = file?;
        if file.file_type()?.is_file() {
            fs::copy(file.path(), package.join(file.file_name()))?;
        }
    }
    fs::copy(built("chatsift").with_file_name("libchatsift_python.so"), package.join("_native.abi3.so"))?;

    heading("Python", "`json.load`");
    for megabytes in [10, 100] {
        exports::file(&folder.join("chatgpt.json"), Service::ChatGpt, megabytes)?;
        for function in ["read", "trees"] {
            let script = format!("import chatsift\nfor chat in chatsift.{function}('chatgpt.json'): pass");
            let name = format!("`{function}` of {megabytes} MB");
            compare(folder, &name, &["python3", "-c", &script], &json_load("chatgpt.json"))?;
        }
    }
    Ok(())
}
