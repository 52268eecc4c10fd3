//! Gemini's part of Google Takeout: `MyActivity.json` or `MyActivity.html`, a list of activities, newest first.

mod activity;
mod cells;
mod dates;

use foldhash::{HashMap, HashMapExt};
use serde::Deserialize;

use self::activity::{Activity, Subtitle};
use crate::html;
use crate::readers::kit::json::{self, List, Loose, Text};
use crate::readers::kit::{Context, Head, Log, Outline, Time};
use crate::readers::sites;
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "gemini-takeout",
    name: "Gemini Takeout",
    family: Family::Service,
    forms: &[
        Form::Log { rank: Rank::Exact, claims, read },
        Form::Text { rank: Rank::Exact, claims: cells::is_activity_page, read: cells::read },
    ],
};

const SITE: &str = "google-gemini";

/// The product's name is translated around this word.
fn is_gemini(product: &str) -> bool {
    product.contains("Gemini") || product == "Bard"
}

/// Other products' records may have an app's or a site's name as their `header`, so `products` decides.
fn claims(record: &Outline<'_>) -> bool {
    let product = if record["products"][0].is_string() { &record["products"][0] } else { &record["header"] };
    is_gemini(product.text()) && record["title"].is_string() && record["time"].is_string()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    #[serde(borrow)]
    title: Text<'a>,
    #[serde(default)]
    time: Time,
    #[serde(default)]
    products: Loose<Vec<Text<'a>>>,
    #[serde(default)]
    title_url: Loose<Text<'a>>,
    #[serde(default)]
    details: Loose<Vec<Link<'a>>>,
    #[serde(default)]
    subtitles: List<Link<'a>>,
    #[serde(default)]
    safe_html_item: List<Answer<'a>>,
    #[serde(default)]
    attached_files: Loose<Vec<Text<'a>>>,
    #[serde(default)]
    image_file: Loose<Text<'a>>,
}

#[derive(Deserialize)]
struct Link<'a> {
    #[serde(borrow, default)]
    name: Text<'a>,
    #[serde(default)]
    url: Text<'a>,
}

#[derive(Deserialize)]
struct Answer<'a> {
    #[serde(borrow)]
    html: Text<'a>,
}

impl Record<'_> {
    /// `None` for another product's record.
    fn into_activity(self) -> Option<Activity> {
        if self.products.0.iter().flatten().next().is_some_and(|product| !is_gemini(product)) {
            return None;
        }
        let owned = |text: Text<'_>| text.0.into_owned();
        let details = self.details.0.into_iter().flatten().map(|detail| detail.url);
        let subtitle = |link: Link<'_>| Subtitle { text: owned(link.name), file: owned(link.url) };
        let answers = self.safe_html_item.0;
        let is_unshown = |file: &Text<'_>| !answers.iter().any(|answer| answer.html.contains(&**file));
        let files = self.attached_files.0.into_iter().flatten().chain(self.image_file.0);
        Some(Activity {
            title: owned(self.title),
            time: self.time.0,
            links: details.chain(self.title_url.0).map(owned).collect(),
            subtitles: self.subtitles.0.into_iter().map(subtitle).collect(),
            drafts: answers.iter().map(|answer| Ok(activity::convert(html::parse(&answer.html)?.root()))).collect(),
            files: files.filter(is_unshown).map(owned).collect(),
        })
    }
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut activities = Vec::new();
    log.each(context, |record, _| {
        activities.push(json::parse_quickly::<Record<'_>>(record)?.into_activity());
        Ok(())
    });
    emit(&activities, context);
    Ok(())
}

/// Groups by link alone: nearness in time proves nothing. An exchange from before a chat branched has several
/// links, and is a part of each. `None` stands for another product's record.
fn emit(activities: &[Option<Activity>], context: &mut Context<'_>) {
    let mut chats: Vec<(Head, Vec<&Activity>)> = Vec::new();
    let (mut by_id, mut id_in) = (HashMap::new(), HashMap::new());
    for activity in activities {
        let Some(activity) = activity.as_ref().filter(|activity| activity.is_chat()) else {
            context.notices.add(NoticeKind::OtherActivity, 1);
            continue;
        };
        let head = Head { site: SITE.to_owned(), ..Head::default() };
        let ids =
            activity.links.iter().filter_map(|url| Some((url, (*id_in.entry(url).or_insert_with(|| chat_id(url)))?)));
        let mut links = ids.peekable();
        if links.peek().is_none() {
            chats.push((head.clone(), vec![activity]));
        }
        for (url, id) in links {
            let at = *by_id.entry(id).or_insert_with(|| {
                let project = gem_id(url).unwrap_or("").to_owned();
                chats.push((Head { url: url.clone(), id: Some(id.to_owned()), project, ..head.clone() }, Vec::new()));
                chats.len() - 1
            });
            if !chats[at].1.last().is_some_and(|last| std::ptr::eq(*last, activity)) {
                chats[at].1.push(activity);
            }
        }
    }
    for (head, mut exchanges) in chats {
        exchanges.reverse();
        if exchanges.iter().all(|exchange| exchange.time.is_some()) {
            exchanges.sort_by_key(|exchange| exchange.time);
        }
        emit_chat(&head, &exchanges, context);
    }
}

/// The id in `https://gemini.google.com/app/ID`, or in a Gem's `…/gem/GEM/ID`.
fn chat_id(url: &str) -> Option<&str> {
    if sites::of_url(url)?.id != SITE {
        return None;
    }
    let (path, id) = url.split(['?', '#']).next()?.trim_end_matches('/').rsplit_once('/')?;
    (path.contains("/app") || path.contains("/gem/")).then_some(id)
}

/// A Gem is a custom assistant. The export does not name it.
fn gem_id(url: &str) -> Option<&str> {
    Some(url.split_once("/gem/")?.1.split_once('/')?.0)
}

/// Nothing marks the draft that was chosen, so the chat runs through the first, and the others are branches.
fn emit_chat(head: &Head, exchanges: &[&Activity], context: &mut Context<'_>) {
    let drafts = |(at, exchange): (usize, &&Activity)| (0..exchange.drafts.len().max(1)).map(move |draft| (at, draft));
    let places: Vec<_> = exchanges.iter().enumerate().flat_map(drafts).collect();
    let first_draft = |exchange: usize| places.partition_point(|(at, _)| *at < exchange);
    let links = places.iter().map(|(at, _)| (at.checked_sub(1).map(first_draft), None));
    let mut draft = context.draft(head.clone());
    if head.id.is_none() {
        draft.note(NoticeKind::UngroupedExchanges);
    }
    let mut errors = Vec::new();
    context.emit_numbered(draft, links, Some(first_draft(exchanges.len().saturating_sub(1))), |draft, index| {
        let (at, answer) = places[index];
        errors.extend(exchanges[at].write(answer, draft).err());
    });
    context.errors.extend(errors);
}
