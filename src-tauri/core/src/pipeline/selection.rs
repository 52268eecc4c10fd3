//! Which conversations, messages and segment types go on to a writer.

use std::ops::RangeInclusive;

use chrono::NaiveDate;

use crate::markdown::segments::{self, Piece};
use crate::{Conversation, Message, Role, Search, SegmentType, markdown};

/// Chooses conversations. The default takes all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Only those with this in the title or a message.
    pub search: Option<Search>,
    /// Only those with one of these ids, unless it is empty.
    pub ids: Vec<String>,
    /// Only those of this site.
    pub site: Option<String>,
    /// Only those begun on or after this day, in UTC.
    pub since: Option<NaiveDate>,
    /// Only those begun on or before this day, in UTC.
    pub until: Option<NaiveDate>,
}

impl Filter {
    /// Whether the conversation is chosen. One without a date fails every test of dates.
    pub fn accepts(&self, conversation: &Conversation) -> bool {
        self.accepts_with(conversation, &conversation.messages)
    }

    /// The same, for a conversation whose messages are kept apart from it.
    #[doc(hidden)]
    pub fn accepts_with<'a>(&self, head: &Conversation, messages: impl IntoIterator<Item = &'a Message>) -> bool {
        self.accepts_head(head)
            && self.search.as_ref().is_none_or(|search| {
                search.is_in(&head.title) || messages.into_iter().any(|message| search.is_in(&message.content))
            })
    }

    /// Whether it passes every test that needs no message.
    pub(crate) fn accepts_head(&self, head: &Conversation) -> bool {
        let day = head.created_at.map(|time| time.date_naive());
        (self.ids.is_empty() || head.id.as_ref().is_some_and(|id| self.ids.contains(id)))
            && self.site.as_ref().is_none_or(|site| *site == head.site)
            && self.since.is_none_or(|since| day.is_some_and(|day| day >= since))
            && self.until.is_none_or(|until| day.is_some_and(|day| day <= until))
    }

    pub(crate) fn needs_messages(&self) -> bool {
        self.search.is_some()
    }
}

/// Chooses within a conversation. The default keeps everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// The segment types to leave out.
    pub dropped: Vec<SegmentType>,
    /// Only the messages of this role.
    pub role: Option<Role>,
    /// Only the messages at these indexes, counted before anything is dropped.
    pub messages: Option<Vec<RangeInclusive<usize>>>,
}

impl Selection {
    /// What is kept of a conversation, if anything.
    pub fn apply(&self, mut conversation: Conversation) -> Option<Conversation> {
        let messages = std::mem::take(&mut conversation.messages).into_iter().enumerate();
        conversation.messages = messages.filter_map(|(index, message)| self.keep(index, message)).collect();
        (!conversation.messages.is_empty()).then_some(conversation)
    }

    pub(crate) fn keeps_everything(&self) -> bool {
        self.dropped.is_empty() && self.role.is_none() && self.messages.is_none()
    }

    fn keep(&self, index: usize, mut message: Message) -> Option<Message> {
        let listed = self.messages.as_ref().is_none_or(|ranges| ranges.iter().any(|range| range.contains(&index)));
        if !listed || self.role.is_some_and(|role| role != message.role) {
            return None;
        }
        // Text that becomes a neighbour of other text can turn into a table or a fence, so look again.
        const MOST_ROUNDS: usize = 4;
        for _ in 0..MOST_ROUNDS {
            let Some(rebuilt) = self.without_dropped(&message) else { break };
            if rebuilt.is_empty() {
                return None;
            }
            message.content = rebuilt;
        }
        Some(message)
    }

    /// `None` if there is nothing to drop.
    fn without_dropped(&self, message: &Message) -> Option<String> {
        if self.dropped.is_empty() {
            return None;
        }
        let pieces = message.pieces();
        let is_dropped = |piece: &Piece<'_>| self.dropped.contains(&piece.segment.kind());
        if !pieces.iter().any(is_dropped) {
            return None;
        }
        let mut parts = Vec::new();
        for neighbours in pieces.split(is_dropped) {
            match as_written(neighbours, message) {
                Some(source) => parts.push(source),
                None => parts.extend(neighbours.iter().map(|piece| standing_alone(piece, &message.content))),
            }
        }
        Some(parts.join("\n\n"))
    }
}

/// The source of some neighbours, with their lists and links, if it gives the same segments by itself.
fn as_written(neighbours: &[Piece<'_>], message: &Message) -> Option<String> {
    let source = &message.content[neighbours.first()?.source.start..neighbours.last()?.source.end];
    let source = markdown::closed(source.trim_end());
    let again = segments::split(&source, message.role == Role::Assistant);
    let is_same = again.iter().map(|piece| &piece.segment).eq(neighbours.iter().map(|piece| &piece.segment));
    is_same.then(|| source.to_string())
}

/// A block at the margin keeps its source, with its alignment or info string. Others leave their list or quote.
fn standing_alone(piece: &Piece<'_>, content: &str) -> String {
    let source = &content[piece.source.clone()];
    let at_margin = piece.source.start == 0 || content[..piece.source.start].ends_with('\n');
    match piece.segment.kind() {
        SegmentType::Code | SegmentType::Table if at_margin && source.starts_with(['`', '~', '|']) => {
            markdown::closed(source.trim_end()).into_owned()
        }
        SegmentType::Text => markdown::closed(source).into_owned(),
        _ => piece.segment.to_markdown(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dropping(dropped: &[SegmentType], content: &str) -> Option<String> {
        let selection = Selection { dropped: dropped.to_vec(), ..Selection::default() };
        selection.keep(0, Message::new(Role::Assistant, content)).map(|message| message.content)
    }

    #[test]
    fn a_message_that_loses_nothing_keeps_its_bytes() {
        let content = "1. Run:\n\n   ~~~sh  \n   ls\n   ~~~\n\n\n\nDone.";
        assert_eq!(dropping(&[SegmentType::Image], content).unwrap(), content);
    }

    #[test]
    fn kept_blocks_leave_their_list() {
        let content = "1. Run:\n\n    ```sh\n    ls\n    ```\n\n| a |\n|--:|\n| 1 |";
        assert_eq!(dropping(&[SegmentType::Text], content).unwrap(), "```sh\nls\n```\n\n| a |\n|--:|\n| 1 |");
    }

    #[test]
    fn neighbours_that_stay_keep_their_source() {
        let kept = "1. Run:\n\n    ```sh\n    ls\n    ```\n\n    Then see [![a](a.png)](https://e.org) here.";
        assert_eq!(dropping(&[SegmentType::Thinking], &format!("> **Thinking**\n>\n> Hm.\n\n{kept}")).unwrap(), kept);
    }

    #[test]
    fn an_image_outlives_its_reference() {
        assert_eq!(dropping(&[SegmentType::Text], "![a][m]\n\n[m]: map.png").unwrap(), "![a](map.png)");
    }

    #[test]
    fn an_emptied_message_goes() {
        assert_eq!(dropping(&[SegmentType::Code], "```\nx\n```"), None);
    }

    #[test]
    fn a_search_ignores_case_and_line_breaks_and_is_no_pattern() {
        assert!(Search::new("dag,  ZOË").unwrap().is_in("Dag,\nZoë."));
        assert!(!Search::new("a.c").unwrap().is_in("abc"));
        assert!(Search::new("  ").is_none());
    }
}
