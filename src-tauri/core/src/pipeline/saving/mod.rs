//! Puts what writers make into files, folders, streams and databases.

mod assets;
mod encoder;
mod folder;
mod names;
mod refresh;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use assets::Assets;
pub(crate) use encoder::Takes;
use encoder::{Content, Subject};
pub use encoder::{Encoded, Encoder, preview_json, to_json};
use folder::Folder;
pub use names::{file_stem, first_words, telling_stem, unknown_field};

use super::editing::Edits;
use crate::files::{self, BUFFER_BYTES, OutputFile};
use crate::library::{self, Access, Entry, Outcome, Writer};
use crate::writers::{self, Written};
use crate::{Conversation, Error, ErrorKind, Format, Images, NoticeKind, Notices, WriteOptions, paths};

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
    Database(PathBuf, Option<Writer>),
    Folder(Folder),
}

/// Writes conversations to a destination. Dropped without [`Self::finish`], it leaves a single file as it was.
pub struct Saver {
    encoder: Encoder,
    target: Target,
    /// A format for one conversation waits to see whether a second comes.
    only: Option<Encoded>,
    /// The conversations that go into one document.
    chapters: Vec<Conversation>,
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
        options.combine &= format.is_document();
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
            Destination::File(path) if paths::is_among(&path, &inputs) => {
                return Err(Error::from(ErrorKind::OutputIsInput).in_file(path.display()));
            }
            Destination::File(path) => {
                if format == Format::Sqlite {
                    library::version_of(&path)?;
                } else {
                    files::refuse_read_only(&path)?;
                }
                file(path)
            }
            Destination::Folder { path, replace } if format.holds_many() || options.combine => file(
                Folder::new(path, replace || options.update, inputs).free_path("conversations", format.extension()),
            ),
            Destination::Folder { path, replace } if options.update => {
                Target::Folder(Folder::new(path, replace, inputs).refreshed()?)
            }
            Destination::Folder { path, replace } => Target::Folder(Folder::new(path, replace, inputs)),
        };
        Ok(Self {
            encoder: Encoder { format, options },
            target,
            only: None,
            chapters: Vec::new(),
            saved: Saved::default(),
        })
    }

    /// Does the work that needs no order, on any thread.
    pub fn encoder(&self) -> Encoder {
        self.encoder.clone()
    }

    /// Writes the next conversation.
    pub fn add(&mut self, encoded: Encoded) -> Result<(), Error> {
        if self.encoder.format.holds_many() || self.encoder.options.combine || matches!(self.target, Target::Folder(_))
        {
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
        if !self.chapters.is_empty() {
            let Encoder { format, options } = &self.encoder;
            let document = writers::write(*format, &self.chapters, options, &mut self.saved.notices)?;
            document.iter().try_for_each(|written| self.write_bytes(written))?;
        }
        let has_looked = matches!(&self.target, Target::Database(_, Some(_)))
            || (self.encoder.options.update && self.saved.notices.iter().next().is_some());
        if self.saved.conversations == 0 && !has_looked {
            return Err(ErrorKind::NothingToWrite.into());
        }
        match self.target {
            Target::Stream(mut stream) => stream.flush().map_err(stream_error)?,
            Target::File(path, file) => {
                file.map_or(Ok(()), OutputFile::commit)?;
                (self.saved.files, self.saved.path) = (1, Some(path));
            }
            Target::Database(path, writer) => {
                // What was replaced may have been replaced because it held a secret.
                let has_replaced = self.saved.notices.iter().any(|notice| notice.kind == NoticeKind::ReplacedCopies);
                writer.map_or(Ok(()), if has_replaced { Writer::commit_without_trace } else { Writer::commit })?;
                (self.saved.files, self.saved.path) = (1, Some(path));
            }
            Target::Folder(folder) => folder.finish(&mut self.saved)?,
        }
        Ok(self.saved)
    }

    fn write(&mut self, encoded: Encoded) -> Result<(), Error> {
        self.saved.notices.merge(&encoded.notices);
        match &mut self.target {
            Target::Folder(folder) => folder.add(encoded, &self.encoder, &mut self.saved),
            _ => self.write_content(encoded.content),
        }
    }

    fn write_content(&mut self, content: Content) -> Result<(), Error> {
        match content {
            Content::AwaitsName(mut subject) => {
                self.store_pictures(&mut subject)?;
                let content = self.encoder.content(*subject, &mut self.saved.notices);
                self.write_content(content)
            }
            Content::Chapter(conversation) => {
                let mut subject = Subject::Branch(*conversation);
                if self.encoder.format.points_to_pictures() && self.encoder.options.images == Images::Files {
                    self.store_pictures(&mut subject)?;
                }
                self.chapters.extend(if let Subject::Branch(conversation) = subject {
                    Some(conversation)
                } else {
                    None
                });
                self.saved.conversations += 1;
                Ok(())
            }
            Content::Entry(entry) => self.store(*entry),
            Content::Files(files) => {
                self.saved.conversations += 1;
                files?.iter().try_for_each(|written| self.write_bytes(written))
            }
        }
    }

    fn store_pictures(&mut self, subject: &mut Subject) -> Result<(), Error> {
        let (Target::File(path, _) | Target::Database(path, _)) = &self.target else {
            return Err(ErrorKind::WrongDestination.into());
        };
        Assets::beside(path).store(subject, self.encoder.format, &mut self.saved.notices)
    }

    fn store(&mut self, entry: Entry) -> Result<(), Error> {
        let Target::Database(path, writer) = &mut self.target else { return Err(ErrorKind::WrongDestination.into()) };
        let writer = if let Some(open) = writer { open } else { writer.insert(Writer::open(path, Access::Output)?) };
        let outcome = writer.store(entry)?;
        self.saved.conversations += usize::from(!matches!(outcome, Outcome::Kept | Outcome::Removed));
        match outcome {
            Outcome::New(_) | Outcome::Unchanged(_) => {}
            Outcome::Merged(row) => {
                // The file may be a library, whose list and search go by its owner's redactions.
                writer.add_edits(row, Edits::default())?;
                self.saved.notices.add(NoticeKind::MergedCopies, 1);
            }
            Outcome::Replaced(_) => self.saved.notices.add(NoticeKind::ReplacedCopies, 1),
            Outcome::Kept => self.saved.notices.add(NoticeKind::KeptInDatabase, 1),
            Outcome::Removed => self.saved.notices.add(NoticeKind::RemovedChats, 1),
        }
        Ok(())
    }

    fn write_bytes(&mut self, written: &Written) -> Result<(), Error> {
        match &mut self.target {
            Target::Stream(stream) => stream.write_all(&written.bytes).map_err(stream_error),
            Target::File(_, Some(file)) => file.write(&written.bytes),
            Target::File(path, file) => file.insert(OutputFile::create(path)?).write(&written.bytes),
            Target::Database(..) | Target::Folder(_) => Err(ErrorKind::WrongDestination.into()),
        }
    }
}

fn stream_error(error: std::io::Error) -> Error {
    Error::writing(error).in_file("the output")
}
