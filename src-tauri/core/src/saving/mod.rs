//! Puts what writers make into files, folders and streams.

mod assets;
mod encoder;
mod files;
mod names;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use assets::Assets;
use encoder::{Content, Part};
pub use encoder::{Encoded, Encoder, to_json};
use files::OutputFile;
pub use files::write_file;
use names::Names;
pub use names::file_stem;

use crate::{Error, ErrorKind, Format, Images, Notices, WriteOptions};

const BUFFER_BYTES: usize = 256 << 10;

/// Where output goes.
#[non_exhaustive]
pub enum Destination {
    /// Such as standard output.
    Stream(Box<dyn Write>),
    /// One file, which is replaced atomically. Missing folders are made.
    File(PathBuf),
    /// A file for each conversation, named by its date and title.
    Folder {
        /// It is made if it is missing.
        path: PathBuf,
        /// Whether an existing file is replaced. If not, the new one gets a number.
        replace: bool,
    },
}

/// What a [`Saver`] wrote.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// How many conversations.
    pub conversations: usize,
    /// How many files, pictures aside.
    pub files: usize,
    /// The file, or the folder if there are several. `None` for a stream.
    pub path: Option<PathBuf>,
    /// Such as missing pictures.
    pub notices: Notices,
}

enum Target {
    Stream(BufWriter<Box<dyn Write>>),
    /// Opened at the first write, so that a run without output leaves nothing.
    File(PathBuf, Option<OutputFile>),
    Folder(Names),
}

/// Writes conversations to a destination. Dropped without [`Self::finish`], it leaves a single file as it was.
pub struct Saver {
    encoder: Encoder,
    target: Target,
    /// A format for one conversation waits to see whether a second comes.
    only: Option<Encoded>,
    saved: Saved,
}

impl Saver {
    /// Prepares to write, but to none of the canonical paths of `inputs`.
    pub fn new<'a>(
        format: Format,
        mut options: WriteOptions,
        destination: Destination,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self, Error> {
        let inputs: HashSet<PathBuf> = inputs.into_iter().map(Path::to_owned).collect();
        let target = match destination {
            Destination::Stream(stream) => {
                if options.images == Images::Files {
                    options.images = Images::Keep;
                }
                Target::Stream(BufWriter::with_capacity(BUFFER_BYTES, stream))
            }
            Destination::File(path) if files::is_among(&path, &inputs) => {
                return Err(Error::from(ErrorKind::OutputIsInput).in_file(path.display()));
            }
            Destination::File(path) => Target::File(path, None),
            Destination::Folder { path, replace } if format.holds_many() => {
                Target::File(Names::new(path, replace, inputs).claim("conversations", format.id()), None)
            }
            Destination::Folder { path, replace } => Target::Folder(Names::new(path, replace, inputs)),
        };
        Ok(Self { encoder: Encoder { format, options }, target, only: None, saved: Saved::default() })
    }

    /// Does the work that needs no order, on any thread.
    pub fn encoder(&self) -> Encoder {
        self.encoder
    }

    /// Writes the next conversation.
    pub fn add(&mut self, encoded: Encoded) -> Result<(), Error> {
        if self.encoder.format.holds_many() || matches!(self.target, Target::Folder(_)) {
            return self.write(encoded);
        }
        match self.only.replace(encoded) {
            Some(_) => Err(ErrorKind::SeveralConversations.into()),
            None => Ok(()),
        }
    }

    /// Completes the output. It is an error if there was nothing to write.
    pub fn finish(mut self) -> Result<Saved, Error> {
        if let Some(only) = self.only.take() {
            self.write(only)?;
        }
        if self.saved.conversations == 0 {
            return Err(ErrorKind::NothingToWrite.into());
        }
        match self.target {
            Target::Stream(mut stream) => stream.flush().map_err(stream_error)?,
            Target::File(path, file) => {
                file.map_or(Ok(()), OutputFile::commit)?;
                (self.saved.files, self.saved.path) = (1, Some(path));
            }
            Target::Folder(names) if self.saved.files > 1 => self.saved.path = Some(names.into_folder()),
            Target::Folder(_) => {}
        }
        Ok(self.saved)
    }

    fn write(&mut self, encoded: Encoded) -> Result<(), Error> {
        let Encoded { stem, mut content, notices } = encoded;
        self.saved.notices.merge(&notices);
        let mut path = match (&mut self.target, &content) {
            (Target::File(path, _), _) => Some(path.clone()),
            (Target::Folder(names), Content::AwaitsName(_)) => Some(names.claim(&stem, self.encoder.format.id())),
            _ => None,
        };
        if let (Content::AwaitsName(conversation), Some(path)) = (&mut content, &path) {
            Assets::beside(path).store(conversation, &mut self.saved.notices)?;
        }
        let parts = match content {
            Content::AwaitsName(conversation) => self.encoder.parts(&conversation)?,
            Content::Parts(parts) => parts?,
        };
        self.saved.conversations += usize::from(!parts.is_empty());
        for Part { suffix, extension, bytes } in parts {
            match &mut self.target {
                Target::Stream(stream) => stream.write_all(&bytes).map_err(stream_error)?,
                Target::File(_, Some(file)) => file.write(&bytes)?,
                Target::File(path, file) => file.insert(OutputFile::create(path)?).write(&bytes)?,
                Target::Folder(names) => {
                    let path = path.take().unwrap_or_else(|| names.claim(&format!("{stem}{suffix}"), extension));
                    files::write_one_of_many(&path, &bytes)?;
                    (self.saved.files, self.saved.path) = (self.saved.files + 1, Some(path));
                }
            }
        }
        Ok(())
    }
}

fn stream_error(error: std::io::Error) -> Error {
    Error::writing(error).in_file("the output")
}
