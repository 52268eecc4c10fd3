//! The shape of a line that may name a speaker. Whether it does is decided later.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::markdown;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::general::transcript::{log, words};
use crate::readers::kit::lines;

/// With its time and other asides.
const LONGEST_LABEL_BYTES: usize = 140;
const MOST_WORDS: usize = 5;

/// What may stand before the name: marks, icons, tags, and a time or a count as in `[09:15] ` and `Message 3 — `.
static OPENING: LazyLock<Regex> = pattern!(&format!(
    r"(?ix) \A (?: [\s*_\\\[【\u{{200d}}\u{{fe0f}}\u{{2190}}-\u{{2bff}}\u{{1f000}}-\u{{1faff}}]
      | </?(?:a|b|strong|span|p|div|h[1-6]|summary|details|font|u)(?:\s[^>]*)?>
      | (?:(?:{}|section)\s*)? \#? [0-9] (?:[0-9:./,+-]|\s+[0-9]|T[0-9]|Z\b|\s*[ap]m\b)* [\s\\\]).:|—–·-]+ )* <?",
    words::COUNTED
));
/// What stands beside the name: `(Mar 3)`, `[gpt-4o]`, a tag.
static ASIDE: LazyLock<Regex> = pattern!(r"[(（]([^)）]*)[)）]|\[([^\]]*)\]|<[^>]*>");
const ASIDE_OPENERS: [char; 4] = ['(', '（', '[', '<'];
static DASH: LazyLock<Regex> = pattern!(r"\s[-–—·•|]\s");
static BULLET: LazyLock<Regex> = pattern!(r"\A(?:[-*+]|[0-9]{1,3}[.)])\s+");

/// What sets a label apart as a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Frame {
    #[default]
    None,
    Heading(usize),
    /// Above a line of `-` or `=`.
    Underlined,
    /// `--- User ---`
    Dashes,
    /// `> [!NOTE] User`
    Callout,
    /// `> User:`
    Quote,
    /// `- User:`
    ListItem,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Emphasis {
    #[default]
    None,
    Italic,
    Bold,
    /// `[User]`, `【User】`, `<user>`
    Brackets,
}

/// All labels of a speaker look alike, which tells them from the messages' own headings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub frame: Frame,
    pub emphasis: Emphasis,
    pub icon: Option<char>,
    /// Whether a time or a count stands before the name.
    pub has_number: bool,
    /// Never set for a heading, which has one only when text follows.
    pub has_colon: bool,
    pub is_indented: bool,
}

impl Style {
    /// Without Markdown, as in copied text.
    pub fn is_plain(self) -> bool {
        self.frame == Frame::None && self.emphasis == Emphasis::None
    }

    /// Nothing but the name, as any short line of a message may be.
    pub fn is_bare(self) -> bool {
        self.is_plain() && !self.has_colon && self.icon.is_none()
    }

    /// Whether two speakers' labels have the same markup. `## 1. User` and `## 🤖 Bot` do.
    pub fn is_like(self, other: Self) -> bool {
        (self.frame, self.emphasis, self.is_bare()) == (other.frame, other.emphasis, other.is_bare())
    }

    /// The same, and both or neither are indented.
    pub fn lines_up_with(self, other: Self) -> bool {
        self.is_like(other) && self.is_indented == other.is_indented
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SpeakerLine<'a> {
    pub style: Style,
    /// The name as it is written, with its asides.
    pub written: &'a str,
    /// The name alone; see [`words::key`].
    pub key: String,
    /// The text that follows on the same line.
    pub rest: &'a str,
    /// Whether only a dash parts the two, as it does in many a sentence.
    pub has_dash: bool,
}

/// What stands between a label and the text on its line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    None,
    /// Or its like: `You> `, `Prompt 1. `.
    Colon,
    Dash,
}

impl<'a> SpeakerLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        if markdown::is_blank(line) {
            return None;
        }
        let (frame, framed) = unframe(log::without_prefix(line).trim_start());
        let (opening, named) = framed.split_at(opening_length(framed));
        let icon = opening.chars().find(|c| words::is_icon(*c));
        let is_icon_alone = icon.is_some() && named.starts_with([':', '：']);
        if !named.starts_with(char::is_alphabetic) && !is_icon_alone {
            return None;
        }
        let emphasis = emphasis(opening);
        let is_plain = frame == Frame::None && emphasis == Emphasis::None;
        let (written, gap, rest) = split_label(named, emphasis, is_plain)?;
        // AutoGen prints the kind of the message, and the speaker in brackets.
        let name = written.strip_prefix("TextMessage (").map_or_else(|| without_asides(written, " "), Cow::from);
        let name = find_dash(&name).map_or(&*name, |dash| &name[..dash.start()]);
        if is_sentence(name) {
            return None;
        }
        let key = words::key(name);
        if (key.is_empty() && !is_icon_alone) || key.bytes().filter(|byte| *byte == b' ').count() >= MOST_WORDS {
            return None;
        }
        let has_colon = gap == Gap::Colon || (gap == Gap::Dash && is_plain);
        let style = Style {
            frame,
            emphasis,
            icon,
            has_number: !opening.contains('<') && opening.contains(|c: char| c.is_ascii_digit()),
            has_colon: has_colon && !matches!(frame, Frame::Heading(_)),
            is_indented: line.starts_with([' ', '\t']),
        };
        let rest = without_closing_marks(rest, opening, written);
        Some(Self { style, written: written.trim_end(), key, rest, has_dash: gap == Gap::Dash })
    }

    /// What stands in the first brackets after the name: a time, a model.
    pub fn aside(&self) -> &'a str {
        if !self.written.contains(ASIDE_OPENERS) {
            return "";
        }
        let mut asides = ASIDE.captures_iter(self.written);
        asides.find_map(|aside| aside.get(1).or(aside.get(2))).map_or("", |inside| inside.as_str())
    }

    /// The first word in its own letter case, which tells `USER` from `User`.
    pub fn spelling(&self) -> &'a str {
        self.written.split(|c: char| !c.is_alphabetic()).next().unwrap_or("")
    }
}

// Every line of a text is looked at, so each of the next three has a quick test before its pattern.

fn opening_length(line: &str) -> usize {
    const LONGEST_COUNTED_WORD: usize = 32;
    let may_count = line.bytes().take(LONGEST_COUNTED_WORD).any(|byte| byte.is_ascii_digit());
    if line.starts_with(|c: char| c.is_ascii_alphabetic()) && !may_count {
        return 0;
    }
    OPENING.find(line).map_or(0, |opening| opening.end())
}

fn without_asides<'a>(label: &'a str, gap: &str) -> Cow<'a, str> {
    if label.contains(ASIDE_OPENERS) { ASIDE.replace_all(label, gap) } else { label.into() }
}

fn find_dash(label: &str) -> Option<regex::Match<'_>> {
    let may_have_one = !label.is_ascii() || memchr::memchr2(b'-', b'|', label.as_bytes()).is_some();
    if may_have_one { DASH.find(label) } else { None }
}

/// `A.I.` ends in a full stop too.
fn is_sentence(name: &str) -> bool {
    let name = name.trim_end();
    let is_initials = name.len() > 2 && name.split_terminator('.').all(|letter| letter.len() == 1);
    name.ends_with(['.', '?', '!', ',', ';', '。', '？', '！', '{']) && !is_initials
}

fn unframe(line: &str) -> (Frame, &str) {
    let between = |dashes| Some(line.trim_end().strip_prefix(dashes)?.strip_suffix(dashes)?.trim_matches(['-', '=']));
    if let Some((level, title)) = lines::heading(line) {
        (Frame::Heading(level), title)
    } else if let Some(name) = between("---").or_else(|| between("===")) {
        (Frame::Dashes, name.trim())
    } else if let Some((_, title)) = line.strip_prefix("> [!").and_then(|callout| callout.split_once(']')) {
        (Frame::Callout, title.trim_start_matches(['-', '+', ' ']))
    } else if line.starts_with('>') {
        (Frame::Quote, line.trim_start_matches('>'))
    } else if !line.starts_with(char::is_alphabetic)
        && let Some(bullet) = BULLET.find(line)
    {
        (Frame::ListItem, &line[bullet.end()..])
    } else {
        (Frame::None, line)
    }
}

fn emphasis(opening: &str) -> Emphasis {
    if opening.is_empty() {
        return Emphasis::None;
    }
    let marks = || opening.rsplit('>').next().unwrap_or(opening);
    if opening.rfind(['[', '【']) > opening.rfind(']') || opening.ends_with('<') {
        Emphasis::Brackets
    } else if ["**", "__"].iter().any(|bold| marks().contains(bold))
        || opening.contains("<b>")
        || opening.contains("<strong")
    {
        Emphasis::Bold
    } else if marks().contains(['*', '_']) {
        Emphasis::Italic
    } else {
        Emphasis::None
    }
}

/// The label, what ends it, and the text after that.
fn split_label(line: &str, emphasis: Emphasis, is_plain: bool) -> Option<(&str, Gap, &str)> {
    if emphasis == Emphasis::Brackets {
        let (label, rest) = line.split_once([']', '】', '>']).unwrap_or((line, ""));
        let is_link_or_element = rest.starts_with(['(', '[']) || rest.contains("</");
        let rest = rest.trim_start_matches(['*', '_']).trim_start_matches([':', '：']);
        return (!is_link_or_element && label.len() <= LONGEST_LABEL_BYTES).then_some((label, Gap::None, rest));
    }
    let near = &line[..line.floor_char_boundary(LONGEST_LABEL_BYTES)];
    let colon = find_colon(near);
    // After a dash stands a time or a model (`## Bot — GPT-4o`), or else the message (`## Prompt 1 — Draw a red cube`).
    let label = &near[..colon.map_or(near.len(), |(start, _)| start)];
    let most_words_in_aside = if is_plain { 0 } else { 2 };
    let is_message =
        |after: &str| words::key(&without_asides(after, "")).split_whitespace().count() > most_words_in_aside;
    let is_outside_brackets = |at: usize| label[..at].rfind(['(', '[']) <= label[..at].rfind([')', ']']);
    if let Some(dash) =
        find_dash(label).filter(|dash| is_outside_brackets(dash.start()) && is_message(&label[dash.end()..]))
    {
        return Some((&line[..dash.start()], Gap::Dash, &line[dash.end()..]));
    }
    match colon {
        Some((start, end)) => Some((&line[..start], Gap::Colon, &line[end..])),
        None => (near.len() == line.len()).then_some((line, Gap::None, "")),
    }
}

/// Where the first colon starts and ends that is not in brackets, in a time or in an address.
fn find_colon(line: &str) -> Option<(usize, usize)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut depth = 0_usize;
    for (at, c) in line.char_indices().filter(|(_, c)| !c.is_ascii_lowercase() && *c != ' ') {
        let end = at + c.len_utf8();
        match c {
            '(' | '（' | '[' | '<' => depth += 1,
            // As in `Prompt 1. Draw a cube`.
            '.' if depth == 0
                && line[..at].ends_with(is_digit)
                && line[end..].starts_with(' ')
                && line[..at].matches(' ').count() <= 1 =>
            {
                return Some((at, end));
            }
            // A shell's prompt, as in `You> `.
            '>' if depth == 0 && line[..at].ends_with(char::is_alphabetic) => return Some((at, end)),
            ')' | '）' | ']' | '>' => depth = depth.saturating_sub(1),
            ':' if line[..at].ends_with(is_digit) && line[end..].starts_with(is_digit) => {}
            ':' if line[end..].starts_with(['/', ':']) => return None,
            ':' | '：' if depth == 0 => return Some((at, end)),
            _ => {}
        }
    }
    None
}

/// The label's emphasis may close after the colon (`**User:** Hi`), or at the end of the line (`**User: Hi**`).
fn without_closing_marks<'a>(rest: &'a str, opening: &str, label: &str) -> &'a str {
    static CLOSING_TAGS: Rare = rare!(["</"], r"\A(?:\s*</[[:alnum:]]+>)+");
    let marks = opening.rsplit('>').next().unwrap_or(opening);
    let is_mark = |c: char| "*_".contains(c) && marks.contains(c);
    let still_open = marks.matches(is_mark).count().saturating_sub(label.matches(is_mark).count());
    let rest = if still_open == 0 {
        rest
    } else if rest.starts_with(is_mark) {
        &rest[rest.chars().take(still_open).take_while(|c| is_mark(*c)).count()..]
    } else {
        rest.trim_end().trim_end_matches(is_mark)
    };
    let rest = rest[CLOSING_TAGS.find(rest).map_or(0, |tags| tags.end())..].trim_start();
    // Word ends a line with a backslash.
    if markdown::is_blank(rest.trim_start_matches('\\')) { "" } else { rest }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(line: &str) -> Option<(String, &str)> {
        SpeakerLine::parse(line).map(|label| (label.key, label.rest))
    }

    #[test]
    fn a_name_is_found_under_its_marks() {
        let lines = "User|## User:|**User:** |### **User**:|--- User ---|【User】|## 🧑 user _(Mar 3, 09:11)_|User 2:\
            |## Message 3 — 👤 User (You)|## <a name=\"u_1\"></a>User|User 1 of 2 - 3/4/2026, 9:11:00 AM:|<b>User:</b>\
            |<user>|SECTION 1.2 - USER 1:|User>|2026-03-04 09:15:00,120 - INFO - User:|INFO:root:User:\
            |09:15 - INFO - [id:7f-a2] User:|09:15 - app.chat - INFO - User:|[Mon Mar  2 09:15:00 2026] User:";
        for line in lines.split('|') {
            assert_eq!(parts(line), Some(("user".to_owned(), "")), "{line}");
        }
    }

    #[test]
    fn the_text_on_the_line_is_kept() {
        for line in ["[09:15] User\u{a0}: a *b* c", "**User:** a *b* c", "**User: a *b* c**", "## User 1 — a *b* c"] {
            assert_eq!(parts(line), Some(("user".to_owned(), "a *b* c")), "{line}");
        }
    }

    #[test]
    fn prose_links_and_data_are_no_labels() {
        for line in ["**You** should dry it.", "[User](https://e.org)", "\"user\": 1,", "user::name()", "## Turn 1"] {
            assert_ne!(parts(line).map(|(key, _)| key).as_deref(), Some("user"), "{line}");
        }
    }
}
