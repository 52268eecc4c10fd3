//! File names from dates and titles, safe on every system.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;
use crate::{Conversation, Format, Segment, WriteOptions, markdown};

/// Leaves room for a date, a number, an extension and `.assets` within the usual 255 bytes.
const TITLE_BYTES: usize = 120;
const STEM_BYTES: usize = 200;
const FIRST_WORDS_BYTES: usize = 60;

const USUAL_PATTERN: &str = "{date} {title}";
static FIELD: LazyLock<Regex> = pattern!(r"\{([^{}]*)\}");

/// What `[[links]]` in Obsidian cannot hold.
const NOT_IN_LINKS: [char; 4] = ['#', '^', '[', ']'];

/// A name for a conversation's file, without an extension: its day and its title, as far as they are known.
pub fn file_stem(conversation: &Conversation) -> String {
    let title = safe(&conversation.title);
    allowed(format!("{} {}", day(conversation), if title.is_empty() { "chat" } else { &title }).trim_start())
}

/// [`file_stem`], with the first words of a chat that has no title.
pub fn telling_stem(conversation: &Conversation) -> String {
    filled(USUAL_PATTERN, conversation, &[])
}

/// The first field of a pattern for file names that is not known, if any.
pub fn unknown_field(pattern: &str) -> Option<&str> {
    FIELD
        .captures_iter(pattern)
        .map(|found| found.extract().1)
        .map(|[name]| name)
        .find(|name| field(name, &Conversation::default()).is_none())
}

/// A file's path in a folder, with `/` and without an extension.
#[derive(Default)]
pub(super) struct Name(pub String);

impl Name {
    pub fn of(conversation: &Conversation, format: Format, options: &WriteOptions) -> Self {
        let is_note = format == Format::Obsidian;
        Self(match options.name.as_deref().or((options.update || is_note).then_some(USUAL_PATTERN)) {
            Some(pattern) => filled(pattern, conversation, if is_note { &NOT_IN_LINKS } else { &[] }),
            None => file_stem(conversation),
        })
    }
}

/// Only the pattern's own slashes make folders. A folder whose name comes out empty is left out.
fn filled(pattern: &str, conversation: &Conversation, forbidden: &[char]) -> String {
    let component = |pattern: &str| {
        let name = FIELD.replace_all(pattern, |found: &regex::Captures<'_>| {
            safe(&field(&found[1], conversation).unwrap_or_default())
        });
        let name = without_signs(&name.replace(forbidden, " "));
        name[..name.floor_char_boundary(STEM_BYTES)].trim_end_matches(['.', ' ']).to_owned()
    };
    let mut components: Vec<_> = pattern.split(['/', '\\']).map(component).collect();
    let stem = components.pop().filter(|stem| !stem.is_empty()).unwrap_or_else(|| "chat".to_owned());
    components
        .iter()
        .filter(|folder| !folder.is_empty())
        .chain([&stem])
        .map(|name| allowed(name))
        .collect::<Vec<_>>()
        .join("/")
}

fn field(name: &str, conversation: &Conversation) -> Option<String> {
    let began = |format| conversation.created_at.map(|time| time.format(format).to_string()).unwrap_or_default();
    Some(match name {
        "title" if safe(&conversation.title).is_empty() => first_words(conversation),
        "title" => conversation.title.clone(),
        "date" => day(conversation),
        "year" => began("%Y"),
        "month" => began("%Y-%m"),
        "site" => conversation.site.clone(),
        "id" => conversation.id.clone().unwrap_or_default(),
        "project" => conversation.project.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or("").to_owned(),
        _ => return None,
    })
}

fn day(conversation: &Conversation) -> String {
    conversation.created_at.map(|time| time.date_naive().to_string()).unwrap_or_default()
}

/// What to call a chat that has no title.
pub fn first_words(conversation: &Conversation) -> String {
    let segments = conversation.messages.iter().take(2).flat_map(|message| message.segments());
    let mut lines = segments
        .filter_map(|segment| if let Segment::Text { text } = segment { Some(text) } else { None })
        .flat_map(str::lines);
    let line = lines.find(|line| line.contains(char::is_alphanumeric) && !line.starts_with("*[")).unwrap_or("chat");
    let words = safe(line.replace('`', "").trim_start_matches(['#', ' ']));
    let cut = &words[..words.floor_char_boundary(FIRST_WORDS_BYTES)];
    cut.rsplit_once(' ').filter(|_| cut.len() < words.len()).map_or(cut, |(whole_words, _)| whole_words).to_owned()
}

fn without_signs(text: &str) -> String {
    // Marks that reverse the text could disguise the extension.
    let invisible = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = text.replace(invisible, " ").replace(['/', '\\', ':', '|'], " ");
    markdown::one_line(&text.replace(['*', '?', '"', '<', '>'], "")).trim_start_matches(['.', '-', ' ']).to_owned()
}

fn safe(text: &str) -> String {
    let text = without_signs(text);
    text[..text.floor_char_boundary(TITLE_BYTES)].trim_end_matches(['.', ' ']).to_owned()
}

/// Windows keeps some names, such as `con`, for itself.
fn allowed(name: &str) -> String {
    let everywhere = sanitize_filename::OptionsForCheck { windows: true, truncate: true };
    if sanitize_filename::is_sanitized_with_options(name, everywhere) {
        name.to_owned()
    } else {
        format!("chat {name}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Message, Role};

    fn titled(title: &str) -> Conversation {
        let messages = vec![Message::new(Role::User, "*[attachment: a.txt]*\n\nName a **kite**, please")];
        Conversation { title: title.to_owned(), site: "claude".to_owned(), messages, ..Conversation::default() }
    }

    #[test]
    fn titles_become_safe_names() {
        let stem = |title: &str| file_stem(&titled(title));
        assert_eq!(stem("Prices: a/b?"), "Prices a b");
        assert_eq!(stem("../../etc\\passwd"), "etc passwd");
        assert_eq!(stem("con"), "chat con");
        assert_eq!(stem("-rf\n*"), "rf");
        assert_eq!(stem("..."), "chat");
        assert_eq!(stem(&"ề".repeat(300)), "ề".repeat(40));
    }

    #[test]
    fn a_pattern_never_leads_out_of_the_folder() {
        assert_eq!(filled("/../{site}/{project}/{date} {title}", &titled("../a/b"), &[]), "claude/a b");
        assert_eq!(filled("{title}", &titled("C# [help]"), &NOT_IN_LINKS), "C help");
        assert_eq!(unknown_field("{site}/{titel}"), Some("titel"));
    }

    #[test]
    fn a_chat_without_a_title_is_named_by_its_first_words() {
        assert_eq!(telling_stem(&titled("")), "Name a kite, please");
    }
}
