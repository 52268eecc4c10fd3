//! Open WebUI's export.

mod reply;
pub(super) mod tree;

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use self::tree::Dialect;
use super::{Family, Form, Reader, qwen};
use crate::pattern::pattern;

pub(super) const READER: Reader = Reader {
    id: "open-webui",
    name: "Open WebUI",
    family: Family::App,
    forms: &[Form::Record { claims, read: |record, context| tree::read(record, &DIALECT, context) }],
};

const DIALECT: Dialect = Dialect { site: "open-webui", address: None, write_reply: reply::write };

static SIGNED: LazyLock<Regex> = pattern!(r"(?i-u)(?:^|&)(?:key|sig|[a-z_-]*(?:signature|token))=");

fn claims(record: &Value) -> bool {
    tree::messages(record).is_some() && !qwen::claims(record)
}

/// An address without its query, if that holds a key with which anyone could fetch a private file.
pub(super) fn without_key(url: &str) -> &str {
    url.split_once('?').filter(|(_, query)| SIGNED.is_match(query)).map_or(url, |(address, _)| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_signed_query_goes() {
        assert_eq!(without_key("https://e.org/a.png?key=abc"), "https://e.org/a.png");
        assert_eq!(without_key("https://e.org/a.png?Expires=1&X-Amz-Signature=abc"), "https://e.org/a.png");
        assert_eq!(without_key("https://e.org/a?monkey=1"), "https://e.org/a?monkey=1");
    }
}
