//! A population's purchases over a span of virtual days, generated from a seed.
//!
//! Customers are independent of each other and are generated on demand, so a history of any size is small.

mod apple;
pub(crate) mod catalog;
mod dice;
mod field;
mod google;
pub(crate) mod life;
mod population;
mod schedule;
mod subscription;

use chrono::{SubsecRound, Utc};

use self::dice::Dice;
use self::life::Life;
use crate::time::{Time, days};

#[derive(Clone, Debug)]
pub struct History {
    pub seed: u64,
    /// Each gets about ten deliveries in 90 days.
    pub customers: u64,
    pub days: u32,
    /// Must not be in the future, nor more than a day before the run.
    pub end: Time,
    /// The share of notifications that never arrive, so that only a backfill can reveal them.
    pub lost_percent: u32,
    /// How many of Google's lookups fail in each cohort. Apple's history then meets its quota once, too.
    pub api_failures: usize,
    /// Whether the catalog changes during the run, and something is sold before it is listed.
    pub revises_catalog: bool,
    /// Another edition tells the same story under other ids, so that it can run on a database that has this one.
    pub edition: u64,
}

impl History {
    /// Three months that end now.
    pub fn new(seed: u64, customers: u64) -> Self {
        let end = Utc::now().trunc_subsecs(0);
        Self { seed, customers, days: 90, end, lost_percent: 0, api_failures: 2, revises_catalog: false, edition: 0 }
    }

    /// The catalog's `opens_at`.
    pub fn start(&self) -> Time {
        self.end - days(self.days.max(1).into())
    }

    /// The text of the `catalog.toml` that the service must have before a run.
    pub fn catalog(&self) -> String {
        catalog::text(self.start())
    }

    /// The catalog's next version, for a history that revises it.
    pub fn revised_catalog(&self) -> String {
        catalog::revised_text(self.start())
    }

    /// When access and holds are judged: a fixed time that is later than every command of a run.
    pub(crate) fn judged_at(&self) -> Time {
        self.end + days(1)
    }

    pub(crate) fn life(&self, index: u64) -> Life {
        let mut dice = Dice::new(self.seed, index);
        let mut life = population::live(self, index, &mut dice);
        life.steps = schedule::steps(self, &life, &mut dice);
        life
    }

    pub(crate) fn lives(&self) -> impl Iterator<Item = Life> {
        (0..self.customers).map(|index| self.life(index))
    }

    /// The first of the thousand numbers from which a customer's ids are made.
    pub(crate) fn first_number(&self, index: u64) -> u64 {
        let (_, hash) = crate::ids::uuid_of(&format!("{}/{}/{index}", self.seed, self.edition)).as_u64_pair();
        10_000_000_000_000_000 + hash % 80_000_000_000_000 * 1000
    }
}
