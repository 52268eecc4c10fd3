//! The fences, quotes and indentation with which a transcript sets its messages apart.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::markdown::{self, fences, fences::Fence};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::general::prose;
use crate::readers::general::transcript::labels;
use crate::readers::kit::lines;
use crate::readers::kit::roles::Voice;

/// Rows of tildes between the turns would open and close code. They become rules of the same length.
pub(crate) fn with_tildes_as_rules(text: Cow<'_, str>) -> Cow<'_, str> {
    static TILDES: Rare = rare!(["~~~~"], r"(?m)^(~{4,})[ \t]*$\s*");
    let is_divider = |row: &regex::Match<'_>| text[row.end()..].lines().next().is_none_or(labels::is_label);
    let rows: Vec<_> = TILDES.for_text(&text).into_iter().flat_map(|tildes| tildes.find_iter(&text)).collect();
    let dividers: Vec<_> = rows.iter().copied().filter(is_divider).collect();
    // At most every other row of a fence closes it, and so stands above a label.
    if dividers.len() < 2 || dividers.len() * 3 < rows.len() * 2 {
        return text;
    }
    let (mut ruled, mut copied) = (String::new(), 0);
    for row in dividers {
        ruled.extend([&text[copied..row.start()], &row.as_str().replace('~', "*")]);
        copied = row.end();
    }
    (ruled + &text[copied..]).into()
}

/// Takes off the indentation that every line of every message has.
pub(super) fn unindented<'a>(bodies: &[&'a str]) -> Vec<Cow<'a, str>> {
    let indents = bodies.iter().flat_map(|body| lines::filled(body));
    let mut indents = indents.map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let mut shared = if bodies.len() > 1 { indents.next().unwrap_or("") } else { "" };
    while !shared.is_empty()
        && let Some(indent) = indents.next()
    {
        shared = &shared[..shared.bytes().zip(indent.bytes()).take_while(|(a, b)| a == b).count()];
    }
    let unindent = |body: &'a str| body.split_inclusive('\n').map(|line| line.strip_prefix(shared).unwrap_or(line));
    bodies.iter().map(|body| if shared.is_empty() { (*body).into() } else { unindent(body).collect() }).collect()
}

/// Where each message of a role is all one quote, or prose in one fence, that is how the transcript sets them. A single
/// one is a message's own.
pub(super) fn unwrap(voices: &[Voice], bodies: &mut [Cow<'_, str>]) {
    for voice in [Voice::User, Voice::Assistant] {
        let own: Vec<_> = (0..bodies.len()).filter(|at| voices[*at] == voice).collect();
        let unwrapped: Option<Vec<_>> = own.iter().map(|at| unwrapped(&bodies[*at])).collect();
        if own.len() > 1
            && let Some(unwrapped) = unwrapped
        {
            own.into_iter().zip(unwrapped).for_each(|(at, body)| bodies[at] = body.into());
        }
    }
}

pub(super) fn is_quote(text: &str) -> bool {
    lines::filled(text).all(|line| line.starts_with('>'))
}

fn unwrapped(body: &str) -> Option<String> {
    if is_quote(body) {
        return Some(markdown::unquote_lines(body));
    }
    let (language, inside) = in_one_fence(body.trim_start_matches('\n'))?;
    let first = lines::filled(inside).next()?;
    let is_code = first.contains(['=', '{', ';', '#', '/']) || !prose::is_prose(first);
    (["", "text", "txt"].contains(&language) && !is_code).then(|| inside.to_owned())
}

/// The language and the lines of a text that is all one fenced block.
pub(crate) fn in_one_fence(text: &str) -> Option<(&str, &str)> {
    let (rest, last) = markdown::split_last_line(text);
    let (first, inside) = rest.split_once('\n')?;
    let opener = Fence::parse(first)?;
    let closes = |line: &str| Fence::parse(line).is_some_and(|fence| fence.closes(&opener));
    (closes(last) && !inside.lines().any(closes)).then(|| (first.trim_start_matches(['`', '~']).trim(), inside))
}

/// Editors write an empty fence where a reply showed an edit or a widget.
pub(crate) fn without_empty_fences(body: &str) -> Cow<'_, str> {
    static EMPTY: LazyLock<Regex> = pattern!(r"(?m)\A`{3,}[[:word:]-]*[ \t]*\n\s*`{3,}[ \t]*$\n*");
    if !markdown::may_have_fence(body) {
        return body.into();
    }
    let (mut kept, mut removed_to) = (String::new(), 0);
    for line in fences::lines(body) {
        let opens_block = !line.fenced && line.text.starts_with("```");
        let may_be_empty = opens_block && body[line.end..].trim_start().starts_with("```");
        if may_be_empty && let Some(empty) = EMPTY.find(&body[line.start..]) {
            removed_to = line.start + empty.end();
        } else if line.start >= removed_to {
            kept.push_str(&body[line.start..line.end]);
        }
    }
    kept.into()
}
