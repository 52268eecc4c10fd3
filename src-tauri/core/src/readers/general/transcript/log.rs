//! What a program's log puts before each of its entries.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::Timestamp;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::{Time, roles};

const ZONE: &str = r"Z|[+-][0-9]{2}:?[0-9]{2}";

/// A level with the time and the names around it, as in `09:15:00 - app - INFO - ` and `INFO:root:`, or a time such as
/// `[Mon Mar 2 09:15:00] `, or the system log's `Mar  2 09:15:00 host app[7]: `.
static PREFIX: LazyLock<Regex> = pattern!(
    r"(?x) \A [0-9TZ\s\[\]:.,/|+-]* (?:[[:word:].]+\ -\ )? (?:INFO?|DEBUG|DBG)\b [\s\]:|-]+ (?: root: | \S*[._:]\S*\ -\ )?
      | \A \[ (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) [^\]]* [0-9]:[0-9]{2} [^\]]* \] \s*
      | \A [A-Z][a-z]{2} \ + [0-9]{1,2} \ [0-9:]{8} \ \S+ \ \S+ \[[0-9]+\]:\ "
);
/// Ids and names of threads, before a label with a colon. Without such a label, the last of them may be the speaker.
static TAGS: Rare = rare!(["["], r"\A((?:\[[^\]\s]*\] +)+)[^\s:\[]+(?: [^\s:]+)?:");

/// A date and a time to the second, and then the rest of that time if it has a zone.
fn full_time(line: &str) -> Option<Captures<'_>> {
    static TIME: LazyLock<Regex> =
        pattern!(&format!(r"\A\[?([0-9./-]{{8,10}}[ T,] ?[0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}})([0-9.]*(?:{ZONE}))?"));
    if line.starts_with(|c: char| c == '[' || c.is_ascii_digit()) { TIME.captures(line) } else { None }
}

/// The date and the time that a line opens with. A time alone may be one of a timetable.
pub(crate) fn time(line: &str) -> Option<&str> {
    Some(full_time(line)?.get(1)?.as_str())
}

/// The same as a moment. A time without a zone is local, and its order of day and month is unknown.
pub(super) fn moment(line: &str) -> Option<Timestamp> {
    let found = full_time(line)?;
    Time::parse(&line[found.get(1)?.start()..found.get(2)?.end()]).0
}

pub(super) fn without_prefix(line: &str) -> &str {
    // Every line of a text is looked at, so a quick test comes before the pattern.
    let may_have_one = line.starts_with('[') || ["INF", "DEBUG", "DBG", "]: "].iter().any(|sign| line.contains(sign));
    let Some(prefix) = (if may_have_one { PREFIX.find(line) } else { None }) else { return line };
    let rest = &line[prefix.end()..];
    let names_role = |tags: &str| tags.split(['[', ']']).any(|tag| roles::meaning(tag).is_some());
    let tags = TAGS.captures(rest).filter(|tags| !names_role(&tags[1]));
    &rest[tags.map_or(0, |tags| tags[1].len())..]
}

/// Where the message may start in a line of any log, and whether only a time or a known prefix stands before that place.
/// Loggers differ in what they put after the time, such as a level and the names of threads and classes. A plain word
/// straight after the time, or a second one, is the message already.
pub(super) fn message_starts(line: &str) -> Vec<(usize, bool)> {
    const MOST_WORDS: usize = 10;
    // As in `(Mar 2 9:15 PM) - `, Ruby's `I, [2026-03-02T09:15:00.1` and Docker's `bot-1  | `.
    static TIME: LazyLock<Regex> = pattern!(&format!(
        r"(?x) \A \s* (?: (?:[A-Z],\ )? [\[(]? (?:[A-Z][a-z]{{2}}\ +)? [0-9][0-9\ T./,-]* :[0-9][0-9:.,]*
          (?: \ ?(?:{ZONE})\b | \s?[AaPp][Mm]\b )? [\])]? [\s-]* | [a-z][a-z0-9_-]*[_-][0-9]+\ +\|\ + )"
    ));
    let after_prefix = |start: usize| line.len() - without_prefix(&line[start..]).len();
    let time_from = |start: usize| Some(start + TIME.find(&line[start..])?.end());
    let after_time = time_from(0).or_else(|| time_from(after_prefix(0))).unwrap_or(0);
    let known = [0, after_time].map(|start| (after_prefix(start), true));
    let mut starts = Vec::from_iter(known.into_iter().filter(|(start, _)| *start > 0));
    if after_time == 0 {
        return starts;
    }
    let (mut rest, mut plain_words) = (&line[after_time..], 0);
    for place in 0..MOST_WORDS {
        let Some((word, after)) = rest.split_once(' ') else { break };
        let is_plain = word.len() > 1 && word.chars().skip(1).all(char::is_lowercase);
        plain_words += usize::from(is_plain);
        if plain_words > place.min(1) {
            break;
        }
        rest = after.trim_start();
        // `Mary Ann:` is not `Ann:`.
        let is_name = is_plain && word.starts_with(char::is_uppercase);
        starts.extend((!is_name).then_some((line.len() - rest.len(), false)));
    }
    starts
}
