//! Writes one item: its words, and whatever else it holds under a usual name.

use super::{Item, Response, Utterance, completed, plain_text, stamp_in, wrapped_text};
use crate::readers::general::fields::{self, Fields};
use crate::readers::kit::content::{
    Annotation, Content, is_tool_traffic, tool_output, write_blocks, write_calls, write_reasoning,
};
use crate::readers::kit::images::{without_key, write_image};
use crate::readers::kit::json::{self, Extras, Label, Raw};
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Arguments, Draft, Page, Stamp, Usage, markers, wrappers};
use crate::{NoticeKind, Role};

const REASONING: [&str; 6] = ["reasoningcontent", "thinkingcontent", "reasoning", "thinking", "thoughts", "thought"];
const IMAGES: [&str; 5] = ["images", "image", "imageurl", "imagelist", "pictures"];
/// llama.cpp's page calls them `extra`.
const FILES: [&str; 3] = ["files", "attachments", "extra"];
const FILE_NAME: [&str; 3] = ["originname", "name", "filename"];
const USAGE: [&str; 4] = ["usage", "usagemetadata", "tokenusage", "timings"];
const CALLS: [&str; 2] = ["toolcalls", "functioncall"];
/// The roles under which data sets store a call, whose text is then its JSON. Other tools' roles hold results.
const CALL_ROLES: [&str; 2] = ["function_call", "tool_call"];

impl Item<'_> {
    /// A reply that `stands_apart` continues no other. `write_words` gets the JSON of what a user or an assistant said.
    pub fn write(
        &self,
        stamp: &Stamp,
        stands_apart: bool,
        draft: &mut Draft,
        mut write_words: impl FnMut(&mut Draft, Role, &str),
    ) {
        if self.is_pair() {
            draft.system_prompt(&self.fields.text(&["system", "systemprompt"]).unwrap_or_default());
        }
        // A row's answer is a reply of its own, even if the row's question is blank.
        let start = if stands_apart || self.is_pair() { Draft::separate_turn } else { Draft::turn };
        for Utterance { speaker, voice, said } in &self.turns {
            match (voice, voice.and_then(Voice::role)) {
                (_, Some(role)) => {
                    start(draft, role, stamp.clone());
                    if self.is_bare && !said.starts_with('{') {
                        write_words(draft, role, said);
                    } else if role == Role::User
                        || !(self.write_step(said, draft) || write_response(said, stamp, draft))
                    {
                        self.write_turn(role, said, draft, &mut write_words);
                    }
                }
                (Some(Voice::System), _) if said.parse::<f64>().is_ok() => draft.system_prompt(said),
                (Some(Voice::System), _) => draft.system_prompt(&plain_text(said)),
                (Some(_), _) if CALL_ROLES.iter().any(|role| role.eq_ignore_ascii_case(speaker)) => {
                    draft.turn(Role::Assistant, stamp.clone());
                    write_calls(draft, said);
                }
                (Some(_), _) => self.write_result(said, draft),
                (None, _) if speaker.is_empty() => {
                    draft.turn(Role::Assistant, stamp.clone());
                    self.write_without_role(said, draft);
                }
                (None, _) => draft.notices.add_named(NoticeKind::UnknownRole, speaker),
            }
        }
    }

    /// Of an exchange, the prompt has the uploads and the reply has the calls.
    fn write_turn(&self, role: Role, said: &str, draft: &mut Draft, words: impl FnOnce(&mut Draft, Role, &str)) {
        let (fields, is_reply, first) = (&self.fields, role == Role::Assistant, draft.messages().len());
        if is_reply {
            let unused = fields.named(&REASONING).filter(|reasoning| !reasoning.is_used());
            let mut thoughts: Vec<_> = unused.map(|reasoning| plain_text(reasoning.take())).collect();
            // Some programs store it under two names.
            thoughts.dedup();
            thoughts.iter().for_each(|thought| draft.thinking(thought));
            // OpenRouter gives it in pieces, and often whole as well.
            if let Some(pieces) = fields.take(&["reasoningdetails"]).filter(|pieces| *pieces != "[]")
                && thoughts.iter().all(String::is_empty)
            {
                write_reasoning(draft, &plain_text(pieces));
            }
        }
        if !is_reply || !self.is_pair() {
            fields.named(&IMAGES).for_each(|images| write_uploads(images.take(), true, draft));
            let files = fields.named(&FILES).filter(|files| files.name != "extra" || files.json.starts_with('['));
            files.for_each(|files| write_uploads(files.take(), false, draft));
        }
        let (said, beside) = wrapped_text(said).unwrap_or((said, Fields::default()));
        words(draft, role, said);
        write_sources(&beside, draft);
        draft.notices.add(NoticeKind::PassedOver, beside.unused_phrases());
        // A data set's row gives the material of its `instruction` apart.
        if !is_reply && fields.has(&["instruction"]) {
            draft.text(&fields.text(&["input", "context"]).unwrap_or_default());
        }
        if is_reply {
            write_sources(fields, draft);
        }
        if is_reply || !self.is_pair() {
            fields.named(&CALLS).for_each(|calls| write_calls(draft, calls.take()));
            draft.notices.add(NoticeKind::Recordings, fields.take(&["audio"]).is_some().into());
        }
        if is_reply {
            let beside_text = || fields.has(&["prompttokens", "inputtokens"]).then_some(self.json);
            let own = fields.first(&USAGE, |counts| counts.json.starts_with('{').then_some(counts.json));
            let counts = own.or_else(beside_text).or_else(|| self.details().find_map(|details| details.take(&USAGE)));
            draft.usage(counts.map(Usage::in_json).unwrap_or_default());
            draft.weigh(first, fields.value::<f64>(&["weight"]).map(|weight| u8::from(weight > 0.0)));
        }
    }

    /// Writes a string or an API's blocks. Their text goes through `write_text`.
    pub fn write_content(
        &self,
        role: Role,
        said: &str,
        draft: &mut Draft,
        mut write_text: impl FnMut(&mut Draft, &str),
    ) {
        let annotations: Vec<Annotation<'_>> = self.fields.value(&["annotations"]).unwrap_or_default();
        let mut annotations = annotations.iter();
        write_blocks(draft, "content", said, |draft, text| {
            let text = if role == Role::User { wrappers::strip(text, &mut draft.notices) } else { text };
            let text = Annotation::cite(text.into(), annotations.by_ref(), draft);
            write_text(draft, &text);
        });
    }

    /// A log may give every step the assistant's role, and say in another key that its text is no part of the answer.
    /// Tells whether this is such a step.
    fn write_step(&self, said: &str, draft: &mut Draft) -> bool {
        let fields = &self.fields;
        if !said.starts_with('"') || fields.has(&CALLS) {
            return false;
        }
        let kind = fields.named(&["kind", "type"]).find_map(|kind| fields::string(kind.json)).unwrap_or_default();
        let is_call = || match &*kind {
            "tool_use" | "tool_call" => said.starts_with("\"{"),
            // A sheet may have the tool's name in one column, and the call's JSON in the place of words.
            _ => fields.has(&["toolcall", "toolname"]) && fields::embedded(said).is_some(),
        };
        match &*kind {
            "tool_result" => self.write_result(said, draft),
            "thinking" | "reasoning" => draft.thinking(&plain_text(said)),
            // OpenAI's open models reason in this channel.
            _ if fields.text(&["channel"]).is_some_and(|channel| channel == "analysis") => {
                draft.thinking(&plain_text(said))
            }
            _ if is_call() => {
                let (id, name) = self.tool();
                draft.tool_call(&id, &name, || Arguments::text(&plain_text(said)));
            }
            _ => return false,
        }
        true
    }

    fn write_result(&self, said: &str, draft: &mut Draft) {
        let (id, name) = self.tool();
        draft.tool_result(&id, &name, || tool_output(json::parse_quickly::<Raw<'_>>(said).unwrap_or_default()).into());
    }

    /// The id of the call that it makes or answers, and the tool's name.
    fn tool(&self) -> (String, String) {
        let ids: Extras<Label<'_>> = self.fields.value(&["toolcallid", "toolcallids"]).unwrap_or_default();
        let name = self.fields.label(&["toolcall", "toolname", "tool", "name"]).unwrap_or_default();
        (ids.first().and_then(Label::get).unwrap_or("").to_owned(), name.into_owned())
    }

    /// An item of OpenAI's Responses API may have only a `type`.
    fn write_without_role(&self, said: &str, draft: &mut Draft) {
        let summary = || plain_text(self.fields.take(&["summary"]).unwrap_or(""));
        match (&*self.fields.text(&["type"]).unwrap_or_default(), self.fields.take(&["result"])) {
            ("reasoning", _) => match plain_text(said) {
                text if text.is_empty() => write_reasoning(draft, &summary()),
                text => write_reasoning(draft, &text),
            },
            ("image_generation_call", Some(image)) => write_uploads(image, true, draft),
            ("compaction" | "item_reference", _) => draft.note(NoticeKind::NotExported),
            ("" | "message", _) => draft.notices.add_named(NoticeKind::UnknownRole, ""),
            // Such an item is shaped like a block.
            (name, _) if is_tool_traffic(name) => write_blocks(draft, name, self.json, Draft::text),
            (name, _) => draft.unknown(name),
        }
    }
}

/// Writes a reply that is an API's whole response, also one inside a string. Tells whether it is one.
pub(crate) fn write_response(said: &str, stamp: &Stamp, draft: &mut Draft) -> bool {
    let embedded = fields::embedded(said);
    let json = embedded.as_deref().unwrap_or(said);
    let Some(fields) = Fields::parse(json) else { return false };
    let is_from_model = Response::is_from_model(&fields);
    if embedded.is_some() && !is_from_model {
        return false;
    }
    let is_message = is_from_model && (fields.has(&["role"]) || (fields.has(&["done"]) && fields.has(&["response"])));
    let itself = || is_message.then(|| Response { messages: vec![json], other_choices: 0 });
    let Some(Response { messages, other_choices }) = Response::of(&fields).or_else(itself) else { return false };
    let stamp = completed(stamp.clone(), &stamp_in(&fields));
    for message in messages.into_iter().map(Item::of_response) {
        message.write(&stamp, false, draft, |draft, role, said| message.write_content(role, said, draft, Draft::text));
        draft.notices.add(NoticeKind::PassedOver, message.fields.unused_prose());
    }
    draft.notices.add(NoticeKind::OtherBranches, other_choices);
    if !is_message {
        draft.usage(fields.take(&USAGE).map(Usage::in_json).unwrap_or_default());
        draft.notices.add(NoticeKind::PassedOver, fields.unused_prose());
    }
    true
}

fn write_sources(fields: &Fields<'_>, draft: &mut Draft) {
    if let Some(pages) = fields.value::<Extras<Page<'_>>>(&["sources", "citations"]) {
        markers::append(draft, pages.iter().map(Page::citation));
    }
}

/// One upload, a list of them, or an object that has each under its kind.
fn write_uploads(json: &str, are_images: bool, draft: &mut Draft) {
    let by_kind = || {
        let kinds = Fields::parse(json).filter(|kinds| kinds.iter().all(|kind| kind.json.starts_with('{')))?;
        let is_named = |upload: &&str| Fields::parse(upload).is_some_and(|upload| upload.has(&FILE_NAME));
        let (named, others): (Vec<_>, Vec<_>) = kinds.iter().map(|kind| kind.json).partition(is_named);
        draft.notices.add(NoticeKind::PassedOver, others.len());
        Some(named)
    };
    let uploads = fields::elements(json).or_else(by_kind).unwrap_or_else(|| vec![json]);
    for upload in uploads.into_iter().filter(|upload| upload.starts_with(['"', '{'])) {
        match (Fields::parse(upload), fields::string(upload)) {
            (Some(described), _) => write_described(&described, upload, are_images, draft),
            (_, Some(pointer)) if are_images => write_image(draft, "", without_key(&pointer)),
            (_, Some(name)) => draft.attachment(without_key(&name), ""),
            (None, None) => {}
        }
    }
}

/// An upload as an object, with its name and its address or text. An image may be a block of an API.
fn write_described(upload: &Fields<'_>, json: &str, is_image: bool, draft: &mut Draft) {
    let name = upload.text(&FILE_NAME).unwrap_or_default();
    let media_type = upload.text(&["type", "mimetype", "filetype"]).unwrap_or_default().to_lowercase();
    if is_image || media_type.starts_with("image") {
        let in_block = || Some(json::parse::<Content<'_>>(json).ok()?.pointers().next()?.into_owned().into());
        let pointer = upload.text(&["base64url", "url", "path"]).or_else(in_block).unwrap_or_default();
        write_image(draft, &name, without_key(&pointer));
    } else {
        draft.attachment(&name, &upload.take(&["content", "text"]).map(plain_text).unwrap_or_default());
    }
}
