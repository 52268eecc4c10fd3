//! Cuts text into the words that search compares: in lower case, without accents and without marks around them.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use crate::letters::{is_in_word, is_unspaced, push_folded, starts_part};
use crate::model::Part;

/// Anything longer is data, such as base64, and no word.
const LONGEST_WORD: usize = 128;
/// A longer run of mixed letters is a key or a hash, and no name.
const LONGEST_NAME: usize = 48;
/// The prefix of an indexed word that is only a part of a name, as `user` is of `getUserName`.
pub(super) const PART: char = '.';

/// Calls `visit` with each word, and with where it stands in `text`.
pub(super) fn each(text: &str, mut visit: impl FnMut(&str, Range<usize>)) {
    let bytes = text.as_bytes();
    let mut word = String::new();
    let mut at = 0;
    while let Some(skipped) = bytes[at..].iter().position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
        let start = at + skipped;
        // Most words stand in the text just as they are compared.
        at = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let is_ended = bytes.get(at).is_none_or(|next| next.is_ascii() && !next.is_ascii_alphanumeric());
        if is_ended && (2..=LONGEST_WORD).contains(&(at - start)) {
            visit(&text[start..at], start..at);
            continue;
        }
        word.clear();
        at = start + take_word(&text[start..], &mut word);
        if word.is_empty() {
            continue;
        }
        let signs = if word.len() == 1 { signs_of_name(&bytes[at..]) } else { 0 };
        word.push_str(&text[at..at + signs]);
        at += signs;
        if word == "base64" && text[..start].ends_with(';') && bytes.get(at) == Some(&b',') {
            at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || b",+/=".contains(byte)).count();
        } else if word.len() <= LONGEST_WORD {
            visit(&word, start..at);
        }
    }
}

/// Appends the word that `text` starts with, and returns how many bytes that took: one character if it starts none. In a
/// script without spaces, each character is a word.
fn take_word(text: &str, word: &mut String) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    word.push_str(&text[..plain]);
    word.make_ascii_lowercase();
    for (at, c) in text[plain..].char_indices().map(|(at, c)| (plain + at, c)) {
        let is_letter = c.is_alphanumeric() || (at > 0 && is_in_word(c));
        if !is_letter || (at > 0 && is_unspaced(c)) {
            return if at == 0 { c.len_utf8() } else { at };
        }
        push_folded(c, word);
        if is_unspaced(c) {
            return c.len_utf8();
        }
    }
    text.len()
}

/// The parts of a name such as `getUserName`, each after a [`PART`]. Any other word has none.
pub(super) fn parts(written: &str) -> Vec<String> {
    let bytes = written.as_bytes();
    let is_mixed = bytes[1..].iter().any(u8::is_ascii_uppercase) && bytes.iter().any(u8::is_ascii_lowercase);
    if !is_mixed || bytes.len() > LONGEST_NAME || !written.is_ascii() {
        return Vec::new();
    }
    let mut parts: Vec<String> = Vec::new();
    for (at, c) in written.char_indices() {
        if at == 0 || starts_part(bytes[at - 1].into(), c, bytes.get(at + 1).map(|after| char::from(*after))) {
            parts.push(PART.into());
        }
        parts.last_mut().into_iter().for_each(|part| part.push(c.to_ascii_lowercase()));
    }
    // Random letters change their case much more often than a name does.
    if parts.len() * 3 > bytes.len() + 1 {
        return Vec::new();
    }
    parts.retain(|part| part.len() > 2);
    parts
}

/// How many of the bytes after a single letter belong to it, as in `c++` and `c#`. Those in `a+b` and `page#top` do not.
fn signs_of_name(after: &[u8]) -> usize {
    match after {
        [b'+', b'+', ..] => 2,
        [b'#', next, ..] if next.is_ascii_alphanumeric() || *next == b'#' => 0,
        [b'#', ..] => 1,
        _ => 0,
    }
}

/// The texts of a part that are searched. A tool's arguments are taken without JSON's signs, though for the index that
/// is worth the time only if they have escapes.
pub(super) fn texts(part: &Part, is_for_index: bool) -> impl Iterator<Item = Cow<'_, str>> {
    let mut texts = part.texts().map(Cow::from);
    if part.is_tool()
        && (!is_for_index || texts[1].contains('\\'))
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
        assert_eq!(words("C++17, C#. a+b page#top ## Node.js retries++"), "c++ 17 c# a b page top node js retries");
    }

    #[test]
    fn a_name_has_parts_and_a_key_has_none() {
        assert_eq!(super::parts("parseHTMLPage2"), [".parse", ".html", ".page"]);
        assert!(["Hello", "HTML", "x7Lq2Vd9Rk4T"].into_iter().all(|word| super::parts(word).is_empty()));
    }

    #[test]
    fn scripts_without_spaces_give_a_word_for_each_character() {
        assert_eq!(words("用Python训练。हिन्दी"), "用 python 训 练 हिन्दी");
    }

    #[test]
    fn arguments_that_cannot_be_parsed_are_searched_as_they_stand() {
        let with_half_a_character = r#"{"a": "zebra \ud83d"}"#;
        let call = crate::model::ToolCall { input: Some(with_half_a_character.into()), ..Default::default() };
        assert_eq!(Vec::from_iter(super::texts(&super::Part::Tool(call.into()), true)), [with_half_a_character]);
    }

    #[test]
    fn embedded_data_has_no_words() {
        assert_eq!(words("![a](data:image/png;base64,iVB+or/w0=) b"), "a data image png b");
    }
}
