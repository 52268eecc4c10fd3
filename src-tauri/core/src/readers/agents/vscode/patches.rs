//! The log of changes in which VS Code stores a session from version 1.109.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::readers::kit::Context;
use crate::readers::kit::json::{self, List};
use crate::{Error, ErrorKind};

const START: u8 = 0;
const SET: u8 = 1;
const APPEND: u8 = 2;
const DELETE: u8 = 3;

/// Nothing that is read lies deeper, and each level costs a pass over what it holds.
const DEEPEST_PATH: usize = 8;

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
enum Tree<'a> {
    Raw(&'a RawValue),
    Array(Vec<Tree<'a>>),
    Object(BTreeMap<String, Tree<'a>>),
}

impl<'a> Tree<'a> {
    const NULL: Self = Self::Raw(RawValue::NULL);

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
            return Some(self.members()?.entry(key.to_owned()).or_insert(Self::NULL));
        }
        let (index, items) = (usize::try_from(step.as_u64()?).ok()?, self.items()?);
        if index == items.len() {
            items.push(Self::Object(BTreeMap::new()));
        }
        items.get_mut(index)
    }

    fn apply(&mut self, patch: &Patch<'a>) -> Option<()> {
        let target = patch.path.iter().try_fold(self, Self::child)?;
        let mut value = patch.value.map_or(Self::NULL, Self::Raw);
        match patch.kind {
            START | SET => *target = value,
            APPEND => {
                let items = target.items()?;
                items.truncate(patch.length.unwrap_or(usize::MAX));
                items.append(value.items()?);
            }
            DELETE if patch.path.last().is_some_and(Value::is_number) => *target = Self::Object(BTreeMap::new()),
            DELETE => *target = Self::NULL,
            _ => return None,
        }
        Some(())
    }
}

/// The JSON of each session after all its changes. There are several if logs were joined.
pub(super) fn replay(log: &str, context: &mut Context<'_>) -> Result<Vec<String>, Error> {
    let mut patches: Vec<Patch<'_>> = json::parse_each(log, context);
    patches.retain(|patch| patch.path.len() <= DEEPEST_PATH);
    let replay_session = |patches: &[Patch<'_>]| {
        let mut session = Tree::NULL;
        let misfits = patches.iter().filter(|patch| session.apply(patch).is_none()).count();
        if misfits > 0 {
            let detail = format!("{misfits} of its changes could not be applied");
            context.errors.push(Error::from(ErrorKind::Damaged).because(detail));
        }
        Ok(serde_json::to_string(&session)?)
    };
    patches.chunk_by(|_, patch| patch.kind != START).map(replay_session).collect()
}
