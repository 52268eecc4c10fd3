//! All that is known of one site.

use super::page::{Layout, ReadData};

pub(crate) struct Site {
    pub id: &'static str,
    /// The assistant's heading in AI Chat Clipper's files.
    pub label: &'static str,
    /// Where its chats are, in the form of [`address::matches`](super::address::matches).
    pub(super) addresses: &'static [&'static str],
    /// Page titles that name only the site. A final `*` stands for a slogan.
    pub(super) titles: &'static [&'static str],
    /// The forms that its pages have had. One that finds no prompt gives way to the next.
    pub(super) layouts: &'static [Layout],
    /// Reads a page that holds its chat as data.
    pub(super) read_data: Option<ReadData>,
}

impl Site {
    /// A site whose pages, if it has any, are read by their shape.
    pub(super) const fn new(id: &'static str, label: &'static str, addresses: &'static [&'static str]) -> Self {
        Self { id, label, addresses, titles: &[], layouts: &[], read_data: None }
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
        self.titles.iter().chain([&self.label]).find_map(without).unwrap_or(title)
    }
}
