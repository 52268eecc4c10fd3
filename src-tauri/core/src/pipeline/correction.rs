//! What a person can mend where the input does not settle it.

use serde::Deserialize;

use crate::{Conversation, Message, Role, markdown};

/// A change to a conversation. Indexes and lines count from 0.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Correction {
    /// Sets the title, the site and the address.
    Describe { title: String, site: String, url: String },
    /// Gives the message at `index` the other role.
    SwitchRole { index: usize },
    /// Joins the message at `index` to the one before.
    Merge { index: usize },
    /// Starts a message of the other role at `line` of the message at `index`.
    Split { index: usize, line: usize },
    /// Makes the text before the first label the first message.
    RestorePreamble,
}

fn other(role: Role) -> Role {
    if role == Role::User { Role::Assistant } else { Role::User }
}

impl Correction {
    /// The corrected conversation. `None` if it has no such place, or a message would be blank.
    pub fn apply(&self, mut conversation: Conversation) -> Option<Conversation> {
        let messages = &mut conversation.messages;
        match *self {
            Self::Describe { ref title, ref site, ref url } => {
                [conversation.title, conversation.site, conversation.url] =
                    [title, site, url].map(|text| text.trim().to_owned());
            }
            Self::SwitchRole { index } => {
                let message = messages.get_mut(index)?;
                (message.role, message.model) = (other(message.role), None);
            }
            Self::Merge { index } => {
                let [first, second] = messages.get_mut(index.checked_sub(1)?..=index)? else { return None };
                first.content = format!("{}\n\n{}", markdown::closed(&first.content), second.content);
                messages.remove(index);
            }
            Self::Split { index, line } => {
                let message = messages.get_mut(index)?;
                let at = message.content.split_inclusive('\n').take(line).map(str::len).sum();
                let [before, after] = <[&str; 2]>::from(message.content.split_at(at)).map(markdown::trim);
                if before.is_empty() || after.is_empty() {
                    return None;
                }
                let second = Message::new(other(message.role), after);
                message.content = before.to_owned();
                messages.insert(index + 1, second);
            }
            Self::RestorePreamble => {
                let preamble = conversation.preamble.take().filter(|text| !markdown::is_blank(text))?;
                messages.insert(0, Message::new(other(messages.first()?.role), markdown::trim(&preamble)));
                conversation.notices.remove(crate::NoticeKind::Preamble);
            }
        }
        Some(conversation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corrected(correction: Correction) -> Option<Vec<String>> {
        let messages = vec![Message::new(Role::User, "Why?\n\nBecause:\n```\nx"), Message::new(Role::Assistant, "So.")];
        let conversation = Conversation { messages, preamble: Some("Hello.".into()), ..Conversation::default() };
        let messages = correction.apply(conversation)?.messages;
        Some(messages.iter().map(|message| format!("{}: {}", message.role.as_str(), message.content)).collect())
    }

    #[test]
    fn a_split_gives_the_rest_to_the_other_speaker() {
        let messages = corrected(Correction::Split { index: 0, line: 1 }).unwrap();
        assert_eq!(messages, ["user: Why?", "assistant: Because:\n```\nx", "assistant: So."]);
    }

    #[test]
    fn a_merge_closes_an_open_fence() {
        assert_eq!(corrected(Correction::Merge { index: 1 }).unwrap(), ["user: Why?\n\nBecause:\n```\nx\n```\n\nSo."]);
    }

    #[test]
    fn the_preamble_comes_back_first() {
        assert_eq!(corrected(Correction::RestorePreamble).unwrap()[0], "assistant: Hello.");
    }

    #[test]
    fn no_correction_leaves_a_blank_message_or_reaches_outside() {
        assert_eq!(corrected(Correction::Split { index: 0, line: 0 }), None);
        assert_eq!(corrected(Correction::Split { index: 1, line: 9 }), None);
        assert_eq!(corrected(Correction::Merge { index: 0 }), None);
        assert_eq!(corrected(Correction::Merge { index: 2 }), None);
        assert_eq!(corrected(Correction::SwitchRole { index: 2 }), None);
    }
}
