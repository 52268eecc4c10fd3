//! Microsoft Copilot CSV.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "copilot", name: "Microsoft Copilot CSV", family: Family::Service, forms: &[] };
