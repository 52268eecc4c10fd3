//! What holds messages: a request, a response, a line of a batch, a row of a data set, or a bare list.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::LIST_KEYS;
use super::message::Message;
use crate::readers::kit::content::Content;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Members, Text};
use crate::readers::kit::{Context, Draft, Stamp, Time};
use crate::{Error, ErrorKind, NoticeKind, Role};

/// Keys under which a log or a batch keeps a body, requests first.
const BODY_KEYS: [&str; 6] = ["request", "params", "body", "response", "result", "message"];
const BODY_DEPTH: usize = 2;

/// Where a data set's text takes the next of the row's images.
const IMAGE_PLACEHOLDER: &str = "<image>";

/// What some lists of a format hold in the place of Markdown. One reply that uses it tells for its whole list.
pub(crate) struct Markup {
    pub is_used_in: fn(&str) -> bool,
    pub to_markdown: fn(Role, &str) -> Cow<'_, str>,
}

/// Rows have any columns, so a member is parsed only when it is wanted, and is absent if it has another type.
#[derive(Deserialize)]
struct Body<'a>(#[serde(borrow)] Members<'a, &'a RawValue>);

#[derive(Deserialize)]
struct Choice<'a> {
    #[serde(borrow)]
    message: Message<'a>,
}

impl<'a> Body<'a> {
    fn raw(&self, key: &str) -> Option<&'a str> {
        self.0.0.iter().find(|(name, _)| &**name == key).map(|(_, value)| value.get()).filter(|json| *json != "null")
    }

    fn get<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        json::parse(self.raw(key)?).ok()
    }

    fn text(&self, key: &str) -> Option<String> {
        self.get::<Text<'_>>(key)?.get().map(str::to_owned)
    }

    /// A member that opens with this bracket. It holds messages, so a fault in it is an error.
    fn nested<T: Deserialize<'a>>(&self, key: &str, bracket: char) -> Result<Option<T>, Error> {
        self.raw(key).filter(|json| json.starts_with(bracket)).map(json::parse).transpose()
    }

    fn list(&self) -> Result<Option<Vec<Message<'a>>>, Error> {
        let mut list: Option<Vec<_>> = None;
        for key in LIST_KEYS {
            if list.as_ref().is_none_or(Vec::is_empty) {
                list = self.nested(key, '[')?.or(list);
            }
        }
        Ok(list)
    }

    /// The reply of a response, or the preferred one of a row that compares two.
    fn reply(&self, json: &'a str, draft: &mut Draft) -> Result<Option<Vec<Message<'a>>>, Error> {
        if let Ok(Some(choices)) = self.nested::<Vec<Choice<'_>>>("choices", '[') {
            draft.notices.add(NoticeKind::OtherBranches, choices.len().saturating_sub(1));
            return Ok(Some(choices.into_iter().take(1).map(|choice| choice.message).collect()));
        }
        draft.notices.add(NoticeKind::OtherBranches, usize::from(self.raw("rejected").is_some()));
        let is_message = self.raw("role").is_some() && self.raw("content").is_some();
        let message = if is_message { Some(json::parse(json)?) } else { self.nested("chosen", '{')? };
        Ok(message.map(|message| vec![message]).or_else(|| self.get("output")))
    }
}

/// Writes a body and the bodies in it. Tells whether any had a place for messages.
fn write_body(json: &str, draft: &mut Draft, markup: Option<&Markup>, depth: usize) -> Result<bool, Error> {
    let body: Body<'_> = json::parse(json)?;
    let time = ["created_at", "created", "timestamp"].iter().find_map(|key| body.get::<Time>(key)?.0);
    let model = body.text("model");
    let head = &mut draft.head;
    head.id = head.id.take().or_else(|| ["id", "conversation_id", "custom_id"].iter().find_map(|key| body.text(key)));
    head.created_at = head.created_at.or(time);
    if head.title.is_empty() {
        head.title = body.text("title").unwrap_or_default();
    }
    let instructions = ["system", "instructions"].iter().filter_map(|key| body.get::<Content<'_>>(key));
    draft.notices.add(NoticeKind::SystemMessages, instructions.filter(|text| !text.is_empty()).count());

    let list = body.list()?;
    let prompt = body.text("input").filter(|_| list.is_none());
    if let Some(prompt) = &prompt {
        draft.turn(Role::User, Stamp::default());
        draft.text(prompt);
    }
    let images: Content<'_> = body.get("images").or_else(|| body.get("image")).unwrap_or_default();
    let stamp = Stamp { created_at: None, model };
    write_list(list.as_deref().unwrap_or(&[]), &images, &stamp, draft, markup);
    let reply = body.reply(json, draft)?;
    let stamp = Stamp { created_at: time, ..stamp };
    write_list(reply.as_deref().unwrap_or(&[]), &Content::default(), &stamp, draft, markup);

    let mut found = list.is_some() || prompt.is_some() || reply.is_some();
    for inner in BODY_KEYS.iter().filter_map(|key| body.raw(key)) {
        if inner.starts_with('{') && depth < BODY_DEPTH {
            found |= write_body(inner, draft, markup, depth + 1)?;
        }
    }
    Ok(found)
}

/// Images for which the text has no placeholder belong to the first prompt.
fn write_list(
    messages: &[Message<'_>],
    images: &Content<'_>,
    stamp: &Stamp,
    draft: &mut Draft,
    markup: Option<&Markup>,
) {
    let mut images: Vec<_> = images.pointers().collect();
    let texts = messages.iter().flat_map(|message| message.content().texts());
    let markup = markup.filter(|markup| texts.clone().any(|text| (markup.is_used_in)(&text)));
    let places = texts.map(|text| text.matches(IMAGE_PLACEHOLDER).count());
    let mut unplaced = if images.is_empty() { Vec::new() } else { images.split_off(images.len().min(places.sum())) };
    let mut images = images.into_iter();
    for message in messages {
        message.write(draft, stamp, |draft, role, text| {
            let text = markup.map_or(text.into(), |markup| (markup.to_markdown)(role, text));
            if role == Role::User {
                unplaced.drain(..).for_each(|image| write_image(draft, "", &image));
            }
            let mut rest = &*text;
            while let Some((before, after)) = rest.split_once(IMAGE_PLACEHOLDER)
                && let Some(image) = images.next()
            {
                draft.text(before);
                write_image(draft, "", &image);
                rest = after.trim_start_matches(' ');
            }
            draft.text(rest);
        });
    }
}

/// Reads a record that is a conversation.
pub(crate) fn read_body(record: &str, context: &mut Context<'_>, markup: Option<&Markup>) -> Result<(), Error> {
    let mut draft = Draft::default();
    if !write_body(record, &mut draft, markup, 0)? {
        return Err(Error::from(ErrorKind::Damaged).because("it has no list of messages"));
    }
    context.emit(draft);
    Ok(())
}

/// Reads an array of messages, or a message a line.
pub(crate) fn read_messages(records: &str, context: &mut Context<'_>, markup: Option<&Markup>) -> Result<(), Error> {
    let mut draft = Draft::default();
    write_list(&json::parse_each(records, context), &Content::default(), &Stamp::default(), &mut draft, markup);
    context.emit(draft);
    Ok(())
}
