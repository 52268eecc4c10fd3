//! Which conversations go on to a writer.

use chrono::NaiveDate;

use crate::library::Scope;
use crate::model::{DERIVED_ID, Tree};
use crate::{Conversation, Message, Search};

/// Chooses conversations. The default takes all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Only those with this in the title or a message.
    pub search: Option<Search>,
    /// Only those with one of these ids, unless it is empty.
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
}

impl Filter {
    /// Whether the conversation is chosen. One without a date fails every test of dates.
    pub fn accepts(&self, conversation: &Conversation) -> bool {
        self.accepts_with(conversation, &conversation.messages)
    }

    /// The same, for a conversation whose messages are kept apart from it.
    #[doc(hidden)]
    pub fn accepts_with<'a>(&self, head: &Conversation, messages: impl IntoIterator<Item = &'a Message>) -> bool {
        self.accepts_id(head.id.as_ref()) && self.accepts_but_for_id(head, messages)
    }

    fn accepts_id(&self, id: Option<&String>) -> bool {
        self.ids.is_empty() || id.is_some_and(|id| self.ids.contains(id))
    }

    /// A tree also answers to the id that is derived for it.
    pub(crate) fn accepts_id_of(&self, tree: &Tree) -> bool {
        let asks_derived = self.ids.iter().any(|id| id.starts_with(DERIVED_ID));
        self.accepts_id(tree.head.id.as_ref()) || (asks_derived && self.ids.contains(&tree.chat_id()))
    }

    pub(crate) fn accepts_but_for_id<'a>(
        &self,
        head: &Conversation,
        messages: impl IntoIterator<Item = &'a Message>,
    ) -> bool {
        let [began, changed] = [head.created_at, head.updated_at].map(|time| time.map(|time| time.date_naive()));
        let has_part = |name: &str, part: &str| name.to_lowercase().contains(&part.to_lowercase());
        let messages: Vec<_> = if self.needs_messages() { messages.into_iter().collect() } else { Vec::new() };
        self.site.as_ref().is_none_or(|site| *site == head.site)
            && self.since.is_none_or(|since| began.is_some_and(|day| day >= since))
            && self.until.is_none_or(|until| began.is_some_and(|day| day <= until))
            && self.updated_since.is_none_or(|since| changed.is_some_and(|day| day >= since))
            && self.project.as_ref().is_none_or(|project| has_part(&head.project, project))
            && self
                .model
                .as_ref()
                .is_none_or(|model| messages.iter().flat_map(|it| &it.model).any(|name| has_part(name, model)))
            && self
                .search
                .as_ref()
                .is_none_or(|search| search.is_in(&head.title) || messages.iter().any(|it| search.is_in(&it.content)))
    }

    pub(crate) fn needs_messages(&self) -> bool {
        self.search.is_some() || self.model.is_some()
    }

    pub(crate) fn takes_everything(&self) -> bool {
        let Self { search, ids, site, since, until, updated_since, project, model } = self;
        search.is_none()
            && ids.is_empty()
            && [since, until, updated_since].iter().all(|day| day.is_none())
            && [site, project, model].iter().all(|name| name.is_none())
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        let [since, until, updated_since] =
            [self.since, self.until, self.updated_since].map(|day| day.map(|day| day.to_string()));
        let [site, project, model] = [&self.site, &self.project, &self.model].map(Option::as_deref);
        Scope { ids: &self.ids, site, project, model, since, until, updated_since }
    }
}
