//! What one save or copy takes. It holds no lock, so the window stays usable meanwhile.

use std::ops::ControlFlow;

use serde::Deserialize;

use super::{Desk, Failure, Key, Needs};
use crate::choosing::{Edited, remove_messages};
use crate::locks::lock;
use crate::model::{Tools, Tree};
use crate::pipeline::origin::Origin;
use crate::pipeline::saving::Encoder;
use crate::writers::safe_path;
use crate::{Chats, Error, ErrorKind, Format, Images, Notices, WriteOptions};

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "of", rename_all = "camelCase")]
pub enum Scope {
    Conversation {
        key: Key,
    },
    /// It is taken even if it is unticked or private.
    Message {
        key: Key,
        index: usize,
    },
    Ticked {
        keys: Vec<Key>,
    },
    /// Only what is bookmarked in these.
    Bookmarks {
        keys: Vec<Key>,
    },
}

impl Scope {
    pub fn keys(&self) -> &[Key] {
        match self {
            Self::Conversation { key } | Self::Message { key, .. } => std::slice::from_ref(key),
            Self::Ticked { keys } | Self::Bookmarks { keys } => keys,
        }
    }

    fn whole_chats(&self) -> &[Key] {
        if matches!(self, Self::Conversation { .. } | Self::Ticked { .. }) { self.keys() } else { &[] }
    }
}

impl Desk {
    /// The chats in a scope, each on the branch that is shown and without its unticked messages.
    pub fn pick(&self, scope: &Scope, with_tools: bool) -> Result<Chats, Failure> {
        let tools = Tools::shown_if(with_tools);
        let mut chats = if let Scope::Message { key, index } = scope {
            let shown = self.shown(*key)?;
            let (nodes, mut tree) = (&shown.turn(*index)?.nodes, shown.tree().clone());
            tree.current = nodes.last().copied().unwrap_or_default();
            tree.nodes.iter_mut().for_each(|node| node.is_private = false);
            Chats::from(vec![without(tree, |node| !nodes.contains(&node), tools)])
        } else if let Scope::Bookmarks { keys } = scope {
            Chats::from(keys.iter().map(|key| self.only_bookmarks(*key)).collect::<Result<Vec<_>, _>>()?)
        } else {
            let addresses: Vec<_> = scope.keys().iter().map(|key| self.address(*key)).collect();
            let (count, loader) = (addresses.len(), self.loader(&addresses)?);
            let load = move |index: usize| {
                let (address, tree) = (&addresses[index], loader.load(&addresses[index])?);
                if address.is_as_stored() {
                    return Ok(tree);
                }
                let edited = Edited::new(tree);
                let tree = Tree { current: address.end_in(&edited), ..edited.tree.clone() };
                Ok(without(tree, |node| !edited.is_ticked(node), tools))
            };
            Chats::of(Origin::Listed(count, Box::new(load)))
        };
        (chats.options.tools, chats.protected) = (with_tools, self.input_paths());
        Ok(chats)
    }

    /// How many messages a save of whole chats leaves out because they are unticked.
    pub fn unticked_messages(&self, scope: &Scope) -> Result<usize, Failure> {
        let unticked = |key: &Key| {
            let shown = self.shown(*key)?;
            Ok(shown.turns.iter().filter(|turn| !shown.is_ticked(turn)).count())
        };
        scope.whole_chats().iter().filter(|key| self.address(**key).has_ticks()).map(unticked).sum()
    }

    /// Runs a save of whole chats. If that gives something, closing no longer asks about them.
    pub fn marking_saved<T>(&self, scope: &Scope, save: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let keys = scope.whole_chats();
        let mut changes = lock(&self.session).unsaved_changes.clone();
        changes.retain(|(key, _), needs| *needs == Needs::AnySave && keys.contains(key));
        let saved = save()?;
        let mut session = lock(&self.session);
        session.unsaved_changes.retain(|change, _| !changes.contains_key(change));
        session.saved_pastes.extend(keys);
        Ok(saved)
    }
}

fn without(mut tree: Tree, goes: impl Fn(usize) -> bool, tools: Tools) -> Tree {
    let goes: Vec<_> = (0..tree.nodes.len()).map(goes).collect();
    if goes.contains(&true) {
        tree.is_abridged = true;
        tree.note_secrets_in(|index, _| goes[index]);
    }
    remove_messages(&mut tree, &goes, tools);
    tree
}

impl Tree {
    /// The branch on screen with the tool calls that it still has.
    #[doc(hidden)]
    pub fn conversation_with_tools(&self) -> crate::Conversation {
        self.on_screen(Tools::Shown)
    }
}

impl Chats {
    /// The first branch that is chosen, with only what is shown of it.
    #[doc(hidden)]
    pub fn first(&self) -> Result<Tree, Error> {
        Ok(self.at_most(1)?.swap_remove(0))
    }

    /// Every branch that is chosen. It is an error if there is none.
    #[doc(hidden)]
    pub fn all(&self) -> Result<Vec<Tree>, Error> {
        self.at_most(usize::MAX)
    }

    fn at_most(&self, count: usize) -> Result<Vec<Tree>, Error> {
        let mut trees = Vec::new();
        let account = self.each_branch(
            |tree, _| tree,
            |tree| {
                trees.push(tree);
                if trees.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        match account.errors.into_iter().next() {
            Some(error) => Err(error),
            None if trees.is_empty() => Err(ErrorKind::NothingToWrite.into()),
            None => Ok(trees),
        }
    }

    /// The name and the last version of a file that an agent changed in the first branch that is chosen.
    #[doc(hidden)]
    pub fn changed_file(&self, path: &str) -> Result<(String, String), Error> {
        let tree = self.first()?;
        let path = tree.head.path_in_project(&self.choice.redaction.apply_to_text(path));
        let text = tree.files(tree.current).remove(&path).flatten().ok_or(ErrorKind::NothingToWrite)?;
        Ok((safe_path(path.rsplit('/').next().unwrap_or("")), text))
    }

    /// Each chosen branch in a format that is text, for the clipboard.
    #[doc(hidden)]
    pub fn as_text(&self, format: Format, options: &WriteOptions) -> Result<String, Error> {
        let images = if options.images == Images::Files { Images::Keep } else { options.images };
        let (encoder, mut trees) =
            (Encoder { format, options: WriteOptions { images, ..options.clone() } }, self.all()?);
        trees.iter_mut().for_each(|tree| _ = encoder.prepare(tree));
        let files = encoder.write(&trees, &mut Notices::default())?;
        Ok(files.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect())
    }
}
