//! The words for who speaks, in the most used languages. All readers look a role's name up here.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::Draft;
use crate::{NoticeKind, Role, letters};

/// Who a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Voice {
    User,
    Assistant,
    System,
    Tool,
}

/// What kind of word it is, which tells how much it proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    /// It names a party to a chat: `user`, `助手`.
    Party,
    /// It is the person as a page or a note addresses them: `you`, `ich`.
    Pronoun,
    /// It names a side of an exchange, as a FAQ or a quiz does too: `question`, `ответ`.
    Side,
}

/// A row has a line for each group of scripts: English, other Latin, Cyrillic, Arabic and Indic, East Asian.
/// Words are in lower case, with commas between them.
const WORDS: &[(Voice, Sense, &str)] = &[
    (
        Voice::User,
        Sense::Party,
        "user, human, prompter,
         usuario, usuaria, humano, usuário, usuária, utilizador, utilisateur, utilisatrice, humain, benutzer, nutzer,
         nutzerin, mensch, utente, umano, gebruiker, użytkownik, człowiek, kullanıcı, kullanici, insan, pengguna,
         manusia, người dùng, användare,
         пользователь, человек, юзер, користувач, людина,
         المستخدم, مستخدم, کاربر, صارف, उपयोगकर्ता, यूज़र, ব্যবহারকারী,
         用户, 用戶, 使用者, 人类, 人類, ユーザー, ユーザ, 人間, 사용자, 유저, ผู้ใช้",
    ),
    (
        Voice::User,
        Sense::Pronoun,
        "you, me,
         yo, tú, eu, você, moi, vous, ich, du, io, ik, jij, ja, ty, sen, saya, anda, tôi, bạn,
         я, вы, ты, ви,
         أنا, أنت, من, شما, آپ, मैं, आप, আমি, আপনি,
         我, 你, 您, 私, 僕, 自分, あなた, 나, ฉัน, คุณ",
    ),
    (
        Voice::User,
        Sense::Side,
        "prompt, question, query, request, caller,
         pregunta, consulta, pergunta, requête, frage, anfrage, domanda, vraag, pytanie, soru, pertanyaan, câu hỏi, fråga,
         вопрос, запрос, промпт, питання, запитання, запит,
         سؤال, السؤال, سوال, پرسش, प्रश्न, सवाल, প্রশ্ন,
         问, 問, 问题, 問題, 提问, 提問, 提示词, 質問, プロンプト, 질문, 프롬프트, คำถาม",
    ),
    (
        Voice::Assistant,
        Sense::Party,
        "assistant, ai, bot, chatbot, model, agent, llm, gpt, chatgpt, bard, bing,
         ia, ki, asistente, assistente, assistent, asystent, asistan, asisten, agente, modelo, modèle, modell, modello,
         yapay zeka, trợ lý,
         ассистент, помощник, ии, бот, модель, нейросеть, агент, асистент, помічник, ші,
         المساعد, مساعد, الذكاء الاصطناعي, دستیار, هوش مصنوعی, معاون, सहायक, एआई, সহকারী,
         助手, 助理, 模型, 机器人, 機器人, 智能体, アシスタント, モデル, エージェント, 어시스턴트, 챗봇, 모델, 에이전트, ผู้ช่วย",
    ),
    (
        Voice::Assistant,
        Sense::Side,
        "response, answer, reply, completion,
         respuesta, resposta, réponse, antwort, risposta, antwoord, odpowiedź, cevap, yanıt, jawaban, trả lời,
         câu trả lời, svar,
         ответ, відповідь,
         جواب, الجواب, إجابة, الإجابة, پاسخ, उत्तर, जवाब, উত্তর,
         答, 回答, 回复, 回覆, 答案, 応答, 返答, 답변, 응답, คำตอบ",
    ),
    (Voice::System, Sense::Party, "system, developer, system prompt, sistema, système, система, 系统, 系統, システム, 시스템"),
    (
        Voice::Tool,
        Sense::Party,
        "tool, tool call, tool response, tool result, function, function call, function response, observation,
         ipython, plugin",
    ),
];

static MEANINGS: LazyLock<HashMap<Cow<'_, str>, (Voice, Sense)>> = LazyLock::new(|| {
    let mut meanings = HashMap::default();
    for &(voice, sense, words) in WORDS.iter() {
        for word in words.split(',').map(str::trim) {
            meanings.insert(word.into(), (voice, sense));
            meanings.extend(without_accents(word).map(|bare| (bare.into(), (voice, sense))));
        }
    }
    meanings
});

/// Programmers leave out accents, as in `reponse`. A short word would then be some other word.
fn without_accents(word: &str) -> Option<String> {
    const SHORTEST: usize = 5;
    if word.is_ascii() || !word.starts_with(|c: char| c.is_ascii()) {
        return None;
    }
    let mut bare = String::new();
    word.chars().for_each(|c| letters::push_folded(c, &mut bare));
    (bare.len() >= SHORTEST).then_some(bare)
}

impl Voice {
    pub fn role(self) -> Option<Role> {
        match self {
            Self::User => Some(Role::User),
            Self::Assistant => Some(Role::Assistant),
            Self::System | Self::Tool => None,
        }
    }
}

/// What a whole name means, in any letter case and with `_` or `-` for a space: `Usuario`, `TOOL_CALL`.
pub(crate) fn meaning(name: &str) -> Option<(Voice, Sense)> {
    let name = name.trim();
    let is_as_listed = || name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
    let respelt = || if is_as_listed() { None } else { MEANINGS.get(&*name.to_lowercase().replace(['_', '-'], " ")) };
    MEANINGS.get(name).or_else(respelt).copied()
}

/// The same for a key that has been reduced to its letters, as `Câu hỏi` is to `câuhỏi`.
pub(crate) fn meaning_of_letters(letters: &str) -> Option<(Voice, Sense)> {
    static BY_LETTERS: LazyLock<HashMap<String, (Voice, Sense)>> = LazyLock::new(|| {
        MEANINGS.iter().map(|(word, meaning)| (word.matches(char::is_alphanumeric).collect(), *meaning)).collect()
    });
    BY_LETTERS.get(letters).copied()
}

/// Who a whole name stands for, whatever kind of word it is.
pub(crate) fn voice(name: &str) -> Option<Voice> {
    meaning(name).map(|(voice, _)| voice)
}

impl Draft {
    /// The speaker that a role's name stands for. A message of any other role is counted.
    pub fn speaker(&mut self, name: &str) -> Option<Role> {
        let role = voice(name).and_then(Voice::role);
        if role.is_none() {
            self.other_role(name);
        }
        role
    }

    /// Counts a message that is left out because its role is not one of the format's two speakers.
    pub fn other_role(&mut self, name: &str) {
        match voice(name) {
            Some(Voice::System) => self.note(NoticeKind::SystemMessages),
            Some(Voice::Tool) => self.note(NoticeKind::ToolMessages),
            _ => self.notices.add_named(NoticeKind::UnknownRole, name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_however_it_is_spelt() {
        assert_eq!(meaning(" Пользователь "), Some((Voice::User, Sense::Party)));
        assert_eq!(meaning("RÉPONSE"), Some((Voice::Assistant, Sense::Side)));
        assert_eq!(voice("Function_Call"), Some(Voice::Tool));
        assert_eq!(voice("narrator"), None);
    }

    #[test]
    fn no_word_has_two_meanings() {
        for &(voice, sense, words) in WORDS.iter() {
            words.split(',').for_each(|word| assert_eq!(meaning(word), Some((voice, sense)), "{word}"));
        }
    }
}
