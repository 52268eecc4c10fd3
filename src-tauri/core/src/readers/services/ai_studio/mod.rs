//! A prompt that Google AI Studio saved to Drive. The file's name is its only title.

mod thing;

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use self::thing::Thing;
use crate::markdown::citations::{self, Citation};
use crate::readers::kit::json::{self, Extras, List, Loose, Members, Text};
use crate::readers::kit::{Context, Draft, Head, Stamp, Time, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "ai-studio",
    name: "Google AI Studio",
    family: Family::Service,
    forms: &[Form::Record { rank: Rank::Exact, claims: |record| record["chunkedPrompt"].is_object(), read }],
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Prompt<'a> {
    #[serde(default)]
    run_settings: Value,
    #[serde(default)]
    system_instruction: Value,
    #[serde(borrow)]
    chunked_prompt: Chunks<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunks<'a> {
    #[serde(borrow)]
    chunks: List<&'a RawValue>,
    /// Typed, and never sent.
    pending_inputs: Loose<Vec<Chunk<'a>>>,
}

/// A chunk, or one of its parts. A [`Thing`] stands under a key of its own beside these.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk<'a> {
    #[serde(borrow)]
    role: Text<'a>,
    text: Text<'a>,
    is_thought: Loose<bool>,
    /// The same flag, as a part spells it.
    thought: Loose<bool>,
    /// The text again, as it was streamed, with things among it.
    parts: List<&'a RawValue>,
    grounding: Loose<Grounding<'a>>,
    create_time: Time,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Grounding<'a> {
    #[serde(borrow)]
    corroboration_segments: Extras<GroundingSource<'a>>,
    grounding_sources: Extras<GroundingSource<'a>>,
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

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Prompt { run_settings, system_instruction, chunked_prompt } = json::parse(record)?;
    let name = context.file_name().unwrap_or("");
    let title = name.strip_suffix(".json").or(name.strip_suffix(".txt")).unwrap_or(name);
    let mut draft = Draft::new(Head { site: "google-aistudio".into(), title: title.into(), ..Head::default() });
    let instruction = system_instruction.pointer("/parts/0").unwrap_or(&system_instruction)["text"].as_str();
    draft.notices.add(NoticeKind::SystemMessages, usize::from(instruction.is_some_and(|text| !text.is_empty())));
    let unsent = chunked_prompt.pending_inputs.0.iter().flatten().filter(|input| !input.text.is_empty());
    draft.notices.add(NoticeKind::HiddenContext, unsent.count());

    let model = run_settings["model"].as_str().map(|model| model.trim_start_matches("models/"));
    let mut speaker = None;
    for raw in chunked_prompt.chunks.iter() {
        let chunk: Chunk<'_> = json::parse(raw.get())?;
        let Some(role) = draft.speaker(&chunk.role) else { continue };
        // Each upload of a prompt is a chunk of its own.
        if speaker.replace(role) != Some(role) {
            draft.turn(role, Stamp::new(chunk.create_time.0, model));
        }
        let mut pieces = chunk.pieces(raw)?;
        pieces.sort_by_key(|piece| role == Role::User && !matches!(piece, Piece::Thing(..)));
        write(&pieces, chunk.grounding.0, &mut draft);
    }
    context.emit(draft);
    Ok(())
}

enum Piece<'a> {
    Text(String),
    Thought(String),
    Thing(Text<'a>, &'a RawValue),
}

impl<'a> Chunk<'a> {
    /// The parts give the order, unless their text is not the chunk's: an edit changes only `text`.
    fn pieces(&self, raw: &'a RawValue) -> Result<Vec<Piece<'a>>, Error> {
        let is_thought = self.is_thought.is_set();
        let mut pieces = Vec::new();
        let mut streamed = String::new();
        for raw in self.parts.iter() {
            let part: Chunk<'a> = json::parse(raw.get())?;
            streamed.push_str(&part.text);
            match (pieces.last_mut(), is_thought || part.thought.is_set()) {
                _ if part.text.is_empty() => {}
                (Some(Piece::Text(text)), false) | (Some(Piece::Thought(text)), true) => text.push_str(&part.text),
                (_, false) => pieces.push(Piece::Text(part.text.to_string())),
                (_, true) => pieces.push(Piece::Thought(part.text.to_string())),
            }
            pieces.extend(things(raw)?);
        }
        if !self.text.is_empty() && streamed != *self.text {
            pieces.retain(|piece| match piece {
                Piece::Text(_) => false,
                Piece::Thought(_) => !is_thought,
                Piece::Thing(..) => true,
            });
            let after_thoughts = pieces.iter().take_while(|piece| matches!(piece, Piece::Thought(_))).count();
            pieces.insert(after_thoughts, if is_thought { Piece::Thought } else { Piece::Text }(self.text.to_string()));
        }
        pieces.extend(things(raw)?);
        Ok(pieces)
    }
}

/// The members that may be things.
fn things(chunk: &RawValue) -> Result<impl Iterator<Item = Piece<'_>>, Error> {
    let members: Members<'_, &RawValue> = json::parse(chunk.get())?;
    let is_thing = |(key, value): &(Text<'_>, &RawValue)| match &**key {
        "grounding" | "branchParent" => false,
        "errorMessage" => !matches!(value.get(), "null" | "\"\""),
        _ => value.get().starts_with('{'),
    };
    Ok(members.0.into_iter().filter(is_thing).map(|(key, value)| Piece::Thing(key, value)))
}

fn write(pieces: &[Piece<'_>], grounding: Option<Grounding<'_>>, draft: &mut Draft) {
    let Grounding { corroboration_segments: segments, grounding_sources: sources } = grounding.unwrap_or_default();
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
    // A chunk can repeat a thing that one of its parts has.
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
            Piece::Thing(key, raw) => {
                let thing: Thing<'_> = json::parse(raw.get()).unwrap_or_default();
                let is_repeat = thing != Thing::default() && written.contains(&thing);
                // Beside text, an unknown object is more likely a new setting than content.
                if !is_repeat && !thing.write(key, draft) && !has_text {
                    draft.unknown(key);
                }
                written.insert(thing);
            }
        }
    }
    let unplaced =
        sources.iter().filter(|_| segments.is_empty()).map(|source| Citation::new(&*source.title, &*source.uri));
    markers::append(draft, links.map(|(_, link)| Some(link)).chain(unplaced));
}
