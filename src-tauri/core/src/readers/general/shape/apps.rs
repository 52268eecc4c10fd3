//! Apps whose files differ from home-made ones only in their names. A row says where the chats are, and only
//! their messages are read, so the settings and keys of a backup cannot come out.

use std::borrow::Cow;

use serde_json::Value;

use super::about::{About, Tables};
use super::list::{List, Setting};
use super::search::{self, Holder, Place, Visitor};
use super::write::{Lookup, write_list};
use super::{records_of, threads};
use crate::readers::general::fields::{self, Field, Fields};
use crate::readers::general::strangers;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Context, Outline};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "chat-app",
    name: "Chat app's export",
    family: Family::App,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: |record| app_of(record).is_some(), read: read_record },
        Form::Records {
            rank: Rank::Exact,
            claims: JAN.claims,
            read: |lines, context| read_lines(&JAN, lines, context),
        },
        Form::Records {
            rank: Rank::Exact,
            claims: LLAMA.claims,
            read: |lines, context| read_lines(&LLAMA, lines, context),
        },
    ],
};

/// The keys that lead to a value. One that ends in `*` stands for all that begin so.
type Path = &'static [&'static str];

pub(super) struct App {
    site: &'static str,
    claims: fn(&Outline<'_>) -> bool,
    /// Where to look for `messages`.
    chats: &'static [Path],
    /// Tables that messages refer to by id, other than those beside them.
    tables: &'static [Path],
    /// The conversation's key for its system prompt, if that is not a usual one.
    system_prompt: &'static [&'static str],
    /// A file beside the messages that describes their conversation.
    description: Option<&'static str>,
    /// The JSON that stands for a reply that never came.
    pub missing_reply: Option<&'static str>,
}

const fn app(site: &'static str, chats: &'static [Path], claims: fn(&Outline<'_>) -> bool) -> App {
    App { site, claims, chats, tables: &[], system_prompt: &[], description: None, missing_reply: None }
}

const WHOLE_RECORD: &[Path] = &[&[]];

static APPS: [App; 8] = [
    App {
        system_prompt: &["prompt"],
        ..app("chatbot-ui", &[&["history"]], |file| {
            file["version"].is_number() && file["history"].is_array() && file["folders"].is_array()
        })
    },
    App {
        missing_reply: Some("\"...\""),
        ..app("lobehub", &[&["state"], &["data"]], |file| {
            let has_messages = |mark: &str, key: &str| file[mark].is_string() && file[key]["messages"].is_array();
            has_messages("exportType", "state") || has_messages("schemaHash", "data")
        })
    },
    app("openrouter", WHOLE_RECORD, |file| file["version"].text().starts_with("orpg.")),
    app("deepseek", &[&["data", "biz_data"]], |reply| {
        ["messages", "chat_messages"].iter().any(|key| reply["data"]["biz_data"][*key].is_array())
    }),
    app("nextchat", &[&["chat-next-web-store", "sessions"]], |file| file["chat-next-web-store"].is_object()),
    App {
        tables: &[&["indexedDB", "message_blocks"], &["localStorage", "persist:cherry-studio", "assistants"]],
        ..app("cherry-studio", &[&["indexedDB", "topics"]], |file| file["localStorage"].has("persist:cherry-studio"))
    },
    app("chatbox", &[&["chat-sessions"], &["session:*"]], |file| {
        ["chat-sessions", "chat-sessions-list"].iter().any(|key| file[*key][0].is_object())
    }),
    app("llama-cpp", WHOLE_RECORD, |chat| chat["conv"].has("currNode") && chat["messages"].is_array()),
];

/// A message a line. Those of OpenAI's Assistants API are the same, but for their `run_id`.
const JAN: App = App {
    description: Some("thread.json"),
    ..app("jan", WHOLE_RECORD, |line| line["object"] == "thread.message" && !line.has("run_id"))
};
/// From 2026, llama.cpp's page writes a line for the conversation, and then one for each message.
const LLAMA: App = app("llama-cpp", WHOLE_RECORD, |line| line["type"] == "session" && line.has("currNode"));

impl App {
    /// Adds what only the app's row can tell of a conversation.
    pub fn complete(&self, about: &mut About, holder: Option<&Holder<'_>>, context: &Context<'_>) {
        about.head.site = self.site.to_owned();
        if let Some(prompt) = holder.and_then(|holder| holder.fields.text(self.system_prompt)) {
            about.system_prompt = prompt.into_owned();
        }
        let Some(json) = self.description.and_then(|name| context.text_beside(name)) else { return };
        let described = About::of(&Fields::parse(json.trim()).unwrap_or_default());
        if described.head.id == about.head.id {
            about.fill_from(described);
        }
    }
}

fn app_of(record: &Outline<'_>) -> Option<&'static App> {
    APPS.iter().find(|app| (app.claims)(record))
}

fn read_record(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let app = app_of(&Outline::of(record.as_bytes())?).ok_or(ErrorKind::NoChat)?;
    let all_at = |paths: &[Path]| paths.iter().flat_map(|path| values_at(record.trim(), path)).collect::<Vec<_>>();
    let tables = all_at(app.tables);
    let tables = Tables::of(tables.iter().map(|table| &**table));
    let mut writer = AppWriter { lookup: Lookup::of_app(app, Some(&tables)), context };
    let places = all_at(app.chats);
    if places.is_empty() {
        return Err(Error::from(ErrorKind::Damaged).because("it has no messages"));
    }
    for chats in places {
        let passed_over = search::search(&chats, Place::top(Setting::Chats), &mut writer);
        writer.context.notices.add(NoticeKind::PassedOver, passed_over);
    }
    Ok(())
}

fn read_lines(app: &'static App, records: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let list = List::new(records_of(records, context), false);
    write_list(&list, Place::top(Setting::Chats), Lookup::of_app(app, None), context);
    Ok(())
}

/// On the way, a string that holds JSON stands for that JSON.
fn values_at<'a>(json: &'a str, path: &[&str]) -> Vec<Cow<'a, str>> {
    if let Some(inner) = fields::embedded(json) {
        return values_at(&inner, path).into_iter().map(|value| value.into_owned().into()).collect();
    }
    let Some((key, rest)) = path.split_first() else { return vec![json.into()] };
    let is_meant =
        |field: &&Field<'_>| key.strip_suffix('*').map_or(field.key == *key, |start| field.key.starts_with(start));
    let fields = Fields::parse(json).unwrap_or_default();
    fields.iter().filter(is_meant).flat_map(|field| values_at(field.json, rest)).collect()
}

struct AppWriter<'w, 'c> {
    lookup: Lookup<'w>,
    context: &'w mut Context<'c>,
}

const MESSAGE_LISTS: [&str; 2] = ["messages", "chat_messages"];
/// Chatbox keeps a session's earlier `threads`, and OpenRouter several `rooms` in one file.
const CHAT_LISTS: [&str; 2] = ["threads", "rooms"];

impl Visitor for AppWriter<'_, '_> {
    fn list<'a>(&mut self, list: &mut List<'a>, place: Place<'_, 'a>) -> bool {
        if !MESSAGE_LISTS.contains(&place.keys[0]) {
            return false;
        }
        // OpenRouter calls each model by an id.
        if list.items.iter().any(|item| item.fields.has(&["characterid"])) {
            strangers::take_for(Voice::Assistant, &mut list.items);
        }
        self.context.notices.add(NoticeKind::EmptyConversations, threads::of(list).is_empty().into());
        write_list(list, place, self.lookup, self.context);
        true
    }

    fn enters(&mut self, field: &Field<'_>) -> bool {
        // Chatbox moves the messages that follow an edited prompt out of the chat.
        if field.key == "messageForksHash" {
            let forks: Value = serde_json::from_str(field.take()).unwrap_or_default();
            let lists = forks.as_object().into_iter().flatten().filter_map(|(_, fork)| fork["lists"].as_array());
            let branches = lists.flatten().filter(|list| list["messages"][0].is_object()).count();
            self.context.notices.add(NoticeKind::OtherBranches, branches);
        }
        let is_messages = MESSAGE_LISTS.contains(&&*field.key);
        let has_other_shape = || {
            Fields::parse(field.json).is_some_and(|members| members.iter().any(|member| !member.json.starts_with('{')))
        };
        if is_messages && has_other_shape() {
            self.context.notices.add_named(NoticeKind::UnknownContent, &field.key);
        }
        is_messages || CHAT_LISTS.contains(&&*field.key)
    }
}
