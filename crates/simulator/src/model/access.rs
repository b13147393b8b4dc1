//! Entitlements: the union of a customer's periods.

use std::collections::BTreeMap;

use super::knowledge::Knowledge;
use crate::history::catalog::{Kind, PASS_DAYS};
use crate::history::life::Change;
use crate::time::{Time, days};

/// The active entitlements, each with the end of its unbroken run; none is for ever.
pub(crate) type Access = BTreeMap<String, Option<Time>>;

impl Knowledge<'_> {
    /// The access at `at` of the customer or, if `is_transferee`, of whoever took a purchase over; as it is read `now`.
    pub fn access_at(&self, at: Time, now: Time, is_transferee: bool) -> Access {
        let has_access = |stream| self.is_owned(stream) && (self.transferred == Some(stream)) == is_transferee;
        let mut charges =
            Vec::from_iter(self.paid_charges().filter(|&charge| has_access(self.life.charges[charge].stream)));
        charges.sort_by_key(|&charge| self.life.charges[charge].at);
        let mut periods = Vec::new();
        let mut passes_until = Time::MIN_UTC;
        for index in charges {
            let charge = self.life.charges[index];
            let mut start = charge.at;
            let mut end = self.access_end(index).unwrap_or(Time::MAX_UTC);
            if charge.product.kind == Kind::Pass {
                start = start.max(passes_until);
                end = end.min(start + days(PASS_DAYS));
                passes_until = passes_until.max(end);
            }
            // Google's guide: access goes on while it tries to collect, for up to two days.
            if end <= now && self.is_to_renew(index) {
                end += days(2);
            }
            for name in charge.product.entitlements {
                let name = self.creator(index).map_or(name.to_string(), |creator| name.replace("{creator}", creator));
                periods.push((start, end, name));
            }
        }
        periods.retain(|(_, _, name)| !name.contains("{creator}"));
        periods.sort();
        let mut run_ends = BTreeMap::new();
        for (start, end, name) in periods {
            let reached = run_ends.entry(name).or_insert(at);
            if start <= *reached {
                *reached = end.max(*reached);
            }
        }
        let active = run_ends.into_iter().filter(|&(_, end)| end > at);
        active.map(|(name, end)| (name, (end < Time::MAX_UTC).then_some(end))).collect()
    }

    /// When the access that one charge gives is over; none is never.
    pub fn access_end(&self, charge: usize) -> Option<Time> {
        let mut end = self.life.charges[charge].until;
        let refunded_at = self.refund(charge).filter(|refund| refund.ends_access).map(|refund| refund.at);
        let mut cuts = vec![refunded_at, self.upgraded_at(charge)];
        for (index, event) in self.events_of(charge) {
            let snapshot = self.life.snapshot(index);
            end = end.max(snapshot.until);
            cuts.push(snapshot.unshared_at);
            match event.change {
                Change::Grace { until } => end = end.max(Some(until)),
                Change::Held => end = end.max(Some(event.at)),
                Change::Expired => cuts.push(Some(event.at)),
                _ => {}
            }
        }
        cuts.into_iter().flatten().chain(end).min()
    }
}
