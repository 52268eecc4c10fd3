//! What the person typed, apart from what Codex wrote in their name.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::content::Content;
use crate::readers::kit::{json, wrappers};
use crate::{NoticeKind, Notices, markdown};

const OWN_TAGS: &[&str] = &["user_instructions", "user_action", "skill"];

static INSTRUCTIONS: Rare = rare!(["# AGENTS.md"], r"(?s)\A# AGENTS\.md instructions.*</INSTRUCTIONS>");
static IMAGE_FRAME: Rare = rare!(["<image", "</image"], r"\A(?:</?image>|<image name=[^\n]*>(?:\s*</image>)?)\z");
/// An IDE or the desktop app lists files under headings, and then what was typed under this one.
static REQUEST: LazyLock<Regex> = pattern!(r"(?m)^## My request(?: for Codex)?: *");
const MENTIONED_FILES: &str = "# Files mentioned by the user:";

/// A command that the person ran with `!`, and what it gave.
pub(super) fn shell_command(text: &str) -> Option<(&str, &str)> {
    let (call, result) = text.strip_prefix("<user_shell_command>")?.split_once("<result>")?;
    Some((wrappers::inside(call, "command")?, result.rsplit_once("</result>")?.0.trim()))
}

/// Whether the whole text is one element, such as `<new_note>…</new_note>`.
pub(super) fn is_one_element(text: &str) -> bool {
    let tag = text.trim().strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next());
    tag.is_some_and(|tag| text.trim_end().ends_with(&format!("</{tag}>")))
}

#[derive(Default)]
pub(super) struct Prompt {
    pub text: String,
    pub files: Vec<String>,
}

impl Prompt {
    pub fn new(content: &Content<'_>, notices: &mut Notices) -> Self {
        let mut prompt = Self::default();
        for part in content.texts() {
            let typed = prompt.typed(&part, notices);
            if markdown::is_blank(&typed) {
                continue;
            }
            if !prompt.text.is_empty() {
                prompt.text.push_str("\n\n");
            }
            prompt.text.push_str(&typed);
        }
        prompt
    }

    fn typed<'a>(&mut self, text: &'a str, notices: &mut Notices) -> Cow<'a, str> {
        let text = wrappers::strip_also(text, OWN_TAGS, notices);
        let bare = text.trim();
        if IMAGE_FRAME.is_match(bare) {
            return "".into();
        }
        if let Some(instructions) = INSTRUCTIONS.find(bare) {
            notices.add(NoticeKind::HiddenContext, 1);
            return wrappers::strip_also(&bare[instructions.end()..], OWN_TAGS, notices).into();
        }
        let heading = if bare.starts_with('#') { REQUEST.find(bare) } else { None };
        let Some(heading) = heading else {
            return answers(bare).map_or(text.into(), Cow::from);
        };
        let context = &bare[..heading.start()];
        notices.add(NoticeKind::HiddenContext, usize::from(!context.is_empty()));
        let listed = context.split_once(MENTIONED_FILES).map_or("", |(_, listed)| listed).lines();
        let names = listed
            .take_while(|line| !line.starts_with("# "))
            .filter_map(|line| line.strip_prefix("## ")?.split_once(": "));
        self.files.extend(names.map(|(name, _)| name.to_owned()));
        bare[heading.end()..].into()
    }
}

/// The answers to questions that Codex asked in a form.
fn answers(text: &str) -> Option<String> {
    let list =
        text.strip_prefix("<send_user_message_question_reply>")?.strip_suffix("</send_user_message_question_reply>")?;
    let replies: Vec<Value> = json::parse_embedded(list)?;
    let answers: Option<Vec<_>> = replies.iter().map(|reply| reply["answer"].as_str()).collect();
    Some(answers?.join("\n\n"))
}
