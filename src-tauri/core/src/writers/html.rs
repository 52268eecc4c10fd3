//! One self-contained page.

use super::{WriteOptions, heading};
use crate::document::{self, Renderer, escape, is_web_address};
use crate::{Conversation, Message, Segment};

const PAGE_STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// The conversation as a page that holds its own pictures and style, and runs and loads nothing.
pub fn to_html(conversation: &Conversation, options: &WriteOptions) -> String {
    let title = escape(&conversation.title);
    let heading = if title.is_empty() { String::new() } else { format!("<h1 dir=\"auto\">{title}</h1>") };
    let (site, url) = (escape(&conversation.site), escape(&conversation.url));
    let address = if is_web_address(&conversation.url) { format!("<a href=\"{url}\">{url}</a>") } else { url };
    let source = [site, address].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
    let messages: String = conversation.messages.iter().map(|each| message(conversation, each, options)).collect();
    let style = document::STYLE;
    format!(
        "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>{title}</title>\n<style>\n{style}{PAGE_STYLE}</style>\n</head>\n\
         <body style=\"margin: 0; background: var(--page)\">\n<main class=\"chat-page\">\n\
         <header>{heading}<p>{source}</p></header>\n{messages}</main>\n</body>\n</html>\n"
    )
}

fn message(conversation: &Conversation, message: &Message, options: &WriteOptions) -> String {
    let details = heading::details(message, options).map(|details| format!(" <small>{}</small>", escape(&details)));
    let (role, speaker) = (message.role.as_str(), heading::speaker(conversation, message.role));
    let mut html = format!("<section class=\"{role}\">\n<h2>{speaker}{}</h2>\n", details.unwrap_or_default());
    for (segment, inner) in Renderer::new(conversation).message(message) {
        let inner = format!("<div class=\"segment\">{inner}</div>");
        html += &match segment {
            Segment::Thinking { .. } => format!("<details open><summary>Thinking</summary>{inner}</details>"),
            Segment::Code { language: Some(language), .. } => {
                format!("<div class=\"listing\"><small>{}</small>{inner}</div>", escape(&language))
            }
            _ => inner,
        };
        html.push('\n');
    }
    html + "</section>\n"
}
