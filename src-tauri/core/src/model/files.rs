//! The last version of each artifact and of each file that an agent wrote, found by replaying their changes.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::tools::FileChange;
use super::{Artifact, Head, Part, ToolCall, ToolKind, Tree};
use crate::markdown::languages;
use crate::secrets::REDACTED;

/// Each file's text by its path. `None` where the chat does not settle it, as for a file that was only edited.
pub(crate) type Files = BTreeMap<String, Option<String>>;

impl Head {
    /// A path that a tool names, with `/`, without `.` and `..`, and from the project's folder if it is relative.
    pub(crate) fn full_path(&self, path: &str) -> String {
        let is_absolute = |path: &str| path.starts_with(['/', '\\', '~']) || path.get(1..2) == Some(":");
        let joined = if is_absolute(path) || !is_absolute(&self.project) {
            path.into()
        } else {
            format!("{}/{path}", self.project)
        };
        let mut names: Vec<&str> = Vec::new();
        for name in joined.split(['/', '\\']) {
            match name {
                "." => {}
                "" if !names.is_empty() => {}
                ".." => _ = names.pop_if(|last| !last.is_empty()),
                _ => names.push(name),
            }
        }
        names.join("/")
    }

    /// The same without the project's folder, if it lies in that.
    pub(crate) fn path_in_project(&self, path: &str) -> String {
        let (path, project) = (self.full_path(path), self.full_path(&self.project) + "/");
        path.strip_prefix(&project).unwrap_or(&path).to_owned()
    }
}

impl Tree {
    /// The files that its private messages change.
    pub(crate) fn files_of_private_messages(&self) -> Vec<String> {
        let calls = self.nodes.iter().filter(|node| node.is_private).flat_map(|node| node.tool_calls());
        calls.flat_map(|call| call.file_changes()).map(|(path, _)| self.head.path_in_project(&path)).collect()
    }

    /// Calls `visit` for each edit of a file that was written or read before, also by a recent command such as
    /// `cat .env`. It gets the [`changed_passage`].
    pub(crate) fn each_edited_passage(&self, mut visit: impl FnMut(&str, Range<usize>)) {
        let mut files = BTreeMap::<String, String>::new();
        let calls = Vec::from_iter(self.tool_calls());
        for (at, call) in calls.iter().enumerate() {
            if let Some(output) = call.output.as_ref().filter(|_| call.kind() == ToolKind::Read)
                && let [path] = &call.paths()[..]
            {
                files.entry(self.head.path_in_project(path)).or_insert_with(|| output.clone());
            }
            for (path, change) in call.file_changes() {
                let text = files.entry(self.head.path_in_project(&path)).or_default();
                let is_edit = !matches!(change, FileChange::Write(_));
                if is_edit && text.is_empty() {
                    let fits = |shown: &&String| change.clone().apply(Some((*shown).clone())).is_some();
                    *text = texts_about(&path, &calls[..at]).find(fits).cloned().unwrap_or_default();
                }
                // An edit that does not fit may be of another branch.
                let Some(changed) = change.apply(Some(text.clone())) else { continue };
                if is_edit {
                    let (passage, lines) = changed_passage(text, &changed);
                    visit(passage, lines);
                }
                *text = changed;
            }
        }
    }

    /// The files as the branch that ends at `end` leaves them. One that was deleted is not among them.
    pub(crate) fn files(&self, end: usize) -> Files {
        let (mut files, mut artifacts) = (Files::new(), Artifacts::default());
        let mut namesakes = BTreeMap::<String, Vec<String>>::new();
        for part in self.path(end).into_iter().flat_map(|index| &self.nodes[index].parts) {
            let Part::Tool(call) = part else {
                artifacts.follow(part);
                continue;
            };
            for (path, change) in call.file_changes() {
                let path = self.head.path_in_project(&path);
                // Two paths can be redacted to the same. What is written there anew may be another file, and an edit
                // may then be for either.
                if path.contains(REDACTED) && files.contains_key(&path) {
                    if matches!(change, FileChange::Write(_)) {
                        let (name, earlier) = (free_name(&path, &files), files.remove(&path).flatten());
                        files.insert(name.clone(), earlier);
                        namesakes.entry(path.clone()).or_default().push(name);
                    } else if let Some(names) = namesakes.get(&path) {
                        files.extend(names.iter().chain([&path]).map(|name| (name.clone(), None)));
                    }
                }
                let text = files.remove(&path).flatten();
                match change {
                    FileChange::Delete => {}
                    FileChange::MoveTo(new_path) => _ = files.insert(self.head.path_in_project(&new_path), text),
                    change => _ = files.insert(path, change.apply(text)),
                }
            }
        }
        // A private edit may not go out, and without it the file would not be the last version.
        for path in &self.changed_in_private {
            files.entry(path.clone()).and_modify(|text| *text = None);
        }
        for (artifact, is_certain) in artifacts.last_versions() {
            let name = self.head.path_in_project(&file_name(&artifact));
            files.insert(free_name(&name, &files), is_certain.then_some(artifact.text));
        }
        files
    }
}

/// The results and the arguments of the last commands that name a file, the latest first.
fn texts_about<'a>(path: &'a str, calls: &[&'a ToolCall]) -> impl Iterator<Item = &'a String> {
    const RECENT_CALLS: usize = 20;
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let names_file = move |call: &&&ToolCall| {
        call.input.as_ref().is_some_and(|input| input.contains(name)) && call.kind() == ToolKind::Command
    };
    calls.iter().rev().take(RECENT_CALLS).filter(names_file).flat_map(|call| call.output.iter().chain(&call.input))
}

/// The lines in which a text differs from an earlier one, with two more on each side, and their place among those.
fn changed_passage<'a>(before: &str, after: &'a str) -> (&'a str, Range<usize>) {
    const LINES_AROUND: usize = 2;
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let same_above = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let same_below = old.iter().rev().zip(new[same_above..].iter().rev()).take_while(|(old, new)| old == new).count();
    let offset = |line: usize| new.iter().take(line).map(|line| line.len()).sum::<usize>();
    let (start, end) = (offset(same_above.saturating_sub(LINES_AROUND)), new.len() - same_below);
    (&after[start..offset(end + LINES_AROUND)], offset(same_above) - start..offset(end) - start)
}

/// The path itself, or else the first free one of `a (2).py`, `a (3).py` and so on.
fn free_name(path: &str, files: &Files) -> String {
    let dot = path.rfind('.').filter(|dot| !path[*dot..].contains('/'));
    let (stem, extension) = path.split_at(dot.unwrap_or(path.len()));
    let numbered = (2..).map(|number| format!("{stem} ({number}){extension}"));
    [path.to_owned()].into_iter().chain(numbered).find(|name| !files.contains_key(name)).unwrap_or_default()
}

/// A branch's artifacts in the order in which they first appear, each with whether all its edits could be applied.
#[derive(Default)]
struct Artifacts(Vec<(Artifact, bool)>);

impl Artifacts {
    fn follow(&mut self, part: &Part) {
        match part {
            Part::Artifact(artifact) => *self.with_id(&artifact.id) = ((**artifact).clone(), true),
            Part::Edit(edit) => {
                let (artifact, is_certain) = self.with_id(&edit.id);
                *is_certain &= edit.apply(&mut artifact.text);
                (artifact.title, artifact.language) = (edit.title.clone(), edit.language.clone());
            }
            _ => {}
        }
    }

    fn with_id(&mut self, id: &str) -> &mut (Artifact, bool) {
        let index = self.0.iter().position(|(known, _)| !id.is_empty() && known.id == id).unwrap_or_else(|| {
            self.0.push((Artifact { id: id.to_owned(), ..Artifact::default() }, true));
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    /// A reader shows an edit that failed as an artifact without an id, under the title of the one that it was for.
    fn last_versions(self) -> impl Iterator<Item = (Artifact, bool)> {
        let titles: HashSet<_> =
            self.0.iter().filter(|(it, _)| !it.id.is_empty()).map(|(it, _)| it.title.clone()).collect();
        self.0.into_iter().filter(move |(it, _)| !it.id.is_empty() || !titles.contains(&it.title))
    }
}

/// A title such as `src/app.py` is a path already. Any other gets its language's extension.
fn file_name(Artifact { id, title, language, .. }: &Artifact) -> String {
    let name = [title, id].into_iter().find(|name| !name.is_empty()).map_or("artifact", String::as_str);
    let extension = languages::extension(language);
    let stated = languages::of_file(name).and_then(languages::extension);
    if (title == id && name.contains(['/', '.'])) || (stated.is_some() && extension.is_none_or(|it| Some(it) == stated))
    {
        return name.to_owned();
    }
    format!("{}.{}", name.replace(['/', '\\'], " "), extension.unwrap_or("txt"))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::{Edit, Node, Speaker, ToolCall};

    fn files(parts: Vec<Part>) -> Value {
        let head = Head { project: "/home/ann/shop".into(), ..Head::default() };
        json!(
            Tree { head, nodes: vec![Node { parts, ..Node::new(Speaker::Assistant, None) }], ..Tree::default() }
                .files(0)
        )
    }

    fn call(name: &str, input: Value) -> Part {
        let is_error = input["fails"] == true;
        Part::Tool(
            ToolCall { name: name.into(), input: Some(input.to_string()), is_error, ..ToolCall::default() }.into(),
        )
    }

    #[test]
    fn edits_are_made_again_however_the_path_is_spelled() {
        let found = files(vec![
            call("Write", json!({"file_path": "/home/ann/shop/src/a.py", "content": "a a\nb\n"})),
            call("Edit", json!({"file_path": "./src/a.py", "old_string": "a", "new_string": "c", "replace_all": true})),
            call("Edit", json!({"file_path": "src/a.py", "old_string": "b", "new_string": "x", "fails": true})),
            call(
                "MultiEdit",
                json!({"file_path": "src\\..\\src\\a.py", "edits": [{"old_string": "b", "new_string": "d"}]}),
            ),
            call("write_file", json!({"path": "src/a.py", "content": "e\n", "mode": "append"})),
            call("Write", json!({"file_path": "../other/b", "content": "f"})),
        ]);
        assert_eq!(found, json!({"src/a.py": "c c\nd\ne\n", "/home/ann/other/b": "f"}));
    }

    #[test]
    fn a_file_that_a_private_message_changed_has_no_last_version() {
        let write = |path| call("Write", json!({"file_path": path, "content": "a"}));
        let public = Node { parts: vec![write("a"), write("b")], ..Node::new(Speaker::Assistant, None) };
        let private = Node { parts: vec![write("./a")], is_private: true, ..Node::new(Speaker::Assistant, Some(0)) };
        let mut tree = Tree { nodes: vec![public, private], ..Tree::default() };
        tree.changed_in_private = tree.files_of_private_messages();
        assert_eq!(json!(tree.files(0)), json!({"a": null, "b": "a"}));
    }

    #[test]
    fn a_text_that_does_not_follow_from_the_calls_is_not_guessed() {
        let write = |path: &str| call("Write", json!({"file_path": path, "content": "a a"}));
        let edit =
            |path: &str, old: &str| call("Edit", json!({"file_path": path, "old_string": old, "new_string": "b"}));
        let found = files(vec![
            edit("only-edited", "a"),
            write("twice"),
            edit("twice", "a"),
            write("absent"),
            edit("absent", "z"),
            write("sketched"),
            call("edit_file", json!({"target_file": "sketched", "code_edit": "// ... existing code ..."})),
            edit("rewritten", "a"),
            write("rewritten"),
        ]);
        assert_eq!(
            found,
            json!({"only-edited": null, "twice": null, "absent": null, "sketched": null, "rewritten": "a a"})
        );
    }

    #[test]
    fn paths_that_are_redacted_to_the_same_lose_no_file() {
        let write = |text: &str| call("Write", json!({"file_path": "[redacted].py", "content": text}));
        let edit = call("Edit", json!({"file_path": "[redacted].py", "old_string": "a", "new_string": "c"}));
        assert_eq!(files(vec![write("a"), write("b")]), json!({"[redacted] (2).py": "a", "[redacted].py": "b"}));
        assert_eq!(
            files(vec![write("a"), write("ab"), edit]),
            json!({"[redacted] (2).py": null, "[redacted].py": null})
        );
    }

    #[test]
    fn a_patch_adds_changes_moves_and_deletes() {
        let add = "*** Begin Patch\n*** Add File: a\n+f:\n+ x\n+g:\n+ x\n*** Add File: gone\n+y\n*** End Patch";
        let update = "apply_patch <<'E'\n*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ g:\n- x\n+ z\n\
                      *** Delete File: gone\n*** End Patch\nE";
        let found =
            files(vec![call("apply_patch", json!(add)), call("shell", json!({"command": ["bash", "-lc", update]}))]);
        assert_eq!(found, json!({"b": "f:\n x\ng:\n z\n"}));
    }

    #[test]
    fn an_artifact_comes_once_under_its_title() {
        let artifact = |id: &str, title: &str, language: &str, text: &str| {
            let [id, title, language, text] = [id, title, language, text].map(str::to_owned);
            Part::Artifact(Artifact { id, title, language, text }.into())
        };
        let [id, title, language, old, new] = ["k", "Q1/Q2 plan", "markdown", "Red", "Blue"].map(str::to_owned);
        let found = files(vec![
            artifact("k", "Q1/Q2 plan", "markdown", "Red kite"),
            Part::Edit(Edit { id, title, language, at: 0, old, new }.into()),
            artifact("l", "app.py", "python", "1"),
            artifact("m", "app", "python", "2"),
            artifact("n", "Intro to Node.js", "markdown", "3"),
        ]);
        let expected =
            json!({"Q1 Q2 plan.md": "Blue kite", "app.py": "1", "app (2).py": "2", "Intro to Node.js.md": "3"});
        assert_eq!(found, expected);
    }
}
