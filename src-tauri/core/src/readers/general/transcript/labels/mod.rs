//! Decides which lines of a text are its labels.
//!
//! [`marks`] finds the lines that could be one, by their [shape](speaker_line) and their [name](names). [`known`]
//! offers the reading of a site or an exporter, and [`by_shape`] one that it learns from the text, unless that is one
//! of the other [`documents`]. A few labels are [`hidden`] at first. Labels that are [`given`] need no
//! guessing. One side may be [`unmarked`].

mod by_shape;
mod documents;
pub(super) mod given;
mod hidden;
mod known;
mod marks;
mod names;
mod previews;
mod speaker_line;
mod unmarked;

use std::borrow::Cow;

pub(super) use self::documents::introduces_sample;
use self::marks::Turns;
pub(super) use self::marks::{Mark, has_label, is_label};
use self::speaker_line::Frame;
use super::header;
use crate::Notices;
use crate::readers::kit::roles::Voice;
use crate::readers::sites::text::{DIALECTS, Dialect, Kind};
use crate::readers::sites::{self, exporters};
use crate::{Role, markdown};

pub(super) struct Choice<'a> {
    /// `None` for a text that is read by its shape alone.
    pub dialect: Option<&'static Dialect>,
    /// Whether a person named the labels.
    pub is_given: bool,
    /// In order, and never empty.
    pub turns: Vec<(Role, Mark<'a>)>,
    /// Lines that look the same and name a system or a tool.
    pub others: Vec<Mark<'a>>,
}

impl<'a> Choice<'a> {
    pub fn first(&self) -> &Mark<'a> {
        &self.turns[0].1
    }

    /// The names or icons in the user's first label and in the assistant's.
    pub fn names(&self) -> Vec<String> {
        let name = |role| {
            let label = &self.turns.iter().find(|(own, _)| *own == role)?.1.label;
            if label.key.is_empty() { label.style.icon.map(String::from) } else { Some(label.key.clone()) }
        };
        [Role::User, Role::Assistant].into_iter().filter_map(name).collect()
    }

    /// Whether both speakers end under other names than they began with.
    pub fn changes_labels(&self) -> bool {
        [Role::User, Role::Assistant].into_iter().all(|role| {
            let mut names = self.turns.iter().filter(|(own, _)| *own == role).map(|(_, mark)| &mark.label.key);
            names.next().zip(names.next_back()).is_some_and(|(first, last)| first != last)
        })
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.dialect.is_some_and(|dialect| dialect.kind == kind)
    }

    pub fn is_export(&self) -> bool {
        self.is(Kind::Exporter) || self.is(Kind::Steps)
    }

    pub fn is_page(&self) -> bool {
        self.dialect.is_some_and(Dialect::is_page)
    }

    /// The message from a label to `end`, out of the quote or the list item that holds both.
    pub fn body<'t>(&self, mark: &Mark<'t>, text: &'t str, end: usize) -> Cow<'t, str> {
        match mark.label.style.frame {
            _ if self.is(Kind::PageWithPreviews) => previews::body(mark, text, end),
            Frame::Callout | Frame::Quote => markdown::unquote_lines(&mark.body(text, end)).into(),
            Frame::ListItem => mark.body_of_item(text, end).into(),
            _ => mark.body(text, end),
        }
    }

    /// The site that the assistant's label names, else the one in an exporter's footer, else the dialect's.
    pub fn site(&self, text: &str) -> &'static str {
        let reply = self.turns.iter().find(|(role, _)| *role == Role::Assistant).map(|(_, mark)| &*mark.label.key);
        let named = || reply.and_then(names::site);
        let Some(dialect) = self.dialect else { return named().unwrap_or("") };
        let credit =
            if dialect.is_page() { None } else { exporters::CREDIT.captures(markdown::split_last_line(text).1) };
        let credited = || sites::named(&credit?[1]);
        match dialect.site {
            // Several pages share their label for the user.
            _ if reply.is_none() && dialect.is_page() => "",
            // Duck.ai labels a reply with another site's model.
            own if !own.is_empty() && dialect.labels.is_empty() => own,
            own => named().or_else(credited).unwrap_or(own),
        }
    }
}

pub(super) fn choose(text: &str) -> Option<Choice<'_>> {
    let mut marks = marks::find(text);
    known::add_joined_labels(&mut marks, text);
    hidden::split_exchanges(&mut marks, text);
    documents::drop_assistant_field(&mut marks);
    let (dialect, mut turns) = match (known::find(text, &marks), by_shape::find(text, &marks)) {
        (Some((dialect, named)), Some(shaped)) if dialect.signature.is_none() && is_better(text, &shaped, &named) => {
            (None, shaped)
        }
        (Some((dialect, named)), _) => (Some(dialect), named),
        (None, None) => return given::by_icons(text).or_else(|| given::by_times(text)),
        (None, Some(shaped)) => {
            let is_its_own =
                |dialect: &&Dialect| dialect.labels.is_empty() && known::is_signed(dialect, text, shaped[0].1);
            (DIALECTS.iter().copied().find(is_its_own), shaped)
        }
    };
    while dialect.is_none()
        && let Some(later) = by_shape::continuation(text, &marks, &turns)
    {
        turns.extend(later);
    }
    let has_others = dialect.is_none_or(|dialect| dialect.kind == Kind::Steps);
    let others = if has_others { other_speakers(&marks, &turns) } else { Vec::new() };
    let has_quoted_prompts = dialect.is_none() && by_shape::replies_follow_quotes(text, &turns);
    let mut turns = turns.into_iter().map(|(role, mark)| (role, mark.clone())).collect();
    if dialect.is_none() {
        hidden::add_odd_labels(&mut turns, text);
    }
    hidden::add_labels_in_code(&mut turns, text);
    if has_quoted_prompts {
        unmarked::add(&mut turns, Role::Assistant, text, unmarked::below_quote);
    }
    Some(Choice { dialect, is_given: false, turns, others })
}

/// Tells why a text was not split, if some of its lines look like labels.
pub(super) fn explain_refusal(text: &str, notices: &mut Notices) {
    if let Some((reason, label)) = by_shape::refusal(text, &marks::find(text)) {
        notices.add_named(reason, label.trim_matches(['*', '_', ' ']));
    }
}

/// Whether the labels found by shape beat a dialect's. They do if the dialect finds far fewer exchanges, or if its labels
/// stand inside one of their messages, as those of a pasted export do.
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
        let names_speaker = mark.is(Voice::System) || mark.is(Voice::Tool);
        mark.label.style.lines_up_with(style) && names_speaker && !is_taken(mark)
    };
    marks.iter().filter(is_other).cloned().collect()
}
