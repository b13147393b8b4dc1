//! Turns verified payloads into facts.

use tillbook_ledger::fact::{ChargeKind, Details, Fact, Price, RefundRequest, Snapshot, Stamped, Statement, Unhandled};
use tillbook_ledger::id::{self, Purchase};
use tillbook_ledger::money::{self, MAX_MICROS, Ratio};
use tillbook_ledger::time::HOUR_MS;
use tillbook_ledger::{Environment, Store, Text, Time};
use uuid::Uuid;

use crate::packed::{Packed, Role};
use crate::payload::{self, Notification, Renewal, Tier, Transaction};

const ANSWER_WITHIN_MS: i64 = 12 * HOUR_MS;
/// Apple's longest is 28 days.
const LONGEST_GRACE_MS: i64 = 29 * 24 * HOUR_MS;
const MAX_QUANTITY: i64 = 1_000_000;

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
    if !is_acted_on {
        decoded.facts.push(Fact::Unhandled(Unhandled {
            store: Store::Apple,
            environment: decoded.environment,
            kind: decoded.kind.clone(),
            delivery_id: decoded.delivery_id.clone(),
            is_unreadable: !is_booked && !decoded.is_understood,
        }));
    }
    decoded
}

/// Reads a payload's names, and the facts in its transaction if it has one that can be read.
fn read(packed: &Packed) -> Decoded {
    let json = packed.json(Role::Notification);
    let notification = json.as_deref().and_then(Notification::read).unwrap_or_default();
    let data = notification.data;
    let transaction = packed.json(Role::Transaction).map(|json| serde_json::from_str::<Transaction>(&json));
    let text = |field: payload::Loose| id::label(&field.get::<Text>().unwrap_or_default());
    let mut decoded = Decoded {
        delivery_id: text(notification.id),
        kind: text(notification.notification_type),
        subtype: text(notification.subtype),
        environment: data.environment().ok().flatten().unwrap_or_default(),
        signed_at: notification.signed_date.time(),
        ..Decoded::default()
    };
    let Some(Ok(transaction)) = transaction else { return decoded };
    let Some(app) = transaction.bundle_id.clone().or(data.bundle_id.get()) else { return decoded };

    let environment = transaction.environment.as_deref().and_then(payload::environment).unwrap_or(decoded.environment);
    let stated_at = transaction.signed_date.or(transaction.purchase_date).map(|date| date.time());
    let Some(signed_at) = decoded.signed_at.or(stated_at) else { return decoded };
    let original = id::label(transaction.original_transaction_id.as_ref().unwrap_or(&transaction.transaction_id));
    let mut charge = snapshot(&transaction, &original, &decoded.kind, &decoded.subtype, signed_at);
    let renewal = packed.json(Role::Renewal).and_then(|json| serde_json::from_str::<Renewal>(&json).ok());
    let renewal = renewal.filter(|renewal| renewal.original_transaction_id.as_ref().is_none_or(|id| *id == original));
    let grace_until = renewal.and_then(|renewal| renewal.grace_period_expires_date).map(|date| date.time());
    // Renewal info is about the subscription now, and the transaction may be a period long past.
    charge.grace_until = grace_until.filter(|until| until.since(charge.access_until()) <= LONGEST_GRACE_MS);

    // Apple does not promise that a family member's original id differs from the buyer's.
    let suffix = if charge.details.value.access_only { " shared" } else { "" };
    decoded.stream = Some(id::apple_stream(&app, environment, &format!("{original}{suffix}")));
    decoded.facts.push(Fact::Purchase(Purchase { store: Store::Apple, app: app.clone(), id: original }));
    decoded.facts.extend((environment == Environment::Sandbox).then_some(Fact::Sandbox));
    decoded.facts.push(Fact::Charge(charge.into()));
    if decoded.kind == "CONSUMPTION_REQUEST" {
        decoded.facts.push(Fact::RefundRequested(RefundRequest {
            delivery_id: decoded.delivery_id.clone(),
            store: Store::Apple,
            app,
            environment: Some(environment),
            reference: id::label(&transaction.transaction_id),
            reason: text(data.consumption_request_reason),
            requested_at: signed_at,
            deadline: signed_at.plus(ANSWER_WITHIN_MS),
        }));
    }
    Decoded { environment, signed_at: Some(signed_at), ..decoded }
}

fn snapshot(transaction: &Transaction, original: &Text, kind: &str, subtype: &str, signed_at: Time) -> Snapshot {
    let reference = id::label(&transaction.transaction_id);
    let period =
        || (ChargeKind::Period, transaction.web_order_line_item_id.as_deref().map_or(reference.clone(), id::label));
    let (charge_kind, charge_id) = match transaction.kind.as_deref() {
        Some("Auto-Renewable Subscription") => period(),
        Some("Non-Consumable") => (ChargeKind::Lasting, original.clone()),
        Some("Non-Renewing Subscription") => (ChargeKind::Pass, reference.clone()),
        _ if transaction.expires_date.is_some() => period(),
        _ => (ChargeKind::OneTime, reference.clone()),
    };
    let details = Details {
        product: id::label(&transaction.product_id),
        quantity: transaction.quantity.unwrap_or(1).clamp(1, MAX_QUANTITY),
        country: transaction.storefront.as_deref().map(id::country).unwrap_or_default(),
        access_only: transaction.in_app_ownership_type.as_ref().is_some_and(|ownership| ownership != "PURCHASED"),
    };
    let (purchased_at, expires_at) = (
        transaction.purchase_date.or(transaction.original_purchase_date).map_or(signed_at, |date| date.time()),
        transaction.expires_date.map(|date| date.time()),
    );
    let price = price(transaction, charge_kind, details.quantity);
    // Shared access that was withdrawn comes back under the same transaction.
    let restores = kind == "REFUND_REVERSED" || details.access_only && matches!(kind, "SUBSCRIBED" | "ONE_TIME_CHARGE");
    let token = transaction.app_account_token.as_deref().and_then(|token| id::party(token).ok());
    Snapshot {
        references: vec![reference],
        is_time_guessed: transaction.purchase_date.is_none(),
        first_purchased_at: transaction.original_purchase_date.map_or(purchased_at, |date| date.time()),
        token: token.map(|token| (signed_at, token)),
        paid_period: expires_at.zip(transaction.purchase_date.map(|date| date.time())),
        expires_at: expires_at.map(|end| Stamped { reliable: true, at: signed_at, value: end }),
        refunds: if restores { Vec::new() } else { refunds(transaction, kind, subtype, price.as_ref(), signed_at) },
        reversals: restores.then_some(signed_at).into_iter().collect(),
        // A restore may show a price of nothing for what was paid for.
        price: price.map(|price| Stamped { reliable: price.gross > 0, at: signed_at, value: price }),
        decided_at: matches!(kind, "REFUND" | "REFUND_DECLINED")
            .then_some(signed_at)
            .or(transaction.revocation_date.map(|date| date.time())),
        chosen: transaction.transaction_reason.as_deref() == Some("PURCHASE"),
        is_upgrade: subtype == "UPGRADE",
        was_upgraded: transaction.is_upgraded == Some(true),
        ..Snapshot::new(
            charge_id,
            charge_kind,
            purchased_at,
            Stamped { reliable: !details.country.is_empty(), at: signed_at, value: details },
        )
    }
}

fn tiers_total(tiers: &[Tier]) -> Option<i64> {
    tiers.iter().try_fold(0_i64, |total, tier| total.checked_add(tier.price.checked_mul(tier.quantity)?))
}

fn price(transaction: &Transaction, kind: ChargeKind, quantity: i64) -> Option<Price> {
    let is_trial = transaction.offer_discount_type.as_deref() == Some("FREE_TRIAL");
    let (stated, currency) = match (transaction.price, &transaction.currency) {
        (Some(price), Some(currency))
            if currency.len() == 3 && currency.bytes().all(|byte| byte.is_ascii_uppercase()) =>
        {
            (price, currency.clone())
        }
        (Some(0), _) => (0, Text::default()),
        (None, _) if is_trial => (0, Text::default()),
        _ => return None,
    };
    // A subscription's price is the average for a seat, and rounded; the tiers have the exact total. When seats
    // are added the price is prorated and the tiers are not, which shows as more than a rounding apart.
    let thousandths = if kind == ChargeKind::Period { stated.checked_mul(quantity)? } else { stated };
    let rounding = (money::minor_unit(&currency) / 1000).max(1) * quantity;
    let tiers = transaction.multi_seat_info.as_ref().and_then(|seats| tiers_total(&seats.price_tiers));
    let exact = tiers.filter(|total| *total > 0 && total.abs_diff(thousandths) <= rounding as u64);
    let gross = exact.unwrap_or(thousandths).checked_mul(1000).filter(|gross| (0..=MAX_MICROS).contains(gross))?;
    Some(Price { currency, gross, tax: None, proceeds: None })
}

fn refunds(
    transaction: &Transaction,
    kind: &str,
    subtype: &str,
    price: Option<&Price>,
    stated_at: Time,
) -> Vec<Statement> {
    let partial = |refunded_at, share| Statement { refunded_at, share, stated_at, revokes: false };
    let mut statements = Vec::new();
    if let Some(seats) = transaction.multi_seat_info.as_ref().filter(|seats| seats.revoked_seat_quantity > 0) {
        let quantity = transaction.quantity.unwrap_or(1);
        statements.push(partial(stated_at, seats_share(&seats.price_tiers, seats.revoked_seat_quantity, quantity)));
    }
    let items = transaction.advanced_commerce_info.iter().flat_map(|info| &info.items);
    let item_refunds = items.flat_map(|item| &item.refunds);
    let mut item_refunds: Vec<_> =
        item_refunds.filter_map(|it| Some((it.refund_date?.time(), it.refund_amount?))).collect();
    item_refunds.sort();
    let mut refunded = 0_i64;
    for (refunded_at, amount) in item_refunds {
        refunded = refunded.saturating_add(amount.saturating_mul(1000));
        statements.push(partial(refunded_at, Ratio::share(refunded, price.map_or(0, |price| price.gross))));
    }

    let is_revocation = matches!(kind, "REFUND" | "REVOKE") && subtype != "SEATS" && statements.is_empty();
    let has_cause = transaction.revocation_type.is_some() || transaction.revocation_reason.is_some();
    // The period that an upgrade ends may show a bare revocation date; the fold works out that credit itself.
    let ended_by_upgrade = transaction.is_upgraded == Some(true) && !has_cause && !is_revocation;
    let revoked_at = transaction.revocation_date.map(|date| date.time()).filter(|_| !ended_by_upgrade);
    if let Some(refunded_at) = revoked_at.or(is_revocation.then_some(stated_at)) {
        let share = transaction.revocation_percentage.map_or(Ratio::ONE, |share| Ratio::share(share, 100_000));
        statements.push(Statement { revokes: true, ..partial(refunded_at, share) });
    }
    statements.sort();
    statements
}

/// The cheapest seats are refunded first.
fn seats_share(tiers: &[Tier], mut revoked: i64, quantity: i64) -> Ratio {
    let Some(total) = tiers_total(tiers).filter(|total| *total > 0) else { return Ratio::share(revoked, quantity) };
    let mut tiers = tiers.to_vec();
    tiers.sort_by_key(|tier| tier.price);
    for tier in &mut tiers {
        tier.quantity = tier.quantity.clamp(0, revoked);
        revoked -= tier.quantity;
    }
    Ratio::share(tiers_total(&tiers).unwrap_or(total), total)
}
