//! Saves conversations that a person picked by hand, and looks for secrets in them first.

use super::reading::{self, Outbox};
use super::saving::Takes;
use crate::model::Tree;
use crate::writers;
use crate::{Choice, Conversation, Error, Format, Notices, ReadOptions, Redaction, Saver, WriteOptions};

/// A conversation as it goes out.
pub struct Picked {
    /// With its changes made, and without its unticked messages.
    pub tree: Tree,
    /// Whether it differs from what was read. A database then keeps the copy that it has, as with any selection.
    pub is_changed: bool,
}

/// Some conversations, each loaded only when it is needed, and what of them is wanted.
pub struct Sharing<'a, Item> {
    /// The keys by which `load` finds them.
    pub items: &'a [Item],
    /// Called on several threads.
    pub load: &'a (dyn Fn(&Item) -> Result<Picked, Error> + Sync),
    /// Only its branches, tool calls and progress are used.
    pub options: &'a ReadOptions,
    /// Its selection and its redaction are applied to each.
    pub choice: &'a Choice,
}

impl<Item: Sync> Sharing<'_, Item> {
    /// Hands them to `saver`, which the caller then finishes.
    pub fn save(&self, saver: &mut Saver) -> Result<(), Error> {
        let encoder = saver.encoder();
        // A selection of every message changes nothing, but tells a database that this is not the whole chat.
        let mut selected = self.choice.clone();
        selected.selection.messages.get_or_insert_with(|| vec![0..=usize::MAX]);
        let take = |item: &Item, outbox: &mut Outbox<'_, _>| {
            let Picked { tree, is_changed } = (self.load)(item)?;
            let choice = if is_changed && encoder.takes() == Takes::Trees { &selected } else { self.choice };
            encoder.take(tree, self.options, choice, outbox);
            Ok(())
        };
        reading::each_of(self.items, &self.options.progress, take, |encoded| saver.add(encoded))
    }

    /// Calls `consume` with each branch that would be saved, in order.
    pub fn each(&self, consume: impl FnMut(Conversation) -> Result<(), Error>) -> Result<(), Error> {
        let take = |item: &Item, outbox: &mut Outbox<'_, _>| {
            self.choice.take_views(&(self.load)(item)?.tree, self.options, outbox, Some);
            Ok(())
        };
        reading::each_of(self.items, &self.options.progress, take, consume)
    }

    /// How many of them would go out with a key or a password.
    pub fn count_with_secrets(&self) -> Result<usize, Error> {
        let secrets = Redaction { secrets: true, ..Redaction::default() };
        let has_secret = |view: Conversation| {
            let mut texts = [&view.title, &view.url].into_iter().chain(view.messages.iter().map(|it| &it.content));
            texts.any(|text| !secrets.find(text).is_empty())
        };
        let take = |item: &Item, outbox: &mut Outbox<'_, ()>| {
            let tree = (self.load)(item)?.tree;
            if self.options.views(&tree).filter_map(|view| self.choice.apply(view)).any(has_secret) {
                outbox.push((), 0);
            }
            Ok(())
        };
        let mut count = 0;
        reading::each_of(self.items, &self.options.progress, take, |()| {
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }
}

/// A conversation in a format that is text, for the clipboard.
pub fn to_text(format: Format, conversation: Conversation, options: &WriteOptions) -> Result<String, Error> {
    let url = if options.no_source { String::new() } else { conversation.url.clone() };
    let files = writers::write(format, &[Conversation { url, ..conversation }], options, &mut Notices::default())?;
    Ok(files.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect())
}
