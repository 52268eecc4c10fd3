//! The tagged text that coding agents and apps add to messages.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;
use crate::{NoticeKind, Notices};

/// The names of tags, by what their text counts as.
pub(crate) type Wrappers = [(NoticeKind, &'static [&'static str])];

/// `text` without the wrappers that open it, or that end it on lines of their own. A tag in mid-text was typed.
pub(crate) fn strip<'a>(mut text: &'a str, wrappers: &Wrappers, notices: &mut Notices) -> &'a str {
    let tags = || wrappers.iter().flat_map(|(kind, tags)| tags.iter().map(move |tag| (*kind, *tag)));
    for cut in [after_leading, before_trailing] {
        while let Some((kind, rest)) = tags().find_map(|(kind, tag)| Some((kind, cut(text, tag)?))) {
            notices.add(kind, 1);
            text = rest;
        }
    }
    text
}

/// What stands between the first `<tag>` and the last `</tag>`, where an agent wraps what was typed.
pub(crate) fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, after_opening) = text.split_once(&format!("<{tag}>"))?;
    Some(after_opening.rsplit_once(&format!("</{tag}>"))?.0.trim())
}

/// The value in `name="value"`, as it is written: it may be empty, and keeps its entities.
pub(crate) fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    static ATTRIBUTE: LazyLock<Regex> = pattern!(r#"(\w+)="([^"]*)""#);
    let mut all = ATTRIBUTE.captures_iter(attributes).map(|attribute| attribute.extract().1);
    all.find(|[own, _]| *own == name).map(|[_, value]| value)
}

fn after_leading<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let inside = text.trim_start().strip_prefix('<')?.strip_prefix(tag)?.strip_prefix(['>', ' '])?;
    Some(inside.split_once(&format!("</{tag}>"))?.1.trim_start_matches(' '))
}

fn before_trailing<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let inside = text.trim_end().strip_suffix('>')?.strip_suffix(tag)?.strip_suffix("</")?;
    Some(inside.rsplit_once(&format!("\n<{tag}>"))?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str) -> &str {
        strip(text, &[(NoticeKind::HiddenContext, &["note"])], &mut Notices::default()).trim()
    }

    #[test]
    fn only_whole_wrappers_at_the_ends_go() {
        assert_eq!(typed("<note>a</note>\n<note id=\"1\">b</note> Hi\n<note>c</note>\n"), "Hi");
        for text in ["What is <note>a</note>", "<note> never closes", "<notes>a</notes>", "```\n<note>a</note>\n```"] {
            assert_eq!(typed(text), text);
        }
    }
}
