//! Which trees are copies of one conversation.

use crate::markdown;
use crate::model::{Speaker, Tools, Tree, record, view};

/// Two trees that share one of these are copies. A database stores them, so their spelling must not change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CopyKey(pub(crate) String);

/// Opens a conversation's id that is not the source's.
pub(crate) const DERIVED_ID: &str = "chat-";

/// The folders under which sites give each chat an address, as in `/c/ID` or `/a/chat/s/ID`.
const CHAT_FOLDERS: [&str; 10] =
    ["c", "s", "chat", "chats", "share", "app", "search", "conversation", "prompts", "thread"];
/// Under these, an address names an assistant or an account, in which there are many chats.
const SHARED_FOLDERS: [&str; 7] = ["g", "u", "gem", "gems", "project", "notebook", "assistant"];

impl Tree {
    /// Its site with its id or address. Without those, its time, site, title and opening exchange together. Data sets
    /// number their rows alike, so an id without a site is no key, and neither is an opening without a time.
    pub fn copy_keys(&self) -> Vec<CopyKey> {
        let head = &self.head;
        let site = Some(&*head.site).filter(|site| !site.is_empty());
        let by_id = site.zip(head.id.as_deref());
        let by_address = site.or(markdown::host(&head.url)).zip(chat_in_address(&head.url));
        let mut keys: Vec<_> =
            by_id.into_iter().chain(by_address).map(|(site, id)| CopyKey(format!("{site} {id}"))).collect();
        keys.dedup();
        if let Some(began) = head.created_at.filter(|_| keys.is_empty()) {
            let path = self.path(self.current);
            let prompts = path.iter().enumerate().filter(|(_, node)| self.nodes[**node].speaker == Speaker::User);
            let opening_ends = prompts.map(|(place, _)| place).nth(1).unwrap_or(path.len());
            let opening: Vec<_> = path[..opening_ends].iter().map(|index| &self.nodes[*index]).collect();
            let (messages, _) = view::write(&opening, Tools::Counted);
            let began = record::time(began);
            let fields =
                [&began, &head.site, &head.title].into_iter().chain(messages.iter().take(2).map(|it| &it.content));
            keys.push(CopyKey(record::digest(fields.map(String::as_str))));
        }
        keys
    }

    /// What commands print and take for it: the source's id, else one that is derived from what tells its copies, or
    /// from its words.
    pub fn chat_id(&self) -> String {
        self.head.id.clone().filter(|_| !self.head.site.is_empty()).unwrap_or_else(|| {
            let digest =
                self.copy_keys().first().map_or_else(|| self.content_digest(), |key| record::digest([&*key.0]));
            format!("{DERIVED_ID}{}", &digest[..10])
        })
    }

    /// Equal for two trees that have the same on screen.
    pub(crate) fn content_digest(&self) -> String {
        let messages = self.view(self.current, Tools::Counted).messages;
        let fields = messages.iter().flat_map(|message| [message.role.as_str(), &message.content]);
        record::digest([&*self.head.site, self.head.id.as_deref().unwrap_or("")].into_iter().chain(fields))
    }
}

/// The part of an address that names one chat, which on most sites is its id. A start page, such as
/// `https://claude.ai/new`, is the address of every chat that was not saved there yet, and names none.
fn chat_in_address(url: &str) -> Option<&str> {
    let below_host = url.split_once("://")?.1.split('#').next()?.split_once('/')?.1;
    let (path, query) = below_host.split_once('?').unwrap_or((below_host, ""));
    let looks_like_id = |text: &str| text.len() >= 8 && text.bytes().filter(u8::is_ascii_digit).count() >= 2;
    let mut segments = path.trim_end_matches('/').rsplit('/');
    let (last, folder) = (segments.next()?, segments.next().unwrap_or(""));
    let is_in_chat_folder = CHAT_FOLDERS.contains(&folder) && !last.starts_with("new");
    if is_in_chat_folder || (looks_like_id(last) && !SHARED_FOLDERS.contains(&folder)) {
        return Some(last);
    }
    let mut parameters = query.split('&').filter_map(|parameter| parameter.split_once('='));
    parameters
        .find(|(name, _)| ["conversation", "id", "chat", "chatId"].contains(name))
        .map(|(_, id)| id)
        .filter(|id| !id.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_address_of_one_chat_is_a_key() {
        let chats = [
            "https://chatgpt.com/c/a1?model=o3",
            "https://chat.openai.com/g/g-x/c/a1/",
            "https://x.com/i/grok?conversation=a1",
        ];
        assert_eq!(chats.map(chat_in_address), [Some("a1"); 3]);
        let starts = [
            "https://chatgpt.com/?model=gpt-4o-2024",
            "https://claude.ai/new",
            "https://gemini.google.com/u/1/app",
            "https://aistudio.google.com/prompts/new_chat",
            "https://chatgpt.com/g/g-67a1b2c3-tutor",
        ];
        assert_eq!(starts.map(chat_in_address), [None; 5]);
    }
}
