//! The command line, and its translation into the core's options.

mod choosing;
mod reading;
mod values;

use std::path::PathBuf;

use chatsift_core::{Format, Grouping, Images, Timestamp};
pub use choosing::{Choosing, Filtering, Redacting};
use clap::{Args, Parser, Subcommand, ValueHint};
pub use reading::{Branching, LibraryPath, Reading, Reporting};
use values::{name_pattern, one_of, tag_name, time};

pub const EXAMPLES: &str = "\
Examples:
  chatsift convert export.zip -o chats/                  a JSON file for each conversation
  chatsift convert export.zip -f jsonl | jq .title       one conversation a line
  chatsift convert export.zip -o chats.sqlite            a database with full-text search
  chatsift convert export.zip --match tokio -f code -o snippets/
  chatsift convert page.html --drop thinking -o chat.md
  chatsift list export.zip --since 2026-01-01
  chatsift add export.zip --agents                       keep them in the library, with agents' logs
  chatsift search 'postgres docker'                      find a chat in the library
  chatsift show 91098bc8 docker                          read it around a word

Exit status:
  0    converted; notices say what was left out by design
  1    nothing was converted, or writing failed
  2    wrong usage
  3    some input was damaged, and everything readable was written
  130  interrupted";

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
    /// Keep chats in the library, or refresh it from the inputs that it remembers
    Add(Add),
    /// Find chats from some words that you remember, best first
    Search(Search),
    /// Read a chat in the terminal
    Show(Show),
    /// Give chats in the library a tag, or take it off
    Tag(Tag),
    /// Count conversations, messages and tokens
    Stats(Stats),
    /// Remove chats from the library for good
    Remove(Remove),
    /// Print the inputs that the library remembers
    Sources(Sources),
    /// Let an assistant search the library, over standard input and output
    Mcp(LibraryPath),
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
    /// Replace files in a folder instead of numbering the new ones; let a selection replace a chat in a database
    #[arg(long)]
    pub force: bool,
    /// Refresh a folder: add new chats, rewrite changed ones and move renamed ones, but leave edited files
    #[arg(long, conflicts_with = "combine")]
    pub update: bool,
    /// Name a folder's files like '{site}/{date} {title}'; there are also {year}, {month}, {project} and {id}
    #[arg(long, value_name = "PATTERN", value_parser = name_pattern, conflicts_with = "combine")]
    pub name: Option<String>,
    /// Put all chats into one document
    #[arg(long)]
    pub combine: bool,
    /// Leave out the chat's address
    #[arg(long)]
    pub no_source: bool,
    #[command(flatten)]
    pub branching: Branching,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub choosing: Choosing,
}

#[derive(Args)]
pub struct List {
    /// Print JSON lines with id, site, title, name, project, created_at, updated_at, message_count, starred and tags
    #[arg(long)]
    pub json: bool,
    /// Add the day of the last activity, the project and the tags
    #[arg(short, long)]
    pub long: bool,
    /// As they are read, or the last to be active first
    #[arg(long = "sort", value_name = "BY", default_value = "input", action = clap::ArgAction::Set, ignore_case = true, value_parser = one_of([("input", false), ("activity", true)]))]
    pub by_activity: bool,
    #[command(flatten)]
    pub branching: Branching,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub choosing: Choosing,
}

#[derive(Args)]
pub struct Add {
    /// Also add the folders in which coding agents keep their logs on this computer
    #[arg(long)]
    pub agents: bool,
    /// Keep running, and add what changes
    #[arg(long)]
    pub watch: bool,
    /// Read unchanged files too, and take back chats that were removed
    #[arg(long)]
    pub force: bool,
    /// Print the counts as JSON: new, updated and unchanged
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub filtering: Filtering,
}

#[derive(Args)]
pub struct Search {
    /// Words in any order, as one argument; it may have "a phrase", -without and a prefix*
    #[arg(allow_hyphen_values = true)]
    pub words: String,
    /// How many chats to show at most; 0 shows all
    #[arg(long, value_name = "N", default_value = "20")]
    pub limit: usize,
    /// Give only chats that have every word as it is typed
    #[arg(long)]
    pub exact: bool,
    /// Print JSON lines with id, site, title, name, created_at, hits, near, lacks, found_in, message and snippet
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub choosing: Choosing,
}

#[derive(Args)]
pub struct Show {
    /// The id that `list` and `search` print, or a start of six characters or more
    pub id: String,
    /// Show only the exchanges around these words; '' shows all
    #[arg(default_value = "", hide_default_value = true)]
    pub words: String,
    /// Show this branch, counted from 1 [default: the one on screen, or the one with the words]
    #[arg(long, value_name = "N")]
    pub branch: Option<usize>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub redacting: Redacting,
}

#[derive(Args)]
pub struct Tag {
    #[arg(value_parser = tag_name)]
    pub name: String,
    /// The ids that `list` and `search` print
    #[arg(required = true, value_name = "ID")]
    pub ids: Vec<String>,
    /// Take the tag off
    #[arg(long)]
    pub remove: bool,
    #[command(flatten)]
    pub library: LibraryPath,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Stats {
    /// Count apart by any of these
    #[arg(long, value_name = "KEYS", value_delimiter = ',', ignore_case = true, value_parser = one_of(Grouping::ALL.iter().map(|key| (key.id(), *key))))]
    pub by: Vec<Grouping>,
    /// Add the cost, from a price list in LiteLLM's format
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub prices: Option<PathBuf>,
    /// Print JSON lines with those keys, conversations, messages and tokens
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub choosing: Choosing,
}

#[derive(Args)]
pub struct Remove {
    /// The ids that `list` and `search` print
    #[arg(required = true, value_name = "ID")]
    pub ids: Vec<String>,
    #[command(flatten)]
    pub library: LibraryPath,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Sources {
    /// Stop refreshing this input, or --agents; its chats stay. May be repeated
    #[arg(long, allow_hyphen_values = true, value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub forget: Vec<PathBuf>,
    #[command(flatten)]
    pub library: LibraryPath,
}
