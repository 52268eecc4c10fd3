//! Chat page.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "page", name: "Chat page", family: Family::Paste, forms: &[] };
