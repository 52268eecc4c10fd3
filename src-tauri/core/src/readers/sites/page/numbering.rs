//! Sites keep only the turns near the screen in the page. Their numbers show what is missing.

use dom_query::NodeRef;

/// How a page numbers its turns: in which attribute, and after which word.
pub(crate) struct Numbers {
    pub attribute: &'static str,
    pub prefix: &'static str,
    /// The highest number that a chat's first turn can have.
    pub first: usize,
    /// Whether a number that is skipped shows a missing turn.
    pub is_consecutive: bool,
}

impl Numbers {
    pub const ARIA: Self = Self { attribute: "aria-posinset", prefix: "", first: 1, is_consecutive: true };
}

#[derive(Default)]
pub(super) struct Numbering {
    last: Option<usize>,
    total: Option<usize>,
    has_gap: bool,
}

impl Numbering {
    /// Takes the next turn, and tells whether any are missing just before it.
    pub fn skips_to(&mut self, turn: NodeRef<'_>, schemes: &'static [Numbers]) -> bool {
        let numbered = |scheme: &'static Numbers| Some((scheme, number(turn, scheme.attribute, scheme.prefix)?));
        let Some((scheme, position)) = schemes.iter().find_map(numbered) else { return false };
        let skips = match self.last.replace(position) {
            Some(last) => scheme.is_consecutive && position.saturating_sub(last) > 1,
            None => position > scheme.first,
        };
        self.total = number(turn, "aria-setsize", "");
        self.has_gap |= skips;
        skips
    }

    pub fn is_complete(&self) -> bool {
        !self.has_gap && self.total <= self.last
    }
}

fn number(turn: NodeRef<'_>, attribute: &str, prefix: &str) -> Option<usize> {
    let mut around = [turn].into_iter().chain(turn.first_element_child()).chain(turn.ancestors_it(None));
    around.find_map(|node| node.attr(attribute)?.strip_prefix(prefix)?.parse().ok())
}
