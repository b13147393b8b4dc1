//! Large files: a Google earnings report, and an import.

use std::fmt::Write;

use anyhow::Result;
use tillbook_simulator::APP;

use crate::figures::{knob, measure, rounded};
use crate::tour::timed;
use crate::traffic;

/// The sales are written straight into the journal, since reconciling reads nothing else of a matching order.
const SALES: &str =
    "INSERT INTO entries (stream, n, line, recorded_at, effective_at, booked_on, kind, environment, unit, store, app,
        product, country, reference, estimated, store_receivable, commission, sales)
    SELECT gen_random_uuid(), 1, 1, now(), '2026-10-15 19:00Z', '2026-10-15', 'sale', 'production', 'USD', 'google', $2,
        'coins_100', 'US', 'GPA.3300-0000-' || number, false, 8500000, 1500000, -10000000
    FROM generate_series(1, $1) number";

pub async fn run() -> Result<()> {
    let (till, orders) = (traffic::start().await?, knob("BENCH_ROWS", 1_000_000) / 2);
    let mut report =
        "Description,Transaction Date,Transaction Time,Transaction Type,Product Title,Product id,Sku Id,Buyer Country,\
        Buyer Currency,Amount (Buyer Currency),Currency Conversion Rate,Merchant Currency,Amount (Merchant Currency)\n"
            .to_owned();
    for number in (0..orders).map(|index| index * 7919 % orders + 1) {
        for (kind, sum) in [("Charge", "10.00"), ("Google fee", "-1.50")] {
            let order = format!("GPA.3300-0000-{number},\"Oct 15, 2026\",12:00:00 PM PDT");
            writeln!(report, "{order},{kind},100 coins,{APP},coins_100,US,USD,{sum},1.000000,USD,{sum}")?;
        }
    }
    till.write("earnings.csv", report)?;
    till.sql().await?.execute(SALES, &[&(orders as i32), &APP]).await?;
    measure(&format!("reconcile, {} rows", orders * 2), ["ms", "MB"], async || {
        timed(&till, &["reconcile", "earnings.csv"]).await
    })
    .await?;

    let (till, rows) = (traffic::start().await?, orders * 4);
    let lines: String = (0..rows).map(|row| format!("r{row},balance,user-{row},coins,{}\n", row % 900 + 1)).collect();
    till.write("balances.csv", format!("id,type,customer,wallet,amount\n{lines}"))?;
    let [ms, peak] = timed(&till, &["import", "balances.csv"]).await?;
    println!("import, {rows} rows, once: {} s, {} MB", rounded(ms / 1000.0), rounded(peak));
    Ok(())
}
