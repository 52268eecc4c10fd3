//! CSS selectors, behind a quick test that spares the matcher nearly all elements.

use std::sync::OnceLock;

use dom_query::{Element, LocalName, Matcher, NodeRef, local_name};
use foldhash::HashSet;

/// A list of CSS selectors, compiled on first use. Make one with [`selector!`].
#[derive(Clone, Copy)]
pub(crate) struct Selector(pub Option<fn() -> &'static Compiled>);

/// The [`Selector`] that matches any of the given ones.
macro_rules! selector {
    ($($source:literal),+ $(,)?) => {
        $crate::html::Selector(Some(|| {
            static COMPILED: std::sync::LazyLock<$crate::html::Compiled> =
                std::sync::LazyLock::new(|| $crate::html::Compiled::new(&[$($source),+]));
            &COMPILED
        }))
    };
}
pub(crate) use selector;

impl Selector {
    pub const NOTHING: Self = Self(None);

    #[inline]
    pub fn matches(&self, node: NodeRef<'_>) -> bool {
        self.0.is_some_and(|compiled| compiled().matches(node))
    }
}

pub(crate) struct Compiled {
    sources: &'static [&'static str],
    clues: Clues,
    matcher: OnceLock<Matcher>,
}

impl Compiled {
    pub fn new(sources: &'static [&'static str]) -> Self {
        let mut clues = Clues::default();
        sources.iter().flat_map(|list| outside_brackets(list, &[','])).for_each(|selector| clues.add(selector));
        let compiled = Self { sources, clues, matcher: OnceLock::new() };
        if cfg!(debug_assertions) {
            // Tests then find a slip in a selector that none of their pages fits.
            compiled.matcher();
        }
        compiled
    }

    fn matches(&self, node: NodeRef<'_>) -> bool {
        node.element_ref().is_some_and(|element| self.clues.fit(&element)) && node.is_match(self.matcher())
    }

    fn matcher(&self) -> &Matcher {
        self.matcher.get_or_init(|| Matcher::new(&self.sources.join(",")).expect("a selector in the program is valid"))
    }
}

/// The quick test: an element can match only if it has at least one of these.
#[derive(Debug, Default)]
struct Clues {
    tags: Vec<LocalName>,
    attributes: Vec<LocalName>,
    /// Text in its `class`.
    in_class: Vec<&'static str>,
    /// Whether a selector, such as `pre > *`, asks nothing of the element itself.
    fit_all: bool,
}

impl Clues {
    fn add(&mut self, selector: &'static str) {
        let own = outside_brackets(selector.trim(), &[' ', '>', '+', '~']).last().unwrap_or("");
        let (tag, conditions) = own.split_at(leading_name(own).len());
        if let Some(class) = conditions.strip_prefix('.') {
            self.in_class.push(leading_name(class));
        } else if let Some(piece) = text_in_class(conditions) {
            self.in_class.push(piece);
        } else if conditions.starts_with('#') {
            self.attributes.push(local_name!("id"));
        } else if let Some(attribute) = conditions.strip_prefix('[') {
            self.attributes.push(leading_name(attribute).into());
        } else if !tag.is_empty() {
            self.tags.push(tag.into());
        } else {
            self.fit_all = true;
        }
    }

    #[inline]
    fn fit(&self, element: &Element) -> bool {
        self.fit_all
            || self.tags.contains(&element.name.local)
            || element.attrs.iter().any(|attribute| {
                let is_class = attribute.name.local == local_name!("class");
                self.attributes.contains(&attribute.name.local)
                    || (is_class && self.in_class.iter().any(|piece| attribute.value.contains(piece)))
            })
    }
}

/// Splits at the marks that stand in no brackets or parentheses.
fn outside_brackets<'a>(source: &'a str, marks: &[char]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0;
    source.split(move |c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth == 0 && marks.contains(&c)
    })
}

fn leading_name(source: &str) -> &str {
    source.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next().unwrap_or("")
}

/// The start of the value in `[class*=value]` or `[class~='value']`, unless a flag lets its case vary.
fn text_in_class(conditions: &str) -> Option<&str> {
    let value = conditions.strip_prefix("[class*=").or(conditions.strip_prefix("[class~="))?;
    let (value, _) = value.split_once(']').filter(|(value, _)| !value.contains(' '))?;
    Some(value.trim_matches('\''))
}

/// The tags, attributes and classes that a page has anywhere. One walk then answers for many selectors.
pub(crate) struct Inventory<'a> {
    root: NodeRef<'a>,
    tags: HashSet<LocalName>,
    attributes: HashSet<LocalName>,
    classes: String,
}

impl<'a> Inventory<'a> {
    pub fn of(root: NodeRef<'a>) -> Self {
        let (tags, attributes, classes) = Default::default();
        let mut inventory = Self { root, tags, attributes, classes };
        for node in [root].into_iter().chain(root.descendants_it()) {
            node.query(|node| node.as_element().into_iter().for_each(|element| inventory.add(element)));
        }
        inventory
    }

    /// Whether any element matches.
    pub fn has(&self, selector: &Selector) -> bool {
        let Some(clues) = selector.0.map(|compiled| &compiled().clues) else { return false };
        let may_match = clues.fit_all
            || clues.tags.iter().any(|tag| self.tags.contains(tag))
            || clues.attributes.iter().any(|attribute| self.attributes.contains(attribute))
            || clues.in_class.iter().any(|piece| self.classes.contains(piece));
        may_match && super::find(self.root, selector).is_some()
    }

    fn add(&mut self, element: &Element) {
        self.tags.insert(element.name.local.clone());
        for attribute in &element.attrs {
            self.attributes.insert(attribute.name.local.clone());
            if attribute.name.local == local_name!("class") {
                self.classes.extend([&*attribute.value, " "]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_refuses_nothing_that_matches() {
        let page = dom_query::Document::from(
            r#"<div id="a" class="x min-h-[20px] Big"><pre><b data-k="v, w">1</b></pre><p class="group/q y">2</p></div>"#,
        );
        let selectors = [
            selector!("pre > *"),
            selector!("#a", "i"),
            selector!("div .y, u"),
            selector!("p.y:not(.z, .w)"),
            selector!("[class~='min-h-[20px]']"),
            selector!("[class~='group/q']"),
            selector!("[class*=big i]"),
            selector!("[data-k='v, w']"),
            selector!("pre:has(+ p, > i)"),
            selector!("div :is(.y, b)"),
            selector!("pre~p"),
        ];
        for selector in selectors {
            let (compiled, nodes) = (selector.0.unwrap()(), page.root().descendants());
            assert!(nodes.iter().any(|node| selector.matches(*node)), "{:?}", compiled.clues);
            assert!(nodes.iter().all(|node| selector.matches(*node) == node.is_match(compiled.matcher())));
            assert!(Inventory::of(page.root()).has(&selector), "{:?}", compiled.clues);
        }
    }
}
