//! Times as spreadsheets spell them. Whether the day or the month comes first is never guessed.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta};

use super::sheet::Row;
use crate::readers::kit::Time;
use crate::{NoticeKind, Notices, Timestamp, markdown};

/// Dates that can be read in only one way. `%B` also takes a month's short name.
const CLEAR: &[&str] = &[
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d.%m.%Y", "%d.%m.%y", "%d %B %Y", "%d-%B-%Y", "%d-%B-%y",
    "%B %d %Y", "%A %B %d %Y", "%A %d %B %Y",
];
const DAY_FIRST: &[&str] = &["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y"];
const MONTH_FIRST: &[&str] = &["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y"];
const CLOCKS: &[&str] = &["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// The service's own spelling in `copilot-chat-activity.csv`, which a spreadsheet leaves alone.
const CHAT_ACTIVITY: &str = "%m/%d/%Y %H:%M:%S %:z";

/// A spreadsheet counts days from the end of 1899.
const DAYS_BEFORE_1970: f64 = 25_569.0;

/// Gives each row its time. One date such as 25/03/2026 settles the order for the file; without one, times that
/// depend on it are left out.
pub(super) fn fill(rows: &mut [Row], notices: &mut Notices) {
    let readings: Vec<_> = rows.iter().map(|row| readings(&row.date)).collect();
    let day_first = readings.iter().any(|reading| matches!(reading, (Some(_), None)));
    let month_first = readings.iter().any(|reading| matches!(reading, (None, Some(_))));
    let mut unreadable = None;
    for (row, (by_day, by_month)) in rows.iter_mut().zip(readings) {
        row.time = match (by_day, by_month) {
            (Some(a), Some(b)) if a != b && day_first == month_first => None,
            _ if day_first => by_day.or(by_month),
            _ => by_month.or(by_day),
        };
        if row.time.is_none() && by_day.is_some() {
            notices.add(NoticeKind::UnclearDates, 1);
        } else if row.time.is_none() && !row.date.is_empty() {
            let example = unreadable.get_or_insert_with(|| format!("date, as {}", row.date));
            notices.add_named(NoticeKind::UnknownContent, example);
        }
    }
}

/// The time if the day comes first, and the time if the month does.
fn readings(text: &str) -> (Option<Timestamp>, Option<Timestamp>) {
    let of_service =
        || DateTime::parse_from_str(text, CHAT_ACTIVITY).ok().map(|time| time.to_utc()).filter(is_possible);
    match Time::parse(text).0.or_else(of_service).or_else(|| serial(text)).or_else(|| parse(text, CLEAR)) {
        Some(time) => (Some(time), Some(time)),
        None => (parse(text, DAY_FIRST), parse(text, MONTH_FIRST)),
    }
}

fn serial(text: &str) -> Option<Timestamp> {
    let days = text.replace(',', ".").parse::<f64>().ok()? - DAYS_BEFORE_1970;
    DateTime::from_timestamp((days * 86_400.0).round() as i64, 0).filter(is_possible)
}

fn parse(text: &str, formats: &[&str]) -> Option<Timestamp> {
    let text = markdown::one_line(&text.replace(',', " "));
    formats.iter().find_map(|format| {
        let (date, rest) = NaiveDate::parse_and_remainder(&text, format).ok()?;
        let clock = if rest.is_empty() { "0:00" } else { rest.strip_prefix([' ', 'T'])? };
        let (time, zone) = CLOCKS.iter().find_map(|format| NaiveTime::parse_and_remainder(clock, format).ok())?;
        let offset = match zone.trim().trim_start_matches("UTC").trim_start_matches("GMT") {
            "" | "Z" => 0,
            offset => offset.parse::<chrono::FixedOffset>().ok()?.local_minus_utc(),
        };
        date.and_time(time).and_utc().checked_sub_signed(TimeDelta::seconds(offset.into())).filter(is_possible)
    })
}

/// Also rules out a two-digit year that was read as four.
fn is_possible(time: &Timestamp) -> bool {
    (1971..=2200).contains(&time.year())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_spellings_give_one_moment() {
        let moment = Time::parse("2026-03-04T21:00:00").0;
        let spellings = [
            "2026/3/4 21:00",
            "04.03.26 21:00:00",
            "4-Mar-26 9:00 PM",
            "March 4, 2026, 9:00:00\u{202f}PM",
            "3/4/2026 22:00:00 +01:00",
            "46085,875",
        ];
        for text in spellings {
            assert_eq!(readings(text), (moment, moment), "{text}");
        }
    }

    #[test]
    fn slashes_can_be_read_both_ways() {
        assert_eq!(readings("3/4/26 9:00"), (Time::parse("2026-04-03 09:00").0, Time::parse("2026-03-04 09:00").0));
        assert_eq!(readings("25/03/2026"), (Time::parse("2026-03-25 00:00").0, None));
    }
}
