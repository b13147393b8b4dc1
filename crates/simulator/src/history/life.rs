//! One customer's part of a history: what really happened, and the order in which the service hears of it.

use rust_decimal::Decimal;

use super::catalog::Product;
use crate::ids::uuid_of;
use crate::time::Time;
use crate::{Environment, Market, Store};

#[derive(Clone, Debug)]
pub struct Life {
    pub index: u64,
    /// All of the customer's ids are made from this.
    pub number: u64,
    pub store: Store,
    pub environment: Environment,
    pub market: Market,
    pub streams: Vec<Stream>,
    pub charges: Vec<Charge>,
    /// In the order in which they happened.
    pub events: Vec<Event>,
    pub steps: Vec<(Time, Step)>,
}

/// An original transaction at Apple, or a purchase token at Google.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stream {
    /// The app set no account token.
    pub is_anonymous: bool,
    pub is_family_shared: bool,
    /// The token or original transaction that this one replaces or follows.
    pub predecessor: Option<usize>,
    pub creator_in_claim: Option<&'static str>,
    /// Apple tells of its refunds and cancellations under another original id.
    pub has_second_id: bool,
    pub is_in_bundle: bool,
    /// Google has forgotten the token, and its purchase was never announced.
    pub is_forgotten: bool,
    /// The product that a deferred change gives from the first renewal. The first charge is the rest of the old one.
    pub deferred_to: Option<&'static Product>,
}

#[derive(Clone, Copy, Debug)]
pub struct Charge {
    pub stream: usize,
    pub product: &'static Product,
    pub at: Time,
    /// The end of a subscription's period as it was sold.
    pub until: Option<Time>,
    pub quantity: u32,
    pub unit_price: Decimal,
    /// The share of the usual price that it costs, where it is for the rest of a period.
    pub prorated_share: Option<Decimal>,
    /// It is a further line of the order or transaction of the charge before it.
    pub is_add_on: bool,
    /// For a renewal that had been collected when the customer upgraded: the charge of that upgrade.
    pub replaced_by: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub at: Time,
    pub charge: usize,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Pending,
    Abandoned,
    Bought,
    /// An add-on, which is announced with what it is added to.
    AddedOn,
    Renewed,
    /// Renewed after a failed payment or a pause.
    Recovered,
    Resubscribed,
    /// Bought in place of the charge `from`.
    Upgraded {
        from: usize,
    },
    Downgraded,
    Cancelled,
    Uncancelled,
    Extended {
        until: Time,
    },
    Grace {
        until: Time,
    },
    /// The payment failed and there is no grace, or no more.
    Held,
    Paused,
    Expired,
    Unshared,
    RefundRequested,
    RefundDeclined,
    /// `share` is all that has been refunded so far.
    Refunded {
        share: Decimal,
    },
    RefundedKeepingAccess,
    RefundReversed,
    /// Google publishes the purchase once more.
    Reannounced,
    /// The app sends the purchase to the service itself.
    Claimed,
    /// A claim under a new transaction id.
    Restored,
    /// A claim of a period that shows as revoked, because an upgrade has ended it.
    ClaimedAsUpgraded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Another `copy` is the same notification under another message id.
    Deliver {
        event: usize,
        copy: u8,
    },
    Lose {
        event: usize,
    },
    Claim {
        event: usize,
    },
    /// Another customer claims the purchase, and takes it over.
    Transfer {
        event: usize,
    },
    /// A share of the balance at that moment, which may be more than all.
    Spend {
        percent: i64,
        creator: Option<&'static str>,
    },
    ReverseLastSpend,
    Grant {
        coins: i64,
        expires_at: Option<Time>,
    },
    SignIn,
    Consent,
}

/// A charge as the store would describe it just after an event.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    pub until: Option<Time>,
    pub refund: Option<Refund>,
    pub unshared_at: Option<Time>,
    pub renews: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Refund {
    pub at: Time,
    pub share: Decimal,
    pub ends_access: bool,
}

impl Change {
    pub fn is_payment(self) -> bool {
        matches!(
            self,
            Self::Bought | Self::AddedOn | Self::Renewed | Self::Recovered | Self::Resubscribed | Self::Upgraded { .. }
        )
    }
}

impl Charge {
    pub fn price(&self) -> Decimal {
        self.unit_price * Decimal::from(self.quantity)
    }

    /// The share of the period that is left at `time`.
    pub fn unused_share(&self, time: Time) -> Decimal {
        let millis_to_end = |from: Time| self.until.map_or(1, |until| (until - from).num_milliseconds());
        Decimal::from(millis_to_end(time)) / Decimal::from(millis_to_end(self.at))
    }
}

impl Life {
    pub fn account_token(&self) -> String {
        uuid_of(&format!("customer {}", self.number)).to_string()
    }

    /// The id that the app uses once the customer has signed in.
    pub fn login(&self) -> String {
        format!("user-{}", self.number / 1000)
    }

    /// The customer who takes purchases over.
    pub fn transferee(&self) -> String {
        format!("next-{}", self.number / 1000)
    }

    pub fn stream_of(&self, event: usize) -> usize {
        self.charges[self.events[event].charge].stream
    }

    pub fn charges_in(&self, stream: usize) -> impl Iterator<Item = usize> {
        (0..self.charges.len()).filter(move |&charge| self.charges[charge].stream == stream)
    }

    pub fn events_in(&self, stream: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.events.len()).filter(move |&event| self.stream_of(event) == stream)
    }

    pub fn first_charge(&self, stream: usize) -> usize {
        self.charges_in(stream).next().expect("a stream is made with its first charge")
    }

    pub fn snapshot(&self, event: usize) -> Snapshot {
        let charge = self.events[event].charge;
        let mut snapshot =
            Snapshot { until: self.charges[charge].until, refund: None, unshared_at: None, renews: true };
        for &Event { at, change, .. } in self.events[..=event].iter().filter(|event| event.charge == charge) {
            match change {
                Change::Extended { until } => snapshot.until = Some(until),
                Change::Refunded { share } if snapshot.refund.is_none_or(|refund| refund.share < share) => {
                    snapshot.refund = Some(Refund { at, share, ends_access: true });
                }
                Change::RefundedKeepingAccess => {
                    snapshot.refund = Some(Refund { at, share: Decimal::ONE, ends_access: false });
                }
                Change::RefundReversed => snapshot.refund = None,
                Change::Unshared => snapshot.unshared_at = Some(at),
                Change::Cancelled | Change::Expired => snapshot.renews = false,
                Change::Uncancelled => snapshot.renews = true,
                _ => {}
            }
        }
        snapshot
    }

    /// Whether a Google event is in the list of voided purchases.
    pub fn is_void(&self, event: usize) -> bool {
        let Event { charge, change, .. } = self.events[event];
        matches!(change, Change::Refunded { .. }) && !self.charges[charge].is_add_on
    }

    /// Whether a Google event voids an order that is not its token's latest, which a lookup does not read again.
    pub fn is_void_of_old_order(&self, event: usize) -> bool {
        let Event { at, charge, .. } = self.events[event];
        let mut charges = self.charges_in(self.stream_of(event));
        self.is_void(event) && charges.any(|other| other > charge && self.charges[other].at < at)
    }
}
