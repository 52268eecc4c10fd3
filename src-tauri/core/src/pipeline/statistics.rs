//! Counts of conversations, messages and tokens.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::path::Path;

use chrono::{Local, NaiveDate};

use super::chats::Chats;
use super::reading::Outbox;
use crate::model::{Node, Tools, Tree, Usage};
use crate::readers::kit::Wanted;
use crate::{Account, Error, Prices, Role};

/// What counts are grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// The day in the local time zone, as `2026-12-25`. A conversation counts for the day on which it began, and a
    /// message and its tokens for the day on which it was written.
    Day,
    /// The month of that day, as `2026-12`.
    Month,
    /// The service.
    Site,
    /// The model of a reply, and of the prompt before it. A conversation counts for each of its models.
    Model,
    /// The project.
    Project,
}

impl Grouping {
    /// Every grouping.
    pub const ALL: &[Self] = &[Self::Day, Self::Month, Self::Site, Self::Model, Self::Project];

    /// Its name on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Month => "month",
            Self::Site => "site",
            Self::Model => "model",
            Self::Project => "project",
        }
    }
}

/// The counts of one group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// How many conversations.
    pub conversations: usize,
    /// Their prompts and replies on screen.
    pub messages: usize,
    /// The tokens of all their branches and sub-agents, as far as the sources count any.
    pub usage: Usage,
    /// The same tokens by their model, which is empty if the source does not say. [`Prices`](crate::Prices) takes this.
    pub by_model: BTreeMap<String, Usage>,
}

/// Totals by the values of their groupings, of which an unknown one is empty.
pub type Statistics = BTreeMap<Vec<String>, Totals>;

/// A site, and its id for a chat.
type SourceId = (String, String);

/// What one chat has.
struct Counts {
    id: Option<SourceId>,
    /// Set for a sub-agent that counts with its session.
    parent: Option<SourceId>,
    is_chosen: bool,
    groups: Vec<(Vec<String>, Group)>,
}

#[derive(Default)]
struct Group {
    conversations: usize,
    messages: usize,
    responses: Vec<Response>,
}

struct Response {
    /// A digest by which it is recognised in a fork of its chat, if it has an id.
    name: Option<u64>,
    model: String,
    usage: Usage,
}

#[derive(Default)]
struct Sum {
    statistics: Statistics,
    responses: HashSet<u64>,
    /// The session above each chat, and whether the filter takes the chat itself.
    chats: HashMap<SourceId, (Option<SourceId>, bool)>,
    /// They wait, since their sessions may come later.
    sub_agents: Vec<Counts>,
}

impl Chats {
    /// Counts what is chosen. A response that a fork repeats counts once.
    pub fn statistics(&self, by: &[Grouping]) -> (Statistics, Account) {
        let view = crate::model::View { has_calls_as_data: true, ..self.options.view() };
        let take = |tree: Tree, outbox: &mut Outbox<'_, Counts>| {
            let tree = self.choice.edited(tree, view);
            let of_site = |id: &String| (tree.head.site.clone(), id.clone());
            let parent = if self.options.sub_agents { None } else { tree.head.parent.as_ref().map(of_site) };
            outbox.account.read += usize::from(parent.is_none());
            let (id, is_chosen) = (tree.head.id.as_ref().map(of_site), self.choice.filter.accepts(&tree, view));
            let kept = if is_chosen || parent.is_some() { self.choice.after_filter(tree, view) } else { None };
            let groups = kept.map(|tree| count(&tree, by, view.tools, parent.is_none())).unwrap_or_default();
            outbox.push(Counts { id, parent, is_chosen, groups }, 0);
        };
        let mut sum = Sum::default();
        let account = self.each(Wanted { tools: self.options.tools, ..Wanted::EVERYTHING }, &take, |counts| {
            sum.chats.extend(counts.id.clone().map(|id| (id, (counts.parent.clone(), counts.is_chosen))));
            if counts.parent.is_some() {
                sum.sub_agents.push(counts)
            } else {
                sum.add(counts)
            }
            ControlFlow::Continue(())
        });
        for counts in std::mem::take(&mut sum.sub_agents) {
            let known = |id: &Option<SourceId>| sum.chats.get(id.as_ref()?);
            // The bound ends a loop, which only a damaged log can have.
            let session = std::iter::successors(known(&counts.parent), |(parent, _)| known(parent)).take(64).last();
            if session.map_or(counts.is_chosen, |(_, is_chosen)| *is_chosen) {
                sum.add(counts);
            }
        }
        (sum.statistics, account)
    }
}

impl Prices {
    /// Reads a file with [`Self::from_json`].
    pub fn open(path: &Path) -> Result<Self, Error> {
        let prices = std::fs::read(path).map_err(Error::reading).and_then(|json| Self::from_json(&json));
        prices.map_err(|error| error.in_file(path.display()))
    }
}

impl Sum {
    fn add(&mut self, counts: Counts) {
        for (values, Group { conversations, messages, responses }) in counts.groups {
            let totals = self.statistics.entry(values).or_default();
            totals.conversations += conversations;
            totals.messages += messages;
            let is_new = |response: &Response| response.name.is_none_or(|name| self.responses.insert(name));
            for Response { model, usage, .. } in responses.into_iter().filter(is_new) {
                totals.usage += usage;
                *totals.by_model.entry(model).or_default() += usage;
            }
        }
    }
}

/// A fork repeats a response with its id, its time, its tokens and its words. Ids alone are not unique among sessions.
fn name_of_response(site: &str, node: &Node) -> Option<u64> {
    let words: Vec<_> = node.words().collect();
    let millis = node.created_at.map(|time| time.timestamp_millis());
    Some(foldhash::quality::FixedState::default().hash_one((site, node.id.as_ref()?, millis, node.usage, words)))
}

fn count(tree: &Tree, by: &[Grouping], tools: Tools, counts_messages: bool) -> Vec<(Vec<String>, Group)> {
    let is_by_time = by.iter().any(|key| matches!(key, Grouping::Day | Grouping::Month));
    let day =
        |time: Option<crate::Timestamp>| if is_by_time { Some(time?.with_timezone(&Local).date_naive()) } else { None };
    let began = day(tree.head.created_at);
    let mut groups: BTreeMap<(Option<NaiveDate>, Option<&str>), Group> = BTreeMap::new();
    let by_model = |model| if by.contains(&Grouping::Model) { model } else { None };

    // A message without a model or a time takes that of the one before it, as a reply's later pieces do.
    let mut stamps: Vec<(Option<NaiveDate>, Option<&str>)> = Vec::with_capacity(tree.nodes.len());
    for node in &tree.nodes {
        let (day_before, model_before) = node.parent.map_or((began, None), |parent| stamps[parent]);
        let (day, model) = (day(node.created_at).or(day_before), node.model.as_deref().or(model_before));
        stamps.push((day, model));
        if let Some(usage) = node.usage {
            let name = name_of_response(&tree.head.site, node);
            let response = Response { name, model: model.unwrap_or("").to_owned(), usage };
            groups.entry((day, by_model(model))).or_default().responses.push(response);
        }
    }
    if counts_messages {
        let mut answering = None;
        for turn in tree.shown_turns(tree.current, tools).collect::<Vec<_>>().into_iter().rev() {
            let model = by_model(stamps[turn.nodes[turn.nodes.len() - 1]].1);
            answering = if turn.role == Role::Assistant { model } else { answering.or(model) };
            groups.entry((stamps[turn.nodes[0]].0, answering)).or_default().messages += 1;
        }
        let models: HashSet<_> = groups.keys().map(|(_, model)| *model).collect();
        models.into_iter().for_each(|model| groups.entry((began, model)).or_default().conversations = 1);
    }

    let values = |(day, model): (Option<NaiveDate>, Option<&str>)| {
        let written = |format| day.map(|day| day.format(format).to_string()).unwrap_or_default();
        let value = |grouping: &Grouping| match grouping {
            Grouping::Day => written("%F"),
            Grouping::Month => written("%Y-%m"),
            Grouping::Site => tree.head.site.clone(),
            Grouping::Model => model.unwrap_or("").to_owned(),
            Grouping::Project => tree.head.project.clone(),
        };
        by.iter().map(value).collect()
    };
    groups.into_iter().map(|(stamp, group)| (values(stamp), group)).collect()
}
