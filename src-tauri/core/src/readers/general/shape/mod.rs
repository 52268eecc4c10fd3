//! JSON and CSV of no known format: lists of a role and a text, or of a question and an answer, under their usual
//! names. A `search` finds the lists, `list` judges each, `threads` sorts it into conversations, and `write` writes them.

mod about;
pub(super) mod apps;
mod claims;
mod in_log;
mod in_script;
mod list;
mod search;
pub(super) mod sheet;
mod threads;
mod unquoted;
mod words;
mod write;

use self::list::{List, Setting};
use self::search::{Place, Visitor};
pub(super) use self::threads::are_of_several_people;
use self::write::{Lookup, write_list};
use super::{names, python};
use crate::readers::kit::json::Raw;
use crate::readers::kit::{Context, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "json",
    name: "JSON of no known format",
    family: Family::Data,
    forms: &[
        // Messages that each name their conversation must be sorted, even if they are shaped like those of an API.
        Form::Records { rank: Rank::Likely, claims: claims::names_its_conversation, read: read_records },
        Form::Record { rank: Rank::Likely, claims: claims::holds_several_conversations, read: read_record },
        Form::Record { rank: Rank::General, claims: claims::is_row_of_data_set, read: read_record },
        Form::Records { rank: Rank::General, claims: claims::may_be_item, read: read_records },
        Form::Record { rank: Rank::General, claims: claims::holds_chat, read: read_record },
        Form::Text { rank: Rank::General, claims: claims::is_chat_without_objects, read: read_records },
        Form::Text { rank: Rank::General, claims: claims::is_printed_by_python, read: read_printed_by_python },
        Form::Text { rank: Rank::General, claims: in_script::claims, read: in_script::read },
        Form::Text { rank: Rank::General, claims: in_log::claims, read: in_log::read },
    ],
};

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
    json::parse_each::<Raw<'_>>(records, context).into_iter().map(Raw::json).collect()
}

/// Reads one record of a file that is known to hold chats.
fn read_record(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let record = json::parse::<Raw<'_>>(record)?.json();
    let place = Place::top(setting_of(context));
    let mut writer = Writer { lookup: Lookup::default(), context, found: false };
    let row = List::new([record], false);
    if row.items[0].stands_alone {
        write_list(&row, place, Lookup::default(), context);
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
    read_unsorted(&records_of(records, context), context)
}

fn read_printed_by_python(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    read_records(&python::to_json(text).ok_or(ErrorKind::NoChat)?, context)
}

/// Reads messages that must be sorted into conversations.
pub(super) fn read_unsorted(messages: &[&str], context: &mut Context<'_>) -> Result<(), Error> {
    read_elements(messages, Lookup::default(), context)
}

fn read_elements(elements: &[&str], lookup: Lookup<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let place = Place::top(if lookup.is_named { Setting::Named } else { setting_of(context) });
    let mut writer = Writer { lookup, context, found: false };
    let passed_over = search::in_array(elements, place, &mut writer);
    if !writer.found {
        let (error, list) = (Error::from(ErrorKind::NoChat), List::new(elements.iter().copied(), false));
        return Err(match list.doubt(place.setting) {
            Some(doubt) => error.because(doubt),
            None => error,
        });
    }
    context.notices.add(NoticeKind::PassedOver, passed_over);
    Ok(())
}

struct Writer<'w, 'c> {
    lookup: Lookup<'w>,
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
            write_list(list, place, self.lookup, self.context);
        }
        self.context.notices.add(NoticeKind::EmptyConversations, is_empty_chat.into());
        self.found |= is_chat || is_empty_chat;
        is_chat
    }
}
