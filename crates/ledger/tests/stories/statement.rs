//! Writes out the books as a person would read them.

use std::collections::{BTreeMap, BTreeSet};

use tillbook_ledger::access::{self, Period};
use tillbook_ledger::entry::{Account, Amounts, Booked};
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Environment, Text, Time, money};

use crate::books::Books;
use crate::story::day;

/// Such as "day 15" or "day 29.75".
pub fn date(time: Time) -> String {
    format!("day {}", (time.since(day(0).into()) * 100 / DAY_MS) as f64 / 100.0)
}

fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines: String = lines.into_iter().map(|line| format!("  {}\n", line.trim_end())).collect();
    if lines.is_empty() { lines } else { format!("{title}\n{lines}") }
}

fn in_books(environment: Environment) -> &'static str {
    if environment == Environment::Sandbox { " in the sandbox" } else { "" }
}

/// What a statement shows besides the usual.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub deferrals: bool,
    /// These depend on when the news came, and so are not the same in every order.
    pub booking_days: bool,
}

impl Books {
    /// Corrections are netted with what they correct.
    fn journal(&self, extras: Extras) -> Vec<String> {
        let mut netted = BTreeMap::new();
        for Booked { entry, booked_on, .. } in &self.entries {
            let label = &entry.label;
            let moved_to = Some(*booked_on).filter(|day| extras.booking_days && *day != label.effective_at.date());
            let parties = [&label.product, &label.customer, &label.creator].map(Text::as_str);
            let key = (label.effective_at, label.kind, &label.unit, parties, label.environment, moved_to);
            let sum: &mut Amounts = netted.entry(key).or_default();
            *sum = sum.plus(&entry.amounts);
        }
        let mut lines = Vec::new();
        for ((at, kind, unit, parties, environment, moved_to), amounts) in netted {
            let is_shown =
                |account| extras.deferrals || !matches!(account, Account::DeferredRevenue | Account::RevenueDeferrals);
            let shown = amounts.postings().filter(|(account, _)| is_shown(*account));
            let postings =
                Vec::from_iter(shown.map(|(account, amount)| format!("{account} {}", money::format(amount, unit))));
            let about = Vec::from_iter(parties.into_iter().filter(|party| !party.is_empty())).join(", ");
            let moved = moved_to.map(|day| format!(", booked on {}", date(Time::start_of(day)))).unwrap_or_default();
            if !postings.is_empty() {
                let place = in_books(environment);
                lines.push(format!(
                    "{:<11}{kind:<16}{about:<18}{unit:<6}{}{place}{moved}",
                    date(at),
                    postings.join(", ")
                ));
            }
        }
        lines
    }

    /// Each customer's coins and each creator's earnings, in a few words.
    pub fn balances(&self, now: Time) -> Vec<String> {
        let customers = BTreeSet::from_iter(self.lots.values().filter(|lot| lot.granted != 0).map(|lot| &lot.customer));
        let coins = |customer: &Text| format!("{customer} {} coins", self.wallet(customer, now).balance());
        let mut balances = Vec::from_iter(customers.into_iter().map(coins));
        for ((creator, currency), [held, payable]) in self.earnings(now) {
            let parts = [(held, "held"), (payable, "payable")].into_iter().filter(|(amount, _)| *amount != 0);
            let parts =
                Vec::from_iter(parts.map(|(amount, state)| format!("{} {state}", money::format(amount, &currency))));
            let owed = if parts.is_empty() { "0.00".into() } else { parts.join(" and ") };
            balances.push(format!("{creator} {currency} {owed}"));
        }
        balances
    }

    /// Held and payable in production, by creator and currency.
    pub fn earnings(&self, now: Time) -> BTreeMap<(Text, Text), [i64; 2]> {
        let mut earnings = BTreeMap::<_, [i64; 2]>::new();
        for Booked { entry, .. } in
            self.entries.iter().filter(|it| it.entry.label.environment == Environment::Production)
        {
            if let Some(payable_at) = entry.label.payable_at {
                let sums = earnings.entry((entry.label.creator.clone(), entry.label.unit.clone())).or_default();
                sums[usize::from(payable_at <= now)] -= entry.amounts.get(Account::CreatorPayables);
            }
        }
        earnings
    }

    /// Each unbroken run of each entitlement.
    pub fn access(&self, now: Time) -> Vec<String> {
        let mut by_customer = BTreeMap::<_, Vec<Period>>::new();
        for charge in self.charges.values() {
            if let (Some(customer), Some((from, until))) = (&charge.customer, charge.access) {
                by_customer.entry((customer, charge.environment)).or_default().push(Period {
                    store: charge.store,
                    listing: charge.listing.clone(),
                    creator: charge.creator.clone(),
                    from,
                    until,
                    pass: charge.pass,
                    awaits_renewal: charge.awaits_renewal,
                });
            }
        }
        let mut lines = Vec::new();
        for ((customer, environment), periods) in by_customer {
            let mut runs = BTreeMap::new();
            for start in BTreeSet::from_iter(periods.iter().map(|period| period.from)) {
                let entitlements = access::entitlements(&periods, &self.history, start, now);
                for (name, entitlement) in entitlements.into_iter().filter(|(_, entitlement)| entitlement.active) {
                    runs.entry((name, entitlement.expires_at.unwrap_or(Time::NEVER))).or_insert(start);
                }
            }
            for ((name, end), start) in runs {
                let end = end.unless_never().map_or("for ever".into(), |end| format!("to {}", date(end)));
                lines.push(format!("{customer} has {name} from {} {end}{}", date(start), in_books(environment)));
            }
        }
        lines
    }

    fn attention(&self) -> BTreeSet<String> {
        let waits = self.charges.values().flat_map(|charge| charge.waits.iter().map(|wait| (&charge.listing.id, wait)));
        let mut lines = BTreeSet::from_iter(waits.map(|(product, wait)| format!("{product} waits for: {wait}")));
        if self.unreadable > 0 {
            lines.insert("a notification could not be read in full".into());
        }
        lines
    }

    pub fn statement(&self, now: Time, extras: Extras) -> String {
        let sections = [
            section("Journal", self.journal(extras)),
            section("Balances", self.balances(now)),
            section("Access", self.access(now)),
            section("Attention", self.attention()),
        ];
        sections.concat()
    }
}
