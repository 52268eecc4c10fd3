//! Whether JSON of no known format may hold a chat, as far as its outline shows.

use super::list::{List, Setting};
use super::search::{self, Place, Visitor};
use crate::readers::general::item::{Evidence, Item, Utterance};
use crate::readers::general::{names, python};
use crate::readers::kit::Outline;
use crate::readers::kit::roles::Voice;

pub(super) fn names_its_conversation(record: &Outline<'_>) -> bool {
    let is_chat_id = |(key, id): (&str, &Outline<'_>)| !id.is_null() && names::CHAT_ID.contains(&&*names::plain(key));
    let is_message = record["role"].is_string() && !record["content"].is_null();
    is_message && record.members().any(is_chat_id)
}

/// An object with an id or a title is one conversation, whatever its messages say.
pub(super) fn holds_several_conversations(record: &Outline<'_>) -> bool {
    let is_one = ["id", "title", "conversation_id"].iter().any(|key| record.has(key));
    !is_one && record.values().any(|list| list.holds(names_its_conversation))
}

pub(super) fn is_row_of_data_set(record: &Outline<'_>) -> bool {
    let json = record.to_json();
    let list = List::new([&*json], false);
    list.items[0].stands_alone && list.is_chat(Setting::Top)
}

/// Whether a file's first record could be a message or an exchange. Whether all of them are a chat shows in reading.
pub(super) fn may_be_item(record: &Outline<'_>) -> bool {
    let json = record.to_json();
    let list = List::new([&*json], false);
    let Item { turns, evidence, .. } = &list.items[0];
    if list.items.len() > 1 && list.is_chat(Setting::Top) {
        return true;
    }
    let is_reply = |turn: &Utterance<'_>| turn.voice == Some(Voice::Assistant) && turn.is_prose();
    match &turns[..] {
        [only] => {
            (*evidence == Evidence::Speaker && only.said != "null") || (*evidence >= Evidence::Sides && is_reply(only))
        }
        // The words in an API's whole response lie deeper than an outline shows.
        [_, reply] if *evidence == Evidence::Party && reply.said.starts_with('{') => true,
        turns => turns.iter().any(is_reply) || list.items[0].is_short_exchange(),
    }
}

/// The file's name is not known here, and may speak of chats.
pub(super) fn holds_chat(record: &Outline<'_>) -> bool {
    finds_chat(&record.to_json(), Setting::Chats) || may_hide_chat(record)
}

/// An outline has `null` for what nests deeply. If that hides the items of a list such as `messages`, the record is
/// claimed, and reading decides.
fn may_hide_chat(outline: &Outline<'_>) -> bool {
    let is_cut = |value: &Outline<'_>| value.is_object() && value.values().all(Outline::is_null);
    let is_cut_list = |list: &Outline<'_>| list.items().first().is_some_and(|first| first.is_null() || is_cut(first));
    let hides = |(key, member): (&str, &Outline<'_>)| {
        let is_cut_chat = is_cut_list(member) && names::speaks_of_chats(&names::plain(key));
        is_cut_chat || (key == "messages" && is_cut(outline)) || may_hide_chat(member)
    };
    outline.holds(may_hide_chat) || outline.members().any(hides)
}

/// `[["user", "Hi"], ["bot", "Hello"]]` and `["User: Hi", "Bot: Hello"]` do not open as other JSON does.
pub(super) fn is_chat_without_objects(text: &str) -> bool {
    text.trim_start().starts_with('[')
        && Outline::of(text.as_bytes()).is_ok_and(|list| finds_chat(&list.to_json(), Setting::Top))
}

pub(super) fn is_printed_by_python(text: &str) -> bool {
    python::opens(text.as_bytes()) && python::to_json(text).is_some_and(|json| is_chat_without_objects(&json))
}

pub(super) fn finds_chat(json: &str, setting: Setting) -> bool {
    struct Finder(bool);
    impl Visitor for Finder {
        fn list<'a>(&mut self, list: &mut List<'a>, place: Place<'_, 'a>) -> bool {
            // Undated messages of only one side may be a program's template.
            self.0 = self.0 || list.is_chat(place.setting) || (list.is_from_api() && list.is_history());
            self.0
        }
    }
    let mut finder = Finder(false);
    search::search(json, Place::top(setting), &mut finder);
    finder.0
}
