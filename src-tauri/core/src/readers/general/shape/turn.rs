//! Writes one item: its words, and whatever else it holds under a usual name.

use serde_json::value::RawValue;

use super::item::{self, Item, Utterance};
use super::parts;
use super::write::Lookup;
use crate::readers::general::fields::{self, Fields};
use crate::readers::general::names;
use crate::readers::kit::content::{Content, tool_output, write_blocks, write_calls};
use crate::readers::kit::images::{without_key, write_image};
use crate::readers::kit::json::{self, Extras};
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Arguments, Draft, Page, Stamp, Usage, markers};
use crate::{NoticeKind, Role, Timestamp};

const REASONING: [&str; 6] = ["reasoningcontent", "thinkingcontent", "reasoning", "thinking", "thoughts", "thought"];
const IMAGES: [&str; 5] = ["images", "image", "imageurl", "imagelist", "pictures"];
/// llama.cpp's page calls them `extra`.
const FILES: [&str; 3] = ["files", "attachments", "extra"];
const USAGE: [&str; 4] = ["usage", "usagemetadata", "tokenusage", "timings"];

pub(super) struct Speech<'s, 'a> {
    pub item: &'s Item<'a>,
    pub time: Option<Timestamp>,
    /// The conversation's model.
    pub model: Option<&'s str>,
    pub lookup: Lookup<'s>,
}

impl Speech<'_, '_> {
    pub fn write(&self, draft: &mut Draft) {
        let Item { fields, turns, .. } = self.item;
        if self.item.is_pair() {
            draft.system_prompt(&fields.text(&["system", "systemprompt"]).unwrap_or_default());
        }
        for turn in turns {
            match turn.voice {
                Some(Voice::User) => self.write_prompt(turn, draft),
                Some(Voice::Assistant) => self.write_reply(turn, draft),
                Some(Voice::System) => draft.system_prompt(&plain_text(&turn.said)),
                Some(Voice::Tool) => {
                    let (id, name) = (fields.label(&["toolcallid"]), fields.label(&["name", "toolname"]));
                    let output = || tool_output(json::parse::<&RawValue>(&turn.said).ok()).into();
                    draft.tool_result(&id.unwrap_or_default(), &name.unwrap_or_default(), output);
                }
                None => draft.notices.add_named(NoticeKind::UnknownRole, &turn.speaker),
            }
        }
        let has_failed =
            fields.take(&["error", "iserror"]).is_some_and(|error| !["false", "\"\"", "0"].contains(&error));
        draft.notices.add(NoticeKind::ServiceMessages, has_failed.into());
        // A message whose text has a name that nobody uses must not vanish, however short that text is.
        let lacks_text = turns.iter().all(|turn| turn.said == "null");
        let may_be_text = lacks_text && fields.iter().any(|field| !field.is_used() && field.json.contains('"'));
        draft.notices.add(NoticeKind::PassedOver, fields.unused_prose().max(may_be_text.into()));
    }

    fn write_prompt(&self, turn: &Utterance<'_>, draft: &mut Draft) {
        draft.turn(Role::User, Stamp::new(self.time, None));
        self.write_uploads(draft);
        self.write_words(turn, draft);
        // A data set's row gives the material of its `instruction` apart.
        if self.item.fields.has(&["instruction"]) {
            draft.text(&self.item.fields.text(&["input", "context"]).unwrap_or_default());
        }
    }

    fn write_reply(&self, turn: &Utterance<'_>, draft: &mut Draft) {
        let fields = &self.item.fields;
        let character = fields.label(&["characterid"]).and_then(|id| self.lookup.fields(&id));
        let model = fields.label(&names::MODEL).or_else(|| character?.label(&names::MODEL));
        // A row's answer is a reply of its own, even if the row's question is blank.
        let start = if self.item.is_pair() { Draft::separate_turn } else { Draft::turn };
        start(draft, Role::Assistant, Stamp::new(self.time, model.as_deref().or(self.model)));
        let mut thoughts: Vec<_> = fields.named(&REASONING).map(|reasoning| plain_text(reasoning.take())).collect();
        // Some programs store it under two names.
        thoughts.dedup();
        thoughts.iter().for_each(|thought| draft.thinking(thought));
        if !self.item.is_pair() {
            self.write_uploads(draft);
        }
        if self.lookup.app.is_some_and(|app| app.missing_reply == Some(&turn.said)) {
            return draft.note(NoticeKind::NotExported);
        }
        // A sheet may have the tool's name in one column, and the call's JSON in the place of words.
        let arguments = fields::embedded(&turn.said);
        match arguments.and_then(|call| Some((fields.text(&["toolcall", "toolname"])?, call))) {
            Some((tool, call)) => draft.tool_call("", &tool, || Arguments::raw(json::parse(&call).ok())),
            None => self.write_words(turn, draft),
        }
        write_sources(fields, draft);
        // Outside an app, `tools` lists those that the model may call.
        let calls = fields.take(&["toolcalls"]).or_else(|| self.lookup.app.and_then(|_| fields.take(&["tools"])));
        calls.into_iter().for_each(|calls| write_calls(draft, calls));
        // LobeChat has the counts among a message's other data.
        let in_metadata = || self.lookup.app.and_then(|_| Fields::parse(self.item.json)?.take(&["metadata"]));
        let beside_text = || fields.has(&["prompttokens", "inputtokens"]).then_some(self.item.json);
        draft.usage(
            fields.take(&USAGE).or_else(in_metadata).or_else(beside_text).map(Usage::in_json).unwrap_or_default(),
        );
    }

    fn write_words(&self, turn: &Utterance<'_>, draft: &mut Draft) {
        // OpenRouter keeps a message's words in `items`.
        let items = self.lookup.app.and_then(|_| self.item.fields.take(&["items"])).filter(|items| *items != "[]");
        let said = items.unwrap_or(&turn.said);
        let (said, beside) = item::wrapped_text(said).unwrap_or((said, Fields::default()));
        match self.lookup.app.and_then(|_| fields::elements(said)) {
            Some(list) => parts::write(&list, self.lookup, draft),
            None => write_value(said, if turn.voice == Some(Voice::User) { Draft::prompt } else { Draft::text }, draft),
        }
        write_sources(&beside, draft);
        draft.notices.add(NoticeKind::PassedOver, beside.unused_prose());
    }

    fn write_uploads(&self, draft: &mut Draft) {
        for (keys, are_images) in [(&IMAGES[..], true), (&FILES[..], false)] {
            for list in self.item.fields.named(keys).map(|field| field.take()) {
                let uploads = fields::elements(list).unwrap_or_else(|| vec![list]);
                uploads.into_iter().for_each(|upload| write_upload(upload, are_images, draft));
            }
        }
    }
}

/// A reply that a model gave as JSON stays JSON.
fn write_value(json: &str, write_text: fn(&mut Draft, &str), draft: &mut Draft) {
    let is_data = |json: &&str| Fields::parse(json).is_some_and(|fields| !fields.has(&BLOCK_KEYS));
    if fields::elements(json).unwrap_or_else(|| vec![json]).iter().any(is_data) {
        return draft.code("json", json);
    }
    write_blocks(draft, "content", json, write_text);
}

/// A block of an API has one of these.
const BLOCK_KEYS: [&str; 6] = ["type", "text", "inlinedata", "filedata", "functioncall", "functionresponse"];

pub(super) fn plain_text(json: &str) -> String {
    let json = item::wrapped_text(json).map_or(json, |(text, _)| text);
    let words = json.starts_with(['"', '[', '{']).then(|| json::parse::<Content<'_>>(json).ok()).flatten();
    words.map(|content| content.plain().into_owned()).unwrap_or_default()
}

fn write_sources(fields: &Fields<'_>, draft: &mut Draft) {
    let Some(sources) = fields.take(&["sources", "citations"]) else { return };
    let pages: Extras<Page<'_>> = json::parse(sources).unwrap_or_default();
    markers::append(draft, pages.iter().map(Page::citation));
}

/// A name or an address, or an object with those and the upload's text.
fn write_upload(json: &str, is_image: bool, draft: &mut Draft) {
    let Some(upload) = Fields::parse(json) else {
        return match fields::string(json) {
            Some(pointer) if is_image => write_image(draft, "", without_key(&pointer)),
            Some(name) => draft.attachment(without_key(&name), ""),
            None => {}
        };
    };
    let name = upload.text(&["originname", "name", "filename"]).unwrap_or_default();
    let media_type = upload.text(&["type", "mimetype", "filetype"]).unwrap_or_default().to_lowercase();
    if is_image || media_type.starts_with("image") {
        write_image(draft, &name, without_key(&upload.text(&["base64url", "url", "path"]).unwrap_or_default()));
    } else {
        draft.attachment(&name, &upload.take(&["content", "text"]).map(plain_text).unwrap_or_default());
    }
}
