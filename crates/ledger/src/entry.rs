//! The double-entry journal: accounts, and entries that can only be built balanced.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{Environment, Store, Text, Time, named_enum};

named_enum! {
    /// The chart of accounts, in the order of the journal table's columns.
    #[derive(EnumCount, VariantArray)]
    pub enum Account {
        StoreReceivable, Tax, Commission, Sales, Refunds, TrueUps, DeferredRevenue, RevenueDeferrals,
        CreatorPayables, CreatorCosts, Bank, WithholdingTax, ExchangeDifferences, OpeningBalances,
        Wallets, CustomerDebt, CoinsIssued, CoinsSpent, CoinsExpired, CoinsClawedBack,
    }
}

impl Account {
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The part of the financial statements that the account belongs to.
    pub fn class(self) -> &'static str {
        use Account::*;
        match self {
            StoreReceivable | Bank | CustomerDebt => "assets",
            DeferredRevenue | CreatorPayables | Wallets => "liabilities",
            Sales | Refunds | Tax | TrueUps | RevenueDeferrals => "revenues",
            Commission | CreatorCosts | WithholdingTax | ExchangeDifferences => "expenses",
            OpeningBalances | CoinsIssued | CoinsSpent | CoinsExpired | CoinsClawedBack => "equity",
        }
    }
}

named_enum! {
    /// Why an entry was made.
    pub enum EntryKind {
        Sale, Grant, Promotion, Adjustment, Opening, Settlement, Spend, Gift, Earning, Release, Refund, Upgrade,
        RefundReversal, SpendReversal, Clawback, Expiry, Payout, PayoutFailure, TrueUp, Deposit,
    }
}

/// What an entry adds to each account: debits positive, credits negative, summing to zero.
/// A sum that overflows panics in any build, which sets its stream aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "BTreeMap<Account, i64>", try_from = "BTreeMap<Account, i64>")]
pub struct Amounts([i64; Account::COUNT]);

#[derive(Debug, thiserror::Error)]
#[error("an entry does not sum to zero")]
pub struct Unbalanced;

impl Amounts {
    pub fn transfer(debit: Account, credit: Account, amount: i64) -> Self {
        Self::default().and(debit, credit, amount)
    }

    pub fn and(mut self, debit: Account, credit: Account, amount: i64) -> Self {
        self.0[debit as usize] = self.get(debit).strict_add(amount);
        self.0[credit as usize] = self.get(credit).strict_sub(amount);
        self
    }

    pub fn get(&self, account: Account) -> i64 {
        self.0[account as usize]
    }

    pub fn is_zero(&self) -> bool {
        self.0 == [0; Account::COUNT]
    }

    pub fn postings(&self) -> impl Iterator<Item = (Account, i64)> + '_ {
        Account::ALL.iter().copied().zip(self.0).filter(|(_, amount)| *amount != 0)
    }

    pub fn negated(self) -> Self {
        Self(self.0.map(i64::strict_neg))
    }

    pub fn checked_add(mut self, other: &Self) -> Option<Self> {
        for (sum, amount) in self.0.iter_mut().zip(other.0) {
            *sum = sum.checked_add(amount)?;
        }
        Some(self)
    }

    pub fn plus(self, other: &Self) -> Self {
        self.checked_add(other).expect("an entry fits 64 bits")
    }

    pub fn minus(self, other: &Self) -> Self {
        self.plus(&other.negated())
    }
}

impl From<Amounts> for BTreeMap<Account, i64> {
    fn from(amounts: Amounts) -> Self {
        amounts.postings().collect()
    }
}

impl TryFrom<BTreeMap<Account, i64>> for Amounts {
    type Error = Unbalanced;

    fn try_from(postings: BTreeMap<Account, i64>) -> Result<Self, Unbalanced> {
        let amounts = Self(std::array::from_fn(|index| postings.get(&Account::ALL[index]).copied().unwrap_or(0)));
        if amounts.0.iter().copied().map(i128::from).sum::<i128>() == 0 { Ok(amounts) } else { Err(Unbalanced) }
    }
}

/// Everything about an entry except its amounts. Two entries with one label can be netted.
/// Text that does not apply is empty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Label {
    pub effective_at: Time,
    pub kind: EntryKind,
    pub environment: Environment,
    /// A currency or a wallet.
    pub unit: Text,
    pub store: Option<Store>,
    pub app: Text,
    pub product: Text,
    pub country: Text,
    /// The store's transaction or order id, or what names a true-up or a deposit.
    pub reference: Text,
    /// Whose coins moved.
    pub customer: Text,
    pub creator: Text,
    /// When the creator's part of the entry stops being held.
    pub payable_at: Option<Time>,
    /// The spend or payout behind the entry.
    pub cause: Option<Uuid>,
    pub estimated: bool,
}

impl Label {
    pub fn new(kind: EntryKind, effective_at: Time, environment: Environment, unit: Text) -> Self {
        let none = Text::default;
        Self {
            effective_at,
            kind,
            environment,
            unit,
            store: None,
            app: none(),
            product: none(),
            country: none(),
            reference: none(),
            customer: none(),
            creator: none(),
            payable_at: None,
            cause: None,
            estimated: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub label: Label,
    pub amounts: Amounts,
}

/// An entry in its place in the journal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Booked {
    /// The number, in its stream, of the event that caused the entry.
    pub n: i32,
    pub line: i32,
    pub recorded_at: Time,
    /// The day the entry took effect or, for news about a closed month, the first open day.
    pub booked_on: NaiveDate,
    pub entry: Entry,
}

/// Entries that are being collected.
#[derive(Clone, Debug, Default)]
pub struct Draft(Vec<Entry>);

impl Draft {
    pub fn post(&mut self, label: Label, amounts: Amounts) {
        if !amounts.is_zero() {
            self.0.push(Entry { label, amounts });
        }
    }

    pub fn add(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.0.extend(entries);
    }

    pub fn subtract(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.add(entries.into_iter().map(|entry| Entry { amounts: entry.amounts.negated(), ..entry }));
    }

    /// One entry for each label, in the order they took effect, less those that cancel out.
    pub fn netted(mut self) -> Vec<Entry> {
        self.0.sort_by(|a, b| a.label.cmp(&b.label));
        self.0.dedup_by(|next, kept| {
            let same = next.label == kept.label;
            if same {
                kept.amounts = kept.amounts.plus(&next.amounts);
            }
            same
        });
        self.0.retain(|entry| !entry.amounts.is_zero());
        self.0
    }
}

impl IntoIterator for Draft {
    type Item = Entry;
    type IntoIter = std::vec::IntoIter<Entry>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
