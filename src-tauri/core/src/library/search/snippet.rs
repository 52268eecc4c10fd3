//! Where in a chat a search's words stand, and the passage that shows them best.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::index::{TurnNumbers, chat_of, turn_numbers};
use super::sought::{Clue, occurrences};
use super::words::{self, PART};
use super::{Ranked, Sought};
use crate::database;
use crate::library::Snapshot;
use crate::model::{Head, Node, Part, Speaker, Tools, Tree, View};
use crate::pattern::pattern;
use crate::{Choice, Error, NoticeKind};

const SNIPPET_BYTES: usize = 200;

/// Markdown that means nothing on one line: a link's address, fences, rules, the marks that start a line, and others.
static MARKS: LazyLock<Regex> = pattern!(
    r"(?mx-u) \]\( [!-(*-~]* (?: \) | \z ) | ^\x20* (?: ```[\w+\#-]* | [|:\x20-]{3,} $ | [\#>]+ \x20 | [-*+] \x20 )
        | \*\* | ~~ | ` | !\[ | \x20\| | \|\x20"
);

/// Where a passage was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Place {
    /// In a message of the branch on screen.
    Message,
    /// In a message of another branch.
    Branch,
    /// In a tool call or its result.
    Tool,
    /// In the system prompt.
    System,
    /// Only in the title.
    Title,
}

/// A chat that a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// What `--id` takes.
    pub id: String,
    /// Its title, site and times.
    pub head: Head,
    /// Its title, or its first words if it has none.
    pub name: String,
    /// How often the words occur.
    pub count: usize,
    /// Each word of the query that it lacks as it was typed, with the word that was taken for that, if any.
    pub lacking: Vec<(String, Option<String>)>,
    /// Where the snippet is from.
    pub place: Place,
    /// The id of the sub-agent's chat that has the snippet, if it is not in the session itself.
    pub sub_agent: Option<String>,
    /// The index of the snippet's message, if that is on screen. That of a tool call counts as `--with tools` does.
    pub message: Option<usize>,
    /// The best passage, on one line and in pieces. Each says whether it is one of the words.
    pub snippet: Vec<(String, bool)>,
}

impl Hit {
    /// Whether it lacks a word of the query as that was typed.
    pub fn is_near(&self) -> bool {
        !self.lacking.is_empty()
    }
}

struct Passage {
    score: f32,
    place: Place,
    message: Option<usize>,
    text: String,
}

impl Snapshot {
    /// What a ranked chat shows of a search once `choice` is made, if anything.
    pub fn hit(&self, ranked: &Ranked, sought: &Sought, choice: &Choice, view: View) -> Result<Option<Hit>, Error> {
        let glance = self.glance(ranked.row)?;
        if !glance.may_pass(&choice.filter) {
            return Ok(None);
        }
        let holder = ranked.section.map_or(ranked.row, chat_of);
        let mut is_as_stored = choice.selection.keeps_everything() && !choice.filter.tests_messages();
        for row in [ranked.row, holder] {
            is_as_stored &= self.changes(row)?.iter().all(|dated| dated.change.is_label());
        }
        let sub_agent = if holder == ranked.row { None } else { Some(self.glance(holder)?.id) };
        if is_as_stored && !glance.passes(&choice.filter) {
            return Ok(None);
        }
        if is_as_stored {
            let (nodes, turns) = ranked.section.map(|section| self.section(section)).transpose()?.unwrap_or_default();
            let has_edits = nodes.iter().flat_map(|node| &node.parts).any(|part| matches!(part, Part::Edit(_)));
            let mut excerpt = Tree {
                head: glance.head,
                nodes,
                preamble: Some(glance.name),
                lasting_id: Some(glance.id),
                ..Tree::default()
            };
            excerpt = choice.after_filter(excerpt, view).unwrap_or_default();
            // The section is not enough if the choice took something out, which may be what was found, or if an edit
            // may hold half of a secret. The whole chat is then loaded.
            let is_changed =
                [NoticeKind::Redacted, NoticeKind::Uploads].into_iter().any(|kind| excerpt.notices.has(kind));
            let is_cut_name = excerpt.head.title.is_empty() && !choice.redaction.is_empty();
            if !is_changed && (choice.redaction.is_empty() || !has_edits) {
                let name =
                    if is_cut_name { self.chosen_name(ranked.row, choice, view)? } else { excerpt.preamble.clone() };
                let lacking = sought.lacking(&ranked.lacking, &ranked.forms);
                let passage = sought.passage_in(&excerpt.head.title, &excerpt.nodes, &turns, view.tools);
                return Ok(Some(sought.hit(
                    &excerpt,
                    name.unwrap_or_default(),
                    ranked.count,
                    lacking,
                    sub_agent,
                    passage,
                )));
            }
        }

        let Some(session) = choice.apply(self.load(ranked.row)?, view) else { return Ok(None) };
        let of_sub_agent = if holder == ranked.row {
            None
        } else {
            choice.after_filter(choice.edited(self.load(holder)?, view), view)
        };
        let found_in = of_sub_agent.as_ref().unwrap_or(&session);
        let Some((count, lacking)) = sought.tally([&session].into_iter().chain(&of_sub_agent)) else { return Ok(None) };
        let passage = sought.passage_in(&session.head.title, &found_in.nodes, &turn_numbers(found_in), view.tools);
        Ok(Some(sought.hit(&session, session.name(), count, lacking, of_sub_agent.and(sub_agent), passage)))
    }

    /// The name of an untitled chat, from its redacted messages. The stored name may end in half a secret, which no
    /// pattern would recognise.
    fn chosen_name(&self, row: i64, choice: &Choice, view: View) -> Result<Option<String>, Error> {
        let mut start = Tree::default();
        start.nodes = self.read(|database| database::nodes(database, row, 0..4, &mut start.notices))?;
        start.current = start.nodes.len().saturating_sub(1);
        Ok(choice.after_filter(start, view).map(|start| start.name()))
    }

    fn section(&self, section: i64) -> Result<(Vec<Node>, Vec<TurnNumbers>), Error> {
        self.read(|database| {
            let mut find = database.prepare_cached("SELECT first_node, turns FROM sections WHERE id = ?")?;
            let (first, turns): (i64, String) = find.query_row([section], |row| row.try_into())?;
            let turns: Vec<TurnNumbers> = serde_json::from_str(&turns).map_err(database::damaged)?;
            let positions = first..first + turns.len() as i64;
            Ok((database::nodes(database, chat_of(section), positions, &mut Default::default())?, turns))
        })
    }
}

type Lacking = Vec<(String, Option<String>)>;

impl Sought {
    fn hit(
        &self,
        tree: &Tree,
        name: String,
        count: usize,
        lacking: Lacking,
        sub_agent: Option<String>,
        passage: Passage,
    ) -> Hit {
        let Passage { place, message, text, .. } = passage;
        let snippet = pieces(&text, &self.find(&text));
        let count = count.max(snippet.iter().filter(|(_, is_word)| *is_word).count());
        Hit { id: tree.id(), head: tree.head.clone(), name, count, lacking, place, sub_agent, message, snippet }
    }

    /// `forms` has, for each clue, a word by which a chat has it.
    fn lacking(&self, terms: &[usize], forms: &[Option<String>]) -> Lacking {
        let taken_for = |term: usize| {
            let found = self.clues.iter().zip(forms).filter(|(clue, _)| clue.term == term && clue.words.len() == 1);
            let word = found.filter_map(|(_, form)| form.as_deref()).next()?;
            Some(word.strip_prefix(PART).map_or_else(|| word.to_owned(), |part| format!("…{part}…")))
        };
        terms.iter().map(|term| (self.query.wanted[*term].typed.clone(), taken_for(*term))).collect()
    }

    /// How often some trees have the words, and which they lack. `None` if that makes them no result.
    fn tally<'a>(&self, trees: impl Iterator<Item = &'a Tree>) -> Option<(usize, Lacking)> {
        let terms = &self.query.wanted;
        let mut clues = self.clues.clone();
        clues.extend(terms.iter().enumerate().map(|(index, term)| Clue::of_term(index, term)));
        let (mut count, mut forms) = (0, vec![None; clues.len()]);
        for tree in trees {
            let texts = tree.nodes.iter().flat_map(|node| &node.parts).flat_map(|part| words::texts(part, true));
            for text in texts.chain([tree.head.title.as_str().into()]) {
                let mut found = occurrences(&clues, &text);
                found.iter().for_each(|(place, clue)| {
                    _ = forms[*clue].get_or_insert_with(|| text[place.clone()].to_lowercase())
                });
                found.retain(|(_, clue)| *clue < self.clues.len());
                count += found.chunk_by(|a, b| a.0.start == b.0.start).count();
            }
        }
        let counts = |index: &usize| {
            self.query.requires(&terms[*index]) || !(terms[*index].is_date || terms[*index].is_filler())
        };
        let lacking: Vec<_> =
            (0..terms.len()).filter(|term| forms[self.clues.len() + term].is_none()).filter(counts).collect();
        let is_result =
            (count > 0 || terms.is_empty()) && !lacking.iter().any(|term| self.query.requires(&terms[*term]));
        is_result.then(|| (count, self.lacking(&lacking, &forms)))
    }

    /// The best passage of some nodes, or else the title.
    fn passage_in(&self, title: &str, nodes: &[Node], turns: &[TurnNumbers], tools: Tools) -> Passage {
        let mut best = Passage { score: -1.0, place: Place::Title, message: None, text: title.to_owned() };
        for (node, turn) in nodes.iter().zip(turns) {
            for part in &node.parts {
                let place = match turn {
                    _ if part.is_tool() => Place::Tool,
                    _ if node.speaker == Speaker::System => Place::System,
                    Some(_) => Place::Message,
                    None => Place::Branch,
                };
                let message = turn.map(|numbers| numbers[usize::from(part.is_tool() || tools == Tools::Shown)]);
                for text in words::texts(part, false) {
                    let Some((passage, score)) = self.best_passage(&text, SNIPPET_BYTES) else { continue };
                    if score > best.score || (score == best.score && place < best.place) {
                        let is_markdown = matches!(part, Part::Text(_) | Part::Thinking(_));
                        best = Passage { score, place, message, text: self.on_one_line(&text, passage, is_markdown) };
                    }
                }
            }
        }
        best
    }

    /// Without control characters, which a terminal would obey, and without Markdown unless a word stands in that.
    fn on_one_line(&self, text: &str, passage: Range<usize>, is_markdown: bool) -> String {
        let ends = [passage.start > 0, passage.end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
        let mut line = text[passage].to_owned();
        if is_markdown && line.contains(['[', ']', '`', '*', '#', '|', '~', '>', '-', '+']) {
            let is_link = line.contains("](");
            let kept = |mark: &regex::Captures<'_>| match &mark[0] {
                address if !self.find(address).is_empty() => format!(" {}", address.trim_matches([']', '(', ')'])),
                cell_end if cell_end.contains('|') => " ".to_owned(),
                _ => String::new(),
            };
            line = MARKS.replace_all(&line, kept).into_owned();
            // The `](address)` of each link is gone, so its `[` must go too.
            if is_link && !line.contains(']') {
                line = line.replace('[', "");
            }
        }
        [ends[0], &crate::markdown::one_line(&line.replace(char::is_control, " ")), ends[1]].concat()
    }
}

/// A text in pieces, of which each says whether it is at one of some places.
fn pieces(text: &str, places: &[Range<usize>]) -> Vec<(String, bool)> {
    let (mut pieces, mut copied) = (Vec::new(), 0);
    for place in places {
        pieces.extend([(text[copied..place.start].to_owned(), false), (text[place.clone()].to_owned(), true)]);
        copied = place.end;
    }
    pieces.push((text[copied..].to_owned(), false));
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}
