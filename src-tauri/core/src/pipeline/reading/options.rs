//! How to read.

use super::Progress;
use crate::model::{Tools, View};
use crate::readers::kit::Wanted;
use crate::{Branches, Labels, Reader};

/// How to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Which branches.
    pub branches: Branches,
    /// Puts tool calls into the messages, where they happened.
    pub tools: bool,
    /// Gives the logs of sub-agents as conversations of their own.
    pub sub_agents: bool,
    /// The format to take the input for, instead of recognising it.
    pub reader: Option<&'static Reader>,
    /// How the lines of a text begin that start a turn, instead of guessing it.
    pub labels: Labels,
    /// Shows how far reading is, and can stop it.
    pub progress: Progress,
}

impl ReadOptions {
    pub(crate) fn wanted(&self) -> Wanted {
        let (branches, tools, sub_agents) = (self.branches == Branches::All, self.tools, self.sub_agents);
        Wanted { branches, tools, sub_agents, tokens: false }
    }

    pub(crate) fn view(&self) -> View {
        View {
            branches: self.branches,
            tools: if self.tools { Tools::Shown } else { Tools::Counted },
            has_calls_as_data: false,
        }
    }
}

impl Wanted {
    pub(crate) const EVERYTHING: Self = Self { branches: true, tools: true, sub_agents: true, tokens: true };
}
