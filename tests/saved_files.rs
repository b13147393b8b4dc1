//! Reports and imports as they are downloaded, and as people then save them.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Value, json};
use tillbook_simulator::{APP, Market};

use crate::reconcile::{apple, balances, causes, google, order, reconcile, sell, start};
use crate::support::{Result, Till};

const SUMMARY: &str = "Country or Region (Currency),Units Sold,Balance,Earned,Pre-Tax Subtotal,Input Tax,Adjustments,\
    Withholding Tax,Total Owed,Exchange Rate,Proceeds,Bank Account Currency,";
const NOTHING: [&str; 0] = [];

fn summary(month: &str, header: &str, paid: &str, total: &str, unpaid: &str) -> String {
    let blank = ",".repeat(11);
    format!(
        "\"Payments ({month})\"\n{header}\n{paid}\n{blank}\n{blank}{total}\n{blank}Paid to A BANK\n{blank}\n{unpaid}\n"
    )
}

/// A sheet of notes comes first. Numbers and dates become cells of those types.
fn workbook(table: &str, separator: char) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "For the auditors")?;
    let sheet = workbook.add_worksheet();
    for (row, line) in (0..).zip(table.lines()) {
        for (column, cell) in (0..).zip(line.split(separator)) {
            match (cell.parse::<f64>(), ExcelDateTime::parse_from_str(cell)) {
                (Ok(number), _) => sheet.write(row, column, number)?,
                (_, Ok(date)) => {
                    sheet.write_with_format(row, column, &date, &Format::new().set_num_format("d/m/yy"))?
                }
                _ => sheet.write(row, column, cell)?,
            };
        }
    }
    Ok(workbook.save_to_buffer()?)
}

/// Adds a column of notes, and a row that sums the others.
fn annotated(table: &str, separator: char) -> String {
    let width = table.lines().next().unwrap_or_default().matches(separator).count();
    let mut text = String::new();
    for (index, line) in table.lines().enumerate() {
        let padding = separator.to_string().repeat(width + 1 - line.matches(separator).count());
        text += &format!("{line}{padding}{}\n", if index == 0 { "Notes" } else { "checked" });
    }
    format!("{text}Total{separator}{separator}12.50\n")
}

async fn deposit_command(till: &Till, summary: &str) -> Result<String> {
    till.write("summary.csv", summary)?;
    let notes = reconcile(till, &["summary.csv"], 0).await?["notes"].take();
    let commands = notes.as_array().unwrap().iter().filter_map(|note| note.as_str()?.split_once("tillbook "));
    Ok(commands.map(|(_, command)| command).collect())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_payment_summary_gives_one_deposit_in_any_language_and_leaves_unpaid_regions_owed() -> Result<()> {
    let till = start().await?;
    sell(&till, "coins.100", Market::USA).await?;
    sell(&till, "coins.100", Market::FRANCE).await?;
    let paid = "Americas (USD),1,40.00,7.00,47.00,1.00,-25.00,-2.00,21.00,1.00000,21.00,USD,";
    let unpaid = "Euro-Zone (EUR),1,,7.00,7.00,0,0,0,7.00,,7.60,USD,";
    let german = "Land oder Region (Währung),Verkaufte Einheiten,Saldo,Einnahmen,Zwischensumme vor Steuern,Vorsteuer,\
        Anpassungen,Quellensteuer,Gesamtbetrag,Wechselkurs,Erlöse,Währung des Bankkontos,";
    let expected = "deposit apple USD=21.00 --date DATE --reference REFERENCE --clears USD=47.00 --input-tax USD=1.00 \
        --adjusted USD=-25.00 --withheld USD=2.00";
    for (month, header, second_table) in [
        ("October, 2026", SUMMARY, format!("{SUMMARY}\n{unpaid}")),
        ("October, 2026", SUMMARY, format!("Under the threshold\n{}", unpaid.replace(",,7.60", ",1.08571,7.60"))),
        ("Oktober 2026", german, format!("{german}\n{unpaid}")),
        ("octubre de 2026", &german.replace("Währung)", "divisa)"), unpaid.into()),
    ] {
        let text = summary(month, header, paid, "21.00 USD", &second_table);
        assert_eq!(deposit_command(&till, &text).await?, expected, "{text}");
    }

    let unpaid_with_rate = format!("{SUMMARY}\n{}", unpaid.replace(",,7.60", ",1.08571,7.60"));
    let text = summary("October, 2026", SUMMARY, &format!("{paid}\n,,,14.00"), "USD 21.00", &unpaid_with_rate);
    assert_eq!(deposit_command(&till, &text).await?, expected, "{text}");

    let command = expected.replace("DATE", "2026-12-03").replace("REFERENCE", "AP-1");
    till.run(&Vec::from_iter(command.split(' '))).await?.exits(0)?;
    let expected = [
        ("bank", &["USD 21"][..]),
        ("true_ups", &["USD 25"]),
        ("tax", &["USD -1"]),
        ("withholding_tax", &["USD 2"]),
        ("exchange_differences", &[]),
        ("store_receivable", &["EUR 7", "USD -40"]),
    ];
    for (account, balance) in expected {
        assert_eq!(balances(&till, account).await?, balance, "{account}");
    }
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_summary_whose_rows_do_not_add_up_is_refused() -> Result<()> {
    let till = start().await?;
    for (row, cause) in [
        ("Americas (USD),1,0,7.00,9.00,0,0,0,9.00,1.00000,9.00,USD,", "Balance plus Earned"),
        ("Americas (USD),1,0,7.00,7.00,0,0,0,9.00,1.00000,9.00,USD,", "taxes and adjustments"),
        ("Americas (USD),1,0,7.00,7.00,0,0,0,7.00,1.00000,9.00,USD,", "at the Exchange Rate"),
        ("Americas (USD),1,0,7.00,7.00,0,0,0,7.00,1.00000,7.00,USD,", "not what the rows add up to"),
        ("Americas (USD),1,0", "cut short"),
    ] {
        till.write("summary.csv", summary("October, 2026", SUMMARY, row, "9.00 USD", ""))?;
        let refusal = till.run(&["reconcile", "summary.csv"]).await?.exits(2)?;
        assert!(refusal.contains(cause), "{refusal}");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn every_report_reads_the_same_from_a_workbook_and_with_notes_and_a_total() -> Result<()> {
    let till = start().await?;
    sell(&till, "coins.100", Market::USA).await?;
    let id = order(&till).await?.orders.remove(0).id;
    let earnings =
        google(&[[&id, "Charge", "10.00"], [&id, "Google fee", "-1.50"]]).replace("\"Oct 15, 2026\"", "2026-10-15");
    let financial = apple(&["coins.100|1|7.00|7.00|USD|S|US|10.00|USD"]);
    let detail = "Start Date;2026-09-27\nEnd Date;2026-10-31\n\
        Transaction Date;Settlement Date;SKU;Country of Sale;Quantity;Partner Share;Extended Partner Share;\
        Partner Share Currency;Customer Price;Customer Currency;Sale or Return\n\
        ;2026-10-20;coins.100;US;1;7.00;7.00;USD;10.00;USD;S\n\
        Country Of Sale;Partner Share Currency;Quantity;Extended Partner Share\nUS;USD;1;7.00";
    let payment =
        summary("October 2026", SUMMARY, "Americas (USD),1,,7.00,7.00,0,0,0,7.00,1.000,7.00,USD,", "7.00 USD", "");
    for (file, earned) in [
        (workbook(&earnings, ',')?, "8.50"),
        (annotated(&earnings, ',').into(), "8.50"),
        (workbook(&annotated(&financial, '\t'), '\t')?, "7.00"),
        (detail.into(), "7.00"),
        (workbook(detail, ';')?, "7.00"),
        (workbook(&payment, ',')?, "7.00"),
    ] {
        till.write("report", file)?;
        let result = reconcile(&till, &["report"], 0).await?;
        assert_eq!(result["files"][0]["earned"], earned);
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_reads_workbooks_notes_totals_and_thousands() -> Result<()> {
    let till = start().await?;
    let rows = "id;type;customer;wallet;amount;expires_at\n1;balance;ann;coins;1200;2099-02-01";
    let thousands = rows.replace(';', "\t").replace("1200", "1,200");
    for (index, file) in [workbook(rows, ';')?, annotated(rows, ';').into(), thousands.into()].into_iter().enumerate() {
        till.write("rows", file)?;
        let imported: Value = serde_json::from_str(&till.run(&["--json", "import", "rows"]).await?.exits(0)?)?;
        assert_eq!((&imported["new"], till.coins("ann").await?), (&json!(u8::from(index == 0)), 1200));
    }

    let rounded = format!("id;type;store;app;transaction_id\n2;purchase;apple;{APP};2000000123456789");
    till.write("rows", workbook(&rounded, ';')?)?;
    assert!(till.run(&["import", "rows"]).await?.exits(2)?.contains("changed by a spreadsheet"));
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn yen_that_could_be_thousands_are_refused() -> Result<()> {
    let till = start().await?;
    let yen = |amount: &str| format!("\nGPA.2,2026-10-15,Charge,{APP},coins_100,JP,JPY,{amount},USD,10");
    let dollars = |amount: &str| yen(amount).replace("JP,JPY", "US,USD");
    let many = dollars("1.50").repeat(2000);
    for rows in [
        [dollars("1.50"), dollars("\"1,50\""), yen("1.500")],
        [dollars("1.50"), dollars("1.50"), yen("1.500")],
        [yen("2.000"), many, dollars("\"1,50\"")],
    ] {
        till.write("earnings.csv", google(&[]) + &rows.concat())?;
        assert!(till.run(&["reconcile", "earnings.csv"]).await?.exits(2)?.contains("decimals or thousands"));
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_month_can_be_posted_however_many_of_its_orders_no_lookup_can_find() -> Result<()> {
    let till = start().await?;
    let sales = |month, sku| {
        (0..5001).map(move |it| format!("\nGPA.{month}-{it},2026-{month}-15,Charge,{APP},{sku},US,USD,1,USD,1"))
    };
    till.write("paid-app.csv", google(&[]) + &String::from_iter(sales(10, "")))?;
    let posted = reconcile(&till, &["paid-app.csv", "--post"], 0).await?;
    assert!(causes(&posted).iter().all(|cause| cause.starts_with("paid_app")));
    assert_eq!(till.stores.play.calls.about("/orders/").len(), 0);

    till.write("unknown.csv", google(&[]) + &String::from_iter(sales(11, "coins_100")))?;
    reconcile(&till, &["unknown.csv", "--post"], 0).await?;
    assert_eq!(balances(&till, "store_receivable").await?, ["USD 10002"]);
    assert_eq!(till.attention().await?, NOTHING);
    Ok(())
}
