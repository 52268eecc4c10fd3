//! LM Studio's `*.conversation.json`.

use serde::Deserialize;

use crate::readers::kit::content::tool_output;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Label, List, Loose, Raw, Text};
use crate::readers::kit::roles::{self, Voice};
use crate::readers::kit::{Arguments, Context, Draft, Head, Stamp, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "lm-studio",
    name: "LM Studio",
    family: Family::App,
    forms: &[Form::Record {
        rank: Rank::Exact,
        claims: |record| {
            record["messages"].holds(|message| message["versions"][0]["role"].is_string())
                || (record["messages"].is_array() && record.has("perChatPredictionConfig"))
        },
        read,
    }],
};

const SYSTEM_PROMPT_SETTING: &str = "llm.prediction.systemPrompt";
/// How the `prefix` of a step marks the reasoning of gpt-oss.
const ANALYSIS: &str = "<|channel|>analysis";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Chat<'a> {
    #[serde(borrow, default)]
    name: Label<'a>,
    #[serde(default)]
    created_at: Time,
    #[serde(default)]
    system_prompt: Label<'a>,
    #[serde(default)]
    per_chat_prediction_config: Loose<Settings<'a>>,
    messages: List<Message<'a>>,
}

#[derive(Deserialize)]
struct Settings<'a> {
    #[serde(borrow)]
    fields: Vec<Setting<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Setting<'a> {
    #[serde(borrow)]
    key: Label<'a>,
    value: Label<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    versions: List<Raw<'a>>,
    #[serde(default)]
    currently_selected: Loose<usize>,
}

/// A prompt has `content`, and a reply has `steps`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Version<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    content: List<Raw<'a>>,
    steps: List<Raw<'a>>,
    sender_info: Loose<Sender<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sender<'a> {
    #[serde(borrow)]
    sender_name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    content: Loose<List<Raw<'a>>>,
    style: Loose<Style<'a>>,
    prefix: Label<'a>,
    #[serde(rename = "genInfo")]
    generation: Loose<Generation<'a>>,
}

#[derive(Deserialize)]
struct Generation<'a> {
    #[serde(borrow)]
    stats: Raw<'a>,
}

#[derive(Deserialize)]
struct Style<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Part<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    text: Text<'a>,
    /// Marks the syntax of the model's template.
    is_structural: Loose<bool>,
    name: Label<'a>,
    file_identifier: Label<'a>,
    file_type: Label<'a>,
    call_id: Label<'a>,
    parameters: Raw<'a>,
    /// A tool's result.
    content: Raw<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let chat: Chat<'_> = json::parse(record)?;
    let head = Head {
        site: "lm-studio".into(),
        title: chat.name.to_string(),
        created_at: chat.created_at.0,
        ..Head::default()
    };
    // The chat goes on from the selected version, and each other version ends a branch.
    let mut versions = Vec::new();
    let mut selected = None;
    let mut draft = context.draft(head);
    for message in chat.messages.iter() {
        let Some(newest) = message.versions.len().checked_sub(1) else {
            draft.unknown("message");
            continue;
        };
        let first = versions.len();
        versions.extend(message.versions.iter().map(|version| (version.json(), selected)));
        selected = Some(first + message.currently_selected.0.map_or(newest, |index| index.min(newest)));
    }
    let links = versions.iter().map(|(_, parent)| (*parent, None));

    let mut settings = chat.per_chat_prediction_config.0.iter().flat_map(|settings| &settings.fields);
    let set_prompt = settings.find(|setting| &*setting.key == SYSTEM_PROMPT_SETTING).map(|setting| &*setting.value);
    draft.system_prompt(chat.system_prompt.get().or(set_prompt).unwrap_or(""));
    let mut errors = Vec::new();
    context.emit_numbered(draft, links, selected, |draft, index| {
        let version = versions[index].0;
        errors.extend(draft.or_unknown("message", version, |draft| write_version(version, draft)).err());
    });
    errors.into_iter().next().map_or(Ok(()), Err)
}

fn write_version(version: &str, draft: &mut Draft) -> Result<(), Error> {
    let version: Version<'_> = json::parse(version)?;
    if roles::voice(&version.role) == Some(Voice::System) {
        return write_parts(&version.content, draft, Draft::system_prompt);
    }
    let Some(role) = draft.speaker(&version.role) else { return Ok(()) };
    draft.turn(role, Stamp::new(None, version.sender_info.0.as_ref().map(|sender| &*sender.sender_name)));
    write_parts(&version.content, draft, Draft::text)?;
    // Each step of one response, such as its reasoning and its answer, may repeat the response's counts.
    let mut last_stats = None;
    for json in version.steps.iter().map(|step| step.json()) {
        let step: Step<'_> = json::parse(json)?;
        write_step(&step, draft)?;
        let stats = step.generation.0.map(|generation| generation.stats.json());
        if let Some(stats) = stats
            && last_stats != Some(stats)
        {
            draft.usage(Usage::in_json(stats));
            last_stats = Some(stats);
        }
    }
    Ok(())
}

fn write_step(step: &Step<'_>, draft: &mut Draft) -> Result<(), Error> {
    let is_reasoning =
        step.style.0.as_ref().is_some_and(|style| &*style.type_name == "thinking") || step.prefix.contains(ANALYSIS);
    match (&*step.type_name, &step.content.0) {
        ("contentBlock", Some(parts)) if is_reasoning => write_parts(parts, draft, Draft::thinking)?,
        ("contentBlock", Some(parts)) => write_parts(parts, draft, Draft::text)?,
        ("status" | "debugInfoBlock" | "toolStatus" | "requestConfirmToolCall", _) => {
            draft.note(NoticeKind::ServiceMessages);
        }
        ("citationBlock", _) => draft.note(NoticeKind::Citations),
        (other, _) => draft.unknown(other),
    }
    Ok(())
}

/// Text is stored in the pieces in which it was generated.
fn write_parts(parts: &[Raw<'_>], draft: &mut Draft, write_text: fn(&mut Draft, &str)) -> Result<(), Error> {
    let mut text = String::new();
    for json in parts.iter().map(|part| part.json()) {
        let part: Part<'_> = json::parse(json)?;
        match &*part.type_name {
            _ if part.is_structural.is_set() => {}
            "text" if part.text.is_empty() => draft.unknown_if_it_has_words("text", json),
            "text" => text.push_str(&part.text),
            "file" if &*part.file_type == "image" => write_image(draft, &part.name, &part.file_identifier),
            "file" => draft.attachment(part.name.get().unwrap_or(&part.file_identifier), ""),
            "toolCallRequest" => {
                write_text(draft, &std::mem::take(&mut text));
                draft.tool_call(&part.call_id, &part.name, || Arguments::raw(part.parameters));
            }
            "toolCallResult" => draft.tool_result(&part.call_id, &part.name, || tool_output(part.content).into()),
            other => draft.unknown(other),
        }
    }
    write_text(draft, &text);
    Ok(())
}
