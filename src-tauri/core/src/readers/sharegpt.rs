//! ShareGPT.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "sharegpt", name: "ShareGPT", family: Family::Data, forms: &[] };
