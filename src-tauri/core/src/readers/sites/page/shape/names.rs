//! What the names that a page gives an element say about it: its tag, classes, id, label and `data-` values.

use std::collections::HashSet;
use std::sync::LazyLock;

use dom_query::NodeRef;

use crate::readers::kit::roles::{self, Sense, Voice};
use crate::readers::sites::SITES;

const LONGEST_NAME: usize = 80;

/// Beside a role's word, these make it the name of a message: `user-message`, `turn_ai`.
const CHAT_WORDS: &[&str] = &["message", "msg", "turn", "bubble", "chat", "speaker", "utterance"];
/// So do these, though other pages have them too: `user-text`, `bot-row`.
const BOX_WORDS: &[&str] =
    &["text", "content", "row", "entry", "block", "container", "wrapper", "section", "box", "role", "from", "is"];
/// These make it the name of something beside a message: `user-message-avatar`.
const BESIDE_WORDS: &[&str] = &[
    "action", "actions", "author", "avatar", "badge", "btn", "button", "buttons", "controls", "count", "date",
    "footer", "head", "header", "icon", "index", "info", "label", "meta", "metadata", "name", "number", "sender",
    "time", "timestamp", "toolbar",
];
const REASONING_WORDS: &[&str] = &["think", "thinking", "thought", "thoughts", "reasoning"];

/// One name as its words: `Message_botBubble` is `message`, `bot`, `bubble`.
struct Name(Vec<String>);

impl Name {
    /// A word is small letters, perhaps after one capital, or else all capitals.
    fn of(mut rest: &str) -> Self {
        let mut words = Vec::new();
        while let Some(start) = rest.bytes().position(|byte| byte.is_ascii_alphabetic()) {
            rest = &rest[start..];
            let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
            let small =
                if capitals > 1 { 0 } else { rest.bytes().skip(capitals).take_while(u8::is_ascii_lowercase).count() };
            words.push(rest[..capitals + small].to_ascii_lowercase());
            rest = &rest[capitals + small..];
        }
        Self(words)
    }

    fn has_any(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    /// Who the name is of. Where two words differ, as in `user-response` or `ai-chat-user`, the user's counts first.
    fn meaning(&self) -> Option<(Voice, Sense)> {
        let meanings: Vec<_> = self.0.iter().filter_map(|word| meaning(word)).collect();
        let is_of_message =
            meanings.len() == self.0.len() || self.has_any(CHAT_WORDS) || self.0.len() == meanings.len() + self.boxes();
        let is_of_message = is_of_message && !self.has_any(BESIDE_WORDS);
        if is_of_message { meanings.into_iter().min_by_key(|meaning| precedence(*meaning)) } else { None }
    }

    fn boxes(&self) -> usize {
        self.0.iter().filter(|word| BOX_WORDS.contains(&word.as_str())).count()
    }
}

/// All names of an element.
pub(super) struct Names(Vec<Name>);

impl Names {
    pub fn of(node: NodeRef<'_>) -> Self {
        let mut names = Vec::new();
        let Some(element) = node.element_ref() else { return Self(names) };
        let mut add = |name: &str| names.extend((name.len() <= LONGEST_NAME).then(|| Name::of(name)));
        if element.name.local.contains('-') {
            add(&element.name.local);
        }
        for attribute in &element.attrs {
            match &*attribute.name.local {
                // A utility class such as `md:me-2` or `me-2` styles the element, and does not name it.
                "class" => attribute.value.split_whitespace().filter(|class| !is_utility(class)).for_each(&mut add),
                "id" | "aria-label" => add(&attribute.value),
                key if key.starts_with("data-") && !attribute.value.contains(' ') => add(&attribute.value),
                _ => {}
            }
        }
        Self(names)
    }

    /// Whose message the element is. `<div class="avatar user">` is nobody's.
    pub fn meaning(&self) -> Option<(Voice, Sense)> {
        let is_beside = self.0.iter().any(|name| name.0.len() == 1 && name.has_any(BESIDE_WORDS));
        if is_beside {
            None
        } else {
            self.0.iter().filter_map(Name::meaning).min_by_key(|meaning| precedence(*meaning))
        }
    }

    /// Those of its words that stand for an assistant.
    pub fn words_for_assistant(self) -> impl Iterator<Item = String> {
        let words = self.0.into_iter().flat_map(|name| name.0);
        words.filter(|word| meaning(word) == Some((Voice::Assistant, Sense::Party)))
    }

    pub fn without(mut self, words: &HashSet<String>) -> Self {
        self.0.iter_mut().for_each(|name| name.0.retain(|word| !words.contains(word)));
        self
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.0.iter().any(|name| name.has_any(words))
    }

    pub fn speak_of_chat(&self) -> bool {
        self.has_any(CHAT_WORDS)
    }

    pub fn are_of_furniture(&self) -> bool {
        self.has_any(BESIDE_WORDS)
    }

    pub fn are_of_reasoning(&self) -> bool {
        self.has_any(REASONING_WORDS)
    }

    /// `tool-result` and `bash-tool`, but not `has-tool`.
    pub fn are_of_tool(&self) -> bool {
        self.0.iter().any(|name| name.has_any(&["tool"]) && !name.has_any(&["has", "with", "no", "tip"]))
    }

    /// Whether the element holds rendered Markdown.
    pub fn are_of_rendering(&self) -> bool {
        self.0.iter().any(|name| name.has_any(&["markdown", "prose"]) && !name.has_any(&["not"]))
    }
}

/// A role's word, or the name of a site's assistant.
pub(super) fn meaning(word: &str) -> Option<(Voice, Sense)> {
    static ASSISTANTS: LazyLock<HashSet<String>> =
        LazyLock::new(|| SITES.iter().flat_map(|site| site.titles).map(|name| name.to_lowercase()).collect());
    roles::meaning(word)
        .or_else(|| ASSISTANTS.contains(&word.to_lowercase()).then_some((Voice::Assistant, Sense::Party)))
}

/// A party's name goes before a side's, so `user-response` is the user's and `system-prompt` the system's.
fn precedence((voice, sense): (Voice, Sense)) -> (bool, u8) {
    let by_voice = match voice {
        Voice::Tool => 0,
        Voice::User => 1,
        Voice::System => 2,
        Voice::Assistant => 3,
    };
    (sense != Sense::Party, by_voice)
}

fn is_utility(class: &str) -> bool {
    let is_spacing = class.split_once('-').is_some_and(|(side, size)| side.len() <= 2 && size.parse::<f32>().is_ok());
    class.contains([':', '[']) || is_spacing
}
