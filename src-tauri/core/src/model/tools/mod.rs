//! What a tool call is and does, whichever agent made it: its kind, its files, and its text in a document.

mod arguments;
mod changes;
mod diff;
mod drawing;
mod kinds;
mod patch;
mod paths;
mod search_replace;
mod text;

use arguments::Arguments;
pub(crate) use changes::FileChange;
pub(crate) use diff::diff;
pub(crate) use drawing::{drawn, drawn_input};
pub use kinds::ToolKind;
pub(crate) use search_replace::replacements;
pub(crate) use text::blocks;

use super::ToolCall;

impl ToolCall {
    /// What the tool does, by its name. A tool that is not known is [`ToolKind::Other`].
    pub fn kind(&self) -> ToolKind {
        kinds::of(&self.name, self.input_json())
    }

    /// The files that it reads, writes or edits, each once and as the call spells them.
    pub fn paths(&self) -> Vec<String> {
        match self.kind() {
            ToolKind::Read | ToolKind::Write | ToolKind::Edit => paths::named_in(self.input_json()),
            _ => Vec::new(),
        }
    }

    /// The file, command or query that it is about, on one line. Empty if its arguments name none.
    pub fn subject(&self) -> String {
        let paths = self.paths();
        if !paths.is_empty() {
            return paths.join(", ");
        }
        let arguments = Arguments::of(self.input_json());
        let subject = arguments.command().or_else(|| arguments.text(arguments::TOPIC));
        let subject = subject.or_else(|| arguments.text(arguments::PATH)).unwrap_or_default();
        subject.trim_start().lines().next().unwrap_or("").to_owned()
    }

    fn input_json(&self) -> &str {
        self.input.as_deref().unwrap_or("")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::ToolKind::*;
    use super::*;

    fn call(name: &str, input: &Value) -> ToolCall {
        ToolCall { name: name.into(), input: Some(input.to_string()), ..ToolCall::default() }
    }

    #[test]
    fn every_agents_spelling_gives_the_kind_and_the_files() {
        let patch =
            "*** Begin Patch\n*** Update File: a.py\n*** Move to: C:\\new\\b.py\n@@\n+*** Add File: no\n*** End Patch";
        let unified = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@\n-x\n--- /dev/null\n+++ b/b c.py\n";
        let cases: [(&str, Value, ToolKind, &[&str]); 16] = [
            ("Bash", json!({"command": "cat a.py"}), Command, &[]),
            ("developer__shell", json!({"command": "grep '*** Begin Patch' a"}), Command, &[]),
            ("view_file", json!({"AbsolutePath": "/a.py"}), Read, &["/a.py"]),
            ("read_file", json!({"files": [{"path": "a"}, {"path": "b"}, "a"]}), Read, &["a", "b"]),
            ("Read", json!("src/a.py"), Read, &["src/a.py"]),
            ("Read", json!("3 files"), Read, &[]),
            ("copilot_readFile", json!("Reading [](file:///c%3A/my%20shop/a.py#1-9)"), Read, &["c:/my shop/a.py"]),
            ("write_file", json!({"file_path": "a.diff", "content": unified}), Write, &["a.diff"]),
            ("str_replace_editor", json!({"command": "view", "path": "a"}), Read, &["a"]),
            ("str_replace_editor", json!({"command": "create", "path": "a"}), Write, &["a"]),
            ("str_replace_editor", json!({"command": "insert", "path": "a"}), Edit, &["a"]),
            ("apply_patch", json!(patch), Edit, &["a.py", r"C:\new\b.py"]),
            ("shell", json!({"command": ["apply_patch", patch]}), Edit, &["a.py", r"C:\new\b.py"]),
            ("patch", json!({"patch": unified}), Edit, &["a.py", "b c.py"]),
            ("Grep", json!({"pattern": "x", "path": "src"}), Search, &[]),
            ("mcp__shop__create", json!({"path": "a"}), Other, &[]),
        ];
        for (name, input, kind, paths) in cases {
            let call = call(name, &input);
            assert_eq!(
                (call.kind(), call.paths()),
                (kind, paths.iter().map(|&path| path.into()).collect()),
                "{name} {input}"
            );
        }
    }

    #[test]
    fn the_subject_is_the_file_the_command_or_the_query() {
        assert_eq!(call("Edit", &json!({"file_path": "a.py", "description": "Mend"})).subject(), "a.py");
        assert_eq!(call("shell", &json!({"command": ["bash", "-lc", "make\nls"]})).subject(), "make");
        assert_eq!(call("Grep", &json!({"pattern": "kite", "path": "src"})).subject(), "kite");
        assert_eq!(call("Kite", &json!([1])).subject(), "");
    }
}
