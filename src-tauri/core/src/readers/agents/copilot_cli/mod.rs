//! The event logs of GitHub Copilot CLI. Sub-agents' events stand among the others.

mod thread;
mod tokens;

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use self::thread::{Data, Thread};
use super::sub_agents;
use crate::Error;
use crate::readers::kit::json::{self, Label};
use crate::readers::kit::{Context, Log, Time};
use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "copilot-cli",
    name: "GitHub Copilot CLI",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

const ANSWER_OPENERS: [&str; 2] = ["User selected: ", "User responded: "];
/// What the program answers for the person, in autopilot.
const ABSENCE: &str = "The user is not available to respond";

fn claims(line: &Value) -> bool {
    let is_known = matches!(line["type"].as_str(), Some("session.start" | "user.message" | "assistant.message"));
    is_known && line["data"].is_object() && line["timestamp"].is_string()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    id: Label<'a>,
    timestamp: Time,
    agent_id: Label<'a>,
    #[serde(deserialize_with = "json::object")]
    data: Data<'a>,
    #[serde(skip)]
    json: &'a str,
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut main = Thread::new(context);
    main.session.draft.head.title = title(context).unwrap_or_default();
    let mut threads: Vec<(String, Thread)> = Vec::new();
    // For each sub-agent, the place of its thread. One that is only counted has none.
    let mut places = HashMap::new();
    log.each(context, |json, context| {
        let line = Line { json, ..json::parse(json)? };
        let Some(agent) = line.agent_id.get().or(line.data.parent_tool_call_id.get()) else {
            return main.add(&line);
        };
        let place = *places.entry(agent.to_owned()).or_insert_with(|| {
            let is_wanted = !sub_agents::skips(true, context);
            threads.extend(is_wanted.then(|| (agent.to_owned(), main.sub_agent(&line, context))));
            is_wanted.then(|| threads.len() - 1)
        });
        place.map_or(Ok(()), |place| threads[place].1.add(&line))
    });
    let parent = main.session.draft.head.clone();
    main.emit(context);
    for (agent, mut thread) in threads {
        let head = &mut thread.session.draft.head;
        head.id = Some(sub_agents::id(parent.id.as_deref().unwrap_or(""), &agent));
        head.parent = Some(parent.id.clone().unwrap_or_default());
        head.project.clone_from(&parent.project);
        thread.emit(context);
    }
    Ok(())
}

/// What the person chose or typed, in the result of a question.
pub(super) fn answer_in(output: &str) -> Option<&str> {
    ANSWER_OPENERS.iter().find_map(|opener| output.strip_prefix(opener)).filter(|answer| !answer.starts_with(ABSENCE))
}

/// The title is in `workspace.yaml`, as a line such as `name: 'Mend the gate'`. One that runs over several lines is
/// only the first prompt again.
fn title(context: &Context<'_>) -> Option<String> {
    let settings = context.text_beside("workspace.yaml")?;
    let value =
        ["name: ", "summary: "].iter().find_map(|key| settings.lines().find_map(|line| line.strip_prefix(key)))?;
    match value.chars().next()? {
        '|' | '>' => None,
        '"' => json::parse_embedded(value),
        '\'' => Some(value[1..].strip_suffix('\'')?.replace("''", "'")),
        _ => Some(value.to_owned()),
    }
}
