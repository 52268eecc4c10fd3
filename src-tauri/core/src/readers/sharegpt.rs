//! ShareGPT's data sets: `conversations` of `from` and `value`. They mix freely with the keys and items of API
//! messages, and are read in the same way.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::shared::html;
use super::shared::messages::{Markup, is_sharegpt, is_turn, read_body, read_messages};
use super::{Family, Form, Reader};
use crate::Role;
use crate::pattern::pattern;

pub(super) const READER: Reader = Reader {
    id: "sharegpt",
    name: "ShareGPT",
    family: Family::Data,
    forms: &[
        Form::Record { claims: is_sharegpt, read: |record, context| read_body(record, context, Some(&PAGE)) },
        Form::Records { claims: is_turn, read: |records, context| read_messages(records, context, Some(&PAGE)) },
    ],
};

/// The first dumps were scraped from ChatGPT's page. Each reply is in the page's box, or in one without attributes.
static SCRAPED: LazyLock<Regex> = pattern!(
    r#"(?s)\A(?:[0-9]+ / [0-9]+)?((?:<div[^<>]*>)*<div class="markdown[ "].*|<div><(?:p|pre|ol|ul|table|h[1-6])>.*</div>)\s*\z"#
);
/// The page's count of a message's versions, which runs into its text.
static COUNTER: LazyLock<Regex> = pattern!(r"\A([1-9][0-9]?) / ([1-9][0-9]?)");
/// What a browser extension added.
static WORD_COUNT: LazyLock<Regex> = pattern!(r"\s*Copy[0-9]+ chars / [0-9]+ words\z");

const PAGE: Markup = Markup { is_used_in: |reply| SCRAPED.is_match(reply), to_markdown };

fn to_markdown(role: Role, value: &str) -> Cow<'_, str> {
    let scraped = SCRAPED.captures(value).filter(|_| role == Role::Assistant);
    match scraped.and_then(|reply| html::to_markdown(&reply[1]).ok()) {
        Some(markdown) => WORD_COUNT.replace(&markdown, "").into_owned().into(),
        None => without_counter(value).into(),
    }
}

/// A sum such as `1 / 2 + 3` has a space or a sign where a counter touches the first word.
fn without_counter(value: &str) -> &str {
    let Some(counter) = COUNTER.captures(value) else { return value };
    let (whole, [shown, versions]) = counter.extract();
    let rest = &value[whole.len()..];
    let is_possible = (shown.len(), shown) <= (versions.len(), versions) && versions != "1";
    if is_possible && rest.starts_with(char::is_alphabetic) { rest } else { value }
}
