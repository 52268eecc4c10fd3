//! The Markdown of OpenCode's `/export`. Each step of a reply has a heading of its own.

use std::sync::LazyLock;

use regex::Regex;

use super::sections;
use super::{Layout, top};
use crate::pattern::pattern;
use crate::readers::kit::{Arguments, Context, Draft, Head, Outcome, Stamp};
use crate::{Error, ErrorKind, NoticeKind, Role};

pub(super) const LAYOUT: Layout = Layout { claims: |text| top::signature(text, &SIGNATURE).is_some(), read };

static SIGNATURE: LazyLock<Regex> =
    pattern!(r"(?m)^(?:# (?<title>.*)\s+)?\*\*Session ID:\*\* (?<id>ses_\w+)(?:\s+\*\*(?:Created|Updated):\*\*.*)+");
/// Such as `## Assistant (Build · some-model · 2.1s)`, below a rule.
static LABEL: LazyLock<Regex> =
    pattern!(r"(?m)^--- *\n\s*## (?:(?<user>User)|Assistant(?: \(.*? · (?<model>[^·\n]*?)(?: · [^·\n]*)?\))?) *$");

/// Its output is fenced with three backticks whatever it holds, so it ends only where the next part begins.
static PART: LazyLock<Regex> = pattern!(r"(?m)^(?:_Thinking:_|\*\*Tool: (?<tool>[^*\n]+)\*\*) *$");
static INPUT: LazyLock<Regex> = pattern!(r"(?s)\A\s*\*\*Input:\*\* *\n```json *\n(.*?)\n``` *(?:\n|\z)");
static OUTPUT: LazyLock<Regex> = pattern!(r"\A\s*\*\*(Output|Error):\*\* *\n``` *\n");

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let start = top::signature(text, &SIGNATURE).ok_or(ErrorKind::NoChat)?.start();
    let head = SIGNATURE.captures(&text[start..]).ok_or(ErrorKind::NoChat)?;
    let mut draft = context.draft(Head {
        site: "opencode".into(),
        title: head.name("title").map_or("", |title| title.as_str()).into(),
        id: Some(head["id"].into()),
        ..Head::default()
    });
    let (before, messages) = sections::anywhere(&text[start + head[0].len()..], &LABEL);
    top::set_aside(&[&text[..start], before].concat(), &mut draft);
    for message in messages {
        if message.group("user").is_some() {
            draft.turn(Role::User, Stamp::default());
            draft.text(message.above_rule());
        } else {
            draft.turn(Role::Assistant, Stamp::new(None, message.group("model")));
            write_reply(message.above_rule(), &mut draft);
        }
    }
    context.emit(draft);
    Ok(())
}

fn write_reply(body: &str, draft: &mut Draft) {
    let (text, parts) = sections::anywhere(body, &PART);
    draft.text(text);
    for part in parts {
        match part.group("tool") {
            Some(name) => write_call(name, part.body, draft),
            None => write_thinking(part.body.trim(), draft),
        }
    }
}

fn write_call(name: &str, body: &str, draft: &mut Draft) {
    let (input, mut rest) = INPUT.captures(body).map_or(("{}", body), |found| {
        let (whole, [input]) = found.extract();
        (input, &body[whole.len()..])
    });
    draft.tool_call("", name, || Arguments::text(input));
    if let Some((opening, [kind])) = OUTPUT.captures(rest).map(|found| found.extract()) {
        let fenced = &rest[opening.len()..];
        let (output, after) = fenced.rsplit_once("```").unwrap_or((fenced, ""));
        draft.tool_result("", name, || Outcome { output: output.trim_end().into(), is_error: kind == "Error" });
        rest = after;
    }
    draft.text(rest);
}

/// Nothing marks where reasoning ends and the answer begins, unless the model ended it with line breaks of its own.
/// Only the first paragraph is sure to be reasoning.
fn write_thinking(text: &str, draft: &mut Draft) {
    let marked = text.split_once("\n\n\n");
    let (reasoning, answer) = marked.or(text.split_once("\n\n")).unwrap_or((text, ""));
    draft.notices.add(NoticeKind::UnclearSpeaker, usize::from(marked.is_none() && answer.contains("\n\n")));
    draft.thinking(reasoning);
    draft.text(answer);
}
