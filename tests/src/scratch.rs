//! An empty folder to run `chatsift` in.

use std::ffi::OsStr;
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

    /// The built program in this folder, which is also its home and holds its library. The arguments are split as a
    /// shell would split them, and `$FIXTURES` and `$TOUR` stand for those paths.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.in_folder(built("chatsift"));
        let [folder, tour] = ["", "tour.json"].map(|name| fixtures::path(name).to_string_lossy().into_owned());
        let words = shlex::split(arguments).expect("quotes that close");
        command.args(words.iter().map(|word| word.replace("$FIXTURES", &folder).replace("$TOUR", &tour)));
        command
    }

    /// Runs [`Self::command`] to its end.
    pub fn chatsift(&self, arguments: &str) -> Run {
        self.command(arguments).output().expect("chatsift runs").into()
    }

    fn in_folder(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        // The variables that move agents' folders must not lead a test to its developer's own chats.
        let needed = ["PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "TMP"];
        command.env_clear().envs(needed.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.current_dir(self.0.path()).env("CHATSIFT_LIBRARY", self.path("library.sqlite"));
        command.env("HOME", self.0.path()).env("USERPROFILE", self.0.path());
        command
    }

    /// Runs a line of shell, in which `chatsift` is the built program and `$FIXTURES` the folder of fixtures.
    #[cfg(unix)]
    pub fn run(&self, line: &str) -> Run {
        let mut shell = self.in_folder("bash");
        shell.args(["-c", &format!("chatsift() {{ \"$PROGRAM\" \"$@\"; }}; {line}")]);
        shell.env("PROGRAM", built("chatsift")).env("FIXTURES", fixtures::path(""));
        shell.env("TOUR", fixtures::path("tour.json")).output().expect("bash runs").into()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        path.parent().map(fs::create_dir_all).transpose().expect("a folder can be made");
        fs::write(path, bytes).expect("a file can be written");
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
