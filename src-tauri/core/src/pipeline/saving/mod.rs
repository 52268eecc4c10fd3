//! Puts what writers make into files, folders, streams and databases.

mod assets;
mod encoder;
mod folder;
mod names;
mod refresh;
mod version;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use assets::Assets;
use encoder::{Content, ForDatabase};
pub(crate) use encoder::{Encoded, Encoder};
pub use encoder::{preview_json, to_json};
use folder::Folder;
pub use names::{file_stem, unknown_field};

use crate::files::{self, BUFFER_BYTES, OutputFile};
use crate::library::{self, Outcome, Writer};
use crate::model::Tree;
use crate::writers::{Joiner, Written};
use crate::{Error, ErrorKind, Format, Images, NoticeKind, Notices, Progress, WriteOptions, paths};

/// Where output goes.
#[non_exhaustive]
pub enum Destination {
    /// Such as standard output.
    Stream(Box<dyn Write + Send>),
    /// One file, which is replaced atomically, or added to if it is a database. Missing folders are made.
    File(PathBuf),
    /// The same, but a database from `convert` is replaced too. A library never is.
    Replacing(PathBuf),
    /// A file for each conversation, named by its date and title.
    Folder {
        /// It is made if it is missing.
        path: PathBuf,
        /// Whether an existing file is replaced. If not, the new one gets a number.
        replace: bool,
    },
}

/// What a save wrote.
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
    /// An error for each file of a folder that was left because it is read-only.
    pub(crate) refusals: Vec<Error>,
}

enum Target {
    Stream(BufWriter<Box<dyn Write + Send>>),
    /// Opened at the first write, so that a run without output leaves nothing.
    File(PathBuf, Option<OutputFile>),
    /// The flag says whether an existing database is emptied first.
    Database(PathBuf, bool, Option<Box<Writer>>),
    Folder(Box<Folder>),
}

/// Writes conversations to a destination. Dropped without [`Self::finish`], it leaves a single file as it was.
pub(crate) struct Saver {
    pub encoder: Encoder,
    target: Target,
    joiner: Joiner,
    /// A format for one conversation waits to see whether a second comes.
    only: Option<Encoded>,
    /// The conversations that go into one document.
    chapters: Vec<Tree>,
    saved: Saved,
}

impl Saver {
    /// Prepares to write, but to none of the canonical paths of `inputs`.
    pub fn new(
        format: Format,
        mut options: WriteOptions,
        destination: Destination,
        inputs: HashSet<PathBuf>,
    ) -> Result<Self, Error> {
        let is_anew = matches!(destination, Destination::Replacing(_));
        let file = |path| {
            if format == Format::Sqlite { Target::Database(path, is_anew, None) } else { Target::File(path, None) }
        };
        options.combine &= format.is_document();
        // An import takes one file, and nothing that lies beside it.
        if format == Format::OpenWebui && options.images == Images::Files {
            options.images = Images::Embed;
        }
        let target = match destination {
            Destination::Stream(_) | Destination::File(_) | Destination::Replacing(_) if format.needs_folder() => {
                return Err(ErrorKind::WrongDestination.into());
            }
            Destination::Stream(_) if format == Format::Sqlite => return Err(ErrorKind::WrongDestination.into()),
            Destination::Stream(stream) => {
                if options.images == Images::Files {
                    options.images = Images::Keep;
                }
                Target::Stream(BufWriter::with_capacity(BUFFER_BYTES, stream))
            }
            Destination::File(path) | Destination::Replacing(path) if format == Format::Sqlite => {
                refuse_input(&path, &inputs)?;
                library::version_of(&path)?;
                file(path)
            }
            Destination::File(path) | Destination::Replacing(path) => {
                check_replaceable(&path, &inputs).map(|()| file(path))?
            }
            Destination::Folder { path, replace } if format.holds_many() || options.combine => file(
                Folder::new(path, replace || options.update, inputs).free_path("conversations", format.extension()),
            ),
            Destination::Folder { path, replace } if options.update => {
                Target::Folder(Folder::new(path, replace, inputs).refreshed()?.into())
            }
            Destination::Folder { path, replace } => Target::Folder(Folder::new(path, replace, inputs).into()),
        };
        Ok(Self {
            encoder: Encoder { format, options },
            target,
            joiner: Joiner::of(format),
            only: None,
            chapters: Vec::new(),
            saved: Saved::default(),
        })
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

    /// Completes the output. It is an error if there was nothing to write, or if it is cancelled.
    pub fn finish(mut self, progress: &Progress) -> Result<Saved, Error> {
        if let Some(only) = self.only.take() {
            self.write(only)?;
        }
        if !self.chapters.is_empty() {
            let document = self.encoder.write(&self.chapters, &mut self.saved.notices)?;
            // Laying out one document of many chats is most of such a save.
            if progress.is_cancelled() {
                return Err(ErrorKind::Cancelled.into());
            }
            self.write_pieces(document)?;
        }
        let has_met_earlier_save = matches!(&self.target, Target::Database(.., Some(_)))
            || !self.saved.refusals.is_empty()
            || [
                NoticeKind::UnchangedFiles,
                NoticeKind::OlderCopies,
                NoticeKind::EditedFiles,
                NoticeKind::MoreRedactedFiles,
            ]
            .into_iter()
            .any(|it| self.saved.notices.has(it));
        if self.saved.conversations == 0 && !has_met_earlier_save {
            let causes = self.saved.notices.iter().filter(|notice| notice.left_out).map(|it| format!("left out: {it}"));
            return Err(causes.fold(ErrorKind::NothingToWrite.into(), Error::because));
        }
        let end = self.joiner.end()?;
        self.write_bytes(&end)?;
        match self.target {
            Target::Stream(mut stream) => stream.flush().map_err(stream_error)?,
            Target::File(path, file) => {
                file.map_or(Ok(()), OutputFile::commit)?;
                (self.saved.files, self.saved.path) = (1, Some(path));
            }
            Target::Database(path, _, writer) => {
                writer.map_or(Ok(()), |writer| writer.commit())?;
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
        let files = match content {
            Content::Stored(chat) => return self.store(*chat),
            Content::Chapter(mut tree) => {
                self.store_pictures(&mut tree)?;
                self.chapters.push(*tree);
                self.saved.conversations += 1;
                return Ok(());
            }
            Content::AwaitsName(mut tree) => {
                self.store_pictures(&mut tree)?;
                self.encoder.write(&[*tree], &mut self.saved.notices)?
            }
            Content::Files(files) => files?,
        };
        self.saved.conversations += usize::from(!files.is_empty());
        self.write_pieces(files)
    }

    fn write_pieces(&mut self, pieces: Vec<Written>) -> Result<(), Error> {
        pieces.into_iter().try_for_each(|piece| self.joiner.add(piece.bytes).and_then(|bytes| self.write_bytes(&bytes)))
    }

    fn store_pictures(&mut self, tree: &mut Tree) -> Result<(), Error> {
        match &self.target {
            Target::File(path, _) | Target::Database(path, ..) if self.encoder.copies_pictures(tree) => {
                Assets::beside(path).store(tree, self.encoder.format, &mut self.saved.notices)
            }
            _ => Ok(()),
        }
    }

    fn store(
        &mut self,
        ForDatabase { mut entry, is_abridged, hides_words, is_withheld }: ForDatabase,
    ) -> Result<(), Error> {
        let Target::Database(path, is_anew, writer) = &mut self.target else {
            return Err(ErrorKind::WrongDestination.into());
        };
        let options = &self.encoder.options;
        let writer = match writer {
            Some(open) => open,
            none => none.insert(Writer::of_output(path, *is_anew, options.exported_at)?.into()),
        };
        // A library holds its pictures itself.
        if self.encoder.copies_pictures(&entry.tree) && writer.layout().has_flat_rows {
            let (assets, notices) = (Assets::beside(path), &mut self.saved.notices);
            entry = entry.changed(|tree| assets.store(tree, Format::Sqlite, notices))?;
        }
        // A merge would keep what was taken out, and could not tell a selection from the whole.
        let notice = writer.run(|store| {
            Ok(match if is_abridged || hides_words { store.copy_of(&entry)? } else { None } {
                Some(row) if store.holds(row, &entry)? => None,
                Some(_) if is_abridged && !options.replace_stored => Some(NoticeKind::KeptInDatabase),
                Some(row) => store.replace(row, entry).map(|()| Some(NoticeKind::ReplacedCopies))?,
                None if is_withheld => Some(NoticeKind::EmptyConversations),
                None => match store.store(entry, None, false)? {
                    Outcome::New(_) | Outcome::Unchanged(_) => None,
                    Outcome::Updated(_) => Some(NoticeKind::MergedCopies),
                    Outcome::Removed => Some(NoticeKind::RemovedChats),
                },
            })
        })?;
        self.saved.conversations += usize::from(!matches!(
            notice,
            Some(NoticeKind::KeptInDatabase | NoticeKind::RemovedChats | NoticeKind::EmptyConversations)
        ));
        if let Some(kind) = notice {
            self.saved.notices.add(kind, 1);
        }
        Ok(())
    }

    fn write_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match &mut self.target {
            _ if bytes.is_empty() => Ok(()),
            Target::Stream(stream) => stream.write_all(bytes).map_err(stream_error),
            Target::File(_, Some(file)) => file.write(bytes),
            Target::File(path, file) => file.insert(OutputFile::create(path)?).write(bytes),
            Target::Database(..) | Target::Folder(_) => Err(ErrorKind::WrongDestination.into()),
        }
    }
}

/// It is an error if a file must not be replaced: one of the canonical paths of `inputs`, a database of ours, which may
/// be the only copy of years of chats, or a file that is read-only.
pub fn check_replaceable(path: &Path, inputs: &HashSet<PathBuf>) -> Result<(), Error> {
    refuse_input(path, inputs)?;
    if library::is_own_database(path) {
        return Err(Error::from(ErrorKind::OutputIsDatabase).in_file(path.display()));
    }
    files::refuse_read_only(path)
}

fn refuse_input(path: &Path, inputs: &HashSet<PathBuf>) -> Result<(), Error> {
    if paths::is_among(path, inputs) {
        Err(Error::from(ErrorKind::OutputIsInput).in_file(path.display()))
    } else {
        Ok(())
    }
}

fn stream_error(error: std::io::Error) -> Error {
    Error::writing(error).in_file("the output")
}
