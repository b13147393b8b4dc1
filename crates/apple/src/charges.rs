//! The charges in a transaction: one or, under Advanced Commerce, one for each item.

use tillbook_ledger::catalog::Listing;
use tillbook_ledger::fact::{ChargeKind, Details, Price, Rank, Snapshot, Stamped, Statement};
use tillbook_ledger::money::{self, MAX_MICROS, Ratio};
use tillbook_ledger::{Text, Time, id};

use crate::payload::{CommerceItem, Seats, Tier, Transaction};

const MAX_QUANTITY: i64 = 1_000_000;

/// How a transaction came. The names are empty for one on its own.
pub struct Occasion<'a> {
    pub kind: &'a str,
    pub subtype: &'a str,
    pub signed_at: Time,
}

impl Occasion<'_> {
    fn statement(&self, refunded_at: Time, share: Ratio) -> Statement {
        Statement {
            refunded_at,
            share,
            stated_at: self.signed_at,
            revokes: false,
            is_guess: false,
            may_be_upgrade: false,
        }
    }
}

/// Empty if nothing says which charge the transaction is.
pub fn read(transaction: &Transaction, original: &Text, occasion: &Occasion) -> Vec<Snapshot> {
    let Some(mut whole) = whole(transaction, original, occasion) else { return Vec::new() };
    let items = transaction.items();
    // Shared access that was withdrawn comes back under the same transaction.
    let is_shared_again = whole.details.value.access_only && matches!(occasion.kind, "SUBSCRIBED" | "ONE_TIME_CHARGE");
    let is_restored = occasion.kind == "REFUND_REVERSED" || is_shared_again;
    if is_restored {
        whole.reversals.push(occasion.signed_at);
    } else {
        let has_item_refunds = items.values().any(|item| !item.refunds().is_empty());
        add_refunds(&mut whole, transaction, occasion, has_item_refunds);
    }
    if items.is_empty() {
        return vec![whole];
    }

    let prices = Vec::from_iter(items.values().map(|item| item.price().unwrap_or(0).saturating_mul(1000)));
    let gross = whole.price.as_ref().map_or(0, |price| price.value.gross);
    let stated = prices.iter().fold(0, |sum, price| price.saturating_add(sum));
    whole.is_price_uncertain |= items.len() > 1 && stated != gross;
    if 0 < gross && gross < stated && transaction.is_for_part_of_a_period() {
        let share = Ratio::share(gross, stated);
        whole.proration = Some(Stamped { rank: Rank::Stated, at: occasion.signed_at, value: share });
    }
    // A further item is no change of plan, so only Apple's word makes an upgrade.
    whole.chosen = false;
    let mut charges = Vec::new();
    for ((sku, item), gross) in items.iter().zip(money::divide(gross, &prices)) {
        let mut charge = item_charge(&whole, &id::label(sku), gross, charges.is_empty());
        if !is_restored {
            add_item_refunds(&mut charge, item, gross, occasion);
        }
        charges.push(charge);
    }
    charges
}

fn identify(transaction: &Transaction, original: &Text) -> Option<(ChargeKind, Text)> {
    let reference = transaction.transaction_id.text();
    let period = || Some((ChargeKind::Period, transaction.web_order_line_item_id.text().or(reference.clone())?));
    // What is bought once has one id for both.
    let single = || reference.clone().unwrap_or_else(|| original.clone());
    match transaction.kind.text().as_deref() {
        Some("Auto-Renewable Subscription") => period(),
        Some("Non-Consumable") => Some((ChargeKind::Lasting, original.clone())),
        Some("Non-Renewing Subscription") => Some((ChargeKind::Pass, single())),
        _ if transaction.expires_date.is_present() => period(),
        _ => Some((ChargeKind::OneTime, single())),
    }
}

/// The transaction as one charge, without its refunds.
fn whole(transaction: &Transaction, original: &Text, occasion: &Occasion) -> Option<Snapshot> {
    let at = occasion.signed_at;
    let (kind, charge_id) = identify(transaction, original)?;
    let reference = transaction.transaction_id.text().or((kind != ChargeKind::Period).then(|| original.clone()));
    let details = Details {
        quantity: transaction.quantity.whole().unwrap_or(1).clamp(1, MAX_QUANTITY),
        country: transaction.storefront.get::<Text>().as_deref().map(id::country).unwrap_or_default(),
        access_only: transaction.in_app_ownership_type.get::<Text>().is_some_and(|ownership| ownership != "PURCHASED"),
        ..Details::of(id::label(&transaction.product_id.text().unwrap_or_default()))
    };
    let price = price(transaction, kind, details.quantity);
    let details = Stamped {
        rank: Rank::stated_if(!details.country.is_empty() && !transaction.has_odd_details()),
        at,
        value: details,
    };

    let stated_at = transaction.purchase_date.time();
    let first_purchased_at = transaction.original_purchase_date.time();
    let purchased_at = stated_at.or(first_purchased_at).unwrap_or(at);
    let expires_at = transaction.expires_date.time();
    let token = transaction.app_account_token.text().and_then(|token| id::party(&token).ok());
    let is_decision = matches!(occasion.kind, "REFUND" | "REFUND_DECLINED");
    Some(Snapshot {
        references: reference.iter().map(|reference| id::label(reference)).collect(),
        is_time_guessed: stated_at.is_none(),
        first_purchased_at: first_purchased_at.unwrap_or(purchased_at),
        token: token.map(|token| (at, token)),
        paid_period: expires_at.zip(stated_at),
        expires_at: expires_at.map(|end| Stamped { rank: Rank::Stated, at, value: end }),
        // A restore may show a price of nothing for what was paid for.
        price: price.map(|price| Stamped {
            rank: Rank::stated_if(price.gross > 0 && !transaction.has_odd_details()),
            at,
            value: price,
        }),
        // Apple does not say whether a member of a bundle shows its own price or the bundle's.
        is_price_uncertain: transaction.bundle_product_id.is_present()
            || transaction.bundle_transaction_id.is_present(),
        decided_at: if is_decision { Some(at) } else { transaction.revocation_date.time() },
        chosen: transaction.transaction_reason.text().as_deref() == Some("PURCHASE"),
        is_upgrade: occasion.subtype == "UPGRADE",
        was_upgraded: transaction.is_upgraded.flag() == Some(true),
        ..Snapshot::new(id::label(&charge_id), kind, purchased_at, details)
    })
}

/// The first item keeps the transaction's own key, and its generic product's terms if the catalog lacks the SKU. So a
/// catalog that lists only generic products gives their terms once.
fn item_charge(whole: &Snapshot, sku: &Text, gross: i64, is_first: bool) -> Snapshot {
    let mut charge = whole.clone();
    let details = &mut charge.details.value;
    let generic = std::mem::replace(&mut details.product, sku.clone());
    details.listing = Listing { id: sku.clone(), fallback: is_first.then_some(generic) };
    if !is_first {
        charge.line = sku.clone();
    }
    if let Some(price) = &mut charge.price {
        price.value.gross = gross;
        itemise(&mut price.rank);
    }
    itemise(&mut charge.details.rank);
    charge
}

fn itemise(rank: &mut Rank) {
    if *rank == Rank::Stated {
        *rank = Rank::Itemised;
    }
}

fn tiers_total(tiers: &[Tier]) -> Option<i64> {
    tiers.iter().try_fold(0_i64, |total, tier| total.checked_add(tier.price.checked_mul(tier.quantity)?))
}

fn price(transaction: &Transaction, kind: ChargeKind, quantity: i64) -> Option<Price> {
    let is_trial = transaction.offer_discount_type.text().as_deref() == Some("FREE_TRIAL");
    let is_code = |code: &Text| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    let (stated, currency) = match (transaction.price.whole(), transaction.currency.text().filter(is_code)) {
        (Some(price), Some(currency)) => (price, Text::from(currency.to_ascii_uppercase())),
        (Some(0), _) => (0, Text::default()),
        (None, _) if is_trial => (0, Text::default()),
        _ => return None,
    };
    // A subscription's price is the average for a seat, and rounded; the tiers have the exact total. When seats
    // are added the price is prorated and the tiers are not, which shows as more than a rounding apart.
    let thousandths = if kind == ChargeKind::Period { stated.checked_mul(quantity)? } else { stated };
    let rounding = (money::minor_unit(&currency) / 1000).max(1) * quantity;
    let tiers = transaction.multi_seat_info.get::<Seats>().and_then(|seats| tiers_total(&seats.tiers()));
    let exact = tiers.filter(|total| *total > 0 && total.abs_diff(thousandths) <= rounding as u64);
    let gross = exact.unwrap_or(thousandths).checked_mul(1000).filter(|gross| (0..=MAX_MICROS).contains(gross))?;
    Some(Price { currency, gross, tax: None, proceeds: None })
}

/// Whether the transaction's revocation is only the end that an upgrade, or a switch to a bundle, has put to it.
/// Such a period can carry the reason 0, like a refund.
fn is_revoked_by_upgrade(transaction: &Transaction, occasion: &Occasion) -> bool {
    let reason = transaction.revocation_reason.whole();
    let names_upgrade = [transaction.revocation_reason, transaction.revocation_type]
        .iter()
        .any(|field| field.text().is_some_and(|name| name.contains("UPGRADE")));
    let shows_upgrade = reason > Some(1) || transaction.is_upgraded.flag() == Some(true);
    names_upgrade || shows_upgrade && !shows_refund(transaction, occasion)
}

fn shows_refund(transaction: &Transaction, occasion: &Occasion) -> bool {
    matches!(occasion.kind, "REFUND" | "REVOKE")
        || transaction.revocation_reason.whole() == Some(1)
        || transaction.revocation_type.is_present()
        || transaction.revocation_percentage.is_present()
        || transaction.revocation_date.time() > transaction.expires_date.time()
}

fn add_refunds(charge: &mut Snapshot, transaction: &Transaction, occasion: &Occasion, has_item_refunds: bool) {
    let seats = transaction.multi_seat_info.get::<Seats>().unwrap_or_default();
    if let Some(revoked @ 1..) = seats.revoked_seat_quantity.whole() {
        let share = seats_share(&seats.tiers(), revoked, charge.details.value.quantity);
        charge.refunds.push(occasion.statement(occasion.signed_at, share));
    }
    if is_revoked_by_upgrade(transaction, occasion) {
        charge.upgraded_at = transaction.revocation_date.time();
        return;
    }

    let is_of_a_part = occasion.subtype == "SEATS" || has_item_refunds || !charge.refunds.is_empty();
    let is_revocation = matches!(occasion.kind, "REFUND" | "REVOKE") && !is_of_a_part;
    if let Some(refunded_at) = transaction.revocation_date.time().or(is_revocation.then_some(occasion.signed_at)) {
        let stated = transaction.revocation_percentage.whole().map_or(Ratio::ONE, |share| Ratio::share(share, 100_000));
        // The items say whose money a part of the whole is.
        let share = if has_item_refunds && stated < Ratio::ONE { Ratio::ZERO } else { stated };
        let may_be_upgrade = !shows_refund(transaction, occasion);
        charge.refunds.push(Statement { revokes: true, may_be_upgrade, ..occasion.statement(refunded_at, share) });
    }
    charge.refunds.sort();
}

fn add_item_refunds(charge: &mut Snapshot, item: &CommerceItem, gross: i64, occasion: &Occasion) {
    let mut refunded = 0_i64;
    for (refunded_at, thousandths) in item.refunds() {
        refunded = refunded.saturating_add(thousandths.saturating_mul(1000));
        charge.refunds.push(occasion.statement(refunded_at, Ratio::share(refunded, gross)));
    }
    if let Some(revoked_at) = item.revocation_date.time() {
        charge.refunds.push(Statement { revokes: true, ..occasion.statement(revoked_at, Ratio::ZERO) });
    }
    charge.refunds.sort();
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
