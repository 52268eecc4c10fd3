//! Learns the labels of a text from the text itself: two shapes that take turns, one of which holds a role word.

use std::cmp::Reverse;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::marks::{self, Mark, Turns};
use super::names::{self, Proof};
use super::speaker_line::{Frame, Style};
use super::{documents, header, unmarked};
use crate::NoticeKind::{self, LabelsOfExample, LabelsOfFields, LabelsOfQuestions, LabelsOutOfTurn};
use crate::markdown::fences;
use crate::readers::general::transcript::words;
use crate::readers::kit::roles::{self, Sense};
use crate::{Role, markdown};

/// So many of the commonest shapes are tried for each role, which keeps the time linear.
const MOST_SHAPES: usize = 8;

/// Names that recur beside a speaker's, and are nobody.
static FIELDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let names = "date time timestamp status note notes id name title type password email role topic subject \
        example tokens duration system tool thinking file files source sources summary context description \
        section chapter part step phase";
    names.split(' ').collect()
});

/// The labels that have one name and one style.
struct Shape<'m, 'a> {
    /// In order, and never empty.
    marks: Vec<&'m Mark<'a>>,
}

impl Shape<'_, '_> {
    fn first(&self) -> &Mark<'_> {
        self.marks[0]
    }

    fn style(&self) -> Style {
        self.first().label.style
    }

    fn proof(&self) -> Option<Proof> {
        self.first().proof()
    }

    fn names_site(&self) -> bool {
        self.proof() == Some(Proof::Hint) && names::site(&self.first().label.key).is_some()
    }

    fn sense(&self) -> Option<Sense> {
        roles::meaning(&self.first().label.key).map(|(_, sense)| sense)
    }

    /// A line that has no markup at all must say clearly what it is: `User`, but not `A` or `user stories`.
    fn may_be_label(&self) -> bool {
        let label = &self.first().label;
        let is_clear = self.proof() > Some(Proof::Hint) && label.key.chars().count() > 1;
        // As in the style sheet's `user-select: none;`.
        let is_identifier = self.proof() == Some(Proof::Hint)
            && !label.written.contains(|c: char| c == ' ' || c.is_uppercase())
            && label.written.is_ascii();
        // In a log with times, `System:` may be who answers. In a use case, it is the program that is described.
        let is_logged_system = label.key == "system" && label.style.has_number;
        let is_field = FIELDS.contains(&*label.key) && !is_logged_system;
        // A quote's mark sets nothing apart: `> Continue writing` is a prompt.
        let own_style =
            if label.style.frame == Frame::Quote { Style { frame: Frame::None, ..label.style } } else { label.style };
        (is_clear || !own_style.is_bare()) && !is_identifier && !is_field
    }
}

/// One way to read a text.
struct Pair<'s, 'm, 'a> {
    shapes: [&'s Shape<'m, 'a>; 2],
    turns: Turns<'m, 'a>,
    exchanges: usize,
    /// How many of those speak for its two shapes.
    credit: usize,
}

pub(super) fn find<'m, 'a>(text: &str, marks: &'m [Mark<'a>]) -> Option<Turns<'m, 'a>> {
    let (shapes, top) = (shapes(marks), header::length(text));
    let mut pairs = pairs(text, marks, &shapes);
    pairs.retain(|pair| pair.doubt(text, top).is_none());
    let Some(best) = pairs.iter().max_by_key(|pair| pair.rank()) else {
        return quoted_prompts(text, top, &shapes).or_else(|| one_sided(text, top, &shapes));
    };
    let outer = pairs.iter().filter(|pair| pair.holds(best, top)).min_by_key(|pair| pair.starts());
    Some(outer.unwrap_or(best).turns.clone())
}

/// The labels to which a writer changed after the last of `earlier`. A dialogue that the last reply shows is mostly
/// announced, was asked for, or stands under that reply's heading.
pub(super) fn continuation<'m, 'a>(
    text: &str,
    marks: &'m [Mark<'a>],
    earlier: &Turns<'_, '_>,
) -> Option<Turns<'m, 'a>> {
    let [.., (_, prompt), (Role::Assistant, reply)] = earlier[..] else { return None };
    let later = &marks[marks.partition_point(|mark| mark.start < reply.end)..];
    let shapes = shapes(later);
    let depth = |style: Style| if let Frame::Heading(level) = style.frame { level } else { usize::MAX };
    let is_clear = |pair: &Pair<'_, '_, '_>| {
        matches!(pair.proofs(), (Some(Proof::Weak | Proof::Strong), Some(Proof::Strong)))
            && pair.has_usual_markup()
            && pair.recurs(false)
            && pair.shapes.iter().all(|shape| depth(shape.style()) <= depth(reply.label.style))
    };
    let next = pairs(text, later, &shapes).into_iter().filter(is_clear).min_by_key(Pair::starts)?;
    let start = next.turns[0].1.start;
    let is_in_reply =
        markdown::is_blank(&reply.body(text, start)) || documents::leads_to_dialogue(&text[prompt.start..start]);
    (!is_in_reply).then_some(next.turns)
}

/// For a text that is not split: why its likeliest labels were refused, and the first of them.
pub(super) fn refusal<'a>(text: &str, marks: &[Mark<'a>]) -> Option<(NoticeKind, &'a str)> {
    let shapes = shapes(marks);
    let pairs = pairs(text, marks, &shapes).into_iter().filter(|pair| pair.exchanges > 0 && pair.has_one_markup());
    let best = pairs.max_by_key(Pair::rank)?;
    Some((best.doubt(text, header::length(text))?, best.turns[0].1.label.written))
}

/// Each way to take one shape for the user's and another for the assistant's.
fn pairs<'s, 'm, 'a>(text: &str, marks: &'m [Mark<'a>], shapes: &'s [Shape<'m, 'a>]) -> Vec<Pair<'s, 'm, 'a>> {
    let commonest = |role| shapes.iter().filter(move |shape| shape.first().role() == role).take(MOST_SHAPES);
    let mut candidates = Vec::new();
    for user in commonest(Some(Role::User)) {
        candidates.extend(commonest(Some(Role::Assistant)).map(|assistant| [user, assistant]));
        candidates.extend(unknown_partner(user, shapes).map(|assistant| [user, assistant]));
    }
    for assistant in commonest(Some(Role::Assistant)) {
        candidates.extend(unknown_partner(assistant, shapes).map(|user| [user, assistant]));
        candidates.extend(steady_partner(assistant, shapes).map(|user| [user, assistant]));
    }
    let named: Vec<_> = marks.iter().filter(|mark| mark.role().is_some()).collect();
    candidates.into_iter().map(|shapes| Pair::new(shapes, &named, text)).collect()
}

/// The commonest first.
fn shapes<'m, 'a>(marks: &'m [Mark<'a>]) -> Vec<Shape<'m, 'a>> {
    let mut groups = HashMap::<_, Vec<_>>::default();
    for mark in marks {
        groups.entry((mark.label.style, &mark.label.key)).or_default().push(mark);
    }
    let mut shapes: Vec<_> = groups.into_values().map(|marks| Shape { marks }).filter(Shape::may_be_label).collect();
    shapes.sort_by_key(|shape| (Reverse(shape.marks.len()), shape.first().start));
    shapes
}

/// The name without a role word that has the markup of `known`, as `Marvin:` has that of `User:`. If a third name is
/// nearly as common, these are the fields of a form or the people at a meeting.
fn unknown_partner<'s, 'm, 'a>(known: &Shape<'_, '_>, shapes: &'s [Shape<'m, 'a>]) -> Option<&'s Shape<'m, 'a>> {
    let is_alike = |shape: &&Shape<'_, '_>| shape.style().lines_up_with(known.style());
    // Opposite `User:`, an initial such as `Q:` or a person's icon does not make a second user.
    let is_overruled = |shape: &Shape<'_, '_>| {
        let key = &shape.first().label.key;
        known.proof() == Some(Proof::Strong)
            && shape.proof() == Some(Proof::Weak)
            && shape.first().role() == known.first().role()
            && (key.len() == 1 || names::meaning(key).is_none())
    };
    let mut unknown = shapes.iter().filter(is_alike).filter(|shape| shape.proof().is_none() || is_overruled(shape));
    let partner = unknown.next()?;
    let has_rival = unknown.next().is_some_and(|third| third.marks.len() * 3 >= partner.marks.len() * 2);
    (!has_rival).then_some(partner)
}

/// A name in any markup that has text after it and comes as often as a clear label of the assistant's, as `# wren: Why?`
/// does opposite `**Copilot:**`.
fn steady_partner<'s, 'm, 'a>(assistant: &Shape<'_, '_>, shapes: &'s [Shape<'m, 'a>]) -> Option<&'s Shape<'m, 'a>> {
    const LEAST_REPLIES: usize = 4;
    let replies = assistant.marks.len();
    if replies < LEAST_REPLIES || assistant.proof() != Some(Proof::Strong) {
        return None;
    }
    shapes.iter().find(|shape| {
        shape.proof().is_none()
            && shape.marks.len().abs_diff(replies) <= 1 + replies / 10
            && shape.first().start < assistant.first().start
            && shape.marks.iter().all(|mark| !mark.label.rest.is_empty())
    })
}

impl<'s, 'm, 'a> Pair<'s, 'm, 'a> {
    fn new(shapes: [&'s Shape<'m, 'a>; 2], named: &[&'m Mark<'a>], text: &str) -> Self {
        let [user, assistant] = shapes;
        let prompts = user.marks.iter().map(|mark| (Role::User, *mark));
        let mut main: Turns<'_, '_> =
            prompts.chain(assistant.marks.iter().map(|mark| (Role::Assistant, *mark))).collect();
        main.sort_by_key(|(_, mark)| mark.start);
        // Where a reply has a label for each step, any `User Story:` in it would stand between two.
        let nearly_alternate = user.marks.len().abs_diff(assistant.marks.len()) * 3 <= main.len();
        let stand_in = |mark: &&'m Mark<'a>| {
            let role = mark.role()?;
            let usual = if role == Role::User { user } else { assistant };
            // As `**User Update:**` is of `**User:**`.
            let is_variant = mark.label.style == usual.style()
                && mark.label.spelling() == usual.first().label.spelling()
                && !usual.style().is_bare();
            let is_clear = mark.proof() == Some(Proof::Strong) && mark.label.style.lines_up_with(usual.style());
            (is_clear || (is_variant && nearly_alternate)).then_some((role, *mark))
        };
        let mut turns = marks::add_stand_ins(&main, &named.iter().filter_map(stand_in).collect());
        marks::drop_odd_labels(&mut turns, text);
        // Two shapes that never take turns may be of two sets of labels, and then pass over the rest of both.
        let is_passed_over = |mark: &&Mark<'_>| {
            mark.label.style == user.style() && turns.binary_search_by_key(&mark.start, |(_, turn)| turn.start).is_err()
        };
        let exchanges = marks::count_exchanges(&turns);
        let credit = match marks::count_exchanges(&main) {
            0 => 0,
            1 if named.iter().any(is_passed_over) => 1,
            _ => exchanges,
        };
        Self { shapes, turns, exchanges, credit }
    }

    /// Where its first two labels stand.
    fn starts(&self) -> [Option<usize>; 2] {
        [0, 1].map(|at| self.turns.get(at).map(|(_, mark)| mark.start))
    }

    fn has_one_markup(&self) -> bool {
        self.shapes[0].style().is_like(self.shapes[1].style())
    }

    /// The lesser and the greater of what its names prove.
    fn proofs(&self) -> (Option<Proof>, Option<Proof>) {
        let [user, assistant] = self.shapes.map(Shape::proof);
        (user.min(assistant), user.max(assistant))
    }

    /// Many exchanges count for more than good names, up to a point. Of two equals, the earlier ranks higher, and
    /// then the one that owes less to labels of other names.
    fn rank(&self) -> (usize, Reverse<[Option<usize>; 2]>, usize) {
        let [user, assistant] = self.shapes.map(|shape| shape.proof().map_or(2, |proof| 3 + proof as usize));
        let markup = if self.has_one_markup() { 3 } else { 2 };
        let own_labels = self.shapes.iter().map(|shape| shape.marks.len()).sum();
        (self.credit.max(1) * user * assistant * markup, Reverse(self.starts()), own_labels)
    }

    /// Whether prompts and replies alternate more than once. The last prompts may lack replies, and so may one in four.
    /// At the top of the text, a greeting may come first.
    fn recurs(&self, is_at_top: bool) -> bool {
        let prompts = self.turns.iter().filter(|(role, _)| *role == Role::User).count();
        let unanswered_at_end = self.turns.iter().rev().take_while(|(role, _)| *role == Role::User).count();
        let takes_turns = self.exchanges * 4 >= prompts.saturating_sub(unanswered_at_end.max(1)) * 3;
        let is_long_enough = self.exchanges >= 2 || (is_at_top && self.exchanges == 1 && prompts > 1);
        let opens_well = self.turns[0].0 == Role::User || (is_at_top && self.exchanges >= 2);
        takes_turns && is_long_enough && opens_well
    }

    /// Whether a prompt and several steps of a reply each have their time, as no document's headings do.
    fn is_timed(&self) -> bool {
        let has_time = |(_, mark): &(Role, &Mark<'_>)| words::is_time(mark.label.aside());
        self.turns.len() > 2 && self.turns[0].0 == Role::User && self.turns.iter().all(has_time)
    }

    /// Lists, quotes and indented lines name roles for many other reasons, and so do two lines that look unlike.
    fn has_usual_markup(&self) -> bool {
        let is_aside = |style: Style| matches!(style.frame, Frame::ListItem | Frame::Quote) || style.is_indented;
        self.has_one_markup() && !self.shapes.iter().any(|shape| is_aside(shape.style()))
    }

    /// Why its labels are none. The less the names prove, the more the text must.
    fn doubt(&self, text: &str, top: usize) -> Option<NoticeKind> {
        if !marks::has_both_roles(&self.turns) {
            return Some(LabelsOutOfTurn);
        }
        let (opener, first) = self.turns[0];
        let is_at_top = first.start <= top;
        let is_in_code = !is_at_top && self.shapes.iter().all(|shape| shape.style().is_indented);
        let recurs = (self.recurs(is_at_top) || self.is_timed()) && !is_in_code;
        let unless = |holds: bool, doubt| (!holds).then_some(doubt);
        let out_of_turn = unless(recurs, LabelsOutOfTurn);
        let questions = || unless(documents::may_be_chat(text, first), LabelsOfQuestions);
        let records = || documents::are_records(text, &self.turns).then_some(LabelsOfFields);
        let is_whole_exchange = || self.exchanges > 0 && markdown::is_blank(&text[..first.start]);
        let of_names = match self.proofs() {
            _ if !self.has_usual_markup() && !recurs && !is_whole_exchange() => Some(LabelsOfExample),
            // `User:` and `Assistant:`
            (Some(Proof::Strong), _) => None,
            // `Me:` and `ChatGPT:`, or `Prompt:` and `ChatGPT's advice:`
            (Some(lesser), Some(Proof::Strong))
                if lesser == Proof::Weak || (opener == Role::User && self.shapes[1].names_site()) =>
            {
                unless(recurs || (self.exchanges > 0 && documents::is_near_top(text, top, first)), LabelsOutOfTurn)
            }
            // `- Guessing: 25%` and `- GPT-4: 81%`
            (None, _) if first.label.style.frame == Frame::ListItem && !is_at_top => Some(LabelsOfFields),
            // A name that opens few of the replies is a heading in them.
            (None, _) if self.shapes[0].proof().is_none() && self.exchanges * 4 < self.shapes[1].marks.len() => {
                Some(LabelsOutOfTurn)
            }
            // `User:` and `Marvin:`
            (_, Some(Proof::Strong)) => out_of_turn.or_else(records),
            // `Q:` and `A:`, but not once `Ты — консультант`, with which instructions to a model open
            (Some(Proof::Weak), _) => {
                unless(opener == Role::User && (recurs || !first.label.has_dash), LabelsOutOfTurn).or_else(questions)
            }
            // `My question:` and `Marvin's answer:`
            (Some(Proof::Hint), _) => out_of_turn.or_else(questions),
            // `Command:` and `Response:`, but not `Brand:` and `Model:`
            (None, Some(Proof::Weak)) => {
                let names_reply = self.shapes[1].sense() == Some(Sense::Side);
                unless(names_reply && is_at_top, LabelsOfFields).or(out_of_turn).or_else(questions).or_else(records)
            }
            (None, _) => Some(LabelsOfFields),
        };
        let are_fields = || {
            documents::is_settings(text)
                || (first.start > 0 && documents::is_settings(&text[first.start..]))
                || documents::is_template(&self.turns)
                || documents::are_a_programs_fields(text, &self.turns)
        };
        of_names
            .or_else(|| are_fields().then_some(LabelsOfFields))
            .or_else(|| documents::is_illustration(text, top, &self.turns).then_some(LabelsOfExample))
    }

    /// Whether `inner` is a dialogue that one of this pair's messages shows.
    fn holds(&self, inner: &Self, top: usize) -> bool {
        let shares_shape = self.shapes.iter().any(|own| inner.shapes.iter().any(|other| std::ptr::eq(*own, *other)));
        let [start, inner_start] = [self, inner].map(|pair| pair.starts()[0]);
        let goes_on_below = self.turns.last().map(|(_, last)| last.start) > inner_start;
        let is_clear = self.has_one_markup() && self.proofs().0 > Some(Proof::Hint);
        let is_around = start < inner_start && (start <= Some(top) || goes_on_below);
        is_clear && is_around && !shares_shape && !documents::are_header_fields(&self.turns)
    }
}

/// A chat in which only the prompts have a label. Under `Prompt`, what follows a quote may be the writer's own remark,
/// so the label must name the person.
fn quoted_prompts<'m, 'a>(text: &str, top: usize, shapes: &[Shape<'m, 'a>]) -> Option<Turns<'m, 'a>> {
    let names_person = |shape: &&Shape<'_, '_>| {
        shape.first().role() == Some(Role::User) && shape.sense().is_some_and(|sense| sense != Sense::Side)
    };
    let shape = shapes.iter().find(names_person).filter(|shape| documents::is_near_top(text, top, shape.first()))?;
    Some(shape.marks.iter().map(|mark| (Role::User, *mark)).collect())
        .filter(|turns| replies_follow_quotes(text, turns))
}

/// Whether there are only prompts, each with a quote and then other text. The last may lack that text.
pub(super) fn replies_follow_quotes(text: &str, turns: &Turns<'_, '_>) -> bool {
    let is_exchange = |pair: &[(Role, &Mark<'_>)]| {
        unmarked::below_quote(Some(pair[0].1), &fences::lines(&text[pair[0].1.end..pair[1].1.start])).is_some()
    };
    turns.len() > 1 && turns.iter().all(|(role, _)| *role == Role::User) && turns.windows(2).all(is_exchange)
}

/// A chat in which one role speaks: under `## User` or `## Assistant`, or in a note that says how many messages it has.
fn one_sided<'m, 'a>(text: &str, top: usize, shapes: &[Shape<'m, 'a>]) -> Option<Turns<'m, 'a>> {
    let shape = shapes.iter().find(|shape| shape.first().start <= top && shape.proof() == Some(Proof::Strong))?;
    let (first, role) = (shape.first(), shape.first().role()?);
    let is_heading = first.label.key == role.as_str() && shape.style().frame == Frame::Heading(2);
    let is_whole_file = shape.marks.len() > 1 || first.start == 0 || text.ends_with("\n\n");
    let is_chat = (is_heading && is_whole_file) || header::message_count(text).is_some();
    is_chat.then(|| shape.marks.iter().map(|mark| (role, *mark)).collect())
}
