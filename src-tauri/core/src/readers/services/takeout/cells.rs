//! The HTML form. Each `outer-cell` is an activity, whose first `content-cell` has lines divided by `<br>`: the verb
//! and the prompt, any subtitles, the date, and then the answer.

use std::sync::LazyLock;

use dom_query::NodeRef;
use percent_encoding::percent_decode_str;
use regex::Regex;

use super::activity::{self, Activity, Subtitle};
use super::{dates, emit, is_gemini};
use crate::html::{self, Selector, selector};
use crate::pattern::pattern;
use crate::readers::kit::{Context, lines};
use crate::{Error, ErrorKind, markdown};

static CELL: LazyLock<Regex> = pattern!(r#"<div\s+class=["']?outer-cell"#);
static PRODUCT: LazyLock<Regex> = pattern!(r#"<p\s+class=["']?mdl-typography--title["']?\s*>[^<]*"#);
static CAPTION: LazyLock<Regex> = pattern!(r"\A(?:\d+ generated (?:image|video)s?|Attached \d+ files?)\.\z");

static CONTENT: Selector = selector!(".content-cell");
static PREVIEW: Selector = selector!(".mdl-typography--text-right [src]");
static DETAILS: Selector = selector!(".mdl-typography--caption");
static BLOCK: Selector = selector!("p, div, h1, h2, h3, h4, h5, h6, ul, ol, pre, table, blockquote, hr");

/// Other Google products use the same markup under their own name.
pub(super) fn is_activity_page(text: &str) -> bool {
    text.trim_start().starts_with('<')
        && text.contains("outer-cell")
        && html::is_html(text)
        && CELL.is_match(text)
        && products(text).any(is_gemini)
}

fn products(html: &str) -> impl Iterator<Item = &str> {
    PRODUCT.find_iter(html).filter_map(|tag| Some(tag.as_str().split_once('>')?.1.trim()))
}

/// Cells are parsed one at a time, so that the tree of a large file is never in memory whole.
pub(super) fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let starts: Vec<_> = CELL.find_iter(text).map(|cell| cell.start()).collect();
    let mut activities = Vec::new();
    for cell in lines::cut(text, &starts) {
        match activity(cell) {
            Ok(activity) => activities.push(activity),
            Err(error) => context.errors.push(error),
        }
    }
    if activities.is_empty() && context.errors.is_empty() {
        return Err(ErrorKind::NoChat.into());
    }
    emit(&activities, context);
    if html::is_cut_off(text) {
        context.errors.push(ErrorKind::CutOff.into());
    }
    Ok(())
}

fn activity(cell: &str) -> Result<Option<Activity>, Error> {
    if !products(cell).next().is_some_and(is_gemini) {
        return Ok(None);
    }
    let document = html::parse(cell)?;
    let root = document.root();
    let content = html::find(root, &CONTENT).ok_or(ErrorKind::Damaged)?;
    let nodes = content.children();
    let before_blocks = &nodes[..nodes.iter().position(|node| BLOCK.matches(*node)).unwrap_or(nodes.len())];
    let mut lines: Vec<_> = before_blocks.split_inclusive(|node| node.has_name("br")).collect();

    // A prompt may quote a date on a line of its own, but the activity's comes after it.
    let date = lines.iter().rposition(|line| dates::is_date(&text_of(line))).filter(|at| *at > 0);
    lines.truncate(date.map_or(lines.len(), |date| date + 1));
    let (above, answer) = nodes.split_at(lines.iter().map(|line| line.len()).sum());
    let has_answer = answer.iter().any(|node| node.is_nonempty_text() || (node.is_element() && !node.has_name("br")));

    let details = html::find(root, &DETAILS).into_iter().flat_map(|details| details.descendants());
    let previews = html::outermost(root, |node| PREVIEW.matches(*node));
    let date_line = if date.is_some() { lines.pop() } else { None };
    let mut activity = Activity {
        time: date_line.and_then(|line| dates::parse(&text_of(line))),
        links: details.filter_map(|node| Some(node.attr("href")?.to_string())).collect(),
        files: previews.filter_map(|preview| file(preview, "src")).collect(),
        ..Activity::default()
    };
    activity.subtitles = take_subtitles(&mut lines);
    activity.title = lines.iter().map(|line| text_of(line)).collect::<Vec<_>>().join("\n");
    if has_answer {
        activity.files.retain(|file| !answer.iter().any(|node| node.html().contains(file)));
        above.iter().for_each(NodeRef::remove_from_parent);
        // As a `div`, it could be taken for the frame around code.
        content.rename("body");
        activity.drafts.push(Ok(activity::convert(content)));
    }
    if activity.canvas().is_some()
        && let Some((_, body)) = activity.title.split_once('\n')
    {
        activity.subtitles = vec![Subtitle { text: body.to_owned(), file: String::new() }];
    }
    Ok(Some(activity))
}

/// Uploads are links to files, and the line before them counts them, in whatever language.
fn take_subtitles(lines: &mut Vec<&[NodeRef<'_>]>) -> Vec<Subtitle> {
    let mut subtitles: Vec<Subtitle> = Vec::new();
    while let [_, .., line] = lines[..] {
        let text = markdown::one_line(&text_of(line));
        let file = line.iter().find_map(|node| file(*node, "href"));
        let counts_files =
            subtitles.last().is_some_and(|next| !next.file.is_empty()) && text.contains(&subtitles.len().to_string());
        if file.is_none() && !counts_files && !CAPTION.is_match(&text) {
            break;
        }
        subtitles.push(Subtitle { text, file: file.unwrap_or_default() });
        lines.pop();
    }
    subtitles.reverse();
    subtitles
}

fn file(node: NodeRef<'_>, attribute: &str) -> Option<String> {
    let path = node.attr(attribute).filter(|path| html::is_relative(path))?;
    Some(percent_decode_str(&path).decode_utf8_lossy().into_owned())
}

fn text_of(line: &[NodeRef<'_>]) -> String {
    line.iter().map(|node| node.text().to_string()).collect::<String>().trim_start_matches('\n').to_owned()
}
