//! A transcript that was saved as a web page, whose markup says nothing of who speaks: `<p>User: Hi</p>`.

use super::{header, labelled, labels};
use crate::readers::kit::Context;
use crate::readers::sites::{PageText, page_as_text};
use crate::{Error, ErrorKind};

/// A line such as "Exported on 3 May" may stand below the title. More is an article that quotes a chat.
const MOST_CHARS_ABOVE: usize = 120;

pub(super) fn read(page: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let PageText { head, markdown: text, notices } = page_as_text(page).ok_or(ErrorKind::NoChat)?;
    let choice = labels::choose(&text).ok_or(ErrorKind::NoChat)?;
    let above = text.get(header::length(&text)..choice.first().start).unwrap_or("");
    if above.chars().count() > MOST_CHARS_ABOVE {
        return Err(ErrorKind::NoChat.into());
    }
    let mut draft = context.draft(Default::default());
    draft.notices = notices;
    labelled::write(&text, &choice, &mut draft);
    let own = &mut draft.head;
    for (own, of_page) in [(&mut own.title, head.title), (&mut own.url, head.url), (&mut own.site, head.site)] {
        if own.is_empty() {
            *own = of_page;
        }
    }
    context.emit(draft);
    Ok(())
}
