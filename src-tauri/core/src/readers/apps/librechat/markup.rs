//! LibreChat's own markup in a reply: citations, artifacts and reasoning.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::NoticeKind;
use crate::markdown::citations;
use crate::pattern::pattern;
use crate::readers::kit::json::Extras;
use crate::readers::kit::{Draft, Page, markers, wrappers};

/// A run of anchors, or one of the marks that group them and highlight the cited words. Models write each
/// private-use character as itself or as its escape.
static MARKER: LazyLock<Regex> =
    pattern!(r"(?: ?(?:\x{e200}|\\ue200)?(?:\x{e202}|\\ue202)turn\d+[a-z]+\d+)+|[\x{e200}-\x{e206}]|\\ue20[0-6]");
static ANCHOR: LazyLock<Regex> = pattern!(r"turn\d+[a-z]+\d+");

static DIRECTIVE: LazyLock<Regex> = pattern!(r"(?ms)^:::(thinking|artifact\{[^\n]*\}) *\n(.*?)\n?^::: *$");
static FENCED: LazyLock<Regex> = pattern!(r"(?s)\A\s*`{3,}([^\n`]*)\n(.*)\n`{3,}\s*\z");

const ARTIFACT_LANGUAGES: [(&str, &str); 5] = [
    ("text/html", "html"),
    ("text/markdown", "markdown"),
    ("image/svg+xml", "svg"),
    ("application/vnd.mermaid", "mermaid"),
    ("application/vnd.react", "jsx"),
];

/// The results of one web search.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Search<'a> {
    turn: usize,
    #[serde(borrow)]
    organic: Extras<Page<'a>>,
    top_stories: Extras<Page<'a>>,
    references: Extras<Page<'a>>,
}

/// The pages that one reply found, by their anchor, such as `turn0search2`. Each reply counts its turns anew.
pub(super) struct Sources<'a>(HashMap<String, &'a Page<'a>>);

impl<'a> Sources<'a> {
    pub fn new(searches: impl Iterator<Item = &'a Search<'a>>) -> Self {
        let mut by_anchor = HashMap::new();
        for Search { turn, organic, top_stories, references } in searches {
            for (kind, pages) in [("search", organic), ("news", top_stories), ("ref", references)] {
                by_anchor
                    .extend(pages.iter().enumerate().map(|(index, page)| (format!("turn{turn}{kind}{index}"), page)));
            }
        }
        Self(by_anchor)
    }

    fn cite(&self, text: &str, draft: &mut Draft) -> String {
        let mut cited = String::new();
        for (before, marker) in markers::split(text, &MARKER) {
            cited.push_str(before);
            let Some(marker) = marker else { break };
            let mut links = Vec::new();
            for anchor in ANCHOR.find_iter(&marker[0]) {
                match self.0.get(anchor.as_str()).and_then(|page| page.citation()) {
                    Some(citation) => links.push(citation),
                    None => draft.note(NoticeKind::Citations),
                }
            }
            citations::push_links(&mut cited, &links);
        }
        cited
    }
}

pub(super) fn write(text: &str, sources: &Sources<'_>, draft: &mut Draft) {
    let text = sources.cite(text, draft);
    for (before, directive) in markers::split(&text, &DIRECTIVE) {
        draft.text(before);
        match directive.map(|directive| directive.extract().1) {
            Some(["thinking", body]) => draft.thinking(body),
            Some([opener, body]) => write_artifact(opener, body, draft),
            None => {}
        }
    }
}

fn write_artifact(opener: &str, body: &str, draft: &mut Draft) {
    let attribute = |name| wrappers::attribute(opener, name).unwrap_or("");
    let [stated, body] = FENCED.captures(body).map_or(["", body], |fenced| fenced.extract().1);
    let by_type = ARTIFACT_LANGUAGES.iter().find(|(media_type, _)| *media_type == attribute("type"));
    let language = if stated.is_empty() { by_type.map_or("", |(_, language)| language) } else { stated };
    draft.document(attribute("title"), language, body);
}
