//! OpenClaw, which writes pi's format. Its gateway wraps each prompt, and sends prompts of its own.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::{Rare, pattern, rare};
use crate::readers::agents::store::Location;
use crate::readers::kit::{Context, Draft, Log, Outline};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "openclaw",
    name: "OpenClaw",
    family: Family::Agent,
    forms: &[
        Form::Log { rank: Rank::Exact, claims, read: super::read },
        Form::Log { rank: Rank::Exact, claims: |line| line["traceSchema"] == "openclaw-trajectory", read: read_trace },
    ],
};

pub(super) const SITE: &str = "openclaw";

/// Its folder, under today's name and the earlier ones.
static OWN_FOLDER: LazyLock<Regex> =
    pattern!(r"(?:\A|[/\\])(?:\.openclaw|\.clawdbot|\.moltbot|clawd)[[:word:]-]*(?:[/\\]|\z)");
/// What stands before the typed words: notes on the sender, the chat, uploads, a first or a stopped run, the
/// system's events, what others wrote in a group, and a stamp. An event may have several lines, and a blank line ends the
/// last.
static ENVELOPE: LazyLock<Regex> = pattern!(
    r"(?x) \A \s* (?: [^\n]* (?: \(untrusted[^)\n]*\): | ⟦openclaw:ctx⟧ ) \n ```json\n (?s:.*?) \n```
         | System(?:\ \(untrusted\))?:\ \[ [0-9]{4}-[0-9]{2}-[0-9]{2} [^\n]* (?: (?:\n[^\n]+)+ \n\n )?
         | \[ [^\]\n]* [0-9]{4}-[0-9]{2}-[0-9]{2} [\ T] [0-9]{2}:[0-9]{2} [^\]\n]* \] \ *
         | \[Bootstrap\ pending\] (?:\n[^\n]+)* \n\n
         | [^\n]* ⟦openclaw:ctx⟧ (?:\n[^\n]+)* \n\n
         | \[Chat\ messages\ since\ your\ last\ reply (?s:.*?) \[Current\ message\ -\ respond\ to\ this\]
         | \[Subagent\ Context\] [^\n]* | \[Subagent\ Task\]:\ 
         | \[ (?: message_id:\ | cron: ) [^\]\n]* \] \ *
         | \[System:\ (?: The | If ) \ [^\n]* \]
         | \[media\ attached [^:\n]* :\ [^\n]*\]
         | To\ send\ an\ image\ back,\ prefer\ the\ message\ tool [^\n]*
         | Note:\ The\ previous\ agent\ run\ was\ aborted\ by\ the\ user\. [^\n]* )"
);
/// The file's name in `[media attached 1/2: /in/a.png (image/png) | URL]`. A line that only counts the files has no path.
static UPLOAD_NAME: Rare =
    rare!(["[media"], r"\A\s*\[media attached[^:]*: [^|(]*[/\\]([^/\\|]+?)(?: \(\w+/[^)]*\))?(?: \| .*)?\]\z");
/// Stands for the words of a prompt that is only an upload.
static UPLOAD_PLACEHOLDER: LazyLock<Regex> = pattern!(r"\A\s*<media:\w+>\s*\z");
/// What stands after the typed words: the sender, the time of a scheduled task, and notes on the channel.
static TRAILER: Rare = rare!(
    ["\n[", "\nCurrent time", "\nContext"],
    r"(?x) (?: \n+ \[ (?: message_id: | from: | System:\ (?: The | If ) ) \ [^\n]* \]
         | \nCurrent\ time:\ [A-Za-z]+day,\ [^\n]* (?: \nReference\ UTC:\ [^\n]* )?
           (?: \n\n (?: Return\ your\ summary | Use\ the\ message\ tool ) [^\n]* )?
         | \nContext:\ ⟦openclaw:ctx⟧ (?s:.*) )+ \s* \z"
);
/// Messages that came while the agent was busy are sent as one, under this title, each with its own envelope.
const QUEUE: &str = "[Queued messages while agent was busy]";
static PLACE_IN_QUEUE: LazyLock<Regex> = pattern!(r"\n\n---\nQueued #[0-9]+(?: \(from .*\))?\n");
/// How the prompts start that the gateway writes by itself.
const OPENINGS_OF_NOTES: [&str; 10] = [
    "[System Message] [",
    "[OpenClaw heartbeat poll]",
    "Read HEARTBEAT.md if it exists",
    "[Inter-session message]",
    "[Startup context loaded by runtime]",
    "A new session was started via /new or /reset",
    "An async command you ran earlier has completed.",
    "Pre-compaction memory flush.",
    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
    "OpenClaw runtime context",
];
/// What the model answers when it has nothing to say. The gateway sends these to nobody.
const SILENCES: [&str; 2] = ["HEARTBEAT_OK", "NO_REPLY"];
/// The gateway writes its own errors and reports as replies.
const OPENINGS_OF_STATUS: [&str; 3] =
    ["⚠️ Agent failed before reply:", "[assistant turn failed before", "✅ New session started"];
static REPLY_TAG: Rare = rare!(["reply_to"], r"\A\s*\[\[\s*reply_to[^\]\n]*\]\]\s*");
static FINAL_TAG: Rare = rare!(["<final>"], r"(?s)\A\s*<final>(.*)</final>\s*\z");

fn claims(header: &Outline<'_>) -> bool {
    super::is_header(header) && is_own_folder(header["cwd"].text())
}

pub(super) fn is_own_folder(path: &str) -> bool {
    OWN_FOLDER.is_match(path)
}

/// Its logs lie in `agents/NAME/sessions/`, wherever that is.
pub(super) fn keeps_file(context: &Context<'_>) -> bool {
    matches!(Location::of(context).names().take(3).collect::<Vec<_>>()[..], ["sessions", _, "agents"])
}

pub(super) fn write_prompt(draft: &mut Draft, text: &str) {
    match text.split_once(QUEUE).filter(|(_, queue)| PLACE_IN_QUEUE.is_match(queue)) {
        Some((above, queue)) => {
            draft.note(NoticeKind::HiddenContext);
            [above].into_iter().chain(PLACE_IN_QUEUE.split(queue)).for_each(|message| write_message(draft, message));
        }
        None => write_message(draft, text),
    }
}

fn write_message(draft: &mut Draft, mut text: &str) {
    let whole_length = text.len();
    let mut has_upload = false;
    while let Some(envelope) = ENVELOPE.find(text) {
        if let Some(upload) = UPLOAD_NAME.captures(envelope.as_str()) {
            draft.attachment(&upload[1], "");
            has_upload = true;
        }
        text = &text[envelope.end()..];
    }
    text = &text[..TRAILER.find(text).map_or(text.len(), |trailer| trailer.start())];
    let is_note = OPENINGS_OF_NOTES.iter().any(|opening| text.trim_start().starts_with(opening));
    if is_note || text.len() < whole_length {
        draft.note(NoticeKind::HiddenContext);
    }
    let is_placeholder = has_upload && UPLOAD_PLACEHOLDER.is_match(text);
    if !is_note && !is_placeholder {
        draft.prompt(text);
    }
}

pub(super) fn write_reply(draft: &mut Draft, text: &str) {
    let text = FINAL_TAG.replace_all(text, "$1");
    let text = REPLY_TAG.replace_all(&text, "");
    if SILENCES.contains(&text.trim()) || OPENINGS_OF_STATUS.iter().any(|opening| text.starts_with(opening)) {
        draft.note(NoticeKind::ServiceMessages)
    } else {
        draft.text(&text)
    }
}

/// `ID.trajectory.jsonl` repeats the log beside it, among the details of each request.
fn read_trace(_: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let log =
        context.file_name().and_then(|name| name.strip_suffix(".trajectory.jsonl")).map(|id| format!("{id}.jsonl"));
    if context.file.in_container && log.is_some_and(|log| context.file.neighbour(&log).is_some()) {
        context.notices.add(NoticeKind::OlderCopies, 1);
        return Ok(());
    }
    Err(Error::from(ErrorKind::NoChat)
        .because("it is OpenClaw's trace of a session; give the log of the same name without `.trajectory`"))
}
