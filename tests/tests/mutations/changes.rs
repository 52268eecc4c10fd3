//! The changes that can be made to the fields of a JSON document. None of them takes a word out of it.

use std::fmt;

use serde_json::{Map, Value, json};

const SEED: u64 = 0x2545_f491_4f6c_dd1d;

/// The endings of the keys whose values say what something is.
const CLASSIFIERS: [&str; 6] = ["type", "kind", "role", "sender", "from", "phase"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `"text": "Hi"` becomes `"text_v2": "Hi"`.
    Renamed,
    /// `"text": "Hi"` becomes `"text": {"value": "Hi"}`.
    InAnObject,
    /// `"text": "Hi"` becomes `"text": ["Hi"]`.
    InAList,
    /// `"index": 1` becomes `"index": "1"`.
    AsAString,
    /// `"type": "text"` becomes `"type": "text_v2"`.
    UnknownValue,
}

pub struct Change {
    pub kind: Kind,
    pub key: String,
    /// A JSON pointer to the object that has the key.
    holder: String,
    /// A JSON pointer to the message or block around it: the nearest item of a list, or of a map by ids.
    item: String,
}

/// Every change, in an order that the seed fixes.
pub fn shuffled(records: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    collect(records, "", "", &mut changes);
    let mut random = SEED;
    for last in (1..changes.len()).rev() {
        // Marsaglia's xorshift.
        random ^= random << 13;
        random ^= random >> 7;
        random ^= random << 17;
        changes.swap(last, (random % (last as u64 + 1)) as usize);
    }
    changes
}

fn collect(value: &Value, pointer: &str, item: &str, changes: &mut Vec<Change>) {
    for (index, element) in value.as_array().into_iter().flatten().enumerate() {
        let pointer = format!("{pointer}/{index}");
        collect(element, &pointer, &pointer, changes);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let below = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
        let key_is_an_id = member["id"] == *key || member.get("parent").is_some();
        if !key_is_an_id {
            let change = |kind| Change { kind, key: key.clone(), holder: pointer.to_owned(), item: item.to_owned() };
            changes.extend(kinds(key, member).iter().copied().map(change));
        }
        collect(member, &below, if key_is_an_id { &below } else { item }, changes);
    }
}

fn kinds(key: &str, value: &Value) -> &'static [Kind] {
    use Kind::*;
    let classifies = CLASSIFIERS.iter().any(|ending| key.to_lowercase().ends_with(ending));
    match value {
        Value::Null => &[],
        Value::Bool(_) | Value::Number(_) => &[Renamed, AsAString],
        Value::String(_) if classifies => &[Renamed, InAnObject, UnknownValue],
        Value::String(_) => &[Renamed, InAnObject, InAList],
        Value::Array(_) => &[Renamed, InAnObject],
        Value::Object(_) => &[Renamed, InAList],
    }
}

impl Change {
    pub fn field<'a>(&self, records: &'a Value) -> &'a Value {
        &records.pointer(&self.holder).expect("the change is to these records")[&self.key]
    }

    pub fn applied_to(&self, records: &Value) -> Value {
        let mut records = records.clone();
        let holder = object(&mut records, &self.holder);
        let (key, value) = holder.remove_entry(&self.key).expect("the change is to these records");
        match self.kind {
            Kind::Renamed => holder.insert(format!("{key}_v2"), value),
            Kind::InAnObject => holder.insert(key, json!({ "value": value })),
            Kind::InAList => holder.insert(key, json!([value])),
            Kind::AsAString => holder.insert(key, value.to_string().into()),
            Kind::UnknownValue => holder.insert(key, format!("{}_v2", value.as_str().unwrap_or("")).into()),
        };
        records
    }

    /// The changed records without the message or block that the field stands in.
    pub fn without_its_item(&self, records: &Value) -> Value {
        let mut records = self.applied_to(records);
        let (list, place) = self.item.rsplit_once('/').expect("each record is an item");
        match records.pointer_mut(list) {
            Some(Value::Array(items)) => drop(items.remove(place.parse().expect("an index"))),
            _ => drop(object(&mut records, list).remove(&place.replace("~1", "/").replace("~0", "~"))),
        }
        records
    }
}

fn object<'a>(records: &'a mut Value, pointer: &str) -> &'a mut Map<String, Value> {
    records.pointer_mut(pointer).and_then(Value::as_object_mut).expect("the change is to these records")
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{} {:?}", self.holder, self.key, self.kind)
    }
}
