//! Turns periods of access to products into entitlements at a given time.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use utoipa::ToSchema;

use crate::catalog::{CREATOR_PLACEHOLDER, History, Listing};
use crate::time::DAY_MS;
use crate::{Store, Text, Time};

/// How long access goes on past its end while the store has yet to say whether it was renewed.
pub const AWAIT_RENEWAL_MS: i64 = 2 * DAY_MS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    /// None for complimentary access, whose listing is the entitlement itself.
    pub store: Option<Store>,
    pub listing: Listing,
    pub creator: Option<Text>,
    pub from: Time,
    pub until: Time,
    pub pass: Option<Pass>,
    pub awaits_renewal: bool,
}

/// Access for a number of days, which begin when those of the passes before it end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    pub length_ms: i64,
    /// A refund ends it then, however late it began.
    pub revoked_at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Entitlement {
    pub active: bool,
    /// The end of the unbroken run of access; null for ever.
    #[schema(required)]
    pub expires_at: Option<Time>,
}

fn names(period: &Period, history: &History) -> Vec<String> {
    let Some(store) = period.store else { return vec![period.listing.id.to_string()] };
    let named = |name: &Text| match &period.creator {
        Some(creator) => Some(name.replace(CREATOR_PLACEHOLDER, creator)),
        None => (!name.contains(CREATOR_PLACEHOLDER)).then(|| name.to_string()),
    };
    history.entitlements(store, &period.listing).iter().filter_map(named).collect()
}

/// When each of one entitlement's periods gives access, as things stand `now`.
fn spans(mut periods: Vec<&Period>, now: Time) -> Vec<(Time, Time)> {
    periods.sort_by_key(|period| (period.from, period.until));
    let mut spans = Vec::with_capacity(periods.len());
    let mut passes_until = Time::EPOCH;
    for period in periods {
        let mut from = period.from;
        let mut until = period.until;
        if let Some(pass) = period.pass {
            if from < passes_until {
                from = passes_until;
                until = from.plus(pass.length_ms).min(pass.revoked_at);
            }
            passes_until = passes_until.max(until);
        }
        if period.awaits_renewal && (0..=AWAIT_RENEWAL_MS).contains(&now.since(until)) {
            until = until.plus(AWAIT_RENEWAL_MS);
        }
        if from < until {
            spans.push((from, until));
        }
    }
    spans
}

fn by_entitlement<'a>(periods: &'a [Period], history: &History) -> BTreeMap<String, Vec<&'a Period>> {
    let mut grouped: BTreeMap<String, Vec<&Period>> = BTreeMap::new();
    for period in periods {
        for name in names(period, history) {
            grouped.entry(name).or_default().push(period);
        }
    }
    grouped
}

/// Judges access at the time `at`, from what is known `now`.
pub fn entitlements(periods: &[Period], history: &History, at: Time, now: Time) -> BTreeMap<String, Entitlement> {
    let judged = |(name, periods)| (name, judge(spans(periods, now), at));
    by_entitlement(periods, history).into_iter().map(judged).collect()
}

/// The times after `now` at which access may run out although no period has that end of its own.
pub fn moved_endings(periods: &[Period], history: &History, now: Time) -> BTreeSet<Time> {
    if periods.iter().all(|period| period.pass.is_none() && !period.awaits_renewal) {
        return BTreeSet::new();
    }
    let own_ends = BTreeSet::from_iter(periods.iter().map(|period| period.until));
    let spans = by_entitlement(periods, history).into_values().flat_map(|periods| spans(periods, now));
    spans.map(|(_, until)| until).filter(|until| *until > now && !own_ends.contains(until)).collect()
}

/// Describes the last run that began by `at`, or else the first to come.
fn judge(mut spans: Vec<(Time, Time)>, at: Time) -> Entitlement {
    spans.sort();
    let (mut from, mut until) = spans[0];
    for (next_from, next_until) in spans {
        if next_from <= until {
            until = until.max(next_until);
        } else if next_from <= at {
            (from, until) = (next_from, next_until);
        }
    }
    Entitlement { active: from <= at && (at < until || until == Time::NEVER), expires_at: until.unless_never() }
}
