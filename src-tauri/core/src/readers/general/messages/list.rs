//! A list of messages, with the images that its row keeps apart.

use std::collections::HashSet;

use super::message::Message;
use super::scraped;
use crate::readers::general::{names, strangers};
use crate::readers::kit::content::Content;
use crate::readers::kit::images::write_image;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Draft, Stamp};
use crate::{NoticeKind, Role};

/// Where a data set's text takes the next of the row's images.
const IMAGE_PLACEHOLDER: &str = "<image>";
/// APIs name their roles, so it takes two exchanges to show that an unknown name is one side of the chat.
const LEAST_MESSAGES_WITH_STRANGER: usize = 4;

/// Images for which the text has no placeholder belong to the first prompt.
pub(super) fn write_list(messages: &[Message<'_>], images: &Content<'_>, stamp: &Stamp, draft: &mut Draft) {
    let mut images: Vec<_> = images.pointers().collect();
    let texts = messages.iter().flat_map(|message| message.content().texts());
    let is_scraped = texts.clone().any(|text| scraped::is_scraped(&text));
    let places = texts.map(|text| text.matches(IMAGE_PLACEHOLDER).count());
    let mut unplaced = if images.is_empty() { Vec::new() } else { images.split_off(images.len().min(places.sum())) };
    let mut images = images.into_iter();
    let (mut ids, mut follows_empty_prompt) = (HashSet::new(), false);
    for (message, voice) in messages.iter().zip(voices(messages, draft)) {
        draft.identify(message.id.get().filter(|id| ids.insert(*id)).unwrap_or(""));
        let before = draft.mark();
        message.write(voice, stamp, follows_empty_prompt, draft, |draft, role, text| {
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
        follows_empty_prompt = voice == Some(Voice::User) && draft.is_silent_since(before);
    }
}

fn voices(messages: &[Message<'_>], draft: &mut Draft) -> Vec<Option<Voice>> {
    let speakers = messages.iter().map(Message::speaker);
    let speakers: Vec<_> = speakers.map(|name| (name, names::speaker(name).map(|(voice, _)| voice))).collect();
    let stranger = if messages.len() >= LEAST_MESSAGES_WITH_STRANGER { strangers::voice(&speakers) } else { None };
    draft.notices.add(NoticeKind::UnclearSpeaker, stranger.is_some().into());
    speakers.into_iter().map(|(name, voice)| if name.is_empty() { voice } else { voice.or(stranger) }).collect()
}
