//! What Claude put inside a reply's text: the tags of 2024, and placeholders for tool calls.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::Regex;

use crate::markdown::fences::Fence;
use crate::pattern::pattern;

/// An artifact's body is raw and may hold half a fence, so no Markdown parser can tell where the code around it is.
static TOKEN: LazyLock<Regex> = pattern!(
    r#"(?xmR) (?<placeholder> ```\s* (?: This\ block\ is\ not\ supported\ on\ your | Viewing\ artifacts\ created\ via ) [^`\n]* \s*``` )
        | ^ [\ \t>]* (?<fence> [-*+.)0-9\ ]* (?: `{3,} | ~{3,} ) [^`\r\n]* ) $
        | `[^`\n]+`
        | (?<thinking> <antThinking> )
        | <antArtifact (?<attributes> \s (?: "[^"\n]*" | [^<>] )* ) >"#
);

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    Thinking(&'a str),
    Artifact { attributes: &'a str, body: &'a str },
    Placeholder,
}

/// Cuts a reply at the tags outside code. One that is never closed runs to the end.
pub(super) fn split(text: &str) -> Vec<Piece<'_>> {
    static SIGNS: LazyLock<[Finder<'_>; 3]> =
        LazyLock::new(|| ["<ant", "This block is not", "Viewing artifacts"].map(Finder::new));
    if SIGNS.iter().all(|sign| sign.find(text.as_bytes()).is_none()) {
        return vec![Piece::Text(text)];
    }
    let mut pieces = Vec::new();
    let mut open_fence = None;
    let (mut copied, mut at) = (0, 0);
    while let Some(token) = TOKEN.captures_at(text, at) {
        at = token.get_match().end();
        let group = |name| token.name(name).map(|group| group.as_str());
        let mut body_until = |closer: &str| {
            let body = text[at..].split(closer).next().unwrap_or("");
            at = text.len().min(at + body.len() + closer.len());
            body
        };
        let piece = match (open_fence, group("fence").and_then(Fence::parse), group("attributes")) {
            (None, Some(opener), _) => {
                open_fence = Some(opener);
                continue;
            }
            (Some(opener), Some(fence), _) if fence.closes(&opener) => {
                open_fence = None;
                continue;
            }
            (None, _, Some(attributes)) => Piece::Artifact { attributes, body: body_until("</antArtifact>") },
            (None, ..) if group("thinking").is_some() => Piece::Thinking(body_until("</antThinking>")),
            (None, ..) if group("placeholder").is_some() => Piece::Placeholder,
            _ => continue,
        };
        pieces.extend([Piece::Text(&text[copied..token.get_match().start()]), piece]);
        copied = at;
    }
    pieces.push(Piece::Text(&text[copied..]));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_in_code_are_text() {
        for text in
            ["````\n```\n<antThinking>a</antThinking>\n````", "Use `<antThinking>` tags.", "- ~~~\n  <antArtifact a>"]
        {
            assert_eq!(split(text), [Piece::Text(text)]);
        }
    }

    #[test]
    fn half_a_fence_in_an_artifact_hides_no_later_tag() {
        let pieces = split("```\nx\n```\n<antArtifact title=\"a > b\">\n```\n</antArtifact>B<antThinking>cut");
        let artifact = Piece::Artifact { attributes: " title=\"a > b\"", body: "\n```\n" };
        assert_eq!(pieces[1..4], [artifact, Piece::Text("B"), Piece::Thinking("cut")]);
    }
}
