//! The refunded share of a charge over time.

use crate::Time;
use crate::fact::{Snapshot, Statement};
use crate::money::Ratio;
use crate::time::HOUR_MS;

/// How far apart a store may date a void and the refund that it is about.
const SAME_OCCASION_MS: i64 = 12 * HOUR_MS;

/// From `at` on, this share of the charge is refunded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub at: Time,
    pub share: Ratio,
    /// It is the credit for an upgrade, and no refund.
    pub is_upgrade: bool,
}

impl Step {
    fn refund(at: Time, share: Ratio) -> Self {
        Self { at, share, is_upgrade: false }
    }
}

/// The statements made after one reversal (or from the start) and before the next.
fn stated_between(charge: &Snapshot, after: Option<Time>, until: Option<Time>) -> impl Iterator<Item = &Statement> {
    let within = move |at: Time| after.is_none_or(|after| at > after) && until.is_none_or(|until| at <= until);
    let is_corrected = |guess: &Statement| {
        charge.refunds.iter().any(|other| !other.is_guess && other.refunded_at == guess.refunded_at)
    };
    charge
        .refunds
        .iter()
        .filter(move |statement| within(statement.stated_at) && !(statement.is_guess && is_corrected(statement)))
}

/// The share is the largest stated since the last reversal. A void and an upgrade each set a floor under it.
pub fn steps(charge: &Snapshot, voided_at: Option<Time>, upgraded_at: Option<Time>) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut after = None;
    for until in charge.reversals.iter().copied().map(Some).chain([None]) {
        let mut share = Ratio::ZERO;
        for statement in stated_between(charge, after, until) {
            if statement.may_be_upgrade && upgraded_at.is_some_and(|at| is_same_occasion(at, statement.refunded_at)) {
                continue;
            }
            share = share.max(statement.share);
            let at = statement.refunded_at.max(after.unwrap_or_default()).min(until.unwrap_or(Time::NEVER));
            steps.push(Step::refund(at, share));
        }
        steps.extend(until.map(|at| Step::refund(at, Ratio::ZERO)));
        after = until;
    }
    if let Some(at) = voided_at.filter(|_| share_at(&steps, Time::NEVER) < Ratio::ONE) {
        raise(&mut steps, Step::refund(at, Ratio::ONE));
    }
    if let (Some(at), Some((end, start))) = (upgraded_at, charge.paid_period) {
        raise(&mut steps, Step { at, share: Ratio::share(end.since(at), end.since(start)), is_upgrade: true });
    }
    let mut share = Ratio::ZERO;
    steps.retain(|step| std::mem::replace(&mut share, step.share) != step.share);
    steps
}

fn raise(steps: &mut Vec<Step>, floor: Step) {
    let index = steps.partition_point(|step| step.at <= floor.at);
    steps.insert(index, Step { share: share_at(steps, floor.at), ..floor });
    steps[index..].iter_mut().for_each(|step| step.share = step.share.max(floor.share));
}

pub fn share_at(steps: &[Step], at: Time) -> Ratio {
    steps.iter().rev().find(|step| step.at <= at).map_or(Ratio::ZERO, |step| step.share)
}

/// When the store took the charge's access away, unless a reversal had given it back by `by`.
pub fn revoked_at(charge: &Snapshot, by: Time) -> Option<Time> {
    let standing = stated_between(charge, charge.reversals.iter().copied().rfind(|at| *at <= by), None);
    standing.filter(|statement| statement.revokes).map(|statement| statement.refunded_at).min()
}

/// Whether the store shows a partial refund of the charge that was asked for, or made, at about this time.
pub fn is_partly_refunded_at(charge: &Snapshot, at: Time) -> bool {
    let is_near = |time: Time| is_same_occasion(time, at);
    let mut partial = charge.refunds.iter().filter(|statement| statement.share < Ratio::ONE);
    partial.any(|statement| is_near(statement.refunded_at) || is_near(statement.stated_at))
}

pub fn is_same_occasion(one: Time, other: Time) -> bool {
    one.since(other).abs() <= SAME_OCCASION_MS
}
