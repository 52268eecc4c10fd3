//! A row for each message, and those rows as CSV.

use std::fmt::Write;

use super::segment_files::inert;
use crate::model::record::time;
use crate::model::{MarkdownWriter, Tools, Tree, Usage};
use crate::{Message, Notices, Timestamp};

/// A value with its type. `None` is one that the source does not give.
#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Text(Option<&'a str>),
    Number(Option<u64>),
    Time(Option<Timestamp>),
}

/// The messages of a tree that has one branch.
pub(super) struct Table<'a> {
    tree: &'a Tree,
    id: String,
    pub messages: Vec<(Message, Option<Usage>)>,
}

impl<'a> Table<'a> {
    pub fn of(tree: &'a Tree, notices: &mut Notices) -> Self {
        let mut writer = MarkdownWriter::default();
        let mut messages: Vec<_> = tree.turns().map(|turn| (writer.message(&turn, Tools::Shown), None)).collect();
        notices.merge(writer.notices());
        // A response that shows nothing has tokens too, and they go with a message beside it.
        let last = messages.len().saturating_sub(1);
        for (node, number) in tree.nodes.iter().zip(tree.turn_numbers(Tools::Shown)) {
            if let Some((usage, (_, sum))) = node.usage.zip(messages.get_mut(number.min(last))) {
                *sum.get_or_insert(Usage::default()) += usage;
            }
        }
        messages.retain(|(message, _)| !message.content.is_empty());
        Self { tree, id: tree.id(), messages }
    }

    /// The cells of one message, each with its column's name.
    pub fn row(&self, index: usize) -> impl Iterator<Item = (&'static str, Cell<'_>)> {
        let ((message, usage), head) = (&self.messages[index], &self.tree.head);
        let cells = [
            ("chat_id", Cell::Text(Some(&self.id))),
            ("site", Cell::Text(Some(&head.site))),
            ("title", Cell::Text(Some(&head.title))),
            ("project", Cell::Text(Some(&head.project))),
            ("index", Cell::Number(Some(index as u64))),
            ("role", Cell::Text(Some(message.role.as_str()))),
            ("created_at", Cell::Time(message.created_at)),
            ("model", Cell::Text(message.model.as_deref())),
            ("content", Cell::Text(Some(&message.content))),
        ];
        let counts =
            (0..Usage::NAMES.len()).map(|at| (Usage::NAMES[at], Cell::Number(usage.map(|it| it.counts()[at]))));
        let branch = self.tree.branch_number.map(|number| ("branch", Cell::Number(Some(number as u64))));
        cells.into_iter().chain(counts).chain(branch)
    }
}

/// A line of headers and the rows. Text is always quoted, since a spreadsheet may also cut at `;`, and a missing value
/// never is, since data frames would take its column for text.
pub(super) fn csv(tree: &Tree, notices: &mut Notices) -> String {
    let table = Table::of(tree, notices);
    let mut csv = String::with_capacity(tree.text_bytes() + table.messages.len() * 256);
    for index in 0..table.messages.len() {
        if index == 0 {
            csv = csv + &table.row(0).map(|(name, _)| name).collect::<Vec<_>>().join(",") + "\r\n";
        }
        for (column, (_, cell)) in table.row(index).enumerate() {
            csv += if column > 0 { "," } else { "" };
            match cell {
                Cell::Text(Some(text)) => csv.extend(["\"", &inert(text).replace('"', "\"\""), "\""]),
                Cell::Number(Some(number)) => _ = write!(csv, "{number}"),
                Cell::Time(Some(moment)) => csv += &time(moment),
                Cell::Text(None) | Cell::Number(None) | Cell::Time(None) => {}
            }
        }
        csv += "\r\n";
    }
    csv
}
