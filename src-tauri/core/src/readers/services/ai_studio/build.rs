//! The history of an app that was made in Google AI Studio's Build.

use serde::Deserialize;
use serde_json::Value;

use crate::readers::kit::images::write_upload;
use crate::readers::kit::json::{self, Label, List, Raw, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Arguments, Context, Draft, Head, Outline, Stamp, Time};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "ai-studio-build",
    name: "Google AI Studio Build",
    family: Family::Agent,
    forms: &[
        Form::Records { rank: Rank::Exact, claims, read },
        Form::Record { rank: Rank::Exact, claims: claims_drive_file, read: read_drive_file },
    ],
};

fn claims(entry: &Outline<'_>) -> bool {
    entry["author"].is_string() && entry["payload"]["type"].is_string() && entry["createdTimestamp"].is_object()
}

/// In Google Drive, the history is JSON text in the only chunk of a prompt.
fn claims_drive_file(prompt: &Outline<'_>) -> bool {
    let [chunk] = prompt["chunkedPrompt"]["chunks"].items() else { return false };
    let text = chunk["text"].text();
    text.starts_with('[') && text.contains(r#""author""#) && text.contains(r#""payload""#)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(borrow, default)]
    id: Label<'a>,
    author: Text<'a>,
    payload: Item<'a, Payload<'a>>,
    #[serde(default)]
    created_timestamp: Time,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Payload<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    text: Text<'a>,
    /// Each is an object, or JSON text of one.
    files: List<Value>,
    file_uploads: List<Value>,
    /// The files that the model wrote or changed.
    entries: List<Raw<'a>>,
}

fn read_drive_file(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let prompt: Value = json::parse(record)?;
    read(json::text(&prompt["chunkedPrompt"]["chunks"][0]["text"]), context)
}

fn read(history: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut draft = context.draft(Head { site: "google-aistudio".into(), ..Head::default() });
    for entry in json::parse_each::<Entry<'_>>(history, context) {
        let Some(role) = draft.speaker(&entry.author) else { continue };
        draft.identify(&entry.id);
        draft.turn(role, Stamp::new(entry.created_timestamp.0, None));
        draft.item("payload", &entry.payload, |draft, payload| payload.write(draft));
    }
    context.emit(draft);
    Ok(())
}

impl Payload<'_> {
    fn write(&self, draft: &mut Draft) {
        match &*self.type_name {
            "text" => {
                self.files.iter().chain(&*self.file_uploads).for_each(|file| write_file(file, draft));
                draft.text(&self.text);
            }
            "thinking" => draft.thinking(&self.text),
            "generationTable" => {
                for change in self.entries.iter() {
                    draft.tool_call("", &self.type_name, || Arguments::raw(*change));
                }
            }
            "fixingErrors" | "error" => draft.note(NoticeKind::ServiceMessages),
            unknown => draft.unknown(unknown),
        }
    }
}

fn write_file(file: &Value, draft: &mut Draft) {
    let file = json::unpacked(file.clone());
    let [name, media_type, data] = ["name", "type", "data"].map(|key| json::text(&file[key]));
    write_upload(draft, name, media_type, data);
}
