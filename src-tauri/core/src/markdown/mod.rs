//! Markdown's rules, for writing it so that it parses back as what was meant.

pub(crate) mod citations;
pub(crate) mod languages;
pub(crate) mod segments;
mod spans;

use std::borrow::Cow;

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
pub(crate) use spans::Spans;

/// The first line of a quote that holds reasoning.
pub(crate) const THINKING: &str = "**Thinking**";

pub(crate) fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// Turns CRLF and lone CR into LF.
pub(crate) fn unix_lines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// Removes blank lines at both ends and trailing space. The first line keeps its indentation.
pub(crate) fn trim(text: &str) -> &str {
    let text = text.trim_end();
    let leading = text.len() - text.trim_start().len();
    &text[text[..leading].rfind('\n').map_or(0, |newline| newline + 1)..]
}

/// A fenced block that nothing in `code` can close.
pub(crate) fn fence(language: &str, code: &str) -> String {
    let language = language.split_whitespace().next().unwrap_or("");
    let mark = if language.contains('`') { '~' } else { '`' };
    let longest = code.split(|c| c != mark).map(str::len).max().unwrap_or(0);
    let fence = mark.to_string().repeat(3.max(longest + 1));
    let gap = if language.starts_with(mark) { " " } else { "" };
    format!("{fence}{gap}{}\n{code}\n{fence}", escape(language, &['\\', '&']))
}

/// Appends `text` as the lines of a block quote.
pub(crate) fn push_quoted(target: &mut String, text: &str) {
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

/// A line without its first quote mark. Other lines stay as they are.
pub(crate) fn unquote(line: &str) -> &str {
    match line.trim_start_matches(' ').strip_prefix('>') {
        Some(rest) => rest.strip_prefix(' ').unwrap_or(rest),
        None => line,
    }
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
    format!(
        "[{}]({})",
        escape(&one_line(label), &['\\', '[', ']', '|', '`', '<']),
        destination(url).replace('|', "%7C")
    )
}

pub(crate) fn image(alt: &str, url: &str) -> String {
    format!("![{}]({})", escape(&one_line(alt), &['\\', '[', ']', '*', '_', '`', '<', '&']), destination(url))
}

/// An address as it stands between a link's parentheses.
pub(crate) fn destination(url: &str) -> String {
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
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn escape<'a>(text: &'a str, special: &[char]) -> Cow<'a, str> {
    if !text.contains(special) {
        return text.into();
    }
    text.chars().flat_map(|c| special.contains(&c).then_some('\\').into_iter().chain([c])).collect()
}

pub(crate) fn may_have_fence(text: &str) -> bool {
    // `str::contains` is several times slower for a needle of equal bytes.
    ["```", "~~~"].iter().any(|marks| memmem::find(text.as_bytes(), marks.as_bytes()).is_some())
}

/// The marks that would close a fence left open at the end of `text`. A fence inside a list or a quote ends with
/// its container, and needs none.
pub(crate) fn open_fence(text: &str) -> Option<&str> {
    if !may_have_fence(text) {
        return None;
    }
    let mut depth = 0;
    let mut last_block = None;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if depth == 0 {
                    last_block = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(_))).then_some(range);
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    let block = text.get(last_block?)?.trim();
    let mark = block.chars().next()?;
    let opener = &block[..block.len() - block.trim_start_matches(mark).len()];
    let closed = block.rsplit_once('\n').is_some_and(|(_, last)| {
        let closer = last.trim_start_matches(' ');
        last.len() - closer.len() < 4 && closer.len() >= opener.len() && closer.chars().all(|c| c == mark)
    });
    (!closed).then_some(opener)
}

/// `text`, with a fence that it leaves open closed.
pub(crate) fn closed(text: &str) -> Cow<'_, str> {
    open_fence(text).map_or(text.into(), |closer| format!("{text}\n{closer}").into())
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
    fn only_a_top_level_fence_stays_open() {
        assert_eq!(open_fence("a\n\n````py\nx\n```"), Some("````"));
        assert_eq!(open_fence("~~~"), Some("~~~"));
        assert_eq!(open_fence("```\nx\n    ```"), Some("```"));
        assert_eq!(open_fence("```\nx\n```"), None);
        assert_eq!(open_fence("```\nx\n```\n\n---"), None);
        assert_eq!(open_fence("> ```\n> x"), None);
    }

    #[test]
    fn links_survive_brackets_and_pipes() {
        assert_eq!(link("a [b]\n| c", "https://e.org/x_(y)|z"), r"[a \[b\] \| c](<https://e.org/x_(y)%7Cz>)");
    }
}
