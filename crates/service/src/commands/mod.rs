//! Commands. Each locks, reads, decides, appends and folds in one transaction, so a read that follows shows it.

pub mod attention;
pub mod catalog;
pub mod claims;
pub mod close;
pub mod customers;
pub mod deposits;
pub mod doubts;
mod expiry;
pub mod grants;
pub mod payouts;
mod presenting;
pub mod refund_requests;
pub mod spends;
mod wallets;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tillbook_ledger::money::MAX_COINS;
use tillbook_ledger::{Environment, Text, id};
use tillbook_postgres::idempotency::Remembered;
use tillbook_postgres::log::{NewEvent, streams_of};
use tillbook_postgres::{Gate, Lock, Tx};
use uuid::Uuid;

use crate::keys::Caller;
use crate::{Code, Result, Service};

const MAX_REASON_CHARS: usize = 1000;

/// What comes with every command.
#[derive(Clone, Debug)]
pub struct Context {
    pub caller: Caller,
    /// None leaves it to the customer: sandbox for a tester, else production.
    pub environment: Option<Environment>,
    pub idempotency_key: Option<String>,
}

/// Hashes of an idempotency key and of the request that used it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Once {
    key: Uuid,
    request: Uuid,
}

impl Context {
    /// For a command whose subject is in one environment already, whichever was asked for.
    pub(crate) fn require_environment(&self, subject: &str, environment: Environment) -> Result<()> {
        if self.environment.is_some_and(|asked| asked != environment) {
            return Err(Code::InvalidField.in_field("environment", format!("the {subject} is in {environment}")));
        }
        Ok(())
    }

    pub(crate) fn once(&self, command: &str, subject: &str, body: &impl Serialize) -> Result<Once> {
        let required = || Code::IdempotencyKeyRequired.because("this request needs an Idempotency-Key header");
        let key = self.idempotency_key.as_deref().filter(|key| !key.is_empty()).ok_or_else(required)?;
        id::party(key).map_err(|cause| Code::InvalidField.in_field("Idempotency-Key", cause))?;
        let environment = self.environment.map_or("", Environment::name);
        Ok(Once {
            key: id::derive(&[key]),
            request: id::derive(&[command, subject, environment, &serde_json::to_string(body)?]),
        })
    }
}

impl Once {
    fn repeat<T: DeserializeOwned>(&self, remembered: &Remembered) -> Result<T> {
        if remembered.request != self.request {
            return Err(Code::IdempotencyKeyReused.because("this Idempotency-Key was used for a different request"));
        }
        Ok(serde_json::from_str(&remembered.response)?)
    }

    fn answered(&self, response: &impl Serialize) -> Result<Remembered> {
        Ok(Remembered { request: self.request, response: serde_json::to_string(response)? })
    }
}

impl Service {
    /// Runs a command in a transaction. With `once`, a repeat gets the first success again.
    pub(crate) async fn command<T>(&self, once: Option<Once>, work: impl AsyncFn(&mut Tx) -> Result<T>) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        let work = &work;
        let attempt = |mut tx: Tx| async move {
            if let Some(once) = once {
                tx.lock(Lock::Turn, [once.key]).await?;
                if let Some(remembered) = tx.recall(&[once.key]).await?.get(&once.key) {
                    tx.await_standbys().await?;
                    tx.commit().await?;
                    return once.repeat(remembered);
                }
            }
            let response = work(&mut tx).await?;
            match once {
                Some(once) => tx.remember_and_commit(&[(once.key, once.answered(&response)?)]).await?,
                None => tx.commit().await?,
            }
            Ok(response)
        };
        self.database.transact(Gate::Shared, attempt).await.inspect(|_| self.wake_workers())
    }

    /// Appends a command's events and folds their streams.
    pub(crate) async fn record(&self, tx: &mut Tx, events: &[NewEvent]) -> Result<Vec<bool>> {
        let streams = streams_of(events);
        tx.lock(Lock::Claim, streams.iter().copied()).await?;
        let appended = tx.append(events).await?;
        self.fold(tx, &streams).await?;
        Ok(appended)
    }
}

pub(crate) fn known_wallet(tx: &Tx, name: &str) -> Result<Text> {
    let wallet = Text::from(name);
    let is_known = tx.history.wallets().contains(&wallet);
    if is_known { Ok(wallet) } else { Err(Code::UnknownWallet.in_field("wallet", "the catalog has no such wallet")) }
}

fn positive_coins(amount: i64) -> Result<i64> {
    let cause = || Code::InvalidField.in_field("amount", format!("must be a whole number from 1 to {MAX_COINS}"));
    (1..=MAX_COINS).contains(&amount).then_some(amount).ok_or_else(cause)
}

fn reason(text: &str) -> Result<Text> {
    let is_fit = text.chars().count() <= MAX_REASON_CHARS && !text.contains('\0');
    let cause =
        || Code::InvalidField.in_field("reason", format!("must be text of at most {MAX_REASON_CHARS} characters"));
    is_fit.then(|| text.trim().into()).ok_or_else(cause)
}

pub(crate) fn required_reason(text: &str) -> Result<Text> {
    let reason = reason(text)?;
    if reason.is_empty() { Err(Code::InvalidField.in_field("reason", "must not be empty")) } else { Ok(reason) }
}
