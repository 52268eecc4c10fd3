//! The event logs of DeepSeek Harness.

use serde::Deserialize;
use serde_json::Value;

use super::sub_agents;
use crate::readers::general::write_message;
use crate::readers::kit::json::{self, Label, Loose, Raw};
use crate::readers::kit::{Context, Draft, Head, Log, Outline, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "deepseek-harness",
    name: "DeepSeek Harness",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

/// Types that start so hold the program's state, or repeat what a message says.
const BOOKKEEPING: &str = "turn/ step/ request/ session/ tool/call tool/code-dispatch tool-workflow/ assistant/chunk \
    text-chunks reasoning-chunks tool-call-chunks agent/ agent-preset/ approval/ command/ compaction/ feedback/ goal/ \
    hook/ llm/ permission/ plan/ sandbox/ schedule/ subagent/ todo/ web/";

fn claims(line: &Outline<'_>) -> bool {
    matches!(line["type"].text(), "turn/start" | "user/message") && line["data"].is_object()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    seq: Label<'a>,
    time: Time,
    data: Raw<'a>,
    /// These are the header's.
    id: Label<'a>,
    cwd: Label<'a>,
    created_at: Time,
    parent_session: Label<'a>,
    delegation_depth: Loose<u64>,
}

/// An event's data, or the message in it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Data<'a> {
    #[serde(borrow)]
    message: Raw<'a>,
    source: Value,
    usage: Value,
    title: Label<'a>,
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut draft = context.draft(Head { site: "deepseek-harness".into(), ..Head::default() });
    log.each(context, |json, _| add(json, &mut draft));
    sub_agents::emit_log(draft, context);
    Ok(())
}

fn add(json: &str, draft: &mut Draft) -> Result<(), Error> {
    let line: Line<'_> = json::parse(json)?;
    let data_json = line.data.get().unwrap_or("{}");
    let data = || json::parse::<Data<'_>>(data_json);
    draft.identify(&line.seq);
    match &*line.type_name {
        "session" => {
            let head = &mut draft.head;
            (head.id, head.project, head.created_at) =
                (Some(line.id.to_string()), line.cwd.to_string(), line.created_at.0);
            // A fork names its parent too.
            head.parent = (line.delegation_depth.0 > Some(0)).then(|| line.parent_session.to_string());
        }
        "session/title" => draft.head.title = data()?.title.to_string(),
        "compaction/summary" => draft.note(NoticeKind::HiddenContext),
        "user/message" if data()?.source["kind"] != "user" => draft.note(NoticeKind::HiddenContext),
        "user/message" => write_message(data_json, line.time.0, None, draft)?,
        name @ ("assistant/message" | "tool/result") => {
            let data = data()?;
            let Some(message) = data.message.get() else {
                draft.unknown(name);
                return Ok(());
            };
            write_message(message, line.time.0, json::parse::<Data<'_>>(message)?.source["model"].as_str(), draft)?;
            draft.usage(Usage::stated(&data.usage));
        }
        name if BOOKKEEPING.split(' ').any(|start| name.starts_with(start)) => {}
        unknown => draft.unknown(unknown),
    }
    Ok(())
}
