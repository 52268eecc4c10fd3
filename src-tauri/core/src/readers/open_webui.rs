//! Open WebUI.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "open-webui", name: "Open WebUI", family: Family::App, forms: &[] };
