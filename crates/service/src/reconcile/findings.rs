//! What comparing one period found: differences with their causes, and the true-up that they call for.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use tillbook_ledger::entry::{Account, Amounts, Draft, Entry, EntryKind, Label};
use tillbook_ledger::{Environment, Store, Text, Time, money, named_enum};
use utoipa::ToSchema;

use crate::{Code, Result};

/// How many differences of one cause are listed for a period. All are counted.
pub const MAX_LISTED: u64 = 200;

named_enum! {
    pub enum Cause {
        MissingFromBooks, MissingFromReport, Estimate, Adjustment, Timing, OtherApp, BeforeOpening, OutdatedTrueUp,
        Unexplained, Rounding, OtherRegion, PaidApp,
    }
}

impl Cause {
    /// Rounding and regions whose files were not given are only summed.
    pub fn is_difference(self) -> bool {
        !matches!(self, Self::Rounding | Self::OtherRegion)
    }

    /// Whether the books take the report's word. Apple's reports cannot tell a sale that is late from one that
    /// is lost, so each period is trued up to its own report, and a late sale's two true-ups cancel. A Google
    /// order is recognised whenever it comes, so it stays receivable until then.
    pub fn is_trued_up(self, store: Store) -> bool {
        match self {
            Self::MissingFromBooks | Self::Estimate | Self::Adjustment | Self::Rounding | Self::OutdatedTrueUp => true,
            Self::PaidApp => true,
            Self::MissingFromReport | Self::Timing => store == Store::Apple,
            Self::OtherApp | Self::BeforeOpening | Self::Unexplained | Self::OtherRegion => false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Subject {
    pub product: Text,
    pub country: Text,
    pub app: Text,
}

#[derive(Debug)]
pub struct Difference {
    pub cause: Cause,
    pub subject: Subject,
    pub order: Text,
    pub currency: Text,
    /// The report less the books.
    pub amount: i128,
}

#[derive(Debug)]
pub struct Findings {
    pub store: Store,
    pub first: NaiveDate,
    pub last: NaiveDate,
    pub listed: Vec<Difference>,
    /// How many differences, and their sum.
    pub totals: BTreeMap<(Cause, Text), (u64, i128)>,
    counts: BTreeMap<Cause, u64>,
    /// What the receivable should have been moved by, against each account.
    target: BTreeMap<(Subject, Text, Account), i128>,
}

/// A part of the true-up that a period calls for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrueUp {
    pub subject: Subject,
    pub currency: Text,
    pub against: Account,
    pub amount: i128,
}

impl Findings {
    pub fn new(store: Store, first: NaiveDate, last: NaiveDate) -> Self {
        Self {
            store,
            first,
            last,
            listed: Vec::new(),
            totals: BTreeMap::new(),
            counts: BTreeMap::new(),
            target: BTreeMap::new(),
        }
    }

    pub fn period(&self) -> String {
        format!("{}/{}", self.first, self.last)
    }

    pub fn target(&self) -> Vec<TrueUp> {
        let parts = self.target.clone().into_iter().filter(|(_, amount)| *amount != 0);
        parts.map(|((subject, currency, against), amount)| TrueUp { subject, currency, against, amount }).collect()
    }

    pub fn add_to_target(&mut self, TrueUp { subject, currency, against, amount }: TrueUp) {
        *self.target.entry((subject, currency, against)).or_default() += amount;
    }

    pub fn add(&mut self, cause: Cause, subject: &Subject, order: &str, currency: &Text, amount: i128) {
        if amount != 0 && cause.is_trued_up(self.store) {
            self.add_to_target(TrueUp {
                subject: subject.clone(),
                currency: currency.clone(),
                against: Account::TrueUps,
                amount,
            });
        }
        self.list(cause, subject, order, currency, amount);
    }

    fn list(&mut self, cause: Cause, subject: &Subject, order: &str, currency: &Text, amount: i128) {
        if amount == 0 {
            return;
        }
        let (total, count) =
            (self.totals.entry((cause, currency.clone())).or_default(), self.counts.entry(cause).or_default());
        (*total, *count) = ((total.0 + 1, total.1 + amount), *count + 1);
        if cause.is_difference() && *count <= MAX_LISTED {
            let (subject, currency) = (subject.clone(), currency.clone());
            self.listed.push(Difference { cause, subject, order: order.into(), currency, amount });
        }
    }

    /// The store owes `paid` in its own currency for `proceeds` in the customer's.
    pub fn convert(&mut self, subject: &Subject, proceeds: (&Text, i128), paid: (&Text, i128)) {
        if proceeds != paid {
            for (currency, amount) in [(proceeds.0, -proceeds.1), paid] {
                let against = Account::ExchangeDifferences;
                self.add_to_target(TrueUp { subject: subject.clone(), currency: currency.clone(), against, amount });
            }
        }
    }

    /// The true-up that is called for, less what has been posted. Posting it leaves nothing to post.
    pub fn outstanding(&self, posted: &[Entry]) -> Result<Vec<Entry>> {
        let (mut draft, reference) = (Draft::default(), Text::from(self.period()));
        for ((Subject { product, country, app }, currency, account), amount) in self.target.clone() {
            let amount = i64::try_from(amount).ok().filter(|amount| amount.abs() <= money::MAX_MICROS / 2);
            let amount = amount.ok_or_else(|| Code::TooLarge.because("a true-up is too large for the books"))?;
            let label = Label::new(EntryKind::TrueUp, Time::end_of(self.last), Environment::Production, currency);
            let label = Label { store: Some(self.store), app, product, country, reference: reference.clone(), ..label };
            draft.post(label, Amounts::transfer(Account::StoreReceivable, account, amount));
        }
        draft.subtract(posted.iter().cloned());
        Ok(draft.netted())
    }

    /// Names the true-ups that news has overtaken, such as one for a purchase that has since reached the books.
    pub fn note_outdated(&mut self, posted: &[Entry], outstanding: &[Entry]) {
        let posted: BTreeSet<_> = posted.iter().map(place).collect();
        for Entry { label, amounts } in outstanding.iter().filter(|entry| posted.contains(&place(entry))) {
            let subject =
                Subject { product: label.product.clone(), country: label.country.clone(), app: label.app.clone() };
            self.list(Cause::OutdatedTrueUp, &subject, "", &label.unit, amounts.get(Account::StoreReceivable).into());
        }
    }
}

fn place(entry: &Entry) -> (Text, Text) {
    (entry.label.product.clone(), entry.label.country.clone())
}

/// An estimate that is off by at most a smallest coin for each unit has only been rounded.
pub fn estimate(amount: i128, units: i128, currency: &str) -> Cause {
    let tolerance = units.abs().max(1) * i128::from(money::minor_unit(currency));
    if amount.abs() <= tolerance { Cause::Rounding } else { Cause::Estimate }
}
