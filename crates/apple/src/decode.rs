//! Turns verified payloads into facts.

use tillbook_ledger::fact::{Fact, Lookup, Predecessor, Rank, RefundRequest, Snapshot, Stamped, TokenKind, Unhandled};
use tillbook_ledger::id::{self, Purchase};
use tillbook_ledger::time::{DAY_MS, HOUR_MS};
use tillbook_ledger::{Environment, Store, Text, Time};
use uuid::Uuid;

use crate::charges::{self, Occasion};
use crate::packed::{Packed, Role};
use crate::payload::{self, Loose, Notification, Renewal, Transaction};

const ANSWER_WITHIN_MS: i64 = 12 * HOUR_MS;
const SHORTEST_GRACE_MS: i64 = 3 * DAY_MS;
/// Apple's longest is 28 days.
const LONGEST_GRACE_MS: i64 = 29 * DAY_MS;
const STATUS_IN_GRACE: i64 = 4;

/// Types whose effect, if any, is all in the transaction that they carry.
#[rustfmt::skip]
const TRANSACTION_TYPES: &[&str] = &[
    "SUBSCRIBED", "DID_RENEW", "DID_CHANGE_RENEWAL_PREF", "DID_CHANGE_RENEWAL_STATUS", "OFFER_REDEEMED",
    "DID_FAIL_TO_RENEW", "GRACE_PERIOD_EXPIRED", "EXPIRED", "PRICE_INCREASE", "ONE_TIME_CHARGE",
    "CONSUMPTION_REQUEST", "REFUND", "REFUND_DECLINED", "REFUND_REVERSED", "REVOKE", "RENEWAL_EXTENDED",
    "METADATA_UPDATE", "MIGRATION", "MIGRATE", "PRICE_CHANGE",
];
/// Types that change nothing in the books, and are the app's to act on.
const APP_TYPES: &[&str] =
    &["UNCLAIM_SEATS", "RENEWAL_EXTENSION", "EXTERNAL_PURCHASE_TOKEN", "RESCIND_CONSENT", "TEST"];

#[derive(Debug, Default)]
pub struct Decoded {
    /// The `notificationUUID`; empty for a transaction on its own.
    pub delivery_id: Text,
    pub kind: Text,
    pub subtype: Text,
    pub environment: Environment,
    pub signed_at: Option<Time>,
    /// None when the payload is about no purchase.
    pub stream: Option<Uuid>,
    pub facts: Vec<Fact>,
    pub is_understood: bool,
    /// A guess has taken the place of a field that could not be read.
    has_guess: bool,
}

pub fn delivery_key(notification_uuid: &str) -> Uuid {
    id::derive(&["delivery", "apple", &notification_uuid.to_ascii_lowercase()])
}

pub fn decode(packed: &Packed) -> Decoded {
    let mut decoded = read(packed);
    let kind = decoded.kind.as_str();
    let is_booked = decoded.stream.is_some();
    let is_acted_on = is_booked && (packed.is_transaction() || TRANSACTION_TYPES.contains(&kind));
    decoded.is_understood = is_acted_on || APP_TYPES.contains(&kind);
    if !is_acted_on || decoded.has_guess {
        decoded.facts.push(Fact::Unhandled(Unhandled {
            store: Store::Apple,
            environment: decoded.environment,
            kind: decoded.kind.clone(),
            delivery_id: decoded.delivery_id.clone(),
            is_unreadable: decoded.has_guess || !is_booked && !decoded.is_understood,
        }));
    }
    decoded
}

/// Reads a payload's names, and the facts in its transaction if it has one that can be read.
fn read(packed: &Packed) -> Decoded {
    let json = packed.json(Role::Notification);
    let notification = json.as_deref().and_then(Notification::read).unwrap_or_default();
    let data = notification.data;
    let text = |field: Loose| id::label(&field.text().unwrap_or_default());
    let decoded = Decoded {
        delivery_id: text(notification.id),
        kind: text(notification.notification_type),
        subtype: text(notification.subtype),
        environment: data.environment().ok().flatten().unwrap_or_default(),
        signed_at: notification.signed_date.time(),
        ..Decoded::default()
    };
    let json = packed.json(Role::Transaction).unwrap_or_default();
    let Ok(transaction) = serde_json::from_str::<Transaction>(&json) else { return decoded };
    let Some(app) = transaction.bundle_id.text().or(data.bundle_id.text()) else { return decoded };
    let Some(original) = transaction.original_transaction_id.text().or(transaction.transaction_id.text()) else {
        return decoded;
    };
    let stated_at = transaction.signed_date.time().or(transaction.purchase_date.time());
    let Some(signed_at) = decoded.signed_at.or(stated_at) else { return decoded };

    let original = id::label(&original);
    let occasion = Occasion { kind: &decoded.kind, subtype: &decoded.subtype, signed_at };
    let mut charges = charges::read(&transaction, &original, &occasion);
    let Some(first) = charges.first() else { return decoded };
    let purchased_at = first.purchased_at;
    let environment =
        transaction.environment.text().as_deref().and_then(payload::environment).unwrap_or(decoded.environment);
    // Apple does not promise that a family member's original id differs from the buyer's.
    let suffix = if first.details.value.access_only { " shared" } else { "" };
    let stream_of = |original: &str| id::apple_stream(&app, environment, &format!("{original}{suffix}"));

    let is_in_grace = decoded.subtype == "GRACE_PERIOD" || data.status.whole() == Some(STATUS_IN_GRACE);
    let grace = Grace { stated_until: stated_grace(packed, &original), is_running: is_in_grace };
    charges.iter_mut().for_each(|charge| grace.add_to(charge, &occasion));
    let is_grace_assumed = is_in_grace && charges[0].assumed_grace_until.is_some();

    let mut facts = vec![Fact::Purchase(Purchase { store: Store::Apple, app: app.clone(), id: original.clone() })];
    if environment == Environment::Sandbox {
        facts.push(Fact::Sandbox);
    }
    facts.extend(charges.into_iter().map(|charge| Fact::Charge(charge.into())));
    if let Some(previous) = transaction.previous_original_transaction_id.text().filter(|id| *id != original) {
        let id = id::label(&previous);
        let predecessor = Some(Predecessor { stream: stream_of(&id), id });
        // Apple itself revokes the old transaction, if the switch has ended it.
        facts.push(Fact::Follows { predecessor, at: purchased_at, replaces: false, owner: None });
    }
    if is_grace_assumed {
        facts.push(Fact::Changed(Lookup::of(TokenKind::Subscription)));
    }
    if decoded.kind == "CONSUMPTION_REQUEST" {
        facts.push(Fact::RefundRequested(RefundRequest {
            delivery_id: decoded.delivery_id.clone(),
            store: Store::Apple,
            app: app.clone(),
            environment: Some(environment),
            reference: text(transaction.transaction_id),
            reason: text(data.consumption_request_reason),
            requested_at: signed_at,
            deadline: signed_at.plus(ANSWER_WITHIN_MS),
        }));
    }
    let stream = Some(stream_of(&original));
    Decoded {
        stream,
        environment,
        signed_at: Some(signed_at),
        facts,
        has_guess: transaction.has_odd_field(),
        ..decoded
    }
}

fn stated_grace(packed: &Packed, original: &Text) -> Option<Time> {
    let json = packed.json(Role::Renewal)?;
    let renewal: Renewal = serde_json::from_str(&json).ok()?;
    let is_its_own = renewal.original_transaction_id.text().is_none_or(|id| id == *original);
    renewal.grace_period_expires_date.time().filter(|_| is_its_own)
}

/// What a payload says of the subscription's grace period.
struct Grace {
    stated_until: Option<Time>,
    is_running: bool,
}

impl Grace {
    fn add_to(&self, charge: &mut Snapshot, occasion: &Occasion) {
        let expiry = charge.access_until();
        let at = occasion.signed_at;
        // This is about the subscription now, and the transaction may be a period long past.
        let follows_it = |until: &Time| (1..=LONGEST_GRACE_MS).contains(&until.since(expiry));
        charge.grace_until = self.stated_until.filter(follows_it);
        let assumed = if occasion.kind == "GRACE_PERIOD_EXPIRED" {
            Some(at)
        } else if self.is_running {
            Some(expiry.plus(SHORTEST_GRACE_MS).max(at))
        } else {
            None
        };
        let assumed = assumed.filter(|until| follows_it(until) && self.stated_until.is_none());
        charge.assumed_grace_until = assumed.map(|value| Stamped { rank: Rank::Stated, at, value });
    }
}
