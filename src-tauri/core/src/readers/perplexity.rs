//! Perplexity export.

use super::{Family, Reader};

pub(super) const READER: Reader =
    Reader { id: "perplexity", name: "Perplexity export", family: Family::Service, forms: &[] };
