//! The records of a log, one at a time, so that its size does not matter.

use std::io::Read;

use super::Context;
use crate::input::json::{Layout, Splitter, mend_surrogates};
use crate::{Error, NoticeKind};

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
                visit(simdutf8::basic::from_utf8(&bytes).map_err(|_| Error::bad_byte())?, context)
            });
            context.errors.extend(visited.err().map(|error| error.in_record(self.0.line())));
        }
    }
}
