//! All that is known of one site.

use super::page::{Layout, ReadData};
use super::text::Dialect;
use crate::model::site_name;

#[derive(Clone, Copy)]
pub(crate) struct Site {
    /// Its row in [`SITE_NAMES`](crate::model::SITE_NAMES) gives its name.
    pub id: &'static str,
    /// Its other names in labels and headers.
    pub(super) aliases: &'static [&'static str],
    /// Where its chats are, in the form of [`address::matches`](super::address::matches).
    pub(super) addresses: &'static [&'static str],
    /// Page titles that name only the site. A final `*` stands for a slogan.
    pub(super) titles: &'static [&'static str],
    /// The forms that its pages have had. One that finds no prompt gives way to the next.
    pub(super) layouts: &'static [Layout],
    /// Reads a page that holds its chat as data.
    pub(super) read_data: Option<ReadData>,
    /// The labels and the furniture of text that is copied from its page.
    pub dialect: Option<&'static Dialect>,
    /// Lines that only the top of its page has, such as `Skip to content`.
    pub top_lines: &'static [&'static str],
    /// Lines that end the top of its page, however long that is.
    pub headlines: &'static [&'static str],
    /// A pattern for its page's last line, which tells the site of a text without labels.
    pub footer: Option<&'static str>,
    /// Patterns for the captions that end such a text.
    pub buttons: &'static [&'static str],
}

impl Site {
    /// A site whose pages, if it has any, are read by their shape.
    pub(super) const fn new(id: &'static str, addresses: &'static [&'static str]) -> Self {
        Self {
            id,
            addresses,
            titles: &[],
            layouts: &[],
            read_data: None,
            aliases: &[],
            dialect: None,
            top_lines: &[],
            headlines: &[],
            footer: None,
            buttons: &[],
        }
    }

    /// Whether a page's title names this site and no chat.
    pub(super) fn has_title(&self, title: &str) -> bool {
        self.titles.iter().any(|own| own.strip_suffix('*').map_or(*own == title, |start| title.starts_with(start)))
    }

    /// A page's title without the site's name before or after it: `Tides - Claude` gives `Tides`.
    pub(super) fn chat_title<'a>(&self, title: &'a str) -> &'a str {
        if self.has_title(title) {
            return "";
        }
        let without = |name: &&str| {
            let beside = |dash| {
                let before = title.strip_suffix(name).and_then(|rest| rest.strip_suffix(dash));
                before.or_else(|| title.strip_prefix(name)?.strip_prefix(dash))
            };
            [" - ", " | ", " – "].into_iter().find_map(beside)
        };
        self.titles.iter().chain([&site_name(self.id)]).find_map(without).unwrap_or(title)
    }
}
