//! A transcript that its writer put into one fence, as people do to show a terminal in Markdown.

use super::labels;
use super::layout::wrapping;
use crate::markdown::{self, fences::Fence};
use crate::readers::agents::text as agents;
use crate::readers::kit::{Context, ReadText, lines};
use crate::{Error, ErrorKind, NoticeKind};

/// A title and a sentence may introduce it. Below more than that, it is an example in a document.
const MOST_LINES_ABOVE: usize = 2;
/// One exchange in a fence is as likely a part of an answer.
const LEAST_TURNS: usize = 4;

pub(super) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let (above, inside, read) = find(text).ok_or(ErrorKind::NoChat)?;
    read(inside, context)?;
    if let Some(tree) = context.trees.first_mut()
        && !markdown::is_blank(above)
    {
        let own = tree.preamble.take().map(|own| format!("\n\n{own}")).unwrap_or_default();
        tree.preamble = Some(format!("{}{own}", markdown::trim(above)));
        tree.notices.add(NoticeKind::Preamble, 1);
    }
    Ok(())
}

/// What stands above the fence, what is in it, and the reader of that.
pub(super) fn find(text: &str) -> Option<(&str, &str, ReadText)> {
    // This spares most texts the search.
    Fence::parse(markdown::split_last_line(text).1)?;
    let start = if text.starts_with("```") { 0 } else { lines::opening(text).find("\n```")? + 1 };
    let (above, (_, inside)) = (&text[..start], wrapping::in_one_fence(&text[start..])?);
    if lines::filled(above).count() > MOST_LINES_ABOVE || labels::has_label(above) || labels::introduces_sample(above) {
        None
    } else if agents::claims(inside) {
        Some((above, inside, agents::read))
    } else {
        (labels::choose(inside)?.turns.len() >= LEAST_TURNS).then_some((above, inside, super::read))
    }
}
