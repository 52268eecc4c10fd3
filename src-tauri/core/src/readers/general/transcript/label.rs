//! The shape of a line that may name a speaker.

const LONGEST_NAME: usize = 80;
const COLONS: [char; 2] = [':', '：'];

/// What sets a label apart as a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Frame {
    #[default]
    None,
    Heading(usize),
    /// Above a line of `-` or `=`.
    Underlined,
    /// `--- User ---`
    Dashes,
    /// `> [!NOTE] User`
    Callout,
}

/// All labels of a transcript look alike, which tells them from its messages' own headings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Style<'a> {
    pub frame: Frame,
    /// The marks that open it, such as `**` or `[`.
    pub emphasis: &'a str,
    pub has_icon: bool,
    pub has_colon: bool,
    pub is_indented: bool,
}

impl Style<'_> {
    /// Without Markdown, as in copied text.
    pub fn is_plain(&self) -> bool {
        self.frame == Frame::None && self.emphasis.is_empty()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Label<'a> {
    pub style: Style<'a>,
    pub name: &'a str,
    /// What stands in parentheses after the name: a time, a model.
    pub detail: &'a str,
    /// The text that follows on the same line.
    pub rest: &'a str,
}

impl<'a> Label<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (frame, framed) = unframe(line.trim_start());
        let framed = without_clock(framed);
        let marked = framed.trim_start_matches(is_icon);
        let marked = if marked.len() < framed.len() { marked.trim_start() } else { marked };
        let inner = marked.trim_start_matches(['*', '_', '[']);
        let emphasis = &marked[..marked.len() - inner.len()];
        let named = inner.trim_start_matches(is_icon);
        let has_icon = marked.len() < framed.len() || named.len() < inner.len();
        let named = Some(if has_icon { named.trim_start() } else { named });
        let named = named.filter(|named| named.starts_with(char::is_alphanumeric))?;

        let ends_name = |c| COLONS.contains(&c) || "(*]".contains(c) || (c == '_' && emphasis.contains('_'));
        let (name, mut tail) = named.split_at(named.find(ends_name).unwrap_or(named.len()));
        let (mut detail, mut has_colon, mut is_open) = ("", false, !emphasis.is_empty());
        loop {
            let after_marks = tail.get(emphasis.len()..).filter(|_| is_open && closes(emphasis, tail));
            let next = tail.trim_start();
            if let Some(after) = after_marks {
                (tail, is_open) = (after, false);
            } else if let Some(after) = next.strip_prefix(COLONS).filter(|_| !has_colon) {
                (tail, has_colon) = (after, true);
            } else if !has_colon && let Some(parts) = next.strip_prefix('(').and_then(|inside| inside.split_once(')')) {
                (detail, tail) = parts;
            } else {
                break;
            }
        }
        let rest = Some(tail.trim_start()).filter(|rest| rest.is_empty() || has_colon)?;
        let style = Style { frame, emphasis, has_icon, has_colon, is_indented: line.starts_with([' ', '\t']) };
        (!is_open && name.len() <= LONGEST_NAME).then_some(Self { style, name: name.trim_end(), detail, rest })
    }

    /// The name in lower case, with single spaces.
    pub fn key(&self) -> String {
        crate::markdown::one_line(self.name).to_lowercase()
    }
}

fn unframe(line: &str) -> (Frame, &str) {
    let after_hashes = line.trim_start_matches('#');
    let between = |dashes| Some(line.trim_end().strip_prefix(dashes)?.strip_suffix(dashes)?.trim_matches(['-', '=']));
    if after_hashes.len() < line.len() && after_hashes.starts_with(char::is_whitespace) {
        (Frame::Heading(line.len() - after_hashes.len()), after_hashes.trim_start())
    } else if let Some(name) = between("---").or_else(|| between("===")) {
        (Frame::Dashes, name.trim())
    } else if let Some((_, title)) = line.strip_prefix("> [!").and_then(|callout| callout.split_once(']')) {
        (Frame::Callout, title.trim_start_matches(['-', '+', ' ']))
    } else {
        (Frame::None, line)
    }
}

/// Chat logs write `[09:15] User:`.
fn without_clock(text: &str) -> &str {
    let is_clock = |time: &str| time.starts_with(|c: char| c.is_ascii_digit()) && time.contains(':');
    match text.strip_prefix('[').and_then(|inside| inside.split_once("] ")) {
        Some((time, after)) if is_clock(time) => after,
        _ => text,
    }
}

/// Emoji and what joins them.
fn is_icon(c: char) -> bool {
    matches!(c, '\u{200d}' | '\u{fe0f}' | '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1faff}')
}

fn closes(emphasis: &str, text: &str) -> bool {
    emphasis.bytes().rev().map(|mark| if mark == b'[' { b']' } else { mark }).eq(text.bytes().take(emphasis.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(line: &str) -> Option<(&str, &str, &str)> {
        Label::parse(line).map(|label| (label.name, label.detail, label.rest))
    }

    #[test]
    fn a_name_is_found_under_its_marks() {
        for line in ["User", "## User:", "**User:** ", "### **User**:", "--- User ---", "[User]", "## 👤 User"] {
            assert_eq!(parts(line), Some(("User", "", "")), "{line}");
        }
        assert_eq!(parts("_**Agent (m 09:15)**_"), Some(("Agent", "m 09:15", "")));
        assert_eq!(parts("[09:15] pat_e\u{a0}: (a) **b**"), Some(("pat_e", "", "(a) **b**")));
    }

    #[test]
    fn prose_lists_and_quotes_are_no_labels() {
        for line in ["**You** should", "* User: a", "- User: a", "> User: a", "**User: a**", "User (a) b", "---"] {
            assert_eq!(parts(line), None, "{line}");
        }
    }
}
