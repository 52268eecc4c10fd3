//! The one rule for which chats are copies of each other.
//!
//! Chats with the same id or address are copies. A chat that has neither is a copy of another of its site if the two
//! share an exchange and its time, or if all of one is the start of the other. That second rule never joins two chats
//! of one file.

use arrayvec::ArrayString;
use chrono::NaiveTime;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::forms::LINK;
use crate::model::record::DIGEST_DIGITS;
use crate::model::{MarkdownWriter, Tools, Tree, derived_id, is_derived_id, record};
use crate::{Error, Message, Role};

/// Many chats can open with the same greeting, and each comparison loads one.
const MOST_COMPARED: usize = 32;

/// What it means that two chats share a key. A database stores these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum KeyKind {
    /// The source calls them the same.
    Name = 0,
    /// They have the same words, or the same exchange at the same time.
    Words = 1,
    /// They open alike, so one may be the start of the other.
    Opening = 2,
    /// A removed chat had this message after its first.
    LaterMessage = 3,
}

impl KeyKind {
    pub fn of_number(number: u8) -> Self {
        [Self::Name, Self::Opening, Self::LaterMessage]
            .into_iter()
            .find(|kind| *kind as u8 == number)
            .unwrap_or(Self::Words)
    }
}

/// Digests by which the copies of a chat are found. They hold no words, so they can stay when the chat is removed.
#[derive(Clone, Debug, Default)]
pub(crate) struct CopyKeys {
    /// Held in place, since memory that one thread allocates and another frees is slow.
    keys: SmallVec<[(ArrayString<DIGEST_DIGITS>, Purpose); 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    /// Others find the chat under it. Named and unnamed chats get different keys for the same opening, so that two
    /// named chats are never compared.
    Own(KeyKind),
    /// Its copies may have this opening.
    SoughtOpening,
}

/// The chats that are known so far, each under a number.
pub(crate) trait Collection {
    /// The latest first.
    fn with_key(&mut self, key: &str, most: usize) -> Result<Vec<i64>, Error>;
    fn has_name(&mut self, chat: i64) -> Result<bool, Error>;
    /// Whether it came from the same file as the new chat.
    fn is_from_same_file(&self, chat: i64) -> bool;
    /// Whether its [script](Tree::script) starts that of the new chat, or the other way round.
    fn starts_alike(&mut self, chat: i64) -> Result<bool, Error>;
}

impl CopyKeys {
    pub fn of(tree: &Tree) -> Self {
        let names = tree.source_names();
        let fingerprint = names.is_empty().then(|| tree.fingerprint());
        let mut words = Vec::from_iter(fingerprint.clone());
        if names.is_empty() {
            words.extend(timed_exchanges(tree));
        }
        // An output of ours states the id that was derived for its chat.
        let stated_id = tree.lasting_id.clone().filter(|id| is_derived_id(id));
        words.extend(stated_id.or_else(|| fingerprint.as_deref().map(derived_id)).map(|id| Self::of_id(&id)));
        let (is_named, mut keys) = (!names.is_empty(), Self::default());
        keys.add(Purpose::Own(KeyKind::Name), names);
        keys.add(Purpose::Own(KeyKind::Words), words);
        if let Some(opening) = opening(tree) {
            let [unnamed, named] = ["unnamed", "named"].map(|among| record::digest([among, &opening]));
            keys.add(Purpose::Own(KeyKind::Opening), [if is_named { &named } else { &unnamed }]);
            keys.add(Purpose::SoughtOpening, [Some(unnamed), (!is_named).then_some(named)].into_iter().flatten());
        }
        for (key, kind) in &tree.earlier_keys {
            keys.add(Purpose::Own(*kind), [key]);
            keys.add(Purpose::SoughtOpening, (*kind == KeyKind::Opening).then_some(key));
        }
        keys
    }

    /// A stored key that is longer than a digest is damaged, and could match nothing.
    fn add(&mut self, purpose: Purpose, keys: impl IntoIterator<Item = impl AsRef<str>>) {
        self.keys.extend(keys.into_iter().filter_map(|key| Some((ArrayString::from(key.as_ref()).ok()?, purpose))));
    }

    fn with_purpose(&self, purpose: Purpose) -> impl Iterator<Item = &str> {
        self.keys.iter().filter(move |(_, own)| *own == purpose).map(|(key, _)| key.as_str())
    }

    pub fn of_id(derived_id: &str) -> String {
        record::digest(["id", derived_id])
    }

    pub fn has_name(&self) -> bool {
        self.with_purpose(Purpose::Own(KeyKind::Name)).next().is_some()
    }

    /// The keys under which others find this chat.
    pub fn all(&self) -> impl Iterator<Item = (&str, KeyKind)> {
        let kinds = [KeyKind::Name, KeyKind::Words, KeyKind::Opening].into_iter();
        kinds.flat_map(|kind| self.with_purpose(Purpose::Own(kind)).map(move |key| (key, kind)))
    }

    /// The known chats of which this one is a copy. If there are several, it proves that they are all one chat.
    pub fn copies_in(&self, known: &mut impl Collection) -> Result<Vec<i64>, Error> {
        let mut copies = Vec::new();
        for name in self.with_purpose(Purpose::Own(KeyKind::Name)) {
            copies.extend(known.with_key(name, usize::MAX)?);
        }
        // Two chats that have names of their own stay apart, whatever joins them.
        let mut has_name = self.has_name();
        for key in self.with_purpose(Purpose::Own(KeyKind::Words)) {
            let chats = known.with_key(key, usize::MAX)?;
            if chats.iter().any(|chat| copies.contains(chat)) {
                continue;
            }
            for chat in chats.into_iter().rev() {
                if known.is_from_same_file(chat) {
                    continue;
                }
                let is_named = known.has_name(chat)?;
                if !(is_named && has_name) {
                    has_name |= is_named;
                    copies.push(chat);
                    break;
                }
            }
        }
        if copies.is_empty() {
            copies.extend(self.chat_that_starts_alike(known)?);
        }
        copies.sort_unstable();
        copies.dedup();
        Ok(copies)
    }

    /// Only one, since a short chat can be the start of two that have nothing else in common.
    fn chat_that_starts_alike(&self, known: &mut impl Collection) -> Result<Option<i64>, Error> {
        for opening in self.with_purpose(Purpose::SoughtOpening) {
            for chat in known.with_key(opening, MOST_COMPARED)? {
                let are_both_named = self.has_name() && known.has_name(chat)?;
                if !are_both_named && !known.is_from_same_file(chat) && known.starts_alike(chat)? {
                    return Ok(Some(chat));
                }
            }
        }
        Ok(None)
    }
}

impl Tree {
    /// The file that holds it among other chats. For a chat that is titled by its file's name, that is the folder, so
    /// that a file which its owner copied under another name stays another chat.
    pub(crate) fn container(&self) -> &str {
        let (folder, file) = self.origin.rsplit_once('/').unwrap_or(("", &self.origin));
        let is_file_name = |name: &str| name == self.head.title;
        if is_file_name(file) || file.rsplit_once('.').is_some_and(|(stem, _)| is_file_name(stem)) {
            folder
        } else {
            &self.origin
        }
    }

    /// The words on screen, in whole lines, and without what a save changes. It only grows as the chat does.
    pub(crate) fn script(&self) -> String {
        self.conversation_to(self.current, Tools::Counted).messages.iter().map(script_of).collect()
    }
}

/// Saving gives pictures other addresses.
fn script_of(message: &Message) -> String {
    let without_address = |link: &regex::Captures<'_>| if &link[1] == "!" { "![]".into() } else { link[0].to_owned() };
    let content = &message.content;
    let content = if content.contains("![") { LINK.replace_all(content, without_address) } else { content.into() };
    let lines = content.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let mut script = String::with_capacity(content.len() + 16);
    script.extend(["\0", message.role.as_str()]);
    lines.for_each(|line| script.extend([line, "\n"]));
    script
}

/// The site, the first message, and the first line of the second, which may still have been growing.
fn opening(tree: &Tree) -> Option<String> {
    let mut turns = tree.shown_turns(tree.current, Tools::Counted);
    let (first, mut writer) = (turns.next()?, MarkdownWriter::default());
    let Some(second) = turns.next() else {
        // A text without labels is one reply, however it grows.
        let text = writer.message(&first, Tools::Counted).content;
        return (first.role == Role::Assistant)
            .then(|| record::digest([&*tree.head.site, text.lines().next().unwrap_or("")]));
    };
    let first = script_of(&writer.message(&first, Tools::Counted));
    let start = writer.write(second.parts().find(|part| part.is_words()).into_iter());
    let start = script_of(&Message::new(second.role, start.lines().next().unwrap_or("")));
    Some(record::digest([&*tree.head.site, &first, &start]))
}

fn timed_exchanges(tree: &Tree) -> Vec<String> {
    if tree.nodes.iter().all(|node| node.created_at.is_none()) {
        return Vec::new();
    }
    let messages = tree.conversation_to(tree.current, Tools::Counted).messages;
    let exchanges = messages.windows(2).filter(|pair| pair[0].role == Role::User && pair[1].role == Role::Assistant);
    let key = |pair: &[Message]| {
        // A day without a time of day is shared by too many.
        let time = pair[0].created_at.filter(|time| time.time() != NaiveTime::MIN)?;
        Some(record::digest([&*tree.head.site, &record::time(time), &script_of(&pair[0]), &script_of(&pair[1])]))
    };
    exchanges.filter_map(key).collect()
}
