//! Reads and applies a patch in Codex's form, `*** Begin Patch`. It has no line numbers, so no library for diffs fits.

use super::FileChange;

pub(super) const BEGIN: &str = "*** Begin Patch";

/// Some lines, and those that take their place.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hunk {
    /// A line that stands somewhere before them, such as their function's first.
    below: Option<String>,
    old: Vec<String>,
    new: Vec<String>,
    is_at_end: bool,
}

/// Empty for a patch in another form.
pub(super) fn changes(patch: &str) -> Vec<(String, FileChange)> {
    let Some((_, patch)) = patch.split_once(BEGIN) else { return Vec::new() };
    let mut changes: Vec<(String, FileChange)> = Vec::new();
    for line in patch.lines().take_while(|line| !line.starts_with("*** End Patch")) {
        match line
            .strip_prefix("*** ")
            .and_then(|header| header.split_once(": "))
            .map(|(verb, path)| (verb, path.trim()))
        {
            Some(("Add File", path)) => changes.push((path.into(), FileChange::Write(String::new()))),
            Some(("Update File", path)) => changes.push((path.into(), FileChange::Patch(Vec::new()))),
            Some(("Delete File", path)) => changes.push((path.into(), FileChange::Delete)),
            Some(("Move to", new_path)) => {
                let Some((path, update)) = changes.pop() else { continue };
                changes.extend([(path, FileChange::MoveTo(new_path.into())), (new_path.into(), update)]);
            }
            _ => match changes.last_mut() {
                Some((_, FileChange::Write(text))) => text.extend([line.strip_prefix('+').unwrap_or(line), "\n"]),
                Some((_, FileChange::Patch(hunks))) => add_line(hunks, line),
                _ => {}
            },
        }
    }
    changes
}

fn add_line(hunks: &mut Vec<Hunk>, line: &str) {
    if let Some(below) = line.strip_prefix("@@").map(str::trim) {
        return hunks.push(Hunk { below: (!below.is_empty()).then(|| below.to_owned()), ..Hunk::default() });
    }
    let mut hunk = hunks.pop().unwrap_or_default();
    match line.split_at_checked(1).unwrap_or((" ", "")) {
        ("-", text) => hunk.old.push(text.into()),
        ("+", text) => hunk.new.push(text.into()),
        ("*", _) => hunk.is_at_end = true,
        (_, text) => [&mut hunk.old, &mut hunk.new].into_iter().for_each(|lines| lines.push(text.into())),
    }
    hunks.push(hunk);
}

/// As Codex does it: each hunk is at its first place after the one before, and one that only adds goes to the end.
pub(super) fn apply(hunks: &[Hunk], text: &str) -> Option<String> {
    let (mut rest, mut lines, mut appended) =
        (&text.split_terminator('\n').collect::<Vec<_>>()[..], Vec::new(), Vec::new());
    for Hunk { below, old, new, is_at_end } in hunks {
        if let Some(below) = below {
            let passed = rest.split_off(..rest.iter().position(|line| line.trim() == below)? + 1)?;
            lines.extend(passed);
        }
        if old.is_empty() {
            appended.extend(new.iter().map(String::as_str));
            continue;
        }
        let mut places = rest.windows(old.len());
        let at = if *is_at_end { places.rposition(|it| it == old) } else { places.position(|it| it == old) }?;
        lines.extend(rest[..at].iter().copied().chain(new.iter().map(String::as_str)));
        rest = &rest[at + old.len()..];
    }
    Some(lines.iter().chain(rest).chain(&appended).flat_map(|line| [*line, "\n"]).collect())
}
