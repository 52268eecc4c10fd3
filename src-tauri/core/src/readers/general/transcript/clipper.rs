//! AI Chat Clipper's Markdown, text and context handoff. Chatsift writes the same Markdown, so messages are kept
//! byte for byte, but for its escapes.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::{Captures, Regex};

use super::label::{Frame, Label, Style};
use super::lines::{self, Line};
use super::{header, site_named};
use crate::pattern::pattern;
use crate::readers::kit::{Context, Draft, Stamp, saved_pictures};
use crate::readers::sites;
use crate::{NoticeKind, Role, markdown};

/// The handoff's first line, the source line of the Markdown, or the head of the text.
pub(super) static SIGNATURE: LazyLock<Regex> = pattern!(
    r"(?imx) ^\[SYSTEM\ INSTRUCTION:\ CONTEXT\ HANDOFF\]
      | ^\*Source:\ +\[(?<site>.*?)\]\((?<link>.*)\)\*\s*\n\#\#\s
      | ^(?:(?<title>.+)\n=+\s*\n)?Source:\ *(?<url>\S*)\s*\n---\ .+\ ---\ *$"
);
static HANDOFF: LazyLock<Regex> =
    pattern!(r"(?ms)^<<< START OF TRANSCRIPT DATA[^\n]*\n(?:(.*)^<<< END OF TRANSCRIPT DATA|(.*))");

pub(super) fn read(text: &str, context: &mut Context<'_>) {
    let is_handoff = SIGNATURE.find(text).is_some_and(|found| found.as_str().starts_with('['));
    let text = HANDOFF.captures(text).filter(|_| is_handoff).map_or(text, |found| found.extract::<1>().1[0]);
    let Some(signature) = SIGNATURE.captures(text).filter(|found| !found[0].starts_with('[')) else {
        return super::labelled::read(text, context);
    };
    let part = |name| signature.name(name).map(|part| part.as_str());
    let mut draft = Draft::default();
    let above = header::read(&text[..signature.get_match().start()], &mut draft);
    header::set_aside(&above, &mut draft);
    let head = &mut draft.head;
    head.title.extend(part("title").filter(|_| head.title.is_empty()));
    head.url = part("link").map_or_else(|| part("url").unwrap_or("").to_owned(), destination);

    let turns = &text[text[..signature.get_match().end()].rfind('\n').map_or(0, |end| end + 1)..];
    let frame = if part("site").is_some() { Frame::Heading(2) } else { Frame::Dashes };
    let lines = lines::split(turns);
    let labels = labels(&lines, frame);
    // The text layout has no id, and some sites share a host.
    let labelled_site = || labels.iter().find_map(|(_, name)| site_named(name));
    let site = part("site").or_else(labelled_site).or_else(|| Some(sites::of_url(&head.url)?.id));
    head.site = site.unwrap_or("").to_owned();
    read_turns(turns, &lines, &labels, frame, &mut draft);
    context.emit(draft);
}

/// Undoes the escapes of a link's address.
fn destination(written: &str) -> String {
    let link = format!("[]({written})");
    let parsed = Parser::new(&link).find_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.to_string()),
        _ => None,
    });
    parsed.unwrap_or_else(|| written.to_owned())
}

/// The places and names of the lines that have a label's shape, in fences too.
fn labels<'a>(lines: &[Line<'a>], frame: Frame) -> Vec<(usize, &'a str)> {
    let name = |line: &Line<'a>| {
        let Label { style, name, detail, rest } = Label::parse(line.text)?;
        let is_bare = style == Style { frame, ..Default::default() } && detail.is_empty() && rest.is_empty();
        is_bare.then_some(name)
    };
    lines.iter().enumerate().filter_map(|(at, line)| Some((at, name(line)?))).collect()
}

fn read_turns(text: &str, lines: &[Line<'_>], labels: &[(usize, &str)], frame: Frame, draft: &mut Draft) {
    let names = ["User", assistant(&draft.head.site, labels)];
    let is_exact = |&(at, name): &(usize, &str)| {
        let is_spaced = (at == 0 || lines[at - 1].is_blank()) && lines.get(at + 1).is_none_or(Line::is_blank);
        let written = lines[at].text.trim_end();
        is_spaced && names.contains(&name) && (frame == Frame::Dashes || written.strip_prefix("## ") == Some(name))
    };
    // In a file that nobody has edited, a heading that differs from a label in any way is a message's own.
    let is_untouched = labels.first().is_some_and(is_exact);
    let mut turns = Vec::new();
    // Up to here, the text is known to leave no fence open.
    let mut settled = 0;
    for label in labels {
        let line = lines[label.0];
        let Some(speaker) = names.iter().position(|name| name.eq_ignore_ascii_case(label.1)) else { continue };
        if line.start < settled {
            continue;
        }
        // Marks in indented code, or a fence that ended with its list, can seem to reach this line.
        if line.fenced
            && let Some(marks) = markdown::open_fence(&text[settled..line.start])
        {
            settled = lines[label.0..].iter().find(|line| line.closes(marks)).map_or(text.len(), |line| line.end);
        } else if is_untouched && !is_exact(label) {
            draft.note(NoticeKind::UnclearSpeaker);
        } else {
            turns.push(([Role::User, Role::Assistant][speaker], line));
            settled = line.end;
        }
    }
    header::set_aside(&text[..turns.first().map_or(text.len(), |(_, line)| line.start)], draft);
    for (at, (role, label)) in turns.iter().enumerate() {
        let next = turns.get(at + 1).map(|(_, next)| next.start);
        let body = &text[label.end..next.unwrap_or(text.len())];
        if next.is_some() && markdown::open_fence(body).is_some() {
            draft.note(NoticeKind::UnclosedFence);
        }
        draft.separate_turn(*role, Stamp::default());
        draft.verbatim(&if frame == Frame::Dashes { restore_quotes(body) } else { unescape(body, &names) });
        saved_pictures::locate_urls(body, draft);
    }
}

/// Takes out what Chatsift's Markdown adds: the end of a fence that was open, and a backslash before a label.
fn unescape<'a>(body: &'a str, names: &[&str]) -> Cow<'a, str> {
    static ESCAPED: LazyLock<Regex> = pattern!(r"(?m)^\\(\\*## (.+))");
    let closed = body.trim_end().strip_suffix("\n<!-- The message left this fence open. -->").map(lines::split_last);
    let body =
        closed.filter(|(open, closer)| markdown::open_fence(open) == Some(closer)).map_or(body, |(open, _)| open);
    let code = LazyCell::new(|| markdown::Spans::of(body));
    ESCAPED.replace_all(body, |found: &Captures<'_>| {
        let start = found.get_match().start();
        let is_code = code.in_block(start);
        found[usize::from(names.contains(&found[2].trim_end()) && !is_code)].to_owned()
    })
}

/// A later Clipper may know a site that Chatsift does not, and then labels its replies with the site's name.
fn assistant<'a>(site: &str, labels: &[(usize, &'a str)]) -> &'a str {
    let usual = sites::label(site);
    let names = || labels.iter().map(|(_, name)| *name);
    let spells_site = |name: &&str| name.replace([' ', '.'], "-").eq_ignore_ascii_case(site);
    names().find(spells_site).filter(|_| !names().any(|name| name == usual)).unwrap_or(usual)
}

/// The text layout writes a quote's lines behind a bar. Only reasoning is told from a table's rows with certainty.
fn restore_quotes(body: &str) -> Cow<'_, str> {
    static THINKING: LazyLock<Regex> = pattern!(r"(?m)^\| Thinking *((?:\n\|(?: .*)?$)+)");
    THINKING.replace_all(body, |found: &Captures<'_>| {
        let lines: Vec<_> = found[1].lines().map(|line| line.get(2..).unwrap_or("")).collect();
        markdown::thinking(markdown::trim(&lines.join("\n")))
    })
}
