//! The fuzzers of what is done with chats once they are read.

use std::collections::BTreeSet;

use crate::model::{Node, Part, Speaker, Tools, Tree};
use crate::{Chats, Input, Inputs, Phrase, Query, Redaction, Timestamp};

/// Any two copies merge to the same in either order, and with every word of both.
pub fn merge(bytes: &[u8]) {
    let messages = bytes.as_chunks().0;
    let (first, second) = messages.split_at(messages.len() / 2);
    let (Some(first), Some(second)) = (copy(first), copy(second)) else { return };
    let merged = |a: &Tree, b: &Tree| Tree::merged(vec![a.clone(), b.clone()]).expect("there are two copies");
    let both = merged(&first, &second);
    assert_eq!(words(&both), &words(&first) | &words(&second));
    assert_eq!(words(&merged(&both, &first)), words(&both));
    assert_eq!(both.on_screen(Tools::Shown).messages, merged(&second, &first).on_screen(Tools::Shown).messages);
}

/// Three bytes choose each message, from so few ids, times and words that copies often share some.
fn copy(messages: &[[u8; 3]]) -> Option<Tree> {
    let mut tree = Tree { current: messages.len().checked_sub(1)?, ..Tree::default() };
    for (index, [place, stamps, text]) in messages.iter().copied().enumerate() {
        let speaker = if place & 1 == 0 { Speaker::User } else { Speaker::Assistant };
        let mut node = Node::new(speaker, index.checked_sub(1 + usize::from(place >> 6)));
        node.id = Some(stamps & 15).filter(|id| *id > 3).map(|id| id.to_string());
        node.created_at =
            Some(stamps >> 4).filter(|time| *time > 3).and_then(|time| Timestamp::from_timestamp(time.into(), 0));
        let paragraphs = [text & 15, text >> 4].map(|word| format!("w{word}w"));
        node.parts.push(Part::Text(paragraphs[..1 + usize::from(place >> 1 & 1)].join("\n\n")));
        tree.nodes.push(node);
    }
    tree.fill_times();
    Some(tree)
}

fn words(tree: &Tree) -> BTreeSet<String> {
    let texts = tree.nodes.iter().flat_map(|node| &node.parts).flat_map(Part::texts);
    texts.flat_map(str::split_whitespace).map(str::to_owned).collect()
}

/// No query is an error. The first line is the query, and the whole is the chat.
pub fn search(text: &str) {
    let chat = serde_json::json!([{"role": "user", "content": format!("Start {text}")}]).to_string();
    let chats = Chats::from(Inputs::open([Input::text("chat", &chat)]));
    let query = Query::new(text.lines().next().unwrap_or_default());
    chats.search(&query, 1).expect("any query can be searched for");
}

/// What is found in any text can be cut out of it. The first line is also given as text to redact.
pub fn redaction(text: &str) {
    let mut redaction = Redaction::of_secrets();
    redaction.emails = true;
    redaction.texts.extend(text.lines().next().and_then(Phrase::new));
    let mut kept_from = 0;
    for range in redaction.find(text) {
        assert!(range.start >= kept_from && text.get(range.clone()).is_some_and(|found| !found.is_empty()));
        kept_from = range.end;
    }
}
