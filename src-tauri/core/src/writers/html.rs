//! One self-contained page.

use super::{WriteOptions, heading};
use crate::document::{self, Renderer, direction, escape, link_target};
use crate::{Conversation, Notices};

const PAGE_STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// A page that holds its own pictures and style, and runs and loads nothing.
pub(super) fn write(chats: &[Conversation], options: &WriteOptions, notices: &mut Notices) -> String {
    let (title, style) = (escape(&heading::document_title(chats)), document::STYLE);
    let messages = chats.iter().flat_map(|chat| &chat.messages);
    let bytes_of_messages: usize = messages.map(|message| message.content.len() * 3 / 2 + 200).sum();
    let mut page = String::with_capacity(style.len() + PAGE_STYLE.len() + bytes_of_messages + 1000);
    page += &format!(
        "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>{title}</title>\n<style>\n"
    );
    page.extend([style, PAGE_STYLE, "</style>\n</head>\n"]);
    page += "<body style=\"margin: 0; background: var(--page)\">\n<main class=\"chat-page\">\n";
    if chats.len() > 1 {
        page += &contents(chats);
    }
    for (index, chat) in chats.iter().enumerate() {
        page += &header(chats, index);
        let anchor = anchor(index);
        for (number, message) in chat.messages.iter().enumerate() {
            let (role, speaker) = (message.role.as_str(), heading::speaker(chat, message.role));
            let details = heading::details(message, options).map(|it| format!(" <small>{}</small>", escape(&it)));
            page.extend(["<section class=\"", role, "\">\n<h2>", speaker, &details.unwrap_or_default(), "</h2>\n"]);
            page += "<div class=\"segment\">";
            Renderer::new(chat).push_whole(
                &mut page,
                message,
                &[&anchor, "-", itoa::Buffer::new().format(number)].concat(),
                notices,
            );
            page += "</div>\n</section>\n";
        }
    }
    page + "</main>\n</body>\n</html>\n"
}

fn anchor(index: usize) -> String {
    format!("chat-{}", index + 1)
}

fn contents(chats: &[Conversation]) -> String {
    let entry =
        |index| format!("<li><a href=\"#{}\">{}</a></li>", anchor(index), escape(&heading::title(chats, index)));
    format!("<nav><ol>{}</ol></nav>\n", (0..chats.len()).map(entry).collect::<String>())
}

fn header(chats: &[Conversation], index: usize) -> String {
    let title = heading::title(chats, index);
    let direction = if direction::is_right_to_left(&title) { "rtl" } else { "ltr" };
    let heading =
        if title.is_empty() { String::new() } else { format!("<h1 dir=\"{direction}\">{}</h1>", escape(&title)) };
    let url = &chats[index].url;
    let link = link_target(url).map(|target| format!("<a href=\"{}\">{}</a>", escape(&target), escape(url)));
    let about = heading::day_and_project(&chats[index]).unwrap_or_default();
    let mut source = vec![escape(&chats[index].site), escape(&about), link.unwrap_or_else(|| escape(url))];
    source.retain(|part| !part.is_empty());
    format!("<header id=\"{}\">{heading}<p>{}</p></header>\n", anchor(index), source.join(" · "))
}
