//! Decides a payout run.

use uuid::Uuid;

use crate::catalog::PayoutTerms;
use crate::event::Payout;
use crate::money::{self, MAX_MICROS};
use crate::{Text, id};

/// What one creator could be paid in one currency. It is negative after a clawback of money already paid.
#[derive(Clone, Debug)]
pub struct Payable {
    pub creator: Text,
    pub currency: Text,
    pub amount: i128,
}

pub fn decide(run: Uuid, payables: Vec<Payable>, terms: &PayoutTerms, exclude: &[Text]) -> Vec<Payout> {
    let run = run.to_string();
    let payout = |Payable { creator, currency, amount }| {
        let payable = amount.clamp(0, MAX_MICROS.into()) as i64;
        let minimum = terms.minimum.get(&currency).and_then(|minimum| money::to_micros(*minimum)).unwrap_or(0);
        let amount = payable - payable % money::minor_unit(&currency);
        let is_due = payable >= minimum && amount > 0 && !exclude.contains(&creator);
        is_due.then(|| Payout { id: id::derive(&["payout", &run, &creator, &currency]), creator, currency, amount })
    };
    payables.into_iter().filter_map(payout).collect()
}
