//! The log of changes in which VS Code stores a session from version 1.109.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::readers::kit::json::{self, List};
use crate::readers::kit::unknown::holds_words;
use crate::readers::kit::{Context, Log, ReadText};
use crate::{Error, ErrorKind};

const START: u8 = 0;
const SET: u8 = 1;
const APPEND: u8 = 2;
const DELETE: u8 = 3;

/// Nothing that is read lies deeper, and each level costs a pass over what it holds.
const DEEPEST_PATH: usize = 8;

/// Most of a session lies under these keys, which repeat what stands elsewhere or are never read.
const UNREAD: [&str; 5] =
    ["toolCallRounds", "toolCallResults", "renderedUserMessage", "renderedGlobalContext", "contentReferences"];
/// These are read only for tool calls.
const TOOL_DETAILS: [&str; 3] = ["toolSpecificData", "resultDetails", "edits"];

#[derive(Deserialize)]
struct Patch<'a> {
    kind: u8,
    #[serde(rename = "k", default)]
    path: List<Value>,
    #[serde(borrow, rename = "v")]
    value: Option<&'a RawValue>,
    /// The length to which an array is cut before appending.
    #[serde(rename = "i")]
    length: Option<usize>,
}

/// JSON that is taken apart only along the paths of patches.
#[derive(Serialize)]
#[serde(untagged)]
enum Tree {
    Raw(Box<RawValue>),
    Array(Vec<Tree>),
    Object(BTreeMap<String, Tree>),
}

impl Tree {
    fn new(value: Option<&RawValue>) -> Self {
        Self::Raw(value.unwrap_or(RawValue::NULL).to_owned())
    }

    /// Removes the members with these keys, down to `depth` levels below.
    fn remove(&mut self, keys: &[&str], depth: usize) {
        let Self::Raw(raw) = self else { return };
        if depth == 0 || !keys.iter().any(|key| raw.get().contains(key)) {
            return;
        }
        if raw.get().starts_with('[') {
            self.items().into_iter().flatten().for_each(|item| item.remove(keys, depth - 1));
        } else if let Some(members) = self.members() {
            members.retain(|key, _| !keys.contains(&key.as_str()));
            members.values_mut().for_each(|member| member.remove(keys, depth - 1));
        }
        // As text it takes far less memory.
        if let Ok(raw) = serde_json::value::to_raw_value(self) {
            *self = Self::Raw(raw);
        }
    }

    fn items(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::Raw(raw) = self {
            *self = Self::Array(json::parse::<List<_>>(raw.get()).ok()?.0.into_iter().map(Self::Raw).collect());
        }
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    fn members(&mut self) -> Option<&mut BTreeMap<String, Self>> {
        if let Self::Raw(raw) = self {
            let members = json::parse::<json::Members<'_, _>>(raw.get()).ok()?.0.into_iter();
            *self = Self::Object(members.map(|(key, value)| (key.to_string(), Self::Raw(value))).collect());
        }
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    /// The member or item at `step`, which is made if it is the next.
    fn child(&mut self, step: &Value) -> Option<&mut Self> {
        if let Some(key) = step.as_str() {
            return Some(self.members()?.entry(key.to_owned()).or_insert_with(|| Self::new(None)));
        }
        let (index, items) = (usize::try_from(step.as_u64()?).ok()?, self.items()?);
        if index == items.len() {
            items.push(Self::Object(BTreeMap::new()));
        }
        items.get_mut(index)
    }

    fn apply(&mut self, patch: &Patch<'_>, unwanted: &[&str]) -> Option<()> {
        let is_unwanted = |step: &Value| step.as_str().is_some_and(|key| unwanted.contains(&key));
        if patch.path.len() > DEEPEST_PATH || patch.path.iter().any(is_unwanted) {
            return Some(());
        }
        let target = patch.path.iter().try_fold(self, Self::child)?;
        let mut value = Self::new(patch.value);
        value.remove(unwanted, DEEPEST_PATH - patch.path.len());
        match patch.kind {
            START | SET => *target = value,
            APPEND => {
                let items = target.items()?;
                items.truncate(patch.length.unwrap_or(usize::MAX));
                items.append(value.items()?);
            }
            DELETE if patch.path.last().is_some_and(Value::is_number) => *target = Self::Object(BTreeMap::new()),
            DELETE => *target = Self::new(None),
            _ => return None,
        }
        Some(())
    }
}

/// A session, and how many of its changes did not fit it.
struct Replay {
    session: Tree,
    misfits: usize,
}

impl Replay {
    fn finish(self, context: &mut Context<'_>, read: ReadText) -> Result<(), Error> {
        if self.misfits > 0 {
            let detail = format!("{} of its changes could not be applied", self.misfits);
            context.errors.push(Error::from(ErrorKind::Damaged).because(detail));
        }
        let json = serde_json::to_string(&self.session)?;
        drop(self);
        read(&json, context)
    }
}

/// Gives `read` the JSON of each session after all its changes. There are several if logs were joined.
pub(super) fn replay(log: &mut Log<'_>, context: &mut Context<'_>, read: ReadText) -> Result<(), Error> {
    let unwanted = if context.wanted.tools { UNREAD.to_vec() } else { [&UNREAD[..], &TOOL_DETAILS].concat() };
    let mut current: Option<Replay> = None;
    log.each(context, |json, context| {
        let patch: Patch<'_> = json::parse(json)?;
        let finished = if patch.kind == START { current.take() } else { None };
        let replay = current.get_or_insert_with(|| Replay { session: Tree::new(None), misfits: 0 });
        // A change may have no value, but then it has no words either.
        let has_value_elsewhere = patch.value.is_none() && holds_words(json);
        if has_value_elsewhere || replay.session.apply(&patch, &unwanted).is_none() {
            replay.misfits += 1;
        }
        finished.map_or(Ok(()), |finished| finished.finish(context, read))
    });
    current.map_or(Ok(()), |last| last.finish(context, read))
}
