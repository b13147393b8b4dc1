//! Seeded property tests of the fold, in memory.

mod books;
mod coins;
mod order;

use proptest::test_runner::{Config, RngSeed};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` run more, or others.
fn seeded() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random { Config { rng_seed: RngSeed::Fixed(2026), ..config } } else { config }
}
