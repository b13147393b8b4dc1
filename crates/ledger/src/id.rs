//! Names: of stores, customers, streams and events.

use aws_lc_rs::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;
use uuid::Uuid;

/// A short string that is cheap to clone.
pub type Text = smol_str::SmolStr;

pub const MAX_ID_BYTES: usize = 255;

/// Declares an enum that has the same snake_case spelling in JSON, SQL and logs.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $name:ident { $($body:tt)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, ToSchema, Display, EnumString, IntoStaticStr)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        $(#[$meta])*
        pub enum $name { $($body)* }

        impl $name {
            pub fn name(self) -> &'static str {
                self.into()
            }
        }
    };
}

named_enum! {
    pub enum Store { Apple, Google }
}

named_enum! {
    /// Each environment has its own books.
    #[derive(Default)]
    pub enum Environment { #[default] Production, Sandbox }
}

/// Which purchase a stream is about: an `originalTransactionId` or a `purchaseToken`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Purchase {
    pub store: Store,
    pub app: Text,
    pub id: Text,
}

/// Derives a fixed-size id from the parts of a name. Streams and event keys are named this way, so any
/// process can address one without a lookup, and purchase tokens stay out of indexes and logs.
pub fn derive(parts: &[&str]) -> Uuid {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.len() as u64).to_be_bytes());
        context.update(part.as_bytes());
    }
    Uuid::from_slice(&context.finish().as_ref()[..16]).expect("16 bytes make a UUID")
}

/// The stream of the events that every fold reads: catalog versions and month closes.
pub const GLOBAL_STREAM: Uuid = Uuid::nil();

/// The stream of the closed months' digests.
pub fn seal_stream() -> Uuid {
    derive(&["seals"])
}

pub fn apple_stream(app: &str, environment: Environment, original_transaction_id: &str) -> Uuid {
    derive(&["apple", app, environment.name(), original_transaction_id])
}

pub fn google_stream(app: &str, purchase_token: &str) -> Uuid {
    derive(&["google", app, purchase_token])
}

pub fn customer_stream(customer: &str) -> Uuid {
    derive(&["customer", customer])
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadId {
    #[error("must not be empty")]
    Empty,
    #[error("must be at most {MAX_ID_BYTES} bytes long")]
    TooLong,
    #[error("must not contain control characters")]
    Control,
}

/// Checks a customer's or creator's id. Ids are opaque, except that UUIDs match in any letter case.
pub fn party(id: &str) -> Result<Text, BadId> {
    if id.is_empty() {
        Err(BadId::Empty)
    } else if id.len() > MAX_ID_BYTES {
        Err(BadId::TooLong)
    } else if id.chars().any(char::is_control) {
        Err(BadId::Control)
    } else if id.len() == 36 && Uuid::try_parse(id).is_ok() {
        Ok(id.to_ascii_lowercase().into())
    } else {
        Ok(id.into())
    }
}

/// Whether it could be one of Apple's transaction ids. They go into URLs.
pub fn is_transaction_id(text: &str) -> bool {
    (1..=32).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it could be one of Google's purchase tokens. They go into URLs, where dots alone would be a path.
pub fn is_purchase_token(text: &str) -> bool {
    !text.trim_matches('.').is_empty() && text.len() <= 4096 && !text.contains(char::is_control)
}

/// A store's own name for something, made fit for an indexed PostgreSQL column.
pub fn label(text: &str) -> Text {
    if text.len() <= MAX_ID_BYTES && !text.contains('\0') {
        return text.into();
    }
    text[..text.floor_char_boundary(MAX_ID_BYTES)].replace('\0', "").into()
}

/// The two-letter code of a country. Apple's storefronts have three letters; its reports and Google have two.
pub fn country(code: &str) -> Text {
    match isocountry::CountryCode::for_alpha3(code) {
        Ok(country) => country.alpha2().into(),
        // Kosovo has a storefront but no ISO 3166 entry.
        Err(_) if code == "XKS" => "XK".into(),
        Err(_) => label(code),
    }
}
