//! A prompt that Google AI Studio saved to Drive. The file's name is its only title.

pub(super) mod build;
mod chunk;
mod non_text;

use serde::Deserialize;
use serde_json::Value;

use self::chunk::Chunk;
use crate::readers::kit::json::{self, List, Loose, Raw};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Context, Head, Stamp};
use crate::readers::services::results;
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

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
    chunks: List<Raw<'a>>,
    /// Typed, and never sent.
    pending_inputs: Loose<Vec<Chunk<'a>>>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Prompt { run_settings, system_instruction, chunked_prompt } = json::parse(record)?;
    let name = context.file_name().unwrap_or("");
    let title = name.strip_suffix(".json").or(name.strip_suffix(".txt")).unwrap_or(name);
    let mut draft = context.draft(Head { site: "google-aistudio".into(), title: title.into(), ..Head::default() });
    // Some files have it as `text`, and others as `parts`.
    if let Some(instruction) = system_instruction.get("parts").or(system_instruction.get("text")) {
        draft.system_prompt(&results::text(instruction));
    }
    let unsent = chunked_prompt.pending_inputs.0.iter().flatten().filter(|input| !input.text.is_empty());
    draft.notices.add(NoticeKind::HiddenContext, unsent.count());

    let model = run_settings["model"].as_str().map(|model| model.trim_start_matches("models/"));
    let mut speaker = None;
    for raw in chunked_prompt.chunks.0 {
        draft.item("chunk", &Item::<Chunk<'_>>::new(raw.json()), |draft, chunk| {
            let Some(role) = draft.speaker(&chunk.role) else { return };
            // Each upload of a prompt is a chunk of its own.
            if speaker.replace(role) != Some(role) {
                draft.turn(role, Stamp::new(chunk.create_time.0, model));
            }
            chunk.write(role, raw, draft);
        });
    }
    context.emit(draft);
    Ok(())
}
