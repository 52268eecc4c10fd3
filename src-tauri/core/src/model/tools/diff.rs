//! The change between two texts, line by line.

use similar::{Algorithm, ChangeTag, DiffOp};

/// Comparing takes time by the square of this, so longer texts are shown as replaced whole.
const MOST_LINES: usize = 10_000;

/// Each line of the two texts behind `-`, `+` or a space, with a line end. There are no line numbers, since an edit
/// does not say where in its file it is.
pub(crate) fn diff(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let steps = if old.len() + new.len() <= MOST_LINES {
        similar::capture_diff_slices(Algorithm::Myers, &old, &new)
    } else {
        vec![DiffOp::Replace { old_index: 0, old_len: old.len(), new_index: 0, new_len: new.len() }]
    };
    let mut diff = String::new();
    for change in steps.iter().flat_map(|step| step.iter_changes(&old, &new)) {
        let mark = match change.tag() {
            ChangeTag::Equal => " ",
            ChangeTag::Delete => "-",
            ChangeTag::Insert => "+",
        };
        diff.extend([mark, change.value(), "\n"]);
    }
    diff
}
