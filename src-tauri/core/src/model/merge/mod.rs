//! The one rule for copies of a conversation: the result holds every message of each.
//!
//! Messages are matched by id, else by time and text. Of two forms of one message the fuller stays, and where they
//! truly differ both stay, as branches. The newer copy gives the title and the branch on screen.

mod copies;
mod covering;
mod forms;
mod graft;
mod matching;
mod parts;
#[cfg(test)]
mod tests;
mod turns;

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) use copies::{Collection, CopyKeys, KeyKind};
use turns::TurnTree;

use super::{Head, Node, Tools, Tree};
use crate::{NoticeKind, Notices, Picture};

impl Tree {
    /// All copies as one. Their order does not matter. `None` if there are none.
    pub fn merged(mut copies: Vec<Self>) -> Option<Self> {
        if copies.len() > 1 {
            copies.sort_by_cached_key(|copy| Reverse(copy.recency()));
        }
        copies.into_iter().reduce(Self::with_older)
    }

    /// Greater for the newer copy. One without a time is the older, and among equals the one with more words counts.
    fn recency(&self) -> impl Ord + use<> {
        let mut hasher = DefaultHasher::new();
        (&self.head.title, self.current).hash(&mut hasher);
        for node in &self.nodes {
            (&node.id, node.parent, node.speaker, node.millis(), &node.model, &node.parts).hash(&mut hasher);
        }
        (self.head.updated_millis(), self.text_bytes(), hasher.finish())
    }

    /// This copy, with what only `older` has.
    pub(crate) fn with_older(mut self, mut older: Self) -> Self {
        let (mut notices, other_notices) = (self.take_notices(), older.take_notices());
        let pictures = Picture::united(std::mem::take(&mut self.pictures), std::mem::take(&mut older.pictures));
        let head = self.head.with_older(&older.head);
        let preamble = self.preamble.take().or(older.preamble.take());
        let tools = self.tools.take().or(older.tools.take());
        let (lasting_id, origin) =
            (self.lasting_id.take().or(older.lasting_id.take()), std::mem::take(&mut self.origin));
        let mut changes = [std::mem::take(&mut self.changes), std::mem::take(&mut older.changes)].concat();
        changes.sort_by_key(|change| change.id);
        changes.dedup();
        keep_larger_total(&mut self, &mut older);

        let is_same = self.nodes.len() == older.nodes.len()
            && self.nodes.iter().zip(&older.nodes).all(|(own, other)| own.parent == other.parent && own.is_same(other));
        let mut merged = if is_same {
            notices.raise_to(&other_notices);
            self
        } else {
            let [own, other] = TurnTree::of_both([&self, &older]);
            let matches = matching::find(&own, &other, &pictures);
            let overlaps = matches.iter().zip(&other.turns).any(|(found, turn)| found.is_some() && turn.has_words());
            match (!overlaps).then(|| parts::joined(&self, &older)).flatten() {
                Some(joined) => {
                    notices.merge(&other_notices);
                    joined
                }
                None => {
                    notices.raise_to(&other_notices);
                    graft::graft(own, other, matches).into_tree()
                }
            }
        };
        parts::pair_tool_results(&mut merged);
        Self { head, pictures, preamble, tools, notices, lasting_id, origin, changes, ..merged }
    }

    /// Takes the notices of the chat and of all its branches. A branch's are stored at its end, which a merge may move.
    fn take_notices(&mut self) -> Notices {
        let mut notices = Notices::default();
        self.nodes.iter_mut().for_each(|node| notices.raise_to(&std::mem::take(&mut node.notices)));
        notices.merge(&std::mem::take(&mut self.notices));
        // A fuller copy may have what this one lacks.
        notices.remove(NoticeKind::SlimExport);
        notices
    }
}

/// Some agents state only one total for a session, which moves to the last reply as the session grows. Where each copy
/// has tokens on one message only, though one of them has several replies, those are two states of such a total.
fn keep_larger_total(newer: &mut Tree, older: &mut Tree) {
    let has_one_count = |tree: &Tree| tree.nodes.iter().filter(|node| node.usage.is_some()).count() == 1;
    let has_replies = |tree: &Tree| {
        tree.shown_turns(tree.current, Tools::Shown).filter(|turn| turn.role == crate::Role::Assistant).nth(1).is_some()
    };
    if has_one_count(newer) && has_one_count(older) && (has_replies(newer) || has_replies(older)) {
        let lesser = if older.usage().total() > newer.usage().total() { newer } else { older };
        lesser.nodes.iter_mut().for_each(|node| node.usage = None);
    }
}

impl Head {
    fn with_older(&self, older: &Self) -> Self {
        let known = |own: &String, other: &String| if own.is_empty() { other } else { own }.clone();
        Self {
            site: known(&self.site, &older.site),
            title: known(&self.title, &older.title),
            url: known(&self.url, &older.url),
            id: self.id.clone().or(older.id.clone()),
            parent: self.parent.clone().or(older.parent.clone()),
            project: known(&self.project, &older.project),
            created_at: self.created_at.into_iter().chain(older.created_at).min(),
            updated_at: self.updated_at.max(older.updated_at),
        }
    }
}

impl Node {
    /// Saved files have times to the millisecond, and some exports to the microsecond.
    fn millis(&self) -> Option<i64> {
        self.created_at.map(|time| time.timestamp_millis())
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (&self.id, self.speaker, self.millis(), &self.model, self.usage, self.weight, self.stands_apart)
            == (&other.id, other.speaker, other.millis(), &other.model, other.usage, other.weight, other.stands_apart)
            && self.parts == other.parts
    }
}
