//! A source as services list it beside an answer.

use serde::Deserialize;

use super::json::Label;
use crate::markdown::citations::Citation;

/// A page that a search found, under the names that services give its title and its address.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Page<'a> {
    #[serde(borrow)]
    title: Label<'a>,
    name: Label<'a>,
    display_text: Label<'a>,
    url: Label<'a>,
    link: Label<'a>,
    /// What markers call it, where that is not its place in the list.
    pub id: Label<'a>,
    pub cite_index: Label<'a>,
}

impl Page<'_> {
    pub fn citation(&self) -> Option<Citation<'_>> {
        let title = self.title.get().or(self.name.get()).unwrap_or(&self.display_text);
        Citation::new(title, self.url.get().unwrap_or(&self.link))
    }
}
