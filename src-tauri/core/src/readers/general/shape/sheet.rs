//! CSV of no known format. Each row becomes an object under the header's names, and the rows are read as any list.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use csv::StringRecord;

use super::claims::finds_chat;
use super::list::Setting;
use super::write::Lookup;
use super::{read_elements, unquoted};
use crate::readers::general::names::{self, Naming};
use crate::readers::general::prose;
use crate::readers::kit::sheet::{self, SEPARATORS, fault, leaves_quote_open, records, titles};
use crate::readers::kit::{Context, Time};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind, json_text, markdown};

pub(crate) const READER: Reader = Reader {
    id: "csv",
    name: "CSV of no known format",
    family: Family::Data,
    forms: &[
        Form::Text { rank: Rank::General, claims: |_| true, read: read_log },
        Form::Text { rank: Rank::General, claims: |_| true, read: read_unquoted },
        Form::Text { rank: Rank::General, claims: |text| Sheet::find(text).is_some(), read: read_found },
        // A reader that was named gets the text in its last form.
        Form::Text { rank: Rank::General, claims: |_| false, read: read_named },
    ],
};

const MOST_LINES_ABOVE: usize = 10;
const MOST_NAME_BYTES: usize = 80;
const SAMPLE_ROWS: usize = 20;
const SAMPLE_BYTES: usize = 1 << 20;

struct Sheet<'a> {
    /// A title, or nothing.
    above: &'a str,
    /// From the header on.
    body: &'a str,
    separator: u8,
    /// As the file has it, if it has one.
    header: Option<StringRecord>,
    /// What each column holds.
    names: Vec<String>,
    /// How many cells its shortest full row has. Some programs end each row with a separator.
    width: usize,
}

fn read_found(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    read(&Sheet::find(text).ok_or(ErrorKind::NoChat)?, false, context)
}

fn read_unquoted(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let quoted = unquoted::with_quotes(text);
    let sheet = quoted.as_deref().and_then(Sheet::find);
    context.has_declined = sheet.is_none();
    read(&sheet.ok_or(ErrorKind::NoChat)?, false, context)
}

fn read_named(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    if context.file.in_container && !has_name_of_sheet(context) {
        return Err(ErrorKind::NoChat.into());
    }
    read(&Sheet::find(text).or_else(|| Sheet::without_header(text)).ok_or(ErrorKind::NoChat)?, true, context)
}

/// A sheet without a header is a log of chats if its name says so, and each row has a time.
fn read_log(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let is_log = |sheet: &Sheet<'_>| {
        let mut rows = records(text, sheet.separator).take(SAMPLE_ROWS);
        let has_exchange = |row: StringRecord| row.iter().filter(|cell| prose::is_prose(cell)).count() >= 2;
        sheet.names.iter().any(|name| name == "time") && rows.any(has_exchange)
    };
    let names_chat = |name: &str| ["chat", "conversa", "dialog"].iter().any(|word| name.to_lowercase().contains(word));
    let is_named_so = has_name_of_sheet(context) && context.file_name().is_some_and(names_chat);
    let sheet = if is_named_so { Sheet::without_header(text).filter(is_log) } else { None };
    context.has_declined = sheet.is_none();
    read(&sheet.ok_or(ErrorKind::NoChat)?, true, context)
}

fn has_name_of_sheet(context: &Context<'_>) -> bool {
    context.file_name().is_some_and(|name| name.ends_with(".csv") || name.ends_with(".tsv"))
}

/// With `is_named`, a person or the file's name has said that it is a chat.
fn read(sheet: &Sheet<'_>, is_named: bool, context: &mut Context<'_>) -> Result<(), Error> {
    context.notices.add(NoticeKind::PassedOver, titles(sheet.above).count());
    let lines_above = sheet.above.lines().count();
    // All rows' JSON, one after another, and where each stands.
    let (mut json, mut places) = (Vec::with_capacity(sheet.body.len() + sheet.body.len() / 4), Vec::new());
    let (mut reader, mut row) = (sheet::reader(sheet.body, sheet.separator), StringRecord::new());
    while let Ok(true) = reader.read_record(&mut row) {
        let mut fail = |kind, cause| context.errors.push(fault(&row, lines_above, kind, cause));
        let is_last = reader.position().byte() as usize == sheet.body.len();
        if sheet::is_blank(&row) || sheet.is_header(&row) {
            continue;
        } else if is_last && leaves_quote_open(sheet.body, sheet.separator, &row) {
            fail(ErrorKind::CutOff, "opens a quote that never closes");
        } else if row.len() == 1 {
            context.notices.add(NoticeKind::PassedOver, 1);
        } else if let Some(place) = sheet.push_object(&row, &mut json) {
            places.push(place);
        } else {
            fail(ErrorKind::Damaged, "has more cells than the header");
        }
    }
    let json = simdutf8::basic::from_utf8(&json).map_err(|_| Error::bad_byte())?;
    let rows: Vec<_> = places.into_iter().map(|place| &json[place]).collect();
    read_elements(&rows, Lookup { is_sheet: true, is_named, ..Lookup::default() }, context)
}

impl<'a> Sheet<'a> {
    fn find(text: &'a str) -> Option<Self> {
        let mut start = 0;
        for line in text.split_inclusive('\n').take(MOST_LINES_ABOVE + 1) {
            // A chat that quotes a sheet, or has a table in Markdown, is none.
            let label = line.split_once(':').and_then(|(label, _)| names::speaker(label));
            if label.is_some() || line.starts_with('|') || line.starts_with("```") {
                return None;
            }
            let (above, body) = text.split_at(start);
            let mut separators = SEPARATORS.into_iter().filter(|separator| line.as_bytes().contains(separator));
            if let Some(sheet) = separators.find_map(|separator| Self::starting_at(above, body, separator)) {
                return Some(sheet);
            }
            start += line.len();
        }
        None
    }

    /// The first two columns with sentences are a prompt and its reply. Any table may look so.
    fn without_header(body: &'a str) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let rows: Vec<_> = records(body, separator).take(SAMPLE_ROWS).collect();
            let width = rows.first()?.len();
            let cells = |column: usize| rows.iter().map(move |row| row.get(column).unwrap_or(""));
            let is_time = |cell: &str| {
                cell.contains([':', '-', '/']) && !cell.contains(|c: char| c.is_alphabetic() && !"TZAPM".contains(c))
            };
            let name = |column| if cells(column).all(is_time) { "time" } else { "" }.to_owned();
            let mut names = Vec::from_iter((0..width).map(name));
            let columns = Vec::from_iter((0..width).filter(|column| names[*column].is_empty()));
            let has_roles = columns.iter().any(|column| cells(*column).all(|cell| names::party(cell).is_some()));
            let lacks_prose = |column: &usize| !cells(*column).any(prose::is_prose);
            let lacks_letters = |column: &usize| !cells(*column).any(|cell| cell.contains(char::is_alphabetic));
            // A text that many rows share is rather a system prompt.
            let repeats = |column: &usize| HashSet::<&str>::from_iter(cells(*column)).len() * 2 <= rows.len();
            let (_, all_but_last) = columns.split_last()?;
            let prompt = all_but_last.iter().min_by_key(|column| (lacks_prose(column), lacks_letters(column)))?;
            let later = columns.iter().filter(|column| *column > prompt);
            let reply = later.min_by_key(|column| (lacks_prose(column), repeats(column)))?;
            (names[*prompt], names[*reply]) = ("user_input".to_owned(), "bot_response".to_owned());
            let is_name = |cell: &str| cell.chars().all(|c| c.is_alphanumeric() || c == '_');
            let has_header = rows[0].iter().all(is_name);
            let is_table =
                width > 1 && !has_header && rows.iter().filter(|row| row.len() == width).count() * 2 > rows.len();
            (is_table && !has_roles).then_some(Self { above: "", body, separator, header: None, width, names })
        })
    }

    fn starting_at(above: &'a str, body: &'a str, separator: u8) -> Option<Self> {
        let sample = &body[..body.floor_char_boundary(SAMPLE_BYTES)];
        let is_known = |name: &str| names::side(name).is_some() || names::speaks_of_chats(name);
        // Most lines with a comma are prose, and this spares them the parser.
        let mut first_cells = sample.lines().take(2).flat_map(|line| line.split(char::from(separator)));
        first_cells.find(|cell| {
            cell.len() <= MOST_NAME_BYTES && is_known(names::plain(singular(cell)).trim_end_matches(char::is_numeric))
        })?;

        let first_rows: Vec<_> = records(sample, separator).take(SAMPLE_ROWS).collect();
        let header = first_rows.first()?;
        let may_be_header = header.iter().all(|name| name.len() <= MOST_NAME_BYTES);
        let by_header = may_be_header
            .then(|| (Some(header.clone()), header.iter().map(|name| singular(name).to_owned()).collect()));
        let by_cells = std::iter::once_with(|| names_by_cells(&first_rows)).flatten();
        let sheets = by_header.into_iter().chain(by_cells);
        let width = first_rows[1..].iter().map(StringRecord::len).filter(|cells| *cells >= header.len()).min()?;
        let mut sheets = sheets.map(|(header, names)| Self { above, body, separator, header, names, width });
        sheets.find(|sheet| sheet.is_chat(sample))
    }

    fn is_chat(&self, sample: &str) -> bool {
        let rows: Vec<_> =
            records(sample, self.separator).filter(|row| !self.is_header(row)).take(SAMPLE_ROWS).collect();
        let full_rows = rows.iter().filter(|row| row.len() >= self.names.len());
        let mut json = Vec::new();
        let places: Vec<_> = full_rows.filter_map(|row| self.push_object(row, &mut json)).collect();
        let objects: Vec<_> = places.into_iter().map(|place| String::from_utf8_lossy(&json[place])).collect();
        objects.len() * 2 > rows.len() && finds_chat(&format!("[{}]", objects.join(",")), Setting::Top)
    }

    /// Files that were joined by hand repeat it.
    fn is_header(&self, row: &StringRecord) -> bool {
        Some(row) == self.header.as_ref()
    }

    /// Adds the row as JSON, without its empty cells, and says where. `None` if it is not clear which cell is in which
    /// column.
    fn push_object(&self, row: &StringRecord, json: &mut Vec<u8>) -> Option<Range<usize>> {
        let mut cells: Vec<_> = row.iter().map(Cow::from).collect();
        let has_surplus =
            cells.len() > self.width || cells.iter().skip(self.names.len()).any(|cell| !markdown::is_blank(cell));
        // A script that writes no quotes cuts `Yes, gladly` in two. That can be undone if all text is in the last column.
        if has_surplus && cells.iter().any(|cell| cell.starts_with(' ')) {
            let is_text = |name: &String| names::side(&names::plain(name)).is_some();
            let last = self.names.iter().position(is_text).filter(|first| first + 1 == self.names.len())?;
            let text = cells.split_off(last).join(&char::from(self.separator).to_string());
            cells.push(text.into());
        }
        let names = self.names.iter().map(String::as_str).chain(std::iter::repeat(""));
        let start = json.len();
        json.push(b'{');
        for (name, cell) in names.zip(&cells).filter(|(_, cell)| !markdown::is_blank(cell)) {
            // A space after each separator shows in the header too.
            let cell = if name.starts_with(' ') { cell.strip_prefix(' ').unwrap_or(cell) } else { cell };
            json.extend(if json.len() > start + 1 { &b",\""[..] } else { b"\"" });
            json_text::push_escaped(json, name);
            json.extend(b"\":\"");
            json_text::push_escaped(json, cell);
            json.push(b'"');
        }
        json.push(b'}');
        Some(start..json.len())
    }
}

/// A column of questions may be headed `Questions`.
fn singular(name: &str) -> &str {
    let names_side = |name: &&str| names::side(&names::plain(name)).is_some_and(|(_, naming)| naming == Naming::Side);
    name.strip_suffix(['s', 'S']).filter(names_side).unwrap_or(name)
}

/// The header and the columns' names of a sheet whose header is missing or unknown: `10:02,User,Hello`. One column
/// has nothing but roles, and the one with the most text has the messages.
fn names_by_cells(rows: &[StringRecord]) -> Option<(Option<StringRecord>, Vec<String>)> {
    let (first, others) = rows.split_first().filter(|(_, others)| !others.is_empty())?;
    let cell = |row: &'_ StringRecord, column| row.get(column).unwrap_or("").to_owned();
    let is_party = |cell: String| names::party(&cell).is_some();
    let columns = 0..first.len();
    let role = columns.clone().find(|column| others.iter().all(|row| is_party(cell(row, *column))))?;
    let time = columns.clone().find(|column| Time::parse(&cell(&others[0], *column)).0.is_some());
    let words =
        |column: &usize| rows.iter().map(|row| cell(row, *column).matches(char::is_alphabetic).count()).sum::<usize>();
    let text = columns.clone().filter(|column| *column != role && Some(*column) != time).max_by_key(words)?;
    let name = |column| match column {
        _ if column == role => "type",
        _ if column == text => "text",
        _ if Some(column) == time => "time",
        _ => "",
    };
    let header = (!is_party(cell(first, role))).then(|| first.clone());
    Some((header, columns.map(|column| name(column).to_owned()).collect()))
}
