//! A list of messages, with the images that its row keeps apart.

use std::collections::HashSet;

use super::scraped;
use crate::readers::general::item::{self, Item, plain_text};
use crate::readers::general::strangers;
use crate::readers::kit::content::Content;
use crate::readers::kit::images::write_image;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Draft, Stamp};
use crate::{Error, ErrorKind, NoticeKind, Role, Timestamp};

/// Where a data set's text takes the next of the row's images.
const IMAGE_PLACEHOLDER: &str = "<image>";
/// APIs name their roles, so it takes two exchanges to show that an unknown name is one side of the chat.
const LEAST_MESSAGES_WITH_STRANGER: usize = 4;

/// Images for which the text has no placeholder belong to the first prompt.
pub(super) fn write_list(mut messages: Vec<Item<'_>>, images: &Content<'_>, stamp: &Stamp, draft: &mut Draft) {
    if messages.len() >= LEAST_MESSAGES_WITH_STRANGER && strangers::place(&mut messages) {
        draft.note(NoticeKind::UnclearSpeaker);
    }
    let mut images: Vec<_> = images.pointers().collect();
    let texts = messages.iter().map(|message| &*message.turns[0].said);
    let is_scraped = texts.clone().any(scraped::is_scraped);
    let places = texts.map(|said| plain_text(said).matches(IMAGE_PLACEHOLDER).count());
    let mut unplaced = if images.is_empty() { Vec::new() } else { images.split_off(images.len().min(places.sum())) };
    let mut images = images.into_iter();
    let (mut ids, mut follows_empty_prompt) = (HashSet::new(), false);
    for message in &messages {
        draft.identify(&message.fields.text(&["id"]).filter(|id| ids.insert(id.clone())).unwrap_or_default());
        let before = draft.mark();
        write(message, stamp, follows_empty_prompt, draft, |draft, role, text| {
            let text = if is_scraped { scraped::to_markdown(role, text, &mut draft.notices) } else { text.into() };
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
        draft.notices.add(NoticeKind::PassedOver, message.fields.unused_prose());
        follows_empty_prompt = message.has(Voice::User) && draft.is_silent_since(before);
    }
}

/// Adds a message in an API's shape to a chat of any format. The time and the model are for one that has none.
pub(crate) fn write_message(
    json: &str,
    time: Option<Timestamp>,
    model: Option<&str>,
    draft: &mut Draft,
) -> Result<(), Error> {
    if !json.starts_with('{') {
        return Err(Error::from(ErrorKind::Damaged).because("a message is no object"));
    }
    write(&Item::of_api(json), &Stamp::new(time, model), false, draft, |draft, _, text| draft.text(text));
    Ok(())
}

/// The stamp of the `body` that holds the message stands in for what the message does not say.
fn write(
    message: &Item<'_>,
    body: &Stamp,
    stands_apart: bool,
    draft: &mut Draft,
    mut write_text: impl FnMut(&mut Draft, Role, &str),
) {
    let stamp = item::completed(message.stamp(), body);
    // JSON lets a key come twice.
    let doubled = message.fields.named(&["content"]).skip(1).inspect(|field| field.mark_used());
    draft.notices.add(NoticeKind::PassedOver, doubled.count());
    draft.or_unknown("message", message.json, |draft| {
        message.write(&stamp, stands_apart, draft, |draft, role, said| {
            message.write_content(role, said, draft, |draft, text| write_text(draft, role, text));
        });
    });
}
