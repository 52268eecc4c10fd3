//! Letters as searching and redacting compare them, in lower case and without accents, and the words that they make.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

pub(crate) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c))
}

/// Chinese, Japanese, Thai, Lao, Khmer and Burmese put no spaces between words, and Korean none before its particles.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a part of a name such as `parseHTMLPage2` starts at `c`, given the characters around it.
pub(crate) fn starts_part(before: char, c: char, after: Option<char>) -> bool {
    let ends_capitals = before.is_uppercase() && after.is_some_and(char::is_lowercase);
    (c.is_uppercase() && (before.is_lowercase() || ends_capitals)) || before.is_numeric() != c.is_numeric()
}

pub(crate) fn push_folded(c: char, word: &mut String) {
    if c.is_ascii() {
        return word.push(c.to_ascii_lowercase());
    }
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

/// The runs of letters and digits in a text, which stay the same when it is wrapped, quoted or punctuated anew.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Those words with single spaces between them.
pub(crate) fn words_alone(text: &str) -> String {
    words(text).collect::<Vec<_>>().join(" ")
}
