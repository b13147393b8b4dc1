//! Reports, exports and closing months.

use chrono::{Datelike, Days, Months, Utc};
use rust_decimal::Decimal;
use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::{Market, Time, day, new_customer};

use crate::support::{Options, Result, Till, catalog, money};

/// Midnight on a day of the month that began `months` ago.
fn date(months: u32, day: u64) -> Time {
    let first = Utc::now().date_naive().with_day(1).unwrap() - Months::new(months);
    (first + Days::new(day - 1)).and_time(chrono::NaiveTime::MIN).and_utc()
}

fn amount(row: &Value, column: &str) -> Decimal {
    row[column].as_str().unwrap().parse().unwrap()
}

async fn balance(till: &Till, account: &str, query: &str) -> Result<Decimal> {
    let rows = till.list(&format!("reports/trial-balance?{query}")).await?;
    assert_eq!(rows.iter().map(|row| amount(row, "balance")).sum::<Decimal>(), 0.into());
    Ok(rows
        .iter()
        .filter(|row| row["account"] == account && row["unit"] == "USD")
        .map(|row| amount(row, "balance"))
        .sum())
}

#[tokio::test]
async fn deferred_revenue_is_released_as_it_is_earned_and_ties_to_the_trial_balance() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let start = date(2, 1) - Days::new(10);
    let (period, pack) = (
        Transaction::subscription("pro.monthly", start).priced(Market::USA, 30.into()),
        Transaction::consumable("coins.100", start),
    );
    let pack = pack.owner(&user);
    till.deliver(
        &[("SUBSCRIBED/INITIAL_BUY", &period), ("ONE_TIME_CHARGE", &pack)]
            .map(|(kind, it)| till.stores.apple.notify(kind, it, start)),
    )
    .await?;
    till.deliver([&till.stores.apple.notify("REFUND", &pack.partly_refunded(date(1, 5), 20_000), date(1, 5))]).await?;
    till.spend(&user, 50, None).await?.ok()?;

    let months = till.list("reports/deferred-revenue").await?;
    let figures = months
        .iter()
        .map(|row| ["opening", "added", "released", "refunded", "closing"].map(|column| amount(row, column)));
    let expected = [
        ["0", "40", "10", "0", "30"],
        ["30", "0", "20", "0", "10"],
        ["10", "0", "0", "2", "8"],
        ["8", "0", "5", "0", "3"],
    ];
    assert_eq!(Vec::from_iter(figures), expected.map(money));
    for (row, months_ago) in months.iter().zip([2, 1, 0]) {
        let last_day = (date(months_ago, 1) - Days::new(1)).date_naive();
        assert_eq!(balance(&till, "deferred_revenue", &format!("to={last_day}")).await?, -amount(row, "closing"));
    }
    till.finish().await
}

#[tokio::test]
async fn late_news_about_a_closed_month_is_booked_in_the_next_and_points_back() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let (sold, month) = (date(1, 10), date(1, 1).format("%Y-%m").to_string());
    let [pack, priceless] = [0, 1].map(|_| Transaction::consumable("coins.100", sold).owner(&user));
    till.deliver(
        &[&pack, &priceless.clone().without(&["price"])]
            .map(|it| till.stores.apple.notify("ONE_TIME_CHARGE", it, sold)),
    )
    .await?;
    assert!(till.run(&["close", &month, "--dry-run"]).await?.exits(0)?.contains(priceless.id()));
    assert!(till.run(&["close", &month]).await?.exits(0)?.contains("are closed"));
    let (known_then, last_day) =
        (Utc::now().format("%FT%T%.3fZ"), (date(0, 1) - Days::new(1)).date_naive().to_string());
    let export = async || till.run(&["export", "journal", "--format", "csv", "--to", &last_day]).await?.exits(0);
    let closed = export().await?;

    till.deliver([&till.stores.apple.notify("REFUND", &pack.refunded(date(1, 12)), date(1, 12))]).await?;
    let late = till.list(&format!("journal?limit=1&from={}", date(0, 1).date_naive())).await?;
    assert_eq!((export().await?, late.len(), &late[0]["effective_at"]), (closed, 2, &json!(date(1, 12))));
    assert_eq!(
        [balance(&till, "refunds", "").await?, balance(&till, "refunds", &format!("known_at={known_then}")).await?],
        money(["10", "0"])
    );

    till.sql().await?.execute("INSERT INTO jobs (id, lane, task, wants, run_at, failures) VALUES (gen_random_uuid(), 'google', '0', '{}', 'infinity', 1)", &[]).await?;
    assert!(till.run(&["close", &month]).await?.exits(2)?.contains("backlog"));
    Ok(())
}

#[tokio::test]
async fn currencies_convert_at_dated_rates_and_a_missing_rate_is_flagged() -> Result<()> {
    let rate = |from: Time, rate| {
        format!("{{ from = {}, currency = \"EUR\", to = \"USD\", rate = \"{rate}\" }}", from.date_naive())
    };
    let currencies = format!(
        "[currencies]\nreporting = \"USD\"\npayout = \"USD\"\nrates = [{}, {}]\n",
        rate(day(-60.0), "1.1"),
        rate(day(-45.0), "1.2")
    );
    let till = Till::start_with(Options { catalog: Some(catalog() + &currencies), ..Options::default() }).await?;
    let tip = |days| {
        Transaction::consumable("tip.ada", day(days)).owner(&new_customer()).priced(Market::GERMANY, money(["11.9"])[0])
    };
    till.deliver(&[-70.0, -50.0, -40.0].map(|days| till.stores.apple.notify("ONE_TIME_CHARGE", &tip(days), day(days))))
        .await?;

    let earnings = till.creator("ada").await?;
    assert_eq!([earnings["USD"].payable, earnings["EUR"].held, earnings["EUR"].payable], money(["8.05", "3.5", "0"]));
    let sales = till.run(&["report", "sales", "--convert", "--by", "country", "--csv"]).await?.exits(0)?;
    let rows = ["DE,EUR,11.90,0.00,1.90,3.00,0.00,7.00,missing_rate", "DE,USD,27.37,0.00,4.37,6.90,0.00,16.10,"];
    assert_eq!(Vec::from_iter(sales.lines().skip(1)), rows);
    for query in [String::new(), format!("?to={}", day(0.0).date_naive())] {
        assert_eq!(till.list(&format!("reports/creator-liabilities{query}")).await?[1]["owed"], "8.05");
    }
    let earlier = till.list(&format!("reports/creator-liabilities?to={}", day(-45.0).date_naive())).await?;
    assert_eq!([&earlier[1]["held"], &earlier[1]["payable"]], ["3.85", "0.00"]);
    let expected: Decimal = till.list("reports/store-payouts").await?.iter().map(|row| amount(row, "proceeds")).sum();
    let viewed: Decimal =
        till.sql().await?.query_one("SELECT sum(proceeds) FROM reporting.daily_sales", &[]).await?.get(0);
    assert_eq!([expected, viewed], money(["21", "21"]));
    till.finish().await
}

#[tokio::test]
async fn outside_text_stays_text_in_exports() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    till.buy("=cmd()\ninclude /etc/passwd", &user, -2.0).await?;
    till.buy("coins.100", &user, -2.0).await?;
    till.spend(&user, 10, Some("@ada; date:2001-01-01")).await?.ok()?;
    let export =
        async |options: &[&str]| till.run(&[&["export", "journal", "--format"], options].concat()).await?.exits(0);

    let csv = export(&["csv"]).await?;
    assert!(csv.contains("\"'=cmd()") && csv.contains("'@ada") && !csv.contains(",=") && !csv.contains(",@"), "{csv}");
    let journal = export(&["hledger"]).await?;
    assert!(
        journal.lines().skip(1).all(|line| line.is_empty() || line.starts_with("20") || line.starts_with("    ")),
        "{journal}"
    );
    assert!(!journal.contains("date:"), "{journal}");
    assert!(export(&["csv", "--summary"]).await?.contains(&format!("{},sales,USD,,20.00", day(-2.0).date_naive())));
    till.finish().await
}
