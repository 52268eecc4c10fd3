//! Pages of what is open. The page never gets a whole export.

use chatsift_core::desktop::{Renderer, preview_json};
use chatsift_core::{Message, Search, Segment};
use tauri::AppHandle;

use super::write_options;
use crate::library::{Entry, Version};
use crate::shell::{JsonPane, in_background};
use crate::wire::{
    BranchRow, Choices, Failure, JsonLine, JsonSize, Key, MessageView, Overview, Query, Row, SegmentView,
};

const EXCERPT_BYTES: usize = 160;
/// Laying out a line of megabytes would stall the window.
const JSON_LINE_BYTES: usize = 600;

fn excerpt(text: &str) -> String {
    let text = text.trim_start_matches(['>', '*', '#', ' ']);
    text[..text.floor_char_boundary(EXCERPT_BYTES)].replace("**", "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of a message's own words.
fn opening_words(message: Option<&std::sync::Arc<Message>>) -> String {
    let Some(message) = message else { return String::new() };
    let text = |segment| if let Segment::Text { text } = segment { Some(text) } else { None };
    excerpt(message.segments().into_iter().find_map(text).unwrap_or(&message.content))
}

#[tauri::command]
pub async fn list(app: AppHandle, query: Query) -> Result<Vec<Key>, Failure> {
    in_background(app, move |shell| Ok(shell.library.read().list(&query))).await
}

#[tauri::command]
pub async fn rows(app: AppHandle, keys: Vec<Key>) -> Result<Vec<Row>, Failure> {
    let row = |key, version: &Version| Row {
        key,
        title: version.head.title.clone(),
        opening: opening_words(version.messages.first().filter(|_| version.head.title.is_empty())),
        created_at: version.head.created_at,
        messages: version.messages.len(),
        counts: version.counts.clone(),
    };
    in_background(app, move |shell| {
        keys.into_iter().map(|key| Ok(row(key, &*shell.library.read().version(key)?))).collect()
    })
    .await
}

#[tauri::command]
pub async fn overview(app: AppHandle, key: Key, search: String) -> Result<Overview, Failure> {
    in_background(app, move |shell| Ok(describe(key, shell.library.read().entry(key)?, Search::new(&search)))).await
}

fn describe(key: Key, entry: &Entry, search: Option<Search>) -> Overview {
    let Version { head, messages, ticked, counts, revision } = &**entry.version();
    let branch_row = |branch: &std::sync::Arc<Version>| BranchRow {
        messages: branch.messages.len(),
        on_screen: branch.was_on_screen(),
        ending: opening_words(branch.messages.last()),
    };
    let is_hit = |index: &usize| search.as_ref().is_some_and(|search| search.is_in(&messages[*index].content));
    Overview {
        key,
        revision: *revision,
        title: head.title.clone(),
        site: head.site.clone(),
        url: head.url.clone(),
        branch: entry.shown,
        branches: entry.branches.iter().map(branch_row).collect(),
        counts: counts.clone(),
        ticked: ticked.clone(),
        hits: (0..messages.len()).filter(is_hit).collect(),
        notices: head.notices.clone(),
        has_preamble: head.preamble.is_some(),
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
        let mut renderer = Renderer::new(&version.head);
        (renderer.search, renderer.highlights) = (search.as_ref(), highlights);
        Ok(version.messages.iter().skip(from).take(count).map(|message| view(message, &renderer)).collect())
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
        let lines = version.messages.get(index).ok_or(Failure::Gone)?.content.split('\n');
        Ok(lines.map(|line| line[..line.floor_char_boundary(EXCERPT_BYTES)].to_owned()).collect())
    })
    .await
}

/// Makes the text for [`json_lines`]. Of requests that overtake each other, the one with the highest number stays.
#[tauri::command]
pub async fn prepare_json(app: AppHandle, request: u32, key: Key, choices: Choices) -> Result<JsonSize, Failure> {
    in_background(app, move |shell| {
        let version = shell.library.read().version(key)?;
        let text = version.chosen(&choices).map(|chosen| preview_json(&chosen, &write_options(&choices)));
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
