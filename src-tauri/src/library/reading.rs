//! Opens an input. Chats appear one by one, so the page can list them meanwhile.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chatsift_core::desktop::Tree;
use chatsift_core::{Account, Branches, ErrorKind, Input, Inputs, NoticeKind, ReadOptions, Reader};

use super::Library;
use super::open::Entry;
use crate::wire::{Key, Opened};

#[derive(Clone)]
pub enum Material {
    Paths(Vec<PathBuf>),
    /// A copied page keeps roles, code and maths in its HTML. Its text is the fallback.
    Paste {
        name: String,
        text: Arc<str>,
        html: Option<Input>,
    },
    /// Text that is no loss if it is closed.
    Sample(Input),
}

impl Material {
    pub fn paste(name: &str, text: &str, html: &str) -> Self {
        Self::Paste { name: name.into(), text: text.into(), html: (!html.is_empty()).then(|| Input::text(name, html)) }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Paste { name, .. } => name.clone(),
            Self::Sample(input) => input.name(),
            Self::Paths(paths) => {
                let names =
                    paths.iter().take(3).map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
                names.chain((paths.len() > 3).then_some("…".into())).collect::<Vec<_>>().join(", ")
            }
        }
    }

    /// Each is tried until one gives a chat.
    fn attempts(&self, reader: Option<&'static Reader>) -> Vec<(Vec<Input>, Option<&'static Reader>)> {
        match self {
            Self::Paths(paths) => vec![(paths.iter().cloned().map(Input::Path).collect(), reader)],
            Self::Sample(input) => vec![(vec![input.clone()], reader)],
            Self::Paste { name, text, html } => {
                let page = Reader::by_id("page").filter(|page| reader.is_none_or(|reader| reader.id == page.id));
                let as_page = html.clone().zip(page).map(|(html, page)| (vec![html], Some(page)));
                as_page.into_iter().chain([(vec![Input::text(name, text)], reader)]).collect()
            }
        }
    }
}

/// What a reading did to each chat: `None` if it brought it, else the tree that it merged a copy into.
type Before = BTreeMap<Key, Option<Arc<Tree>>>;

/// An input that gave chats.
pub struct Reading {
    pub material: Material,
    pub account: Account,
    /// The files that were read.
    pub paths: Vec<PathBuf>,
    /// The files and folders for the library to refresh. A refresh could not repeat a reading with a named reader.
    pub sources: Vec<PathBuf>,
    pub is_kept: bool,
    /// Only the last reading has it, since only that can be read again.
    before: Before,
}

impl Library {
    /// The reader, the sub-agents and the progress of `options` count.
    pub fn read(&self, material: Material, options: &ReadOptions) -> Opened {
        let (mut errors, named) = (Vec::new(), options.reader);
        let mut options = options.clone();
        (options.branches, options.tools, options.keep_copies) = (Branches::All, true, true);
        for (inputs, reader) in material.attempts(named) {
            options.reader = reader;
            let inputs = Inputs::open(inputs);
            let (before, mut account) = self.add_chats(&inputs, &material, &options);
            if before.is_empty() {
                errors = account.errors;
                continue;
            }
            // Among several folders, such as those of the coding agents, one without chats is no fault.
            account.errors.retain(|error| error.kind != ErrorKind::NoChat || !Path::new(&error.file).is_dir());
            let (keys, errors) = (before.keys().copied().collect(), account.errors.clone());
            let paths = inputs.paths().map(Path::to_owned).collect();
            let sources = match &material {
                Material::Paths(paths) if named.is_none() => paths.clone(),
                _ => Vec::new(),
            };
            let mut open = self.open.write();
            open.readings.iter_mut().for_each(|earlier| earlier.before.clear());
            open.readings.push(Reading { material, account, paths, sources, is_kept: false, before });
            return Opened { keys, errors, cancelled: options.progress.is_cancelled() };
        }
        Opened { keys: Vec::new(), errors, cancelled: options.progress.is_cancelled() }
    }

    /// Takes back what the last input brought, and reads it anew. If that gives nothing, the earlier reading stays.
    pub fn read_again(&self, options: &ReadOptions) -> Option<Opened> {
        let mut open = self.open.write();
        let earlier = open.readings.pop()?;
        let taken: Vec<_> =
            earlier.before.keys().filter_map(|key| Some((*key, open.entry(*key).ok()?.clone()))).collect();
        let brought: Vec<_> = earlier.before.iter().filter(|(_, tree)| tree.is_none()).map(|(key, _)| *key).collect();
        open.remove(&brought);
        for (key, tree) in &earlier.before {
            tree.iter().for_each(|tree| open.change(*key, |chat| chat.tree = tree.clone()));
        }
        drop(open);

        let opened = self.read(earlier.material.clone(), options);
        if opened.keys.is_empty() {
            let mut open = self.open.write();
            open.readings.push(earlier);
            taken.into_iter().for_each(|(key, entry)| open.restore(key, entry));
        }
        Some(opened)
    }

    fn add_chats(&self, inputs: &Inputs, material: &Material, options: &ReadOptions) -> (Before, Account) {
        let pasted = if let Material::Paste { text, .. } = material { Some(text) } else { None };
        let (mut before, mut copies, mut empty) = (Before::new(), 0, 0);
        let prepare = |tree: Tree| Some((tree.copy_keys(), Entry::new(tree)));
        let mut account = inputs.read_trees(options, prepare, |(copy_keys, entry)| {
            empty += usize::from(entry.is_none());
            if let Some(mut entry) = entry {
                entry.pasted = pasted.cloned();
                let (key, tree) = self.open.write().add(entry, copy_keys);
                copies += usize::from(tree.is_some());
                before.entry(key).or_insert(tree);
            }
            ControlFlow::Continue(())
        });
        account.file_notices.add(NoticeKind::MergedCopies, copies);
        account.file_notices.add(NoticeKind::EmptyConversations, empty);
        (before, account)
    }
}
