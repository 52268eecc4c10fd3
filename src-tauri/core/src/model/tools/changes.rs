//! What a call does to the text of files.

use serde_json::value::RawValue;

use super::arguments::{BLOCKS, COMMAND, CONTENT, NEW, OLD, PATCH, PATH, REPLACEMENTS, REPLACES_ALL};
use super::patch::{self, Hunk};
use super::text::is_patch;
use super::{Arguments, ToolCall, ToolKind, search_replace};

/// One change to one file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileChange {
    Write(String),
    Append(String),
    Replace {
        old: String,
        new: String,
        everywhere: bool,
    },
    Patch(Vec<Hunk>),
    MoveTo(String),
    Delete,
    /// The call does not say exactly what it changes.
    Unknown,
}

impl FileChange {
    /// The text after the change. `None` if that is not certain, or if the change is not one of the text.
    pub fn apply(self, text: Option<String>) -> Option<String> {
        match self {
            Self::Write(new) => Some(new),
            Self::Append(more) => Some(text? + &more),
            // Several agents make a file by replacing nothing.
            Self::Replace { old, new, .. } if old.is_empty() => text.is_none_or(|text| text.is_empty()).then_some(new),
            Self::Replace { old, new, everywhere } => {
                let text = text?;
                let places = text.matches(&old).count();
                (places == 1 || (everywhere && places > 1)).then(|| text.replace(&old, &new))
            }
            Self::Patch(hunks) => patch::apply(&hunks, &text?),
            Self::MoveTo(_) | Self::Delete | Self::Unknown => None,
        }
    }
}

impl ToolCall {
    /// Its changes in order, each with the path as the call spells it. A call that failed has changed nothing.
    pub(crate) fn file_changes(&self) -> Vec<(String, FileChange)> {
        let kind = self.kind();
        if self.is_error || !matches!(kind, ToolKind::Write | ToolKind::Edit) {
            return Vec::new();
        }
        let (arguments, paths) = (Arguments::of(self.input_json()), self.paths());
        let stated = match (&paths[..], self.patch(&arguments)) {
            ([path], _) if kind == ToolKind::Write => Vec::from_iter(written(&arguments).map(|it| (path.clone(), it))),
            ([path], _) if self.name.to_lowercase().contains("delete") => vec![(path.clone(), FileChange::Delete)],
            (_, Some(patch)) => patch::changes(&patch),
            _ => replacements(&arguments).or_else(|| in_blocks(&arguments)).unwrap_or_default(),
        };
        if stated.is_empty() { paths.into_iter().map(|path| (path, FileChange::Unknown)).collect() } else { stated }
    }

    /// The patch may be the whole input, an argument, a word of a command, or a part of a script.
    fn patch(&self, arguments: &Arguments<'_>) -> Option<String> {
        let places = [self.input_json()].into_iter().chain(arguments.all(PATCH)).chain(arguments.all(COMMAND));
        let texts = |json| serde_json::from_str(json).map(|text| vec![text]).or_else(|_| serde_json::from_str(json));
        places.flat_map(texts).flatten().find(|text: &String| is_patch(text) || text.contains(patch::BEGIN))
    }
}

pub(super) fn written(arguments: &Arguments<'_>) -> Option<FileChange> {
    let appends = arguments.text(&["mode"]).as_deref() == Some("append") || is_set(arguments, &["append"]);
    arguments.text(CONTENT).map(if appends { FileChange::Append } else { FileChange::Write })
}

fn is_set(arguments: &Arguments<'_>, names: &[&str]) -> bool {
    arguments.all(names).any(|json| json == "true")
}

/// `None` unless each of them is understood.
fn replacements(arguments: &Arguments<'_>) -> Option<Vec<(String, FileChange)>> {
    let one = |item: &Arguments<'_>| {
        let expected = item.all(&["expected_replacements"]).find_map(|json| json.parse::<usize>().ok());
        let everywhere = is_set(item, REPLACES_ALL) || expected.is_some_and(|count| count > 1);
        let change = FileChange::Replace { old: item.text(OLD)?, new: item.text(NEW)?, everywhere };
        Some((item.text(PATH).or_else(|| arguments.text(PATH))?, change))
    };
    match arguments.all(REPLACEMENTS).find_map(|list| serde_json::from_str::<Vec<&RawValue>>(list).ok()) {
        Some(list) => list.into_iter().map(|item| one(&Arguments::of(item.get()))).collect(),
        None => Some(vec![one(arguments)?]),
    }
}

fn in_blocks(arguments: &Arguments<'_>) -> Option<Vec<(String, FileChange)>> {
    let (path, blocks) = (arguments.text(PATH)?, arguments.text(BLOCKS)?);
    let change = |[old, new]: [&str; 2]| FileChange::Replace { old: old.into(), new: new.into(), everywhere: false };
    Some(search_replace::replacements(&blocks)?.into_iter().map(|sides| (path.clone(), change(sides))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_of_search_and_replace_are_replayed_unless_one_is_cut_off() {
        let edited = |diff: &str| {
            let input = serde_json::json!({"path": "a.txt", "diff": diff}).to_string();
            let call = ToolCall { name: "replace_in_file".into(), input: Some(input), ..ToolCall::default() };
            call.file_changes().into_iter().try_fold("a\nb\n".to_owned(), |text, (_, change)| change.apply(Some(text)))
        };
        let first = "------- SEARCH\na\n=======\nx\n+++++++ REPLACE\n\n";
        let second = "<<<<<<< SEARCH\n:start_line:2\n-------\nb\n=======\n";
        assert_eq!(edited(&format!("{first}{second}>>>>>>> REPLACE")).as_deref(), Some("x\n"));
        assert_eq!(edited(&format!("{first}{second}")), None);
    }
}
