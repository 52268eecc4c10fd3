//! Duck.ai.

use std::sync::LazyLock;

use regex::Regex;

use super::Site;
use super::text::{Dialect, Kind};
use crate::pattern::pattern;
use crate::readers::kit::markup::Rules;

pub(super) const SITE: Site = Site {
    dialect: Some(&TEXT),
    ..Site::new("duckduckgo", &["duck.ai", "duckduckgo.com/chat", "duckduckgo.com/aichat", "duckduckgo.com?ia=chat"])
};

/// The site's own download. The replies are labelled with the model's name.
static TEXT: Dialect =
    Dialect { signature: Some(&SIGNATURE), ..Dialect::new(Kind::Exporter, "duckduckgo", &[], &NO_RULES) };

static SIGNATURE: LazyLock<Regex> =
    pattern!(r"(?m)^This conversation was generated with (?:Duck\.ai|DuckDuckGo AI Chat) .*");

static NO_RULES: Rules = LazyLock::new(Vec::new);
