//! `chatsift show`.

use chatsift_core::programs::{Excerpt, Transcript, printable, resume_command, site_name};
use chatsift_core::{Query, Role, Sought};

use crate::arguments::Show;
use crate::progress;
use crate::report::{Failure, Report, counted};
use crate::stdout::page;
use crate::style::{Look, day, facts_line, field, look, styled};

const MOST_HITS: usize = 8;
const BYTES_AROUND_HIT: usize = 3000;

pub fn run(Show { id, words, branch, reading, redacting }: &Show, report: &mut Report) -> Result<(), Failure> {
    let chats = reading.open(redacting.choice(), &report.console)?;
    let (query, with_tools, progress) = (Query::new(words), chats.options.tools, chats.options.progress.clone());
    let chat = progress::shown(report, &progress, false, || chats.transcript(id, *branch, &query))??;
    let excerpts =
        if query.is_empty() { chat.whole(with_tools) } else { chat.around_hits(MOST_HITS, BYTES_AROUND_HIT) };
    let excerpts = if excerpts.is_empty() {
        report.advice = Some("no message has these words, so all are shown".into());
        chat.whole(with_tools)
    } else {
        excerpts
    };

    // `search` and `--messages` count a reply that only calls tools only together with `--with tools`.
    let mut counted_so_far = 0;
    let numbers: Vec<_> = (chat.messages.iter())
        .map(|[words, _]| {
            let is_counted = with_tools || !words.content.is_empty();
            counted_so_far += usize::from(is_counted);
            is_counted.then(|| counted_so_far - 1)
        })
        .collect();
    let mut text = heading(&chat, counted_so_far, look());
    text.extend(excerpts.iter().map(|excerpt| message(excerpt, numbers[excerpt.index], &chat, look())));
    (report.conversations, report.notices) = (1, chat.notices);
    page(&text)
}

fn heading(Transcript { summary, branch, .. }: &Transcript, messages: usize, look: &Look) -> String {
    let head = &summary.head;
    let branch = branch.as_ref().map(|it| format!("branch {} of {}", it.number, it.count)).unwrap_or_default();
    let facts = [
        day(head.created_at),
        head.site.clone(),
        head.project.clone(),
        counted(messages, "message"),
        branch,
        summary.id.clone(),
    ];
    let mut lines = vec![styled(look.title, &field(&summary.name)), styled(look.faint, &facts_line(&facts))];
    lines.extend((!head.url.is_empty()).then(|| styled(look.faint, &field(&head.url))));
    lines.extend(resume_command(head).map(|command| format!("To resume it: {command}")));
    lines.join("\n") + "\n"
}

fn message(excerpt: &Excerpt<'_>, number: Option<usize>, chat: &Transcript, look: &Look) -> String {
    let speaker = if excerpt.message.role == Role::User { "User" } else { site_name(&chat.summary.head.site) };
    let place = number.map_or("tool calls".to_owned(), |number| format!("message {number}"));
    let time = excerpt
        .message
        .created_at
        .map(|time| time.with_timezone(&chrono::Local).format(" · %Y-%m-%d %H:%M").to_string());
    let (speaker, about) =
        (styled(look.title, &format!("── {speaker}")), styled(look.faint, &(place + &time.unwrap_or_default())));
    format!("\n{speaker}  {about}\n\n{}\n", marked(&printable(&excerpt.text()), &chat.sought, look))
}

/// Brackets would pass for a part of the text, so only colours mark the hits.
fn marked(text: &str, sought: &Sought, look: &Look) -> String {
    let (mut marked, mut copied) = (String::new(), 0);
    if look.has_colours() {
        for place in sought.find(text) {
            marked.extend([&text[copied..place.start], &styled(look.word, &text[place.clone()])]);
            copied = place.end;
        }
    }
    marked + &text[copied..]
}
