//! Grok's export, `prod-grok-backend.json`, in its dialects of 2025 and 2026.

mod markup;
mod uploads;

use serde::Deserialize;
use serde_json::Value;

use crate::readers::kit::Page;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Text};
use crate::readers::kit::{Context, Draft, Head, Link, Stamp, Time, id_or_number, markers};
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
    responses: List<Row<'a>>,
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

#[derive(Deserialize)]
struct Row<'a> {
    #[serde(borrow)]
    response: Response<'a>,
}

/// A prompt or a reply.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Response<'a> {
    #[serde(borrow, rename = "_id")]
    id: Text<'a>,
    /// The id, in 2025.
    response_id: Text<'a>,
    parent_response_id: Text<'a>,
    /// `human`, `assistant` in either case, or a model's name.
    sender: Text<'a>,
    message: Text<'a>,
    create_time: Time,
    model: Label<'a>,
    /// In 2025, only a prompt's metadata names the model.
    metadata: Loose<Metadata<'a>>,
    thinking_trace: Text<'a>,
    agent_thinking_traces: Extras<Trace<'a>>,
    steps: Extras<Step<'a>>,
    /// Each string holds a card's JSON.
    card_attachments_json: Extras<Text<'a>>,
    web_search_results: Loose<Vec<serde::de::IgnoredAny>>,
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

#[derive(Default, Deserialize)]
struct Trace<'a> {
    #[serde(borrow, default)]
    thinking_trace: Text<'a>,
}

#[derive(Default, Deserialize)]
struct Step<'a> {
    #[serde(borrow, default)]
    tagged_text: StepText<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StepText<'a> {
    #[serde(borrow)]
    header: Text<'a>,
    summary: Text<'a>,
    tool_usage_card: Text<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Chat { conversation: about, responses } = json::parse(record)?;
    let responses: Vec<_> = responses.iter().map(|row| &row.response).collect();
    let ids = responses
        .iter()
        .enumerate()
        .map(|(index, response)| id_or_number(response.id.get().or(response.response_id.get()), index));
    let ids: Vec<_> = ids.collect();
    let nodes = responses.iter().zip(&ids).enumerate().map(|(index, (response, id))| {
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
    let (links, current) = (nodes.collect::<Vec<_>>(), Some(&*about.leaf_response_id));
    context.emit_tree_with(context.draft(head), &links, current, None, |draft, asked_model, step| {
        let response = responses[step.index];
        if response.is_prompt() {
            *asked_model = response.metadata.0.as_ref().and_then(|metadata| metadata.model.id.get());
        }
        response.write(*asked_model, draft);
    });
    context.trees.iter_mut().for_each(uploads::settle);
    Ok(())
}

impl Response<'_> {
    fn is_prompt(&self) -> bool {
        ["human", "user"].iter().any(|name| self.sender.eq_ignore_ascii_case(name))
    }

    fn write(&self, asked_model: Option<&str>, draft: &mut Draft) {
        let model = self.model.get();
        let (role, model) = match &*self.sender.to_ascii_lowercase() {
            _ if self.is_prompt() => (Role::User, None),
            "assistant" => (Role::Assistant, model.or(asked_model)),
            name if name.starts_with("grok") || model == Some(&*self.sender) => {
                (Role::Assistant, model.or(self.sender.get()))
            }
            "system" => return draft.note(NoticeKind::SystemMessages),
            _ => return draft.notices.add_named(NoticeKind::UnknownRole, &self.sender),
        };
        draft.turn(role, Stamp::new(self.create_time.0, model));
        if role == Role::Assistant {
            self.write_reply(draft);
        }
        self.image_attachments.iter().chain(self.file_attachments.iter()).for_each(|id| uploads::write(id, draft));
        if role == Role::User {
            draft.text(&self.message);
        }
    }

    fn write_reply(&self, draft: &mut Draft) {
        let steps = self.steps.iter().map(|step| &step.tagged_text);
        let mut traces: Vec<_> = self.thinking_trace.get().into_iter().collect();
        traces.extend(self.agent_thinking_traces.iter().filter_map(|trace| trace.thinking_trace.get()));
        if traces.is_empty() {
            traces.extend(steps.clone().flat_map(|step| [step.header.get(), step.summary.get()]).flatten());
        }
        traces.dedup();
        traces.iter().for_each(|trace| markup::write_reasoning(trace, draft));
        let searched = self.web_search_results.0.as_ref().is_some_and(|results| !results.is_empty());
        let tool_steps = steps.filter(|step| !step.tool_usage_card.is_empty()).count();
        draft.notices.add(NoticeKind::ToolMessages, tool_steps.max(searched.into()));

        let cards = &self.card_attachments_json;
        markup::write_answer(&self.message, cards, draft);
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
