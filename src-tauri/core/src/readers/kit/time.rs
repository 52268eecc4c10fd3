//! Times, in the ways that exports write them.

use chrono::{DateTime, Datelike, NaiveDateTime};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::json::Raw;
use crate::Timestamp;

/// Above this, a number counts milliseconds: as seconds it would be past the year 5000.
const MOST_SECONDS: f64 = 1e11;

/// Seconds or milliseconds since 1970, ISO 8601 (UTC if it has no zone), MongoDB's `$date` or Firestore's `seconds`.
/// An impossible time is no time, never an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(pub Option<Timestamp>);

impl Time {
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let naive = |format| Some(NaiveDateTime::parse_from_str(text, format).ok()?.and_utc());
        // The strict parser is the quickest, and takes most times.
        let strict = || {
            Some(
                DateTime::parse_from_rfc3339(text)
                    .or_else(|_| DateTime::parse_from_rfc3339(&[text, "Z"].concat()))
                    .ok()?
                    .to_utc(),
            )
        };
        let time = text.parse().ok().and_then(from_number).or_else(strict).or_else(|| text.parse().ok());
        let time = time.or_else(|| ["%FT%T%.f", "%F %T%.f", "%FT%R", "%F %R"].into_iter().find_map(naive));
        Self(time.filter(|time| (1971..=9999).contains(&time.year())))
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::parse(text),
            Value::Number(number) => Self::parse(&number.to_string()),
            Value::Object(_) => {
                let inner = ["$date", "$numberLong", "seconds", "_seconds"].iter().find_map(|key| value.get(key));
                inner.map_or(Self(None), Self::of)
            }
            _ => Self(None),
        }
    }
}

fn from_number(number: f64) -> Option<Timestamp> {
    let micros = number * if number > MOST_SECONDS { 1e3 } else { 1e6 };
    DateTime::from_timestamp_micros(micros.round() as i64)
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // As a `Value`, a number such as 1e999 would fail the whole conversation.
        let json = Raw::deserialize(deserializer)?.json();
        Ok(match json.as_bytes() {
            [] => Self(None),
            [b'"', ..] if !json.contains('\\') => Self::parse(json.trim_matches('"')),
            [b'"' | b'{', ..] => Self::of(&serde_json::from_str(json).unwrap_or_default()),
            _ => Self::parse(json),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(json: &str) -> Option<String> {
        serde_json::from_str::<Time>(json).unwrap().0.map(|time| time.to_rfc3339())
    }

    #[test]
    fn every_spelling_gives_the_same_moment() {
        let spellings = [
            "1767225600.25",
            "1767225600250",
            r#""2026-01-01T08:00:00.250+08:00""#,
            r#""2026-01-01 00:00:00.25""#,
            r#"{"$date": {"$numberLong": "1767225600250"}}"#,
        ];
        for json in spellings {
            assert_eq!(time(json).unwrap(), "2026-01-01T00:00:00.250+00:00", "{json}");
        }
    }

    #[test]
    fn an_impossible_time_is_none() {
        for json in ["null", "0", "-5", "1e999", "1e18", r#""2026-02-30T00:00:00Z""#, r#""soon""#, "[1]"] {
            assert_eq!(time(json), None, "{json}");
        }
    }
}
