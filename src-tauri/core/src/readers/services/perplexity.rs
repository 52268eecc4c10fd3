//! Perplexity's own export, and the two shapes that browser extensions write.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use super::results;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Context, Draft, Head, Outline, Page, Stamp, Time, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role, markdown};

pub(crate) const READER: Reader = Reader {
    id: "perplexity",
    name: "Perplexity export",
    family: Family::Service,
    forms: &[Form::Record { rank: Rank::Exact, claims, read }],
};

fn claims(record: &Outline<'_>) -> bool {
    (record["context_uuid"].is_string() && record.has("entries"))
        || (record["metadata"].has("thread_title") && record["conversations"].is_array())
        || record["entries"][0].has("query_str")
}

/// The export has `context_…` and `entries`. One extension has `metadata` and `conversations`; the other saves the
/// site's own `thread_metadata` and `entries`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Thread<'a> {
    #[serde(borrow)]
    context_uuid: Text<'a>,
    context_title: Text<'a>,
    created_at: Time,
    updated_at: Time,
    metadata: Loose<Metadata<'a>>,
    thread_metadata: Loose<Metadata<'a>>,
    #[serde(alias = "conversations")]
    entries: List<Item<'a, Entry<'a>>>,
    collection_uuid: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata<'a> {
    #[serde(borrow)]
    thread_id: Text<'a>,
    #[serde(alias = "thread_title")]
    title: Text<'a>,
    thread_url: Text<'a>,
    #[serde(alias = "thread_created_at")]
    created_at: Time,
    #[serde(alias = "thread_updated_at")]
    updated_at: Time,
}

/// One exchange.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    #[serde(borrow)]
    entry_uuid: Label<'a>,
    backend_uuid: Label<'a>,
    query: Text<'a>,
    query_str: Text<'a>,
    answer: Text<'a>,
    /// Absent from the export, whose answers still have their markers.
    sources: Extras<Page<'a>>,
    blocks: List<Item<'a, Block<'a>>>,
    /// Signed addresses.
    attachments: Loose<Vec<Text<'a>>>,
    model: Loose<Text<'a>>,
    display_model: Loose<Text<'a>>,
    created_at: Time,
    timestamp: Time,
    entry_created_datetime: Time,
    context_uuid: Text<'a>,
    thread_title: Text<'a>,
    thread_url_slug: Text<'a>,
    collection_info: Loose<Space<'a>>,
}

/// Perplexity's name for a project.
#[derive(Deserialize)]
struct Space<'a> {
    #[serde(borrow)]
    title: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(borrow)]
    intended_usage: Text<'a>,
    markdown_block: Option<Markdown<'a>>,
    web_result_block: Loose<WebResults<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Markdown<'a> {
    #[serde(borrow)]
    answer: Text<'a>,
    /// The answer as it was streamed.
    chunks: Loose<Vec<String>>,
}

#[derive(Deserialize)]
struct WebResults<'a> {
    #[serde(borrow)]
    web_results: Extras<Page<'a>>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut thread: Thread<'_> = json::parse(record)?;
    if thread.entries.iter().all(|entry| entry.time().0.is_some()) {
        thread.entries.0.sort_by_key(|entry| entry.time());
    }
    let mut draft = context.draft(thread.head());
    thread.entries.iter().for_each(|entry| draft.item("entry", entry, |draft, entry| entry.write(draft)));
    context.emit(draft);
    Ok(())
}

impl Thread<'_> {
    fn head(&self) -> Head {
        let (no_metadata, no_entry) = (Metadata::default(), Entry::default());
        let metadata = self.thread_metadata.0.as_ref().or(self.metadata.0.as_ref()).unwrap_or(&no_metadata);
        let first = self.entries.first().map_or(&no_entry, |first| &**first);
        let url = metadata.thread_url.get().or(first.thread_url_slug.get()).map(|place| match markdown::host(place) {
            Some(_) => place.to_owned(),
            None => format!("https://www.perplexity.ai/search/{}", place.trim_start_matches("/search/")),
        });
        Head {
            parent: None,
            site: "perplexity".into(),
            title: self.context_title.get().or(metadata.title.get()).unwrap_or(&first.thread_title).into(),
            url: url.unwrap_or_default(),
            id: self.context_uuid.get().or(first.context_uuid.get()).or(metadata.thread_id.get()).map(str::to_owned),
            project: first.collection_info.0.as_ref().map_or(&*self.collection_uuid, |space| &space.title).to_owned(),
            created_at: self.created_at.0.or(metadata.created_at.0),
            updated_at: self.updated_at.0.or(metadata.updated_at.0),
        }
    }
}

impl Entry<'_> {
    fn time(&self) -> Time {
        Time(self.created_at.0.or(self.timestamp.0).or(self.entry_created_datetime.0))
    }

    fn write(&self, draft: &mut Draft) {
        let stamp = Stamp::new(self.time().0, self.display_model.0.as_deref().or(self.model.0.as_deref()));
        let start = draft.mark();
        draft.identify(self.entry_uuid.get().unwrap_or(&self.backend_uuid));
        draft.turn(Role::User, stamp.clone());
        for address in self.attachments.0.iter().flatten() {
            let name = address.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or("");
            draft.attachment(&percent_encoding::percent_decode_str(name).decode_utf8_lossy(), "");
        }
        draft.text(self.query.get().unwrap_or(&self.query_str));
        if draft.is_silent_since(start) {
            draft.note(NoticeKind::NotExported);
        }

        draft.turn(Role::Assistant, stamp);
        for block in self.blocks.iter().filter(|block| block.markdown_block.is_none()) {
            draft.tool_result("", &block.intended_usage, || step_output(block.json).into());
        }
        let searched = self.blocks.iter().find_map(|block| block.web_result_block.0.as_ref());
        let sources = searched.map_or(&self.sources, |block| &block.web_results);
        let answer = self.answer();
        let linked = markers::link(&answer, &markers::PLAIN, draft, |key| markers::numbered(sources, key)?.citation());
        draft.text(&linked);
        if answer.is_empty() {
            draft.note(NoticeKind::NotExported);
        } else if linked == answer {
            markers::append(draft, sources.iter().map(Page::citation));
        }
    }

    /// The block `ask_text` has the whole answer, and blocks such as `ask_text_0_markdown` have it again in sections.
    fn answer(&self) -> Cow<'_, str> {
        let whole =
            self.blocks.iter().filter(|block| &*block.intended_usage == "ask_text").find_map(|block| block.text());
        self.answer.get().map(Cow::from).or(whole).unwrap_or_else(|| {
            let mut sections: Vec<_> = self.blocks.iter().filter_map(|block| block.text()).collect();
            sections.dedup();
            sections.join("\n\n").into()
        })
    }
}

/// What a block that is no answer holds: the pages of a search, or else its JSON.
fn step_output(block: &str) -> String {
    let block: Value = json::parse(block).unwrap_or_default();
    block["web_result_block"].get("web_results").map_or_else(|| block.to_string(), results::text)
}

impl Block<'_> {
    fn text(&self) -> Option<Cow<'_, str>> {
        let Markdown { answer, chunks } = self.markdown_block.as_ref()?;
        let streamed = || Some(Cow::from(chunks.0.as_ref()?.concat())).filter(|text| !text.is_empty());
        answer.get().map(Cow::from).or_else(streamed)
    }
}
