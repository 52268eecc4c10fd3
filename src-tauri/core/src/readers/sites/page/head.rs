//! The site, the address and the title of a page's chat.

use super::Layout;
use super::container::Page;
use crate::html::{self, Selector, selector};
use crate::model::site_name;
use crate::pattern::{Rare, rare};
use crate::readers::kit::Head;
use crate::readers::sites::table::by_id;
use crate::readers::sites::{self, SITES, Site};

/// Often the site's front page, so it tells the site but not the chat.
static CANONICAL: Selector = selector!("link[rel=canonical], meta[property='og:url']");
static CHAT_ID: Rare = rare!(["/c/", "/chat", "/app/"], r"/(?:c|chat|chats|chat/s|app)/([[:word:]-]+)/?(?:[?#]|\z)");

/// The site at whose address the page was.
pub(super) fn addressed_site(page: &Page) -> Option<&'static Site> {
    if !page.url.is_empty() {
        return sites::of_url(&page.url);
    }
    let tag = html::find(page.document.root(), &CANONICAL)?;
    sites::of_url(&tag.attr("href").or(tag.attr("content"))?)
}

/// The site that a page names by its address or its title.
pub(super) fn named_site(page: &Page) -> Option<&'static Site> {
    addressed_site(page).or_else(|| SITES.iter().find(|site| site.has_title(&page.title)))
}

/// `layout_site` is the id of the site whose layout the page has, or is empty.
pub(super) fn of(page: &Page, layout_site: &str, layout: &Layout) -> Head {
    let root = page.document.root();
    let source = html::find(root, &layout.source);
    let url = source.and_then(|link| link.attr("href")).map_or(page.url.clone(), |url| url.to_string());
    // Several of Clipper's sites share a host, and its link's text tells them apart.
    let stated = source.and_then(|link| by_id(link.text().trim()));
    let in_heading = || {
        let heading = html::select(root, &layout.heading).find(|heading| !layout.user.matches(*heading))?;
        let label = html::labels(heading).next()?;
        SITES.iter().find(|site| site_name(site.id) == label)
    };
    let site =
        stated.or_else(|| sites::of_url(&url)).or_else(in_heading).or(by_id(layout_site)).or_else(|| named_site(page));
    // An exporter writes the chat's own title.
    let title = match site {
        Some(site) if source.is_none() => site.chat_title(&page.title),
        _ => &page.title,
    };
    let title = if title.is_empty() { shown_title(page, layout).unwrap_or_default() } else { title.to_owned() };
    Head { site: site.map_or("", |site| site.id).to_owned(), title, url, ..Head::default() }
}

/// Several different titles are those of a sidebar.
fn shown_title(page: &Page, layout: &Layout) -> Option<String> {
    let mut titles = html::select(page.document.root(), &layout.title).filter_map(|title| html::labels(title).next());
    let first = titles.next()?;
    titles.all(|other| other == first).then_some(first)
}

pub(super) fn chat_id(url: &str) -> Option<String> {
    CHAT_ID.captures(url).map(|found| found[1].to_owned())
}
