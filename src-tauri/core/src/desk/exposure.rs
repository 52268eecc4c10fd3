//! What a save would give away, for the window to show before it.

use std::ops::ControlFlow;

use serde::Serialize;

use crate::model::{Part, Tree};
use crate::pipeline::reading::Outbox;
use crate::readers::kit::Wanted;
use crate::{Chats, Format, NoticeKind, Redaction};

/// What the chosen chats hold that their owner may not want to pass on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Exposure {
    pub chats: usize,
    pub messages: usize,
    /// Those whose text the chats have.
    pub uploads: usize,
    pub secrets: usize,
    pub chats_with_secrets: usize,
    pub private_messages: usize,
    pub unticked_messages: usize,
    /// The chats that have an address on the web.
    pub addresses: usize,
}

impl Chats {
    /// What a save in `format` could give away, apart from what the choice redacts.
    #[doc(hidden)]
    pub fn exposure(&self, format: Option<Format>) -> Exposure {
        let view = format.map_or(self.options.view(), |format| format.reach(self.options.view()));
        let choice = &self.choice;
        let look = |tree: Tree, outbox: &mut Outbox<'_, Exposure>| {
            let mut tree = tree.with_changes_made();
            // A choice notes them by itself only if it redacts them.
            if !choice.redaction.secrets {
                choice.note_unshown_secrets(&mut tree);
            }
            let private_messages = tree.private_turns_in(view);
            let tree = choice.edited(tree, view);
            let count = |tree: &Tree, kind| tree.notices.iter().find(|it| it.kind == kind).map_or(0, |it| it.count);
            let mut tree = choice.shown(tree, view).unwrap_or_default();
            tree.notices.remove(NoticeKind::Redacted);
            Redaction::of_secrets().apply(&mut tree);
            let parts = tree.nodes.iter().flat_map(|node| &node.parts);
            let uploads =
                parts.filter(|part| matches!(part, Part::Attachment { text, .. } if !text.is_empty())).count();
            let (messages, secrets) =
                (tree.shown_turns(tree.current, view.tools).count(), count(&tree, NoticeKind::Redacted));
            let [chats, chats_with_secrets, addresses] =
                [messages > 0, secrets > 0, !tree.head.url.is_empty()].map(usize::from);
            outbox.push(
                Exposure {
                    chats,
                    messages,
                    uploads,
                    secrets,
                    chats_with_secrets,
                    private_messages,
                    addresses,
                    unticked_messages: 0,
                },
                0,
            );
        };
        let mut all = Exposure::default();
        self.each(Wanted::EVERYTHING, &look, |one| {
            all.chats += one.chats;
            all.messages += one.messages;
            all.uploads += one.uploads;
            all.secrets += one.secrets;
            all.chats_with_secrets += one.chats_with_secrets;
            all.private_messages += one.private_messages;
            all.addresses += one.addresses;
            ControlFlow::Continue(())
        });
        all
    }
}
