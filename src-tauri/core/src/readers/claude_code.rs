//! Claude Code log.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "claude-code", name: "Claude Code log", family: Family::Agent, forms: &[] };
