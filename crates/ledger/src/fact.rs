//! What the stores say, in words common to both.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::catalog::Listing;
use crate::id::Purchase;
use crate::money::Ratio;
use crate::{Environment, Store, Text, Time, named_enum};

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// Names the stream's purchase.
    Purchase(Purchase),
    Sandbox,
    /// The store did not say whether the purchase is real or a test.
    EnvironmentUnknown,
    /// The event could not be read when it was logged, so it lies in a stream of its own and not in this one.
    BelongsTo(Uuid),
    Charge(Box<Snapshot>),
    Void(Void),
    /// Something changed, and the store's API must say what.
    Changed(Lookup),
    Status(Status),
    /// This purchase took over from another, which it ends if it `replaces` it.
    Follows {
        predecessor: Option<Predecessor>,
        at: Time,
        replaces: bool,
        owner: Option<Text>,
    },
    RefundRequested(RefundRequest),
    Unhandled(Unhandled),
}

/// A charge was revoked, and refunded in full unless the store shows a partial refund of that time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Void {
    pub charge: Text,
    pub at: Time,
    /// It took all the money, whatever else the store shows.
    pub is_chargeback: bool,
}

/// The purchase that another took over from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Predecessor {
    pub id: Text,
    pub stream: Uuid,
}

/// Something authentic that the books do not act on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unhandled {
    pub store: Store,
    pub environment: Environment,
    /// The store's name for it.
    pub kind: Text,
    /// Empty for what was fetched instead of delivered.
    pub delivery_id: Text,
    /// It may hold news for the books, which a person must look at.
    pub is_unreadable: bool,
}

named_enum! {
    /// Which of Google's two APIs knows a purchase token.
    pub enum TokenKind { Subscription, OneTime }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lookup {
    pub kind: TokenKind,
    /// An order that must be read again even if the log has it.
    pub order: Option<Text>,
    /// Some of the purchase has been refunded, and only that order says how much.
    pub is_partial_refund: bool,
}

impl Lookup {
    pub fn of(kind: TokenKind) -> Self {
        Self { kind, order: None, is_partial_refund: false }
    }
}

/// The state of a purchase as a whole, for a store that wants it acknowledged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Status {
    /// The greatest is the newest. It is `observed_at`, unless the clock has been turned back.
    pub stamp: Time,
    pub observed_at: Time,
    pub kind: TokenKind,
    /// No charge of the purchase gives access beyond this.
    pub ends_at: Time,
    pub acknowledged: bool,
    pub consumed: bool,
    /// The lines that the store means to renew.
    pub renewing: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefundRequest {
    pub delivery_id: Text,
    pub store: Store,
    pub app: Text,
    /// None where only the order reveals it.
    pub environment: Option<Environment>,
    /// The transaction or order id.
    pub reference: Text,
    pub reason: Text,
    pub requested_at: Time,
    pub deadline: Time,
}

named_enum! {
    pub enum ChargeKind {
        /// A single purchase: a consumable, or anything one-time on Google Play.
        OneTime,
        /// A non-consumable, which can be restored under new transaction ids.
        Lasting,
        /// One period of a subscription.
        Period,
        /// A rental, or a subscription that does not renew, whose length only the catalog knows.
        Pass,
        /// Coins or access given by the app or by support.
        Manual,
    }
}

/// How far a value can be relied on, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Rank {
    Guessed,
    Stated,
    /// Stated for this item, where another payload may speak only of the whole that it was bought in.
    Itemised,
}

impl Rank {
    pub fn stated_if(is_stated: bool) -> Self {
        if is_stated { Self::Stated } else { Self::Guessed }
    }
}

/// A value with the store's time for it. The greater wins: the better rank, then the newer, then by content.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamped<T> {
    pub rank: Rank,
    pub at: Time,
    pub value: T,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Details {
    pub product: Text,
    pub quantity: i64,
    pub country: Text,
    /// Family-shared, assigned, or paid for under another purchase.
    pub access_only: bool,
    pub listing: Listing,
}

impl Details {
    /// One unit, which the catalog lists under the product's own id.
    pub fn of(product: Text) -> Self {
        let listing = Listing::of(product.clone());
        Self { product, quantity: 1, country: Text::default(), access_only: false, listing }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Price {
    pub currency: Text,
    pub gross: i64,
    /// Tax and proceeds are estimated where the store does not state them.
    pub tax: Option<i64>,
    pub proceeds: Option<i64>,
}

/// The store's word, at `stated_at`, that this share of a charge has been refunded since `refunded_at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Statement {
    pub refunded_at: Time,
    pub share: Ratio,
    pub stated_at: Time,
    pub revokes: bool,
    /// The refund is of an order, and may be another line's. Any other statement of the same time replaces it.
    pub is_guess: bool,
    /// Nothing but a date says that it is a refund, so an upgrade at that time explains it.
    pub may_be_upgrade: bool,
}

/// What is known of one charge. Merging is commutative, associative and idempotent, which is why
/// neither the order of deliveries nor their repeats matter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub id: Text,
    /// Tells apart the products of one order; empty where a charge has only one.
    pub line: Text,
    pub kind: ChargeKind,
    /// Its transaction or order ids.
    pub references: Vec<Text>,
    pub purchased_at: Time,
    /// The store has not stated `purchased_at`, so any snapshot that does replaces it.
    pub is_time_guessed: bool,
    /// For a lasting purchase, when it was first bought: `purchased_at` may be the time of a restore.
    pub first_purchased_at: Time,
    pub details: Stamped<Details>,
    pub price: Option<Stamped<Price>>,
    /// The price may be that of more than this charge, or only a part of what was paid for it.
    pub is_price_uncertain: bool,
    /// The share of a whole period's price that was charged, where that is only a proration.
    pub proration: Option<Stamped<Ratio>>,
    /// The earliest account token, with when it was seen.
    pub token: Option<(Time, Text)>,
    /// The end and start of the time that was paid for, which a free extension does not move.
    pub paid_period: Option<(Time, Time)>,
    pub expires_at: Option<Stamped<Time>>,
    pub grace_until: Option<Time>,
    /// For a grace period whose end the store has not stated.
    pub assumed_grace_until: Option<Stamped<Time>>,
    pub refunds: Vec<Statement>,
    pub reversals: Vec<Time>,
    /// The last time the store granted or declined a refund.
    pub decided_at: Option<Time>,
    /// The customer began this period, rather than the store renewing it.
    pub chosen: bool,
    pub is_upgrade: bool,
    pub was_upgraded: bool,
    /// When the store says that an upgrade ended it.
    pub upgraded_at: Option<Time>,
}

impl Snapshot {
    pub fn new(id: Text, kind: ChargeKind, purchased_at: Time, details: Stamped<Details>) -> Self {
        Self {
            id,
            line: Text::default(),
            kind,
            references: Vec::new(),
            purchased_at,
            is_time_guessed: false,
            first_purchased_at: purchased_at,
            details,
            price: None,
            is_price_uncertain: false,
            proration: None,
            token: None,
            paid_period: None,
            expires_at: None,
            grace_until: None,
            assumed_grace_until: None,
            refunds: Vec::new(),
            reversals: Vec::new(),
            decided_at: None,
            chosen: false,
            is_upgrade: false,
            was_upgraded: false,
            upgraded_at: None,
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.kind = self.kind.max(other.kind);
        (self.is_time_guessed, self.purchased_at) =
            (self.is_time_guessed, self.purchased_at).min((other.is_time_guessed, other.purchased_at));
        self.first_purchased_at = self.first_purchased_at.min(other.first_purchased_at);
        keep_greater(&mut self.details, &other.details);
        keep_greater(&mut self.price, &other.price);
        keep_greater(&mut self.expires_at, &other.expires_at);
        keep_greater(&mut self.grace_until, &other.grace_until);
        keep_greater(&mut self.assumed_grace_until, &other.assumed_grace_until);
        keep_greater(&mut self.proration, &other.proration);
        self.upgraded_at = self.upgraded_at.into_iter().chain(other.upgraded_at).min();
        keep_greater(&mut self.decided_at, &other.decided_at);
        self.token = self.token.iter().chain(&other.token).min().cloned();
        self.paid_period = self.paid_period.into_iter().chain(other.paid_period).min();
        unite(&mut self.references, &other.references);
        unite(&mut self.refunds, &other.refunds);
        unite(&mut self.reversals, &other.reversals);
        self.is_price_uncertain |= other.is_price_uncertain;
        self.chosen |= other.chosen;
        self.is_upgrade |= other.is_upgrade;
        self.was_upgraded |= other.was_upgraded;
    }

    pub fn product(&self) -> &Text {
        &self.details.value.product
    }

    /// Whether it is this transaction or order.
    pub fn is_named(&self, reference: &Text) -> bool {
        self.id == *reference || self.references.contains(reference)
    }

    pub fn is_same_payment(&self, other: &Self) -> bool {
        self.line == other.line && self.references.iter().any(|reference| other.references.contains(reference))
    }

    pub fn is_free(&self) -> bool {
        self.price.as_ref().is_some_and(|price| price.value.gross == 0)
    }

    pub fn paid_until(&self) -> Option<Time> {
        self.paid_period.map(|(end, _)| end)
    }

    pub fn access_from(&self) -> Time {
        self.paid_period.map_or(self.purchased_at, |(_, start)| start.min(self.purchased_at))
    }

    /// When access ends unless something cuts it short.
    pub fn access_until(&self) -> Time {
        let stated = self.expires_at.as_ref().map(|expiry| expiry.value).or(self.paid_until());
        let unstated = if self.kind == ChargeKind::Period { self.purchased_at } else { Time::NEVER };
        let grace_until = self.grace_until.or(self.assumed_grace_until.as_ref().map(|until| until.value));
        stated.max(grace_until).unwrap_or(unstated)
    }
}

fn keep_greater<T: Ord + Clone>(kept: &mut T, other: &T) {
    if *other > *kept {
        kept.clone_from(other);
    }
}

fn unite<T: Ord + Clone>(kept: &mut Vec<T>, other: &[T]) {
    kept.extend_from_slice(other);
    kept.sort();
    kept.dedup();
}
