//! ChatGPT export.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "chatgpt", name: "ChatGPT export", family: Family::Service, forms: &[] };
