//! The rows as Parquet, with each message's segments as a list of structs.
//!
//! Parquet stores each leaf of the schema as one flat column. Two numbers beside each value give its place back: how many
//! of the optional and repeated levels above it are *defined*, and at which list it *repeats* (0 starts a row).

use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde::{Deserialize, Serialize};

use super::json::INFALLIBLE;
use super::rows::{Cell, Table};
use crate::model::Tree;
use crate::{Notices, Segment};

/// Rows are written once they have so much text, which bounds the memory.
const ROW_GROUP_BYTES: usize = 16 << 20;

const CONTENTS: &str = "
    required group contents (LIST) { repeated group list { required group element {
        optional binary type (STRING);
        optional binary text (STRING);
        optional binary language (STRING);
        optional binary url (STRING);
        optional binary alt (STRING);
        optional binary caption (STRING);
        optional group headers (LIST) { repeated group list { required binary element (STRING); } }
        optional group rows (LIST) { repeated group list {
            required group element (LIST) { repeated group list { required binary element (STRING); } }
        } }
    } } }";
const SEGMENT_TEXTS: usize = 6;

/// Some rows, column by column.
#[derive(Default, Serialize, Deserialize)]
struct Columns {
    /// The schema's fields before `contents`.
    fields: String,
    columns: Vec<Column>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Column {
    /// All its texts, joined.
    text: String,
    /// Its numbers, or the lengths of its texts.
    numbers: Vec<i64>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Column {
    fn push(&mut self, cell: Cell<'_>, definition: i16, repetition: i16) {
        let number = match cell {
            Cell::Text(text) => text.inspect(|text| self.text += text).map(|text| text.len() as i64),
            Cell::Number(number) => number.map(|number| number.try_into().unwrap_or(i64::MAX)),
            Cell::Time(time) => time.map(|time| time.timestamp_millis()),
        };
        self.numbers.extend(number);
        self.definitions.push(definition + i16::from(number.is_some()));
        self.repetitions.push(repetition);
    }

    /// A list at some depth of lists. `definition` is that of an empty one.
    fn push_list(&mut self, texts: &[impl AsRef<str>], definition: i16, repetition: i16, depth: i16) {
        if texts.is_empty() {
            self.push(Cell::Text(None), definition, repetition);
        }
        for (index, text) in texts.iter().enumerate() {
            self.push(Cell::Text(Some(text.as_ref())), definition, if index == 0 { repetition } else { depth });
        }
    }
}

/// One conversation's columns, packed for [`ParquetFile::add`].
pub(super) fn columns(tree: &Tree, notices: &mut Notices) -> Vec<u8> {
    let (table, mut all) = (Table::of(tree, notices), Columns::default());
    for (index, (message, _)) in table.messages.iter().enumerate() {
        if index == 0 {
            all.fields = table.row(0).map(field).collect();
            all.columns = vec![Column::default(); table.row(0).count() + SEGMENT_TEXTS + 2];
        }
        let mut columns = all.columns.iter_mut();
        table.row(index).zip(&mut columns).for_each(|((_, cell), column)| column.push(cell, 0, 0));
        let (columns, segments) = (columns.into_slice(), message.segments());
        if segments.is_empty() {
            columns.iter_mut().for_each(|column| column.push(Cell::Text(None), 0, 0));
        }
        for (place, segment) in segments.iter().enumerate() {
            push_segment(columns, segment, i16::from(place > 0));
        }
    }
    postcard::to_stdvec(&all).expect(INFALLIBLE)
}

fn field((name, cell): (&str, Cell<'_>)) -> String {
    match cell {
        Cell::Text(_) => format!("optional binary {name} (STRING);"),
        Cell::Number(_) => format!("optional int64 {name};"),
        Cell::Time(_) => format!("optional int64 {name} (TIMESTAMP(MILLIS, true));"),
    }
}

fn push_segment(columns: &mut [Column], segment: &Segment<'_>, repetition: i16) {
    let (text, language, url, alt, caption) = match segment {
        Segment::Text { text } => (Some(*text), None, None, None, None),
        Segment::Thinking { text } => (Some(&**text), None, None, None, None),
        Segment::Code { language, text } => (Some(&**text), language.as_deref(), None, None, None),
        Segment::Image { url, alt, caption } => (None, None, Some(&**url), Some(&**alt), caption.as_deref()),
        Segment::Table { .. } => (None, None, None, None, None),
    };
    let texts: [_; SEGMENT_TEXTS] = [Some(segment.kind().as_str()), text, language, url, alt, caption];
    let [columns @ .., header_column, row_column] = columns else { return };
    columns.iter_mut().zip(texts).for_each(|(column, text)| column.push(Cell::Text(text), 1, repetition));
    let Segment::Table { headers, rows } = segment else {
        return [header_column, row_column].into_iter().for_each(|column| column.push(Cell::Text(None), 1, repetition));
    };
    header_column.push_list(headers, 2, repetition, 2);
    if rows.is_empty() {
        row_column.push(Cell::Text(None), 2, repetition);
    }
    for (index, row) in rows.iter().enumerate() {
        row_column.push_list(row, 3, if index == 0 { repetition } else { 2 }, 3);
    }
}

/// A file in the making. Each method gives the bytes that are ready.
#[derive(Default)]
pub(super) struct ParquetFile {
    writer: Option<SerializedFileWriter<Vec<u8>>>,
    waiting: Vec<Column>,
}

impl ParquetFile {
    pub fn add(&mut self, packed: &[u8]) -> Result<Vec<u8>> {
        let Columns { fields, columns } =
            postcard::from_bytes(packed).map_err(|error| ParquetError::External(error.into()))?;
        if self.writer.is_none() && !columns.is_empty() {
            let schema = parse_message_type(&format!("message messages {{ {fields} {CONTENTS} }}"))?;
            let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
            self.writer = Some(SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties))?);
        }
        self.waiting.resize_with(self.waiting.len().max(columns.len()), Column::default);
        for (waiting, more) in self.waiting.iter_mut().zip(columns) {
            waiting.text += &more.text;
            waiting.numbers.extend(more.numbers);
            waiting.definitions.extend(more.definitions);
            waiting.repetitions.extend(more.repetitions);
        }
        let bytes: usize = self.waiting.iter().map(|column| column.text.len() + 8 * column.definitions.len()).sum();
        if bytes >= ROW_GROUP_BYTES { self.write_waiting() } else { Ok(Vec::new()) }
    }

    pub fn end(&mut self) -> Result<Vec<u8>> {
        let rows = self.write_waiting()?;
        Ok([rows, self.writer.take().map_or(Ok(Vec::new()), SerializedFileWriter::into_inner)?].concat())
    }

    fn write_waiting(&mut self) -> Result<Vec<u8>> {
        if self.waiting.is_empty() {
            return Ok(Vec::new());
        }
        let Some(writer) = self.writer.as_mut() else { return Ok(Vec::new()) };
        let kinds: Vec<_> = writer.schema_descr().columns().iter().map(|column| column.physical_type()).collect();
        let mut group = writer.next_row_group()?;
        for (Column { text, numbers, definitions, repetitions }, kind) in self.waiting.drain(..).zip(kinds) {
            let Some(mut column) = group.next_column()? else { break };
            let (definitions, repetitions) = (Some(&definitions[..]), Some(&repetitions[..]));
            if kind == parquet::basic::Type::INT64 {
                column.typed::<Int64Type>().write_batch(&numbers, definitions, repetitions)?;
            } else {
                let (all, mut end) = (ByteArray::from(text.into_bytes()), 0);
                let next = |length: &i64| {
                    let start = end;
                    end += *length as usize;
                    all.slice(start, end - start)
                };
                let texts: Vec<_> = numbers.iter().map(next).collect();
                column.typed::<ByteArrayType>().write_batch(&texts, definitions, repetitions)?;
            }
            column.close()?;
        }
        group.close()?;
        Ok(std::mem::take(writer.inner_mut()))
    }
}
