//! What holds messages: a request, a response, a line of a batch, a row of a data set, or a bare list.

use super::LIST_KEYS;
use super::list::write_list;
use crate::readers::general::fields::{Fields, elements};
use crate::readers::general::item::{Item, Response};
use crate::readers::general::{names, shape};
use crate::readers::kit::content::Content;
use crate::readers::kit::json::Raw;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Context, Draft, Head, Stamp, Usage, json};
use crate::{Error, ErrorKind, NoticeKind, Role};

// Keys are in their plain form, without capitals or `_`.

/// Keys under which a log or a batch keeps a body, requests first.
const BODY_KEYS: [&str; 6] = ["request", "params", "body", "response", "result", "message"];
const BODY_DEPTH: usize = 2;
/// Keys under which a log or a data set keeps the reply to its messages, as text.
const REPLY_KEYS: [&str; 5] = ["response", "completion", "output", "reply", "chosen"];
/// What a request tells the API, which is nobody's words.
const OPTION_KEYS: [&str; 6] = ["tools", "functions", "toolchoice", "responseformat", "text", "outputtext"];

/// Rows have any columns, so a member is parsed only when it is wanted, and is absent if it has another type.
struct Body<'a> {
    json: &'a str,
    fields: Fields<'a>,
}

impl<'a> Body<'a> {
    fn content(&self, keys: &[&str]) -> Content<'a> {
        self.fields.value(keys).unwrap_or_default()
    }

    /// The first unused member of this name that opens with this bracket.
    fn nested(&self, key: &str, bracket: char) -> Option<&'a str> {
        self.fields
            .named(&[key])
            .find(|field| !field.is_used() && field.json.starts_with(bracket))
            .map(|field| field.take())
    }

    /// The first list that has messages, or else an empty one.
    fn list(&self) -> Option<Vec<&'a str>> {
        let mut lists = LIST_KEYS.iter().filter_map(|key| elements(self.nested(key, '[')?)).peekable();
        lists.peek()?;
        Some(lists.find(|list| !list.is_empty()).unwrap_or_default())
    }

    /// The reply of a response, or the preferred one of a row that compares two.
    fn reply(&self, draft: &mut Draft) -> Option<Vec<&'a str>> {
        if let Some(Response { messages, other_choices }) = Response::of(&self.fields) {
            draft.notices.add(NoticeKind::OtherBranches, other_choices);
            return Some(messages);
        }
        draft.notices.add(NoticeKind::OtherBranches, self.fields.take(&["rejected"]).is_some().into());
        let message = if self.is_message() { Some(self.json) } else { self.nested("chosen", '{') };
        let items = |list| elements(list).filter(|items| items.iter().all(|item| item.starts_with('{')));
        message.map(|message| vec![message]).or_else(|| self.fields.first(&["output"], |output| items(output.json)))
    }

    fn is_message(&self) -> bool {
        self.fields.has(&["role"]) && self.fields.has(&["content"])
    }

    /// The tools that it offers, as a JSON list. Data sets often put that into a string.
    fn tools(&self) -> Option<String> {
        let json = self.fields.take(&["tools", "functions"])?;
        let json = json::parse::<String>(json).unwrap_or_else(|_| json.to_owned());
        let tools: Vec<serde_json::Map<_, _>> = serde_json::from_str(&json).ok()?;
        // A line break can only stand between two values, and would end a line of JSONL.
        (!tools.is_empty()).then(|| json.lines().map(str::trim).collect())
    }

    /// Adds what the head still lacks.
    fn describe(&self, head: &mut Head) {
        let text = |keys: &[&str]| self.fields.text(keys).map(String::from);
        head.id = head.id.take().or_else(|| text(&["id", "conversationid", "customid", "sessionid", "chatid"]));
        if head.title.is_empty() {
            head.title = text(&names::TITLE).or_else(|| text(&["name"])).unwrap_or_default();
        }
    }
}

/// Writes a body and the bodies in it. Tells whether any had a place for messages.
fn write_body(json: &str, draft: &mut Draft, depth: usize) -> Result<bool, Error> {
    let Some(fields) = Fields::parse(json) else {
        return json::parse::<json::Members<'_, Raw<'_>>>(json).map(|_| false);
    };
    let body = Body { json, fields };
    let time = body.fields.time(&["createdat", "created", "timestamp"]);
    let model = body.fields.text(&["model"]).map(String::from);
    body.describe(&mut draft.head);
    draft.head.created_at = draft.head.created_at.or(time);
    draft.tools = draft.tools.take().or_else(|| body.tools());
    let instructions = body.content(&["system", "instructions", "systemprompt"]);
    // A response repeats the instructions of its request.
    if depth == 0 || !body.fields.has(&["output"]) {
        draft.system_prompt(&instructions.plain());
    }

    let list = body.list();
    // Beside a request, a `prompt` may be the name of a template.
    let prompt_keys: &[&str] = if depth == 0 { &["input"] } else { &["input", "prompt"] };
    let prompt = if list.is_none() { body.fields.text(prompt_keys) } else { None };
    if let Some(prompt) = &prompt {
        draft.turn(Role::User, Stamp::default());
        draft.text(prompt);
    }
    let stamp = Stamp { created_at: None, model };
    let messages = list.iter().flatten().map(|json| Item::of_api(json)).collect();
    write_list(messages, &body.content(&["images", "image"]), &stamp, draft);

    let reply = body.reply(draft);
    let stamp = Stamp { created_at: time, ..stamp };
    let messages = reply.iter().flatten().map(|json| Item::of_response(json)).collect();
    write_list(messages, &Content::default(), &stamp, draft);
    let is_prompt = |json: &&str| Item::of_api(json).has(Voice::User);
    if reply.is_none()
        && body.fields.has(&REPLY_KEYS)
        && list.iter().flatten().last().is_some_and(is_prompt)
        && let Some(text) = body.fields.text(&REPLY_KEYS)
    {
        draft.identify("");
        draft.turn(Role::Assistant, stamp);
        draft.text(&text);
    }

    let mut found = list.is_some() || prompt.is_some() || reply.is_some();
    if depth < BODY_DEPTH {
        for inner in BODY_KEYS.iter().filter_map(|key| body.nested(key, '{')) {
            found |= write_body(inner, draft, depth + 1)?;
        }
    }
    if !body.is_message() {
        draft.usage(body.fields.take(&["usage", "usagemetadata"]).map(Usage::in_json).unwrap_or_default());
        body.fields.named(&OPTION_KEYS).for_each(|option| option.mark_used());
        draft.notices.add(NoticeKind::PassedOver, body.fields.unused_prose());
    }
    Ok(found)
}

/// Reads a record that is a conversation.
pub(super) fn read_body(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut draft = context.draft(Head::default());
    if !write_body(record.trim_start(), &mut draft, 0)? {
        return Err(Error::from(ErrorKind::Damaged).because("it has no list of messages"));
    }
    context.emit(draft);
    Ok(())
}

/// Reads an array of messages, or a message a line. A list among them is a conversation of its own.
pub(super) fn read_messages(records: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut lists = vec![Vec::new()];
    for record in json::parse_each::<Raw<'_>>(records, context) {
        match elements(record.json()) {
            Some(messages) => lists.push(messages),
            None => lists[0].push(record.json()),
        }
    }
    for messages in lists {
        if shape::are_of_several_people(&messages) {
            shape::read_unsorted(&messages, context)?;
            continue;
        }
        let mut draft = context.draft(Head::default());
        write_list(
            messages.into_iter().map(Item::of_api).collect(),
            &Content::default(),
            &Stamp::default(),
            &mut draft,
        );
        context.emit(draft);
    }
    Ok(())
}
