//! LM Studio.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "lm-studio", name: "LM Studio", family: Family::App, forms: &[] };
