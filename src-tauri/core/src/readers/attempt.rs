//! Tries the readers that claim something, best first, until one finds a chat in it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::kit::{Found, HandOn, Wanted, has_words_of};
use super::{Claim, Context, Rank};
use crate::input::ChatFile;
use crate::model::Speaker;
use crate::{Error, ErrorKind, NoticeKind, Notices};

/// A reader, and what it found.
pub(crate) type Attempt = (Claim, Result<Found, Error>);

/// The first attempt that finds a prompt and does not lose the replies. If none does, the first one stands. `None` if there are no claims.
pub(crate) fn read_best(
    claims: impl IntoIterator<Item = Claim>,
    text: &str,
    file: &ChatFile,
    wanted: Wanted,
    hand_on: Option<HandOn<'_>>,
) -> Option<Attempt> {
    let read = |claim: Claim| {
        let mut context = Context { hand_on, ..Context::new(file, wanted) };
        let mut outcome = (claim.read)(text, &mut context);
        // Once trees are handed on, no other reader may try.
        if context.emitted > context.trees.len() {
            context.errors.extend(std::mem::replace(&mut outcome, Ok(())).err());
        }
        (!context.has_declined).then(|| (claim, outcome.map(|()| context.finish())))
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

pub(crate) fn has_both_sides(found: &Found) -> bool {
    has_prompt(found) && has_reply(found)
}

fn has_prompt(found: &Found) -> bool {
    found.trees.iter().flat_map(|tree| &tree.nodes).any(|node| node.speaker == Speaker::User)
}

fn has_reply(found: &Found) -> bool {
    found.trees.iter().any(|tree| has_words_of(tree, Speaker::Assistant))
}

/// Whether there is no reply, but something that the reader could not read.
fn has_lost_replies(found: &Found) -> bool {
    let is_unknown = |notices: &Notices| {
        notices.iter().any(|notice| matches!(notice.kind, NoticeKind::UnknownContent | NoticeKind::UnknownRole))
    };
    !has_reply(found)
        && found
            .trees
            .iter()
            .any(|tree| is_unknown(&tree.notices) || tree.nodes.iter().any(|node| is_unknown(&node.notices)))
}

/// Whether the reader knew the input for its own, though it found no prompt.
fn understood(found: &Result<Found, Error>) -> bool {
    use NoticeKind::*;
    match found {
        Err(error) => error.kind != ErrorKind::NoChat,
        Ok(found) => {
            let mut notices = found.trees.iter().flat_map(|tree| tree.notices.iter()).chain(found.notices.iter());
            notices.any(|notice| {
                matches!(notice.kind, HiddenContext | SystemMessages | DeletedMessages | SubAgents | OtherActivity)
            })
        }
    }
}
