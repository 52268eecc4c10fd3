//! DeepSeek export.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "deepseek", name: "DeepSeek export", family: Family::Service, forms: &[] };
