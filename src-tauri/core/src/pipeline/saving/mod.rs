//! Puts what writers make into files, folders and streams.

mod assets;

mod encoder;
pub(crate) mod files;
mod names;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use assets::Assets;
use encoder::Content;
pub(crate) use encoder::Subject;
pub use encoder::{Encoded, Encoder, preview_json, to_json};
use files::OutputFile;
pub use files::write_file;
use names::Names;
pub use names::file_stem;

use crate::library::database::{self, Database};
use crate::library::rows::Outcome;
use crate::writers::Written;
use crate::{Error, ErrorKind, Format, Images, NoticeKind, Notices, WriteOptions};

const BUFFER_BYTES: usize = 256 << 10;

/// Where output goes.
#[non_exhaustive]
pub enum Destination {
    /// Such as standard output.
    Stream(Box<dyn Write + Send>),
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
    Stream(BufWriter<Box<dyn Write + Send>>),
    /// Opened at the first write, so that a run without output leaves nothing.
    File(PathBuf, Option<OutputFile>),
    Database(PathBuf, Option<Database>),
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
        let file =
            |path| if format == Format::Sqlite { Target::Database(path, None) } else { Target::File(path, None) };
        let target = match destination {
            Destination::Stream(_) | Destination::File(_) if format.needs_folder() => {
                return Err(ErrorKind::WrongDestination.into());
            }
            Destination::Stream(_) if format == Format::Sqlite => return Err(ErrorKind::WrongDestination.into()),
            Destination::Stream(stream) => {
                if options.images == Images::Files {
                    options.images = Images::Keep;
                }
                Target::Stream(BufWriter::with_capacity(BUFFER_BYTES, stream))
            }
            Destination::File(path) if files::is_among(&path, &inputs) => {
                return Err(Error::from(ErrorKind::OutputIsInput).in_file(path.display()));
            }
            Destination::File(path) => {
                if format == Format::Sqlite {
                    database::exists(&path)?;
                }
                file(path)
            }
            Destination::Folder { path, replace } if format.holds_many() => {
                file(Names::new(path, replace, inputs).claim("conversations", format.extension()))
            }
            Destination::Folder { path, replace } => Target::Folder(Names::new(path, replace, inputs)),
        };
        Ok(Self { encoder: Encoder { format, options }, target, only: None, saved: Saved::default() })
    }

    /// Does the work that needs no order, on any thread.
    pub fn encoder(&self) -> Encoder {
        self.encoder.clone()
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
        if self.saved.conversations == 0 && !matches!(self.target, Target::Database(_, Some(_))) {
            return Err(ErrorKind::NothingToWrite.into());
        }
        match self.target {
            Target::Stream(mut stream) => stream.flush().map_err(stream_error)?,
            Target::File(path, file) => {
                file.map_or(Ok(()), OutputFile::commit)?;
                (self.saved.files, self.saved.path) = (1, Some(path));
            }
            Target::Database(path, database) => {
                database.map_or(Ok(()), Database::commit)?;
                (self.saved.files, self.saved.path) = (1, Some(path));
            }
            Target::Folder(names) if self.saved.files > 1 => self.saved.path = Some(names.into_folder()),
            Target::Folder(_) => {}
        }
        Ok(self.saved)
    }

    fn write(&mut self, encoded: Encoded) -> Result<(), Error> {
        self.saved.notices.merge(&encoded.notices);
        self.write_content(&encoded.stem, encoded.content, None)
    }

    /// `claimed` is the file's path, if its pictures have been saved beside it already.
    fn write_content(&mut self, stem: &str, content: Content, mut claimed: Option<PathBuf>) -> Result<(), Error> {
        match (content, &mut self.target) {
            (Content::AwaitsName(mut subject), target) => {
                let path = match target {
                    Target::File(path, _) | Target::Database(path, _) => path.clone(),
                    Target::Folder(names) => names.claim(stem, self.encoder.format.extension()),
                    Target::Stream(_) => return Err(ErrorKind::WrongDestination.into()),
                };
                Assets::beside(&path).store(&mut subject, self.encoder.format, &mut self.saved.notices)?;
                self.write_content(stem, self.encoder.content(*subject), Some(path))
            }
            (Content::Rows(rows), Target::Database(path, database)) => {
                let database = if let Some(open) = database { open } else { database.insert(Database::open(path)?) };
                let outcome = database.store(&rows)?;
                self.saved.conversations += usize::from(outcome != Outcome::Outdated);
                self.saved.notices.add(NoticeKind::OlderCopies, usize::from(outcome == Outcome::Outdated));
                self.saved.notices.add(NoticeKind::ReplacedCopies, usize::from(outcome == Outcome::Replaced));
                Ok(())
            }
            (Content::Rows(_), _) => Err(ErrorKind::WrongDestination.into()),
            (Content::Files(parts), _) => {
                let parts = parts?;
                self.saved.conversations += usize::from(!parts.is_empty());
                parts.into_iter().try_for_each(|part| self.write_part(stem, part, claimed.take()))
            }
        }
    }

    fn write_part(&mut self, stem: &str, part: Written, claimed: Option<PathBuf>) -> Result<(), Error> {
        match &mut self.target {
            Target::Stream(stream) => stream.write_all(&part.bytes).map_err(stream_error),
            Target::File(_, Some(file)) => file.write(&part.bytes),
            Target::File(path, file) => file.insert(OutputFile::create(path)?).write(&part.bytes),
            Target::Database(..) => Err(ErrorKind::WrongDestination.into()),
            Target::Folder(names) => {
                let path = claimed.unwrap_or_else(|| names.claim(&format!("{stem}{}", part.suffix), part.extension));
                files::write_one_of_many(&path, &part.bytes)?;
                (self.saved.files, self.saved.path) = (self.saved.files + 1, Some(path));
                Ok(())
            }
        }
    }
}

fn stream_error(error: std::io::Error) -> Error {
    Error::writing(error).in_file("the output")
}
