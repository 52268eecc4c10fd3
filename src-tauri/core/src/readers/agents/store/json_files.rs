//! JSON that a reader fetches by itself, from another file or from a column.

use std::io::Read;

use crate::input::StoredFile;
use crate::input::json::{Layout, Splitter, mend_surrogates};
use crate::readers::kit::{Context, json};
use crate::{Error, ErrorKind};

/// The first JSON value of a stream, within the limits of size and depth that [`json::parse`] relies on.
pub(crate) fn framed(stream: impl Read) -> Result<String, Error> {
    let mut splitter = Splitter::new(stream, Layout::Values, &|_| true);
    let mut bytes = splitter.next_record().ok_or(ErrorKind::Damaged)??.to_vec();
    mend_surrogates(&mut bytes);
    String::from_utf8(bytes).map_err(|_| ErrorKind::NotUtf8.into())
}

pub(crate) fn json_of(file: &StoredFile) -> Result<String, Error> {
    file.with_text(|text| framed(text))
}

/// What a file beside the chat's says of it. Without that file the chat is still whole, so any fault gives `None`.
pub(crate) fn sidecar<T: serde::de::DeserializeOwned>(context: &Context<'_>, path: &str) -> Option<T> {
    json::parse(&json_of(&context.file.neighbour(path)?).ok()?).ok()
}
