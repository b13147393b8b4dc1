//! Payout runs.

use serde::{Deserialize, Serialize};
use tillbook_ledger::event::Event;
use tillbook_ledger::payout::{self, Payable};
use tillbook_ledger::{Environment, Text, Time, id, money};
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::payouts::{Paid, Run};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Context, reason};
use crate::error::party;
use crate::page::{Page, Paging};
use crate::reports::{Cell, Report};
use crate::{Code, Result, Service};

const TURN: &str = "payouts";

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct PayoutRequest {
    /// Pays only what was payable by this time, or by the end of this date. By default, now.
    pub through: Option<String>,
    /// Creators to leave out.
    pub exclude: Vec<String>,
    /// Shows what would be paid, and pays nothing.
    pub dry_run: bool,
}

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct PayoutFailure {
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct PayoutRun {
    /// Null for a dry run.
    #[schema(required)]
    pub id: Option<Uuid>,
    pub run_at: Time,
    pub through: Time,
    pub payouts: Vec<PayoutView>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct PayoutView {
    pub id: Uuid,
    pub creator: String,
    pub currency: String,
    pub amount: String,
    pub failed_at: Option<Time>,
    pub failure: Option<String>,
}

impl From<&Paid> for PayoutView {
    fn from(Paid { payout, failure, .. }: &Paid) -> Self {
        let (failed_at, failure) = failure.as_ref().map(|(at, reason)| (*at, reason.to_string())).unzip();
        let (creator, currency) = (payout.creator.to_string(), payout.currency.to_string());
        Self { id: payout.id, amount: money::format(payout.amount, &currency), creator, currency, failed_at, failure }
    }
}

fn view(run: Run, paid: &[Paid]) -> PayoutRun {
    let payouts = paid.iter().filter(|paid| paid.run == run.id).map(PayoutView::from).collect();
    PayoutRun { id: Some(run.id), run_at: run.run_at, through: run.through, payouts }
}

impl PayoutRun {
    /// For the payment provider: the payouts that have not failed.
    pub fn report(&self) -> Report {
        let standing = self.payouts.iter().filter(|payout| payout.failed_at.is_none());
        let row = |it: &PayoutView| {
            vec![Cell::text(it.id), Cell::text(&it.creator), Cell::text(&it.currency), Cell::Amount(it.amount.clone())]
        };
        Report::new(&["payout_id", "creator", "currency", "amount"], standing.map(row).collect())
    }
}

fn read_through(text: &str) -> Result<Time> {
    let invalid = |cause| Code::InvalidField.in_field("through", cause);
    let (now, date) = (crate::now(), text.parse::<chrono::NaiveDate>());
    let time = match date {
        Ok(date) if date == now.date() => now,
        Ok(date) => Time::end_of(date),
        Err(_) => text.parse().map_err(|_| invalid("must be a date or an RFC 3339 time"))?,
    };
    if time > now.plus(60_000) {
        Err(invalid("must not be in the future, which would pay what is still held"))
    } else {
        Ok(time)
    }
}

impl Service {
    pub async fn run_payouts(&self, context: Context, request: PayoutRequest) -> Result<PayoutRun> {
        let through = request.through.as_deref().map(read_through).transpose()?;
        let exclude: Vec<Text> = request.exclude.iter().map(|id| party("exclude", id)).collect::<Result<_>>()?;
        let once = (!request.dry_run).then(|| context.once("payout run", "", &request)).transpose()?;
        self.catch_up().await?;
        self.command(once, async |tx| {
            tx.take_turn(TURN).await?;
            let (run, through) = (Uuid::now_v7(), through.unwrap_or(tx.now).min(tx.now));
            // The sandbox never pays.
            let pays = context.environment != Some(Environment::Sandbox);
            let earnings = if pays { tx.all_earnings(Environment::Production, through).await? } else { Vec::new() };
            let payables = earnings.into_iter().map(|it| Payable {
                creator: it.creator,
                currency: it.currency,
                amount: it.payable,
            });
            let terms = tx.history.newest().map(|version| version.catalog.payouts.clone()).unwrap_or_default();
            let payouts = payout::decide(run, payables.collect(), &terms, &exclude);

            let paid: Vec<Paid> =
                payouts.iter().map(|payout| Paid { run, payout: payout.clone(), failure: None }).collect();
            let response = view(Run { id: run, run_at: tx.now, through }, &paid);
            if request.dry_run || !pays {
                return Ok(PayoutRun { id: None, ..response });
            }
            self.record(
                tx,
                &[NewEvent::own(run, None, &Event::PayoutsRun { run, through, payouts }).by(&context.caller.name)],
            )
            .await?;
            Ok(response)
        })
        .await
    }

    /// Makes a payout's amount payable again. Marking it again changes nothing.
    pub async fn fail_payout(&self, context: Context, id: Uuid, failure: PayoutFailure) -> Result<PayoutView> {
        let (reason, unknown) = (reason(&failure.reason)?, || Code::NotFound.because("there is no such payout"));
        self.command(None, async |tx| {
            let Paid { run, payout, .. } = tx.payout(id).await?.ok_or_else(unknown)?;
            let (key, event) = (
                id::derive(&["payout failed", &id.to_string()]),
                Event::PayoutFailed { run, payout, reason: reason.clone() },
            );
            self.record(tx, &[NewEvent::own(run, Some(key), &event).by(&context.caller.name)]).await?;
            Ok(PayoutView::from(&tx.payout(id).await?.ok_or_else(unknown)?))
        })
        .await
    }

    pub async fn payout_runs(&self, paging: &Paging) -> Result<Page<PayoutRun>> {
        let connection = self.database.read().await?;
        let from =
            paging.place::<Uuid>()?.map_or(Uuid::max(), |last| Uuid::from_u128(last.as_u128().saturating_sub(1)));
        let runs = connection.payout_runs(from, paging.fetch()?).await?;
        let paid = connection.payouts_of(&Vec::from_iter(runs.iter().map(|run| run.id))).await?;
        Ok(paging.page(runs, |run| run.id, |run| view(run, &paid)))
    }

    pub async fn payout_run(&self, id: Uuid) -> Result<PayoutRun> {
        let connection = self.database.read().await?;
        let run = connection.payout_runs(id, 1).await?.pop().filter(|run| run.id == id);
        Ok(view(
            run.ok_or_else(|| Code::NotFound.because("there is no such payout run"))?,
            &connection.payouts_of(&[id]).await?,
        ))
    }
}
