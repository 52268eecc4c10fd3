//! Gives the program a digest of the code that reads files. When that changes, a library reads its sources again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const READING_CODE: [&str; 4] = ["src/readers", "src/html", "src/markdown", "src/input"];

fn main() -> io::Result<()> {
    let mut digest = DefaultHasher::new();
    for folder in READING_CODE {
        println!("cargo::rerun-if-changed={folder}");
        add_folder(Path::new(folder), &mut digest)?;
    }
    println!("cargo::rustc-env=CHATSIFT_READERS={:x}", digest.finish());
    Ok(())
}

fn add_folder(folder: &Path, digest: &mut DefaultHasher) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() { add_folder(&path, digest)? } else { fs::read(path)?.hash(digest) }
    }
    Ok(())
}
