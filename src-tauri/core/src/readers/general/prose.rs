//! Tells words that somebody wrote from the names, codes and numbers of a table.

use serde_json::Value;

const SENTENCE_WORDS: usize = 3;
/// In scripts without spaces, such as Chinese and Thai.
const SENTENCE_LETTERS: usize = 5;

/// `Red lentils cook fast`, `Hello!` and `十分钟就好` are prose. `Ann Lee`, `404 Not Found` and `example.org.` are not.
pub(super) fn is_prose(text: &str) -> bool {
    let words = words(text).take(SENTENCE_WORDS).count();
    let ends_sentence = text.trim_end().ends_with(['.', '!', '?', '。', '！', '？', '؟', '।']);
    // Vietnamese has its letters between Thai's and those of East Asia.
    let unspaced_letters =
        || text.chars().filter(|c| c.is_alphabetic() && matches!(c, '\u{e00}'..'\u{1e00}' | '\u{1f00}'..));
    words == SENTENCE_WORDS || (words > 0 && ends_sentence) || unspaced_letters().nth(SENTENCE_LETTERS - 1).is_some()
}

/// Those of its pieces that are neither numbers nor codes.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter(|token| {
        let letters = token.trim_matches(|c: char| c.is_ascii_punctuation());
        !letters.is_empty() && !letters.contains(|c: char| c.is_ascii() && !c.is_alphabetic() && !"'-".contains(c))
    })
}

/// How many strings of prose some JSON holds. What is too deep to look into counts as one.
pub(super) fn count(json: &str) -> usize {
    serde_json::from_str(json).map_or(1, |value| count_in(&value))
}

fn count_in(value: &Value) -> usize {
    match value {
        Value::String(text) => is_prose(text).into(),
        Value::Array(elements) => elements.iter().map(count_in).sum(),
        Value::Object(members) => members.values().map(count_in).sum(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_are_prose_and_values_are_not() {
        for text in ["Red lentils cook fast", "Hello!", "十分钟就好", "Это очень просто", "I don't know"]
        {
            assert!(is_prose(text), "{text}");
        }
        for text in ["Ann Lee", "404 Not Found", "example.org.", "Mozilla/5.0 (X11; Linux x86_64)", "4.", ""] {
            assert!(!is_prose(text), "{text}");
        }
    }
}
