//! Counts tokens once, from the best of three places. New versions write a record for each request. Older ones give
//! each model's totals at a shutdown. After a crash there is only the output that each response states.

use std::collections::HashMap;

use serde_json::Value;

use crate::readers::agents::events::Session;
use crate::readers::kit::Usage;

#[derive(Default)]
pub(super) struct Tokens {
    /// A record precedes its response.
    recorded: Usage,
    /// Since the program last started.
    run: Run,
    /// What the latest shutdown gave.
    totals: HashMap<String, Usage>,
    total_requests: u64,
}

#[derive(Default)]
struct Run {
    has_records: bool,
    responses: u64,
    output_tokens: u64,
}

impl Tokens {
    pub fn add_record(&mut self, counts: &Value) {
        self.run.has_records = true;
        self.recorded += usage(counts);
    }

    /// Call it after the response's parts.
    pub fn add_response(&mut self, output_tokens: u64, session: &mut Session) {
        self.run.responses += 1;
        self.run.output_tokens = self.run.output_tokens.saturating_add(output_tokens);
        session.usage("", std::mem::take(&mut self.recorded));
    }

    pub fn shut_down(&mut self, metrics: &Value, session: &mut Session) {
        let Some(models) = metrics.as_object().filter(|models| !models.is_empty()) else { return };
        let run = std::mem::take(&mut self.run);
        let requests = models.values().filter_map(|model| model["requests"]["count"].as_u64());
        let requests = requests.fold(0, u64::saturating_add);
        // Some versions start the totals anew when a session is resumed. Others carry them on: after 10 requests and
        // then 3 more, they say 13.
        if requests < self.total_requests.saturating_add(run.responses) {
            self.totals.clear();
        }
        self.total_requests = requests;
        for (model, metric) in models {
            let total = usage(&metric["usage"]);
            let earlier = self.totals.insert(model.clone(), total).unwrap_or_default();
            if !run.has_records {
                session.usage_apart(Some(model), total.since(earlier));
            }
        }
    }

    /// Counts the tokens that no shutdown has reported.
    pub fn end_run(&mut self, model: Option<&str>, session: &mut Session) {
        let run = std::mem::take(&mut self.run);
        let output_tokens = if run.has_records { 0 } else { run.output_tokens };
        session.usage_apart(model, std::mem::take(&mut self.recorded) + Usage { output_tokens, ..Usage::default() });
    }
}

fn usage(counts: &Value) -> Usage {
    Usage::stated(counts).without_cached_input()
}
