//! HTML and XML, with the scripts and styles in them.

use super::{Language, Lexer, Token, is_word, through};

pub(super) fn read(lexer: &mut Lexer<'_>) {
    while let Some(text) = lexer.rest().find('<') {
        lexer.take(text, None);
        let rest = lexer.rest();
        if rest.starts_with("<!--") {
            lexer.take(through(rest, 0, "-->"), Some(Token::Comment));
            continue;
        }
        let is_opener = !rest[1..].starts_with(['/', '!', '?']);
        lexer.take(if is_opener { 1 } else { 2 }, None);
        match name(lexer, Token::Keyword) {
            "" => {}
            element => {
                attributes(lexer);
                match element {
                    "script" if is_opener => embedded(lexer, "js", "</script"),
                    "style" if is_opener => embedded(lexer, "css", "</style"),
                    _ => {}
                }
            }
        }
    }
}

fn name<'a>(lexer: &mut Lexer<'a>, token: Token) -> &'a str {
    let rest = lexer.rest();
    let length = rest.bytes().take_while(|byte| is_word(*byte) || b"-:".contains(byte)).count();
    lexer.take(length, Some(token));
    &rest[..length]
}

fn attributes(lexer: &mut Lexer<'_>) {
    while let Some(&first) = lexer.rest().as_bytes().first() {
        let rest = lexer.rest();
        match first {
            b'>' => return lexer.take(1, None),
            b'"' | b'\'' => lexer.take(through(rest, 1, &rest[..1]), Some(Token::String)),
            _ if name(lexer, Token::Constant).is_empty() => lexer.take(1, None),
            _ => {}
        }
    }
}

fn embedded(lexer: &mut Lexer<'_>, language: &str, closer: &str) {
    let whole = lexer.code;
    lexer.code = &whole[..lexer.rest().find(closer).map_or(whole.len(), |length| lexer.at + length)];
    Language::named(language).into_iter().for_each(|language| lexer.source(language));
    lexer.code = whole;
}
