//! Table rows, split from their source because the parser drops surplus cells.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::Alignment;
use smallvec::SmallVec;

use super::Segment;
use crate::markdown::tex::{self, Confidence};

pub(super) fn read<'a>(head: &'a str, rows: impl Iterator<Item = &'a str>) -> Segment<'a> {
    let headers: Vec<_> = cells(head, &[]).into_iter().map(unescape).collect();
    let rows = rows.map(|line| row(line, headers.len())).collect();
    Segment::Table { headers, rows }
}

/// The alignment of each of a table's columns, from the second line of its source.
pub(crate) fn alignments(source: &str, columns: usize) -> Vec<Alignment> {
    let alignment = |rule: &str| match (rule.starts_with(':'), rule.ends_with(':')) {
        (true, true) => Alignment::Center,
        (true, false) => Alignment::Left,
        (false, true) => Alignment::Right,
        (false, false) => Alignment::None,
    };
    let rules = cells(unquoted(source.lines().nth(1).unwrap_or("")), &[]);
    rules.into_iter().map(alignment).chain(std::iter::repeat(Alignment::None)).take(columns).collect()
}

/// GFM lets a table without outer pipes follow a line of prose; the parser does not.
pub(super) fn hidden_in_paragraph(content: &str, paragraph: Range<usize>) -> Option<Range<usize>> {
    let text = &content[paragraph.clone()];
    if !text.contains('|') {
        return None;
    }
    let mut lines = text.split_inclusive('\n');
    let mut start = paragraph.start + lines.next()?.len();
    let mut head = lines.next()?;
    for line in lines {
        if head.contains('|') && line.contains('|') && is_rule_of(unquoted(head), unquoted(line)) {
            return Some(start..paragraph.end);
        }
        start += head.len();
        head = line;
    }
    None
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches(['>', ' '])
}

/// Whether a line has a rule such as `:--` for each cell of the line above it.
pub(super) fn is_rule_of(head: &str, line: &str) -> bool {
    let is_rule = |cell: &&str| {
        let dashes = cell.strip_prefix(':').unwrap_or(cell);
        let dashes = dashes.strip_suffix(':').unwrap_or(dashes);
        !dashes.is_empty() && dashes.bytes().all(|byte| byte == b'-')
    };
    let rules = cells(line, &[]);
    line.is_ascii() && rules.iter().all(is_rule) && rules.len() == cells(head, &[]).len()
}

fn row(line: &str, width: usize) -> Vec<Cow<'_, str>> {
    let mut found = cells(line, &[]);
    if found.len() > width {
        let code = code_spans(line);
        found = cells(line, &code);
        for confidence in [Confidence::Likely, Confidence::Possible] {
            if found.len() > width {
                let mut spans = [code.clone(), maths_spans(line, &code, confidence)].concat();
                spans.sort_by_key(|span| span.start);
                found = cells(line, &spans);
            }
        }
        while found.len() > width && found.last() == Some(&"") {
            found.pop();
        }
    }
    let surplus = (found.len() > width).then(|| Vec::from_iter(found.drain(width.saturating_sub(1)..)).join(" | "));
    let mut row: Vec<_> = found.into_iter().map(unescape).collect();
    row.extend(surplus.map(|joined| unescape(joined.trim()).into_owned().into()));
    row.resize(width, "".into());
    row
}

/// Splits at the pipes that are neither escaped nor inside one of the sorted `spans`.
fn cells<'a>(line: &'a str, spans: &[Range<usize>]) -> SmallVec<[&'a str; 8]> {
    let mut spans = spans.iter().peekable();
    let mut cells = SmallVec::new();
    let mut start = 0;
    for pipe in memchr::memchr_iter(b'|', line.as_bytes()) {
        while spans.next_if(|span| span.end <= pipe).is_some() {}
        if line[..pipe].ends_with('\\') || spans.peek().is_some_and(|span| span.contains(&pipe)) {
            continue;
        }
        let cell = line[start..pipe].trim();
        if start > 0 || !cell.is_empty() {
            cells.push(cell);
        }
        start = pipe + 1;
    }
    let last = line[start..].trim();
    if !last.is_empty() || cells.is_empty() {
        cells.push(last);
    }
    cells
}

fn unescape(cell: &str) -> Cow<'_, str> {
    if cell.contains('\\') { cell.replace("\\|", "|").into() } else { cell.into() }
}

fn backtick_runs(line: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in line.match_indices('`') {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

fn code_spans(line: &str) -> Vec<Range<usize>> {
    let runs = backtick_runs(line);
    let mut next_of_length = HashMap::new();
    let mut closers: Vec<_> = (0..runs.len()).rev().map(|run| next_of_length.insert(runs[run].len(), run)).collect();
    closers.reverse();
    let mut spans = Vec::new();
    let mut run = 0;
    while run < runs.len() {
        spans.extend(closers[run].map(|closer| runs[run].start..runs[closer].end));
        run = closers[run].unwrap_or(run) + 1;
    }
    spans
}

fn maths_spans(line: &str, code: &[Range<usize>], confidence: Confidence) -> Vec<Range<usize>> {
    let in_code = |at: usize| code.get(code.partition_point(|span| span.end <= at)).is_some_and(|s| s.contains(&at));
    tex::find(line, confidence, in_code).into_iter().map(|formula| formula.source).collect()
}
