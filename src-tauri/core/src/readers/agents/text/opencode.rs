//! The Markdown of OpenCode's `/export`. Each step of a reply has a heading of its own.

use std::sync::LazyLock;

use regex::Regex;

use super::{Layout, sections, top};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::agents::events::Question;
use crate::readers::kit::{Arguments, Context, Draft, Head, Outcome, Stamp, json};
use crate::{Error, ErrorKind, NoticeKind, Role};

pub(super) const LAYOUT: Layout = Layout { claims: |text| top::signature(text, &SIGNATURE).is_some(), read };

static SIGNATURE: Rare = rare!(
    ["Session ID:"],
    r"(?m)^(?:# (?<title>.*)\s+)?\*\*Session ID:\*\* (?<id>ses_\w+)(?:\s+\*\*(?:Created|Updated):\*\*.*)+"
);
/// Such as `## Assistant (Build · some-model · 2.1s)`, below a rule.
static LABEL: LazyLock<Regex> = pattern!(
    r"(?m)^--- *\n\s*## (?:(?<user>User)|Assistant(?: \((?<agent>.*?) · (?<model>[^·\n]*?)(?: · [^·\n]*)?\))?) *$"
);

/// Its output is fenced with three backticks whatever it holds, so it ends only where the next part begins. Early
/// versions put one more fence around the whole call.
static PART: LazyLock<Regex> =
    pattern!(r"(?m)^(?:_Thinking:_|\*\*Tool: (?<tool>[^*\n]+)\*\*|```\nTool: (?<fenced_tool>[\w.-]+)) *$");
static INPUT: LazyLock<Regex> = pattern!(r"(?s)\A\s*\*\*Input:\*\* *\n```json *\n(.*?)\n``` *(?:\n|\z)");
static OUTPUT: LazyLock<Regex> = pattern!(r"\A\s*\*\*(Output|Error):\*\* *\n``` *\n");
static BLANK_LINE: LazyLock<Regex> = pattern!(r"\n *\n");
static TWO_BLANK_LINES: LazyLock<Regex> = pattern!(r"\n *\n *\n");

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
        } else if message.group("agent") == Some("Compaction") {
            draft.note(NoticeKind::HiddenContext);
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
    for (number, part) in parts.iter().enumerate() {
        let body = part.body.trim_end();
        match (part.group("tool"), part.group("fenced_tool")) {
            (Some(name), _) => write_call(name, body, draft),
            (_, Some(name)) => write_call(name, body.strip_suffix("```").unwrap_or(body), draft),
            _ => write_thinking(body.trim_start(), number + 1 < parts.len(), draft),
        }
    }
}

fn write_call(name: &str, body: &str, draft: &mut Draft) {
    let (input, mut rest) = INPUT.captures(body).map_or(("{}", body), |found| {
        let (whole, [input]) = found.extract();
        (input, &body[whole.len()..])
    });
    let mut outcome = None;
    if let Some((opening, [kind])) = OUTPUT.captures(rest).map(|found| found.extract()) {
        let fenced = &rest[opening.len()..];
        let (output, after) = fenced.rsplit_once("```").unwrap_or((fenced, ""));
        (outcome, rest) = (Some((output.trim_end(), kind == "Error")), after);
    }
    let asked = if name == "question" { json::parse_embedded(input) } else { None };
    if let Some(questions) = asked.and_then(|asked| Question::all_in(&asked)) {
        write_dialogue(&questions, outcome.map_or("", |(output, _)| output), draft);
    } else {
        let outcome = outcome.map(|(output, is_error)| Outcome { output: output.into(), is_error });
        draft.tool_step(name, || Arguments::text(input), outcome);
    }
    draft.text(rest);
}

fn write_dialogue(questions: &[Question], output: &str, draft: &mut Draft) {
    questions.iter().for_each(|question| question.write(draft));
    let answers: Vec<_> = questions.iter().filter_map(|question| question.answer_in(output)).collect();
    if answers.is_empty() {
        draft.note(NoticeKind::ToolMessages);
    }
    draft.turn(Role::User, Stamp::default());
    draft.verbatim(&answers.join("\n\n"));
    draft.turn(Role::Assistant, Stamp::default());
}

/// Nothing marks where reasoning ends and the answer begins, unless the model ended it with line breaks of its own.
/// Before a call there is seldom an answer. At the end there is always one, and only the first paragraph is sure to be
/// reasoning.
fn write_thinking(text: &str, is_before_call: bool, draft: &mut Draft) {
    let start = start_of_last_section(text, is_before_call);
    let split_at = |gap: &Regex| gap.find_at(text, start).map(|gap| (&text[..gap.start()], &text[gap.end()..]));
    let marked = split_at(&TWO_BLANK_LINES);
    let guessed = if is_before_call { None } else { split_at(&BLANK_LINE) };
    let (reasoning, answer) = marked.or(guessed).unwrap_or((text, ""));
    let is_unclear = marked.is_none() && BLANK_LINE.is_match(if is_before_call { text } else { answer });
    if is_unclear {
        draft.note(NoticeKind::UnclearSpeaker);
    }
    draft.thinking(reasoning);
    draft.text(answer);
}

/// Gemini reasons in sections of a bold title and one paragraph, with two blank lines between them. This gives where the
/// paragraph of the last starts. A section that ends the reply is the answer.
fn start_of_last_section(text: &str, is_before_call: bool) -> usize {
    static SECTION: LazyLock<Regex> = pattern!(r"\A\*\*[^*\n]+\*\*\n\n((?:.+\n?)+)(\n*)");
    let (mut section, mut paragraph) = (0, 0);
    while let Some(found) = SECTION.captures(&text[section..])
        && (is_before_call || section + found[0].len() < text.len())
    {
        paragraph = section + found[0].len() - found[1].len() - found[2].len();
        if found[2].len() < 2 {
            break;
        }
        section += found[0].len();
    }
    paragraph
}
