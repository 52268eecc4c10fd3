//! `chatsift stats`.

use std::collections::BTreeSet;

use chatsift_core::{Cost, Grouping, Prices, Totals, Usage};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::arguments::Stats;
use crate::progress;
use crate::report::{Failure, Report};
use crate::style::field;

struct Row<'a> {
    group: &'a [String],
    totals: &'a Totals,
    cost: Option<Cost>,
}

pub fn run(Stats { by, prices, json, reading, choosing }: &Stats, report: &mut Report) -> Result<(), Failure> {
    let prices = prices.as_deref().map(Prices::open).transpose()?;
    let chats = reading.open(choosing.choice(), &report.console)?;
    let statistics;
    (statistics, report.account) = progress::shown(report, &chats.options.progress, false, || chats.statistics(by))?;
    if statistics.is_empty() {
        return Err(Failure::NothingChosen);
    }
    let cost = |totals: &Totals| prices.as_ref().map(|prices| prices.cost(&totals.by_model));
    let rows: Vec<_> = statistics.iter().map(|(group, totals)| Row { group, totals, cost: cost(totals) }).collect();
    report.advice = unpriced(&rows);
    report.console.print(&if *json { rows.iter().map(|row| json_line(by, row)).collect() } else { table(by, &rows) })
}

fn unpriced(rows: &[Row<'_>]) -> Option<String> {
    let models: BTreeSet<_> = rows.iter().flat_map(|row| &row.cost).flat_map(|cost| &cost.unpriced).collect();
    let name = |model: &&String| if model.is_empty() { "tokens without a model".to_owned() } else { field(model) };
    let names: Vec<_> = models.iter().map(name).collect();
    (!names.is_empty()).then(|| format!("the cost leaves out what has no price in the list: {}", names.join(", ")))
}

impl Row<'_> {
    fn counts(&self) -> [(&'static str, u64); 3] {
        let Totals { conversations, messages, usage, .. } = self.totals;
        [("conversations", *conversations as u64), ("messages", *messages as u64), ("tokens", usage.total())]
    }
}

fn json_line(by: &[Grouping], row: &Row<'_>) -> String {
    let keys = by.iter().zip(row.group).map(|(key, value)| (key.id(), json!(value)));
    let counts = row.counts().into_iter().chain(Usage::NAMES.into_iter().zip(row.totals.usage.counts()));
    let cost = row.cost.iter().flat_map(|cost| [("cost", json!(cost.amount)), ("unpriced", json!(cost.unpriced))]);
    let members = keys.chain(counts.map(|(key, count)| (key, Value::from(count)))).chain(cost);
    format!("{{{}}}\n", members.map(|(key, value)| format!("\"{key}\":{value}")).collect::<Vec<_>>().join(","))
}

/// Names stand at the left of their columns, and numbers at the right. The kinds of tokens are left out.
fn table(by: &[Grouping], rows: &[Row<'_>]) -> String {
    let cells = |row: &Row<'_>| {
        let names = by.iter().zip(row.group).map(|(key, value)| (key.id(), field(value)));
        let cost =
            row.cost.iter().map(|cost| ("cost", cost.amount.map_or("-".into(), |amount| format!("{amount:.2}"))));
        names.chain(row.counts().map(|(key, count)| (key, count.to_string()))).chain(cost).collect::<Vec<_>>()
    };
    let header: Vec<_> = cells(&rows[0]).into_iter().map(|(key, _)| key.to_owned()).collect();
    let values = rows.iter().map(|row| cells(row).into_iter().map(|(_, value)| value).collect());
    let lines: Vec<Vec<String>> = [header].into_iter().chain(values).collect();
    let widths: Vec<_> =
        (0..lines[0].len()).map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0)).collect();
    let padded = |(column, cell): (usize, &String)| {
        let room = " ".repeat(widths[column] - cell.width());
        if column < by.len() { format!("{cell}{room}") } else { format!("{room}{cell}") }
    };
    lines.iter().map(|line| line.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ") + "\n").collect()
}
