//! Which messages and segment types go on to a writer.

use std::ops::RangeInclusive;

use super::gaps::{Before, empty_messages};
use crate::markdown::languages;
use crate::markdown::segments::{self, Piece};
use crate::model::{Node, Part, Speaker, Tools, Tree, View, tools};
use crate::{Message, Role, Segment, SegmentType, markdown};

/// Text that becomes a neighbour of other text can turn into a table or a fence, so what is left is looked at again.
const MOST_ROUNDS: usize = 4;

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
    /// Only so many messages at the end, among those that are otherwise chosen.
    pub last: Option<usize>,
    /// Only code in one of these languages, unless it is empty. A conversation without such code is left out whole.
    pub languages: Vec<String>,
}

impl Selection {
    pub(crate) fn keeps_everything(&self) -> bool {
        self.role.is_none() && self.messages.is_none() && self.last.is_none() && self.keeps_all_segments()
    }

    fn keeps_all_segments(&self) -> bool {
        self.dropped.is_empty() && self.languages.is_empty()
    }

    /// What is kept of a tree, if anything. System prompts stay, and so do tool calls that are not shown as segments.
    pub(super) fn apply(&self, mut tree: Tree, view: View) -> Option<Tree> {
        if self.keeps_everything() {
            return Some(tree);
        }
        let before = Before::of(&tree, view.tools);
        empty_turns(&mut tree, &before, |number, role| !self.keeps_turn(number, role));
        let has_dropped = !self.keeps_all_segments() && self.drop_segments(&mut tree, view);
        tree.is_abridged |= has_dropped;
        before.close_gaps(&mut tree);
        self.keep_last(&mut tree, view);
        super::with_branches_where(tree, view, |tree, end| self.is_enough(tree, end, view.tools))
    }

    /// Keeps the last messages. Where a view has several branches, all are cut where the shortest one must be.
    pub(crate) fn keep_last(&self, tree: &mut Tree, view: View) {
        let Some(last) = self.last else { return };
        let lengths = tree.ends_in(view).into_iter().map(|end| tree.shown_turns(end, view.tools).count());
        let first = lengths.min().unwrap_or(0).saturating_sub(last);
        let before = Before::of(tree, view.tools);
        empty_turns(tree, &before, |number, _| number < first);
        before.close_gaps(tree);
    }

    fn is_enough(&self, tree: &Tree, end: usize, tools: Tools) -> bool {
        if self.languages.is_empty() {
            return tree.shown_turns(end, tools).next().is_some();
        }
        let messages = tree.conversation_to(end, tools).messages;
        messages.iter().flat_map(Message::segments).any(|segment| segment.kind() == SegmentType::Code)
    }

    fn keeps_turn(&self, index: usize, role: Role) -> bool {
        let is_listed = self.messages.as_ref().is_none_or(|ranges| ranges.iter().any(|range| range.contains(&index)));
        is_listed && self.role.is_none_or(|wanted| wanted == role)
    }

    fn drops(&self, segment: &Segment<'_>) -> bool {
        match segment {
            Segment::Code { language, .. } => self.drops_code(language.as_deref().unwrap_or("")),
            other => self.dropped.contains(&other.kind()),
        }
    }

    fn drops_code(&self, language: &str) -> bool {
        let language = language.split_whitespace().next().unwrap_or("");
        let is_wanted = self.languages.is_empty() || self.languages.iter().any(|it| languages::are_same(language, it));
        !is_wanted || self.dropped.contains(&SegmentType::Code)
    }

    /// Whether there was anything to drop.
    fn drop_segments(&self, tree: &mut Tree, view: View) -> bool {
        let mut has_dropped = false;
        tree.rewrite_artifacts(|_, language, text| {
            let rest = match language {
                _ if markdown::is_blank(text) => None,
                "markdown" => self.without_dropped(markdown::trim(text), true),
                _ => self.drops_code(language).then(String::new),
            };
            has_dropped |= rest.is_some();
            Some(rest.unwrap_or_else(|| text.to_owned()))
        });
        // For each node, whether the last part up to its end was dropped.
        let mut ends_in_gap: Vec<bool> = Vec::with_capacity(tree.nodes.len());
        for node in &mut tree.nodes {
            let mut follows_gap = node.parent.is_some_and(|parent| ends_in_gap[parent]);
            let parts = if node.speaker == Speaker::System { Vec::new() } else { std::mem::take(&mut node.parts) };
            for mut part in parts {
                has_dropped |= self.drop_from(&mut part, node.speaker == Speaker::Assistant, view);
                let is_gone = has_dropped && shows_nothing(&part);
                // As Markdown, two pieces of reasoning in a row would become one segment.
                if follows_gap && !is_gone && matches!(part, Part::Thinking(_)) && !view.has_calls_as_data {
                    node.parts.push(Part::Text(String::new()));
                }
                follows_gap = is_gone;
                if !is_gone {
                    node.parts.push(part);
                }
            }
            ends_in_gap.push(follows_gap);
        }
        has_dropped
    }

    /// Whether the part had anything to drop. One that loses all becomes an empty text.
    fn drop_from(&self, part: &mut Part, is_reply: bool, view: View) -> bool {
        let drops = |kind| self.dropped.contains(&kind);
        let drop_title = |title: &mut String| drops(SegmentType::Text) && !std::mem::take(title).is_empty();
        let rest = match part {
            Part::Text(text) => self.without_dropped(text, is_reply),
            Part::Thinking(_) => {
                drops(if is_reply { SegmentType::Thinking } else { SegmentType::Text }).then(String::new)
            }
            Part::Code { language, .. } => self.drops_code(language).then(String::new),
            Part::Picture { .. } => drops(SegmentType::Image).then(String::new),
            // The line that names an upload is text.
            Part::Attachment { text, .. } if drops(SegmentType::Text) => {
                Some(self.without_dropped(text, is_reply).unwrap_or_else(|| text.clone()))
            }
            Part::Attachment { text, .. } => {
                return self.without_dropped(text, is_reply).map(|rest| *text = rest).is_some();
            }
            Part::Artifact(artifact) => return drop_title(&mut artifact.title),
            Part::Edit(edit) => return drop_title(&mut edit.title),
            Part::Tool(call) if view.tools == Tools::Shown && !view.has_calls_as_data => {
                self.without_dropped(&tools::blocks(call).join("\n\n"), is_reply)
            }
            Part::Tool(_) => None,
        };
        rest.map(|rest| *part = Part::Text(rest)).is_some()
    }

    /// `None` if there is nothing to drop.
    fn without_dropped(&self, text: &str, is_reply: bool) -> Option<String> {
        let mut rest = None::<String>;
        for _ in 0..MOST_ROUNDS {
            let text = rest.as_deref().unwrap_or(text);
            let pieces = if text.is_empty() { Vec::new() } else { segments::split(text, is_reply) };
            let is_dropped = |piece: &Piece<'_>| self.drops(&piece.segment);
            if !pieces.iter().any(is_dropped) {
                break;
            }
            let mut blocks = Vec::new();
            for neighbours in pieces.split(is_dropped) {
                match as_written(neighbours, text, is_reply) {
                    Some(source) => blocks.push(source),
                    None => blocks.extend(neighbours.iter().map(|piece| standing_alone(piece, text))),
                }
            }
            rest = Some(blocks.join("\n\n"));
        }
        rest
    }
}

/// Empties the turns that `goes` picks by their number and their role, and drops their tokens.
fn empty_turns(tree: &mut Tree, before: &Before, goes: impl Fn(usize, Role) -> bool) {
    let goes = |(node, number): (&Node, &usize)| node.speaker.role().is_some_and(|role| goes(*number, role));
    let goes: Vec<_> = tree.nodes.iter().zip(&before.turn_numbers).map(goes).collect();
    empty_messages(tree, &goes);
    tree.nodes.iter_mut().zip(&goes).filter(|(_, goes)| **goes).for_each(|(node, _)| node.usage = None);
    tree.is_abridged |= goes.contains(&true);
}

fn shows_nothing(part: &Part) -> bool {
    match part {
        Part::Edit(edit) => edit.title.is_empty() && edit.old.is_empty() && edit.new.is_empty(),
        other => !other.is_words() && !other.is_tool(),
    }
}

/// The source of some neighbours, with their lists and links, if it gives the same segments by itself.
fn as_written(neighbours: &[Piece<'_>], content: &str, is_reply: bool) -> Option<String> {
    let source = &content[neighbours.first()?.source.start..neighbours.last()?.source.end];
    let source = markdown::closed(source.trim_end());
    let again = segments::split(&source, is_reply);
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
        let reply = Node { parts: vec![Part::Text(content.into())], ..Node::new(Speaker::Assistant, None) };
        let tree = selection.apply(Tree { nodes: vec![reply], ..Tree::default() }, View::default())?;
        Some(tree.conversation().messages.remove(0).content)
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
