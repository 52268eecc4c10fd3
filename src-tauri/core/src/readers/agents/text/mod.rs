//! What coding agents write as text, and what people copy from their terminals.

mod aider;
mod cline;
mod copilot_cli;
mod opencode;
mod sections;
mod terminal;
mod top;
mod windsurf;

use crate::readers::kit::lines::without_colours;
use crate::readers::kit::{Context, Form, Rank};
use crate::{Error, ErrorKind};

pub(crate) const FORM: Form = Form::Text { rank: Rank::Likely, claims, read };

/// One agent's way of writing a chat down.
struct Layout {
    claims: fn(&str) -> bool,
    read: fn(&str, &mut Context<'_>) -> Result<(), Error>,
}

/// Any of the others can show a terminal, so that comes last.
const LAYOUTS: [Layout; 6] =
    [aider::LAYOUT, copilot_cli::LAYOUT, opencode::LAYOUT, windsurf::LAYOUT, cline::LAYOUT, terminal::LAYOUT];

pub(crate) fn claims(text: &str) -> bool {
    layout(&without_colours(text)).is_some()
}

pub(crate) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let text = without_colours(text);
    (layout(&text).ok_or(ErrorKind::NoChat)?.read)(&text, context)
}

fn layout(text: &str) -> Option<&'static Layout> {
    LAYOUTS.iter().find(|layout| (layout.claims)(text))
}
