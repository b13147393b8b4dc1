//! Real-time developer notifications. They say that something changed, and little else.

use base64_simd::STANDARD;
use serde::{Deserialize, Serialize};
use tillbook_ledger::fact::{self, Fact, Lookup, RefundRequest, TokenKind, Unhandled};
use tillbook_ledger::id::{self, Purchase};
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Environment, Store, Text, Time, loose};
use uuid::Uuid;

use crate::ONE_TIME_CHARGE;
use crate::resource::Int;

const REVIEW_WITHIN_MS: i64 = DAY_MS;

/// One Pub/Sub message. It is stored as this JSON, a line break, and the data as it was published.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Push {
    pub message_id: Text,
    pub published_at: Option<Time>,
    #[serde(skip)]
    pub data: Vec<u8>,
}

/// Both spellings arrive in one body, so each is a field of its own.
#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    data: String,
    #[serde(rename = "messageId")]
    id: Option<Text>,
    message_id: Option<Text>,
    #[serde(rename = "publishTime")]
    time: Option<String>,
    publish_time: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Notification {
    package_name: Text,
    #[serde(default, deserialize_with = "loose::or_absent")]
    event_time_millis: Option<Int>,
    subscription_notification: Option<Changed>,
    one_time_product_notification: Option<Changed>,
    voided_purchase_notification: Option<Voided>,
    pending_refund_review_notification: Option<Review>,
    test_notification: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Changed {
    purchase_token: Text,
    #[serde(default, deserialize_with = "loose::or_absent")]
    notification_type: Int,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Voided {
    purchase_token: Text,
    #[serde(default, deserialize_with = "loose::optional_id")]
    order_id: Option<Text>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    product_type: Option<Int>,
    refund_type: Option<Int>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Review {
    pending_refund_token: String,
    #[serde(deserialize_with = "loose::id")]
    order_id: Text,
    #[serde(default, deserialize_with = "loose::or_absent")]
    refund_reason: Option<Int>,
}

#[derive(Debug, Default)]
pub struct Decoded {
    /// None when the data is not a notification at all.
    pub package: Option<Text>,
    /// Such as `SUBSCRIPTION_RENEWED`; empty when it is not understood.
    pub kind: &'static str,
    pub happened_at: Option<Time>,
    pub stream: Option<Uuid>,
    pub facts: Vec<Fact>,
    /// What answers a refund review.
    pub review_token: Option<String>,
}

pub fn delivery_key(package: Option<&str>, message_id: &str) -> Uuid {
    id::derive(&["delivery", "google", package.unwrap_or_default(), message_id])
}

impl Push {
    /// Reads a wrapped or unwrapped push. The id and time are those of an unwrapped push's headers; without an
    /// id, the content stands in for one.
    pub fn read(body: &[u8], header_id: Option<&str>, header_time: Option<&str>) -> Self {
        #[derive(Deserialize)]
        struct Wrapped {
            message: Message,
        }
        let (id, time, data) = match serde_json::from_slice::<Wrapped>(body) {
            Ok(Wrapped { message }) => {
                let data = STANDARD.decode_to_vec(&message.data).unwrap_or_else(|_| message.data.into_bytes());
                (message.id.or(message.message_id), message.time.or(message.publish_time), data)
            }
            Err(_) => (header_id.map(Text::from), header_time.map(String::from), body.to_vec()),
        };
        let content_id = || id::derive(&[&STANDARD.encode_to_string(&data)]).to_string().into();
        let message_id = id.filter(|id| !id.is_empty()).map_or_else(content_id, |id| id::label(&id));
        Self { message_id, published_at: time.and_then(|time| time.parse().ok()), data }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).expect("a push's fields are text");
        bytes.push(b'\n');
        bytes.extend_from_slice(&self.data);
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> serde_json::Result<Self> {
        let mut lines = bytes.splitn(2, |byte| *byte == b'\n');
        let push = serde_json::from_slice(lines.next().unwrap_or_default())?;
        Ok(Self { data: lines.next().unwrap_or_default().to_vec(), ..push })
    }

    pub fn decode(&self, received_at: Time) -> Decoded {
        let mut decoded = self.read_data(received_at);
        if decoded.facts.is_empty() {
            let is_unreadable = decoded.kind.is_empty();
            decoded.facts.push(Fact::Unhandled(Unhandled {
                store: Store::Google,
                environment: Environment::Production,
                kind: if is_unreadable { "UNKNOWN" } else { decoded.kind }.into(),
                delivery_id: self.message_id.clone(),
                is_unreadable,
            }));
        }
        decoded
    }

    fn read_data(&self, received_at: Time) -> Decoded {
        let Ok(notification) = serde_json::from_slice::<Notification>(&self.data) else {
            let loose: serde_json::Value = serde_json::from_slice(&self.data).unwrap_or_default();
            return Decoded { package: loose["packageName"].as_str().map(Text::from), ..Decoded::default() };
        };
        let package = notification.package_name;
        let stated_at = notification.event_time_millis.map(|millis| Time::from_millis(millis.0));
        let at = stated_at.or(self.published_at).unwrap_or(received_at);
        let mut decoded = Decoded { package: Some(package.clone()), happened_at: Some(at), ..Decoded::default() };
        let changed = |token, kind| about(&package, token, Lookup::of(kind));
        let (kind, about) = if let Some(changed_one) = notification.subscription_notification {
            let facts = changed(changed_one.purchase_token, TokenKind::Subscription);
            (subscription_kind(changed_one.notification_type.0), Some(facts))
        } else if let Some(changed_one) = notification.one_time_product_notification {
            let is_paid = changed_one.notification_type.0 == 1;
            let kind = if is_paid { "ONE_TIME_PRODUCT_PURCHASED" } else { "ONE_TIME_PRODUCT_CANCELED" };
            (kind, Some(changed(changed_one.purchase_token, TokenKind::OneTime)))
        } else if let Some(voided) = notification.voided_purchase_notification {
            // Only a renewal's order id shows the kind of purchase by itself.
            let is_renewal = voided.order_id.as_ref().is_some_and(|id| id.contains(".."));
            let is_subscription = voided.product_type.map_or(is_renewal, |kind| kind.0 == 1);
            let void = Void {
                package: package.clone(),
                token: voided.purchase_token,
                order_id: voided.order_id,
                kind: if is_subscription { TokenKind::Subscription } else { TokenKind::OneTime },
                voided_at: at,
                is_partial: voided.refund_type.is_some_and(|refund| refund.0 != 1),
                is_chargeback: false,
            };
            ("VOIDED_PURCHASE", Some(void.decode()))
        } else if let Some(review) = notification.pending_refund_review_notification {
            let requested_at = self.published_at.unwrap_or(at);
            decoded.review_token = Some(review.pending_refund_token);
            decoded.facts.push(Fact::RefundRequested(RefundRequest {
                delivery_id: self.message_id.clone(),
                store: Store::Google,
                app: package,
                environment: None,
                reference: id::label(&review.order_id),
                reason: if review.refund_reason == Some(Int(7)) { "CHARGEBACK" } else { "OTHER" }.into(),
                requested_at,
                deadline: requested_at.plus(REVIEW_WITHIN_MS),
            }));
            ("PENDING_REFUND_REVIEW", None)
        } else {
            (if notification.test_notification.is_some() { "TEST" } else { "" }, None)
        };
        if let Some((stream, facts)) = about {
            (decoded.stream, decoded.facts) = (Some(stream), facts);
        }
        Decoded { kind, ..decoded }
    }
}

fn about(package: &Text, token: Text, lookup: Lookup) -> (Uuid, Vec<Fact>) {
    let token = Text::from(token.replace('\0', ""));
    let stream = id::google_stream(package, &token);
    (
        stream,
        vec![Fact::Purchase(Purchase { store: Store::Google, app: package.clone(), id: token }), Fact::Changed(lookup)],
    )
}

/// A voided order, from a notification or from the list of voided purchases. The latter is stored as this JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Void {
    pub package: Text,
    pub token: Text,
    pub order_id: Option<Text>,
    pub kind: TokenKind,
    pub voided_at: Time,
    /// Only the order says how much of a partial void is refunded.
    pub is_partial: bool,
    /// Only the list of voided purchases says this.
    #[serde(default)]
    pub is_chargeback: bool,
}

impl Void {
    pub fn decode(&self) -> (Uuid, Vec<Fact>) {
        let order = self.order_id.as_deref().map(id::label);
        let lookup = Lookup { kind: self.kind, order: order.clone(), is_partial_refund: self.is_partial };
        let (stream, mut facts) = about(&self.package, self.token.clone(), lookup);
        let charge = if self.kind == TokenKind::OneTime { Some(ONE_TIME_CHARGE.into()) } else { order };
        facts.extend(
            charge
                .filter(|_| !self.is_partial)
                .map(|charge| Fact::Void(fact::Void { charge, at: self.voided_at, is_chargeback: self.is_chargeback })),
        );
        (stream, facts)
    }
}

/// Every kind leads to a lookup, so these names are only for people.
fn subscription_kind(number: i64) -> &'static str {
    match number {
        1 => "SUBSCRIPTION_RECOVERED",
        2 => "SUBSCRIPTION_RENEWED",
        3 => "SUBSCRIPTION_CANCELED",
        4 => "SUBSCRIPTION_PURCHASED",
        5 => "SUBSCRIPTION_ON_HOLD",
        6 => "SUBSCRIPTION_IN_GRACE_PERIOD",
        7 => "SUBSCRIPTION_RESTARTED",
        8 => "SUBSCRIPTION_PRICE_CHANGE_CONFIRMED",
        9 => "SUBSCRIPTION_DEFERRED",
        10 => "SUBSCRIPTION_PAUSED",
        11 => "SUBSCRIPTION_PAUSE_SCHEDULE_CHANGED",
        12 => "SUBSCRIPTION_REVOKED",
        13 => "SUBSCRIPTION_EXPIRED",
        17 => "SUBSCRIPTION_ITEMS_CHANGED",
        18 => "SUBSCRIPTION_CANCELLATION_SCHEDULED",
        19 => "SUBSCRIPTION_PRICE_CHANGE_UPDATED",
        20 => "SUBSCRIPTION_PENDING_PURCHASE_CANCELED",
        21 => "SUBSCRIPTION_PLAN_TRANSITION_UPDATED",
        22 => "SUBSCRIPTION_PRICE_STEP_UP_CONSENT_UPDATED",
        _ => "SUBSCRIPTION_CHANGED",
    }
}
