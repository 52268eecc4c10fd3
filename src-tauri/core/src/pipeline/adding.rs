//! Adds inputs to the library, and refreshes those that it remembers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::editing::Edits;
use super::intake::{Effect, Intake};
use crate::library::sources::{self, Source};
use crate::library::{Access, Entry, Keeping, Library, Writer};
use crate::model::Tree;
use crate::{Account, Branches, Choice, Error, ErrorKind, Input, Inputs, ReadOptions, paths};

/// What to add, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Addition {
    /// If there are none, the remembered sources are refreshed.
    pub inputs: Vec<Input>,
    /// Only its reader, sub-agents and progress are used. Every branch and tool call is always kept.
    pub options: ReadOptions,
    /// Which conversations. With a filter or a named reader the inputs are not remembered, since a refresh would
    /// read them without.
    pub filter: crate::Filter,
    /// Reads unchanged files too, and takes back conversations that were removed.
    pub force: bool,
}

impl Addition {
    fn is_refresh(&self) -> bool {
        self.inputs.is_empty()
    }

    /// Whether a refresh would read the same as this does.
    fn is_repeatable(&self) -> bool {
        self.filter.takes_everything() && self.options.reader.is_none()
    }
}

/// What adding did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Added {
    /// How many conversations the library did not have.
    pub new: usize,
    /// How many gained something.
    pub updated: usize,
    /// How many it had in full.
    pub unchanged: usize,
    /// What was left out, and what could not be read.
    pub account: Account,
}

impl Library {
    /// The folders in which the coding agents on this computer keep their chats.
    pub fn agents_folders() -> Vec<PathBuf> {
        crate::readers::usual_folders()
    }

    /// Adds to the library at `path`, which is made if it is missing. It is one transaction: if it fails or is
    /// cancelled, the library stays as it was.
    pub fn add(path: &Path, addition: &Addition) -> Result<Added, Error> {
        let writer =
            if addition.is_refresh() { Writer::of_library(path) } else { Writer::open(path, Access::Library) }?;
        let intake = Intake::new(&writer, addition.force);
        let mut run = Run { stamps: writer.stamps()?, writer: &writer, addition, intake };
        if addition.is_refresh() {
            let sources = writer.sources()?;
            for with_sub_agents in [false, true] {
                // A chat stays when its source is gone, and a drive may be back next time.
                let present = sources.iter().filter(|it| it.with_sub_agents == with_sub_agents && it.path.exists());
                run.read(
                    present.map(|source| Input::Path(source.path.clone())).collect(),
                    with_sub_agents || addition.options.sub_agents,
                )?;
            }
        } else {
            let inputs: Vec<_> = addition.inputs.iter().map(absolute).collect();
            run.read(inputs.clone(), addition.options.sub_agents)?;
            run.remember(&inputs)?;
        }
        let has_failed = !run.intake.has_chats() && !run.intake.account.errors.is_empty();
        let added = run.intake.finish();
        if !addition.options.progress.is_cancelled() && !has_failed {
            writer.commit()?;
        }
        Ok(added)
    }

    /// Stops refreshing these sources. Their conversations stay. If one is no source, nothing changes.
    pub fn forget(path: &Path, sources: &[PathBuf]) -> Result<(), Error> {
        let writer = Writer::of_library(path)?;
        for source in sources {
            if !writer.forget(&resolved(source))? {
                return Err(Error::from(ErrorKind::UnknownSource).in_file(source.display()));
            }
        }
        writer.commit()
    }
}

fn resolved(path: &Path) -> PathBuf {
    let is_lasting = path.is_file() || path.is_dir();
    is_lasting
        .then(|| paths::canonical(path).ok())
        .flatten()
        .or_else(|| std::path::absolute(path).ok())
        .unwrap_or(path.to_owned())
}

fn absolute(input: &Input) -> Input {
    match input {
        Input::Path(path) if path.exists() => Input::Path(resolved(path)),
        other => other.clone(),
    }
}

struct Run<'a> {
    writer: &'a Writer,
    addition: &'a Addition,
    /// The id and the stamp of each file that was read before, by its path.
    stamps: HashMap<String, (i64, String)>,
    intake: Intake<'a>,
}

impl Run<'_> {
    fn remember(&self, inputs: &[Input]) -> Result<(), Error> {
        let with_sub_agents = self.addition.options.sub_agents;
        let is_refused = |path: &Path| {
            let name = name_of(path);
            self.intake
                .account
                .errors
                .iter()
                .any(|error| error.file == name && matches!(error.kind, ErrorKind::NoChat | ErrorKind::Binary))
        };
        inputs.iter().filter(|_| self.addition.is_repeatable()).try_for_each(|input| match input {
            Input::Path(path) if path.is_dir() || (path.is_file() && !is_refused(path)) => {
                self.writer.remember(&Source { path: path.clone(), with_sub_agents })
            }
            _ => Ok(()),
        })
    }

    fn read(&mut self, inputs: Vec<Input>, sub_agents: bool) -> Result<(), Error> {
        let Addition { options, filter, force, .. } = self.addition;
        let folders: HashSet<_> = inputs.iter().map(Input::name).filter(|name| Path::new(name).is_dir()).collect();
        let (mut changed, mut unchanged) = (BTreeMap::new(), Vec::new());
        let may_skip = !force && self.addition.is_repeatable();
        let inputs = Inputs::open_where(inputs, &mut |path, metadata| {
            let (name, stamp) = (name_of(path), sources::stamp(path, metadata, sub_agents));
            match self.stamps.get(&name).filter(|(_, known)| may_skip && *known == stamp) {
                Some((file, _)) => unchanged.push(*file),
                None => drop(changed.insert(name.clone(), stamp)),
            }
            changed.contains_key(&name)
        });
        for file in unchanged {
            self.writer.found_in(file)?.into_iter().for_each(|row| self.intake.count(row, Effect::Unchanged));
        }

        let options =
            ReadOptions { branches: Branches::All, tools: true, sub_agents, keep_copies: true, ..options.clone() };
        let choice = Choice { filter: filter.clone(), ..Choice::default() };
        let keeping = Keeping::for_library();
        let prepare = |tree: Tree| choice.accepts(&tree, &options).then(|| Entry::new(tree, keeping));
        let mut found = Vec::new();
        let mut stored = Ok(());
        let mut account = inputs.read_trees(&options, prepare, |entry| {
            let file = holder(&changed, &entry.tree.origin);
            stored = self.store(entry).map(|row| found.extend(file.zip(row)));
            if stored.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        stored?;

        // A folder without chats may get some, and an agent that has none yet is no fault.
        let is_refresh = self.addition.is_refresh();
        let has_chats = self.intake.has_chats();
        account.errors.retain(|error| {
            !(error.kind == ErrorKind::NoChat && folders.contains(&error.file) && (is_refresh || has_chats))
        });
        if self.addition.is_repeatable() {
            self.stamp_files(&changed, found, &account)?;
        }
        self.intake.account.merge(account);
        Ok(())
    }

    /// The conversation's row, unless it was removed.
    fn store(&mut self, entry: Entry) -> Result<Option<i64>, Error> {
        let Some((row, effect)) = self.intake.store(entry)? else { return Ok(None) };
        if effect == Effect::Updated {
            self.writer.add_edits(row, Edits::default())?;
        }
        Ok(Some(row))
    }

    /// Stamps the files that were read. One that failed for a reason that may pass is read again next time.
    fn stamp_files(
        &self,
        changed: &BTreeMap<String, String>,
        found: Vec<(&str, i64)>,
        account: &Account,
    ) -> Result<(), Error> {
        let may_pass = |error: &&Error| {
            use ErrorKind::*;
            matches!(
                error.kind,
                Unreadable | Unwritable | DatabaseInUse | Internal | NoChat | Binary | Empty | OnlyLink
            )
        };
        let failed: HashSet<_> =
            account.errors.iter().filter(may_pass).filter_map(|error| holder(changed, &error.file)).collect();
        let mut ids = HashMap::new();
        for (name, stamp) in changed {
            ids.insert(
                name.as_str(),
                self.writer.set_stamp(name, if failed.contains(name.as_str()) { "" } else { stamp })?,
            );
        }
        found.into_iter().try_for_each(|(file, row)| self.writer.note_found(ids[file], row))
    }
}

/// A path as errors and trees name their file.
fn name_of(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The file on disk that is or holds the named one, as `a.zip` holds `a.zip/conversations.json`.
fn holder<'a>(files: &'a BTreeMap<String, String>, name: &str) -> Option<&'a str> {
    let mut shorter = std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0));
    shorter.find_map(|name| files.get_key_value(name)).map(|(name, _)| name.as_str())
}
