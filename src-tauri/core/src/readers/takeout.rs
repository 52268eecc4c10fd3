//! Gemini Takeout.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "gemini-takeout", name: "Gemini Takeout", family: Family::Service, forms: &[] };
