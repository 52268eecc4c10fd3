//! Exports that mark where an exchange starts, and give the answer no label.

use std::sync::LazyLock;

use regex::Regex;

use super::{footnotes, header, labelled};
use crate::markdown::{self, fences};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::markup::{Markup, Rule};
use crate::readers::kit::{Context, Draft, Stamp, lines};
use crate::readers::sites::exporters;
use crate::{Error, NoticeKind, Role};

pub(super) static PERPLEXITY: Rare =
    rare!(["pplx-full-logo"], r#"(?m)^<img src="https://r2cdn\.perplexity\.ai/pplx-full-logo.*"#);
static HIDDEN_REFERENCES: LazyLock<Regex> = pattern!(r#"<span style="display: ?none">(?:\[\^[0-9_]+\]|\s)*</span>"#);

pub(super) static REVIVALSTACK: Rare =
    rare!(["exporter: "], r"(?m)^--- *\n(?:.+\n)*?count: .*\n(?:.+\n)*?exporter: [0-9]");
static NUMBERED_HEADING: LazyLock<Regex> = pattern!(r"(?i)\A## +chat-[0-9]+\s*\z");

/// A prompt is a heading, after `---`. Nothing marks the end of a prompt of several paragraphs.
pub(super) fn read_perplexity(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut draft = Draft::default();
    let logo = PERPLEXITY.find(text).map_or(0..0, |logo| logo.range());
    header::read(&text[..logo.start], &mut draft);
    draft.head.site = "perplexity".to_owned();
    draft.note(NoticeKind::UnclearSpeaker);
    let text = HIDDEN_REFERENCES.replace_all(&text[logo.end..], "");
    let mut starts = vec![0];
    let (mut is_after_rule, mut awaits_footnotes) = (false, false);
    for line in fences::lines(&text).iter().filter(|line| !line.fenced && !line.is_blank()) {
        // An answer has rules and headings of its own, but its footnotes come before the next prompt.
        if is_after_rule && !awaits_footnotes && line.text.starts_with("# ") {
            starts.push(line.start);
        }
        is_after_rule = line.text.trim_end() == "---";
        let is_footer = line.text.starts_with("[^") || line.text.contains('⁂');
        awaits_footnotes = !is_footer && (awaits_footnotes || footnotes::MARKDOWN.is_match(line.text));
    }
    for exchange in lines::cut(&text, &starts) {
        let exchange = lines::without_rule(exchange).trim_start();
        let headed = exchange.strip_prefix("# ").map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
        let (prompt, answer) = headed.unwrap_or(("", exchange));
        let answer = footnotes::inline(answer, &footnotes::MARKDOWN, &mut draft);
        write(prompt, &answer, &exporters::PERPLEXITY_RULES, &mut draft);
    }
    context.emit(draft);
    Ok(())
}

/// Under each `## chat-N`, the prompt is a quote and the rest is the answer.
pub(super) fn read_revivalstack(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let lines = fences::lines(text);
    let headings = lines.iter().filter(|line| !line.fenced && NUMBERED_HEADING.is_match(line.text));
    let starts: Vec<_> = headings.map(|line| line.start).collect();
    let Some(&first) = starts.first() else { return labelled::read(text, context) };
    let mut draft = Draft::default();
    let front_matter = REVIVALSTACK.find(&text[..first]).map_or(0, |found| found.start());
    header::set_aside(&text[..front_matter], &mut draft);
    // What the header leaves is the table of contents.
    draft.head = header::parse(&text[front_matter..first]).0;
    for exchange in lines::cut(text, &starts) {
        let body = exchange.split_once('\n').map_or("", |(_, body)| body).trim_start_matches('\n');
        let (quote, answer) =
            body.split_at(body.split_inclusive('\n').take_while(|line| line.starts_with('>')).map(str::len).sum());
        write(&markdown::unquote_lines(quote), answer, &exporters::REVIVALSTACK_RULES, &mut draft);
    }
    context.emit(draft);
    Ok(())
}

fn write(prompt: &str, answer: &str, rules: &[Rule], draft: &mut Draft) {
    draft.turn(Role::User, Stamp::default());
    draft.text(prompt);
    draft.turn(Role::Assistant, Stamp::default());
    Markup::new(rules).write(answer, Role::Assistant, draft);
}
