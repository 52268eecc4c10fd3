//! What a chunk holds besides text.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value;

use crate::NoticeKind;
use crate::input::Locator;
use crate::readers::kit::images::write_exported;
use crate::readers::kit::json::{self, Text};
use crate::readers::kit::{Arguments, Draft};
use crate::readers::services::results;

/// An upload, a generated picture, or code that ran. Its key says which.
#[derive(Clone, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct NonText<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    #[serde(alias = "name")]
    display_name: Text<'a>,
    mime_type: Text<'a>,
    /// Base64.
    data: Text<'a>,
    language: Text<'a>,
    code: Text<'a>,
    output: Text<'a>,
}

impl NonText<'_> {
    /// Returns whether the key is known. `source` is the JSON that it was parsed from.
    pub fn write(&self, key: &str, source: &str, draft: &mut Draft) -> bool {
        let Self { id, display_name: name, mime_type, data, .. } = self;
        let member = |name: &str| json::parse::<Value>(source).unwrap_or_default()[name].clone();
        match key {
            "inlineImage" | "inlineData" | "inlineFile" | "inlineAudio" => match mime_type.split('/').next() {
                Some("image") if !data.is_empty() => {
                    draft.image(name, &format!("data:{};base64,{}", &**mime_type, &**data))
                }
                Some("audio" | "video") => draft.note(NoticeKind::Recordings),
                _ => draft.attachment(name, &self.text().unwrap_or_default()),
            },
            "driveImage" if !id.is_empty() => write_exported(draft, name, id, Locator::Id),
            "driveImage" | "driveDocument" | "driveVideo" | "driveAudio" | "fileData" => draft.attachment(name, ""),
            "youtubeVideo" => draft.attachment(&format!("https://www.youtube.com/watch?v={}", &**id), ""),
            "executableCode" => {
                draft.code(self.language.to_lowercase().trim_start_matches("language_unspecified"), &self.code)
            }
            "codeExecutionResult" => draft.code("", &self.output),
            "functionCall" => draft.tool_call(id, name, || Arguments::value(&member("args"))),
            "functionResponse" => draft.tool_result(id, name, || results::text(&member("response")).into()),
            "errorMessage" => draft.note(NoticeKind::ServiceMessages),
            _ => return false,
        }
        true
    }

    /// Whether an equal one is a copy. Calls of a function can differ in their arguments, which are not compared.
    pub fn can_repeat(&self, key: &str) -> bool {
        *self != Self::default() && !key.starts_with("function")
    }

    fn text(&self) -> Option<String> {
        let is_text = self.mime_type.starts_with("text/") || self.mime_type.ends_with("json");
        if !is_text {
            return None;
        }
        String::from_utf8(BASE64_STANDARD.decode(&*self.data).ok()?).ok()
    }
}
