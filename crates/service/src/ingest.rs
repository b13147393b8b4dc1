//! The way in for notifications: verify, append, and only then acknowledge.

use std::sync::Arc;

use tillbook_apple::{self as apple, Verified};
use tillbook_google::{self as google, Push};
use tillbook_ledger::fact::Fact;
use tillbook_ledger::{Environment, Store, Text, id};
use tillbook_postgres::log::{Format, NewEvent};
use tillbook_postgres::repeats::RepeatKey;

use crate::batch::isolating;
use crate::repeats::worth;
use crate::{Code, Error, Result, Service, now};

pub struct GooglePush<'a> {
    pub token: Option<&'a str>,
    pub body: &'a [u8],
    /// From the headers of an unwrapped push.
    pub message_id: Option<&'a str>,
    pub publish_time: Option<&'a str>,
}

pub(crate) async fn append_batch(service: Service, appends: Arc<[NewEvent]>) -> Result<Vec<Result<bool>>> {
    let database = &service.database;
    let append = |appends| async move { Ok(database.append(appends).await?.into_iter().map(Ok).collect()) };
    let answers = isolating(&appends, append).await?;
    if answers.iter().any(|answer| matches!(answer, Ok(true))) {
        service.wake.projector.notify_one();
    }
    Ok(answers)
}

pub(crate) fn named_customer(facts: &[Fact]) -> Option<Text> {
    facts
        .iter()
        .find_map(|fact| if let Fact::Charge(charge) = fact { Some(charge.token.as_ref()?.1.clone()) } else { None })
}

pub(crate) fn apple_event(verified: Verified) -> (NewEvent, apple::Decoded) {
    let (decoded, body) = (apple::decode(&verified.packed), verified.packed.to_bytes());
    let (format, key) = match verified.packed.transaction_key() {
        Some(key) => (Format::AppleTransaction, key),
        None => (Format::AppleNotification, apple::delivery_key(&decoded.delivery_id)),
    };
    let event = NewEvent::new(decoded.stream.unwrap_or(key), Some(key), format, body);
    let headers = verified.headers.into_iter().map(|header| (header.id, header.text)).collect();
    (NewEvent { customer: named_customer(&decoded.facts), headers, ..event }, decoded)
}

pub(crate) fn lookup_event(answer: &google::Answer) -> Result<NewEvent> {
    let event = NewEvent::new(answer.stream(), None, Format::GoogleLookup, serde_json::to_vec(answer)?);
    Ok(NewEvent { customer: named_customer(&answer.facts()), ..event })
}

pub(crate) fn apple_refusal(rejection: apple::Rejection, code: Code) -> Error {
    if matches!(rejection, apple::Rejection::ResponderUnavailable) { Code::StoreUnavailable } else { code }
        .because(rejection)
}

/// What logs and statistics say of a delivery.
struct Delivered {
    id: Text,
    repeat: RepeatKey,
    amount: i64,
    is_understood: bool,
}

impl Service {
    /// Appends an event in the next group commit, and says whether it was new.
    pub(crate) async fn append(&self, event: NewEvent) -> Result<bool> {
        self.appends.submit(event).await
    }

    /// Takes the body of a notification from Apple. Success means that it is in the log.
    pub async fn receive_apple(&self, body: &[u8]) -> Result<()> {
        #[derive(serde::Deserialize)]
        struct Body<'a> {
            #[serde(rename = "signedPayload", borrow)]
            signed_payload: apple::Signed<'a>,
        }
        let verified = match serde_json::from_slice::<Body>(body) {
            Ok(body) => self.stores.verifier.notification(body.signed_payload.0, now()).await,
            Err(_) => {
                return Err(self.turn_away(
                    Store::Apple,
                    Code::MalformedRequest.because("the body is not JSON with a signedPayload"),
                ));
            }
        };
        let verified =
            verified.map_err(|rejection| self.turn_away(Store::Apple, apple_refusal(rejection, Code::NotAuthentic)))?;
        let (append, decoded) = apple_event(verified);
        let (currency, amount) = worth(&decoded).unwrap_or_default();
        let repeat = RepeatKey { environment: decoded.environment, store: Store::Apple, kind: decoded.kind, currency };
        self.deliver(
            append,
            Delivered { id: decoded.delivery_id, repeat, amount, is_understood: decoded.is_understood },
        )
        .await
    }

    async fn authenticate_google(&self, token: Option<&str>) -> Result<()> {
        let checked = match &self.stores.google {
            Some((auth, _)) => auth.check(token).await.map_err(|rejection| match rejection {
                google::Rejection::KeysUnavailable => Code::StoreUnavailable.because(rejection),
                _ => Code::NotAuthentic.because(rejection),
            }),
            None => Err(Code::NotAuthentic.because("no Google Play app is configured")),
        };
        checked.map_err(|error| self.turn_away(Store::Google, error))
    }

    /// Takes a Pub/Sub push. Success means that it is in the log.
    pub async fn receive_google(&self, push: GooglePush<'_>) -> Result<()> {
        self.authenticate_google(push.token).await?;
        let push = Push::read(push.body, push.message_id, push.publish_time);
        let decoded = push.decode(now());
        if let Some(package) = decoded.package.as_ref().filter(|package| self.settings.google.app(package).is_none()) {
            let refusal = Code::NotAuthentic.because(format!("the app {:?} is not configured", id::label(package)));
            return Err(self.turn_away(Store::Google, refusal));
        }
        let key = google::delivery_key(decoded.package.as_deref(), &push.message_id);
        let event =
            NewEvent::new(decoded.stream.unwrap_or(key), Some(key), Format::GoogleNotification, push.to_bytes());
        // The push says neither its environment nor its price.
        let (environment, currency) = (Environment::Production, Text::default());
        let repeat = RepeatKey { environment, store: Store::Google, kind: decoded.kind.into(), currency };
        self.deliver(
            event,
            Delivered { id: push.message_id, repeat, amount: 0, is_understood: !decoded.kind.is_empty() },
        )
        .await
    }

    fn turn_away(&self, store: Store, error: Error) -> Error {
        tracing::warn!(store = store.name(), check = %error, "a notification was refused");
        self.metrics.count_delivery(store, if error.code() == Code::StoreUnavailable { "failed" } else { "refused" });
        error
    }

    async fn deliver(&self, append: NewEvent, delivered: Delivered) -> Result<()> {
        let Delivered { id, repeat, amount, is_understood } = delivered;
        let (store, stream) = (repeat.store, append.stream);
        let appended = self.append(append).await;
        let outcome = match &appended {
            Ok(true) if is_understood => "stored",
            Ok(true) => "not_understood",
            Ok(false) => "repeat",
            Err(_) => "failed",
        };
        self.metrics.count_delivery(store, outcome);
        tracing::info!(delivery_id = &*id, store = store.name(), kind = &*repeat.kind, %stream, outcome, "notification");
        // Whatever kept it from the log, the store must try again.
        if !appended
            .map_err(|error| if error.code() == Code::Internal { Code::Unavailable.because(error) } else { error })?
        {
            self.repeats.count([(repeat, (1, amount.into()))]);
        }
        Ok(())
    }
}
