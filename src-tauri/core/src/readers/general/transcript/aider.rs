//! aider's `.aider.chat.history.md`, which holds a conversation for each run.

use std::sync::LazyLock;

use regex::Regex;

use super::{exchanges, header};
use crate::NoticeKind::ToolMessages;
use crate::Role::Assistant;
use crate::markdown::fences::{self, Line};
use crate::pattern::pattern;
use crate::readers::kit::markup::{
    Effect::{Count, Thinking},
    Place::Anywhere,
    Rule, Rules,
};
use crate::readers::kit::{Context, Draft, Head};
use crate::{NoticeKind, markdown};

pub(super) static SIGNATURE: LazyLock<Regex> = pattern!(r"(?im)^#\s+aider\s+chat\s+started\s+at\s+[0-9].*\n?");

/// aider writes the request of these commands a second time.
const ECHOED_COMMANDS: &[&str] = &["/ask ", "/code ", "/architect ", "/context ", "/help "];

pub(super) fn read(text: &str, context: &mut Context<'_>) {
    // An editor may have trimmed the two spaces that tell a prompt from an answer's heading.
    let has_spaces = text.lines().any(|line| line.starts_with("#### ") && line.ends_with("  "));
    let mut runs = SIGNATURE.split(text);
    let mut above = runs.next();
    for run in runs {
        let mut draft = Draft::new(Head { site: "aider".to_owned(), ..Head::default() });
        header::set_aside(above.take().unwrap_or(""), &mut draft);
        if !has_spaces && run.contains("\n#### ") {
            draft.note(NoticeKind::UnclearSpeaker);
        }
        read_run(run, has_spaces, &mut draft);
        context.emit(draft);
    }
}

fn read_run(run: &str, has_spaces: bool, draft: &mut Draft) {
    let is_prompt = |line: &Line<'_>| {
        !line.fenced
            && line.text.starts_with("####")
            && !line.text.starts_with("#####")
            && (line.text.ends_with("  ") || !has_spaces)
    };
    let lines = fences::lines(run);
    let mut previous = String::new();
    for block in lines.chunk_by(|a, b| is_prompt(a) == is_prompt(b)) {
        let [first, ..] = block else { continue };
        if is_prompt(first) {
            let typed = block.iter().map(|line| line.text.get("#### ".len()..).unwrap_or("").trim_end());
            let prompt = typed.collect::<Vec<_>>().join("\n");
            let is_echo = ECHOED_COMMANDS.iter().any(|command| previous.strip_prefix(command) == Some(&prompt));
            if !is_echo && prompt != "<blank>" {
                exchanges::write(&prompt, "", &[], draft);
            }
            previous = prompt;
        } else {
            let answer = &run[first.start..block.last().map_or(first.end, |last| last.end)];
            if !answer.lines().all(|line| markdown::is_blank(line) || line.starts_with('>')) {
                previous.clear();
                exchanges::write("", answer, &RULES, draft);
            } else if !markdown::is_blank(answer) {
                draft.note(NoticeKind::ToolMessages);
            }
        }
    }
}

static RULES: Rules = LazyLock::new(|| {
    let tag = "thinking-content-[0-9a-f]+";
    let heading = |word| format!(r"(?:-{{3,}}\s*)?► \*\*{word}\*\*");
    vec![
        // The program's own lines end in two spaces, which a quote in an answer does not.
        Rule::lines(
            Some(Assistant),
            Anywhere,
            r">.*  (?:\n>.*)*|> (?:Tokens: |Applied edit to |Commit [0-9a-f]{7} ).*",
            Count(ToolMessages),
        ),
        Rule::block(Assistant, Anywhere, &format!("<{tag}>"), &format!("</{tag}>"), Thinking),
        Rule::block(Assistant, Anywhere, &heading("THINKING"), &heading("ANSWER"), Thinking),
        // A file's name stands above the fence of its edits, or inside it.
        Rule::block(
            Assistant,
            Anywhere,
            r"(?:\S+\n)?```.*\n(?:\S+\n)?<{7} SEARCH",
            r">{7} REPLACE\s*```+",
            Count(ToolMessages),
        ),
    ]
});
