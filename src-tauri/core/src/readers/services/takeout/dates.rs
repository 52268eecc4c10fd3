//! The dates of the HTML form, which are written in the account's language and zone.

use std::sync::LazyLock;

use chrono::{NaiveDate, TimeDelta};
use regex::Regex;

use crate::pattern::pattern;
use crate::{Timestamp, markdown};

static LINE: LazyLock<Regex> = pattern!(
    r"(?x)\A (?<day>.{0,24}\d{4}.{0,16}?) \s (?<hour>\d{1,2}) [:.] (?<minute>\d\d) [:.] (?<second>\d\d)
      (?:\s? (?<half>(?i)[ap]) \.?\s?(?i:m)\.? | \s (?<other_half>\S{1,4}\.))? (?:\s (?<zone>\S{1,12}))? \z"
);
static NUMBER: LazyLock<Regex> = pattern!(r"[0-9]+");
static OFFSET: LazyLock<Regex> = pattern!(r"\A(?:GMT|UTC)([-+−])(\d{1,2})(?::?(\d\d))?\z");

/// How the months' names start, in English, German and Spanish.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene"],
    &["feb"],
    &["mar", "mär"],
    &["apr", "abr"],
    &["may", "mai"],
    &["jun"],
    &["jul"],
    &["aug", "ago"],
    &["sep"],
    &["oct", "okt"],
    &["nov"],
    &["dec", "dez", "dic"],
];

/// Hours east of Greenwich. Names that several zones share, such as IST and CST, are left out.
const ZONES: &[(i64, &[&str])] = &[
    (-8, &["PST"]),
    (-7, &["PDT", "MST"]),
    (-6, &["MDT"]),
    (-5, &["EST", "CDT"]),
    (-4, &["EDT"]),
    (0, &["UTC", "GMT", "WET"]),
    (1, &["CET", "MEZ", "SEČ", "BST", "WEST"]),
    (2, &["CEST", "MESZ", "SELČ", "EET"]),
    (3, &["EEST", "MSK", "TRT"]),
    (9, &["JST", "KST"]),
    (10, &["AEST"]),
    (11, &["AEDT"]),
];

pub(super) fn is_date(line: &str) -> bool {
    LINE.is_match(&markdown::one_line(line))
}

/// `None` unless the day and the zone are both beyond doubt.
pub(super) fn parse(line: &str) -> Option<Timestamp> {
    let line = markdown::one_line(line);
    let parts = LINE.captures(&line)?;
    let number = |name: &str| parts[name].parse::<u32>().ok();
    let hour = match parts.name("half").map(|half| half.as_str()) {
        Some("a" | "A") => number("hour")? % 12,
        Some(_) => number("hour")? % 12 + 12,
        None if parts.name("other_half").is_some() => return None,
        None => number("hour")?,
    };
    let local = day(&parts["day"])?.and_hms_opt(hour, number("minute")?, number("second")?)?;
    local.and_utc().checked_sub_signed(offset(parts.name("zone")?.as_str())?)
}

fn day(text: &str) -> Option<NaiveDate> {
    let text = text.to_lowercase();
    // Korean and Chinese put the half of the day before the time.
    if text.contains(['오', '午']) {
        return None;
    }
    let numbers: Vec<u32> = NUMBER.find_iter(&text).filter_map(|number| number.as_str().parse().ok()).collect();
    let is_named = |starts: &&[&str]| text.split(' ').any(|word| starts.iter().any(|start| word.starts_with(start)));
    let (year, month, day) = match numbers[..] {
        [day, year] => (year, MONTHS.iter().position(is_named)? as u32 + 1, day),
        [year, month, day] if year > 31 => (year, month, day),
        [day, month, year] if text.contains('.') || day > 12 => (year, month, day),
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)
}

fn offset(zone: &str) -> Option<TimeDelta> {
    let Some(parts) = OFFSET.captures(zone) else {
        return ZONES.iter().find(|(_, names)| names.contains(&zone)).map(|(hours, _)| TimeDelta::hours(*hours));
    };
    let minutes = parts.get(3).map_or(Ok(0), |minutes| minutes.as_str().parse()).ok()?;
    let offset = TimeDelta::hours(parts[2].parse().ok()?) + TimeDelta::minutes(minutes);
    Some(if &parts[1] == "+" { offset } else { -offset })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_moment() {
        let spellings = [
            "Mar 4, 2026, 12:05:09\u{202f}PM CET",
            "4 Mar 2026, 18:05:09 GMT+07:00",
            "04.03.2026, 12:05:09 MEZ",
            "4. 3. 2026 12:05:09 SEČ",
            "2026/03/04 20:05:09 JST",
            "4 mar 2026, 6:05:09 a. m. GMT-5",
        ];
        for line in spellings {
            assert_eq!(parse(line).unwrap().to_rfc3339(), "2026-03-04T11:05:09+00:00", "{line}");
        }
    }

    #[test]
    fn a_doubtful_date_divides_the_speakers_but_gives_no_time() {
        for line in ["03/04/2026, 12:05:09 CET", "Mar 4, 2026, 1:05:09 PM IST", "4 Μαρ 2026, 1:05:09 μ.μ. EET"] {
            assert!(is_date(line) && parse(line).is_none(), "{line}");
        }
        assert!(!is_date("Is Mar 9, 2026, 7:15:00 PM CET after dusk?"));
    }
}
