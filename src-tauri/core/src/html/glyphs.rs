//! A formula that has no TeX, as plain text. Without signs for its layout, ten to the ninth would be `109`.

use dom_query::NodeRef;

use super::{Selector, find, selector};
use crate::markdown;

static MATHML: Selector = selector!("math");
/// KaTeX stacks the parts of a fraction or of a pair of scripts in this, the lowest first.
static STACK: Selector = selector!(".vlist");
/// A stack that reaches below the line.
static LOW_STACK: Selector = selector!(".vlist-t2");
static LINE_BREAK: Selector = selector!(".newline, [linebreak=newline]");

pub(super) fn visible_form(formula: NodeRef<'_>) -> String {
    let signs = signs(find(formula, &MATHML).unwrap_or(formula));
    markdown::one_line(&signs.replace(['\u{2061}', '\u{2062}'], ""))
}

fn signs(node: NodeRef<'_>) -> String {
    if node.is_nonempty_text() {
        return node.text().replace('\u{200b}', "");
    }
    let name = node.node_name().unwrap_or_default();
    let has_scripts = node.has_class("msupsub");
    let stack = if has_scripts || node.has_class("mfrac") { find(node, &STACK) } else { None };
    let parts = stack.unwrap_or(node).children_it(false).map(signs).filter(|part| !part.is_empty());
    let parts: Vec<_> = parts.collect();
    let is_low = || node.first_element_child().is_some_and(|first| LOW_STACK.matches(first));
    match (&*name, &parts[..]) {
        ("annotation", _) => String::new(),
        _ if LINE_BREAK.matches(node) => "; ".to_owned(),
        ("msup", [base, upper]) => format!("{base}^{}", grouped(upper)),
        ("msub", [base, lower]) => format!("{base}_{}", grouped(lower)),
        ("msubsup", [base, lower, upper]) => format!("{base}_{}^{}", grouped(lower), grouped(upper)),
        ("mfrac", [upper, lower]) => format!("({}/{})", grouped(upper), grouped(lower)),
        (_, [lower, upper]) if has_scripts => format!("_{}^{}", grouped(lower), grouped(upper)),
        (_, [script]) if has_scripts => format!("{}{}", if is_low() { '_' } else { '^' }, grouped(script)),
        (_, [lower, upper]) if stack.is_some() => format!("({}/{})", grouped(upper), grouped(lower)),
        _ if &*name == "msqrt" || node.has_class("sqrt") => format!("√{}", grouped(&parts.concat())),
        _ => parts.concat(),
    }
}

fn grouped(part: &str) -> String {
    let is_one_sign = part.chars().count() == 1 || part.chars().all(|c| c.is_ascii_digit());
    if is_one_sign { part.to_owned() } else { format!("({part})") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(html: &str) -> String {
        visible_form(crate::html::parse(html).unwrap().root())
    }

    fn stacked(class: &str, table: &str, parts: &[&str]) -> String {
        let parts: String = parts.iter().map(|part| format!("<span>{part}</span>")).collect();
        format!("<span class={class}><span class='{table}'><span class=vlist>{parts}</span></span>\u{200b}</span>")
    }

    #[test]
    fn scripts_and_fractions_keep_their_meaning() {
        assert_eq!(shown(&format!("10{}", stacked("msupsub", "vlist-t", &["18"]))), "10^18");
        assert_eq!(shown(&format!("x{}", stacked("msupsub", "vlist-t vlist-t2", &["i+1"]))), "x_(i+1)");
        assert_eq!(shown(&format!("x{}", stacked("msupsub", "vlist-t vlist-t2", &["i", "2"]))), "x_i^2");
        assert_eq!(shown(&stacked("mfrac", "vlist-t vlist-t2", &["2", "", "n−1"])), "((n−1)/2)");
        assert_eq!(shown("a=0<span class='mspace newline'></span>b=1"), "a=0; b=1");
        let root = "<math><msqrt><msup><mi>a</mi><mn>2</mn></msup></msqrt><annotation>no</annotation></math>";
        assert_eq!(shown(root), "√(a^2)");
    }
}
