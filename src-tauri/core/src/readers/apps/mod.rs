//! The files of apps that people run themselves, and of browser exporters.

mod exporter_json;
mod librechat;
mod lm_studio;
pub(super) mod open_webui;

use super::Reader;

pub(super) const READERS: &[Reader] =
    &[open_webui::READER, librechat::READER, lm_studio::READER, exporter_json::READER];
