//! Transcripts in which a label opens each turn.

use std::borrow::Cow;

use super::labels::{self, Choice, Mark};
use super::layout::{self, wrapping};
use super::{copied, footnotes, header, log, logged_call, top};
use crate::markdown::{self, fences};
use crate::pattern::{Rare, rare};
use crate::readers::kit::markup::Markup;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Context, Draft, Head, Stamp, Time, lines, saved_pictures};
use crate::readers::services::chatgpt;
use crate::readers::sites::exporters;
use crate::readers::sites::text::{self, Kind};
use crate::{Error, ErrorKind, NoticeKind, Role};

/// SpecStory's `(model time)`.
static STAMP: Rare = rare!(["-"], r"\A(?:(\S+) )?(\d{4}-\d\d-\d\d[ T][\d:.]+(?:Z|[+-]\d\d:?\d\d))\z");

pub(super) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let choice = labels::choose(text);
    context.has_declined = choice.is_none();
    let choice = choice.ok_or(ErrorKind::NoChat)?;
    let mut draft = context.draft(Head::default());
    let has_footnotes = choice.dialect.is_some_and(|dialect| dialect.has_footnotes) || header::has_front_matter(text);
    let linked = if has_footnotes { footnotes::inline(text, &footnotes::MARKDOWN, &mut draft) } else { text.into() };
    match &linked {
        Cow::Borrowed(_) => write(text, &choice, &mut draft),
        // The links have moved the labels.
        Cow::Owned(text) => write(text, &labels::choose(text).ok_or(ErrorKind::NoChat)?, &mut draft),
    }
    context.emit(draft);
    Ok(())
}

pub(super) fn write(text: &str, choice: &Choice<'_>, draft: &mut Draft) {
    let (voices, marks): (Vec<_>, Vec<_>) = speakers(choice, draft).into_iter().unzip();
    if choice.dialect.is_none() && !choice.is_given {
        draft.note(NoticeKind::ReadByShape);
        draft.notices.add(NoticeKind::UnclearSpeaker, choice.changes_labels().into());
        match choice.names().join(", ") {
            names if names.is_empty() => draft.note(NoticeKind::UnclearSpeaker),
            names => draft.notices.add_named(NoticeKind::GuessedLabels, &names),
        }
    }
    let sections = layout::sections(text, &marks, choice, draft);
    let mut above = &text[..marks[0].start];
    let bodies = layout::messages(&mut above, &sections, &voices, choice, draft);

    let site = choice.site(text);
    let writer = Writer::new(text, choice, site, &voices, &bodies);
    writer.write_top(above, draft);
    if draft.head.site.is_empty() {
        draft.head.site = site.to_owned();
    }
    (0..marks.len()).for_each(|at| writer.write_turn(at, &marks, draft));
    if header::message_count(above).is_some_and(|count| count != marks.len()) || lines::tool_steps(text).has_unclosed {
        draft.note(NoticeKind::UnclearSpeaker);
    }
}

struct Writer<'t> {
    text: &'t str,
    choice: &'t Choice<'t>,
    voices: &'t [Voice],
    bodies: &'t [Cow<'t, str>],
    markup: Markup<'static>,
    /// Whether the text is what a page showed, without any Markdown.
    is_copied: bool,
}

impl<'t> Writer<'t> {
    fn new(text: &'t str, choice: &'t Choice<'t>, site: &str, voices: &'t [Voice], bodies: &'t [Cow<'t, str>]) -> Self {
        let has_plain_labels = choice.first().label.style.is_plain() || choice.is(Kind::Account);
        let is_markdown = text::is_copied_as_markdown(site);
        let rules_of_site = || if has_plain_labels || is_markdown { text::rules_of_copy(site) } else { None };
        let rules = choice.dialect.map(|dialect| dialect.rules).or_else(rules_of_site);
        let messages: Vec<_> =
            voices.iter().zip(bodies).filter_map(|(voice, body)| Some((voice.role()?, &**body))).collect();
        let markup = Markup::learn(rules.unwrap_or(&exporters::MARKDOWN_RULES), &messages);
        Self { text, choice, voices, bodies, markup, is_copied: has_plain_labels && !is_markdown }
    }

    /// Above a first label that is the assistant's, there may be a prompt: a selection often misses `You said:`.
    fn write_top(&self, above: &str, draft: &mut Draft) {
        let opens_with_reply = self.voices[0] == Voice::Assistant && !markdown::is_blank(&self.bodies[0]);
        let is_export = self.choice.dialect.is_some() && !self.choice.is_page();
        // A program's banner stands above its greeting, between rules or as entries of its log.
        let opens_banner = |line: &str| {
            let is_log = log::time(&self.text[self.choice.first().start..]).is_some();
            (is_log && log::time(line).is_some()) || (line.starts_with("========") && lines::is_rule(line))
        };
        let is_banner = lines::filled(above).next().is_some_and(opens_banner);
        let ends_in_heading = lines::heading(markdown::split_last_line(above).1).is_some_and(|(level, _)| level > 1);
        let may_be_prompt = !is_export && !is_banner && (self.is_copied || !ends_in_heading);
        let prompt = top::read(above, opens_with_reply && may_be_prompt, self.is_copied, draft);
        if !self.choice.is_page() && !markdown::is_blank(&prompt) {
            draft.note(NoticeKind::UnclearSpeaker);
        }
        draft.separate_turn(Role::User, Stamp::default());
        self.write_words(&prompt, Role::User, false, draft);
    }

    /// Claude Code sends the text of a command as a further prompt, at the same moment.
    fn is_text_of_command(&self, at: usize, marks: &[&Mark<'_>]) -> bool {
        let [.., before, own] = &marks[..=at] else { return false };
        let has_same_time = !own.label.aside().is_empty() && before.label.written == own.label.written;
        // A fence that it leaves open may have taken in later prompts.
        let holds_prompts = || {
            let before_time = self.text[own.start..own.end].split(own.label.aside()).next().unwrap_or("");
            self.bodies[at].lines().any(|line| line.starts_with(before_time))
        };
        has_same_time && self.bodies[at - 1].trim_start().starts_with("<command-message>") && !holds_prompts()
    }

    fn write_turn(&self, at: usize, marks: &[&Mark<'_>], draft: &mut Draft) {
        let mark = marks[at];
        match self.voices[at] {
            // SpecStory writes `Agent - sidechain`.
            _ if mark.label.written.contains("- sidechain") => draft.note(NoticeKind::SubAgents),
            Voice::User if self.is_text_of_command(at, marks) => draft.note(NoticeKind::HiddenContext),
            Voice::User => self.write_message(at, mark, Role::User, draft),
            Voice::Assistant => self.write_message(at, mark, Role::Assistant, draft),
            Voice::System => draft.system_prompt(&self.bodies[at]),
            Voice::Tool => write_tool_turn(mark, &self.bodies[at], draft),
        }
    }

    fn write_message(&self, at: usize, mark: &Mark<'_>, role: Role, draft: &mut Draft) {
        let (body, first, is_last) = (&*self.bodies[at], self.choice.first(), at + 1 == self.bodies.len());
        let follows_empty_turn = at > 0 && markdown::is_blank(&self.bodies[at - 1]);
        let speaks_again = at > 0 && self.voices[at - 1] == self.voices[at];
        if speaks_again && !follows_empty_turn && !self.may_speak_twice(role) {
            draft.note(NoticeKind::UnclearSpeaker);
        }
        // An exporter writes a prompt's label even where it cannot write the prompt, as for a picture.
        if role == Role::User && self.choice.is_export() && markdown::is_blank(body) {
            draft.note(NoticeKind::NotExported);
        }
        let below_steps = lines::tool_steps(body).closed.last().map_or(body, |step| &body[step.end..]);
        if !is_last && markdown::open_fence(below_steps).is_some() {
            draft.note(NoticeKind::UnclosedFence);
        }
        let stamp = stamp(&self.text[mark.start..mark.end], mark, body);
        if log::time(&self.text[mark.start..]).is_some() && logged_call::write(body, role, &stamp, draft) {
            return;
        }
        // Elsewhere, a repeated label of the assistant's goes on with the same reply.
        if self.choice.is_page() || self.choice.is(Kind::Exporter) || (follows_empty_turn && !speaks_again) {
            draft.separate_turn(role, stamp);
        } else {
            draft.turn(role, stamp);
        }
        let is_bare_reply = role == Role::Assistant && first.label.style.is_bare();
        let body = if is_bare_reply { without_label_in_code(body, mark, first, draft) } else { body.into() };
        self.write_words(&body, role, is_last, draft);
    }

    /// If not, then a label between two of this role was not copied or is not known.
    fn may_speak_twice(&self, role: Role) -> bool {
        let choice = self.choice;
        let is_from_page = choice.is_page() || choice.first().label.style.is_bare();
        !is_from_page && (role == Role::Assistant || choice.is_export())
    }

    fn write_words(&self, body: &str, role: Role, is_last: bool, draft: &mut Draft) {
        let may_have_headings = role == Role::Assistant && self.choice.dialect.is_none();
        let (reasoning, body) =
            may_have_headings.then(|| layout::headed_reasoning(body)).flatten().unwrap_or(("", body));
        draft.thinking(reasoning);
        let body =
            if role == Role::Assistant { chatgpt::without_markers(body, &mut draft.notices) } else { body.into() };
        let body = &*body;
        let is_rendered = self.is_copied || self.choice.is_page();
        let body = if is_rendered { copied::restore(body, draft).into() } else { wrapping::without_empty_fences(body) };
        if is_last {
            self.markup.write_last(&body, role, draft);
        } else {
            self.markup.write(&body, role, draft);
        }
        saved_pictures::locate_urls(&body, draft);
    }
}

/// Adds the turns of systems and tools. `System: Linux` may as well be a line of a prompt, so they count only where
/// such turns stand: at the top, and inside a reply.
fn speakers<'c, 'a>(choice: &'c Choice<'a>, draft: &mut Draft) -> Vec<(Voice, &'c Mark<'a>)> {
    let turns = &choice.turns;
    let voice = |role| if role == Role::User { Voice::User } else { Voice::Assistant };
    let mut speakers: Vec<_> = turns.iter().map(|(role, mark)| (voice(*role), mark)).collect();
    for mark in &choice.others {
        let next = turns.partition_point(|(_, turn)| turn.start < mark.start);
        let is_reply = |at: usize| turns.get(at).is_some_and(|(role, _)| *role == Role::Assistant);
        if next == 0 {
            speakers.extend(mark.is(Voice::System).then_some((Voice::System, mark)));
        } else if mark.is(Voice::Tool) && ((is_reply(next - 1) && is_reply(next)) || !mark.label.aside().is_empty()) {
            speakers.push((Voice::Tool, mark));
        } else {
            draft.note(NoticeKind::UnclearSpeaker);
        }
    }
    speakers.sort_by_key(|(_, mark)| mark.start);
    speakers
}

/// A picture that a tool drew is a part of the reply, as under `#### Plugin (dalle.text2im):`.
fn write_tool_turn(mark: &Mark<'_>, body: &str, draft: &mut Draft) {
    let (pictures, output): (Vec<_>, Vec<_>) = body.lines().partition(|line| line.starts_with("!["));
    let output = output.join("\n");
    draft.turn(Role::Assistant, Stamp::default());
    if !markdown::is_blank(&output) {
        draft.tool_result("", mark.label.aside(), || markdown::trim(&output).into());
    }
    draft.text(&pictures.join("\n\n"));
    saved_pictures::locate_urls(body, draft);
}

/// After "Continue generating", the page of 2023 repeats `ChatGPT` where the reply broke off, in code too. Code that
/// has the other label as well shows a dialogue.
fn without_label_in_code<'a>(body: &'a str, own: &Mark<'_>, first: &Mark<'_>, draft: &mut Draft) -> Cow<'a, str> {
    let lines = fences::lines(body);
    let is_label = |line: &fences::Line<'_>, mark: &Mark<'_>| line.fenced && line.text.trim_end() == mark.label.written;
    let count = lines.iter().filter(|line| is_label(line, own)).count();
    let shows_dialogue = first.label.key != own.label.key && lines.iter().any(|line| is_label(line, first));
    if count == 0 || shows_dialogue {
        return body.into();
    }
    draft.notices.add(NoticeKind::Furniture, count);
    lines.iter().filter(|line| !is_label(line, own)).map(|line| &body[line.start..line.end]).collect()
}

/// Only times with a zone are read: the others are local, and their order of day and month is unknown.
fn stamp(line: &str, mark: &Mark<'_>, body: &str) -> Stamp {
    if let Some(moment) = log::moment(line) {
        return Stamp::new(Some(moment), None);
    }
    if let Some(found) = STAMP.captures(mark.label.aside()) {
        return Stamp::new(Time::parse(&found[2]).0, found.get(1).map(|model| model.as_str()));
    }
    let tag = body.trim_start().strip_prefix("<time datetime=\"").and_then(|tag| tag.split_once('"'));
    Stamp::new(tag.and_then(|(time, _)| Time::parse(time).0), None)
}
