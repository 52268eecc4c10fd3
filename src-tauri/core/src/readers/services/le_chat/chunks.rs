//! The chunks of a message: its text and reasoning, with references, pictures and tool calls among them.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use crate::NoticeKind;
use crate::markdown::citations;
use crate::readers::kit::images::without_key;
use crate::readers::kit::json::{self, Label, List, Loose, Members, Raw, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Arguments, Draft, Outcome, Page};
use crate::readers::services::results;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Chunk<'a> {
    #[serde(borrow, rename = "type")]
    kind: Text<'a>,
    pub text: Text<'a>,
    /// Its `type` marks reasoning.
    #[serde(rename = "_context")]
    context: Value,
    reference_ids: List<Text<'a>>,
    /// Of a tool call.
    id: Label<'a>,
    name: Label<'a>,
    public_arguments: Raw<'a>,
    /// For a search, its pages under the ids that references use.
    public_result: Raw<'a>,
    success: Loose<bool>,
    image_url: Value,
    file_reference: Text<'a>,
}

impl<'a> Chunk<'a> {
    fn pages(&self) -> Vec<(Text<'a>, Page<'a>)> {
        let found = self.public_result.parse::<Members<'a, Loose<Page<'a>>>>();
        found.unwrap_or_default().0.into_iter().filter_map(|(id, page)| Some((id, page.0?))).collect()
    }

    fn write_tool(&self, draft: &mut Draft) {
        draft.tool_call(&self.id, &self.name, || Arguments::raw(self.public_arguments));
        let Some(result) = self.public_result.get() else { return };
        draft.tool_result(&self.id, &self.name, || {
            let Members::<Raw<'_>>(members) = json::parse(result).unwrap_or_default();
            let pages = members.iter().map(|(_, page)| results::readable(page.json()));
            let is_search = self.pages().iter().any(|(_, page)| page.citation().is_some());
            let output = if is_search { pages.collect::<Vec<_>>().join("\n\n") } else { results::readable(result) };
            Outcome { output, is_error: self.success.0 == Some(false) }
        });
    }

    /// The message's `canvas` has the document.
    pub fn names_canvas(&self) -> bool {
        &*self.kind == "canva"
    }

    fn is_reasoning(&self) -> bool {
        self.context["type"] == "reasoning"
    }

    pub fn is_answer(&self) -> bool {
        &*self.kind == "text" && !self.text.is_empty() && !self.is_reasoning()
    }
}

pub(super) fn write(chunks: &[Item<'_, Chunk<'_>>], references: &[Page<'_>], draft: &mut Draft) {
    let results: Vec<_> = chunks.iter().flat_map(|chunk| chunk.pages()).collect();
    let results = results.iter().map(|(id, page)| (&**id, page));
    let sources: HashMap<_, _> =
        results.chain(references.iter().filter_map(|page| Some((page.id.get()?, page)))).collect();
    let source = |id: &Text<'_>| sources.get(&**id)?.citation();
    // A reference or a widget stands in mid-sentence, so the text around it is one passage.
    let is_inline = |chunk: &Chunk<'_>| matches!(&*chunk.kind, "reference" | "custom_element");
    let mut in_reasoning = false;
    let continues = |before: &Item<'_, Chunk<'_>>, chunk: &Item<'_, Chunk<'_>>| {
        if !is_inline(before) {
            in_reasoning = before.is_reasoning();
        }
        is_inline(chunk) || (is_inline(before) && chunk.is_reasoning() == in_reasoning)
    };
    for passage in chunks.chunk_by(continues) {
        let write =
            if passage.first().is_some_and(|first| first.is_reasoning()) { Draft::thinking } else { Draft::text };
        let mut text = String::new();
        for chunk in passage {
            match &*chunk.kind {
                "text" if chunk.text.is_empty() => draft.unknown_if_it_has_words("text", chunk.json),
                "text" => text.push_str(&chunk.text),
                "reference" => {
                    let links: Vec<_> = chunk.reference_ids.iter().filter_map(source).collect();
                    draft.notices.add(NoticeKind::Citations, chunk.reference_ids.len() - links.len());
                    citations::push_links(&mut text, &links);
                }
                "custom_element" => draft.note(NoticeKind::Widgets),
                "tool_call" => chunk.write_tool(draft),
                _ if chunk.names_canvas() => {}
                "file_reference" => {
                    write(draft, &std::mem::take(&mut text));
                    draft.attachment(&chunk.file_reference, "");
                }
                "image_url" => {
                    write(draft, &std::mem::take(&mut text));
                    match chunk.image_url.as_str().or(chunk.image_url["url"].as_str()) {
                        Some(url) => draft.image("", without_key(url)),
                        None => draft.note(NoticeKind::NotExported),
                    }
                }
                "" => draft.unknown("contentChunks"),
                other => draft.unknown(other),
            }
        }
        write(draft, &text);
    }
}
