//! Pages of the chat that is shown. The page never gets a whole export.

use chatsift_core::desktop::{Renderer, Spot, Stretch, Tree, Turn, excerpt, preview_json, site_name};
use chatsift_core::{ErrorKind, Message, Role, Segment, SegmentType};
use tauri::AppHandle;

use crate::json_pane::JsonPane;
use crate::library::{Chosen, Piece, Shown, as_typed};
use crate::shell::in_background;
use crate::wire::{
    Block, Choices, Counts, Failure, Hits, JsonLine, JsonSize, Key, MessageView, Overview, Scope, Secret, SegmentView,
    StepView, TurnMark,
};

#[tauri::command]
pub async fn overview(app: AppHandle, key: Key) -> Result<Overview, Failure> {
    in_background(app, move |shell| {
        let shown = shell.library.shown(key)?;
        let tree = &shown.edited.tree;
        let (counts, tool_calls) = count(&shown);
        let mark =
            |turn: &Turn| TurnMark { role: turn.role, ticked: shown.edited.is_ticked(turn), prompt: prompt(turn) };
        let mut notices = tree.notices.clone();
        tree.nodes.get(shown.end).into_iter().for_each(|end| notices.merge(&end.notices));
        let head = tree.head.clone();
        Ok(Overview {
            key,
            revision: shown.revision,
            site_name: site_name(&head.site),
            title: head.title,
            site: head.site,
            url: head.url,
            project: head.project,
            created_at: head.created_at,
            tokens: tree.tokens() as f64,
            starred: shown.chat.edits.starred,
            is_kept: shell.library.kept_as(key).is_some(),
            is_paste: shell.library.open.read().entry(key).is_ok_and(|entry| entry.pasted.is_some()),
            counts,
            tool_calls,
            turns: shown.turns.iter().map(mark).collect(),
            notices,
            has_preamble: tree.preamble.is_some(),
            can_undo: !shown.chat.edits.changes.is_empty(),
            can_redo: shell.library.can_redo(key),
        })
    })
    .await
}

/// The segments of each type, and the tool calls.
fn count(shown: &Shown) -> (Counts, usize) {
    let (mut counts, mut calls) = (Counts::new(), 0);
    for piece in shown.turns.iter().flat_map(Shown::pieces) {
        match piece {
            Piece::Segment(segment) => *counts.entry(segment.kind()).or_default() += 1,
            Piece::Attachment(_) => *counts.entry(SegmentType::Text).or_default() += 1,
            Piece::Steps(spots) => calls += spots.iter().filter(|spot| shown.edited.tree.is_call(**spot)).count(),
        }
    }
    (counts, calls)
}

/// The start of a prompt's own words, for the outline.
fn prompt(turn: &Turn) -> Option<String> {
    let words = turn.stretches.iter().find_map(|stretch| match stretch {
        Stretch::Words(message) if turn.role == Role::User => Some(excerpt(&message.content)),
        _ => None,
    });
    words.or((turn.role == Role::User).then(String::new))
}

#[tauri::command]
pub async fn hits(app: AppHandle, key: Key, search: String) -> Result<Hits, Failure> {
    in_background(app, move |shell| Ok(shell.library.shown(key)?.hits(&search))).await
}

#[tauri::command]
pub async fn secrets(app: AppHandle, key: Key) -> Result<Vec<Secret>, Failure> {
    in_background(app, move |shell| Ok(shell.library.shown(key)?.secrets())).await
}

#[tauri::command]
pub async fn messages(app: AppHandle, key: Key, from: usize, count: usize) -> Result<Vec<MessageView>, Failure> {
    in_background(app, move |shell| {
        let shown = shell.library.shown(key)?;
        let head = shown.edited.tree.without_messages();
        let renderer = Renderer::new(&head);
        Ok(shown.turns.iter().skip(from).take(count).map(|turn| view(turn, &shown.edited.tree, &renderer)).collect())
    })
    .await
}

/// The blocks stand in the order of [`Shown::pieces`].
fn view(turn: &Turn, tree: &Tree, renderer: &Renderer<'_>) -> MessageView {
    let blocks = turn.stretches.iter().flat_map(|stretch| match stretch {
        Stretch::Words(message) => segments(message, renderer).into_iter().map(Block::Segment).collect(),
        Stretch::Attachment(name, message) => {
            let html = segments(message, renderer).into_iter().map(|segment| segment.html).collect();
            vec![Block::Attachment { name: name.clone(), html }]
        }
        Stretch::Steps(spots) => {
            vec![Block::Steps { steps: spots.iter().filter_map(|at| step_view(tree, *at)).collect() }]
        }
    });
    let Turn { role, created_at, model, fork, .. } = turn;
    MessageView {
        role: *role,
        created_at: *created_at,
        model: model.clone(),
        fork: fork.clone(),
        blocks: blocks.collect(),
    }
}

fn segments(message: &Message, renderer: &Renderer<'_>) -> Vec<SegmentView> {
    let segment = |(segment, html): (Segment<'_>, String)| {
        let (label, lines) = match &segment {
            Segment::Code { language, text } => (language.clone().unwrap_or_default(), text.lines().count()),
            Segment::Thinking { text } => (excerpt(text), 0),
            Segment::Text { text } => (String::new(), text.lines().count()),
            _ => (String::new(), 0),
        };
        SegmentView { kind: segment.kind(), html, label, lines }
    };
    renderer.message(message).into_iter().map(segment).collect()
}

fn step_view(tree: &Tree, at: Spot) -> Option<StepView> {
    let step = tree.step(at)?;
    let diff = step.message.segments().into_iter().find_map(|segment| match segment {
        Segment::Code { language, text } if language.as_deref() == Some("diff") => Some(text),
        _ => None,
    });
    let changed = |mark: char, header: &str| {
        diff.iter()
            .flat_map(|diff| diff.lines())
            .filter(|line| line.starts_with(mark) && !line.starts_with(header))
            .count()
    };
    let (added, removed, subject) = (changed('+', "+++ "), changed('-', "--- "), excerpt(&step.subject));
    Some(StepView { at, name: step.name, subject, is_edit: step.is_edit, has_failed: step.has_failed, added, removed })
}

/// The input and the output of a tool call, or the diff of an edit.
#[tauri::command]
pub async fn step(app: AppHandle, key: Key, at: Spot) -> Result<Vec<SegmentView>, Failure> {
    in_background(app, move |shell| {
        let tree = &shell.library.shown(key)?.edited.tree;
        Ok(segments(&tree.step(at).ok_or(Failure::Gone)?.message, &Renderer::new(&tree.without_messages())))
    })
    .await
}

/// Those of some tool calls that have a word of the search, or one of some texts. The page unfolds them.
#[tauri::command]
pub async fn steps_with(
    app: AppHandle,
    key: Key,
    spots: Vec<Spot>,
    search: String,
    texts: Vec<String>,
) -> Result<Vec<bool>, Failure> {
    in_background(app, move |shell| {
        let (shown, query) = (shell.library.shown(key)?, as_typed(&search));
        let has =
            |content: &str| !query.occurrences(content).is_empty() || texts.iter().any(|text| content.contains(text));
        let is_hit = |at| shown.edited.tree.step(at).is_some_and(|step| !step.is_edit && has(&step.message.content));
        Ok(spots.into_iter().map(is_hit).collect())
    })
    .await
}

/// Makes the text for [`json_lines`]. Of requests that overtake each other, the one with the highest number stays.
#[tauri::command]
pub async fn prepare_json(app: AppHandle, request: u32, key: Key, choices: Choices) -> Result<JsonSize, Failure> {
    in_background(app, move |shell| {
        let chosen = Chosen::new(&shell.library, Scope::Conversation { key }, &choices);
        let mut made = JsonPane::default();
        made.request = request;
        match chosen.first() {
            Ok(conversation) => {
                preview_json(&conversation, &chosen.write_options, &mut made).map_err(Failure::system)?
            }
            Err(error) if matches!(error.kind, ErrorKind::NothingToWrite | ErrorKind::UnknownId) => {}
            Err(error) => return Err(error.into()),
        }
        let (size, mut pane) = (made.size(), shell.json.lock());
        if request >= pane.request {
            *pane = made;
        }
        Ok(size)
    })
    .await
}

#[tauri::command]
pub async fn json_lines(app: AppHandle, from: usize, count: usize) -> Result<Vec<JsonLine>, Failure> {
    in_background(app, move |shell| {
        let pane = shell.json.lock();
        Ok((from..).take(count).map_while(|index| pane.line(index)).collect())
    })
    .await
}
