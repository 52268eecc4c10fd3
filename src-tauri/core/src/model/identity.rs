//! What a chat is called: its id for commands, and its name for people.

use super::{MarkdownWriter, Part, Role, Tools, Tree, record};
use crate::markdown;

/// The prefix of an id that is not the source's. Ten hexadecimal digits follow.
const DERIVED: &str = "chat-";
const DERIVED_DIGITS: usize = 10;
/// A start of an id stands for the whole from this length on.
const SHORTEST_ID_START: usize = 6;

const NAME_BYTES: usize = 60;
const EXCERPT_BYTES: usize = 160;

/// The folders under which sites give each chat an address, as in `/c/ID` or `/a/chat/s/ID`.
const CHAT_FOLDERS: [&str; 10] =
    ["c", "s", "chat", "chats", "share", "app", "search", "conversation", "prompts", "thread"];
/// Under these, an address names an assistant or an account, in which there are many chats.
const SHARED_FOLDERS: [&str; 11] =
    ["g", "u", "gem", "gems", "project", "notebook", "assistant", "assistants", "bot", "model", "models"];

pub(crate) fn derived_id(digest: &str) -> String {
    format!("{DERIVED}{}", &digest[..DERIVED_DIGITS])
}

/// Whether `given` is long enough to stand for an id that starts with it.
pub(crate) fn may_abbreviate_id(given: &str) -> bool {
    given.chars().count() >= SHORTEST_ID_START
}

pub(crate) fn is_derived_id(id: &str) -> bool {
    let digits = id.strip_prefix(DERIVED).unwrap_or("");
    digits.len() == DERIVED_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Tree {
    /// What commands print and take for it: the source's id, or else one such as `chat-3f9a01c2be`, which is derived
    /// from the chat. In a library it never changes.
    pub fn id(&self) -> String {
        self.lasting_id.clone().or_else(|| self.head.id.clone()).unwrap_or_else(|| self.derived_id())
    }

    /// Keeps the id as it is now, whatever becomes of the messages.
    pub(crate) fn fix_id(&mut self) {
        if self.head.id.is_none() {
            self.lasting_id = Some(self.id());
        }
    }

    pub(crate) fn derived_id(&self) -> String {
        derived_id(&self.fingerprint())
    }

    /// Its title, or its first words if it has none.
    pub fn name(&self) -> String {
        if self.head.title.contains(char::is_alphanumeric) { self.head.title.clone() } else { self.first_words() }
    }

    /// The start of the first line of prose, or else of the first line that has any words.
    pub(crate) fn first_words(&self) -> String {
        let opening: Vec<_> = self.shown_turns(self.current, Tools::Counted).take(2).collect();
        let parts = || opening.iter().flat_map(|turn| turn.parts()).filter(|part| !part.is_tool());
        let texts = parts().filter_map(|part| if let Part::Text(text) = part { Some(text) } else { None });
        let pieces = texts.flat_map(|text| markdown::segments::split(text, true));
        let prose = pieces
            .filter_map(|piece| if let crate::Segment::Text { text } = piece.segment { Some(text) } else { None });
        let mut lines = prose.chain(parts().flat_map(Part::texts)).flat_map(str::lines);
        let has_words =
            |line: &&str| line.contains(char::is_alphanumeric) && !line.starts_with("*[") && !line.starts_with("```");
        let words = excerpt(&lines.find(has_words).unwrap_or(&self.head.title).replace('`', ""));
        let cut = &words[..words.floor_char_boundary(NAME_BYTES)];
        match cut.rsplit_once(' ') {
            Some((whole_words, _)) if cut.len() < words.len() => whole_words.to_owned(),
            _ => cut.to_owned(),
        }
    }

    /// Digests of what the source calls it: its site with its id, and its site with the id in its address. An id
    /// without a site does not count, since data sets number their rows alike. Databases store these, so their spelling
    /// must not change.
    pub(crate) fn source_names(&self) -> Vec<String> {
        let head = &self.head;
        // Names were stored when the chats of these forks still counted as those of their originals.
        let site = match &*head.site {
            "" => None,
            "openclaw" => Some("pi-agent"),
            "iflow" => Some("claude-code"),
            site => Some(site),
        };
        let by_id = site.zip(head.id.as_deref());
        let by_address = site.or(markdown::host(&head.url)).zip(chat_in_address(&head.url));
        let mut names: Vec<_> = by_id.into_iter().chain(by_address).collect();
        names.dedup();
        names.into_iter().map(|(site, id)| record::digest([&*[site, id].join(" ")])).collect()
    }

    /// A digest of its first source name, or else of its time, title and opening exchange, or else of all its words.
    /// Databases and refreshed folders store it, so its spelling must not change.
    pub(crate) fn fingerprint(&self) -> String {
        if let Some(name) = self.source_names().into_iter().next() {
            return name;
        }
        let head = &self.head;
        let mut writer = MarkdownWriter::default();
        let turns = self.shown_turns(self.current, Tools::Counted);
        let Some(began) = head.created_at.map(record::time) else {
            let messages: Vec<_> = turns.map(|turn| writer.message(&turn, Tools::Counted)).collect();
            let fields = messages.iter().flat_map(|message| [message.role.as_str(), &message.content]);
            return record::digest([&*head.site, head.id.as_deref().unwrap_or("")].into_iter().chain(fields));
        };
        let mut prompts = 0;
        let opening = turns.take(2).take_while(|turn| {
            prompts += usize::from(turn.role == Role::User);
            prompts < 2
        });
        let opening: Vec<_> = opening.map(|turn| writer.message(&turn, Tools::Counted).content).collect();
        let fields = [&began, &head.site, &head.title].into_iter().chain(&opening);
        record::digest([&*record::digest(fields.map(String::as_str))])
    }
}

/// The start of some Markdown, on one line and without its most common marks.
pub fn excerpt(text: &str) -> String {
    let text = text.trim_start_matches(['>', '*', '#', ' ']);
    markdown::one_line(&text[..text.floor_char_boundary(EXCERPT_BYTES)].replace("**", ""))
}

/// The part of an address that names one chat. A start page, a bot's page and a guest's page are the address of many
/// chats. Those are named by words, where a chat's own address has a code.
fn chat_in_address(url: &str) -> Option<&str> {
    let below_host = url.split_once("://")?.1.split('#').next()?.split_once('/')?.1;
    let (path, query) = below_host.split_once('?').unwrap_or((below_host, ""));
    let mut segments = path.trim_end_matches('/').rsplit('/');
    let (last, folder) = (segments.next()?, segments.next().unwrap_or(""));
    let is_own = if CHAT_FOLDERS.contains(&folder) {
        !is_plain_name(last)
    } else {
        !SHARED_FOLDERS.contains(&folder) && has_code(last)
    };
    if is_own {
        return Some(last);
    }
    let mut parameters = query.split('&').filter_map(|parameter| parameter.split_once('='));
    let (_, id) = parameters.find(|(name, _)| ["conversation", "id", "chat", "chatId"].contains(name))?;
    Some(id).filter(|id| !is_plain_name(id))
}

/// Such as `guest` or `new_chat`.
fn is_plain_name(text: &str) -> bool {
    text.len() < 16 && text.bytes().all(|byte| byte.is_ascii_lowercase() || b"_-".contains(&byte))
}

/// Whether it has a run such as `67a1b2c3`, or a number that is longer than a date. `Claude-3.5-Sonnet` has none.
fn has_code(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| {
        let is_digit: Vec<_> = run.bytes().map(|byte| byte.is_ascii_digit()).collect();
        let changes = is_digit.windows(2).filter(|pair| pair[0] != pair[1]).count();
        (run.len() >= 8 && changes >= 3) || (run.len() >= 12 && run.bytes().all(|byte| byte.is_ascii_hexdigit()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_address_of_one_chat_names_it() {
        let chats = [
            "https://chatgpt.com/c/a1?model=o3",
            "https://chat.openai.com/g/g-x/c/a1/",
            "https://x.com/i/grok?conversation=a1",
        ];
        assert_eq!(chats.map(chat_in_address), [Some("a1"); 3]);
        assert!(chat_in_address("https://chat.example.org/67a1b2c3-0000-4000-8000-00000000000a").is_some());
        let shared = [
            "https://chatgpt.com/?model=gpt-4o-2024",
            "https://claude.ai/new",
            "https://gemini.google.com/u/1/app",
            "https://aistudio.google.com/prompts/new_chat",
            "https://chatgpt.com/g/g-67a1b2c3-tutor",
            "https://poe.com/Claude-3.5-Sonnet",
            "https://poe.com/claude-3-opus-20240229",
            "https://chat.qwen.ai/c/guest",
        ];
        assert_eq!(shared.map(chat_in_address), [None; 8]);
    }
}
