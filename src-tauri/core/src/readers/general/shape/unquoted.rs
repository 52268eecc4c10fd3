//! CSV that a script wrote without quotes, so that only the time at the start of each row shows where the last one ends.

use crate::markdown;
use crate::readers::general::transcript::log;
use crate::readers::kit::sheet::SEPARATORS;

/// The same sheet with quotes. `None` unless it has a header, and a cell of several lines.
pub(super) fn with_quotes(text: &str) -> Option<String> {
    let (header, rows) = text.split_once('\n')?;
    let time = log::time(rows)?;
    let after_time = rows.strip_prefix(time)?.trim_start_matches(|c: char| c.is_ascii_digit() || ".:+-Z".contains(c));
    let separator =
        after_time.chars().next().filter(|c| SEPARATORS.map(char::from).contains(c) && header.contains(*c))?;
    let opens_row = |line: &str| log::time(line).is_some() && line.contains(separator);
    if rows.contains(&format!("{separator}\"")) || rows.lines().all(|line| opens_row(line) || markdown::is_blank(line))
    {
        return None;
    }
    let lines: Vec<_> = rows.lines().collect();
    let quoted = |row: &[&str]| {
        let cells = row.join("\n").replace('"', "\"\"");
        format!("\"{}\"\n", cells.replace(separator, &format!("\"{separator}\"")))
    };
    Some(format!("{header}\n") + &lines.chunk_by(|_, next| !opens_row(next)).map(quoted).collect::<String>())
}
