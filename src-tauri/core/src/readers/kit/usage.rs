//! Token counts, under the names that each API, app and agent gives them.

use serde_json::Value;

use super::Usage;

// A name stands for its spellings in any case and with any `_`. In each list, the first that is there counts.
const INPUT: &[&str] = &[
    "inputtokens", "prompttokens", "inputother", "totalinputtokens", "prompttokencount", "prompttokenscount",
    "promptevalcount", "promptn", "tokenssent", "input",
];
const OUTPUT: &[&str] = &[
    "outputtokens", "completiontokens", "totaloutputtokens", "candidatestokencount", "predictedtokenscount",
    "evalcount", "predictedn", "tokensreceived", "output",
];
/// Under these names, cached tokens are also in the count of the input.
const CACHED_AMONG_INPUT: &[&str] =
    &["cachedtokens", "promptcachehittokens", "cachedinputtokens", "inputcachedtokens", "cachedcontenttokencount"];
const CACHE_READ: &[&str] = &["cachereadinputtokens", "cachereadtokens", "inputcacheread", "cacheread"];
const CACHE_WRITE: &[&str] =
    &["cachecreationinputtokens", "cachecreationtokens", "cachewritetokens", "inputcachecreation", "cachewrite"];
/// What is in these objects is a part of the input.
const INPUT_DETAILS: &[&str] = &["prompttokensdetails", "inputtokensdetails"];

fn member<'a>(counts: &'a Value, names: &[&str], is_wanted: fn(&Value) -> bool) -> Option<&'a Value> {
    let is_spelling = |key: &str, name: &str| {
        key.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase()).eq(name.bytes())
    };
    let members = counts.as_object()?;
    let named = |name| members.iter().find(|(key, value)| is_wanted(value) && is_spelling(key, name));
    names.iter().copied().find_map(named).map(|(_, value)| value)
}

impl Usage {
    /// From an object of counts under their usual names. Whatever is missing, or is no count, is 0.
    pub(crate) fn stated(counts: &Value) -> Self {
        let count = |counts, names| member(counts, names, Value::is_u64).and_then(Value::as_u64).unwrap_or(0);
        let details = member(counts, INPUT_DETAILS, Value::is_object).unwrap_or(&Value::Null);
        let read = count(counts, CACHED_AMONG_INPUT).max(count(details, CACHED_AMONG_INPUT));
        // LiteLLM gives Anthropic's counts beside OpenAI's, whose prompt then has them all in it.
        let in_prompt = Some(count(counts, CACHE_WRITE))
            .filter(|written| read.saturating_add(*written) <= count(counts, &["prompttokens"]));
        let written = count(details, CACHE_WRITE).max(in_prompt.unwrap_or(0));
        Self {
            input_tokens: count(counts, INPUT).saturating_sub(read).saturating_sub(written),
            // Only Gemini counts reasoning apart from the output.
            output_tokens: count(counts, OUTPUT).saturating_add(count(counts, &["thoughtstokencount"])),
            cache_read_tokens: read.max(count(counts, CACHE_READ)),
            cache_write_tokens: written.max(count(counts, CACHE_WRITE)),
        }
    }

    /// [`Self::stated`] for the JSON of such an object.
    pub(crate) fn in_json(json: &str) -> Self {
        Self::stated(&serde_json::from_str(json).unwrap_or_default())
    }

    /// From counts under names that only one program uses. Any may be missing.
    pub(crate) fn of([input, output, cache_read, cache_write]: [&Value; 4]) -> Self {
        let count = |value: &Value| value.as_u64().unwrap_or(0);
        Self {
            input_tokens: count(input),
            output_tokens: count(output),
            cache_read_tokens: count(cache_read),
            cache_write_tokens: count(cache_write),
        }
    }

    /// For a source whose count of input has the cached tokens in it, though their names do not say so.
    pub(crate) fn without_cached_input(self) -> Self {
        let cached = self.cache_read_tokens.saturating_add(self.cache_write_tokens);
        Self { input_tokens: self.input_tokens.saturating_sub(cached), ..self }
    }

    /// What a running total has gained since it was `earlier`.
    pub(crate) fn since(self, earlier: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_sub(earlier.input_tokens),
            output_tokens: self.output_tokens.saturating_sub(earlier.output_tokens),
            cache_read_tokens: self.cache_read_tokens.saturating_sub(earlier.cache_read_tokens),
            cache_write_tokens: self.cache_write_tokens.saturating_sub(earlier.cache_write_tokens),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_input_is_counted_once() {
        let expected = Usage { input_tokens: 30, output_tokens: 5, cache_read_tokens: 70, cache_write_tokens: 0 };
        let spellings = [
            r#"{"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 70}}"#,
            r#"{"promptTokens": 100, "completionTokens": 5, "promptTokensDetails": {"cachedTokens": 70}}"#,
            r#"{"input_tokens": 30, "output_tokens": 5, "cache_read_input_tokens": 70}"#,
            r#"{"inputTokens": 30, "outputTokens": 5, "cacheReadInputTokens": 70, "totalInputTokens": 100}"#,
            r#"{"input_other": 30, "output": 5, "input_cache_read": 70}"#,
            r#"{"promptTokenCount": 100, "cachedContentTokenCount": 70, "candidatesTokenCount": 2,
                "thoughtsTokenCount": 3}"#,
        ];
        for json in spellings {
            assert_eq!(Usage::in_json(json), expected, "{json}");
        }
        assert_eq!(Usage::in_json(r#"{"prompt_tokens": 100, "cache_creation_input_tokens": 90}"#).total(), 100);
    }
}
