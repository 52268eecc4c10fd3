//! The typed parts of a message in the tree.

use serde::{Deserialize, Serialize};

/// One part of a message. All text has LF line ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Part {
    /// Markdown, never blank.
    Text(String),
    /// Reasoning as Markdown, never blank.
    Thinking(String),
    /// Code that the source keeps apart from the text, such as Python that ran.
    Code {
        /// Empty if none is stated.
        language: String,
        /// Never blank.
        text: String,
    },
    /// An upload.
    Attachment {
        /// Empty if the source has none.
        name: String,
        /// Empty unless the export has the upload's text.
        text: String,
    },
    /// An image.
    Picture {
        /// Plain text.
        alt: String,
        /// An address, a `data:` URL or the export's pointer.
        url: String,
    },
    /// The whole of something that the assistant made.
    Artifact(Box<Artifact>),
    /// A change to an artifact.
    Edit(Box<Edit>),
    /// A tool call, with its result.
    Tool(Box<ToolCall>),
}

impl Part {
    pub(crate) fn is_tool(&self) -> bool {
        matches!(self, Self::Tool(_))
    }

    /// Whether anything of it shows where tool calls are left out.
    pub(crate) fn is_words(&self) -> bool {
        match self {
            Self::Tool(_) => false,
            Self::Text(text) => !text.is_empty(),
            Self::Artifact(artifact) => !artifact.title.is_empty() || !artifact.text.trim_start().is_empty(),
            _ => true,
        }
    }

    /// All its words, in pieces.
    pub(crate) fn texts(&self) -> [&str; 3] {
        match self {
            Self::Text(text) | Self::Thinking(text) | Self::Code { text, .. } => [text, "", ""],
            Self::Attachment { name, text } => [name, text, ""],
            Self::Picture { alt, .. } => [alt, "", ""],
            Self::Artifact(artifact) => [&artifact.title, &artifact.text, ""],
            Self::Edit(edit) => [&edit.new, "", ""],
            Self::Tool(call) => [&call.name, call.input.as_deref().unwrap_or(""), call.output.as_deref().unwrap_or("")],
        }
    }
}

/// A document, a canvas or a created file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Artifact {
    /// What later edits call it.
    pub id: String,
    /// Empty if it has none.
    pub title: String,
    /// `markdown` for a document. Empty if none is stated.
    pub language: String,
    /// Its content.
    pub text: String,
}

/// Replaces one stretch of an artifact, as that stands on this branch. Memory thus grows by the change alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    /// The artifact's id.
    pub id: String,
    /// The artifact's title after the change.
    pub title: String,
    /// The artifact's language after the change.
    pub language: String,
    /// Where `old` starts, in bytes of UTF-8.
    pub at: usize,
    /// The text that goes.
    pub old: String,
    /// The text that takes its place.
    pub new: String,
}

impl Edit {
    /// Where two texts start to differ, and what each has from there until they agree again. The stretch is widened to
    /// whole words, so that it can be read and searched for.
    pub(crate) fn difference<'a>(before: &'a str, after: &'a str) -> (usize, &'a str, &'a str) {
        let same_start = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
        let at = before[..before.floor_char_boundary(same_start)].trim_end_matches(char::is_alphanumeric).len();
        let (old, new) = (&before[at..], &after[at..]);
        let same_end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
        let kept = old[old.ceil_char_boundary(old.len() - same_end)..].trim_start_matches(char::is_alphanumeric).len();
        (at, &old[..old.len() - kept], &new[..new.len() - kept])
    }

    /// Makes the change, if `text` has the old stretch in its place.
    pub(crate) fn apply(&self, text: &mut String) -> bool {
        let fits = text.get(self.at..).is_some_and(|rest| rest.starts_with(&self.old));
        if fits {
            text.replace_range(self.at..self.at + self.old.len(), &self.new);
        }
        fits
    }
}

/// A call and its result. A source may hold only one of the two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ToolCall {
    /// The source's id for the call, or empty.
    pub id: String,
    /// The tool's name, or empty.
    pub name: String,
    /// The arguments as JSON. `None` if only the result is known.
    pub input: Option<String>,
    /// The result as text.
    pub output: Option<String>,
    /// Whether the source marks the result as a failure.
    pub is_error: bool,
}

impl ToolCall {
    /// A call and its result count as one message each.
    pub(crate) fn message_count(&self) -> usize {
        usize::from(self.input.is_some()) + usize::from(self.output.is_some())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_edit_holds_only_the_words_that_changed() {
        assert_eq!(Edit::difference("A green kettle.", "A grey kettle."), (2, "green", "grey"));
    }

    proptest! {
        #![proptest_config(crate::properties::seeded(256))]

        #[test]
        fn an_edit_gives_the_later_text(before in "[aéè \n]{0,8}", after in "[aéè \n]{0,8}") {
            let (at, old, new) = Edit::difference(&before, &after);
            let mut text = before.clone();
            let edit = Edit { at, old: old.into(), new: new.into(), ..Edit::default() };
            prop_assert!(edit.apply(&mut text));
            prop_assert_eq!(text, after);
        }
    }
}
