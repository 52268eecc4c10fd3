//! What stands above the first label: the top of a page, a header, or a prompt whose label is missing.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::header;
use crate::pattern::pattern;
use crate::readers::kit::{Draft, Head, lines};
use crate::readers::sites::SITES;
use crate::{NoticeKind, markdown};

static PAGE_TOP: LazyLock<Regex> = pattern!(&{
    let lines = SITES.iter().flat_map(|site| site.top_lines.iter().chain(site.headlines));
    format!("(?im)^#* *(?:{}) *$", lines.copied().collect::<Vec<_>>().join("|"))
});
/// Titles of other chats follow this.
static SIDEBAR: LazyLock<Regex> = pattern!(r"(?im)^(?:New chat|Today|Yesterday|Previous \d+ Days|Chats) *$");
/// All that some pages have above their first label.
static DAY_OR_MODEL: LazyLock<Regex> =
    pattern!(r"(?i)\A\s*(?:Today|Yesterday|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|ChatGPT(?: \d\S*)?)\s*\z");

/// Returns the prompt, if one is missing above the first label.
pub(super) fn read(above: &str, lacks_prompt: bool, is_copied: bool, draft: &mut Draft) -> String {
    if above.is_empty() {
        return String::new();
    }
    let text;
    (draft.head, text) = match page_top(above, lacks_prompt) {
        Some(top) => (Head::default(), below_page_top(above, top, lacks_prompt, draft).to_owned()),
        None if is_copied && DAY_OR_MODEL.is_match(above) => {
            draft.note(NoticeKind::Furniture);
            return String::new();
        }
        None if is_copied && lacks_prompt => (Head::default(), above.to_owned()),
        None => header::parse(above),
    };
    if lacks_prompt {
        return lines::without_rule(&text).to_owned();
    }
    header::set_aside(&text, draft);
    String::new()
}

/// The last line such as `Skip to content`. Below a sentence or amid other text, these words are that text's own.
fn page_top(above: &str, lacks_prompt: bool) -> Option<Match<'_>> {
    let is_at_edge = |top: Match<'_>| {
        let before = &above[..top.start()];
        let is_first = lines::are_few(before) && !has_sentence(before);
        let is_last = !lacks_prompt && markdown::is_blank(&above[top.end()..]);
        let is_headline = SITES.iter().flat_map(|site| site.headlines).any(|line| top.as_str().contains(line));
        is_first || is_last || is_headline
    };
    let (first, last) = (PAGE_TOP.find(above)?, PAGE_TOP.find_iter(above).last()?);
    (!header::has_front_matter(above) && (is_at_edge(first) || is_at_edge(last))).then_some(last)
}

/// Counts the page's own lines, and returns the rest.
fn below_page_top<'a>(above: &'a str, top: Match<'_>, lacks_prompt: bool, draft: &mut Draft) -> &'a str {
    let (furniture, below) = above.split_at(top.end());
    draft.notices.add(NoticeKind::Furniture, lines::filled(furniture).count());
    let has_sidebar = SIDEBAR.is_match(&above[top.start()..]);
    if has_sidebar && lacks_prompt {
        // Nothing shows where the sidebar ends, so only the last line is safe to take.
        let (unsure, prompt) = markdown::split_last_line(below);
        header::set_aside(unsure, draft);
        draft.note(NoticeKind::UnclearSpeaker);
        prompt
    } else if has_sidebar && !has_sentence(below) {
        draft.notices.add(NoticeKind::Furniture, lines::filled(below).count());
        ""
    } else {
        below
    }
}

/// A page's buttons and its chats' titles are a few words each.
fn has_sentence(text: &str) -> bool {
    text.lines().any(|line| line.split_whitespace().count() > 6)
}
