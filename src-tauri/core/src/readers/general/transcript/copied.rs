//! What copying does to a rendered page: tables become tabs, and code loses its fence but gains button captions.

use std::sync::LazyLock;

use regex::Regex;

use crate::markdown::fences::{self, Line};
use crate::markdown::languages;
use crate::pattern::pattern;
use crate::readers::kit::Draft;
use crate::{NoticeKind, markdown};

/// The buttons above a code block, a line each. Of two that start alike, the longer comes first.
const BUTTONS: &[&[&str]] = &[
    &["Copy code"],
    &["CopyEdit"],
    &["Copy", "Edit"],
    &["Copy", "Download", "Run"],
    &["Copy", "Download"],
    &["Collapse", "Wrap", "Run", "Copy"],
    &["Collapse", "Wrap", "Copy"],
    &["Copier le code"],
    &["CopierModifier"],
    &["Copier", "Modifier"],
    &["Copiar código"],
    &["Code kopieren"],
    &["KopierenBearbeiten"],
    &["Kopieren", "Bearbeiten"],
    &["Kopiëren", "Bewerken"],
    &["Копировать код"],
    &["复制代码"],
    &["複製程式碼"],
    &["コードをコピーする"],
    &["코드 복사"],
    &["Copy"],
];

static LIST_ITEM: LazyLock<Regex> = pattern!(r"\A\s*(?:[-*+•◦▪·●○■–]|[0-9]{1,3}[.)]|[a-z][.)]) *\t");

/// The text with its tables as Markdown, and without button captions.
pub(super) fn restore(text: &str, draft: &mut Draft) -> String {
    let lines = fences::lines(text);
    let is_markdown = markdown::may_have_fence(text);
    let mut restored = String::with_capacity(text.len());
    let (mut rest, mut no_table_before) = (&lines[..], 0);
    while let [line, after @ ..] = rest {
        // A code block may have no language above its buttons.
        let stands_above_code = |row: &&[&str]| *row != ["Copy"] && rest.len() > row.len();
        if !line.fenced
            && !line.text.starts_with([' ', '\t'])
            && let Some(row) = buttons(rest).filter(stands_above_code)
        {
            draft.note(NoticeKind::CopiedCode);
            rest = &rest[row.len()..];
            continue;
        }
        if let Some(count) = line_numbers(&restored, rest) {
            draft.note(NoticeKind::Furniture);
            rest = &rest[count..];
            continue;
        }
        let rows = if line.start < no_table_before { &[] } else { equal_rows(rest) };
        if is_table(rows) {
            push_table(&mut restored, rows);
            rest = &rest[rows.len()..];
            restored.push_str(if rest.first().is_some_and(Line::is_blank) { "\n" } else { "\n\n" });
            continue;
        }
        no_table_before = rows.last().map_or(no_table_before, |last| last.end);
        restored.push_str(&text[line.start..line.end]);
        rest = after;
        match after {
            _ if line.fenced => {}
            // An editor that converts the page puts the block's header inside the fence.
            [language, below @ ..] if language.fenced => {
                if let Some(count) =
                    buttons_below(language, below).filter(|count| *count > 1 || below[0].text != "Copy")
                {
                    if line.text.ends_with('`') {
                        restored.insert_str(restored.len() - 1, language.text.trim());
                    }
                    rest = &below[count..];
                }
            }
            _ => match buttons_below(line, after) {
                Some(count) => {
                    draft.note(NoticeKind::CopiedCode);
                    rest = &after[count..];
                    // The code starts here, whatever tabs it has.
                    no_table_before = equal_rows(rest).last().map_or(no_table_before, |last| last.end);
                }
                None if !is_markdown && !after.is_empty() && is_language(line) => draft.note(NoticeKind::CopiedCode),
                None => {}
            },
        }
    }
    if lines.iter().any(is_lone_symbol) {
        draft.note(NoticeKind::MathsWithoutTex);
    }
    restored
}

/// The buttons that these lines start with.
fn buttons(lines: &[Line<'_>]) -> Option<&'static [&'static str]> {
    let texts = lines.iter().map(|line| line.text.trim());
    let first = texts.clone().next()?;
    BUTTONS.iter().copied().find(|row| row[0] == first && texts.clone().take(row.len()).eq(row.iter().copied()))
}

/// How many lines are an editor's numbers, which stand between a canvas's title and its code. A program's output
/// counts too, but follows a sentence or a button.
fn line_numbers(above: &str, lines: &[Line<'_>]) -> Option<usize> {
    const LEAST: usize = 5;
    // The editor measures its margin with `99`.
    let spacer = usize::from(matches!(lines[0].text, "9" | "99" | "999" | "9999"));
    let count =
        lines[spacer..].iter().zip(1_usize..).take_while(|(line, number)| line.text.parse() == Ok(*number)).count();
    if count < LEAST || lines.get(spacer + count).is_none_or(Line::is_blank) {
        return None;
    }
    let title = markdown::split_last_line(above).1;
    let is_below_title =
        above.ends_with("\n\n") && title.ends_with(char::is_alphanumeric) && languages::extension(title).is_none();
    let has_code = lines.len() - spacer - count >= count / 2;
    ((is_below_title || spacer > 0) && has_code).then_some(spacer + count)
}

fn is_language(line: &Line<'_>) -> bool {
    line.text.len() < 16 && languages::extension(line.text.trim_end()).is_some()
}

/// A copied formula has each of its mathematical letters on a line of its own.
fn is_lone_symbol(line: &Line<'_>) -> bool {
    line.text.len() == 4 && line.text.starts_with(|c| ('\u{1d400}'..='\u{1d7ff}').contains(&c))
}

/// How many lines below a code block's language are buttons. `Copy` is a common word, so it needs a known language.
fn buttons_below(language: &Line<'_>, below: &[Line<'_>]) -> Option<usize> {
    let gap = usize::from(below.first()?.is_blank() && !language.fenced);
    let word = Some(language.text.trim()).filter(|word| !word.is_empty() && !word.contains(' '))?;
    let row = buttons(&below[gap..])?;
    let is_word = word.chars().all(|c| c.is_ascii_lowercase() || "0123456789+#-".contains(c));
    (is_language(language) || word == "Code" || (is_word && row != ["Copy"])).then_some(gap + row.len())
}

/// The lines from the first on that have the same number of tabs.
fn equal_rows<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let tabs = |line: &Line<'_>| {
        let is_indented_only = line.text.starts_with(char::is_whitespace) && !line.text.trim().contains('\t');
        let count = memchr::memchr_iter(b'\t', line.text.as_bytes()).count();
        (count > 0 && !line.fenced && !is_indented_only && !LIST_ITEM.is_match(line.text)).then_some(count)
    };
    let Some(count) = lines.first().and_then(tabs) else { return &[] };
    &lines[..lines.iter().take_while(|line| tabs(line) == Some(count)).count()]
}

/// A first cell may be empty, but not in every row: that is indentation.
fn is_table(rows: &[Line<'_>]) -> bool {
    rows.len() >= 2 && rows.iter().any(|row| !row.text.starts_with('\t') && row.text.trim().contains('\t'))
}

fn push_table(text: &mut String, rows: &[Line<'_>]) {
    let cells: Vec<Vec<_>> = rows.iter().map(|row| row.text.split('\t').map(str::trim).collect()).collect();
    if !text.is_empty() && !text.ends_with("\n\n") {
        text.push('\n');
    }
    text.push_str(&markdown::table(&cells[0], &cells[1..]));
}
