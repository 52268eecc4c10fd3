//! What one save or copy takes. It holds no lock, so the window stays usable meanwhile.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{Desk, Failure, Key};
use crate::choosing::{Edited, remove_messages};
use crate::library::lock;
use crate::model::{Part, Tools, Tree};
use crate::pipeline::origin::Origin;
use crate::pipeline::reading::Outbox;
use crate::pipeline::saving::Encoder;
use crate::readers::kit::Wanted;
use crate::{Branches, Chats, Error, ErrorKind, Format, Images, NoticeKind, Notices, Redaction, WriteOptions};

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
}

/// What the chosen chats hold that their owner may not want to pass on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Exposure {
    pub chats: usize,
    pub messages: usize,
    /// Those whose text the chats have.
    pub uploads: usize,
    pub secrets: usize,
    pub chats_with_secrets: usize,
    pub private_messages: usize,
    /// The chats that have an address on the web.
    pub addresses: usize,
}

impl Scope {
    pub fn keys(&self) -> &[Key] {
        match self {
            Self::Conversation { key } | Self::Message { key, .. } => std::slice::from_ref(key),
            Self::Ticked { keys } => keys,
        }
    }
}

impl Desk {
    /// The chats in a scope, each on the branch that is shown and without its unticked messages.
    pub fn pick(&self, scope: &Scope, with_tools: bool) -> Result<Chats, Failure> {
        let tools = if with_tools { Tools::Shown } else { Tools::Counted };
        let mut chats = if let Scope::Message { key, index } = scope {
            let shown = self.shown(*key)?;
            let (nodes, mut tree) = (&shown.turn(*index)?.nodes, shown.tree().clone());
            tree.current = nodes.last().copied().unwrap_or_default();
            tree.nodes.iter_mut().for_each(|node| node.is_private = false);
            Chats::from(vec![without(tree, |node| !nodes.contains(&node), tools)])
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

    /// Runs a save of whole chats. If that gives something, closing no longer asks about them.
    pub fn marking_saved<T>(&self, scope: &Scope, save: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let keys = if matches!(scope, Scope::Message { .. }) { &[] } else { scope.keys() };
        let mut changes = lock(&self.session).unsaved_changes.clone();
        changes.retain(|(key, _)| keys.contains(key));
        let saved = save()?;
        let mut session = lock(&self.session);
        session.unsaved_changes.retain(|change| !changes.contains(change));
        session.saved_pastes.extend(keys);
        Ok(saved)
    }
}

fn without(mut tree: Tree, goes: impl Fn(usize) -> bool, tools: Tools) -> Tree {
    let goes: Vec<_> = (0..tree.nodes.len()).map(goes).collect();
    tree.is_abridged |= goes.contains(&true);
    remove_messages(&mut tree, &goes, tools);
    tree
}

impl Chats {
    /// The first branch that is chosen, with only what is shown of it.
    #[doc(hidden)]
    pub fn first(&self) -> Result<Tree, Error> {
        let mut first = None;
        let account = self.each_branch(
            |tree, _| tree,
            |tree| {
                first = Some(tree);
                ControlFlow::Break(())
            },
        );
        first.ok_or_else(|| account.errors.into_iter().next().unwrap_or(ErrorKind::NothingToWrite.into()))
    }

    /// That branch in a format that is text, for the clipboard.
    #[doc(hidden)]
    pub fn first_as_text(&self, format: Format, options: &WriteOptions) -> Result<String, Error> {
        let images = if options.images == Images::Files { Images::Keep } else { options.images };
        let (encoder, mut tree) =
            (Encoder { format, options: WriteOptions { images, ..options.clone() } }, self.first()?);
        encoder.prepare(&mut tree);
        let files = encoder.write(&[tree], &mut Notices::default())?;
        Ok(files.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect())
    }

    /// What a save in `format` could give away, apart from what the choice redacts.
    #[doc(hidden)]
    pub fn exposure(&self, format: Option<Format>) -> Exposure {
        let mut view = self.options.view();
        if format == Some(Format::Tree) {
            (view.branches, view.tools) = (Branches::All, Tools::Shown);
        }
        let mut choice = self.choice.clone();
        choice.with_private = false;
        let look = |tree: Tree, outbox: &mut Outbox<'_, Exposure>| {
            let mut tree = choice.edited(tree, view);
            tree.reduce_to(view);
            let count = |tree: &Tree, kind| tree.notices.iter().find(|it| it.kind == kind).map_or(0, |it| it.count);
            let private_messages = count(&tree, NoticeKind::PrivateMessages);
            let mut tree = choice.after_edits(tree, view).unwrap_or_default();
            tree.notices.remove(NoticeKind::Redacted);
            Redaction::of_secrets().apply(&mut tree);
            let parts = tree.nodes.iter().flat_map(|node| &node.parts);
            let uploads =
                parts.filter(|part| matches!(part, Part::Attachment { text, .. } if !text.is_empty())).count();
            let (messages, secrets) =
                (tree.shown_turns(tree.current, view.tools).count(), count(&tree, NoticeKind::Redacted));
            let [chats, chats_with_secrets, addresses] =
                [messages > 0, secrets > 0, !tree.head.url.is_empty()].map(usize::from);
            outbox.push(
                Exposure { chats, messages, uploads, secrets, chats_with_secrets, private_messages, addresses },
                0,
            );
        };
        let mut all = Exposure::default();
        self.each(Wanted::EVERYTHING, &look, |one| {
            all.chats += one.chats;
            all.messages += one.messages;
            all.uploads += one.uploads;
            all.secrets += one.secrets;
            all.chats_with_secrets += one.chats_with_secrets;
            all.private_messages += one.private_messages;
            all.addresses += one.addresses;
            ControlFlow::Continue(())
        });
        all
    }
}
