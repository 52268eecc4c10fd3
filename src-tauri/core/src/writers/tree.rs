//! `chatsift/tree@1`.

use schemars::generate::SchemaSettings;

use super::json::INFALLIBLE;
use crate::model::Tree;
use crate::model::record::TreeRecord;

pub(crate) fn line(tree: &Tree) -> Vec<u8> {
    let mut line = serde_json::to_vec(tree).expect(INFALLIBLE);
    line.push(b'\n');
    line
}

/// The JSON Schema of [`Format::Tree`](crate::Format::Tree).
pub fn tree_schema() -> String {
    let schema =
        SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<TreeRecord<'_>>();
    serde_json::to_string_pretty(&schema).expect(INFALLIBLE) + "\n"
}
