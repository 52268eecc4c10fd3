//! One chat of a file that Open WebUI imports. It shows one message for each turn, linked to its parent and its children.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use serde_json::{Value, json};

use super::json::INFALLIBLE;
use crate::model::{MarkdownWriter, Part, Speaker, Tools, Tree, Turn, Usage, record};
use crate::{Notices, Role, markdown};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    id: String,
    parent_id: Option<String>,
    children_ids: Vec<String>,
    role: Role,
    content: String,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    timestamp: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<Value>,
    /// Without it, a reply looks as if it were still being written.
    done: bool,
}

pub(super) fn chat(tree: &Tree, notices: &mut Notices) -> Vec<u8> {
    let (chat_id, mut messages) = (tree.id(), Vec::<Message<'_>>::new());
    // A turn is known by its last node, so a reply that forks in its middle gives two.
    let mut known = HashMap::new();
    let mut current = None;
    for end in tree.distinct_ends(Tools::Shown).0 {
        let (mut writer, mut parent) = (MarkdownWriter::default(), None::<usize>);
        for turn in tree.turns_to(end) {
            if let Some(index) = known.get(&turn.nodes.last().copied()) {
                writer.skip(turn.parts());
                parent = Some(*index);
                continue;
            }
            let id = uuid(&chat_id, messages.len());
            let parent_id = parent.map(|parent| {
                messages[parent].children_ids.push(id.clone());
                messages[parent].id.clone()
            });
            parent = Some(messages.len());
            known.insert(turn.nodes.last().copied(), messages.len());
            messages.push(Message {
                id,
                parent_id,
                children_ids: Vec::new(),
                role: turn.role,
                content: content(&turn, &mut writer),
                timestamp: turn.created_at.map(|time| time.timestamp()),
                model: turn.model,
                usage: turn.nodes.iter().filter_map(|node| tree.nodes[*node].usage).reduce(|a, b| a + b).map(usage),
                done: true,
            });
        }
        notices.merge(writer.notices());
        current = if end == tree.current { parent } else { current.or(parent) };
    }

    let models: BTreeSet<_> = messages.iter().filter_map(|message| message.model).collect();
    // When the chat goes on, Open WebUI asks every model in this list at once, so the list has only the last.
    let last_model = tree.turns().filter_map(|turn| turn.model).last().or(models.first().copied());
    let on_screen = tree.path(tree.current).into_iter().map(|index| &tree.nodes[index]);
    let system = on_screen.filter(|node| node.speaker == Speaker::System).flat_map(|node| &node.parts);
    let system = MarkdownWriter::default().write(system.collect::<Vec<_>>().into_iter());
    let (name, head) = (tree.name(), &tree.head);
    let chat = json!({
        "id": chat_id,
        "title": name,
        "created_at": head.created_at.map(|time| time.timestamp()),
        "updated_at": head.updated_at.map(|time| time.timestamp()),
        "pinned": tree.is_starred,
        "chat": {
            "title": name,
            "models": [last_model.unwrap_or("")],
            "params": if system.is_empty() { json!({}) } else { json!({"system": system}) },
            "history": {
                "currentId": current.map(|index| &messages[index].id),
                "messages": messages.iter().map(|message| (&message.id, message)).collect::<BTreeMap<_, _>>(),
            },
        },
    });
    serde_json::to_vec(&chat).expect(INFALLIBLE)
}

/// Open WebUI puts ids into URLs, so a source's own will not do. These sort by `index`, which keeps the map of messages
/// in order.
fn uuid(chat_id: &str, index: usize) -> String {
    let digits = record::digest([chat_id]);
    format!("{}-{}-4{}-8{}-{index:012x}", &digits[..8], &digits[8..12], &digits[12..15], &digits[15..18])
}

/// Reasoning goes into the block that Open WebUI folds.
fn content<'a>(turn: &Turn<'a>, writer: &mut MarkdownWriter<'a>) -> String {
    let parts: Vec<_> = turn.parts().collect();
    let is_reasoning = |part: &Part| turn.role == Role::Assistant && matches!(part, Part::Thinking(_));
    let block = |run: &[&'a Part]| {
        if !is_reasoning(run[0]) {
            return writer.write(run.iter().copied());
        }
        let quoted = markdown::quote(&run.iter().map(|part| part.texts()[0]).collect::<Vec<_>>().join("\n\n"));
        let escaped = html_escape::encode_text(&quoted);
        format!("<details type=\"reasoning\" done=\"true\">\n<summary>Thinking</summary>\n{escaped}\n</details>")
    };
    let mut blocks: Vec<_> = parts.chunk_by(|a, b| is_reasoning(a) == is_reasoning(b)).map(block).collect();
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

/// Under the names of Anthropic's API, which also counts the cache apart from the input.
fn usage(usage: Usage) -> Value {
    let [input, output, read, written] = usage.counts();
    json!({"input_tokens": input, "output_tokens": output, "cache_read_input_tokens": read, "cache_creation_input_tokens": written})
}
