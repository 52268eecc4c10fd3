//! `chatsift search`.

use std::io::{self, IsTerminal};

use chatsift_core::{Hit, Place, Query};
use serde::Serialize;

use crate::arguments::Search;
use crate::progress;
use crate::report::{Failure, Report, counted};
use crate::stdout::{day, field, moment, print};

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    site: &'a str,
    title: &'a str,
    created_at: Option<String>,
    hits: usize,
    found_in: Place,
    message: Option<usize>,
    snippet: String,
}

/// What opens and what closes a look.
type Marks = [&'static str; 2];

struct Look {
    title: Marks,
    faint: Marks,
    word: Marks,
}

const PLAIN: Look = Look { title: ["", ""], faint: ["", ""], word: ["[", "]"] };
const COLOURED: Look =
    Look { title: ["\x1b[1m", "\x1b[0m"], faint: ["\x1b[2m", "\x1b[0m"], word: ["\x1b[1;33m", "\x1b[0m"] };

pub fn run(arguments: &Search, report: &mut Report) -> Result<(), Failure> {
    let Search { words, limit, json, reading, choosing } = arguments;
    // `chatsift search postgres docker` is the usual slip.
    if let Some(word) = reading.inputs.iter().find(|input| {
        !input.exists() && input.extension().is_none() && input.components().count() == 1 && input.as_os_str() != "-"
    }) {
        return Err(Failure::Usage(format!(
            "there is no file {word:?}; to search for several words, quote them: '{words} {}'",
            word.display()
        )));
    }
    let (chats, options) = (reading.open()?, reading.options());
    let limit = if *limit == 0 { usize::MAX } else { *limit };
    let found = progress::shown(report, &options.progress, false, || {
        chats.search(&Query::new(words), &options, &choosing.choice(), limit)
    })?;
    (report.account, report.conversations) = (found.account, found.hits.len());
    let Some(best) = found.hits.first() else {
        report.summary = "Nothing was found".into();
        return Err(Failure::NothingFound);
    };
    let has_colours = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    let entry = |hit| if *json { json_line(hit) } else { paragraph(hit, if has_colours { &COLOURED } else { &PLAIN }) };
    print(found.hits.iter().map(entry).collect::<String>().as_bytes())?;
    let count = counted(found.hits.len(), "conversation");
    let count = if found.has_more { format!("the best {count}; --limit 0 shows all") } else { count };
    report.summary = format!("Found {count}. To read the first, run `{}`", command_to_open(best, arguments));
    Ok(())
}

pub fn snippet(hit: &Hit, [open, close]: Marks) -> String {
    hit.snippet
        .iter()
        .flat_map(|(piece, is_word)| if *is_word { [open, piece, close] } else { ["", piece, ""] })
        .collect()
}

pub fn place(hit: &Hit) -> String {
    match (hit.place, hit.message) {
        (Place::Message, Some(index)) => format!("message {index}"),
        (Place::Tool, Some(index)) => format!("a tool call in message {index}"),
        (Place::Tool, None) => "a tool call on another branch".into(),
        (Place::Title, _) => "the title".into(),
        (Place::System, _) => "the system prompt".into(),
        _ => "another branch".into(),
    }
}

fn json_line(hit: &Hit) -> String {
    let (id, site, title, created_at) = (&hit.id, &hit.head.site, &hit.head.title, moment(hit.head.created_at));
    let row = Row {
        id,
        site,
        title,
        created_at,
        hits: hit.count,
        found_in: hit.place,
        message: hit.message,
        snippet: snippet(hit, PLAIN.word),
    };
    serde_json::to_string(&row).unwrap_or_default() + "\n"
}

fn paragraph(hit: &Hit, look: &Look) -> String {
    let styled = |[open, close]: Marks, text: &str| format!("{open}{text}{close}");
    let title = if hit.head.title.is_empty() { "(no title)".into() } else { field(&hit.head.title) };
    let about = [day(hit.head.created_at), hit.head.site.clone(), counted(hit.count, "hit"), hit.id.clone()];
    let about: Vec<_> = about.iter().filter(|fact| !fact.is_empty()).map(|fact| field(fact)).collect();
    let place = styled(look.faint, &format!("{}:", place(hit)));
    format!(
        "{}\n  {}\n  {place} {}\n\n",
        styled(look.title, &title),
        styled(look.faint, &about.join(" · ")),
        snippet(hit, look.word)
    )
}

fn command_to_open(hit: &Hit, Search { reading, .. }: &Search) -> String {
    let quoted = |word: &str| {
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        if is_plain { word.to_owned() } else { format!("'{}'", field(word).replace('\'', r"'\''")) }
    };
    let mut words = vec!["chatsift convert".to_owned()];
    words.extend(reading.inputs.iter().map(|input| quoted(&input.to_string_lossy())));
    words.extend(
        reading.library.library.iter().map(|library| format!("--library {}", quoted(&library.to_string_lossy()))),
    );
    words.push(format!("--id {} -f md", quoted(&hit.id)));
    words.extend((hit.place == Place::Tool).then(|| "--with tools".to_owned()));
    words.extend((hit.message.is_none() && hit.place != Place::Title).then(|| "--branches all --combine".to_owned()));
    words.join(" ")
}
