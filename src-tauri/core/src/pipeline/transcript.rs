//! One chat for reading in a terminal or by an assistant, whole or around the hits of a search.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use super::chats::{Chats, Summary};
use crate::model::{MarkdownWriter, Tools, Tree};
use crate::{Branch, Branches, Error, ErrorKind, Message, Notices, Query, Sought};

/// One branch of a chat.
pub struct Transcript {
    /// Its id, name and head.
    pub summary: Summary,
    /// Which branch it is, if there are several.
    pub branch: Option<Branch>,
    /// Each message without tool calls, and with them. A reply that only calls tools is empty in the first form.
    pub messages: Vec<[Message; 2]>,
    /// What was left out of it.
    pub notices: Notices,
    /// The words that were looked for.
    pub sought: Sought,
}

/// The whole or a part of a message.
pub struct Excerpt<'a> {
    /// Its place among the transcript's messages.
    pub index: usize,
    /// The whole message.
    pub message: &'a Message,
    /// The bytes of its content that are meant.
    pub range: Range<usize>,
}

impl Chats {
    /// The chat with an id. Unless a `branch` is named, it is the one on screen, or the branch or sub-agent that fits
    /// `query` better.
    #[doc(hidden)]
    pub fn transcript(mut self, id: &str, branch: Option<usize>, query: &Query) -> Result<Transcript, Error> {
        self.choice.filter.ids = vec![id.to_owned()];
        let sought = if query.is_empty() { Sought::default() } else { self.search(query, 0)?.sought };
        (self.options.branches, self.options.tools) = (Branches::All, true);
        self.options.sub_agents = !query.is_empty();

        let write = |tree: Tree, own: Option<Branch>| {
            let (number, is_on_screen) = own.as_ref().map_or((1, true), |own| (own.number, own.on_screen));
            let is_wanted = branch.map_or(is_on_screen || !query.is_empty(), |wanted| wanted == number);
            let transcript = is_wanted.then(|| Transcript::of(&tree, own, sought.clone()))?;
            let fit = transcript.hits().first().map_or(0.0, |(_, fit)| *fit);
            Some(((fit, tree.head.parent.is_none(), is_on_screen), transcript))
        };
        let mut best: Option<(_, Transcript)> = None;
        let mut branches = 0;
        let account = self.each_branch(write, |next| {
            branches += 1;
            if next.as_ref().is_some_and(|(rank, _)| best.as_ref().is_none_or(|(best, _)| rank > best)) {
                best = next;
            }
            ControlFlow::Continue(())
        });
        let unknown = || match branches {
            0 => Error::from(ErrorKind::UnknownId).because(id).in_file(self.origin.name()),
            _ => Error::from(ErrorKind::UnknownBranch).because(format!("it has {branches}")),
        };
        best.map(|(_, transcript)| transcript).ok_or_else(|| account.errors.into_iter().next().unwrap_or_else(unknown))
    }
}

impl Transcript {
    fn of(tree: &Tree, branch: Option<Branch>, sought: Sought) -> Self {
        let [mut without_calls, mut with_calls] = [(); 2].map(|()| MarkdownWriter::default());
        let both = |turn| [without_calls.message(&turn, Tools::Counted), with_calls.message(&turn, Tools::Shown)];
        let (summary, notices) = (Summary::of(tree, Tools::Shown), tree.notices.clone());
        Self { summary, branch, messages: tree.turns().map(both).collect(), notices, sought }
    }

    /// Every message that has any content.
    pub fn whole(&self, with_tools: bool) -> Vec<Excerpt<'_>> {
        let all = self.messages.iter().map(|forms| &forms[usize::from(with_tools)]).enumerate();
        let all = all.map(|(index, message)| Excerpt { index, message, range: 0..message.content.len() });
        all.filter(|excerpt| !excerpt.range.is_empty()).collect()
    }

    /// The `most` messages that fit best, each with the other half of its exchange, in the chat's order. Of a long one
    /// there are about `bytes`.
    pub fn around_hits(&self, most: usize, bytes: usize) -> Vec<Excerpt<'_>> {
        let mut excerpts = BTreeMap::new();
        let hits = self.hits();
        let best = hits.first().map_or(0.0, |(_, fit)| *fit);
        for (index, _) in hits.into_iter().take(most).take_while(|(_, fit)| *fit >= best / 2.0) {
            // Tool calls are shown only if they fit better than the words.
            let forms = self.messages[index].iter().rev();
            let forms = forms.filter_map(|message| Some((message, self.sought.best_passage(&message.content, bytes)?)));
            let Some((message, (range, _))) = forms.max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1)) else { continue };
            let range = if message.content.len() <= bytes { 0..message.content.len() } else { range };
            excerpts.insert(index, Excerpt { index, message, range });

            let others = self.messages.iter().map(|forms| &forms[0]).enumerate();
            let is_other_half =
                |(_, other): &(usize, &Message)| other.role != message.role && !other.content.is_empty();
            let other_half = match message.role {
                crate::Role::User => others.skip(index).find(is_other_half),
                crate::Role::Assistant => others.take(index).rfind(is_other_half),
            };
            if let Some((index, message)) = other_half {
                let range = 0..message.content.floor_char_boundary(bytes / 3);
                excerpts.entry(index).or_insert(Excerpt { index, message, range });
            }
        }
        excerpts.into_values().collect()
    }

    /// The index of each message that has a word of the search, and how well it fits, best first.
    fn hits(&self) -> Vec<(usize, f32)> {
        const PASSAGE_BYTES: usize = 600;
        let fit = |(index, [_, whole]): (usize, &[Message; 2])| {
            Some((index, self.sought.best_passage(&whole.content, PASSAGE_BYTES)?.1))
        };
        let mut hits: Vec<_> = self.messages.iter().enumerate().filter_map(fit).collect();
        hits.sort_by(|a, b| b.1.total_cmp(&a.1));
        hits
    }
}

impl Excerpt<'_> {
    /// Its text, with `…` where the message is cut.
    pub fn text(&self) -> String {
        let [before, after] = [self.range.start > 0, self.range.end < self.message.content.len()]
            .map(|is_cut| if is_cut { "…" } else { "" });
        [before, &self.message.content[self.range.clone()], after].concat()
    }
}
