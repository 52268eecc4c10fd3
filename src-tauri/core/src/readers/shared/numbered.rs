//! Trees whose messages have no ids, and go by their places in a list.

use std::borrow::Cow;

use super::{Context, Draft, Head, Node};
use crate::Timestamp;

/// A message's id, or else its place.
pub(crate) fn id_or_number(id: Option<&str>, index: usize) -> Cow<'_, str> {
    id.map_or_else(|| index.to_string().into(), Cow::from)
}

impl Context<'_> {
    /// [`Self::emit_tree`], given the index of each message's parent, and its time.
    pub fn emit_numbered(
        &mut self,
        head: &Head,
        messages: impl Iterator<Item = (Option<usize>, Option<Timestamp>)>,
        current: Option<usize>,
        write: impl FnMut(&mut Draft, &[usize]),
    ) {
        let messages: Vec<_> = messages.enumerate().map(|(index, links)| (id_or_number(None, index), links)).collect();
        let id = |index: Option<usize>| Some(&*messages.get(index?)?.0);
        let nodes = messages.iter().map(|(own, (parent, time))| Node { id: own, parent: id(*parent), time: *time });
        self.emit_tree(head, &nodes.collect::<Vec<_>>(), Some(id(current).unwrap_or("")), write);
    }
}
