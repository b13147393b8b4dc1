//! The journal, whole and as one customer or creator sees it.

use futures_util::TryStreamExt;
use serde::Serialize;
use tillbook_ledger::entry::{Account, EntryKind};
use tillbook_ledger::{Environment, Store, Time, money};
use tillbook_postgres::journal::{Line, Span};
use utoipa::ToSchema;
use uuid::Uuid;

use super::some;
use crate::error::party;
use crate::page::{Page, Paging};
use crate::{Result, Service};

/// Names an event in the log.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct EventId {
    pub stream: Uuid,
    pub n: i32,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Posting {
    pub account: Account,
    /// Debits are positive.
    pub amount: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct EntryView {
    /// The event that caused the entry. Its stream is the purchase's id.
    pub event: EventId,
    pub line: i32,
    pub kind: EntryKind,
    pub effective_at: Time,
    pub recorded_at: Time,
    /// Later than `effective_at` for news about a closed month.
    pub booked_on: chrono::NaiveDate,
    /// A currency or a wallet.
    pub unit: String,
    pub store: Option<Store>,
    pub product: Option<String>,
    pub country: Option<String>,
    /// The transaction or order id of the charge.
    pub reference: Option<String>,
    pub customer: Option<String>,
    pub creator: Option<String>,
    /// The id of the spend or payout behind the entry.
    pub cause: Option<Uuid>,
    pub estimated: bool,
    pub postings: Vec<Posting>,
}

impl From<&Line> for EntryView {
    fn from(Line { stream, booked }: &Line) -> Self {
        let label = &booked.entry.label;
        let posting = |(account, amount)| Posting { account, amount: money::format(amount, &label.unit) };
        Self {
            event: EventId { stream: *stream, n: booked.n },
            line: booked.line,
            kind: label.kind,
            effective_at: label.effective_at,
            recorded_at: booked.recorded_at,
            booked_on: booked.booked_on,
            unit: label.unit.to_string(),
            store: label.store,
            product: some(&label.product),
            country: some(&label.country),
            reference: some(&label.reference),
            customer: some(&label.customer),
            creator: some(&label.creator),
            cause: label.cause,
            estimated: label.estimated,
            postings: booked.entry.amounts.postings().map(posting).collect(),
        }
    }
}

/// A change to a customer's coins.
#[derive(Debug, Serialize, ToSchema)]
pub struct CoinChange {
    pub change: i64,
    /// The wallet's balance afterwards.
    #[schema(value_type = i64)]
    pub balance: i128,
    #[serde(flatten)]
    pub entry: EntryView,
}

/// A change to what a creator is owed. A clawback's `event` is the refund, and its `reference` the charge refunded.
#[derive(Debug, Serialize, ToSchema)]
pub struct StatementLine {
    pub amount: String,
    /// Null for a payout, and while a missing rate keeps the amount held.
    pub payable_at: Option<Time>,
    #[serde(flatten)]
    pub entry: EntryView,
}

impl Service {
    pub async fn journal(&self, span: Span, paging: &Paging) -> Result<Page<EntryView>> {
        let connection = self.database.report().await?;
        let lines: Vec<Line> =
            connection.journal(span, paging.place()?, Some(paging.fetch()?)).await?.try_collect().await?;
        Ok(paging.page(lines, Line::place, |line| EntryView::from(&line)))
    }

    pub async fn coin_history(
        &self,
        customer: &str,
        environment: Option<Environment>,
        paging: &Paging,
    ) -> Result<Page<CoinChange>> {
        let mut connection = self.database.read().await?;
        connection.freeze().await?;
        let customer = connection.customer(&party("id", customer)?).await?;
        let lines = connection
            .coin_history(customer.environment(environment), &customer.ids, paging.place()?, paging.fetch()?)
            .await?;
        Ok(paging.page(
            lines,
            |(line, _)| line.place(),
            |(line, balance)| {
                let amounts = &line.booked.entry.amounts;
                CoinChange {
                    change: -amounts.get(Account::Wallets) - amounts.get(Account::CustomerDebt),
                    balance,
                    entry: (&line).into(),
                }
            },
        ))
    }

    pub async fn statement(
        &self,
        creator: &str,
        environment: Environment,
        paging: &Paging,
    ) -> Result<Page<StatementLine>> {
        let connection = self.database.read().await?;
        let lines = connection.statement(environment, &party("id", creator)?, paging.place()?, paging.fetch()?).await?;
        Ok(paging.page(lines, Line::place, |line| {
            let entry = &line.booked.entry;
            let payable_at = entry.label.payable_at.and_then(Time::unless_never).filter(|at| *at != Time::EPOCH);
            let amount = money::format(-entry.amounts.get(Account::CreatorPayables), &entry.label.unit);
            StatementLine { amount, payable_at, entry: (&line).into() }
        }))
    }
}
