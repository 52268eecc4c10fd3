//! Private keys in PEM's and PuTTY's frames.
//!
//! Agents show a file with line numbers, a diff's signs or a path before each line, and programs hold it in quotes.
//! So whatever stands between the lines of Base64 is passed over.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::Regex;

use super::spelling::is_random;
use crate::pattern::pattern;

static EDGE: LazyLock<Regex> =
    pattern!(r"-{4,5} ?(?:BEGIN|END) [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: [0-9]+");
static BASE64: LazyLock<Regex> = pattern!(r"[A-Za-z0-9+/]{16,}=*");
/// Between two lines of a key, there is room for a long path or for the headers of an encrypted key.
const LONGEST_GAP: usize = 300;
/// Manuals show fewer characters of a key than this.
const SHORTEST_KEY: usize = 32;

/// Either end of a key may have been cut off.
pub(super) fn find(text: &str, lower: &str) -> Vec<Range<usize>> {
    static PRIVATE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("private"));
    if PRIVATE.find(lower.as_bytes()).is_none() {
        return Vec::new();
    }
    let edges: Vec<_> = EDGE.find_iter(text).collect();
    let is_end = |edge: &regex::Match<'_>| edge.as_str().contains("END ");
    let mut found = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        let (previous, next) = (edges[..index].last(), edges.get(index + 1));
        if is_end(edge) {
            let lines = lines(text, previous.map_or(0, regex::Match::end)..edge.start());
            found.extend(key(edge.range(), lines.into_iter().rev()));
        } else {
            found.extend(key(edge.range(), lines(text, edge.end()..next.map_or(text.len(), regex::Match::start))));
        }
    }
    found
}

fn lines(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let runs = BASE64.find_iter(&text[within.clone()]).filter(|run| is_random(run.as_str()));
    runs.map(|run| within.start + run.start()..within.start + run.end()).collect()
}

/// Widens an edge over the lines next to it.
fn key(mut whole: Range<usize>, lines: impl IntoIterator<Item = Range<usize>>) -> Option<Range<usize>> {
    let mut length = 0;
    for line in lines {
        if line.start > whole.end + LONGEST_GAP || line.end + LONGEST_GAP < whole.start {
            break;
        }
        length += line.len();
        whole = whole.start.min(line.start)..whole.end.max(line.end);
    }
    (length >= SHORTEST_KEY).then_some(whole)
}
