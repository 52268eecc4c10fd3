//! VS Code's chat: the `chat.json` that it exports, and the sessions that it stores in `chatSessions/`.

mod dialogue;
mod passage;
mod patches;
mod response;
mod rounds;
mod tools;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::store;
use crate::readers::kit::content::Content;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Members, Raw};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Context, Draft, Head, Outline, Stamp, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, PictureFile, Role};

pub(crate) const READER: Reader = Reader {
    id: "vscode",
    name: "VS Code chat",
    family: Family::App,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: is_session, read },
        Form::Log { rank: Rank::Exact, claims: opens_log, read: |log, context| patches::replay(log, context, read) },
    ],
};

/// The first line, of the kind 0, holds the whole session.
fn opens_log(line: &Outline<'_>) -> bool {
    matches!(&line["kind"], Outline::Number(kind) if kind.as_u64() == Some(0)) && line["v"]["requests"].is_array()
}

fn is_session(record: &Outline<'_>) -> bool {
    (record["requests"].is_array() && record.has("responderUsername"))
        || record["requests"].holds(|request| request["message"]["text"].is_string() && request["response"].is_array())
}

/// An export has only `requests`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Session<'a> {
    #[serde(borrow, default)]
    session_id: Label<'a>,
    #[serde(default)]
    custom_title: Label<'a>,
    #[serde(default)]
    computed_title: Label<'a>,
    #[serde(default)]
    creation_date: Time,
    #[serde(default)]
    last_message_date: Time,
    requests: List<Item<'a, Request<'a>>>,
}

/// One exchange.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Request<'a> {
    #[serde(borrow)]
    request_id: Label<'a>,
    response_id: Label<'a>,
    message: Content<'a>,
    variable_data: Loose<Variables<'a>>,
    /// [`response::Part`]s. Parsed, those of a long session would take much memory at once.
    response: Raw<'a>,
    result: Loose<Item<'a, Outcome>>,
    timestamp: Time,
    model_id: Label<'a>,
    prompt_tokens: Loose<u64>,
    completion_tokens: Loose<u64>,
    /// The tokens of all the turn's calls, for each model.
    model_totals: Extras<Value>,
    /// The button that the person pressed. VS Code wrote the message for it.
    confirmation: Label<'a>,
    /// These two mark a prompt that VS Code wrote, as when a command in the background ends.
    is_system_initiated: Loose<bool>,
    request_hidden_from_transcript: Loose<bool>,
    /// The reply is hidden too.
    hidden_from_transcript: Loose<bool>,
    /// Set for an exchange that was undone. With `afterUndoStop`, only some of its edits were.
    should_be_removed_on_send: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    error_details: Option<IgnoredAny>,
    /// Such as `GPT-5 • 1x`.
    #[serde(default)]
    details: Loose<String>,
    #[serde(default)]
    usage: Loose<Tokens>,
    #[serde(default)]
    metadata: Loose<Tokens>,
}

/// Each version keeps these in another place. The prompt's tokens are those of the last call to the model.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    prompt_tokens: u64,
    #[serde(alias = "outputTokens")]
    completion_tokens: u64,
}

#[derive(Deserialize)]
struct Variables<'a> {
    #[serde(borrow)]
    variables: Extras<Variable<'a>>,
}

/// Something that the person attached to a prompt, or that VS Code did.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Variable<'a> {
    #[serde(borrow)]
    kind: Label<'a>,
    id: Label<'a>,
    name: Label<'a>,
    /// Early versions have these two in the place of `kind`.
    is_file: Loose<bool>,
    is_image: Loose<bool>,
    /// Pasted text.
    code: Label<'a>,
    value: Raw<'a>,
}

#[derive(Deserialize)]
struct Encoded<'a> {
    #[serde(borrow, rename = "$base64")]
    base64: json::Text<'a>,
}

impl Request<'_> {
    fn has_failed(&self) -> bool {
        self.result.0.as_ref().is_some_and(|result| result.error_details.is_some())
    }

    /// If the choice was left to Copilot, only the reply's footer names the model.
    fn model(&self) -> Option<&str> {
        let footer = self.result.0.as_ref().and_then(|result| result.details.0.as_deref());
        if self.model_id.ends_with("/auto")
            && let Some((model, _)) = footer.and_then(|footer| footer.split_once(" • "))
        {
            return Some(model);
        }
        self.model_id.get()
    }

    /// A button lets a reply go on. After a failure it starts a new one, and its text stays to keep the two apart.
    fn write(&self, json: &str, follows_failure: bool, draft: &mut Draft) {
        let undone = &self.should_be_removed_on_send;
        if undone.is_object() && undone["afterUndoStop"].is_null() {
            return draft.note(NoticeKind::DeletedMessages);
        } else if self.hidden_from_transcript.is_set() {
            return draft.note(NoticeKind::HiddenContext);
        } else if self.is_system_initiated.is_set() || self.request_hidden_from_transcript.is_set() {
            draft.note(NoticeKind::HiddenContext);
        } else if self.confirmation.get().is_some() && !follows_failure {
            draft.note(NoticeKind::Widgets);
        } else {
            draft.identify(&self.request_id);
            draft.turn(Role::User, Stamp::new(self.timestamp.0, None));
            draft.or_unknown("request", json, |draft| self.write_prompt(draft));
        }
        let stamp = Stamp::new(None, self.model());
        draft.identify(&self.response_id);
        draft.turn(Role::Assistant, stamp.clone());
        let calls = match &self.result.0 {
            Some(result) if draft.keeps_tools() => rounds::calls(result.json),
            _ => Vec::new(),
        };
        response::write(&draft.items("response", self.response), &calls, &stamp, draft);
        match &self.model_totals[..] {
            [] => draft.usage(self.usage()),
            [only] => draft.usage(Usage::stated(only)),
            several => {
                for total in several {
                    draft.turn(Role::Assistant, Stamp::new(None, total["model"].as_str()));
                    draft.usage(Usage::stated(total));
                }
            }
        }
        if self.has_failed() {
            draft.note(NoticeKind::ServiceMessages);
        }
    }

    fn write_prompt(&self, draft: &mut Draft) {
        let variables = self.variable_data.0.iter().flat_map(|data| data.variables.iter());
        variables.for_each(|variable| variable.write(draft));
        self.message.count_others(&mut draft.notices);
        draft.text(&self.message.plain());
    }

    fn usage(&self) -> Usage {
        let in_result = self.result.0.as_ref().and_then(|result| result.usage.0.or(result.metadata.0));
        Usage {
            input_tokens: self.prompt_tokens.0.or(in_result.map(|tokens| tokens.prompt_tokens)).unwrap_or(0),
            output_tokens: self.completion_tokens.0.or(in_result.map(|tokens| tokens.completion_tokens)).unwrap_or(0),
            ..Usage::default()
        }
    }
}

impl Variable<'_> {
    fn write(&self, draft: &mut Draft) {
        let flags = [("image", &self.is_image), ("file", &self.is_file)];
        let flagged = flags.iter().find(|(_, flag)| flag.is_set()).map_or("", |(kind, _)| kind);
        match self.kind.get().unwrap_or(flagged) {
            _ if self.id.starts_with("vscode.implicit") => draft.note(NoticeKind::HiddenContext),
            "image" => write_image(draft, &self.name, &self.picture().unwrap_or_default()),
            "file" | "directory" | "paste" => draft.attachment(self.name.trim_start_matches("file:"), &self.code),
            _ => draft.note(NoticeKind::HiddenContext),
        }
    }

    /// Bytes are stored in base64, or as an object with a member for each.
    fn picture(&self) -> Option<String> {
        let value = self.value.get()?;
        if let Ok(Encoded { base64 }) = json::parse(value) {
            return Some(base64.to_string());
        }
        let bytes = json::parse::<Members<'_, u8>>(value).ok()?.0.into_iter().map(|(_, byte)| byte);
        Some(PictureFile::from_bytes(bytes.collect())?.to_data_url())
    }
}

/// The file beside `chatSessions/` names the folder that was open.
fn project_folder(context: &Context<'_>) -> Option<String> {
    if !context.file.file.folder().ends_with("chatSessions/") {
        return None;
    }
    let settings: Value = store::sidecar(context, "../workspace.json")?;
    Some(store::path_of_address(settings["folder"].as_str().or(settings["workspace"].as_str())?))
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let session: Session<'_> = json::parse_quickly(record)?;
    let times = session.requests.iter().map(|request| request.timestamp);
    let mut draft = context.draft(Head {
        site: "github-copilot".into(),
        title: session.custom_title.get().unwrap_or(&session.computed_title).into(),
        id: Some(session.session_id.to_string()),
        project: project_folder(context).unwrap_or_default(),
        created_at: session.creation_date.0,
        updated_at: times.fold(session.last_message_date, Time::max).0,
        ..Head::default()
    });
    let mut follows_failure = false;
    for request in session.requests.iter() {
        request.write(request.json, follows_failure, &mut draft);
        follows_failure = request.has_failed();
    }
    context.emit(draft);
    Ok(())
}
