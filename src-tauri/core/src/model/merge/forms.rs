//! Compares two forms of one turn, such as a slim and a full export give, and unites them if neither contradicts the
//! other.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::turns::{TurnCopy, text_of};
use crate::markdown::segments;
use crate::model::{Node, Part};
use crate::pattern::pattern;
use crate::{Picture, Segment};

/// An image or a link. The groups are the `!`, the label and the address.
pub(super) static LINK: LazyLock<Regex> = pattern!(r"(!?)\[((?:\\.|[^\]\\\n])*)\]\((<[^>\n]*>|[^)\s]*)\)");
/// Citations, once each link in them is a NUL: `([a](u), [b](v))`.
static CITATIONS: LazyLock<Regex> = pattern!(r"\(\x00[^\x00]*\x00(?:, \x00[^\x00]*\x00)*\)");
static LIST_ITEM: LazyLock<Regex> = pattern!(r"^(?:[-*+]|[0-9]+[.)]) ");

/// Messages that have all of both forms. `None` if the two truly differ. Between equal forms, `newer` stays.
pub(super) fn united(newer: &TurnCopy, older: &TurnCopy, pictures: &[Picture]) -> Option<Vec<Node>> {
    let shares_id = newer.shares_id(older);
    let is_one_message = newer.is_one_message_with(older);
    let whole = || {
        let forms = [newer, older].map(|turn| Form { nodes: &turn.nodes, text: &turn.text });
        fuller(forms, is_one_message, pictures)
    };
    shares_id.then(|| by_id(&newer.nodes, &older.nodes, pictures)).flatten().or_else(whole)
}

/// A reply of several messages, of which each copy may lack some: a slim export has no code that ran. If both have
/// words of their own at the same place, the reply forks there.
fn by_id(newer: &[Node], older: &[Node], pictures: &[Picture]) -> Option<Vec<Node>> {
    let mut united = Vec::new();
    let (mut newer, mut older) = (newer, older);
    loop {
        let place_in_older = |node: &Node| older.iter().position(|other| node.id.is_some() && other.id == node.id);
        let shared = newer.iter().enumerate().find_map(|(place, node)| Some((place, place_in_older(node)?)));
        let (in_newer, in_older) = shared.unwrap_or((newer.len(), older.len()));
        united.extend(between_shared_ids(&newer[..in_newer], &older[..in_older])?.into_iter().cloned());
        if shared.is_none() {
            return Some(united);
        }
        let pair = [&newer[in_newer..=in_newer], &older[in_older..=in_older]];
        if pair[0][0].is_same(&pair[1][0]) {
            united.extend_from_slice(pair[0]);
        } else {
            let texts = pair.map(|nodes| text_of(&[&nodes[0]], std::iter::empty()));
            united.extend(fuller([0, 1].map(|side| Form { nodes: pair[side], text: &texts[side] }), true, pictures)?);
        }
        (newer, older) = (&newer[in_newer + 1..], &older[in_older + 1..]);
    }
}

/// Unites the messages that stand between two shared ids. One that both copies have, such as a tool call without an id,
/// counts once. `None` if each copy has words of its own there.
fn between_shared_ids<'a>(newer: &'a [Node], older: &'a [Node]) -> Option<Vec<&'a Node>> {
    let mut united: Vec<&Node> = newer.iter().collect();
    let (mut only_older, mut shared) = (Vec::new(), HashSet::new());
    let mut searched = 0;
    for node in older {
        let is_same = |other: &Node| other.has_all_of(node) || node.has_all_of(other);
        match newer[searched..].iter().position(is_same).map(|offset| searched + offset) {
            Some(place) => {
                if !newer[place].has_all_of(node) {
                    united[place] = node;
                }
                shared.insert(place);
                searched = place + 1;
            }
            None => only_older.push((searched, node)),
        }
    }
    let newer_has_own_words = newer.iter().enumerate().any(|(place, it)| it.has_words() && !shared.contains(&place));
    if newer_has_own_words && only_older.iter().any(|(_, node)| node.has_words()) {
        return None;
    }
    for (place, node) in only_older.into_iter().rev() {
        united.insert(place, node);
    }
    Some(united)
}

#[derive(Clone, Copy)]
struct Form<'a> {
    nodes: &'a [Node],
    text: &'a str,
}

/// The form that has all of the other, with the times, model and tokens that only the other has.
fn fuller([newer, older]: [Form<'_>; 2], is_one_message: bool, pictures: &[Picture]) -> Option<Vec<Node>> {
    let (kept, lesser) = match (newer.holds(older, is_one_message), older.holds(newer, is_one_message)) {
        (false, false) => return None,
        (true, false) => (newer, older),
        (false, true) => (older, newer),
        (true, true) => {
            // Only different addresses are worth opening the pictures for.
            let found = |form: Form<'_>| if newer.text == older.text { 0 } else { form.pictures_found(pictures) };
            let worth = |form: Form<'_>| (found(form), form.nodes.iter().any(|node| node.id.is_some()));
            if worth(older) > worth(newer) { (older, newer) } else { (newer, older) }
        }
    };
    let mut nodes = kept.nodes.to_vec();
    fill(&mut nodes, lesser.nodes, |node| &mut node.created_at);
    fill(&mut nodes, lesser.nodes, |node| &mut node.model);
    fill(&mut nodes, lesser.nodes, |node| &mut node.usage);
    Some(nodes)
}

/// Takes a detail from the lesser form, if the kept one has none at all.
fn fill<T>(kept: &mut [Node], lesser: &[Node], detail: fn(&mut Node) -> &mut Option<T>) {
    if kept.iter_mut().all(|node| detail(node).is_none()) {
        let bare = |node: &Node| Node {
            created_at: node.created_at,
            model: node.model.clone(),
            usage: node.usage,
            ..Node::new(node.speaker, None)
        };
        *detail(&mut kept[0]) = lesser.iter().find_map(|node| detail(&mut bare(node)).take());
    }
}

impl Form<'_> {
    /// Whether it has all that `other` has. Whole lines are compared, so that `It is safe.` is not found in
    /// `It is not safe.` Only a message that is known to be the same may have been copied while it was being written.
    fn holds(self, other: Self, is_one_message: bool) -> bool {
        let has_structure = self.has_tool_texts_of(other) && self.artifacts() >= other.artifacts();
        has_structure && (self.text == other.text || Words::of(self.text).holds(&Words::of(other.text), is_one_message))
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.nodes.iter().flat_map(|node| &node.parts)
    }

    /// A script that edits a log writes its JSON with other spaces and escapes.
    fn has_tool_texts_of(self, other: Self) -> bool {
        let (own, others) = (self.tool_texts(), other.tool_texts());
        let parsed = |text: &&str| serde_json::from_str::<Value>(text).ok();
        let spelt_otherwise = LazyCell::new(|| own.difference(&others).filter_map(parsed).collect::<HashSet<_>>());
        others.difference(&own).all(|text| parsed(text).is_some_and(|value| spelt_otherwise.contains(&value)))
    }

    fn tool_texts(&self) -> HashSet<&str> {
        self.parts().filter(|part| part.is_tool()).flat_map(Part::texts).filter(|text| !text.is_empty()).collect()
    }

    /// Later edits need these, so a form that has them as plain text cannot stand in.
    fn artifacts(&self) -> usize {
        let is_editable =
            |part: &&Part| matches!(part, Part::Edit(_)) || matches!(part, Part::Artifact(it) if !it.id.is_empty());
        self.parts().filter(is_editable).count()
    }

    fn pictures_found(&self, pictures: &[Picture]) -> usize {
        let is_found =
            |url: &str| url.starts_with("data:") || pictures.iter().any(|it| it.pointer() == url && it.exists());
        let images = LINK.captures_iter(self.text).filter(|link| &link[1] == "!");
        images.filter(|image| is_found(image[3].trim_matches(['<', '>']))).count()
    }
}

/// A text without what copies spell differently: the white space of prose, bullets, and the addresses of pictures.
#[derive(Default)]
struct Words {
    /// A block of code is one of these, since a program that lacks a line is another program.
    lines: Vec<String>,
    addresses: HashSet<String>,
    images: usize,
}

impl Words {
    fn of(text: &str) -> Self {
        let mut words = Self::default();
        let mut has_list = false;
        for segment in segments::split(text, false).into_iter().map(|piece| piece.segment) {
            match segment {
                Segment::Code { text, .. } => words.lines.push(text),
                Segment::Image { .. } => words.images += 1,
                other => words.add_prose(&other.to_markdown(), &mut has_list),
            }
        }
        words
    }

    fn add_prose(&mut self, prose: &str, has_list: &mut bool) {
        let marked = LINK.replace_all(prose, |link: &regex::Captures<'_>| {
            if &link[1] == "!" {
                self.images += 1;
                return String::new();
            }
            self.addresses.insert(link[3].to_owned());
            format!("\0{}\0", &link[2])
        });
        for line in CITATIONS.replace_all(&marked, "").lines() {
            let unquoted = line.trim_start_matches([' ', '\t', '>']);
            *has_list |= LIST_ITEM.is_match(unquoted);
            let item = ["- ", "* ", "+ "].iter().find_map(|bullet| unquoted.strip_prefix(bullet)).unwrap_or(unquoted);
            let bare: String = item.chars().filter(|c| !c.is_whitespace() && *c != '\0').collect();
            // Outside a list, an indented line is code that was typed without a fence.
            let indentation = if *has_list { "" } else { &line[..line.len() - line.trim_start().len()] };
            if !bare.is_empty() {
                self.lines.push(format!("{indentation}{bare}"));
            }
        }
    }

    fn holds(&self, other: &Self, may_be_cut: bool) -> bool {
        let mut own = self.lines.iter();
        let has_lines = other.lines.iter().enumerate().all(|(number, line)| {
            let is_cut = may_be_cut && number + 1 == other.lines.len();
            own.any(|own| own == line || (is_cut && own.starts_with(line)))
        });
        has_lines && self.images >= other.images && self.addresses.is_superset(&other.addresses)
    }
}
