//! Signs that a text with labels is some other document: a FAQ, a manual, settings.

use std::sync::LazyLock;

use regex::Regex;

use super::marks::{Mark, Turns};
use super::names;
use super::speaker_line::{Frame, SpeakerLine};
use crate::Role;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::general::transcript::words;
use crate::readers::kit::lines;
use crate::readers::kit::roles::Voice;

static NAMES_A_CHAT: LazyLock<Regex> = pattern!(
    r"(?ix) \b(?: chat\w* | conversa\w* | dialog\w* | diálogo | ai | ia | ki | llm | gpt | claude | gemini | copilot
      | deepseek | prompts | gespräch\w* | sohbet | percakapan | trò\ chuyện | чат\w* | диалог\w* | переписка | ии )\b
      | 对话 | 對話 | 会话 | 聊天 | 会話 | 対話 | チャット | 대화 | 채팅"
);
static NAMES_OTHER_QUESTIONS: LazyLock<Regex> = pattern!(
    r"(?ix) \b(?: faqs? | frequent\w* | frecuentes | fréquent\w* | häufig\w* | част\w+ | common | questions | q\ ?&\ ?a
      | quiz | exam | interview | entrevista | flashcards | api | endpoints? )\b | 常见问题 | 常見問題 | よくある | 面试 | 자주"
);
static INTRODUCES_A_SAMPLE: LazyLock<Regex> = pattern!(
    r"(?ix) \b(?: examples? | samples? | for\ instance | template | like\ this | such\ as )\b .* [:*] \s* \z
      | \A\#.* (?: \b(?: example | sample | usage | demo\b | scenario | ejemplo | exempl[eo] | beispiel | пример ) | 示例 | 範例 )"
);

pub(super) fn is_near_top(text: &str, top: usize, first: &Mark<'_>) -> bool {
    lines::are_few(text.get(top..first.start).unwrap_or(""))
}

/// `Q:` and `A:` make a chat if nothing but a time stands above them, or words that name one. Under `# Shipping` they
/// are a FAQ.
pub(super) fn may_be_chat(text: &str, first: &Mark<'_>) -> bool {
    let above = &text[..first.start];
    let is_introduced = || NAMES_A_CHAT.is_match(above) && !NAMES_OTHER_QUESTIONS.is_match(above);
    lines::filled(above).all(|line| lines::is_rule(line) || words::is_time(line))
        || (lines::are_few(above) && is_introduced())
}

/// YAML and its like: nearly all lines are keys in lower case, and not only `user:` and `model:`.
pub(super) fn is_settings(text: &str) -> bool {
    static KEY: LazyLock<Regex> = pattern!(r"\A\s*(?:- )?([a-z_][\w.-]*):(?:\s|\z)");
    let others = || lines::filled(lines::opening(text)).filter(|line| !line.trim_start().starts_with(['#', '-']));
    let may_be_key =
        |line: &str| line.trim_start().starts_with(|c: char| c.is_ascii_lowercase() || c == '_') && line.contains(':');
    if others().filter(|line| !may_be_key(line)).count() * 5 > lines::filled(lines::opening(text)).count() {
        return false;
    }
    let is_neutral = |line: &&str| line.trim_start().starts_with(['#', '-']) && !KEY.is_match(line);
    let lines: Vec<_> = lines::filled(lines::opening(text)).filter(|line| !is_neutral(line)).collect();
    let keys: Vec<_> = lines.iter().filter_map(|line| Some(KEY.captures(line)?.get(1)?.as_str())).collect();
    let other_keys = keys.iter().filter(|key| names::meaning(key).is_none()).count();
    keys.len() * 5 >= lines.len() * 4 && other_keys * 4 >= keys.len() && other_keys > 0
}

/// Each label has one word after it, as in `User: ann` and `Host: example.org`.
pub(super) fn are_records(turns: &Turns<'_, '_>) -> bool {
    turns.iter().all(|(_, mark)| mark.label.rest.is_ascii() && mark.label.rest.split_whitespace().count() == 1)
}

/// Each label has only a gap to fill after it, as in `User: {question}` and `Bot: {{ answer }}`, or the last has nothing.
pub(super) fn is_template(turns: &Turns<'_, '_>) -> bool {
    static GAP: Rare = rare!(["{"], r"\A(?:\{\{.*\}\}|\$?\{[\w.\\]+\})\s*\z");
    let is_gap = |at: usize| {
        GAP.is_match(turns[at].1.label.rest) || (at + 1 == turns.len() && turns[at].1.label.rest.is_empty())
    };
    (0..turns.len()).all(is_gap)
}

/// `**User:** Pat` and `**Model:** GPT-4o` above a transcript say who took part.
pub(super) fn are_header_fields(turns: &Turns<'_, '_>) -> bool {
    let has_name = |mark: &Mark<'_>| (1..=5).contains(&mark.label.rest.split_whitespace().count());
    matches!(turns[..], [(_, first), (_, second)] if has_name(first) && has_name(second) && second.start - first.end < 200)
        && turns.iter().all(|(_, mark)| !mark.label.rest.trim_end().ends_with(['?', '.', ':']))
}

/// Among fields such as `**Date:** 3 May`, a first label `**Agent:** Copilot` names the assistant, and is no greeting.
pub(super) fn drop_assistant_field(marks: &mut Vec<Mark<'_>>) {
    let Some(at) = marks.iter().position(|mark| mark.role().is_some() && !mark.label.rest.is_empty()) else { return };
    let [.., above, first] = &marks[..=at] else { return };
    let follows_field = above.end == first.start && above.label.style == first.label.style && above.role().is_none();
    let is_name =
        !first.label.rest.trim_end().ends_with(['.', '?', '!', ':', '。', '？', '！']) && first.label.rest.len() < 60;
    let precedes_prompts =
        !marks[..at].iter().any(|mark| mark.role() == Some(Role::User) && mark.label.style == first.label.style);
    // A name that recurs, as in `Ann: Hi`, is the person's.
    let follows_person = || marks[at..].iter().any(|mark| mark.label.key == above.label.key);
    if first.role() == Some(Role::Assistant) && follows_field && is_name && precedes_prompts && !follows_person() {
        marks.remove(at);
    }
}

/// Whether the labels are a part of the document that starts above them, as in an answer about chat bots.
pub(super) fn is_illustration(text: &str, top: usize, turns: &Turns<'_, '_>) -> bool {
    let [(opener, first), .., (_, last)] = turns[..] else { return false };
    let above = text.get(top..first.start).unwrap_or("");
    let is_system =
        |label: SpeakerLine<'_>| names::meaning(&label.key).is_some_and(|(voice, _)| voice == Voice::System);
    if above.lines().next().and_then(SpeakerLine::parse).is_some_and(is_system) {
        return false;
    }
    let is_single_exchange = turns.len() == 2;
    let is_far_down = !is_near_top(text, top, first);
    // With a reply first, what stands above is a prompt whose label is missing.
    if opener == Role::Assistant {
        return is_far_down && (is_single_exchange || above.lines().any(|line| line.starts_with("## ")));
    }
    let dialogue_bytes = last.start - first.start;

    let is_outweighed = is_far_down && (is_single_exchange || above.len() > dialogue_bytes);
    introduces_sample(above)
        || is_outweighed
        || fills_one_section(text, first, last)
        || (is_single_exchange && is_one_of_sections(above, first))
}

/// Whether a text ends by announcing an example.
pub(crate) fn introduces_sample(above: &str) -> bool {
    lines::filled(above).rev().take(2).any(|line| INTRODUCES_A_SAMPLE.is_match(line))
}

/// Whether the dialogue is a lesser section of a longer document, as `## Try it` is between `## Install` and `## Licence`.
fn fills_one_section(text: &str, first: &Mark<'_>, last: &Mark<'_>) -> bool {
    let is_section = |line: &&str| line.starts_with("## ");
    let (above, dialogue, below) = (&text[..first.start], &text[first.start..last.end], &text[last.end..]);
    let Some((own, next)) = above.lines().rfind(is_section).zip(below.find("\n## ")) else { return false };
    let is_lesser = above.len() + below.len() - next > (dialogue.len() + next) / 2;
    is_lesser && !NAMES_A_CHAT.is_match(own) && !dialogue.lines().any(|line| is_section(&line))
}

/// As `## User` is below `## Admin`.
fn is_one_of_sections(above: &str, first: &Mark<'_>) -> bool {
    let is_sibling = |line| SpeakerLine::parse(line).is_some_and(|label| label.style == first.label.style);
    matches!(first.label.style.frame, Frame::Heading(_)) && above.lines().any(is_sibling)
}
