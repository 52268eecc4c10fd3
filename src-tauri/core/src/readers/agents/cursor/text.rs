//! The transcripts of early 2026, which are text:
//!
//! ```text
//! user:
//! <user_query>
//! Count the seeds.
//! </user_query>
//!
//! assistant:
//! [Thinking] The list will tell.
//! [Tool call] Read
//!   path: seeds.txt
//! [Tool result] Read
//! ```

use super::transcript;
use crate::Error;
use crate::readers::agents::events::{Event, Session};
use crate::readers::kit::{Arguments, Context, Draft};

pub(super) fn claims(text: &str) -> bool {
    let opens_with_prompt = text.trim_start().lines().next().is_some_and(|line| line.trim_end() == "user:");
    opens_with_prompt && text.contains("\n<user_query>") && text.contains("</user_query>")
}

/// What the lines since the last mark are.
#[derive(Clone, Copy, PartialEq)]
enum Section<'a> {
    Prompt,
    Reply,
    Thinking,
    Call(&'a str),
    Result(&'a str),
}

pub(super) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut session = transcript::new_session(context);
    let (mut section, mut lines) = (Section::Prompt, Vec::new());
    let mut is_typing = false;
    for line in text.lines() {
        match starts(line, section) {
            Some((next, rest)) if !is_typing => {
                write(section, &lines.join("\n"), &mut session);
                (section, lines) = (next, vec![rest]);
            }
            _ => lines.push(line),
        }
        let opens = section == Section::Prompt && line.starts_with("<user_query>");
        is_typing = (is_typing || opens) && !line.contains("</user_query>");
    }
    write(section, &lines.join("\n"), &mut session);
    session.emit(context);
    Ok(())
}

/// The section that a line starts, and the line's share of it.
fn starts<'a>(line: &'a str, current: Section<'_>) -> Option<(Section<'a>, &'a str)> {
    let is_indented = line.is_empty() || line.starts_with([' ', '\t']);
    match (line.split_once(']'), current) {
        _ if line.trim_end() == "user:" => Some((Section::Prompt, "")),
        _ if line.trim_end() == "assistant:" => Some((Section::Reply, "")),
        (_, Section::Prompt) => None,
        (Some(("[Thinking", thought)), _) => Some((Section::Thinking, thought.trim_start())),
        (Some(("[Tool call", name)), _) => Some((Section::Call(name.trim()), "")),
        (Some(("[Tool result", name)), _) => Some((Section::Result(name.trim()), "")),
        // Nothing marks the end of a thought, so one that runs on at the margin is taken for the reply.
        (_, Section::Reply) => None,
        _ => (!is_indented).then_some((Section::Reply, line)),
    }
}

fn write(section: Section<'_>, text: &str, session: &mut Session) {
    fn reply(session: &mut Session) -> &mut Draft {
        session.reply(Event::default(), None)
    }
    match section {
        Section::Prompt => {
            transcript::write_prompt(session.prompt(Event { time: transcript::time(text), ..Event::default() }), text);
        }
        Section::Reply => transcript::write_reply(reply(session), text),
        Section::Thinking => reply(session).thinking(text),
        Section::Call(name) => reply(session).tool_call("", name, || Arguments::text(text.trim_matches('\n'))),
        Section::Result(name) => reply(session).tool_result("", name, || text.trim_matches('\n').into()),
    }
}
