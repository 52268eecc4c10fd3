//! A day, a month or a year that a query names.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::{Days, Month, Months, NaiveDate};
use regex::Regex;

use crate::pattern::pattern;

/// `2026-03-01`, `2026-03`, `1 March 2026`, `March 1st, 2026`, `Mar 2026` or `2026`.
static DATE: LazyLock<Regex> = pattern!(
    r"(?xi-u) \b (?: (?<day_first> [0-3]?[0-9] ) (?: st|nd|rd|th )? \x20 (?: of\x20 )? )?
        (?: (?<name> jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july? | aug(?:ust)?
                | sep(?:tember)? | oct(?:ober)? | nov(?:ember)? | dec(?:ember)? )
            (?: \x20 (?<day_last> [0-3]?[0-9] ) (?: st|nd|rd|th )? )? ,? \x20 (?: of\x20 )? )?
        (?<year> 20[2-9][0-9] ) (?: - (?<month> [01][0-9] ) (?: - (?<day> [0-3][0-9] ) )? )? \b"
);

/// The days that the first date in a text stands for, and where it is written.
pub(super) fn find(text: &str) -> Option<(Range<NaiveDate>, Range<usize>)> {
    // Most queries have no year, and need not wait for the pattern to compile.
    let found = if text.contains("20") { DATE.captures(text) } else { None }?;
    let number = |name| found.name(name).and_then(|digits| digits.as_str().parse::<u32>().ok());
    let named = found.name("name").and_then(|name| name.as_str().parse::<Month>().ok());
    let month = named.map(|month| month.number_from_month()).or(number("month"));
    let day = month.and(number("day").or(number("day_last")).or(number("day_first")));
    let first = NaiveDate::from_ymd_opt(number("year")? as i32, month.unwrap_or(1), day.unwrap_or(1))?;
    let end = match (month, day) {
        (_, Some(_)) => first + Days::new(1),
        (Some(_), None) => first + Months::new(1),
        (None, None) => first + Months::new(12),
    };
    let start = if month.is_some() { found.get(0)? } else { found.name("year")? }.start();
    Some((first..end, start..found.get(0)?.end()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn days_months_and_years() {
        let days = |text| super::find(text).map(|(days, _)| format!("{} {}", days.start, days.end));
        for text in ["tax on 1 March 2026", "March 1st, 2026", "2026-03-01"] {
            assert_eq!(days(text).unwrap(), "2026-03-01 2026-03-02");
        }
        assert_eq!(days("in dec 2025").unwrap(), "2025-12-01 2026-01-01");
        assert_eq!(days("top 5 2025").unwrap(), "2025-01-01 2026-01-01");
        assert_eq!(days("port 20250"), None);
    }
}
