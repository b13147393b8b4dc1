//! Reads an event's body, whichever store it came from.

use serde_json::{Value, json};
use tillbook_apple::Packed;
use tillbook_google::{Answer, Push, Void};
use tillbook_ledger::Time;
use tillbook_ledger::event::{Content, Event};
use tillbook_postgres::log::{Format, Stored};

type Failure = Box<dyn std::error::Error>;

pub fn content(format: Format, body: &[u8], recorded_at: Time) -> Result<Content, String> {
    let read = || -> Result<Content, Failure> {
        Ok(Content::Facts(match format {
            Format::Own => return Ok(Content::Own(serde_json::from_slice(body)?)),
            Format::AppleNotification | Format::AppleTransaction => {
                tillbook_apple::decode(&Packed::from_bytes(body)?).facts
            }
            Format::GoogleNotification => Push::from_bytes(body)?.decode(recorded_at).facts,
            Format::GoogleLookup => serde_json::from_slice::<Answer>(body)?.facts(),
            Format::GoogleVoid => serde_json::from_slice::<Void>(body)?.decode().1,
        }))
    };
    read().map_err(|cause| cause.to_string())
}

/// An event, for people.
#[derive(Default)]
pub struct Description {
    pub kind: String,
    pub delivery_id: Option<String>,
    /// When the store says it happened.
    pub happened_at: Option<Time>,
    pub content: Value,
}

pub fn describe(event: &Stored) -> Description {
    let body = event.body();
    let read = || -> Result<Description, Failure> {
        let plain = |kind: &str, happened_at| -> Result<Description, Failure> {
            Ok(Description {
                kind: kind.into(),
                delivery_id: None,
                happened_at,
                content: serde_json::from_slice(body)?,
            })
        };
        match event.format().ok_or("unknown format")? {
            Format::Own => plain((&serde_json::from_slice::<Event>(body)?).into(), None),
            Format::GoogleLookup => plain("lookup", Some(serde_json::from_slice::<Answer>(body)?.began_at)),
            Format::GoogleVoid => plain("voided purchase", Some(serde_json::from_slice::<Void>(body)?.voided_at)),
            Format::AppleNotification | Format::AppleTransaction => {
                let packed = Packed::from_bytes(body)?;
                let decoded = tillbook_apple::decode(&packed);
                let is_notification = event.format() == Some(Format::AppleNotification);
                Ok(Description {
                    kind: if is_notification {
                        format!("{} {}", decoded.kind, decoded.subtype).trim().into()
                    } else {
                        "transaction".into()
                    },
                    delivery_id: is_notification.then(|| decoded.delivery_id.into()),
                    happened_at: decoded.signed_at,
                    content: packed.describe(),
                })
            }
            Format::GoogleNotification => {
                let push = Push::from_bytes(body)?;
                let decoded = push.decode(event.recorded_at());
                let content =
                    serde_json::from_slice(&push.data).unwrap_or_else(|_| json!(String::from_utf8_lossy(&push.data)));
                let (kind, delivery_id) = (decoded.kind.into(), Some(push.message_id.into()));
                Ok(Description { kind, delivery_id, happened_at: decoded.happened_at, content })
            }
        }
    };
    read().unwrap_or_else(|_| Description { kind: "unreadable".into(), ..Description::default() })
}

/// A notification as its store wrote it, with what is signed inside it decoded.
pub fn payload(event: &Stored) -> Value {
    match event.format() {
        Some(Format::AppleNotification) => Packed::from_bytes(event.body()).map(|it| it.payload()).unwrap_or_default(),
        _ => describe(event).content,
    }
}
