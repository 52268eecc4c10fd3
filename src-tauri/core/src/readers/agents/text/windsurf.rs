//! The Markdown that Windsurf exports. Antigravity's is the same, without `Cascade` in its title.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use super::sections::{self, Section};
use super::{Layout, top};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::{Arguments, Context, Draft, Head, Stamp};
use crate::{Error, ErrorKind, NoticeKind, Role};

pub(super) const LAYOUT: Layout = Layout { claims: |text| top::signature(text, &SIGNATURE).is_some(), read };

static SIGNATURE: Rare = rare!(
    ["this is purely the output"],
    r"(?im)^#\s(?:Cascade\s)?Chat\sConversation\s+Note: [_*]This is purely the output of the chat.*"
);
static LABEL: LazyLock<Regex> = pattern!(r"(?im)^### (?:(?<user>User Input)|Planner Response)[ \t]*$");

/// A tool's step is a line in italics, under either label. A model's own italics have other words.
static STEP: LazyLock<Regex> = pattern!(
    r"(?mx) ^\* (?:
        (?<verdict> User\ (?:accepted|rejected)\ the\ command ) \ `(?<command> (?s:.*?) )`
      | (?<tool> Viewed | Analyzed | Edited\ relevant\ file | Listed\ (?:directory|resources) | Generated\ image
          | (?:Grep|Semantic)\ searched\ codebase
          | Searched\ (?:filesystem|codebase|web) | Checked\ command\ status | Updated\ todo\ list | Found\ code\ context
          | Read\ (?:URL\ content|terminal|resource|notebook) | Running\ MCP\ tool | Interacted\ with\ memory
          | Retrieved\ memor(?:y|ies) | Used\ tool ) (?<detail> (?:\ .*)? )
    ) \*[\ \t]*$"
);

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let signature = top::signature(text, &SIGNATURE).ok_or(ErrorKind::NoChat)?;
    let site = if signature.as_str().to_lowercase().contains("cascade") { "windsurf" } else { "antigravity" };
    let mut draft = context.draft(Head { site: site.into(), ..Head::default() });
    top::set_aside(&text[..signature.start()], &mut draft);
    let (before, messages) = sections::outside_code(&text[signature.end()..], &LABEL);
    write(before, Role::Assistant, &mut draft);
    for message in messages {
        write(message.body, if message.group("user").is_some() { Role::User } else { Role::Assistant }, &mut draft);
    }
    context.emit(draft);
    Ok(())
}

fn write(body: &str, role: Role, draft: &mut Draft) {
    let (text, steps) = sections::outside_code(body, &STEP);
    draft.turn(role, Stamp::default());
    if role == Role::User && text.trim_start().starts_with("This is a system-generated message that is sent") {
        draft.note(NoticeKind::HiddenContext);
    } else {
        draft.text(text);
    }
    for step in steps {
        draft.turn(Role::Assistant, Stamp::default());
        write_step(&step, draft);
        draft.turn(role, Stamp::default());
        draft.text(step.body);
    }
}

fn write_step(step: &Section<'_>, draft: &mut Draft) {
    let name = step.group("tool").or(step.group("verdict")).unwrap_or("");
    draft.tool_call("", name, || match step.group("command") {
        Some(command) => Arguments::value(&json!({ "command": command })),
        None => Arguments::text(step.group("detail").unwrap_or("").trim()),
    });
}
