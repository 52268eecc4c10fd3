//! A secret that is known by its name in one place may stand bare in another, so a chat's secrets are noted first.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use super::Redaction;
use crate::locks::lock;
use crate::model::{Part, Tree};
use crate::secrets;

/// A secret of such a length is looked for in the rest of its chat.
const REPEATED_SECRET_BYTES: Range<usize> = 8..400;

impl Redaction {
    /// The same for a piece of this chat that is redacted by itself.
    pub(crate) fn within(self, chat: &Tree) -> Self {
        let known_secrets = if self.secrets { pattern_of(chat.secrets_in(|_, _| true)) } else { None };
        Self { known_secrets, ..self }
    }

    /// The same, noting the secrets that it finds in a tree.
    pub(super) fn noting_secrets_of(&self, tree: &Tree) -> Self {
        let inserted_secrets = if self.secrets { inserted_secrets(tree) } else { BTreeSet::new() };
        let noting = Self { noted_secrets: Some(Arc::default()), inserted_secrets, ..self.clone() };
        noting.inserted_secrets.iter().for_each(|secret| noting.note_secret(secret));
        noting
    }

    /// Notes a secret if it has a digit. A weak password such as `postgres` is also an ordinary word, and is
    /// redacted only where it is given as a password.
    pub(super) fn note_secret(&self, secret: &str) {
        if let Some(noted) = &self.noted_secrets
            && REPEATED_SECRET_BYTES.contains(&secret.len())
            && secret.contains(char::is_numeric)
        {
            lock(noted).insert(secret.to_owned());
        }
    }

    pub(super) fn take_noted(self) -> BTreeSet<String> {
        self.noted_secrets.map(|noted| std::mem::take(&mut *lock(&noted))).unwrap_or_default()
    }
}

impl Tree {
    /// Notes the secrets in parts that may be taken out before it is redacted. `may_go` gets a message's index.
    pub(crate) fn note_secrets_in(&mut self, may_go: impl Fn(usize, &Part) -> bool) {
        let mut secrets = self.secrets_in(may_go);
        self.secrets_in_unshown_parts.append(&mut secrets);
    }

    pub(crate) fn secrets_in(&self, is_wanted: impl Fn(usize, &Part) -> bool) -> BTreeSet<String> {
        let finder = Redaction::of_secrets().noting_secrets_of(self);
        for (index, node) in self.nodes.iter().enumerate() {
            node.parts.iter().filter(|part| is_wanted(index, part)).for_each(|part| _ = finder.part(&mut part.clone()));
        }
        finder.take_noted()
    }
}

/// `None` if there are none. Of two secrets that start alike, the longer is tried first.
pub(super) fn pattern_of(secrets: BTreeSet<String>) -> Option<Regex> {
    let alternatives = Vec::from_iter(secrets.iter().rev().map(|secret| regex::escape(secret)));
    alternatives.first()?;
    // Within the usual limit, a chat with very many secrets would get no pattern, and keep their repeats.
    RegexBuilder::new(&alternatives.join("|")).size_limit(usize::MAX).build().ok()
}

pub(super) fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

/// The secrets in the lines that edits have changed. Only its file shows that the bare `hunter2` which takes the place of
/// the `TODO` in `PASSWORD=TODO` is one.
fn inserted_secrets(tree: &Tree) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    tree.each_edited_passage(|passage, changed| {
        for secret in secrets::secrets(passage) {
            let within = passage.get(secret.start.max(changed.start)..secret.end.min(changed.end)).unwrap_or("");
            found.extend(within.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned));
        }
    });
    found
}
