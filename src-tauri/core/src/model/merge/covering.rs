//! Whether a later state of a chat has all that an earlier one had, and can simply take its place.

use foldhash::HashMap;

use crate::model::{Node, Part, Speaker, ToolCall, Tree};

impl Tree {
    pub(crate) fn has_all_of(&self, earlier: &Self) -> bool {
        let details: [fn(&Node) -> bool; 4] = [
            |node| node.id.is_some(),
            |node| node.created_at.is_some(),
            |node| node.model.is_some(),
            |node| node.usage.is_some(),
        ];
        self.head.updated_millis() >= earlier.head.updated_millis()
            && details.iter().all(|has| self.nodes.iter().any(has) || !earlier.nodes.iter().any(has))
            && self.has_calls_of(earlier)
            && self.has_words_of(earlier)
    }

    /// A call that `earlier` has twice need be here only once: merges of an earlier release repeated some.
    fn has_calls_of(&self, earlier: &Self) -> bool {
        fn key(call: &ToolCall) -> (&str, Option<&str>) {
            if call.id.is_empty() { (&call.name, call.input.as_deref()) } else { (&call.id, None) }
        }
        let mut calls: HashMap<_, Vec<&ToolCall>> = HashMap::default();
        self.tool_calls().for_each(|call| calls.entry(key(call)).or_default().push(call));
        earlier.tool_calls().all(|old| calls.get(&key(old)).into_iter().flatten().any(|new| new.has_all_of(old)))
    }

    fn has_words_of(&self, earlier: &Self) -> bool {
        fn words(tree: &Tree) -> impl Iterator<Item = (Speaker, &Part)> {
            let parts = tree.nodes.iter().flat_map(|node| node.parts.iter().map(|part| (node.speaker, part)));
            parts.filter(|(_, part)| !part.is_tool())
        }
        let mut unclaimed: HashMap<_, usize> = HashMap::default();
        words(self).for_each(|part| *unclaimed.entry(part).or_default() += 1);
        let mut changed = Vec::new();
        for part in words(earlier) {
            match unclaimed.get_mut(&part) {
                Some(count) if *count > 0 => *count -= 1,
                _ => changed.push(part),
            }
        }
        unclaimed.retain(|_, count| *count > 0);
        changed.iter().all(|(speaker, old)| unclaimed.keys().any(|(own, new)| own == speaker && new.has_all_of(old)))
    }
}

impl Node {
    /// Whether the two are one message, of which `earlier` may have been stored before it was finished.
    pub(super) fn has_all_of(&self, earlier: &Self) -> bool {
        (&self.id, self.speaker, self.millis()) == (&earlier.id, earlier.speaker, earlier.millis())
            && self.usage.map(|usage| usage.total()) >= earlier.usage.map(|usage| usage.total())
            && self.parts.len() >= earlier.parts.len()
            && self.parts.iter().zip(&earlier.parts).all(|(new, old)| new.has_all_of(old))
    }
}

impl Part {
    fn has_all_of(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Text(new), Self::Text(old))
            | (Self::Thinking(new), Self::Thinking(old))
            | (Self::Code { text: new, .. }, Self::Code { text: old, .. }) => new.starts_with(old),
            (Self::Tool(new), Self::Tool(old)) => new.has_all_of(old),
            _ => self == earlier,
        }
    }
}

impl ToolCall {
    fn has_all_of(&self, earlier: &Self) -> bool {
        // The arguments of a call that has no result yet may still have been coming in.
        let was_unfinished = earlier.output.is_none() && !earlier.id.is_empty();
        let has_input =
            earlier.input.is_none() || self.input == earlier.input || (was_unfinished && self.input.is_some());
        let has_output = |old: &String| self.output.as_ref().is_some_and(|new| new.starts_with(old));
        self.id == earlier.id && has_input && earlier.output.as_ref().is_none_or(has_output)
    }
}
