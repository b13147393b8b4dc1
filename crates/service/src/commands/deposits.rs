//! A store's payment into the bank, which clears what it owed.

use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use tillbook_ledger::entry::Account::*;
use tillbook_ledger::entry::{Amounts, Draft, Entry, EntryKind, Label};
use tillbook_ledger::event::Event;
use tillbook_ledger::{Environment, Store, Time, id, money};
use tillbook_postgres::journal::Dimension;
use tillbook_postgres::log::NewEvent;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Context, Once};
use crate::error::party;
use crate::keys::Caller;
use crate::reports::span;
use crate::{Code, Result, Service};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Sum {
    pub currency: String,
    /// A decimal.
    pub amount: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Deposit {
    pub store: Store,
    pub date: NaiveDate,
    /// The bank's name for the payment. Each is recorded once.
    pub reference: String,
    pub received: Sum,
    /// The receivable that it settles, by currency. By default, what was received and withheld.
    #[serde(default)]
    pub clears: Vec<Sum>,
    /// Tax that the store withheld, by currency.
    #[serde(default)]
    pub withheld: Vec<Sum>,
    /// What the store added to the receivable before paying it or, if negative, took off; by currency.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjusted: Vec<Sum>,
    /// Tax that the store added to the receivable or, if negative, took off; by currency.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub input_tax: Vec<Sum>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Deposited {
    pub id: Uuid,
    /// An equal deposit with this reference was in the books already.
    pub was_recorded: bool,
    /// What the store still owes.
    pub receivable: Vec<Sum>,
}

fn micros(field: &str, Sum { currency, amount }: &Sum) -> Result<i64> {
    if !money::is_currency(currency) {
        return Err(Code::InvalidField.in_field(field, "must have a currency code such as USD"));
    }
    // Small enough that the sums of one currency cannot overflow.
    let micros = Decimal::from_str_exact(amount).ok().and_then(money::to_micros);
    let cause = || Code::InvalidField.in_field(field, "must have an amount such as 1234.56");
    micros.filter(|micros| micros.abs() <= money::MAX_MICROS / 4).ok_or_else(cause)
}

/// An entry has one currency, so each passes through exchange differences, where the gain or loss remains.
fn entries(deposit: &Deposit) -> Result<Vec<Entry>> {
    let Deposit { store, date, received, clears, withheld, adjusted, input_tax, .. } = deposit;
    let (reference, mut draft) = (party("reference", &deposit.reference)?, Draft::default());
    let source = if clears.is_empty() { StoreReceivable } else { ExchangeDifferences };
    for (field, sums, debit, credit) in [
        ("received", std::slice::from_ref(received), Bank, source),
        ("withheld", withheld, WithholdingTax, source),
        ("clears", clears, ExchangeDifferences, StoreReceivable),
        ("adjusted", adjusted, source, TrueUps),
        ("input_tax", input_tax, source, Tax),
    ] {
        for (index, sum) in sums.iter().enumerate() {
            if sums[..index].iter().any(|earlier| earlier.currency == sum.currency) {
                return Err(Code::InvalidField.in_field(field, "must name each currency once"));
            }
            let unit = sum.currency.as_str().into();
            let label = Label::new(EntryKind::Deposit, Time::start_of(*date), Environment::Production, unit);
            let label = Label { store: Some(*store), reference: reference.clone(), ..label };
            let amount = micros(field, sum)?;
            if matches!(credit, TrueUps | Tax) {
                // These change what the store owed, as a true-up does, and the deposit then settles that too.
                draft.post(
                    Label { kind: EntryKind::TrueUp, ..label.clone() },
                    Amounts::transfer(StoreReceivable, credit, amount),
                );
                draft.post(label, Amounts::transfer(debit, StoreReceivable, amount));
            } else {
                draft.post(label, Amounts::transfer(debit, credit, amount));
            }
        }
    }
    if micros("received", received)? == 0 {
        return Err(Code::InvalidField.in_field("received", "must not be zero"));
    }
    Ok(draft.netted())
}

impl Service {
    pub async fn deposit(&self, context: Context, deposit: Deposit) -> Result<Deposited> {
        self.post_deposit(&context.caller, Some(context.once("deposit", "", &deposit)?), &deposit).await
    }

    /// For a caller without idempotency keys: the reference alone makes it happen once.
    pub async fn record_deposit(&self, caller: &Caller, deposit: &Deposit) -> Result<Deposited> {
        self.post_deposit(caller, None, deposit).await
    }

    async fn post_deposit(&self, caller: &Caller, once: Option<Once>, deposit: &Deposit) -> Result<Deposited> {
        let (store, entries) = (deposit.store.name(), entries(deposit)?);
        let id = id::derive(&["deposit", store, &entries[0].label.reference]);
        let event = NewEvent::own(id, Some(id), &Event::Posted { memo: "deposit".into(), entries }).by(&caller.name);
        self.command(once, async |tx| {
            if deposit.date > tx.now.date() + chrono::Days::new(1) || deposit.date < Time::EPOCH.date() {
                return Err(Code::InvalidField.in_field("date", "must be a day that has begun"));
            }
            let was_recorded = !self.record(tx, std::slice::from_ref(&event)).await?[0];
            if was_recorded && tx.events_by_key(&[id]).await?.iter().any(|logged| logged.body() != event.body) {
                return Err(Code::NameTaken.in_field("reference", "it names a deposit with other figures"));
            }
            let ever = span(Environment::Production, None, None)?;
            let totals = tx.totals(ever, &[Dimension::Store], &[StoreReceivable], None).await?;
            let receivable = totals.iter().filter(|total| total.keys[0] == store).map(|total| Sum {
                currency: total.unit.to_string(),
                amount: money::format(total.get(StoreReceivable), &total.unit),
            });
            Ok(Deposited { id, was_recorded, receivable: receivable.collect() })
        })
        .await
    }
}
