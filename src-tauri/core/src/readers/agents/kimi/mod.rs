//! Kimi CLI and its successor, Kimi Code. Each calls its log `wire.jsonl`, but their events differ.

mod cli;
mod code;

use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "kimi-code",
    name: "Kimi CLI or Kimi Code",
    family: Family::Agent,
    forms: &[
        Form::Log { rank: Rank::Exact, claims: cli::claims, read: cli::read },
        Form::Log { rank: Rank::Exact, claims: code::claims, read: code::read },
        Form::Log { rank: Rank::Exact, claims: cli::is_bookkeeping, read: cli::read_context },
    ],
};

const SITE: &str = "kimi-code";
