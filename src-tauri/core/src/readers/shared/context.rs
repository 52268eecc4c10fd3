//! Where a reader leaves what it found in one record or file.

use super::Draft;
use crate::input::Source;
use crate::{Branches, Conversation, Error, NoticeKind, Notices};

pub(crate) struct Context<'a> {
    pub(super) source: &'a Source,
    pub(super) branches: Branches,
    pub conversations: Vec<Conversation>,
    /// About the file, not about one of its conversations.
    pub notices: Notices,
    /// Damage that cost only a part of the file.
    pub errors: Vec<Error>,
}

impl<'a> Context<'a> {
    pub fn new(source: &'a Source, branches: Branches) -> Self {
        Self { source, branches, conversations: Vec::new(), notices: Notices::default(), errors: Vec::new() }
    }

    /// The file's own name. A paste or a pipe has none.
    pub fn file_name(&self) -> Option<&'a str> {
        self.source.file.has_file_name().then(|| self.source.file.base_name())
    }

    /// Hands over a conversation. One without messages is counted instead.
    pub fn emit(&mut self, draft: Draft) {
        let conversation = draft.finish(self.source);
        if conversation.messages.is_empty() {
            self.notices.merge(&conversation.notices);
            self.notices.add(NoticeKind::EmptyConversations, 1);
        } else {
            self.conversations.push(conversation);
        }
    }
}
