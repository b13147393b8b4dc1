//! A creator's page: earnings, and the statement behind them.

use actix_web::{get, web};
use serde::Deserialize;
use tillbook_ledger::entry::EntryKind;
use tillbook_service::keys::Role;
use tillbook_service::reads::entries::StatementLine;

use super::purchases::kind_badge;
use super::session::{Shown, Visit};
use super::view::*;

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(creator);
}

#[get("/creator")]
async fn creator(mut visit: Visit) -> Shown {
    #[derive(Deserialize)]
    struct Listing {
        id: String,
        entries: Option<String>,
    }
    let (Listing { id, entries }, environment) = (visit.query()?, visit.environment());
    let state = visit.service.creator(&id, environment, None).await?;
    let statement = visit.service.statement(&id, environment, &paging(entries)).await?;
    let mut page = Page::new(format!("Creator {id}"));
    let rows = state
        .balances
        .iter()
        .map(|(currency, it)| vec![text(currency), rounded(&it.held), rounded(&it.payable), rounded(&it.paid)]);
    page.table(&["currency", "held", "payable", "paid"], rows, "This creator has earned nothing.");
    if state.balances.values().any(|balance| balance.payable.starts_with('-')) {
        page.note(
            Tone::Bad,
            "A refund clawed back money that had been paid out. It will be netted from later payouts.",
        );
    }
    let row = |StatementLine { amount, payable_at, entry }: &StatementLine| {
        let from = maybe(entry.customer.as_ref(), |id| link("customer", id));
        let (amount, payable) = (number(format!("{amount} {}", entry.unit)), maybe(*payable_at, |at| text(at.date())));
        let source = match entry.kind {
            EntryKind::Payout | EntryKind::PayoutFailure if visit.is(Role::Finance) => {
                Value::Link("the run".into(), href("payout-run", &[("id", &entry.event.stream.to_string())]))
            }
            EntryKind::Payout | EntryKind::PayoutFailure | EntryKind::Opening => text(""),
            _ => purchase_link(entry.event.stream, entry.reference.as_ref()),
        };
        vec![moment(entry.recorded_at), kind_badge(entry.kind), amount, payable, source, from]
    };
    page.heading("Statement").table(
        &["recorded", "cause", "amount", "payable from", "charge", "customer"],
        statement.data.iter().map(row),
        "No entries.",
    );
    visit.show(page.older("creator", &id, "entries", statement.next_cursor))
}
