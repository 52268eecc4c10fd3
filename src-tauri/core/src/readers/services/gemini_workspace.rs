//! Gemini in Workspace, from Google Takeout: a JSON file named `conversation_N.txt` for each chat.

use serde::Deserialize;
use serde_json::Value;

use crate::input::Locator;
use crate::readers::kit::images::write_exported;
use crate::readers::kit::json::{self, Extras, Label, List, Members, Raw, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Context, Draft, Head, Page, Stamp, Time, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "gemini-workspace",
    name: "Gemini in Workspace",
    family: Family::Service,
    forms: &[Form::Record { rank: Rank::Exact, claims: |record| record["conversation_turns"].is_array(), read }],
};

#[derive(Deserialize)]
struct Chat<'a> {
    #[serde(borrow, default)]
    title: Label<'a>,
    #[serde(default)]
    creation_time: Time,
    #[serde(default)]
    last_modification_time: Time,
    /// Each holds a turn under the key `user_turn` or `system_turn`, which is the assistant's.
    conversation_turns: List<Members<'a, Raw<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PromptOrReply<'a> {
    #[serde(borrow)]
    prompt: Text<'a>,
    /// Pieces with `data` or `cards`.
    text: Value,
    /// [`Thought`]s.
    model_thoughts: Raw<'a>,
    citations: Extras<Page<'a>>,
    /// The names of files beside the chat's, without their extensions.
    images: Extras<Value>,
    /// Can skip, and repeats for an edited prompt or a retried reply.
    turn_index: Label<'a>,
    turn_last_modified: Time,
    turn_deleted_time: Time,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Thought<'a> {
    #[serde(borrow)]
    headline: Text<'a>,
    description: Text<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let chat: Chat<'_> = json::parse(record)?;
    let mut turns = Vec::new();
    let mut places = Vec::new();
    let mut index = 0;
    for (key, turn) in chat.conversation_turns.iter().flat_map(|members| &members.0) {
        let role = match &**key {
            "user_turn" if turn.is_present() => Role::User,
            "system_turn" if turn.is_present() => Role::Assistant,
            _ if !turn.json().starts_with('{') => continue,
            other => {
                context.notices.add_named(NoticeKind::UnknownRole, other);
                continue;
            }
        };
        let turn = Item::<PromptOrReply<'_>>::new(turn.json());
        index = turn.turn_index.parse().unwrap_or(u64::saturating_add(index, 1));
        if turn.turn_deleted_time.0.is_some() {
            context.notices.add(NoticeKind::DeletedMessages, 1);
        } else {
            places.push((index, role == Role::Assistant));
            turns.push((role, turn));
        }
    }
    let links = parents(&places).into_iter().zip(turns.iter().map(|(_, turn)| turn.turn_last_modified.0));
    let head = Head {
        site: "google-gemini".into(),
        title: chat.title.to_string(),
        created_at: chat.creation_time.0,
        updated_at: chat.last_modification_time.0,
        ..Head::default()
    };
    context.emit_numbered(context.draft(head), links, None, |draft, index| {
        let (role, turn) = &turns[index];
        draft.item("turn", turn, |draft, turn| turn.write(*role, draft));
    });
    Ok(())
}

/// Turns with the same place are versions of one another. The parent of a turn has the place before its own, and is
/// the last version there that was written before the turn.
fn parents<Place: Ord>(places: &[Place]) -> Vec<Option<usize>> {
    let mut order: Vec<_> = (0..places.len()).collect();
    order.sort_by_key(|turn| &places[*turn]);
    let mut parents = vec![None; places.len()];
    let mut before: &[usize] = &[];
    for versions in order.chunk_by(|a, b| places[*a] == places[*b]) {
        for turn in versions {
            parents[*turn] = before.get(before.partition_point(|earlier| earlier < turn).saturating_sub(1)).copied();
        }
        before = versions;
    }
    parents
}

impl PromptOrReply<'_> {
    fn write(&self, role: Role, draft: &mut Draft) {
        draft.turn(role, Stamp::new(self.turn_last_modified.0, None));
        draft.each_item("model_thoughts", self.model_thoughts, |draft, Thought { headline, description }| {
            if !headline.is_empty() {
                draft.thinking(&format!("**{}**", headline.trim()));
            }
            draft.thinking(description);
        });
        for piece in as_list(&self.text) {
            write_piece(piece, draft);
        }
        markers::append(draft, self.citations.iter().map(Page::citation));
        for image in self.images.iter() {
            match image.as_str() {
                Some(name) => write_exported(draft, "", name, Locator::Id),
                None => draft.unknown("images"),
            }
        }
        draft.text(&self.prompt);
    }
}

/// A lone value stands for a list of one.
fn as_list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        lone => std::slice::from_ref(lone),
    }
}

fn write_piece(piece: &Value, draft: &mut Draft) {
    if let Some(text) = piece.as_str().or(piece["data"].as_str()) {
        draft.text(text);
    } else if let Some(kind) = piece.as_object().and_then(|piece| piece.keys().find(|key| *key != "cards")) {
        draft.unknown(kind);
    }
    for card in as_list(&piece["cards"]) {
        match card["content"].as_str() {
            Some(text) => draft.verbatim(text),
            None => draft.note(NoticeKind::Widgets),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_place_starts_a_branch() {
        assert_eq!(parents(&[4, 0, 1]), [Some(2), None, Some(1)]);
        assert_eq!(parents(&[0, 1, 0, 1, 1]), [None, Some(0), None, Some(2), Some(2)]);
    }
}
