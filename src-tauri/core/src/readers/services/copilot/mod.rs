//! The CSV files of Microsoft's privacy dashboard, as they come or as a spreadsheet saved them again.

mod dates;
mod order;
mod sheet;

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use self::sheet::{Row, Sheet};
use crate::markdown::citations::{self, Citation};
use crate::pattern::pattern;
use crate::readers::kit::{Context, Draft, Head, Stamp};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind, Role, markdown};

pub(crate) const READER: Reader = Reader {
    id: "copilot",
    name: "Microsoft Copilot CSV",
    family: Family::Service,
    forms: &[Form::Text {
        rank: Rank::Exact,
        claims: |text| Sheet::find(text).is_some_and(|sheet| sheet.holds_chats()),
        read,
    }],
};

/// Files of 2025 cut each answer after this many characters, and add `...`.
const SHORTENED_CHARS: usize = 100;

/// The label is an id, which the address repeats as its last parameter.
static CITATION: LazyLock<Regex> = pattern!(r#"\A\[[^\]]*\]\((\S+?)[?&]citationMarker=[\w-]*(#\S*)?(?: "[^"]*")?\)\z"#);
/// A suggested prompt, whose address works only inside Copilot.
static FOLLOW_UP: LazyLock<Regex> = pattern!(r"(?s)\A\[(.*)\]\(ca://.*\)\z");

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let sheet = Sheet::find(text).ok_or(ErrorKind::NoChat)?;
    let mut rows = sheet.rows(context);
    dates::fill(&mut rows, &mut context.notices);
    let mut chats: Vec<Vec<Row>> = Vec::new();
    if sheet.has_answers() {
        let mut by_title = HashMap::new();
        for row in rows {
            let chat = *by_title.entry(row.title.clone()).or_insert(chats.len());
            if chat == chats.len() {
                chats.push(Vec::new());
            }
            chats[chat].push(row);
        }
        order::oldest_first(&mut chats);
        context.notices.add(NoticeKind::GroupedByTitle, usize::from(!chats.is_empty()));
    } else {
        chats.extend(rows.into_iter().map(|row| vec![row]));
        context.notices.add(NoticeKind::PromptsOnly, 1);
        context.notices.add(NoticeKind::UngroupedExchanges, chats.len());
    }
    for chat in chats {
        let title = chat.first().map(|row| row.title.clone()).unwrap_or_default();
        let mut draft = Draft::new(Head { site: "copilot".into(), title, ..Head::default() });
        chat.iter().for_each(|row| write(row, &mut draft));
        context.emit(draft);
    }
    Ok(())
}

fn write(row: &Row, draft: &mut Draft) {
    draft.turn(row.role, Stamp::new(row.time, None));
    match (row.role, row.message.trim()) {
        // An upload leaves an empty prompt, and a generated picture an empty answer.
        (Role::User, "") => draft.attachment("", ""),
        (Role::Assistant, "") => draft.note(NoticeKind::NotExported),
        (Role::Assistant, _) if is_shortened(&row.message) => draft.note(NoticeKind::ShortenedAnswers),
        _ => {}
    }
    draft.text(&plain_links(&row.message));
}

/// The service may have counted a line end or an emoji as two.
fn is_shortened(answer: &str) -> bool {
    answer.strip_suffix("...").is_some_and(|kept| {
        (kept.chars().count()..=kept.encode_utf16().count() + kept.matches('\n').count()).contains(&SHORTENED_CHARS)
    })
}

fn plain_links(message: &str) -> String {
    if !message.contains("citationMarker=") && !message.contains("(ca://") {
        return message.to_owned();
    }
    let mut plain = String::new();
    let mut copied = 0;
    for span in markdown::Spans::of(message).ranges() {
        plain.push_str(&message[copied..span.start]);
        copied = span.end;
        let link = &message[span];
        if let Some(cited) = CITATION.captures(link) {
            let url = [&cited[1], cited.get(2).map_or("", |fragment| fragment.as_str())].concat();
            citations::push_links(&mut plain, Citation::new("", url).as_slice());
        } else {
            plain.push_str(&FOLLOW_UP.replace(link, "$1"));
        }
    }
    plain + &message[copied..]
}
