//! Matches Google's earnings with the books, order by order. Both come sorted, so neither needs an index.

use std::collections::{BTreeSet, HashMap};
use std::pin::pin;

use chrono::{Days, NaiveDate};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use tillbook_google::report::{Earnings, Group, Movement, start_of};
use tillbook_ledger::entry::Account;
use tillbook_ledger::time::{DAY_MS, last_of_month};
use tillbook_ledger::{Store, Text, Time};
use tillbook_postgres::Connection;
use tillbook_postgres::receivables::{Expected, KnownOrder};

use super::findings::{Cause, Findings, Subject, TrueUp, estimate};
use crate::{Code, Result, Service};

/// A few minutes of Google's quota.
pub const MAX_LOOKUPS: usize = 5000;
/// How many differing orders are logged with a month's report, which keeps its event to a few megabytes.
const MAX_AWAITED: usize = 20_000;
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

/// One month's report beside its books.
pub struct Month {
    pub findings: Findings,
    pub rows: u64,
    pub missing: Vec<Missing>,
    /// There were too many to keep in `missing`.
    pub has_more_missing: bool,
}

/// A sale or refund that is trued up because the books lack it, or have other proceeds for it. It is logged with its report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    pub order: Text,
    is_refund: bool,
    subject: Subject,
    currency: Text,
    reported: i128,
    trued_up: i128,
}

/// What the books have for a movement of the report.
#[derive(Clone, Copy, Debug)]
enum Booked {
    InMonth(i128),
    InAnotherMonth(i128),
    BeforeOpening,
    Nothing,
}

impl Booked {
    /// For a movement that the month's own entries lack. None if the books have nothing for it.
    fn elsewhere(order: Option<&KnownOrder>, is_refund: bool) -> Option<Self> {
        let order = order?;
        match if is_refund { order.refunds } else { order.sale } {
            0 if order.is_before_opening && !is_refund => Some(Self::BeforeOpening),
            0 => None,
            proceeds => Some(Self::InAnotherMonth(proceeds)),
        }
    }
}

/// When a month of the report begins, and when the next does.
fn bounds(month: NaiveDate) -> (Time, Time) {
    (start_of(month), start_of(last_of_month(month) + Days::new(1)))
}

async fn known_orders(connection: &Connection, orders: &[&str], month: NaiveDate) -> Result<HashMap<Text, KnownOrder>> {
    let (from, until) = bounds(month);
    let known = connection.known_orders(orders, from, until, REFUND_LAG_MS).await?;
    Ok(known.into_iter().map(|order| (order.order.clone(), order)).collect())
}

/// What comes off a month's true-up because the books have since got some of the orders that were `missing`.
pub async fn arrivals(connection: &Connection, month: NaiveDate, missing: &[Missing]) -> Result<Vec<TrueUp>> {
    let known = known_orders(connection, &Vec::from_iter(missing.iter().map(|it| it.order.as_str())), month).await?;
    let arrival = |missing: &Missing| {
        let lacking = match Booked::elsewhere(known.get(&missing.order), missing.is_refund)? {
            Booked::InMonth(books) | Booked::InAnotherMonth(books) => missing.reported - books,
            Booked::BeforeOpening | Booked::Nothing => 0,
        };
        // Refunds that the books have beyond the report's are another month's.
        let lacking = if missing.is_refund { lacking.min(0) } else { lacking };
        let (subject, currency) = (missing.subject.clone(), missing.currency.clone());
        Some(TrueUp { subject, currency, against: Account::TrueUps, amount: lacking - missing.trued_up })
    };
    Ok(missing.iter().filter_map(arrival).collect())
}

/// Splits the report's figure less the books' into causes.
fn judge(movement: &Movement, booked: Booked, group: &Group) -> [(Cause, i128); 2] {
    let currency = &group.currency;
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
        Booked::Nothing if group.product.is_empty() => [(Cause::PaidApp, reported), none],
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
    missing: Vec<Missing>,
    has_more_missing: bool,
    lookups: &'a mut Lookups,
}

impl Matching<'_> {
    fn look_up(&mut self, package: &Text, order: &str) {
        note(&mut self.lookups.differing, package, order);
    }

    fn note_missing(&mut self, movement: &Movement, group: &Group, trued_up: i128) {
        if self.missing.len() == MAX_AWAITED {
            self.has_more_missing = true;
        } else if !movement.order.is_empty() {
            self.missing.push(Missing {
                order: Text::from(&*movement.order),
                is_refund: movement.is_refund,
                subject: subject(group),
                currency: group.currency.clone(),
                reported: movement.proceeds.into(),
                trued_up,
            });
        }
    }

    fn reported(&mut self, movement: &Movement, booked: Booked) {
        let group = &self.earnings.groups[movement.group as usize];
        let subject = subject(group);
        for (cause, amount) in judge(movement, booked, group) {
            self.findings.add(cause, &subject, &movement.order, &group.currency, amount);
            if amount != 0 && matches!(cause, Cause::MissingFromBooks | Cause::MissingFromReport | Cause::Estimate) {
                self.look_up(&group.package, &movement.order);
            }
            if amount != 0 && matches!(cause, Cause::MissingFromBooks | Cause::Estimate) {
                self.note_missing(movement, group, amount);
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
    /// Books what Google knows of the orders that the books lack, so that they are sales and not true-ups.
    pub(super) async fn fetch_missing_orders(&self, earnings: &Earnings, opens_at: Time) -> Result<()> {
        let mut lookups = Lookups::default();
        for month in earnings.months.keys().filter(|_| self.stores.google.is_some()) {
            self.match_orders(earnings, *month, opens_at, &mut lookups).await?;
        }
        let may_have_more = lookups.missing.len() == MAX_LOOKUPS;
        let orders = Vec::from_iter(lookups.missing.iter().map(|(_, order)| order.clone()));
        let count_known = async || {
            let connection = self.database.connect().await?;
            Ok::<_, crate::Error>(
                known_orders(&connection, &Vec::from_iter(orders.iter().map(Text::as_str)), opens_at.date())
                    .await?
                    .len(),
            )
        };
        let known_before = count_known().await?;
        let fetch = async |(package, order)| {
            self.find_order(package, order).await?.map_err(|cause| Code::StoreUnavailable.because(cause))
        };
        stream::iter(lookups.missing).map(Ok).try_for_each_concurrent(16, fetch).await?;
        self.catch_up().await?;
        // Once Google knows none of them, asking again is of no use, and they are trued up.
        if may_have_more && count_known().await? > known_before {
            let cause = format!(
                "{MAX_LOOKUPS} orders that the books lacked have been looked up, and there may be more; run this again"
            );
            return Err(Code::Backlog.because(cause));
        }
        Ok(())
    }

    pub(super) async fn match_orders(
        &self,
        earnings: &Earnings,
        month: NaiveDate,
        opens_at: Time,
        lookups: &mut Lookups,
    ) -> Result<Month> {
        let (from, until) = bounds(month);
        let mut findings = Findings::new(Store::Google, month, last_of_month(month));
        let group = |movement: &Movement| &earnings.groups[movement.group as usize];
        let is_ours = |group: &Group| group.package.is_empty() || self.settings.google.app(&group.package).is_some();
        for movement in of_month(earnings, month).iter().filter(|it| !is_ours(group(it))) {
            let group = group(movement);
            findings.add(Cause::OtherApp, &subject(group), &movement.order, &group.currency, movement.proceeds.into());
        }

        let mut matching = Matching { earnings, findings, missing: Vec::new(), has_more_missing: false, lookups };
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
            let known = known_orders(&connection, &orders, month).await?;
            for movement in movements {
                let unknown = if start_of(movement.day) < opens_at { Booked::BeforeOpening } else { Booked::Nothing };
                let booked = Booked::elsewhere(known.get(&*movement.order), movement.is_refund).unwrap_or(unknown);
                // On the day of the opening, only the order itself tells which side of it it fell on.
                if (0..DAY_MS).contains(&opens_at.since(start_of(movement.day))) {
                    matching.look_up(&group(movement).package, &movement.order);
                }
                matching.reported(movement, booked);
            }
        }
        let Matching { findings, missing, has_more_missing, .. } = matching;
        Ok(Month { findings, rows: earnings.months[&month], missing, has_more_missing })
    }
}
