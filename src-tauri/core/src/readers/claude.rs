//! Claude export.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "claude", name: "Claude export", family: Family::Service, forms: &[] };
