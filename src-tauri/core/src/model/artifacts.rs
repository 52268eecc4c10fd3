//! Rewrites the artifacts of a tree. An edit holds only a change, which may be half a word, and its place in the
//! whole. So each version is rewritten whole, and the edit that leads to it is made anew.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Edit, Part, Tree};

#[derive(Default)]
struct Version {
    original: String,
    /// What the rewritten parts give up to here.
    rewritten: String,
}

impl Tree {
    /// `rewrite` gets the index of a message, and the language and the text of an artifact as that message leaves it.
    /// It gives the new text, or `None` if the message will be taken out. An edit that does not fit its artifact is
    /// rewritten by itself.
    pub(crate) fn rewrite_artifacts(&mut self, mut rewrite: impl FnMut(usize, &str, &str) -> Option<String>) {
        let mut parts = self.nodes.iter().flat_map(|node| &node.parts);
        if !parts.any(|part| matches!(part, Part::Artifact(_) | Part::Edit(_))) {
            return;
        }
        let mut versions_after: Vec<Arc<HashMap<String, Arc<Version>>>> = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter_mut().enumerate() {
            let mut versions = node.parent.map(|parent| versions_after[parent].clone()).unwrap_or_default();
            for part in &mut node.parts {
                let (id, version) = match part {
                    Part::Artifact(artifact) => {
                        let original = std::mem::take(&mut artifact.text);
                        let before = || versions.get(&artifact.id).map(|before| before.rewritten.clone());
                        artifact.text =
                            rewrite(index, &artifact.language, &original).or_else(before).unwrap_or_default();
                        (&artifact.id, Version { original, rewritten: artifact.text.clone() })
                    }
                    Part::Edit(edit) => {
                        let before = versions.get(&edit.id).cloned().unwrap_or_default();
                        let Some(version) =
                            rewrite_edit(edit, &before, |language, text| rewrite(index, language, text))
                        else {
                            continue;
                        };
                        (&edit.id, version)
                    }
                    _ => continue,
                };
                Arc::make_mut(&mut versions).insert(id.clone(), version.into());
            }
            versions_after.push(versions);
        }
    }
}

/// The artifact after the edit. `None` if the edit does not fit.
fn rewrite_edit(
    edit: &mut Edit,
    before: &Version,
    mut rewrite: impl FnMut(&str, &str) -> Option<String>,
) -> Option<Version> {
    let mut original = before.original.clone();
    if !edit.apply(&mut original) {
        for text in [&mut edit.old, &mut edit.new] {
            *text = rewrite("", text).unwrap_or_default();
        }
        return None;
    }
    let rewritten = rewrite(&edit.language, &original).unwrap_or_else(|| before.rewritten.clone());
    if before.rewritten != before.original || rewritten != original {
        let (at, old, new) = Edit::difference(&before.rewritten, &rewritten);
        (edit.at, edit.old, edit.new) = (at, old.to_owned(), new.to_owned());
    }
    Some(Version { original, rewritten })
}
