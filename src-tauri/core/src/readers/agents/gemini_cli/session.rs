//! Replays the lines of a log.

use std::collections::{HashMap, HashSet};

use super::{Line, write};
use crate::NoticeKind;
use crate::readers::kit::content::Content;
use crate::readers::kit::{Context, Head};

#[derive(Clone, Copy)]
pub(super) struct Message<'a> {
    pub line: &'a Line<'a>,
    /// The line's own, or a patch's.
    pub content: &'a Content<'a>,
    parent: Option<usize>,
    /// Its place after all patches, or none if one removed it.
    rank: Option<usize>,
}

/// The messages as a tree, in which a rewind starts a branch.
#[derive(Default)]
pub(super) struct Session<'a> {
    pub head: Head,
    is_sub_agent: bool,
    messages: Vec<Message<'a>>,
    index_of: HashMap<&'a str, usize>,
    last: Option<usize>,
    ranks_given: usize,
}

impl<'a> Session<'a> {
    pub fn replay(&mut self, line: &'a Line<'a>) {
        if let Some(rewound) = self.index_of.get(&*line.rewind_to) {
            self.last = self.messages[*rewound].parent;
        } else if let Some(patch) = &line.patch {
            self.patch(patch);
        } else if line.type_name.get().is_some() {
            self.put(line);
        } else {
            self.update(line.set.as_deref().unwrap_or(line));
        }
    }

    fn find(&mut self, id: &str) -> Option<&mut Message<'a>> {
        self.messages.get_mut(*self.index_of.get(id)?)
    }

    fn put_last(&mut self, index: usize) {
        self.ranks_given += 1;
        self.messages[index].rank = Some(self.ranks_given);
    }

    /// A message is written again each time it grows.
    fn put(&mut self, line: &'a Line<'a>) -> usize {
        let new = self.messages.len();
        let index = line.id.get().map_or(new, |id| *self.index_of.entry(id).or_insert(new));
        match self.messages.get_mut(index) {
            Some(known) => (known.line, known.content) = (line, &line.content),
            None => {
                self.messages.push(Message { line, content: &line.content, parent: self.last.replace(new), rank: None })
            }
        }
        if self.messages[index].rank.is_none() {
            self.put_last(index);
        }
        index
    }

    fn patch(&mut self, patch: &'a Line<'a>) {
        for update in patch.updates.iter().chain([patch]).filter(|update| !update.content.is_empty()) {
            self.find(&update.id).into_iter().for_each(|message| message.content = &update.content);
        }
        // Status lines are removed all the time, and are left out anyway.
        for id in patch.remove_ids.iter() {
            self.find(id)
                .filter(|message| !message.line.is_status())
                .into_iter()
                .for_each(|message| message.rank = None);
        }
        for id in patch.order_ids.iter() {
            self.index_of.get(&**id).copied().into_iter().for_each(|index| self.put_last(index));
        }
    }

    /// What patches left of the branch on screen becomes a branch of its own, so that what they removed is kept.
    fn branch_off_patched(&mut self) {
        let upwards = std::iter::successors(self.last, |index| self.messages[*index].parent);
        let mut path: Vec<_> = upwards.take(self.messages.len()).map(|index| self.messages[index]).collect();
        path.reverse();
        let ranks = || path.iter().filter(|message| !message.line.is_status()).map(|message| message.rank);
        if ranks().all(|rank| rank.is_some()) && ranks().is_sorted() {
            return;
        }
        path.retain(|message| message.rank.is_some());
        path.sort_by_key(|message| message.rank);
        self.last = None;
        for message in path {
            let parent = self.last.replace(self.messages.len());
            self.messages.push(Message { parent, ..message });
        }
    }

    fn update(&mut self, header: &'a Line<'a>) {
        let head = &mut self.head;
        head.id = head.id.take().or(header.session_id.get().map(str::to_owned));
        head.created_at = head.created_at.or(header.start_time.0);
        head.updated_at = head.updated_at.max(header.last_updated.0);
        if let Some(summary) = header.summary.get() {
            head.title = summary.to_owned();
        }
        self.is_sub_agent |= &*header.kind == "subagent";
        if let Some(messages) = &header.messages {
            let mut listed = HashSet::new();
            let mut last = None;
            for message in messages {
                let index = self.put(message);
                if listed.insert(index) {
                    self.messages[index].parent = last.replace(index);
                    self.put_last(index);
                }
            }
            self.last = last;
        }
    }

    pub fn emit(mut self, context: &mut Context<'_>) {
        if self.is_sub_agent {
            return context.notices.add(NoticeKind::SubAgents, 1);
        }
        self.head.site = "gemini-cli".into();
        self.branch_off_patched();
        let links = self.messages.iter().map(|message| (message.parent, message.line.timestamp.0));
        context.emit_numbered(context.draft(self.head), links, self.last, |draft, index| {
            write(self.messages[index], draft);
        });
    }
}
