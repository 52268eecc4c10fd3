//! Finds the header and its columns, and reads the rows under it.

use csv::StringRecord;

use crate::readers::kit::Context;
use crate::readers::kit::roles::{self, Voice};
use crate::readers::kit::sheet::{SEPARATORS, fault, leaves_quote_open, records, titles};
use crate::{ErrorKind, NoticeKind, Role, Timestamp, markdown};

#[derive(Clone, Copy)]
enum Column {
    Time,
    Message,
    Author,
    Title,
}

/// Each file's names for the columns, in lower case and without spaces.
const LAYOUTS: [&[&str]; 3] = [
    &["time", "message", "author", "conversation"],
    &["createdat", "messagecontent", "author", "chatname"],
    // The Windows app's file has only prompts. Its third column tells it from other tables of prompts.
    &["timestamp", "prompt", "clientapp"],
];
const MOST_LINES_ABOVE: usize = 20;
const MOST_HEADER_BYTES: usize = 4096;
const MOST_NAME_BYTES: usize = 80;
const SAMPLE_ROWS: usize = 20;

pub(super) struct Row {
    pub title: String,
    pub role: Role,
    pub message: String,
    /// The time as the file spells it.
    pub date: String,
    pub time: Option<Timestamp>,
}

pub(super) struct Sheet<'a> {
    above: &'a str,
    body: &'a str,
    separator: u8,
    header: StringRecord,
    /// Where each name of the layout stands.
    columns: Vec<usize>,
}

impl<'a> Sheet<'a> {
    pub fn find(text: &'a str) -> Option<Self> {
        let stated = text.trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.bytes().next());
        let mut start = 0;
        let lines = text.split_inclusive('\n').take(MOST_LINES_ABOVE + 1);
        for line in lines.take_while(|line| line.len() < MOST_HEADER_BYTES) {
            let above = &text[..start];
            start += line.len();
            for separator in stated.into_iter().chain(SEPARATORS).filter(|mark| line.as_bytes().contains(mark)) {
                // Most lines with a comma are prose, and this spares them the parser.
                if columns(line.split(char::from(separator))).is_none() {
                    continue;
                }
                let header = records(line, separator).next().unwrap_or_default();
                if let Some(columns) = columns(header.iter()) {
                    return Some(Self { above, body: &text[start..], separator, header, columns });
                }
            }
        }
        None
    }

    pub fn has_answers(&self) -> bool {
        self.columns.len() > Column::Title as usize
    }

    /// Tells the file from a pasted chat that quotes its first lines.
    pub fn holds_chats(&self) -> bool {
        let sample: Vec<_> = self.records().take(SAMPLE_ROWS).collect();
        let fitting = sample.iter().filter(|record| record.len() > 1 && self.role(record).is_ok()).count();
        titles(self.above).next().is_none() || (!markdown::may_have_fence(self.above) && fitting * 2 > sample.len())
    }

    /// A damaged row costs only itself.
    pub fn rows(&self, context: &mut Context<'_>) -> Vec<Row> {
        context.notices.add(NoticeKind::Preamble, usize::from(titles(self.above).next().is_some()));
        let lines_above = self.above.lines().count() + 1;
        let last_column = self.columns.iter().copied().max().unwrap_or(0);
        let mut rows = Vec::new();
        let mut records = self.records().peekable();
        while let Some(record) = records.next() {
            let mut fail = |kind, cause| context.errors.push(fault(&record, lines_above, kind, cause));
            let is_last = records.peek().is_none();
            if is_last && leaves_quote_open(self.body, self.separator, &record) {
                fail(ErrorKind::CutOff, "opens a quote that never closes");
            } else if is_last && record.len() <= last_column && !self.body.ends_with('\n') {
                fail(ErrorKind::CutOff, "has too few cells");
            } else if !record.iter().skip(self.header.len()).all(markdown::is_blank) {
                fail(ErrorKind::Damaged, "has more cells than the header");
            } else {
                match self.role(&record) {
                    Ok(role) => rows.push(self.row(&record, role)),
                    Err("") if markdown::is_blank(self.cell(&record, Column::Message)) => {
                        context.notices.add(NoticeKind::OtherActivity, 1)
                    }
                    Err(author) => context.notices.add_named(NoticeKind::UnknownRole, author),
                }
            }
        }
        rows
    }

    /// Without empty rows, and without the header that files joined by hand repeat.
    fn records(&self) -> impl Iterator<Item = StringRecord> {
        records(self.body, self.separator).filter(|record| *record != self.header)
    }

    fn cell<'r>(&self, record: &'r StringRecord, name: Column) -> &'r str {
        self.columns.get(name as usize).and_then(|column| record.get(*column)).unwrap_or("")
    }

    /// The role, or the author that has none.
    fn role<'r>(&self, record: &'r StringRecord) -> Result<Role, &'r str> {
        let author = self.cell(record, Column::Author).trim();
        match &*simplify(author) {
            _ if !self.has_answers() && !markdown::is_blank(self.cell(record, Column::Message)) => Ok(Role::User),
            _ if !self.has_answers() => Err(""),
            "copilot" => Ok(Role::Assistant),
            name => roles::voice(name).and_then(Voice::role).ok_or(author),
        }
    }

    fn row(&self, record: &StringRecord, role: Role) -> Row {
        // A space after each separator shows in the header too. Any other belongs to the message.
        let is_padded = |name| self.cell(&self.header, name).starts_with(' ');
        let cell = |name| {
            let cell = self.cell(record, name);
            if is_padded(name) { cell.strip_prefix(' ').unwrap_or(cell) } else { cell }
        };
        Row {
            title: cell(Column::Title).trim().into(),
            role,
            message: cell(Column::Message).into(),
            date: cell(Column::Time).trim().into(),
            time: None,
        }
    }
}

fn columns<'a>(header: impl Iterator<Item = &'a str>) -> Option<Vec<usize>> {
    let names: Vec<_> =
        header.map(|name| if name.len() > MOST_NAME_BYTES { String::new() } else { simplify(name) }).collect();
    LAYOUTS.iter().find_map(|layout| layout.iter().map(|name| names.iter().position(|found| found == name)).collect())
}

fn simplify(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
