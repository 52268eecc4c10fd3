//! What may stand between a message and the next label: rules, comments, headings of turns, times and a log's fields.

use std::sync::LazyLock;

use regex::Regex;

use crate::NoticeKind::{self, Furniture, PassedOver};
use crate::markdown;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::general::transcript::labels::Choice;
use crate::readers::general::transcript::{header, words};
use crate::readers::kit::{Draft, lines};

/// The words of a counter or a timer, as in `Turn 3` and `<sub>⏱️ 12s</sub>`.
static COUNTER_WORDS: LazyLock<Regex> =
    pattern!(&format!(r"\A(?:(?:{}|time|timestamp|date|sub|small|时间|時間)(?: |\z))+\z", words::COUNTED));
static ANCHOR: Rare = rare!(
    ["<a ", "<br", "<hr", "<details>"],
    r"\A\s*(?:<a (?:id|name)=[^>]*>\s*</a>|<br */?>|<hr */?>|<details>)\s*\z"
);
static CLOSING_TAG: Rare =
    rare!(["</"], r"(?i)\A\s*</(user|human|assistant|ai|model|prompt|response|details|div)>\s*\z");
/// What a log adds to a reply, such as a line `Latency: 1.2 s`, ` [1.2s]` or ` | Intent: greeting`. `Time: 7 minutes`
/// may be an answer.
static MEASUREMENT: Rare = rare!(
    [" | ", "latency", "time", "duration", "tokens", "s)", "s]", "⏱"],
    r"(?ix) (?: (?:\A|\n) \W* (?: (?:latency | (?:response|elapsed)\ time | time\ taken | tokens(?:\ used)?) \W+ [0-9]
          | (?:time|duration) \W+ [0-9]+ (?:[.:][0-9]|\ ?m?s\b) ) .{0,30}
      | \s (?: ⏱ \x{fe0f}? \ * | [(\[] ) [0-9]+ (?: \.[0-9]+ \ ?m?s | \ ?ms ) [)\]]?
      | (?: \ \|\ \b[^|:.,(\n]{1,21}:\ [^|\n]{1,30} )+ ) \s* \z"
);
pub(super) static END_MARK: Rare = rare!(
    ["end of ", " ended"],
    r"(?ix) \A \W* (?: end\ of\ (?:the\ )?(?:chat|conversation|transcript|log|session)
      | (?:chat|conversation|session)\ ended (?:\ by\ (?:the\ )?user | \ at | \ on)? [0-9\W]* ) \W* \z"
);
/// Where several logs or exports were joined, the next one's top stands at the end of a message.
static START_MARK: Rare = rare!(
    ["new ", " started", "exported on "],
    r"(?ix) \A (?: _Exported\ on\  | \W* (?: new\ (?:chat|conversation|session) | (?:chat|conversation|session)\ started )
      (?:\ at|\ on)? \W+ [0-9][0-9\W]* \z )"
);

/// What shows that an ending is the transcript's, and no message's own.
#[derive(Clone, Copy, PartialEq)]
enum Proof {
    /// Its looks.
    Looks,
    /// It is a dividing line above a label. If one is, all go, even below a colon and from the last message.
    Rule,
    /// It is a comment, which no reader sees, and one stands between nearly all turns.
    Comment,
    /// It stands above a label, so the last message keeps it.
    LeadsIn,
    /// The same, and a reply that goes on below that label keeps it too.
    OpensTurn,
    /// Nearly all prompts or all replies have it. One message may well end in `10:30`.
    Habit,
    /// The same, and it says what it is, so it goes even where the message is empty.
    NamedHabit,
    /// Nearly all exchanges open with it, so the last message keeps it.
    LeadsInByHabit,
}

/// What follows a message.
#[derive(Clone, Copy)]
pub(super) enum Next {
    Turn,
    /// A further piece of the same reply.
    Piece,
    Nothing,
}

/// The rest of a text that has such an ending.
type Above = for<'a> fn(&'a str, &Top<'_>) -> Option<&'a str>;

/// Each with what it is counted as, if it has words. The first that fits a line is taken.
const ENDINGS: [(Above, Proof, Option<NoticeKind>); 15] = [
    (above_boxed_line, Proof::Habit, Some(Furniture)),
    (above_capitals, Proof::LeadsInByHabit, Some(PassedOver)),
    (|text, _| above_line(text, is_comment), Proof::Comment, Some(Furniture)),
    (|text, _| lines::before_rule(text), Proof::Rule, None),
    (|text, _| above_line(text, |line| ANCHOR.is_match(line)), Proof::LeadsIn, None),
    (above_closing_tag, Proof::Looks, None),
    (|text, top| above_line(text, |line| top.has_banner && is_banner(line)), Proof::Looks, Some(Furniture)),
    (above_record_head, Proof::LeadsInByHabit, Some(PassedOver)),
    (|text, top| above_line(text, |line| top.is_heading(line) && is_counter(line)), Proof::LeadsIn, Some(Furniture)),
    (|text, top| above_line(text, |line| top.is_heading(line)), Proof::OpensTurn, Some(PassedOver)),
    (|text, _| above_line(text, |line| lines::heading(line).is_some()), Proof::Habit, Some(PassedOver)),
    (|text, _| above_line(text, parts_sessions), Proof::LeadsIn, Some(Furniture)),
    (|text, top| above_line(text, |line| top.has_counter && is_counter(line)), Proof::LeadsInByHabit, Some(Furniture)),
    (|text, top| above_line(text, |line| !top.has_counter && is_stamp(line)), Proof::Habit, Some(Furniture)),
    (above_measurement, Proof::NamedHabit, Some(Furniture)),
];
/// Looking for one may scan the whole message.
const MOST_ENDINGS: usize = 20;

/// How the first turn opens.
struct Top<'a> {
    has_plain_label: bool,
    has_counter: bool,
    has_banner: bool,
    has_capitals: bool,
    /// The names of the fields above it, such as `Time:` and `Session:`, from the lowest up.
    fields: Vec<&'a str>,
}

impl Top<'_> {
    /// No message ends in a heading, but in copied text `# done` may be the last line of some code.
    fn is_heading(&self, line: &str) -> bool {
        lines::heading(line).is_some_and(|(level, _)| level > 1 || !self.has_plain_label)
    }
}

/// The endings of one transcript.
pub(super) struct Endings<'a> {
    top: Top<'a>,
    /// Those of [`ENDINGS`] that it has above its labels.
    above_labels: Vec<usize>,
    /// Those that go even where a message's colon seems to announce them.
    certain: Vec<usize>,
}

impl<'a> Endings<'a> {
    /// `above` is what precedes the first label. A known format has only comments and rules.
    pub fn learn(above: &'a str, bodies: &[&str], choice: &Choice<'_>) -> Self {
        let top = Top {
            has_plain_label: choice.first().label.style.is_plain(),
            has_counter: above_line(lines::without_rule(above), is_counter).is_some(),
            has_capitals: above_line(above, is_in_capitals).is_some(),
            has_banner: above.lines().any(is_banner),
            fields: lines::filled(above).rev().map_while(words::field).collect(),
        };
        let is_possible =
            |kind: &usize| choice.dialect.is_none() || matches!(proof(*kind), Proof::Comment | Proof::Rule);
        let possible: Vec<_> = (0..ENDINGS.len()).filter(is_possible).collect();
        let mut places = ENDINGS.map(|_| Vec::new());
        for (at, body) in bodies.iter().enumerate() {
            top.peel(body, &possible, &[]).for_each(|(kind, _)| places[kind].push(at));
        }
        let count = |kind: &usize| places[*kind].chunk_by(usize::eq).count();
        let holds = |kind: &usize| {
            match proof(*kind) {
                Proof::Habit | Proof::NamedHabit => is_habit(count(kind), bodies.len()),
                Proof::Comment => is_habit(count(kind), bodies.len() - 1),
                // The first turn has it too.
                Proof::LeadsInByHabit => is_habit(count(kind) + 1, bodies.len() - 1),
                Proof::Rule => places[*kind].first().is_some_and(|at| at + 1 < bodies.len()),
                Proof::Looks | Proof::LeadsIn | Proof::OpensTurn => count(kind) > 0,
            }
        };
        let above_labels: Vec<_> = possible.into_iter().filter(holds).collect();
        let is_certain = |kind: &usize| proof(*kind) == Proof::Rule || is_habit(count(kind), bodies.len());
        let certain = above_labels.iter().copied().filter(is_certain).collect();
        Self { top, above_labels, certain }
    }

    pub fn have_rules(&self) -> bool {
        self.above_labels.iter().any(|kind| proof(*kind) == Proof::Rule)
    }

    pub fn take_off<'t>(&self, body: &'t str, next: Next, draft: &mut Draft) -> &'t str {
        let mut own = body;
        let stays = |kind: &usize| match next {
            Next::Turn => false,
            Next::Piece => proof(*kind) == Proof::OpensTurn,
            Next::Nothing => matches!(proof(*kind), Proof::LeadsIn | Proof::OpensTurn | Proof::LeadsInByHabit),
        };
        let kinds: Vec<_> = self.above_labels.iter().copied().filter(|kind| !stays(kind)).collect();
        for (kind, above) in self.top.peel(body, &kinds, &self.certain) {
            if let Some(notice) = ENDINGS[kind].2 {
                let ending = lines::filled(&own[above.len()..]);
                draft.notices.add(notice, ending.filter(|line| !lines::is_rule(line)).count());
            }
            own = above;
        }
        own
    }
}

impl Top<'_> {
    /// Each ending of these kinds from the last line up, with the text above it. What a reader sees is not taken from
    /// below a colon unless its kind is `certain`, and only a timer may take all of a message's words.
    fn peel<'t>(&self, text: &'t str, kinds: &[usize], certain: &[usize]) -> impl Iterator<Item = (usize, &'t str)> {
        let next = move |text: &'t str| {
            kinds.iter().find_map(|kind| {
                let (above, proof, notice) = ENDINGS[*kind];
                let own = above(text, self)?;
                let is_unseen = proof == Proof::Comment || (notice.is_none() && proof != Proof::Rule);
                let goes = if markdown::is_blank(own) {
                    proof == Proof::NamedHabit || (proof == Proof::Rule && certain.contains(kind))
                } else {
                    !lines::announces(own) || certain.contains(kind)
                };
                (is_unseen || goes).then_some((*kind, own))
            })
        };
        std::iter::successors(next(text), move |(_, above)| next(above)).take(MOST_ENDINGS)
    }
}

fn proof(kind: usize) -> Proof {
    ENDINGS[kind].1
}

fn is_habit(count: usize, messages: usize) -> bool {
    count >= 2 && count * 3 > messages
}

/// A label may be underlined, and a time or a number may stand below each.
pub(super) fn drop_openings(bodies: &mut [&str], draft: &mut Draft) {
    fn below(body: &str, is_such: impl Fn(&str) -> bool) -> Option<&str> {
        let (first, below) = body.trim_start().split_once('\n')?;
        (is_such(first) && !markdown::is_blank(below)).then_some(below)
    }
    let is_underline = |line: &str| lines::is_rule(line) || (line.len() > 2 && line.trim_matches('=').is_empty());
    for body in bodies.iter_mut() {
        // Three dashes may open a file's front matter.
        *body = below(body, is_underline).filter(|_| !header::has_front_matter(body.trim_start())).unwrap_or(body);
    }
    let count = bodies.iter().filter_map(|body| below(body, is_counter)).count();
    if is_habit(count, bodies.len()) {
        bodies.iter_mut().for_each(|body| *body = below(body, is_counter).unwrap_or(body));
        draft.notices.add(Furniture, count);
    }
}

pub(super) fn above_line(text: &str, is_such: impl Fn(&str) -> bool) -> Option<&str> {
    let (above, last) = markdown::split_last_line(text);
    is_such(last).then_some(above)
}

fn is_comment(line: &str) -> bool {
    line.starts_with("<!--") && line.trim_end().ends_with("-->")
}

/// As in `=== Goodbye ===`. A test runner draws longer bars.
fn is_banner(line: &str) -> bool {
    line.starts_with("=== ") && line.trim_end().ends_with(" ===")
}

fn parts_sessions(line: &str) -> bool {
    END_MARK.is_match(line) || START_MARK.is_match(line)
}

pub(super) fn is_counter(line: &str) -> bool {
    line.len() <= 80
        && line.contains(|c: char| c.is_ascii_digit())
        && (words::is_time(line) || COUNTER_WORDS.is_match(&words::key(line)))
}

/// `Date: 12 June` may be what each reply says.
fn is_stamp(line: &str) -> bool {
    is_counter(line) && !(words::field(line) == Some("Date") && line.matches(':').count() == 1)
}

/// A heading in plain text: one line between two equal rules.
fn above_boxed_line<'a>(body: &'a str, _: &Top<'_>) -> Option<&'a str> {
    let mut from_end = body.trim_end().rsplitn(4, '\n');
    let (lower, line, upper, above) = (from_end.next()?, from_end.next()?, from_end.next()?, from_end.next()?);
    let is_boxed = lines::is_rule(lower) && upper.trim_end() == lower && !markdown::is_blank(line);
    // A program may also draw such a box around an answer.
    (is_boxed && above.ends_with('\n')).then_some(above)
}

/// Another: words in capitals below a rule, if the first turn has such words above it too.
fn above_capitals<'a>(body: &'a str, top: &Top<'_>) -> Option<&'a str> {
    above_line(body, |line| top.has_capitals && is_in_capitals(line)).and_then(lines::before_rule)
}

fn is_in_capitals(line: &str) -> bool {
    line.contains(char::is_uppercase) && !line.contains(char::is_lowercase) && lines::heading(line).is_none()
}

/// The end of the element that the label opened, as `</user>` is of `<user>`.
fn above_closing_tag<'a>(body: &'a str, _: &Top<'_>) -> Option<&'a str> {
    let (above, last) = markdown::split_last_line(body);
    CLOSING_TAG.captures(last).filter(|tag| !above.contains(&format!("<{}", &tag[1]))).map(|_| above)
}

/// A log may open each exchange with the same fields.
fn above_record_head<'a>(body: &'a str, top: &Top<'_>) -> Option<&'a str> {
    top.fields.first()?;
    top.fields.iter().try_fold(body, |body, name| above_line(body, |line| words::field(line) == Some(name)))
}

fn above_measurement<'a>(body: &'a str, _: &Top<'_>) -> Option<&'a str> {
    // A name and its figure may stand on two lines.
    let (above, last) = markdown::split_last_line(body);
    let may_end_so = last.contains(|c: char| c.is_ascii_digit() || c == ':')
        && [last, markdown::split_last_line(above).1].iter().any(|line| MEASUREMENT.has_word_in(line));
    let found = if may_end_so { MEASUREMENT.regex.find(body) } else { None };
    Some(&body[..found?.start()])
}
