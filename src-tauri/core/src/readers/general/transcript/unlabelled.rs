//! Text without speaker labels, such as one copied answer or the page of a site that prints none.

use std::sync::LazyLock;

use regex::RegexSet;

use super::{copied, footnotes};
use crate::readers::kit::markup::Effect::Furniture;
use crate::readers::kit::markup::Place::{Anywhere, End, Foot, Start};
use crate::readers::kit::markup::{Markup, Rules};
use crate::readers::kit::{Context, Draft, Stamp};
use crate::readers::sites::SITES;
use crate::readers::sites::text::{caption, reply};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind, Role, markdown};

pub(crate) const READER: Reader = Reader {
    id: "text",
    name: "Unlabelled text",
    family: Family::Paste,
    forms: &[Form::Text { rank: Rank::LastResort, claims: |_| true, read }],
};

static FOOTERS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(footers().map(|(_, footer)| format!(r"\A(?:{footer})\s*\z")))
        .expect("a pattern in the program is valid")
});

/// For a text that has one of the footers.
static RULES: Rules = LazyLock::new(|| {
    let footers = footers().map(|(_, footer)| reply(Foot, &format!(r"(?:---\s*\n)?(?:{footer})"), Furniture));
    let buttons = SITES.iter().flat_map(|site| site.buttons).map(|button| reply(End, button, Furniture));
    footers.chain(buttons).chain([caption(Start), reply(Anywhere, "[0-9]+ web pages", Furniture)]).collect()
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
    super::labels::explain_refusal(text, &mut draft.notices);
    draft.turn(Role::Assistant, Stamp::default());
    let text = copied::restore(text, &mut draft);
    match site(&text) {
        Some(site) => {
            draft.head.site = site.to_owned();
            let text = footnotes::inline(&text, &footnotes::NUMBERED, &mut draft);
            Markup::new(&RULES).write_last(&text, Role::Assistant, &mut draft);
        }
        None => draft.text(&text),
    }
    context.emit(draft);
    Ok(())
}

/// Each footer, after the id of its site.
fn footers() -> impl Iterator<Item = (&'static str, &'static str)> {
    SITES.iter().filter_map(|site| Some((site.id, site.footer?)))
}

/// The site whose footer ends the text. One above a fence's end may be a part of the code.
fn site(text: &str) -> Option<&'static str> {
    let last_lines = text.lines().rev().filter(|line| !markdown::is_blank(line)).take(FOOTER_REACH_LINES);
    let mut outside_code = last_lines.take_while(|line| !markdown::may_have_fence(line));
    outside_code.find_map(|line| FOOTERS.matches(line).iter().next()).and_then(|row| Some(footers().nth(row)?.0))
}
