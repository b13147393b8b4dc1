//! Reads an event's body, whichever store it came from.

use serde_json::{Value, json};
use tillbook_apple::Packed;
use tillbook_google::{Answer, Push, Void};
use tillbook_ledger::Time;
use tillbook_ledger::event::{Content, Event};
use tillbook_ledger::fact::Fact;
use tillbook_postgres::log::{Format, Stored};
use uuid::Uuid;

use crate::forwarding::Origin;

pub(crate) type Failure = Box<dyn std::error::Error>;

/// What an event says, and the purchase's stream if that is known.
fn read(format: Format, body: &[u8], recorded_at: Time) -> Result<(Content, Option<Uuid>), Failure> {
    let (facts, stream) = match format {
        Format::Own => return Ok((Content::Own(serde_json::from_slice(body)?), None)),
        Format::AppleNotification | Format::AppleTransaction => {
            let decoded = tillbook_apple::decode(&Packed::from_bytes(body)?);
            (decoded.facts, decoded.stream)
        }
        Format::GoogleNotification => {
            let decoded = Push::from_bytes(body)?.decode(recorded_at);
            (decoded.facts, decoded.stream)
        }
        Format::GoogleLookup => (serde_json::from_slice::<Answer>(body)?.facts(), None),
        Format::GoogleVoid => (serde_json::from_slice::<Void>(body)?.decode().1, None),
        Format::Forwarded => {
            let (origin, format, body) = Origin::split(body)?;
            let (Content::Facts(facts), _) = read(format, body, origin.recorded_at)? else {
                return Err("only what a store said is forwarded".into());
            };
            (origin.keep(facts), None)
        }
    };
    Ok((Content::Facts(facts), stream))
}

pub fn content(format: Format, body: &[u8], recorded_at: Time) -> Result<Content, String> {
    read(format, body, recorded_at).map(|(content, _)| content).map_err(|cause| cause.to_string())
}

/// What the fold of the event's stream is given. What could not be read when it was logged has a stream named after
/// its key. If it can be read now, it is booked in its purchase's stream and not there.
pub fn stored(event: &Stored) -> Result<Content, String> {
    let format = event.format().ok_or("its format is unknown to this release")?;
    match read(format, event.body(), event.recorded_at()).map_err(|cause| cause.to_string())? {
        (_, Some(purchase)) if event.key() == Some(event.stream()) => {
            Ok(Content::Facts(vec![Fact::BelongsTo(purchase)]))
        }
        (content, _) => Ok(content),
    }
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
    let described = event.format().and_then(|format| description(format, event.body(), event.recorded_at()).ok());
    described.unwrap_or_else(|| Description { kind: "unreadable".into(), ..Description::default() })
}

fn description(format: Format, body: &[u8], recorded_at: Time) -> Result<Description, Failure> {
    let plain = |kind: &str, happened_at| -> Result<Description, Failure> {
        Ok(Description { kind: kind.into(), delivery_id: None, happened_at, content: serde_json::from_slice(body)? })
    };
    match format {
        Format::Own => plain((&serde_json::from_slice::<Event>(body)?).into(), None),
        Format::GoogleLookup => plain("lookup", Some(serde_json::from_slice::<Answer>(body)?.began_at)),
        Format::GoogleVoid => plain("voided purchase", Some(serde_json::from_slice::<Void>(body)?.voided_at)),
        Format::AppleNotification | Format::AppleTransaction => {
            let packed = Packed::from_bytes(body)?;
            let decoded = tillbook_apple::decode(&packed);
            let is_notification = format == Format::AppleNotification;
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
            let decoded = push.decode(recorded_at);
            let content =
                serde_json::from_slice(&push.data).unwrap_or_else(|_| json!(String::from_utf8_lossy(&push.data)));
            let (kind, delivery_id) = (decoded.kind.into(), Some(push.message_id.into()));
            Ok(Description { kind, delivery_id, happened_at: decoded.happened_at, content })
        }
        Format::Forwarded => {
            let (origin, format, body) = Origin::split(body)?;
            description(format, body, origin.recorded_at)
        }
    }
}

/// A notification as its store wrote it, with what is signed inside it decoded.
pub fn payload(event: &Stored) -> Value {
    let (format, body) = match event.format() {
        Some(Format::Forwarded) => {
            Origin::split(event.body()).map_or((None, &[][..]), |(_, format, body)| (Some(format), body))
        }
        format => (format, event.body()),
    };
    match format {
        Some(Format::AppleNotification) => Packed::from_bytes(body).map(|it| it.payload()).unwrap_or_default(),
        _ => describe(event).content,
    }
}
