//! A chat's web page, saved or copied, and the HTML files of browser exporters.

mod container;
mod layouts;
mod numbering;
mod share;
mod turns;

use std::sync::LazyLock;

use dom_query::NodeRef;
use regex::Regex;

use self::container::Page;
use self::layouts::{LAYOUTS, Layout};
use crate::html::{self, Selector, selector};
use crate::pattern::pattern;
use crate::readers::kit::{Context, Draft, Head, Stamp};
use crate::readers::services::chatgpt;
use crate::readers::sites;
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind, Role, markdown};

pub(crate) const READER: Reader = Reader {
    id: "page",
    name: "Chat page",
    family: Family::Paste,
    forms: &[Form::Text { rank: Rank::Likely, claims: container::holds_page, read }],
};

static TITLE: Selector = selector!("head > title");
/// The link to the chat in the files of AI Chat Clipper and of pionxzh's exporter.
static SOURCE: Selector = selector!("body > p.source > a", ".conversation-header h1 > a");
/// An article that was pasted from a chat has the marks of an answer too, but is a whole page.
static WHOLE_PAGE: Selector = selector!("head > title, nav");
static CHAT_ID: LazyLock<Regex> = pattern!(r"/(?:c|chat|chats|chat/s|app)/([\w-]+)/?(?:[?#]|\z)");

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let page = Page::open(text)?;
    let root = page.document.root();
    // A tab keeps a share page's data after it has moved on to another chat.
    if (page.url.is_empty() || page.url.contains("/share/"))
        && let Some(conversation) = share::conversation(root)?
    {
        chatgpt::read(&conversation.to_string(), context)?;
        if let Some(url) = Some(page.url).filter(|url| !url.is_empty()).or_else(|| share::address(root)) {
            context.trees.iter_mut().for_each(|tree| tree.head.url.clone_from(&url));
        }
        return Ok(());
    }
    let draft = chat(root, &page.url).or_else(|| selection(root, &page.url));
    context.emit(draft.ok_or(if page.is_cut_off { ErrorKind::CutOff } else { ErrorKind::NoChat })?);
    context.errors.extend(page.is_cut_off.then(|| ErrorKind::CutOff.into()));
    Ok(())
}

/// Sites share markers, so the address or the title decides before they do.
fn chat(root: NodeRef<'_>, url: &str) -> Option<Draft> {
    let title = html::find(root, &TITLE).map(|title| markdown::one_line(&title.text())).unwrap_or_default();
    let site = sites::of_url(url).map(|site| site.id);
    let named = LAYOUTS.iter().filter(|layout| site == Some(layout.site) || layout.names.contains(&title.as_str()));
    let marked = LAYOUTS.iter().filter(|layout| html::find(root, &layout.marker).is_some());
    let (layout, turns) =
        named.chain(marked).map(|layout| (layout, turns::find(root, layout))).find(|(_, turns)| !turns.is_empty())?;

    let mut draft = Draft::new(Head { title: own_title(&title, layout).to_owned(), ..head(root, url, layout) });
    turns::count_other_roles(root, &mut draft);
    if turns::write(&turns, layout, &mut draft) {
        // Only a whole chat can stand in for another copy of itself.
        draft.head.id = CHAT_ID.captures(&draft.head.url).map(|found| found[1].to_owned());
    } else {
        draft.note(NoticeKind::MissingTurns);
    }
    Some(draft)
}

/// A selection inside one answer shows its site, but no turns.
fn selection(root: NodeRef<'_>, url: &str) -> Option<Draft> {
    let is_marked = |layout: &&Layout| html::find(root, &layout.inside_answer).is_some();
    let layout = LAYOUTS.iter().find(is_marked).filter(|_| html::find(root, &WHOLE_PAGE).is_none())?;
    let mut draft = Draft::new(head(root, url, layout));
    draft.note(NoticeKind::NoLabels);
    draft.turn(Role::Assistant, Stamp::default());
    draft.html(&[root], Role::Assistant, Some(&layout.reasoning)).then_some(draft)
}

fn head(root: NodeRef<'_>, url: &str, layout: &Layout) -> Head {
    let source = html::find(root, &SOURCE);
    let url = source.and_then(|link| link.attr("href")).map_or(url.to_owned(), |url| url.to_string());
    // Several of Clipper's sites share a host, and its link's text tells them apart.
    let stated = source.and_then(|link| sites::SITES.iter().find(|site| site.id == link.text().trim()));
    let speaker = || {
        let label = html::labels(html::find(root, &layouts::CLIPPER_SPEAKER)?).next()?;
        sites::SITES.iter().find(|site| site.label == label)
    };
    let site = stated.or_else(|| sites::of_url(&url)).or_else(speaker).map_or(layout.site, |site| site.id);
    Head { site: site.to_owned(), url, ..Head::default() }
}

/// The title without the site's name before or after it.
fn own_title<'a>(title: &'a str, layout: &Layout) -> &'a str {
    if layout.names.contains(&title) {
        return "";
    }
    let without = |name: &&str| {
        let beside = |dash| {
            let before = title.strip_suffix(name).and_then(|rest| rest.strip_suffix(dash));
            before.or_else(|| title.strip_prefix(name)?.strip_prefix(dash))
        };
        [" - ", " | ", " – "].into_iter().find_map(beside)
    };
    layout.names.iter().find_map(without).unwrap_or(title)
}
