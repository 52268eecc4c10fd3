//! Gemini in Workspace.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "gemini-workspace", name: "Gemini in Workspace", family: Family::Service, forms: &[] };
