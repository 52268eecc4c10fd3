//! Markdown's rules, for writing it so that it parses back as what was meant.

pub(crate) mod citations;
pub(crate) mod fences;
pub(crate) mod languages;
pub(crate) mod segments;
mod spans;
pub(crate) mod tex;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use fences::{closed, fence, may_have_fence, open_fence};
pub(crate) use spans::Spans;

/// The first line of a quote that holds reasoning.
pub(crate) const THINKING: &str = "**Thinking**";

/// What stands between the chats of a combined document.
pub(crate) const NEXT_CHAT: &str = "\n---\n<!-- The next conversation starts here. -->\n\n";

pub(crate) fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// Turns CRLF and lone CR into LF.
pub(crate) fn unix_lines(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut bytes = text.as_bytes().to_vec();
    make_unix_lines(&mut bytes);
    String::from_utf8(bytes).unwrap_or_default().into()
}

/// The same in place, for a whole file.
pub(crate) fn make_unix_lines(text: &mut Vec<u8>) {
    let Some(mut read) = memchr::memchr(b'\r', text) else { return };
    let mut written = read;
    while read < text.len() {
        text[written] = b'\n';
        let start = read + if text.get(read + 1) == Some(&b'\n') { 2 } else { 1 };
        read = memchr::memchr(b'\r', &text[start..]).map_or(text.len(), |at| start + at);
        text.copy_within(start..read, written + 1);
        written += 1 + read - start;
    }
    text.truncate(written);
}

/// Removes blank lines at both ends and trailing space. The first line keeps its indentation.
pub(crate) fn trim(text: &str) -> &str {
    let text = text.trim_end();
    let leading = text.len() - text.trim_start().len();
    &text[text[..leading].bytes().rposition(|byte| byte == b'\n').map_or(0, |newline| newline + 1)..]
}

/// Whether some Markdown may define a link or a footnote, as `[1]: https://…` does.
pub(crate) fn may_have_definition(text: &str) -> bool {
    memchr::memchr_iter(b']', text.as_bytes()).any(|at| text[at + 1..].starts_with(':'))
}

/// Widens a range to paragraphs that the parser reads the same without the rest, if no fence or block of HTML is open
/// there. A blank line ends all that is inline, and after one a line at the margin stands in no list or quote.
pub(crate) fn paragraphs_around(text: &str, range: Range<usize>) -> Range<usize> {
    let bytes = text.as_bytes();
    let follows_blank_line = |start: &usize| bytes[..*start].ends_with(b"\n\n");
    let mut starts_above = memchr::memrchr_iter(b'\n', &bytes[..range.start]).map(|end| end + 1);
    let start =
        starts_above.find(|start| follows_blank_line(start) && !text[*start..].starts_with(char::is_whitespace));
    let end = memchr::memchr_iter(b'\n', &bytes[range.end..]).map(|end| range.end + end + 1).find(follows_blank_line);
    start.unwrap_or(0)..end.unwrap_or(text.len())
}

/// Appends `text` as the lines of a block quote.
pub(crate) fn push_quoted(target: &mut String, text: &str) {
    target.reserve(text.len() + text.len() / 8);
    for line in text.split('\n') {
        target.push_str(if line.is_empty() { "\n>" } else { "\n> " });
        target.push_str(line);
    }
}

pub(crate) fn quote(text: &str) -> String {
    let mut quote = String::new();
    push_quoted(&mut quote, text);
    quote.trim_start().to_owned()
}

pub(crate) fn thinking(text: &str) -> String {
    let mut quote = format!("> {THINKING}\n>");
    push_quoted(&mut quote, text);
    quote
}

/// The line that stands before an upload's text.
pub(crate) fn attachment(name: &str) -> String {
    if name.is_empty() { "*[attachment]*".to_owned() } else { format!("*[attachment: {name}]*") }
}

/// A line without its first quote mark. Other lines stay as they are.
pub(crate) fn unquote(line: &str) -> &str {
    match line.trim_start_matches(' ').strip_prefix('>') {
        Some(rest) => rest.strip_prefix(' ').unwrap_or(rest),
        None => line,
    }
}

pub(crate) fn unquote_lines(text: &str) -> String {
    let mut unquoted = String::with_capacity(text.len());
    unquoted.extend(text.split_inclusive('\n').map(unquote));
    unquoted
}

/// The text before its last line that is not blank, and that line.
pub(crate) fn split_last_line(text: &str) -> (&str, &str) {
    let text = text.trim_end();
    memchr::memrchr(b'\n', text.as_bytes()).map_or(("", text), |end| (&text[..end], &text[end + 1..]))
}

/// `__init__.py` must not turn bold by itself, but an underscore inside a word is safe as it stands.
pub(crate) fn bold(text: &str) -> String {
    let in_word =
        |at: usize| text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
    let needs_escape = |at, c| "\\*`[<".contains(c) || (c == '_' && !in_word(at));
    let escaped = text.char_indices().flat_map(|(at, c)| needs_escape(at, c).then_some('\\').into_iter().chain([c]));
    format!("**{}**", escaped.collect::<String>())
}

pub(crate) fn link(label: &str, url: &str) -> String {
    let (label, url) = (one_line(label), destination(url));
    let url = if url.contains('|') { url.replace('|', "%7C") } else { url };
    ["[", &escape(&label, &['\\', '[', ']', '|', '`', '<']), "](", &url, ")"].concat()
}

pub(crate) fn image(alt: &str, url: &str) -> String {
    format!("![{}]({})", escape(&one_line(alt), &['\\', '[', ']', '*', '_', '`', '<', '&']), destination(url))
}

/// An address as it stands between a link's parentheses.
pub(crate) fn destination(url: &str) -> String {
    if url.bytes().all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'\\' | b'<' | b'>' | b';' | b'(' | b')')) {
        return url.to_owned();
    }
    let url = url.replace(char::is_control, "");
    let url = escape(&url, &['\\', '<', '>']);
    // `&copy;` in a query would be read as an entity.
    let url = if url.contains(';') { escape(&url, &['&']).into_owned() } else { url.into_owned() };
    if url.contains([' ', '(', ')']) { format!("<{url}>") } else { url }
}

/// A pipe table. Cells are inline Markdown.
pub(crate) fn table<Cell: AsRef<str>>(headers: &[Cell], rows: &[Vec<Cell>]) -> String {
    let line = |cells: &[Cell]| -> String {
        cells.iter().map(|cell| format!(" {} |", cell.as_ref().replace('|', "\\|"))).collect()
    };
    let mut table = format!("|{}\n|{}", line(headers), " --- |".repeat(headers.len()));
    for row in rows {
        table.push_str("\n|");
        table.push_str(&line(row));
    }
    table
}

pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.push_str(if line.is_empty() { "" } else { " " });
        line.push_str(word);
    }
    line
}

/// Puts a backslash before each `special` character. They must be ASCII.
pub(crate) fn escape<'a>(text: &'a str, special: &[char]) -> Cow<'a, str> {
    let special = special.iter().fold(0_u128, |set, c| set | 1 << u32::from(*c));
    let (mut escaped, mut copied) = (String::new(), 0);
    for (at, _) in text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii() && special >> byte & 1 == 1) {
        escaped.extend([&text[copied..at], "\\"]);
        copied = at;
    }
    if escaped.is_empty() { text.into() } else { (escaped + &text[copied..]).into() }
}

/// An address's host, without `www.`.
pub(crate) fn host(url: &str) -> Option<&str> {
    let authority = url.split_once("://")?.1.split(['/', '?', '#']).next()?;
    let host = authority.rsplit('@').next()?.split(':').next()?;
    Some(host.strip_prefix("www.").unwrap_or(host)).filter(|host| !host.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_becomes_a_newline() {
        assert_eq!(unix_lines("\ra\r\r\nb\n\r"), "\na\n\nb\n\n");
    }

    #[test]
    fn links_survive_brackets_and_pipes() {
        assert_eq!(link("a [b]\n| c", "https://e.org/x_(y)|z"), r"[a \[b\] \| c](<https://e.org/x_(y)%7Cz>)");
    }
}
