//! A whole conversation: each message once, linked to the one before it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{DatedChange, KeyKind, Part, ToolCall};
use crate::{NoticeKind, Notices, Picture, Role, Timestamp};

/// What is known of a conversation besides its messages. Unknown strings are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Head {
    /// The service's id, such as `chatgpt`.
    pub site: String,
    /// The title that the input gives.
    pub title: String,
    /// Where the service shows it.
    pub url: String,
    /// The input's id for it.
    pub id: Option<String>,
    /// For a sub-agent's chat: the source's id of the chat that started it, or empty if the source does not say.
    pub parent: Option<String>,
    /// An agent's working folder, or a service's project or custom assistant.
    pub project: String,
    /// When it began. If a reader leaves it out, the time of the first message stands in.
    #[serde(with = "packed_time")]
    pub created_at: Option<Timestamp>,
    /// When it last changed. If a reader leaves it out, the time of the last message stands in.
    #[serde(with = "packed_time")]
    pub updated_at: Option<Timestamp>,
}

impl Head {
    /// Saved files have times to the millisecond and some exports to the microsecond, so copies are compared by this.
    pub(crate) fn updated_millis(&self) -> Option<i64> {
        self.updated_at.map(|time| time.timestamp_millis())
    }
}

/// Who a message of the tree is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    /// The person.
    User,
    /// The model.
    Assistant,
    /// The system prompt of API messages or of an app.
    System,
}

impl Speaker {
    pub(crate) const SYSTEM: &str = "system";

    /// The speaker as outputs spell it.
    pub fn as_str(self) -> &'static str {
        self.role().map_or(Self::SYSTEM, Role::as_str)
    }

    /// The role in a [`Conversation`](crate::Conversation), which has no system messages.
    pub fn role(self) -> Option<Role> {
        match self {
            Self::User => Some(Role::User),
            Self::Assistant => Some(Role::Assistant),
            Self::System => None,
        }
    }
}

impl From<Role> for Speaker {
    fn from(role: Role) -> Self {
        match role {
            Role::User => Self::User,
            Role::Assistant => Self::Assistant,
        }
    }
}

/// The tokens that a response took, as the source counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Usage {
    /// Input that was neither read from a cache nor written to one.
    pub input_tokens: u64,
    /// Output, with reasoning.
    pub output_tokens: u64,
    /// Input that was read from a cache.
    pub cache_read_tokens: u64,
    /// Input that was written to a cache.
    pub cache_write_tokens: u64,
}

impl Usage {
    /// The names of the four counts.
    pub const NAMES: [&str; 4] = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"];

    /// The four counts, in the order of [`Self::NAMES`].
    pub fn counts(self) -> [u64; 4] {
        [self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens]
    }

    /// The four counts together.
    pub fn total(self) -> u64 {
        self.counts().into_iter().fold(0, u64::saturating_add)
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cache_read_tokens: self.cache_read_tokens.saturating_add(other.cache_read_tokens),
            cache_write_tokens: self.cache_write_tokens.saturating_add(other.cache_write_tokens),
        }
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// One message as the source stores it. A reply that calls tools often spans several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Node {
    /// The source's id for it.
    pub id: Option<String>,
    /// The index of the message before it, which is always lower than its own.
    pub parent: Option<usize>,
    /// Who it is from.
    pub speaker: Speaker,
    /// When it was written.
    #[serde(with = "packed_time")]
    pub created_at: Option<Timestamp>,
    /// The model that wrote it.
    pub model: Option<String>,
    /// What it cost.
    pub usage: Option<Usage>,
    /// In training data: 0 for a reply that a model is not to learn from.
    pub weight: Option<u8>,
    /// Set where the source shows a reply apart from a reply before it. Otherwise the two are one.
    pub stands_apart: bool,
    /// Whether its owner marked it as private in the window.
    pub is_private: bool,
    /// Empty only if it has usage, or ends one of several branches.
    pub parts: Vec<Part>,
    /// At the end of a branch: what was left out on the way to it, and what to check there.
    pub notices: Notices,
}

impl Node {
    pub(crate) fn new(speaker: Speaker, parent: Option<usize>) -> Self {
        let (id, created_at, model, usage, weight, stands_apart, is_private, parts, notices) = Default::default();
        Self { id, parent, speaker, created_at, model, usage, weight, stands_apart, is_private, parts, notices }
    }

    pub(crate) fn tool_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.parts.iter().filter_map(|part| if let Part::Tool(call) = part { Some(&**call) } else { None })
    }

    /// The texts of its parts, without those of tool calls.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter(|part| !part.is_tool()).flat_map(Part::texts)
    }

    /// Whether it is a prompt or a reply that has more than tool calls.
    pub(crate) fn has_words(&self) -> bool {
        self.speaker != Speaker::System && self.parts.iter().any(Part::is_words)
    }
}

/// Seconds and nanoseconds are quicker to write and read than chrono's text, and hold every time exactly.
mod packed_time {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Timestamp;

    pub fn serialize<S: Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return time.serialize(serializer);
        }
        time.map(|time| (time.timestamp(), time.timestamp_subsec_nanos())).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
        if deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer);
        }
        let numbers = Option::<(i64, u32)>::deserialize(deserializer)?;
        Ok(numbers.and_then(|(seconds, nanoseconds)| Timestamp::from_timestamp(seconds, nanoseconds)))
    }
}

/// A chat with all its branches, tool calls and token counts. It serialises as `chatsift/tree@1`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tree {
    /// Its title, address and times.
    pub head: Head,
    /// Parents come before children, and the ends of branches stand oldest first.
    pub nodes: Vec<Node>,
    /// The index of the last message of the branch that was on screen.
    pub current: usize,
    /// The pictures that messages point to and the export may hold.
    pub pictures: Vec<Picture>,
    /// Text before the first label of a paste, which belongs to no message.
    pub preamble: Option<String>,
    /// In API messages: the tools that the model was offered, as a JSON list.
    pub tools: Option<String>,
    /// The notices that hold for every branch.
    pub notices: Notices,
    /// The file that it was read from, with its path inside an archive.
    pub origin: String,
    /// Whether it has a star in the library.
    pub is_starred: bool,
    /// Its tags in the library.
    pub tags: BTreeSet<String>,
    /// Its id, if a library or [`Self::fix_id`] has fixed that. It then no longer depends on the head and the messages.
    pub(crate) lasting_id: Option<String>,
    /// Its owner's changes that are not made yet, oldest first.
    pub(crate) changes: Vec<DatedChange>,
    /// The keys under which a library found its copies, if a redaction has changed the words that those were made of.
    pub(crate) earlier_keys: Vec<(String, KeyKind)>,
    /// The files that its private messages changed, once those are out. Their last versions no longer follow from it.
    pub(crate) changed_in_private: Vec<String>,
    /// The secrets in parts that may have been taken out, until it is redacted.
    pub(crate) secrets_in_unshown_parts: BTreeSet<String>,
    /// Whether it was loaded from a database of ours, and so may be merged from several copies.
    pub(crate) is_from_database: bool,
    /// Whether a selection has taken something out of it.
    pub(crate) is_abridged: bool,
    /// Where all branches of a chat were taken apart: which of them this is, from 1.
    pub(crate) branch_number: Option<usize>,
}

impl Tree {
    /// The tool calls of all branches.
    pub fn tool_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.nodes.iter().flat_map(Node::tool_calls)
    }

    /// The tokens of all branches, as far as the source counts any.
    pub fn usage(&self) -> Usage {
        self.nodes.iter().filter_map(|node| node.usage).fold(Usage::default(), |sum, usage| sum + usage)
    }

    /// The indexes of the messages from the first to `end`.
    pub(crate) fn path(&self, end: usize) -> Vec<usize> {
        let end = Some(end).filter(|end| *end < self.nodes.len());
        let mut path: Vec<_> = std::iter::successors(end, |index| self.nodes[*index].parent).collect();
        path.reverse();
        path
    }

    /// The index of the last message of each branch, oldest first. The branch on screen may end where another goes on.
    pub fn ends(&self) -> Vec<usize> {
        let mut is_end = vec![true; self.nodes.len()];
        self.nodes.iter().filter_map(|node| node.parent).for_each(|parent| is_end[parent] = false);
        (0..self.nodes.len()).filter(|index| is_end[*index] || *index == self.current).collect()
    }

    /// The end of the newest branch that has this message.
    pub(crate) fn newest_end_through(&self, node: usize) -> Option<usize> {
        self.ends().into_iter().rfind(|end| self.path(*end).contains(&node))
    }

    /// Stores the branches that lead to `ends` in that order, and drops any other. It also puts each parent before its
    /// children, where the caller has not.
    pub(crate) fn keep_branches(&mut self, ends: &[usize]) {
        let mut unplaced: Vec<_> = std::mem::take(&mut self.nodes).into_iter().map(Some).collect();
        let mut new_index = vec![None; unplaced.len()];
        self.nodes.reserve_exact(unplaced.len());
        for end in ends {
            let mut climbed = Vec::new();
            let mut next = Some(*end);
            while let Some((index, node)) = next.and_then(|index| Some((index, unplaced.get_mut(index)?.take()?))) {
                next = node.parent;
                climbed.push((index, node));
            }
            for (index, mut node) in climbed.into_iter().rev() {
                node.parent = node.parent.and_then(|parent| new_index[parent]);
                new_index[index] = Some(self.nodes.len());
                self.nodes.push(node);
            }
        }
        self.current = new_index.get(self.current).copied().flatten().unwrap_or(0);
    }

    /// Gives the head the times of the branch on screen, where it has none of its own.
    pub(crate) fn fill_times(&mut self) {
        if self.head.created_at.is_none() || self.head.updated_at.is_none() {
            let spoken = self.path(self.current).into_iter().map(|index| &self.nodes[index]);
            let times: Vec<_> = spoken.filter(|node| node.has_words()).filter_map(|node| node.created_at).collect();
            self.head.created_at = self.head.created_at.or(times.first().copied());
            self.head.updated_at = self.head.updated_at.or(times.into_iter().max());
        }
    }

    /// The notices of the conversation, and those of the branch on screen.
    pub(crate) fn all_notices(&self) -> Notices {
        self.stored_notices_to(self.current)
    }

    /// The notices of the conversation, and those of the branch that ends at `end`.
    pub(crate) fn stored_notices_to(&self, end: usize) -> Notices {
        let mut notices = self.notices.clone();
        if let Some(end) = self.nodes.get(end) {
            notices.merge(&end.notices);
        }
        notices
    }

    /// Whether a redaction or a mark as private has taken words out of it.
    pub(crate) fn has_withheld_words(&self) -> bool {
        self.notices.has(NoticeKind::Redacted) || self.notices.has(NoticeKind::PrivateMessages)
    }

    /// The tree as bytes that only this run can read, without its pictures.
    pub(crate) fn pack(&self) -> Vec<u8> {
        let Self { head, nodes, current, preamble, tools, notices, origin, lasting_id, changes, earlier_keys, .. } =
            self;
        // Postcard cannot read tagged variants back.
        let changes: Vec<_> = changes.iter().map(|change| serde_json::json!(change).to_string()).collect();
        let fields = (head, nodes, current, preamble, tools, notices, origin, lasting_id, changes, earlier_keys);
        postcard::to_extend(&fields, Vec::with_capacity(self.text_bytes() + nodes.len() * 128))
            .expect("a tree always serialises")
    }

    pub(crate) fn unpack(bytes: &[u8]) -> Option<Self> {
        let (head, nodes, current, preamble, tools, notices, origin, lasting_id, changes, earlier_keys) =
            postcard::from_bytes(bytes).ok()?;
        let changes = Vec::into_iter(changes).map(|change| serde_json::from_str(change).ok()).collect::<Option<_>>()?;
        let rest = Self { lasting_id, changes, earlier_keys, ..Self::default() };
        Some(Self { head, nodes, current, preamble, tools, notices, origin, ..rest })
    }

    /// About how much memory its words take.
    pub(crate) fn text_bytes(&self) -> usize {
        self.nodes.iter().flat_map(|node| &node.parts).flat_map(Part::texts).map(str::len).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::{Node, Speaker};
    use crate::Timestamp;

    #[test]
    fn a_packed_message_keeps_its_exact_time() {
        for created_at in [None, Timestamp::from_timestamp(-1, 999_999_999), Some(Timestamp::MAX_UTC)] {
            let node = Node { created_at, ..Node::new(Speaker::User, None) };
            let bytes = postcard::to_stdvec(&node).expect("a message serialises");
            assert_eq!(postcard::from_bytes::<Node>(&bytes), Ok(node));
        }
    }
}
