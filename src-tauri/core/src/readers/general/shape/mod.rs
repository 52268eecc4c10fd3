//! JSON and CSV of no known format: lists of a role and a text, or of a question and an answer, under their usual
//! names. A `search` finds the lists, `list` judges each, `threads` sorts it into conversations, and `write` writes them.

mod about;
pub(super) mod apps;
pub(super) mod fields;
mod item;
mod list;
pub(super) mod names;
mod parts;
pub(super) mod prose;
mod python;
mod search;
pub(super) mod sheet;
pub(super) mod strangers;
mod threads;
mod turn;
mod write;

use serde_json::Value;
use serde_json::value::RawValue;

use self::item::{Evidence, Item};
use self::list::{List, Setting};
use self::search::{Place, Visitor};
use self::write::{Origin, write_list};
use crate::input::json::outline;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Context, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "json",
    name: "JSON of no known format",
    family: Family::Data,
    forms: &[
        // Messages that each name their conversation must be sorted, even if they are shaped like those of an API.
        Form::Records { rank: Rank::Likely, claims: names_its_conversation, read: read_records },
        Form::Record { rank: Rank::Likely, claims: holds_several_conversations, read: read_record },
        Form::Record { rank: Rank::General, claims: is_row_of_data_set, read: read_record },
        Form::Records { rank: Rank::General, claims: may_be_item, read: read_records },
        Form::Record { rank: Rank::General, claims: holds_chat, read: read_record },
        Form::Text { rank: Rank::General, claims: is_chat_without_objects, read: read_records },
    ],
};

fn names_its_conversation(record: &Value) -> bool {
    let is_chat_id = |(key, id): (&String, &Value)| !id.is_null() && names::CHAT_ID.contains(&&*names::plain(key));
    let is_message = record["role"].is_string() && !record["content"].is_null();
    is_message && record.as_object().is_some_and(|members| members.iter().any(is_chat_id))
}

/// An object with an id or a title is one conversation, whatever its messages say.
fn holds_several_conversations(record: &Value) -> bool {
    let is_one = ["id", "title", "conversation_id"].iter().any(|key| record.get(key).is_some());
    let mut members = record.as_object().into_iter().flat_map(|members| members.values());
    !is_one && members.any(|list| json::holds(list, names_its_conversation))
}

fn is_row_of_data_set(record: &Value) -> bool {
    let json = record.to_string();
    let list = List::new([&*json], false);
    list.items[0].stands_alone && list.is_chat(Setting::Top)
}

/// One record cannot show that its list is a chat, so reading decides.
fn may_be_item(record: &Value) -> bool {
    let json = record.to_string();
    let list = List::new([&*json], false);
    let Item { turns, evidence, .. } = &list.items[0];
    let is_reply = |turn: &item::Turn<'_>| turn.voice == Some(Voice::Assistant) && turn.is_prose();
    match &turns[..] {
        [only] => {
            (*evidence == Evidence::Speaker && only.said != "null") || (*evidence >= Evidence::Sides && is_reply(only))
        }
        turns => turns.iter().any(is_reply) || list.items[0].is_short_exchange(),
    }
}

/// The file's name is not known here, and may speak of chats.
fn holds_chat(record: &Value) -> bool {
    finds_chat(&record.to_string(), Setting::Chats) || may_hide_chat(record)
}

/// An outline has `null` for what nests deeply. If that cuts a list such as `messages`, only reading can tell.
fn may_hide_chat(outline: &Value) -> bool {
    let is_cut = |value: &Value| value.as_object().is_some_and(|members| members.values().all(Value::is_null));
    let is_cut_list = |list: &Value| list.get(0).is_some_and(|first| first.is_null() || is_cut(first));
    let hides = |(key, member): (&String, &Value)| {
        let is_cut_chat = is_cut_list(member) && names::speaks_of_chats(&names::plain(key));
        is_cut_chat || (key == "messages" && is_cut(outline)) || may_hide_chat(member)
    };
    match outline {
        Value::Array(elements) => elements.iter().any(may_hide_chat),
        Value::Object(members) => members.iter().any(hides),
        _ => false,
    }
}

/// `[["user", "Hi"], ["bot", "Hello"]]` and `["User: Hi", "Bot: Hello"]` do not open as other JSON does.
fn is_chat_without_objects(text: &str) -> bool {
    text.trim_start().starts_with('[')
        && outline(text.as_bytes()).is_ok_and(|list| finds_chat(&list.to_string(), Setting::Top))
}

fn finds_chat(json: &str, setting: Setting) -> bool {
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

/// A file's name is the outermost key of its lists. Questions and answers alone do not tell `faq.json` from
/// `history.json`.
fn setting_of(context: &Context<'_>) -> Setting {
    match names::plain(context.file_name().unwrap_or("")) {
        name if names::speaks_of_other_things(&name) => Setting::Unknown,
        name if names::speaks_of_chats(&name) => Setting::Chats,
        _ => Setting::Top,
    }
}

fn records_of<'a>(records: &'a str, context: &mut Context<'_>) -> Vec<&'a str> {
    json::parse_each::<&RawValue>(records, context).into_iter().map(RawValue::get).collect()
}

/// Reads one record of a file that is known to hold chats.
fn read_record(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let record = json::parse::<&RawValue>(record)?.get();
    let place = Place::top(setting_of(context));
    let mut writer = Writer { context, found: false };
    let row = List::new([record], false);
    if row.items[0].stands_alone {
        write_list(&row, place, &Origin::default(), context);
        return Ok(());
    }
    let passed_over = search::search(record, place, &mut writer);
    match writer.found {
        true => context.notices.add(NoticeKind::PassedOver, passed_over),
        false => context.notices.add(NoticeKind::OtherActivity, 1),
    }
    Ok(())
}

/// Reads an array, or a record a line, as one list.
fn read_records(records: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let elements = records_of(records, context);
    read_elements(&elements, context)
}

fn read_elements(elements: &[&str], context: &mut Context<'_>) -> Result<(), Error> {
    let place = Place::top(setting_of(context));
    let mut writer = Writer { context, found: false };
    let passed_over = search::in_array(elements, place, &mut writer);
    if !writer.found {
        return Err(ErrorKind::NoChat.into());
    }
    context.notices.add(NoticeKind::PassedOver, passed_over);
    Ok(())
}

struct Writer<'w, 'c> {
    context: &'w mut Context<'c>,
    found: bool,
}

impl Visitor for Writer<'_, '_> {
    fn list<'a>(&mut self, list: &mut List<'a>, place: Place<'_, 'a>) -> bool {
        let is_empty_chat = list.items.is_empty() && place.keys[0].eq_ignore_ascii_case("messages");
        let is_chat = match place.holder {
            Some(_) => list.is_further_chat(place.setting),
            None => list.is_chat(place.setting) || list.is_from_api(),
        };
        if is_chat {
            write_list(list, place, &Origin::default(), self.context);
        }
        self.context.notices.add(NoticeKind::EmptyConversations, is_empty_chat.into());
        self.found |= is_chat || is_empty_chat;
        is_chat
    }
}
