//! Tells a chat's address from the other addresses of its host.

use crate::markdown;

/// Whether `url` is one of the addresses that `pattern` stands for. A pattern is a host. Where the host serves more
/// than chats, the start of a path or one parameter follows: `github.com/copilot`, `google.com/search?udm=50`.
pub(super) fn matches(pattern: &str, url: &str) -> bool {
    let (wanted, address) = (Parts::of(pattern), Parts::of(url.split_once("://").map_or("", |(_, rest)| rest)));
    let is_on_host = markdown::host(url).is_some_and(|host| host.eq_ignore_ascii_case(wanted.host));
    let is_on_path =
        address.path.strip_prefix(wanted.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let has_parameter = wanted.query.is_empty() || address.query.split('&').any(|parameter| parameter == wanted.query);
    is_on_host && is_on_path && has_parameter
}

struct Parts<'a> {
    host: &'a str,
    /// With its first slash.
    path: &'a str,
    query: &'a str,
}

impl<'a> Parts<'a> {
    fn of(address: &'a str) -> Self {
        let address = address.split_once('#').map_or(address, |(before, _)| before);
        let (address, query) = address.split_once('?').unwrap_or((address, ""));
        let (host, path) = address.split_at(address.find('/').unwrap_or(address.len()));
        Self { host, path, query }
    }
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
