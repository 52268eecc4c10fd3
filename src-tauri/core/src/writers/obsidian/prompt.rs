//! A prompt's words, escaped so that they show as typed.

use super::markup;
use crate::document;

/// What Obsidian reads as markup inside a line. `#` makes a tag, `%%` a comment, `==` a highlight and `^` a
/// block's id.
const MARKS: [char; 13] = ['\\', '*', '_', '`', '[', '<', '&', '$', '~', '#', '%', '=', '^'];

pub(super) fn typed(text: &str) -> String {
    let line = |line: &str| if document::is_attachment(line) { attachment(line) } else { typed_line(line) };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// The line keeps its italics, and the file's name is text.
fn attachment(line: &str) -> String {
    format!("*[{}*", typed_line(&line["*[".len()..line.len() - "*".len()]))
}

pub(super) fn typed_line(line: &str) -> String {
    // Markdown drops ordinary spaces at the start of a line, or takes them for code.
    let words = line.trim_start_matches([' ', '\t']);
    let mut escaped = line[..line.len() - words.len()].replace('\t', "    ").replace(' ', "\u{a0}");
    let digits = words.bytes().take_while(u8::is_ascii_digit).count();
    let after_number = &words[digits..];
    let starts_block = match digits {
        0 => words.starts_with(['-', '+', '>', '|']) || words.trim_end() == "=",
        _ => after_number.starts_with(". ") || after_number.starts_with(") "),
    };
    escaped.extend([&words[..digits], if starts_block { "\\" } else { "" }]);
    for word in after_number.split_inclusive(' ') {
        if document::link_target(word.trim_end()).is_some() && !word.contains('<') {
            escaped += word;
        } else {
            escaped += &escaped_word(word);
        }
    }
    escaped
}

/// Only a mark that could work gets a backslash, so that `a_b = 5%` stays easy to read.
fn escaped_word(word: &str) -> String {
    let is_harmless = |at: usize, mark: char| {
        let (before, after) = (word[..at].chars().next_back(), word[at + 1..].chars().next());
        let is_in_word = before.is_some_and(char::is_alphanumeric) && after.is_some_and(char::is_alphanumeric);
        match mark {
            '_' => is_in_word,
            '%' | '=' => before != Some(mark) && after != Some(mark),
            '^' => !markup::is_block_id(&word[at + 1..]),
            '&' => !word.contains(';'),
            _ => false,
        }
    };
    let needs_escape = |at, c| MARKS.contains(&c) && !is_harmless(at, c);
    word.char_indices().flat_map(|(at, c)| needs_escape(at, c).then_some('\\').into_iter().chain([c])).collect()
}
