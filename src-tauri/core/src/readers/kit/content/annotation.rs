//! The sources that a block of text cites.

use std::borrow::Cow;
use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag};
use serde::Deserialize;

use crate::markdown::citations::{self, Citation};
use crate::readers::kit::Draft;
use crate::readers::kit::json::{Label, Loose};
use crate::{NoticeKind, markdown};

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
