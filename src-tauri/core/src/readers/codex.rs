//! Codex CLI log.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "codex", name: "Codex CLI log", family: Family::Agent, forms: &[] };
