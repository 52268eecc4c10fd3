//! An agent's transcript. Its lines have a role and blocks, and neither ids nor the results of tools.

use std::sync::LazyLock;

use chrono::{NaiveDateTime, TimeDelta};
use regex::Regex;
use serde::Deserialize;

use crate::pattern::pattern;
use crate::readers::agents::blocks::Block;
use crate::readers::agents::events::{self, Event, Session};
use crate::readers::agents::store::Location;
use crate::readers::kit::json::{self, Label, Raw};
use crate::readers::kit::{Context, Draft, Log, Outline, Time, wrappers};
use crate::{Error, NoticeKind, Timestamp, markdown};

/// What stands in place of reasoning, alone or at the end of a text.
const PLACEHOLDER: &str = "[REDACTED]";

static UUID: LazyLock<Regex> = pattern!(r"(?i-u)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$");
/// A prompt's time, such as `Monday, May 4, 2026, 3:05 PM (UTC+5:30)`.
static LOCAL_TIME: LazyLock<Regex> = pattern!(r"^\w+, (.+) \(UTC(?:([+-])([0-9]{1,2})(?::([0-9]{2}))?)?\)$");
/// Context that Cursor sends without a prompt, such as `<system_notification>…</system_notification>`.
static ONLY_CONTEXT: LazyLock<Regex> = pattern!(r"(?s)\A\s*<(?:timestamp|[a-z]+(?:_[a-z]+)+)[ >].*</[a-z_]+>\s*\z");
/// The name in an item of the list of pasted pictures, such as `1. /home/ann/assets/image-1.png`.
static PICTURE: LazyLock<Regex> = pattern!(r"(?m)^[0-9]+\. .*[/\\](.+)$");

pub(super) fn claims(line: &Outline<'_>) -> bool {
    matches!(line["role"].text(), "user" | "assistant") && line["message"]["content"].is_array()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    message: Option<Message<'a>>,
    /// Only a line without a role has one.
    #[serde(rename = "type")]
    type_name: Label<'a>,
    error: Raw<'a>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Raw<'a>,
}

pub(super) fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut session = new_session(context);
    log.each(context, |line, _| {
        add(&json::parse(line)?, &mut session)?;
        session.end_record("message", line);
        Ok(())
    });
    session.emit(context);
    Ok(())
}

/// All that is known of the chat is in the path: `PROJECT/agent-transcripts/ID/ID.jsonl`, or `ID/subagents/…`.
pub(super) fn new_session(context: &Context<'_>) -> Session {
    let (mut session, location) = (Session::new("cursor", context), Location::of(context));
    if location.names().next() == Some("subagents") {
        session.draft.head.parent = Some(location.name_around("subagents").unwrap_or("").to_owned());
    }
    let stem = context.file_name().and_then(|name| name.split('.').next());
    session.draft.head.id = stem.filter(|stem| UUID.is_match(stem)).map(str::to_owned);
    session.draft.head.project = location.name_around("agent-transcripts").unwrap_or("").to_owned();
    session
}

fn add(line: &Line<'_>, session: &mut Session) -> Result<(), Error> {
    let blocks = Block::all_in(line.message.as_ref().map(|message| message.content).unwrap_or_default())?;
    let event = Event { time: blocks.iter().find_map(|block| time(&block.text)), ..Event::default() };
    let (draft, write_text): (_, fn(&mut Draft, &str)) = match (&*line.role, &*line.type_name) {
        ("user", _) => (session.prompt(event), write_prompt),
        ("assistant", _) => (session.reply(Event::default(), None), write_reply),
        ("", "turn_ended" | "error") => {
            if line.error.is_present() {
                session.draft.note(NoticeKind::ServiceMessages);
            }
            return Ok(());
        }
        ("", unknown) => {
            session.draft.unknown(unknown);
            return Ok(());
        }
        (other, _) => {
            session.draft.other_role(other);
            return Ok(());
        }
    };
    for block in &blocks {
        match &*block.type_name {
            _ if block.is_text() => write_text(draft, &block.text),
            "tool_use" => _ = events::write_call(draft, super::SPEAKING, &block.id, &block.name, block.input),
            _ => block.write(draft)?,
        }
    }
    Ok(())
}

/// What was typed is in `<user_query>`. Attached files and the like stand around it.
pub(super) fn write_prompt(draft: &mut Draft, text: &str) {
    match wrappers::inside(text, "user_query") {
        Some(typed) if super::is_button_text(typed) => draft.note(NoticeKind::ServiceMessages),
        Some(typed) => {
            let is_alone = text.trim().starts_with("<user_query>") && text.trim().ends_with("</user_query>");
            if !is_alone {
                draft.note(NoticeKind::HiddenContext);
            }
            let pictures = text.split("<user_query>").next().and_then(|before| wrappers::inside(before, "image_files"));
            PICTURE.captures_iter(pictures.unwrap_or("")).for_each(|picture| draft.attachment(&picture[1], ""));
            draft.verbatim(typed);
        }
        None if ONLY_CONTEXT.is_match(text) => draft.note(NoticeKind::HiddenContext),
        None => draft.verbatim(text),
    }
}

pub(super) fn write_reply(draft: &mut Draft, text: &str) {
    let before = text.trim_end().strip_suffix(PLACEHOLDER);
    let before = before.filter(|before| markdown::is_blank(before) || before.ends_with('\n'));
    if before.is_some() {
        draft.note(NoticeKind::NotExported);
    }
    draft.text(before.unwrap_or(text));
}

pub(super) fn time(prompt: &str) -> Option<Timestamp> {
    let stated = wrappers::inside(prompt.split("<user_query>").next()?, "timestamp")?;
    let Some(parts) = LOCAL_TIME.captures(stated) else { return Time::parse(stated).0 };
    let local = NaiveDateTime::parse_from_str(&parts[1], "%B %d, %Y, %I:%M %p").ok()?;
    let number = |group| parts.get(group).and_then(|digits| digits.as_str().parse::<i64>().ok()).unwrap_or(0);
    let sign = if parts.get(2).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
    local.and_utc().checked_sub_signed(TimeDelta::minutes(sign * (number(3) * 60 + number(4))))
}
