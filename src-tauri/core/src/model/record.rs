//! The tree as `chatsift/tree@1`, which is also how a database stores the parts of a message.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use chrono::SecondsFormat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::{Artifact, Edit, Head, Node, Part, Speaker, ToolCall, ToolKind, Tree, Usage};
use crate::{NoticeKind, Notices, Timestamp, markdown};

/// The value of every tree's `schema`.
pub(crate) const TREE_SCHEMA: &str = "chatsift/tree@1";

/// The prefix of a message's id that is not the source's.
pub(crate) const DERIVED: char = '~';

pub(crate) const DIGEST_DIGITS: usize = 32;

/// UTC with milliseconds, as every output writes times.
pub(crate) fn time(time: Timestamp) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// Hexadecimal digits that stand for `fields`, the same on every run and system.
pub(crate) fn digest<'a>(fields: impl IntoIterator<Item = &'a str>) -> String {
    let mut hash = Sha256::new();
    for field in fields {
        hash.update((field.len() as u64).to_le_bytes());
        hash.update(field);
    }
    let hash = hash.finalize();
    let half_byte = |index: usize| if index.is_multiple_of(2) { hash[index / 2] >> 4 } else { hash[index / 2] & 15 };
    let digits = (0..DIGEST_DIGITS).map(|index| b"0123456789abcdef"[usize::from(half_byte(index))]);
    String::from_utf8(digits.collect()).expect("digits are ASCII")
}

/// A distinct id for each message: the source's, else one derived from its parent's id and its own words.
pub(crate) fn ids(tree: &Tree) -> Vec<Cow<'_, str>> {
    let mut ids: Vec<Cow<'_, str>> = Vec::with_capacity(tree.nodes.len());
    let mut taken = HashSet::new();
    for node in &tree.nodes {
        let derived =
            |seed: &str| Cow::from(format!("{DERIVED}{}", &digest([seed].into_iter().chain(node.words()))[..12]));
        let parent = node.parent.map_or("", |parent| &ids[parent]);
        let mut id = node.id.as_deref().map_or_else(|| derived(parent), Cow::from);
        if !taken.insert(id.clone()) {
            id = derived(&ids.len().to_string());
        }
        ids.push(id);
    }
    ids
}

/// One AI chat, with every branch and tool call.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(title = TREE_SCHEMA, deny_unknown_fields)]
pub(crate) struct TreeRecord<'a> {
    #[schemars(extend("const" = TREE_SCHEMA))]
    schema: Cow<'a, str>,
    /// The service's id, or empty.
    #[serde(default)]
    site: Cow<'a, str>,
    /// The id that commands print and take: the source's, or one that starts with `chat-` and is derived.
    id: Option<Cow<'a, str>>,
    /// The source's id for the chat, where the library knows it by another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source_id: Option<Cow<'a, str>>,
    /// For a sub-agent's chat: the source's id of the chat that started it, or empty if that is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent_id: Option<Cow<'a, str>>,
    /// The title, or empty.
    #[serde(default)]
    title: Cow<'a, str>,
    /// The chat's address, or empty.
    #[serde(default)]
    url: Cow<'a, str>,
    /// An agent's working folder, or a service's project or custom assistant. Empty if there is none.
    #[serde(default)]
    project: Cow<'a, str>,
    /// When it began, in UTC.
    created_at: Option<String>,
    /// When it last changed, in UTC.
    updated_at: Option<String>,
    /// The id of the last message of the branch that was on screen.
    #[serde(default)]
    current: Cow<'a, str>,
    /// In API messages: the tools that the model was offered.
    #[serde(borrow, default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    tools: Option<&'a RawValue>,
    /// Parents come before children.
    #[serde(borrow)]
    messages: Vec<NodeRecord<'a>>,
}

/// One message as the source stores it. A reply can span several.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Message", deny_unknown_fields)]
struct NodeRecord<'a> {
    /// The source's id. One that starts with `~` is derived, and is the same on every run.
    id: Cow<'a, str>,
    /// The id of the message before it.
    parent: Option<Cow<'a, str>>,
    role: Speaker,
    /// When it was written, in UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    created_at: Option<String>,
    /// The model that wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<Usage>,
    /// In training data: 0 for a reply that a model is not to learn from.
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<u8>,
    /// Set where the source shows a reply apart from a reply before it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    separate: bool,
    #[serde(borrow)]
    parts: Vec<PartRecord<'a>>,
}

/// One typed part. Its type says which other keys it has.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Part", deny_unknown_fields)]
pub(crate) struct PartRecord<'a> {
    #[serde(rename = "type")]
    #[schemars(extend("enum" = ["text", "thinking", "code", "attachment", "picture", "artifact", "edit", "tool"]))]
    type_name: Cow<'a, str>,
    /// artifact, edit: the artifact's id. tool: the source's id for the call.
    #[serde(skip_serializing_if = "str::is_empty")]
    id: Cow<'a, str>,
    /// attachment, tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Cow<'a, str>>,
    /// artifact, edit.
    #[serde(skip_serializing_if = "str::is_empty")]
    title: Cow<'a, str>,
    /// code, artifact, edit: only if it is stated. A document's is `markdown`.
    #[serde(skip_serializing_if = "str::is_empty")]
    language: Cow<'a, str>,
    /// text, thinking: Markdown. code, attachment, artifact: the content.
    #[serde(skip_serializing_if = "str::is_empty")]
    text: Cow<'a, str>,
    /// picture: an address, a relative path, a `data:` URL or the export's pointer.
    #[serde(skip_serializing_if = "str::is_empty")]
    url: Cow<'a, str>,
    /// picture.
    #[serde(skip_serializing_if = "str::is_empty")]
    alt: Cow<'a, str>,
    /// edit: where `old` starts in the artifact as it stands on this branch, in bytes of UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<usize>,
    /// edit: the text that goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<Cow<'a, str>>,
    /// edit: the text that takes its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<Cow<'a, str>>,
    /// tool: what it does, told by its name.
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    kind: Option<ToolKind>,
    /// tool: the files that it reads, writes or edits.
    #[serde(skip_serializing_if = "Vec::is_empty", skip_deserializing)]
    paths: Vec<String>,
    /// tool: the arguments. Absent if the source has only the result.
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Value>")]
    input: Option<&'a RawValue>,
    /// tool: the result. Absent if the source has only the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<Cow<'a, str>>,
    /// tool: whether the source marks the result as a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    is_error: Option<bool>,
}

impl<'a> From<&'a Part> for PartRecord<'a> {
    fn from(part: &'a Part) -> Self {
        let of_type = |name: &'static str| Self { type_name: name.into(), ..Self::default() };
        match part {
            Part::Text(text) => Self { text: text.into(), ..of_type("text") },
            Part::Thinking(text) => Self { text: text.into(), ..of_type("thinking") },
            Part::Code { language, text } => Self { language: language.into(), text: text.into(), ..of_type("code") },
            Part::Attachment { name, text } => {
                Self { name: Some(name.into()), text: text.into(), ..of_type("attachment") }
            }
            Part::Picture { alt, url } => Self { alt: alt.into(), url: url.into(), ..of_type("picture") },
            Part::Artifact(artifact) => {
                let Artifact { id, title, language, text } = &**artifact;
                let [id, title, language, text] = [id, title, language, text].map(Cow::from);
                Self { id, title, language, text, ..of_type("artifact") }
            }
            Part::Edit(edit) => {
                let Edit { id, title, language, at, old, new } = &**edit;
                let [id, title, language, old, new] = [id, title, language, old, new].map(Cow::from);
                Self { id, title, language, at: Some(*at), old: Some(old), new: Some(new), ..of_type("edit") }
            }
            Part::Tool(call) => Self {
                id: call.id.as_str().into(),
                name: Some(call.name.as_str().into()),
                input: call.input.as_deref().and_then(|json| serde_json::from_str(json).ok()),
                output: call.output.as_deref().map(Cow::from),
                is_error: Some(call.is_error),
                ..of_type("tool")
            },
        }
    }
}

impl<'a> PartRecord<'a> {
    /// A database stores a call without its kind and its paths, so that it gains from a better table of tools.
    fn with_kind(part: &'a Part) -> Self {
        match part {
            Part::Tool(call) => Self { kind: Some(call.kind()), paths: call.paths(), ..part.into() },
            _ => part.into(),
        }
    }

    /// `None` for a blank part. One of an unknown type, or without its text, is also counted in `notices`. Any program
    /// may have written the record, so its texts are normalised as [`Part`] promises.
    pub fn into_part(self, notices: &mut Notices) -> Option<Part> {
        let lines = |text: Cow<'_, str>| markdown::unix_lines(&text).into_owned();
        let trimmed = |text: Cow<'_, str>| markdown::trim(&markdown::unix_lines(&text)).to_owned();
        let filled = |text: String| Some(text).filter(|text| !markdown::is_blank(text));
        let (id, title, language) = (self.id.into_owned(), markdown::one_line(&self.title), self.language.into_owned());
        let name = self.name.unwrap_or_default();
        Some(match &*self.type_name {
            kind @ ("text" | "thinking" | "code") if self.text.is_empty() => {
                notices.add_named(NoticeKind::UnknownContent, kind);
                return None;
            }
            "text" => Part::Text(filled(trimmed(self.text))?),
            "thinking" => Part::Thinking(filled(trimmed(self.text))?),
            "code" => Part::Code { language, text: filled(lines(self.text))? },
            "attachment" => Part::Attachment { name: markdown::one_line(&name), text: trimmed(self.text) },
            "picture" => Part::Picture { alt: self.alt.into_owned(), url: filled(self.url.into_owned())? },
            "artifact" => Part::Artifact(Artifact { id, title, language, text: lines(self.text) }.into()),
            "edit" => {
                let [old, new] = [self.old, self.new].map(|text| lines(text.unwrap_or_default()));
                Part::Edit(Edit { id, title, language, at: self.at.unwrap_or(0), old, new }.into())
            }
            "tool" => {
                let (input, output) = (self.input.map(|json| json.get().to_owned()), self.output.map(Cow::into_owned));
                Part::Tool(
                    ToolCall { id, name: name.into(), input, output, is_error: self.is_error == Some(true) }.into(),
                )
            }
            unknown => {
                notices.add_named(NoticeKind::UnknownContent, unknown);
                return None;
            }
        })
    }
}

impl<'a> From<&'a Tree> for TreeRecord<'a> {
    fn from(tree: &'a Tree) -> Self {
        let ids = ids(tree);
        let messages = tree.nodes.iter().zip(&ids).map(|(node, id)| NodeRecord {
            id: id.clone(),
            parent: node.parent.map(|parent| ids[parent].clone()),
            role: node.speaker,
            created_at: node.created_at.map(time),
            model: node.model.as_deref().map(Cow::from),
            usage: node.usage,
            weight: node.weight,
            separate: node.stands_apart,
            parts: node.parts.iter().map(PartRecord::with_kind).collect(),
        });
        let Head { site, title, url, id, parent, project, created_at, updated_at } = &tree.head;
        let chat_id = tree.id();
        Self {
            schema: TREE_SCHEMA.into(),
            site: site.into(),
            source_id: id.as_deref().filter(|id| *id != chat_id).map(Cow::from),
            id: Some(chat_id.into()),
            parent_id: parent.as_deref().map(Cow::from),
            title: title.into(),
            url: url.into(),
            project: project.into(),
            created_at: created_at.map(time),
            updated_at: updated_at.map(time),
            current: ids.get(tree.current).cloned().unwrap_or_default(),
            tools: tree.tools.as_deref().and_then(|json| serde_json::from_str(json).ok()),
            messages: messages.collect(),
        }
    }
}

impl Serialize for Tree {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TreeRecord::from(self).serialize(serializer)
    }
}

impl From<TreeRecord<'_>> for Tree {
    /// A message whose parent is not among those before it follows the one before it.
    fn from(record: TreeRecord<'_>) -> Self {
        let parse = |time: Option<String>| time?.parse().ok();
        let (lasting_id, id) = match record.source_id {
            Some(source_id) => (record.id.map(Cow::into_owned), Some(source_id)),
            None => (None, record.id),
        };
        let head = Head {
            site: record.site.into(),
            title: record.title.into(),
            url: record.url.into(),
            id: id.map(Cow::into_owned),
            parent: record.parent_id.map(Cow::into_owned),
            project: record.project.into(),
            created_at: parse(record.created_at),
            updated_at: parse(record.updated_at),
        };
        let tools = record.tools.map(|json| json.get().to_owned());
        let mut tree = Self { head, lasting_id, tools, ..Self::default() };
        let mut index_of = HashMap::new();
        for (index, message) in record.messages.into_iter().enumerate() {
            let parent = message.parent.and_then(|id| index_of.get(&id).copied().or(index.checked_sub(1)));
            tree.nodes.push(Node {
                id: (!message.id.starts_with(DERIVED)).then(|| message.id.to_string()),
                created_at: parse(message.created_at),
                model: message.model.map(Cow::into_owned),
                usage: message.usage,
                weight: message.weight,
                stands_apart: message.separate,
                parts: message.parts.into_iter().filter_map(|part| part.into_part(&mut tree.notices)).collect(),
                ..Node::new(message.role, parent)
            });
            index_of.insert(message.id, index);
        }
        let current = index_of.get(&record.current).copied();
        tree.current = current.unwrap_or(tree.nodes.len().saturating_sub(1));
        tree.notices.add(NoticeKind::NewestBranch, usize::from(current.is_none() && tree.ends().len() > 1));
        tree
    }
}
