//! The names that people give the parts of a chat. All are in their [`plain`] form.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::Role;
use crate::readers::kit::roles::{self, Sense, Voice};

/// Keys that always say who spoke.
pub(super) const SPEAKER: [&str; 22] = [
    "role", "sender", "speaker", "author", "from", "who", "sendertype", "senderrole", "sendername", "authorrole",
    "characterid", "rol", "autor", "remitente", "remetente", "absender", "pengirim", "роль", "角色", "发送者", "役割",
    "역할",
];
/// Keys that say so only if their value is a role's name.
pub(super) const MAYBE_SPEAKER: [&str; 15] = [
    "type", "messagetype", "msgtype", "usertype", "eventtype", "event", "kind", "actor", "participant", "source",
    "origin", "side", "name", "user", "username",
];
pub(super) const TEXT: [&str; 28] = [
    "contentparts", "content", "text", "message", "parts", "fragments", "blocks", "messagecontent", "messagetext",
    "msg", "body", "utterance", "value", "contents", "mensaje", "texto", "contenido", "mensagem", "conteudo",
    "contenu", "nachricht", "pesan", "сообщение", "текст", "内容", "消息", "メッセージ", "메시지",
];
pub(super) const TIME: [&str; 14] = [
    "timestamp", "createdat", "created", "createtime", "datetime", "sentat", "insertedat", "ts", "time", "date",
    "timestamputc", "starttime", "startedat", "updatedat",
];
pub(super) const MODEL: [&str; 5] = ["model", "modelid", "modelname", "frommodel", "modelused"];
/// What a message or a conversation calls the conversation, the narrowest first.
pub(super) const CHAT_ID: [&str; 11] = [
    "conversationid", "convid", "topicid", "threadid", "dialogid", "dialogueid", "sessionid", "chatid", "conversation",
    "session", "thread",
];
pub(super) const TITLE: [&str; 8] = [
    "title", "conversationtitle", "chattitle", "sessiontitle", "conversationname", "chatname", "sessionname",
    "threadname",
];

/// A key or a file's name that holds one of these speaks of chats.
const CHAT_WORDS: [&str; 11] = [
    "chat", "conv", "message", "history", "dialog", "session", "turns", "exchange", "interaction", "transcript",
    "memory",
];
/// What stands under such a name may look like a chat, and is nobody's.
const OTHER_WORDS: [&str; 12] = [
    "faq", "quiz", "trivia", "flashcard", "frequentlyasked", "settings", "config", "preset", "template", "fewshot",
    "intents", "knowledgebase",
];

/// Assistants by their own names, as in `gemini_response` and `Claude:`. Patterns take this as their alternatives.
pub(super) const ASSISTANTS: &str =
    "gemini|claude|copilot|deepseek|grok|groq|llama|ollama|mistral|openai|qwen|perplexity";
const PROMPT_WORDS: [&str; 6] = ["question", "prompt", "query", "input", "request", "instruction"];
const ANSWER_WORDS: [&str; 5] = ["response", "answer", "reply", "output", "completion"];
const TEXT_WORDS: [&str; 6] = ["message", "msg", "text", "content", "said", "utterance"];

/// Lower case, with letters and digits only: `User_Input`, `userInput` and `USER INPUT` are `userinput`.
pub(super) fn plain(key: &str) -> Cow<'_, str> {
    if key.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return key.into();
    }
    if key.is_ascii() {
        let mut plain = String::with_capacity(key.len());
        plain.extend(key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| char::from(byte.to_ascii_lowercase())));
        return plain.into();
    }
    let mut plain = key.to_lowercase();
    plain.retain(char::is_alphanumeric);
    plain.into()
}

pub(super) fn speaks_of_chats(name: &str) -> bool {
    CHAT_WORDS.iter().any(|word| name.contains(word))
}

pub(super) fn speaks_of_other_things(name: &str) -> bool {
    OTHER_WORDS.iter().any(|word| name.contains(word))
}

/// How a key names one side of an exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    /// `user_input`, `bot_response`
    PartysText,
    /// `question`, `answer_text`
    Side,
    /// `user`, `bot`
    Party,
    /// `input`, `output`, `final_answer`
    Vague,
}

/// Whose text stands under a key.
pub(super) fn side(name: &str) -> Option<(Role, Naming)> {
    const MOST_REMEMBERED: usize = 256;
    thread_local! {
        /// Each item of a list has the same few keys.
        static KNOWN: RefCell<HashMap<String, Option<(Role, Naming)>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        known.get(name).copied().unwrap_or_else(|| {
            if known.len() == MOST_REMEMBERED {
                known.clear();
            }
            *known.entry(name.to_owned()).or_insert(side_by_its_words(name))
        })
    })
}

fn side_by_its_words(name: &str) -> Option<(Role, Naming)> {
    let stem = TEXT_WORDS.iter().find_map(|word| name.strip_suffix(word)).unwrap_or(name);
    match (stem, word(stem)) {
        ("" | "message" | "msg" | "q" | "input" | "request" | "past" | "raw", _) => {
            return Some((Role::User, Naming::Vague));
        }
        ("a" | "output" | "result" | "generated", _) => return Some((Role::Assistant, Naming::Vague)),
        // A table of other things has these too, with a product's or a browser's name.
        ("model" | "agent", _) if stem == name => return None,
        ("instruction", _) => return Some((Role::User, Naming::Side)),
        (_, Some((voice, Sense::Side))) => return Some((voice.role()?, Naming::Side)),
        (_, Some((voice, _))) if stem == name => return Some((voice.role()?, Naming::Party)),
        (_, Some((voice, _))) => return Some((voice.role()?, Naming::PartysText)),
        (_, None) => {}
    }
    let before = |words: &[&str]| words.iter().find_map(|word| stem.strip_suffix(word));
    let (role, qualifier) = match before(&PROMPT_WORDS) {
        Some(qualifier) => (Role::User, qualifier),
        None => (Role::Assistant, before(&ANSWER_WORDS)?),
    };
    match word(qualifier).map(|(voice, _)| voice) {
        Some(voice) if voice.role() == Some(role) => Some((role, Naming::PartysText)),
        // `system_prompt` and `user_answer` are something else.
        Some(_) => None,
        None => Some((role, Naming::Vague)),
    }
}

/// The side that a word of a key hints at, as in `respuesta_rag`, and whether all its words do, as in `mensagem_usuario`.
pub(super) fn hint(key: &str) -> Option<(Role, bool)> {
    let words: Vec<_> = key.split(['_', '-', ' ']).map(plain).collect();
    let known: Vec<_> = words.iter().filter_map(|name| word(name)).collect();
    let texts = words.iter().filter(|word| TEXT.contains(&word.as_ref())).count();
    let voice = known.first()?.0;
    let names_text = texts > 0 || known.iter().any(|(_, sense)| *sense == Sense::Side);
    (names_text && known.iter().all(|(own, _)| *own == voice))
        .then_some((voice.role()?, known.len() + texts == words.len()))
}

/// Whether a key names the person, and not only a kind of text.
pub(super) fn is_users(name: &str) -> bool {
    matches!(side(name), Some((Role::User, Naming::Party | Naming::PartysText)))
}

/// Who a value such as `Bot`, `HumanMessage` or `user_input` stands for, and whether it names a party to a chat.
pub(super) fn speaker(value: &str) -> Option<(Voice, bool)> {
    let (voice, sense) = roles::meaning(value).or_else(|| compound(&plain(value)))?;
    Some((voice, sense != Sense::Side))
}

/// Who a value stands for, if it names a party to a chat and not only a side such as `answer`.
pub(super) fn party(value: &str) -> Option<Voice> {
    speaker(value).filter(|(_, is_party)| *is_party).map(|(voice, _)| voice)
}

fn compound(name: &str) -> Option<(Voice, Sense)> {
    word(name.strip_suffix("message").unwrap_or(name)).or_else(|| match side(name)? {
        (Role::User, Naming::PartysText) => Some((Voice::User, Sense::Party)),
        (Role::Assistant, Naming::PartysText) => Some((Voice::Assistant, Sense::Party)),
        _ => None,
    })
}

fn word(name: &str) -> Option<(Voice, Sense)> {
    static NAMES: LazyLock<Vec<&str>> =
        LazyLock::new(|| ASSISTANTS.split('|').chain(["jarvis", "aiassistant"]).collect());
    roles::meaning_of_letters(name).or_else(|| NAMES.contains(&name).then_some((Voice::Assistant, Sense::Party)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_tells_whose_text_it_holds() {
        let side = |key| side(&plain(key));
        assert_eq!(side("User_Input"), Some((Role::User, Naming::PartysText)));
        assert_eq!(side("GEMINI RESPONSE"), Some((Role::Assistant, Naming::PartysText)));
        assert_eq!(side("answerText"), Some((Role::Assistant, Naming::Side)));
        assert_eq!(side("Pregunta"), Some((Role::User, Naming::Side)));
        assert_eq!(side("Câu trả lời"), Some((Role::Assistant, Naming::Side)));
        assert_eq!(side("प्रश्न"), Some((Role::User, Naming::Side)));
        assert_eq!(side("final_answer"), Some((Role::Assistant, Naming::Vague)));
        for key in ["user_agent", "user_id", "system_prompt", "user_answer", "model", "response_time"] {
            assert_eq!(side(key), None, "{key}");
        }
    }
}
