//! The formulas and reactions of `\ce{…}`, as ordinary TeX.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;

/// The 2 of `H2O` and of `Ca(OH)2`.
static COUNT: LazyLock<Regex> = pattern!(r"([A-Za-z)\]])([0-9]+)");
/// The end of `Na+` and of `SO4^2-`, perhaps before a state such as `(aq)`.
static CHARGE: LazyLock<Regex> = pattern!(r"(?:\^([0-9]*[-+]|[0-9]+)|([-+]))(\([a-z]+\))?$");

pub(super) fn to_tex(reaction: &str) -> String {
    reaction.split_whitespace().map(term).collect::<Vec<_>>().join(" ")
}

fn term(term: &str) -> String {
    if let Some(condition) = term.strip_prefix("->[").and_then(|rest| rest.strip_suffix(']')) {
        return format!(r"\xrightarrow{{{}}}", substance(condition));
    }
    let sign = match term {
        "->" => r"\longrightarrow",
        "<-" => r"\longleftarrow",
        "<->" => r"\longleftrightarrow",
        "<=>" => r"\rightleftharpoons",
        "^" => r"\uparrow",
        "v" => r"\downarrow",
        "+" | "-" | "=" => term,
        _ => return substance(term),
    };
    sign.to_owned()
}

fn substance(formula: &str) -> String {
    let charged = CHARGE.replace(formula, "^{${1}${2}}${3}");
    let counted = COUNT.replace_all(&charged, "${1}_{${2}}");
    format!(r"\mathrm{{{}}}", counted.replace('-', "{-}").replace('=', "{=}").replace('*', r"\cdot "))
}
