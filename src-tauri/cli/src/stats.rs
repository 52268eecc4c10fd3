//! `chatsift stats`.

use chatsift_core::{Grouping, Totals};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::arguments::Stats;
use crate::progress;
use crate::report::{Failure, Report};
use crate::stdout::{field, print};

const COUNTS: [&str; 7] =
    ["conversations", "messages", "tokens", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"];
/// A table for people leaves out the kinds of tokens.
const COUNTS_IN_TABLE: usize = 3;

pub fn run(Stats { by, json, reading, choosing }: &Stats, report: &mut Report) -> Result<(), Failure> {
    let chats = reading.open(choosing.choice())?;
    let statistics;
    (statistics, report.account) = progress::shown(report, &chats.options.progress, false, || chats.statistics(by))?;
    if statistics.is_empty() {
        return Err(Failure::NothingChosen);
    }
    let rows: Vec<_> = statistics.iter().map(|(group, totals)| (&group[..], counts(totals))).collect();
    let text = if *json {
        rows.iter().map(|(group, counts)| json_line(by, group, counts)).collect()
    } else {
        table(by, &rows)
    };
    print(text.as_bytes())
}

fn counts(totals: &Totals) -> [u64; 7] {
    let usage = totals.usage;
    let [input, output, read, written] =
        [usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens];
    [totals.conversations as u64, totals.messages as u64, usage.total(), input, output, read, written]
}

fn json_line(by: &[Grouping], group: &[String], counts: &[u64]) -> String {
    let keys = by.iter().zip(group).map(|(key, value)| (key.id(), json!(value)));
    let members: Vec<_> = keys
        .chain(COUNTS.into_iter().zip(counts.iter().map(|count| json!(count))))
        .map(|(key, value)| format!("\"{key}\":{value}"))
        .collect();
    format!("{{{}}}\n", members.join(","))
}

/// Names stand at the left of their columns, and numbers at the right.
fn table(by: &[Grouping], rows: &[(&[String], [u64; 7])]) -> String {
    let header =
        by.iter().map(|key| key.id()).chain(COUNTS.into_iter().take(COUNTS_IN_TABLE)).map(str::to_owned).collect();
    let cells = |(group, counts): &(&[String], [u64; 7])| {
        group.iter().map(|value| field(value)).chain(counts.iter().take(COUNTS_IN_TABLE).map(u64::to_string)).collect()
    };
    let lines: Vec<Vec<String>> = [header].into_iter().chain(rows.iter().map(cells)).collect();
    let widths: Vec<_> = (0..by.len() + COUNTS_IN_TABLE)
        .map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0))
        .collect();
    let padded = |(column, cell): (usize, &String)| {
        let room = " ".repeat(widths[column] - cell.width());
        if column < by.len() { format!("{cell}{room}") } else { format!("{room}{cell}") }
    };
    lines.iter().map(|line| line.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ") + "\n").collect()
}
