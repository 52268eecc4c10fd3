//! Finds keys, passwords and e-mail addresses in text.
//!
//! A hash or an id looks just like a key, so its looks alone never make something a secret. It takes a provider's
//! prefix, the frame of a private key, a telling name, or a place that is meant for one.
//!
//! The patterns are small and keep to ASCII, since Unicode's classes take milliseconds to compile.

mod assignments;
mod emails;
mod literals;
mod names;
mod places;
mod private_keys;
mod providers;
mod spelling;
#[cfg(test)]
mod tests;
mod values;

use std::ops::Range;

pub(crate) use emails::emails;
use names::Kind;
use values::Setting;

use crate::pattern::{Rare, rare};

/// What stands in the place of a secret, or of other words that were blacked out.
pub(crate) const REDACTED: &str = "[redacted]";

/// The byte ranges of the secrets, in order and apart.
pub(crate) fn secrets(text: &str) -> Vec<Range<usize>> {
    // Its bytes have the same offsets, and half as many words need to be looked for in it.
    let lower = text.to_ascii_lowercase();
    let mut found = providers::find(text);
    for find in [private_keys::find, assignments::find, places::find] {
        found.extend(find(text, &lower));
    }
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

/// Whether the whole of `value` is a secret, given that it is the member `name` of a JSON object.
pub(crate) fn is_secret_value(name: &str, value: &str) -> bool {
    names::kind(name).is_some_and(|kind| values::is_secret(value, kind, Setting::Quoted))
}

/// Whether `value` is a secret, given the command that printed it, such as `printenv API_KEY`, or the file that holds it.
pub(crate) fn is_printed_secret(command: &str, value: &str) -> bool {
    static PRINTS_OTHER: Rare = rare!(["sudo -S", "-stdin", "-o name"], "sudo -S|-stdin|-o name");
    static PRINTS_HASHES: Rare = rare!(["git ", "sum"], r"(?-u)\bgit |sum\b");
    let is_hash = || value.bytes().all(|byte| byte.is_ascii_hexdigit()) && PRINTS_HASHES.is_match(command);
    is_secret_described_by(command, value) && !PRINTS_OTHER.is_match(command) && !is_hash()
}

/// Whether the whole of `value` is a secret, given what is said of it elsewhere, such as the label of a form's field.
pub(crate) fn is_secret_described_by(description: &str, value: &str) -> bool {
    let lower = description.to_ascii_lowercase();
    let mut kinds = names::find(description, &lower).filter_map(|name| names::kind(&description[name]));
    // A vague name may stand there for any reason, so a hash or an id is no secret.
    let strictly = |kind| if kind == Kind::Token { Kind::Key } else { kind };
    kinds.any(|kind| values::is_secret(value, strictly(kind), Setting::Bare)) && emails(value).is_empty()
}
