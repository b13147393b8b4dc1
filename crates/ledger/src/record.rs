//! What the fold gives out: journal entries, rows for reading, and things to be done.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::access::Pass;
use crate::catalog::Listing;
use crate::entry::{Account, Booked, Entry, EntryKind};
use crate::event::{Dismissal, Event, Payout, RefundAnswer};
use crate::fact::{ChargeKind, Lookup, RefundRequest, TokenKind, Unhandled};
use crate::id::Purchase;
use crate::money::Ratio;
use crate::{Environment, Store, Text, Time, named_enum};

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub entries: Vec<Booked>,
    /// In the order they were made; a later record replaces an earlier one with its key.
    pub records: Vec<Record>,
    /// Carried out when an event is first folded, never by a rebuild.
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Charge(Box<ChargeRecord>),
    /// A further transaction id of a charge.
    Restore {
        reference: Text,
        charge: Text,
    },
    Lot(Lot),
    Customer(Profile),
    PayoutRun {
        at: Time,
        through: Time,
    },
    Payout {
        payout: Payout,
        failure: Option<(Time, Text)>,
    },
    RefundRequest {
        request: RefundRequest,
        answer: Option<(Time, RefundAnswer)>,
    },
    Unreadable {
        n: i32,
        recorded_at: Time,
        what: Unhandled,
    },
    Dismissal(Dismissal),
    /// News that has a posted period trued up again: of this order or, where it is empty, of any sale in its days.
    AwaitedSale {
        reference: Text,
        store: Store,
        first: NaiveDate,
        last: NaiveDate,
    },
}

named_enum! {
    /// What a charge waits for.
    pub enum Wait {
        Catalog, Product, Price, TaxRate, ExchangeRate, Duration, Owner, Creator,
        /// Someone to vouch for a price that the store leaves in doubt.
        PriceConfirmation,
        /// A sign that it was a real sale, and not a test.
        SaleConfirmation,
    }
}

impl Wait {
    /// Whether it is the catalog that lacks the charge's product.
    pub fn is_unlisted(&self) -> bool {
        matches!(self, Self::Catalog | Self::Product)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChargeRecord {
    pub key: Text,
    pub reference: Text,
    pub environment: Environment,
    /// None for a manual grant, whose product is the entitlement it gives.
    pub store: Option<Store>,
    pub app: Text,
    pub product: Text,
    pub listing: Listing,
    pub kind: ChargeKind,
    pub country: Text,
    pub quantity: i64,
    /// Who has its access.
    pub customer: Option<Text>,
    /// Who has its coins.
    pub holder: Option<Text>,
    pub creator: Option<Text>,
    pub purchased_at: Time,
    /// From, and until but not including.
    pub access: Option<(Time, Time)>,
    pub pass: Option<Pass>,
    /// The store means to renew it when its access ends.
    pub awaits_renewal: bool,
    /// It is neither shared by a family, nor booked as another charge.
    pub is_paid_for: bool,
    pub currency: Text,
    pub gross: Option<i64>,
    pub proceeds: Option<i64>,
    pub refunded: Ratio,
    pub decided_at: Option<Time>,
    pub before_opening: bool,
    pub waits: Vec<Wait>,
}

/// Coins from one grant, or what is owed on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lot {
    pub charge: Text,
    pub wallet: Text,
    pub part: i32,
    pub environment: Environment,
    pub customer: Text,
    pub promotional: bool,
    /// When the coins were granted, or since when they are owed.
    pub since: Time,
    pub expires_at: Time,
    /// Its expiry has been booked, so it settles no more debt.
    pub lapsed: bool,
    pub granted: i64,
    pub drawn: i64,
    /// What can be spent or, if negative, is owed.
    pub coins: i64,
}

/// What has been recorded about one customer id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub id: Text,
    pub alias_of: Option<Text>,
    pub consent: Option<(Time, bool)>,
    pub tester: Option<(Time, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    LookUp {
        purchase: Purchase,
        environment: Environment,
        lookup: Lookup,
    },
    Acknowledge(Acknowledgement),
    /// Appends an event to another stream, once for each key.
    Relay {
        stream: Uuid,
        key: Uuid,
        event: Box<Event>,
    },
    Forward(Forward),
    /// The stream has booked a transaction that another may have booked too.
    Sold {
        store: Store,
        reference: Text,
    },
    Announce(Change),
    Owed(Trade),
}

/// Has what a store said copied into the stream that it is about, once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forward {
    pub from: Uuid,
    pub to: Uuid,
    pub what: Forwarding,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Forwarding {
    /// All of event `n`.
    Event(i32),
    /// What any event says about the charge with this transaction id.
    Charge(Text),
}

/// What a store is waiting to hear, or it will refund the purchase or not sell the product again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Acknowledgement {
    pub purchase: Purchase,
    pub environment: Environment,
    pub kind: TokenKind,
    pub product: Text,
    pub consume: bool,
}

/// A sale or refund that has changed what a store owes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trade {
    pub store: Store,
    /// When it took effect.
    pub day: NaiveDate,
    pub reference: Text,
}

impl Effect {
    /// Whether it only adds to the log, and does nothing the second time. An upgrade carries these out for old events.
    pub fn is_repeatable(&self) -> bool {
        matches!(self, Self::Relay { .. } | Self::Forward(_) | Self::Sold { .. })
    }

    pub(crate) fn owed(Entry { label, amounts }: &Entry) -> Option<Self> {
        let is_trade =
            matches!(label.kind, EntryKind::Sale | EntryKind::Refund | EntryKind::Upgrade | EntryKind::RefundReversal);
        let is_real = label.environment == Environment::Production && amounts.get(Account::StoreReceivable) != 0;
        let store = label.store.filter(|_| is_trade && is_real)?;
        Some(Self::Owed(Trade { store, day: label.effective_at.date(), reference: label.reference.clone() }))
    }
}

/// Something the app should hear about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Balance(Environment, Text),
    Access(Environment, Option<Store>, Text, Text),
    Earnings(Environment, Text),
    Refund(Box<RefundChange>),
    RefundRequested(Box<RefundRequest>),
    /// The notification that is event `n` of `stream`.
    Notified {
        stream: Uuid,
        n: i32,
        what: Unhandled,
    },
    /// The credit for a period that an upgrade has ended.
    Upgrade(Box<RefundChange>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RefundChange {
    pub environment: Environment,
    pub store: Option<Store>,
    pub customer: Option<Text>,
    pub product: Text,
    pub reference: Text,
    pub before: Ratio,
    pub after: Ratio,
    pub currency: Text,
    pub gross: Option<i64>,
}
