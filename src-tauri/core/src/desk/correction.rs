//! What a person asks to have changed in the chat that is shown.

use serde::Deserialize;

use super::{Shown, Spot};
use crate::model::{Change, Phrase};

/// `index`, `first` and `last` count the turns of the branch that is shown, from 0.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Correction {
    Describe { title: String, site: String, url: String },
    Tick { first: usize, last: usize, ticked: bool },
    Private { first: usize, last: usize, private: bool },
    Bookmark { index: usize, block: Option<usize>, bookmarked: bool },
    SwitchRoles { first: usize, last: usize },
    Join { index: usize },
    Cut { at: Spot },
    PutBack { at: Spot, text: String },
    RestorePreamble,
    RedactSecrets,
    RedactText { text: String },
}

impl Correction {
    pub(super) fn names_place(&self) -> bool {
        !matches!(self, Self::Describe { .. } | Self::RedactSecrets | Self::RedactText { .. })
    }
}

impl Shown {
    /// The same with its messages named by key. `None` if the branch has no such place, or a message would be blank.
    pub(super) fn change(&self, correction: Correction) -> Option<Change> {
        let key = |node| self.edited.key(node);
        let keys = |first: usize, last: usize| -> Option<Vec<_>> {
            self.turns.get(first..=last)?.iter().flat_map(|turn| &turn.nodes).map(|node| key(*node)).collect()
        };
        let change = match correction {
            Correction::Describe { title, site, url } => Change::Describe { title, site, url },
            Correction::Tick { first, last, ticked } => Change::Tick { messages: keys(first, last)?, ticked },
            Correction::Private { first, last, private } => Change::Private { messages: keys(first, last)?, private },
            Correction::Bookmark { index, block, bookmarked } => {
                Change::Bookmark { message: keys(index, index)?.into_iter().next()?, block, bookmarked }
            }
            Correction::SwitchRoles { first, last } => Change::SwitchRoles { messages: keys(first, last)? },
            Correction::Join { index } => Change::Join { message: keys(index, index)?.into_iter().next()? },
            Correction::Cut { at } => Change::Cut { message: key(at.node)?, part: at.part, line: at.line },
            Correction::PutBack { at, text } => {
                Change::PutBack { message: key(at.node)?, part: at.part, line: at.line, text }
            }
            Correction::RestorePreamble => Change::RestorePreamble,
            Correction::RedactSecrets => Change::RedactSecrets,
            Correction::RedactText { text } => Change::RedactPhrase { phrase: Phrase::new(&text)? },
        };
        self.edited.clone().apply(&change).map(|()| change)
    }
}
