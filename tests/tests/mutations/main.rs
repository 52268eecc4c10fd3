//! Formats change without warning, and words must not vanish when they do.
//!
//! Each field of each JSON fixture is changed in turn, in ways that leave all words in the input: its value gets
//! another JSON type, a field such as `type` or `role` gets an unknown value, or the field gets another name. If a
//! word that came out before no longer does, there must be a new notice or an error. Two losses are fair:
//!
//! - **Labels are not watched.** These are titles, file names, languages, and the text and address of a link. Nobody
//!   said them, and a reader may do without one that it cannot read. Tool calls are not watched either, since they
//!   are counted whatever they hold.
//! - **A renamed field is an unknown field,** and exports are full of those. It may be passed over if the message or
//!   block that it stands in still leaves a trace: other text, or a count in a notice. A whole message or block
//!   never vanishes.
//!
//! A large fixture gets a sample of its changes, the same on every run. `FIXTURE=claude/` chooses fixtures, and
//! `MUTATIONS=all` makes every change.

mod changes;
mod documents;
mod texts;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use chatsift_core::{Branches, Input, Inputs, NoticeKind, ReadOptions};
use regex::Regex;
use serde_json::Value;

use self::changes::{Change, Kind};
use self::documents::Document;

/// How many changes a document gets to the fields that hold or classify its words, and how many to the others.
const SAMPLE: [usize; 2] = [60, 15];

static LABEL_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)(title|name|label|language|type|kind|role|id|url|uri|path|file|files)$"));
static LINK_OR_UPLOAD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[(\\.|[^\]\\])*\]\([^)]*\)|\*\[attachment.*\]\*|(?m:^> \*\*Thinking\*\*$)"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a pattern in the test is valid")
}

/// What a user learns from one reading, over all branches.
struct Reading {
    lines: BTreeSet<String>,
    notices: BTreeMap<(NoticeKind, Option<String>), usize>,
    errors: BTreeSet<String>,
    /// Whether a notice tells of something left out.
    leaves_out: bool,
}

impl Reading {
    fn of(document: &Document, records: &Value) -> Self {
        let text: String = records.as_array().into_iter().flatten().map(|record| format!("{record}\n")).collect();
        let mut options = ReadOptions::default();
        options.reader = document.reader;
        Self::with(&text, options)
    }

    fn of_text(text: &str, with_tools: bool) -> Self {
        let mut options = ReadOptions::default();
        options.tools = with_tools;
        Self::with(text, options)
    }

    fn with(text: &str, mut options: ReadOptions) -> Self {
        options.branches = Branches::All;
        let (conversations, account) = Inputs::open([Input::text("input", text)]).read_all(&options);
        let messages = conversations.iter().flat_map(|conversation| &conversation.messages);
        Self {
            lines: messages.flat_map(|message| message.content.lines()).map(str::to_owned).collect(),
            notices: account
                .notices()
                .iter()
                .map(|notice| ((notice.kind, notice.name.clone()), notice.count))
                .collect(),
            leaves_out: account.notices().iter().any(|notice| notice.left_out),
            errors: account.errors.iter().map(|error| format!("{error:?}")).collect(),
        }
    }

    fn words(&self) -> HashSet<&str> {
        self.lines.iter().flat_map(|line| words(line)).collect()
    }

    /// Those outside links, the names of uploads and the languages of code.
    fn spoken_words(&self) -> BTreeSet<String> {
        let prose =
            self.lines.iter().filter(|line| !line.contains("```")).map(|line| LINK_OR_UPLOAD.replace_all(line, " "));
        prose.flat_map(|line| words(&line).map(str::to_owned).collect::<Vec<_>>()).collect()
    }

    fn says_more_than(&self, other: &Self) -> bool {
        let is_new = |(notice, count): (_, &usize)| other.notices.get(notice).is_none_or(|before| count > before);
        !self.errors.is_subset(&other.errors) || self.notices.iter().any(is_new)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.contains(char::is_alphabetic))
}

/// The words of the strings in `value` that are no labels.
fn spoken_words<'a>(key: &str, value: &'a Value) -> Vec<&'a str> {
    match value {
        Value::String(text) if !LABEL_KEY.is_match(key) => words(text).collect(),
        Value::Array(items) => items.iter().flat_map(|item| spoken_words(key, item)).collect(),
        Value::Object(members) => members.iter().flat_map(|(key, member)| spoken_words(key, member)).collect(),
        _ => Vec::new(),
    }
}

/// The words that were said in the input and came out.
fn watched_words<'a>(records: &'a Value, reading: &Reading) -> BTreeSet<&'a str> {
    let shown = reading.spoken_words();
    spoken_words("", records).into_iter().filter(|word| shown.contains(*word)).collect()
}

fn sample(document: &Document, watched: &BTreeSet<&str>) -> Vec<Change> {
    let all = changes::shuffled(&document.records);
    if std::env::var("MUTATIONS").is_ok_and(|wanted| wanted == "all") {
        return all;
    }
    let (near_words, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|change| {
        let spoken = spoken_words(&change.key, change.field(&document.records));
        change.kind == Kind::UnknownValue || spoken.iter().any(|word| watched.contains(word))
    });
    [near_words, others].into_iter().zip(SAMPLE).flat_map(|(changes, most)| changes.into_iter().take(most)).collect()
}

/// Whether the message or block around a change still gives something that would go with it.
fn leaves_a_trace(document: &Document, change: &Change, after: &Reading) -> bool {
    let without = Reading::of(document, &change.without_its_item(&document.records));
    !after.lines.is_subset(&without.lines) || after.says_more_than(&without)
}

fn silent_losses(document: &Document) -> Vec<String> {
    let before = Reading::of(document, &document.records);
    let watched = watched_words(&document.records, &before);
    if watched.is_empty() {
        return Vec::new();
    }
    let silent_loss = |change: &Change| {
        let after = Reading::of(document, &change.applied_to(&document.records));
        let kept = after.words();
        let lost: Vec<_> = watched.iter().filter(|word| !kept.contains(*word)).take(5).collect();
        let is_fair = lost.is_empty()
            || after.says_more_than(&before)
            || (change.kind == Kind::Renamed && leaves_a_trace(document, change, &after));
        (!is_fair).then(|| format!("{}: {change} loses {lost:?}", document.name))
    };
    let mut losses: Vec<_> = sample(document, &watched).iter().filter_map(silent_loss).collect();
    losses.sort();
    losses
}

#[test]
fn no_change_of_shape_loses_words_silently() {
    let losses: Vec<_> = documents::of_fixtures().iter().flat_map(silent_losses).collect();
    assert!(losses.is_empty(), "{} silent losses:\n{}", losses.len(), losses.join("\n"));
}
