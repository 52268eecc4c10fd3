//! A program's log whose entries end in JSON, as in `2026-03-02 09:15:00 INFO {"user_input": "Hi", "reply": "Hello"}`.

use serde::de::IgnoredAny;

use super::claims::finds_chat;
use super::list::Setting;
use crate::readers::general::transcript::log;
use crate::readers::kit::{Context, lines};
use crate::{Error, NoticeKind};

/// An entry that is cut off here is not looked at.
const TELLING_BYTES: usize = 64 << 10;

pub(super) fn claims(text: &str) -> bool {
    if lines::filled(text).next().and_then(log::time).is_none() {
        return false;
    }
    let records: Vec<_> = text[..text.floor_char_boundary(TELLING_BYTES)].lines().filter_map(record).collect();
    finds_chat(&format!("[{}]", records.join(",")), Setting::Top)
}

pub(super) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let records: Vec<_> = text.lines().filter_map(record).collect();
    context.notices.add(NoticeKind::PassedOver, lines::filled(text).count() - records.len());
    super::read_elements(&records, Default::default(), context)
}

fn record(line: &str) -> Option<&str> {
    let json = line[line.find("{\"")?..].trim_end();
    (log::time(line).is_some() && serde_json::from_str::<IgnoredAny>(json).is_ok()).then_some(json)
}
