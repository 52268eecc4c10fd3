//! VS Code chat.

use super::{Family, Reader};

pub(super) const READER: Reader = Reader { id: "vscode", name: "VS Code chat", family: Family::App, forms: &[] };
