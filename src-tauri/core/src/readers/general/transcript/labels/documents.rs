//! Signs that a text with labels is some other document: a FAQ, a manual, settings.

use std::cell::LazyCell;
use std::sync::LazyLock;

use regex::Regex;

use super::marks::{self, Mark, Turns};
use super::names;
use super::speaker_line::{Frame, SpeakerLine};
use crate::Role;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::general::prose;
use crate::readers::general::transcript::words;
use crate::readers::kit::lines;
use crate::readers::kit::roles::Voice;

static NAMES_A_CHAT: LazyLock<Regex> = pattern!(
    r"(?ix) \b(?: chat | conversa | dialog | diálogo | gespräch | чат | диалог )
      | \b(?: ai | ia | ki | llm | gpt | claude | gemini | copilot | deepseek | prompts | sohbet | percakapan | trò\ chuyện
        | переписка | ии )\b | 对话 | 對話 | 会话 | 聊天 | 会話 | 対話 | チャット | 대화 | 채팅"
);
static NAMES_OTHER_QUESTIONS: LazyLock<Regex> = pattern!(
    r"(?ix) \b(?: frequent | frecuentes | fréquent | häufig | част\B ) | \b(?: faqs? | common | questions | q\ ?&\ ?a
      | quiz | exam | interview | entrevista | flashcards | api | endpoints? )\b | 常见问题 | 常見問題 | よくある | 面试 | 자주"
);
static INTRODUCES_A_SAMPLE: LazyLock<Regex> = pattern!(
    r"(?ix) \b(?: examples? | samples? | for\ instance | template | like\ this | such\ as )\b .* [:*] \s* \z
      | \A\#.* (?: \b(?: example | sample | usage | demo\b | scenario | ejemplo | exempl[eo] | beispiel | пример ) | 示例 | 範例 )"
);

const MORE_TURNS_THAN_AN_EXAMPLE: usize = 20;

/// An export may list any number of settings first, as in `- model: gpt-4o`.
pub(super) fn is_near_top(text: &str, top: usize, first: &Mark<'_>) -> bool {
    let is_setting = |line: &str| {
        line.starts_with("- ")
            && words::field(line).is_some()
            && !prose::is_prose(line.split_once(':').map_or("", |(_, value)| value))
    };
    let above = text.get(top..first.start).unwrap_or("");
    lines::filled(above).filter(|line| !is_setting(line)).nth(lines::MOST_LINES_ABOVE).is_none()
}

/// `Q:` and `A:` make a chat if nothing but a time and a log's fields stand above them, or words that name one. Under
/// `# Shipping` they are a FAQ.
pub(super) fn may_be_chat(text: &str, first: &Mark<'_>) -> bool {
    let above = &text[..first.start];
    let is_introduced = || NAMES_A_CHAT.is_match(above) && !NAMES_OTHER_QUESTIONS.is_match(above);
    let has_time_field =
        LazyCell::new(|| lines::filled(above).any(|line| matches!(words::field(line), Some("Time" | "Timestamp"))));
    let is_of_log = |line| words::is_time(line) || (words::field(line).is_some() && *has_time_field);
    lines::filled(above).all(|line| lines::is_rule(line) || is_of_log(line))
        || (lines::are_few(above) && is_introduced())
}

/// YAML and its like: nearly all lines are keys in lower case, and not only `user:` and `model:`.
pub(super) fn is_settings(text: &str) -> bool {
    fn key(line: &str) -> Option<&str> {
        let line = line.strip_prefix("- ").unwrap_or(line);
        let (key, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric() && !"_.-".contains(c))?);
        let is_name = key.starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
        (is_name && rest.strip_prefix(':')?.chars().next().is_none_or(char::is_whitespace)).then_some(key)
    }
    let (mut keys, mut other_lines) = (Vec::new(), 0);
    for line in lines::filled(lines::opening(text)).map(str::trim_start) {
        match key(line) {
            Some(key) => keys.push(key),
            None => other_lines += usize::from(!line.starts_with(['#', '-'])),
        }
    }
    let other_keys = || keys.iter().filter(|key| names::meaning(key).is_none()).count();
    keys.len() >= other_lines * 4 && other_keys() * 4 >= keys.len().max(1)
}

/// Each label has one word after it, as in `User: ann` and `Host: example.org`. Where none names an assistant, a value
/// may have more, as `Ann Lee` has.
pub(super) fn are_records(text: &str, turns: &Turns<'_, '_>) -> bool {
    let rests = || turns.iter().map(|(_, mark)| mark.label.rest);
    let are_words = || rests().all(|rest| rest.split_whitespace().count() == 1);
    let names_assistant = turns.iter().any(|(_, mark)| mark.role() == Some(Role::Assistant));
    rests().all(str::is_ascii) && (are_words() || (!names_assistant && are_values(text, turns)))
}

/// As in `Request: GET /` and `Response: 200 OK`, or `user: ann` and `model: gpt-4`. Under labels such as `Q:` or `You:`,
/// values are a terse chat.
pub(super) fn are_a_programs_fields(text: &str, turns: &Turns<'_, '_>) -> bool {
    static HTTP_REQUEST: Rare = rare!([" /", " http"], r"\A(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) (?:/|http)");
    let names_field = |(_, mark): &(Role, &Mark<'_>)| {
        ["request", "query"].contains(&&*mark.label.key) || mark.label.written == "model"
    };
    let mut prompts = turns.iter().filter(|(role, _)| *role == Role::User);
    prompts.all(|(_, mark)| HTTP_REQUEST.is_match(mark.label.rest))
        || (turns.len() > 2 && turns[..2].iter().any(names_field) && are_values(text, turns))
}

/// Whether no sentence stands beside the labels or between them.
fn are_values(text: &str, turns: &Turns<'_, '_>) -> bool {
    let is_value = |(_, mark): &(Role, &Mark<'_>)| !mark.label.rest.is_empty() && !prose::is_prose(mark.label.rest);
    let has_prose_below =
        |pair: &[(Role, &Mark<'_>)]| prose::is_prose(text.get(pair[0].1.end..pair[1].1.start).unwrap_or(""));
    turns.iter().all(is_value) && !turns.windows(2).any(has_prose_below)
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
    let is_field = |mark: &Mark<'_>| has_name(mark) && mark.label.rest.split_whitespace().count() <= 5;
    matches!(turns[..], [(_, first), (_, second)] if is_field(first) && is_field(second) && second.start - first.end < 200)
}

/// Beside a field such as `**Date:** 3 May`, a first label `**Agent:** Copilot` names the assistant, and is no greeting.
pub(super) fn drop_assistant_field(marks: &mut Vec<Mark<'_>>) {
    let Some(at) = marks.iter().position(|mark| mark.role().is_some() && !mark.label.rest.is_empty()) else { return };
    let first = &marks[at];
    let alike = || marks[..at].iter().filter(|mark| mark.label.style == first.label.style);
    // A name that recurs, as in `Ann: Hi`, is the person's.
    let is_field = |other: &Mark<'_>| {
        (other.end == first.start || other.start == first.end)
            && other.label.style == first.label.style
            && other.role().is_none()
            && marks.iter().filter(|mark| mark.label.key == other.label.key).count() == 1
    };
    let is_among_fields = || alike().next_back().or(marks.get(at + 1)).is_some_and(is_field);
    let follows_prompt = alike().any(|mark| mark.role() == Some(Role::User));
    if first.role() == Some(Role::Assistant) && !follows_prompt && has_name(first) && is_among_fields() {
        marks.remove(at);
    }
}

/// Whether a few words that are no sentence follow the label.
fn has_name(mark: &Mark<'_>) -> bool {
    let rest = mark.label.rest.trim_end();
    (1..60).contains(&rest.len()) && !rest.ends_with(['.', '?', '!', ':', '。', '？', '！'])
}

/// Whether the labels are a part of the document that starts above them, as in an answer about chat bots.
pub(super) fn is_illustration(text: &str, top: usize, turns: &Turns<'_, '_>) -> bool {
    let [(opener, first), .., (_, last)] = turns[..] else { return false };
    let above = text.get(top..first.start).unwrap_or("");
    if above.lines().next().and_then(marks::meaning_of_line).is_some_and(|(voice, _)| voice == Voice::System) {
        return false;
    }
    let is_single_exchange = turns.len() == 2;
    let is_far_down = !is_near_top(text, top, first);
    // With a reply first, what stands above is a prompt whose label is missing.
    if opener == Role::Assistant {
        return is_far_down && (is_single_exchange || above.lines().any(|line| line.starts_with("## ")));
    }
    let dialogue_bytes = last.start - first.start;

    let is_lesser = above.len() > dialogue_bytes && turns.len() < MORE_TURNS_THAN_AN_EXAMPLE;
    let is_outweighed = is_far_down && (is_single_exchange || is_lesser);
    introduces_sample(above)
        || is_outweighed
        || fills_one_section(text, first, last)
        || (is_single_exchange && is_one_of_sections(above, first))
}

/// Whether a text ends by announcing an example.
pub(crate) fn introduces_sample(above: &str) -> bool {
    lines::filled(above).rev().take(2).any(|line| INTRODUCES_A_SAMPLE.is_match(line))
}

/// Whether labels below an exchange are likely to be a part of its reply.
pub(super) fn leads_to_dialogue(exchange: &str) -> bool {
    static DIALOGUE: LazyLock<Regex> = pattern!(r"(?i)conversa|di[aá]log|\bscript\b|scene|диалог|对话|對話|会話|대화");
    lines::announces(exchange) || introduces_sample(exchange) || DIALOGUE.is_match(exchange)
}

/// Whether the dialogue is a lesser section of a longer document, as `## Try it` is between `## Install` and `## Licence`.
fn fills_one_section(text: &str, first: &Mark<'_>, last: &Mark<'_>) -> bool {
    let is_section = |line: &&str| line.starts_with("## ");
    let (above, dialogue, below) = (&text[..first.start], &text[first.start..last.end], &text[last.end..]);
    let Some((own, next)) = above.lines().rfind(is_section).zip(below.find("\n## ")) else { return false };
    let is_lesser = above.len() + below.len() - next > (dialogue.len() + next) / 2;
    is_lesser
        && !NAMES_A_CHAT.is_match(own)
        && words::key(own) != "history"
        && !dialogue.lines().any(|line| is_section(&line))
}

/// As `## User` is below `## Admin`.
fn is_one_of_sections(above: &str, first: &Mark<'_>) -> bool {
    let is_sibling = |line| SpeakerLine::parse(line).is_some_and(|label| label.style == first.label.style);
    matches!(first.label.style.frame, Frame::Heading(_)) && above.lines().any(is_sibling)
}
