//! `ai-chat-extractor/conversation@2`.

mod line;

pub(crate) use line::line;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use super::WriteOptions;
use crate::model::record::time;
use crate::{Conversation, Role, SCHEMA, Segment, Timestamp};

/// One AI chat, as Markdown and as typed segments.
#[derive(Serialize, JsonSchema)]
#[schemars(title = SCHEMA, deny_unknown_fields)]
struct Document<'a> {
    #[schemars(extend("const" = SCHEMA))]
    schema: &'static str,
    /// The service's id, or empty.
    site: &'a str,
    /// The title, or empty.
    title: &'a str,
    /// The chat's address, or empty.
    url: &'a str,
    /// When this document was written.
    exported_at: Time,
    #[schemars(extend("const" = "markdown"))]
    content_format: &'static str,
    /// The length of `messages`.
    message_count: usize,
    #[schemars(length(min = 1))]
    messages: Vec<Message<'a>>,
    /// The id that commands print and take: the source's, or one that starts with `chat-`. Only with details.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", default)]
    id: Option<&'a str>,
    /// When the chat began. Only with details.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Time", default)]
    created_at: Option<Time>,
}

/// One prompt, or one whole reply.
#[derive(Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Message<'a> {
    /// Counts from 0, without gaps.
    index: usize,
    role: Role,
    /// The whole message as Markdown.
    content: &'a str,
    /// The same message as typed segments.
    #[serde(serialize_with = "as_segments")]
    #[schemars(with = "Vec<Segment<'a>>", length(min = 1))]
    contents: &'a crate::Message,
    /// When it was written. Only with details.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Time", default)]
    created_at: Option<Time>,
    /// The model that wrote it. Only with details.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", default)]
    model: Option<&'a str>,
}

/// A message is cut only as it is written, so that the segments of a whole chat are never held together.
fn as_segments<S: serde::Serializer>(message: &&crate::Message, serializer: S) -> Result<S::Ok, S::Error> {
    message.segments().serialize(serializer)
}

/// UTC, with milliseconds.
#[derive(Serialize, JsonSchema)]
#[schemars(extend("format" = "date-time", "pattern" = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$"))]
struct Time(String);

fn document<'a>(conversation: &'a Conversation, options: &WriteOptions) -> Document<'a> {
    let detail = |moment: Option<Timestamp>| moment.filter(|_| options.details).map(time).map(Time);
    let messages = conversation.messages.iter().enumerate().map(|(index, message)| Message {
        index,
        role: message.role,
        content: &message.content,
        contents: message,
        created_at: detail(message.created_at),
        model: message.model.as_deref().filter(|_| options.details),
    });
    Document {
        schema: SCHEMA,
        site: &conversation.site,
        title: &conversation.title,
        url: &conversation.url,
        exported_at: Time(time(options.exported_at)),
        content_format: "markdown",
        message_count: conversation.messages.len(),
        messages: messages.collect(),
        id: conversation.id.as_deref().filter(|_| options.details),
        created_at: detail(conversation.created_at),
    }
}

impl Serialize for Conversation {
    /// With details, and with the present time as that of saving.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        document(self, &WriteOptions { details: true, ..WriteOptions::default() }).serialize(serializer)
    }
}

pub(super) const INFALLIBLE: &str = "strings and numbers always serialise";

pub(crate) fn pretty(conversation: &Conversation, options: &WriteOptions) -> String {
    serde_json::to_string_pretty(&document(conversation, options)).expect(INFALLIBLE) + "\n"
}

/// The same as [`pretty`], without holding it whole.
pub(crate) fn write_pretty(
    conversation: &Conversation,
    options: &WriteOptions,
    mut output: impl std::io::Write,
) -> std::io::Result<()> {
    serde_json::to_writer_pretty(&mut output, &document(conversation, options))?;
    output.write_all(b"\n")
}

/// The JSON Schema of the output.
pub fn json_schema() -> String {
    let schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Document<'_>>();
    serde_json::to_string_pretty(&schema).expect(INFALLIBLE) + "\n"
}
