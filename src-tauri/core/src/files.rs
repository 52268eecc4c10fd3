//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use tempfile::NamedTempFile;

use crate::{Error, ErrorKind, paths};

pub(crate) const BUFFER_BYTES: usize = 256 << 10;

enum Handle {
    Atomic(BufWriter<AtomicWriteFile>),
    /// A device, a pipe or the log behind `/dev/stdout` must not be replaced.
    Device(File),
}

pub(crate) struct OutputFile {
    path: PathBuf,
    handle: Handle,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, Error> {
        refuse_read_only(path)?;
        let open = || {
            let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
            if is_descriptor || fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
                return File::options().append(true).open(path).map(Handle::Device);
            }
            fs::create_dir_all(folder_of(path))?;
            // Writing through a link leaves the link in place.
            let file = AtomicWriteFile::open(paths::canonical(path).as_deref().unwrap_or(path))?;
            Ok(Handle::Atomic(BufWriter::with_capacity(BUFFER_BYTES, file)))
        };
        Ok(Self { path: path.to_owned(), handle: open().map_err(failed(path))? })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match &mut self.handle {
            Handle::Atomic(file) => file.write_all(bytes),
            Handle::Device(file) => file.write_all(bytes),
        }
        .map_err(failed(&self.path))
    }

    pub fn commit(self) -> Result<(), Error> {
        let Handle::Atomic(file) = self.handle else { return Ok(()) };
        file.into_inner().map_err(io::Error::from).and_then(AtomicWriteFile::commit).map_err(failed(&self.path))
    }
}

/// Writes or replaces a file atomically, and makes missing folders.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut file = OutputFile::create(path)?;
    file.write(bytes)?;
    file.commit()
}

/// [`write_file`] for one of thousands, where waiting for the disk would take longer than all other work.
pub(crate) fn replace_quickly(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let Some(existing) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) else {
        return write_file(path, bytes);
    };
    refuse_read_only(path)?;
    let replace = || {
        let mut file = private_beside(path)?;
        file.as_file_mut().write_all(bytes)?;
        file.as_file().set_permissions(existing.permissions())?;
        file.persist(paths::full(path)).map(drop).map_err(io::Error::from)
    };
    replace().map_err(failed(path))
}

/// False if the name is taken. Like [`replace_quickly`], this does not wait for the disk.
pub(crate) fn write_if_new(path: &Path, bytes: &[u8]) -> Result<bool, Error> {
    #[cfg(target_os = "linux")]
    match write_unnamed_first(path, bytes) {
        Ok(()) => return Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        // It shows again below, where missing folders are made and every file system is served.
        Err(_) => {}
    }
    let mut file = temporary_beside(path).map_err(failed(path))?;
    file.as_file_mut().write_all(bytes).map_err(failed(path))?;
    name_if_free(file, path)
}

/// Quicker than a temporary name, and a save that is stopped leaves nothing behind.
#[cfg(target_os = "linux")]
fn write_unnamed_first(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(open(folder_of(path), flags, Mode::from_raw_mode(0o666))?);
    file.write_all(bytes)?;
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

/// Gives a temporary file beside `path` that name. False if the name is taken.
pub(crate) fn name_if_free(file: NamedTempFile, path: &Path) -> Result<bool, Error> {
    match file.persist_noclobber(paths::full(path)) {
        Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|_| true).map_err(failed(path)),
    }
}

/// Renames a file. A link goes on leading to the same file, also from another folder.
pub(crate) fn move_over(old: &Path, new: &Path) -> Result<(), Error> {
    #[cfg(unix)]
    if old.is_symlink() && old.parent() != new.parent() {
        let link = || std::os::unix::fs::symlink(paths::canonical(old)?, new);
        return fs::remove_file(new).and_then(|()| link()).and_then(|()| fs::remove_file(old)).map_err(failed(new));
    }
    fs::rename(old, new).map_err(failed(new))
}

/// Of a link, this also removes the file that it leads to, since that has the words.
pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    refuse_read_only(path)?;
    let target = paths::canonical(path).ok().filter(|_| path.is_symlink());
    target.as_deref().into_iter().chain([path]).try_for_each(|file| fs::remove_file(file).map_err(failed(file)))
}

/// Removes the folders between a file that is gone and `top`, as far as they are empty.
pub(crate) fn remove_empty_folders(file: &Path, top: &Path) {
    _ = file.ancestors().skip(1).take_while(|folder| *folder != top).try_for_each(fs::remove_dir);
}

/// Renaming over a file needs no permission on the file itself, so its owner's wish is checked here.
pub(crate) fn refuse_read_only(path: &Path) -> Result<(), Error> {
    let is_read_only = fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().readonly());
    if is_read_only { Err(Error::from(ErrorKind::ReadOnly).in_file(path.display())) } else { Ok(()) }
}

/// A temporary file that only its owner can read.
pub(crate) fn private_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".chatsift-").tempfile_in(made_folder_of(path)?)
}

pub(crate) fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Unlike the usual temporary file, this one gets the permissions of any new file.
    let make_in = |folder| tempfile::Builder::new().prefix(".chatsift-").make_in(folder, |path| File::create_new(path));
    make_in(paths::full(folder_of(path))).or_else(|_| make_in(made_folder_of(path)?))
}

fn made_folder_of(path: &Path) -> io::Result<PathBuf> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    Ok(paths::full(folder))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

pub(crate) fn failed<E: std::fmt::Display>(path: &Path) -> impl Fn(E) -> Error {
    move |error| Error::writing(error).in_file(path.display())
}
