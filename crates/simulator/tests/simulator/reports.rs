use std::path::Path;

use rust_decimal::Decimal;
use tillbook_simulator::reports::{Discrepancy, Layout, Period, Reports};
use tillbook_simulator::{History, Store, Time};

fn time(text: &str) -> Time {
    text.parse().unwrap()
}

fn rows(path: &Path) -> Vec<Vec<String>> {
    let separator = if path.extension().unwrap() == "txt" { b'\t' } else { b',' };
    let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_path(path);
    reader.unwrap().deserialize().map(Result::unwrap).collect()
}

/// The sum of a column over the rows that are `width` wide and have `currency` in a cell.
fn sum(path: &Path, width: usize, currency: (usize, &str), column: usize) -> Decimal {
    let rows = rows(path).into_iter().filter(|row| row.len() == width && row[currency.0] == currency.1);
    rows.map(|row| row[column].parse::<Decimal>().unwrap()).sum()
}

fn quarter() -> History {
    History { end: time("2027-01-02T12:00:00Z"), ..History::new(17, 300) }
}

#[test]
fn periods_follow_apples_fiscal_calendar_and_pacific_time() {
    let first = Period::containing(Store::Apple, time("2026-09-27T00:00:00Z"));
    let periods = std::iter::successors(Some(first), |period| Some(Period::containing(Store::Apple, period.end)));
    let last_days =
        periods.take(15).map(|period| period.end.date_naive().pred_opt().unwrap().to_string()[5..].to_owned());
    let expected = "10-31 11-28 12-26 01-30 02-27 03-27 05-01 05-29 06-26 07-31 08-28 09-25 10-30 11-27 01-01";
    assert_eq!(Vec::from_iter(last_days).join(" "), expected);

    let november = Period::containing(Store::Google, time("2026-12-01T07:59:00Z"));
    assert_eq!((november.start, november.end), (time("2026-11-01T07:00:00Z"), time("2026-12-01T08:00:00Z")));
}

#[test]
fn both_stores_reports_add_up_to_the_models_proceeds() {
    let (history, folder) = (quarter(), tempfile::tempdir().unwrap());
    let (reports, folder) = (Reports::new(&history), folder.path());
    let with_running_period = |store| [reports.periods(store), vec![Period::containing(store, history.end)]].concat();
    let mut reported = Decimal::ZERO;
    for period in with_running_period(Store::Apple) {
        let files = reports.write_financial(period, folder).unwrap();
        let earned: Decimal = files.iter().map(|file| sum(file, 22, (8, "EUR"), 7)).sum();
        let footers: Decimal = files.iter().map(|file| sum(file, 2, (0, "Total_Units"), 1)).sum();
        let detail = reports.write_finance_detail(period, folder).unwrap();
        let summary = reports.write_payment_summary(period, folder).unwrap();
        assert_eq!([sum(&detail, 18, (11, "EUR"), 10), sum(&detail, 4, (1, "EUR"), 3)], [earned; 2]);
        assert_eq!(sum(&summary, 12, (0, "Euro-Zone (EUR)"), 2), earned);
        assert_eq!(sum(&summary, 12, (10, "USD"), 1), footers);
        reported += earned;
    }
    for period in with_running_period(Store::Google) {
        let earned = Layout::ALL.map(|layout| {
            sum(&reports.write_earnings(period, layout, folder).unwrap(), layout.columns(), (14, "EUR"), 15)
        });
        assert_eq!(earned, [earned[0]; 3]);
        reported += earned[0];
    }
    // Reports round each unit to a cent.
    let expected = history.comparison().model.sales["EUR"].proceeds;
    assert!((reported - expected).abs() < Decimal::ONE && expected > 1000.into(), "{reported} against {expected}");
}

#[test]
fn each_planted_discrepancy_changes_its_order_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    for discrepancy in Discrepancy::ALL {
        let (clean, mut changed) = (Reports::new(&quarter()), Reports::new(&quarter()));
        let planted = changed.plant(Store::Google, discrepancy).unwrap();
        let [before, after] = [&clean, &changed]
            .map(|reports| rows(&reports.write_earnings(planted.period, Layout::Of2026, folder.path()).unwrap()));
        let others =
            |rows: &[Vec<String>]| Vec::from_iter(rows.iter().filter(|row| row[0] != planted.order_id).cloned());
        assert!(before != after && others(&before) == others(&after), "{discrepancy:?}");

        let planted = changed.plant(Store::Apple, discrepancy).unwrap();
        let [before, after] = [&clean, &changed].map(|reports| {
            sum(&reports.write_finance_detail(planted.period, folder.path()).unwrap(), 18, (3, &planted.product), 10)
        });
        assert_ne!(before, after, "{discrepancy:?}");
    }
}
