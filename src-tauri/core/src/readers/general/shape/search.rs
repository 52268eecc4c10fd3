//! Looks through JSON for lists that may be chats, wherever they nest.

use std::cell::OnceCell;

use super::about::{About, Tables};
use super::list::{List, Setting};
use crate::markdown::fences;
use crate::readers::general::fields::{self, Field, Fields};
use crate::readers::general::{names, prose};
use crate::readers::kit::lines;

/// Each level scans its part of the text anew, so the search must end early.
const DEEPEST: usize = 10;
/// The length from which a key without digits is taken for an id, such as Firebase's `-NxKqWbTzLmPaVcRdYeF`.
const ID_CHARS: usize = 16;

/// The object that a list is a member of.
pub(super) struct Holder<'a> {
    pub fields: Fields<'a>,
    about: OnceCell<About>,
    tables: OnceCell<Tables<'a>>,
}

impl<'a> Holder<'a> {
    pub fn new(fields: Fields<'a>) -> Self {
        Self { fields, about: OnceCell::new(), tables: OnceCell::new() }
    }

    pub fn about(&self) -> &About {
        self.about.get_or_init(|| About::of(&self.fields))
    }

    /// A copy that borrows nothing, for a list that was unpacked from a string.
    fn description<'b>(&self) -> Holder<'b> {
        Holder { about: self.about().clone().into(), ..Holder::new(Fields::default()) }
    }

    pub fn tables(&self) -> &Tables<'a> {
        self.tables.get_or_init(|| Tables::beside(&self.fields))
    }
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'p, 'a> {
    pub holder: Option<&'p Holder<'a>>,
    /// Its key in the holder, and the holder's own key. An array's elements have none.
    pub keys: [&'p str; 2],
    pub setting: Setting,
    depth: usize,
}

impl Place<'_, '_> {
    pub fn top(setting: Setting) -> Self {
        Self { holder: None, keys: ["", ""], setting, depth: 0 }
    }

    fn within<'p, 'a>(self, holder: Option<&'p Holder<'a>>, keys: [&'p str; 2]) -> Place<'p, 'a> {
        let is_about_chats = self.setting == Setting::Chats || names::speaks_of_chats(&names::plain(keys[0]));
        let setting = if is_about_chats { Setting::Chats } else { Setting::Unknown };
        Place { holder, keys, setting, depth: self.depth + 1 }
    }
}

/// What a search does with what it meets.
pub(super) trait Visitor {
    /// Whether it takes the list for a chat. If not, the search goes on inside it.
    fn list<'a>(&mut self, list: &mut List<'a>, place: Place<'_, 'a>) -> bool;

    /// Whether to look under this member.
    fn enters(&mut self, field: &Field<'_>) -> bool {
        // A conversation's title may be its key, and may hold any word: `Quiz about settings`.
        field.key.contains(' ') || !names::speaks_of_other_things(&field.name)
    }
}

/// Shows `visitor` the lists in some JSON, and tells how many pieces of prose stand outside those that it took.
pub(super) fn search<'a>(json: &'a str, place: Place<'_, 'a>, visitor: &mut impl Visitor) -> usize {
    if place.depth > DEEPEST {
        prose::count(json)
    } else if let Some(elements) = fields::elements(json) {
        in_array(&elements, place, visitor)
    } else if let Some(fields) = Fields::parse(json) {
        in_object(fields, place, visitor)
    } else if let Some(inner) = fields::embedded(json).or_else(|| transcript_as_list(json, place.keys[0])) {
        let holder = place.holder.map(Holder::description);
        search(&inner, place.within(holder.as_ref(), place.keys), visitor)
    } else {
        prose::count(json)
    }
}

pub(super) fn in_array<'a>(elements: &[&'a str], place: Place<'_, 'a>, visitor: &mut impl Visitor) -> usize {
    if visitor.list(&mut List::new(elements.iter().copied(), false), place) {
        return 0;
    }
    elements.iter().map(|element| search(element, place.within(None, ["", ""]), visitor)).sum()
}

fn in_object<'a>(fields: Fields<'a>, place: Place<'_, 'a>, visitor: &mut impl Visitor) -> usize {
    let is_id = |key: &str| key.contains(|c: char| c.is_ascii_digit()) || key.len() >= ID_CHARS;
    let is_keyed =
        fields.iter().len() > 0 && fields.iter().all(|field| field.json.starts_with('{') && is_id(&field.key));
    if is_keyed && visitor.list(&mut List::new(fields.iter().map(|field| field.json), true), place) {
        return 0;
    }
    let holder = Holder::new(fields);
    let mut passed_over = Vec::new();
    for field in holder.fields.iter() {
        let place = place.within(Some(&holder), [&field.key, place.keys[0]]);
        let count = if visitor.enters(field) { search(field.json, place, visitor) } else { prose::count(field.json) };
        passed_over.push((field, count));
    }
    // Only now is it known which of them gave a chat its title.
    passed_over.iter().filter(|(field, _)| !field.is_used()).map(|(_, count)| count).sum()
}

/// A column such as `Transcript` may hold a whole chat as one text. This gives it as `["User: Hi", "Bot: Hello"]`.
fn transcript_as_list(json: &str, key: &str) -> Option<String> {
    const LONGEST_LABEL: usize = 20;
    let starts_turn = |line: &str| {
        let start = &line[..line.floor_char_boundary(LONGEST_LABEL + ": ".len())];
        let label = start.split_once(": ").map(|(label, _)| label);
        label.and_then(names::party).is_some_and(|voice| voice.role().is_some())
    };
    if !starts_turn(json.strip_prefix('"')?) || !names::speaks_of_chats(&names::plain(key)) {
        return None;
    }
    let text = fields::string(json)?;
    let labelled = fences::lines(&text).into_iter().filter(|line| !line.fenced && starts_turn(line.text));
    let starts: Vec<_> = labelled.map(|line| line.start).collect();
    (starts.first() == Some(&0)).then(|| serde_json::Value::from_iter(lines::cut(&text, &starts)).to_string())
}
