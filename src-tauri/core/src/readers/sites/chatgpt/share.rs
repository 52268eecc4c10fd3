//! ChatGPT's share pages, whose scripts hold the conversation in the shape of the export.

use std::sync::LazyLock;

use dom_query::NodeRef;
use regex::Regex;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::html::{self, Selector, selector};
use crate::pattern::pattern;
use crate::readers::kit::{Context, json};
use crate::readers::services::chatgpt;
use crate::{Error, ErrorKind, limits};

static REMIX: LazyLock<Regex> = pattern!(r"__remixContext\s*=\s*");
static CHUNK: LazyLock<Regex> = pattern!(r"streamController\.enqueue\(\s*");
static OWN_ADDRESS: Selector =
    selector!("link[rel=canonical][href*='/share/']", "meta[property='og:url'][content*='/share/']");
const RESPONSE: &str = "serverResponse";

/// References can loop or multiply, so what they expand to is bounded in depth, and in size as a multiple of theirs.
const DEEPEST: usize = 100;
const GROWTH: usize = 64;

/// Tells whether the page is a share page. A tab keeps the data of one after it has moved on to another chat.
pub(super) fn read(root: NodeRef<'_>, url: &str, context: &mut Context<'_>) -> Result<bool, Error> {
    let may_be_shared = url.is_empty() || url.contains("/share/");
    let Some(conversation) = (if may_be_shared { conversation(root)? } else { None }) else { return Ok(false) };
    chatgpt::read(&conversation.to_string(), context)?;
    if let Some(url) = Some(url.to_owned()).filter(|url| !url.is_empty()).or_else(|| address(root)) {
        context.trees.iter_mut().for_each(|tree| tree.head.url.clone_from(&url));
    }
    Ok(true)
}

/// `None` if the page is no share page, or that of a dead link.
fn conversation(root: NodeRef<'_>) -> Result<Option<Value>, Error> {
    let mut stream = String::new();
    let mut response = None;
    for script in root.descendants_it().filter(|node| node.has_name("script")) {
        let source = script.text();
        if script.id_attr().is_some_and(|id| &*id == "__NEXT_DATA__") {
            response =
                response.or_else(|| Some(leading_value(&source)?.pointer("/props/pageProps")?.get(RESPONSE)?.clone()));
        } else if let Some(assignment) = REMIX.find(&source) {
            response = response.or_else(|| {
                let context = leading_value(&source[assignment.end()..])?;
                context["state"]["loaderData"].as_object()?.values().find_map(|route| route.get(RESPONSE)).cloned()
            });
        }
        let chunks = CHUNK.find_iter(&source).map_while(|call| leading_value(&source[call.end()..]));
        chunks.for_each(|chunk| stream.push_str(chunk.as_str().unwrap_or("")));
    }
    let response = if response.is_some() { response } else { streamed_response(&stream)? };
    Ok(response.and_then(|mut response| with_mapping(response.get_mut("data")?.take())))
}

/// The share link, as the page's head states it.
fn address(root: NodeRef<'_>) -> Option<String> {
    let tag = html::find(root, &OWN_ADDRESS)?;
    Some(tag.attr("href").or(tag.attr("content"))?.to_string()).filter(|url| url.starts_with("http"))
}

/// The JSON value at the start of some JavaScript.
fn leading_value(script: &str) -> Option<Value> {
    let json = serde_json::Deserializer::from_str(script).into_iter::<&RawValue>().next()?.ok()?;
    json::parse_embedded(json.get())
}

/// `linear_conversation` repeats the nodes on screen, and stands in for whatever else is absent.
fn with_mapping(mut data: Value) -> Option<Value> {
    let fields = data.as_object_mut()?;
    if let Some(Value::Array(nodes)) = fields.remove("linear_conversation") {
        fields.entry("current_node").or_insert(nodes.last().map_or(Value::Null, |last| last["id"].clone()));
        let by_id = nodes.into_iter().filter_map(|node| Some((node["id"].as_str()?.to_owned(), node)));
        fields.entry("mapping").or_insert_with(|| by_id.collect());
    }
    fields.contains_key("mapping").then_some(data)
}

fn streamed_response(stream: &str) -> Result<Option<Value>, Error> {
    let Some(Value::Array(values)) = leading_value(stream) else {
        return if stream.contains("\"linear_conversation\"") { Err(ErrorKind::Damaged.into()) } else { Ok(None) };
    };
    let Some(key) = values.iter().position(|value| value == RESPONSE).map(|at| format!("_{at}")) else {
        return Ok(None);
    };
    let mut table =
        Table { values: &values, budget: stream.len().saturating_mul(GROWTH).min(limits::CONVERSATION_BYTES) };
    let response = values.iter().find_map(|value| value.get(&key));
    response.map(|reference| table.expand(reference, 0).ok_or(ErrorKind::Damaged.into())).transpose()
}

/// React Router's turbo-stream: one flat array, in which the items of arrays, and the `_N` keys and the values of
/// objects, are indexes. A negative index is null or the like, and an array that opens with a letter is a date or
/// another type that JSON lacks.
struct Table<'a> {
    values: &'a [Value],
    budget: usize,
}

impl Table<'_> {
    fn expand(&mut self, reference: &Value, depth: usize) -> Option<Value> {
        let values = self.values;
        let value = reference.as_u64().and_then(|at| values.get(usize::try_from(at).ok()?)).unwrap_or(&Value::Null);
        self.spend(value.as_str().unwrap_or("")).filter(|()| depth < DEEPEST)?;
        match value {
            Value::Array(items) => match items.first().and_then(Value::as_str) {
                Some("D") => Some(items.get(1).cloned().unwrap_or_default()),
                Some(_) => Some(Value::Null),
                None => items.iter().map(|item| self.expand(item, depth + 1)).collect(),
            },
            Value::Object(members) => {
                let member = |(key, value): (&String, _)| {
                    let key = values.get(key.strip_prefix('_')?.parse::<usize>().ok()?)?.as_str()?;
                    self.spend(key)?;
                    Some((key.to_owned(), self.expand(value, depth + 1)?))
                };
                members.iter().map(member).collect()
            }
            plain => Some(plain.clone()),
        }
    }

    fn spend(&mut self, text: &str) -> Option<()> {
        self.budget = self.budget.checked_sub(size_of::<Value>() + text.len())?;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shared(script: &str) -> Result<Option<Value>, ErrorKind> {
        conversation(html::parse(&format!("<script>{script}</script>")).unwrap().root()).map_err(|error| error.kind)
    }

    fn streamed(table: &Value) -> Result<Option<Value>, ErrorKind> {
        shared(&format!("window.__reactRouterContext.streamController.enqueue({});", json!(format!("{table}\n"))))
    }

    #[test]
    fn remix_and_the_stream_give_the_same_conversation() {
        let expected = Ok(Some(json!({"current_node": "a", "mapping": {"a": {"id": "a", "parent": null}}})));
        let response = json!({RESPONSE: {"data": {"linear_conversation": [{"id": "a", "parent": null}]}}});
        let context = json!({"state": {"loaderData": {"root": {}, "routes/share": response}}});
        assert_eq!(shared(&format!("window.__remixContext = {context};run();")), expected);
        let table = json!([
            {"_1": 2}, RESPONSE, {"_3": 4}, "data", {"_5": 6}, "linear_conversation", [7],
            {"_8": 9, "_10": -5}, "id", "a", "parent"
        ]);
        assert_eq!(streamed(&table), expected);
    }

    #[test]
    fn a_dead_link_is_no_chat_and_a_loop_is_damage() {
        assert_eq!(streamed(&json!([{"_1": 2}, RESPONSE, {"_3": 3}, "error"])), Ok(None));
        assert_eq!(streamed(&json!([{"_1": 2}, RESPONSE, [2, 2]])), Err(ErrorKind::Damaged));
    }
}
