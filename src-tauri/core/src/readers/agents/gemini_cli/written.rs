//! What each message of a log gave. It is kept to the log's end, since a later line can replace it or take it back.
//!
//! Most messages only call tools. Where those are left out, such a message is kept small, and in the end becomes a
//! part of the one before it.

use std::rc::Rc;

use crate::model::{Node, Speaker};
use crate::readers::agents::events::Fingerprint;
use crate::readers::kit::{Draft, Usage};
use crate::{NoticeKind, Notices, Timestamp};

#[derive(Default)]
pub(super) struct Message {
    pub nodes: Vec<Node>,
    pub notices: Notices,
    pub cost: Cost,
    /// Always lower than its own index.
    pub parent: Option<usize>,
    pub time: Option<Timestamp>,
    /// Its type and words. A message that only calls or answers a tool has none.
    pub words: Option<Fingerprint>,
    pub is_from_model: bool,
    /// The message of which this is a copy. A copy has no nodes.
    pub original: Option<usize>,
}

/// The counts of a message that would otherwise need a node and a list of notices only for them.
#[derive(Default)]
pub(super) struct Cost {
    tool_messages: usize,
    usage: Usage,
    model: Option<Rc<str>>,
}

impl Message {
    /// Takes what was written out of the draft. The model's name is shared with the `previous` message.
    pub fn taken_from(draft: &mut Draft, previous: Option<&Self>, folds_calls: bool) -> Self {
        let mut notices = std::mem::take(&mut draft.notices);
        let tools = notices.iter().find(|notice| notice.kind == NoticeKind::ToolMessages);
        let model = previous.and_then(|previous| previous.cost.model.clone());
        let mut cost = Cost { tool_messages: tools.map_or(0, |tools| tools.count), usage: Usage::default(), model };
        notices.remove(NoticeKind::ToolMessages);

        let mut nodes = draft.take_messages();
        if let [only] = &nodes[..]
            && only.parts.is_empty()
            && folds_calls
        {
            cost.usage = only.usage.unwrap_or_default();
            if cost.model.as_deref() != only.model.as_deref() {
                cost.model = only.model.as_deref().map(Rc::from);
            }
            nodes.clear();
        }
        nodes.shrink_to_fit();
        // A clone has no spare room.
        Self { nodes, notices: notices.clone(), cost, ..Self::default() }
    }

    fn add(&mut self, Cost { tool_messages, usage, model }: Cost) {
        self.notices.add(NoticeKind::ToolMessages, tool_messages);
        match self.nodes.last_mut() {
            _ if usage == Usage::default() => {}
            Some(last) if last.speaker == Speaker::Assistant && last.model.as_deref() == model.as_deref() => {
                last.usage = Some(last.usage.unwrap_or_default() + usage);
            }
            _ => {
                let model = model.as_deref().map(str::to_owned);
                self.nodes.push(Node { model, usage: Some(usage), ..Node::new(Speaker::Assistant, None) });
            }
        }
    }
}

/// The messages with their costs added to them, and the new index of `last`. One without nodes joins its parent,
/// unless a branch starts or ends there.
pub(super) fn folded(messages: Vec<Message>, last: Option<usize>) -> (Vec<Message>, Option<usize>) {
    let mut children = vec![0_usize; messages.len()];
    messages.iter().filter_map(|message| message.parent).for_each(|parent| children[parent] += 1);
    let (mut kept, mut new_index) = (Vec::<Message>::new(), Vec::with_capacity(messages.len()));
    for mut message in messages {
        let cost = std::mem::take(&mut message.cost);
        let index = match message.parent {
            Some(parent) if message.nodes.is_empty() && children[parent] == 1 && Some(parent) != last => {
                let host: usize = new_index[parent];
                kept[host].notices.merge(&message.notices);
                kept[host].time = message.time;
                host
            }
            parent => {
                kept.push(Message { parent: parent.map(|parent| new_index[parent]), ..message });
                kept.len() - 1
            }
        };
        kept[index].add(cost);
        new_index.push(index);
    }
    (kept, last.map(|last| new_index[last]))
}
