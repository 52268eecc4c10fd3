//! Opens an input. Chats appear one by one, so the page can list them meanwhile.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::{Desk, Failure, Key};
use crate::library::{Entry, Growth, Guarded, Outcome, Snapshot};
use crate::locks::lock;
use crate::model::{CopyKeys, Tools, Tree};
use crate::pipeline::reading::Outbox;
use crate::readers::kit::Wanted;
use crate::{Account, Error, ErrorKind, Input, Inputs, Library, NoticeKind, ReadOptions, Reader, Source};

#[derive(Clone)]
pub enum Material {
    Paths(Vec<PathBuf>),
    /// The usual folders of the coding agents.
    Agents,
    /// A copied page keeps roles, code and maths in its HTML. Its text is the fallback.
    Paste {
        name: String,
        text: Arc<str>,
        html: Option<Input>,
    },
    /// Text that is no loss if it is closed.
    Sample(Input),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Opened {
    /// Its conversations, new or open already.
    pub keys: Vec<Key>,
    pub errors: Vec<Error>,
    pub cancelled: bool,
}

/// An input that gave chats.
pub(super) struct Reading {
    pub material: Material,
    pub account: Account,
    /// The files that were read.
    pub paths: Vec<PathBuf>,
    /// What the library refreshes once its chats are kept.
    pub sources: Vec<Source>,
    /// Its chats, without sub-agents.
    pub keys: BTreeSet<Key>,
    /// The library's chats that are earlier readings of this input, and give way when it is kept.
    pub outdated: Vec<Key>,
    pub is_kept: bool,
    pub is_closed: bool,
}

impl Material {
    pub fn paste(name: &str, text: &str, html: &str) -> Self {
        Self::Paste { name: name.into(), text: text.into(), html: (!html.is_empty()).then(|| Input::text(name, html)) }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Paste { name, .. } => name.clone(),
            Self::Sample(input) => input.name(),
            Self::Agents => Self::Paths(Library::agents_folders()).name(),
            Self::Paths(paths) => {
                let names =
                    paths.iter().take(3).map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
                names.chain((paths.len() > 3).then_some("…".into())).collect::<Vec<_>>().join(", ")
            }
        }
    }

    /// Each is tried until one gives a chat.
    pub(super) fn attempts(&self, options: &ReadOptions) -> Vec<(Vec<Input>, Option<&'static Reader>)> {
        let reader = options.reader;
        match self {
            Self::Paths(paths) => vec![(paths.iter().cloned().map(Input::Path).collect(), reader)],
            Self::Agents => Self::Paths(Library::agents_folders()).attempts(options),
            Self::Sample(input) => vec![(vec![input.clone()], reader)],
            Self::Paste { name, text, html } => {
                let page = Reader::by_id("page")
                    .filter(|page| reader.is_none_or(|reader| reader.id == page.id) && options.labels.is_empty());
                let as_page = html.clone().zip(page).map(|(html, page)| (vec![html], Some(page)));
                as_page.into_iter().chain([(vec![Input::text(name, text)], reader)]).collect()
            }
        }
    }

    fn sources(&self, options: &ReadOptions) -> Vec<Source> {
        let reader = || options.reader.map(|reader| reader.id.to_owned());
        let source = |path| Source { path, reader: reader(), labels: options.labels.clone(), ..Source::default() };
        match self {
            Self::Paths(paths) => paths.iter().map(|path| source(Some(Source::resolved(path)))).collect(),
            Self::Agents => vec![source(None)],
            Self::Paste { .. } | Self::Sample(_) => Vec::new(),
        }
    }
}

/// The library in memory records each input as a file of this name, so that its chats can be taken back.
pub(super) fn file_of_reading(number: usize) -> String {
    format!("reading {number}")
}

impl Desk {
    /// Only the reader, the labels and the progress of `options` count. A source of the library is refreshed first, and
    /// is read at its labels, or it might not be known for the kept chat.
    pub fn read(&self, material: Material, options: &ReadOptions) -> Result<Opened, Error> {
        let mut options = options.clone();
        if let Material::Paths(paths) = &material {
            let (sources, has_labels) = (self.sources().unwrap_or_default(), !options.labels.is_empty());
            let paths: Vec<_> = paths.iter().map(|path| Source::resolved(path)).collect();
            self.refresh_near(paths.clone(), &sources, &options.progress);
            for labels in paths.iter().filter(|_| !has_labels).filter_map(|path| Source::labels_of(path, &sources)) {
                options.labels = labels.added_to(&options.labels);
            }
        }
        self.read_as_given(material, &options)
    }

    pub(super) fn read_as_given(&self, material: Material, options: &ReadOptions) -> Result<Opened, Error> {
        let mut errors = Vec::new();
        for (inputs, reader) in material.attempts(options) {
            let inputs = Inputs::open(inputs);
            let (keys, mut account) = self.add_chats(&inputs, &ReadOptions { reader, ..options.clone() })?;
            if keys.is_empty() {
                errors = account.errors;
                continue;
            }
            // Among several folders, such as those of the coding agents, one without chats is no fault.
            account.errors.retain(|error| error.kind != ErrorKind::NoChat || !Path::new(&error.file).is_dir());
            let (errors, listed) = (account.errors.clone(), self.open.listed()?);
            let keys: BTreeSet<_> =
                keys.into_iter().filter(|key| listed.has(*key)).map(|key| listed.session(key)).collect();
            let mut session = lock(&self.session);
            if let Material::Paste { text, .. } = &material {
                session.pastes.extend(keys.iter().map(|key| (*key, text.clone())));
                session.saved_pastes.retain(|key| !keys.contains(key));
            }
            let (paths, sources) = (inputs.paths().map(Path::to_owned).collect(), material.sources(options));
            let (is_kept, is_closed) = (false, false);
            session.readings.push(Reading {
                material,
                account,
                paths,
                sources,
                keys: keys.clone(),
                outdated: Vec::new(),
                is_kept,
                is_closed,
            });
            session.revision += 1;
            return Ok(Opened { keys: keys.into_iter().collect(), errors, cancelled: options.progress.is_cancelled() });
        }
        Ok(Opened { keys: Vec::new(), errors, cancelled: options.progress.is_cancelled() })
    }

    /// The chats of an input that no other open input has.
    pub(super) fn only_in(&self, number: usize) -> Result<Vec<Key>, Failure> {
        let session = lock(&self.session);
        let mut keys = session.readings.get(number).ok_or(Failure::Gone)?.keys.clone();
        for (_, other) in session.open_readings().filter(|(other, _)| *other != number) {
            keys.retain(|key| !other.keys.contains(key));
        }
        Ok(keys.into_iter().collect())
    }

    pub(super) fn mark_closed(&self, number: Option<usize>, is_closed: bool) {
        let mut session = lock(&self.session);
        if let Some(reading) = number.and_then(|number| session.readings.get_mut(number)) {
            reading.is_closed = is_closed;
        }
    }

    /// Indexes them in advance, so that the first search need not wait.
    pub fn index_open_chats(&self) -> Result<(), Error> {
        self.open.library()?.index_new_chats()
    }

    fn add_chats(&self, inputs: &Inputs, options: &ReadOptions) -> Result<(Vec<Key>, Account), Error> {
        // A library that cannot be read must not keep a file from being opened.
        let kept = self.kept.snapshot().ok().flatten();
        let guarded = OnceLock::new();
        let file = file_of_reading(lock(&self.session).readings.len());
        let add = |library: &Library| {
            library.with_writer(true, |mut writer| {
                let (layout, mut file) = (writer.layout(), writer.run(|store| store.begin_file(&file, Growth::Same))?);
                let take = |tree, outbox: &mut Outbox<'_, _>| {
                    let Some(mut tree) = with_messages(tree) else {
                        return outbox.account.file_notices.add(NoticeKind::EmptyConversations, 1);
                    };
                    let (keys, bytes) = (CopyKeys::of(&tree), tree.text_bytes());
                    match kept.as_ref().map(|kept| adopt_twin(kept, &guarded, &mut tree, &keys)).transpose() {
                        Ok(twin) => {
                            outbox.push((Entry::with_keys(tree, keys, layout).prepared(), twin.flatten()), bytes)
                        }
                        Err(error) => outbox.account.errors.push(error),
                    }
                };
                let (mut keys, mut copies, mut failure) = (Vec::new(), 0, None);
                let mut account = inputs.read_trees(options, Wanted::EVERYTHING, false, &take, |(entry, twin)| {
                    let stored = writer.run(|store| {
                        let outcome = store.store(entry, Some(&mut file), true)?;
                        copies += usize::from(!matches!(outcome, Outcome::New(_)));
                        outcome.row().map(|row| store.id_of(row)).transpose()
                    });
                    for key in stored.iter().flatten().map(|id| self.open.key(id)) {
                        let mut session = lock(&self.session);
                        session.twins.extend(twin.as_deref().map(|twin| (key, self.kept.key(twin))));
                        session.kept_keys.remove(&key);
                        keys.push(key);
                    }
                    self.open.note_write();
                    failure = stored.err();
                    if failure.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
                account.errors.extend(failure);
                account.file_notices.add(NoticeKind::MergedCopies, copies);
                writer.commit().map(|()| (keys, account))
            })
        };
        self.open.write(add)
    }
}

/// The tree with a branch on screen that has messages, if any has.
pub(super) fn with_messages(mut tree: Tree) -> Option<Tree> {
    let (ends, on_screen) = tree.distinct_ends(Tools::Counted);
    tree.current = *ends.get(on_screen)?;
    let has_messages = tree.shown_turns(tree.current, Tools::Counted).next().is_some();
    has_messages.then_some(tree)
}

/// What was hidden in the library's copy of a chat stays hidden in this one. Returns that copy's id. A chat without an
/// id also hides what those like it do.
fn adopt_twin(
    kept: &Snapshot,
    guarded: &OnceLock<Result<Guarded, Error>>,
    tree: &mut Tree,
    keys: &CopyKeys,
) -> Result<Option<String>, Error> {
    let copy = kept.copy_of(tree, keys)?;
    if !keys.has_name() {
        let guarded = guarded.get_or_init(|| kept.guarded()).as_ref().map_err(Error::clone)?;
        for row in guarded.rows_newly_like(tree, copy, |row| kept.load(row))? {
            tree.hide_like(kept.load(row)?, true);
        }
    }
    let Some(row) = copy else { return Ok(None) };
    tree.adopt_changes(kept, row)?;
    Ok(Some(kept.glance(row)?.id))
}
