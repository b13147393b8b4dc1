//! Reads the journal: its entries, and their totals.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use chrono::NaiveDate;
use futures_util::{Stream, StreamExt};
use serde::{Deserialize, Serialize};
use tillbook_ledger::entry::{Account, Booked, Entry, Label};
use tillbook_ledger::{Environment, Text, Time};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::{Columns, column, strs};
use crate::connection::Params;
use crate::rollups::per_account;
use crate::{Connection, Error, Result};

static ENTRY: LazyLock<String> = LazyLock::new(|| {
    let accounts = per_account(str::to_owned, ", ");
    format!(
        "stream, n, line, recorded_at, effective_at, booked_on, kind, environment, unit, store, app, product, country,
        reference, customer, creator, payable_at, cause, estimated, {accounts}"
    )
});
const FIRST_ACCOUNT: usize = 19;

/// An entry, with the stream of the event that caused it.
#[derive(Clone, Debug)]
pub struct Line {
    pub stream: Uuid,
    pub booked: Booked,
}

/// Where a page of entries ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Place(Time, NaiveDate, Uuid, i32, i32);

impl Line {
    pub fn place(&self) -> Place {
        Place(self.booked.recorded_at, self.booked.booked_on, self.stream, self.booked.n, self.booked.line)
    }

    pub(crate) fn read(row: &Row) -> Result<Self> {
        let label = Label {
            store: row.maybe_named(9)?,
            app: row.text(10),
            product: row.text(11),
            country: row.text(12),
            reference: row.text(13),
            customer: row.text(14),
            creator: row.text(15),
            payable_at: row.maybe_time(16),
            cause: row.get(17),
            estimated: row.get(18),
            ..Label::new(row.named(6)?, row.time(4), row.named(7)?, row.text(8))
        };
        let posting = |(account, index): (&Account, usize)| Some((*account, row.get::<_, Option<i64>>(index)?));
        let postings: BTreeMap<Account, i64> = Account::ALL.iter().zip(FIRST_ACCOUNT..).filter_map(posting).collect();
        let entry = Entry { label, amounts: postings.try_into().map_err(|error| Error::Damaged(format!("{error}")))? };
        let booked = Booked { n: row.get(1), line: row.get(2), recorded_at: row.time(3), booked_on: row.get(5), entry };
        Ok(Self { stream: row.get(0), booked })
    }
}

/// Days of one environment's books, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub environment: Environment,
    pub from: NaiveDate,
    pub to: NaiveDate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Dimension {
    Day,
    Month,
    Kind,
    Store,
    App,
    Product,
    Country,
}

/// The sums of the entries that share a unit and the asked dimensions.
#[derive(Clone, Debug)]
pub struct Total {
    /// One for each dimension. A day is `YYYY-MM-DD` and a month `YYYY-MM`.
    pub keys: Vec<Text>,
    pub unit: Text,
    pub sums: Vec<i128>,
}

impl Total {
    pub fn get(&self, account: Account) -> i128 {
        self.sums[account as usize]
    }
}

fn lines(rows: Vec<Row>) -> Result<Vec<Line>> {
    rows.iter().map(Line::read).collect()
}

fn newest_first_from(after: Option<Place>) -> Place {
    after.unwrap_or(Place(Time::NEVER, NaiveDate::MIN, Uuid::max(), i32::MAX, i32::MAX))
}

impl Connection {
    /// The entries of a stream's events from number `from_n`.
    pub async fn entries_of(&self, stream: Uuid, from_n: i32) -> Result<Vec<Line>> {
        let sql = format!("SELECT {} FROM entries WHERE stream = $1 AND n >= $2 ORDER BY n, line", *ENTRY);
        lines(self.query(&sql, &[&stream, &from_n]).await?)
    }

    /// The entries booked in `span` after `after`, by day, without holding them in memory.
    pub async fn journal(
        &self,
        span: Span,
        after: Option<Place>,
        limit: Option<i64>,
    ) -> Result<impl Stream<Item = Result<Line>> + use<>> {
        let Place(_, day, stream, n, line) = after.unwrap_or(Place(Time::EPOCH, span.from, Uuid::nil(), 0, 0));
        let sql = format!(
            "SELECT {} FROM entries WHERE environment = $1 AND (booked_on, stream) >= ($2, $3) AND booked_on BETWEEN $6 AND $7
                AND (booked_on, stream, n, line) > ($2, $3, $4, $5)
            ORDER BY booked_on, stream, n, line LIMIT $8",
            *ENTRY
        );
        let params: Params = &[&span.environment.name(), &day, &stream, &n, &line, &span.from, &span.to, &limit];
        let rows = self.client().query_raw(&sql, params.iter().copied()).await?;
        Ok(rows.map(|row| Line::read(&row?)))
    }

    /// The changes to these customers' coins, newest first, each with its wallet's balance after it.
    pub async fn coin_history(
        &self,
        environment: Environment,
        ids: &[Text],
        after: Option<Place>,
        limit: i64,
    ) -> Result<Vec<(Line, i128)>> {
        let Place(at, _, stream, n, line) = newest_first_from(after);
        let changes = "FROM entries WHERE customer = ANY ($2) AND environment = $1
            AND (wallets IS NOT NULL OR customer_debt IS NOT NULL OR coins_clawed_back IS NOT NULL)
            AND recorded_at <= $3 AND (recorded_at, stream, n, line) < ($3, $4, $5, $6)";
        let params: Params = &[&environment.name(), &strs(ids), &at.utc(), &stream, &n, &line, &limit];
        let sql =
            format!("SELECT {} {changes} ORDER BY recorded_at DESC, stream DESC, n DESC, line DESC LIMIT $7", *ENTRY);
        let page = lines(self.query(&sql, params).await?)?;
        let sql =
            format!("SELECT unit, -sum(coalesce(wallets, 0) + coalesce(customer_debt, 0)) {changes} GROUP BY unit");
        let mut balances: BTreeMap<Text, i128> =
            self.query(&sql, &params[..6]).await?.iter().map(|row| (row.text(0), row.total(1))).collect();
        let with_balance = |line: Line| {
            let Entry { label, amounts } = &line.booked.entry;
            let balance = balances.entry(label.unit.clone()).or_default();
            let after = *balance;
            *balance += i128::from(amounts.get(Account::Wallets) + amounts.get(Account::CustomerDebt));
            (line, after)
        };
        Ok(page.into_iter().map(with_balance).collect())
    }

    /// The changes to what a creator is owed, newest first.
    pub async fn statement(
        &self,
        environment: Environment,
        creator: &str,
        after: Option<Place>,
        limit: i64,
    ) -> Result<Vec<Line>> {
        let Place(at, _, stream, n, line) = newest_first_from(after);
        // Most creators have few entries, so with one ORDER BY the planner would sort all of a popular one's.
        let sql = format!(
            "SELECT * FROM (
                SELECT {} FROM entries WHERE creator = $2 AND payable_at IS NOT NULL AND environment = $1
                    AND recorded_at <= $3 AND (recorded_at, stream, n, line) < ($3, $4, $5, $6)
                ORDER BY recorded_at DESC FETCH FIRST ($7::bigint) ROWS WITH TIES
            ) newest ORDER BY recorded_at DESC, stream DESC, n DESC, line DESC LIMIT $7",
            *ENTRY
        );
        lines(self.query(&sql, &[&environment.name(), &creator, &at.utc(), &stream, &n, &line, &limit]).await?)
    }

    /// Sums `accounts` over `span`, in order of the dimensions and the unit. With `known_at`, which needs a frozen
    /// connection, it takes off the entries that were recorded later.
    pub async fn totals(
        &self,
        span: Span,
        by: &[Dimension],
        accounts: &[Account],
        known_at: Option<Time>,
    ) -> Result<Vec<Total>> {
        let group = |dimension: &Dimension| match dimension {
            Dimension::Day => "day, ".to_owned(),
            Dimension::Month => "date_trunc('month', day::timestamp), ".to_owned(),
            other => format!("{}, ", <&str>::from(other)),
        };
        let key = |dimension: &Dimension| match dimension {
            Dimension::Day => "to_char(day, 'YYYY-MM-DD'), ".to_owned(),
            Dimension::Month => "to_char(date_trunc('month', day::timestamp), 'YYYY-MM'), ".to_owned(),
            other => group(other),
        };
        let (keys, groups): (String, String) = (by.iter().map(key).collect(), by.iter().map(group).collect());
        let is_asked = |name: &str| accounts.iter().any(|account| account.name() == name);
        let sums =
            per_account(|name| if is_asked(name) { format!("sum({name})") } else { "NULL::numeric".into() }, ", ");
        let any = column(accounts, |account| format!("{account} IS NOT NULL")).join(" OR ");

        let (environment, known_at) = (span.environment.name(), known_at.map(Time::utc));
        let params: Params = &[&environment, &span.from, &span.to, &known_at];
        let all = ("SELECT * FROM totals UNION ALL SELECT * FROM totals_pending", &params[..3], 1);
        let later = known_at.map(|_| ("SELECT *, booked_on AS day FROM entries WHERE recorded_at > $4", params, -1));
        let mut totals: BTreeMap<(Vec<Text>, Text), Vec<i128>> = BTreeMap::new();
        for (source, params, sign) in [all].into_iter().chain(later) {
            let sql = format!(
                "SELECT {keys}unit, {sums} FROM ({source}) t WHERE environment = $1 AND day BETWEEN $2 AND $3 AND ({any})
                GROUP BY {groups}unit"
            );
            for row in self.query(&sql, params).await? {
                let group = ((0..by.len()).map(|index| row.text(index)).collect(), row.text(by.len()));
                let sums = totals.entry(group).or_insert_with(|| vec![0; Account::ALL.len()]);
                sums.iter_mut().zip(by.len() + 1..).for_each(|(sum, index)| *sum += sign * row.total(index));
            }
        }
        totals.retain(|_, sums| sums.iter().any(|sum| *sum != 0));
        Ok(totals.into_iter().map(|((keys, unit), sums)| Total { keys, unit, sums }).collect())
    }

    /// How many entries there are, and how many of them do not sum to zero.
    pub async fn count_unbalanced(&self) -> Result<(i64, i64)> {
        let sum = per_account(|account| format!("coalesce({account}, 0)"), " + ");
        let row = self.one(&format!("SELECT count(*), count(*) FILTER (WHERE {sum} <> 0) FROM entries"), &[]).await?;
        Ok((row.get(0), row.get(1)))
    }

    /// How many wallets hold other coins in their lots than the journal says.
    pub async fn count_wallets_off_the_books(&self) -> Result<i64> {
        let sql = "SELECT count(*) FROM (
            SELECT FROM (
                SELECT environment, customer, unit, coalesce(wallets, 0) + coalesce(customer_debt, 0) AS coins
                FROM entries WHERE customer IS NOT NULL
                UNION ALL SELECT environment, customer, wallet, coins FROM lots WHERE NOT lapsed
            ) sides GROUP BY environment, customer, unit HAVING sum(coins) <> 0
        ) wallets";
        Ok(self.one(sql, &[]).await?.get(0))
    }

    /// Whether any purchase has been booked in production, which fixes the opening.
    pub async fn has_booked_charges(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM totals WHERE environment = 'production' AND store <> '')
            OR EXISTS (SELECT FROM totals_pending WHERE environment = 'production' AND store <> '')";
        Ok(self.one(sql, &[]).await?.get(0))
    }
}
