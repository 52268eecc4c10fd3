//! The Agent Trajectory Interchange Format, in which Harbor and others record a run of any agent.

use serde::Deserialize;
use serde_json::Value;

use crate::model::SITE_NAMES;
use crate::readers::kit::content::{Content, tool_output};
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Raw};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Arguments, Context, Draft, Head, Outline, Stamp, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "atif",
    name: "ATIF trajectory",
    family: Family::Agent,
    forms: &[Form::Record { rank: Rank::Exact, claims, read }],
};

fn claims(record: &Outline<'_>) -> bool {
    record["schema_version"].text().starts_with("ATIF") && record["steps"].is_array()
}

#[derive(Deserialize)]
struct Trajectory<'a> {
    #[serde(default)]
    agent: Value,
    #[serde(borrow)]
    steps: Vec<Item<'a, Step<'a>>>,
    #[serde(default)]
    subagent_trajectories: Extras<Raw<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step<'a> {
    #[serde(borrow)]
    source: Label<'a>,
    timestamp: Time,
    model_name: Label<'a>,
    message: Content<'a>,
    reasoning_content: Content<'a>,
    tool_calls: List<Call<'a>>,
    observation: Option<Observation<'a>>,
    metrics: Value,
    /// Set on a step that an earlier trajectory has too, with its tokens.
    is_copied_context: Loose<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call<'a> {
    #[serde(borrow)]
    tool_call_id: Label<'a>,
    function_name: Label<'a>,
    arguments: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Observation<'a> {
    #[serde(borrow)]
    results: List<Observed<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Observed<'a> {
    #[serde(borrow)]
    source_call_id: Label<'a>,
    content: Raw<'a>,
}

/// The chat gets no id: a `session_id` names a whole run, which may have several trajectories.
fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Trajectory { agent, steps, subagent_trajectories } = json::parse(record)?;
    let site = SITE_NAMES.iter().map(|(id, _)| *id).find(|id| agent["name"] == *id && *id != "pi");
    let project = agent["extra"]["cwds"][0].as_str().or(agent["extra"]["cwd"].as_str()).unwrap_or("");
    let mut draft = context.draft(Head { site: site.unwrap_or("").into(), project: project.into(), ..Head::default() });
    for step in &steps {
        draft.item("step", step, |draft, step| step.write(agent["model_name"].as_str(), draft));
    }
    draft.notices.add(NoticeKind::SubAgents, subagent_trajectories.len());
    context.emit(draft);
    Ok(())
}

impl Step<'_> {
    fn write(&self, model: Option<&str>, draft: &mut Draft) {
        let stamp = Stamp::new(self.timestamp.0, self.model_name.get().or(model));
        match &*self.source {
            "user" => {
                draft.turn(Role::User, stamp);
                self.message.write(draft, Draft::prompt);
            }
            "agent" => {
                draft.turn(Role::Assistant, stamp);
                self.reasoning_content.write(draft, Draft::thinking);
                self.message.write(draft, Draft::text);
            }
            other => draft.other_role(other),
        }
        for call in self.tool_calls.iter() {
            draft.tool_call(&call.tool_call_id, &call.function_name, || Arguments::raw(call.arguments));
        }
        for result in self.observation.iter().flat_map(|observation| observation.results.iter()) {
            // One result without an id is the screen after the step's last call.
            let id = result.source_call_id.get().or(self.tool_calls.last().map(|call| &*call.tool_call_id));
            draft.tool_result(id.unwrap_or(""), "", || tool_output(result.content).into());
        }
        if !self.is_copied_context.is_set() {
            draft.usage(Usage::stated(&self.metrics));
        }
    }
}
