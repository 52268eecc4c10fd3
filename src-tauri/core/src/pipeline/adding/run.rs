//! One addition or refresh: finds the files that have changed, stores their chats, and stamps them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Addition, Tally};
use crate::input::Neighbour;
use crate::library::{self, Entry, Growth, Library, Outcome, Source, SourceFile, Stamp, Stamper, Writer};
use crate::model::{Tools, Tree, View};
use crate::paths::with_slashes;
use crate::pipeline::break_on_error;
use crate::pipeline::origin::{Pass, each_of_inputs};
use crate::pipeline::reading::Outbox;
use crate::readers::kit::Wanted;
use crate::{Account, Branches, Error, ErrorKind, Input, Inputs, ReadOptions, Reader};

/// Stores what an addition brings to `library`, and leaves the commit to the caller.
pub(super) fn run(library: &Library, writer: &mut Writer, addition: &Addition) -> Result<Tally, Error> {
    let (stamps, sources) = writer.run(|store| Ok((store.stamps()?, store.sources()?)))?;
    let own_file = library.path().map(Source::resolved);
    let (stamper, tally) = Default::default();
    let mut run = Run { writer, addition, own_file, sources, stamps, stamper, tally };
    if addition.is_refresh() { run.refresh() } else { run.add_inputs() }?;
    Ok(run.tally)
}

struct Run<'a> {
    writer: &'a mut Writer,
    addition: &'a Addition,
    own_file: Option<PathBuf>,
    sources: Vec<Source>,
    /// The id and the stamp of each file that was read before, by its digest.
    stamps: HashMap<String, (i64, Stamp)>,
    stamper: Stamper,
    tally: Tally,
}

/// A file on disk that is being read.
struct ChangedFile {
    path: PathBuf,
    stamp: Stamp,
    growth: Growth,
    is_new: bool,
}

impl Run<'_> {
    fn refresh(&mut self) -> Result<(), Error> {
        let mut alike: BTreeMap<String, (Source, Vec<Input>, Vec<PathBuf>)> = BTreeMap::new();
        for source in self.sources.clone() {
            let (_, inputs, agents) =
                alike.entry(source.options()).or_insert_with(|| (source.clone(), Vec::new(), Vec::new()));
            for place in self.addition.places_of(&source) {
                if source.path.is_none() {
                    agents.push(place);
                } else if place.exists() {
                    inputs.push(Input::Path(place));
                } else {
                    self.tally.account.errors.push(Error::from(ErrorKind::MissingSource).in_file(place.display()));
                }
            }
        }
        alike.retain(|_, (_, inputs, agents)| !inputs.is_empty() || !agents.is_empty());
        alike.into_values().try_for_each(|(source, inputs, agents)| self.read(&source, inputs, agents))
    }

    fn add_inputs(&mut self) -> Result<(), Error> {
        let Addition { inputs, agents, reader, labels, filter, .. } = self.addition;
        let (mut as_given, mut with_earlier_labels) = (Vec::new(), Vec::new());
        for input in inputs {
            match input {
                Input::Path(path) if path.is_file() || path.is_dir() => {
                    let path = Source::resolved(path);
                    // New labels correct those of a file, but in a folder they may be meant for other texts.
                    match Source::labels_of(&path, &self.sources) {
                        Some(earlier) if labels.is_empty() || path.is_dir() => {
                            with_earlier_labels.push((Input::Path(path), labels.added_to(earlier)))
                        }
                        _ => as_given.push(Input::Path(path)),
                    }
                }
                other => as_given.push(other.clone()),
            }
        }
        let reader = reader.map(|reader| reader.id.to_owned());
        let source = Source { path: None, filter: filter.clone(), reader, labels: labels.clone() };
        for (input, labels) in with_earlier_labels {
            self.add_source(Source { labels, ..source.clone() }, vec![input], false)?;
        }
        self.add_source(source, as_given, *agents)
    }

    /// Reads some inputs in one way, and remembers them.
    fn add_source(&mut self, source: Source, inputs: Vec<Input>, with_agents: bool) -> Result<(), Error> {
        let folders = if with_agents { Library::agents_folders() } else { Vec::new() };
        self.read(&source, inputs.clone(), folders.clone())?;

        let refused: HashSet<_> =
            self.tally.account.errors.iter().filter(|error| is_no_chat(error.kind)).map(|error| &error.file).collect();
        let is_refused = |path: &Path| refused.contains(&with_slashes(path));
        let paths = inputs.iter().filter_map(|input| if let Input::Path(path) = input { Some(path) } else { None });
        let paths: Vec<_> = paths.filter(|path| path.is_dir() || (path.is_file() && !is_refused(path))).collect();
        self.writer.run(|store| {
            if source.filter.takes_everything() && !self.addition.force {
                let mut libraries = paths.iter().filter(|path| library::is_own_database(path));
                libraries.try_for_each(|path| store.take_removals_from(&Library::open(path)))?;
            }
            paths
                .into_iter()
                .try_for_each(|path| store.remember(&Source { path: Some(path.clone()), ..source.clone() }))?;
            if with_agents {
                store.remember(&source)?;
            }
            // A library of version 2 has each agent's folder as a source. The one source for all agents replaces those.
            let is_among_agents = |known: &&Source| {
                known.options() == source.options() && known.path.as_ref().is_some_and(|it| folders.contains(it))
            };
            self.sources.iter().filter(is_among_agents).try_for_each(|known| store.forget(known.path.as_deref()))?;
            store.forget_emptied_files()
        })
    }

    fn read(&mut self, source: &Source, named: Vec<Input>, agents: Vec<PathBuf>) -> Result<(), Error> {
        let folders: HashSet<_> = named.iter().map(Input::name).filter(|name| Path::new(name).is_dir()).collect();
        let of_agents: HashSet<_> = agents.iter().map(|path| with_slashes(path)).collect();
        let (inputs, changed) =
            self.list(source, named.into_iter().chain(agents.into_iter().map(Input::Path)).collect())?;
        let (mut account, mut files) = self.store_chats(source, &inputs, &changed)?;

        // A folder without chats may get some, and an agent that has none yet is no fault.
        let may_be_empty = self.addition.is_refresh() || !self.tally.outcomes.is_empty();
        account.errors.retain(|error| {
            let file = with_slashes(Path::new(&error.file));
            !(is_no_chat(error.kind) && (of_agents.contains(&file) || (may_be_empty && folders.contains(&error.file))))
        });
        let mut neighbours: HashMap<_, _> =
            inputs.sources.iter().map(|it| (&*it.file.name, it.neighbours_asked_for())).collect();
        let mut faults: HashMap<&str, Vec<ErrorKind>> = HashMap::new();
        for error in &account.errors {
            if let Some(name) = file_holding(&changed, &error.file) {
                faults.entry(name).or_default().push(error.kind);
            }
        }
        for (name, ChangedFile { path, stamp, growth, .. }) in &changed {
            let (digest, faults) = (SourceFile::digest(path), faults.remove(&**name).unwrap_or_default());
            let file = files
                .remove(&**name)
                .map_or_else(|| self.writer.run(|store| store.begin_file(&digest, *growth)), Ok)?;
            let mut asked_for = neighbours.remove(&**name).unwrap_or_default();
            asked_for.extend((file.lacks_pictures && file.is_read_in_place).then_some(Neighbour::Pictures));
            let mut stamp = stamp.clone();
            stamp.neighbours = asked_for.into_iter().map(|it| (it.clone(), self.stamper.state_of(path, &it))).collect();
            // After a fault that may be temporary, the file is read again next time.
            stamp.read_with.retain(|options| *options != source.options());
            if !faults.iter().any(|kind| may_be_temporary(*kind)) {
                stamp.read_with.push(source.options());
            }
            let was_read_whole = faults.is_empty() && source.filter.takes_everything();
            let id = self.writer.run(|store| store.end_file(file, &stamp, was_read_whole))?;
            self.stamps.insert(digest, (id, stamp));
        }
        self.tally.account.merge(account);
        Ok(())
    }

    /// Lists the files that need reading, and counts the chats of the others as unchanged.
    fn list(&mut self, source: &Source, inputs: Vec<Input>) -> Result<(Inputs, BTreeMap<String, ChangedFile>), Error> {
        let named: HashSet<_> = inputs.iter().map(Input::name).collect();
        let has_own_format = |known: &&Source| !known.is_read_like(&Source::default()) && !known.is_read_like(source);
        let read_otherwise: HashSet<_> =
            self.sources.iter().filter(has_own_format).filter_map(|it| it.path.as_deref()).collect();
        let (options, mut changed, mut unchanged) = (source.options(), BTreeMap::new(), Vec::new());
        let alike = self.sources.iter().filter(|known| known.options() == options);
        let alike: HashSet<_> = alike.map(|known| known.path.as_deref()).collect();
        // What a former source gave may have been replaced since.
        let still_holds = |path: &Path, stamp: &Stamp| {
            stamp.read_with.last() == Some(&options)
                || alike.contains(&None)
                || path.ancestors().any(|place| alike.contains(&Some(place)))
        };
        let inputs = Inputs::open_where(inputs, &mut |path, metadata| {
            let name = with_slashes(path);
            // Closing a handle on the library's file would release its lock.
            let is_own = self.own_file.as_deref() == Some(path);
            if is_own
                || changed.contains_key(&name)
                || (read_otherwise.contains(path) && !named.contains(&path.display().to_string()))
            {
                return false;
            }
            let earlier = self.stamps.get(&SourceFile::digest(path));
            // Only reading it can tell a person why the file that they name adds nothing.
            let mut is_named_in_vain = |file: i64| {
                !self.addition.is_refresh()
                    && named.contains(&path.display().to_string())
                    && self.writer.run(|store| store.chats_in(file)).is_ok_and(|chats| chats.is_empty())
            };
            match earlier {
                Some((file, stamp))
                    if !self.addition.force
                        && !is_named_in_vain(*file)
                        && still_holds(path, stamp)
                        && self.stamper.is_unchanged(path, metadata, stamp, &options) =>
                {
                    unchanged.push(*file);
                    false
                }
                _ => {
                    let (stamp, growth) = self.stamper.stamp(path, metadata, earlier.map(|(_, stamp)| stamp));
                    changed
                        .insert(name, ChangedFile { path: path.to_owned(), stamp, growth, is_new: earlier.is_none() });
                    true
                }
            }
        });
        for file in unchanged {
            for row in self.writer.run(|store| store.chats_in(file))? {
                self.tally.count(Outcome::Unchanged(row));
            }
        }
        Ok((inputs, changed))
    }

    fn store_chats<'c>(
        &mut self,
        source: &Source,
        inputs: &Inputs,
        changed: &'c BTreeMap<String, ChangedFile>,
    ) -> Result<(Account, HashMap<&'c str, SourceFile>), Error> {
        let reader = source.reader.as_deref().and_then(Reader::by_id);
        let (labels, progress) = (source.labels.clone(), self.addition.progress.clone());
        let options = ReadOptions { reader, labels, progress, ..ReadOptions::default() };
        let has_new_files = inputs.sources.len() > changed.len() || changed.values().any(|file| file.is_new);
        let known = if has_new_files { self.writer.run(|store| store.known_readings())? } else { HashSet::new() };
        let (layout, filter) = (self.writer.layout(), &source.filter);
        let take = |tree: Tree, outbox: &mut Outbox<'_, (Entry, bool)>| {
            outbox.account.read += 1;
            let view = View { branches: Branches::All, tools: Tools::Shown, has_calls_as_data: true };
            let edited = (!tree.changes.is_empty()).then(|| tree.clone().with_changes_made());
            let is_chosen = filter.accepts(edited.as_ref().unwrap_or(&tree), view);
            // A sub-agent goes with its session, which may come later.
            if is_chosen || (tree.head.parent.is_some() && filter.accepts_head(&tree.head, true, &Default::default())) {
                outbox.account.conversation_notices.merge(&tree.all_notices());
                let (is_in_known_file, bytes) =
                    (file_holding(changed, &tree.origin).is_some_and(|it| !changed[it].is_new), tree.text_bytes());
                let entry = Entry::new(tree, layout);
                let is_probably_stored = is_in_known_file || known.contains(&entry.digest);
                outbox.push((if is_probably_stored { entry } else { entry.prepared() }, is_chosen), bytes);
            }
        };

        let (mut files, is_filtered) = (HashMap::new(), !filter.takes_everything());
        let (mut stored, mut waiting) = (Ok(()), Vec::new());
        let pass = Pass { options: &options, wanted: Wanted::EVERYTHING, filter, merges_copies: false };
        let account = each_of_inputs(inputs, pass, &take, |(entry, is_chosen)| {
            if is_chosen {
                stored = self.store(entry, is_filtered, changed, &mut files)
            } else {
                waiting.push(entry)
            }
            break_on_error(&stored)
        });
        stored?;
        for entry in waiting {
            if self.writer.run(|store| store.parent_of(&entry.tree))?.is_some() {
                self.store(entry, is_filtered, changed, &mut files)?;
            }
        }
        Ok((account, files))
    }

    fn store<'c>(
        &mut self,
        entry: Entry,
        is_filtered: bool,
        changed: &'c BTreeMap<String, ChangedFile>,
        files: &mut HashMap<&'c str, SourceFile>,
    ) -> Result<(), Error> {
        // A chat from another library is merged from many readings, so it is not tied to that library's file.
        let name = if entry.is_from_database() { None } else { file_holding(changed, &entry.tree.origin) };
        let is_sub_agent = entry.tree.head.parent.is_some();
        let outcome = self.writer.run(|store| {
            if let Some(name) = name.filter(|name| !files.contains_key(name)) {
                let ChangedFile { path, growth, .. } = &changed[name];
                let mut file = store.begin_file(&SourceFile::digest(path), *growth)?;
                (file.is_read_in_place, file.is_filtered) = (name == entry.tree.origin, is_filtered);
                files.insert(name, file);
            }
            store.store(entry, name.and_then(|name| files.get_mut(name)), self.addition.force)
        })?;
        if !(is_sub_agent && outcome == Outcome::Removed) {
            self.tally.count(outcome);
        }
        Ok(())
    }
}

fn is_no_chat(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::NoChat | ErrorKind::Binary | ErrorKind::Empty | ErrorKind::OtherFormat)
}

fn may_be_temporary(kind: ErrorKind) -> bool {
    use ErrorKind::*;
    is_no_chat(kind) || matches!(kind, Unreadable | Unwritable | DatabaseInUse | Internal | OnlyLink)
}

/// The file on disk that is or holds the named one, as `a.zip` holds `a.zip/conversations.json`.
fn file_holding<'a>(files: &'a BTreeMap<String, ChangedFile>, name: &str) -> Option<&'a str> {
    let mut shorter = std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0));
    shorter.find_map(|name| files.get_key_value(name)).map(|(name, _)| name.as_str())
}
