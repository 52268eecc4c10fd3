//! A file's text with its head at hand, so that a small file is opened only once.

use std::borrow::Cow;
use std::io::Read;

use super::StoredFile;
use crate::Error;

const HEAD_BYTES: u64 = 64 << 10;

pub(crate) struct Content<'a> {
    head: Cow<'a, [u8]>,
    /// The file, unless the head is all of it.
    longer: Option<&'a StoredFile>,
    /// What ended the head early.
    pub fault: Option<Error>,
}

impl<'a> Content<'a> {
    pub fn open(file: &'a StoredFile) -> Self {
        let mut head = Vec::with_capacity(file.size.saturating_add(1).min(HEAD_BYTES) as usize);
        let fault = file.with_text(|text| text.take(HEAD_BYTES).read_to_end(&mut head).map_err(Error::reading)).err();
        let is_whole = fault.is_none() && (head.len() as u64) < HEAD_BYTES;
        Self { head: head.into(), longer: (!is_whole).then_some(file), fault }
    }

    pub fn in_memory(text: &'a [u8]) -> Self {
        Self { head: text.into(), longer: None, fault: None }
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// Lends the whole text, from its start.
    pub fn with_text<T>(&self, take: impl FnOnce(&mut dyn Read) -> Result<T, Error>) -> Result<T, Error> {
        match self.longer {
            Some(file) => file.with_text(take),
            None => take(&mut self.head()),
        }
    }
}
