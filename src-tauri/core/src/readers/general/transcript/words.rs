//! The words of a label, without its marks, numbers and dates.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::{Rare, pattern, rare};

/// What people count in a transcript, as in `Turn 3`.
pub(super) const COUNTED: &str = "turn|message|msg|exchange|round|interaction|entry|iteration|turno|mensaje|mensagem|tour|nachricht|lượt|сообщение|ход|第|回合|轮次|对话|對話|ターン|턴";

/// What stands beside the numbers of a time or a count, as in `1 of 2` and `Mar 3 at 9 AM`.
static BESIDE_NUMBERS: LazyLock<Regex> = pattern!(
    r"(?x) \A (?: [ap]m | utc | gmt | [ecmp][sd]t | [ijk]st | ces?t | of | at | no
      | (?:jan|feb)(?:r?uary)? | mar(?:ch)? | apr(?:il)? | may | june? | july? | aug(?:ust)? | oct(?:ober)?
      | (?:sept?|nov|dec)(?:ember)? | (?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?
      | [0-9]+(?:t[0-9]+|z|[ap]m|st|nd|rd|th|[hms])? | [0-9年月日时時分秒轮輪回次]+ | [上下]午[0-9]* ) \z"
);

/// The punctuation that ASCII lacks.
const PUNCTUATION: [char; 10] = ['—', '–', '·', '•', '【', '】', '（', '）', '：', '，'];

/// Emoji, arrows and bullets, and what joins them.
pub(super) fn is_icon(c: char) -> bool {
    matches!(c, '\u{200d}' | '\u{fe0f}' | '\u{2139}' | '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}

/// In lower case and with single spaces: `👤 User_Prompt 2 of 9` gives `user prompt`, `Q1` gives `q`, and `A.I.` `ai`.
pub(super) fn key(text: &str) -> String {
    let has_number = text.contains(|c: char| c.is_ascii_digit());
    let lower = text.to_lowercase();
    let is_gap = |c: char| {
        !c.is_ascii_lowercase()
            && (c.is_whitespace() || c.is_ascii_punctuation() || is_icon(c) || PUNCTUATION.contains(&c))
    };
    let is_counting =
        |word: &str| has_number && (word.bytes().all(|byte| byte.is_ascii_digit()) || BESIDE_NUMBERS.is_match(word));
    let words = lower.split(is_gap).filter(|word| !word.is_empty() && !is_counting(word));
    let words: Vec<_> = words.map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit())).collect();
    let are_initials = text.contains('.') && words.iter().all(|word| word.len() == 1);
    words.join(if are_initials { "" } else { " " })
}

/// Nothing but a date or a time of day, as in `Friday 6 March 2026 07:28`. A log's stamp may have a word or two beside it,
/// as in `[Planner] - 2026-03-04 09:15:00`.
pub(super) fn is_time(line: &str) -> bool {
    static CLOCK_OR_DATE: LazyLock<Regex> = pattern!(r"[0-9]:[0-9]{2}|[0-9][./-][0-9]{1,2}[./-][0-9]");
    static STAMP: LazyLock<Regex> = pattern!(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}:[0-9]{2}");
    // In any language.
    static DAY: Rare = rare!([" 20"], r"\A[\[(]?[0-9]{1,2}\.? [^ 0-9]{3,12} 20[0-9]{2}[\])]? *\z");
    DAY.is_match(line)
        || CLOCK_OR_DATE.is_match(line)
            && key(line).split_whitespace().count() <= if STAMP.is_match(line) { 2 } else { 0 }
}

/// The name in a line such as `Session ID: 7f`.
pub(super) fn field(line: &str) -> Option<&str> {
    const LONGEST_NAME: usize = 24;
    let (name, _) = line.split_once(':').filter(|(name, _)| name.len() <= LONGEST_NAME)?;
    let name = name.trim_matches(['*', '-', ' ']);
    (name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || " _".contains(c)))
        .then_some(name)
}
