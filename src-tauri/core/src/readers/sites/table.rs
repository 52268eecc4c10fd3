//! The services that a conversation's `site` can name.

use super::{Site, address};

/// AI Chat Clipper's 32 sites, then the programs that only Chatsift reads. A site of which more is known than its
/// name and addresses has a file of its own. Where a page has the marks of two sites, the first is tried first.
pub(crate) const SITES: &[Site] = &[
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
    Site::new("grok-x", "Grok on X", &[]),
    super::perplexity::SITE,
    super::ai_studio::SITE,
    super::notebooklm::SITE,
    super::ai_mode::SITE,
    Site { aliases: &["GoogleSearch"], ..Site::new("google-search", "Google Search", &["google.com/search"]) },
    super::duck_ai::SITE,
    super::kimi::SITE,
    Site::new("pi", "Pi", &["pi.ai"]),
    super::poe::SITE,
    super::yuanbao::SITE,
    Site::new("huggingchat", "HuggingChat", &["huggingface.co/chat", "hf.co/chat"]),
    Site::new("groq", "Groq", &["chat.groq.com"]),
    Site::new("minimax", "MiniMax", &["agent.minimax.io"]),
    super::qwen::SITE,
    Site::new("reve", "Reve", &["app.reve.com"]),
    Site::new("lobehub", "LobeHub", &["app.lobehub.com"]),
    Site::new("merlin", "Merlin", &["getmerlin.in"]),
    Site {
        titles: &["Z.ai", "Z.ai - *", "Z.ai Chat*", "Chat with Z.ai*"],
        ..Site::new("z-ai", "Z.ai", &["chat.z.ai"])
    },
    Site::new("dola", "Dola", &["dola.com"]),
    Site::new("chatglm", "ChatGLM", &["chatglm.cn"]),
    super::arena::SITE,
    Site::new("claude-code", "Claude Code", &[]),
    Site { aliases: &["Codex CLI"], ..Site::new("codex", "Codex", &[]) },
    Site::new("gemini-cli", "Gemini CLI", &[]),
    Site::new("cursor", "Cursor", &[]),
    Site::new("aider", "aider", &[]),
    Site::new("open-webui", "Open WebUI", &[]),
    Site::new("librechat", "LibreChat", &[]),
    Site::new("lm-studio", "LM Studio", &[]),
    Site::new("cline", "Cline", &[]),
    Site::new("roo-code", "Roo Code", &[]),
    Site::new("kilo-code", "Kilo Code", &[]),
    Site::new("copilot-cli", "Copilot CLI", &[]),
    Site::new("opencode", "OpenCode", &[]),
    Site::new("continue", "Continue", &[]),
    Site::new("zed", "Zed", &[]),
    Site::new("crush", "Crush", &[]),
    Site::new("goose", "Goose", &[]),
    Site::new("antigravity", "Antigravity", &[]),
    Site::new("qwen-code", "Qwen Code", &[]),
    Site::new("pi-agent", "pi agent", &[]),
    Site::new("windsurf", "Windsurf", &[]),
    Site::new("chatbot-ui", "Chatbot UI", &[]),
    Site::new("openrouter", "OpenRouter", &[]),
    Site::new("nextchat", "NextChat", &[]),
    Site::new("cherry-studio", "Cherry Studio", &[]),
    Site::new("chatbox", "Chatbox", &[]),
    Site::new("jan", "Jan", &[]),
    Site::new("llama-cpp", "llama.cpp", &[]),
];

pub(super) fn by_id(id: &str) -> Option<&'static Site> {
    SITES.iter().find(|site| site.id == id)
}

/// What to call the assistant of a site.
pub fn label(id: &str) -> &'static str {
    by_id(id).map_or("Assistant", |site| site.label)
}

/// A chat that was never named has the site's name as its title.
pub(crate) fn drop_default_title(head: &mut crate::model::Head) {
    if !head.site.is_empty() && head.title.eq_ignore_ascii_case(label(&head.site)) {
        head.title.clear();
    }
}

/// The site that an address belongs to.
pub(crate) fn of_url(url: &str) -> Option<&'static Site> {
    SITES.iter().find(|site| site.addresses.iter().any(|known| address::matches(known, url)))
}

/// Each name of each site, with the site's id.
pub(crate) fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    SITES.iter().flat_map(|site| site.aliases.iter().chain([&site.label]).map(|name| (*name, site.id)))
}

/// The id of the site that goes by this name, in any letter case.
pub(crate) fn named(name: &str) -> Option<&'static str> {
    names().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, id)| id)
}
