//! A telling name, any usual way of giving it a value, and the value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::names::{self, Kind};
use super::values::Setting;
use super::{literals, spelling};
use crate::pattern::pattern;

/// What closes a name: the `"]` of `env["KEY"]`, the `[]` of C, a remark in brackets, Markdown's marks,
/// or the end of a terminal's colour.
static CLOSING: LazyLock<Regex> = pattern!(r#"(?-u)^(?:\\*["']|[`*_\])]|\[\d*\]| \([\w ]+\)|\x1b\[[\d;]*m){0,5}"#);

/// These surely give a value.
static FIRM_LINKS: [LazyLock<Regex>; 4] = [
    // A sign of assignment or comparison.
    pattern!(r"(?-u)^[ \t]*(?:=>|<-|[:?+]=|[!=]==?|:-|=|:|：)(?:\*\*[ \t]|\x1b\[[\d;]*m)?[ \t]*"),
    // The same after a type: `: Optional[str] =`, ` As String =`.
    pattern!(
        r"(?i-u)^(?:\??: ?[\w&'<>.?| ]+?(?:\[[\w\[\](),| ]*\])?| (?:as )?(?:string|text|n?varchar[(\d)]*)) *:?= *"
    ),
    // An element of XML, or the one after it in a property list.
    pattern!(r"(?-u)^(?:>(?:<!\[CDATA\[)?|</key>\s*<string>)"),
    // The name is itself a value, and the secret is the next: `name: KEY`, then `value: …`. Lines may have numbers.
    pattern!(r#"(?i-u)^(?:[\s,{+>|\d:-]|→|\\[nr"]|["']){1,40}(?:value|default)\\?["']? ?[:=] *"#),
];

/// These often stand between other things too.
static LOOSE_LINKS: [LazyLock<Regex>; 5] = [
    // A flag for the value, or the account in SQL.
    pattern!(r"(?i-u)^ (?:--?(?:body|value|secret-string)[ =]|for [\w'@%.]+ ?= ?)"),
    // A table's cell or a flag's value.
    pattern!(r"(?-u)^(?:[ \t]*(?:\||->|→| - )[ \t]*|[ \t]+)"),
    // A sentence: `the password for the shop is …`.
    pattern!(
        r"(?i-u)^(?: (?:for|of|to|on|i|we)(?: [\w.@'-]+){1,4}?)?(?:(?: is| was| to| as| ist| es| est)(?: now)?:? +|: +)"
    ),
    pattern!(r"^(?:是|为|は)[:： ]?"),
    // The value is on the next line, perhaps in a fence.
    pattern!(
        r"(?-u)^(?:(?: is)? ?[:=](?:\*\*| [|>]-?| \()?[ \t]*\r?\n\s*(?:```\w*\s+)?|\r?\n *(?:- )?)(?:\d+(?:→|\t)\s*)?"
    ),
];
/// The next argument of a call, a default, or what a script types into a form's field, if it is in quotes.
static ARGUMENT: LazyLock<Regex> = pattern!(
    r#"(?x-u) ^ (?: \( | (?: /i?\) )? ,\s* (?: with:\x20 )? | [\w\[\]:|=.\x20]* [(,] \x20? default \x20?=\x20?
        | \x20* (?: \|\| | \?[?:] | or ) \x20*
        | [\x20-~]{0,20}? \s* (?: \.clear\(\) \s* )?
          \. (?: (?: fill | type | send_keys | [sS]endKeys | setValue | pressSequentially ) \( | value \x20?=\x20? ) ) \\? ["']"#
);
/// The rest of a line of YAML, which has no code.
static YAML_VALUE: LazyLock<Regex> = pattern!(r"^: +[a-z0-9-]+\r?(?:\n|$)");
const LONGEST_LINK: usize = 120;

pub(super) fn find(text: &str, lower: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for name in names::find(text, lower) {
        if found.last().is_none_or(|last| last.end <= name.start) {
            found.extend(value(text, name));
        }
    }
    found
}

fn value(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let (before, spelt) = (&text[..name.start], &text[name.clone()]);
    let kind = match names::kind(spelt)? {
        Kind::Key => spaced_kind(before, spelt)?,
        kind => kind,
    };
    let rest = &text[name.end..text.floor_char_boundary(name.end + LONGEST_LINK)];
    let closing = CLOSING.find(rest).map_or(0, |closing| closing.end());
    let after = |link: &LazyLock<Regex>| Some(name.end + closing + link.find(&rest[closing..])?.end());

    // Test runners write `PASS: name`.
    if spelt == "PASS" && rest.starts_with([':', ' ']) && !rest.starts_with(" =") {
        return None;
    }

    let is_variable = spelt.starts_with("--") || !spelt.contains(char::is_lowercase);
    let is_in_shell = is_variable && rest.starts_with('=') && !rest.starts_with("= ");
    let is_in_yaml = (is_variable || before.ends_with("  ")) && YAML_VALUE.is_match(rest);
    let firm = if is_in_shell || is_in_yaml { Setting::Config } else { Setting::Bare };
    let argument = after(&ARGUMENT).map(|end| text[..end - 1].trim_end_matches('\\').len());
    let firm_starts = FIRM_LINKS.iter().filter_map(after).map(|start| (start, firm));
    // `$PASSWORD | sha256sum` only uses a variable.
    let loose_links = if before.ends_with('$') && is_variable { &[][..] } else { &LOOSE_LINKS };
    let loose_starts = loose_links.iter().filter_map(after).chain(argument).map(|start| (start, Setting::Loose));
    firm_starts.chain(loose_starts).find_map(|(start, setting)| literals::secret_at(text, start, kind, setting))
}

/// What stands before `key` may say more, as in `API key`, `api.key`, `my key`, `--key` and `?key=`. So do capitals.
fn spaced_kind(before: &str, name: &str) -> Option<Kind> {
    if before.ends_with(['?', '&']) || name.starts_with("--") || name == "KEY" {
        return Some(Kind::Token);
    }
    let word = before.strip_suffix([' ', '.']).map_or("", |before| {
        let letters = before.bytes().rev().take_while(u8::is_ascii_alphabetic).count();
        &before[before.len() - letters..]
    });
    match names::kind(&format!("{word} {name}"))? {
        Kind::Token if !spelling::is_among(&word.to_lowercase(), "my our const let var") => Some(Kind::Key),
        kind => Some(kind),
    }
}
