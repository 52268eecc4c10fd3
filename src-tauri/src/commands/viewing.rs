//! Pages of the chat that is shown. The page never gets a whole export.

use chatsift_core::programs::{
    Failure, Hits, Key, Piece, Renderer, Scope, Secret, Shown, ShownTurn, Spot, Stretch, SubAgent, excerpt,
    preview_json, resume_command, site_name,
};
use chatsift_core::{ErrorKind, Message, Part, Role, Segment, SegmentType};
use tauri::AppHandle;

use crate::chosen::Chosen;
use crate::json_pane::JsonPane;
use crate::shell::in_background;
use crate::wire::{Block, Choices, Counts, JsonLine, JsonSize, MessageView, Overview, SegmentView, TurnMark, Work};

#[tauri::command]
pub async fn overview(app: AppHandle, key: Key) -> Result<Overview, Failure> {
    in_background(app, move |shell| {
        let shown = shell.desk.shown(key)?;
        let (tree, (counts, tool_calls)) = (shown.tree(), count(&shown));
        let mark = |turn: &ShownTurn| TurnMark {
            role: turn.role,
            ticked: shown.is_ticked(turn),
            private: shown.is_private(turn),
            bookmarks: shown.bookmarks(turn),
            prompt: prompt(turn),
        };
        let head = tree.head.clone();
        Ok(Overview {
            key,
            id: shell.desk.lasting_id(key),
            revision: shown.revision,
            site_name: site_name(&head.site),
            session: if head.parent.is_some() { shell.desk.session_of(key)? } else { None },
            resume_command: resume_command(&head),
            title: head.title,
            name: tree.name(),
            site: head.site,
            url: head.url,
            project: head.project,
            created_at: head.created_at,
            tokens: tree.usage().total() as f64,
            starred: tree.is_starred,
            tags: tree.tags.iter().cloned().collect(),
            is_kept: shell.desk.is_kept(key),
            is_paste: shown.pasted.is_some(),
            counts,
            tool_calls,
            turns: shown.turns.iter().map(mark).collect(),
            notices: shown.notices(),
            has_preamble: tree.preamble.is_some(),
        })
    })
    .await
}

/// How many segments there are of each type, and how many tool calls.
fn count(shown: &Shown) -> (Counts, usize) {
    let (mut counts, mut calls) = (Counts::new(), 0);
    for piece in shown.turns.iter().flat_map(Shown::pieces) {
        match piece {
            Piece::Segment(segment) => *counts.entry(segment.kind()).or_default() += 1,
            Piece::Attachment(..) => *counts.entry(SegmentType::Text).or_default() += 1,
            Piece::Steps(spots) => {
                calls += spots.iter().filter(|spot| matches!(shown.part(**spot), Some(Part::Tool(_)))).count()
            }
        }
    }
    (counts, calls)
}

/// The start of a prompt's own words, for the outline.
fn prompt(turn: &ShownTurn) -> Option<String> {
    let words = turn.stretches.iter().find_map(|stretch| match stretch {
        Stretch::Words(message) if turn.role == Role::User => Some(excerpt(&message.content)),
        _ => None,
    });
    words.or((turn.role == Role::User).then(String::new))
}

#[tauri::command]
pub async fn hits(app: AppHandle, key: Key, search: String) -> Result<Hits, Failure> {
    in_background(app, move |shell| Ok(shell.desk.shown(key)?.hits(&shell.desk.sought(key.shelf(), &search)?))).await
}

#[tauri::command]
pub async fn secrets(app: AppHandle, key: Key) -> Result<Vec<Secret>, Failure> {
    in_background(app, move |shell| Ok(shell.desk.shown(key)?.secrets())).await
}

#[tauri::command]
pub async fn messages(app: AppHandle, key: Key, from: usize, count: usize) -> Result<Vec<MessageView>, Failure> {
    in_background(app, move |shell| {
        let shown = shell.desk.shown(key)?;
        let head = shown.without_messages();
        let renderer = Renderer::new(&head);
        Ok((from..shown.turns.len()).take(count).map(|index| view(&shown, index, &renderer)).collect())
    })
    .await
}

/// The blocks stand in the order of [`Shown::pieces`].
fn view(shown: &Shown, index: usize, renderer: &Renderer<'_>) -> MessageView {
    let turn = &shown.turns[index];
    let blocks = turn.stretches.iter().flat_map(|stretch| match stretch {
        Stretch::Words(message) => segments(message, renderer).into_iter().map(Block::Segment).collect(),
        Stretch::Attachment(name, message) => {
            let html = segments(message, renderer).into_iter().map(|segment| segment.html).collect();
            vec![Block::Attachment { name: name.clone(), html }]
        }
        Stretch::Steps(spots) => {
            vec![Block::Steps { steps: spots.iter().filter_map(|at| shown.call(index, *at)).collect() }]
        }
    });
    let ShownTurn { role, created_at, model, fork, .. } = turn;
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

#[tauri::command]
pub async fn work(app: AppHandle, key: Key) -> Result<Work, Failure> {
    in_background(app, move |shell| {
        let shown = shell.desk.shown(key)?;
        let calls = shown.work();
        Ok(Work { known_files: shown.known_files(&calls), calls, sub_agents: shell.desk.sub_agents(key)? })
    })
    .await
}

#[tauri::command]
pub async fn sub_agent(app: AppHandle, key: Key, at: Spot) -> Result<Option<SubAgent>, Failure> {
    in_background(app, move |shell| shell.desk.sub_agent_at(key, at)).await
}

/// The input and the output of a tool call, or the diff of an edit.
#[tauri::command]
pub async fn step(app: AppHandle, key: Key, at: Spot) -> Result<Vec<SegmentView>, Failure> {
    in_background(app, move |shell| {
        let shown = shell.desk.shown(key)?;
        Ok(segments(&shown.step(at).ok_or(Failure::Gone)?.message, &Renderer::new(&shown.without_messages())))
    })
    .await
}

/// For each tool call in `spots`, whether it has a word of `search` or one of `texts`. The page unfolds those that do.
#[tauri::command]
pub async fn steps_with(
    app: AppHandle,
    key: Key,
    spots: Vec<Spot>,
    search: String,
    texts: Vec<String>,
) -> Result<Vec<bool>, Failure> {
    in_background(app, move |shell| {
        let (shown, sought) = (shell.desk.shown(key)?, shell.desk.sought(key.shelf(), &search)?);
        let has = |content: &str| !sought.find(content).is_empty() || texts.iter().any(|text| content.contains(text));
        let is_hit = |at| shown.step(at).is_some_and(|step| !step.is_edit && has(&step.message.content));
        Ok(spots.into_iter().map(is_hit).collect())
    })
    .await
}

/// Makes the text for [`json_lines`]. Of requests that overtake each other, the one with the highest number stays.
#[tauri::command]
pub async fn prepare_json(app: AppHandle, request: u32, key: Key, choices: Choices) -> Result<JsonSize, Failure> {
    in_background(app, move |shell| {
        let chosen = Chosen::new(&shell.desk, Scope::Conversation { key }, &choices)?;
        let mut made = JsonPane::default();
        made.request = request;
        match chosen.chats.first() {
            Ok(tree) => preview_json(tree, &chosen.options, &mut made).map_err(Failure::system)?,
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
