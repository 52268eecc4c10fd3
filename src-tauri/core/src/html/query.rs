//! Finds nodes in a parsed page.

use std::ops::Deref;

use dom_query::{Matcher, NodeData, NodeRef};

use crate::markdown;

/// A list of CSS selectors, compiled on first use. Make one with [`selector!`].
#[derive(Clone, Copy)]
pub(crate) struct Selector(pub fn() -> &'static Matcher);

/// The [`Selector`] that matches any of the given ones.
macro_rules! selector {
    ($($source:literal),+ $(,)?) => {
        $crate::html::Selector(|| {
            static MATCHER: std::sync::LazyLock<dom_query::Matcher> = std::sync::LazyLock::new(|| {
                dom_query::Matcher::new(&[$($source),+].join(",")).expect("a selector in the program is valid")
            });
            &MATCHER
        })
    };
}

pub(crate) use selector;

impl Selector {
    pub const NOTHING: Self = selector!(":not(*)");
}

impl Deref for Selector {
    type Target = Matcher;

    fn deref(&self) -> &Matcher {
        self.0()
    }
}

/// The wanted nodes at or below `root` that lie in no other wanted node, in order.
pub(crate) fn outermost<'a>(
    root: NodeRef<'a>,
    wanted: impl Fn(&NodeRef<'a>) -> bool,
) -> impl Iterator<Item = NodeRef<'a>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        loop {
            let node = pending.pop()?;
            if wanted(&node) {
                return Some(node);
            }
            pending.extend(node.children_it(true));
        }
    })
}

/// The matches at or below `root` that lie in no other match, in order.
pub(crate) fn select<'a>(root: NodeRef<'a>, selector: &Matcher) -> impl Iterator<Item = NodeRef<'a>> {
    outermost(root, |node| node.is_match(selector))
}

/// The first match at or below `root`.
pub(crate) fn find<'a>(root: NodeRef<'a>, selector: &Matcher) -> Option<NodeRef<'a>> {
    select(root, selector).next()
}

/// The pieces of text below `root` that are not blank, each on one line.
pub(crate) fn labels(root: NodeRef<'_>) -> impl Iterator<Item = String> {
    outermost(root, NodeRef::is_nonempty_text).map(|text| markdown::one_line(&text.text()))
}

/// The text of a comment.
pub(crate) fn comment(node: NodeRef<'_>) -> Option<String> {
    node.query_or(None, |node| match &node.data {
        NodeData::Comment { contents } => Some(contents.to_string()),
        _ => None,
    })
}

/// What an element's own `style` sets a property to, without `!important`.
pub(crate) fn style(node: NodeRef<'_>, property: &str) -> Option<String> {
    let declarations = node.attr("style")?;
    let (_, value) =
        declarations.split(';').filter_map(|it| it.split_once(':')).rfind(|(name, _)| name.trim() == property)?;
    Some(value.trim().trim_end_matches("!important").trim_end().to_owned())
}
