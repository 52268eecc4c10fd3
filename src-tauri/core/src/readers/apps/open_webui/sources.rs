//! The passages that a reply was given from searches and files, and the markers that cite them.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::markdown::{self, citations::Citation};
use crate::pattern::pattern;
use crate::readers::kit::json::{Extras, Label, Loose};
use crate::readers::kit::{Draft, markers};

/// `[1]`, `[1, 2]`, or with the name of a passage `[1#drying]`.
static MARKER: LazyLock<Regex> =
    pattern!(r"\[([1-9][0-9]{0,2}(?:#[^,\[\]\n]+)?(?:, ?[1-9][0-9]{0,2}(?:#[^,\[\]\n]+)?)*)\]");

/// What one search or file gave, with an entry in `document`, and mostly one in `metadata`, for each passage.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Retrieval<'a> {
    #[serde(borrow)]
    source: Loose<Origin<'a>>,
    document: Loose<Vec<Label<'a>>>,
    metadata: Extras<Origin<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Origin<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    /// An address or a file's name.
    source: Label<'a>,
    source_url: Label<'a>,
    url: Label<'a>,
    title: Label<'a>,
}

/// What each number in a marker stands for. A file has no address.
pub(super) struct Numbered<'a>(Vec<Option<Citation<'a>>>);

impl<'a> Numbered<'a> {
    /// Passages of one page or file share a number.
    pub fn new(retrievals: &'a [Retrieval<'a>]) -> Self {
        let mut seen = HashSet::new();
        let mut numbered = Vec::new();
        for retrieval in retrievals {
            let whole = retrieval.source.0.as_ref();
            for index in 0..retrieval.document.0.as_ref().map_or(retrieval.metadata.len(), Vec::len) {
                let passage = retrieval.metadata.get(index);
                let id = passage.and_then(|passage| passage.source.get()).or(whole.and_then(|whole| whole.id.get()));
                if seen.insert(id) {
                    let places = [
                        passage.and_then(|passage| passage.source_url.get()),
                        id,
                        whole.and_then(|whole| whole.url.get()),
                    ];
                    let url = places.into_iter().flatten().find(|place| markdown::host(place).is_some());
                    let title = passage.map_or("", |passage| &passage.title);
                    numbered.push(url.and_then(|url| Citation::new(title, url)));
                }
            }
        }
        Self(numbered)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Without sources, `[1]` is the author's own.
    pub fn write_linked(&self, text: &str, draft: &mut Draft) {
        if self.is_empty() {
            return draft.text(text);
        }
        let source = |key: &str| markers::numbered(&self.0, key.split('#').next()?)?.clone();
        let linked = markers::link(text, &MARKER, draft, source);
        draft.text(&linked);
    }
}

/// The text of all passages.
pub(super) fn passages(retrievals: &[Retrieval<'_>]) -> String {
    let passages = retrievals.iter().filter_map(|retrieval| retrieval.document.0.as_ref()).flatten();
    passages.filter_map(Label::get).collect::<Vec<_>>().join("\n\n")
}
