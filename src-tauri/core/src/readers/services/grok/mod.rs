//! Grok's export, `prod-grok-backend.json`, in its dialects of 2025 and 2026.

mod markup;
mod reasoning;
mod uploads;

use serde::Deserialize;
use serde_json::Value;

use self::reasoning::{Reasoning, Step, Trace};
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Raw, Text};
use crate::readers::kit::roles::{self, Voice};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Context, Draft, Head, Link, Page, Stamp, Time, id_or_number, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "grok",
    name: "Grok export",
    family: Family::Service,
    forms: &[Form::Record {
        rank: Rank::Exact,
        claims: |record| record["conversation"].is_object() && record["responses"].is_array(),
        read,
    }],
};

#[derive(Deserialize)]
struct Chat<'a> {
    #[serde(borrow)]
    conversation: About<'a>,
    responses: List<Item<'a, Row<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct About<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    /// The id, in 2025.
    conversation_id: Text<'a>,
    title: Label<'a>,
    create_time: Time,
    modify_time: Time,
    leaf_response_id: Text<'a>,
}

#[derive(Default, Deserialize)]
struct Row<'a> {
    #[serde(borrow, deserialize_with = "json::object")]
    response: Response<'a>,
}

/// A prompt or a reply.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Response<'a> {
    #[serde(borrow, rename = "_id")]
    id: Label<'a>,
    /// The id, in 2025.
    response_id: Label<'a>,
    parent_response_id: Label<'a>,
    /// `human`, `assistant` in either case, or a model's name.
    sender: Label<'a>,
    message: Raw<'a>,
    create_time: Time,
    model: Label<'a>,
    /// In 2025, only a prompt's metadata names the model.
    metadata: Loose<Metadata<'a>>,
    thinking_trace: Raw<'a>,
    /// [`Trace`]s.
    agent_thinking_traces: Raw<'a>,
    /// [`Step`]s.
    steps: Raw<'a>,
    /// Each string holds a card's JSON.
    card_attachments_json: Extras<Text<'a>>,
    web_search_results: Raw<'a>,
    cited_web_search_results: Extras<Page<'a>>,
    generated_image_urls: Extras<Text<'a>>,
    image_attachments: Extras<Value>,
    file_attachments: Extras<Value>,
    error: Value,
}

#[derive(Deserialize)]
struct Metadata<'a> {
    #[serde(borrow, rename = "requestModelDetails")]
    model: Model<'a>,
}

#[derive(Deserialize)]
struct Model<'a> {
    #[serde(borrow, rename = "modelId")]
    id: Text<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Chat { conversation: about, responses: rows } = json::parse(record)?;
    let (rows, unknown_rows): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.is_understood);
    let responses: Vec<_> = rows.iter().map(|row| &row.response).collect();
    let ids = responses
        .iter()
        .enumerate()
        .map(|(index, response)| id_or_number(response.id.get().or(response.response_id.get()), index));
    let ids: Vec<_> = ids.collect();
    let links = responses.iter().zip(&ids).enumerate().map(|(index, (response, id))| {
        // Without links the list is the order. Among linked rows, a prompt without one is an edited first prompt.
        let follows = |before: &usize| responses[*before].parent_response_id.is_empty() || !response.is_prompt();
        let before = index.checked_sub(1).filter(follows).map(|before| &*ids[before]);
        Link { id, parent: response.parent_response_id.get().or(before), time: response.create_time.0 }
    });
    let id = about.id.get().or(about.conversation_id.get());
    let head = Head {
        site: "grok".into(),
        title: about.title.to_string(),
        url: id.map(|id| format!("https://grok.com/c/{id}")).unwrap_or_default(),
        id: id.map(str::to_owned),
        created_at: about.create_time.0,
        updated_at: about.modify_time.0,
        ..Head::default()
    };
    let (links, current) = (links.collect::<Vec<_>>(), Some(&*about.leaf_response_id));
    let mut draft = context.draft(head);
    unknown_rows.iter().for_each(|row| draft.unknown_if_it_has_words("response", row.json));
    context.emit_tree_with(draft, &links, current, None, |draft, asked_model, step| {
        let response = responses[step.index];
        if response.is_prompt() {
            *asked_model = response.metadata.0.as_ref().and_then(|metadata| metadata.model.id.get());
        }
        draft.item("response", rows[step.index], |draft, _| response.write(*asked_model, draft));
    });
    context.trees.iter_mut().for_each(uploads::keep_only_real_pictures);
    Ok(())
}

impl Response<'_> {
    fn is_prompt(&self) -> bool {
        roles::voice(&self.sender) == Some(Voice::User)
    }

    fn write(&self, asked_model: Option<&str>, draft: &mut Draft) {
        let model = self.model.get();
        let is_a_model = self.sender.to_ascii_lowercase().starts_with("grok") || model == Some(&*self.sender);
        let (role, model) = if is_a_model && roles::voice(&self.sender).is_none() {
            (Role::Assistant, model.or(self.sender.get()))
        } else {
            let Some(role) = draft.speaker(&self.sender) else { return };
            (role, model.or(asked_model))
        };
        draft.turn(role, Stamp::new(self.create_time.0, model));
        let message: Text<'_> = draft.field("message", self.message);
        if role == Role::Assistant {
            self.write_reasoning(draft);
            self.write_reply(&message, draft);
        }
        self.image_attachments.iter().chain(self.file_attachments.iter()).for_each(|id| uploads::write(id, draft));
        if role == Role::User {
            draft.text(&message);
        }
    }

    fn write_reasoning(&self, draft: &mut Draft) {
        let mut reasoning = Reasoning::default();
        let trace: Text<'_> = draft.field("thinking_trace", self.thinking_trace);
        let mut has_trace = reasoning.trace(&trace, draft);
        for agent in draft.items::<Trace<'_>>("agent_thinking_traces", self.agent_thinking_traces) {
            let start = draft.mark();
            if reasoning.trace(&agent.thinking_trace, draft) {
                has_trace = true;
            } else {
                draft.unknown_if_silent(start, "agent_thinking_traces", agent.json);
            }
        }
        for step in draft.items::<Step<'_>>("steps", self.steps) {
            let start = draft.mark();
            // Beside a trace, steps only say the same in short.
            if !reasoning.step(&step, has_trace, draft) && !has_trace {
                draft.unknown_if_silent(start, "steps", step.json);
            }
        }
        reasoning.finish(self.web_search_results, draft);
    }

    fn write_reply(&self, message: &str, draft: &mut Draft) {
        let cards = &self.card_attachments_json;
        markup::write_answer(message, cards, draft);
        if cards.is_empty() {
            markers::append(draft, self.cited_web_search_results.iter().map(Page::citation));
        }
        for url in self.generated_image_urls.iter() {
            uploads::locate_generated(url, draft);
            draft.image("", url);
        }
        if !self.error.is_null() && self.error != "" {
            draft.note(NoticeKind::ServiceMessages);
        }
    }
}
