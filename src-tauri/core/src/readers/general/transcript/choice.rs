//! Decides which lines of a text are its labels: those of a known dialect, or those that their shape gives away.

use super::marks::{self, Mark, Turns};
use super::{by_shape, documents, header, known};
use crate::Role;
use crate::readers::kit::roles::Voice;
use crate::readers::sites::text::{DIALECTS, Dialect, Kind};

pub(super) struct Choice<'a> {
    /// `None` for a text that is read by its shape alone.
    pub dialect: Option<&'static Dialect>,
    /// In order, and never empty.
    pub turns: Vec<(Role, Mark<'a>)>,
    /// Lines that look the same and name a system or a tool.
    pub others: Vec<Mark<'a>>,
}

impl Choice<'_> {
    pub fn is(&self, kind: Kind) -> bool {
        self.dialect.is_some_and(|dialect| dialect.kind == kind)
    }
}

pub(super) fn choose(text: &str) -> Option<Choice<'_>> {
    let mut marks = marks::find(text);
    known::add_joined_labels(&mut marks, text);
    let (dialect, turns) = match (known::find(text, &marks), by_shape::find(text, &marks)) {
        (Some((dialect, named)), Some(shaped)) if dialect.signature.is_none() && is_better(text, &shaped, &named) => {
            (None, shaped)
        }
        (Some((dialect, named)), _) => (Some(dialect), named),
        (None, shaped) => {
            let shaped = shaped?;
            let is_its_own =
                |dialect: &&Dialect| dialect.labels.is_empty() && known::is_signed(dialect, text, shaped[0].1);
            (DIALECTS.iter().copied().find(is_its_own), shaped)
        }
    };
    let others = other_speakers(&marks, &turns);
    Some(Choice { dialect, turns: turns.into_iter().map(|(role, mark)| (role, mark.clone())).collect(), others })
}

/// A dialect gives way where it finds only one role, or where it stands inside a message, as a pasted export does.
fn is_better(text: &str, shaped: &Turns<'_, '_>, named: &Turns<'_, '_>) -> bool {
    let (first, named_start) = (shaped[0].1, named[0].1.start);
    if first.start == named_start {
        return marks::count_exchanges(shaped) > marks::count_exchanges(named) * 2;
    }
    // Below other text, common words may be an example inside a prompt whose own label is missing.
    let is_clear =
        first.start <= header::length(text) || (!first.label.style.is_plain() && first.label.rest.is_empty());
    first.start < named_start && shaped[0].0 == Role::User && is_clear && !documents::are_header_fields(shaped)
}

/// The labels of systems and tools.
fn other_speakers<'a>(marks: &[Mark<'a>], turns: &Turns<'_, 'a>) -> Vec<Mark<'a>> {
    let style = turns[0].1.label.style;
    let is_taken = |mark: &Mark<'_>| turns.binary_search_by_key(&mark.start, |(_, turn)| turn.start).is_ok();
    let is_other = |mark: &&Mark<'_>| {
        let is_alike = mark.label.style.is_like(style) && mark.label.style.is_indented == style.is_indented;
        let names_speaker = mark.is(Voice::System) || mark.is(Voice::Tool);
        is_alike && names_speaker && !is_taken(mark)
    };
    marks.iter().filter(is_other).cloned().collect()
}
