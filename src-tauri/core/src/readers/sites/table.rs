//! The services that a conversation's `site` can name.

use super::address;

pub(crate) struct Site {
    pub id: &'static str,
    /// The assistant's heading in AI Chat Clipper's files.
    pub label: &'static str,
    /// Where its chats are, in the form of [`address::matches`].
    addresses: &'static [&'static str],
}

const fn site(id: &'static str, label: &'static str, addresses: &'static [&'static str]) -> Site {
    Site { id, label, addresses }
}

/// AI Chat Clipper's 32 sites, then the programs that only Chatsift reads.
pub(crate) const SITES: &[Site] = &[
    site("chatgpt", "ChatGPT", &["chatgpt.com", "chat.openai.com"]),
    site("claude", "Claude", &["claude.ai"]),
    site("google-gemini", "Google Gemini", &["gemini.google.com"]),
    site("copilot", "Copilot", &["copilot.microsoft.com"]),
    site("copilot-m365", "M365 Copilot", &["m365.cloud.microsoft"]),
    site("github-copilot", "GitHub Copilot", &["github.com/copilot"]),
    site("deepseek", "DeepSeek", &["chat.deepseek.com"]),
    site("grok", "Grok", &["grok.com", "x.com/i/grok"]),
    site("grok-x", "Grok on X", &[]),
    site("perplexity", "Perplexity", &["perplexity.ai"]),
    site("google-aistudio", "Google AI Studio", &["aistudio.google.com"]),
    site("google-notebooklm", "Google Gemini Notebook", &["notebooklm.google.com"]),
    site("google-aisearch", "Google Search AI Mode", &["google.com/search?udm=50", "google.com/aimode"]),
    site("google-search", "Google Search", &["google.com/search"]),
    site("duckduckgo", "DuckDuckGo AI Chat", &["duck.ai", "duckduckgo.com/chat", "duckduckgo.com?ia=chat"]),
    site("mistral", "Mistral", &["chat.mistral.ai"]),
    site("kimi", "Kimi", &["kimi.ai", "kimi.com", "kimi.moonshot.cn"]),
    site("pi", "Pi", &["pi.ai"]),
    site("poe", "Poe", &["poe.com"]),
    site("meta-ai", "Meta AI", &["meta.ai"]),
    site("yuanbao", "Yuanbao", &["yuanbao.tencent.com"]),
    site("huggingchat", "HuggingChat", &["huggingface.co/chat", "hf.co/chat"]),
    site("groq", "Groq", &["chat.groq.com"]),
    site("minimax", "MiniMax", &["agent.minimax.io"]),
    site("qwen", "Qwen", &["chat.qwen.ai"]),
    site("reve", "Reve", &["app.reve.com"]),
    site("lobehub", "LobeHub", &["app.lobehub.com"]),
    site("merlin", "Merlin", &["getmerlin.in"]),
    site("z-ai", "Z.ai", &["chat.z.ai"]),
    site("dola", "Dola", &["dola.com"]),
    site("chatglm", "ChatGLM", &["chatglm.cn"]),
    site("arena", "Arena", &["arena.ai", "lmarena.ai"]),
    site("claude-code", "Claude Code", &[]),
    site("codex", "Codex", &[]),
    site("gemini-cli", "Gemini CLI", &[]),
    site("cursor", "Cursor", &[]),
    site("aider", "aider", &[]),
    site("open-webui", "Open WebUI", &[]),
    site("librechat", "LibreChat", &[]),
    site("lm-studio", "LM Studio", &[]),
    site("cline", "Cline", &[]),
    site("roo-code", "Roo Code", &[]),
    site("kilo-code", "Kilo Code", &[]),
    site("copilot-cli", "Copilot CLI", &[]),
    site("opencode", "OpenCode", &[]),
    site("continue", "Continue", &[]),
    site("zed", "Zed", &[]),
    site("crush", "Crush", &[]),
    site("goose", "Goose", &[]),
    site("antigravity", "Antigravity", &[]),
    site("qwen-code", "Qwen Code", &[]),
    site("pi-agent", "pi agent", &[]),
    site("windsurf", "Windsurf", &[]),
    site("chatbot-ui", "Chatbot UI", &[]),
    site("openrouter", "OpenRouter", &[]),
    site("nextchat", "NextChat", &[]),
    site("cherry-studio", "Cherry Studio", &[]),
    site("chatbox", "Chatbox", &[]),
    site("jan", "Jan", &[]),
    site("llama-cpp", "llama.cpp", &[]),
];

/// What to call the assistant of a site.
pub(crate) fn label(id: &str) -> &'static str {
    SITES.iter().find(|site| site.id == id).map_or("Assistant", |site| site.label)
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
