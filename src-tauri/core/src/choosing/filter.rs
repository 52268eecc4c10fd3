//! Which chats go on to a writer.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::Search;
use crate::model::{Head, Part, Tree, View, is_derived_id, may_abbreviate_id};

/// Chooses chats. The default takes all. One without a date fails every test of dates.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Filter {
    /// Only those with this in the title or a message.
    pub search: Option<Search>,
    /// Only those with one of these ids, unless it is empty. A start of six characters or more will do, if no other
    /// id starts so.
    pub ids: Vec<String>,
    /// Only those of this site.
    pub site: Option<String>,
    /// Only those begun on or after this day, in UTC.
    pub since: Option<NaiveDate>,
    /// Only those begun on or before this day, in UTC.
    pub until: Option<NaiveDate>,
    /// Only those that changed on or after this day, in UTC.
    pub updated_since: Option<NaiveDate>,
    /// Only those whose project has this in its name or path, in any letter case.
    pub project: Option<String>,
    /// Only those with a reply by a model that has this in its name, in any letter case.
    pub model: Option<String>,
    /// Only those in which a tool read or changed a file whose path ends so.
    pub file: Option<String>,
    /// Only those with a star.
    pub starred: bool,
    /// Only those with all of these tags, in any letter case.
    pub tags: Vec<String>,
}

fn has_part(name: &str, part: &str) -> bool {
    name.to_lowercase().contains(&part.to_lowercase())
}

/// `cart.py` is not the end of `mycart.py`, but `.py` is.
fn names_file(tree: &Tree, end: usize, file: &str) -> bool {
    let file = file.trim().replace('\\', "/");
    let file = file.trim_start_matches("./");
    let is_meant = |path: String| {
        let path = tree.head.full_path(&path);
        path.strip_suffix(file)
            .is_some_and(|start| start.is_empty() || start.ends_with('/') || file.starts_with(['.', '/']))
    };
    let paths = |part: &Part| match part {
        Part::Tool(call) => call.paths(),
        Part::Artifact(artifact) => vec![artifact.title.clone()],
        _ => Vec::new(),
    };
    tree.path(end).into_iter().flat_map(|node| &tree.nodes[node].parts).flat_map(paths).any(is_meant)
}

impl Filter {
    /// The tree, if it is chosen. Where a view has all branches, each is tested by itself. The ids are not tested
    /// here, since what a start of one means depends on all other chats.
    pub(crate) fn apply(&self, tree: Tree, view: View) -> Option<Tree> {
        if !self.accepts_head(&tree.head, tree.is_starred, &tree.tags) {
            return None;
        }
        if !self.tests_messages() {
            return Some(tree);
        }
        super::with_branches_where(tree, view, |tree, end| self.accepts_branch(tree, end, view))
    }

    /// Whether [`Self::apply`] would keep any of it.
    pub(crate) fn accepts(&self, tree: &Tree, view: View) -> bool {
        self.accepts_head(&tree.head, tree.is_starred, &tree.tags)
            && (!self.tests_messages()
                || tree.ends_in(view).into_iter().any(|end| self.accepts_branch(tree, end, view)))
    }

    pub(crate) fn tests_messages(&self) -> bool {
        self.search.is_some() || self.model.is_some() || self.file.is_some()
    }

    pub(crate) fn accepts_head(&self, head: &Head, is_starred: bool, tags: &BTreeSet<String>) -> bool {
        let [began, changed] = [head.created_at, head.updated_at].map(|time| time.map(|time| time.date_naive()));
        self.site.as_ref().is_none_or(|site| site.eq_ignore_ascii_case(&head.site))
            && self.since.is_none_or(|since| began.is_some_and(|day| day >= since))
            && self.until.is_none_or(|until| began.is_some_and(|day| day <= until))
            && self.updated_since.is_none_or(|since| changed.is_some_and(|day| day >= since))
            && self.project.as_ref().is_none_or(|project| has_part(&head.project, project))
            && (is_starred || !self.starred)
            && self.tags.iter().all(|wanted| tags.iter().any(|tag| tag.to_lowercase() == wanted.trim().to_lowercase()))
    }

    pub(crate) fn accepts_models<'a>(&self, models: impl IntoIterator<Item = &'a str>) -> bool {
        self.model.as_ref().is_none_or(|wanted| models.into_iter().any(|model| has_part(model, wanted)))
    }

    fn accepts_branch(&self, tree: &Tree, end: usize, view: View) -> bool {
        let is_in_branch = |search: &Search| {
            search.is_in(&tree.head.title)
                || tree.conversation_to(end, view.tools).messages.iter().any(|message| search.is_in(&message.content))
        };
        self.accepts_models(tree.shown_turns(end, view.tools).filter_map(|turn| turn.model))
            && self.file.as_deref().is_none_or(|file| names_file(tree, end, file))
            && self.search.as_ref().is_none_or(is_in_branch)
    }

    /// Whether it has no test at all.
    pub fn takes_everything(&self) -> bool {
        let Self { search, ids, site, since, until, updated_since, project, model, file, starred, tags } = self;
        search.is_none()
            && !starred
            && [ids, tags].iter().all(|list| list.is_empty())
            && [since, until, updated_since].iter().all(|day| day.is_none())
            && [site, project, model, file].iter().all(|name| name.is_none())
    }
}

impl Tree {
    /// The id of this chat that `wanted` is, or is a start of.
    pub(crate) fn id_that_fits(&self, wanted: &str) -> Option<String> {
        let derived = is_derived_id(wanted).then(|| self.derived_id());
        let ids: Vec<_> = [self.id()].into_iter().chain(self.head.id.clone()).chain(derived).collect();
        let is_start = |id: &&String| may_abbreviate_id(wanted) && id.starts_with(wanted);
        ids.iter().find(|id| *id == wanted).or_else(|| ids.iter().find(is_start)).cloned()
    }
}
