//! Claude Code's logs: `~/.claude/projects/PROJECT/SESSION.jsonl`.

mod line;
mod prompt;

use std::collections::HashMap;

use line::Line;
use serde_json::Value;

use crate::readers::kit::{Context, Head, Link, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "claude-code",
    name: "Claude Code log",
    family: Family::Agent,
    forms: &[Form::Records { rank: Rank::Exact, claims, read }],
};

/// A log can open with hundreds of summaries or snapshots.
fn claims(line: &Value) -> bool {
    (line.get("parentUuid").is_some() && line["sessionId"].is_string())
        || (line["type"] == "summary" && line["leafUuid"].is_string())
        || line["type"] == "file-history-snapshot"
}

/// A prompt and all that follows from it, in the log's order. Parallel tool calls, hooks and retries fork the
/// lines' links without being branches, so only exchanges form the tree.
#[derive(Default)]
struct Exchange<'a> {
    parent: Option<usize>,
    lines: Vec<&'a Line<'a>>,
}

#[derive(Default)]
struct Session<'a> {
    /// The first holds what precedes any prompt.
    exchanges: Vec<Exchange<'a>>,
    exchange_of: HashMap<&'a str, usize>,
}

impl<'a> Session<'a> {
    fn new(lines: &'a [Line<'a>]) -> Self {
        let mut session = Self { exchanges: vec![Exchange::default()], ..Self::default() };
        let mut latest = 0;
        for line in lines.iter().filter(|line| !line.is_sub_agent()) {
            // Resuming can write earlier lines again.
            let Some(uuid) = line.uuid.get().filter(|uuid| !session.exchange_of.contains_key(uuid)) else { continue };
            let parent = line.parent();
            // Where a link is broken, the line follows the one before it.
            latest = parent.and_then(|parent| session.exchange_of.get(parent).copied()).unwrap_or(latest);
            if line.is_prompt() {
                session.exchanges.push(Exchange { parent: Some(parent.map_or(0, |_| latest)), lines: Vec::new() });
                latest = session.exchanges.len() - 1;
            }
            session.exchanges[latest].lines.push(line);
            session.exchange_of.insert(uuid, latest);
        }
        session
    }

    fn id(&self, exchange: usize) -> &'a str {
        self.exchanges[exchange].lines.first().map_or("", |line| &line.uuid)
    }

    fn node(&self, index: usize) -> Link<'a> {
        let Exchange { parent, lines } = &self.exchanges[index];
        let time = lines.first().and_then(|line| line.timestamp.0);
        Link { id: self.id(index), parent: parent.map(|parent| self.id(parent)), time }
    }

    fn head(&self, lines: &[Line<'_>]) -> Head {
        let newest = || lines.iter().rev();
        // A log also holds the summaries of other sessions.
        let is_own = |line: &&Line<'_>| line.leaf_uuid.get().is_none_or(|leaf| self.exchange_of.contains_key(leaf));
        let title = newest().find_map(|line| line.custom_title.get());
        let title = title.or_else(|| newest().find_map(|line| line.ai_title.get()));
        let title = title.or_else(|| newest().filter(is_own).find_map(Line::summary));
        Head {
            site: "claude-code".into(),
            title: title.unwrap_or("").into(),
            id: newest().find_map(|line| line.session_id.get()).map(str::to_owned),
            project: lines.iter().find_map(|line| line.cwd.get()).unwrap_or("").into(),
            updated_at: lines.iter().filter_map(|line| line.timestamp.0).max(),
            ..Head::default()
        }
    }
}

fn read(log: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let lines: Vec<Line<'_>> = json::parse_each(log, context);
    // Logs may have been joined. A resumed session changes its id too, but links to the lines before it.
    let mut id = None;
    let sessions = lines.chunk_by(|before, line| {
        id = before.session_id.get().map(str::to_owned).or(id.take());
        !line.is_root() || id.as_deref().is_none_or(|id| id == &*line.session_id)
    });
    sessions.for_each(|lines| emit(lines, context));
    Ok(())
}

fn emit(lines: &[Line<'_>], context: &mut Context<'_>) {
    let session = Session::new(lines);
    let sub_agent_lines = lines.iter().filter(|line| line.is_sub_agent()).count();
    if session.exchange_of.is_empty() && sub_agent_lines > 0 {
        return context.notices.add(NoticeKind::SubAgents, sub_agent_lines);
    }
    let nodes: Vec<_> = (0..session.exchanges.len()).map(|index| session.node(index)).collect();
    let mut draft = context.draft(session.head(lines));
    draft.notices.add(NoticeKind::SubAgents, sub_agent_lines);
    context.emit_tree(draft, &nodes, nodes.last().map(|node| node.id), |draft, index| {
        for line in &session.exchanges[index].lines {
            draft.identify(&line.uuid);
            line.write(draft);
        }
    });
}
