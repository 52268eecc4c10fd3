//! What a person or a program could read in saved files.

use std::io::{Cursor, Read};
use std::path::Path;
use std::process::Command;

use chatsift_core::Format;
use parquet::file::reader::SerializedFileReader;

use crate::fixtures::entries;

/// Every format whose text can be read back here. Windows has no `pdftotext`.
pub fn readable_formats() -> impl Iterator<Item = &'static Format> {
    Format::ALL.iter().filter(|format| cfg!(unix) || **format != Format::Pdf)
}

/// The names and the text of a file, or of all files in a folder. A zip is unpacked, and PDF and Parquet are read.
pub fn readable_text(path: &Path) -> String {
    if path.is_dir() {
        let named = |path: std::path::PathBuf| format!("{:?}\n{}\n", path.file_name(), readable_text(&path));
        return entries(path).into_iter().map(named).collect();
    }
    let mut bytes = std::fs::read(path).expect("a file");
    if bytes.starts_with(b"%PDF") {
        bytes = Command::new("pdftotext").arg(path).arg("-").output().expect("pdftotext runs").stdout;
    } else if bytes.starts_with(b"PAR1") {
        let file = SerializedFileReader::try_from(path).expect("Parquet");
        return file.into_iter().map(|row| format!("{}\n", row.expect("a row"))).collect();
    } else if let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes.clone())) {
        bytes.clear();
        for index in 0..zip.len() {
            zip.by_index(index).expect("a part").read_to_end(&mut bytes).expect("a part's bytes");
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
