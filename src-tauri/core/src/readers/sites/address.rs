//! Tells a chat's address from the other addresses of its host.

use url::Url;

/// Whether `address` is one of those that `pattern` stands for. A pattern is a host. Where the host serves more than
/// chats, the start of a path or one parameter follows: `github.com/copilot`, `google.com/search?udm=50`.
pub(super) fn matches(pattern: &str, address: &Url) -> bool {
    let host = address.host_str().unwrap_or("").trim_start_matches("www.");
    if host.is_empty() {
        return false;
    }
    let Some(rest) = pattern.strip_prefix(host) else { return false };
    let (path, parameter) = rest.split_once('?').unwrap_or((rest, ""));
    let has_parameter = parameter.is_empty() || address.query().unwrap_or("").split('&').any(|own| own == parameter);
    is_whole(path) && address.path().strip_prefix(path).is_some_and(is_whole) && has_parameter
}

/// Whether what stood before `rest` was a whole host or a whole part of a path.
fn is_whole(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with('/')
}

#[cfg(test)]
mod tests {
    use crate::readers::sites::of_url;

    #[test]
    fn a_host_that_serves_more_than_chats_needs_the_path_of_one() {
        for (url, site) in [
            ("https://github.com/copilot/c/1", Some("github-copilot")),
            ("https://github.com/copilot-tools/readme", None),
            ("https://github.com/ann/shop?next=/copilot", None),
            ("https://x.com/i/grok?conversation=1", Some("grok")),
            ("https://x.com/ann/status/1", None),
            ("https://huggingface.co/chat/conversation/1", Some("huggingchat")),
            ("https://huggingface.co/datasets", None),
            ("https://www.google.com/search?q=peas&udm=50#top", Some("google-aisearch")),
            ("https://www.google.com/search?q=peas&udm=500", Some("google-search")),
            ("https://www.google.com/maps", None),
            ("https://duckduckgo.com/?q=peas&ia=chat", Some("duckduckgo")),
            ("https://duckduckgo.com/?q=peas", None),
            ("https://ChatGPT.com", Some("chatgpt")),
            ("https://chatgpt.com.example.org/c/1", None),
        ] {
            assert_eq!(of_url(url).map(|site| site.id), site, "{url}");
        }
    }
}
