//! Cuts text into the words that search compares: in lower case, without accents and without marks around them.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::model::{Part, Tree};

/// Anything longer is data, such as base64, and no word.
const LONGEST_WORD: usize = 128;
/// Stands between two parts, so that no phrase runs across them. It can be in no query.
const BARRIER: &str = "§ ";

/// Calls `visit` with each word, and with where it stands in `text`.
pub(super) fn each(text: &str, mut visit: impl FnMut(&str, Range<usize>)) {
    let bytes = text.as_bytes();
    let mut word = String::new();
    let mut at = 0;
    while let Some(skipped) = bytes[at..].iter().position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
        let start = at + skipped;
        word.clear();
        at = start + take_word(&text[start..], &mut word);
        if word.is_empty() {
            continue;
        }
        let signs = signs_of_name(&bytes[at..]);
        word.push_str(&text[at..at + signs]);
        at += signs;
        if word == "base64" && text[..start].ends_with(';') && bytes.get(at) == Some(&b',') {
            at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || b",+/=".contains(byte)).count();
        } else if word.len() <= LONGEST_WORD {
            visit(&word, start..at);
        }
    }
}

/// Appends the word that `text` starts with, and returns how many bytes that took: one character if it starts none.
fn take_word(text: &str, word: &mut String) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    word.push_str(&text[..plain]);
    word.make_ascii_lowercase();
    for (at, c) in text[plain..].char_indices().map(|(at, c)| (plain + at, c)) {
        let is_letter = c.is_alphanumeric() || (at > 0 && !c.is_ascii() && is_combining_mark(c));
        if !is_letter || (at > 0 && is_word_by_itself(c)) {
            return if at == 0 { c.len_utf8() } else { at };
        }
        push_folded(c, word);
        if is_word_by_itself(c) {
            return c.len_utf8();
        }
    }
    text.len()
}

/// Chinese, Japanese, Thai, Lao, Khmer and Burmese put no spaces between words, and Korean none before its
/// particles. Each character counts as a word, and a query of several as a phrase.
fn is_word_by_itself(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

fn push_folded(c: char, word: &mut String) {
    // The accents of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. In other scripts such
    // marks are letters.
    let is_accent = |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' | '\u{fe00}'..='\u{fe0f}');
    decompose_compatible(c, |piece| {
        for letter in piece.to_lowercase().filter(|c| !is_accent(*c) && (c.is_alphanumeric() || is_combining_mark(*c)))
        {
            match letter {
                'ß' => word.push_str("ss"),
                'æ' => word.push_str("ae"),
                'œ' => word.push_str("oe"),
                'đ' => word.push('d'),
                'ı' => word.push('i'),
                'ł' => word.push('l'),
                'ø' => word.push('o'),
                'ς' => word.push('σ'),
                other => word.push(other),
            }
        }
    });
}

/// How many of the bytes after a word belong to it, as in `c++` and `c#`. Those in `a+b` and `page#top` do not.
fn signs_of_name(after: &[u8]) -> usize {
    match after {
        [b'+', b'+', ..] => 2,
        [b'#', next, ..] if next.is_ascii_alphanumeric() || *next == b'#' => 0,
        [b'#', ..] => 1,
        _ => 0,
    }
}

/// The texts of a part that are searched. A tool's arguments are taken without JSON's escapes.
pub(super) fn texts(part: &Part) -> impl Iterator<Item = Cow<'_, str>> {
    let mut texts = part.texts().map(Cow::from);
    if part.is_tool()
        && texts[1].contains('\\')
        && let Ok(arguments) = serde_json::from_str(&texts[1])
    {
        let mut unescaped = String::new();
        push_values(&arguments, &mut unescaped);
        texts[1] = unescaped.into();
    }
    texts.into_iter().filter(|text| !text.is_empty())
}

fn push_values(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend([string, "\n"]),
        Value::Array(items) => items.iter().for_each(|item| push_values(item, text)),
        Value::Object(members) => members.iter().for_each(|(key, value)| {
            text.extend([key, ": "]);
            push_values(value, text);
        }),
        other => text.extend([&other.to_string(), "\n"]),
    }
}

/// The words of the title, of the messages on screen, and of other branches and tool calls.
pub(super) fn columns(tree: &Tree) -> [String; 3] {
    let push = |text: &str, column: &mut String| {
        each(text, |word, _| column.extend([word, " "]));
        column.push_str(BARRIER);
    };
    let [mut title, mut shown, mut other] = <[String; 3]>::default();
    push(&tree.head.title, &mut title);
    let path = tree.path(tree.current);
    for (index, node) in tree.nodes.iter().enumerate() {
        let is_on_screen = path.binary_search(&index).is_ok();
        for part in &node.parts {
            let column = if is_on_screen && !part.is_tool() { &mut shown } else { &mut other };
            texts(part).for_each(|text| push(&text, column));
        }
    }
    [title, shown, other]
}

#[cfg(test)]
mod tests {
    fn words(text: &str) -> String {
        let mut words = Vec::new();
        super::each(text, |word, _| words.push(word.to_owned()));
        words.join(" ")
    }

    #[test]
    fn case_accents_and_marks_go() {
        assert_eq!(words("**Phở** bò, `Cafe\u{301}` — STRAßE Ｚｏë"), "pho bo cafe strasse zoe");
    }

    #[test]
    fn signs_stay_only_where_they_make_a_name() {
        assert_eq!(words("C++17, C#. a+b page#top ## Node.js"), "c++ 17 c# a b page top node js");
    }

    #[test]
    fn scripts_without_spaces_give_a_word_for_each_character() {
        assert_eq!(words("用Python训练。हिन्दी"), "用 python 训 练 हिन्दी");
    }

    #[test]
    fn arguments_that_cannot_be_parsed_are_searched_as_they_stand() {
        let with_half_a_character = r#"{"a": "zebra \ud83d"}"#;
        let call = crate::model::ToolCall { input: Some(with_half_a_character.into()), ..Default::default() };
        assert_eq!(Vec::from_iter(super::texts(&super::Part::Tool(call.into()))), [with_half_a_character]);
    }

    #[test]
    fn embedded_data_has_no_words() {
        assert_eq!(words("![a](data:image/png;base64,iVB+or/w0=) b"), "a data image png b");
    }
}
