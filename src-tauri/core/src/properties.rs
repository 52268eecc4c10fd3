//! Settings for property tests: seeded, so that a failure repeats, and quick.

use proptest::test_runner::{Config, RngSeed};

/// `PROPTEST_CASES` asks for more cases.
pub(crate) fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Config { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}
