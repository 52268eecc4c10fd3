//! ShareGPT's first dumps, whose messages were scraped from ChatGPT's page.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;
use crate::readers::general::fields;
use crate::{Notices, Role, html};

/// The page's box around a reply, or its button in code. Other HTML may be just what the model was asked to write.
static PAGE_MARK: LazyLock<Regex> =
    pattern!(r#"\A(?:<div[^<>]*>)*<div class="markdown[ "]|>Copy code</button></div><div"#);
static BLOCK_TAG: LazyLock<Regex> = pattern!(r"\A<(?:div|p|pre|ol|ul|table|h[1-6])[ >]");
/// The page's count of a message's versions, which runs into its text.
static COUNTER: LazyLock<Regex> = pattern!(r"\A([1-9][0-9]?) / ([1-9][0-9]?)");
/// What a browser extension added.
static WORD_COUNT: LazyLock<Regex> = pattern!(r"\s*Copy[0-9]+ chars / [0-9]+ words\z");

/// One such reply, given as JSON, tells for its whole list.
pub(super) fn is_scraped(said: &str) -> bool {
    // This spares most replies the decoding.
    let may_be = matches!(said.as_bytes(), [b'"', b'<' | b'\\' | b'0'..=b'9', ..]);
    let is_from_page = |value: &str| BLOCK_TAG.is_match(value) && PAGE_MARK.is_match(value);
    may_be && fields::string(said).is_some_and(|value| is_from_page(without_counter(&value)))
}

/// Prompts were scraped as plain text.
pub(super) fn to_markdown<'t>(role: Role, value: &'t str, notices: &mut Notices) -> Cow<'t, str> {
    let value = without_counter(value);
    if role == Role::Assistant
        && BLOCK_TAG.is_match(value)
        && let Ok(page) = html::parse(value)
    {
        return WORD_COUNT.replace(&html::to_markdown(page.root(), notices), "").into_owned().into();
    }
    value.into()
}

/// A sum such as `1 / 2 + 3` has a space or a sign where a counter touches the first word.
fn without_counter(value: &str) -> &str {
    let counter = if value.starts_with(|c: char| c.is_ascii_digit()) { COUNTER.captures(value) } else { None };
    let Some(counter) = counter else { return value };
    let (whole, [shown, versions]) = counter.extract();
    let rest = &value[whole.len()..];
    let is_possible = (shown.len(), shown) <= (versions.len(), versions) && versions != "1";
    if is_possible && rest.starts_with(|c: char| c.is_alphabetic() || c == '<') { rest } else { value }
}
