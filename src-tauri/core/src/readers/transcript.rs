//! Labelled transcript.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "transcript", name: "Labelled transcript", family: Family::Paste, forms: &[] };
