//! `chatsift search`.

use chatsift_core::programs::shell_word;
use chatsift_core::{Hit, Place, Query};
use serde::Serialize;

use crate::arguments::Search;
use crate::progress;
use crate::report::{Failure, Report, counted};
use crate::style::{Look, Marks, PLAIN, day, facts_line, field, look, moment, styled};

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    site: &'a str,
    title: &'a str,
    name: &'a str,
    created_at: Option<String>,
    hits: usize,
    near: bool,
    lacks: Vec<Lack<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sub_agent: Option<&'a str>,
    found_in: Place,
    message: Option<usize>,
    snippet: String,
}

#[derive(Serialize)]
struct Lack<'a> {
    word: &'a str,
    taken: Option<&'a str>,
}

pub fn run(arguments: &Search, report: &mut Report) -> Result<(), Failure> {
    let Search { words, limit, exact, json, reading, choosing } = arguments;
    // `chatsift search postgres docker` is the usual slip.
    if let Some(word) = reading.inputs.iter().find(|input| {
        !input.exists() && input.extension().is_none() && input.components().count() == 1 && input.as_os_str() != "-"
    }) {
        return Err(Failure::Usage(format!(
            "there is no file {word:?}; to search for several words, quote them: '{words} {}'",
            word.display()
        )));
    }
    let chats = reading.open(choosing.choice(), &report.console)?;
    let limit = if *limit == 0 { usize::MAX } else { *limit };
    let query = if *exact { Query::new(words).exact() } else { Query::new(words) };
    let found = progress::shown(report, &chats.options.progress, false, || chats.search(&query, limit))??;
    (report.account, report.conversations) = (found.account, found.hits.len());
    let Some(best) = found.hits.first() else {
        report.summary = "Nothing was found".into();
        return Err(Failure::NothingFound);
    };
    let entry = |hit| if *json { json_line(hit) } else { paragraph(hit, look()) };
    report.console.print(&found.hits.iter().map(entry).collect::<String>())?;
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
    let place = match (hit.place, hit.message) {
        (Place::Message, Some(index)) => format!("message {index}"),
        (Place::Tool, Some(index)) => format!("a tool call in message {index}"),
        (Place::Tool, None) => "a tool call on another branch".into(),
        (Place::Title, _) => "the title".into(),
        (Place::System, _) => "the system prompt".into(),
        _ => "another branch".into(),
    };
    if hit.sub_agent.is_some() { format!("{place} of a sub-agent") } else { place }
}

/// How a near match differs from the query, as in `has "recetas" for "receta", lacks "keto"`.
pub fn difference(hit: &Hit) -> String {
    let of_word = |(word, taken): &(String, Option<String>)| match taken {
        Some(taken) => format!("has {taken:?} for {word:?}"),
        None => format!("lacks {word:?}"),
    };
    hit.lacking.iter().map(of_word).collect::<Vec<_>>().join(", ")
}

fn json_line(hit: &Hit) -> String {
    let (id, site, title, created_at) = (&hit.id, &hit.head.site, &hit.head.title, moment(hit.head.created_at));
    let row = Row {
        id,
        site,
        title,
        created_at,
        name: &hit.name,
        hits: hit.count,
        near: hit.is_near(),
        lacks: hit.lacking.iter().map(|(word, taken)| Lack { word, taken: taken.as_deref() }).collect(),
        sub_agent: hit.sub_agent.as_deref(),
        found_in: hit.place,
        message: hit.message,
        snippet: snippet(hit, PLAIN.word),
    };
    serde_json::to_string(&row).unwrap_or_default() + "\n"
}

fn paragraph(hit: &Hit, look: &Look) -> String {
    let about = [day(hit.head.created_at), hit.head.site.clone(), counted(hit.count, "hit"), hit.id.clone()];
    let near =
        if hit.is_near() { styled(look.faint, &format!("  near: {}", difference(hit))) + "\n" } else { String::new() };
    let place = styled(look.faint, &format!("{}:", place(hit)));
    format!(
        "{}\n  {}\n{near}  {place} {}\n\n",
        styled(look.title, &field(&hit.name)),
        styled(look.faint, &facts_line(&about)),
        snippet(hit, look.word)
    )
}

fn command_to_open(hit: &Hit, Search { words, reading, .. }: &Search) -> String {
    let mut command = vec!["chatsift show".to_owned()];
    command.extend(
        reading.library.library.iter().map(|path| format!("--library {}", shell_word(&path.to_string_lossy()))),
    );
    command.extend(reading.from.map(|reader| format!("--from {}", reader.id)));
    let labels = reading.labels();
    for (option, labels) in [("--user-label", labels.user), ("--assistant-label", labels.assistant)] {
        command.extend(labels.iter().map(|label| format!("{option} {}", shell_word(label))));
    }
    command.extend((hit.id.starts_with('-') || words.starts_with('-')).then(|| "--".to_owned()));
    command.extend([&hit.id, words].map(|word| shell_word(word)));
    command.extend(reading.inputs.iter().map(|input| shell_word(&input.to_string_lossy())));
    command.join(" ")
}
