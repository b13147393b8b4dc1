//! Seeded choices.

use std::ops::RangeInclusive;

use chrono::TimeDelta;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::time::Time;

pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    /// Each `stream` of one seed is independent of the others.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.roll(0..=99) < i64::from(percent)
    }

    pub fn roll(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0.random_range(range)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.roll(0..=choices.len() as i64 - 1) as usize]
    }

    /// To the millisecond, so that two times are hardly ever equal.
    pub fn between(&mut self, from: Time, to: Time) -> Time {
        from + TimeDelta::milliseconds(self.roll(0..=(to - from).num_milliseconds().max(0)))
    }

    /// At least a minute and at most `hours` after `time`.
    pub fn after(&mut self, time: Time, hours: i64) -> Time {
        self.between(time + TimeDelta::minutes(1), time + TimeDelta::hours(hours))
    }
}
