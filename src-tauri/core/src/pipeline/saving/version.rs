//! What a refreshed folder remembers of a chat, by which the next save finds its file and sees whether it has changed.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Node, Tree, is_derived_id, record};
use crate::{Branch, Format, NoticeKind, Notices, Redaction, Timestamp, WriteOptions, writers};

/// What a chat is and holds before any choice is made.
#[derive(Clone, Default)]
pub(super) struct Original {
    fingerprint: String,
    id: String,
    /// A digest of its site and first message, if its source gives it no id.
    opening: Option<String>,
    messages: Vec<MessageStamp>,
    pictures: usize,
    /// Whether its owner has taken words out of it, which must then leave its file too.
    hides_words: bool,
    redaction_rules: Vec<String>,
}

/// A short digest of a message's id, time or text, and how many bytes it has.
type MessageStamp = (u32, usize);

impl Original {
    pub fn of(tree: &Tree, redaction: &Redaction) -> Self {
        let texts = |node: &Node| node.words().collect::<String>();
        let message = |node: &Node| {
            let text = texts(node);
            let name = node.id.clone().or(node.created_at.map(record::time));
            (xxh3_64(name.as_ref().unwrap_or(&text).as_bytes()) as u32, text.len())
        };
        let spoken = || tree.nodes.iter().filter(|node| node.has_words());
        let first = if tree.source_names().is_empty() { spoken().next() } else { None };
        Self {
            fingerprint: tree.fingerprint(),
            id: tree.id(),
            opening: first.map(|first| record::digest([&*tree.head.site, &texts(first)])),
            messages: spoken().map(message).collect(),
            pictures: tree.pictures.iter().filter(|picture| picture.exists()).count(),
            hides_words: tree.notices.has(NoticeKind::Redacted)
                || tree.changes.iter().any(|it| it.change.is_redaction()),
            redaction_rules: redaction.rule_marks(),
        }
    }
}

/// One state of one conversation.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Version {
    /// A digest of the conversation, its branch and its format.
    pub key: String,
    /// The same, by the chat's id and by its opening. The key of a chat without an id changes as it grows.
    #[serde(default)]
    pub other_keys: [Option<String>; 2],
    /// Changes with whatever shows in its file, but for the time of saving.
    pub content: String,
    updated_at: Option<Timestamp>,
    /// The messages of the whole chat, also those that were not chosen.
    #[serde(default)]
    messages: Vec<MessageStamp>,
    /// How many of the whole chat's pictures its export had.
    #[serde(default)]
    pub pictures: usize,
    /// The [marks](Redaction::rule_marks) of what its save was told to redact, if that is known.
    #[serde(default)]
    redaction_rules: Option<Vec<String>>,
    /// Whether any passage was redacted in it.
    #[serde(default)]
    has_redactions: bool,
    #[serde(skip)]
    hides_words: bool,
    /// Whether words were held back from it, by its owner or by this save.
    #[serde(skip)]
    pub is_redacted: bool,
}

impl Version {
    pub fn of(
        tree: &Tree,
        original: Original,
        branch: Option<&Branch>,
        format: Format,
        options: &WriteOptions,
    ) -> Self {
        let conversation = writers::conversation(tree, &mut Notices::default());
        let crate::Conversation { site, title, url, project, updated_at, messages, .. } = &conversation;
        let leaf = branch.filter(|branch| !branch.on_screen).map_or("", |branch| &branch.leaf);
        let stamps: Vec<_> = messages.iter().map(|it| (it.role, it.created_at.map(record::time), &it.model)).collect();
        let pictures = conversation.pictures.iter().filter(|picture| picture.exists()).count();
        let about = serde_json::json!([
            site, title, url, project, stamps, pictures, options.details, options.images, options.no_source
        ])
        .to_string();
        let content =
            record::digest([&about].into_iter().chain(messages.iter().map(|it| &it.content)).map(String::as_str));
        let key = |chat: &str| record::digest([chat, leaf, format.id()]);
        let by_id = is_derived_id(&original.id).then(|| key(&original.id));
        let Original { fingerprint, opening, messages, pictures, hides_words, redaction_rules, .. } = original;
        let other_keys = [by_id, opening.as_deref().map(key)];
        Self {
            key: key(&fingerprint),
            other_keys,
            content,
            updated_at: *updated_at,
            messages,
            pictures,
            redaction_rules: Some(redaction_rules),
            has_redactions: tree.notices.has(NoticeKind::Redacted),
            hides_words,
            is_redacted: tree.has_withheld_words(),
        }
    }

    /// Whether the file of an earlier version may have words that this one hides.
    pub fn hides_more_than(&self, earlier: &Self) -> bool {
        self.hides_words || (self.is_redacted && self.has_rule_beyond(earlier))
    }

    /// Whether it may have words that the file of an earlier version hides. Which rule hid what is not known.
    pub fn shows_more_than(&self, earlier: &Self) -> bool {
        earlier.has_redactions && earlier.has_rule_beyond(self)
    }

    /// Whether its save redacts something that an earlier one did not.
    pub fn has_rule_beyond(&self, earlier: &Self) -> bool {
        let is_new = |rule| earlier.redaction_rules.as_ref().is_some_and(|rules| !rules.contains(rule));
        self.redaction_rules.iter().flatten().any(is_new)
    }

    /// The same, or it redacts something and the earlier save's rules were not recorded.
    pub fn may_have_rule_beyond(&self, earlier: &Self) -> bool {
        let has_rules = self.redaction_rules.iter().flatten().next().is_some();
        self.has_rule_beyond(earlier) || (has_rules && earlier.redaction_rules.is_none())
    }

    pub fn is_older_than(&self, earlier: &Self) -> bool {
        self.updated_at.zip(earlier.updated_at).is_some_and(|(own, other)| own < other)
    }

    pub fn is_slimmer_than(&self, earlier: &Self) -> bool {
        !self.has_all_of(earlier) || self.pictures < earlier.pictures
    }

    /// Whether its chat has all the messages that an earlier version's had. The last of those may have been unfinished,
    /// and a better reading may be a little shorter.
    pub fn has_all_of(&self, earlier: &Self) -> bool {
        let mut bytes_of = HashMap::new();
        self.messages.iter().for_each(|(key, bytes)| {
            _ = bytes_of.entry(key).and_modify(|most: &mut usize| *most = *bytes.max(most)).or_insert(*bytes)
        });
        let is_kept = |(key, bytes): &MessageStamp| bytes_of.get(key).is_some_and(|own| own + own / 8 >= *bytes);
        let Some((last, finished)) = earlier.messages.split_last() else { return true };
        let has_grown = self.messages.get(finished.len()).is_some_and(|(_, bytes)| *bytes > last.1);
        finished.iter().all(is_kept) && (is_kept(last) || has_grown)
    }

    /// For one of the conversation's files, of which `code` and `csv` have several.
    pub fn of_file(&self, suffix: &str, extension: &str) -> Self {
        let of_file = |key: &String| format!("{key}{suffix}.{extension}");
        let other_keys = self.other_keys.each_ref().map(|key| key.as_ref().map(of_file));
        Self { key: of_file(&self.key), other_keys, ..self.clone() }
    }
}
