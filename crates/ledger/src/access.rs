//! Turns periods of access to products into entitlements at a given time.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::catalog::{CREATOR_PLACEHOLDER, History};
use crate::{Store, Text, Time};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    /// None for complimentary access, whose product is the entitlement itself.
    pub store: Option<Store>,
    pub product: Text,
    pub creator: Option<Text>,
    pub from: Time,
    pub until: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Entitlement {
    pub active: bool,
    /// The end of the unbroken run of access; null for ever.
    #[schema(required)]
    pub expires_at: Option<Time>,
}

fn names(period: &Period, history: &History) -> Vec<String> {
    let Some(store) = period.store else { return vec![period.product.to_string()] };
    let named = |name: &Text| match &period.creator {
        Some(creator) => Some(name.replace(CREATOR_PLACEHOLDER, creator)),
        None => (!name.contains(CREATOR_PLACEHOLDER)).then(|| name.to_string()),
    };
    history.entitlements(store, &period.product).iter().filter_map(named).collect()
}

pub fn entitlements(periods: &[Period], history: &History, at: Time) -> BTreeMap<String, Entitlement> {
    let mut spans: BTreeMap<String, Vec<(Time, Time)>> = BTreeMap::new();
    for period in periods {
        for name in names(period, history) {
            spans.entry(name).or_default().push((period.from, period.until));
        }
    }
    spans.into_iter().map(|(name, spans)| (name, judge(spans, at))).collect()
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
