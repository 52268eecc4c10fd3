//! A reply, which is stored in the pieces in which it arrived.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::dialogue;
use super::passage::Passage;
use super::rounds::{self, ModelCall};
use crate::NoticeKind;
use crate::readers::kit::content::Content;
use crate::readers::kit::json::{Label, Loose, Raw};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Draft, Stamp};

const INVOCATIONS: [&str; 2] = ["toolInvocation", "toolInvocationSerialized"];

/// The kinds of parts that are left out, by what they count as.
const LEFT_OUT: [(NoticeKind, &[&str]); 3] = [
    (NoticeKind::ToolMessages, &["workspaceEdit", "externalEdit", "hook"]),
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
            "command", "confirmation", "elicitation", "elicitationSerialized", "extensions", "multiDiffData",
            "pullRequest", "treeData",
        ],
    ),
];

/// Markdown has no `kind`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Part<'a> {
    #[serde(borrow)]
    pub kind: Label<'a>,
    value: Content<'a>,
    pub content: Content<'a>,
    name: Label<'a>,
    /// A file's URI, a place in a file, or a symbol.
    inline_reference: Loose<Value>,
    tree_data: Option<IgnoredAny>,

    pub tool_id: Label<'a>,
    pub tool_call_id: Label<'a>,
    /// Set on a call that a sub-agent made.
    pub sub_agent_invocation_id: Label<'a>,
    /// What the chat showed of a call, such as `Reading a.py`.
    pub invocation_message: Content<'a>,
    pub tool_specific_data: Raw<'a>,
    pub result_details: Raw<'a>,
    /// The file that is edited, and its changes.
    pub uri: Raw<'a>,
    pub edits: Raw<'a>,

    pub questions: Loose<Vec<Value>>,
    /// The answers to questions, or the verdict on a plan.
    pub data: Loose<Value>,
}

impl Part<'_> {
    fn words(&self, draft: &mut Draft) -> String {
        let words = self.value.or(&self.content);
        words.count_others(&mut draft.notices);
        words.plain().into_owned()
    }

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

pub(super) fn write(parts: &[Item<'_, Part<'_>>], calls: &[ModelCall], stamp: &Stamp, draft: &mut Draft) {
    let shown: Vec<_> = parts.iter().map(|part| &**part).filter(|part| INVOCATIONS.contains(&&*part.kind)).collect();
    let paired = rounds::pair(&shown, calls);
    draft.notices.add(NoticeKind::ToolMessages, calls.len().saturating_sub(paired.iter().flatten().count()));
    let (mut passage, mut paired) = (Passage::default(), paired.into_iter());
    for part in parts {
        match &*part.kind {
            "" if part.tree_data.is_some() => draft.note(NoticeKind::Widgets),
            "" | "markdownContent" | "markdownVuln" if part.value.or(&part.content).is_empty() => {
                draft.unknown_if_it_has_words("response", part.json);
            }
            "" | "markdownContent" | "markdownVuln" => passage.text += &part.words(draft),
            "inlineReference" => match part.reference() {
                Some(name) => passage.text += &name,
                None => draft.note(NoticeKind::Citations),
            },
            "thinking" if part.value.is_empty() => passage.end_paragraph(),
            "thinking" => {
                std::mem::take(&mut passage).write(draft);
                let reasoning = part.words(draft);
                draft.thinking(&reasoning);
            }
            kind if INVOCATIONS.contains(&kind) => {
                passage.end_paragraph();
                passage.add_call(part, paired.next().flatten());
            }
            "questionCarousel" | "planReview" => {
                std::mem::take(&mut passage).write(draft);
                dialogue::write(part, stamp, draft);
            }
            "textEditGroup" | "notebookEditGroup" => {
                passage.has_edit = true;
                if !passage.text.ends_with('\n') {
                    passage.end_paragraph();
                }
                passage.add_call(part, None);
            }
            "codeblockUri" => passage.has_edit = true,
            "undoStop"
            | "clearToPreviousToolInvocation"
            | "prepareToolInvocation"
            | "mcpServersStarting"
            | "mcpServersStartingSlow" => {}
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
