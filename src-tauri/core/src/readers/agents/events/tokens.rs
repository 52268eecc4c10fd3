//! Token counts, which each agent names and sums in its own way.

use serde_json::Value;

use crate::readers::kit::Usage;

impl Usage {
    /// From counts of which any may be missing.
    pub(in crate::readers::agents) fn of([input, output, cache_read, cache_write]: [&Value; 4]) -> Self {
        let count = |value: &Value| value.as_u64().unwrap_or(0);
        Self {
            input_tokens: count(input),
            output_tokens: count(output),
            cache_read_tokens: count(cache_read),
            cache_write_tokens: count(cache_write),
        }
    }

    /// For a source whose count of input has the cached tokens in it.
    pub(in crate::readers::agents) fn without_cached_input(self) -> Self {
        let cached = self.cache_read_tokens.saturating_add(self.cache_write_tokens);
        Self { input_tokens: self.input_tokens.saturating_sub(cached), ..self }
    }

    /// What a running total has gained since it was `earlier`.
    pub(in crate::readers::agents) fn since(self, earlier: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_sub(earlier.input_tokens),
            output_tokens: self.output_tokens.saturating_sub(earlier.output_tokens),
            cache_read_tokens: self.cache_read_tokens.saturating_sub(earlier.cache_read_tokens),
            cache_write_tokens: self.cache_write_tokens.saturating_sub(earlier.cache_write_tokens),
        }
    }
}
