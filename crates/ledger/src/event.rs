//! The events that Tillbook itself writes to the log, as JSON. These shapes are a stored format.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::catalog::Catalog;
use crate::entry::{Booked, Entry};
use crate::fact::{Fact, RefundRequest};
use crate::money::Ratio;
use crate::seal::Seal;
use crate::{Environment, Store, Text, Time, named_enum};

/// An event as the fold receives it.
#[derive(Clone, Debug)]
pub struct Logged {
    pub n: i32,
    pub recorded_at: Time,
    /// How many global events were logged before this one.
    pub epoch: i32,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// A notification or an answer from a store. One that is not understood has no facts.
    Facts(Vec<Fact>),
    Own(Box<Event>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    CatalogApplied(Catalog),
    MonthsClosed {
        through: NaiveDate,
    },
    /// Has the stream look at the catalog versions logged so far.
    Reviewed {},
    Succeeded {
        heir: Uuid,
        at: Time,
        replaced: bool,
    },
    /// `revision` is the number of the predecessor's event, so that the newest word wins.
    Inherited {
        bequest: Bequest,
        revision: i32,
    },
    Acknowledged {},
    Claimed(Claim),
    /// An imported word on whom a purchase is for.
    CreatorNamed {
        creator: Text,
    },
    /// An imported word on whether the previous system dealt with a charge.
    Fulfilled {
        reference: Text,
        fulfilled: bool,
    },
    /// The store has shown this transaction under two purchases, and the stream `to` is the one that books it.
    Ceded {
        reference: Text,
        to: Uuid,
    },
    /// The stream `twin` has ceded to this one a charge that was bought at `at`, so the two are one subscription.
    Twinned {
        twin: Uuid,
        at: Time,
    },
    /// The subscription was upgraded under another original id, which ended the period that ran then.
    UpgradedElsewhere {
        at: Time,
    },
    /// The stream that ceded this transaction knows of an upgrade that ended it.
    Upgraded {
        reference: Text,
        at: Time,
    },
    /// A person, or the store's report, vouches for a charge that was in doubt.
    Confirmed {
        reference: Text,
    },
    /// A person's word that a purchase was a test.
    MovedToSandbox {
        reason: Text,
    },
    Granted(Grant),
    Drawn(Draws),
    /// Undoes the draws of a spend.
    Returned(Draws),
    /// Coins drawn elsewhere settle the debt of this stream's lot.
    Repaid {
        settlement: Uuid,
        charge: Text,
        wallet: Text,
        customer: Text,
        coins: i64,
        promotional: bool,
    },
    Lapsed {
        charge: Text,
        wallet: Text,
    },
    Aliased {
        customer: Text,
        alias_of: Text,
    },
    ConsentRecorded {
        customer: Text,
        share_consumption: bool,
    },
    TesterMarked {
        customer: Text,
        tester: bool,
    },
    PayoutsRun {
        run: Uuid,
        through: Time,
        payouts: Vec<Payout>,
    },
    PayoutFailed {
        run: Uuid,
        payout: Payout,
        reason: Text,
    },
    RefundRequestAnswered {
        request: RefundRequest,
        answer: RefundAnswer,
    },
    /// Entries that need no rule: imported earnings, true-ups and deposits.
    Posted {
        memo: Text,
        entries: Vec<Entry>,
    },
    /// The stream's journal as an earlier release booked it, kept because the rules have changed since.
    Preserved {
        entries: Vec<Booked>,
    },
    ReportPosted(PostedReport),
    Sealed(Seal),
    /// A rebuild was allowed to drop what the log no longer explains.
    LossAccepted {
        reason: Text,
    },
    Dismissed(Dismissal),
    /// The stream's event number `n` is passed over for as long as it cannot be folded.
    Skipped {
        n: i32,
    },
}

impl Event {
    /// Whether only the stream of a purchase or of a grant can hold it.
    pub fn is_about_a_purchase(&self) -> bool {
        matches!(
            self,
            Self::Succeeded { .. }
                | Self::Inherited { .. }
                | Self::Acknowledged {}
                | Self::Claimed(_)
                | Self::CreatorNamed { .. }
                | Self::Fulfilled { .. }
                | Self::Ceded { .. }
                | Self::Twinned { .. }
                | Self::UpgradedElsewhere { .. }
                | Self::Upgraded { .. }
                | Self::Confirmed { .. }
                | Self::MovedToSandbox { .. }
                | Self::Granted(_)
                | Self::Drawn(_)
                | Self::Returned(_)
                | Self::Repaid { .. }
                | Self::Lapsed { .. }
                | Self::RefundRequestAnswered { .. }
        )
    }
}

/// A store's report on one period, which that period's true-ups bring the books to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PostedReport {
    pub store: Store,
    pub first: NaiveDate,
    pub last: NaiveDate,
    pub files: Vec<PostedFile>,
    /// The orders that the report has and the books lack. None if any sale in the period could be one of them.
    pub awaited: Option<Vec<Text>>,
    /// What is kept of the report, in a shape that depends on the store.
    pub figures: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PostedFile {
    pub name: String,
    pub sha256: String,
}

/// A person's word that an item needs no more attention.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dismissal {
    pub kind: Text,
    pub purchase: Option<Uuid>,
    /// Tells apart the items of one kind and purchase.
    pub subject: Text,
    /// What the item said.
    pub detail: String,
    pub reason: Text,
}

/// What a purchase hands on to the one that takes over from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bequest {
    pub owner: Option<Text>,
    pub creator: Option<Text>,
    /// The owner got it by a transfer, and so keeps it whatever account token the successor carries.
    pub transferred: bool,
    #[serde(default)]
    pub service: Option<ServiceBefore>,
}

/// What had been paid for when another purchase took over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ServiceBefore {
    pub at: Time,
    pub service: PaidService,
}

/// How long a subscription has been paid for, which decides Apple's commission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PaidService {
    pub served_ms: i64,
    pub paid_until: Time,
    pub access_until: Time,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub customer: Text,
    /// The keys of the charges that were presented.
    pub charges: Vec<Text>,
    pub creator: Option<Text>,
    pub transfer: bool,
}

named_enum! {
    pub enum GrantSource { Promotion, Adjustment, Import }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub environment: Environment,
    pub customer: Text,
    pub source: GrantSource,
    pub given: Given,
    pub expires_at: Option<Time>,
    pub reason: Text,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    /// Negative coins are a debt.
    Coins {
        wallet: Text,
        coins: i64,
        promotional: bool,
    },
    Entitlement(Text),
}

/// The part of a spend or settlement that falls on one stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draws {
    pub id: Uuid,
    /// How many streams the whole is spread over.
    pub streams: u32,
    pub environment: Environment,
    pub wallet: Text,
    pub purpose: Purpose,
    pub draws: Vec<Draw>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draw {
    pub charge: Text,
    /// 0 for the coins granted; from 1, coins that settled the lot's debt and are no longer owed.
    pub part: i32,
    pub customer: Text,
    pub coins: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Spend,
    Gift(Gift),
    Settlement,
}

/// What a creator earns from a gift, fixed when it is made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gift {
    pub creator: Text,
    pub currency: Text,
    /// Micros for each paid coin, before `exchange`.
    pub per_coin: i64,
    pub exchange: Ratio,
    pub payable_at: Time,
}

impl Gift {
    pub fn earning(&self, coins: i64) -> i64 {
        self.exchange.of(self.per_coin.strict_mul(coins))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payout {
    pub id: Uuid,
    pub creator: Text,
    pub currency: Text,
    pub amount: i64,
}

named_enum! {
    pub enum RefundPreference { Grant, Prorate, Decline }
}

named_enum! {
    pub enum DeliveryStatus { Delivered, QualityIssue, WrongItem, ServerOutage, Undelivered }
}

/// What a store is told about a purchase whose refund was requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct RefundAnswer {
    pub delivery_status: DeliveryStatus,
    /// In thousandths of a percent: 100000 is all.
    pub consumption: Option<u32>,
    pub preference: Option<RefundPreference>,
    pub sample_content_provided: bool,
}
