//! What is remembered between runs, apart from the library.

use std::fs;
use std::path::PathBuf;

use chatsift_core::{Error, ErrorKind, Images};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;

/// Every field has a default, so that the file of an earlier release still loads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// `None` follows the system.
    pub language: Option<String>,
    pub details: bool,
    pub images: Images,
    pub all_branches: bool,
    pub no_source: bool,
    pub combine: bool,
    /// The pattern for the names of a folder's files. Empty for the usual one.
    pub name: String,
    pub redact_secrets: bool,
    pub redact_emails: bool,
    pub sub_agents: bool,
    /// Whether all that is opened goes into the library.
    pub keeps_all: bool,
    /// In steps of a tenth, up or down.
    pub zoom: i8,
    /// `None` follows the window's width.
    pub panel_width: Option<u16>,
    pub hides_panel: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Stored {
    #[serde(flatten)]
    pub settings: Settings,
    #[serde(skip_serializing_if = "is_not_unicode")]
    pub last_folder: Option<PathBuf>,
    /// The price list for the overview.
    #[serde(skip_serializing_if = "is_not_unicode")]
    pub prices: Option<PathBuf>,
}

/// JSON cannot hold such a path, and it must not keep the settings from being stored.
fn is_not_unicode(path: &Option<PathBuf>) -> bool {
    path.as_ref().is_some_and(|path| path.to_str().is_none())
}

pub struct Store {
    file: Option<PathBuf>,
    stored: Stored,
}

impl Store {
    /// A missing or unreadable file gives the defaults, and a bad value its own default.
    pub fn load(folder: Option<PathBuf>) -> Self {
        let file = folder.map(|folder| folder.join("settings.json"));
        let stored = file.as_ref().and_then(|file| parse(&fs::read_to_string(file).ok()?));
        Self { file, stored: stored.unwrap_or_default() }
    }

    pub fn settings(&self) -> Settings {
        self.stored.settings.clone()
    }

    pub fn last_folder(&self) -> Option<PathBuf> {
        self.stored.last_folder.clone()
    }

    pub fn prices(&self) -> Option<PathBuf> {
        self.stored.prices.clone()
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Stored)) -> Result<(), Error> {
        change(&mut self.stored);
        let Some(file) = &self.file else { return Ok(()) };
        let json = serde_json::to_vec_pretty(&self.stored).map_err(|_| ErrorKind::Internal)?;
        chatsift_core::programs::write_file(file, &json)
    }
}

fn parse(json: &str) -> Option<Stored> {
    // Notepad may put a byte order mark first.
    let mut values: Map<String, Value> = serde_json::from_str(json.trim_start_matches('\u{feff}')).ok()?;
    values.retain(|key, value| Stored::deserialize(json!({key: value})).is_ok());
    Stored::deserialize(Value::Object(values)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_released_file_opens_whole_and_a_bad_value_costs_only_itself() {
        let released =
            r#"{"language": "nl", "details": true, "images": "embed", "allBranches": true, "lastFolder": "/a"}"#;
        let stored = parse(released).unwrap();
        let expected =
            Settings { language: Some("nl".into()), details: true, all_branches: true, ..Settings::default() };
        assert_eq!(stored.settings, Settings { images: Images::Embed, ..expected.clone() });
        assert_eq!(stored.last_folder, Some("/a".into()));
        assert_eq!(parse(&released.replace("\"embed\"", "7")).unwrap().settings, expected);
    }

    #[cfg(unix)]
    #[test]
    fn a_last_folder_that_is_not_unicode_costs_no_setting() {
        use std::os::unix::ffi::OsStrExt;
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::load(Some(folder.path().into()));
        store.change(|stored| stored.last_folder = Some(std::ffi::OsStr::from_bytes(b"/caf\xe9").into())).unwrap();
        store.change(|stored| stored.settings.details = true).unwrap();
        assert!(Store::load(Some(folder.path().into())).settings().details);
    }

    #[test]
    fn a_file_with_fewer_or_more_keys_loads_and_changes_last() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.json"), r#"{"images": "embed", "later": 1}"#).unwrap();
        Store::load(Some(folder.path().into())).change(|stored| stored.settings.details = true).unwrap();
        let expected = Settings { images: Images::Embed, details: true, ..Settings::default() };
        assert_eq!(Store::load(Some(folder.path().into())).settings(), expected);
    }
}
