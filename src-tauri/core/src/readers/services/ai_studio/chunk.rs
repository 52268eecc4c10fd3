//! One chunk of a prompt: text or reasoning, and the uploads, pictures and code among it.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use super::non_text::NonText;
use crate::markdown::citations::{self, Citation};
use crate::readers::kit::json::{self, Extras, List, Loose, Members, Raw, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Arguments, Draft, Time, Usage, markers};
use crate::{NoticeKind, Role};

/// A chunk, or one of its parts. A [`NonText`] stands under a key of its own beside these.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Chunk<'a> {
    #[serde(borrow)]
    pub role: Text<'a>,
    pub text: Text<'a>,
    is_thought: Loose<bool>,
    /// The same flag, as a part spells it.
    thought: Loose<bool>,
    /// The text again, as it was streamed, with what is no text among it.
    parts: List<Raw<'a>>,
    grounding: Loose<Grounding<'a>>,
    pub create_time: Time,
    token_count: Loose<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Grounding<'a> {
    #[serde(borrow)]
    corroboration_segments: Extras<GroundingSource<'a>>,
    grounding_sources: Extras<GroundingSource<'a>>,
    web_search_queries: Loose<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct GroundingSource<'a> {
    /// An offset into the text, in bytes of UTF-8.
    index: Loose<usize>,
    #[serde(borrow, alias = "footnoteNumber")]
    reference_number: Text<'a>,
    uri: Text<'a>,
    title: Text<'a>,
}

enum Piece<'a> {
    Text(String),
    Thought(String),
    NonText(Text<'a>, Raw<'a>),
}

impl<'a> Chunk<'a> {
    /// `raw` is the JSON that the chunk was parsed from.
    pub fn write(&self, role: Role, raw: Raw<'a>, draft: &mut Draft) {
        let mut pieces = self.pieces(raw, draft);
        if role == Role::User {
            // A prompt's uploads come before its text.
            pieces.sort_by_key(|piece| !matches!(piece, Piece::NonText(..)));
        }
        write(&pieces, self.grounding.0.as_ref().unwrap_or(&Grounding::default()), draft);
        // A prompt's count is of that chunk alone, and not of the input of any response.
        if role == Role::Assistant {
            draft.usage(Usage { output_tokens: self.token_count.0.unwrap_or(0), ..Usage::default() });
        }
    }

    /// The parts give the order, unless their text is not the chunk's: an edit changes only `text`.
    fn pieces(&self, raw: Raw<'a>, draft: &mut Draft) -> Vec<Piece<'a>> {
        let is_thought = self.is_thought.is_set();
        let mut pieces = Vec::new();
        let mut streamed = String::new();
        for raw in self.parts.iter().copied() {
            let part: Chunk<'a> = json::parse(raw.json()).unwrap_or_default();
            let non_texts = non_texts(raw);
            if part.text.is_empty() && non_texts.is_empty() {
                draft.unknown_if_it_has_words("parts", raw.json());
            }
            streamed.push_str(&part.text);
            match (pieces.last_mut(), is_thought || part.thought.is_set()) {
                _ if part.text.is_empty() => {}
                (Some(Piece::Text(text)), false) | (Some(Piece::Thought(text)), true) => text.push_str(&part.text),
                (_, false) => pieces.push(Piece::Text(part.text.to_string())),
                (_, true) => pieces.push(Piece::Thought(part.text.to_string())),
            }
            pieces.extend(non_texts);
        }
        if !self.text.is_empty() && streamed != *self.text {
            pieces.retain(|piece| match piece {
                Piece::Text(_) => false,
                Piece::Thought(_) => !is_thought,
                Piece::NonText(..) => true,
            });
            let after_thoughts = pieces.iter().take_while(|piece| matches!(piece, Piece::Thought(_))).count();
            let edited = self.text.to_string();
            pieces.insert(after_thoughts, if is_thought { Piece::Thought(edited) } else { Piece::Text(edited) });
        }
        pieces.extend(non_texts(raw));
        pieces
    }
}

/// The members that may hold a [`NonText`].
fn non_texts(chunk: Raw<'_>) -> Vec<Piece<'_>> {
    let members: Members<'_, Raw<'_>> = json::parse(chunk.json()).unwrap_or_default();
    let is_non_text = |(key, value): &(Text<'_>, Raw<'_>)| match &**key {
        "parts" | "grounding" | "branchParent" | "branchChildren" | "safetyRatings" => false,
        "errorMessage" => !matches!(value.json(), "" | "\"\""),
        _ => value.json().trim_start_matches(['[', ' ', '\t', '\r', '\n']).starts_with('{'),
    };
    members.0.into_iter().filter(is_non_text).map(|(key, value)| Piece::NonText(key, value)).collect()
}

fn write(pieces: &[Piece<'_>], grounding: &Grounding<'_>, draft: &mut Draft) {
    let Grounding { corroboration_segments: segments, grounding_sources: sources, web_search_queries } = grounding;
    if let Some(queries) = web_search_queries.0.as_ref().filter(|queries| !queries.is_empty()) {
        draft.tool_call("", "search", || Arguments::value(&serde_json::json!({ "queries": queries })));
    }
    let by_number: HashMap<_, _> = sources.iter().map(|source| (&*source.reference_number, source)).collect();
    let mut links = Vec::new();
    for segment in segments.iter() {
        let source = by_number.get(&*segment.reference_number).copied().unwrap_or(segment);
        match Citation::new(&*source.title, segment.uri.get().unwrap_or(&source.uri)) {
            Some(citation) => links.push((segment.index.0.unwrap_or(usize::MAX), citation)),
            None => draft.note(NoticeKind::Citations),
        }
    }
    let mut texts_left = pieces.iter().filter(|piece| matches!(piece, Piece::Text(_))).count();
    let has_text = texts_left > 0;
    let mut start = 0;
    links.sort_by_key(|(offset, _)| *offset);
    let mut links = links.into_iter().peekable();
    // A chunk can repeat an upload or a picture that one of its parts has.
    let mut written = HashSet::new();
    for piece in pieces {
        match piece {
            Piece::Thought(text) => draft.thinking(text),
            Piece::Text(text) => {
                texts_left -= 1;
                let end = if texts_left == 0 { usize::MAX } else { start + text.len() };
                let inside = std::iter::from_fn(|| links.next_if(|(offset, _)| *offset <= end));
                draft.text(&citations::insert_links(text, inside.map(|(at, link)| (at - start, link)).collect()));
                start = end;
            }
            Piece::NonText(key, raw) => {
                let non_text = Item::<NonText<'_>>::new(raw.json());
                if non_text.can_repeat(key) && written.contains(&*non_text) {
                    continue;
                }
                let mark = draft.mark();
                if non_text.write(key, raw.json(), draft) {
                    written.insert(NonText::clone(&non_text));
                } else if !has_text {
                    // Beside text, an unknown object without words is more likely a new setting than content.
                    draft.unknown(key);
                }
                draft.unknown_if_silent(mark, key, raw.json());
            }
        }
    }
    let unplaced = if segments.is_empty() { &sources[..] } else { &[] };
    let unplaced = unplaced.iter().map(|source| Citation::new(&*source.title, &*source.uri));
    markers::append(draft, links.map(|(_, link)| Some(link)).chain(unplaced));
}
