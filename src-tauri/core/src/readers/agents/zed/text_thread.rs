//! A text thread is one text. Messages and sections are marked in it by offsets, in bytes of UTF-8.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;

use crate::readers::kit::json::{self, Label, List, Text};
use crate::readers::kit::{Context, Draft, Head, Outline, Stamp};
use crate::{Error, ErrorKind};

pub(super) fn claims(thread: &Outline<'_>) -> bool {
    thread["zed"].is_string() && thread["text"].is_string() && thread["messages"].is_array()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Thread<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    summary: Label<'a>,
    text: Text<'a>,
    messages: Vec<Message>,
    /// Before version 0.4, the roles stand here, by the message's id.
    message_metadata: HashMap<String, Value>,
    /// What a slash command such as `/file` put in.
    slash_command_output_sections: List<Section>,
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    id: Value,
    start: usize,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Section {
    range: Range<usize>,
    #[serde(default)]
    label: String,
}

pub(super) fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut thread: Thread<'_> = json::parse(record)?;
    let (id, title) = (Some(thread.id.to_string()), super::given_title(&thread.summary));
    let mut draft = Draft::new(Head { site: "zed".into(), id, title, ..Head::default() });
    thread.messages.sort_by_key(|message| message.start);
    thread.slash_command_output_sections.0.sort_by_key(|section| (section.range.start, Reverse(section.range.end)));
    let mut sections = &thread.slash_command_output_sections[..];

    let ends = thread.messages.iter().skip(1).map(|next| next.start).chain([thread.text.len()]);
    for (message, end) in thread.messages.iter().zip(ends) {
        let own;
        (own, sections) = sections.split_at(sections.partition_point(|section| section.range.start < end));
        let metadata = thread.message_metadata.get(&message.id.to_string()).unwrap_or(&message.metadata);
        let Some(role) = draft.speaker(json::text(&metadata["role"])) else { continue };
        draft.turn(role, Stamp::default());
        write(&thread.text, message.start..end, own, &mut draft)
            .ok_or_else(|| Error::from(ErrorKind::Damaged).because("an offset does not fit the thread's text"))?;
    }
    context.emit(draft);
    Ok(())
}

/// Writes the outermost sections as attachments, then the text around them.
fn write(text: &str, message: Range<usize>, sections: &[Section], draft: &mut Draft) -> Option<()> {
    let (mut typed, mut at) = (String::new(), message.start);
    for Section { range, label } in sections {
        if range.start >= at {
            typed += text.get(at..range.start)?;
            at = range.end.min(message.end);
            draft.attachment(label, text.get(range.start..at)?);
        }
    }
    draft.text(&(typed + text.get(at..message.end)?));
    Some(())
}
