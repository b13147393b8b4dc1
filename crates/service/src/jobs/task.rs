//! The kinds of job.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use tillbook_ledger::event::{Claim, Event, RefundAnswer};
use tillbook_ledger::fact::TokenKind;
use tillbook_ledger::{Environment, Store, Text, Time, id};
use tillbook_postgres::jobs::NewJob;
use uuid::Uuid;

/// The lanes whose jobs can add to the books.
pub const STORE_LANES: [&str; 4] = ["log", "apple", "google", TRUE_UP_LANE];
/// Its jobs read the journal, so they run one at a time.
pub const TRUE_UP_LANE: &str = "true-ups";

/// Stored as JSON in the queue.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Relay {
        stream: Uuid,
        key: Uuid,
        event: Box<Event>,
    },
    /// Tells the streams that a catalog version may concern.
    Review {
        epoch: i32,
        logged_at: Time,
        everything: bool,
    },
    /// Trues up again the store's period that begins on this day.
    TrueUp {
        #[serde(default = "apple")]
        store: Store,
        first: NaiveDate,
    },
    LookUp {
        package: Text,
        token: Text,
        kind: TokenKind,
    },
    /// Finds the token of an order that the books lack, and looks it up.
    FindOrder {
        package: Text,
        order: Text,
    },
    Acknowledge {
        package: Text,
        token: Text,
        kind: TokenKind,
        product: Text,
        consume: bool,
    },
    /// Fetches a transaction and, for a subscription, the latest one. `customer` gets it if nobody else does.
    FetchTransaction {
        app: Text,
        environment: Environment,
        transaction_id: Text,
        customer: Option<Text>,
    },
    /// Fetches the latest transaction and the renewal info of the subscription that has this transaction.
    FetchStatus {
        app: Text,
        environment: Environment,
        transaction_id: Text,
    },
    /// Fetches the transaction in an imported row.
    ImportTransaction {
        row: Text,
        app: Text,
        environment: Environment,
        transaction_id: Text,
        parties: Parties,
    },
    /// Looks up the token in an imported row.
    ImportToken {
        row: Text,
        package: Text,
        token: Text,
        kind: TokenKind,
    },
    /// Verifies again, and logs, a notification from Apple's history that was refused.
    LogNotification {
        environment: Environment,
        signed: String,
    },
    /// With no answer, Tillbook works one out.
    AnswerRefundRequest {
        store: Store,
        delivery_id: Text,
        answer: Option<RefundAnswer>,
        /// The key that gave the answer.
        actor: Option<Text>,
    },
    Send {
        lane: Text,
        environment: Environment,
        position: i64,
    },
    Backfill(Store),
    Tidy,
}

/// Release 0.1 queued true-ups only for Apple, and without naming it.
fn apple() -> Store {
    Store::Apple
}

/// Who gets a purchase that names nobody itself, and whom it is for.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Parties {
    pub customer: Option<Text>,
    pub creator: Option<Text>,
}

impl Parties {
    pub fn events(self) -> Vec<Event> {
        let mut events = Vec::new();
        if let Some(customer) = self.customer {
            events.push(Event::Claimed(Claim { customer, charges: Vec::new(), creator: None, transfer: false }));
        }
        if let Some(creator) = self.creator {
            events.push(Event::CreatorNamed { creator });
        }
        events
    }
}

/// Makes an imported row happen once. It is also the id of the row's job.
pub fn import_key(row: &str) -> Uuid {
    id::derive(&["import", row])
}

impl Task {
    pub fn job(self) -> NewJob {
        let lane = self.lane();
        NewJob {
            id: self.id(&lane),
            lane,
            environment: self.environment(),
            task: serde_json::to_value(self).expect("a task is plain data"),
            wants: Vec::new(),
            holds_coins_of: None,
        }
    }

    fn lane(&self) -> Text {
        match self {
            Self::Relay { .. } | Self::Review { .. } => "log".into(),
            Self::TrueUp { .. } => TRUE_UP_LANE.into(),
            Self::LookUp { .. } | Self::FindOrder { .. } | Self::ImportToken { .. } => "google".into(),
            Self::FetchTransaction { .. }
            | Self::FetchStatus { .. }
            | Self::ImportTransaction { .. }
            | Self::LogNotification { .. } => "apple".into(),
            // Google refunds what is acknowledged late, so these do not queue behind lookups.
            Self::Acknowledge { .. } | Self::AnswerRefundRequest { .. } => "deadlines".into(),
            Self::Send { lane, .. } => lane.clone(),
            Self::Backfill(_) | Self::Tidy => "schedule".into(),
        }
    }

    /// Two tasks with one id are one job.
    fn id(&self, lane: &str) -> Uuid {
        let name = match self {
            Self::Acknowledge { package, token, .. } => return id::google_stream(package, token),
            Self::ImportTransaction { row, .. } | Self::ImportToken { row, .. } => return import_key(row),
            Self::Relay { key, .. } => format!("relay {key}"),
            Self::Review { epoch, .. } => format!("review {epoch}"),
            Self::TrueUp { store, first } => format!("true up {store} {first}"),
            Self::LookUp { package, token, .. } => format!("look up {package} {token}"),
            Self::FindOrder { package, order } => format!("find {package} {order}"),
            Self::FetchTransaction { app, environment, transaction_id, customer } => {
                format!("fetch {app} {environment} {transaction_id} {customer:?}")
            }
            Self::FetchStatus { app, environment, transaction_id } => {
                format!("status {app} {environment} {transaction_id}")
            }
            Self::LogNotification { signed, .. } => format!("log {signed}"),
            // The app's answer and the automatic one share an id, so that only one of them is ever sent.
            Self::AnswerRefundRequest { store, delivery_id, .. } => format!("answer {store} {delivery_id}"),
            Self::Send { position, .. } => format!("send {position}"),
            Self::Backfill(store) => format!("backfill {store}"),
            Self::Tidy => "tidy".into(),
        };
        id::derive(&["job", lane, &name])
    }

    /// Production, unless the task itself says otherwise.
    fn environment(&self) -> Environment {
        match self {
            Self::FetchTransaction { environment, .. }
            | Self::FetchStatus { environment, .. }
            | Self::ImportTransaction { environment, .. }
            | Self::LogNotification { environment, .. }
            | Self::Send { environment, .. } => *environment,
            _ => Environment::Production,
        }
    }

    /// For a person. It never holds a purchase token.
    pub fn describe(&self) -> String {
        match self {
            Self::Relay { .. } => "telling a purchase about the one that it follows".into(),
            Self::Review { .. } => "applying a catalog version".into(),
            Self::TrueUp { store, first } => format!("truing up {store}'s period from {first}"),
            Self::LookUp { package, .. } => format!("looking up a purchase in {package}"),
            Self::FindOrder { order, .. } => format!("looking up the order {order}"),
            Self::Acknowledge { product, .. } => format!("acknowledging a purchase of {product}"),
            Self::FetchTransaction { transaction_id, .. } => format!("fetching the transaction {transaction_id}"),
            Self::FetchStatus { transaction_id, .. } => format!("fetching the subscription {transaction_id}"),
            Self::ImportTransaction { row, .. } | Self::ImportToken { row, .. } => format!("importing the row {row:?}"),
            Self::LogNotification { .. } => "logging a notification from Apple's history".into(),
            Self::AnswerRefundRequest { delivery_id, .. } => format!("answering the refund request {delivery_id}"),
            Self::Send { position, .. } => format!("sending the message {position}"),
            Self::Backfill(store) => format!("catching up with {store}"),
            Self::Tidy => "the daily tidying".into(),
        }
    }

    pub fn is_import(&self) -> bool {
        matches!(self, Self::ImportTransaction { .. } | Self::ImportToken { .. })
    }

    /// The stream of the purchase that it is about, where the task shows that.
    pub fn purchase(&self) -> Option<Uuid> {
        match self {
            Self::LookUp { package, token, .. } | Self::Acknowledge { package, token, .. } => {
                Some(id::google_stream(package, token))
            }
            _ => None,
        }
    }

    /// The transaction or order id that it is about.
    pub fn reference(&self) -> Option<&Text> {
        match self {
            Self::FetchTransaction { transaction_id, .. } | Self::ImportTransaction { transaction_id, .. } => {
                Some(transaction_id)
            }
            Self::FindOrder { order, .. } => Some(order),
            _ => None,
        }
    }
}
