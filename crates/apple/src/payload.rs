//! The fields of Apple's payloads that Tillbook reads. Apple adds fields and values often, and may leave any out.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
pub use tillbook_ledger::loose::Loose;
use tillbook_ledger::time::{DAY_MS, HOUR_MS};
use tillbook_ledger::{Environment, Text, Time};

/// A JWS in JSON. As bytes, its 19 KB are searched only for the closing quote; decoding it checks the rest.
#[derive(Debug, Deserialize)]
pub struct Signed<'a>(#[serde(borrow)] pub Cow<'a, [u8]>);

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Notification<'a> {
    #[serde(default)]
    pub notification_type: Loose<'a>,
    #[serde(default)]
    pub subtype: Loose<'a>,
    #[serde(rename = "notificationUUID")]
    pub id: Loose<'a>,
    #[serde(default)]
    pub signed_date: Loose<'a>,
    pub data: Identity<'a>,
}

impl<'a> Notification<'a> {
    /// The usual shape takes one pass over the nested payloads, and any other takes several.
    pub fn read(json: &'a str) -> Option<Self> {
        let usual = json.starts_with('{').then(|| serde_json::from_str(json).ok());
        usual.flatten().or_else(|| Self::read_any(json))
    }

    /// Its object is `data` or else, whatever Apple calls it, the one that names an app.
    fn read_any(json: &'a str) -> Option<Self> {
        let fields: BTreeMap<Text, &RawValue> = serde_json::from_str(json).ok()?;
        let field = |name: &str| Loose(fields.get(name).copied());
        let object = |raw: &'a RawValue| serde_json::from_str::<Identity>(raw.get()).ok();
        let named = || fields.values().filter_map(|raw| object(raw)).find(|object| object.bundle_id.0.is_some());
        Some(Self {
            notification_type: field("notificationType"),
            subtype: field("subtype"),
            id: field("notificationUUID"),
            signed_date: field("signedDate"),
            data: field("data").0.and_then(object).or_else(named).unwrap_or_default(),
        })
    }
}

/// What ties a payload, or the object in a notification, to an app and a time.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct Identity<'a> {
    pub bundle_id: Loose<'a>,
    pub app_apple_id: Loose<'a>,
    pub environment: Loose<'a>,
    pub receipt_type: Loose<'a>,
    pub external_purchase_id: Loose<'a>,
    pub signed_date: Loose<'a>,
    pub receipt_creation_date: Loose<'a>,
    pub status: Loose<'a>,
    pub consumption_request_reason: Loose<'a>,
    pub signed_transaction_info: Loose<'a>,
    pub signed_renewal_info: Loose<'a>,
    pub signed_app_transaction_info: Loose<'a>,
}

impl Identity<'_> {
    pub fn signed_at(&self) -> Option<Time> {
        self.signed_date.time().or(self.receipt_creation_date.time())
    }

    /// The error is the name of an environment that Apple does not sign for, such as Xcode.
    pub fn environment(&self) -> Result<Option<Environment>, Text> {
        let token = || {
            Some(if self.external_purchase_id.get::<Text>()?.starts_with("SANDBOX") { "Sandbox" } else { "Production" })
        };
        let name = self.environment.get::<Text>().or(self.receipt_type.get()).or_else(|| token().map(Text::from));
        name.map(|name| environment(&name).ok_or(name)).transpose()
    }
}

pub fn environment(name: &str) -> Option<Environment> {
    match name {
        "Production" => Some(Environment::Production),
        "Sandbox" => Some(Environment::Sandbox),
        _ => None,
    }
}

/// Prices are in thousandths of the currency's unit.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct Transaction<'a> {
    pub transaction_id: Loose<'a>,
    pub original_transaction_id: Loose<'a>,
    pub previous_original_transaction_id: Loose<'a>,
    pub web_order_line_item_id: Loose<'a>,
    pub bundle_id: Loose<'a>,
    pub environment: Loose<'a>,
    pub product_id: Loose<'a>,
    #[serde(rename = "type")]
    pub kind: Loose<'a>,
    pub purchase_date: Loose<'a>,
    pub original_purchase_date: Loose<'a>,
    pub expires_date: Loose<'a>,
    pub signed_date: Loose<'a>,
    pub quantity: Loose<'a>,
    pub price: Loose<'a>,
    pub currency: Loose<'a>,
    pub storefront: Loose<'a>,
    pub transaction_reason: Loose<'a>,
    pub in_app_ownership_type: Loose<'a>,
    pub app_account_token: Loose<'a>,
    pub is_upgraded: Loose<'a>,
    pub offer_discount_type: Loose<'a>,
    pub revocation_date: Loose<'a>,
    pub revocation_reason: Loose<'a>,
    pub revocation_type: Loose<'a>,
    /// Thousandths of a percent.
    pub revocation_percentage: Loose<'a>,
    /// These two are about a bundle of subscriptions, and not the app.
    pub bundle_product_id: Loose<'a>,
    pub bundle_transaction_id: Loose<'a>,
    pub multi_seat_info: Loose<'a>,
    pub advanced_commerce_info: Loose<'a>,
}

impl<'a> Transaction<'a> {
    /// Whether a field that says what was bought cannot be read.
    pub fn has_odd_details(&self) -> bool {
        self.product_id.text().is_none()
            || is_odd(self.quantity, Loose::whole)
            || is_odd(self.in_app_ownership_type, Loose::get::<Text>)
            || self.advanced_commerce_info.is_present() && self.items().is_empty()
    }

    /// Whether a field that bears on coins or access cannot be read, so that a guess has taken its place.
    pub fn has_odd_field(&self) -> bool {
        self.has_odd_details()
            || [self.purchase_date, self.expires_date, self.revocation_date]
                .into_iter()
                .any(|date| is_odd(date, Loose::time))
            || is_odd(self.revocation_percentage, Loose::whole)
    }

    /// Whether it changes the items of a subscription whose billing cycle runs on, and so pays only for the rest of it.
    pub fn is_for_part_of_a_period(&self) -> bool {
        let period = self.advanced_commerce_info.get::<AdvancedCommerce>().unwrap_or_default().period;
        let fewest_days = match period.text().as_deref() {
            Some("P1W") => 7,
            Some("P2M") => 59,
            Some("P3M") => 89,
            Some("P6M") => 181,
            Some("P1Y") => 365,
            _ => 28,
        };
        match (self.purchase_date.time(), self.expires_date.time()) {
            (Some(start), Some(end)) => end.since(start) < fewest_days * DAY_MS - HOUR_MS,
            _ => false,
        }
    }

    /// Its Advanced Commerce items, by SKU.
    pub fn items(&self) -> BTreeMap<Text, CommerceItem<'a>> {
        let items = self.advanced_commerce_info.get::<AdvancedCommerce>().unwrap_or_default().items;
        let named = |item: CommerceItem<'a>| (item.sku.text().or(self.product_id.text()).unwrap_or_default(), item);
        items.list().into_iter().map(named).collect()
    }
}

fn is_odd<'a, T>(field: Loose<'a>, read: impl Fn(Loose<'a>) -> Option<T>) -> bool {
    field.is_present() && read(field).is_none()
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct Seats<'a> {
    price_tiers: Loose<'a>,
    pub revoked_seat_quantity: Loose<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Tier {
    pub price: i64,
    pub quantity: i64,
}

impl Seats<'_> {
    pub fn tiers(&self) -> Vec<Tier> {
        let tier = |tier: Priced| Tier {
            price: tier.price.whole().unwrap_or(0),
            quantity: tier.quantity.whole().unwrap_or(0),
        };
        self.price_tiers.list().into_iter().map(tier).collect()
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Priced<'a> {
    price: Loose<'a>,
    quantity: Loose<'a>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct AdvancedCommerce<'a> {
    period: Loose<'a>,
    items: Loose<'a>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct CommerceItem<'a> {
    #[serde(rename = "SKU")]
    sku: Loose<'a>,
    price: Loose<'a>,
    offer: Loose<'a>,
    pub revocation_date: Loose<'a>,
    refunds: Loose<'a>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
struct CommerceRefund<'a> {
    refund_amount: Loose<'a>,
    refund_date: Loose<'a>,
}

impl CommerceItem<'_> {
    /// After any offer.
    pub fn price(&self) -> Option<i64> {
        let offered = self.offer.get::<Priced>().and_then(|offer| offer.price.whole());
        offered.or(self.price.whole()).filter(|price| *price >= 0)
    }

    /// The time and amount of each, earliest first.
    pub fn refunds(&self) -> Vec<(Time, i64)> {
        let read = |refund: CommerceRefund| refund.refund_date.time().zip(refund.refund_amount.whole());
        let mut refunds = Vec::from_iter(self.refunds.list().into_iter().filter_map(read));
        refunds.sort();
        refunds
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct Renewal<'a> {
    pub original_transaction_id: Loose<'a>,
    pub grace_period_expires_date: Loose<'a>,
}
