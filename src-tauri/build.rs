//! Builds the page that the program embeds, so that `cargo install` needs no built files in git.

use std::fs;
use std::path::Path;
use std::process::Command;

const UI: &str = "../ui";
const SOURCES: [&str; 7] = [
    "../ui/src",
    "../ui/index.html",
    "../ui/package-lock.json",
    "../ui/vite.config.js",
    "../icons/icon.svg",
    "core/src/document/segments.css",
    "core/src/writers/page.css",
];

fn main() {
    for source in SOURCES {
        println!("cargo:rerun-if-changed={source}");
    }
    let modified = |name| fs::metadata(Path::new(UI).join(name)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&["ci", "--include=dev"]);
    }
    npm(&["run", "build"]);
    tauri_build::build();
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir(UI).status();
    assert!(
        status.is_ok_and(|status| status.success()),
        "`npm {}` failed in ui/; the window needs Node.js 20.19 or a later 20, or 22.12 or later",
        arguments.join(" ")
    );
}
