//! The fields of Apple's payloads that Tillbook reads. Apple adds fields and values often, and may leave any out.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tillbook_ledger::{Environment, Text, Time};

/// Unix milliseconds, which some payloads write with a fraction.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(transparent)]
pub struct Millis(f64);

impl Millis {
    pub fn time(self) -> Time {
        Time::from_millis(self.0 as i64)
    }
}

/// A field that is read only if it has the expected type, so that a surprise in it spoils nothing else.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Loose<'a>(#[serde(borrow)] pub Option<&'a RawValue>);

impl Loose<'_> {
    pub fn get<T: DeserializeOwned>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    pub fn time(self) -> Option<Time> {
        self.get().map(Millis::time)
    }
}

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

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Transaction {
    pub transaction_id: Text,
    pub original_transaction_id: Option<Text>,
    pub web_order_line_item_id: Option<Text>,
    pub bundle_id: Option<Text>,
    pub environment: Option<Text>,
    pub product_id: Text,
    #[serde(rename = "type")]
    pub kind: Option<Text>,
    pub purchase_date: Option<Millis>,
    pub original_purchase_date: Option<Millis>,
    pub expires_date: Option<Millis>,
    pub signed_date: Option<Millis>,
    pub quantity: Option<i64>,
    /// Thousandths of the currency's unit.
    pub price: Option<i64>,
    pub currency: Option<Text>,
    pub storefront: Option<Text>,
    pub transaction_reason: Option<Text>,
    pub in_app_ownership_type: Option<Text>,
    pub app_account_token: Option<String>,
    pub is_upgraded: Option<bool>,
    pub offer_discount_type: Option<Text>,
    pub revocation_date: Option<Millis>,
    pub revocation_reason: Option<i64>,
    pub revocation_type: Option<Text>,
    /// Thousandths of a percent.
    pub revocation_percentage: Option<i64>,
    pub multi_seat_info: Option<Seats>,
    pub advanced_commerce_info: Option<AdvancedCommerce>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Seats {
    pub price_tiers: Vec<Tier>,
    pub revoked_seat_quantity: i64,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Tier {
    pub price: i64,
    pub quantity: i64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct AdvancedCommerce {
    pub items: Vec<CommerceItem>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct CommerceItem {
    pub refunds: Vec<CommerceRefund>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CommerceRefund {
    pub refund_amount: Option<i64>,
    pub refund_date: Option<Millis>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Renewal {
    pub original_transaction_id: Option<Text>,
    pub grace_period_expires_date: Option<Millis>,
}
