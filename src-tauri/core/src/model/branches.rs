//! The branches of a tree that are worth showing apart.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Head, Node, Part, Speaker, Tools, Tree, record};
use crate::{Branch, Conversation, Message, NoticeKind, limits};

/// What a view has up to some message, told without making the view.
#[derive(Clone, Copy, Default)]
struct Prefix {
    hash: u64,
    nodes: usize,
    /// `None` while nothing is shown.
    last_speaker: Option<Speaker>,
}

impl Tree {
    /// The end of each branch that has messages and differs from the others, oldest first, and the place among them
    /// of the one on screen. Leaves that differ only in what is left out give the same messages.
    pub fn distinct_ends(&self, tools: Tools) -> (Vec<usize>, usize) {
        let ends = self.ends();
        if ends.len() <= 1 {
            return (ends, 0);
        }
        let prefixes = self.prefixes(tools);
        let mut seen = HashSet::new();
        let on_screen_then_newest = [self.current].into_iter().chain(ends.into_iter().rev());
        let mut kept: Vec<_> = on_screen_then_newest
            .filter(|end| prefixes[*end].last_speaker.is_some() && seen.insert(prefixes[*end].hash))
            .collect();
        let on_screen = kept.first().copied();
        kept.sort_unstable();
        let place = kept.iter().position(|end| Some(*end) == on_screen).unwrap_or(0);
        (kept, place)
    }

    /// Each branch as a conversation, made only when it is asked for. Since branches repeat what they share, the
    /// oldest ones past [`limits::BRANCH_MESSAGES`] are only counted.
    pub fn branches(&self, tools: Tools) -> impl Iterator<Item = Conversation> {
        let (mut ends, place) = self.distinct_ends(tools);
        let on_screen = ends.get(place).copied();
        let distinct = ends.len();
        let ids = if distinct > 1 { record::ids(self) } else { Vec::new() };
        if distinct > 1 {
            let prefixes = self.prefixes(tools);
            let mut repeated = 0;
            let fitting = ends.iter().rev().take_while(|end| {
                let fits = repeated <= limits::BRANCH_MESSAGES;
                repeated += prefixes[**end].nodes;
                fits
            });
            let oldest = fitting.last().copied().unwrap_or(0);
            ends.retain(|end| *end >= oldest || Some(*end) == on_screen);
        }
        let count = ends.len();
        (1..).zip(ends).map(move |(number, end)| {
            let mut conversation = self.view(end, tools);
            let on_screen = Some(end) == on_screen;
            conversation.notices.add(NoticeKind::OtherBranches, if on_screen { distinct - count } else { 0 });
            conversation.branch = (count > 1).then(|| Branch { number, count, on_screen, leaf: ids[end].to_string() });
            conversation
        })
    }

    /// The tree of some views of one conversation, with each message as a single text. What they share is stored once.
    /// The view that was on screen, else the last, gives the head. `None` if there are no views.
    pub fn of_branches(views: impl IntoIterator<Item = Conversation>) -> Option<Self> {
        let mut nodes: Vec<Node> = Vec::new();
        let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
        let mut shown: Option<(Conversation, usize)> = None;
        for mut view in views {
            let mut last = None;
            for message in std::mem::take(&mut view.messages) {
                let node = Node::of(message, last.map(|parent: usize| (parent, nodes[parent].speaker)));
                let siblings = children.entry(last).or_default();
                let is_same =
                    |known: &usize| (nodes[*known].speaker, &nodes[*known].parts) == (node.speaker, &node.parts);
                last = Some(siblings.iter().copied().find(is_same).unwrap_or_else(|| {
                    siblings.push(nodes.len());
                    nodes.len()
                }));
                nodes.extend((last == Some(nodes.len())).then_some(node));
            }
            let Some(end) = last else { continue };
            let leaf = view.branch.as_ref().map(|branch| branch.leaf.clone());
            nodes[end].id = leaf.filter(|leaf| !leaf.is_empty() && !leaf.starts_with(record::DERIVED));
            let was_on_screen = |view: &Conversation| view.branch.as_ref().is_none_or(|branch| branch.on_screen);
            if shown.as_ref().is_none_or(|(shown, _)| !was_on_screen(shown)) {
                shown = Some((view, end));
            }
        }
        let (view, current) = shown?;
        let Conversation { site, title, url, id, project, created_at, updated_at, pictures, preamble, notices, .. } =
            view;
        let head = Head { site, title, url, id, project, parent: None, created_at, updated_at };
        Some(Self { head, nodes, current, pictures, preamble, notices, origin: String::new() })
    }

    fn prefixes(&self, tools: Tools) -> Vec<Prefix> {
        let mut prefixes: Vec<Prefix> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let mut prefix = node.parent.map_or_else(Prefix::default, |parent| prefixes[parent]);
            prefix.nodes += 1;
            let shown = node.parts.iter().filter(|part| node.speaker != Speaker::System && tools.shows(part));
            for (number, part) in shown.enumerate() {
                let goes_on = node.speaker == Speaker::Assistant && prefix.last_speaker == Some(node.speaker);
                let starts_message = number == 0 && (node.stands_apart || !goes_on);
                let mut hasher = DefaultHasher::new();
                (prefix.hash, starts_message, node.speaker, part).hash(&mut hasher);
                (prefix.hash, prefix.last_speaker) = (hasher.finish(), Some(node.speaker));
            }
            prefixes.push(prefix);
        }
        prefixes
    }
}

impl Node {
    /// A whole message of a view, after the message with this index and speaker.
    fn of(message: Message, parent: Option<(usize, Speaker)>) -> Self {
        let speaker = Speaker::from(message.role);
        let stands_apart = speaker == Speaker::Assistant && parent.is_some_and(|(_, before)| before == speaker);
        let Message { created_at, model, content, .. } = message;
        Self {
            created_at,
            model,
            stands_apart,
            parts: vec![Part::Text(content)],
            ..Self::new(speaker, parent.map(|(index, _)| index))
        }
    }
}
