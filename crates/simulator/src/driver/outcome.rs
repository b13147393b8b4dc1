//! What a run did and found.

use std::fmt;

use crate::Comparison;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub customers: u64,
    /// Acknowledged with 200, repeats included.
    pub deliveries: u64,
    pub repeats: u64,
    pub lost: u64,
    /// The lost notifications that are in Apple's history.
    pub backfilled: u64,
    pub commands: u64,
}

impl Counts {
    pub(super) fn add(&mut self, other: &Self) {
        self.customers += other.customers;
        self.deliveries += other.deliveries;
        self.repeats += other.repeats;
        self.lost += other.lost;
        self.backfilled += other.backfilled;
        self.commands += other.commands;
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The customer's position in the history; none for a total.
    pub customer: Option<u64>,
    pub text: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.customer {
            Some(index) => write!(f, "customer {index}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

/// Prints as a summary with the seed, the first differences and the story.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub seed: u64,
    pub counts: Counts,
    pub comparison: Comparison,
    pub differences: Vec<Difference>,
    /// The shortest story found that still differs from the model.
    pub story: Option<String>,
}

impl Outcome {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { customers, deliveries, repeats, lost, commands, .. } = self.counts;
        write!(f, "seed {}: {customers} customers, {deliveries} deliveries ({repeats} repeats), ", self.seed)?;
        write!(f, "{lost} lost, {commands} commands, {} differences from the model", self.differences.len())?;
        self.differences.iter().take(20).try_for_each(|difference| write!(f, "\n  {difference}"))?;
        self.story.iter().try_for_each(|story| write!(f, "\n\n{story}"))
    }
}
