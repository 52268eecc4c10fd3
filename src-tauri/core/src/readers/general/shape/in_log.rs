//! A program's log whose entries end in JSON, as in `2026-03-02 09:15:00 INFO {"user_input": "Hi", "reply": "Hello"}`.

use serde::de::IgnoredAny;

use super::claims::finds_chat;
use super::list::Setting;
use crate::readers::general::fields::Fields;
use crate::readers::general::item::{Item, Response};
use crate::readers::general::transcript::log;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Context, lines};
use crate::{Error, NoticeKind};

/// An entry that is cut off here is not looked at.
const TELLING_BYTES: usize = 64 << 10;

pub(super) fn claims(text: &str) -> bool {
    if lines::filled(text).next().and_then(log::time).is_none() {
        return false;
    }
    let records = records(&text[..text.floor_char_boundary(TELLING_BYTES)]);
    !is_log_of_calls(&records) && finds_chat(&format!("[{}]", records.join(",")), Setting::Top)
}

/// A log of calls has its requests and its responses in entries of their own, and is read as a transcript.
fn is_log_of_calls(records: &[&str]) -> bool {
    let objects = records.iter().filter_map(|json| Some((*json, Fields::parse(json)?)));
    let (requests, others): (Vec<_>, Vec<_>) = objects.partition(|(_, fields)| fields.has(&["messages"]));
    !requests.is_empty()
        && others.iter().any(|(json, fields)| Response::is_from_model(fields) && !Item::new(json).has(Voice::User))
}

pub(super) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let records = records(text);
    let lines_taken: usize = records.iter().map(|json| lines::filled(json).count()).sum();
    context.notices.add(NoticeKind::PassedOver, lines::filled(text).count().saturating_sub(lines_taken));
    super::read_unsorted(&records, context)
}

/// The JSON with which each dated entry ends. It may be indented over several lines.
fn records(text: &str) -> Vec<&str> {
    let record = |(start, line): (usize, &str)| {
        let brace = line.find("{\"").or_else(|| line.trim_end().strip_suffix('{').map(str::len))?;
        let rest = &text[log::time(line).and(Some(start + brace))?..];
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let (json, after) = rest.split_at(values.byte_offset());
        after.lines().next().is_none_or(|end| end.trim().is_empty()).then_some(json)
    };
    let starts =
        text.split_inclusive('\n').scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
    starts.filter_map(record).collect()
}
