//! Crush's database, of which each project has one. A session's token counts are only those of its last request, so
//! they are not taken for its usage.

use rusqlite::Connection;
use serde::Deserialize;

use super::events::{self, Event, Question, Saying, Session};
use super::store::{self, Location, Row};
use super::sub_agents;
use crate::readers::kit::content::{tool_output, write_reasoning};
use crate::readers::kit::images::{write_image, write_upload};
use crate::readers::kit::json::{self, Label, List, Loose, Raw, Text};
use crate::readers::kit::{Context, Outcome};
use crate::readers::{Family, Form, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader =
    Reader { id: "crush", name: "Crush", family: Family::Agent, forms: &[Form::Database { claims, list, read }] };

const QUESTION_TOOL: &str = "question";

fn claims(database: &Connection) -> Result<bool, Error> {
    Ok(store::has_table(database, "sessions", &["id", "parent_session_id", "title"])?
        && store::has_table(database, "messages", &["session_id", "role", "parts", "created_at"])?)
}

fn list(database: &Connection) -> Result<Vec<String>, Error> {
    store::keys(database, "SELECT id FROM sessions ORDER BY created_at, rowid")
}

#[derive(Deserialize)]
struct Part<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    #[serde(default)]
    data: Data<'a>,
}

/// The fields of all types of part.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Data<'a> {
    #[serde(borrow)]
    text: Text<'a>,
    thinking: Text<'a>,
    url: Label<'a>,
    #[serde(rename = "Path")]
    path: Label<'a>,
    #[serde(rename = "MIMEType")]
    media_type: Label<'a>,
    #[serde(rename = "Data")]
    base64: Label<'a>,
    #[serde(alias = "tool_call_id")]
    id: Label<'a>,
    name: Label<'a>,
    input: Raw<'a>,
    #[serde(alias = "output")]
    content: Raw<'a>,
    is_error: Loose<bool>,
    reason: Label<'a>,
    command: Text<'a>,
    exit_code: Loose<i64>,
}

struct Chat {
    session: Session,
    /// The latest questions, since an answer gives only the ids of its choices.
    asked: Vec<Question>,
}

fn read(database: &Connection, id: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat = Chat { session: Session::new("crush", context), asked: Vec::new() };
    chat.session.shares_its_file = true;
    let head = &mut chat.session.draft.head;
    head.project = Location::of(context).path_around(".crush").unwrap_or("").to_owned();
    let found = store::one_row(database, "SELECT * FROM sessions WHERE id = ?", id, |row| {
        (head.id, head.created_at) = (Some(id.to_owned()), row.time("created_at"));
        head.title = row.text("title").into();
        head.parent = row.filled_text("parent_session_id");
        Ok(row.text("summary_message_id").into_owned())
    })?;
    let Some(summary_id) = found else { return Ok(()) };
    if sub_agents::skips(chat.session.is_sub_agent(), context) {
        return Ok(());
    }
    let messages = "SELECT * FROM messages WHERE session_id = ? ORDER BY created_at, rowid";
    store::each_row(database, messages, id, context, |row, _| chat.add(row, &summary_id))?;
    chat.session.emit(context);
    Ok(())
}

impl Chat {
    fn add(&mut self, row: Row<'_>, summary_id: &str) -> Result<(), Error> {
        let (id, json) = (row.text("id"), row.json("parts")?);
        let List::<Part<'_>>(mut parts) = json::parse(&json)?;
        let event = self.session.next_event(&id, row.time("created_at"));
        if id == summary_id || row.count("is_summary_message") > 0 {
            self.session.aside(event).note(NoticeKind::HiddenContext);
            return Ok(());
        }
        match &*row.text("role") {
            "user" => {
                parts.sort_by_key(|part| &*part.type_name != "binary");
                self.session.prompt(event)
            }
            "assistant" | "tool" => self.session.reply(event, Some(&row.text("model"))),
            other => {
                self.session.aside(event).other_role(other);
                return Ok(());
            }
        };
        parts.iter().for_each(|part| self.add_part(part, event));
        self.session.end_record("message", &json);
        Ok(())
    }

    fn add_part(&mut self, Part { type_name, data }: &Part<'_>, event: Event<'_>) {
        let draft = &mut self.session.draft;
        match &**type_name {
            "text" => draft.text(&data.text),
            "reasoning" => write_reasoning(draft, &data.thinking),
            "image_url" => write_image(draft, "", &data.url),
            "binary" => write_upload(draft, store::file_name(&data.path), &data.media_type, &data.base64),
            "tool_call" => {
                let speaking = [(QUESTION_TOOL, Saying::Questions)];
                if events::write_call(draft, &speaking, &data.id, &data.name, data.input) {
                    self.asked = Question::all_in(&events::arguments(data.input)).unwrap_or_default();
                }
            }
            "tool_result" if &*data.name == QUESTION_TOOL && !data.is_error.is_set() => {
                self.session.answer_to(event, &answers(&tool_output(data.content), &self.asked));
            }
            "tool_result" => {
                let outcome = || Outcome { output: tool_output(data.content), is_error: data.is_error.is_set() };
                draft.tool_result(&data.id, &data.name, outcome);
            }
            "shell_command" => {
                let is_error = data.exit_code.0.is_some_and(|code| code != 0);
                events::write_shell_command(draft, &data.command, || Outcome {
                    output: tool_output(data.content),
                    is_error,
                });
            }
            "finish" if matches!(&*data.reason, "error" | "content_filter") => draft.note(NoticeKind::ServiceMessages),
            "finish" => {}
            unknown => draft.unknown(unknown),
        }
    }
}

/// The person's part of a result such as `Q1: Which colour?`, then `User selected: ["b"]` or `User provided: Teal`.
fn answers(result: &str, asked: &[Question]) -> String {
    let mut questions = asked.iter().enumerate().peekable();
    let mut answered = &Question::default();
    let mut lines = Vec::new();
    for line in result.lines() {
        if let Some((_, question)) = questions.next_if(|(index, _)| line.starts_with(&format!("Q{}: ", index + 1))) {
            answered = question;
        } else if let Some(ids) = line.strip_prefix("User selected: ").and_then(json::parse_embedded::<Vec<String>>) {
            lines.extend(ids.iter().map(|id| answered.label_of(id).to_owned()));
        } else if line != "User skipped this question" {
            let typed = line.strip_prefix("User provided: ").or(line.strip_prefix("User answered: "));
            lines.push(typed.unwrap_or(line).to_owned());
        }
    }
    lines.join("\n")
}
