//! A chat's web page, saved or copied, and the HTML files of browser exporters.

mod common;
mod container;
mod head;
mod layout;
mod numbering;
mod order;
mod shape;
mod turns;

use std::cell::LazyCell;

use dom_query::NodeRef;

use self::container::Page;
pub(crate) use self::container::holds_page;
pub(super) use self::layout::Layout;
pub(super) use self::numbering::Numbers;
use self::turns::MessageElement;
use super::SITES;
use crate::html::{self, Inventory, Selector, selector};
use crate::readers::kit::{Context, Draft, Head, Stamp};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind, Notices, Role};

pub(crate) const READER: Reader = Reader {
    id: "page",
    name: "Chat page",
    family: Family::Paste,
    forms: &[Form::Text { rank: Rank::Likely, claims: holds_page, read }],
};

/// Reads the data in a page with some address, and tells whether there was any.
pub(super) type ReadData = fn(NodeRef<'_>, &str, &mut Context<'_>) -> Result<bool, Error>;

/// An article that was pasted from a chat has the marks of an answer too, but is a whole page.
static WHOLE_PAGE: Selector = selector!("head > title, nav");

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let page = Page::open(text)?;
    for read_data in SITES.iter().filter_map(|site| site.read_data) {
        if read_data(page.document.root(), &page.url, context)? {
            return Ok(());
        }
    }
    context.emit(chat(&page).ok_or(if page.is_cut_off { ErrorKind::CutOff } else { ErrorKind::NoChat })?);
    context.errors.extend(page.is_cut_off.then(|| ErrorKind::CutOff.into()));
    Ok(())
}

/// The first layout that finds both speakers reads the page. Sites change their markup, so one that finds only
/// prompts or only replies gives way to the next, and then to the page's shape.
fn chat(page: &Page) -> Option<Draft> {
    let root = page.document.root();
    let mut one_sided = None;
    for (site, layout) in layouts_for(page) {
        let turns = turns::find(root, layout);
        if turns::has(&turns, Role::User) && turns::has(&turns, Role::Assistant) {
            return Some(by_layout(page, site, layout, &turns));
        }
        one_sided = one_sided.or((!turns.is_empty()).then_some((site, layout, turns)));
    }
    let selected = selected_answer(root);
    // Labels inside one answer are a dialogue that it quotes. A clipboard, which has no title, has its labels in its
    // plain text too, and an editor's HTML would only spoil the Markdown between them.
    let trusts_labels = one_sided.is_none() && selected.is_none() && !page.title.is_empty();
    shape::read(page, trusts_labels)
        .or_else(|| one_sided.map(|(site, layout, turns)| by_layout(page, site, layout, &turns)))
        .or_else(|| selected.and_then(|(site, layout)| selection(page, site, layout)))
}

/// The words of a page that has no site's markup, for the reader of transcripts.
pub(crate) struct PageText {
    pub head: Head,
    pub markdown: String,
    /// What the Markdown cannot hold.
    pub notices: Notices,
}

/// A clipboard, which has no title, gives none: its plain text is the better source. Nor does an app with a box to type
/// in, since nothing in its words shows where the last reply ends.
pub(crate) fn page_as_text(text: &str) -> Option<PageText> {
    let page = Page::open(text).ok().filter(|page| !page.title.is_empty() && !page.is_cut_off)?;
    let root = page.document.root();
    let has_site_markup = layouts_for(&page).any(|(_, layout)| !turns::find(root, layout).is_empty());
    if has_site_markup || html::find(root, &selector!("textarea")).is_some() {
        return None;
    }
    let (head, mut notices) = (head::of(&page, "", &Layout::PLAIN), Notices::default());
    Some(PageText { head, markdown: shape::text(root, &mut notices), notices })
}

/// Each layout with the id of its site, which is empty if it is not one site's.
fn all_layouts() -> impl Iterator<Item = (&'static str, &'static Layout)> {
    let of_exporters = common::EXPORTERS.iter().map(|(site, layout)| (*site, layout));
    let of_sites = SITES.iter().flat_map(|site| site.layouts.iter().map(|layout| (site.id, layout)));
    of_exporters.chain(of_sites).chain(common::SHARED.iter().map(|layout| ("", layout)))
}

/// Sites share markers, so the address or the title decides before they do.
fn layouts_for(page: &Page) -> impl Iterator<Item = (&'static str, &'static Layout)> {
    let named = head::named_site(page).into_iter().flat_map(|site| site.layouts.iter().map(|layout| (site.id, layout)));
    let root = page.document.root();
    let inventory = LazyCell::new(move || Inventory::of(root));
    named.chain(all_layouts().filter(move |(_, layout)| inventory.has(&layout.marker)))
}

fn by_layout(page: &Page, site: &str, layout: &Layout, turns: &[MessageElement<'_>]) -> Draft {
    let mut draft = Draft::new(head::of(page, site, layout));
    turns::take_other_roles(page.document.root(), &mut draft);
    turns::mend(turns, layout);
    turns::count_words_outside(page.document.root(), turns, layout, &mut draft);
    if turns::write(turns, layout, &mut draft) {
        // Only a whole chat can stand in for another copy of itself.
        draft.head.id = head::chat_id(&draft.head.url);
    } else {
        draft.note(NoticeKind::MissingTurns);
    }
    draft
}

/// A selection inside one answer shows its site, but no turns.
fn selected_answer(root: NodeRef<'_>) -> Option<(&'static str, &'static Layout)> {
    if html::find(root, &WHOLE_PAGE).is_some() {
        return None;
    }
    let inventory = Inventory::of(root);
    all_layouts().find(|(_, layout)| inventory.has(&layout.inside_answer))
}

fn selection(page: &Page, site: &str, layout: &Layout) -> Option<Draft> {
    let root = page.document.root();
    let mut draft = Draft::new(head::of(page, site, layout));
    draft.note(NoticeKind::NoLabels);
    draft.turn(Role::Assistant, Stamp::default());
    (layout.mend)(root);
    draft.html(&[root], Role::Assistant, &layout.markup).then_some(draft)
}
