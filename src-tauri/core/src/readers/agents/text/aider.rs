//! aider's `.aider.chat.history.md`, which holds a conversation for each run.
//!
//! Each line of a prompt starts with `#### `, and what the program says starts with `> `. Both end in two spaces, which
//! tells them from the headings and quotes of an answer.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use super::{Layout, sections, top};
use crate::markdown::fences::{self, Line};
use crate::model::tools::replacements;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::{Arguments, Context, Draft, Head, Outcome, Stamp};
use crate::{Error, NoticeKind, Role};

pub(super) const LAYOUT: Layout = Layout { claims: |text| top::signature(text, &SIGNATURE).is_some(), read };

static SIGNATURE: Rare = rare!(["aider"], r"(?im)^#\s+aider\s+chat\s+started\s+at\s+[0-9].*\n?");
static MODEL: LazyLock<Regex> = pattern!(r"(?m)^> (?:Main model|Models?): (\S+) with ");
static OUTCOME: LazyLock<Regex> = pattern!(r"\A> ((?:Applied edit|Skipping edits) to .*|Commit [0-9a-f]{7} .*)");
/// aider's own question with the key that answered it, which it marks as it does a prompt.
static CONFIRMATION: Rare = rare!(["(Y)es/(N)o"], r"\? \(Y\)es/\(N\)o[^\[]* \[[A-Za-z]+\]: \S* *\z");
/// Reasoning, as it is stored and as it is shown, or an edit. A file's name stands above the fence, or inside it.
/// Some models open a fence on both sides of the name. Groups would be slow to find in such long matches.
static MARKUP: LazyLock<Regex> = pattern!(
    r"(?mx) ^(?:
        <thinking-content-[0-9a-f]+> (?s:.*?) (?: </thinking-content-[0-9a-f]+> | \z )
      | (?:-{3,}\s*)? ►\ \*\*THINKING\*\* (?s:.*?) (?: ►\ \*\*ANSWER\*\* | \z )
      | (?: (?:```[a-z]+\n)? [^\s`]\S*\ *\n )? ```.*\n (?: \S+\ *\n )? <{7}\ SEARCH (?s:.*?) (?: >{7}\ REPLACE\s*```+ | \z )
    )"
);
static START_OF_REASONING: LazyLock<Regex> = pattern!(r"\A(?:<thinking-content-[0-9a-f]+>|[-\s]*► \*\*THINKING\*\*)");
static END_OF_REASONING: LazyLock<Regex> = pattern!(r"</thinking-content-[0-9a-f]+>|(?:-{3,}\s*)?► \*\*ANSWER\*\*");

/// aider writes the request of these commands a second time.
const ECHOED_COMMANDS: &[&str] = &["/ask", "/code", "/architect", "/context", "/help"];
const USAGE: &str = "> Tokens: ";

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Person,
    Program,
    Model,
}

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut runs = SIGNATURE.regex.split(text);
    let mut above = runs.next();
    for run in runs {
        let mut draft = context.draft(Head { site: "aider".to_owned(), ..Head::default() });
        top::set_aside(above.take().unwrap_or(""), &mut draft);
        // An editor may have trimmed the two spaces, though not from lines that aider added later.
        if run.lines().find(|line| line.starts_with("#### ")).is_some_and(|first| !is_aiders_own(first)) {
            draft.note(NoticeKind::UnclearSpeaker);
        }
        read_run(run, &mut draft);
        context.emit(draft);
    }
    Ok(())
}

fn is_marked(line: &str) -> bool {
    line.starts_with("#### ") || line.starts_with("> ")
}

/// A prompt's line or the program's, with both its mark and its two spaces.
fn is_aiders_own(line: &str) -> bool {
    is_marked(line) && line.ends_with("  ")
}

/// What the blocks of a run leave for the later ones.
#[derive(Default)]
struct Run<'a> {
    model: Option<&'a str>,
    /// The latest prompt, or the latest answer. The other is empty.
    prompt: String,
    answer: &'a str,
    /// The id of the latest edit to each file, whose result is the line `Applied edit to FILE`.
    edits: HashMap<&'a str, String>,
    edit_count: usize,
}

fn read_run(text: &str, draft: &mut Draft) {
    let lines = fences::transcript_lines(text, is_aiders_own);
    let authored: Vec<_> = authors(&lines).into_iter().zip(&lines).collect();
    let mut run = Run::default();
    for lines in authored.chunk_by(|a, b| a.0 == b.0) {
        let (author, first) = lines[0];
        let block = &text[first.start..lines[lines.len() - 1].1.end];
        match author {
            Author::Person => run.write_prompt(block, draft),
            Author::Program => run.write_status(block, draft),
            Author::Model if block.trim().is_empty() => {}
            Author::Model => run.write_answer(block, draft),
        }
    }
}

fn authors(lines: &[Line<'_>]) -> Vec<Author> {
    let mut authors = Vec::with_capacity(lines.len());
    // Where the next line is that ends in two spaces or reports usage.
    let mut next_end = 0;
    // An answer that was cut off can leave a fence open, which must not take in what follows it.
    let mut is_in_answer = false;
    // Whether a prompt has ended in its two spaces. From there on, a line without them is a heading.
    let mut has_spaces = false;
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
            _ if line.fenced && is_in_answer && !is_programs_place => (Author::Model, at),
            _ if is_prompt && CONFIRMATION.is_match(text) => (Author::Program, at),
            // A formatter takes a prompt's lines for headings, and puts blank lines between them.
            _ if is_prompt && !text.ends_with("  ") && goes_on_below_gap(&lines[at + 1..]) => (Author::Person, at + 1),
            _ if is_prompt => (Author::Person, at),
            _ if is_quote && text.trim_end().ends_with(" failed to match!") => {
                (Author::Program, at + rest_of_failure(&lines[at + 1..]))
            }
            _ if is_quote && text.ends_with("  ") => (Author::Program, at),
            Some(end)
                if is_quote && !is_marked(end.text) && (is_programs_place || ends_status(&lines[next_end + 1..])) =>
            {
                (Author::Program, next_end)
            }
            _ if is_quote && (is_programs_place || OUTCOME.is_match(text) || !(has_spaces || is_in_answer)) => {
                (Author::Program, at)
            }
            _ if text.starts_with("Cost: ") && at > 0 && lines[at - 1].text.starts_with(USAGE) => (Author::Program, at),
            // A line inside a message of the program's can end in spaces too, and the message still goes on.
            _ if at > 0 && authors[at - 1] == Author::Program && text.ends_with("  ") => (Author::Program, at),
            _ => (Author::Model, at),
        };
        authors.resize(last + 1, author);
        has_spaces |= author == Author::Person
            && text.ends_with("  ")
            && lines.get(at + 1).is_none_or(|next| !next.text.starts_with("#### "));
        is_in_answer = author == Author::Model && (is_in_answer || !line.is_blank());
    }
    authors
}

fn goes_on_below_gap(after: &[Line<'_>]) -> bool {
    matches!(after, [gap, next, ..] if gap.is_blank() && next.text.starts_with("####") && !next.text.ends_with("  "))
}

/// A message of several lines has the mark only on its first, and the spaces only on its last. A line of an answer can
/// end in two spaces too, but never its last one.
fn ends_status(after: &[Line<'_>]) -> bool {
    after.iter().find(|line| !line.is_blank()).is_none_or(|line| is_aiders_own(line.text))
}

/// How many of these lines belong to the report of a failed edit. It quotes a file, whose lines may end in anything.
fn rest_of_failure(after: &[Line<'_>]) -> usize {
    const LAST_LINES: [&str; 2] = ["The SEARCH section must exactly match", "Just reply with fixed versions of"];
    let unmarked = after.iter().take_while(|line| !is_aiders_own(line.text) && !line.text.starts_with(USAGE));
    let ends = unmarked.enumerate().filter(|(_, line)| LAST_LINES.iter().any(|last| line.text.starts_with(last)));
    let mut ends = ends.map(|(at, _)| at + 1);
    let first = ends.next().unwrap_or(0);
    // If other edits were applied, a few more lines say so.
    ends.next().filter(|second| second - first <= 4).unwrap_or(first)
}

impl<'a> Run<'a> {
    fn write_prompt(&mut self, block: &str, draft: &mut Draft) {
        let typed = block
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| line.get("#### ".len()..).unwrap_or("").trim_end());
        let prompt = typed.collect::<Vec<_>>().join("\n");
        let is_echo = ECHOED_COMMANDS
            .iter()
            .any(|command| self.prompt.strip_prefix(command).map(str::trim_start) == Some(&prompt));
        // In architect mode, one model's answer is the next model's prompt.
        let answer = END_OF_REASONING.split(std::mem::take(&mut self.answer)).last().unwrap_or("");
        if !answer.is_empty() && answer.split_whitespace().eq(prompt.split_whitespace()) {
            draft.note(NoticeKind::HiddenContext);
        } else if !is_echo && prompt != "<blank>" {
            draft.turn(Role::User, Stamp::default());
            draft.text(&prompt);
        }
        self.prompt = prompt;
    }

    fn write_status(&mut self, block: &'a str, draft: &mut Draft) {
        self.model = MODEL.captures_iter(block).last().map(|found| found.extract::<1>().1[0]).or(self.model);
        draft.turn(Role::Assistant, Stamp::default());
        let mut has_other_lines = false;
        for line in block.lines() {
            let Some(outcome) = OUTCOME.captures(line).map(|found| found.extract::<1>().1[0].trim()) else {
                has_other_lines = true;
                continue;
            };
            let skipped = outcome.strip_prefix("Skipping edits to ");
            let result = || Outcome { output: outcome.into(), is_error: skipped.is_some() };
            match skipped.or(outcome.strip_prefix("Applied edit to ")) {
                Some(path) => draft.tool_result(&self.edits.remove(path).unwrap_or_default(), "edit", result),
                None => draft.tool_result("", "commit", result),
            }
        }
        if has_other_lines {
            draft.note(NoticeKind::ServiceMessages);
        }
    }

    fn write_answer(&mut self, answer: &'a str, draft: &mut Draft) {
        (self.prompt, self.answer) = (String::new(), answer);
        draft.turn(Role::Assistant, Stamp::new(None, self.model));
        let (text, marked) = sections::outside_code(answer, &MARKUP);
        draft.text(text);
        for section in marked {
            let marked = section.opening.get_match().as_str();
            if let Some(start) = START_OF_REASONING.find(marked) {
                draft.thinking(END_OF_REASONING.split(&marked[start.end()..]).next().unwrap_or(""));
            } else if let Some(start) = marked.find("<<<<<<< SEARCH") {
                let path = marked[..start].lines().rfind(|line| !line.starts_with("```")).unwrap_or("");
                self.write_edits(path.trim_end(), &marked[start..], draft);
            }
            draft.text(section.body);
        }
    }

    fn write_edits(&mut self, path: &'a str, block: &str, draft: &mut Draft) {
        let edit = |[old, new]: [&str; 2]| json!({ "path": path, "old_string": old, "new_string": new });
        let edits = match replacements(block.trim_end_matches('`')) {
            Some(replacements) => replacements.into_iter().map(edit).collect(),
            // A block that was cut off stays as it is.
            None => vec![block.into()],
        };
        for arguments in edits {
            self.edit_count += 1;
            let id = format!("edit-{}", self.edit_count);
            draft.tool_call(&id, "edit", || Arguments::value(&arguments));
            self.edits.insert(path, id);
        }
    }
}
