//! Tells the white space that a person typed in a prompt from that of a formatter of HTML.

use std::borrow::Cow;

use dom_query::NodeRef;

use crate::markdown;

/// Less indentation comes from a site's template, which leaves the typed lines as they are.
const LEAST_INDENT: usize = 8;
/// How many elements may open on one line of a formatted page.
const NEAREST_ANCESTORS: usize = 4;

/// A prompt's own white space stays. Where even the end tag is indented, it is a formatter's.
pub(super) fn as_typed(text: &str) -> String {
    let is_indented = |line: &str| line.starts_with([' ', '\t']);
    let is_formatted = text.starts_with('\n')
        && text.rsplit('\n').next().is_some_and(|last| is_indented(last) && markdown::is_blank(last))
        && text.lines().all(|line| line.is_empty() || is_indented(line));
    if is_formatted { markdown::one_line(text) } else { markdown::trim(text).to_owned() }
}

/// The text of `node`, on one line if a formatter wrapped it. Then its element is indented in the source, and each
/// further line of the text is indented at least as far.
pub(super) fn unwrapped<'a>(text: &'a str, node: NodeRef<'_>) -> Cow<'a, str> {
    if markdown::is_blank(text) {
        return text.into();
    }
    let Some((first, further)) = text.split_once('\n') else { return text.into() };
    let least = node.ancestors_it(Some(NEAREST_ANCESTORS)).find_map(source_indent).filter(|it| *it >= LEAST_INDENT);
    if least.is_none_or(|least| further.split('\n').any(|line| indent(line) < least)) {
        return text.into();
    }
    let opens_element = markdown::is_blank(first) && node.prev_sibling().is_none();
    let first = (!opens_element).then_some(first);
    first.into_iter().chain(further.split('\n').map(str::trim_start)).collect::<Vec<_>>().join(" ").into()
}

/// How far an element is indented, if it starts a line.
fn source_indent(element: NodeRef<'_>) -> Option<usize> {
    let space = element.prev_sibling().filter(|before| before.is_text() && !before.is_nonempty_text())?.text();
    Some(indent(space.rsplit_once('\n')?.1))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
