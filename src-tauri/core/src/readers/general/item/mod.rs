//! One element of a list, taken as a message, as a question with its answer, or as neither.

mod response;
mod write;

use std::borrow::Cow;

pub(super) use self::response::Response;
pub(super) use self::write::write_response;
use super::fields::{self, Field, Fields};
use super::names::{self, Naming};
use super::prose;
use crate::Role;
use crate::readers::kit::content::Content;
use crate::readers::kit::json;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Stamp, Time};

/// Objects whose members belong to the message that holds them.
const ENVELOPES: [&str; 8] = ["message", "data", "payload", "kwargs", "metadata", "meta", "extra", "info"];
/// Where APIs and data sets keep the text, before any other usual name.
const API_TEXT: [&str; 5] = ["content", "value", "parts", "text", "refusal"];
/// Keys that are true for one side and false for the other.
const FLAGS: [(&[&str], Voice, Voice); 2] = [
    (&["isuser", "ishuman", "fromuser", "isfromuser", "isusermessage"], Voice::User, Voice::Assistant),
    (&["isbot", "isai", "isassistant", "frombot"], Voice::Assistant, Voice::User),
];

/// How much the names in an item prove that it is from a chat, the least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// Many tables have them: `input` and `output`.
    #[default]
    Vague,
    /// A list of common questions has them too: `question` and `answer`.
    Sides,
    /// They name a party: `bot_response`, `"type": "human"`.
    Party,
    /// A key that says who spoke names a party: `"sender": "bot"`.
    Speaker,
}

pub(super) struct Utterance<'a> {
    /// As the file has it. Empty where a key tells the side.
    pub speaker: Cow<'a, str>,
    pub voice: Option<Voice>,
    /// The JSON of what was said.
    pub said: Cow<'a, str>,
}

#[derive(Default)]
pub(super) struct Item<'a> {
    pub json: &'a str,
    pub fields: Fields<'a>,
    /// None, one, or prompts with their replies.
    pub turns: Vec<Utterance<'a>>,
    pub evidence: Evidence,
    /// Whether it has the names of a data set's row, which has nothing to do with the next.
    pub stands_alone: bool,
    /// Whether it has nothing but a role and a text, as most in a data set do. That spares the search for other names.
    is_bare: bool,
    /// In a list whose messages hold the next ones: its own place, and that of the one that holds it.
    pub nesting: Option<(usize, Option<usize>)>,
}

impl<'a> Utterance<'a> {
    pub fn of(voice: Voice, said: impl Into<Cow<'a, str>>) -> Self {
        Self { speaker: "".into(), voice: Some(voice), said: said.into() }
    }

    pub fn is_prose(&self) -> bool {
        prose::is_prose(&plain_text(&self.said))
    }
}

/// The words of a string, or of an API's blocks.
pub(super) fn plain_text(json: &str) -> String {
    let json = wrapped_text(json).map_or(json, |(text, _)| text);
    if !json.starts_with(['"', '[', '{']) {
        return String::new();
    }
    json::parse_quickly::<Content<'_>>(json).map(|content| content.plain().into_owned()).unwrap_or_default()
}

/// The text in an object such as `{"answer": "Yes.", "sources": []}`, and that object's members. A block of an API
/// has a `type`, or is marked as a `thought`, and is no such object.
pub(super) fn wrapped_text(json: &str) -> Option<(&str, Fields<'_>)> {
    let fields = Fields::parse(json).filter(|fields| !fields.has(&["type"]) || fields.has(&["role"]))?;
    if fields.named(&["thought"]).any(|mark| mark.json == "true") {
        return None;
    }
    if let Some(response) = Response::of(&fields) {
        return wrapped_text(response.messages.last()?);
    }
    // Under a name such as `result`, an object is only a part of some data. So is an `sql_query` among other members.
    let reply =
        best_side(&fields, Role::Assistant).filter(|(it, by)| *by != Naming::Vague || !it.json.starts_with('{'));
    let prompt = || best_side(&fields, Role::User).filter(|(_, by)| *by != Naming::Vague || fields.iter().len() <= 2);
    let by_side = || reply.or_else(prompt).map(|(field, _)| field);
    let text = fields.named(&names::TEXT).next().or_else(by_side)?.take();
    Some((text, fields))
}

impl<'a> Item<'a> {
    /// Guesses from its names what it is.
    pub fn new(json: &'a str) -> Self {
        let Some(fields) = Fields::parse(json) else {
            let (turns, evidence) = unnamed_turns(json).unwrap_or_default();
            return Self { json, turns, evidence, ..Self::default() };
        };
        let mut item = Self { json, fields: fields.unwrapped(&ENVELOPES), ..Self::default() };
        (item.turns, item.evidence) =
            [message, numbered_pairs, pair].iter().find_map(|read| read(&item.fields)).unwrap_or_default();
        if item.is_conversation() {
            return Self { json, ..Self::default() };
        }
        item.stands_alone = item.is_pair() && item.fields.has(&["instruction", "completion"]);
        item
    }

    /// A message of an API or a data set: it has a `role`, or ShareGPT's `from`, or only a `type`.
    pub fn of_api(json: &'a str) -> Self {
        let fields = Fields::parse(json).unwrap_or_default();
        let speaker = fields.text(&["role", "from"]).unwrap_or_default();
        let voice = names::speaker(&speaker).map(|(voice, _)| voice);
        let said = first_text(fields.named(&API_TEXT).chain(fields.named(&names::TEXT)));
        let is_bare = fields.iter().len() == 2 && fields.iter().all(Field::is_used);
        let mut turns = vec![Utterance { speaker, voice, said: said.into() }];
        // Home-made logs may keep the answer beside its prompt.
        if let Some(answer) = fields.named(&["response", "answer"]).find(|field| fields::string(field.json).is_some()) {
            match voice {
                Some(Voice::User) => turns.push(Utterance::of(Voice::Assistant, answer.take())),
                _ if is_empty(said) => turns[0].said = answer.take().into(),
                _ => {}
            }
        }
        // SWE-agent repeats a part of the text there.
        fields.take(&["thought"]);
        Self { json, fields, turns, is_bare, ..Self::default() }
    }

    /// The same inside a response, where it need not say that it is the assistant's.
    pub fn of_response(json: &'a str) -> Self {
        let mut item = Self::of_api(json);
        if item.turns[0].speaker.is_empty() && !item.fields.has(&["type"]) {
            item.turns[0].voice = Some(Voice::Assistant);
        }
        item
    }

    /// When and by which model it was written.
    pub fn stamp(&self) -> Stamp {
        if self.is_bare {
            return Stamp::default();
        }
        self.details().fold(stamp_in(&self.fields), |stamp, details| completed(stamp, &stamp_in(&details)))
    }

    /// The objects beside the text in which agents keep the time, the model and the tokens.
    fn details(&self) -> impl Iterator<Item = Fields<'a>> {
        let objects =
            self.fields.named(&["usage", "extra", "meta", "response"]).filter_map(|field| Fields::parse(field.json));
        objects.map(|details| details.unwrapped(&["response"]))
    }

    /// An object that holds messages may have a `prompt`, a `user` and a `bot` of its own. A real exchange may have the
    /// `history` that led to it.
    fn is_conversation(&self) -> bool {
        let is_list =
            |field: &&Field<'_>| !field.is_used() && field.lists_objects() && names::speaks_of_chats(&field.name);
        let mut lists = self.fields.iter().filter(is_list);
        lists.any(|list| list.name == "messages" || !self.turns.last().is_some_and(Utterance::is_prose))
    }

    /// Whether it describes the conversation whose messages follow: `{"type": "session", "name": "Lentils"}`.
    pub fn is_header(&self) -> bool {
        let kinds = ["session", "sessionstart", "conversation", "chat", "thread", "header", "meta", "metadata"];
        self.turns.is_empty() && self.fields.text(&["type"]).is_some_and(|kind| kinds.contains(&&*names::plain(&kind)))
    }

    pub fn has(&self, voice: Voice) -> bool {
        self.turns.iter().any(|turn| turn.voice == Some(voice))
    }

    pub fn is_pair(&self) -> bool {
        self.turns.len() > 1
    }

    /// A prompt of several words and its reply, under the names of the two parties, and nothing else.
    pub fn is_short_exchange(&self) -> bool {
        let is_all = self.fields.iter().len() == 2 && self.evidence == Evidence::Party;
        is_all && matches!(&self.turns[..], [prompt, _] if prompt.said.contains(' '))
    }

    pub fn is_dated(&self) -> bool {
        self.fields.named(&names::TIME).any(|field| field.json.contains(|c: char| c.is_ascii_digit()))
    }
}

/// `other` stands in for what the stamp lacks.
pub(super) fn completed(stamp: Stamp, other: &Stamp) -> Stamp {
    Stamp { created_at: stamp.created_at.or(other.created_at), model: stamp.model.or_else(|| other.model.clone()) }
}

fn stamp_in(fields: &Fields<'_>) -> Stamp {
    // Under these names, a number may be a duration or other data. In Portuguese, `data` is a date.
    let may_name_time = |name: &str| name.contains("time") || ["data", "fecha", "datum", "时间"].contains(&name);
    let mut dated = fields.iter().filter(|field| may_name_time(&field.name) && field.json.contains(':'));
    let time = fields.time(&names::TIME).or_else(|| dated.find_map(|field| json::parse::<Time>(field.json).ok()?.0));
    Stamp::new(time, fields.label(&names::MODEL).as_deref())
}

fn is_empty(said: &str) -> bool {
    let is_empty_list = || said.starts_with('[') && said.chars().all(|c| c.is_whitespace() || "[]\"".contains(c));
    said == "null" || said == "\"\"" || is_empty_list()
}

/// The JSON of the first that is not empty, or else of the first.
fn first_text<'f, 'a: 'f>(texts: impl Iterator<Item = &'f Field<'a>>) -> &'a str {
    let mut texts = texts.peekable();
    let first = texts.peek().copied();
    texts.find(|field| !is_empty(field.json)).or(first).map_or("null", Field::take)
}

/// `{"sender": "bot", "text": "Hi"}`. A prompt may have its answer beside it.
fn message<'a>(fields: &Fields<'a>) -> Option<(Vec<Utterance<'a>>, Evidence)> {
    let (speaker, voice, evidence) = speaker(fields)?;
    let answer = best_side(fields, Role::Assistant).filter(|(_, naming)| *naming != Naming::Vague);
    let prompt = best_side(fields, Role::User).filter(|(_, naming)| *naming != Naming::Party);
    // In `{"sender": "Ann", "message": "Hi", "reply": "Hello"}` the name only tells who asked.
    if voice != Some(Voice::Assistant) && answer.is_some() && prompt.is_some() {
        return None;
    }
    let by_side = if voice == Some(Voice::User) { prompt } else { best_side(fields, Role::Assistant) };
    let said = first_text(fields.named(&names::TEXT).chain(by_side.map(|(field, _)| field)));
    (said != "null" || evidence >= Evidence::Party)
        .then(|| (vec![Utterance { speaker, voice, said: said.into() }], evidence))
}

fn speaker<'a>(fields: &Fields<'a>) -> Option<(Cow<'a, str>, Option<Voice>, Evidence)> {
    let known = |field: &Field<'a>, party_evidence| {
        let name = field.label()?;
        let (voice, is_party) = names::speaker(&name)?;
        field.mark_used();
        Some((name, Some(voice), if is_party { party_evidence } else { Evidence::Sides }))
    };
    let by_flag = |(keys, if_true, if_false): &(&[&str], Voice, Voice)| match &*names::plain(fields.take(keys)?) {
        "true" | "1" => Some(("".into(), Some(*if_true), Evidence::Speaker)),
        "false" | "0" => Some(("".into(), Some(*if_false), Evidence::Speaker)),
        _ => None,
    };
    // In `{"user": "hello", "bot": "Hi"}`, the person's word is no role even if it spells one.
    let may_name_speaker = |field: &&Field<'a>| field.name != "user" || fields.has(&names::TEXT);
    (fields.named(&names::SPEAKER).find_map(|field| known(field, Evidence::Speaker)))
        .or_else(|| FLAGS.iter().find_map(by_flag))
        .or_else(|| {
            fields.named(&names::MAYBE_SPEAKER).filter(may_name_speaker).find_map(|f| known(f, Evidence::Party))
        })
        .or_else(|| Some((fields.label(&names::SPEAKER)?, None, Evidence::Vague)))
}

/// Several exchanges in a row, under two names that take turns: `question_1`, `answer_1`, `question_2`, `answer_2`, or
/// `prompt`, `response`, `follow_up_prompt`, `follow_up_response`.
fn numbered_pairs<'a>(fields: &Fields<'a>) -> Option<(Vec<Utterance<'a>>, Evidence)> {
    fn stem<'f>(field: &'f Field<'_>) -> &'f str {
        field.name.strip_prefix("followup").unwrap_or(&field.name).trim_end_matches(|c: char| c.is_ascii_digit())
    }
    let side = |field| names::side(stem(field)).filter(|(_, naming)| *naming <= Naming::Side);
    fields.iter().find(|field| stem(field).len() < field.name.len() && side(field).is_some())?;
    let sides: Vec<_> = fields.unused_strings().filter_map(|field| Some((field, side(field)?.0))).collect();
    let is_in_turn = |(at, (field, role)): (usize, &(&Field<'_>, Role))| {
        (*role == Role::User) == (at % 2 == 0) && stem(field) == stem(sides[at % 2].0)
    };
    if sides.len() < 2 || !sides.iter().enumerate().all(is_in_turn) {
        return None;
    }
    let voices = [Voice::User, Voice::Assistant].into_iter().cycle();
    Some((voices.zip(&sides).map(|(voice, (field, _))| Utterance::of(voice, field.take())).collect(), Evidence::Sides))
}

/// `{"question": "Why?", "answer": "So."}`, or one half of that.
fn pair<'a>(fields: &Fields<'a>) -> Option<(Vec<Utterance<'a>>, Evidence)> {
    let answer = best_side(fields, Role::Assistant);
    let mut prompt = best_side(fields, Role::User);
    // In `{"user": "ann", "message": "Hi", "response": "Hello"}`, `user` is a name. Opposite `bot` it is the prompt.
    if prompt.is_some_and(|(_, naming)| naming == Naming::Party) && answer.is_none_or(|(_, by)| by != Naming::Party) {
        prompt = fields.named(&names::TEXT).next().map(|field| (field, Naming::Side)).or(prompt);
    }
    let is_from_model = |reply: &Field<'_>| {
        let embedded = fields::embedded(reply.json);
        Fields::parse(embedded.as_deref().unwrap_or(reply.json)).is_some_and(|it| Response::is_from_model(&it))
    };
    let evidence = match (prompt, answer) {
        (None, None) => return None,
        (Some(_), Some((reply, _))) if is_from_model(reply) => Evidence::Party,
        (_, Some((_, Naming::PartysText | Naming::Party))) | (Some((_, Naming::PartysText)), Some(_)) => {
            Evidence::Party
        }
        (Some((_, Naming::Side)), Some((_, Naming::Side))) => Evidence::Sides,
        (Some((prompt, _)), Some(_)) if prompt.name == "instruction" => Evidence::Sides,
        _ => Evidence::Vague,
    };
    let (prompt, answer) = (prompt.map(|(field, _)| field.take()), answer.map(|(field, _)| field.take()));
    let exchanges = match (prompt.and_then(column), answer.and_then(column)) {
        (Some(prompts), Some(answers)) => {
            let rows = 0..prompts.len().max(answers.len());
            rows.map(|row| [prompts.get(row).copied(), answers.get(row).copied()]).collect()
        }
        _ => vec![[prompt, answer]],
    };
    let sides = exchanges.into_iter().flat_map(|exchange| [Voice::User, Voice::Assistant].into_iter().zip(exchange));
    Some((sides.filter_map(|(voice, said)| Some(Utterance::of(voice, said?))).collect(), evidence))
}

/// All of one side's texts, where a file keeps each side apart: `["Hi", "Why?"]`, or from pandas `{"0": "Hi"}`.
fn column(json: &str) -> Option<Vec<&str>> {
    let by_number = || Fields::parse(json).filter(|cells| cells.iter().all(|cell| cell.key.parse::<u64>().is_ok()));
    let cells = fields::elements(json).or_else(|| Some(by_number()?.iter().map(|field| field.json).collect()))?;
    cells.iter().all(|cell| cell.starts_with('"')).then_some(cells)
}

/// The member that most clearly holds this side's text. Beside a `question`, a `prompt` is what a program made of it.
fn best_side<'f, 'a>(fields: &'f Fields<'a>, role: Role) -> Option<(&'f Field<'a>, Naming)> {
    let of_role = |field: &'f Field<'a>| {
        let (side, naming) = field.side()?;
        let is_number_for_party = naming != Naming::Side && !field.json.starts_with(['"', '{', '[']);
        (side == role && !is_number_for_party).then_some((field, naming))
    };
    let is_wrapped_party = |field: &Field<'_>, naming| naming == Naming::Party && !field.json.starts_with('"');
    let sides = fields.iter().filter_map(of_role);
    sides.min_by_key(|(field, naming)| (is_wrapped_party(field, *naming), *naming, field.name == "prompt"))
}

/// `"User: Hi"`, also in bold, `["user", "Hi"]`, or a prompt and its reply as `["Hi", "Hello"]`.
fn unnamed_turns(json: &str) -> Option<(Vec<Utterance<'_>>, Evidence)> {
    let Some(elements) = fields::elements(json) else {
        let line = fields::string(json)?;
        let (name, text) =
            line.strip_prefix("**").map_or_else(|| line.split_once(": "), |bold| bold.split_once(":** "))?;
        let turn = Utterance::of(names::party(name)?, serde_json::Value::from(text).to_string());
        return Some((vec![turn], Evidence::Party));
    };
    let [first, second] = elements[..] else { return None };
    let exchange =
        || (vec![Utterance::of(Voice::User, first), Utterance::of(Voice::Assistant, second)], Evidence::Vague);
    Some(
        names::party(&fields::string(first)?)
            .map_or_else(exchange, |voice| (vec![Utterance::of(voice, second)], Evidence::Party)),
    )
}
