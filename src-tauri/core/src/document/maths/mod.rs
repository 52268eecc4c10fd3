//! Sets TeX as MathML, from which every document's equations are made.

mod chemistry;
mod element;
mod grouping;
mod operators;
mod rewrite;
mod shape;
mod tokens;
mod vocabulary;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

pub(crate) use element::Element;
use foldhash::HashMap;
pub(crate) use grouping::Operation;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
pub(crate) use operators::Role;
pub(crate) use shape::{BRACES, Glyphs, Kind, Shape, combining};

/// The converter recurses, so a formula is bounded.
const MOST_TEX_BYTES: usize = 4000;

const MOST_REMEMBERED_BYTES: usize = 40;
const MOST_REMEMBERED_FORMULAS: usize = 1000;

thread_local! {
/// Most formulas in a line are as short as `$n$`, and recur.
static IN_LINE: RefCell<HashMap<String, Option<Rc<Element>>>> = RefCell::default();
}

static CONVERTER: LazyLock<Option<LatexToMathML>> = LazyLock::new(|| {
    LatexToMathML::new(MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() }).ok()
});

/// A `math` element, or `None` if the TeX is not understood.
pub(crate) fn set(tex: &str, is_block: bool) -> Option<Rc<Element>> {
    if is_block || tex.len() > MOST_REMEMBERED_BYTES {
        return convert(tex, is_block).map(Rc::new);
    }
    IN_LINE.with_borrow_mut(|known| {
        if known.len() == MOST_REMEMBERED_FORMULAS {
            known.clear();
        }
        known.entry(tex.to_owned()).or_insert_with(|| convert(tex, false).map(Rc::new)).clone()
    })
}

fn convert(tex: &str, is_block: bool) -> Option<Element> {
    if tex.len() > MOST_TEX_BYTES {
        return None;
    }
    let tex = rewrite::for_converter(tex)?;
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let convert = || Some(CONVERTER.as_ref()?.convert_with_local_state(&tex, display).ok()?.mathml);
    Element::parse(&std::panic::catch_unwind(convert).ok()??)
}

/// How a formula is shown that is not set.
pub(crate) fn as_written(tex: &str, is_block: bool) -> String {
    let dollars = if is_block { "$$" } else { "$" };
    let line_end = if tex.contains('\n') && is_block { "\n" } else { "" };
    [dollars, line_end, tex, line_end, dollars].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(tex: &str) -> String {
        let mut page = String::new();
        set(tex, true).unwrap_or_else(|| panic!("{tex} is not set")).push_html(&mut page);
        page
    }

    #[test]
    fn what_models_write_is_set() {
        let cases = [
            (r"\boxed{x = 2}", "class=\"box\""),
            (r"x \tag{1.2}", "(1.2)"),
            (r"\textcolor{red}{x}", "color:#FF0000"),
            (r"\sum_{\substack{i<n \\ j>m}} a", "&lt;"),
            (r"\begin{equation}\begin{split} a &= b \\ &= c \end{split}\end{equation}", "<mtable"),
            (r"\begin{eqnarray} a &=& b \end{eqnarray}", "<mtable"),
            (r"\begin{alignat*}{2} a &= b \end{alignat*}", "<mtable"),
            (r"a &= b \\ c &= d", "<mtable"),
            (r"\text{if $x_1$ is a_b & 5%}", "<msub>"),
            (r"\begin{cases} \displaystyle a & \color{green} b \\ \bf c \end{cases}", "color:#008000"),
            (r"\begin{array}{@{}*{2}{r}p{1cm}} a \\ \cline{1-1} b \end{array}", "border-top"),
            (r"\boxed{a &= b \\ c &= d}", "<mtable"),
            (r"\left< \text{5 \mu m} \right> \sgn x", "<mi>μ</mi>"),
            (r"50% + y", "<mi>y</mi>"),
            (r"\ce{2H2 + SO4^2- -> H2O}", "<msub"),
            (r"\text{速度} = 5", "速度"),
        ];
        for (tex, expected) in cases {
            assert!(html(tex).contains(expected), "{}", html(tex));
        }
    }

    #[test]
    fn no_equation_gets_a_number_that_the_chat_lacks() {
        assert!(!html(r"\begin{align} a &= b \label{x} \\ c &= d \end{align}").contains("(1)"));
    }

    #[test]
    fn nonsense_and_endless_nesting_are_not_set() {
        for tex in [r"\nonsense x".to_owned(), r"\boxed{".to_owned(), r"\boxed{".repeat(400) + &"}".repeat(400)] {
            assert!(set(&tex, false).is_none());
        }
    }
}
