//! Counts of conversations, messages and tokens.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::chats::Chats;
use super::reading::Outbox;
use crate::model::{Speaker, Tree, Usage};
use crate::{Account, Choice, ReadOptions};

/// What counts are grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// The month in which a conversation began, in UTC, as `2026-12`.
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
    pub const ALL: &[Self] = &[Self::Month, Self::Site, Self::Model, Self::Project];

    /// Its name on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::Month => "month",
            Self::Site => "site",
            Self::Model => "model",
            Self::Project => "project",
        }
    }
}

/// The counts of one group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// How many conversations.
    pub conversations: usize,
    /// Their prompts and replies on screen.
    pub messages: usize,
    /// The tokens of all their branches, as far as the sources count any.
    pub usage: Usage,
}

/// Totals by the values of their groupings, of which an unknown one is empty.
pub type Statistics = BTreeMap<Vec<String>, Totals>;

impl Chats {
    /// Counts what is chosen.
    pub fn statistics(&self, by: &[Grouping], options: &ReadOptions, choice: &Choice) -> (Statistics, Account) {
        let take = |tree: Tree, outbox: &mut Outbox<'_, Statistics>| {
            outbox.account.read += 1;
            choice.apply_to_tree(tree, options).into_iter().for_each(|tree| outbox.push(count(&tree, by), 0));
        };
        let mut all = Statistics::new();
        let wanted = crate::readers::kit::Wanted { branches: true, ..options.wanted() };
        let account = self.trees(options, wanted, &choice.filter, &take, |statistics| {
            for (group, Totals { conversations, messages, usage }) in statistics {
                let sum = all.entry(group).or_default();
                *sum = Totals {
                    conversations: sum.conversations + conversations,
                    messages: sum.messages + messages,
                    usage: sum.usage + usage,
                };
            }
            ControlFlow::Continue(())
        });
        (all, account)
    }
}

fn count(tree: &Tree, by: &[Grouping]) -> Statistics {
    let head = &tree.head;
    let group = |model: Option<&str>| {
        let value = |grouping: &Grouping| match grouping {
            Grouping::Month => head.created_at.map(|time| time.format("%Y-%m").to_string()).unwrap_or_default(),
            Grouping::Site => head.site.clone(),
            Grouping::Model => model.unwrap_or("").to_owned(),
            Grouping::Project => head.project.clone(),
        };
        by.iter().map(value).collect::<Vec<_>>()
    };
    let mut statistics = Statistics::new();
    let mut add = |model: Option<&str>, messages: usize, usage: Usage| {
        let sum = statistics.entry(group(model)).or_default();
        *sum = Totals { conversations: 1, messages: sum.messages + messages, usage: sum.usage + usage };
    };

    // A message that names no model takes that of the one before it, as a reply's later pieces do.
    let mut models: Vec<Option<&str>> = Vec::with_capacity(tree.nodes.len());
    for node in &tree.nodes {
        models.push(node.model.as_deref().or_else(|| models[node.parent?]));
        node.usage.into_iter().for_each(|usage| add(models[models.len() - 1], 0, usage));
    }
    let indexes = tree.message_indexes();
    let (mut counted, mut answering) = (None, None);
    for index in tree.path(tree.current).into_iter().rev().filter(|index| tree.nodes[*index].has_words()) {
        if std::mem::replace(&mut counted, indexes[index]) != indexes[index] {
            let is_reply = tree.nodes[index].speaker == Speaker::Assistant;
            answering = if is_reply { models[index] } else { answering.or(models[index]) };
            add(answering, 1, Usage::default());
        }
    }
    statistics
}
