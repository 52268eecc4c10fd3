//! The markers in a reply, which ChatGPT shows as citations, names, pictures and widgets.
//!
//! Since late 2024 a marker is U+E200, a name, arguments that each follow a U+E202, and U+E201. U+E203 to U+E206
//! stand alone, around cited passages. Before that, and in deep research, a citation is `【6†source】`. Since
//! late 2026, it may be a component such as `<Cite ref="turn0search1"/>`.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::record::Metadata;
use super::references::{self, Sources};
use super::searches::Searches;
use crate::markdown::citations::{self, Citation};
use crate::pattern::pattern;
use crate::readers::kit::json;
use crate::{NoticeKind, Notices, markdown};

pub(super) const OPEN: char = '\u{e200}';
const CLOSE: char = '\u{e201}';
const SEPARATOR: char = '\u{e202}';

static MARKER: LazyLock<Regex> = pattern!(
    r#"(?x) \x{e200} [^\x{e200}\x{e201}]* \x{e201}
        | \x{e200} [a-z_]* (?: \x{e202} turn [a-z0-9]* )*  # A reply that was stopped inside a marker.
        | [\x{e201}-\x{e206}]
        | 【 (?: [0-9:]+ † | \{"image_fetch" ) [^【】\n]* 】
        | < (?: Cite \x20 refs? | Entity \x20 [a-z_]+ ) = [^<>\n]* />
        | :contentReference \[ oaicite:[0-9]+ \] \{ index=[0-9]+ \}"#
);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A lone character.
    Boundary,
    Citation,
    /// Words of the sentence that link to an address.
    Link,
    /// A word of the sentence, as the second element of a JSON array.
    Name,
    Pictures,
    /// Lists of links, products, formulas and whatever comes next.
    Widget,
}

impl Kind {
    pub fn is_link(self) -> bool {
        matches!(self, Self::Citation | Self::Link | Self::Widget)
    }
}

pub(super) struct Marker<'a> {
    pub kind: Kind,
    pub span: Range<usize>,
    source: &'a str,
}

/// `text`, with each marker replaced by what it stood for.
pub(super) fn resolve<'a>(
    text: &'a str,
    metadata: &Metadata<'_>,
    searches: &mut Searches<'_>,
    notices: &mut Notices,
) -> Cow<'a, str> {
    // The first bytes of the private characters and of `【`.
    if memchr::memchr2(0xee, 0xe3, text.as_bytes()).is_none() && !text.contains("[oaicite:") && !text.contains("/>") {
        return text.into();
    }
    let markers: Vec<_> = MARKER.find_iter(text).map(|found| Marker::new(found.as_str(), found.range())).collect();
    if markers.is_empty() {
        return text.into();
    }
    let code = if text.contains('`') || markdown::may_have_fence(text) {
        markdown::Spans::of(text)
    } else {
        Default::default()
    };
    let mut resolved = String::with_capacity(text.len());
    let mut after_code = Vec::new();
    let mut copied = 0;
    for (marker, sources) in markers.iter().zip(references::look_up(text, &markers, metadata, searches)) {
        resolved.push_str(&text[copied..marker.span.start]);
        copied = marker.span.end;
        let in_code = code.at(marker.span.start).is_some();
        let length = resolved.len();
        if in_code && marker.kind == Kind::Citation && !sources.links.is_empty() {
            after_code.extend(sources.links.into_iter().map(|link| (length, link)));
        } else if in_code && marker.source.starts_with(['【', ':', '<']) {
            // In code, such a marker is an example that the author wrote.
            resolved.push_str(marker.source);
        } else if let Some(loss) = marker.write(sources, &mut resolved) {
            notices.add(loss, 1);
        }
        let word_follows = text[copied..].starts_with(|c: char| !c.is_whitespace() && !".,;:!?)".contains(c));
        if resolved.len() == length && marker.kind != Kind::Boundary && !word_follows && resolved.ends_with(' ') {
            resolved.pop();
        }
    }
    resolved.push_str(&text[copied..]);
    if !after_code.is_empty() {
        resolved = citations::insert_links(&resolved, after_code);
    }
    resolved.into()
}

impl<'a> Marker<'a> {
    fn new(source: &'a str, span: Range<usize>) -> Self {
        let kind = match source.strip_prefix(OPEN).and_then(|inside| inside.split([SEPARATOR, CLOSE]).next()) {
            Some(name) if name.ends_with("cite") => Kind::Citation,
            Some("url" | "link" | "link_title" | "video") => Kind::Link,
            Some("entity" | "product" | "product_entity") => Kind::Name,
            Some("i" | "image_group") => Kind::Pictures,
            Some(_) => Kind::Widget,
            None if source.starts_with("【{") => Kind::Widget,
            None if source.starts_with("<Entity") => Kind::Name,
            None if source.starts_with(['【', ':', '<']) => Kind::Citation,
            None => Kind::Boundary,
        };
        Self { kind, span, source }
    }

    pub fn arguments(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let quoted_values = |text: &'a str| text.split('"').skip(1).step_by(2);
        let arguments: Vec<_> = if !self.source.starts_with('<') {
            self.source.trim_end_matches(CLOSE).split(SEPARATOR).skip(1).collect()
        } else if let Some((_, name)) = self.source.split_once(" value=") {
            // Of a name's attributes, only this one is shown.
            quoted_values(name).take(1).collect()
        } else {
            quoted_values(self.source).collect()
        };
        arguments.into_iter()
    }

    /// Appends what was on screen. Returns what is lost.
    fn write(&self, Sources { mut links, images }: Sources<'_>, text: &mut String) -> Option<NoticeKind> {
        let addresses = self.arguments().filter(|argument| is_address(argument));
        links.splice(..0, addresses.filter_map(|url| Citation::new("", url)));
        let loss = match self.kind {
            Kind::Boundary => {
                if self.source.starts_with(SEPARATOR) {
                    text.push(' ');
                }
                return None;
            }
            Kind::Name => {
                let name = self.words();
                text.push_str(&name);
                return name.is_empty().then_some(NoticeKind::Widgets);
            }
            Kind::Pictures => {
                text.push_str(&images.join(" "));
                return images.is_empty().then_some(NoticeKind::Widgets);
            }
            Kind::Link => {
                let words = self.words();
                if !words.is_empty()
                    && let Some(link) = links.first()
                {
                    // `!` would make an image of the link.
                    if text.ends_with('!') {
                        text.push(' ');
                    }
                    text.push_str(&markdown::link(&words, link.url.trim()));
                    return None;
                }
                text.push_str(&words);
                NoticeKind::Citations
            }
            Kind::Citation => {
                if links.is_empty()
                    && let Some(name) = self.file_name()
                {
                    text.extend([if text.ends_with(char::is_whitespace) { "(" } else { " (" }, name, ")"]);
                }
                NoticeKind::Citations
            }
            Kind::Widget => {
                text.push_str(&self.words());
                NoticeKind::Widgets
            }
        };
        citations::push_links(text, &links);
        links.is_empty().then_some(loss)
    }

    /// `name.pdf` in `【28†name.pdf】`.
    fn file_name(&self) -> Option<&'a str> {
        self.source.strip_suffix('】')?.split('†').nth(1).filter(|label| label.contains('.'))
    }

    /// The words that the arguments hold for the reader.
    fn words(&self) -> String {
        let mut words = Vec::new();
        for argument in self.arguments().filter(|argument| !is_result_id(argument) && !is_address(argument)) {
            match json::parse_embedded(argument) {
                Some(data @ (Value::Array(_) | Value::Object(_))) => words.extend(words_in(&data)),
                // The model writes this JSON, and sometimes gets it wrong.
                None if argument.starts_with("[\"") => words.extend(argument.split('"').nth(3).map(str::to_owned)),
                None if argument.starts_with("{\"") => {}
                _ => words.push(argument.to_owned()),
            }
        }
        words.join(", ")
    }
}

/// The name in `[kind, name]`, the names of a row of products, or a widget's formula.
fn words_in(data: &Value) -> Vec<String> {
    let products = json::items(&data["selections"]);
    let names = std::iter::once(data).chain(products).filter_map(|pair| pair[1].as_str()).map(str::to_owned);
    let maths = data.as_object().into_iter().flatten().filter(|(widget, _)| widget.starts_with("math_block"));
    names.chain(maths.filter_map(|(_, widget)| Some(format!("$${}$$", widget["content"].as_str()?)))).collect()
}

fn is_result_id(argument: &str) -> bool {
    argument.strip_prefix("turn").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_address(argument: &str) -> bool {
    argument.starts_with("https://") || argument.starts_with("http://")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `‹`, `¦` and `›` stand for the private characters.
    fn resolved(text: &str) -> String {
        let text = text.replace('‹', "\u{e200}").replace('¦', "\u{e202}").replace('›', "\u{e201}");
        resolve(&text, &Metadata::default(), &mut Searches::default(), &mut Notices::default()).into_owned()
    }

    #[test]
    fn words_survive_without_a_reference() {
        assert_eq!(resolved(r#"Ask ‹entity¦["people","Zoë \"Z\"",0]›."#), r#"Ask Zoë "Z"."#);
        assert_eq!(resolved(r#"‹entity¦["city","Oslo", capital]›"#), "Oslo");
        assert_eq!(
            resolved("See ‹url¦the map¦https://e.org› or ‹video¦a film¦turn0video1›"),
            "See [the map](https://e.org) or a film"
        );
        assert_eq!(
            resolved(r#"‹products¦{"selections":[["turn0product1","Kettle"],["turn0product2","Pot"]]}›"#),
            "Kettle, Pot"
        );
        assert_eq!(resolved(r#"‹genui¦{"math_block_widget_v2":{"content":"y=x"}}›"#), "$$y=x$$");
        assert_eq!(
            resolved(r#"In <Entity category="city" value="Oslo" note="x"/>. <Cite ref="turn0search1"/>"#),
            "In Oslo."
        );
        assert_eq!(resolved("It is【28†notes.pdf】."), "It is (notes.pdf).");
    }

    #[test]
    fn a_marker_that_goes_takes_its_space_along() {
        assert_eq!(resolved("A ‹filecite¦turn0file0¦L1-L2›. B ‹cite¦turn0search1› C 【4:0†source】D"), "A. B C D");
        assert_eq!(resolved("Stopped. ‹cite¦turn0sea"), "Stopped.");
        assert_eq!(resolved("A. :contentReference[oaicite:0]{index=0}\nB"), "A.\nB");
    }

    #[test]
    fn brackets_that_are_no_marker_stay() {
        for text in ["【注意】 and 【7】", "Strip `【4:0†source】` first.", "`<Cite ref=\"a\"/>`"] {
            assert_eq!(resolved(text), text);
        }
    }
}
