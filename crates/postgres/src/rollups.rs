//! Totals by day and creators' earnings, kept off the write path.

use std::collections::HashMap;

use chrono::NaiveDate;
use tillbook_ledger::entry::{Account, Amounts, Booked, EntryKind};
use tillbook_ledger::{Environment, Store, Text};

use crate::columns::column;
use crate::rebuild::Mode;
use crate::rows::{Rows, Table};
use crate::{Connection, Result, Tx, tables};

/// The sizes of the earnings' buckets: about a minute, an hour, three days and half a year.
pub(crate) const SHIFTS: [i32; 4] = [16, 22, 28, 34];
const DIMENSIONS: &str = "environment, day, kind, unit, store, app, product, country";

static TOTALS_PENDING: Table = Table { name: "totals_pending", key: &[], values: &[] };
static EARNINGS_PENDING: Table = Table { name: "earnings_pending", key: &[], values: &[] };

/// A list with one expression for each account's column.
pub(crate) fn per_account(expression: impl Fn(&str) -> String, separator: &str) -> String {
    column(Account::ALL, |account| expression(account.name())).join(separator)
}

/// The texts are the unit, app, product and country.
type Dimensions = (Environment, NaiveDate, EntryKind, Option<Store>, [Text; 4]);

/// What a batch of entries adds to the roll-ups.
#[derive(Default)]
pub(crate) struct Deltas {
    totals: HashMap<Dimensions, Vec<Amounts>>,
    /// Creator payables, and bank for what was paid.
    earnings: HashMap<(Environment, Text, Text, i64), Vec<Amounts>>,
}

/// Starts another row rather than overflow one.
fn accumulate(sums: &mut Vec<Amounts>, amounts: &Amounts) {
    match sums.last().and_then(|sum| sum.checked_add(amounts)) {
        Some(sum) => *sums.last_mut().expect("there is a last sum") = sum,
        None => sums.push(*amounts),
    }
}

impl Deltas {
    pub fn add(&mut self, booked: &Booked) {
        let (label, amounts) = (&booked.entry.label, &booked.entry.amounts);
        let texts = [&label.unit, &label.app, &label.product, &label.country].map(Text::clone);
        accumulate(
            self.totals.entry((label.environment, booked.booked_on, label.kind, label.store, texts)).or_default(),
            amounts,
        );
        if let Some(payable_at) = label.payable_at {
            let key = (label.environment, label.creator.clone(), label.unit.clone(), payable_at.millis() >> SHIFTS[0]);
            accumulate(self.earnings.entry(key).or_default(), amounts);
        }
    }

    pub async fn write(self, connection: &Connection) -> Result<()> {
        let (mut totals, mut earnings) = (Rows::new(&TOTALS_PENDING), Rows::new(&EARNINGS_PENDING));
        for ((environment, day, kind, store, [unit, app, product, country]), sums) in &self.totals {
            for sum in sums {
                let row = totals.row().value(environment.name()).value(day).value(kind.name()).value(&**unit);
                let row = row.value(store.map_or("", Store::name)).value(&**app).value(&**product).value(&**country);
                tables::amounts(row, sum);
            }
        }
        for ((environment, creator, currency, bucket), sums) in &self.earnings {
            for sum in sums {
                let row = earnings.row().value(environment.name()).value(&**creator).value(&**currency).value(bucket);
                row.value(-sum.get(Account::CreatorPayables)).value(-sum.get(Account::Bank));
            }
        }
        futures_util::try_join!(totals.insert(connection), earnings.insert(connection)).map(drop)
    }
}

/// Adds the rows of `source` into `totals`. Null stands for zero, which keeps the rows narrow.
fn add_to_totals(source: &str) -> String {
    let sums = per_account(|account| format!("sum({account})"), ", ");
    let updates = per_account(|a| format!("{a} = coalesce(t.{a} + excluded.{a}, t.{a}, excluded.{a})"), ", ");
    format!(
        "INSERT INTO totals AS t SELECT {DIMENSIONS}, {sums} FROM {source} GROUP BY {DIMENSIONS}
        ON CONFLICT ({DIMENSIONS}) DO UPDATE SET {updates}"
    )
}

/// The rows of `source`, which are in the smallest buckets, summed into buckets of every size.
fn in_all_buckets(source: &str) -> String {
    format!(
        "SELECT environment, creator, shift, bucket >> (shift - {}) AS bucket, currency, sum(owed) AS owed, sum(paid) AS paid
        FROM {source}, unnest(ARRAY{SHIFTS:?}) shift GROUP BY 1, 2, 3, 4, 5",
        SHIFTS[0]
    )
}

const ADD_TO_EARNINGS: &str = "ON CONFLICT (environment, shift, creator, bucket, currency)
    DO UPDATE SET owed = e.owed + excluded.owed, paid = e.paid + excluded.paid";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rollup {
    Totals,
    Earnings,
    Deliveries,
}

impl Tx {
    /// Moves pending rows into their totals, unless another process is doing so.
    pub async fn roll_up(&self, rollup: Rollup) -> Result<()> {
        let sql = match rollup {
            Rollup::Totals => {
                format!("WITH moved AS (DELETE FROM totals_pending RETURNING *) {}", add_to_totals("moved"))
            }
            Rollup::Earnings => format!(
                "WITH moved AS (DELETE FROM earnings_pending RETURNING *) INSERT INTO earnings AS e {} {ADD_TO_EARNINGS}",
                in_all_buckets("moved")
            ),
            Rollup::Deliveries => "WITH moved AS (
                    DELETE FROM delivery_counts WHERE (SELECT count(*) > 1 FROM delivery_counts) RETURNING deliveries
                ) INSERT INTO delivery_counts SELECT sum(deliveries) FROM moved HAVING count(*) > 0"
                .into(),
        };
        if self.try_turn(&format!("{rollup:?}")).await? {
            self.execute(&sql, &[]).await?;
        }
        Ok(())
    }

    /// Counts the rows in which a roll-up differs from what it sums, and corrects them. Each is one statement,
    /// so it sees the journal and the roll-up at one moment even while both are being written.
    pub async fn audit(&mut self, rollup: Rollup, mode: Mode) -> Result<i64> {
        let (differences, correction) = match rollup {
            Rollup::Totals => {
                let negated = per_account(|account| format!("-{account}"), ", ");
                let (sums, any) = (per_account(|a| format!("sum({a}) AS {a}"), ", "), per_account(|a| format!("sum({a}) <> 0"), " OR "));
                let journal = format!(
                    "SELECT environment, booked_on AS day, kind, unit, coalesce(store, '') AS store, coalesce(app, '') AS app,
                    coalesce(product, '') AS product, coalesce(country, '') AS country, {sums} FROM entries GROUP BY 1, 2, 3, 4, 5, 6, 7, 8"
                );
                let differences = format!(
                    "SELECT {DIMENSIONS}, {sums} FROM (
                        {journal} UNION ALL SELECT {DIMENSIONS}, {negated} FROM totals
                        UNION ALL SELECT {DIMENSIONS}, {negated} FROM totals_pending
                    ) parts GROUP BY {DIMENSIONS} HAVING {any}"
                );
                (differences, add_to_totals("differences"))
            }
            Rollup::Earnings => {
                let smallest = format!(
                    "(SELECT environment, creator, unit AS currency, (extract(epoch FROM payable_at) * 1000)::bigint >> {} AS bucket,
                        -sum(coalesce(creator_payables, 0)) AS owed, -sum(coalesce(bank, 0)) AS paid
                    FROM entries WHERE payable_at IS NOT NULL GROUP BY 1, 2, 3, 4
                    UNION ALL SELECT environment, creator, currency, bucket, -owed, -paid FROM earnings_pending) smallest",
                    SHIFTS[0]
                );
                let differences = format!(
                    "SELECT environment, creator, shift, bucket, currency, sum(owed), sum(paid) FROM (
                        {} UNION ALL SELECT environment, creator, shift, bucket, currency, -owed, -paid FROM earnings
                    ) parts GROUP BY 1, 2, 3, 4, 5 HAVING sum(owed) <> 0 OR sum(paid) <> 0",
                    in_all_buckets(&smallest)
                );
                (differences, format!("INSERT INTO earnings AS e SELECT * FROM differences {ADD_TO_EARNINGS}"))
            }
            Rollup::Deliveries => (
                "SELECT * FROM (SELECT (SELECT count(*) FROM events WHERE format IN (1, 3))
                    - (SELECT coalesce(sum(deliveries), 0) FROM delivery_counts) AS lacking) counted WHERE lacking <> 0"
                    .into(),
                "INSERT INTO delivery_counts SELECT * FROM differences".into(),
            ),
        };
        self.take_turn(&format!("{rollup:?}")).await?;
        // Just after a rebuild there are no statistics, and the planner would sort the whole journal to group it.
        self.client().batch_execute("SET LOCAL enable_sort = off").await?;
        let correction = if mode >= Mode::Repair { format!(", corrected AS ({correction})") } else { String::new() };
        Ok(self
            .one(&format!("WITH differences AS ({differences}){correction} SELECT count(*) FROM differences"), &[])
            .await?
            .get(0))
    }
}

impl Connection {
    /// Reclaims the space of the tables that work as queues: autovacuum comes too seldom for them.
    pub async fn vacuum_queues(&self) -> Result<()> {
        let tables = "dirty, announcements, jobs, totals_pending, earnings_pending, delivery_counts";
        Ok(self.client().batch_execute(&format!("VACUUM (SKIP_LOCKED, TRUNCATE false) {tables}")).await?)
    }
}
