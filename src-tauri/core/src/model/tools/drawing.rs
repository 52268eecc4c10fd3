//! A tool call as Markdown for people to read, drawn by its kind.

use serde_json::{Map, Value};

use super::changes::{FileChange, written};
use super::text::{FAILED, caption, fence, input};
use super::{Arguments, ToolCall, ToolKind};
use crate::markdown::{self, languages};
use crate::{NoticeKind, Notices};

/// A long result keeps its first lines and its last, where a command tells how it went.
const LINES_AT_EACH_END: usize = 10;
const MOST_LINE_BYTES: usize = 400;

const STEPS: [&str; 6] = ["todos", "plan", "todoList", "items", "task_list", "tasks"];
const STEP_WORDS: [&str; 6] = ["content", "step", "description", "title", "text", "subject"];

/// A call that only reads or searches takes one line. `notices` counts the results that are not shown whole.
pub(crate) fn drawn(call: &ToolCall, notices: &mut Notices) -> Vec<String> {
    let (kind, subject) = (call.kind(), call.subject());
    let output = call.output.as_deref().unwrap_or("").trim_matches('\n');
    let is_one_line = matches!(kind, ToolKind::Read | ToolKind::Search | ToolKind::Web) && !subject.is_empty();
    let mut blocks = vec![caption(call)];
    if (is_one_line || kind == ToolKind::Write) && !subject.is_empty() {
        blocks[0].extend([" ", &code_span(&subject)]);
    }
    if !is_one_line {
        blocks.extend(drawn_input(call));
    }
    blocks.extend(call.is_error.then(|| FAILED.to_owned()));
    let only_confirms = blocks.len() > 1 && matches!(kind, ToolKind::Write | ToolKind::Edit | ToolKind::Plan);
    let shown = if (is_one_line || only_confirms) && !call.is_error { String::new() } else { shortened(output) };
    if is_one_line && !call.is_error && !output.is_empty() {
        blocks[0] += &format!(" ({})", lines(output.lines().count(), ""));
    }
    notices.add(NoticeKind::ShortenedResults, usize::from(shown != output));
    blocks.extend(fence("", &shown));
    blocks
}

/// Shows a written file as code, a plan as a checklist, a command as shell code and an edit as a diff.
pub(crate) fn drawn_input(call: &ToolCall) -> Vec<String> {
    let arguments = Arguments::of(call.input_json());
    let by_kind = match (call.kind(), written(&arguments)) {
        (ToolKind::Write, Some(FileChange::Write(text) | FileChange::Append(text))) => {
            fence(languages::of_file(&call.subject()).unwrap_or(""), &text)
        }
        (ToolKind::Plan, _) => {
            checklist(&arguments).or_else(|| Some(markdown::quote(markdown::trim(&arguments.text(&STEPS)?))))
        }
        _ => None,
    };
    by_kind.map_or_else(|| input(call, named_values), |block| vec![block])
}

fn checklist(arguments: &Arguments<'_>) -> Option<String> {
    let steps: Vec<Value> = arguments.all(&STEPS).find_map(|json| serde_json::from_str(json).ok())?;
    let item = |step: &Value| {
        let words = step.as_str().or_else(|| STEP_WORDS.iter().find_map(|key| step[key].as_str()))?;
        let status = step["status"].as_str().unwrap_or("").to_lowercase().replace(['_', '-'], " ");
        let (mark, note) = match &*status {
            "completed" | "done" => ('x', String::new()),
            "" | "pending" | "todo" | "not started" => (' ', String::new()),
            other => (' ', format!(" ({other})")),
        };
        Some(format!("- [{mark}] {}", markdown::one_line(&format!("{words}{note}"))))
    };
    Some(steps.iter().map(item).collect::<Option<Vec<_>>>()?.join("\n")).filter(|list| !list.is_empty())
}

/// Unlike JSON, this shows a text's line breaks as such.
fn named_values(arguments: Map<String, Value>) -> Option<String> {
    let line = |(name, value): (String, Value)| match value {
        Value::String(text) => format!("{name}: {}\n", text.trim_end().replace('\n', "\n  ")),
        other => format!("{name}: {other}\n"),
    };
    fence("", &arguments.into_iter().map(line).collect::<String>())
}

fn code_span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (marks, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{marks}{space}{}{space}{marks}", markdown::one_line(text))
}

fn lines(count: usize, more: &str) -> String {
    format!("{count} {more}line{}", if count == 1 { "" } else { "s" })
}

fn shortened(output: &str) -> String {
    let cut = |line: &str| match line.split_at(line.floor_char_boundary(MOST_LINE_BYTES)) {
        (whole, "") => whole.to_owned(),
        (start, rest) => format!("{start} [… {} more characters]", rest.chars().count()),
    };
    let all: Vec<_> = output.split('\n').collect();
    let left_out = all.len().saturating_sub(2 * LINES_AT_EACH_END);
    if left_out < 2 {
        return all.into_iter().map(cut).collect::<Vec<_>>().join("\n");
    }
    let mark = format!("[… {}]", lines(left_out, "more "));
    let kept = [&all[..LINES_AT_EACH_END], &[&*mark], &all[LINES_AT_EACH_END + left_out..]].concat();
    kept.into_iter().map(cut).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(name: &str, input: Value, output: &str) -> (String, bool) {
        let (input, output) = (Some(input.to_string()), Some(output.to_owned()));
        let call = ToolCall { name: name.into(), is_error: name == "read", input, output, ..ToolCall::default() };
        let mut notices = Notices::default();
        (drawn(&call, &mut notices).join("\n"), notices.has(NoticeKind::ShortenedResults))
    }

    #[test]
    fn a_written_file_is_its_name_and_its_code() {
        let (text, _) = shown("Write", json!({"content": "a = 1\nb = 2\n", "file_path": "a_b.py"}), "Done");
        assert_eq!(text, "*[tool: Write]* `a_b.py`\n```python\na = 1\nb = 2\n```");
    }

    #[test]
    fn a_plan_is_a_checklist() {
        let steps =
            json!({"plan": [{"step": "Count", "status": "completed"}, {"step": "Sell", "status": "in_progress"}]});
        assert_eq!(shown("update_plan", steps, "").0, "*[tool: update_plan]*\n- [x] Count\n- [ ] Sell (in progress)");
    }

    #[test]
    fn a_read_is_one_line_unless_it_failed() {
        assert_eq!(shown("Read", json!({"path": "a"}), "1\n2"), ("*[tool: Read]* `a` (2 lines)".into(), true));
        assert_eq!(
            shown("read", json!({"path": "a"}), "No"),
            ("*[tool: read]* `a`\n*[failed]*\n```\nNo\n```".into(), false)
        );
    }

    #[test]
    fn long_output_keeps_both_ends_and_is_counted() {
        let output: String = (1..=50).map(|number| format!("{number}\n")).collect();
        let (text, is_counted) = shown("Bash", json!({"command": "seq 50"}), &output);
        assert!(
            text.contains("```sh\nseq 50\n```") && text.contains("\n10\n[… 30 more lines]\n41\n") && is_counted,
            "{text}"
        );
    }
}
