//! One conversation as ChatGPT stores it. Most of its bytes are tool output and search results that nobody reads,
//! so every large field stays [`Raw`] until it is known to be wanted.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::fields::Part;
use crate::Error;
use crate::readers::kit::Time;
use crate::readers::kit::json::{self, Label, Loose, Members, Raw, Text};
use crate::readers::services::results;

/// The type of a caption such as "Thought for 5s".
pub(super) const RECAP: &str = "reasoning_recap";

/// `Node` is an [`Entry`], or [`Raw`] for a closer look at one.
#[derive(Default, Deserialize)]
#[serde(default, bound = "Node: Default + Deserialize<'de>")]
pub(super) struct Record<'a, Node> {
    #[serde(borrow)]
    pub title: Label<'a>,
    /// May 2023 has only this id, and the web app only the other.
    pub id: Text<'a>,
    pub conversation_id: Text<'a>,
    pub create_time: Time,
    pub update_time: Time,
    /// The end of the branch on screen. Times do not give the order: they can run backwards.
    pub current_node: Text<'a>,
    /// A custom GPT, or with `g-p-` a project. The export has no name for either.
    pub gizmo_id: Label<'a>,
    pub conversation_template_id: Label<'a>,
    pub mapping: Members<'a, Node>,
    /// A share page repeats the branch on screen as a list of entries.
    pub linear_conversation: Raw<'a>,
}

/// A node of the tree. The root has no message.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Entry<'a> {
    #[serde(borrow)]
    pub id: Text<'a>,
    pub parent: Text<'a>,
    /// `None` without the field, and `Some(None)` for the root's `null`.
    #[serde(deserialize_with = "json::present")]
    message: Option<Option<Box<Message<'a>>>>,
    children: Option<IgnoredAny>,
    /// Set where only its place in the tree could be read.
    #[serde(skip)]
    pub is_damaged: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Place<'a> {
    #[serde(borrow)]
    id: Loose<Text<'a>>,
    parent: Loose<Text<'a>>,
}

impl<'a> Entry<'a> {
    /// A damaged entry keeps its place, so that the messages before and after it stay on one branch.
    pub fn salvage(entry: Raw<'a>) -> Self {
        entry.parse().unwrap_or_else(|_| {
            let Place { id, parent } = entry.or_default();
            Self {
                id: id.0.unwrap_or_default(),
                parent: parent.0.unwrap_or_default(),
                is_damaged: true,
                ..Self::default()
            }
        })
    }

    pub fn message(&self) -> Option<&Message<'a>> {
        self.message.as_ref()?.as_deref()
    }

    /// Whether none of the fields that hold a message's words is there, as if they had other names.
    pub fn lacks_known_fields(&self) -> bool {
        match &self.message {
            None => true,
            Some(None) => false,
            Some(Some(message)) => {
                let content = &message.content;
                &*content.content_type != RECAP && content.fields().iter().all(|field| field.get().is_none())
            }
        }
    }

    pub fn is_slim(&self) -> bool {
        self.children.is_none() && self.message().is_none_or(|message| message.recipient.is_empty())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message<'a> {
    #[serde(borrow)]
    pub id: Label<'a>,
    #[serde(deserialize_with = "json::object")]
    pub author: Author<'a>,
    pub create_time: Time,
    /// `all`, or the tool that is called. The slim export has none.
    pub recipient: Text<'a>,
    #[serde(deserialize_with = "json::object")]
    pub content: Content<'a>,
    #[serde(deserialize_with = "json::object")]
    pub metadata: Metadata<'a>,
}

impl Message<'_> {
    pub fn is_hidden(&self) -> bool {
        self.metadata.is_visually_hidden_from_conversation.is_set()
    }

    /// Whether `next` takes up its text in mid-word, after "Continue generating".
    pub fn goes_on_in(&self, next: &Self) -> bool {
        self.metadata.finish_details.json().contains("max_tokens") && self.is_answer_text() && next.is_answer_text()
    }

    pub fn is_answer_text(&self) -> bool {
        let to_reader = matches!(&*self.recipient, "all" | "");
        &*self.author.role == "assistant" && &*self.content.content_type == "text" && to_reader && !self.is_hidden()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Author<'a> {
    #[serde(borrow)]
    pub role: Text<'a>,
    /// Which tool speaks.
    pub name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Content<'a> {
    #[serde(borrow)]
    pub content_type: Text<'a>,
    /// [`Part`]s, of `text` and `multimodal_text`.
    pub parts: Raw<'a>,
    /// Of `code` and `execution_output`.
    pub text: Raw<'a>,
    pub language: Raw<'a>,
    /// Of `thoughts`.
    pub thoughts: Raw<'a>,
    /// The rest are of tools' results: a page that was opened, a list of pages, and what a connector said.
    title: Raw<'a>,
    url: Raw<'a>,
    result: Raw<'a>,
    output_str: Raw<'a>,
}

impl<'a> Content<'a> {
    /// The fields that hold the words of a prompt or a reply.
    pub fn fields(&self) -> [Raw<'a>; 3] {
        [self.parts, self.text, self.thoughts]
    }

    /// All that a tool said, whatever the type.
    pub fn readable(&self) -> String {
        let fields = [self.title, self.url, self.parts, self.text, self.result, self.output_str];
        let said = fields.iter().map(|field| results::readable(field.json())).filter(|text| !text.is_empty());
        said.collect::<Vec<_>>().join("\n")
    }

    /// A tool call or its result, which is stored now as `text` and now as `parts`.
    pub fn plain_text(&self) -> Result<Text<'a>, Error> {
        if self.parts.is_blank() {
            return self.text.parse();
        }
        let parts: Vec<Part<'_>> = self.parts.parse()?;
        Ok(parts.into_iter().map(Part::into_text).reduce(|all, next| Text(all.0 + next.0)).unwrap_or_default())
    }

    pub fn is_blank(&self) -> bool {
        matches!(&*self.content_type, "text" | "") && self.parts.is_blank() && self.text.is_blank()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata<'a> {
    pub is_visually_hidden_from_conversation: Loose<bool>,
    /// Marks the blank system message whose metadata holds the custom instructions, in 2023.
    pub is_user_system_message: Loose<bool>,
    #[serde(borrow)]
    pub model_slug: Raw<'a>,
    /// The uploads.
    pub attachments: Raw<'a>,
    pub content_references: Raw<'a>,
    pub citations: Raw<'a>,
    /// What Python gave, with its charts.
    pub aggregate_result: Raw<'a>,
    /// In the answer to a canvas call, the document that it touched.
    pub canvas: Raw<'a>,
    /// An app's widget.
    pub chatgpt_sdk: Raw<'a>,
    pub finish_details: Raw<'a>,
    /// The passage of an answer that a prompt quotes.
    pub targeted_reply: Raw<'a>,
    /// Why a tool speaks. `context_stuff` shows the model an upload.
    pub command: Raw<'a>,
    pub search_result_groups: Raw<'a>,
    /// Interface components.
    pub model_dil_v2: Raw<'a>,
}
