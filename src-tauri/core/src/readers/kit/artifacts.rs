//! Artifacts that change. Each version after the first is stored as an edit of the one before.

use std::collections::HashMap;
use std::sync::Arc;

use super::Draft;
use crate::markdown;
use crate::model::{Artifact, Edit, Part};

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
        let (at, old, new) = difference(before, &after);
        let (id, title, language) = heading.owned();
        draft.part(Part::Edit(Edit { id, title, language, at, old: old.to_owned(), new: new.to_owned() }.into()));
        *before = (*after).into();
    }
}

impl Heading<'_> {
    fn owned(&self) -> (String, String, String) {
        (self.id.to_owned(), markdown::one_line(self.title), self.language.to_owned())
    }
}

/// Where two texts start to differ, and what each has from there until they agree again. The stretch is widened to
/// whole words, so that it can be read and searched for.
fn difference<'a>(before: &'a str, after: &'a str) -> (usize, &'a str, &'a str) {
    let same_start = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
    let at = before[..before.floor_char_boundary(same_start)].trim_end_matches(char::is_alphanumeric).len();
    let (old, new) = (&before[at..], &after[at..]);
    let same_end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
    let kept = old[old.ceil_char_boundary(old.len() - same_end)..].trim_start_matches(char::is_alphanumeric).len();
    (at, &old[..old.len() - kept], &new[..new.len() - kept])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_edit_holds_only_the_words_that_changed() {
        assert_eq!(difference("A green kettle.", "A grey kettle."), (2, "green", "grey"));
    }

    proptest! {
        #![proptest_config(crate::properties::seeded(256))]

        #[test]
        fn an_edit_gives_the_later_text(before in "[aéè \n]{0,8}", after in "[aéè \n]{0,8}") {
            let (at, old, new) = difference(&before, &after);
            let mut text = before.clone();
            let edit = Edit { at, old: old.into(), new: new.into(), ..Edit::default() };
            prop_assert!(edit.apply(&mut text));
            prop_assert_eq!(text, after);
        }
    }
}
