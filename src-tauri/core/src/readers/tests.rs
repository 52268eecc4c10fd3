//! Holds the table of readers against the fixtures. That each fixture goes to its own reader is tested on the program.

use std::collections::HashSet;
use std::path::Path;

use super::Reader;

#[test]
fn every_reader_has_a_fixture() {
    for reader in Reader::all() {
        let cases =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(reader.id).join("expected.json");
        let cases = std::fs::read(cases).unwrap_or_else(|_| b"{}".into());
        let cases: serde_json::Map<_, _> = serde_json::from_slice(&cases).unwrap();
        assert!(cases.values().any(|case| case["exit"] != 1), "{} has none", reader.id);
    }
}

#[test]
fn no_two_readers_share_an_id_or_a_name() {
    let distinct = |of: fn(&Reader) -> &str| Reader::all().iter().map(of).collect::<HashSet<_>>().len();
    assert_eq!([distinct(|reader| reader.id), distinct(|reader| reader.name)], [Reader::all().len(); 2]);
}
