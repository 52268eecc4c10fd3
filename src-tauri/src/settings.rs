//! What is remembered between runs. Chats never are.

use std::fs;
use std::path::PathBuf;

use chatsift_core::{Error, Images};
use serde::{Deserialize, Serialize};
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
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Stored {
    #[serde(flatten)]
    pub settings: Settings,
    pub last_folder: Option<PathBuf>,
}

pub struct Store {
    file: Option<PathBuf>,
    stored: Stored,
}

impl Store {
    /// A missing or unreadable file gives the defaults.
    pub fn load(folder: Option<PathBuf>) -> Self {
        let file = folder.map(|folder| folder.join("settings.json"));
        let stored = file.as_ref().and_then(|file| serde_json::from_slice(&fs::read(file).ok()?).ok());
        Self { file, stored: stored.unwrap_or_default() }
    }

    pub fn settings(&self) -> Settings {
        self.stored.settings.clone()
    }

    pub fn last_folder(&self) -> Option<PathBuf> {
        self.stored.last_folder.clone()
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Stored)) -> Result<(), Error> {
        change(&mut self.stored);
        match (&self.file, serde_json::to_vec_pretty(&self.stored)) {
            (Some(file), Ok(json)) => chatsift_core::desktop::write_file(file, &json),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_fewer_or_more_keys_loads_and_changes_last() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.json"), r#"{"images": "embed", "later": 1}"#).unwrap();
        Store::load(Some(folder.path().into())).change(|stored| stored.settings.details = true).unwrap();
        let expected = Settings { images: Images::Embed, details: true, ..Settings::default() };
        assert_eq!(Store::load(Some(folder.path().into())).settings(), expected);
    }
}
