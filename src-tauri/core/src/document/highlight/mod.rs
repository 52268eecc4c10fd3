//! Colours code in one pass over its bytes. It knows words, strings and comments, and no grammar.

mod markup;
mod syntaxes;

use std::ops::Range;

use syntaxes::{Language, Syntax};

use crate::markdown::languages;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Keyword,
    String,
    Constant,
    Name,
    Comment,
    Inserted,
    Deleted,
}

impl Token {
    pub const ALL: [Self; 7] =
        [Self::Keyword, Self::String, Self::Constant, Self::Name, Self::Comment, Self::Inserted, Self::Deleted];

    /// Its class in HTML, and its style in other documents.
    pub fn name(self) -> &'static str {
        ["keyword", "string", "constant", "name", "comment", "inserted", "deleted"][self as usize]
    }

    /// Its colour on paper, as in the light style of the page.
    pub fn colour(self) -> u32 {
        [0xa3218a, 0x0f6b5c, 0x0b5fc4, 0x6f42c1, 0x5b636d, 0x15713f, 0xb42318][self as usize]
    }
}

/// All of `code`, in stretches of one colour. An unknown language stays plain: it is never guessed.
pub(crate) fn stretches(language: &str, code: &str) -> Vec<(Range<usize>, Option<Token>)> {
    let mut lexer = Lexer { code, at: 0, stretches: Vec::with_capacity(code.len() / 4) };
    let name = language.to_ascii_lowercase();
    match languages::usual_extension(language).unwrap_or(&name) {
        "diff" | "patch" => lexer.lines(diff_line),
        "md" => lexer.lines(|line| line.starts_with('#').then_some(Token::Name)),
        "html" | "xml" | "svg" | "vue" | "svelte" | "xaml" => markup::read(&mut lexer),
        name => Language::named(name).into_iter().for_each(|language| lexer.source(language)),
    }
    lexer.take(code.len() - lexer.at, None);
    lexer.stretches
}

fn diff_line(line: &str) -> Option<Token> {
    match line.as_bytes().first()? {
        _ if ["+++ ", "--- ", "*** ", "diff "].iter().any(|start| line.starts_with(start)) => Some(Token::Name),
        b'+' => Some(Token::Inserted),
        b'-' => Some(Token::Deleted),
        b'@' => Some(Token::Constant),
        _ => None,
    }
}

struct Lexer<'a> {
    code: &'a str,
    at: usize,
    stretches: Vec<(Range<usize>, Option<Token>)>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.code[self.at..]
    }

    /// Passes at least `length` bytes, to the end of a character.
    fn take(&mut self, length: usize, token: Option<Token>) {
        let stretch = self.at..self.code.ceil_char_boundary(self.at + length);
        self.at = stretch.end;
        match self.stretches.last_mut() {
            _ if stretch.is_empty() => {}
            Some((last, same)) if *same == token => last.end = stretch.end,
            _ => self.stretches.push((stretch, token)),
        }
    }

    fn lines(&mut self, token: impl Fn(&str) -> Option<Token>) {
        for line in self.rest().split_inclusive('\n') {
            self.take(line.len(), token(line));
        }
    }

    fn source(&mut self, language: &Language) {
        let syntax = language.syntax;
        let mut names_next_word = false;
        while let Some(&first) = self.rest().as_bytes().first() {
            let (before, rest) = self.code.split_at(self.at);
            let (length, token) = if first.is_ascii_whitespace() {
                (rest.len() - rest.trim_ascii_start().len(), None)
            } else if is_word(first) {
                let word = &rest[..syntax.word_length(rest)];
                let token = syntax.word(before, word, &rest[word.len()..], language.listed(word));
                let is_defined = std::mem::replace(&mut names_next_word, syntaxes::DEFINERS.contains(&word));
                (word.len(), token.or(is_defined.then_some(Token::Name)))
            } else {
                names_next_word = false;
                syntax.after_sign(before, rest)
            };
            self.take(length, token);
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn line_length(text: &str) -> usize {
    memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

/// The length through the first `closer` after `from`. What never closes runs to the end.
fn through(text: &str, from: usize, closer: &str) -> usize {
    text[from..].find(closer).map_or(text.len(), |at| from + at + closer.len())
}

impl Syntax {
    fn word_length(&self, text: &str) -> usize {
        let is_number = text.starts_with(|c: char| c.is_ascii_digit());
        let bytes = text.as_bytes();
        let goes_on = |at: usize| match bytes[at] {
            b'.' => is_number && bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
            b'-' => self.has_hyphens,
            byte => is_word(byte),
        };
        (0..bytes.len()).find(|at| !goes_on(*at)).unwrap_or(bytes.len())
    }

    fn word(&self, before: &str, word: &str, after: &str, listed: Option<Token>) -> Option<Token> {
        let is_key =
            self.is_key(after) && before.trim_end_matches([' ', '-']).chars().next_back().is_none_or(starts_key);
        // In `self.type` and `/usr/local` the word is only a name.
        let is_member = before.ends_with(['.', '/']);
        let listed = if is_member { None } else { listed };
        match listed {
            _ if is_key => Some(Token::Name),
            _ if word.starts_with(|c: char| c.is_ascii_digit()) && !self.has_bare_words => Some(Token::Constant),
            None if after.starts_with('(') || after.starts_with("!(") => Some(Token::Name),
            listed => listed,
        }
    }

    fn is_key(&self, after: &str) -> bool {
        self.key_mark.is_some_and(|mark| after.trim_start_matches(' ').starts_with(mark))
    }

    /// The length and the colour of what starts with a sign.
    fn after_sign(&self, before: &str, rest: &str) -> (usize, Option<Token>) {
        let first = rest.as_bytes()[0];
        let follows_space = before.as_bytes().last().is_none_or(u8::is_ascii_whitespace);
        if let Some((opener, closer)) = self.block_comment.filter(|(opener, _)| rest.starts_with(opener)) {
            return (through(rest, opener.len(), closer), Some(Token::Comment));
        }
        // Where words need no quotes, `a#b` and `$#` start no comment.
        if self.line_comments.iter().any(|mark| rest.starts_with(mark)) && (follows_space || !self.has_bare_words) {
            return (line_length(rest), Some(Token::Comment));
        }
        let is_apostrophe = first == b'\'' && self.has_bare_words && before.ends_with(char::is_alphabetic);
        if !is_apostrophe && let Some(length) = self.string_length(rest) {
            return (length, Some(if self.is_key(&rest[length..]) { Token::Name } else { Token::String }));
        }
        let sigil = self.sigils.iter().find(|(sigil, _)| *sigil == first);
        match (sigil, self.word_length(&rest[1..])) {
            (Some((_, token)), length @ 1..) => (1 + length, Some(*token)),
            _ => (if first == b'\\' { 2 } else { 1 }, None),
        }
    }

    fn string_length(&self, rest: &str) -> Option<usize> {
        let bytes = rest.as_bytes();
        let quote = bytes[0];
        if !self.quotes.as_bytes().contains(&quote) {
            // Where a single quote also marks a lifetime or a transpose, it holds only one character.
            let length = if bytes.get(1) == Some(&b'\\') { 4 } else { 3 };
            return (quote == b'\'' && bytes.get(length - 1) == Some(&quote)).then_some(length);
        }
        if bytes.starts_with(&[quote; 3]) {
            return Some(through(rest, 3, &rest[..3]));
        }
        let mut at = 1;
        loop {
            match *bytes.get(at)? {
                b'\\' => at += 1,
                b'\n' if quote != b'`' => return None,
                byte if byte == quote => return Some(at + 1),
                _ => {}
            }
            at += 1;
        }
    }
}

fn starts_key(before: char) -> bool {
    matches!(before, '\n' | '\t' | '{' | ';' | ',')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn coloured(language: &str, code: &str) -> String {
        let named = |(stretch, token): (Range<usize>, Option<Token>)| match token {
            Some(token) => format!("<{} {}>", token.name(), &code[stretch]),
            None => code[stretch].to_owned(),
        };
        stretches(language, code).into_iter().map(named).collect()
    }

    #[test]
    fn each_kind_of_language_is_coloured() {
        let cases = [
            (
                "Python",
                "def f(x): return 'a\\'' # 1",
                "<keyword def> <name f>(x): <keyword return> <string 'a\\''> <comment # 1>",
            ),
            ("rust", "&'a x.type, 'c', 1.5..2", "&'a x.type, <string 'c'>, <constant 1.5>..<constant 2>"),
            ("sh", "echo $# a#b $HOME it's", "<name echo> $# a#b <constant $HOME> it's"),
            ("json", r#"{"a": "b", "c": null}"#, r#"{<name "a">: <string "b">, <name "c">: <constant null>}"#),
            ("yml", "- run-on: http://a # b", "- <name run-on>: http://a <comment # b>"),
            ("sql", "Select 1 -- a", "<keyword Select> <constant 1> <comment -- a>"),
            ("diff", "-a\n+b\n c", "<deleted -a\n><inserted +b\n> c"),
            ("html", "<a b='c'>if</a>", "<<keyword a> <constant b>=<string 'c'>>if</<keyword a>>"),
            ("html", "<script>if</script>", "<<keyword script>><keyword if></<keyword script>>"),
            ("", "if 1", "if 1"),
        ];
        for (language, code, expected) in cases {
            assert_eq!(coloured(language, code), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::properties::seeded(256))]
        #[test]
        fn the_stretches_are_the_whole_code(code in r#"(<script>|<!--|[-a1é猫"'`\\/*#$<>=:( \n]){0,30}"#) {
            for language in ["py", "rs", "sh", "js", "css", "yaml", "tex", "html", "diff"] {
                let joined: String = stretches(language, &code).into_iter().map(|(stretch, _)| &code[stretch]).collect();
                prop_assert_eq!(&joined, &code);
            }
        }
    }
}
