//! Formulas, citations and images.

use dom_query::NodeRef;

use super::paragraph::Gap;
use super::writer::{Kind, Writer};
use super::{Selector, find, glyphs, labels, selector};
use crate::markdown::citations::Citation;
use crate::{NoticeKind, markdown};

/// KaTeX writes a formula up to three times: as MathML, as TeX inside that, and as glyphs.
pub(super) static FORMULA: Selector = selector!("[data-math], .katex-display, .katex, mjx-container, math");
static DISPLAYED: Selector = selector!(".katex-display, .math-block, math[display=block], mjx-container[display=true]");
static TEX: Selector = selector!("annotation[encoding='application/x-tex']");
static KATEX_MATHML: Selector = selector!(".katex-mathml > math:has(> mrow)");

/// Shows something that is not in the page.
pub(super) static WIDGET: Selector = selector!("iframe, canvas, object");
/// A drawing with words in it, such as a chart. An icon has none.
pub(super) static DIAGRAM: Selector = selector!("svg:has(text, foreignObject)");

static ICON: Selector = selector!("[src*=favicon], [alt=favicon], .avatar, .icon-sm");
const WIDEST_ICON: u32 = 32;

impl Writer<'_> {
    pub(super) fn formula(&mut self, node: NodeRef<'_>) {
        let in_attribute = |name| [node].into_iter().chain(node.descendants_it()).find_map(|inner| inner.attr(name));
        let stated = self.markup.tex_attribute.and_then(in_attribute).or(node.attr("data-math"));
        let annotated = || Some(find(node, &TEX)?.text());
        // A sanitiser that does not know the annotation's tags leaves its text behind.
        let left_behind = || Some(find(node, &KATEX_MATHML)?.immediate_text());
        let tex = stated.or_else(annotated).or_else(left_behind).unwrap_or_default();
        let is_displayed = find(node, &DISPLAYED).is_some();
        let formula = match tex.trim() {
            "" => {
                self.notices.add(NoticeKind::MathsWithoutTex, 1);
                glyphs::visible_form(node)
            }
            tex if !is_displayed => format!("${}$", markdown::one_line(tex)),
            tex if tex.contains('\n') && !self.in_line => format!("$$\n{tex}\n$$"),
            tex => format!("$${}$$", markdown::one_line(tex)),
        };
        if is_displayed && !self.in_line { self.block(Kind::Other, formula) } else { self.paragraph.markup(formula) }
    }

    /// A pill may cycle through the names of several sources, and has the address of one. Its host is then the label.
    pub(super) fn citation(&mut self, node: NodeRef<'_>) {
        let address = |inner: NodeRef<'_>| {
            let stated = self.markup.citation_attribute.and_then(|name| inner.attr(name));
            stated.or_else(|| inner.attr("href").filter(|url| url.starts_with("http")))
        };
        let url = [node].into_iter().chain(node.descendants_it()).find_map(address);
        let names: Vec<_> = labels(node).filter(|label| !label.starts_with(['+', '-'])).collect();
        let name = if let [name] = &names[..] { name } else { "" };
        match Citation::new(name, &*url.unwrap_or_default()) {
            Some(citation) => {
                self.paragraph.gap(Gap::Space);
                self.paragraph.markup(format!("({})", citation.link()));
            }
            None => self.notices.add(NoticeKind::Citations, 1),
        }
    }

    pub(super) fn image(&mut self, node: NodeRef<'_>) {
        let (url, alt) = (node.attr_or("src", ""), markdown::one_line(&node.attr_or("alt", "")));
        let url = url.trim();
        let is_icon =
            ICON.matches(node) || node.attr_or("width", "").parse().is_ok_and(|width: u32| width <= WIDEST_ICON);
        // Sites lay a picture over blurred copies of itself.
        if is_icon || (self.follows_picture && self.pictures.last().is_some_and(|last| last == url)) {
            return;
        }
        // A bare word such as `image_tag_1` stands in for a picture, and is neither an address nor a file's name.
        let is_placeholder = url.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if is_placeholder || url == "data:," {
            self.notices.add(NoticeKind::NotExported, 1);
            return self.text(&alt);
        }
        self.paragraph.markup(markdown::image(&alt, url));
        self.pictures.push(url.to_owned());
        self.follows_picture = true;
    }
}
