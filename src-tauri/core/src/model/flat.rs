//! One branch with its messages rendered, but its system prompts and tool calls still data.

use super::{Node, Part, Speaker, Tools, Tree, view};
use crate::NoticeKind;

impl Tree {
    /// The branch that ends at `end`, in which each message is one text or one tool call.
    pub(crate) fn flattened(&self, end: usize, tools: Tools) -> Self {
        let mut flat = Self { nodes: Vec::new(), current: 0, ..self.clone_without_nodes() };
        self.nodes.get(end).into_iter().for_each(|end| flat.notices.merge(&end.notices));
        // Words with no call or other speaker between them are gathered, to be rendered as one message.
        let mut pieces: Vec<Node> = Vec::new();
        for node in self.path(end).into_iter().map(|index| &self.nodes[index]) {
            for (number, part) in node.parts.iter().enumerate() {
                if let (Part::Tool(call), Tools::Counted) = (part, tools) {
                    flat.notices.add(NoticeKind::ToolMessages, call.message_count());
                    continue;
                }
                let speaker = if part.is_tool() { Speaker::Assistant } else { node.speaker };
                let goes_on = number > 0 || (speaker == Speaker::Assistant && !node.stands_apart);
                match pieces.last_mut() {
                    Some(last) if goes_on && last.speaker == speaker && !part.is_tool() && !last.parts[0].is_tool() => {
                        last.parts.push(part.clone())
                    }
                    _ => pieces.push(Node {
                        parts: vec![part.clone()],
                        model: node.model.clone(),
                        stands_apart: !goes_on,
                        ..Node::new(speaker, pieces.len().checked_sub(1))
                    }),
                }
            }
        }
        let mut texts = view::each_apart(pieces.iter().filter(|piece| piece.has_words())).into_iter();
        for piece in pieces.iter_mut().filter(|piece| piece.has_words()) {
            piece.parts = Vec::from_iter(texts.next().filter(|text| !text.is_empty()).map(Part::Text));
        }
        Self { current: pieces.len().saturating_sub(1), nodes: pieces, ..flat }
    }

    fn clone_without_nodes(&self) -> Self {
        let (head, pictures, preamble, notices) =
            (self.head.clone(), self.pictures.clone(), self.preamble.clone(), self.notices.clone());
        Self { head, pictures, preamble, notices, ..Self::default() }
    }

    /// For each node on screen, the index of the view's message that it is a part of, or that it comes before if it
    /// has no words.
    pub(crate) fn message_indexes(&self) -> Vec<Option<usize>> {
        let mut indexes = vec![None; self.nodes.len()];
        let (mut count, mut last_speaker) = (0, None);
        for index in self.path(self.current) {
            let node = &self.nodes[index];
            let goes_on =
                node.speaker == Speaker::Assistant && last_speaker == Some(node.speaker) && !node.stands_apart;
            indexes[index] = Some(count - usize::from(goes_on));
            if node.has_words() {
                (count, last_speaker) = (count + usize::from(!goes_on), Some(node.speaker));
            }
        }
        indexes
    }
}
