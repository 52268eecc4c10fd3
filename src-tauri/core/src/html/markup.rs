//! What a caller tells the converter about a page, and what is no part of a message on any page.

use dom_query::NodeRef;

use super::{Selector, outermost, selector, style};

/// The elements that one site uses where HTML has none, or has another. The converter itself knows HTML, ARIA and
/// the libraries that many sites share, such as KaTeX and CodeMirror.
#[derive(Clone, Copy)]
pub(crate) struct Markup {
    /// Captions and controls, which are left out and counted.
    pub furniture: Selector,
    pub reasoning: Selector,
    /// A badge or a pill that names a source.
    pub citation: Selector,
    /// Holds the address of a citation that is no link.
    pub citation_attribute: Option<&'static str>,
    /// A card that opens something which is not in the page.
    pub widget: Selector,
    /// Code together with its header.
    pub code_block: Selector,
    /// A header that stands before its code block, not in it.
    pub code_header: Selector,
    pub inline_code: Selector,
    pub formula: Selector,
    /// Holds a formula's TeX.
    pub tex_attribute: Option<&'static str>,
    /// A button that shows words of the message, such as a name.
    pub worded_button: Selector,
}

/// Holds no text that a reader sees. An icon font draws its picture from a word such as `content_copy`.
static WORDLESS: Selector = selector!(
    "head, script, style, template, noscript, svg, br.Apple-interchange-newline",
    "mat-icon, .material-icons, [class*=material-symbols], .google-symbols",
    ".cm-gutters, .CodeMirror-gutter-wrapper, .CodeMirror-measure, .margin-view-overlays, .linenumber",
);
/// Fields, and what shows only on demand or to a screen reader.
static ASIDE: Selector = selector!(
    "textarea, select, [hidden], [role=tooltip], [role=toolbar], [role=menu]",
    ".sr-only, .cdk-visually-hidden, [data-footnote-backref]",
    // Folded reasoning is not displayed either, but does not float above the page.
    ".absolute[style*='display: none'], .absolute[style*='display:none']",
);
static BUTTON: Selector = selector!("button, div[role=button]");
static PICTURE: Selector = selector!("img, math");

impl Markup {
    /// HTML with nothing of a site's own.
    pub const PLAIN: Self = Self {
        furniture: Selector::NOTHING,
        reasoning: Selector::NOTHING,
        citation: Selector::NOTHING,
        citation_attribute: None,
        widget: Selector::NOTHING,
        code_block: Selector::NOTHING,
        code_header: Selector::NOTHING,
        inline_code: Selector::NOTHING,
        formula: Selector::NOTHING,
        tex_attribute: None,
        worded_button: Selector::NOTHING,
    };

    /// Whether `node` is a control, a caption or hidden, and so no part of a message.
    pub fn is_furniture(&self, node: NodeRef<'_>) -> bool {
        is_unseen(node) || self.furniture.matches(node)
    }

    pub fn is_button(&self, node: NodeRef<'_>) -> bool {
        BUTTON.matches(node) && !self.worded_button.matches(node)
    }

    /// Whether `node` is counted as one thing when it is left out: a text, a caption or a button.
    pub fn is_piece(&self, node: NodeRef<'_>) -> bool {
        node.is_text() || self.is_furniture(node) || self.is_button(node)
    }

    /// The pieces of text at or below `root` that lie in no furniture and no button.
    pub fn texts<'a>(&self, root: NodeRef<'a>) -> impl Iterator<Item = NodeRef<'a>> {
        outermost(root, |node| self.is_piece(*node)).filter(NodeRef::is_nonempty_text)
    }
}

/// Whether `node` is no part of a message, whatever the site.
pub(super) fn is_unseen(node: NodeRef<'_>) -> bool {
    WORDLESS.matches(node) || ASIDE.matches(node) || is_spacer(node)
}

/// Whether a letter or a digit shows at or below `root`.
pub(crate) fn has_words(root: NodeRef<'_>) -> bool {
    outermost(root, |node| node.is_text() || WORDLESS.matches(*node))
        .any(|node| node.is_text() && node.text().contains(char::is_alphanumeric))
}

/// An invisible sign that only holds room, such as a hyphen under a citation's badge. Invisible words stay, since
/// pages fold reasoning and fade answers in by the same means.
fn is_spacer(node: NodeRef<'_>) -> bool {
    let is_set = |property, value| style(node, property).is_some_and(|set| set == value);
    let is_invisible = is_set("opacity", "0") || is_set("visibility", "hidden");
    is_invisible && !has_words(node) && super::find(node, &PICTURE).is_none()
}
