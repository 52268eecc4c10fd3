//! `<img>` and `<Image>` tags, and the tags that only wrap an image.

use std::ops::Range;
use std::sync::LazyLock;

use html_escape::encode_double_quoted_attribute;
use regex::Regex;

use super::attributes::attribute;
use super::{Piece, Segment};
use crate::pattern::pattern;

static TAG: LazyLock<Regex> =
    pattern!(r#"(?s)<!--.*?(?:-->|\z)|<(/?)([A-Za-z][A-Za-z0-9-]*)((?:[ \t\n/](?:[^<>"']|"[^"]*"|'[^']*')*)?)>"#);

/// Elements that show their content as code.
const VERBATIM: [&str; 5] = ["code", "pre", "script", "style", "textarea"];

pub(super) fn may_have_one(content: &str) -> bool {
    let bytes = content.as_bytes();
    memchr::memchr_iter(b'<', bytes).any(|at| bytes.get(at + 1..at + 3).is_some_and(|s| s.eq_ignore_ascii_case(b"im")))
}

pub(super) fn write(url: &str, alt: &str, caption: &str) -> String {
    let [url, alt, caption] =
        [url, alt, caption].map(|text| encode_double_quoted_attribute(text).replace('\n', "&#10;"));
    format!(r#"<img src="{url}" alt="{alt}" caption="{caption}">"#)
}

#[derive(Default)]
pub(super) struct TagFinder {
    verbatim_depth: usize,
}

impl TagFinder {
    pub fn inline<'a>(&mut self, tag: &str, source: Range<usize>) -> Option<Piece<'a>> {
        let tag = TAG.captures(tag).filter(|tag| tag.get_match().start() == 0)?;
        Some(Piece { segment: self.image(&tag)?, source })
    }

    pub fn in_block<'a>(&mut self, content: &str, block: Range<usize>) -> Vec<Piece<'a>> {
        let html = &content[block.clone()];
        if !may_have_one(html) {
            return Vec::new();
        }
        let found = TAG.captures_iter(html).filter_map(|tag| Some((self.image(&tag)?, tag.get_match().range())));
        found.map(|(segment, at)| Piece { segment, source: block.start + at.start..block.start + at.end }).collect()
    }

    fn image(&mut self, tag: &regex::Captures<'_>) -> Option<Segment<'static>> {
        let name = tag.get(2)?.as_str().to_ascii_lowercase();
        let closes = !tag[1].is_empty();
        if VERBATIM.contains(&name.as_str()) {
            self.verbatim_depth = self.verbatim_depth.saturating_add_signed(if closes { -1 } else { 1 });
        }
        if closes || self.verbatim_depth > 0 || !matches!(name.as_str(), "img" | "image") {
            return None;
        }
        let value = |name| attribute(&tag[3], name).map(String::from);
        Some(Segment::Image { url: value("src")?, alt: value("alt").unwrap_or_default(), caption: value("caption") })
    }
}

/// Widens the cuts of images over each pair of tags that holds nothing else.
pub(super) fn absorb_wrappers(content: &str, cuts: &mut [Piece<'_>]) {
    let is_image = |cut: &Piece<'_>| matches!(cut.segment, Segment::Image { .. });
    // The first cut of each run of images with only white space between them.
    let mut runs: Vec<usize> = Vec::new();
    for last in 0..cuts.len() {
        if !is_image(&cuts[last]) {
            continue;
        }
        let next_cut = cuts.get(last + 1).map_or(content.len(), |cut| cut.source.start);
        let mut first = last;
        loop {
            let previous_cut = first.checked_sub(1).map_or(0, |previous| cuts[previous].source.end);
            let before = content.get(previous_cut..cuts[first].source.start).unwrap_or("").trim_end();
            if before.is_empty() && first > 0 && is_image(&cuts[first - 1]) {
                first = runs.pop().unwrap_or(first - 1);
                continue;
            }
            let after = content.get(cuts[last].source.end..next_cut).unwrap_or("").trim_start();
            let Some((opener, closer)) = wrapper(before, after) else { break };
            cuts[first].source.start = previous_cut + opener;
            cuts[last].source.end = next_cut - after.len() + closer;
        }
        runs.push(first);
    }
}

/// Where the tag that ends `before` starts, and where the closing tag that starts `after` ends, if they are a pair.
fn wrapper(before: &str, after: &str) -> Option<(usize, usize)> {
    let (name, _) = after.strip_prefix("</")?.split_once('>')?;
    let opener = before.rfind('<')?;
    let tag = TAG.captures(&before[opener..]).filter(|tag| tag.get_match().len() == before.len() - opener)?;
    (tag.get(2)?.as_str().eq_ignore_ascii_case(name.trim()) && tag[1].is_empty()).then_some((opener, name.len() + 3))
}
