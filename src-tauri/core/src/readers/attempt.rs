//! Tries the readers that claim something, best first, until one finds a chat in it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::kit::Wanted;
use super::{Claim, Context, Rank};
use crate::input::ChatFile;
use crate::model::Speaker;
use crate::{Error, ErrorKind, NoticeKind, Notices};

/// A reader, and what it found.
pub(crate) type Attempt<'a> = (Claim, Result<Context<'a>, Error>);

/// The first attempt that finds a prompt and does not lose the replies. If none does, the first one stands. `None` if there are no claims.
pub(crate) fn read_best<'a>(
    claims: impl IntoIterator<Item = Claim>,
    text: &str,
    file: &'a ChatFile,
    wanted: Wanted,
) -> Option<Attempt<'a>> {
    let read = |claim: Claim| {
        let mut context = Context::new(file, wanted);
        let outcome = (claim.read)(text, &mut context);
        (!context.has_declined).then(|| (claim, outcome.map(|()| context)))
    };
    let mut claims = claims.into_iter();
    let first = claims.find_map(read)?;
    let has_lost_replies = first.1.as_ref().is_ok_and(|found| has_prompt(found) && has_lost_replies(found));
    if first.1.as_ref().is_ok_and(has_prompt) && !has_lost_replies {
        return Some(first);
    }
    // A reader that goes by shape would bring out what a named one left out by design, and pass over damage.
    let worst_rank = if understood(&first.1) && !has_lost_replies { first.0.rank } else { Rank::General };
    let is_other = |claim: &Claim| !std::ptr::fn_addr_eq(claim.read, first.0.read);
    let mut others = claims.take_while(|claim| claim.rank <= worst_rank).filter(is_other).filter_map(read);
    let better = others.find(|(_, found)| {
        found.as_ref().is_ok_and(|found| has_prompt(found) && (!has_lost_replies || has_reply(found)))
    });
    Some(better.unwrap_or(first))
}

/// A fault of ours then costs one conversation, like damage.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(ErrorKind::Internal.into()))
}

pub(crate) fn has_both_sides(context: &Context<'_>) -> bool {
    has_prompt(context) && has_reply(context)
}

fn has_prompt(context: &Context<'_>) -> bool {
    context.trees.iter().flat_map(|tree| &tree.nodes).any(|node| node.speaker == Speaker::User)
}

fn has_reply(context: &Context<'_>) -> bool {
    context.trees.iter().flat_map(|tree| &tree.nodes).any(|node| node.speaker == Speaker::Assistant && node.has_words())
}

/// Whether there is no reply, but something that the reader could not read.
fn has_lost_replies(context: &Context<'_>) -> bool {
    let is_unknown = |notices: &Notices| {
        notices.iter().any(|notice| matches!(notice.kind, NoticeKind::UnknownContent | NoticeKind::UnknownRole))
    };
    !has_reply(context)
        && context
            .trees
            .iter()
            .any(|tree| is_unknown(&tree.notices) || tree.nodes.iter().any(|node| is_unknown(&node.notices)))
}

/// Whether the reader knew the input for its own, though it found no prompt.
fn understood(found: &Result<Context<'_>, Error>) -> bool {
    use NoticeKind::*;
    match found {
        Err(error) => error.kind != ErrorKind::NoChat,
        Ok(context) => {
            let mut notices = context.trees.iter().flat_map(|tree| tree.notices.iter()).chain(context.notices.iter());
            notices.any(|notice| {
                matches!(notice.kind, HiddenContext | SystemMessages | DeletedMessages | SubAgents | OtherActivity)
            })
        }
    }
}
