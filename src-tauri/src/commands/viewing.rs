//! Pages of what is open. The page never gets a whole export.

use chatsift_core::desktop::{Renderer, preview_json};
use chatsift_core::{Message, Search, Segment};
use tauri::AppHandle;

use super::write_options;
use crate::library::{Chosen, Entry, Glance, Version, excerpt};
use crate::shell::{JsonPane, in_background};
use crate::wire::{
    BranchRow, Choices, Failure, JsonLine, JsonSize, Key, MessageView, Overview, Query, Row, Scope, SegmentView,
};

const SOURCE_LINE_BYTES: usize = 160;
/// Laying out a line of megabytes would stall the window.
const JSON_LINE_BYTES: usize = 600;

#[tauri::command]
pub async fn list(app: AppHandle, query: Query) -> Result<Vec<Key>, Failure> {
    in_background(app, move |shell| Ok(shell.library.read().list(&query))).await
}

#[tauri::command]
pub async fn rows(app: AppHandle, keys: Vec<Key>) -> Result<Vec<Row>, Failure> {
    let row = |key, Glance { head, opening, messages, counts, .. }: &Glance| Row {
        key,
        title: head.title.clone(),
        opening: opening.clone(),
        created_at: head.created_at,
        messages: *messages,
        counts: counts.clone(),
    };
    in_background(app, move |shell| {
        keys.into_iter().map(|key| Ok(row(key, &shell.library.read().entry(key)?.glance))).collect()
    })
    .await
}

#[tauri::command]
pub async fn overview(app: AppHandle, key: Key, search: String) -> Result<Overview, Failure> {
    in_background(app, move |shell| {
        let library = shell.library.read();
        Ok(describe(key, library.entry(key)?, &*library.version(key)?, Search::new(&search)))
    })
    .await
}

fn describe(key: Key, entry: &Entry, version: &Version, search: Option<Search>) -> Overview {
    let conversation = &version.conversation;
    let branch_row = |(place, end): (usize, &usize)| {
        let (messages, ending) = entry.tree.branch_ending(*end);
        BranchRow { messages, on_screen: place == entry.on_screen, ending: excerpt(ending) }
    };
    let is_hit =
        |index: &usize| search.as_ref().is_some_and(|search| search.is_in(&conversation.messages[*index].content));
    Overview {
        key,
        revision: version.revision,
        title: conversation.title.clone(),
        site: conversation.site.clone(),
        url: conversation.url.clone(),
        branch: entry.shown,
        branches: entry.ends.iter().enumerate().map(branch_row).collect(),
        counts: entry.glance.counts.clone(),
        ticked: entry.snapshot(entry.shown).ticks(version),
        hits: (0..conversation.messages.len()).filter(is_hit).collect(),
        notices: conversation.notices.clone(),
        has_preamble: conversation.preamble.is_some(),
        can_undo: entry.is_corrected(),
    }
}

#[tauri::command]
pub async fn messages(
    app: AppHandle,
    key: Key,
    from: usize,
    count: usize,
    search: String,
    highlights: bool,
) -> Result<Vec<MessageView>, Failure> {
    in_background(app, move |shell| {
        let (version, search) = (shell.library.read().version(key)?, Search::new(&search));
        let mut renderer = Renderer::new(&version.conversation);
        (renderer.search, renderer.highlights) = (search.as_ref(), highlights);
        Ok(version
            .conversation
            .messages
            .iter()
            .skip(from)
            .take(count)
            .map(|message| view(message, &renderer))
            .collect())
    })
    .await
}

fn view(message: &Message, renderer: &Renderer<'_>) -> MessageView {
    let segment = |(segment, html): (Segment<'_>, String)| {
        let label = match &segment {
            Segment::Code { language, .. } => language.clone().unwrap_or_default(),
            Segment::Thinking { text } => excerpt(text),
            _ => String::new(),
        };
        let label_is_hit = renderer.search.is_some_and(|search| search.is_in(&label));
        SegmentView { kind: segment.kind(), html, label, label_is_hit }
    };
    let segments = renderer.message(message).into_iter().map(segment).collect();
    MessageView { role: message.role, created_at: message.created_at, model: message.model.clone(), segments }
}

/// A message's lines, clipped, for choosing where to split it.
#[tauri::command]
pub async fn message_source(app: AppHandle, key: Key, index: usize) -> Result<Vec<String>, Failure> {
    in_background(app, move |shell| {
        let version = shell.library.read().version(key)?;
        let lines = version.conversation.messages.get(index).ok_or(Failure::Gone)?.content.split('\n');
        Ok(lines.map(|line| line[..line.floor_char_boundary(SOURCE_LINE_BYTES)].to_owned()).collect())
    })
    .await
}

/// Makes the text for [`json_lines`]. Of requests that overtake each other, the one with the highest number stays.
#[tauri::command]
pub async fn prepare_json(app: AppHandle, request: u32, key: Key, choices: Choices) -> Result<JsonSize, Failure> {
    in_background(app, move |shell| {
        let options = write_options(&choices);
        let chosen = Chosen::new(&shell.library, Scope::Conversation { key }, choices)?;
        let text = chosen.all().next().map(|chosen| preview_json(&chosen, &options));
        let text = text.unwrap_or_default();
        let line_starts: Vec<_> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let size = JsonSize { lines: line_starts.len() - 1, bytes: text.len() };
        let mut pane = shell.json.lock();
        if request >= pane.request {
            *pane = JsonPane { request, text, line_starts };
        }
        Ok(size)
    })
    .await
}

#[tauri::command]
pub async fn json_lines(app: AppHandle, from: usize, count: usize) -> Result<Vec<JsonLine>, Failure> {
    in_background(app, move |shell| {
        let pane = shell.json.lock();
        let clip = |line: &str| {
            let shown = line.floor_char_boundary(JSON_LINE_BYTES);
            JsonLine { text: line[..shown].to_owned(), clipped: line.len() - shown }
        };
        let start = pane.line_starts.get(from).copied().unwrap_or(pane.text.len());
        Ok(pane.text[start..].lines().take(count).map(clip).collect())
    })
    .await
}
