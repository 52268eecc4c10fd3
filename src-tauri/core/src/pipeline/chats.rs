//! Where conversations come from, and the loop that takes them from there to a file or a list.

use std::ops::ControlFlow;
use std::path::Path;

use super::reading::{self, Outbox, Take};
use super::saving::Takes;
use crate::library::Library;
use crate::model::Tree;
use crate::readers::kit::Wanted;
use crate::{Account, Choice, Conversation, Error, Filter, Input, Inputs, ReadOptions, Saver, paths};

/// Some inputs, or a library. Every command works on either.
pub struct Chats(pub(super) Origin);

pub(super) enum Origin {
    Inputs(Inputs),
    Library(Library),
}

impl From<Inputs> for Chats {
    fn from(inputs: Inputs) -> Self {
        Self(Origin::Inputs(inputs))
    }
}

impl Chats {
    /// The library at `path`, for reading. It is an error if there is none.
    pub fn of_library(path: &Path) -> Result<Self, Error> {
        let as_input = || Origin::Inputs(Inputs::open([Input::Path(path.to_owned())]));
        Ok(Self(Library::open(path)?.map_or_else(as_input, Origin::Library)))
    }

    /// The canonical paths of the files that are read, which no output may replace.
    pub fn paths(&self) -> Vec<std::path::PathBuf> {
        match &self.0 {
            Origin::Inputs(inputs) => inputs.paths().map(Path::to_owned).collect(),
            Origin::Library(library) => Vec::from_iter(paths::canonical(&library.path)),
        }
    }

    /// `filter` only spares the library the loading of what cannot pass. `take` must still apply it.
    pub(super) fn trees<T: Send>(
        &self,
        options: &ReadOptions,
        wanted: Wanted,
        filter: &Filter,
        take: &Take<'_, T>,
        consume: impl FnMut(T) -> ControlFlow<()>,
    ) -> Account {
        match &self.0 {
            Origin::Inputs(inputs) => inputs.read_trees_into(options, wanted, take, consume),
            Origin::Library(library) => {
                reading::from_library(library, &filter.scope(), &options.progress, take, consume)
            }
        }
    }

    /// Streams what is chosen. `prepare` gets each conversation with the id that [`Filter::ids`] knows it by, on
    /// several threads; `consume` runs on this one, in order, and may stop the reading.
    pub fn read<T: Send>(
        &self,
        options: &ReadOptions,
        choice: &Choice,
        prepare: impl Fn(&str, Conversation) -> Option<T> + Sync,
        consume: impl FnMut(T) -> ControlFlow<()>,
    ) -> Account {
        let take = |tree: Tree, outbox: &mut Outbox<'_, T>| {
            let id = tree.chat_id();
            choice.take_views(&tree, options, outbox, |view| prepare(&id, view));
        };
        self.trees(options, options.wanted(), &choice.filter, &take, consume)
    }

    /// Hands what is chosen to `saver`, which the caller then finishes. The result says how many conversations were
    /// chosen, or why saving stopped.
    pub fn save(&self, options: &ReadOptions, choice: &Choice, saver: &mut Saver) -> (Account, Result<usize, Error>) {
        let encoder = saver.encoder();
        let take = |tree: Tree, outbox: &mut Outbox<'_, _>| encoder.take(tree, options, choice, outbox);
        let wanted = match encoder.takes() {
            Takes::WholeTrees => Wanted { branches: true, tools: true, ..options.wanted() },
            _ => options.wanted(),
        };
        let mut chosen = Ok(0);
        let account = self.trees(options, wanted, &choice.filter, &take, |encoded| {
            chosen = saver.add(encoded).and_then(|()| chosen.clone().map(|count| count + 1));
            if chosen.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        (account, chosen)
    }
}
