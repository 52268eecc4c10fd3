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
    r"(?x) \A [0-9TZ\s\[\]:.,/|+-]* (?:[[:word:].]+\ -\ )? (?:INFO|DEBUG) [\s\]:|-]+ (?: root: | \S*[._:]\S*\ -\ )?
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
pub(super) fn time(line: &str) -> Option<&str> {
    Some(full_time(line)?.get(1)?.as_str())
}

/// The same as a moment. A time without a zone is local, and its order of day and month is unknown.
pub(super) fn moment(line: &str) -> Option<Timestamp> {
    let found = full_time(line)?;
    Time::parse(&line[found.get(1)?.start()..found.get(2)?.end()]).0
}

pub(super) fn without_prefix(line: &str) -> &str {
    // Every line of a text is looked at, so a quick test comes before the pattern.
    let may_have_one = line.starts_with('[') || ["INFO", "DEBUG", "]: "].iter().any(|sign| line.contains(sign));
    let Some(prefix) = (if may_have_one { PREFIX.find(line) } else { None }) else { return line };
    let rest = &line[prefix.end()..];
    let names_role = |tags: &str| tags.split(['[', ']']).any(|tag| roles::meaning(tag).is_some());
    let tags = TAGS.captures(rest).filter(|tags| !names_role(&tags[1]));
    &rest[tags.map_or(0, |tags| tags[1].len())..]
}

/// Also without a time of day in any other form, such as `(Mar 2 9:15 PM) - `.
pub(super) fn without_any_time(line: &str) -> &str {
    static TIME: LazyLock<Regex> = pattern!(&format!(
        r"(?x) \A \s* [\[(]? (?:[A-Z][a-z]{{2}}\ +)? [0-9][0-9\ T./,-]* :[0-9][0-9:.,]* (?: {ZONE} | \s?[AaPp][Mm]\b )?
          [\])]? [\s-]*"
    ));
    let entry = without_prefix(line);
    if entry.len() < line.len() { entry } else { without_prefix(&line[TIME.find(line).map_or(0, |time| time.end())..]) }
}

/// Where the message of an entry with a time and a level may start. Loggers differ in what they put after the level, such
/// as the names of threads and classes. Two plain words are the message already.
pub(super) fn starts_after_level(line: &str) -> Vec<usize> {
    const MOST_WORDS: usize = 10;
    static UP_TO_LEVEL: LazyLock<Regex> =
        pattern!(r"(?-u)\A\[?[0-9][ -~]{0,100}?\b(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR)\b");
    let (mut starts, mut plain_words) = (Vec::new(), 0);
    let Some(mut at) = UP_TO_LEVEL.find(line).map(|level| level.end()) else { return starts };
    for word in line[at..].split(' ') {
        starts.extend((!word.is_empty()).then_some(at));
        plain_words += usize::from(word.len() > 1 && word.chars().skip(1).all(char::is_lowercase));
        if plain_words > 1 || starts.len() == MOST_WORDS {
            break;
        }
        at += word.len() + 1;
    }
    starts
}
