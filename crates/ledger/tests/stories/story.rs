//! Tells a story line by line, and then checks that the order of the stores' news does not matter.

use chrono::TimeDelta;
use tillbook_ledger::catalog::Catalog;
use tillbook_ledger::claim::{self, ClaimedCharge};
use tillbook_ledger::event::{Claim, Content, Event, Given, Grant, GrantSource, Purpose};
use tillbook_ledger::fact::Fact;
use tillbook_ledger::id::GLOBAL_STREAM;
use tillbook_ledger::money::Ratio;
use tillbook_ledger::payout::{self, Payable};
use tillbook_ledger::wallet::Decided;
use tillbook_ledger::{Environment, Store, Text, Time};
use uuid::Uuid;

use crate::books::{Books, Happening};
use crate::statement::{Extras, date};
use crate::stores::Bought;

const CATALOG: &str = include_str!("catalog.toml");
/// More would have too many orders.
const MOST_NEWS: usize = 6;

/// Day 0 is 1 January 2026, when the books open. Every unit costs USD 10.00, and every period lasts 30 days.
pub fn day(number: impl Into<f64>) -> tillbook_simulator::Time {
    let opening: tillbook_simulator::Time = "2026-01-01T00:00:00Z".parse().unwrap();
    opening + TimeDelta::seconds((number.into() * 86_400.0) as i64)
}

pub struct Story {
    pub store: Store,
    pub now: tillbook_simulator::Time,
    pub extras: Extras,
    books: Books,
    happenings: Vec<Happening>,
    /// What was told, each with the balances that it left.
    lines: Vec<(String, String)>,
    last_spend: Vec<Decided>,
}

impl Story {
    pub fn new(store: Store) -> Self {
        let (books, happenings, lines, last_spend) = Default::default();
        let mut story = Self { store, now: day(0), extras: Extras::default(), books, happenings, lines, last_spend };
        story.record(GLOBAL_STREAM, Event::CatalogApplied(Catalog::parse(CATALOG).unwrap()));
        story
    }

    pub fn on(&mut self, number: impl Into<f64>) -> &mut Self {
        self.now = day(number);
        self
    }

    fn time(&self) -> Time {
        self.now.into()
    }

    fn happen(&mut self, stream: Uuid, content: Content) {
        let happening = Happening { stream, at: self.time(), content };
        self.happenings.push(happening.clone());
        self.books.take(happening);
    }

    pub fn hear(&mut self, stream: Uuid, facts: Vec<Fact>) {
        self.happen(stream, Content::Facts(facts));
    }

    fn record(&mut self, stream: Uuid, event: Event) {
        self.happen(stream, Content::Own(event.into()));
    }

    fn carry_out(&mut self, decided: &[Decided]) {
        decided.iter().for_each(|it| self.record(it.stream, it.event.clone()));
    }

    fn new_id(&self) -> Uuid {
        Uuid::from_u128(self.happenings.len() as u128)
    }

    pub fn say(&mut self, words: impl std::fmt::Display) {
        self.lines.push((format!("{:<11}{words}", date(self.time())), self.books.balances(self.time()).join(", ")));
    }

    /// Tells how access stands at this moment, and when the store will be asked about a renewal.
    pub fn look_at_access(&mut self) {
        let reread_at = self.books.streams.values().filter_map(|stream| stream.reread_at()).min();
        let reread = reread_at.map(|at| format!("; the store is to be asked on {}", date(at))).unwrap_or_default();
        self.say(format!("({}{reread})", self.books.access(self.time()).join(", ")));
    }

    pub fn command(&mut self, words: &str, bought: &Bought, event: Event) {
        self.record(bought.stream(), event);
        self.say(words);
    }

    /// Applies the first catalog with `old` replaced by `new`.
    pub fn revise(&mut self, words: &str, old: &str, new: &str) {
        assert!(CATALOG.contains(old), "the catalog lacks {old}");
        self.record(GLOBAL_STREAM, Event::CatalogApplied(Catalog::parse(&CATALOG.replace(old, new)).unwrap()));
        self.say(format!("the catalog {words}"));
    }

    pub fn close_january(&mut self) {
        self.record(GLOBAL_STREAM, Event::MonthsClosed { through: day(30).date_naive() });
        self.extras.booking_days = true;
        self.say("January is closed");
    }

    pub fn promote(&mut self, customer: &str, coins: i64, expires_on: Option<i32>) {
        let grant = Grant {
            environment: Environment::Production,
            customer: customer.into(),
            source: GrantSource::Promotion,
            given: Given::Coins { wallet: "coins".into(), coins, promotional: true },
            expires_at: expires_on.map(|number| day(number).into()),
            reason: Text::default(),
        };
        self.record(self.new_id(), Event::Granted(grant));
        let expiry = expires_on.map(|number| format!(" until day {number}")).unwrap_or_default();
        self.say(format!("{customer} is granted {coins} promotional coins{expiry}"));
    }

    fn draw(&mut self, words: String, customer: &str, coins: i64, purpose: &Purpose) {
        match self.books.wallet(customer, self.time()).spend(self.new_id(), coins, purpose) {
            Ok(decided) => {
                self.carry_out(&decided);
                self.last_spend = decided;
                self.say(words);
            }
            Err(refusal) => self.say(format!("{words}, which is refused: {refusal}")),
        }
    }

    pub fn spend(&mut self, customer: &str, coins: i64) {
        self.draw(format!("{customer} spends {coins}"), customer, coins, &Purpose::Spend);
    }

    pub fn give(&mut self, customer: &str, coins: i64, creator: &str) {
        let gift = self.books.history.newest().unwrap().gift(&"coins".into(), creator.into(), self.time()).unwrap();
        self.draw(format!("{customer} gives {coins} to {creator}"), customer, coins, &Purpose::Gift(gift));
    }

    pub fn reverse_last_spend(&mut self) {
        for Decided { stream, event, .. } in std::mem::take(&mut self.last_spend) {
            if let Event::Drawn(draws) = event
                && draws.purpose != Purpose::Settlement
            {
                self.record(stream, Event::Returned(draws));
            }
        }
        self.say("that is reversed");
    }

    pub fn expire_coins(&mut self, customer: &str) {
        let decided = self.books.wallet(customer, self.time()).lapse(self.new_id());
        self.carry_out(&decided);
        self.say(format!("the coins of {customer} whose time is up expire"));
    }

    pub fn pay_out(&mut self) {
        let earnings = self.books.earnings(self.time()).into_iter();
        let payables =
            earnings.map(|((creator, currency), [_, payable])| Payable { creator, currency, amount: payable.into() });
        let run = self.new_id();
        let payouts =
            payout::decide(run, payables.collect(), &self.books.history.newest().unwrap().catalog.payouts, &[]);
        self.record(run, Event::PayoutsRun { run, through: self.time(), payouts });
        self.say("creators are paid");
    }

    fn present(&mut self, words: String, bought: &Bought, mut claim: Claim) {
        let stream = bought.stream();
        let latest = |books: &Books| {
            let charges = books.charges.iter().filter(|((its, _), _)| *its == stream).map(|(_, charge)| charge);
            charges.max_by_key(|charge| charge.purchased_at).cloned()
        };
        let claimant = [claim.customer.clone()];
        claim.charges.extend(latest(&self.books).map(|charge| charge.key));
        self.record(stream, Event::Claimed(claim));
        let charge = latest(&self.books);
        let claimed = charge.iter().map(|charge| ClaimedCharge {
            holder: charge.holder.as_ref(),
            has_creator: charge.creator.is_some(),
            entitlements: self.books.history.entitlements(self.store, &charge.listing),
            waits: &charge.waits,
            is_refunded_in_full: charge.refunded == Ratio::ONE,
            is_before_opening: charge.before_opening,
        });
        let outcome = claim::outcome(&Vec::from_iter(claimed), &claimant);
        self.say(format!("{words}: {outcome}"));
    }

    pub fn claim(&mut self, customer: &str, bought: &Bought, creator: Option<&str>) {
        let words = format!("{customer} claims it{}", creator.map(|name| format!(" for {name}")).unwrap_or_default());
        let creator = creator.map(Text::from);
        self.present(words, bought, Claim { customer: customer.into(), charges: Vec::new(), creator, transfer: false });
    }

    pub fn transfer(&mut self, customer: &str, bought: &Bought) {
        let claim = Claim { customer: customer.into(), charges: Vec::new(), creator: None, transfer: true };
        self.present(format!("{customer} takes it over"), bought, claim);
    }

    /// Folds the stores' news in this order, each twice. A command comes as soon as all that it followed has.
    fn retold(&self, order: &[usize]) -> Books {
        let mut books = Books::default();
        let mut is_done = vec![false; self.happenings.len()];
        let mut order = order.iter();
        while let Some(first) = is_done.iter().position(|is_done| !is_done) {
            let is_command = matches!(self.happenings[first].content, Content::Own(_));
            let next = if is_command { first } else { *order.next().unwrap() };
            is_done[next] = true;
            for _ in 0..if is_command { 1 } else { 2 } {
                books.take(self.happenings[next].clone());
            }
        }
        books
    }

    pub fn finish(self) -> String {
        let is_news = |index: &usize| matches!(self.happenings[*index].content, Content::Facts(_));
        let news = Vec::from_iter((0..self.happenings.len()).filter(is_news));
        let extras = Extras { booking_days: false, ..self.extras };
        let expected = self.books.statement(self.time(), extras);
        // A transfer leaves the coins that have been granted, so it matters what it has seen.
        let is_transfer = |it: &Happening| matches!(&it.content, Content::Own(event) if matches!(&**event, Event::Claimed(claim) if claim.transfer));
        let transfer = self.happenings.iter().position(is_transfer).unwrap_or(0);
        for order in orders(&news).into_iter().filter(|order| order.is_sorted_by_key(|index| *index > transfer)) {
            let statement = self.retold(&order).statement(self.time(), extras);
            assert!(statement == expected, "in the order {order:?}:\n{statement}\nAs told:\n{expected}");
        }

        let width = self.lines.iter().filter(|(_, left)| !left.is_empty()).map(|(words, _)| words.len()).max();
        let mut text = format!("# {}\n", self.store);
        for (words, left) in &self.lines {
            text += format!("{words:<width$}   {left}", width = width.unwrap_or(0)).trim_end();
            text += "\n";
        }
        text + &self.books.statement(self.time(), self.extras)
    }
}

fn orders(news: &[usize]) -> Vec<Vec<usize>> {
    assert!(news.len() <= MOST_NEWS, "the story is too long to tell in every order");
    if news.is_empty() {
        return vec![Vec::new()];
    }
    let mut all = Vec::new();
    for (index, first) in news.iter().enumerate() {
        let rest = [&news[..index], &news[index + 1..]].concat();
        all.extend(orders(&rest).into_iter().map(|order| [&[*first], &order[..]].concat()));
    }
    all
}
