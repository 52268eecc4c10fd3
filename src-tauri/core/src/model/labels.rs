//! Labels that a person names for a text.

use serde::{Deserialize, Serialize};

use super::Role;
use crate::markdown;

/// How the lines begin that start a turn in a text. A number in a label stands for any number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Labels {
    /// Such as `Ann:`.
    pub user: Vec<String>,
    /// Such as `Marvin:`.
    pub assistant: Vec<String>,
}

impl Labels {
    /// Whether none is named, so that they are guessed.
    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    /// These, and the earlier ones that these do not name anew.
    pub(crate) fn added_to(&self, earlier: &Self) -> Self {
        let is_named = |label: &&String| self.user.contains(label) || self.assistant.contains(label);
        let joined =
            |old: &[String], new: &[String]| old.iter().filter(|it| !is_named(it)).chain(new).cloned().collect();
        Self { user: joined(&earlier.user, &self.user), assistant: joined(&earlier.assistant, &self.assistant) }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (Role, &str)> {
        let sides = [(Role::User, &self.user), (Role::Assistant, &self.assistant)];
        let all = sides.into_iter().flat_map(|(role, labels)| labels.iter().map(move |label| (role, label.as_str())));
        all.filter(|(_, label)| !markdown::is_blank(label))
    }
}
