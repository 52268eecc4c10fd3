//! A formula as an equation editor wants it. TeX sets any row of signs, but an editor parses it: brackets must pair,
//! and a sign must have something on either side.

use unicode_width::UnicodeWidthStr;

use super::{Element, Role, Shape};

const OPENERS: &str = "([{⟨⌈⌊";
const CLOSERS: &str = ")]}⟩⌉⌋";
/// They need nothing before them.
const PREFIXES: &str = "+−±∓";
/// An editor would take these for commands, or for brackets that lack a partner.
const SPECIAL: &str = "|‖#&^_~`'\"\\*%";
const ROWS: [&str; 7] = ["math", "menclose", "mpadded", "mphantom", "mrow", "msqrt", "mtd"];
const MOST_OPEN_BRACKETS: usize = 12;

impl Element {
    /// `(a+b)^2` becomes a pair of brackets with a power, and `= b` gets an empty left side.
    pub fn for_editors(&self) -> Self {
        let children = match (self.shape(), &self.children[..]) {
            (Shape::Fenced { row, .. }, [opener, .., closer]) => {
                [vec![opener.clone()], row_for_editors(row), vec![closer.clone()]].concat()
            }
            (_, row) if ROWS.contains(&self.name) => row_for_editors(row),
            // A sign on its own, as in `x^+`, is only a character.
            (_, parts) => {
                parts.iter().map(|part| part.for_editors().into_text_if(|it| it.is_sign() || it.is_loose())).collect()
            }
        };
        Self { name: self.name, attributes: self.attributes.clone(), children, text: self.text.clone() }
    }

    /// The same, in rows that are at most `ems` wide where a sign allows a break.
    pub fn lines_for_editors(&self, ems: f32) -> Vec<Self> {
        let (mut lines, mut line, mut width) = (Vec::new(), Vec::new(), 0.0);
        for term in self.for_editors().children.chunk_by(|_, next| !next.is_sign()) {
            let own: f32 = term.iter().map(Self::estimated_width).sum();
            if width > 0.0 && width + own > ems {
                lines.push(std::mem::take(&mut line));
                width = 0.0;
            }
            line.extend_from_slice(term);
            width += own;
        }
        lines.into_iter().chain([line]).map(|line| Self::row(completed(line))).collect()
    }

    /// In ems. The fonts are the reader's.
    pub fn estimated_width(&self) -> f32 {
        let width = |part: Option<&Self>| part.map_or(0.0, Self::estimated_width);
        let parts = self.children.iter().map(Self::estimated_width);
        match self.shape() {
            Shape::Glyphs(_) if self.role().is_some() => 0.8,
            Shape::Glyphs(glyphs) => 0.1 + 0.45 * glyphs.text.width() as f32,
            Shape::Space(ems) => ems.max(0.0),
            Shape::Scripts { base, below, above } => width(Some(base)) + 0.6 * width(below).max(width(above)),
            Shape::Fraction { .. } | Shape::Limits { .. } | Shape::Accent { .. } | Shape::Table(_) => {
                parts.fold(0.0, f32::max) + 0.2
            }
            _ => parts.sum(),
        }
    }

    fn into_text_if(self, applies: impl Fn(&Self) -> bool) -> Self {
        if self.children.is_empty() && applies(&self) { Self::token("mtext", &self.text) } else { self }
    }

    fn is_sign(&self) -> bool {
        matches!(self.role(), Some(Role::Relation | Role::Binary))
    }

    fn is_loose(&self) -> bool {
        [OPENERS, CLOSERS, SPECIAL].into_iter().any(|signs| self.is_one_of(signs))
    }

    fn is_one_of(&self, signs: &str) -> bool {
        self.text.chars().count() == 1 && signs.contains(&self.text)
    }

    fn token(name: &'static str, text: &str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new(), text: text.to_owned() }
    }

    fn row(children: Vec<Self>) -> Self {
        Self { children, ..Self::token("mrow", "") }
    }
}

fn row_for_editors(row: &[Element]) -> Vec<Element> {
    let (mut done, mut openers) = (Vec::<Element>::new(), Vec::new());
    for mut element in row.iter().map(Element::for_editors) {
        if element.is_one_of(OPENERS) && openers.len() < MOST_OPEN_BRACKETS {
            openers.push(done.len());
        }
        // The scripts of a closing bracket belong to the pair.
        let has_scripts = matches!(element.shape(), Shape::Scripts { .. });
        let closer = if has_scripts { &mut element.children[0] } else { &mut element };
        if let Some(start) = openers.pop_if(|_| closer.is_one_of(CLOSERS)) {
            let inner = completed(done.split_off(start + 1));
            let opener = Vec::from_iter(done.pop().map(|opener| Element::token("mo", &opener.text)));
            *closer = Element::row([opener, inner, vec![Element::token("mo", &closer.text)]].concat());
        }
        done.push(element);
    }
    completed(done)
}

/// Puts an empty row wherever a sign lacks a side.
fn completed(row: Vec<Element>) -> Vec<Element> {
    let (mut completed, mut follows_operand, mut follows_sign) = (Vec::new(), false, false);
    for element in row {
        let is_sign = element.is_sign();
        if is_sign && !follows_operand && !element.is_one_of(PREFIXES) {
            completed.push(Element::row(Vec::new()));
        }
        if element.name == "mrow" || !element.is_empty() {
            (follows_operand, follows_sign) = (!is_sign, is_sign);
        }
        completed.push(element.into_text_if(Element::is_loose));
    }
    completed.extend(follows_sign.then(|| Element::row(Vec::new())));
    completed
}

/// A sum or an integral with its limits, and the term that it holds.
pub(crate) struct Operation<'a> {
    pub operator: &'a Element,
    pub below: Option<&'a Element>,
    pub above: Option<&'a Element>,
    /// Whether the limits stand under and over it, not beside it.
    pub is_stacked: bool,
    pub operand: &'a [Element],
}

impl<'a> Operation<'a> {
    /// Takes one from the start of a row that was prepared [for editors](Element::for_editors).
    pub fn take(row: &mut &'a [Element]) -> Option<Self> {
        let (first, rest) = row.split_first().filter(|(first, _)| first.role() == Some(Role::Large))?;
        let (operator, below, above) = match first.shape() {
            Shape::Scripts { base, below, above } | Shape::Limits { base, below, above } => (base, below, above),
            _ => (first, None, None),
        };
        if !operator.is_large_operator() {
            return None;
        }
        let ends_term =
            |it: &Element| it.is_one_of(PREFIXES) || matches!(it.role(), Some(Role::Relation | Role::Separator));
        // Another sum ends it too, unless it follows at once, so that a long row does not nest deeply.
        let nested = rest.iter().take_while(|it| it.role() == Some(Role::Large)).count().min(MOST_OPEN_BRACKETS);
        let is_end = |at: &usize| ends_term(&rest[*at]) || rest[*at].role() == Some(Role::Large);
        let mut length = (nested..rest.len()).find(is_end).unwrap_or(rest.len());
        while length > 0 && rest[length - 1].is_sign() {
            length -= 1;
        }
        let operand;
        (operand, *row) = rest.split_at(length);
        Some(Self { operator, below, above, is_stacked: matches!(first.shape(), Shape::Limits { .. }), operand })
    }
}
