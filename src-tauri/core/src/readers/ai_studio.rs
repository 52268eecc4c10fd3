//! Google AI Studio.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "ai-studio", name: "Google AI Studio", family: Family::Service, forms: &[] };
