//! Grok export.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "grok", name: "Grok export", family: Family::Service, forms: &[] };
