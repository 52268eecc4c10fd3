//! What an agent did in a session: its calls, and the sub-agents that they started.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::Value;

use super::{Desk, Failure, Key, Shown, Spot, Stretch};
use crate::model::{Change, Part, ToolCall, Tree, excerpt};
use crate::{Role, Segment, ToolKind};

/// A script of megabytes would stall the list.
const MOST_COMMAND_BYTES: usize = 4000;

/// A tool call, or a change to an artifact.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// Of its turn.
    pub index: usize,
    pub at: Spot,
    pub name: String,
    pub subject: String,
    /// All lines of the command that it ran.
    pub command: Option<String>,
    /// The files that it writes or edits.
    pub changed: Vec<String>,
    /// Whether it is a change to an artifact, and no tool call.
    pub is_edit: bool,
    pub calls_agent: bool,
    pub has_failed: bool,
    /// The lines of its diff.
    pub added: usize,
    pub removed: usize,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SubAgent {
    pub key: Key,
    pub name: String,
}

impl Shown {
    /// The call at a spot of the turn with this index.
    pub fn call(&self, index: usize, at: Spot) -> Option<Call> {
        let step = self.step(at)?;
        let tool = if let Part::Tool(call) = self.part(at)? { Some(call) } else { None };
        let kind = tool.map(|call| call.kind());
        let (mut diff, mut written, mut command) = (String::new(), 0, None);
        // The input comes first, so a diff that a command prints is not taken for a change.
        match step.message.segments().into_iter().next() {
            Some(Segment::Code { text, .. }) if kind == Some(ToolKind::Write) => written = text.lines().count(),
            Some(Segment::Code { language, text }) if language.as_deref() == Some("diff") => diff = text,
            Some(Segment::Code { text, .. }) if kind == Some(ToolKind::Command) && tool?.input.is_some() => {
                let end = text.floor_char_boundary(MOST_COMMAND_BYTES);
                command = Some(format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" }));
            }
            _ => {}
        }
        let lines = |mark: char, header: &str| {
            diff.lines().filter(|it| it.starts_with(mark) && !it.starts_with(header)).count()
        };
        Some(Call {
            index,
            at,
            subject: excerpt(&step.subject),
            name: step.name,
            command,
            changed: if matches!(kind, Some(ToolKind::Write | ToolKind::Edit)) { tool?.paths() } else { Vec::new() },
            is_edit: step.is_edit,
            calls_agent: kind == Some(ToolKind::Agent),
            has_failed: step.has_failed,
            added: written + lines('+', "+++ "),
            removed: lines('-', "--- "),
        })
    }

    /// Those of the [changed files](Call::changed) whose last version follows from the chat.
    pub fn known_files(&self, calls: &[Call]) -> Vec<String> {
        let (tree, mut paths) = (self.tree(), Vec::from_iter(calls.iter().flat_map(|call| call.changed.clone())));
        let (files, private) = (tree.files(self.end), tree.files_of_private_messages());
        paths.retain(|path| {
            let path = tree.head.path_in_project(path);
            // A private edit may not go out, and without it the file would not be the last version.
            !private.contains(&path) && files.get(&path).is_some_and(Option::is_some)
        });
        paths
    }

    /// The calls that changed a file, ran a command or failed, in order.
    pub fn work(&self) -> Vec<Call> {
        let mut calls = Vec::new();
        for (index, turn) in self.turns.iter().enumerate() {
            for stretch in &turn.stretches {
                if let Stretch::Steps(spots) = stretch {
                    calls.extend(spots.iter().filter_map(|at| self.call(index, *at)));
                }
            }
        }
        calls.retain(|call| call.has_failed || call.command.is_some() || !call.changed.is_empty());
        calls
    }
}

impl Desk {
    pub fn sub_agents(&self, key: Key) -> Result<Vec<SubAgent>, Failure> {
        let listed = self.catalog(key.shelf()).listed()?;
        Ok(listed.sub_agents(key).map(|(key, glance)| SubAgent { key, name: glance.name.clone() }).collect())
    }

    /// For a sub-agent's chat: the session that it belongs to.
    pub fn session_of(&self, key: Key) -> Result<Option<Key>, Failure> {
        Ok(Some(self.catalog(key.shelf()).listed()?.session(key)).filter(|session| *session != key))
    }

    /// A sub-agent's work is a part of the turn that started it, and is private when that is.
    pub(super) fn privacy_of_sub_agents(
        &self,
        key: Key,
        turns: RangeInclusive<usize>,
        private: bool,
    ) -> Result<Vec<(Key, Change)>, Failure> {
        let (mut changes, mut waiting) = (Vec::<(Key, Change)>::new(), vec![(key, turns)]);
        while let Some((key, turns)) = waiting.pop() {
            let shown = self.shown(key)?;
            let stretches = shown
                .turns
                .iter()
                .enumerate()
                .filter(|(index, _)| turns.contains(index))
                .flat_map(|(_, it)| &it.stretches);
            let spots =
                stretches.flat_map(|stretch| if let Stretch::Steps(spots) = stretch { &spots[..] } else { &[] });
            for SubAgent { key, .. } in self.started_at(key, spots.copied())? {
                if changes.iter().all(|(known, _)| *known != key) {
                    let edited = &self.shown(key)?.edited;
                    let messages = (0..edited.tree.nodes.len()).filter_map(|node| edited.key(node)).collect();
                    changes.push((key, Change::PrivateWithCall { messages, private }));
                    waiting.push((key, 0..=usize::MAX));
                }
            }
        }
        Ok(changes)
    }

    /// A sub-agent's first prompt and last reply also stand in the call that started it, and so may others if it was
    /// resumed. If one of those is among `turns`, this marks the reply with that call as private, and so all that it
    /// started. The caller may be a sub-agent itself.
    pub(super) fn privacy_of_caller(
        &self,
        key: Key,
        turns: RangeInclusive<usize>,
    ) -> Result<Vec<(Key, Change)>, Failure> {
        let Some(session) = self.session_of(key)? else { return Ok(Vec::new()) };
        let mut callers = vec![session];
        callers.extend(self.sub_agents(session)?.into_iter().map(|other| other.key));
        let (mut changes, mut waiting) = (Vec::new(), vec![(key, turns)]);
        while let Some((key, turns)) = waiting.pop() {
            let own = self.shown(key)?;
            if key == session || !callers.contains(&key) {
                continue;
            }
            let has_end = turns.contains(&0) || turns.contains(&own.turns.len().saturating_sub(1));
            let marked = own.turns.iter().enumerate().filter(|(index, _)| turns.contains(index));
            let texts: Vec<_> = marked.filter_map(|(_, turn)| last_text(own.tree(), &turn.nodes)).collect();
            let repeats = |call: &ToolCall| {
                let is_linked = link(call, own.tree()).is_some();
                (is_linked && has_end) || ((is_linked || call.kind() == ToolKind::Agent) && quotes(call, &texts))
            };
            callers.retain(|caller| *caller != key);
            for &caller in &callers {
                let shown = self.shown(caller)?;
                let nodes = shown.tree().nodes.iter().enumerate();
                let calling = nodes.filter(|(_, node)| node.tool_calls().any(repeats));
                for (node, _) in calling {
                    let messages = Vec::from_iter(shown.edited.key(node));
                    changes.push((caller, Change::Private { messages, private: true }));
                    if let Some(turn) = shown.turns.iter().position(|turn| turn.nodes.contains(&node)) {
                        changes.extend(self.privacy_of_sub_agents(caller, turn..=turn, true)?);
                        waiting.push((caller, turn..=turn));
                    }
                }
            }
        }
        Ok(changes)
    }

    /// The first sub-agent that the call at a spot started.
    pub fn sub_agent_at(&self, key: Key, at: Spot) -> Result<Option<SubAgent>, Failure> {
        Ok(self.started_at(key, [at])?.into_iter().next())
    }

    /// The sub-agents that the calls at some spots started.
    fn started_at(&self, key: Key, spots: impl IntoIterator<Item = Spot>) -> Result<Vec<SubAgent>, Failure> {
        let (shown, mut others) = (self.shown(key)?, self.sub_agents(self.session_of(key)?.unwrap_or(key))?);
        others.retain(|other| other.key != key);
        let ids: Vec<_> = others.iter().map(|other| self.catalog(key.shelf()).id(other.key)).collect();
        let (mut started, mut trees) = (Vec::new(), Vec::new());
        for at in spots {
            let Some(Part::Tool(call)) = shown.part(at) else { continue };
            let named: Vec<_> = (0..ids.len()).filter(|index| is_named_after(call, &ids[*index])).collect();
            if !named.is_empty() || call.kind() != ToolKind::Agent {
                started.extend(named);
                continue;
            }
            for other in &others[trees.len()..] {
                trees.push(self.load(other.key)?.with_changes_made());
            }
            let links = trees.iter().enumerate().filter_map(|(index, tree)| Some((link(call, tree)?, index)));
            started.extend(links.min().map(|(_, index)| index));
        }
        Ok(started.into_iter().map(|index| others[index].clone()).collect())
    }
}

/// The sub-agents that a call's result holds have ids such as `SESSION:CALL-0`, whatever the tool is called.
fn is_named_after(call: &ToolCall, sub_agent_id: &str) -> bool {
    let session = sub_agent_id.rsplit_once('-').and_then(|(start, _)| start.strip_suffix(&call.id));
    !call.id.is_empty() && session.is_some_and(|session| session.ends_with(':'))
}

/// Few logs say which call started a sub-agent, but one of these shows it. The surer one comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    /// The call's result names the sub-agent, or the sub-agent's id the call.
    Id,
    /// Its arguments have the sub-agent's first prompt, which several may share.
    Prompt,
}

fn link(call: &ToolCall, sub_agent: &Tree) -> Option<Link> {
    if sub_agent.head.id.as_deref().is_some_and(|id| is_named_after(call, id)) {
        return Some(Link::Id);
    }
    if call.kind() != ToolKind::Agent {
        return None;
    }
    let id = sub_agent.head.id.as_deref().and_then(|id| id.rsplit(':').next()).filter(|id| id.len() >= 6);
    if id.zip(call.output.as_deref()).is_some_and(|(id, output)| output.contains(id)) {
        return Some(Link::Id);
    }
    let (prompt, arguments) = (sub_agent.turns().find(|turn| turn.role == Role::User)?, text_arguments(call));
    let is_argument =
        |part: &Part| matches!(part, Part::Text(text) if arguments.iter().any(|it| it.trim() == text.trim()));
    prompt.parts().any(is_argument).then_some(Link::Prompt)
}

/// Of a reply, only the last words go back to the caller.
fn last_text<'a>(tree: &'a Tree, nodes: &[usize]) -> Option<&'a str> {
    let mut parts = nodes.iter().flat_map(|node| &tree.nodes[*node].parts).rev();
    parts.find_map(|part| if let Part::Text(text) = part { Some(text.trim()) } else { None })
}

fn quotes(call: &ToolCall, texts: &[&str]) -> bool {
    let (arguments, output) = (text_arguments(call), call.output.as_deref().unwrap_or(""));
    texts.iter().any(|text| output.contains(text) || arguments.iter().any(|argument| argument.trim() == *text))
}

fn text_arguments(call: &ToolCall) -> Vec<String> {
    let Some(Value::Object(arguments)) = call.input.as_deref().and_then(|json| serde_json::from_str(json).ok()) else {
        return Vec::new();
    };
    arguments.values().filter_map(Value::as_str).map(str::to_owned).collect()
}
