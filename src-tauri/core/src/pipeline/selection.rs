//! Which messages and segment types go on to a writer.

use std::ops::RangeInclusive;

use crate::markdown::languages;
use crate::markdown::segments::{self, Piece};
use crate::model::{Part, Tree};
use crate::{Conversation, Message, Role, Segment, SegmentType, markdown};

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
    /// Only code in one of these languages, unless it is empty. A conversation without such code is left out whole.
    pub languages: Vec<String>,
}

impl Selection {
    /// What is kept of a conversation, if anything.
    pub fn apply(&self, mut conversation: Conversation) -> Option<Conversation> {
        let messages = std::mem::take(&mut conversation.messages).into_iter().enumerate();
        conversation.messages = messages.filter_map(|(index, message)| self.keep(index, message)).collect();
        self.is_enough(&conversation.messages).then_some(conversation)
    }

    /// The same for a [flattened](Tree::flattened) branch. Tool calls go with their reply.
    pub(crate) fn apply_to_flat(&self, mut flat: Tree) -> Option<Tree> {
        let mut kept = Vec::new();
        let indexes = flat.message_indexes();
        for (node, index) in flat.nodes.iter_mut().zip(indexes) {
            let (Some(role), Some(index)) = (node.speaker.role(), index) else { continue };
            node.parts = Vec::from_iter(node.parts.pop().and_then(|part| match part {
                Part::Text(text) => {
                    kept.push(self.keep(index, Message::new(role, text))?);
                    kept.last().map(|message| Part::Text(message.content.clone()))
                }
                call => self.lists(index, role).then_some(call),
            }));
        }
        self.is_enough(&kept).then_some(flat)
    }

    fn is_enough(&self, kept: &[Message]) -> bool {
        let has_code = || kept.iter().flat_map(Message::segments).any(|segment| segment.kind() == SegmentType::Code);
        !kept.is_empty() && (self.languages.is_empty() || has_code())
    }

    fn lists(&self, index: usize, role: Role) -> bool {
        let is_listed = self.messages.as_ref().is_none_or(|ranges| ranges.iter().any(|range| range.contains(&index)));
        is_listed && self.role.is_none_or(|wanted| wanted == role)
    }

    fn drops(&self, segment: &Segment<'_>) -> bool {
        let is_other_language = match segment {
            Segment::Code { language, .. } if !self.languages.is_empty() => !language
                .as_ref()
                .is_some_and(|stated| self.languages.iter().any(|wanted| languages::are_same(stated, wanted))),
            _ => false,
        };
        is_other_language || self.dropped.contains(&segment.kind())
    }

    pub(crate) fn keeps_everything(&self) -> bool {
        self.dropped.is_empty() && self.role.is_none() && self.messages.is_none() && self.languages.is_empty()
    }

    fn keep(&self, index: usize, mut message: Message) -> Option<Message> {
        if !self.lists(index, message.role) {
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
        if self.dropped.is_empty() && self.languages.is_empty() {
            return None;
        }
        let pieces = message.pieces();
        let is_dropped = |piece: &Piece<'_>| self.drops(&piece.segment);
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
    use crate::Search;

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
