//! The records of a log, one at a time, so that its size does not matter.

use std::io::Read;

use super::Context;
use crate::input::json::{Layout, Splitter, mend_surrogates};
use crate::{Error, ErrorKind, NoticeKind};

/// The lines of a JSONL file, or the elements of an array.
pub(crate) struct Log<'a>(Splitter<'a, &'a mut dyn Read>);

impl<'a> Log<'a> {
    pub fn new(stream: &'a mut dyn Read, layout: Layout) -> Self {
        Self(Splitter::new(stream, layout, &|_| true).counting_lines())
    }

    /// Gives `visit` the JSON of each record. One that is damaged, or that `visit` fails on, is reported and costs
    /// only itself.
    pub fn each(
        &mut self,
        context: &mut Context<'_>,
        mut visit: impl FnMut(&str, &mut Context<'_>) -> Result<(), Error>,
    ) {
        let mut bytes = Vec::new();
        while let Some(record) = self.0.next_record() {
            let visited = record.and_then(|record| {
                record.clone_into(&mut bytes);
                context.notices.add(NoticeKind::BrokenCharacters, mend_surrogates(&mut bytes));
                visit(simdutf8::basic::from_utf8(&bytes).map_err(|_| ErrorKind::NotUtf8)?, context)
            });
            context.errors.extend(visited.err().map(|error| in_line(error, self.0.line())));
        }
    }
}

/// The parser's own position counts from the start of the record, which would mislead.
pub(super) fn in_line(error: Error, line: usize) -> Error {
    let cause = error.detail.as_deref().and_then(|detail| detail.split(" at line ").next());
    let detail = format!("{} in the record that ends at line {line}", cause.unwrap_or("a fault"));
    error.because(detail)
}
