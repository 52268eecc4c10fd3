//! The services that a conversation's `site` can name.

use std::sync::LazyLock;

use super::{Site, address};
use crate::model::{SITE_NAMES, site_name};

/// Every site that has a name, first those of which more is known.
pub(crate) static SITES: LazyLock<Vec<Site>> = LazyLock::new(|| {
    let only_named = SITE_NAMES.iter().filter(|(id, _)| DESCRIBED.iter().all(|site| site.id != *id));
    DESCRIBED.iter().copied().chain(only_named.map(|(id, _)| Site::new(id, &[]))).collect()
});

/// A site of which more is known than its addresses has a file of its own. Where a page has the marks of two sites,
/// the first is tried first.
const DESCRIBED: &[Site] = &[
    super::meta_ai::SITE,
    super::grok::SITE,
    super::claude::SITE,
    super::mistral::SITE,
    super::chatgpt::SITE,
    super::gemini::SITE,
    super::copilot::SITE,
    super::copilot_m365::SITE,
    super::github_copilot::SITE,
    super::deepseek::SITE,
    super::perplexity::SITE,
    super::ai_studio::SITE,
    super::notebooklm::SITE,
    super::ai_mode::SITE,
    Site { aliases: &["GoogleSearch"], ..Site::new("google-search", &["google.com/search"]) },
    super::duck_ai::SITE,
    super::kimi::SITE,
    Site::new("pi", &["pi.ai"]),
    super::poe::SITE,
    super::yuanbao::SITE,
    Site::new("huggingchat", &["huggingface.co/chat", "hf.co/chat"]),
    Site::new("groq", &["chat.groq.com"]),
    Site::new("minimax", &["agent.minimax.io"]),
    super::qwen::SITE,
    Site::new("reve", &["app.reve.com"]),
    Site::new("lobehub", &["app.lobehub.com"]),
    Site::new("merlin", &["getmerlin.in"]),
    Site { titles: &["Z.ai", "Z.ai - *", "Z.ai Chat*", "Chat with Z.ai*"], ..Site::new("z-ai", &["chat.z.ai"]) },
    Site::new("dola", &["dola.com"]),
    Site::new("chatglm", &["chatglm.cn"]),
    super::arena::SITE,
    Site { aliases: &["Codex CLI"], ..Site::new("codex", &[]) },
];

pub(super) fn by_id(id: &str) -> Option<&'static Site> {
    SITES.iter().find(|site| site.id == id)
}

/// A chat that was never named has the site's name as its title.
pub(crate) fn drop_default_title(head: &mut crate::model::Head) {
    if !head.site.is_empty() && head.title.eq_ignore_ascii_case(site_name(&head.site)) {
        head.title.clear();
    }
}

/// The site that an address belongs to.
pub(crate) fn of_url(url: &str) -> Option<&'static Site> {
    let url = url::Url::parse(url).ok()?;
    SITES.iter().find(|site| site.addresses.iter().any(|known| address::matches(known, &url)))
}

/// Each name of each site, with the site's id.
pub(crate) fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    SITES.iter().flat_map(|site| site.aliases.iter().copied().chain([site_name(site.id)]).map(|name| (name, site.id)))
}

/// The id of the site that goes by this name, in any letter case.
pub(crate) fn named(name: &str) -> Option<&'static str> {
    names().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, id)| id)
}
