//! The messages of a log as a tree.
//!
//! Besides adding messages, Gemini CLI often rewrites the list that the model sees: to compress it, to mask old tool
//! output, and on resuming. It then records the messages that it keeps again, without thoughts, model or true times,
//! and often under new ids. The first records are the true ones, and what a rewrite leaves out was still said.

use std::collections::{HashMap, HashSet};

use super::line::Line;
use super::message::{self, Answered};
use super::written::{self, Message};
use crate::model::{Part, Speaker};
use crate::readers::agents::events::Fingerprint;
use crate::readers::kit::{Context, Draft, Wanted};
use crate::{NoticeKind, Notices, markdown};

pub(super) struct History {
    pub draft: Draft,
    pub notices: Notices,
    pub first_id: String,
    messages: Vec<Message>,
    index_of: HashMap<Fingerprint, usize>,
    /// The messages that have the same words, in the log's order.
    with_words: HashMap<Fingerprint, Vec<usize>>,
    answered: Answered,
    /// What the model sees.
    listed: Vec<usize>,
    /// Where the branch on screen ends.
    last: Option<usize>,
    /// Whether a message that only calls tools needs no node of its own.
    folds_calls: bool,
}

impl History {
    pub fn new(draft: Draft, wanted: Wanted) -> Self {
        Self {
            draft,
            notices: Notices::default(),
            first_id: String::new(),
            messages: Vec::new(),
            index_of: HashMap::new(),
            with_words: HashMap::new(),
            answered: Answered::default(),
            listed: Vec::new(),
            last: None,
            folds_calls: !wanted.tools && !wanted.tokens,
        }
    }

    /// A message is written again each time it grows.
    pub fn record(&mut self, line: &Line<'_>) {
        match self.find(&line.id) {
            Some(index) if self.messages[index].original.is_none() => {
                self.messages[index] = Message { parent: self.messages[index].parent, ..self.message(line) };
            }
            Some(_) => {}
            None => {
                let index = self.add(line);
                self.messages[index].parent = self.last.replace(index);
                self.listed.push(index);
            }
        }
    }

    /// Takes back a message and all after it.
    pub fn rewind_to(&mut self, id: &str) {
        if let Some(index) = self.find(id) {
            self.last = self.messages[self.original_of(index)].parent;
            self.listed.retain(|listed| *listed < index);
        }
    }

    /// A rewrite that gives the whole new list.
    pub fn replace(&mut self, list: &[Line<'_>]) {
        let first_new = self.messages.len();
        self.listed = list.iter().map(|line| self.find(&line.id).unwrap_or_else(|| self.add(line))).collect();
        self.follow_rewrite(first_new);
    }

    /// A rewrite that gives only changes. Its new messages stand before it.
    pub fn patch(&mut self, patch: &Line<'_>) {
        self.notices.add(NoticeKind::HiddenContext, 1);
        let is_empty = patch.updates.is_empty() && patch.order_ids.is_empty() && patch.remove_ids.is_empty();
        if is_empty || patch.updates.iter().any(|update| self.is_unknown_update(update)) {
            self.notices.add_named(NoticeKind::UnknownContent, "$patch");
        }
        patch.updates.iter().for_each(|update| self.complete(update));
        let ordered: Vec<_> = patch.order_ids.iter().filter_map(|id| self.find(id)).collect();
        let removed = patch.remove_ids.iter().filter_map(|id| self.find(id));
        let moved: HashSet<_> = removed.chain(ordered.iter().copied()).collect();
        if !moved.is_empty() {
            self.listed.retain(|index| !moved.contains(index));
            self.listed.extend(ordered);
            self.follow_rewrite(self.messages.len());
        }
    }

    /// Whether an update names no message, or has nothing that is known for one that has words.
    fn is_unknown_update(&self, update: &Line<'_>) -> bool {
        let nodes = self.find(&update.id).into_iter().flat_map(|index| &self.messages[index].nodes);
        let has_words = nodes.flat_map(|node| &node.parts).any(|part| matches!(part, Part::Text(_)));
        update.id.is_empty() || (has_words && update.tool_calls.is_empty() && update.words().is_empty())
    }

    /// Most updates mask a tool's output, and the first record stays. One that finishes a message's words is taken.
    fn complete(&mut self, update: &Line<'_>) {
        let Some(index) = self.find(&update.id) else { return };
        let words = update.words();
        let mut parts = self.messages[index].nodes.iter_mut().flat_map(|node| &mut node.parts);
        if let Some(Part::Text(begun)) = parts.rfind(|part| matches!(part, Part::Text(_)))
            && words.starts_with(&**begun)
        {
            *begun = markdown::trim(&markdown::unix_lines(&words)).to_owned();
        }
    }

    pub fn emit(self, context: &mut Context<'_>) {
        let Self { mut draft, messages, notices, last, .. } = self;
        let (mut messages, last) = written::folded(messages, last);
        draft.notices = notices;
        let links: Vec<_> = messages.iter().map(|message| (message.parent, message.time)).collect();
        context.emit_numbered(draft, links.into_iter(), last, |draft, index| {
            draft.notices.merge(&messages[index].notices);
            std::mem::take(&mut messages[index].nodes).into_iter().for_each(|node| draft.put_back(node));
        });
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.index_of.get(&Fingerprint::of(id)).copied()
    }

    fn original_of(&self, index: usize) -> usize {
        self.messages[index].original.unwrap_or(index)
    }

    fn message(&mut self, line: &Line<'_>) -> Message {
        self.draft.identify(&line.id);
        message::write(line, &mut self.answered, &mut self.draft);
        let words = line.bare_words();
        Message {
            time: line.timestamp.0,
            words: if words.is_empty() { None } else { Some(Fingerprint::of((&*line.type_name, words))) },
            is_from_model: !line.model.is_empty(),
            ..Message::taken_from(&mut self.draft, self.messages.last(), self.folds_calls)
        }
    }

    /// Stores a new message, which has no parent yet.
    fn add(&mut self, line: &Line<'_>) -> usize {
        let (index, message) = (self.messages.len(), self.message(line));
        if index == 0 {
            self.first_id = line.id.to_string();
        }
        if let Some(id) = line.id.get() {
            self.index_of.insert(Fingerprint::of(id), index);
        }
        if let Some(words) = message.words {
            self.with_words.entry(words).or_default().push(index);
        }
        self.messages.push(message);
        index
    }

    /// The messages from `first_new` on stood only in the new list, and join the branch on screen.
    fn follow_rewrite(&mut self, first_new: usize) {
        let listed: HashSet<_> = self.listed.iter().copied().collect();
        let is_known = |index: &usize| self.messages[*index].is_from_model || self.messages[*index].original.is_some();
        if !listed.iter().any(is_known) {
            self.mark_copies(&listed);
        }
        let last_kept =
            self.listed.iter().map(|index| self.original_of(*index)).filter(|index| *index < first_new).max();
        if let Some(last_kept) = last_kept.filter(|kept| self.drops_reply_after(*kept, &listed)) {
            self.last = Some(last_kept);
        }
        for index in first_new..self.messages.len() {
            self.messages[index].parent = self.last.replace(index);
        }
    }

    /// Takes each listed message for a copy of an unlisted one with the same words, pairing them from the end.
    fn mark_copies(&mut self, listed: &HashSet<usize>) {
        let (wordless, worded): (Vec<_>, Vec<_>) =
            self.listed.iter().copied().partition(|index| self.messages[*index].words.is_none());
        let mut later_original = self.messages.len();
        for index in worded.into_iter().rev() {
            let Some(words) = self.messages[index].words else { continue };
            let is_original = |other: &&usize| !listed.contains(other) && self.messages[**other].original.is_none();
            let alike = self.with_words.get(&words).map_or(&[][..], Vec::as_slice);
            let earlier = &alike[..alike.partition_point(|other| *other < later_original.min(index))];
            if let Some(original) = earlier.iter().rfind(is_original).copied() {
                self.make_copy(index, original);
                later_original = original;
            }
        }
        // Calls and results have no words to go by. They are copies if anything is.
        if later_original < self.messages.len() {
            wordless.into_iter().for_each(|index| self.make_copy(index, later_original));
        }
    }

    fn make_copy(&mut self, index: usize, original: usize) {
        let Message { parent, time, .. } = self.messages[index];
        self.messages[index] = Message { parent, time, original: Some(original), ..Message::default() };
    }

    /// A list that ends before the last reply takes that back, as restoring a checkpoint does.
    fn drops_reply_after(&self, kept: usize, listed: &HashSet<usize>) -> bool {
        let upwards = std::iter::successors(self.last, |index| self.messages[*index].parent);
        let has_text = |index: &usize| self.messages[*index].words.is_some() && !listed.contains(index);
        let mut dropped = upwards.take_while(|index| *index > kept).filter(has_text);
        dropped.any(|index| self.messages[index].nodes.iter().any(|node| node.speaker == Speaker::Assistant))
    }
}
