//! Artifacts that change. Each version after the first is stored as an edit of the one before.

use std::collections::HashMap;
use std::sync::Arc;

use crate::markdown;
use crate::model::{Artifact, Edit, Part};
use crate::readers::kit::Draft;

/// Stands in for a missing id. The empty one is that of documents that never change, which an edit must not reach.
const UNNAMED: &str = "~";

/// The last version of each artifact on one branch, by its id. A clone, for another branch, shares the texts.
#[derive(Clone, Default)]
pub(crate) struct Artifacts(HashMap<String, Arc<str>>);

/// What an artifact is called.
pub(crate) struct Heading<'a> {
    pub id: &'a str,
    pub title: &'a str,
    /// `markdown` for a document.
    pub language: &'a str,
}

impl Artifacts {
    /// An artifact that is new, or was written anew.
    pub fn write(&mut self, heading: &Heading<'_>, text: &str, draft: &mut Draft) {
        let text = markdown::unix_lines(text).into_owned();
        self.0.insert(heading.id.to_owned(), text.as_str().into());
        let (id, title, language) = heading.owned();
        draft.part(Part::Artifact(Artifact { id, title, language, text }.into()));
    }

    /// An artifact whose whole text is `text` after a change.
    pub fn change(&mut self, heading: &Heading<'_>, text: &str, draft: &mut Draft) {
        let Some(before) = self.0.get_mut(heading.id) else { return self.write(heading, text, draft) };
        let after = markdown::unix_lines(text);
        let (at, old, new) = Edit::difference(before, &after);
        let (id, title, language) = heading.owned();
        draft.part(Part::Edit(Edit { id, title, language, at, old: old.to_owned(), new: new.to_owned() }.into()));
        *before = (*after).into();
    }
}

impl Heading<'_> {
    fn owned(&self) -> (String, String, String) {
        let id = if self.id.is_empty() { UNNAMED } else { self.id };
        (id.to_owned(), markdown::one_line(self.title), self.language.to_owned())
    }
}
