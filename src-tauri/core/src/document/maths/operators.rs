//! What an operator does in its row, which decides the space around it. A browser knows this by itself.

use super::{Element, Shape};

const LARGE: &str = "∑∏∐⋀⋁⋂⋃⨀⨁⨂⨄⨆";
const INTEGRALS: &str = "∫∬∭⨌∮∯∰";
const BINARY: &str = "+−±∓×÷·⋅∗∘∙⋆∧∨∩∪⊎⊓⊔⊕⊖⊗⊘⊙∖⧵†‡⋉⋊⋄≀";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Such as `=`, `∈` and arrows.
    Relation,
    /// Such as `+` and `∩`.
    Binary,
    /// A sum or an integral.
    Large,
    Separator,
}

impl Element {
    /// That of a sign, with or without scripts.
    pub fn role(&self) -> Option<Role> {
        let operator = self.operator()?;
        match operator.text.chars().next()? {
            c if LARGE.contains(c) || INTEGRALS.contains(c) => Some(Role::Large),
            c if BINARY.contains(c) => Some(Role::Binary),
            ',' | ';' => Some(Role::Separator),
            '⋮'..='⋱' => None,
            '='
            | '<'
            | '>'
            | ':'
            | '←'..='⇿'
            | '∈'..='∍'
            | '∝'
            | '∣'..='∦'
            | '∴'..='⋿'
            | '⟂'
            | '⟵'..='⟿'
            | '⩴'..='⫌' => Some(Role::Relation),
            _ => None,
        }
    }

    /// The space before and after it, in ems. A sign that starts a row, as in `-1`, has less.
    pub fn spaces(&self, starts_row: bool) -> (f32, f32) {
        let (before, after) = match self.role() {
            Some(Role::Binary) if starts_row => (0.0, 0.0),
            Some(Role::Relation) => (0.278, 0.278),
            Some(Role::Binary) => (0.222, 0.222),
            Some(Role::Large) => (0.167, 0.167),
            Some(Role::Separator) => (0.0, 0.167),
            None => (0.0, 0.0),
        };
        // The converter says where TeX differs from the usual.
        let given = |side| self.operator()?.length(side);
        (given("lspace").unwrap_or(before), given("rspace").unwrap_or(after))
    }

    /// Itself, or the base of its scripts, if that is an operator.
    fn operator(&self) -> Option<&Self> {
        match self.shape() {
            Shape::Scripts { base, .. } | Shape::Limits { base, .. } => base.operator(),
            _ => (self.name == "mo").then_some(self),
        }
    }

    /// Such as a sum or an integral, without its limits.
    pub fn is_large_operator(&self) -> bool {
        self.name == "mo" && self.role() == Some(Role::Large)
    }

    pub fn is_integral(&self) -> bool {
        self.is_large_operator() && INTEGRALS.contains(&self.text)
    }

    /// Whether its limits move to its side inside a line of text.
    pub fn has_movable_limits(&self) -> bool {
        self.attribute("movablelimits").map_or(self.is_large_operator(), |movable| movable == "true")
    }

    pub fn is_primes(&self) -> bool {
        match self.shape() {
            Shape::Glyphs(glyphs) => !glyphs.text.is_empty() && glyphs.text.chars().all(|c| "′″‴⁗".contains(c)),
            Shape::Row(row) => !row.is_empty() && row.iter().all(Self::is_primes),
            _ => false,
        }
    }
}
