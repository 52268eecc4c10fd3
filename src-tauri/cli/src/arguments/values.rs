//! Parsers for the values of options. Each error says how to write the value.

use std::ops::RangeInclusive;

use chatsift_core::{Phrase, Search, SegmentType, Timestamp};
use chrono::{DateTime, Datelike, NaiveDate};
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// The core knows no clap, so its values are listed here by name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(move |given| {
        choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given)).map(|(_, value)| *value).ok_or("unknown")
    })
}

pub fn segment_type() -> impl TypedValueParser<Value = SegmentType> {
    one_of(SegmentType::ALL.map(|kind| (kind.as_str(), kind)))
}

pub fn time(text: &str) -> Result<Timestamp, &'static str> {
    let time = DateTime::parse_from_rfc3339(text).ok().map(|time| time.to_utc());
    time.filter(|time| (0..=9999).contains(&time.year())).ok_or("write it as 2026-12-25T09:05:00Z, with a zone")
}

pub fn day(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse()
        .ok()
        .filter(|day: &NaiveDate| day.year() >= 1000)
        .ok_or("write it as year-month-day, such as 2026-12-25")
}

pub fn indexes(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.trim().is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
    match (first.trim().parse(), last) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("write indexes and rising ranges, such as 0,2-5"),
    }
}

pub fn count(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|count| *count > 0).ok_or("give a number, 1 or more")
}

pub fn words(text: &str) -> Result<Search, &'static str> {
    Search::new(text).ok_or("give a few words to look for")
}

pub fn phrase(text: &str) -> Result<Phrase, &'static str> {
    Phrase::new(text).ok_or("give a few words to look for")
}

pub fn tag_name(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("give the tag a name") } else { Ok(text.to_owned()) }
}

pub fn name_pattern(text: &str) -> Result<String, String> {
    match chatsift_core::programs::unknown_field(text) {
        Some(field) => Err(format!(
            "{{{field}}} is no field; there are {{title}}, {{date}}, {{year}}, {{month}}, {{site}}, {{project}} and {{id}}"
        )),
        None => Ok(text.to_owned()),
    }
}
