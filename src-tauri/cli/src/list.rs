//! `chatsift list`.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;

use chatsift_core::Conversation;
use serde::Serialize;

use crate::arguments::List;
use crate::progress;
use crate::report::{Failure, Report};
use crate::stdout::{self, day, field, moment};

#[derive(Serialize)]
struct Row<'a> {
    id: Option<&'a str>,
    site: &'a str,
    title: &'a str,
    created_at: Option<String>,
    message_count: usize,
}

pub fn run(List { json, branching, reading, choosing }: &List, report: &mut Report) -> Result<(), Failure> {
    let (chats, mut options) = (reading.open()?, reading.options());
    options.branches = branching.branches;
    let line = |chat_id: &str, conversation: Conversation| {
        // In the library every chat has an id. For inputs it is the source's alone, as scripts expect.
        let id = if reading.inputs.is_empty() { Some(chat_id) } else { conversation.id.as_deref() };
        if *json { json_line(id, &conversation) } else { Some(plain_line(id, &conversation)) }
    };
    let mut output = BufWriter::new(stdout::for_chats());
    let mut listed = 0;
    let mut written = Ok(());
    report.account = progress::shown(report, &options.progress, true, || {
        chats.read(&options, &choosing.choice(), line, |line| {
            listed += 1;
            written = writeln!(output, "{line}");
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    written.and_then(|()| output.flush())?;
    if listed == 0 {
        return Err(Failure::NothingChosen);
    }
    report.conversations = listed;
    report.summary = format!("Listed {}", report.share());
    Ok(())
}

fn json_line(id: Option<&str>, conversation: &Conversation) -> Option<String> {
    let Conversation { site, title, created_at, messages, .. } = conversation;
    serde_json::to_string(&Row { id, site, title, created_at: moment(*created_at), message_count: messages.len() }).ok()
}

fn plain_line(id: Option<&str>, conversation: &Conversation) -> String {
    let (day, count) = (day(conversation.created_at), conversation.messages.len().to_string());
    [&day, &conversation.site, id.unwrap_or(""), &count, &conversation.title].map(field).join("\t")
}
