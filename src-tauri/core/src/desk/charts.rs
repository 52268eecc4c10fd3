//! The figures of a list's chats: when they began, and the tokens that they took.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use chrono::{Datelike, Days, Months, NaiveDate};
use serde::Serialize;

use super::listing::local_day;
use super::{Desk, Failure, ListQuery, Scope};
use crate::{Grouping, Prices, Usage};

/// A longer time is counted in larger periods, so that each bar can still be seen and hit.
const MOST_DAYS: i64 = 62;
const MOST_MONTHS: i64 = 72;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Charts {
    #[cfg_attr(feature = "typescript", ts(type = r#""day" | "month" | "year""#))]
    pub unit: &'static str,
    /// From the first chat to the last, without gaps.
    pub periods: Vec<Period>,
    pub undated: usize,
    /// The largest first.
    pub model: Vec<Share>,
    pub project: Vec<Share>,
    /// The models that the price list lacks, if there is one.
    pub unpriced: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Period {
    pub since: NaiveDate,
    pub until: NaiveDate,
    /// Those that began in it.
    pub chats: usize,
}

/// The tokens of a model or a project.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Share {
    /// Empty if the source does not say.
    pub name: String,
    pub input: f64,
    pub output: f64,
    /// Read from a cache or written to one.
    pub cache: f64,
    /// Of those of its models that the price list has.
    pub cost: Option<f64>,
}

impl Desk {
    /// Sub-agents count with their sessions.
    pub fn charts(&self, query: &ListQuery, prices: Option<&Prices>) -> Result<Charts, Failure> {
        let listed = self.catalog(query.shelf).listed()?;
        let sessions: HashSet<_> = self.list(query, false)?.keys.into_iter().collect();
        let days: Vec<_> =
            sessions.iter().filter_map(|key| listed.glance(*key)?.head.created_at).map(local_day).collect();
        let (unit, periods) = periods(&days);

        let keys = listed.chats(true).map(|(key, _)| key).filter(|key| sessions.contains(&listed.session(*key)));
        let mut chats = self.pick(&Scope::Ticked { keys: keys.collect() }, false)?;
        chats.choice.with_private = true;
        let (statistics, account) = chats.statistics(&[Grouping::Model, Grouping::Project]);
        if let Some(error) = account.errors.into_iter().next() {
            return Err(error.into());
        }
        let shares = |column: usize| {
            let mut by_name = BTreeMap::<_, BTreeMap<_, Usage>>::new();
            for (names, totals) in statistics.iter().filter(|(_, totals)| totals.usage.total() > 0) {
                *by_name.entry(names[column].clone()).or_default().entry(names[0].clone()).or_default() += totals.usage;
            }
            let sum = |(name, by_model): (String, BTreeMap<_, Usage>)| {
                let cost = prices.and_then(|prices| prices.cost(&by_model).amount);
                (name, by_model.into_values().fold(Usage::default(), |sum, usage| sum + usage), cost)
            };
            let mut sums: Vec<_> = by_name.into_iter().map(sum).collect();
            sums.sort_by_key(|(_, usage, _)| Reverse(usage.total()));
            let share = |(name, usage, cost): (String, Usage, _)| Share {
                name,
                cost,
                input: usage.input_tokens as f64,
                output: usage.output_tokens as f64,
                cache: usage.cache_read_tokens as f64 + usage.cache_write_tokens as f64,
            };
            sums.into_iter().map(share).collect()
        };
        let (model, project): (Vec<Share>, _) = (shares(0), shares(1));
        let unpriced =
            model.iter().filter(|it| prices.is_some() && it.cost.is_none()).map(|it| it.name.clone()).collect();
        Ok(Charts { unit, periods, undated: sessions.len() - days.len(), model, project, unpriced })
    }
}

fn periods(days: &[NaiveDate]) -> (&'static str, Vec<Period>) {
    let (Some(&first), Some(&last)) = (days.iter().min(), days.iter().max()) else { return ("day", Vec::new()) };
    let (unit, start, months) = match (last - first).num_days() {
        span if span < MOST_DAYS => ("day", Some(first), 0),
        span if span < MOST_MONTHS * 30 => ("month", first.with_day(1), 1),
        _ => ("year", first.with_ordinal(1), 12),
    };
    let next = |day: &NaiveDate| match months {
        0 => day.checked_add_days(Days::new(1)),
        _ => day.checked_add_months(Months::new(months)),
    };
    let period = |since: NaiveDate| {
        let until = next(&since).and_then(|next| next.pred_opt()).unwrap_or(NaiveDate::MAX);
        Period { since, until, chats: days.iter().filter(|day| (since..=until).contains(day)).count() }
    };
    (unit, std::iter::successors(start, next).take_while(|since| *since <= last).map(period).collect())
}
