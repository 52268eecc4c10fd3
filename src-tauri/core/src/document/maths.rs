//! Finds TeX before Markdown can misread it, and turns it into MathML.

use std::ops::Range;
use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use regex::Regex;

use crate::markdown;
use crate::pattern::pattern;

/// The converter recurses, so a formula is bounded.
const MOST_TEX_BYTES: usize = 4000;

/// A single dollar must touch its formula on both sides, which tells it from a price. An escaped backslash or
/// dollar is matched only to be passed.
static CANDIDATE: LazyLock<Regex> = pattern!(
    r"(?sx) \\[\\$]
        | \$\$ (?<block> (?:[^$\\]|\\.)+ ) \$\$
        | \\\[ (?<bracketed> (?:[^\\]|\\[^\[\]])+ ) \\\]
        | \\\( (?<parenthesised> (?:[^\\]|\\[^()])+ ) \\\)
        | \$ (?<inline> (?:[^$\\\s]|\\.) (?: (?:[^$\\\n]|\\.)* (?:[^$\\\s]|\\.) )? ) \$"
);

/// The converter lets markup through, as in `\operatorname{<script>}`.
static SANITISER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
    let tags = "math merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt \
                mstyle msub msubsup msup mtable mtd mtext mtr munder munderover menclose b i";
    let attributes = "accent accentunder depth display displaystyle form height largeop linethickness lspace \
                      mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy style symmetric width";
    let styles = "border-bottom border-left border-right border-top color padding-left padding-right text-align";
    let mut builder = ammonia::Builder::empty();
    builder.tags(tags.split(' ').collect()).generic_attributes(attributes.split(' ').collect());
    builder.filter_style_properties(styles.split(' ').collect());
    builder
});

pub(super) struct Formula {
    pub source: Range<usize>,
    pub tex: String,
    pub is_block: bool,
}

pub(super) fn find(text: &str) -> Vec<Formula> {
    if !text.contains('$') && !text.contains(r"\(") && !text.contains(r"\[") {
        return Vec::new();
    }
    let mut formulas = Vec::new();
    let mut start = 0;
    for verbatim in markdown::Spans::of(text).ranges().chain(Some(text.len()..0)) {
        let mut at = start;
        while let Some(found) = CANDIDATE.captures_at(&text[..verbatim.start], at) {
            let source = found.get_match().range();
            let formula = formula(text, &found);
            // The closing dollar of a false match may open a true one.
            at = source.end - usize::from(formula.is_none() && found.name("inline").is_some());
            formulas.extend(formula);
        }
        start = verbatim.end;
    }
    formulas
}

fn formula(text: &str, found: &regex::Captures<'_>) -> Option<Formula> {
    let source = found.get_match().range();
    let tex = found.iter().skip(1).flatten().next()?.as_str();
    let is_price =
        found.name("inline").is_some() && text[source.end..].starts_with(|c: char| c.is_ascii_alphanumeric());
    // `\[1\]` is Markdown for plain brackets.
    let is_escape =
        found.name("bracketed").is_some() && !tex.starts_with(' ') && !tex.contains(['\\', '^', '_', '=', '+', '\n']);
    if is_price || is_escape || tex.len() > MOST_TEX_BYTES {
        return None;
    }
    let in_quote = tex.contains('\n') && tex.lines().skip(1).all(|line| line.trim_start().starts_with('>'));
    let tex = if in_quote { tex.split_inclusive('\n').map(markdown::unquote).collect() } else { tex.to_owned() };
    Some(Formula { source, tex, is_block: found.name("block").or(found.name("bracketed")).is_some() })
}

/// `None` if the TeX is not understood.
pub(super) fn to_mathml(tex: &str, is_block: bool) -> Option<String> {
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let convert = || Some(LatexToMathML::new(config).ok()?.convert_with_local_state(tex, display).ok()?.mathml);
    std::panic::catch_unwind(convert).ok().flatten().map(|mathml| SANITISER.clean(&mathml).to_string())
}

#[cfg(test)]
mod tests {
    fn found(text: &str) -> Vec<String> {
        super::find(text).into_iter().map(|formula| formula.tex).collect()
    }

    #[test]
    fn all_four_delimiters_are_maths() {
        assert_eq!(found("$a$, $$b\n=\nc$$, \\(d_1\\) and\n> \\[\n> e\n> \\]"), ["a", "b\n=\nc", "d_1", "\ne\n"]);
    }

    #[test]
    fn prices_variables_code_and_escapes_are_not() {
        for text in ["$5 and $10", "$5-$10", "$HOME/$USER", "`$a$`", r"\$a\$", r"see \[1\]", "[a](https://e.org/$a$)"] {
            assert!(found(text).is_empty(), "{text}");
        }
        assert_eq!(found("$5,$x$"), ["x"]);
    }
}
