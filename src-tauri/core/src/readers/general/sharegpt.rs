//! ShareGPT's data sets: `conversations` of `from` and `value`. They mix freely with the keys and items of API
//! messages, and are read in the same way.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;
use crate::readers::general::messages::{Scraped, is_sharegpt, is_turn, read_body, read_messages};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Notices, Role, html};

pub(crate) const READER: Reader = Reader {
    id: "sharegpt",
    name: "ShareGPT",
    family: Family::Data,
    forms: &[
        Form::Record {
            rank: Rank::Likely,
            claims: is_sharegpt,
            read: |record, context| read_body(record, context, Some(&PAGE)),
        },
        Form::Records {
            rank: Rank::Likely,
            claims: is_turn,
            read: |records, context| read_messages(records, context, Some(&PAGE)),
        },
    ],
};

/// The first dumps were scraped from ChatGPT's page, and have its box around a reply or its button in code. Other
/// HTML may be just what the model was asked to write.
static PAGE_MARK: LazyLock<Regex> =
    pattern!(r#"\A(?:<div[^<>]*>)*<div class="markdown[ "]|>Copy code</button></div><div"#);
static BLOCK_TAG: LazyLock<Regex> = pattern!(r"\A<(?:div|p|pre|ol|ul|table|h[1-6])[ >]");
/// The page's count of a message's versions, which runs into its text.
static COUNTER: LazyLock<Regex> = pattern!(r"\A([1-9][0-9]?) / ([1-9][0-9]?)");
/// What a browser extension added.
static WORD_COUNT: LazyLock<Regex> = pattern!(r"\s*Copy[0-9]+ chars / [0-9]+ words\z");

const PAGE: Scraped = Scraped { is_used_in: is_scraped, to_markdown };

fn is_scraped(value: &str) -> bool {
    let value = without_counter(value);
    BLOCK_TAG.is_match(value) && PAGE_MARK.is_match(value)
}

/// Prompts were scraped as plain text.
fn to_markdown<'t>(role: Role, value: &'t str, notices: &mut Notices) -> Cow<'t, str> {
    let value = without_counter(value);
    let is_html = role == Role::Assistant && BLOCK_TAG.is_match(value);
    match is_html.then(|| html::parse(value).ok()).flatten() {
        Some(page) => WORD_COUNT.replace(&html::to_markdown(page.root(), notices), "").into_owned().into(),
        None => value.into(),
    }
}

/// A sum such as `1 / 2 + 3` has a space or a sign where a counter touches the first word.
fn without_counter(value: &str) -> &str {
    let Some(counter) = COUNTER.captures(value) else { return value };
    let (whole, [shown, versions]) = counter.extract();
    let rest = &value[whole.len()..];
    let is_possible = (shown.len(), shown) <= (versions.len(), versions) && versions != "1";
    if is_possible && rest.starts_with(|c: char| c.is_alphabetic() || c == '<') { rest } else { value }
}
