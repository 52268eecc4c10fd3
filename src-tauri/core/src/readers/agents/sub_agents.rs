//! The chats of agents that another agent started. They are only counted, unless they are wanted.

use crate::NoticeKind;
use crate::readers::kit::{Context, Draft, Head};

/// Whether a sub-agent's own log becomes a conversation. One that was given by name always does.
pub(super) fn are_wanted(context: &Context<'_>) -> bool {
    context.wanted.sub_agents || !context.file.in_container
}

/// Whether the chat of a log is left out as a sub-agent's. It is then counted. One that was given by name stands alone,
/// without a parent.
pub(super) fn skips_log(head: &mut Head, context: &mut Context<'_>) -> bool {
    if !context.file.in_container {
        head.parent = None;
    }
    skips(head.parent.is_some(), context)
}

/// Hands over the chat of a log, unless it [is left out](skips_log).
pub(super) fn emit_log(mut draft: Draft, context: &mut Context<'_>) {
    if !skips_log(&mut draft.head, context) {
        context.emit(draft);
    }
}

/// Whether a chat is left out as a sub-agent's, where one file holds many chats. It is then counted. To give such a
/// file by name does not ask for its sub-agents.
pub(super) fn skips(is_sub_agent: bool, context: &mut Context<'_>) -> bool {
    let skips = is_sub_agent && !context.wanted.sub_agents;
    context.notices.add(NoticeKind::SubAgents, usize::from(skips));
    skips
}

/// The id of a sub-agent whose log bears its parent's id, with which it would otherwise be merged.
pub(super) fn id(parent: &str, agent: &str) -> String {
    format!("{parent}:{agent}")
}
