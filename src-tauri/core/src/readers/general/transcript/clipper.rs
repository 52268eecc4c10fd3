//! AI Chat Clipper's Markdown, text and context handoff. Chatsift writes the same Markdown, so messages are kept
//! byte for byte, but for its escapes.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::{Captures, Regex};

use super::labels::is_label;
use super::{header, labelled};
use crate::markdown::fences::{self, Line};
use crate::model::site_name;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::{Context, Draft, Stamp, lines, saved_pictures};
use crate::readers::sites;
use crate::{Error, NoticeKind, Role, markdown};

/// The handoff's first line, the source line of the Markdown, or the head of the text.
pub(super) static SIGNATURE: Rare = rare!(
    ["source:", "context handoff"],
    r"(?imx) ^(?<handoff>\[SYSTEM\ INSTRUCTION:\ CONTEXT\ HANDOFF\])
      | ^(?:\*|<!--\ )Source:\ +\[(?<site>.*?)\]\((?<link>.*)\)(?:\*|\ -->)\s*\n\#\#\s
      | ^(?:(?<title>.+)\n=+\s*\n)?Source:\ *(?<url>\S*)\s*\n---\ .+\ ---\ *$"
);
static HANDOFF: LazyLock<Regex> =
    pattern!(r"(?ms)^<<< START OF TRANSCRIPT DATA[^\n]*\n(?:(.*)^<<< END OF TRANSCRIPT DATA|(.*))");

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Its labels are like `## User`.
    Markdown,
    /// Its labels are like `--- User ---`.
    Text,
}

/// A line that has a label's shape.
struct Candidate<'a> {
    /// Its place among the lines.
    at: usize,
    name: &'a str,
}

pub(super) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut start = 0;
    for (end, divider) in text.match_indices(markdown::NEXT_CHAT) {
        // A message may quote such a document in a fence.
        if markdown::open_fence(&text[start..end]).is_none() {
            read_chat(&text[start..end], context)?;
            start = end + divider.len();
        }
    }
    read_chat(&text[start..], context)
}

fn read_chat(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let whole = text;
    let text = handed_off(whole).unwrap_or(whole);
    if text.len() < whole.len() {
        context.notices.add(NoticeKind::HiddenContext, lines::filled(whole).count() - lines::filled(text).count());
    }
    let Some(signature) = SIGNATURE.captures(text).filter(|found| found.name("handoff").is_none()) else {
        return labelled::read(text, context);
    };
    let part = |name| signature.name(name).map(|part| part.as_str());
    let mut draft = Draft::default();
    header::read(&text[..signature.get_match().start()], &mut draft);
    let head = &mut draft.head;
    if head.title.is_empty() {
        head.title.extend(part("title"));
    }
    head.url = part("link").map_or_else(|| part("url").unwrap_or("").to_owned(), destination);

    // The signature ends on the line of the first label.
    let first_label = text[..signature.get_match().end()].rfind('\n').map_or(0, |end| end + 1);
    let turns = &text[first_label..];
    let layout = if part("site").is_some() { Layout::Markdown } else { Layout::Text };
    let lines = fences::transcript_lines(turns, is_label);
    let labels = candidates(&lines, layout);
    // The text layout has no id, and some sites share a host.
    let labelled_site = || labels.iter().find_map(|label| sites::named(label.name));
    let site = part("site").or_else(labelled_site).or_else(|| Some(sites::of_url(&head.url)?.id));
    head.site = site.unwrap_or("").to_owned();
    read_turns(turns, &lines, &labels, layout, &mut draft);
    context.emit(draft);
    Ok(())
}

/// The transcript inside a handoff, which wraps it in instructions for the next assistant.
fn handed_off(text: &str) -> Option<&str> {
    SIGNATURE.captures(text)?.name("handoff")?;
    let (_, [transcript]) = HANDOFF.captures(text)?.extract();
    Some(transcript)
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

/// Those in fences too.
fn candidates<'a>(lines: &[Line<'a>], layout: Layout) -> Vec<Candidate<'a>> {
    let name = |line: &'a str| match layout {
        Layout::Markdown => lines::heading(line).filter(|(level, _)| *level == 2).map(|(_, name)| name),
        Layout::Text => line.trim_end().strip_prefix("---")?.strip_suffix("---"),
    };
    lines.iter().enumerate().filter_map(|(at, line)| Some(Candidate { at, name: name(line.text)?.trim() })).collect()
}

/// Whether it is written as Clipper writes a label: with this very name, one space, and a blank line on each side.
fn is_exact(label: &Candidate<'_>, lines: &[Line<'_>], names: &[&str]) -> bool {
    let Candidate { at, name } = *label;
    let is_spaced = (at == 0 || lines[at - 1].is_blank()) && lines.get(at + 1).is_none_or(Line::is_blank);
    let written = lines[at].text.trim_end();
    is_spaced && names.contains(&name) && (written.starts_with('-') || written.strip_prefix("## ") == Some(name))
}

/// Where the block of code ends that holds the first of `lines`, in the message that started at `since`. The parser has
/// the last word, since marks in indented code, or a fence that ended with its list, can seem to reach that line.
fn end_of_code(text: &str, since: usize, lines: &[Line<'_>]) -> Option<usize> {
    let line = lines.first().filter(|line| line.fenced)?;
    let marks = markdown::open_fence(&text[since..line.start])?;
    Some(lines.iter().find(|line| line.closes(marks)).map_or(text.len(), |closer| closer.end))
}

fn read_turns(text: &str, lines: &[Line<'_>], labels: &[Candidate<'_>], layout: Layout, draft: &mut Draft) {
    let names = ["User", assistant(&draft.head.site, labels)];
    let role_of = |name: &str| {
        [Role::User, Role::Assistant].into_iter().zip(names).find(|(_, own)| own.eq_ignore_ascii_case(name))
    };
    // In a file that nobody has edited, a heading that differs from a label in any way is a message's own.
    let is_untouched = labels.first().is_some_and(|first| is_exact(first, lines, &names));
    let mut turns = Vec::new();
    // Up to here, the text is known to leave no fence open.
    let mut settled = 0;
    for label in labels {
        let line = lines[label.at];
        if line.start < settled {
            continue;
        }
        let Some((role, _)) = role_of(label.name) else { continue };
        if let Some(end) = end_of_code(text, settled, &lines[label.at..]) {
            settled = end;
        } else if is_untouched && !is_exact(label, lines, &names) {
            draft.note(NoticeKind::UnclearSpeaker);
        } else {
            turns.push((role, line));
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
        let (stamp, body) = take_details(body);
        draft.separate_turn(*role, stamp);
        draft.own_markdown(&if layout == Layout::Text { restore_quotes(body) } else { unescape(body, &names) });
        saved_pictures::locate_urls(body, draft);
    }
}

/// The time and the model on the line that `--details` puts above a message, and the message without that line.
fn take_details(body: &str) -> (Stamp, &str) {
    static DETAILS: LazyLock<Regex> = pattern!(r"\A\s*\*(?<shown>.+)\* <!-- details (?:(?<time>\S+) )?-->\n");
    static ESCAPE: LazyLock<Regex> = pattern!(r"\\(.)");
    let Some(line) = DETAILS.captures(body) else { return (Stamp::default(), body) };
    let (shown, time) = (ESCAPE.replace_all(&line["shown"], "$1"), line.name("time"));
    let model = if time.is_some() { shown.split_once(" · ").map(|(_, model)| model) } else { Some(&*shown) };
    (Stamp::new(time.and_then(|time| time.as_str().parse().ok()), model), &body[line.get_match().end()..])
}

/// Takes out what Chatsift's Markdown adds: the end of a fence that was open, and a backslash before a label.
fn unescape<'a>(body: &'a str, names: &[&str]) -> Cow<'a, str> {
    static ESCAPED: LazyLock<Regex> = pattern!(r"(?m)^\\(\\*## (.+))");
    let body = reopened(body).unwrap_or(body);
    let code = LazyCell::new(|| markdown::Spans::of(body));
    ESCAPED.replace_all(body, |found: &Captures<'_>| {
        let (whole, [without_backslash, name]) = found.extract();
        let was_escaped = names.contains(&name.trim_end()) && !code.in_block(found.get_match().start());
        if was_escaped { without_backslash } else { whole }.to_owned()
    })
}

/// The message without the closing line, and the comment below it, that were added to a fence that it left open.
fn reopened(body: &str) -> Option<&str> {
    let closed = body.trim_end().strip_suffix("\n<!-- The message left this fence open. -->")?;
    let (open, closer) = markdown::split_last_line(closed);
    (markdown::open_fence(open) == Some(closer)).then_some(open)
}

/// A later Clipper may know a site that Chatsift does not, and then labels its replies with the site's name.
fn assistant<'a>(site: &str, labels: &[Candidate<'a>]) -> &'a str {
    let usual = site_name(site);
    let names = || labels.iter().map(|label| label.name);
    let spells_site = |name: &&str| name.replace([' ', '.'], "-").eq_ignore_ascii_case(site);
    if names().any(|name| name == usual) { usual } else { names().find(spells_site).unwrap_or(usual) }
}

/// The text layout writes a quote's lines behind a bar. Only reasoning is told from a table's rows with certainty.
fn restore_quotes(body: &str) -> Cow<'_, str> {
    static THINKING: LazyLock<Regex> = pattern!(r"(?m)^\| Thinking *((?:\n\|(?: .*)?$)+)");
    THINKING.replace_all(body, |found: &Captures<'_>| {
        let lines: Vec<_> = found[1].lines().map(|line| line.get(2..).unwrap_or("")).collect();
        markdown::thinking(markdown::trim(&lines.join("\n")))
    })
}
