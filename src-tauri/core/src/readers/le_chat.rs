//! Mistral Le Chat export.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "le-chat", name: "Mistral Le Chat export", family: Family::Service, forms: &[] };
