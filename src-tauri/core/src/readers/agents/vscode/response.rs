//! A reply, which is stored in the pieces in which it arrived.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::readers::kit::Draft;
use crate::readers::kit::content::Content;
use crate::readers::kit::json::{Label, Loose};
use crate::{NoticeKind, markdown};

/// The kinds of parts that are left out, by what they count as.
const LEFT_OUT: [(NoticeKind, &[&str]); 3] = [
    (
        NoticeKind::ToolMessages,
        &["toolInvocation", "toolInvocationSerialized", "workspaceEdit", "externalEdit", "hook"],
    ),
    (
        NoticeKind::ServiceMessages,
        &[
            "progressMessage",
            "progressTask",
            "progressTaskSerialized",
            "warning",
            "info",
            "systemNotification",
            "voiceProgress",
            "autoModeResolution",
            "disabledClaudeHooks",
            "mcpAuthenticationRequired",
        ],
    ),
    (
        NoticeKind::Widgets,
        &[
            "command",
            "confirmation",
            "elicitation",
            "elicitationSerialized",
            "extensions",
            "multiDiffData",
            "planReview",
            "pullRequest",
            "questionCarousel",
            "treeData",
        ],
    ),
];

/// Markdown has no `kind`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Part<'a> {
    #[serde(borrow)]
    kind: Label<'a>,
    value: Content<'a>,
    content: Content<'a>,
    name: Label<'a>,
    /// A file's URI, a place in a file, or a symbol.
    inline_reference: Loose<Value>,
    tree_data: Option<IgnoredAny>,
}

impl Part<'_> {
    /// The name that stands in the sentence, as code.
    fn reference(&self) -> Option<String> {
        let target = self.inline_reference.0.as_ref();
        let field = |pointer| target?.pointer(pointer)?.as_str();
        let path = ["/path", "/uri/path", "/fsPath", ""].into_iter().find_map(field);
        let file = path.and_then(|path| path.rsplit(['/', '\\']).find(|name| !name.is_empty()));
        let name = self.name.get().or_else(|| field("/name")).or(file)?;
        Some(if name.contains('`') { format!("`` {name} ``") } else { format!("`{name}`") })
    }
}

pub(super) fn write(parts: &[Option<Part<'_>>], draft: &mut Draft) {
    let mut passage = Passage::default();
    for part in parts.iter().flatten() {
        match &*part.kind {
            "" if part.tree_data.is_some() => draft.note(NoticeKind::Widgets),
            "" | "markdownContent" | "markdownVuln" => passage.text += &part.value.or(&part.content).plain(),
            "inlineReference" => match part.reference() {
                Some(name) => passage.text += &name,
                None => draft.note(NoticeKind::Citations),
            },
            "thinking" if part.value.is_empty() => passage.end_paragraph(),
            "thinking" => {
                std::mem::take(&mut passage).write(draft);
                draft.thinking(&part.value.plain());
            }
            "textEditGroup" | "notebookEditGroup" => {
                draft.note(NoticeKind::ToolMessages);
                passage.has_edit = true;
                if !passage.text.ends_with('\n') {
                    passage.end_paragraph();
                }
            }
            "codeblockUri" => passage.has_edit = true,
            "undoStop" | "prepareToolInvocation" | "mcpServersStarting" | "mcpServersStartingSlow" => {}
            kind => {
                match LEFT_OUT.iter().find(|(_, kinds)| kinds.contains(&kind)) {
                    Some((notice, _)) => draft.note(*notice),
                    None => draft.unknown(kind),
                }
                passage.end_paragraph();
            }
        }
    }
    passage.write(draft);
}

#[derive(Default)]
struct Passage {
    text: String,
    has_edit: bool,
}

impl Passage {
    fn end_paragraph(&mut self) {
        self.text.truncate(self.text.trim_end().len());
        self.text.push_str("\n\n");
    }

    /// An edit stands between the halves of a fence, which is empty without it.
    fn write(self, draft: &mut Draft) {
        let Self { text, has_edit } = self;
        let mut written = 0;
        if has_edit {
            let mut is_empty = true;
            for (event, range) in Parser::new(&text).into_offset_iter() {
                match event {
                    Event::Start(Tag::CodeBlock(_)) => is_empty = true,
                    Event::Text(code) => is_empty &= markdown::is_blank(&code),
                    Event::End(TagEnd::CodeBlock) if is_empty => {
                        draft.text(&text[written..range.start]);
                        written = range.end;
                    }
                    _ => {}
                }
            }
        }
        draft.text(&text[written..]);
    }
}
