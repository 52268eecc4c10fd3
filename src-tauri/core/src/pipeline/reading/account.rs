//! What a run read, left out and failed on.

use crate::{Error, Notices, Reader};

/// The account of one reading.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Account {
    /// How many conversations were read, whether or not they were then chosen.
    pub read: usize,
    /// The formats that the inputs were taken for.
    pub readers: Vec<&'static Reader>,
    /// Notices that belong to no conversation, such as the count of empty ones.
    pub file_notices: Notices,
    /// The notices of the chosen conversations, added up.
    pub conversation_notices: Notices,
    /// Each file or conversation that could not be read, and each read-only file that a save left in its folder.
    pub errors: Vec<Error>,
}

impl Account {
    /// All notices.
    pub fn notices(&self) -> Notices {
        let mut all = self.file_notices.clone();
        all.merge(&self.conversation_notices);
        all
    }

    pub(super) fn add_reader(&mut self, reader: &'static Reader) {
        if !self.readers.iter().any(|known| known.id == reader.id) {
            self.readers.push(reader);
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.read += other.read;
        other.readers.into_iter().for_each(|reader| self.add_reader(reader));
        self.file_notices.merge(&other.file_notices);
        self.conversation_notices.merge(&other.conversation_notices);
        self.errors.extend(other.errors);
    }
}
