//! Decides whether a list is a chat.

use std::collections::HashSet;

use crate::Role;
use crate::readers::general::fields::{self, Field};
use crate::readers::general::item::{Evidence, Item, Utterance};
use crate::readers::general::{names, prose, strangers};
use crate::readers::kit::roles::Voice;

/// Columns of a quiz, or of a list of common questions.
const QUIZ_KEYS: [&str; 18] = [
    "contest", "problemidx", "problemid", "solution", "options", "choices", "distractors", "correctanswer",
    "incorrectanswers", "optiona", "option1", "difficulty", "hint", "points", "explanation", "category", "keywords",
    "tags",
];
const LOG_KEYS: [&str; 4] = ["level", "levelname", "severity", "logger"];

/// What the keys that lead to a list say of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    /// The list is the whole file.
    Top,
    /// Under `chat_history` and the like.
    Chats,
    /// A person has said that it is a chat.
    Named,
    Unknown,
}

pub(super) struct List<'a> {
    pub items: Vec<Item<'a>>,
    /// Whether its items are an object's members, whose order may mean nothing.
    pub is_keyed: bool,
}

impl<'a> List<'a> {
    pub fn new(elements: impl IntoIterator<Item = &'a str>, is_keyed: bool) -> Self {
        let mut list = Self { items: with_children(elements.into_iter().map(Item::new).collect()), is_keyed };
        list.drop_strays();
        list.find_missing_sides();
        strangers::place(&mut list.items);
        list
    }

    /// A note such as `{"type": "status", "text": "Saved"}` looks like a prompt without its reply. It is none if the other
    /// items name their speakers, or have their text under other keys.
    fn drop_strays(&mut self) {
        if self.items.iter().all(|item| item.evidence != Evidence::Vague) {
            return;
        }
        let has_messages = self.turns().any(|turn| !turn.speaker.is_empty() && turn.voice.is_some());
        let keys = |item: &Item<'_>| {
            item.fields.iter().filter(|it| it.is_used()).map(|it| it.name.to_string()).collect::<Vec<_>>()
        };
        let keys_of_pairs: HashSet<_> = self.items.iter().filter(|item| item.is_pair()).flat_map(keys).collect();
        for item in self.items.iter_mut().filter(|item| item.evidence == Evidence::Vague) {
            let is_half = matches!(&item.turns[..], [only] if only.speaker.is_empty());
            let is_unlike_pairs =
                || !keys_of_pairs.is_empty() && !keys(item).iter().any(|key| keys_of_pairs.contains(key));
            if is_half && (has_messages || is_unlike_pairs()) {
                item.turns.clear();
            }
        }
    }

    /// A list of exchanges may keep a side under a key that is not a usual one.
    fn find_missing_sides(&mut self) {
        for (role, voice) in [(Role::User, Voice::User), (Role::Assistant, Voice::Assistant)] {
            if self.turns().any(|turn| !turn.speaker.is_empty() || turn.voice == Some(voice)) {
                continue;
            }
            let Some(name) = self.hinted_key(role).or_else(|| self.key_of_assistant()) else { continue };
            for item in &mut self.items {
                let Some(said) = item.fields.take(&[&name]) else { continue };
                item.turns.insert(if role == Role::User { 0 } else { item.turns.len() }, Utterance::of(voice, said));
            }
        }
    }

    fn hinted_key(&self, role: Role) -> Option<String> {
        let mut texts = self.items.first()?.fields.unused_strings().filter(|field| field.key.contains(['_', '-', ' ']));
        let is_meant = |field: &&Field<'_>| {
            names::hint(&field.key)
                .is_some_and(|(side, is_sure)| side == role && (is_sure || prose::count(field.json) > 0))
        };
        texts.find(is_meant).map(|field| field.name.to_string())
    }

    /// In `{"user": "Is it late?", "basil": "Not at all."}` the assistant's own name is the only other key with prose.
    fn key_of_assistant(&self) -> Option<String> {
        let prompts = || self.items.iter().filter(|item| !item.turns.is_empty());
        let is_users =
            |item: &Item<'_>| item.fields.iter().any(|field| field.is_used() && names::is_users(&field.name));
        if !prompts().all(is_users) || !self.turns().any(Utterance::is_prose) {
            return None;
        }
        let mut with_prose =
            prompts().flat_map(|item| item.fields.unused_strings()).filter(|field| prose::count(field.json) > 0);
        let name = &with_prose.next()?.name;
        with_prose.all(|field| field.name == *name).then(|| name.to_string())
    }

    fn turns(&self) -> impl Iterator<Item = &Utterance<'a>> {
        self.items.iter().flat_map(|item| &item.turns)
    }

    fn of(&self, voice: Voice) -> impl Iterator<Item = &Utterance<'a>> {
        self.turns().filter(move |turn| turn.voice == Some(voice) && turn.said != "null")
    }

    /// Whether it shows by itself that its file holds chats.
    pub fn is_chat(&self, setting: Setting) -> bool {
        self.doubt(setting).is_none()
    }

    /// Why it is no chat, in words for the user. The less its names prove, the more else must fit.
    pub fn doubt(&self, setting: Setting) -> Option<&'static str> {
        let has_both_sides = self.of(Voice::User).next().is_some() && self.of(Voice::Assistant).next().is_some();
        let strangers = self.turns().filter(|turn| turn.voice.is_none()).count();
        if !has_both_sides || strangers * 2 > self.turns().count() {
            return Some("its items do not name both a user and an assistant");
        }
        let has_prose = |voice| self.of(voice).any(Utterance::is_prose);
        let has_column = |keys: &[&str]| self.items.iter().any(|item| item.fields.has(keys));
        match self.evidence() {
            _ if setting == Setting::Named => None,
            Evidence::Speaker if !self.turns().any(is_inferred) => None,
            // `{"user": "5 plus 6", "ai": "11"}` in `chat_history.json`
            Evidence::Party if setting == Setting::Chats && self.items.iter().all(Item::is_short_exchange) => None,
            _ if has_column(&LOG_KEYS) => Some("its items look like a program's log"),
            _ if !has_prose(Voice::Assistant) => Some("its answers are values, not sentences"),
            Evidence::Speaker | Evidence::Party => None,
            Evidence::Sides if self.is_history() => None,
            _ if has_column(&QUIZ_KEYS) && !self.is_history() => Some("its items look like a quiz or a FAQ"),
            Evidence::Sides if setting == Setting::Chats || (setting == Setting::Top && has_prose(Voice::User)) => None,
            Evidence::Vague if (setting == Setting::Chats || self.is_history()) && has_prose(Voice::User) => None,
            Evidence::Sides | Evidence::Vague => Some("nothing in its names, such as a time or a model, shows a chat"),
        }
    }

    /// Whether it is one more chat in a file that is known to hold some. It may be as little as one `Hi`.
    pub fn is_further_chat(&self, setting: Setting) -> bool {
        let has_words = self.of(Voice::User).chain(self.of(Voice::Assistant)).next().is_some();
        let least_evidence = if setting == Setting::Chats { Evidence::Sides } else { Evidence::Speaker };
        (has_words && self.evidence() >= least_evidence) || self.is_chat(setting)
    }

    /// Whether it has a `role` and a `content`, which need no other proof.
    pub fn is_from_api(&self) -> bool {
        let is_message = |item: &Item<'_>| item.fields.has(&["role"]) && item.fields.has(&["content"]);
        self.items.iter().any(|item| item.evidence == Evidence::Speaker && is_message(item))
    }

    fn evidence(&self) -> Evidence {
        self.items.iter().map(|item| item.evidence).max().unwrap_or_default()
    }

    /// Whether its items say when, by which model or in which conversation they were written.
    pub fn is_history(&self) -> bool {
        let is_logged = |item: &Item<'_>| item.fields.has(&names::CHAT_ID) || item.fields.has(&names::MODEL);
        self.items.iter().any(|item| item.is_dated() || is_logged(item))
    }
}

/// Each level of nested messages scans all below it anew. Past this many bytes, the rest is only counted.
const MOST_NESTED_BYTES: usize = 1 << 31;

/// Puts the messages that a message holds under `children` after it.
fn with_children(roots: Vec<Item<'_>>) -> Vec<Item<'_>> {
    fn children<'i, 'a>(item: &'i Item<'a>) -> Option<&'i Field<'a>> {
        if item.turns.is_empty() { None } else { item.fields.named(&["children"]).find(|field| field.lists_objects()) }
    }
    if !roots.iter().any(|root| children(root).is_some()) {
        return roots;
    }
    let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, None)).collect();
    let (mut items, mut scanned) = (Vec::new(), 0);
    while let Some((mut item, holder)) = pending.pop() {
        item.nesting = Some((items.len(), holder));
        if scanned < MOST_NESTED_BYTES
            && let Some(list) = children(&item).map(Field::take)
        {
            scanned += list.len();
            let held = fields::elements(list).unwrap_or_default();
            pending.extend(held.into_iter().rev().map(|json| (Item::new(json), Some(items.len()))));
        }
        items.push(item);
    }
    items
}

/// Whether its speaker has a name of their own, and got a side by taking turns.
fn is_inferred(turn: &Utterance<'_>) -> bool {
    !turn.speaker.is_empty() && turn.voice.is_some() && names::speaker(&turn.speaker).is_none()
}
