//! A file's text with its head at hand, so that a small file is opened only once.

use std::borrow::Cow;
use std::io::Read;

use super::StoredFile;
use crate::Error;

const HEAD_BYTES: usize = 64 << 10;
/// A file up to this size is held whole.
pub(crate) const SMALL_FILE_BYTES: u64 = 512 << 10;

pub(crate) struct Content<'a> {
    held: Cow<'a, [u8]>,
    /// The file, unless all of it is held.
    longer: Option<&'a StoredFile>,
    /// The error that kept the whole head from being read.
    pub fault: Option<Error>,
}

impl<'a> Content<'a> {
    pub fn open(file: &'a StoredFile) -> Self {
        let expected = if file.size <= SMALL_FILE_BYTES { file.size as usize + 1 } else { HEAD_BYTES };
        // A compressed file has more text than its size.
        let (mut held, most) = (Vec::with_capacity(expected), expected.max(HEAD_BYTES));
        let fault = file.with_text(|text| text.take(most as u64).read_to_end(&mut held).map_err(Error::reading)).err();
        let is_whole = fault.is_none() && held.len() < most;
        Self {
            longer: (!is_whole).then_some(file),
            fault: if held.len() < HEAD_BYTES { fault } else { None },
            held: held.into(),
        }
    }

    pub fn in_memory(text: &'a [u8]) -> Self {
        Self { held: text.into(), longer: None, fault: None }
    }

    pub fn head(&self) -> &[u8] {
        &self.held[..self.held.len().min(HEAD_BYTES)]
    }

    /// The text of a small file.
    pub fn whole(&self) -> Option<&[u8]> {
        self.longer.is_none().then_some(&self.held)
    }

    /// The same to keep, or the head of a longer file.
    pub fn into_held(self) -> Vec<u8> {
        self.held.into_owned()
    }

    /// Lends the whole text, from its start.
    pub fn with_text<T>(&self, take: impl FnOnce(&mut dyn Read) -> Result<T, Error>) -> Result<T, Error> {
        match self.longer {
            Some(file) => file.with_text(take),
            None => take(&mut &*self.held),
        }
    }
}
