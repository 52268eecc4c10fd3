//! Browser exporter's JSON.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "exporter-json", name: "Browser exporter's JSON", family: Family::Paste, forms: &[] };
