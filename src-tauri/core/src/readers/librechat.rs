//! LibreChat.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "librechat", name: "LibreChat", family: Family::App, forms: &[] };
