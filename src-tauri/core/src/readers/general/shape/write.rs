//! Writes a list that was taken for a chat.

use super::about::{About, Tables};
use super::apps::App;
use super::list::List;
use super::search::Place;
use super::threads::{self, Entry, Thread};
use super::words;
use crate::NoticeKind;
use crate::readers::general::fields::{self, Fields};
use crate::readers::general::item::Item;
use crate::readers::general::{names, prose};
use crate::readers::kit::{Context, Draft, Stamp};

/// Where a list comes from. It finds what messages refer to by id.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookup<'l> {
    pub app: Option<&'static App>,
    pub is_sheet: bool,
    /// Whether a person has said that the list is a chat.
    pub is_named: bool,
    /// The list's own headers, the tables beside it, and the app's others.
    pub tables: [Option<&'l Tables<'l>>; 3],
}

impl<'l> Lookup<'l> {
    pub fn of_app(app: &'static App, tables: Option<&'l Tables<'l>>) -> Self {
        Self { app: Some(app), tables: [None, None, tables], ..Self::default() }
    }

    pub fn json(&self, id: &str) -> Option<&'l str> {
        self.tables.iter().flatten().find_map(|tables| tables.get(id))
    }

    pub fn fields(&self, id: &str) -> Option<Fields<'l>> {
        Fields::parse(self.json(id)?)
    }
}

pub(super) fn write_list<'a>(list: &List<'a>, place: Place<'_, 'a>, origin: Lookup<'_>, context: &mut Context<'_>) {
    let threads = threads::of(list);
    let has_references = origin.app.is_some() || threads.iter().any(|thread| thread.id.is_some());
    let beside = if has_references { place.holder.map(|holder| holder.tables()) } else { None };
    let headers: Vec<_> = list.items.iter().filter(|item| item.is_header()).collect();
    let described: Vec<_> = headers.iter().map(|header| About::of(&header.fields)).collect();
    let by_header = Tables::of(headers.iter().map(|header| header.json));
    let lookup = Lookup { tables: [Some(&by_header), beside, origin.tables[2]], ..origin };
    for thread in &threads {
        let mut about = about_thread(thread, lookup);
        // What stands beside a list of several conversations describes none of them.
        if threads.len() == 1 {
            described.first().into_iter().for_each(|header| about.fill_from(header.clone()));
            place.holder.into_iter().for_each(|holder| about.fill_from(holder.about().clone()));
            place.keys.iter().for_each(|key| about.fill_from(About::of_key(key)));
        }
        if let Some(app) = origin.app {
            app.complete(&mut about, place.holder, context);
        }
        write_thread(thread, about, lookup, context);
    }
    let has_text = |item: &&Item<'_>| item.turns.is_empty() && !item.is_header() && item.json.contains('"');
    let others = list.items.iter().filter(has_text).map(|item| prose::count(item.json).max(1));
    let in_headers = headers.iter().map(|header| header.fields.unused_prose());
    context.notices.add(NoticeKind::PassedOver, others.chain(in_headers).sum());
}

fn about_thread(thread: &Thread<'_, '_>, lookup: Lookup<'_>) -> About {
    let mut about = About::default();
    about.head.id = thread.id.as_deref().map(str::to_owned);
    if let Some(fields) = thread.entries.first().map(|entry| &entry.item.fields) {
        about.head.title = fields.text(&names::TITLE).unwrap_or_default().into_owned();
        let assistant = fields.label(&["assistantid"]).and_then(|id| lookup.fields(&id));
        about.head.project = assistant.and_then(|assistant| assistant.text(&["name"])).unwrap_or_default().into_owned();
    }
    if let Some(row) = thread.id.as_deref().and_then(|id| lookup.fields(id)) {
        about.fill_from(About::of(&row));
    }
    about
}

fn write_thread(thread: &Thread<'_, '_>, about: About, lookup: Lookup<'_>, context: &mut Context<'_>) {
    let About { head, model, system_prompt, current } = about;
    let mut draft = context.draft(head);
    draft.system_prompt(&system_prompt);
    let entries = &thread.entries;
    let named = entries.iter().position(|entry| current.is_some() && entry.id.as_deref() == current.as_deref());
    let links = thread.parents(named.is_some()).into_iter().map(|parent| (parent, None));
    let trees_before = context.emitted;
    context.emit_numbered(draft, links, named.or(entries.len().checked_sub(1)), |draft, index| {
        write_entry(&entries[index], model.as_deref(), lookup, draft);
    });
    let is_guessed = lookup.app.is_none() && context.emitted > trees_before;
    if is_guessed && let Some(tree) = context.trees.last_mut() {
        tree.notices.add(NoticeKind::ReadByShape, 1);
    }
}

/// `model` is the conversation's. What the item holds besides is counted.
fn write_entry(Entry { item, id, stamp }: &Entry<'_, '_>, model: Option<&str>, lookup: Lookup<'_>, draft: &mut Draft) {
    let fields = &item.fields;
    let of_character = fields.label(&["characterid"]).and_then(|id| lookup.fields(&id)?.label(&names::MODEL));
    let stamp = Stamp::new(stamp.created_at, stamp.model.as_deref().or(of_character.as_deref()).or(model));
    draft.identify(id.as_deref().unwrap_or(""));
    item.write(&stamp, false, draft, |draft, role, said| words::write(item, role, said, lookup, draft));

    let has_failed = fields.take(&["error", "iserror"]).is_some_and(|error| !["false", "\"\"", "0"].contains(&error));
    draft.notices.add(NoticeKind::ServiceMessages, has_failed.into());
    // A message whose text has a name that nobody uses must not vanish, however short that text is.
    let lacks_text = item.turns.iter().all(|turn| turn.said == "null");
    let may_be_text = lacks_text && fields.iter().any(|field| !field.is_used() && field.json.contains('"'));
    // Each row may repeat the conversation's title.
    fields.first(&names::TITLE, |title| fields::string(title.json).filter(|title| *title == draft.head.title));
    // JSON has many a program's short codes, but someone made a column for each of a sheet's values.
    let unused = if lookup.is_sheet { fields.unused_words() } else { fields.unused_prose() };
    draft.notices.add(NoticeKind::PassedOver, unused.max(may_be_text.into()));
}
