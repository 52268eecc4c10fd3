//! The event logs of GitHub Copilot CLI. Sub-agents' events stand among the others.

mod rotation;
mod thread;
mod tokens;

use std::collections::HashMap;

use serde::Deserialize;

use self::thread::{Data, Thread};
use super::sub_agents;
use crate::input::json::Layout;
use crate::readers::kit::json::{self, Label, Loose};
use crate::readers::kit::{Context, Log, Outline, Time};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "copilot-cli",
    name: "GitHub Copilot CLI",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

const ANSWER_OPENERS: [&str; 2] = ["User selected: ", "User responded: "];
/// What the program answers for the person, in autopilot.
const AUTOPILOT_ANSWER: &str = "The user is not available to respond";

fn claims(line: &Outline<'_>) -> bool {
    let is_known =
        matches!(line["type"].text(), "session.start" | "session.journal_link" | "user.message" | "assistant.message");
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
    /// Set on a copy of an earlier file's event.
    checkpoint: Loose<bool>,
    #[serde(deserialize_with = "json::object")]
    data: Data<'a>,
    #[serde(skip)]
    json: &'a str,
}

impl<'a> Line<'a> {
    fn parse(json: &'a str) -> Result<Self, Error> {
        Ok(Self { json, ..json::parse_quickly(json)? })
    }
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat =
        Chat { main: Thread::new(context), sub_agents: Vec::new(), places: HashMap::new(), has_earlier_files: false };
    chat.main.session.draft.head.title = title(context).unwrap_or_default();
    log.each(context, |json, context| {
        let line = Line::parse(json)?;
        if !chat.has_earlier_files
            && let Some(previous) = line.data.previous_file.get()
        {
            chat.add_earlier_files(previous, context);
        }
        chat.add(&line, context)
    });
    chat.emit(context);
    Ok(())
}

struct Chat {
    main: Thread,
    sub_agents: Vec<(String, Thread)>,
    /// For each sub-agent, the place of its thread. One that is only counted has none.
    places: HashMap<String, Option<usize>>,
    has_earlier_files: bool,
}

impl Chat {
    fn add(&mut self, line: &Line<'_>, context: &mut Context<'_>) -> Result<(), Error> {
        if line.checkpoint.is_set() && self.has_earlier_files {
            return Ok(());
        }
        let Some(agent) = line.agent_id.get().or(line.data.parent_tool_call_id.get()) else {
            return self.main.add(line);
        };
        let place = *self.places.entry(agent.to_owned()).or_insert_with(|| {
            if sub_agents::skips(true, context) {
                return None;
            }
            self.sub_agents.push((agent.to_owned(), self.main.sub_agent(line, context)));
            Some(self.sub_agents.len() - 1)
        });
        place.map_or(Ok(()), |place| self.sub_agents[place].1.add(line))
    }

    fn add_earlier_files(&mut self, previous: &str, context: &mut Context<'_>) {
        let (files, is_whole) = rotation::earlier_files(previous, context.file);
        self.main.session.notices.add(NoticeKind::MissingEarlierLog, usize::from(!is_whole));
        for file in files {
            let read = file.with_text(|text| {
                Log::new(text, Layout::Values).each(context, |json, context| self.add(&Line::parse(json)?, context));
                Ok(())
            });
            context.errors.extend(read.err());
            self.has_earlier_files = true;
        }
    }

    fn emit(self, context: &mut Context<'_>) {
        let parent = self.main.session.draft.head.clone();
        let parent_id = parent.id.unwrap_or_default();
        self.main.emit(context);
        for (agent, mut thread) in self.sub_agents {
            let head = &mut thread.session.draft.head;
            (head.id, head.parent) = (Some(sub_agents::id(&parent_id, &agent)), Some(parent_id.clone()));
            head.project.clone_from(&parent.project);
            thread.emit(context);
        }
    }
}

/// What the person chose or typed, in the result of a question.
pub(super) fn answer_in(output: &str) -> Option<&str> {
    ANSWER_OPENERS
        .iter()
        .find_map(|opener| output.strip_prefix(opener))
        .filter(|answer| !answer.starts_with(AUTOPILOT_ANSWER))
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
