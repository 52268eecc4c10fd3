//! Finds what each marker in a reply points to.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use pulldown_cmark::{Event, Parser, Tag};
use serde::Deserialize;

use super::markers::{Kind, Marker};
use super::record::Metadata;
use super::searches::{ResultId, Searches};
use crate::markdown;
use crate::markdown::citations::{self, Citation};
use crate::readers::kit::json::{List, Text};

/// References that stand for no marker.
const UNMARKED: [&str; 4] = ["sources_footnote", "attribution", "followup_a", "navigation"];

/// An element of `content_references`. Its offsets are not needed: it repeats its marker, and the slim export has
/// neither.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reference<'a> {
    #[serde(borrow)]
    r#type: Text<'a>,
    matched_text: Text<'a>,
    title: Text<'a>,
    url: Text<'a>,
    /// The marker as Markdown. Often empty.
    alt: Text<'a>,
    item: Option<Page<'a>>,
    items: List<Page<'a>>,
    fallback_items: List<Page<'a>>,
    products: List<Site<'a>>,
    images: List<Picture<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page<'a> {
    #[serde(borrow)]
    title: Text<'a>,
    url: Text<'a>,
    supporting_websites: List<Site<'a>>,
    refs: List<ResultId<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Site<'a> {
    #[serde(borrow)]
    title: Text<'a>,
    url: Text<'a>,
    /// Of a picture in a research report, which has no address of its own.
    clicked_from_title: Text<'a>,
    clicked_from_url: Text<'a>,
}

/// An `image_group` nests what an `image_v2` has at the top.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Picture<'a> {
    #[serde(borrow)]
    title: Text<'a>,
    content_url: Text<'a>,
    image_result: Option<ImageResult<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ImageResult<'a> {
    #[serde(borrow)]
    title: Text<'a>,
    content_url: Text<'a>,
}

/// An element of `citations`, the only list until 2024.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OldCitation<'a> {
    /// In code points.
    start_ix: Option<usize>,
    /// An invalid citation has none.
    #[serde(borrow)]
    metadata: Option<Site<'a>>,
}

/// What a marker points to.
#[derive(Default)]
pub(super) struct Sources<'a> {
    pub links: Vec<Citation<'a>>,
    /// As Markdown.
    pub images: Vec<String>,
}

/// The sources of each marker.
pub(super) fn look_up<'a, 's: 'a>(
    text: &str,
    markers: &[Marker<'_>],
    metadata: &Metadata<'a>,
    searches: &mut Searches<'s>,
) -> Vec<Sources<'a>> {
    let mut references: Vec<Reference<'a>> = metadata.content_references.each_or_default();
    references.retain(|reference| !UNMARKED.contains(&&*reference.r#type));
    let paired = pair(text, markers, &references);
    let mut sources: Vec<_> = paired.iter().map(|found| found.map(Reference::sources).unwrap_or_default()).collect();
    let lacks_link = |(marker, sources): (&Marker<'_>, &Sources<'_>)| marker.kind.is_link() && sources.links.is_empty();
    if markers.iter().zip(&sources).any(lacks_link) {
        add_by_result_id(markers, &references, &mut sources);
        add_old_citations(text, markers, metadata.citations.each_or_default(), &mut sources);
        for (marker, sources) in
            markers.iter().zip(&mut sources).filter(|(marker, sources)| lacks_link((marker, sources)))
        {
            sources.links = marker.arguments().filter_map(|id| searches.find(id)).collect();
        }
    }
    sources
}

fn pair<'r, 'a>(text: &str, markers: &[Marker<'_>], references: &'r [Reference<'a>]) -> Vec<Option<&'r Reference<'a>>> {
    let is_slim = references.iter().all(|reference| reference.matched_text.is_empty());
    if is_slim && references.len() == markers.len() {
        let in_order = references.iter().zip(markers);
        return in_order.map(|(reference, marker)| reference.may_belong_to(marker).then_some(reference)).collect();
    }
    let mut by_marker: HashMap<&str, VecDeque<_>> = HashMap::default();
    for reference in references {
        by_marker.entry(&reference.matched_text).or_default().push_back(reference);
    }
    markers.iter().map(|marker| by_marker.get_mut(&text[marker.span.clone()])?.pop_front()).collect()
}

fn add_by_result_id<'a>(markers: &[Marker<'_>], references: &[Reference<'a>], sources: &mut [Sources<'a>]) {
    let pages = references.iter().flat_map(Reference::pages);
    let by_id: HashMap<_, _> = pages.flat_map(|page| page.ids().map(move |id| (id, page))).collect();
    for (marker, sources) in markers.iter().zip(sources).filter(|(_, sources)| sources.links.is_empty()) {
        sources.links.extend(marker.arguments().filter_map(|id| by_id.get(id)).flat_map(|page| page.links()));
    }
}

/// Pairs by order where the counts agree, which also holds if the offsets have slipped.
fn add_old_citations<'a>(
    text: &str,
    markers: &[Marker<'_>],
    mut old: Vec<OldCitation<'a>>,
    sources: &mut [Sources<'a>],
) {
    old.retain(|citation| citation.metadata.is_some());
    old.sort_by_key(|citation| citation.start_ix);
    let cited: Vec<_> = markers.iter().zip(sources).filter(|(marker, _)| marker.kind == Kind::Citation).collect();
    let in_order = cited.len() == old.len();
    let byte_offset = citations::byte_offsets(text);
    let by_start: HashMap<_, _> = old.iter().map(|old| (old.start_ix.map(&byte_offset), old)).collect();
    for (index, (marker, sources)) in cited.into_iter().enumerate() {
        let found = if in_order { old.get(index) } else { by_start.get(&Some(marker.span.start)).copied() };
        if sources.links.is_empty() {
            sources.links.extend(found.and_then(|old| old.metadata.as_ref()?.link()));
        }
    }
}

impl<'a> Reference<'a> {
    fn pages(&self) -> impl Iterator<Item = &Page<'a>> {
        let items = if self.items.is_empty() { &self.fallback_items } else { &self.items };
        self.item.iter().chain(items.iter())
    }

    /// Counts can agree by chance, so ids that contradict the order outrank it.
    fn may_belong_to(&self, marker: &Marker<'_>) -> bool {
        let ids: HashSet<_> = self.pages().flat_map(Page::ids).collect();
        marker.kind != Kind::Citation || ids.is_empty() || marker.arguments().any(|id| ids.contains(id))
    }

    fn sources(&self) -> Sources<'a> {
        let own = link(&self.title, &self.url).into_iter();
        let products = self.products.iter().filter_map(Site::link);
        let mut links: Vec<_> = own.chain(self.pages().flat_map(Page::links)).chain(products).collect();
        if links.is_empty() && self.alt.contains("](") {
            links.extend(Parser::new(&self.alt).filter_map(|event| match event {
                Event::Start(Tag::Link { dest_url, .. }) => Citation::new("", dest_url.to_string()),
                _ => None,
            }));
        }
        Sources { links, images: self.images.iter().filter_map(Picture::markdown).collect() }
    }
}

impl<'a> Page<'a> {
    fn ids(&self) -> impl Iterator<Item = String> {
        self.refs.iter().map(ResultId::spelt)
    }

    fn links(&self) -> impl Iterator<Item = Citation<'a>> {
        link(&self.title, &self.url).into_iter().chain(self.supporting_websites.iter().filter_map(Site::link))
    }
}

impl<'a> Site<'a> {
    fn link(&self) -> Option<Citation<'a>> {
        link(&self.title, &self.url).or_else(|| link(&self.clicked_from_title, &self.clicked_from_url))
    }
}

impl Picture<'_> {
    fn markdown(&self) -> Option<String> {
        let nested = self.image_result.as_ref().map(|nested| (&nested.title, &nested.content_url));
        let (title, url) = nested.unwrap_or((&self.title, &self.content_url));
        Some(markdown::image(title, url.get()?))
    }
}

fn link<'a>(title: &Text<'a>, url: &Text<'a>) -> Option<Citation<'a>> {
    Citation::new(title.0.clone(), url.0.clone())
}
