//! Sorts the items of one list into conversations, and puts each in order.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::list::List;
use crate::readers::general::fields::Fields;
use crate::readers::general::item::Item;
use crate::readers::general::names;
use crate::readers::kit::Stamp;
use crate::readers::kit::roles::Voice;

const MESSAGE_ID: [&str; 5] = ["messageid", "id", "uuid", "msgid", "oid"];
const PARENT_ID: [&str; 3] = ["parentid", "parentmessageid", "parent"];
/// The last may also be a row's own id.
const PERSON: [&str; 5] = ["userid", "username", "email", "useremail", "uid"];

pub(super) struct Entry<'l, 'a> {
    pub item: &'l Item<'a>,
    pub id: Option<Cow<'a, str>>,
    pub stamp: Stamp,
}

/// One conversation.
pub(super) struct Thread<'l, 'a> {
    /// What its items call it.
    pub id: Option<Cow<'a, str>>,
    pub entries: Vec<Entry<'l, 'a>>,
}

pub(super) fn of<'l, 'a>(list: &'l List<'a>) -> Vec<Thread<'l, 'a>> {
    let mut seen = HashSet::default();
    let names_person = |item: &Item<'a>| {
        item.fields.has(&PERSON[..4]) || item.fields.named(&PERSON[4..]).any(|id| !seen.insert(id.json))
    };
    // Gradio gives a title to a reply that is folded.
    let has_titles = list.items.iter().any(|item| item.has(Voice::User) && item.fields.has(&names::TITLE));
    let chat_key = if has_titles { id_or_title } else { chat_id };
    let is_by_person = list.items.iter().any(names_person)
        && list.items.iter().all(|item| chat_key(item).is_none_or(|key| key.is_empty()));
    let mut threads = grouped(list, if is_by_person { person_key } else { chat_key });
    // Where replies have a name of their own, a name tells only who spoke.
    if is_by_person && !list.items.iter().any(Item::is_pair) && !threads.iter().all(Thread::has_both_sides) {
        threads = grouped(list, chat_key);
    }
    // A number that is new for each message only looks like a conversation's id.
    if !threads.iter().any(Thread::has_both_sides) && threads.len() > 1 {
        threads = grouped(list, |_| None);
    }
    for thread in &mut threads {
        thread.put_in_order(list.is_keyed);
        thread.drop_repeated_ids();
    }
    threads
}

/// Whether the prompts among some messages name more than one person. Only the first few are looked at for a name.
pub(crate) fn are_of_several_people(messages: &[&str]) -> bool {
    let is_named = |json: &&str| Fields::parse(json).is_some_and(|fields| fields.has(&PERSON[..4]));
    let prompts = messages.iter().map(|json| Item::of_api(json)).filter(|item| item.has(Voice::User));
    let mut people = prompts.filter_map(|prompt| prompt.fields.label(&PERSON[..4]));
    messages.iter().take(3).any(is_named) && people.next().is_some_and(|first| people.any(|other| other != first))
}

/// An item whose id is empty belongs to none of the chats that have one.
fn chat_id<'a>(item: &Item<'a>) -> Option<Cow<'a, str>> {
    let empty = || item.fields.named(&names::CHAT_ID).any(|id| id.json == r#""""#).then(Cow::default);
    item.fields.label(&names::CHAT_ID).or_else(empty)
}

fn id_or_title<'a>(item: &Item<'a>) -> Option<Cow<'a, str>> {
    item.fields.label(&names::CHAT_ID).or_else(|| item.fields.text(&names::TITLE)).or_else(|| chat_id(item))
}

/// A log of chats with many people may name the person. An exchange without a name is nobody's of those.
fn person_key<'a>(item: &Item<'a>) -> Option<Cow<'a, str>> {
    item.fields.label(&PERSON).or_else(|| item.is_pair().then(Cow::default))
}

/// An item without a key belongs with the one before it.
fn grouped<'l, 'a>(list: &'l List<'a>, key: fn(&Item<'a>) -> Option<Cow<'a, str>>) -> Vec<Thread<'l, 'a>> {
    let mut threads = Vec::new();
    let mut by_key = HashMap::default();
    let mut current = 0;
    for item in list.items.iter().filter(|item| !item.turns.is_empty()) {
        match key(item) {
            _ if item.stands_alone && !item.fields.has(&names::CHAT_ID) => current = threads.len(),
            Some(key) => current = *by_key.entry(key).or_insert(threads.len()),
            None => {}
        }
        if current == threads.len() {
            threads.push(Thread { id: key(item).and(item.fields.label(&names::CHAT_ID)), entries: Vec::new() });
        }
        threads[current].entries.push(Entry { item, id: item.fields.label(&MESSAGE_ID), stamp: item.stamp() });
    }
    threads
}

impl Thread<'_, '_> {
    fn has_both_sides(&self) -> bool {
        [Voice::User, Voice::Assistant].iter().all(|voice| self.entries.iter().any(|entry| entry.item.has(*voice)))
    }

    /// The file's order stands, unless the items are keyed or the newest comes first.
    fn put_in_order(&mut self, is_keyed: bool) {
        let Some(times) = self.entries.iter().map(|entry| entry.stamp.created_at).collect::<Option<Vec<_>>>() else {
            return;
        };
        // One prompt whose clock runs ahead of its reply's is no proof.
        let is_one_exchange = matches!(&self.entries[..], [first, _] if !first.item.has(Voice::Assistant));
        let is_newest_first = times.is_sorted_by(|a, b| a >= b) && times.first() > times.last() && !is_one_exchange;
        if is_newest_first && !self.entries[0].item.has(Voice::User) {
            self.entries.reverse();
        } else if is_newest_first || is_keyed {
            self.entries.sort_by_key(|entry| entry.stamp.created_at);
        }
    }

    fn drop_repeated_ids(&mut self) {
        let mut seen = HashSet::default();
        if !self.entries.iter().filter_map(|entry| entry.id.as_deref()).all(|id| seen.insert(id)) {
            self.entries.iter_mut().for_each(|entry| entry.id = None);
        }
    }

    /// For each entry, the index of the one before it. That is the one above it, unless it names another.
    /// A file that `names_branch`, the one that was on screen, has others too.
    pub fn parents(&self, names_branch: bool) -> Vec<Option<usize>> {
        if let Some(nestings) = self.entries.iter().map(|entry| entry.item.nesting).collect::<Option<Vec<_>>>() {
            let index_of: HashMap<_, _> = nestings.iter().enumerate().map(|(index, (own, _))| (*own, index)).collect();
            return nestings.iter().map(|(_, holder)| index_of.get(holder.as_ref()?).copied()).collect();
        }
        let ids = self.entries.iter().enumerate().filter_map(|(index, entry)| Some((entry.id.as_deref()?, index)));
        let by_id: HashMap<_, _> = ids.collect();
        let named = |entry: &Entry<'_, '_>| by_id.get(&*entry.item.fields.label(&PARENT_ID)?).copied();
        // Some apps link only a reply to its prompt. Where prompts are linked too, one without a link is an edit of
        // the first.
        let prompts = || self.entries.iter().filter(|entry| entry.item.has(Voice::User));
        let has_links = self.entries.iter().any(|entry| named(entry).is_some());
        let links_prompts = (names_branch && has_links)
            || prompts().filter(|entry| named(entry).is_some()).count() * 2 >= prompts().count();
        let parent = |(index, entry): (usize, &Entry<'_, '_>)| {
            let starts_anew = links_prompts && entry.item.has(Voice::User) && !entry.item.fields.has(&PARENT_ID);
            let before = if starts_anew { None } else { index.checked_sub(1) };
            named(entry).filter(|parent| *parent != index).or(before)
        };
        self.entries.iter().enumerate().map(parent).collect()
    }
}
