//! Chats as an iterator.

use std::ops::ControlFlow;
use std::path::Path;
use std::thread::{self, JoinHandle};

use crossbeam_channel::Receiver;

use super::reading::Outbox;
use crate::model::Tree;
use crate::readers::kit::Wanted;
use crate::{Account, Chats, Error, ErrorKind, Input, Inputs};

/// Reads the chats of a file, an archive or a folder, each with all its branches and tool calls.
///
/// ```no_run
/// for chat in chatsift_core::read("export.zip") {
///     let chat = chat?;
///     println!("{}: {} turns", chat.name(), chat.turns().count());
/// }
/// # Ok::<(), chatsift_core::Error>(())
/// ```
pub fn read(path: impl AsRef<Path>) -> Trees {
    Chats::from(Inputs::open([Input::Path(path.as_ref().to_owned())])).into_iter()
}

/// The trees of some [`Chats`], in order. They are read ahead on other threads, in little memory.
///
/// After the last tree comes an error for each file or chat that could not be read. Dropping it ends the reading.
pub struct Trees {
    trees: Receiver<Tree>,
    reading: Option<JoinHandle<Account>>,
    account: Account,
    errors_given: usize,
}

impl IntoIterator for Chats {
    type Item = Result<Tree, Error>;
    type IntoIter = Trees;

    /// Each tree has all its branches and tool calls, as in `-f tree`.
    fn into_iter(self) -> Trees {
        let (sender, trees) = crossbeam_channel::bounded(1);
        let reading = thread::spawn(move || {
            let view = crate::model::View { has_calls_as_data: true, ..self.options.view() };
            let take = |tree, outbox: &mut Outbox<'_, Tree>| {
                outbox.account.read += 1;
                if let Some(tree) = self.choice.apply(tree, view) {
                    outbox.account.conversation_notices.merge(&tree.all_notices());
                    let bytes = tree.text_bytes();
                    outbox.push(tree, bytes);
                }
            };
            let wanted = Wanted { sub_agents: self.options.sub_agents, ..Wanted::EVERYTHING };
            self.each(wanted, &take, |tree| sender.send(tree).map_or(ControlFlow::Break(()), ControlFlow::Continue))
        });
        Trees { trees, reading: Some(reading), account: Account::default(), errors_given: 0 }
    }
}

impl Trees {
    /// What was read and what was left out. It is empty until the last tree has been taken.
    pub fn account(&self) -> &Account {
        &self.account
    }
}

impl Iterator for Trees {
    type Item = Result<Tree, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Ok(tree) = self.trees.recv() {
            return Some(Ok(tree));
        }
        if let Some(reading) = self.reading.take() {
            let failed = |_| Account { errors: vec![ErrorKind::Internal.into()], ..Account::default() };
            self.account = reading.join().unwrap_or_else(failed);
        }
        let error = self.account.errors.get(self.errors_given)?;
        self.errors_given += 1;
        Some(Err(error.clone()))
    }
}
