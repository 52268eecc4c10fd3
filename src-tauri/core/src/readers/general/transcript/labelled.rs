//! Transcripts in which a label opens each turn.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Match, Regex};

use super::choice::{self, Choice};
use super::dialects::{Dialect, Kind, SYSTEM_NAMES, TOOL_NAMES};
use super::label::{Frame, Style};
use super::marks::Mark;
use super::{MOST_LINES_ABOVE, copied, footnotes, header, lines, markup, rules, site_named};
use crate::pattern::pattern;
use crate::readers::kit::{Context, Draft, Stamp, Time, saved_pictures};
use crate::{NoticeKind, Role, markdown};

/// Lines that only the top of a page has.
static PAGE_TOP: LazyLock<Regex> = pattern!(
    r"(?imx) ^\#*\ *(?: Skip\ to\ content | Chat\ history | Conversation\ with\ Gemini | Ignorer\ et\ passer\ au\ contenu
      | Gå\ vidare\ till\ innehållet | Chatthistorik | Zum\ Inhalt\ springen | Saltar\ al\ contenido | New\ chat
      | Explore\ GPTs | Conversa\ com\ o\ Gemini | Chatgeschiedenis | Chuyển\ đến\ nội\ dung | Lịch\ sử\ đoạn\ chat
    )\ *$"
);
/// Titles of other chats follow this.
static SIDEBAR: LazyLock<Regex> = pattern!(r"(?im)^(?:New chat|Today|Yesterday|Previous \d+ Days|Chats) *$");
static DAY: LazyLock<Regex> =
    pattern!(r"(?i)\A\s*(?:Today|Yesterday|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|ChatGPT(?: \d\S*)?)\s*\z");
/// SpecStory's `(model time)`.
static STAMP: LazyLock<Regex> = pattern!(r"\A(?:(\S+) )?(\d{4}-\d\d-\d\d[ T][\d:.]+(?:Z|[+-]\d\d:?\d\d))\z");

/// A turn of the chat, or one that is left out.
type Speaker = Result<Role, NoticeKind>;

pub(super) fn read(text: &str, context: &mut Context<'_>) {
    let Some(choice) = choice::choose(text) else { return };
    let mut draft = Draft::default();
    let has_footnotes = choice.dialect.has_footnotes || header::has_front_matter(text);
    let linked = if has_footnotes { footnotes::inline(text, &footnotes::MARKDOWN, &mut draft) } else { text.into() };
    match &linked {
        Cow::Borrowed(_) => read_turns(text, choice, &mut draft),
        Cow::Owned(text) => choice::choose(text).into_iter().for_each(|choice| read_turns(text, choice, &mut draft)),
    }
    context.emit(draft);
}

fn read_turns(text: &str, choice: Choice<'_>, draft: &mut Draft) {
    let dialect = choice.dialect;
    let site = site(&choice, text);
    let turns = speakers(choice, draft);
    let Some((opener, first)) = turns.first() else { return };
    let (above, style) = (&text[..first.start], first.label.style);
    let ends = turns.iter().skip(1).map(|(_, next)| next.start).chain([text.len()]);
    let body = |mark: &Mark<'_>, end| match dialect.kind {
        Kind::PageWithPreviews => mark.without_preview(text, end),
        _ => &text[mark.body..end],
    };
    let mut bodies: Vec<_> = turns.iter().zip(ends).map(|((_, mark), end)| body(mark, end)).collect();
    drop_separators(&mut bodies, dialect, style);

    let is_copied = style.is_plain() && site != "github-copilot";
    let rules = if is_copied && site == "chatgpt" { &rules::CHATGPT } else { dialect.rules };
    let write = |role, body: &str, draft: &mut Draft| {
        let body = if style.frame == Frame::Callout { lines::unquote(body).into() } else { Cow::from(body) };
        let body = if is_copied || dialect.is_page() { copied::restore(&body, draft).into() } else { body };
        markup::write(&body, role, rules, draft);
        saved_pictures::locate_urls(&body, draft);
    };

    let opens_with_reply = *opener == Ok(Role::Assistant) && !markdown::is_blank(bodies[0]);
    let prompt = read_top(above, opens_with_reply && !dialect.is_exporter(), is_copied, draft);
    if dialect.is_generic() && !markdown::is_blank(&prompt) {
        draft.note(NoticeKind::UnclearSpeaker);
    }
    draft.separate_turn(Role::User, Stamp::default());
    write(Role::User, &prompt, draft);
    if draft.head.site.is_empty() {
        draft.head.site = site.to_owned();
    }

    for (at, ((speaker, mark), body)) in turns.iter().zip(&bodies).enumerate() {
        let role = match speaker {
            Ok(role) => *role,
            Err(kind) => {
                draft.note(*kind);
                continue;
            }
        };
        let previous = at.checked_sub(1).map(|previous| turns[previous].0);
        if dialect.is_page() && previous == Some(Ok(role)) {
            draft.note(NoticeKind::UnclearSpeaker);
        }
        if at + 1 < turns.len() && markdown::open_fence(body).is_some() {
            draft.note(NoticeKind::UnclosedFence);
        }
        if dialect.kind == Kind::Steps || previous == Some(Err(NoticeKind::ToolMessages)) {
            draft.turn(role, stamp(mark.label.detail, body));
        } else {
            draft.separate_turn(role, stamp(mark.label.detail, body));
        }
        write(role, body, draft);
    }
    if header::message_count(above).is_some_and(|count| count != turns.len()) {
        draft.note(NoticeKind::UnclearSpeaker);
    }
}

/// The site that the assistant's label names, else the dialect's, else the one in an exporter's footer.
fn site(choice: &Choice<'_>, text: &str) -> &'static str {
    let reply = choice.turns.iter().find(|(role, _)| *role == Role::Assistant).map(|(_, mark)| &*mark.key);
    let named = reply.and_then(|name| site_named(name).or_else(|| site_named(name.split_once(' ')?.0)));
    let footer = lines::split_last(text).1.strip_prefix("Powered by ").filter(|_| choice.dialect.is_exporter());
    let credited = footer.and_then(|credit| site_named(credit.trim_start_matches('[').split_once(" Exporter")?.0));
    // Several pages share their label for the user.
    named.or(credited).unwrap_or(if reply.is_none() && choice.dialect.is_page() { "" } else { choice.dialect.site })
}

/// Adds the turns of systems and tools. `System: Linux` may as well be a line of a prompt, so they count only where
/// such turns stand: at the top, and inside a reply.
fn speakers<'a>(choice: Choice<'a>, draft: &mut Draft) -> Vec<(Speaker, Mark<'a>)> {
    let Choice { dialect, turns, others, is_guess } = choice;
    // The replies may have a label that is not known.
    let lacks_replies = turns.len() > 1 && turns.iter().all(|(role, _)| *role == Role::User);
    if is_guess || dialect.kind == Kind::Doubtful || (lacks_replies && dialect.is_generic()) {
        draft.note(NoticeKind::UnclearSpeaker);
    }
    let mut speakers = Vec::new();
    for mark in others.into_iter().filter(|_| dialect.is_generic() || dialect.kind == Kind::Steps) {
        let next = turns.partition_point(|(_, turn)| turn.start < mark.start);
        let around = turns.get(next.saturating_sub(1)..=next).filter(|_| next > 0);
        let is_in_reply = around.is_some_and(|around| around.iter().all(|(role, _)| *role == Role::Assistant));
        if SYSTEM_NAMES.contains(&&*mark.key) && next == 0 {
            speakers.push((Err(NoticeKind::SystemMessages), mark));
        } else if TOOL_NAMES.contains(&&*mark.key) && (is_in_reply || !mark.label.detail.is_empty()) {
            speakers.push((Err(NoticeKind::ToolMessages), mark));
        } else if next > 0 {
            draft.note(NoticeKind::UnclearSpeaker);
        }
    }
    let speaker = |role, key: &str| if key.ends_with("sidechain") { Err(NoticeKind::SubAgents) } else { Ok(role) };
    speakers.extend(turns.into_iter().map(|(role, mark)| (speaker(role, &mark.key), mark)));
    speakers.sort_by_key(|(_, mark)| mark.start);
    speakers
}

/// Removes the rules between turns, and the one at the end of a file that has them.
fn drop_separators(bodies: &mut [&str], dialect: &Dialect, style: Style<'_>) {
    let Some((last, others)) = bodies.split_last_mut() else { return };
    let ruled = others.iter().filter(|body| lines::before_rule(body).is_some()).count();
    // Chatsift's own Markdown has no separators, so there a rule is the message's own.
    let may_be_ours = dialect.is_generic() && style == Style { frame: Frame::Heading(2), ..Style::default() };
    if ruled == 0 || (may_be_ours && ruled < others.len()) {
        return;
    }
    for body in others.iter_mut().chain([last]) {
        *body = lines::before_rule(body).unwrap_or(body);
    }
}

/// Reads what stands above the first label. Returns the prompt, if one is missing there.
fn read_top(above: &str, lacks_prompt: bool, is_copied: bool, draft: &mut Draft) -> String {
    // Below a sentence or in the middle of other text, these words are that text's own.
    let is_at_edge = |top: Match<'_>| {
        let before = &above[..top.start()];
        let is_first = lines::count_filled(before) <= MOST_LINES_ABOVE && !has_sentence(before);
        is_first || top.as_str().contains("Gemini") || (!lacks_prompt && markdown::is_blank(&above[top.end()..]))
    };
    let last_top = PAGE_TOP.find_iter(above).last().filter(|_| !header::has_front_matter(above));
    let page_top = last_top.filter(|last| PAGE_TOP.find(above).into_iter().chain([*last]).any(is_at_edge));
    let text = match page_top {
        Some(top) if lacks_prompt && SIDEBAR.is_match(&above[top.start()..]) => {
            // Nothing shows where the sidebar ends, so only the last line is safe to take.
            let (unsure, prompt) = lines::split_last(&above[top.end()..]);
            header::set_aside(unsure, draft);
            draft.note(NoticeKind::UnclearSpeaker);
            prompt.to_owned()
        }
        Some(top) if SIDEBAR.is_match(&above[top.start()..]) && !has_sentence(&above[top.end()..]) => String::new(),
        Some(top) => above[top.end()..].to_owned(),
        None if is_copied && DAY.is_match(above) => String::new(),
        None if is_copied && lacks_prompt => above.to_owned(),
        None => header::read(above, draft),
    };
    if lacks_prompt {
        return lines::before_rule(&text).unwrap_or(&text).to_owned();
    }
    header::set_aside(&text, draft);
    String::new()
}

/// A page's buttons and its chats' titles are a few words each.
fn has_sentence(text: &str) -> bool {
    text.lines().any(|line| line.split_whitespace().count() > 6)
}

/// Only times with a zone are read: the others are local, and their order of day and month is unknown.
fn stamp(detail: &str, body: &str) -> Stamp {
    if let Some(found) = STAMP.captures(detail) {
        return Stamp::new(Time::parse(&found[2]).0, found.get(1).map(|model| model.as_str()));
    }
    let tag = body.trim_start().strip_prefix("<time datetime=\"").and_then(|tag| tag.split_once('"'));
    Stamp::new(tag.and_then(|(time, _)| Time::parse(time).0), None)
}
