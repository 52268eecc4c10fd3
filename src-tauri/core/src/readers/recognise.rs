//! Decides by content which readers claim a record or a text, best first.

use std::sync::LazyLock;

use super::kit::{Outline, ReadText};
use super::{Form, Rank};
use crate::Reader;
use crate::input::{ChatFile, Purpose};

/// A reader's offer to read something.
#[derive(Clone, Copy)]
pub(crate) struct Claim<Read = ReadText> {
    pub reader: &'static Reader,
    pub rank: Rank,
    pub read: Read,
}

/// Whether some JSON is a conversation of a named format. A general claim may be to a piece of one.
pub(crate) fn is_record(json: &[u8]) -> bool {
    Outline::of(json).is_ok_and(|outline| record_claims(&outline, None).any(|claim| claim.rank < Rank::General))
}

/// Best rank first. Within a rank, the table's order counts.
pub(super) fn forms(forced: Option<&'static Reader>) -> impl Iterator<Item = (&'static Reader, Form)> {
    static RANKED: LazyLock<Vec<(&Reader, Form)>> = LazyLock::new(|| {
        let of_reader = |reader: &'static Reader| reader.forms.iter().map(move |form| (reader, *form));
        let mut forms: Vec<_> = Reader::all().iter().flat_map(of_reader).collect();
        forms.sort_by_key(|(_, form)| form.rank());
        forms
    });
    RANKED.iter().copied().filter(move |(reader, _)| forced.is_none_or(|forced| forced.id == reader.id))
}

/// The claims to a record as one conversation, best first. An array is one if its items are claimed as parts.
pub(crate) fn record_claims(outline: &Outline<'_>, forced: Option<&'static Reader>) -> impl Iterator<Item = Claim> {
    forms(forced).filter_map(move |(reader, form)| match form {
        Form::Record { rank, claims, read } if !outline.is_array() && claims(outline) => {
            Some(Claim { reader, rank, read })
        }
        Form::Records { rank, claims, read } if outline.holds(claims) => Some(Claim { reader, rank, read }),
        _ => None,
    })
}

/// The exact claim to an object as one conversation, if there is any.
pub(super) fn exact_claim(outline: &Outline<'_>, forced: Option<&'static Reader>) -> Option<Claim> {
    forms(forced).find_map(|(reader, form)| match form {
        Form::Record { rank: rank @ Rank::Exact, claims, read } if claims(outline) => {
            Some(Claim { reader, rank, read })
        }
        _ => None,
    })
}

/// In a folder, where most text is no chat, there is no last resort. What else an export holds is an account's data,
/// whatever its shape.
pub(crate) fn may_claim(rank: Rank, file: &ChatFile) -> bool {
    match rank {
        Rank::Exact | Rank::Likely => true,
        Rank::General => file.purpose != Purpose::PartOfExport,
        Rank::LastResort => !file.in_container,
    }
}

/// The claims to a text, best first. A reader that was named and claims nothing still tries.
pub(crate) fn text_claims(text: &str, file: &ChatFile, forced: Option<&'static Reader>) -> impl Iterator<Item = Claim> {
    let may_take = move |rank| forced.is_some() || may_claim(rank, file);
    let text_forms = move || {
        forms(forced).filter_map(move |(reader, form)| match form {
            Form::Text { rank, claims, read } if may_take(rank) => Some((claims, Claim { reader, rank, read })),
            _ => None,
        })
    };
    let claimed = text_forms().filter(|(claims, _)| claims(text)).map(|(_, claim)| claim);
    let named = if forced.is_some() { text_forms().last().map(|(_, claim)| claim) } else { None };
    claimed.chain(named)
}
