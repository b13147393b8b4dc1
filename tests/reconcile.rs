//! The stores' money reports against the books, true-ups and deposits.

use std::io::{Cursor, Write};

use anyhow::Context;
use serde_json::{Value, json};
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::reports::{Discrepancy, Layout, Period, Reports};
use tillbook_simulator::{APP, Driver, History, Market, Store, Time, day, new_customer};

use crate::support::database::{count, empty_projections};
use crate::support::{Options, Result, Till, money};

const APPLE: &str = "Start Date|End Date|Vendor Identifier|Quantity|Partner Share|Extended Partner Share|\
    Partner Share Currency|Sales or Return|Country Of Sale|Customer Price|Customer Currency";
const GOOGLE: &str = "Description,Transaction Date,Transaction Type,Product id,Sku Id,Buyer Country,Buyer Currency,\
    Amount (Buyer Currency),Merchant Currency,Amount (Merchant Currency)";

fn october() -> Time {
    "2026-10-15T20:00:00Z".parse().unwrap()
}

pub async fn start() -> Result<Till> {
    let catalog = format!("opens_at = 2026-01-01T00:00:00Z\n{}", include_str!("support/catalog.toml"));
    Till::start_with(Options { catalog: Some(catalog), ..Options::default() }).await
}

pub async fn sell(till: &Till, product: &str, market: Market) -> Result<()> {
    let sale = Transaction::consumable(product, october()).priced(market, 10.into()).owner(&new_customer());
    till.deliver([&till.stores.apple.notify("ONE_TIME_CHARGE", &sale, october())]).await.map(drop)
}

pub async fn order(till: &Till) -> Result<Purchase> {
    let purchase = Purchase::one_time("coins_100", october()).owner(&new_customer());
    till.deliver([&till.stores.play.buy(&purchase)]).await.map(|_| purchase)
}

pub fn apple(rows: &[&str]) -> String {
    let lines: String = rows.iter().map(|row| format!("09/27/2026|10/31/2026|{row}\n")).collect();
    format!("{APPLE}\n{lines}Total_Rows|{}\n", rows.len()).replace('|', "\t")
}

/// Each row is an order, a type and dollars.
pub fn google(rows: &[[&str; 3]]) -> String {
    let row = |[order, kind, sum]: &[&str; 3]| {
        format!("\n{order},\"Oct 15, 2026\",{kind},{APP},coins_100,US,USD,{sum},USD,{sum}")
    };
    GOOGLE.to_owned() + &rows.iter().map(row).collect::<String>()
}

fn gzip(text: &str) -> Result<Vec<u8>> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes())?;
    Ok(encoder.finish()?)
}

fn zip(text: &str) -> Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("PlayApps_202610.csv", zip::write::SimpleFileOptions::default())?;
    archive.write_all(text.as_bytes())?;
    Ok(archive.finish()?.into_inner())
}

pub async fn reconcile(till: &Till, arguments: &[&str], status: i32) -> Result<Value> {
    let ran = till.run(&[&["--json", "reconcile"], arguments].concat()).await?;
    let result: Value = serde_json::from_str(&ran.stdout).context(ran.stderr)?;
    assert_eq!(ran.code, Some(status), "{}", result["differences"]);
    Ok(result)
}

/// These columns of each row, with spaces between them.
fn rows(table: &Value, columns: &[&str]) -> Vec<String> {
    let row = |row: &Value| Vec::from_iter(columns.iter().filter_map(|column| row[column].as_str())).join(" ");
    table.as_array().unwrap().iter().map(row).collect()
}

pub fn causes(result: &Value) -> Vec<String> {
    rows(&result["differences"], &["cause", "currency", "amount"])
}

pub async fn balances(till: &Till, account: &str) -> Result<Vec<String>> {
    let sql = "SELECT unit || ' ' || trim_scale(sum(amount)) FROM reporting.postings WHERE account = $1
        GROUP BY unit HAVING sum(amount) <> 0 ORDER BY unit";
    Ok(till.sql().await?.query(sql, &[&account]).await?.iter().map(|row| row.get(0)).collect())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_simulated_quarter_reconciles_and_each_planted_discrepancy_is_named() -> Result<()> {
    let mut history = History::new(17, 200);
    // The period of the opening needs sales of its own.
    let is_short = |store, start| (Period::containing(store, start).end - start).num_days() < 7;
    while [Store::Apple, Store::Google].into_iter().any(|store| is_short(store, history.start())) {
        history.days += 1;
    }
    let till = Till::start_with(Options { catalog: Some(history.catalog()), ..Options::default() }).await?;
    let outcome = Driver::new(&till.stores, &till).run(&history).await?;
    assert!(outcome.differences.is_empty(), "{outcome}");
    let (mut reports, folder) = (Reports::new(&history), tempfile::tempdir()?);
    let check = async |reports: &Reports, detailed: bool, post: &[&str], status| {
        let mut files = Vec::new();
        for period in reports.periods(Store::Apple) {
            files.extend(reports.write_financial(period, folder.path())?);
            files.push(reports.write_payment_summary(period, folder.path())?);
            files.extend(detailed.then(|| reports.write_finance_detail(period, folder.path())).transpose()?);
        }
        for (period, layout) in reports.periods(Store::Google).into_iter().zip(Layout::ALL.into_iter().cycle()) {
            files.push(reports.write_earnings(period, layout, folder.path())?);
        }
        let names = files.iter().filter_map(|file| file.to_str());
        reconcile(&till, &Vec::from_iter(names.chain(post.iter().copied())), status).await
    };
    assert_eq!(causes(&check(&reports, true, &[], 0).await?), [""; 0]);

    let names = ["timing", "estimate", "missing_from_books", "missing_from_report", "other_app", "before_opening"];
    let mut expected = Vec::new();
    for store in [Store::Apple, Store::Google] {
        for (discrepancy, name) in Discrepancy::ALL.into_iter().zip(names) {
            let planted = reports.plant(store, discrepancy)?;
            let line =
                format!("{name} {} {} {}", planted.order_id, planted.product, planted.country).replace("  ", " ");
            expected.extend(std::iter::repeat_n(line, if discrepancy == Discrepancy::Timing { 2 } else { 1 }));
        }
    }
    expected.sort();
    for detailed in [false, true] {
        let result = check(&reports, detailed, &[], 1).await?;
        let mut named = rows(&result["differences"], &["cause", "order", "product", "country"]);
        named.sort();
        assert_eq!(named, expected);
    }
    assert_ne!(check(&reports, false, &["--post"], 1).await?["true_ups"], json!([]));
    assert_eq!(check(&reports, true, &["--post"], 1).await?["true_ups"], json!([]));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_true_up_is_posted_once_in_any_form_and_gives_way_to_a_late_purchase() -> Result<()> {
    let till = start().await?;
    sell(&till, "tip.ada", Market::USA).await?;
    sell(&till, "coins.100", Market::GERMANY).await?;
    let earnings = till.usd_earnings("ada").await?;
    let (us, de) = ("tip.ada|2|8.50|17.00|USD|S|US|10.00|USD", "coins.100|1|6.40|6.40|USD|S|DE|10.00|EUR");
    till.write("us.txt", apple(&[us]))?;
    till.write("all.gz", gzip(&apple(&[de, us]))?)?;
    assert_eq!(causes(&reconcile(&till, &["us.txt"], 1).await?), ["missing_from_books USD 8.50", "estimate USD 1.50"]);
    let (first, second) =
        tokio::join!(reconcile(&till, &["us.txt", "--post"], 0), reconcile(&till, &["us.txt", "--post"], 0));
    first.and(second)?;
    for files in [&["all.gz"][..], &["us.txt"], &["us.txt", "all.gz"]] {
        reconcile(&till, &[files, &["--post"]].concat(), 0).await?;
        assert_eq!(balances(&till, "store_receivable").await?, ["USD 23.4"]);
    }
    assert_eq!(till.usd_earnings("ada").await?, earnings);

    sell(&till, "tip.ada", Market::USA).await?;
    assert_eq!(till.usd_sales().await?, money(["20", "0", "17"]));
    assert_eq!(balances(&till, "store_receivable").await?, ["USD 23.4"]);
    assert_eq!(reconcile(&till, &["all.gz", "--post"], 0).await?["true_ups"], json!([]));

    // A regional file leaves the kept figures of other regions in force.
    reconcile(&till, &["us.txt", "--post"], 0).await?;
    sell(&till, "coins.100", Market::GERMANY).await?;
    assert_eq!(balances(&till, "store_receivable").await?, ["USD 23.4"]);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_month_does_not_close_between_a_late_purchase_and_its_true_up() -> Result<()> {
    let till = start().await?;
    till.write("us.txt", apple(&["coins.100|1|7.00|7.00|USD|S|US|10.00|USD"]))?;
    reconcile(&till, &["us.txt", "--post"], 0).await?;
    till.instance.stop(nix::sys::signal::Signal::SIGTERM).await?;
    // Signed lately, since Apple's history does not reach back for ever.
    let sale = Transaction::consumable("coins.100", october()).owner(&new_customer());
    till.stores.apple.remember(&Notification::new("ONE_TIME_CHARGE", &sale, day(-1)), false);
    till.run(&["backfill", "apple"]).await?.exits(0)?;
    assert!(till.run(&["close", "2026-10"]).await?.exits(2)?.contains("backlog"));

    till.instance.start().await?;
    till.settle().await?;
    till.run(&["close", "2026-10"]).await?.exits(0)?;
    assert_eq!(till.get("reports/sales?to=2026-10-31").await?["data"][0]["proceeds"], "7.00");
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_google_report_finds_a_silent_refund_and_takes_its_corrections_once() -> Result<()> {
    let till = start().await?;
    let mut purchase = order(&till).await?;
    purchase.refund_without_revoking(0, october() + chrono::Days::new(1));
    till.stores.play.publish(&purchase);
    let id = purchase.orders[0].id.as_str();
    let report = google(&[
        [id, "Charge", "10.00"],
        [id, "Google fee", "-1.50"],
        [id, "Charge refund", "-10.00"],
        [id, "Google fee refund", "1.50"],
    ]);
    till.write("main.csv", &report)?;
    till.write("main.zip", zip(&report)?)?;
    till.write("extra.csv", google(&[["", "Adjustment", "-2.00"]]))?;
    assert_eq!(causes(&reconcile(&till, &["main.csv"], 1).await?), ["missing_from_books USD -8.50"]);
    till.settle().await?;
    reconcile(&till, &["main.csv"], 0).await?;

    reconcile(&till, &["main.csv", "extra.csv", "--post"], 0).await?;
    reconcile(&till, &["extra.csv", "main.zip", "main.csv", "--post"], 0).await?;
    assert!(till.run(&["reconcile", "main.csv", "--post"]).await?.exits(2)?.contains("all of its files together"));
    assert_eq!(till.usd_sales().await?, money(["10", "10", "-2"]));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn an_order_that_the_books_lack_is_booked_or_trued_up_but_never_both() -> Result<()> {
    let (till, unheard) = (start().await?, Purchase::one_time("coins_100", october()).owner("ann"));
    till.stores.play.publish(&unheard);
    let orders = [unheard.orders[0].id.as_str(), "GPA.0000-0000-0000-00000"];
    till.write("main.csv", google(&orders.map(|id| [[id, "Charge", "10.00"], [id, "Google fee", "-1.50"]]).concat()))?;
    reconcile(&till, &["main.csv", "--post"], 0).await?;
    till.settle().await?;
    assert_eq!((till.coins("ann").await?, till.usd_sales().await?), (100, money(["10", "0", "17"])));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_from_a_spreadsheet_reads_the_same_or_says_why_not() -> Result<()> {
    let till = start().await?;
    let clean =
        apple(&["coins.100|200|7.00|1400.00|USD|S|US|10.00|USD", "coins.100|-1|7.00|-7.00|USD|R|US|-10.00|USD"]);
    let german = clean.replace('\t', ";").replace("1400.00", "1.400,00").replace(".00", ",00");
    for variant in [
        // Apple leaves returns out of the total of units.
        format!("{clean}Total_Amount\t1393\nTotal_Units\t200\n").into_bytes(),
        format!("\u{feff}October\r\n\r\n{}", clean.replace('\t', ",").replace('\n', "\r\n,,\r\n")).into(),
        german.replace("09/27/2026", "27.09.2026").replace("10/31/2026", "31.10.26").into(),
        clean.to_lowercase().replace("09/27/2026", "2026-09-27").into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        till.write("report", variant)?;
        let result = reconcile(&till, &["report"], 1).await?;
        assert_eq!(rows(&result["files"], &["period", "earned"]), ["2026-09-27/2026-10-31 1393.00"]);
        assert_eq!(causes(&result), ["missing_from_books USD 1400.00", "missing_from_books USD -7.00"]);
    }

    // The size that the archive's directory states for its member.
    let mut huge = zip(&clean)?;
    let directory = huge.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[directory + 27] = 0x7f;
    let one = google(&[["GPA.1", "Charge", "1"]]);
    till.write("good", &clean)?;
    for (contents, message) in [
        (
            format!("{clean}Total_Amount\t1400.00\n").into_bytes(),
            "line 5: the total `1400.00` is not what the rows add",
        ),
        (clean.replace("\t-7.00", "\tn/a").replace('\n', "\r\n").into(), "line 3: Extended Partner Share `n/a`"),
        (one.replace("Oct 15, 2026", "10/11/2026").into(), "line 2: `10/11/2026` could be day or month first"),
        (one.replace(',', ";").replace(";1", ";1.200").into(), "`1.200` could have decimals or thousands"),
        (one.replace("Sku Id", "Item").into(), "lacks the column `Sku Id`"),
        (gzip(&clean)?[..60].into(), "report: "),
        (b"name,size\nhat,7\n".into(), "no header of a report"),
        (huge, "expands past the limit of 1 GiB"),
    ] {
        till.write("report", contents)?;
        let error = till.run(&["reconcile", "good", "report", "--post"]).await?.exits(2)?;
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(balances(&till, "true_ups").await?, [""; 0]);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deposit_clears_the_receivable_once() -> Result<()> {
    let till = start().await?;
    sell(&till, "coins.100", Market::USA).await?;
    let usd = |amount: &str| json!({ "currency": "USD", "amount": amount });
    let mut body = json!({
        "store": "apple", "date": "2026-12-03", "reference": "A1",
        "received": usd("6.25"), "clears": [usd("7.00")], "withheld": [usd("0.70")],
    });
    for _ in 0..2 {
        assert_eq!(till.command("/v1/deposits", &body).await?.ok()?["receivable"], json!([]));
    }
    assert_eq!(till.send("POST", "/v1/deposits", Some(&body), None).await?.code(), "idempotency_key_required");
    for (amount, code) in [("6.26", "name_taken"), ("0", "invalid_field"), ("6,25", "invalid_field")] {
        body["received"] = usd(amount);
        assert_eq!(till.command("/v1/deposits", &body).await?.code(), code);
    }
    for (account, balance) in
        [("bank", "USD 6.25"), ("withholding_tax", "USD 0.7"), ("exchange_differences", "USD 0.05")]
    {
        assert_eq!(balances(&till, account).await?, [balance]);
    }
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_commands_of_the_month_end_guide_leave_nothing_receivable() -> Result<()> {
    let till = start().await?;
    sell(&till, "coins.100", Market::USA).await?;
    sell(&till, "coins.100", Market::GERMANY).await?;
    let id = order(&till).await?.orders.remove(0).id;
    let report = apple(&["coins.100|1|7.00|7.00|USD|S|US|10.00|USD", "coins.100|1|5.88|5.88|EUR|S|DE|10.00|EUR"]);
    till.write("apple-financial.txt.gz", gzip(&report)?)?;
    till.write("google-earnings.zip", zip(&google(&[[&id, "Charge", "10.00"], [&id, "Google fee", "-1.50"]]))?)?;
    for command in include_str!("../docs/month-end.md").lines().filter_map(|line| line.strip_prefix("tillbook ")) {
        till.run(&Vec::from_iter(command.split_whitespace())).await?.exits(0)?;
    }
    assert_eq!(balances(&till, "store_receivable").await?, [""; 0]);
    assert_eq!(balances(&till, "bank").await?, ["USD 21.9"]);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_posted_report_is_in_the_log_with_its_file_and_needs_nothing_else() -> Result<()> {
    let till = start().await?;
    till.write("us.txt", apple(&["coins.100|1|7.00|7.00|USD|S|US|10.00|USD"]))?;
    reconcile(&till, &["us.txt", "--post"], 0).await?;
    let sql = till.sql().await?;
    let logged = "events WHERE format = 0 AND actor IS NOT NULL AND convert_from(body, 'UTF8') LIKE '%us.txt%sha256%'";
    assert_eq!(count(&sql, logged).await?, 1);

    sql.batch_execute("TRUNCATE progress").await?;
    empty_projections(&sql).await?;
    till.run(&["rebuild"]).await?.exits(0)?;
    sell(&till, "coins.100", Market::USA).await?;
    assert_eq!(balances(&till, "store_receivable").await?, ["USD 7"]);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_google_order_or_refund_that_comes_after_its_true_up_counts_once() -> Result<()> {
    let till = start().await?;
    let known = order(&till).await?.orders.remove(0).id;
    let mut late = Purchase::one_time("coins_100", october()).owner(&new_customer());
    let id = late.orders[0].id.clone();
    let sales = [&known, &id].map(|id| [[id, "Charge", "10.00"], [id, "Google fee", "-1.50"]]).concat();
    let refund = [[&id, "Charge refund", "-10.00"], [&id, "Google fee refund", "1.50"]];
    till.write("main.csv", google(&[&sales[..], &refund].concat()))?;
    reconcile(&till, &["main.csv", "--post"], 0).await?;
    till.run(&["close", "2026-10"]).await?.exits(0)?;

    till.deliver([&till.stores.play.buy(&late)]).await?;
    assert_eq!(till.usd_sales().await?, money(["20", "0", "8.5"]));
    till.deliver([&till.stores.play.change(&mut late, |late| late.void(0, october()))]).await?;
    assert_eq!(till.usd_sales().await?, money(["20", "10", "8.5"]));
    assert_eq!(reconcile(&till, &["main.csv", "--post"], 0).await?["true_ups"], json!([]));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn an_apple_report_that_is_cut_short_anywhere_is_not_posted() -> Result<()> {
    let till = start().await?;
    sell(&till, "coins.100", Market::USA).await?;
    sell(&till, "tip.ada", Market::USA).await?;
    let whole = apple(&["coins.100|1|7.00|7.00|USD|S|US|10.00|USD", "tip.ada|1|7.00|7.00|USD|S|US|10.00|USD"]);
    let line_ends = whole.match_indices('\n').map(|(index, _)| index + 1).take(3);
    for length in line_ends.flat_map(|end| [end - 9, end, end + 6, end + 11]) {
        till.write("us.txt", &whole[..length])?;
        till.run(&["reconcile", "us.txt", "--post"]).await?.exits(2)?;
    }
    assert_eq!(balances(&till, "true_ups").await?, [""; 0]);

    till.write("us.txt", whole.replace("Total_Rows\t2\n", ""))?;
    assert!(till.run(&["reconcile", "us.txt"]).await?.exits(2)?.contains("cut short"));
    reconcile(&till, &["us.txt", "--complete"], 0).await.map(drop)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_corrected_report_takes_back_the_true_up_of_what_it_no_longer_has() -> Result<()> {
    let till = start().await?;
    let rows = [
        "coins.100|1|7.00|7.00|USD|S|BO|10.00|USD",
        "tip.ada|1|7.00|7.00|USD|S|BO|10.00|USD",
        "coins.100|1|7.00|7.00|USD|S|UY|10.00|USD",
    ];
    for (kept, owed) in [(3, "USD 21"), (2, "USD 14"), (1, "USD 7")] {
        till.write("region.txt", apple(&rows[..kept]))?;
        reconcile(&till, &["region.txt", "--post"], 0).await?;
        assert_eq!(balances(&till, "store_receivable").await?, [owed]);
    }
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn an_order_whose_proceeds_change_after_their_true_up_counts_once() -> Result<()> {
    let till = start().await?;
    let pack = order(&till).await?;
    let id = &pack.orders[0].id;
    till.write("main.csv", google(&[[id, "Charge", "20.00"], [id, "Google fee", "-3.00"]]))?;
    reconcile(&till, &["main.csv", "--post"], 0).await?;
    till.deliver([&till.stores.play.buy(&pack.priced(Market::USA, 20.into()))]).await?;
    assert_eq!(balances(&till, "store_receivable").await?, ["USD 17"]);
    till.finish().await
}
