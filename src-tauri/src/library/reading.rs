//! Fills the library from an input. Conversations appear one by one, so the page can list them meanwhile.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use chatsift_core::{Account, Branches, Input, Inputs, NoticeKind, Progress, ReadOptions, Reader};
use parking_lot::RwLock;

use super::{Entry, Library};
use crate::wire::{Key, Opened};

#[derive(Clone)]
pub enum Material {
    Paths(Vec<PathBuf>),
    /// A copied page keeps roles, code and maths in its HTML. Its text is the fallback.
    Paste {
        text: Input,
        html: Option<Input>,
    },
}

impl Material {
    pub fn paste(name: &str, text: &str, html: &str) -> Self {
        Self::Paste { text: Input::text(name, text), html: (!html.is_empty()).then(|| Input::text(name, html)) }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Paste { text, .. } => text.name(),
            Self::Paths(paths) => {
                let names =
                    paths.iter().take(3).map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
                names.chain((paths.len() > 3).then_some("…".into())).collect::<Vec<_>>().join(", ")
            }
        }
    }

    /// Each is tried until one gives a conversation.
    fn attempts(&self, reader: Option<&'static Reader>) -> Vec<(Vec<Input>, Option<&'static Reader>)> {
        match self {
            Self::Paths(paths) => vec![(paths.iter().cloned().map(Input::Path).collect(), reader)],
            Self::Paste { text, html } => {
                let page = Reader::by_id("page").filter(|page| reader.is_none_or(|reader| reader.id == page.id));
                let as_page = html.clone().zip(page).map(|(html, page)| (vec![html], Some(page)));
                as_page.into_iter().chain([(vec![text.clone()], reader)]).collect()
            }
        }
    }
}

/// An input that gave conversations.
pub(super) struct Reading {
    pub material: Material,
    pub account: Account,
    pub paths: Vec<PathBuf>,
}

pub fn read(
    library: &RwLock<Library>,
    material: Material,
    reader: Option<&'static Reader>,
    progress: &Progress,
) -> Opened {
    let mut options = ReadOptions::default();
    (options.branches, options.keep_copies, options.progress) = (Branches::All, true, progress.clone());
    let mut errors = Vec::new();
    for (inputs, reader) in material.attempts(reader) {
        options.reader = reader;
        let inputs = Inputs::open(inputs);
        let (keys, account) = add_conversations(library, &inputs, &options);
        errors.clone_from(&account.errors);
        if !keys.is_empty() {
            let paths = inputs.paths().map(Path::to_owned).collect();
            library.write().readings.push(Reading { material, account, paths });
            return Opened { keys, errors, cancelled: progress.is_cancelled() };
        }
    }
    Opened { keys: Vec::new(), errors, cancelled: progress.is_cancelled() }
}

/// Reads the last input anew. If that gives nothing, the earlier reading stays.
pub fn read_again(library: &RwLock<Library>, reader: Option<&'static Reader>, progress: &Progress) -> Option<Opened> {
    let (earlier, entries) = {
        let mut library = library.write();
        let earlier = library.readings.pop()?;
        let number = library.readings.len();
        let entries: BTreeMap<_, _> = library.entries.extract_if(.., |_, entry| entry.reading == number).collect();
        (earlier, entries)
    };
    let opened = read(library, earlier.material.clone(), reader, progress);
    if opened.keys.is_empty() {
        let mut library = library.write();
        library.readings.push(earlier);
        library.entries.extend(entries);
    }
    Some(opened)
}

fn add_conversations(library: &RwLock<Library>, inputs: &Inputs, options: &ReadOptions) -> (Vec<Key>, Account) {
    let reading = library.read().readings.len();
    let mut keys = HashSet::new();
    let mut copies = 0;
    let mut account = inputs.read_trees(
        options,
        |tree| Some((tree.copy_keys(), Entry::new(tree, reading)?)),
        |(copy_keys, entry)| {
            let (key, was_copy) = library.write().add(entry, copy_keys);
            keys.insert(key);
            copies += usize::from(was_copy);
            ControlFlow::Continue(())
        },
    );
    account.file_notices.add(NoticeKind::MergedCopies, copies);
    (keys.into_iter().collect(), account)
}
