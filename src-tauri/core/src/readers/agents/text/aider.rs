//! aider's `.aider.chat.history.md`, which holds a conversation for each run.
//!
//! Each line of a prompt starts with `#### `, and what the program says starts with `> `. Both end in two spaces, which
//! tells them from the headings and quotes of an answer.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use super::sections;
use super::{Layout, top};
use crate::markdown::fences::{self, Line};
use crate::pattern::pattern;
use crate::readers::kit::{Arguments, Context, Draft, Head, Stamp};
use crate::{Error, NoticeKind, Role};

pub(super) const LAYOUT: Layout = Layout { claims: |text| top::signature(text, &SIGNATURE).is_some(), read };

static SIGNATURE: LazyLock<Regex> = pattern!(r"(?im)^#\s+aider\s+chat\s+started\s+at\s+[0-9].*\n?");
static MODEL: LazyLock<Regex> = pattern!(r"(?m)^> (?:Main model|Models?): (\S+) with ");
static OUTCOME: LazyLock<Regex> = pattern!(r"\A> (Applied edit to .*|Commit [0-9a-f]{7} .*)");
/// Reasoning, as it is stored and as it is shown, or an edit. A file's name stands above the fence, or inside it.
static MARKUP: LazyLock<Regex> = pattern!(
    r"(?mx) ^(?:
        <thinking-content-[0-9a-f]+> (?<stored> (?s:.*?) ) (?: </thinking-content-[0-9a-f]+> | \z )
      | (?:-{3,}\s*)? ►\ \*\*THINKING\*\* (?<shown> (?s:.*?) ) (?: (?:-{3,}\s*)? ►\ \*\*ANSWER\*\* | \z )
      | (?: (?<above>[^\s`]\S*)\n )? ```.*\n (?: (?<inside>\S+)\n )? (?<edits> <{7}\ SEARCH (?s:.*?) (?: >{7}\ REPLACE\s*```+ | \z ) )
    )"
);
static EDIT: LazyLock<Regex> = pattern!(r"(?ms)^<{7} SEARCH *\n(.*?)^={7} *\n(.*?)^>{7} REPLACE");

/// aider writes the request of these commands a second time.
const ECHOED_COMMANDS: &[&str] = &["/ask ", "/code ", "/architect ", "/context ", "/help "];
const USAGE: &str = "> Tokens: ";

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Person,
    Program,
    Model,
}

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    // An editor may have trimmed the two spaces.
    let has_spaces = text.lines().any(|line| is_marked(line) && line.ends_with("  "));
    let mut runs = SIGNATURE.split(text);
    let mut above = runs.next();
    for run in runs {
        let mut draft = context.draft(Head { site: "aider".to_owned(), ..Head::default() });
        top::set_aside(above.take().unwrap_or(""), &mut draft);
        if !has_spaces && run.contains("\n#### ") {
            draft.note(NoticeKind::UnclearSpeaker);
        }
        read_run(run, has_spaces, &mut draft);
        context.emit(draft);
    }
    Ok(())
}

fn is_marked(line: &str) -> bool {
    line.starts_with("#### ") || line.starts_with("> ")
}

fn read_run(run: &str, has_spaces: bool, draft: &mut Draft) {
    let lines = fences::transcript_lines(run, |line| is_marked(line) && line.ends_with("  "));
    let authored: Vec<_> = authors(&lines, has_spaces).into_iter().zip(&lines).collect();
    let (mut last_prompt, mut model) = (String::new(), None);
    for block in authored.chunk_by(|a, b| a.0 == b.0) {
        let (author, first) = block[0];
        let text = &run[first.start..block[block.len() - 1].1.end];
        match author {
            Author::Person => last_prompt = write_prompt(text, &last_prompt, draft),
            Author::Program => {
                model = MODEL.captures_iter(text).last().map(|found| found.extract::<1>().1[0]).or(model);
                write_status(text, draft);
            }
            Author::Model if text.trim().is_empty() => {}
            Author::Model => {
                last_prompt.clear();
                draft.turn(Role::Assistant, Stamp::new(None, model));
                write_answer(text, draft);
            }
        }
    }
}

fn authors(lines: &[Line<'_>], has_spaces: bool) -> Vec<Author> {
    let mut authors = Vec::with_capacity(lines.len());
    // Where the next line is that ends in two spaces or reports usage.
    let mut next_end = 0;
    while let Some(line) = lines.get(authors.len()) {
        let (at, text) = (authors.len(), line.text);
        if next_end <= at {
            let is_end = |line: &Line<'_>| line.text.ends_with("  ") || line.text.starts_with(USAGE);
            next_end = lines[at + 1..].iter().position(is_end).map_or(lines.len(), |after| at + 1 + after);
        }
        // An answer always stands between blank lines.
        let is_programs_place = at <= 1 || authors[at - 1] != Author::Model || text.starts_with(USAGE);
        let is_prompt = (text.starts_with("#### ") || text == "####") && (text.ends_with("  ") || !has_spaces);
        let is_quote = text.starts_with("> ") || text == ">";
        let (author, last) = match lines.get(next_end) {
            _ if line.fenced && !is_programs_place => (Author::Model, at),
            _ if is_prompt => (Author::Person, at),
            _ if is_quote && text.ends_with("  ") => (Author::Program, at),
            Some(end)
                if is_quote && !is_marked(end.text) && (is_programs_place || ends_status(&lines[next_end + 1..])) =>
            {
                (Author::Program, next_end)
            }
            _ if is_quote && (is_programs_place || OUTCOME.is_match(text)) => (Author::Program, at),
            _ if text.starts_with("Cost: ") && at > 0 && lines[at - 1].text.starts_with(USAGE) => (Author::Program, at),
            _ => (Author::Model, at),
        };
        authors.resize(last + 1, author);
    }
    authors
}

/// A message of several lines has the mark only on its first, and the spaces only on its last. A line of an answer can
/// end in two spaces too, but never its last one.
fn ends_status(after: &[Line<'_>]) -> bool {
    after.iter().find(|line| !line.is_blank()).is_none_or(|line| is_marked(line.text) && line.text.ends_with("  "))
}

/// Gives the prompt as it was typed.
fn write_prompt(block: &str, previous: &str, draft: &mut Draft) -> String {
    let typed = block.lines().map(|line| line.get("#### ".len()..).unwrap_or("").trim_end());
    let prompt = typed.collect::<Vec<_>>().join("\n");
    let is_echo = ECHOED_COMMANDS.iter().any(|command| previous.strip_prefix(command) == Some(&prompt));
    if !is_echo && prompt != "<blank>" {
        draft.turn(Role::User, Stamp::default());
        draft.text(&prompt);
    }
    prompt
}

fn write_status(block: &str, draft: &mut Draft) {
    draft.turn(Role::Assistant, Stamp::default());
    let mut has_other_lines = false;
    for line in block.lines() {
        match OUTCOME.captures(line) {
            Some(outcome) => {
                draft.tool_result("", if line.starts_with("> Commit") { "commit" } else { "edit" }, || {
                    outcome[1].trim().into()
                })
            }
            None => has_other_lines = true,
        }
    }
    draft.notices.add(NoticeKind::ServiceMessages, usize::from(has_other_lines));
}

fn write_answer(answer: &str, draft: &mut Draft) {
    let (text, marked) = sections::outside_code(answer, &MARKUP);
    draft.text(text);
    for section in marked {
        draft.thinking(section.group("stored").or(section.group("shown")).unwrap_or(""));
        if let Some(edits) = section.group("edits") {
            write_edits(section.group("inside").or(section.group("above")).unwrap_or(""), edits, draft);
        }
        draft.text(section.body);
    }
}

fn write_edits(path: &str, block: &str, draft: &mut Draft) {
    let edits: Vec<_> = EDIT.captures_iter(block).map(|edit| edit.extract().1).collect();
    if edits.is_empty() {
        draft.tool_call("", "edit", || Arguments::text(block));
    }
    for [old, new] in edits {
        draft
            .tool_call("", "edit", || Arguments::value(&json!({ "path": path, "old_string": old, "new_string": new })));
    }
}
