//! Codex's logs: `~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl`.

mod copies;
mod directives;
mod line;
mod neighbours;
mod prompt;
mod thread;
mod tools;

use chrono::TimeDelta;
use line::{Base, Line, Payload};
use thread::Thread;

use super::sub_agents;
use crate::input::json::Layout;
use crate::readers::kit::{Context, Log, Outline};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Timestamp};

pub(crate) const READER: Reader = Reader {
    id: "codex",
    name: "Codex CLI log",
    family: Family::Agent,
    forms: &[
        Form::Log { rank: Rank::Exact, claims, read },
        Form::Log { rank: Rank::Exact, claims: is_early_header, read: read_early },
    ],
};

fn claims(line: &Outline<'_>) -> bool {
    line["payload"].is_object() && matches!(line["type"].text(), "session_meta" | "response_item" | "event_msg")
}

fn is_early_header(line: &Outline<'_>) -> bool {
    let is_known = |key| ["id", "timestamp", "instructions", "git"].contains(&key);
    line["id"].is_string() && line.has("instructions") && line.members().all(|(key, _)| is_known(key))
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut rollout = Rollout::new(context);
    log.each(context, |json, context| {
        rollout.add(&Line::parse(json)?, context);
        Ok(())
    });
    rollout.emit(context);
    Ok(())
}

/// The first versions wrote a header and then bare items.
fn read_early(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut rollout = Rollout::new(context);
    log.each(context, |json, context| {
        let line = Line::parse_bare(json, rollout.ids.is_empty())?;
        rollout.add(&line, context);
        Ok(())
    });
    rollout.emit(context);
    Ok(())
}

/// One thread's part of a file. There are several if logs were joined.
struct Rollout {
    thread: Thread,
    /// Its own id, then those of the threads that it was forked from.
    ids: Vec<String>,
    has_only_headers: bool,
    /// A sub-agent's log starts with a copy of its parent's lines.
    first_own_ordinal: u64,
    /// While an older fork's copy of its parent's lines goes on: when the latest line was written.
    copied_at: Option<Timestamp>,
}

/// Nothing marks where such a copy ends, but it is written in one go, and a model takes longer than this to answer.
const LONGEST_PAUSE_IN_A_COPY: TimeDelta = TimeDelta::seconds(1);

impl Rollout {
    fn new(context: &Context<'_>) -> Self {
        Self {
            thread: Thread::new(context),
            ids: Vec::new(),
            has_only_headers: true,
            first_own_ordinal: 0,
            copied_at: None,
        }
    }

    fn add(&mut self, line: &Line<'_>, context: &mut Context<'_>) {
        if let Some(header) = line.header() {
            return self.add_header(header, line.timestamp.0, context);
        }
        self.has_only_headers = false;
        if let Some(before) = self.copied_at {
            self.copied_at =
                line.timestamp.0.filter(|time| *time - before < LONGEST_PAUSE_IN_A_COPY).map(|time| time.max(before));
            self.thread.counts_usage = self.copied_at.is_none();
        }
        let session = &mut self.thread.session;
        if line.ordinal.0.is_some_and(|ordinal| ordinal < self.first_own_ordinal) {
            session.notices.add(NoticeKind::HiddenContext, 1);
        } else if !session.is_sub_agent() || sub_agents::are_wanted(context) {
            self.thread.add(line);
        }
    }

    /// A header can be repeated. An older fork has its own first, and then a copy of its parent's log.
    fn add_header(&mut self, header: &Payload<'_>, written_at: Option<Timestamp>, context: &mut Context<'_>) {
        if self.ids.iter().any(|id| id == &*header.id) {
            return;
        }
        if !self.ids.is_empty() && !self.has_only_headers {
            std::mem::replace(self, Self::new(context)).emit(context);
        }
        self.ids.push(header.id.to_string());
        if self.ids.len() > 1 {
            return;
        }
        let session = &mut self.thread.session;
        let head = &mut session.draft.head;
        head.parent = header.parent().map(str::to_owned);
        (head.id, head.created_at) = (Some(header.id.to_string()), header.timestamp.0);
        head.project = header.cwd.to_string();
        head.updated_at = head.updated_at.max(head.created_at);
        self.first_own_ordinal = header.subagent_history_start_ordinal.0.unwrap_or(0);
        match &header.history_base.0 {
            Some(base) if !session.is_sub_agent() => self.add_earlier_files(base, context),
            None if !header.forked_from_id.is_empty() && self.first_own_ordinal == 0 => self.copied_at = written_at,
            _ => {}
        }
    }

    /// Editing a prompt or forking starts a new file, whose header names the part of an earlier one that it keeps.
    fn add_earlier_files(&mut self, base: &Base, context: &mut Context<'_>) {
        let (parts, is_whole) = neighbours::earlier_parts(base, context.file);
        self.thread.session.notices.add(NoticeKind::MissingEarlierLog, usize::from(!is_whole));
        for part in parts {
            // Tokens count for the thread that spent them, and not again for its forks.
            let is_same_thread = part.thread_id == self.ids[0];
            self.thread.counts_usage = is_same_thread;
            if is_same_thread {
                let head = &mut self.thread.session.draft.head;
                head.created_at = head.created_at.into_iter().chain(part.started_at).min();
            }
            let read = part.file.with_text(|text| {
                Log::new(text, Layout::Values).each(context, |json, _| {
                    let line = Line::parse(json)?;
                    if line.ordinal.0.is_none_or(|ordinal| ordinal < part.end_ordinal) {
                        self.thread.add(&line);
                    }
                    Ok(())
                });
                Ok(())
            });
            context.errors.extend(read.err());
        }
        self.thread.counts_usage = true;
    }

    fn emit(self, context: &mut Context<'_>) {
        let mut session = self.thread.finish();
        if let Some(title) = self.ids.first().and_then(|id| neighbours::title(id, context.file)) {
            session.draft.head.title = title;
        }
        session.emit(context);
    }
}
