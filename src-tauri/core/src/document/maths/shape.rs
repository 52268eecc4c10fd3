//! What a MathML element is, for the writers that have equations of their own.

use super::Element;
use crate::document::Alignment;

const OPENERS_AND_CLOSERS: &str = "()[]{}⟨⟩⌈⌉⌊⌋⟦⟧";
/// They span their base, from above or from below.
pub(crate) const BRACES: &str = "⏞⏟⎴⎵⏜⏝";

/// What stands for the missing side of `\left.`, and other operators that show nothing.
const INVISIBLE: [char; 5] = ['\u{2061}', '\u{2062}', '\u{2063}', '\u{2064}', '\u{200b}'];

pub(crate) enum Shape<'a> {
    Glyphs(Glyphs<'a>),
    /// In ems.
    Space(f32),
    Row(&'a [Element]),
    Coloured {
        colour: u32,
        row: &'a [Element],
    },
    /// Brackets that grow with what they hold. One may be empty.
    Fenced {
        opener: &'a str,
        row: &'a [Element],
        closer: &'a str,
    },
    Fraction {
        above: &'a Element,
        below: &'a Element,
        has_line: bool,
    },
    Root {
        row: &'a [Element],
        index: Option<&'a Element>,
    },
    Scripts {
        base: &'a Element,
        below: Option<&'a Element>,
        above: Option<&'a Element>,
    },
    /// Scripts before their base, as an isotope's.
    Prescripts {
        base: &'a Element,
        below: &'a Element,
        above: &'a Element,
    },
    /// Scripts straight under and over their base.
    Limits {
        base: &'a Element,
        below: Option<&'a Element>,
        above: Option<&'a Element>,
    },
    Accent {
        base: &'a Element,
        mark: &'a str,
        is_below: bool,
    },
    /// Each row's children are its cells.
    Table(&'a [Element]),
    Boxed(&'a [Element]),
    Cancelled(&'a [Element]),
    /// It takes room, and does not show.
    Phantom(&'a [Element]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A letter in italics.
    Variable,
    /// A number, or an upright letter or name.
    Upright,
    /// Such as `sin` and `lim`.
    Function,
    Operator,
    Text {
        is_bold: bool,
        is_italic: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Glyphs<'a> {
    pub text: &'a str,
    pub kind: Kind,
}

impl Element {
    pub fn shape(&self) -> Shape<'_> {
        let is_accent = self.attribute("accent").or(self.attribute("accentunder")).is_some();
        match (self.name, &self.children[..]) {
            ("mi" | "mn" | "mo" | "mtext", _) => Shape::Glyphs(self.glyphs()),
            ("mspace", _) => Shape::Space(self.attribute("width").or(self.style("margin-left")).map_or(0.0, ems)),
            ("mfrac", [above, below]) => {
                let has_line = self.attribute("linethickness").is_none_or(|thickness| ems(thickness) > 0.0);
                Shape::Fraction { above, below, has_line }
            }
            ("msqrt", row) => Shape::Root { row, index: None },
            ("mroot", [base, index]) => Shape::Root { row: std::slice::from_ref(base), index: Some(index) },
            ("msub", [base, below]) => Shape::Scripts { base, below: Some(below), above: None },
            ("msup", [base, above]) => Shape::Scripts { base, below: None, above: Some(above) },
            ("msubsup", [base, below, above]) => Shape::Scripts { base, below: Some(below), above: Some(above) },
            ("mmultiscripts", [base, mark, below, above]) if mark.name == "mprescripts" => {
                Shape::Prescripts { base, below, above }
            }
            ("mover" | "munder", [base, mark]) if is_accent || mark.is_brace() => {
                Shape::Accent { base, mark: &mark.text, is_below: self.name == "munder" }
            }
            ("munder", [base, below]) => Shape::Limits { base, below: Some(below), above: None },
            ("mover", [base, above]) => Shape::Limits { base, below: None, above: Some(above) },
            ("munderover", [base, below, above]) => Shape::Limits { base, below: Some(below), above: Some(above) },
            ("mtable", rows) => Shape::Table(rows),
            ("menclose", row) if self.attribute("notation") == Some("box") => Shape::Boxed(row),
            ("menclose", row) => Shape::Cancelled(row),
            ("mphantom", row) => Shape::Phantom(row),
            (_, row) => self.row_shape(row),
        }
    }

    fn row_shape<'a>(&'a self, row: &'a [Self]) -> Shape<'a> {
        let colour = self.style("color").and_then(|colour| u32::from_str_radix(colour.strip_prefix('#')?, 16).ok());
        match (colour, row) {
            (Some(colour), _) => Shape::Coloured { colour, row },
            (_, [opener, row @ .., closer]) if opener.is_fence() && closer.is_fence() => {
                Shape::Fenced { opener: opener.glyphs().text, row, closer: closer.glyphs().text }
            }
            _ => Shape::Row(row),
        }
    }

    fn glyphs(&self) -> Glyphs<'_> {
        let text = self.text.trim_matches(INVISIBLE).trim_end_matches(['\u{fe00}', '\u{fe01}']);
        // Letters such as ℝ and 𝐱 bring their own look.
        let is_one_letter = text.chars().count() == 1 && text.starts_with(|c: char| c.is_alphabetic() && c < 'ℂ');
        let kind = match self.name {
            "mi" if is_one_letter && self.attribute("mathvariant").is_none() => Kind::Variable,
            "mo" if text.starts_with(char::is_alphabetic) => Kind::Function,
            "mo" => Kind::Operator,
            "mtext" => Kind::Text {
                is_bold: self.style("font-weight").is_some(),
                is_italic: self.style("font-style").is_some(),
            },
            _ => Kind::Upright,
        };
        Glyphs { text, kind }
    }

    /// Whether it is a bracket that grows with its row, as those of `\left` and of a matrix do.
    pub fn is_fence(&self) -> bool {
        let grows = match self.attribute("stretchy") {
            Some(stretchy) => stretchy == "true" && !self.text.starts_with(|c| ('←'..='⇿').contains(&c)),
            None => OPENERS_AND_CLOSERS.contains(self.glyphs().text) || matches!(&*self.text, "|" | "‖"),
        };
        self.name == "mo" && grows && self.attribute("minsize").is_none()
    }

    /// Whether it shows nothing.
    pub fn is_empty(&self) -> bool {
        match self.shape() {
            Shape::Glyphs(glyphs) => glyphs.text.is_empty(),
            Shape::Space(ems) => ems <= 0.0,
            Shape::Row(row) => row.iter().all(Self::is_empty),
            _ => false,
        }
    }

    fn is_brace(&self) -> bool {
        !self.text.is_empty() && BRACES.contains(&self.text)
    }

    /// Whether a whole formula has a line of its own.
    pub fn is_block(&self) -> bool {
        self.attribute("display").is_some()
    }

    /// A cell's.
    pub fn alignment(&self) -> Alignment {
        match self.style("text-align") {
            Some("left") => Alignment::Left,
            Some("right") => Alignment::Right,
            _ => Alignment::Center,
        }
    }

    /// An attribute, in ems.
    pub fn length(&self, attribute: &str) -> Option<f32> {
        self.attribute(attribute).map(ems)
    }

    /// A cell's padding on one side in ems, where it is not the usual one.
    pub fn padding(&self, side: &str) -> Option<f32> {
        self.style(side).map(ems)
    }
}

/// The converter gives lengths in `em`, `rem` or `ex`.
fn ems(length: &str) -> f32 {
    let number = length.trim_end_matches(char::is_alphabetic).parse().unwrap_or(0.0);
    if length.ends_with("ex") { number / 2.0 } else { number }
}

/// An accent in the form that combines with a letter, which is the one that maths fonts place and widen.
pub(crate) fn combining(accent: &str) -> &str {
    match accent {
        "`" => "\u{300}",
        "´" => "\u{301}",
        "^" | "ˆ" => "\u{302}",
        "~" | "˜" => "\u{303}",
        "ˉ" => "\u{304}",
        "˘" => "\u{306}",
        "˙" => "\u{307}",
        "¨" => "\u{308}",
        "˚" => "\u{30a}",
        "ˇ" => "\u{30c}",
        "←" => "\u{20d6}",
        "→" => "\u{20d7}",
        "↔" => "\u{20e1}",
        other => other,
    }
}
