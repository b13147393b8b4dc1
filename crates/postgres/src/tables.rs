//! The projections' tables, and how the fold's output is written into them.

use tillbook_ledger::entry::{Account, Amounts, Booked};
use tillbook_ledger::fold::{RULES, Stream};
use tillbook_ledger::money::MICROS;
use tillbook_ledger::record::{ChargeRecord, Lot, Record};
use tillbook_ledger::{Store, Time};
use uuid::Uuid;

use crate::rows::{Fields, Rows, Table};

/// Where the journal is in `TABLES`.
pub const ENTRIES: usize = 0;

#[rustfmt::skip]
pub static TABLES: [Table; 12] = [
    Table { name: "entries", key: &["stream", "n", "line"], values: &[] },
    Table { name: "streams", key: &["stream"], values: &["folded", "rules", "acknowledge_by", "state", "acknowledge_in", "reread_at"] },
    Table { name: "charges", key: &["stream", "key"], values: &[
        "reference", "environment", "store", "app", "product", "kind", "country", "quantity", "customer", "holder",
        "creator", "purchased_at", "access_from", "access_until", "currency", "gross", "proceeds", "refunded_share",
        "refunded", "decided_at", "before_opening", "waits", "listing", "fallback", "pass_ms", "pass_revoked_at",
        "awaits_renewal", "is_paid_for",
    ] },
    Table { name: "restores", key: &["stream", "reference"], values: &["charge"] },
    Table { name: "lots", key: &["stream", "charge", "wallet", "part"], values: &[
        "environment", "customer", "promotional", "since", "expires_at", "lapsed", "granted", "drawn", "coins",
        "open_until", "lapses_at",
    ] },
    Table { name: "customers", key: &["stream"], values: &["id", "alias_of", "consent_at", "consent", "tester_at", "tester"] },
    Table { name: "payout_runs", key: &["stream"], values: &["run_at", "through"] },
    Table { name: "payouts", key: &["stream", "id"], values: &["creator", "currency", "amount", "failed_at", "failure"] },
    Table { name: "refund_requests", key: &["stream", "delivery_id"], values: &[
        "store", "app", "environment", "reference", "reason", "requested_at", "deadline", "answered_at", "answer",
    ] },
    Table { name: "unreadable", key: &["stream", "n"], values: &["environment", "store", "kind", "delivery_id", "recorded_at"] },
    Table { name: "dismissals", key: &["stream"], values: &["kind", "purchase", "subject"] },
    Table { name: "awaited_sales", key: &["stream", "reference"], values: &["store", "first_day", "last_day"] },
];

/// Rows for each of `TABLES`, in that order.
pub struct Projected(pub [Rows; TABLES.len()]);

impl Default for Projected {
    fn default() -> Self {
        Self(TABLES.each_ref().map(Rows::new))
    }
}

impl Projected {
    pub fn add(&mut self, id: Uuid, stream: &mut Stream, booked: &[Booked], records: &[Record]) {
        let [
            entries,
            streams,
            charges,
            restores,
            lots,
            customers,
            runs,
            payouts,
            requests,
            unreadable,
            dismissals,
            awaited,
        ] = &mut self.0;
        let state = stream.save();
        let row = streams.row().value(id).value(stream.folded()).value(RULES).time(stream.acknowledge_by());
        row.value(state).value(stream.acknowledgement().map(|due| &*due.purchase.app)).time(stream.reread_at());
        booked.iter().for_each(|booked| entry(entries.row().value(id), booked));
        for record in records {
            match record {
                Record::Charge(record) => charge(charges.row().value(id), record),
                Record::Restore { reference, charge } => {
                    restores.row().value(id).value(&**reference).value(&**charge);
                }
                Record::Lot(record) => lot(lots.row().value(id), record),
                Record::Customer(profile) => {
                    let row = customers.row().value(id).value(&*profile.id).value(profile.alias_of.as_deref());
                    [profile.consent, profile.tester]
                        .into_iter()
                        .fold(row, |row, said| row.time(said.map(|(at, _)| at)).value(said.map(|(_, value)| value)));
                }
                Record::PayoutRun { at, through } => {
                    runs.row().value(id).time(*at).time(*through);
                }
                Record::Payout { payout, failure } => {
                    let row = payouts.row().value(id).value(payout.id).value(&*payout.creator).value(&*payout.currency);
                    let (at, reason) = failure.as_ref().map(|(at, reason)| (*at, reason.as_str())).unzip();
                    row.value(payout.amount).time(at).value(reason);
                }
                Record::RefundRequest { request, answer } => {
                    let row = requests.row().value(id).value(&*request.delivery_id).value(request.store.name());
                    let row = row.value(&*request.app).value(request.environment.map(|environment| environment.name()));
                    let row = row.value(&*request.reference).value(&*request.reason);
                    let (at, answer) = answer.map(|(at, answer)| (at, serde_json::json!(answer).to_string())).unzip();
                    row.time(request.requested_at).time(request.deadline).time(at).value(answer);
                }
                Record::Unreadable { n, recorded_at, what } => {
                    let row = unreadable.row().value(id).value(n).value(what.environment.name());
                    row.value(what.store.name()).value(&*what.kind).text(&what.delivery_id).time(*recorded_at);
                }
                Record::Dismissal(dismissal) => {
                    let row = dismissals.row().value(id).value(&*dismissal.kind);
                    row.value(dismissal.purchase).value(&*dismissal.subject);
                }
                Record::AwaitedSale { reference, store, first, last } => {
                    awaited.row().value(id).value(&**reference).value(store.name()).value(first).value(last);
                }
            }
        }
    }
}

pub fn amounts(row: Fields, amounts: &Amounts) {
    Account::ALL.iter().fold(row, |row, account| row.value(Some(amounts.get(*account)).filter(|amount| *amount != 0)));
}

fn entry(row: Fields, booked: &Booked) {
    let label = &booked.entry.label;
    let row = row
        .value(booked.n)
        .value(booked.line)
        .time(booked.recorded_at)
        .time(label.effective_at)
        .value(booked.booked_on);
    let row = row
        .value(label.kind.name())
        .value(label.environment.name())
        .value(&*label.unit)
        .value(label.store.map(Store::name));
    let texts = [&label.app, &label.product, &label.country, &label.reference, &label.customer, &label.creator];
    let row =
        texts.into_iter().fold(row, Fields::text).time(label.payable_at).value(label.cause).value(label.estimated);
    amounts(row, &booked.entry.amounts);
}

fn charge(row: Fields, it: &ChargeRecord) {
    let waits: Vec<&str> = it.waits.iter().map(|wait| wait.name()).collect();
    let (from, until) = it.access.unzip();
    let row = row.value(&*it.key).text(&it.reference).value(it.environment.name()).value(it.store.map(Store::name));
    let row = row.text(&it.app).value(&*it.product).value(it.kind.name()).text(&it.country).value(it.quantity);
    let row = row.value(it.customer.as_deref()).value(it.holder.as_deref()).value(it.creator.as_deref());
    let row = row.time(it.purchased_at).time(from).time(until).text(&it.currency).value(it.gross).value(it.proceeds);
    let row = row.value(it.refunded.of(MICROS)).value(it.gross.map(|gross| it.refunded.of(gross))).time(it.decided_at);
    let row = row.value(it.before_opening).text(&waits.join(",").into());
    let row = row.value((it.listing.id != it.product).then_some(&*it.listing.id)).value(it.listing.fallback.as_deref());
    let row = row.value(it.pass.map(|pass| pass.length_ms)).time(it.pass.map(|pass| pass.revoked_at));
    row.value(it.awaits_renewal).value(it.is_paid_for);
}

fn lot(row: Fields, lot: &Lot) {
    let open_until = match lot.coins {
        0 => Time::EPOCH,
        _ if lot.lapsed => lot.expires_at,
        _ => Time::NEVER,
    };
    let row =
        row.value(&*lot.charge).value(&*lot.wallet).value(lot.part).value(lot.environment.name()).value(&*lot.customer);
    let row = row.value(lot.promotional).time(lot.since).time(lot.expires_at).value(lot.lapsed);
    let row = row.value(lot.granted).value(lot.drawn).value(lot.coins).time(open_until);
    row.time(lot.expires_at.unless_never().filter(|_| lot.coins > 0 && !lot.lapsed));
}
