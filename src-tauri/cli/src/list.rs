//! `chatsift list`.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;

use chatsift_core::Conversation;
use chrono::SecondsFormat;
use serde::Serialize;

use crate::arguments::List;
use crate::report::{self, Report, Status};
use crate::stdout::Stdout;

#[derive(Serialize)]
struct Row<'a> {
    id: Option<&'a str>,
    site: &'a str,
    title: &'a str,
    created_at: Option<String>,
    message_count: usize,
}

pub fn run(List { json, reading }: &List) -> Status {
    let (choice, options) = (reading.choice(), reading.read_options());
    let inputs = reading.open();
    let mut report = Report::start(reading, &options.progress, true);
    let mut output = BufWriter::new(Stdout);
    let mut listed = 0;
    let mut written = Ok(());
    let account = inputs.read(
        &options,
        |conversation| {
            let chosen = choice.apply(conversation)?;
            if *json { json_line(&chosen) } else { Some(plain_line(&chosen)) }
        },
        |line| {
            listed += 1;
            written = writeln!(output, "{line}");
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    report.end_progress();
    match written.and_then(|()| output.flush()) {
        Err(error) => report::unprintable(&error),
        Ok(()) if listed == 0 => report.nothing_chosen(&account),
        Ok(()) => report.listed(&account, listed),
    }
}

fn json_line(conversation: &Conversation) -> Option<String> {
    let row = Row {
        id: conversation.id.as_deref(),
        site: &conversation.site,
        title: &conversation.title,
        created_at: conversation.created_at.map(|time| time.to_rfc3339_opts(SecondsFormat::Millis, true)),
        message_count: conversation.messages.len(),
    };
    serde_json::to_string(&row).ok()
}

/// Tab-separated. A title's own tabs and escape sequences must not reach `cut` or the terminal.
fn plain_line(conversation: &Conversation) -> String {
    let day = conversation.created_at.map(|time| time.date_naive().to_string()).unwrap_or_default();
    let count = conversation.messages.len().to_string();
    let fields = [&day, &conversation.site, conversation.id.as_deref().unwrap_or(""), &count, &conversation.title];
    fields.map(|field| if field.is_empty() { "-".to_owned() } else { field.replace(char::is_control, " ") }).join("\t")
}
