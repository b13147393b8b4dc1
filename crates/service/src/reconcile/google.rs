//! Matches Google's earnings with the books, order by order. Both come sorted, so neither needs an index.

use std::collections::{BTreeSet, HashMap};
use std::pin::pin;

use chrono::{Days, NaiveDate};
use futures_util::{StreamExt, TryStreamExt, stream};
use tillbook_google::report::{Earnings, Group, Movement, start_of};
use tillbook_ledger::time::{DAY_MS, last_of_month};
use tillbook_ledger::{Store, Text, Time};
use tillbook_postgres::receivables::Expected;

use super::findings::{Cause, Findings, Subject, estimate};
use crate::{Code, Result, Service};

/// A few minutes of Google's quota.
pub const MAX_LOOKUPS: usize = 5000;
const ORDERS_PER_QUERY: usize = 5000;
/// A refund this close to the month may be the one reported. An order can have several, so an older one is not.
const REFUND_LAG_MS: i64 = 7 * DAY_MS;

/// Orders to ask Google about, as (package, order).
#[derive(Default)]
pub struct Lookups {
    pub differing: BTreeSet<(Text, Text)>,
    /// Those with a sale or refund that the books lack.
    pub missing: BTreeSet<(Text, Text)>,
}

fn note(orders: &mut BTreeSet<(Text, Text)>, package: &Text, order: &str) {
    if orders.len() < MAX_LOOKUPS && !package.is_empty() && !order.is_empty() {
        orders.insert((package.clone(), order.into()));
    }
}

/// What the books have for a movement of the report.
#[derive(Clone, Copy, Debug)]
enum Booked {
    InMonth(i128),
    InAnotherMonth(i128),
    BeforeOpening,
    Nothing,
}

/// Splits the report's figure less the books' into causes.
fn judge(movement: &Movement, booked: Booked, currency: &str) -> [(Cause, i128); 2] {
    let (reported, none) = (i128::from(movement.proceeds), (Cause::Rounding, 0));
    // The charge and the fee are each rounded.
    let rest = |books: i128| match estimate(reported - books, 2, currency) {
        Cause::Estimate if movement.is_refund && reported < books => (Cause::MissingFromBooks, reported - books),
        Cause::Estimate if movement.is_refund => (Cause::MissingFromReport, reported - books),
        cause => (cause, reported - books),
    };
    match booked {
        Booked::BeforeOpening => [(Cause::BeforeOpening, reported), none],
        Booked::InMonth(books) if !movement.has_charge => {
            [(Cause::Adjustment, reported), (Cause::MissingFromReport, -books)]
        }
        _ if !movement.has_charge => [(Cause::Adjustment, reported), none],
        Booked::InMonth(books) => [rest(books), none],
        Booked::InAnotherMonth(books) => [(Cause::Timing, books), rest(books)],
        Booked::Nothing => [(Cause::MissingFromBooks, reported), none],
    }
}

fn subject(group: &Group) -> Subject {
    Subject { product: group.product.clone(), country: group.country.clone(), app: group.package.clone() }
}

fn of_month(earnings: &Earnings, month: NaiveDate) -> &[Movement] {
    let all = &earnings.movements;
    &all[all.partition_point(|it| it.month < month)..all.partition_point(|it| it.month <= month)]
}

struct Matching<'a> {
    earnings: &'a Earnings,
    findings: Findings,
    lookups: &'a mut Lookups,
}

impl Matching<'_> {
    fn look_up(&mut self, package: &Text, order: &str) {
        note(&mut self.lookups.differing, package, order);
    }

    fn reported(&mut self, movement: &Movement, booked: Booked) {
        let group = &self.earnings.groups[movement.group as usize];
        let subject = subject(group);
        for (cause, amount) in judge(movement, booked, &group.currency) {
            self.findings.add(cause, &subject, &movement.order, &group.currency, amount);
            if amount != 0 && matches!(cause, Cause::MissingFromBooks | Cause::MissingFromReport | Cause::Estimate) {
                self.look_up(&group.package, &movement.order);
            }
            if amount != 0 && cause == Cause::MissingFromBooks {
                note(&mut self.lookups.missing, &group.package, &movement.order);
            }
        }
        if !matches!(booked, Booked::BeforeOpening) {
            let (proceeds, paid) =
                ((&group.currency, movement.proceeds.into()), (&group.paid_in, movement.paid.into()));
            self.findings.convert(&subject, proceeds, paid);
        }
    }

    fn unreported(&mut self, Expected { order, is_refund, app, product, country, currency, proceeds, .. }: Expected) {
        let is_elsewhere = self.earnings.months.keys().filter(|month| **month != self.findings.first).any(|month| {
            let movements = of_month(self.earnings, *month);
            let found = movements.binary_search_by(|it| (&*it.order, it.is_refund).cmp(&(&order, is_refund)));
            found.is_ok_and(|index| movements[index].has_charge)
        });
        if !is_elsewhere {
            self.look_up(&app, &order);
        }
        let cause = if is_elsewhere { Cause::Timing } else { Cause::MissingFromReport };
        self.findings.add(cause, &Subject { product, country, app }, &order, &currency, -proceeds);
    }
}

impl Service {
    /// Books what Google knows of the orders that the books lack. If that came after their true-up, they
    /// would count twice.
    pub(super) async fn fetch_missing_orders(&self, earnings: &Earnings, opens_at: Time) -> Result<()> {
        let mut lookups = Lookups::default();
        for month in earnings.months.keys().filter(|_| self.stores.google.is_some()) {
            self.match_orders(earnings, *month, opens_at, &mut lookups).await?;
        }
        if lookups.missing.len() == MAX_LOOKUPS {
            let cause = format!(
                "the books lack {MAX_LOOKUPS} or more orders; reconcile without posting until they have been looked up"
            );
            return Err(Code::Backlog.because(cause));
        }
        let fetch = async |(package, order)| {
            self.find_order(package, order).await?.map_err(|cause| Code::StoreUnavailable.because(cause))
        };
        stream::iter(lookups.missing).map(Ok).try_for_each_concurrent(16, fetch).await?;
        self.catch_up().await
    }

    pub(super) async fn match_orders(
        &self,
        earnings: &Earnings,
        month: NaiveDate,
        opens_at: Time,
        lookups: &mut Lookups,
    ) -> Result<Findings> {
        let (from, until) = (start_of(month), start_of(last_of_month(month) + Days::new(1)));
        let mut findings = Findings::new(Store::Google, month, last_of_month(month));
        findings.rows = earnings.months[&month];
        let group = |movement: &Movement| &earnings.groups[movement.group as usize];
        let is_ours = |group: &Group| group.package.is_empty() || self.settings.google.app(&group.package).is_some();
        earnings.groups.iter().for_each(|group| findings.cover(&subject(group)));
        for movement in of_month(earnings, month).iter().filter(|it| !is_ours(group(it))) {
            let group = group(movement);
            findings.add(Cause::OtherApp, &subject(group), &movement.order, &group.currency, movement.proceeds.into());
        }

        let mut matching = Matching { earnings, findings, lookups };
        let mut ours = of_month(earnings, month).iter().filter(|it| is_ours(group(it))).peekable();
        let (connection, mut unmatched) = (self.database.scan().await?, Vec::new());
        let mut books = pin!(connection.expected_orders(from, until).await?);
        while let Some(expected) = books.try_next().await? {
            let key = (&*expected.order, expected.is_refund);
            let is_match = |it: &Movement| (&*it.order, it.is_refund) == key && group(it).currency == expected.currency;
            unmatched
                .extend(std::iter::from_fn(|| ours.next_if(|it| (&*it.order, it.is_refund) <= key && !is_match(it))));
            match ours.next_if(|it| is_match(it)) {
                Some(movement) => matching.reported(movement, Booked::InMonth(expected.proceeds)),
                None => matching.unreported(expected),
            }
        }
        unmatched.extend(ours);

        let connection = self.database.connect().await?;
        for movements in unmatched.chunks(ORDERS_PER_QUERY) {
            let orders = Vec::from_iter(movements.iter().map(|it| &*it.order));
            let known = connection.known_orders(&orders, from.plus(-REFUND_LAG_MS), until.plus(REFUND_LAG_MS)).await?;
            let known: HashMap<_, _> = known.into_iter().map(|(order, early, sides)| (order, (early, sides))).collect();
            for movement in movements {
                let booked = match known.get(&*movement.order).map(|it| (it.0, it.1[usize::from(movement.is_refund)])) {
                    Some((true, 0)) if !movement.is_refund => Booked::BeforeOpening,
                    Some((_, proceeds)) if proceeds != 0 => Booked::InAnotherMonth(proceeds),
                    _ if start_of(movement.day) < opens_at => Booked::BeforeOpening,
                    _ => Booked::Nothing,
                };
                // On the day of the opening, only the order itself tells which side of it it fell on.
                if (0..DAY_MS).contains(&opens_at.since(start_of(movement.day))) {
                    matching.look_up(&group(movement).package, &movement.order);
                }
                matching.reported(movement, booked);
            }
        }
        Ok(matching.findings)
    }
}
