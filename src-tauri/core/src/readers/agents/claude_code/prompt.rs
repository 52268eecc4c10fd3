//! What the person typed, apart from what Claude Code wrote in their name.

use std::borrow::Cow;

use crate::pattern::{Rare, rare};
use crate::readers::agents::events::SHELL;
use crate::readers::kit::{Draft, wrappers};
use crate::{NoticeKind, Notices};

/// The tag that stores what was typed after a key that switches the input's mode.
const MODES: [(&str, char); 2] = [("bash-input", '!'), ("user-memory-input", '#')];

/// How the tags start that hold the output of a command of the person's, and the tool's name for that output.
const OUTPUTS: [(&str, &str); 2] = [("bash", SHELL), ("local-command", "command")];

/// What stands before and after a prompt that was typed during a reply.
const INTERJECTION: (&str, &str) =
    ("The user sent a new message while you were working:\n", "\n\nThis is how Claude Code surfaces");

/// From version 2.1.277 a paste stands between these, and the closing tag has the id too.
static PASTE: Rare =
    rare!(["<pasted_content"], r#"(?s)<pasted_content id="[^"<>]*">\n?(.*?)\n?</pasted_content(?: id="[^"<>]*")?>"#);

pub(super) fn interjection(note: &str) -> Option<&str> {
    note.strip_prefix(INTERJECTION.0)?.split(INTERJECTION.1).next()
}

pub(super) fn write(draft: &mut Draft, text: &str) {
    match command_output(text) {
        Some((name, output)) => draft.tool_result("", name, || output.into()),
        None => {
            let text = typed(text, &mut draft.notices);
            draft.text(&text);
        }
    }
}

/// The tool's name and the output, for a text such as `<bash-stdout>a.txt</bash-stdout><bash-stderr></bash-stderr>`.
fn command_output(text: &str) -> Option<(&'static str, String)> {
    let opener = text.strip_prefix('<')?;
    let (start, name) = OUTPUTS.into_iter().find(|(start, _)| opener.starts_with(&format!("{start}-std")))?;
    let streams = ["stdout", "stderr"].map(|stream| wrappers::inside(text, &format!("{start}-{stream}")).unwrap_or(""));
    let is_only_output = wrappers::strip(text, &mut Notices::default()).trim().is_empty();
    is_only_output.then(|| (name, streams.join("\n").trim().to_owned()))
}

fn typed<'a>(text: &'a str, notices: &mut Notices) -> Cow<'a, str> {
    let text = wrappers::strip(text, notices);
    if text.trim() == "Tool loaded." {
        notices.add(NoticeKind::ServiceMessages, 1);
        return "".into();
    }
    command(text.trim()).map_or_else(|| PASTE.replace_all(text, "$1"), Cow::from)
}

/// A slash command or a shell command, as it was typed.
fn command(text: &str) -> Option<String> {
    let opener = text.strip_prefix('<')?.strip_suffix('>')?;
    let inside = |tag| wrappers::inside(text, tag);
    if opener.starts_with("command-") {
        let name = inside("command-name")?.trim_start_matches('/');
        return Some(format!("/{name} {}", inside("command-args").unwrap_or("")));
    }
    let (tag, key) = MODES.into_iter().find(|(tag, _)| opener.starts_with(tag))?;
    Some(format!("{key}{}", inside(tag)?))
}
