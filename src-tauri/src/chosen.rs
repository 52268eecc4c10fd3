//! Translates what the page chose for a save or a copy into the core's terms.

use std::path::PathBuf;

use chatsift_core::programs::{Desk, Failure, Scope, unknown_field};
use chatsift_core::{Branches, Chats, Destination, Error, Format, WriteOptions, file_stem};

use crate::wire::Choices;

const USUAL_NAME: &str = "{date} {title}";

pub struct Chosen {
    pub scope: Scope,
    pub chats: Chats,
    pub options: WriteOptions,
}

impl Chosen {
    pub fn new(desk: &Desk, scope: Scope, choices: &Choices) -> Result<Self, Failure> {
        let (settings, mut chats) = (&choices.settings, desk.pick(&scope, choices.tools)?);
        let is_ticked = matches!(scope, Scope::Ticked { .. });
        let is_whole = is_ticked || matches!(scope, Scope::Conversation { .. });
        if is_ticked && settings.all_branches {
            chats.options.branches = Branches::All;
        }
        let choice = &mut chats.choice;
        choice.selection.dropped.clone_from(&choices.dropped);
        choice.selection.languages.clone_from(&choices.code_languages);
        choice.selection.role = if is_whole { choices.role } else { None };
        choice.redaction = choices.redaction();
        (choice.with_private, choice.with_uploads, choice.with_secrets) =
            (choices.with_private, choices.with_uploads, choices.with_secrets);

        let mut options = WriteOptions::default();
        (options.details, options.images, options.no_source) = (settings.details, settings.images, settings.no_source);
        options.combine = (is_ticked && settings.combine) || matches!(scope, Scope::Bookmarks { .. });
        let name = Some(settings.name.trim()).filter(|name| !name.is_empty() && unknown_field(name).is_none());
        options.name = Some(name.unwrap_or(USUAL_NAME).to_owned());
        Ok(Self { scope, chats, options })
    }

    /// Holds back secrets and uploads, as a document does.
    #[must_use]
    pub fn for_others(mut self) -> Self {
        self.chats.choice = self.chats.choice.for_others();
        self
    }

    pub fn may_be_several(&self) -> bool {
        self.scope.keys().len() > 1 || self.chats.options.branches == Branches::All
    }

    /// Whether a format gives a file for each of several chats, branches or segments.
    pub fn needs_folder(&self, format: Format) -> bool {
        let is_one_file = format.holds_many() || (self.options.combine && format.is_document());
        format.needs_folder() || (self.may_be_several() && !is_one_file)
    }

    /// Ticked chats refresh their folder, so that saving them again makes no second copies.
    pub fn folder(&mut self, path: PathBuf, replace: bool) -> Destination {
        self.options.update = matches!(self.scope, Scope::Ticked { .. });
        Destination::Folder { path, replace }
    }

    /// The file's name without an extension. An untitled chat is named by the first words that are saved, so that the
    /// name gives away nothing that was left out or redacted.
    pub fn stem(&self) -> Result<String, Error> {
        let first = file_stem(&self.chats.first()?);
        Ok(match &self.scope {
            Scope::Bookmarks { .. } => "bookmarks".to_owned(),
            Scope::Ticked { keys } if keys.len() > 1 => "conversations".to_owned(),
            Scope::Message { index, .. } => format!("{first} {}", index + 1),
            _ => first,
        })
    }
}
