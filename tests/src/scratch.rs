//! An empty folder to run `chatsift` in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::{Run, built, fixtures};

pub struct Scratch(TempDir);

impl Default for Scratch {
    fn default() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }
}

impl Scratch {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a line of shell, in which `chatsift` is the built program and `$FIXTURES` the folder of fixtures.
    pub fn run(&self, line: &str) -> Run {
        let mut shell = Command::new("bash");
        shell.args(["-c", &format!("chatsift() {{ \"$PROGRAM\" \"$@\"; }}; {line}")]).current_dir(self.0.path());
        shell.env("PROGRAM", built("chatsift")).env("FIXTURES", fixtures::path(""));
        shell.env("TOUR", fixtures::path("tour.json")).output().expect("bash runs").into()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).expect("a file can be written");
    }

    /// The names in one of its folders.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let name = |path: PathBuf| Some(path.file_name()?.to_string_lossy().into_owned());
        fixtures::entries(&self.path(folder)).into_iter().filter_map(name).collect()
    }
}

/// A zip of these files.
pub fn zipped(files: &[(&str, &[u8])], method: zip::CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).expect("an entry");
        zip.write_all(bytes).expect("an entry's bytes");
    }
    zip.finish().expect("a zip").into_inner()
}
