//! Entitlements: the union of a customer's periods.

use std::collections::BTreeMap;

use super::knowledge::Knowledge;
use crate::history::life::Change;
use crate::time::Time;

/// The active entitlements, each with the end of its unbroken run; none is for ever.
pub(crate) type Access = BTreeMap<String, Option<Time>>;

impl Knowledge<'_> {
    pub fn access_at(&self, at: Time) -> Access {
        let mut periods = Vec::new();
        for index in self.paid_charges().filter(|&charge| self.is_owned(self.life.charges[charge].stream)) {
            let charge = self.life.charges[index];
            for name in charge.product.entitlements {
                let name = self.creator(index).map_or(name.to_string(), |creator| name.replace("{creator}", creator));
                periods.push((charge.at, self.access_end(index).unwrap_or(Time::MAX_UTC), name));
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
