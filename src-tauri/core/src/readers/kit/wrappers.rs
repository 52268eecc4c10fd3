//! The tagged text that coding agents and apps add to messages.

use std::sync::LazyLock;

use regex::Regex;

use super::Draft;
use crate::pattern::pattern;
use crate::{NoticeKind, Notices};

/// The tags in which programs write in a person's name, by what their text counts as. Nobody would type these, so
/// they go from every prompt, whichever program wrote it.
const INJECTED: [(NoticeKind, &str); 4] = [
    (
        NoticeKind::HiddenContext,
        "system-reminder system_reminder system-notification local-command-caveat ide_opened_file ide_selection
         ide_diagnostics session-start-hook user-prompt-submit-hook environment_context environment_details
         recommended_plugins goal_context codex_internal_context hook_prompt in-app-browser-context
         external_codex_apps_open_page oai-mem-citation session_context hook_context state_snapshot mode_notice
         current_datetime relevant-memories active_memory_plugin ADDITIONAL_METADATA USER_SETTINGS_CHANGE",
    ),
    (NoticeKind::ServiceMessages, "turn_aborted"),
    (
        NoticeKind::ToolMessages,
        "local-command-stdout local-command-stderr bash-stdout bash-stderr bash-notification user_shell_command",
    ),
    (
        NoticeKind::SubAgents,
        "task-notification agent-notification subagent_notification teammate-message cross-session-message",
    ),
];

/// Opens the text of a skill, which Claude Code sends as a prompt. Only its own logs flag that.
const SKILL: &str = "Base directory for this skill: ";

/// What Claude Code writes as a prompt when the person presses Escape.
const INTERRUPTIONS: [&str; 2] = ["[Request interrupted by user]", "[Request interrupted by user for tool use]"];

/// `text` without the injected tags that open it, or that end it on lines of their own. A tag in mid-text was typed.
pub(crate) fn strip<'a>(text: &'a str, notices: &mut Notices) -> &'a str {
    strip_also(text, &[], notices)
}

/// [`strip`] for a program that also puts context in tags such as `<file>`, which elsewhere a person might type.
pub(crate) fn strip_also<'a>(mut text: &'a str, own_tags: &[&str], notices: &mut Notices) -> &'a str {
    if text.trim_start().starts_with(SKILL) {
        notices.add(NoticeKind::HiddenContext, 1);
        return "";
    }
    let kind_of = |tag: &str| {
        let shared = INJECTED.iter().find(|(_, tags)| tags.split_whitespace().any(|known| known == tag));
        if own_tags.contains(&tag) { Some(NoticeKind::HiddenContext) } else { shared.map(|(kind, _)| *kind) }
    };
    for cut in [after_leading, before_trailing] {
        while let Some((tag, rest)) = cut(text)
            && let Some(kind) = kind_of(tag)
        {
            notices.add(kind, 1);
            text = rest;
        }
    }
    if INTERRUPTIONS.contains(&text.trim()) {
        notices.add(NoticeKind::ServiceMessages, 1);
        return "";
    }
    // Antigravity wraps what was typed, and its logs reach other formats. A prompt that it shortened has lost its end.
    let typed = text.trim().strip_prefix("<USER_REQUEST>");
    typed.map_or(text, |typed| typed.strip_suffix("</USER_REQUEST>").unwrap_or(typed))
}

impl Draft {
    /// Adds what a person typed, without what a program injected around it.
    pub fn prompt(&mut self, text: &str) {
        let typed = strip(text, &mut self.notices);
        self.verbatim(typed);
    }
}

/// What stands between the first `<tag>` and the last `</tag>`, where an agent wraps what was typed.
pub(crate) fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, after_opening) = text.split_once(&format!("<{tag}>"))?;
    Some(after_opening.rsplit_once(&format!("</{tag}>"))?.0.trim())
}

/// The value in `name="value"`, as it is written: it may be empty, and keeps its entities.
pub(crate) fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    static ATTRIBUTE: LazyLock<Regex> = pattern!(r#"([[:word:]]+)="([^"]*)""#);
    let mut all = ATTRIBUTE.captures_iter(attributes).map(|attribute| attribute.extract().1);
    all.find(|[own, _]| *own == name).map(|[_, value]| value)
}

/// The name of the element that opens a text, and the text after it.
fn after_leading(text: &str) -> Option<(&str, &str)> {
    let (tag, inside) = text.trim_start().strip_prefix('<')?.split_once(['>', ' '])?;
    Some((tag, inside.split_once(&format!("</{tag}>"))?.1.trim_start_matches(' ')))
}

/// The name of the element that ends a text, and the text before it.
fn before_trailing(text: &str) -> Option<(&str, &str)> {
    let (inside, tag) = text.trim_end().strip_suffix('>')?.rsplit_once("</")?;
    Some((tag, inside.rsplit_once(&format!("\n<{tag}>"))?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str) -> &str {
        strip_also(text, &["note"], &mut Notices::default()).trim()
    }

    #[test]
    fn only_whole_wrappers_at_the_ends_go() {
        assert_eq!(typed("<note>a</note>\n<note id=\"1\">b</note> Hi\n<note>c</note>\n"), "Hi");
        assert_eq!(typed("<USER_REQUEST>\nCut o"), "Cut o");
        for text in ["What is <note>a</note>", "<note> never closes", "<notes>a</notes>", "```\n<note>a</note>\n```"] {
            assert_eq!(typed(text), text);
        }
    }
}
