//! Text without speaker labels, such as one copied answer.

use super::shared::{Context, Draft, Stamp};
use super::{Family, Form, Reader};
use crate::{Error, ErrorKind, NoticeKind, Role};

pub(super) const READER: Reader = Reader {
    id: "text",
    name: "Unlabelled text",
    family: Family::Paste,
    forms: &[Form::Text { claims: |_| true, read }],
};

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let trimmed = text.trim();
    if (trimmed.starts_with("https://") || trimmed.starts_with("http://")) && !trimmed.contains(char::is_whitespace) {
        return Err(ErrorKind::OnlyLink.into());
    }
    let mut draft = Draft::default();
    draft.note(NoticeKind::NoLabels);
    draft.turn(Role::Assistant, Stamp::default());
    draft.text(text);
    context.emit(draft);
    Ok(())
}
