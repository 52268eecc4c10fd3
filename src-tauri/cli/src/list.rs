//! `chatsift list`.

use std::cmp::Reverse;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;

use chatsift_core::Summary;
use serde::Serialize;

use crate::arguments::List;
use crate::progress;
use crate::report::{Failure, Report};
use crate::style::{day, field, moment};

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    site: &'a str,
    title: &'a str,
    name: &'a str,
    project: &'a str,
    created_at: Option<String>,
    updated_at: Option<String>,
    message_count: usize,
    starred: bool,
    tags: &'a [String],
}

pub fn run(
    List { json, long, by_activity, branching, reading, choosing }: &List,
    report: &mut Report,
) -> Result<(), Failure> {
    let mut chats = reading.open(choosing.choice(), &report.console)?;
    chats.options.branches = branching.branches;
    let mut output = BufWriter::new(report.console.output());
    let mut write =
        |chat: &Summary| writeln!(output, "{}", if *json { json_line(chat) } else { plain_line(chat, *long) });
    let (mut listed, mut unsorted, mut written) = (0, Vec::new(), Ok(()));
    report.account = progress::shown(report, &chats.options.progress, true, || {
        chats.list(|chat| {
            listed += 1;
            if *by_activity {
                unsorted.push(chat)
            } else {
                written = write(&chat)
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    })?;
    unsorted.sort_by_key(|chat| Reverse(chat.head.updated_at.or(chat.head.created_at)));
    written.and_then(|()| unsorted.iter().try_for_each(write)).and_then(|()| output.flush())?;
    if listed == 0 {
        return Err(Failure::NothingChosen);
    }
    report.conversations = listed;
    report.summary = format!("Listed {}", report.counts_and_formats());
    Ok(())
}

fn json_line(Summary { id, head, name, messages, is_starred, tags, .. }: &Summary) -> String {
    let (site, title, project) = (&head.site, &head.title, &head.project);
    let (created_at, updated_at) = (moment(head.created_at), moment(head.updated_at));
    let row = Row {
        id,
        site,
        title,
        name,
        project,
        created_at,
        updated_at,
        message_count: *messages,
        starred: *is_starred,
        tags,
    };
    serde_json::to_string(&row).unwrap_or_default()
}

fn plain_line(Summary { id, head, name, messages, tags, .. }: &Summary, is_long: bool) -> String {
    let mut fields =
        [&day(head.created_at), &head.site, id, &messages.to_string(), name].map(|text| field(text)).to_vec();
    if is_long {
        fields.extend([&day(head.updated_at), &head.project, &tags.join(",")].map(|text| field(text)));
    }
    fields.join("\t")
}
