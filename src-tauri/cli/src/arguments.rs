//! The command line, and its translation into the core's options.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use chatsift_core::{
    Branches, Choice, Filter, Format, Images, Input, Inputs, ReadOptions, Reader, Role, Search, SegmentType, Selection,
    Timestamp,
};
use chrono::{DateTime, Datelike, NaiveDate};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};

pub const EXAMPLES: &str = "\
Examples:
  chatsift convert export.zip -o chats/                  a JSON file for each conversation
  chatsift convert export.zip -f jsonl | jq .title       one conversation a line
  chatsift convert export.zip -o chats.sqlite            a database with full-text search
  chatsift convert export.zip --match tokio -f code -o snippets/
  chatsift convert page.html --drop thinking -o chat.md
  chatsift list export.zip --since 2026-01-01

Exit status:
  0  converted; notices say what was left out by design
  1  nothing was converted, or writing failed
  2  wrong usage
  3  some input was damaged, and everything readable was written";

/// Turns AI chat exports, pages and pastes into data. It never uses the network.
#[derive(Parser)]
#[command(name = "chatsift", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Convert chats to JSON, documents or a database
    #[command(after_help = EXAMPLES)]
    Convert(Convert),
    /// List conversations, a line each
    List(List),
    /// Print the JSON Schema of an output
    Schema {
        #[arg(default_value = "json", ignore_case = true, value_parser = one_of([("json", Format::Json), ("tree", Format::Tree)]))]
        format: Format,
    },
    /// Print what can be read and written
    Formats,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct Convert {
    /// A file, or a folder if it is one or ends in / [default: standard output]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: Option<PathBuf>,
    /// The output's format [default: by the extension of -o, else json]
    #[arg(short, long, ignore_case = true, value_parser = one_of(Format::ALL.iter().map(|format| (format.id(), *format))))]
    pub format: Option<Format>,
    /// Add ids, times and models where the input has them
    #[arg(long)]
    pub details: bool,
    /// What becomes of the export's pictures [default: files, or keep on standard output]
    #[arg(long, value_name = "HOW", ignore_case = true, value_parser = one_of([("files", Images::Files), ("embed", Images::Embed), ("keep", Images::Keep)]))]
    pub images: Option<Images>,
    /// Write this as exported_at, such as 2026-12-25T09:05:00Z [default: now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub exported_at: Option<Timestamp>,
    /// Replace files in a folder, instead of numbering the new ones
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct List {
    /// Print JSON lines with id, site, title, created_at and message_count
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

/// What to read, and what to choose from it.
#[derive(Args)]
pub struct Reading {
    /// Files, zips or folders; - is standard input
    #[arg(required = true, value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// Read the input as this format; `chatsift formats` lists them
    #[arg(long, value_name = "FORMAT", ignore_case = true, hide_possible_values = true, value_parser = one_of(Reader::all().iter().map(|reader| (reader.id, reader))))]
    from: Option<&'static Reader>,
    /// The branch that was on screen, or each branch as a conversation
    #[arg(long, value_name = "WHICH", default_value = "current", ignore_case = true, value_parser = one_of([("current", Branches::Current), ("all", Branches::All)]))]
    branches: Branches,
    /// Also give tool calls in the messages, or sub-agents' logs as conversations
    #[arg(long, value_name = "WHAT", value_delimiter = ',', ignore_case = true, value_parser = one_of([("tools", Extra::Tools), ("sub-agents", Extra::SubAgents)]))]
    with: Vec<Extra>,
    /// Exit with 3 if the input holds content of an unknown type
    #[arg(long)]
    pub strict: bool,
    /// Print errors only
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten, next_help_heading = "Choosing")]
    choice: Choosing,
}

/// What is left out unless it is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Tools,
    SubAgents,
}

#[derive(Args)]
struct Choosing {
    /// Conversations with this text in the title or a message, in any letter case
    #[arg(long = "match", value_name = "TEXT", value_parser = |text: &str| Search::new(text).ok_or("give a few words to look for"))]
    search: Option<Search>,
    /// The conversation with this id; may be repeated
    #[arg(long)]
    id: Vec<String>,
    /// Conversations begun on or after this day (UTC)
    #[arg(long, value_name = "DATE", value_parser = day)]
    since: Option<NaiveDate>,
    /// Conversations begun on or before this day (UTC)
    #[arg(long, value_name = "DATE", value_parser = day)]
    until: Option<NaiveDate>,
    /// Messages of this role
    #[arg(long, ignore_case = true, value_parser = one_of([Role::User, Role::Assistant].map(|role| (role.as_str(), role))))]
    role: Option<Role>,
    /// Messages at these indexes, such as 0,2-5 or 4-
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = indexes)]
    messages: Option<Vec<RangeInclusive<usize>>>,
    /// Keep only these segment types
    #[arg(long, value_name = "TYPES", value_delimiter = ',', ignore_case = true, value_parser = segment_type(), conflicts_with = "drop")]
    only: Vec<SegmentType>,
    /// Leave out these segment types
    #[arg(long, value_name = "TYPES", value_delimiter = ',', ignore_case = true, value_parser = segment_type())]
    drop: Vec<SegmentType>,
}

impl Reading {
    pub fn open(&self) -> Inputs {
        let input = |path: &PathBuf| if path.as_os_str() == "-" { Input::Stdin } else { Input::Path(path.clone()) };
        Inputs::open(self.inputs.iter().map(input))
    }

    pub fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.branches = self.branches;
        options.reader = self.from;
        options.tools = self.with.contains(&Extra::Tools);
        options.sub_agents = self.with.contains(&Extra::SubAgents);
        options
    }

    pub fn choice(&self) -> Choice {
        let mut choice = Choice::default();
        (choice.filter, choice.selection) = (self.filter(), self.selection());
        choice
    }

    fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        filter.search = self.choice.search.clone();
        filter.ids = self.choice.id.clone();
        filter.since = self.choice.since;
        filter.until = self.choice.until;
        filter
    }

    fn selection(&self) -> Selection {
        let Choosing { only, drop, role, messages, .. } = &self.choice;
        let is_dropped = |kind: &SegmentType| drop.contains(kind) || !(only.is_empty() || only.contains(kind));
        let mut selection = Selection::default();
        selection.dropped = SegmentType::ALL.into_iter().filter(is_dropped).collect();
        selection.role = *role;
        selection.messages = messages.clone();
        selection
    }
}

/// The core knows no clap, so its values are listed here by name.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(move |given| {
        choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given)).map(|(_, value)| *value).ok_or("unknown")
    })
}

fn segment_type() -> impl TypedValueParser<Value = SegmentType> {
    one_of(SegmentType::ALL.map(|kind| (kind.as_str(), kind)))
}

fn time(text: &str) -> Result<Timestamp, &'static str> {
    let time = DateTime::parse_from_rfc3339(text).ok().map(|time| time.to_utc());
    time.filter(|time| (0..=9999).contains(&time.year())).ok_or("write it as 2026-12-25T09:05:00Z, with a zone")
}

fn day(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse()
        .ok()
        .filter(|day: &NaiveDate| day.year() >= 1000)
        .ok_or("write it as year-month-day, such as 2026-12-25")
}

fn indexes(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.trim().is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
    match (first.trim().parse(), last) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("write indexes and rising ranges, such as 0,2-5"),
    }
}
