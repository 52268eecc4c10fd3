//! What repeats at nearly every turn is the text's layout, and belongs to no message. These rules know no exporter.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::labels;
use crate::NoticeKind;
use crate::markdown::{self, fences};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::{Draft, lines};

/// Whether something that `count` of `all` turns have is their habit.
fn is_habit(count: usize, all: usize) -> bool {
    count >= 2 && count * 2 >= all
}

/// Rows of tildes between the turns would open and close code. They become rules of the same length.
pub(super) fn with_tildes_as_rules(text: Cow<'_, str>) -> Cow<'_, str> {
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

/// Removes the HTML comments that end the messages, such as `<!-- TURN 1 END -->`.
pub(super) fn drop_comments(bodies: &mut [&str], draft: &mut Draft) {
    fn above_comment(body: &str) -> Option<&str> {
        let (above, last) = markdown::split_last_line(body);
        (last.starts_with("<!--") && last.trim_end().ends_with("-->")).then_some(above)
    }
    if !is_habit(bodies.iter().filter_map(|body| above_comment(body)).count(), bodies.len()) {
        return;
    }
    for body in bodies {
        while let Some(above) = above_comment(body) {
            draft.note(NoticeKind::Furniture);
            *body = above;
        }
    }
}

/// The indentation that every line of every message has. Left in, it would make prose code.
pub(super) fn shared_indentation<'a>(bodies: &[&'a str]) -> &'a str {
    let indents = bodies.iter().flat_map(|body| lines::filled(body));
    let indents = indents.map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let shared = |a: &'a str, b: &str| &a[..a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()];
    if bodies.len() < 2 || indents.clone().any(str::is_empty) {
        ""
    } else {
        indents.reduce(|a, b| shared(a, b)).unwrap_or("")
    }
}

pub(super) fn unindented<'a>(body: &'a str, indentation: &str) -> Cow<'a, str> {
    if indentation.is_empty() {
        return body.into();
    }
    body.split_inclusive('\n').map(|line| line.strip_prefix(indentation).unwrap_or(line)).collect()
}

/// Editors write an empty fence where a reply showed an edit or a widget.
pub(super) fn without_empty_fences(body: &str) -> Cow<'_, str> {
    static EMPTY: LazyLock<Regex> = pattern!(r"(?m)\A`{3,}[\w-]*[ \t]*\n\s*`{3,}[ \t]*$\n*");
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
