//! The tasks of Codex in the cloud, which ChatGPT's export keeps in `codex.json`. They have no times.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::thread;
use crate::readers::kit::json::{self, Label, List, Raw};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Arguments, Context, Draft, Head, Link, Outline, Stamp, id_or_number};
use crate::{Error, NoticeKind, markdown};

pub(super) fn claims(record: &Outline<'_>) -> bool {
    let is_turn = |turn: &Outline<'_>| turn["input_items"].is_array() || turn["output_items"].is_array();
    record["turns"].holds(is_turn) && record["id"].text().starts_with("task_")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Task<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    title: Label<'a>,
    turns: List<Item<'a, TaskStep<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TaskStep<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    /// Several attempts at one prompt share it.
    previous_turn_id: Label<'a>,
    role: Label<'a>,
    /// Such as `completed`, or `TaskTurnStatusEnum.FAILED`.
    turn_status: Label<'a>,
    custom_instructions: Label<'a>,
    /// [`Entry`]s.
    input_items: Raw<'a>,
    output_items: Raw<'a>,
}

/// The fields of all types of item.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    #[serde(borrow)]
    r#type: Label<'a>,
    /// [`Piece`]s.
    content: Raw<'a>,
    /// The line of a diff that a comment is on.
    position: Value,
    pr_title: Label<'a>,
    pr_message: Label<'a>,
    output_diff: Value,
    /// The lines of the repository that an answer cites. They are half of the file's bytes.
    files: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Piece<'a> {
    #[serde(borrow)]
    content_type: Label<'a>,
    text: json::Text<'a>,
    asset_pointer: Label<'a>,
}

pub(super) fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Task { id, title, turns } = json::parse(record)?;
    let head = Head {
        site: "codex".into(),
        title: title.to_string(),
        url: id.get().map(|id| format!("https://chatgpt.com/codex/tasks/{id}")).unwrap_or_default(),
        id: id.get().map(str::to_owned),
        ..Head::default()
    };
    let ids: Vec<_> = turns.iter().enumerate().map(|(index, turn)| id_or_number(turn.id.get(), index)).collect();
    let known: HashSet<_> = ids.iter().map(|id| &**id).collect();
    let link = |(index, turn): (usize, &Item<'_, TaskStep<'_>>)| {
        let named = turn.previous_turn_id.get().and_then(|previous| known.get(previous).copied());
        Link { id: &ids[index], parent: named.or(index.checked_sub(1).map(|before| &*ids[before])), time: None }
    };
    let links: Vec<_> = turns.iter().enumerate().map(link).collect();
    context.emit_tree(context.draft(head), &links, None, |draft, index| draft.item("turn", &turns[index], write_turn));
    Ok(())
}

fn write_turn(draft: &mut Draft, turn: &TaskStep<'_>) {
    let Some(role) = draft.speaker(&turn.role) else { return };
    draft.turn(role, Stamp::default());
    draft.each_item("input_items", turn.input_items, write_entry);
    draft.each_item("output_items", turn.output_items, write_entry);
    let is_unfinished = turn.turn_status.get().is_some_and(|status| !status.to_lowercase().ends_with("completed"));
    if is_unfinished {
        draft.note(NoticeKind::ServiceMessages);
    }
    if !markdown::is_blank(&turn.custom_instructions) {
        draft.note(NoticeKind::HiddenContext);
    }
}

fn write_entry(draft: &mut Draft, entry: &Entry<'_>) {
    match &*entry.r#type {
        "message" | "" => write_pieces(draft, entry.content),
        "comment" => {
            match (&entry.position["path"], entry.position["line"].as_u64()) {
                (Value::String(path), Some(line)) => draft.quote(&format!("{path}:{line}")),
                (Value::String(path), None) => draft.quote(path),
                (Value::Null, _) => {}
                _ => draft.unknown("position"),
            }
            write_pieces(draft, entry.content);
        }
        name @ ("pr" | "follow_up_diff") => draft.tool_call("", name, || entry.change()),
        name @ "partial_repo_snapshot" => draft.tool_result("", name, || excerpts(entry.files).into()),
        "ide_context" | "prior_conversation" | "pre_apply_patch" | "pull_request_info" => {
            draft.note(NoticeKind::HiddenContext);
        }
        other => draft.unknown(other),
    }
}

/// A citation stands in mid-sentence, so the text around it is one passage.
fn write_pieces(draft: &mut Draft, pieces: Raw<'_>) {
    let mut passage = String::new();
    for piece in draft.items::<Piece<'_>>("content", pieces) {
        match &*piece.content_type {
            "text" if piece.text.is_empty() => draft.unknown_if_it_has_words("text", piece.json),
            "text" => passage.push_str(&piece.text),
            "repo_file_citation" | "terminal_chunk_citation" => draft.note(NoticeKind::Citations),
            "image_asset_pointer" | "image_asset_pointer_citation" => {
                draft.verbatim(&std::mem::take(&mut passage));
                thread::write_picture(draft, "", &piece.asset_pointer);
            }
            other => draft.unknown(other),
        }
    }
    draft.verbatim(&passage);
}

impl Entry<'_> {
    /// The export keeps most diffs elsewhere, and has only their titles and messages.
    fn change(&self) -> Arguments {
        let mut change = json!({
            "title": self.pr_title.get(),
            "message": self.pr_message.get(),
            "commit_message": self.output_diff["commit_message"],
            "diff": self.output_diff["diff"],
        });
        if let Some(members) = change.as_object_mut() {
            members.retain(|_, value| !value.is_null());
        }
        Arguments::value(&change)
    }
}

/// Each stretch of lines under `PATH:FIRST LINE`.
fn excerpts(files: Raw<'_>) -> String {
    let files: Vec<Value> = files.or_default();
    let mut excerpts = Vec::new();
    for file in &files {
        let path = json::text(&file["path"]);
        excerpts.extend(file["contents"].as_str().map(|whole| format!("{path}\n{whole}")));
        for stretch in json::items(&file["line_range_contents"]) {
            let lines = json::items(&stretch["content"]).filter_map(Value::as_str);
            let lines: Vec<_> = lines.map(|line| line.trim_end_matches('\n')).collect();
            excerpts.push(format!("{path}:{}\n{}", stretch["line_range_start"], lines.join("\n")));
        }
    }
    excerpts.join("\n\n")
}
