//! The options that say which conversations are wanted, and what of them.

use std::ops::RangeInclusive;

use chatsift_core::{Choice, Filter, Phrase, Role, Search, SegmentType};
use chrono::NaiveDate;
use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::values::{count, day, indexes, one_of, phrase, segment_type, words};

#[derive(Args)]
#[command(next_help_heading = "Choosing")]
pub struct Filtering {
    /// Conversations with this text in the title or a message, in any letter case
    #[arg(long = "match", value_name = "TEXT", value_parser = words)]
    search: Option<Search>,
    /// The conversation with this id, or with a start of six characters or more; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    id: Vec<String>,
    /// Conversations of this site, such as chatgpt or claude-code
    #[arg(long)]
    site: Option<String>,
    /// Conversations whose project has this text in its name or path
    #[arg(long, value_name = "TEXT")]
    project: Option<String>,
    /// Conversations with a reply by a model that has this text in its name
    #[arg(long, value_name = "TEXT")]
    model: Option<String>,
    /// Conversations in which a tool read or changed a file whose path ends so
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    file: Option<String>,
    /// Conversations begun on or after this day (UTC)
    #[arg(long, value_name = "DATE", value_parser = day)]
    since: Option<NaiveDate>,
    /// Conversations begun on or before this day (UTC)
    #[arg(long, value_name = "DATE", value_parser = day)]
    until: Option<NaiveDate>,
    /// Conversations that changed on or after this day (UTC)
    #[arg(long, value_name = "DATE", value_parser = day)]
    updated_since: Option<NaiveDate>,
    /// Conversations that have a star in the library
    #[arg(long)]
    starred: bool,
    /// Conversations that have this tag in the library; may be repeated
    #[arg(long, value_name = "NAME")]
    tag: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Choosing")]
pub struct Choosing {
    #[command(flatten)]
    filtering: Filtering,
    /// Messages of this role
    #[arg(long, ignore_case = true, value_parser = one_of([Role::User, Role::Assistant].map(|role| (role.as_str(), role))))]
    role: Option<Role>,
    /// Messages at these indexes, such as 0,2-5 or 4-
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = indexes)]
    messages: Option<Vec<RangeInclusive<usize>>>,
    /// The last N of the messages that are otherwise chosen
    #[arg(long, value_name = "N", value_parser = count)]
    last: Option<usize>,
    /// Keep only these segment types
    #[arg(long, value_name = "TYPES", value_delimiter = ',', ignore_case = true, value_parser = segment_type(), conflicts_with = "drop")]
    only: Vec<SegmentType>,
    /// Leave out these segment types
    #[arg(long, value_name = "TYPES", value_delimiter = ',', ignore_case = true, value_parser = segment_type())]
    drop: Vec<SegmentType>,
    /// Conversations with code in these languages, and no other code
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    language: Vec<String>,
    #[command(flatten)]
    redacting: Redacting,
}

#[derive(Args)]
#[command(next_help_heading = "Choosing")]
pub struct Redacting {
    /// Put [redacted] in the place of these; patterns find them, and can miss [default: secrets in documents, else none]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', ignore_case = true, value_parser = one_of([("secrets", Redact::Secrets), ("emails", Redact::Emails), ("none", Redact::Nothing)]))]
    redact: Vec<Redact>,
    /// Put [redacted] in the place of these words, in any letter case; may be repeated
    #[arg(long, value_name = "TEXT", value_parser = phrase)]
    redact_text: Vec<Phrase>,
}

#[derive(Clone, Copy, PartialEq)]
enum Redact {
    Secrets,
    Emails,
    Nothing,
}

impl Filtering {
    pub fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        filter.search.clone_from(&self.search);
        filter.ids.clone_from(&self.id);
        filter.site = self.site.as_deref().map(str::to_lowercase);
        filter.project.clone_from(&self.project);
        filter.model.clone_from(&self.model);
        filter.file.clone_from(&self.file);
        (filter.since, filter.until, filter.updated_since) = (self.since, self.until, self.updated_since);
        filter.starred = self.starred;
        filter.tags.clone_from(&self.tag);
        filter
    }
}

impl Choosing {
    pub fn choice(&self) -> Choice {
        let is_dropped =
            |kind: &SegmentType| self.drop.contains(kind) || !(self.only.is_empty() || self.only.contains(kind));
        let mut choice = self.redacting.choice();
        choice.filter = self.filtering.filter();
        choice.selection.dropped = SegmentType::ALL.into_iter().filter(is_dropped).collect();
        (choice.selection.role, choice.selection.last) = (self.role, self.last);
        choice.selection.messages.clone_from(&self.messages);
        choice.selection.languages.clone_from(&self.language);
        choice
    }
}

impl Redacting {
    pub fn choice(&self) -> Choice {
        let mut choice = Choice::default();
        choice.with_secrets = self.redact.contains(&Redact::Nothing);
        choice.redaction.secrets = self.redact.contains(&Redact::Secrets);
        choice.redaction.emails = self.redact.contains(&Redact::Emails);
        choice.redaction.texts.clone_from(&self.redact_text);
        choice
    }
}
