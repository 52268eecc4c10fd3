//! Which dialects know a speaker's name.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::dialects::{self, DIALECTS};
use super::label::{Frame, Label};
use crate::Role;
use crate::pattern::pattern;

/// For each name, the dialects that have it.
static VOCABULARY: LazyLock<HashMap<String, Vec<(usize, Role)>>> = LazyLock::new(|| {
    let mut vocabulary = HashMap::<_, Vec<_>>::new();
    for (row, dialect) in DIALECTS.iter().enumerate() {
        let users = dialect.users.iter().map(|name| (name.to_string(), Role::User));
        let sites = dialects::site_names().map(|(name, _)| name).filter(|_| dialect.takes_site_names);
        let assistants = dialect.assistants.iter().map(ToString::to_string).chain(sites);
        for (name, role) in users.chain(assistants.map(|name| (name, Role::Assistant))) {
            vocabulary.entry(name).or_default().push((row, role));
        }
    }
    vocabulary
});

/// A model's name with its version, such as `gpt-4o` or `claude sonnet 4.5`.
static MODEL: LazyLock<Regex> = pattern!(
    r"(?x) \A (?:(?:chat)?gpt|claude|gemini|grok|deepseek|llama|mistral|qwen)
      (?:[\ -]?(?:[rv]?[0-9][0-9.]*[ob]?|opus|sonnet|haiku|pro|flash|mini|turbo|thinking)){1,4} \z"
);

/// Prose has `She said:` and `As you said:`, and no custom GPT's name ends like these.
static PRONOUN: LazyLock<Regex> = pattern!(r"(?:\A| )(?:i|you|he|she|it|we|they|er|sie|ele|ela|él|ella|hij|zij)\z");

pub(super) fn is_known(key: &str) -> bool {
    VOCABULARY.contains_key(key)
}

/// The dialects that have a name: as it stands, after a `*`, or as a model's.
pub(super) fn uses(key: &str) -> impl Iterator<Item = (usize, Role)> {
    let ending = || {
        let mut starts = key.rmatch_indices(' ').take(2).map(|(at, _)| at);
        starts.find_map(|at| VOCABULARY.get(&format!("*{}", &key[at..])).filter(|_| !PRONOUN.is_match(&key[..at])))
    };
    let model = || VOCABULARY.get("gpt").filter(|_| MODEL.is_match(key));
    VOCABULARY.get(key).or_else(ending).or_else(model).into_iter().flatten().copied()
}

/// A heading of the first level may be a title that only names the site.
pub(super) fn has_label(text: &str) -> bool {
    let labels = text.lines().filter_map(Label::parse);
    labels.filter(|label| label.style.frame != Frame::Heading(1)).any(|label| is_known(&label.key()))
}
