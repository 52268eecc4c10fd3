//! One typed part of a message.

use std::borrow::Cow;

use serde::Deserialize;

use super::calls::{Run, outcome, tool_output, write_calls};
use super::{Annotation, Content};
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Label, Loose, Raw, Text};
use crate::readers::kit::{Arguments, Draft};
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
    content: Raw<'a>,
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
    #[serde(rename = "functionCall", alias = "executableCode")]
    function_call: Option<Box<Block<'a>>>,
    #[serde(rename = "functionResponse", alias = "codeExecutionResult")]
    function_response: Option<Box<Block<'a>>>,

    // A tool's call, or its result.
    id: Label<'a>,
    #[serde(alias = "call_id", alias = "tool_call_id", alias = "toolCallId", alias = "toolUseID", alias = "toolUseId")]
    tool_use_id: Label<'a>,
    tool_id: Label<'a>,
    #[serde(alias = "toolName", alias = "tool_name")]
    name: Label<'a>,
    input: Raw<'a>,
    args: Raw<'a>,
    arguments: Raw<'a>,
    parameters: Raw<'a>,
    /// What a built-in tool of the Responses API was asked: a search's `action`, `queries` or `code`.
    action: Raw<'a>,
    queries: Raw<'a>,
    code: Raw<'a>,
    /// LibreChat keeps the call and its result in here.
    tool_call: Raw<'a>,
    output: Raw<'a>,
    outputs: Raw<'a>,
    result: Raw<'a>,
    results: Raw<'a>,
    response: Raw<'a>,
    is_error: Loose<bool>,
    #[serde(rename = "isError")]
    is_error_in_camel_case: Loose<bool>,
    /// Amp keeps a result in here.
    run: Loose<Run<'a>>,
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
            "text" | "Text" | "input_text" | "output_text" | "refusal" if self.has_place_for_words() => Kind::Text,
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

    /// Whether it has a known field for words. A block of text that has none keeps them under an unknown key.
    pub fn has_place_for_words(&self) -> bool {
        self.content.get().is_some()
            || [&self.text, &self.value, &self.refusal].iter().any(|words| words.has_place_for_words())
    }

    pub fn is_text(&self) -> bool {
        self.kind() == Kind::Text
    }

    /// An object without a type may only happen to have a `text`.
    pub fn is_typed_text(&self) -> bool {
        self.is_text() && !self.type_name.is_empty()
    }

    pub fn is_image(&self) -> bool {
        self.kind() == Kind::Image
    }

    pub fn is_tool_traffic(&self) -> bool {
        self.kind() == Kind::LeftOut(NoticeKind::ToolMessages)
    }

    /// What a block holds that only wraps a tool's result.
    pub fn wrapped_result(&self) -> Option<&Content<'a>> {
        (&*self.type_name == "tool_output").then_some(&self.text).filter(|result| !result.is_empty())
    }

    pub fn is_cited(&self) -> bool {
        self.citations.0.as_ref().is_some_and(|citations| !citations.is_empty())
    }

    pub fn sources(&self) -> impl Iterator<Item = &Annotation<'a>> {
        self.citations.0.iter().chain(&self.annotations.0).flatten()
    }

    pub fn words(&self) -> Cow<'_, str> {
        let words = self.text.or(&self.value).or(&self.thinking).or(&self.refusal).or(&self.summary);
        let content = if words.is_empty() && matches!(self.kind(), Kind::Text | Kind::Thinking) {
            self.content.get()
        } else {
            None
        };
        content.and_then(|raw| json::parse::<Text<'_>>(raw).ok()).map_or_else(|| words.plain(), |text| text.0)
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
            let names = [&self.title, &self.filename, &inner.filename, &inner.name, &inner.url];
            let name = names.into_iter().find_map(Label::get);
            let text = match &*inner.type_name {
                "text" => inner.data.get().map(String::from),
                "content" => Some(tool_output(inner.content)),
                // Only the name of a file's bytes, address or id is kept.
                "base64" | "url" | "file" => Some(String::new()),
                _ => self.source.is_empty().then(String::new),
            };
            draft.attachment(name.unwrap_or(""), text.as_deref().unwrap_or(""));
            if text.is_none() {
                draft.unknown(&self.type_name);
            }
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
        if let Some(call) = self.tool_call.get() {
            return write_calls(draft, call);
        }
        let block = self.function_call.as_deref().or(self.function_response.as_deref()).unwrap_or(self);
        let id = block.tool_use_id.get().or(block.id.get()).unwrap_or(&block.tool_id);
        let is_result =
            self.function_response.is_some() || ["result", "output"].iter().any(|end| self.type_name.ends_with(end));
        let results = [block.output, block.response, block.outputs, block.result, block.results];
        let result = results.into_iter().fold(block.content, Raw::or);
        let is_error = block.is_error.is_set() || block.is_error_in_camel_case.is_set();
        if !is_result {
            let inputs =
                [block.input, block.args, block.arguments, block.parameters, block.action, block.queries, block.code];
            let name = block.name.get().or(self.type_name.get()).unwrap_or(if block.code.is_present() {
                "code_execution"
            } else {
                ""
            });
            draft.tool_call(id, name, || Arguments::raw(inputs.into_iter().fold(Raw::default(), Raw::or)));
        }
        if let Some(run) = block.run.0.as_ref().filter(|_| !result.is_present()) {
            draft.tool_result(id, &block.name, || run.outcome());
        } else if is_result || result.is_present() {
            draft.tool_result(id, &block.name, || outcome(result, is_error));
        }
    }

    /// Counts the block unless it is words or an image.
    pub fn count_if_left_out(&self, notices: &mut Notices) {
        match self.kind() {
            Kind::Text => self.text.or(&self.value).count_others(notices),
            Kind::Thinking | Kind::Image => {}
            Kind::LeftOut(kind) => notices.add(kind, 1),
            Kind::File | Kind::Unknown => {
                notices.add_named(NoticeKind::UnknownContent, self.type_name.get().unwrap_or("object"));
            }
        }
    }
}

/// A reasoning block without words holds only a signature or an encrypted form.
pub(crate) fn write_reasoning(draft: &mut Draft, text: &str) {
    if markdown::is_blank(text) { draft.note(NoticeKind::NotExported) } else { draft.thinking(text) }
}
