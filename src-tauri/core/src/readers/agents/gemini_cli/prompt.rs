//! What the person typed, apart from what Gemini CLI wrote in their name.

use std::sync::LazyLock;

use regex::Regex;

use super::line::Line;
use crate::NoticeKind;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::agents::events;
use crate::readers::kit::Draft;
use crate::readers::kit::images::write_image;
use crate::readers::kit::wrappers;

/// Only their words tell these notes from prompts.
const NOTES: [&str; 2] = ["System: Please continue.", "Please continue."];
const OPENINGS_OF_NOTES: [&str; 11] = [
    "Here is the user's editor context as a JSON object.",
    "Here is a summary of changes in the user's editor context",
    "System: Potential loop detected.",
    "[System: You previously ",
    "User has manually exited Plan Mode.",
    "Plan approved. Switching to ",
    "- **Workspace Directories:**",
    "This is the Gemini CLI. We are setting up the context for our chat.",
    "Background execution update:\n<background_output>",
    "### [System Note: ",
    "<scratchpad>",
];

/// What follows these in a prompt is the text of the files that it names with `@`, or an editor's state.
static REFERENCED: Rare = rare!(
    ["--- Content from referenced", "Current File Path:", "User Selected Files:"],
    r"--- Content from referenced (?:files|context) ---|\nCurrent File Path:\n```|\nUser Selected Files:\n"
);
static SHELL_COMMAND: Rare = rare!(
    ["I ran the following shell command:"],
    r"(?s)\AI ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```\s*\z"
);
/// What was typed during a reply.
static HINT: Rare =
    rare!(["<user_input>"], r"(?s)\AUser (?:steering update|hints):\n<user_input>\n(.*)\n</user_input>");
static WORKSPACE: LazyLock<Regex> = pattern!(r"- \*\*Workspace Directories:\*\*\n +- (.+)");

pub(super) fn write(message: &Line<'_>, draft: &mut Draft) {
    let content = message.content();
    let (sent, shown) = (content.plain(), message.display_content.plain());
    if draft.head.project.is_empty() && sent.starts_with("<session_context>") {
        draft.head.project = WORKSPACE.captures(&sent).map(|found| found[1].to_owned()).unwrap_or_default();
    }
    if shown.is_empty() {
        message.display_content.count_others(&mut draft.notices);
    }
    if !shown.is_empty() && shown != sent {
        draft.note(NoticeKind::HiddenContext);
        content.images().for_each(|image| write_image(draft, "", &image));
        draft.text(&shown);
    } else if is_note(&sent) {
        draft.note(NoticeKind::HiddenContext);
    } else if let Some((_, [command, output])) = SHELL_COMMAND.captures(&sent).map(|found| found.extract()) {
        events::write_shell_command(draft, command, || output.into());
    } else {
        let mut is_in_files = false;
        content.write(draft, |draft, text| {
            if !is_in_files {
                is_in_files = write_up_to_files(text, draft);
            }
        });
        if is_in_files {
            draft.note(NoticeKind::HiddenContext);
        }
    }
}

/// The words in a hint, which stands alone or beside a tool's result.
pub(super) fn hint(text: &str) -> Option<&str> {
    Some(HINT.captures(text)?.get(1)?.as_str())
}

fn is_note(text: &str) -> bool {
    let text = text.trim();
    NOTES.contains(&text) || OPENINGS_OF_NOTES.iter().any(|opening| text.starts_with(opening))
}

/// Tells whether the text of files begins in this part.
fn write_up_to_files(text: &str, draft: &mut Draft) -> bool {
    let files = REFERENCED.find(text);
    let typed = wrappers::strip(files.map_or(text, |files| &text[..files.start()]), &mut draft.notices);
    draft.text(hint(typed).unwrap_or(typed));
    files.is_some()
}
