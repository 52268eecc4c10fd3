//! What stands above the first turn.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::{Draft, Head, json, lines};
use crate::readers::sites;
use crate::{NoticeKind, markdown};

static FRONT_MATTER: LazyLock<Regex> =
    pattern!(r"\A\s*--- *\n((?:\w[\w -]*:.*\n)(?:(?:[[:word:][:^ascii:] \t].*|- .*)?\n)*?)--- *(?:\n|\z)");

/// The lines that exporters put under the title.
static EXPORTERS_LINE: LazyLock<Regex> = pattern!(
    r"(?ix) \A (?:
        \*\*(?:Created|Updated|Exported|Exported\ with|Link|Source|URL|Date|Model|Method|Turns)(?::\*\*|\*\*:)
      | \#\#\ SpecStory\s*\z | (?:_|🚀\ )?Exported\ (?:on|with)\ | Extracted:\ [0-9] | Source:\ \[[^\]]+\]\(http\S+\s*\z
      | This\ conversation\ was\ generated\ with\ 
      | [-*]\ \**(?:Title|URL|Source|Exported(?:\ at|\ on)?)(?::\**|\**:)\ 
        | <!--.*-->\s*\z | (?:>\ From|Source|URL|Link):\ +<?https?://\S+\s*\z | .{0,40}\[Chat\ Link\]\(
    )"
);
/// The account's name. It looks like a label, so it counts only beside the lines above.
static ACCOUNT_LINE: LazyLock<Regex> = pattern!(r"(?i)\A\*\*User:\*\*");
static ADDRESS: LazyLock<Regex> = pattern!(r#"https?://[^\s<>()\[\]"]+"#);
static EXPORTERS_OWN_LINK: LazyLock<Regex> = pattern!(r"(?i)\A(?:\W*Exported with|<!--|This conversation)");
/// Where a header states the title, its heading is a general one.
static STATED_TITLE: Rare = rare!(["Title"], r"\A[-*] \**Title(?::\**|\**:) (.+)");
static SPECSTORY_SESSION: Rare = rare!([" Session "], r"\A<!-- (.+?) Session ([[:word:]-]+)");
static MESSAGE_COUNT: Rare =
    rare!(["message"], r"(?m)^(?:description:.* conversation with (\d+) messages|message_count: *(\d+))");

/// The members of the YAML front matter, and the text after it.
fn split_front_matter(text: &str) -> (&str, &str) {
    if !text.trim_start().starts_with("---") {
        return ("", text);
    }
    let found = FRONT_MATTER.captures(text).and_then(|found| Some((found.get(1)?.as_str(), found[0].len())));
    found.map_or(("", text), |(members, length)| (members, &text[length..]))
}

pub(super) fn has_front_matter(text: &str) -> bool {
    !split_front_matter(text).0.is_empty()
}

/// How many messages an Obsidian note says it has.
pub(super) fn message_count(text: &str) -> Option<usize> {
    MESSAGE_COUNT.captures(split_front_matter(text).0)?.extract::<1>().1[0].parse().ok()
}

fn title(line: &str) -> Option<&str> {
    line.strip_prefix("# ")
}

fn is_furniture(line: &str) -> bool {
    markdown::is_blank(line) || lines::is_rule(line) || EXPORTERS_LINE.is_match(line)
}

/// Where the first line starts that is neither front matter, the title nor an exporter's.
pub(super) fn length(text: &str) -> usize {
    let rest = split_front_matter(text).1;
    let mut has_title = false;
    let is_header =
        |line: &&str| is_furniture(line) || (title(line).is_some() && !std::mem::replace(&mut has_title, true));
    text.len() - rest.len() + rest.split_inclusive('\n').take_while(is_header).map(str::len).sum::<usize>()
}

/// Gives the draft its head, and sets the other lines aside.
pub(super) fn read(text: &str, draft: &mut Draft) {
    let (head, other_lines) = parse(text);
    draft.head = head;
    set_aside(&other_lines, draft);
}

/// The title, the address and the site, and the lines that are no part of a header.
pub(super) fn parse(text: &str) -> (Head, String) {
    let (members, rest) = split_front_matter(text);
    let mut head = Head::default();
    let mut named_site = None;
    for (key, value) in members.lines().filter_map(|member| member.split_once(':')) {
        let value = scalar(value.trim());
        match &*key.to_lowercase() {
            "title" => head.title = value,
            "source" | "url" if ADDRESS.is_match(&value) => head.url = value,
            "source" | "author" => named_site = named_site.or(sites::named(&value)),
            _ => {}
        }
    }
    let is_exporters = rest.lines().any(|line| EXPORTERS_LINE.is_match(line));
    let is_member = |line: &&str| line.contains(':') || !line.starts_with(char::is_alphanumeric);
    let mut other_lines: String = members.split_inclusive('\n').filter(|line| !is_member(line)).collect();
    let mut has_title = false;
    // Early files of SpecStory have their title in a second heading like the first.
    let below_signature =
        rest.trim_start().strip_prefix("## SpecStory\n").and_then(|below| lines::filled(below).next());
    for line in rest.lines() {
        let early_title = line.strip_prefix("## ").filter(|_| below_signature == Some(line));
        if !has_title && let Some(title) = title(line).or(early_title) {
            has_title = true;
            if head.title.is_empty() {
                head.title = title.to_owned();
            }
        } else if let Some(stated) = STATED_TITLE.captures(line) {
            head.title = stated[1].trim().to_owned();
        } else if let Some(session) = SPECSTORY_SESSION.captures(line) {
            named_site = sites::named(&session[1]).or_else(|| agent_in(&session[1]));
            head.id = Some(session[2].to_owned());
        } else if EXPORTERS_LINE.is_match(line) {
            if head.url.is_empty() && !EXPORTERS_OWN_LINK.is_match(line) {
                head.url.extend(ADDRESS.find(line).map(|address| address.as_str()));
            }
        } else if !(is_exporters && ACCOUNT_LINE.is_match(line)) {
            other_lines.extend([line, "\n"]);
        }
    }
    head.site = sites::of_url(&head.url).map(|site| site.id).or(named_site).unwrap_or("").to_owned();
    (head, other_lines)
}

/// SpecStory has called one agent `cursor`, `cursoride` and `Cursor IDE`.
fn agent_in(name: &str) -> Option<&'static str> {
    let agents = [("cursor", "cursor"), ("copilot", "github-copilot"), ("vscode", "github-copilot")];
    agents.into_iter().find(|(word, _)| name.to_lowercase().contains(word)).map(|(_, site)| site)
}

fn scalar(value: &str) -> String {
    let between = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    match (between('"'), between('\'')) {
        (Some(inside), _) => json::parse_embedded(value).unwrap_or_else(|| inside.to_owned()),
        (_, Some(inside)) => inside.replace("''", "'"),
        _ => value.to_owned(),
    }
}

/// Keeps text that belongs to no message where the window can find it.
pub(super) fn set_aside(text: &str, draft: &mut Draft) {
    if !text.lines().all(is_furniture) {
        draft.preamble = Some(markdown::trim(text).to_owned());
        draft.note(NoticeKind::Preamble);
    }
}
