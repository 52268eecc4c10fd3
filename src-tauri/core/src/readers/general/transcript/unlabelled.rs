//! Text without speaker labels, such as one copied answer or the page of a site that prints none.

use std::sync::LazyLock;

use regex::RegexSet;

use super::{copied, footnotes};
use crate::readers::kit::markup::Markup;
use crate::readers::kit::{Context, Draft, Stamp};
use crate::readers::sites::transcripts::pages;
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind, Role, markdown};

pub(crate) const READER: Reader = Reader {
    id: "text",
    name: "Unlabelled text",
    family: Family::Paste,
    forms: &[Form::Text { rank: Rank::LastResort, claims: |_| true, read }],
};

static FOOTERS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(pages::FOOTERS.iter().map(|(_, footer)| format!(r"\A(?:{footer})\s*\z")))
        .expect("a pattern in the program is valid")
});

/// Buttons and a model's name may follow a page's footer.
const FOOTER_REACH_LINES: usize = 6;

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let trimmed = text.trim();
    if (trimmed.starts_with("https://") || trimmed.starts_with("http://")) && !trimmed.contains(char::is_whitespace) {
        return Err(ErrorKind::OnlyLink.into());
    }
    let mut draft = Draft::default();
    draft.note(NoticeKind::NoLabels);
    draft.turn(Role::Assistant, Stamp::default());
    let text = copied::restore(text, &mut draft);
    match site(&text) {
        Some(site) => {
            draft.head.site = site.to_owned();
            let text = footnotes::inline(&text, &footnotes::NUMBERED, &mut draft);
            Markup::new(&pages::UNLABELLED_RULES).write_last(&text, Role::Assistant, &mut draft);
        }
        None => draft.text(&text),
    }
    context.emit(draft);
    Ok(())
}

/// The site whose footer ends the text. One above a fence's end may be a part of the code.
fn site(text: &str) -> Option<&'static str> {
    let last_lines = text.lines().rev().filter(|line| !markdown::is_blank(line)).take(FOOTER_REACH_LINES);
    let mut outside_code = last_lines.take_while(|line| !markdown::may_have_fence(line));
    outside_code.find_map(|line| FOOTERS.matches(line).iter().next()).map(|row| pages::FOOTERS[row].0)
}
