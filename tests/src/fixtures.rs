//! The inputs under `fixtures/`, and what each must give. `fixtures/README.md` describes the files.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::Value;

use crate::{Run, convert};

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

pub fn bytes(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub struct Case {
    /// `FOLDER/FILE#LABEL`.
    pub name: String,
    pub folder: String,
    pub input: PathBuf,
    pub expected: Value,
}

/// Every case, or those whose name contains the variable `FIXTURE`.
pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for folder in entries(&path("")).into_iter().filter(|folder| folder.is_dir()) {
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let listed = fs::read(folder.join("expected.json")).expect("each folder has an expected.json");
        let listed: serde_json::Map<_, _> = serde_json::from_slice(&listed).expect("expected.json is an object");
        for (key, expected) in listed {
            let input = folder.join(key.split('#').next().unwrap_or(&key));
            cases.push(Case { name: format!("{folder_name}/{key}"), folder: folder_name.clone(), input, expected });
        }
        for file in entries(&folder).into_iter().filter(|file| !file.ends_with("expected.json")) {
            assert!(cases.iter().any(|case| case.input == file), "nothing is expected of {}", file.display());
        }
    }
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    cases.retain(|case| case.name.contains(&wanted));
    assert!(!cases.is_empty(), "no fixture's name contains {wanted:?}");
    cases
}

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).expect("a folder").flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

impl Case {
    pub fn status(&self) -> i64 {
        self.expected["exit"].as_i64().unwrap_or(0)
    }

    pub fn arguments(&self) -> Vec<&str> {
        strings(&self.expected["args"])
    }

    /// Converts `input` with this case's arguments.
    pub fn run(&self, input: &Path) -> Run {
        convert(input, &self.arguments(), b"")
    }

    pub fn run_hosted(&self, input: &Path) -> Run {
        crate::convert_hosted(input, &strings(&self.expected["args"]), b"")
    }

    pub fn check(&self, run: &Run) -> Result<(), String> {
        const KEYS: [&str; 7] = ["why", "args", "exit", "says", "output", "present", "absent"];
        let mut keys = self.expected.as_object().into_iter().flat_map(|expected| expected.keys());
        if let Some(key) = keys.find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("{key:?} means nothing in expected.json"));
        }
        if i64::from(run.status) != self.status() {
            return Err(format!("exit {}: {}", run.status, run.stderr));
        }
        if let Some(says) = self.expected["says"].as_str() {
            let said = run.stderr.replace(&*self.input.to_string_lossy(), "");
            matches(&said.into(), &serde_json::json!({ "~": format!("(?i){says}") }), "standard error")?;
        }
        let documents = run.documents();
        let messages = documents.iter().flat_map(|document| document["messages"].as_array()).flatten();
        let text: String = messages.filter_map(|message| message["content"].as_str()).collect();
        if let Some(missing) = strings(&self.expected["present"]).into_iter().find(|words| !text.contains(words)) {
            return Err(format!("{missing:?} is missing"));
        }
        if let Some(leaked) = strings(&self.expected["absent"]).into_iter().find(|words| text.contains(words)) {
            return Err(format!("{leaked:?} is in the output"));
        }
        self.expected.get("output").map_or(Ok(()), |output| matches(&documents.into(), output, "output"))
    }
}

fn matches(actual: &Value, pattern: &Value, place: &str) -> Result<(), String> {
    let holds = match (pattern, actual) {
        (Value::Object(_), _) if pattern["~"].is_string() => {
            let regex =
                Regex::new(&format!("(?s){}", pattern["~"].as_str().unwrap_or(""))).map_err(|e| e.to_string())?;
            actual.as_str().is_some_and(|text| regex.is_match(text))
        }
        (Value::Object(members), Value::Object(_)) => {
            return members.iter().try_for_each(|(key, value)| matches(&actual[key], value, &format!("{place}.{key}")));
        }
        (Value::Array(wanted), Value::Array(items)) if wanted.len() == items.len() => {
            let mut pairs = items.iter().zip(wanted).enumerate();
            return pairs.try_for_each(|(index, (item, wanted))| matches(item, wanted, &format!("{place}[{index}]")));
        }
        _ => actual == pattern,
    };
    if holds { Ok(()) } else { Err(format!("{place} is {actual}, not {pattern}")) }
}
