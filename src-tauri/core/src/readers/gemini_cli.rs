//! Gemini CLI log.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "gemini-cli", name: "Gemini CLI log", family: Family::Agent, forms: &[] };
