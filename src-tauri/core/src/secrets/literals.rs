//! Where a value starts and ends, with quotes or without.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::names::Kind;
use super::values::{self, Setting};
use crate::pattern::{Rare, pattern, rare};

/// An opening quote, perhaps after a call that only wraps it, such as `SecretStr(`, or a prefix, such as the `b` of
/// `b"…"`.
static OPENING: LazyLock<Regex> = pattern!(
    r#"(?x-u) ^ (?: (?: new\x20 )? [\w.:\[\]]{0,30} (?i: str | string | from | new | some | byte | hex | decode ) \(
            | \[ )?
        [bruLN@]? (?: """ | \\{0,3}["'] | ` | “ | ‘ | \*\* )"#
);
/// What ends a value that has no quotes.
static END: LazyLock<Regex> = pattern!(
    r#"(?x) [^!-~À-ɏ…§€£] | ["'`] | \\ (?: [^_*$!\#&] | $ )  # a space, another script, a quote, an escape
        | (?: &(?:amp;)?[a-z_][a-zA-Z_]* | [;,][A-Za-z_]{2,} (?:\x20[A-Z][a-zA-Z]+)? ) =    # the next pair of a list
        | ,[a-z][a-zA-Z.]+[:(] | </ | <br | \]\]>"#
);
/// After a name without a value comes the next entry, such as `DB_PORT=5432` or `oauth2:`.
static ENTRY: LazyLock<Regex> = pattern!(r"(?-u)^(?:[A-Z][A-Z\d_]*=[\w~/$'\x22]|[a-z][\w.-]*(?:=\w|:\s))");
/// A value is judged by its start, so that the time stays linear in a long line that is full of names.
const JUDGED_BYTES: usize = 200;

/// The value that starts at `start`, if it is a secret.
pub(super) fn secret_at(text: &str, start: usize, kind: Kind, setting: Setting) -> Option<Range<usize>> {
    let judged = &text[start..text.floor_char_boundary(start + JUDGED_BYTES)];
    let opening = OPENING.find(judged).map_or("", |opening| opening.as_str());
    let separator = separator_of_sed(&text[..start]);
    let read = |rest| if opening.is_empty() { bare(rest, separator) } else { quoted(rest, opening) };
    // Markdown's marks are put around code and names too.
    let is_quoted = !opening.is_empty() && !opening.ends_with(['`', '*']);
    let start = start + opening.len();
    if setting == Setting::Loose && ENTRY.is_match(&judged[opening.len()..]) {
        return None;
    }
    let value = read(&judged[opening.len()..]).replace("\\_", "_");
    // Near a name, words in quotes are often a label or a message, but a number in quotes is the value.
    let is_value = is_quoted && (setting != Setting::Loose || value.bytes().all(|byte| byte.is_ascii_digit()));
    let setting = if is_value { Setting::Quoted } else { setting };
    values::is_secret(&value, kind, setting).then(|| start..start + read(&text[start..]).len())
}

/// Up to the closing quote, or to the end of the line if that was cut off.
fn quoted<'a>(rest: &'a str, opening: &str) -> &'a str {
    let quote = match opening.chars().next_back() {
        Some('“') => '”',
        Some('‘') => '’',
        quote => quote.unwrap_or('"'),
    };
    let is_in_string = opening.contains('\\');
    let ends = |(at, c): &(usize, char)| match *c {
        '\n' | '\r' => true,
        c => c == quote && (is_in_string || !rest[..*at].ends_with('\\')),
    };
    let end = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
    // Cypress names the key to press after the text.
    rest[..end].trim_end_matches('\\').trim_end_matches("{enter}")
}

/// The `/` of a command such as `s/old/new/`, if the text ends in one.
fn separator_of_sed(before: &str) -> Option<char> {
    static COMMAND: Rare = rare!(["sed ", "perl "], r#"(?-u)\b(?:sed|perl) [ -~]*["' ]s([/|#])[ -~--["']]*$"#);
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(JUDGED_BYTES))..];
    COMMAND.captures(near)?[1].chars().next()
}

fn bare(rest: &str, separator: Option<char>) -> &str {
    let word = &rest[..END.find(rest).map_or(rest.len(), |end| end.start())];
    let word = separator.and_then(|separator| word.split(separator).next()).unwrap_or(word);
    if word.ends_with("...") {
        return word;
    }
    // A bracket that the value did not open belongs to what is around it.
    let strays = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')]
        .map(|(open, close)| if word.contains(open) { ',' } else { close });
    word.trim_end_matches(|c| strays.contains(&c) || matches!(c, ',' | ';' | '.' | ':' | '|'))
}
