//! One typed part of a message.

use std::borrow::Cow;
use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag};
use serde::Deserialize;

use serde_json::value::RawValue;

use super::Content;
use crate::markdown::citations::{self, Citation};
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Label, Loose, Text};
use crate::readers::kit::{Arguments, Draft, Outcome};
use crate::{NoticeKind, Notices, markdown};

/// The fields of all block types of OpenAI, Anthropic and Gemini. Several types keep their data in an inner object
/// that is named after the type, and that is read as a block too.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    text: Content<'a>,
    value: Content<'a>,
    #[serde(alias = "think")]
    thinking: Content<'a>,
    refusal: Content<'a>,
    summary: Content<'a>,
    /// A tool's result, which can be huge, or else text.
    content: Option<&'a RawValue>,
    citations: Loose<Vec<Annotation<'a>>>,
    annotations: Loose<Vec<Annotation<'a>>>,

    source: Content<'a>,
    image: Content<'a>,
    image_url: Content<'a>,
    image_file: Content<'a>,
    file: Content<'a>,
    url: Label<'a>,
    path: Label<'a>,
    filepath: Label<'a>,
    file_id: Label<'a>,
    filename: Label<'a>,
    title: Label<'a>,
    data: Label<'a>,
    media_type: Label<'a>,

    // Gemini's parts have no type.
    thought: Loose<bool>,
    #[serde(rename = "mimeType")]
    mime_type: Label<'a>,
    #[serde(rename = "inlineData", alias = "fileData")]
    media: Content<'a>,
    #[serde(rename = "functionCall")]
    function_call: Option<Box<Block<'a>>>,
    #[serde(rename = "functionResponse")]
    function_response: Option<Box<Block<'a>>>,

    // A tool's call, or its result.
    id: Label<'a>,
    #[serde(alias = "call_id", alias = "tool_call_id", alias = "toolCallId")]
    tool_use_id: Label<'a>,
    #[serde(alias = "toolName")]
    name: Label<'a>,
    input: Option<&'a RawValue>,
    args: Option<&'a RawValue>,
    arguments: Option<&'a RawValue>,
    output: Option<&'a RawValue>,
    response: Option<&'a RawValue>,
    is_error: Loose<bool>,
}

#[derive(PartialEq)]
enum Kind {
    Text,
    Thinking,
    Image,
    File,
    LeftOut(NoticeKind),
    Unknown,
}

/// Each API has dozens of types for the calls and results of its tools, and adds more.
pub(crate) fn is_tool_traffic(type_name: &str) -> bool {
    ["tool", "_call", "mcp_", "function"].iter().any(|mark| type_name.contains(mark))
}

impl<'a> Block<'a> {
    fn kind(&self) -> Kind {
        match &*self.type_name {
            "text" | "Text" | "input_text" | "output_text" | "refusal" => Kind::Text,
            "thinking" | "think" | "reasoning" | "reasoning_text" | "summary_text" => Kind::Thinking,
            "image" | "image_url" | "image_file" | "input_image" | "local_image" => Kind::Image,
            "document" | "file" | "input_file" | "container_upload" => Kind::File,
            "redacted_thinking" => Kind::LeftOut(NoticeKind::NotExported),
            "audio" | "audio_url" | "input_audio" | "output_audio" | "video" | "video_url" => {
                Kind::LeftOut(NoticeKind::Recordings)
            }
            "error" | "agent_update" => Kind::LeftOut(NoticeKind::ServiceMessages),
            "compaction" | "summary" | "search_result" | "skill" | "mention" => {
                Kind::LeftOut(NoticeKind::HiddenContext)
            }
            name if is_tool_traffic(name) || self.function_call.is_some() || self.function_response.is_some() => {
                Kind::LeftOut(NoticeKind::ToolMessages)
            }
            "" if self.thought.is_set() => Kind::Thinking,
            "" if self.media.blocks().any(|media| media.mime_type.starts_with("image/")) => Kind::Image,
            "" if !self.media.is_empty() => Kind::File,
            "" if !self.text.or(&self.value).is_empty() => Kind::Text,
            _ => Kind::Unknown,
        }
    }

    pub fn is_text(&self) -> bool {
        self.kind() == Kind::Text
    }

    pub fn is_image(&self) -> bool {
        self.kind() == Kind::Image
    }

    pub fn is_tool_traffic(&self) -> bool {
        self.kind() == Kind::LeftOut(NoticeKind::ToolMessages)
    }

    pub fn is_cited(&self) -> bool {
        self.citations.0.as_ref().is_some_and(|citations| !citations.is_empty())
    }

    pub fn sources(&self) -> impl Iterator<Item = &Annotation<'a>> {
        self.citations.0.iter().chain(&self.annotations.0).flatten()
    }

    pub fn words(&self) -> Cow<'_, str> {
        let words = self.text.or(&self.value).or(&self.thinking).or(&self.refusal).or(&self.summary);
        let content = self.content.filter(|_| words.is_empty() && matches!(self.kind(), Kind::Text | Kind::Thinking));
        content.and_then(|raw| json::parse::<Text<'_>>(raw.get()).ok()).map_or_else(|| words.plain(), |text| text.0)
    }

    /// Where the image is: an address, a `data:` URL, a path or an id.
    pub fn pointer(&self) -> Option<Cow<'_, str>> {
        let inner =
            self.source.or(&self.image_url).or(&self.image).or(&self.image_file).or(&self.media).or(&self.value);
        let own = || [&self.url, &self.path, &self.filepath, &self.file_id].into_iter().find_map(Label::get);
        match (self.data.get(), self.media_type.get().or(self.mime_type.get())) {
            (Some(data), Some(media_type)) => Some(format!("data:{media_type};base64,{data}").into()),
            (data, _) => inner.pointers().next().or_else(|| own().or(data).map(Cow::from)),
        }
    }

    pub fn write_attachment(&self, draft: &mut Draft) {
        if self.kind() == Kind::File {
            let inner = self.source.or(&self.file).blocks().next().unwrap_or(self);
            let name = [&self.title, &self.filename, &inner.filename, &inner.url].into_iter().find_map(Label::get);
            draft.attachment(name.unwrap_or(""), if &*inner.type_name == "text" { &inner.data } else { "" });
        }
    }

    /// Writes anything but text and attachments.
    pub fn write(&self, draft: &mut Draft) {
        match self.kind() {
            Kind::Text | Kind::File => {}
            Kind::Thinking => write_reasoning(draft, &self.words()),
            Kind::Image => write_image(draft, "", &self.pointer().unwrap_or_default()),
            Kind::LeftOut(NoticeKind::ToolMessages) => self.write_tool_traffic(draft),
            Kind::LeftOut(_) | Kind::Unknown => self.count_if_left_out(&mut draft.notices),
        }
    }

    fn write_tool_traffic(&self, draft: &mut Draft) {
        let block = self.function_call.as_deref().or(self.function_response.as_deref()).unwrap_or(self);
        let id = block.tool_use_id.get().unwrap_or(&block.id);
        if self.function_response.is_some() || ["result", "output"].iter().any(|end| self.type_name.ends_with(end)) {
            let output = || tool_output(block.content.or(block.output).or(block.response));
            draft.tool_result(id, &block.name, || Outcome { output: output(), is_error: block.is_error.is_set() });
        } else {
            let name = block.name.get().unwrap_or(&self.type_name);
            draft.tool_call(id, name, || Arguments::raw(block.input.or(block.args).or(block.arguments)));
        }
    }

    /// Counts the block unless it is words or an image.
    pub fn count_if_left_out(&self, notices: &mut Notices) {
        match self.kind() {
            Kind::Text | Kind::Thinking | Kind::Image => {}
            Kind::LeftOut(kind) => notices.add(kind, 1),
            Kind::File | Kind::Unknown => {
                notices.add_named(NoticeKind::UnknownContent, self.type_name.get().unwrap_or("object"));
            }
        }
    }
}

/// A tool's result as text: a string, the words of blocks of text, or else its JSON.
pub(crate) fn tool_output(result: Option<&RawValue>) -> String {
    let json = result.map_or("null", RawValue::get);
    let content: Content<'_> = json::parse(json).unwrap_or_default();
    let is_plain = content.blocks().all(|block| block.is_image() || (block.is_text() && !block.type_name.is_empty()));
    if !is_plain {
        return json.to_owned();
    }
    let pictures = content.images().map(|_| Cow::from("[image]"));
    content.texts().chain(pictures).collect::<Vec<_>>().join("\n\n")
}

/// A reasoning block without words holds only a signature or an encrypted form.
pub(crate) fn write_reasoning(draft: &mut Draft, text: &str) {
    if markdown::is_blank(text) { draft.note(NoticeKind::NotExported) } else { draft.thinking(text) }
}

/// Anthropic's citation, which covers its whole block, or OpenAI's annotation, which ends at a code point.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Annotation<'a> {
    #[serde(borrow)]
    url: Label<'a>,
    source: Label<'a>,
    title: Label<'a>,
    end_index: Loose<usize>,
    url_citation: Option<Box<Annotation<'a>>>,
}

impl<'a> Annotation<'a> {
    /// Adds a link for each source that the text does not link to already.
    pub fn cite<'t>(text: Cow<'t, str>, sources: impl Iterator<Item = &'a Self>, draft: &mut Draft) -> Cow<'t, str> {
        let mut sources = sources.map(|source| source.url_citation.as_deref().unwrap_or(source)).peekable();
        if sources.peek().is_none() {
            return text;
        }
        let linked = Parser::new(&text).filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.into_string()),
            _ => None,
        });
        let linked: HashSet<_> = linked.collect();
        let byte_offset = citations::byte_offsets(&text);
        let mut links = Vec::new();
        for source in sources.filter(|source| !linked.contains(&*source.url)) {
            let url = source.url.get().or(source.source.get().filter(|source| markdown::host(source).is_some()));
            match url.and_then(|url| Citation::new(&*source.title, url)) {
                Some(citation) => links.push((source.end_index.0.map_or(text.len(), &byte_offset), citation)),
                None => draft.note(NoticeKind::Citations),
            }
        }
        citations::insert_links(&text, links).into()
    }
}
