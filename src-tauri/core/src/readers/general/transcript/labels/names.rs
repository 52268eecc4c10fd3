//! What a label's name tells of who speaks.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use crate::pattern::pattern;
use crate::readers::general::names::ASSISTANTS;
use crate::readers::general::transcript::words;
use crate::readers::kit::roles::{self, Sense, Voice};
use crate::readers::sites;

/// How well a name shows that its text is a chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Proof {
    /// A role word among other words: `Helper AI`, but also `User Story`.
    Hint,
    /// A name that other documents have too: `Question`, `Me`, `Model`, `Jan`.
    Weak,
    /// `User`, `AI Response`, `Claude Sonnet 4.5`.
    Strong,
}

/// Words that go with a role word and change nothing, as in `User Input` and `My Prompt`.
const FILLERS: &str = "message input output said says asked wrote replied responded turn my the original initial next \
    final follow up followup feedback instruction instructions clarification correction text reply summary received sent from \
    del de do da la el du của 来自 消息 訊息 输入 輸入 输出 輸出 指令 需求 要求 请求 請求 回应 回應 说 說 的 入力 出力 の";

/// An assistant's or a model's name, with its version: `gpt-4o`, `claude sonnet 4.5`, `o3-mini`.
static PRODUCT: LazyLock<Regex> = pattern!(&format!(
    r"(?x) \A (?:(?:google|github|microsoft|openai|anthropic|meta)\ )?
      (?: {ASSISTANTS} | (?:chat\ ?)?gpt | mixtral | gemma | codex | anthropic | cursor | antigravity | cascade | kiro | kimi
        | sonnet | opus | o\ mini | 豆包 | 通义千问 | 文心一言 )
      (?:\ (?:[rv]|[0-9]+[a-z]|opus|sonnet|haiku|pro|flash|mini|small|turbo|thinking|code|cli|chat|oss|preview))* \z"
));

static SITES: LazyLock<HashMap<String, &str>> =
    LazyLock::new(|| sites::names().map(|(name, site)| (words::key(name), site)).collect());

/// The site that a label names, by all its words or by the first.
pub(super) fn site(key: &str) -> Option<&'static str> {
    SITES.get(key).or_else(|| SITES.get(key.split_once(' ')?.0)).copied()
}

pub(super) fn is_site(key: &str) -> bool {
    SITES.contains_key(key)
}

pub(super) fn meaning(key: &str) -> Option<(Voice, Proof)> {
    match key {
        "q" | "u" | "h" => Some((Voice::User, Proof::Weak)),
        "a" | "c" => Some((Voice::Assistant, Proof::Weak)),
        "result" | "output" | "resultado" | "результат" | "结果" | "結果" => {
            Some((Voice::Assistant, Proof::Hint))
        }
        "you" | "you said" | "you asked" | "message from you" | "来自你的消息" | "tú" | "você" | "vous" | "bạn" => {
            Some((Voice::User, Proof::Strong))
        }
        _ => of_word(key).map(|(voice, _, proof)| (voice, proof)).or_else(|| of_compound(key)),
    }
}

/// `EchoBot` and `GardenAI` say what they are, and `Talbot` does not.
pub(super) fn of_ending(spelling: &str) -> Option<(Voice, Proof)> {
    let stem = ["Bot", "AI", "GPT", "Assistant"].iter().find_map(|ending| spelling.strip_suffix(ending))?;
    stem.ends_with(char::is_lowercase).then_some((Voice::Assistant, Proof::Strong))
}

pub(super) fn of_icon(icon: char) -> Option<(Voice, Proof)> {
    match icon {
        '👤' | '🧑' | '👨' | '👩' | '🙋' => Some((Voice::User, Proof::Weak)),
        '🤖' => Some((Voice::Assistant, Proof::Weak)),
        _ => None,
    }
}

fn of_word(word: &str) -> Option<(Voice, Sense, Proof)> {
    if PRODUCT.is_match(word) {
        return Some((Voice::Assistant, Sense::Party, Proof::Strong));
    }
    let Some((voice, sense)) = roles::meaning(word) else {
        return is_site(word).then_some((Voice::Assistant, Sense::Party, Proof::Weak));
    };
    let is_strong = match word {
        "prompt" | "промпт" | "提示词" | "プロンプト" | "프롬프트" => true,
        "model" | "agent" => false,
        _ => sense == Sense::Party,
    };
    Some((voice, sense, if is_strong { Proof::Strong } else { Proof::Weak }))
}

/// A party outranks a side, so `User Response` is the user's, unless it is only addressed: `Prompt sent to LLM`.
fn of_compound(key: &str) -> Option<(Voice, Proof)> {
    if let Some((sent, _)) = key.split_once(" to ") {
        return of_compound(sent).map(|(voice, _)| (voice, Proof::Hint));
    }
    let words: Vec<_> = key.split(' ').flat_map(split_unspaced).filter(|word| !word.is_empty()).collect();
    let speaks = |(voice, sense, _): &(Voice, Sense, Proof)| voice.role().is_some() && *sense != Sense::Pronoun;
    let known: Vec<_> = words.iter().filter_map(|word| of_word(word)).filter(speaks).collect();
    let &(voice, sense, proof) = known.iter().find(|(_, sense, _)| *sense == Sense::Party).or(known.first())?;
    if known.iter().any(|other| other.1 == sense && other.0 != voice) {
        return None;
    }
    if !words.iter().all(|word| is_known(word)) {
        return Some((voice, Proof::Hint));
    }
    // `Agent` alone may be anyone, but `Agent Response` is an assistant's.
    Some((voice, if sense == Sense::Party && known.len() > 1 { Proof::Strong } else { proof }))
}

fn is_known(word: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLERS.split(' ').collect());
    SET.contains(word) || of_word(word).is_some_and(|(voice, ..)| voice.role().is_some())
}

/// Chinese and Japanese write a compound without a space: `用户提问`, `AI回答`.
fn split_unspaced(word: &str) -> [&str; 2] {
    let is_unspaced = word.contains(|c| ('\u{3040}'..='\u{9fff}').contains(&c)) && word.chars().count() <= 12;
    if !is_unspaced || is_known(word) {
        return [word, ""];
    }
    let halves = word.char_indices().skip(1).map(|(at, _)| <[&str; 2]>::from(word.split_at(at)));
    let known_letters = |halves: &[&str; 2]| -> usize {
        halves.iter().filter(|half| is_known(half)).map(|half| half.chars().count()).sum()
    };
    halves.max_by_key(known_letters).filter(|halves| known_letters(halves) > 1).unwrap_or([word, ""])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compound_has_the_role_of_its_party() {
        for key in ["user prompt", "user response", "user message received", "用户提问"] {
            assert_eq!(meaning(key), Some((Voice::User, Proof::Strong)), "{key}");
        }
        for key in ["agent ai", "ai 助理", "claude response", "response from llm", "gpt 4o mini", "ai回答"] {
            assert_eq!(meaning(key), Some((Voice::Assistant, Proof::Strong)), "{key}");
        }
    }

    #[test]
    fn other_words_leave_a_hint_or_nothing() {
        assert_eq!(meaning("user story"), Some((Voice::User, Proof::Hint)));
        assert_eq!(meaning("reply to user"), Some((Voice::Assistant, Proof::Hint)));
        assert_eq!(meaning("user and assistant"), None);
        assert_eq!(meaning("what you need"), None);
    }
}
