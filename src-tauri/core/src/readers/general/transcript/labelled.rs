//! Transcripts in which a label opens each turn.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::choice::{self, Choice};
use super::marks::Mark;
use super::speaker_line::Frame;
use super::{copied, footnotes, header, names, previews, scaffolding, top};
use crate::markdown::{self, fences};
use crate::pattern::pattern;
use crate::readers::kit::markup::Markup;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Context, Draft, Head, Stamp, Time, saved_pictures};
use crate::readers::sites::text::{Dialect, Kind, rules_of_copy};
use crate::readers::sites::{self, exporters};
use crate::{NoticeKind, Role};

/// SpecStory's `(model time)`.
static STAMP: LazyLock<Regex> = pattern!(r"\A(?:(\S+) )?(\d{4}-\d\d-\d\d[ T][\d:.]+(?:Z|[+-]\d\d:?\d\d))\z");

#[derive(Clone, Copy, PartialEq, Eq)]
enum Speaker {
    Chat(Role),
    System,
    Tool,
    SubAgent,
}

pub(super) fn read(text: &str, context: &mut Context<'_>) {
    let Some(choice) = choice::choose(text) else { return };
    let mut draft = context.draft(Head::default());
    let has_footnotes = choice.dialect.is_some_and(|dialect| dialect.has_footnotes) || header::has_front_matter(text);
    let linked = if has_footnotes { footnotes::inline(text, &footnotes::MARKDOWN, &mut draft) } else { text.into() };
    match &linked {
        Cow::Borrowed(_) => read_turns(text, &choice, &mut draft),
        Cow::Owned(text) => choice::choose(text).iter().for_each(|choice| read_turns(text, choice, &mut draft)),
    }
    context.emit(draft);
}

fn read_turns(text: &str, choice: &Choice<'_>, draft: &mut Draft) {
    let turns = speakers(choice, draft);
    let Some(&(opener, first)) = turns.first() else { return };
    let (mut above, style) = (&text[..first.start], first.label.style);
    let ends = turns.iter().skip(1).map(|(_, next)| next.start).chain([text.len()]);
    let whole_bodies: Vec<_> = turns.iter().zip(ends).map(|((_, mark), end)| body(choice, mark, text, end)).collect();
    let mut bodies: Vec<_> = whole_bodies.iter().map(|body| &**body).collect();
    if choice.dialect.is_some() {
        scaffolding::drop_rules(&mut bodies);
    } else {
        draft.note(NoticeKind::ReadByShape);
        scaffolding::drop_all(&mut above, &mut bodies, style, draft);
    }

    let site = site(choice, text);
    let is_page = choice.dialect.is_some_and(Dialect::is_page);
    // VS Code copies Markdown, and all others that have plain labels copy what the page shows.
    let is_copied = style.is_plain() && site != "github-copilot";
    let site_rules = || rules_of_copy(site).filter(|_| style.is_plain());
    let rules = choice.dialect.map(|dialect| dialect.rules).or_else(site_rules).unwrap_or(&exporters::MARKDOWN_RULES);
    let role_of = |(speaker, _): &(Speaker, _)| if let Speaker::Chat(role) = speaker { Some(*role) } else { None };
    let messages: Vec<_> = turns.iter().zip(&bodies).filter_map(|(turn, body)| Some((role_of(turn)?, *body))).collect();
    let writer = Writer { markup: Markup::learn(rules, &messages), is_rendered: is_copied || is_page };

    let opens_with_reply = opener == Speaker::Chat(Role::Assistant) && !markdown::is_blank(bodies[0]);
    let prompt = top::read(above, opens_with_reply && (is_page || choice.dialect.is_none()), is_copied, draft);
    if !is_page && !markdown::is_blank(&prompt) {
        draft.note(NoticeKind::UnclearSpeaker);
    }
    draft.separate_turn(Role::User, Stamp::default());
    writer.write(&prompt, Role::User, false, draft);
    if draft.head.site.is_empty() {
        draft.head.site = site.to_owned();
    }

    for (at, (&(speaker, mark), body)) in turns.iter().zip(&bodies).enumerate() {
        let is_last = at + 1 == turns.len();
        match speaker {
            Speaker::System => draft.system_prompt(body),
            Speaker::SubAgent => draft.note(NoticeKind::SubAgents),
            Speaker::Tool => write_tool_turn(mark, body, draft),
            Speaker::Chat(role) => {
                let is_repeated = at > 0 && turns[at - 1].0 == speaker;
                // Between these two, a label was not copied or is not known.
                let may_repeat = role == Role::Assistant || choice.is(Kind::Steps) || choice.is(Kind::Exporter);
                if is_repeated && (is_page || style.is_bare() || !may_repeat) {
                    draft.note(NoticeKind::UnclearSpeaker);
                }
                if !is_last && markdown::open_fence(body).is_some() {
                    draft.note(NoticeKind::UnclosedFence);
                }
                if is_page || choice.is(Kind::Exporter) {
                    draft.separate_turn(role, stamp(mark.label.aside(), body));
                } else {
                    draft.turn(role, stamp(mark.label.aside(), body));
                }
                let is_bare_reply = role == Role::Assistant && style.is_bare();
                let body =
                    if is_bare_reply { without_label_in_code(body, mark, first, draft) } else { Cow::from(*body) };
                writer.write(&body, role, is_last, draft);
            }
        }
    }
    if header::message_count(above).is_some_and(|count| count != turns.len()) {
        draft.note(NoticeKind::UnclearSpeaker);
    }
}

struct Writer<'r> {
    markup: Markup<'r>,
    /// Whether the text is what a page showed, not Markdown.
    is_rendered: bool,
}

impl Writer<'_> {
    fn write(&self, body: &str, role: Role, is_last: bool, draft: &mut Draft) {
        let body = if self.is_rendered { copied::restore(body, draft).into() } else { Cow::from(body) };
        if is_last {
            self.markup.write_last(&body, role, draft);
        } else {
            self.markup.write(&body, role, draft);
        }
        saved_pictures::locate_urls(&body, draft);
    }
}

/// The message from a label to `end`, out of the quote that holds it if it is all in one.
fn body<'a>(choice: &Choice<'_>, mark: &Mark<'a>, text: &'a str, end: usize) -> Cow<'a, str> {
    if choice.is(Kind::PageWithPreviews) {
        return previews::body(mark, text, end);
    }
    let body = mark.body(text, end);
    if matches!(mark.label.style.frame, Frame::Callout | Frame::Quote) {
        markdown::unquote_lines(&body).into()
    } else {
        body
    }
}

/// The site that the assistant's label names, else the one in an exporter's footer, else the dialect's.
fn site(choice: &Choice<'_>, text: &str) -> &'static str {
    let reply = choice.turns.iter().find(|(role, _)| *role == Role::Assistant).map(|(_, mark)| &*mark.label.key);
    let named = || reply.and_then(names::site);
    let Some(dialect) = choice.dialect else { return named().unwrap_or("") };
    let credit = exporters::CREDIT.captures(markdown::split_last_line(text).1).filter(|_| !dialect.is_page());
    let credited = || sites::named(&credit?[1]);
    match dialect.site {
        // Several pages share their label for the user.
        _ if reply.is_none() && dialect.is_page() => "",
        // Duck.ai labels a reply with another site's model.
        own if !own.is_empty() && dialect.labels.is_empty() => own,
        own => named().or_else(credited).unwrap_or(own),
    }
}

/// Adds the turns of systems and tools. `System: Linux` may as well be a line of a prompt, so they count only where
/// such turns stand: at the top, and inside a reply.
fn speakers<'c, 'a>(choice: &'c Choice<'a>, draft: &mut Draft) -> Vec<(Speaker, &'c Mark<'a>)> {
    let turns = &choice.turns;
    let mut speakers = Vec::new();
    for mark in choice.others.iter().filter(|_| choice.dialect.is_none() || choice.is(Kind::Steps)) {
        let next = turns.partition_point(|(_, turn)| turn.start < mark.start);
        let is_reply = |at: usize| turns.get(at).is_some_and(|(role, _)| *role == Role::Assistant);
        let is_in_reply = next > 0 && is_reply(next - 1) && is_reply(next);
        let names_its_tool = next > 0 && !mark.label.aside().is_empty();
        if mark.is(Voice::System) && next == 0 {
            speakers.push((Speaker::System, mark));
        } else if mark.is(Voice::Tool) && (is_in_reply || names_its_tool) {
            speakers.push((Speaker::Tool, mark));
        } else if next > 0 {
            draft.note(NoticeKind::UnclearSpeaker);
        }
    }
    // SpecStory writes `Agent - sidechain`.
    let speaker = |role, mark: &Mark<'_>| {
        if mark.label.written.contains("- sidechain") { Speaker::SubAgent } else { Speaker::Chat(role) }
    };
    speakers.extend(turns.iter().map(|(role, mark)| (speaker(*role, mark), mark)));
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
fn stamp(aside: &str, body: &str) -> Stamp {
    if let Some(found) = STAMP.captures(aside) {
        return Stamp::new(Time::parse(&found[2]).0, found.get(1).map(|model| model.as_str()));
    }
    let tag = body.trim_start().strip_prefix("<time datetime=\"").and_then(|tag| tag.split_once('"'));
    Stamp::new(tag.and_then(|(time, _)| Time::parse(time).0), None)
}
