//! The JSON and JSONL files among the fixtures, also those in folders and zips.

use std::collections::HashSet;
use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use chatsift_core::Reader;
use chatsift_tests::fixtures;
use serde_json::Value;

pub struct Document {
    pub name: String,
    /// An array of the file's top-level values: one, or one for each line.
    pub records: Value,
    /// The format that its case names with `--from`.
    pub reader: Option<&'static Reader>,
}

pub fn of_fixtures() -> Vec<Document> {
    let mut cases = fixtures::cases();
    cases.dedup_by(|a, b| a.input == b.input);
    let mut documents = Vec::new();
    for case in cases {
        let mut arguments = case.expected["args"].as_array().into_iter().flatten();
        let reader = arguments.find(|word| *word == "--from").and_then(|_| Reader::by_id(arguments.next()?.as_str()?));
        for (name, bytes) in files(&case.name, &case.input) {
            let records: Result<Value, _> = serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>().collect();
            documents.extend(records.ok().map(|records| Document { name, records, reader }));
        }
    }
    // A folder and a file in it may each have a case.
    let mut seen = HashSet::new();
    documents.retain(|document| seen.insert(document.records.to_string()));
    documents
}

fn files(name: &str, path: &Path) -> Vec<(String, Vec<u8>)> {
    if path.is_dir() {
        let below = |entry: &Path| format!("{name}/{}", entry.file_name().unwrap_or_default().display());
        return fixtures::entries(path).iter().flat_map(|entry| files(&below(entry), entry)).collect();
    }
    let bytes = fs::read(path).unwrap_or_default();
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(&bytes)) else { return vec![(name.to_owned(), bytes)] };
    let entries = 0..zip.len();
    let unpacked = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).ok()?, Vec::new());
        entry.read_to_end(&mut bytes).ok()?;
        Some((format!("{name}/{}", entry.name().ok()?), bytes))
    };
    entries.filter_map(unpacked).collect()
}
