//! Holds the table of readers against the fixtures.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Context, Form, Read, Reader};
use crate::input::Source;
use crate::input::json::{self, Layout, Splitter};
use crate::{Branches, Error, ErrorKind, Input, Inputs, markdown};

type Claimants = BTreeSet<&'static str>;

fn claimants(is_claim: impl Fn(&Form) -> bool) -> Claimants {
    let readers = Reader::all().iter().filter(|reader| !reader.takes_any_text());
    readers.filter(|reader| reader.forms.iter().any(&is_claim)).map(|reader| reader.id).collect()
}

/// Who takes the record as a conversation and, if it may be one, as a part of a conversation.
fn of_record(record: &Value, may_be_part: bool) -> Claimants {
    if let Value::Array(parts) = record {
        let of_part = |part| claimants(|form| matches!(form, Form::Records { claims, .. } if claims(part)));
        return parts.iter().map(of_part).find(|found| !found.is_empty()).unwrap_or_default();
    }
    claimants(|form| match form {
        Form::Record { claims, .. } => claims(record),
        Form::Records { claims, .. } => may_be_part && claims(record),
        Form::Text { .. } => false,
    })
}

/// JSON is judged by its first record that any reader claims.
fn of_json(bytes: &[u8], layout: Layout) -> Option<Claimants> {
    let is_record = |json: &[u8]| json::outline(json).is_ok_and(|record| !of_record(&record, false).is_empty());
    let mut splitter = Splitter::new(bytes, layout, &is_record);
    let records = std::iter::from_fn(|| Some(splitter.next_record()?.and_then(json::outline)));
    let may_be_part = matches!(layout, Layout::Array | Layout::Values);
    records.flatten().map(|record| of_record(&record, may_be_part)).find(|found| !found.is_empty())
}

fn of_file(source: &Source) -> Claimants {
    let mut bytes = Vec::new();
    source.file.with_text(|text| text.read_to_end(&mut bytes).map_err(Error::reading)).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    let text = markdown::unix_lines(&text);
    // Only reading shows that a page in a zip, such as Takeout's index, holds no chat.
    let is_skipped = |read: &Read| {
        let outcome = || read(&text, &mut Context::new(source, Branches::Current));
        source.in_container && outcome().is_err_and(|error| error.kind == ErrorKind::NoChat)
    };
    let of_text =
        || claimants(|form| matches!(form, Form::Text { claims, read } if claims(&text) && !is_skipped(read)));
    match json::opening(&bytes) {
        Some(b'[') => of_json(&bytes, Layout::Array).unwrap_or_default(),
        Some(_) => of_json(&bytes, Layout::Wrapped).or_else(|| of_json(&bytes, Layout::Values)).unwrap_or_default(),
        None if text.contains(json::SCRIPT_MARKER) => of_json(&bytes, Layout::Script).unwrap_or_else(of_text),
        None => of_text(),
    }
}

/// Each input of a reader's cases, with whether it must be refused.
fn fixtures(reader: &Reader) -> Vec<(PathBuf, bool)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(reader.id);
    let cases = std::fs::read(folder.join("expected.json")).unwrap_or_else(|_| b"{}".into());
    let cases: serde_json::Map<_, _> = serde_json::from_slice(&cases).unwrap();
    cases.iter().map(|(name, case)| (folder.join(name.split('#').next().unwrap()), case["exit"] == 1)).collect()
}

#[test]
fn every_reader_has_a_fixture() {
    for reader in Reader::all() {
        assert!(fixtures(reader).iter().any(|(_, is_refused)| !is_refused), "{} has none", reader.id);
    }
}

#[test]
fn every_fixture_is_claimed_by_its_reader_and_no_other() {
    let mut faults = Vec::new();
    for reader in Reader::all() {
        let own = Claimants::from_iter((!reader.takes_any_text()).then_some(reader.id));
        for (path, is_refused) in fixtures(reader) {
            let found: Claimants = Inputs::open([Input::Path(path.clone())]).sources.iter().flat_map(of_file).collect();
            if found != own && !(is_refused && found.is_empty()) {
                faults.push(format!("{} is claimed by {found:?}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
