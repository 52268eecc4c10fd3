//! File names from dates and titles, safe on every system.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Tree;
use crate::pattern::pattern;
use crate::{Format, WriteOptions, markdown};

/// Leaves room for a date, a number, an extension and `.assets` within the usual 255 bytes.
const TITLE_BYTES: usize = 120;
const STEM_BYTES: usize = 200;

const USUAL_PATTERN: &str = "{date} {title}";
static FIELD: LazyLock<Regex> = pattern!(r"\{([^{}]*)\}");

/// What `[[links]]` in Obsidian cannot hold.
const NOT_IN_LINKS: [&str; 5] = ["#", "^", "[", "]", "%%"];

/// A name for a chat's file, without an extension: its day, if that is known, and its [name](Tree::name).
pub fn file_stem(tree: &Tree) -> String {
    filled(USUAL_PATTERN, tree, &[])
}

/// The first field of a pattern for file names that is not known, if any.
pub fn unknown_field(pattern: &str) -> Option<&str> {
    FIELD
        .captures_iter(pattern)
        .map(|found| found.extract().1)
        .map(|[name]| name)
        .find(|name| field(name, &Tree::default()).is_none())
}

/// A file's path in a folder, with `/` and without an extension.
pub(super) fn in_folder(tree: &Tree, format: Format, options: &WriteOptions) -> String {
    let forbidden: &[&str] = if format == Format::Obsidian { &NOT_IN_LINKS } else { &[] };
    filled(options.name.as_deref().unwrap_or(USUAL_PATTERN), tree, forbidden)
}

/// Only the pattern's own slashes make folders. A folder whose name comes out empty is left out.
fn filled(pattern: &str, tree: &Tree, forbidden: &[&str]) -> String {
    let component = |pattern: &str| {
        let name =
            FIELD.replace_all(pattern, |found: &regex::Captures<'_>| safe(&field(&found[1], tree).unwrap_or_default()));
        let name = without_signs(&forbidden.iter().fold(name.into_owned(), |name, sign| name.replace(sign, " ")));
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

fn field(name: &str, tree: &Tree) -> Option<String> {
    let head = &tree.head;
    let began = |format| head.created_at.map(|time| time.format(format).to_string()).unwrap_or_default();
    Some(match name {
        "title" if safe(&head.title).is_empty() => {
            Some(tree.first_words()).filter(|it| !safe(it).is_empty()).unwrap_or("chat".into())
        }
        "title" => head.title.clone(),
        "date" => began("%F"),
        "year" => began("%Y"),
        "month" => began("%Y-%m"),
        "site" => head.site.clone(),
        "id" => tree.id(),
        "project" => head.project.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or("").to_owned(),
        _ => return None,
    })
}

fn without_signs(text: &str) -> String {
    // Marks that reverse the text could disguise the extension.
    let invisible = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let allowed = |c: char| match c {
        '*' | '?' | '"' | '<' | '>' => None,
        '/' | '\\' | ':' | '|' => Some(' '),
        _ => Some(if invisible(c) { ' ' } else { c }),
    };
    markdown::one_line(&text.chars().filter_map(allowed).collect::<String>())
        .trim_start_matches(['.', '-', ' '])
        .to_owned()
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
    use crate::model::{Head, Node, Part, Speaker};

    fn titled(title: &str) -> Tree {
        let parts = vec![Part::Text("*[attachment: a.txt]*\n\nName a **kite**, please".into())];
        let head = Head { title: title.to_owned(), site: "claude".to_owned(), ..Head::default() };
        Tree { head, nodes: vec![Node { parts, ..Node::new(Speaker::User, None) }], ..Tree::default() }
    }

    #[test]
    fn titles_become_safe_names() {
        let stem = |title: &str| file_stem(&titled(title));
        assert_eq!(stem("Prices: a/b?"), "Prices a b");
        assert_eq!(stem("../../etc\\passwd"), "etc passwd");
        assert_eq!(stem("con"), "chat con");
        assert_eq!(stem("-rf\n*"), "rf");
        assert_eq!(stem("..."), "Name a kite, please");
        assert_eq!(stem(&"ề".repeat(300)), "ề".repeat(40));
    }

    #[test]
    fn a_pattern_never_leads_out_of_the_folder() {
        assert_eq!(filled("/../{site}/{project}/{date} {title}", &titled("../a/b"), &[]), "claude/a b");
        assert_eq!(filled("{title}", &titled("C# %%[help]"), &NOT_IN_LINKS), "C help");
        assert_eq!(unknown_field("{site}/{titel}"), Some("titel"));
    }

    #[test]
    fn a_chat_without_a_title_is_named_by_its_first_words() {
        assert_eq!(file_stem(&titled("")), "Name a kite, please");
    }
}
