//! Qwen export.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "qwen", name: "Qwen export", family: Family::Service, forms: &[] };
