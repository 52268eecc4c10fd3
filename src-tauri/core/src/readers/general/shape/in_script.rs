//! A page that draws its chat from JSON in a script, as many home-made viewers do. Nothing is run.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::value::RawValue;

use super::claims::finds_chat;
use super::list::Setting;
use crate::pattern::pattern;
use crate::readers::kit::Context;
use crate::readers::sites::holds_page;
use crate::{Error, ErrorKind};

/// An app's demo and a FAQ's questions stand in scripts too, so the title must name the record of a chat.
static TITLE: LazyLock<Regex> = pattern!(
    r"(?ix-u) <title> (?u:[^<]*) (?: transcript | conversation | (?:chat|session) [\ _-]? (?:history|log|export) )"
);
/// The start of JSON that is assigned to a name, or that is all of a script.
static LITERAL: LazyLock<Regex> = pattern!(r#"(?-u)(?:=|/json\b[ -=?-~]*>)\s*((?:\[\s*)?\{\s*")"#);
/// Each try may scan the rest of the page.
const MOST_TRIES: usize = 20;

pub(super) fn claims(text: &str) -> bool {
    holds_page(text) && TITLE.is_match(text) && find(text).is_some()
}

pub(super) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let json = find(text).ok_or(ErrorKind::NoChat)?;
    if json.starts_with('[') { super::read_records(json, context) } else { super::read_record(json, context) }
}

fn find(page: &str) -> Option<&str> {
    let scripts = page.split("<script").skip(1).map(|rest| rest.split_once("</script").map_or(rest, |(own, _)| own));
    let starts = scripts
        .flat_map(|script| LITERAL.captures_iter(script).filter_map(|found| Some(&script[found.get(1)?.start()..])));
    let value =
        |rest| serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>().next()?.ok().map(RawValue::get);
    starts.take(MOST_TRIES).filter_map(value).find(|json| finds_chat(json, Setting::Top))
}
