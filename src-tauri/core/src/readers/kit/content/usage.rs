//! Token counts, under the names that each API and app gives them.

use serde_json::Value;

use crate::model::Usage;

const INPUT: [&str; 8] = [
    "/input_tokens",
    "/prompt_tokens",
    "/inputTokens",
    "/totalInputTokens",
    "/promptTokenCount",
    "/promptTokensCount",
    "/prompt_eval_count",
    "/prompt_n",
];
const OUTPUT: [&str; 8] = [
    "/output_tokens",
    "/completion_tokens",
    "/outputTokens",
    "/totalOutputTokens",
    "/candidatesTokenCount",
    "/predictedTokensCount",
    "/eval_count",
    "/predicted_n",
];
/// Most APIs count these among the input too. Anthropic's does not.
const CACHED_INPUT: [&str; 6] = [
    "/prompt_tokens_details/cached_tokens",
    "/input_tokens_details/cached_tokens",
    "/prompt_cache_hit_tokens",
    "/cachedInputTokens",
    "/inputCachedTokens",
    "/cachedContentTokenCount",
];

/// Reads the JSON of an object of counts. Whatever is missing, or is no count, is 0.
pub(crate) fn token_usage(json: &str) -> Usage {
    let counts: Value = serde_json::from_str(json).unwrap_or_default();
    let count = |names: &[&str]| names.iter().find_map(|name| counts.pointer(name)?.as_u64()).unwrap_or(0);
    let cached_input = count(&CACHED_INPUT);
    Usage {
        input_tokens: count(&INPUT).saturating_sub(cached_input),
        // Only Gemini counts reasoning apart from the output.
        output_tokens: count(&OUTPUT).saturating_add(count(&["/thoughtsTokenCount"])),
        cache_read_tokens: cached_input.max(count(&["/cache_read_input_tokens"])),
        cache_write_tokens: count(&["/cache_creation_input_tokens"]),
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
            r#"{"input_tokens": 30, "output_tokens": 5, "cache_read_input_tokens": 70}"#,
            r#"{"promptTokenCount": 100, "cachedContentTokenCount": 70, "candidatesTokenCount": 2,
                "thoughtsTokenCount": 3}"#,
        ];
        for json in spellings {
            assert_eq!(token_usage(json), expected, "{json}");
        }
    }
}
