//! Dates as stores and spreadsheets spell them.

use chrono::{Days, Month, NaiveDate};

/// In French, German, Italian and Spanish, the other languages in which Apple's summaries have been seen.
const MONTHS: [&[&str]; 12] = [
    &["janvier", "januar", "gennaio", "enero"],
    &["février", "februar", "febbraio", "febrero"],
    &["mars", "märz", "marzo"],
    &["avril", "aprile", "abril"],
    &["mai", "maggio", "mayo"],
    &["juin", "juni", "giugno", "junio"],
    &["juillet", "juli", "luglio", "julio"],
    &["août", "agosto"],
    &["sept", "septembre", "settembre", "septiembre"],
    &["octobre", "oktober", "ottobre", "octubre"],
    &["novembre", "noviembre"],
    &["décembre", "dezember", "dicembre", "diciembre"],
];

fn named(part: &str) -> Option<u32> {
    if part.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let name = part.to_lowercase();
    let translated = || (1..).zip(MONTHS).find(|(_, names)| names.contains(&name.as_str())).map(|(number, _)| number);
    name.parse::<Month>().ok().map(|month| month.number_from_month()).or_else(translated)
}

/// How to read a date such as 01/02/2026.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    MonthFirst,
    DayFirst,
}

impl DateOrder {
    pub const BOTH: [Self; 2] = [Self::MonthFirst, Self::DayFirst];
}

/// A time after the date is ignored. A spelling that has only one meaning reads the same in either order.
pub fn date(text: &str, order: DateOrder) -> Option<NaiveDate> {
    // A spreadsheet's count of days, when the cell has lost its format.
    if let Ok(days @ 36_526..=73_050) = text.parse::<u64>() {
        return NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(days));
    }
    if text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return NaiveDate::parse_from_str(text, "%Y%m%d").ok();
    }
    let mut parts = text.split(|it: char| !it.is_alphanumeric()).filter(|part| !["", "de"].contains(part));
    let [a, b, c] = [parts.next()?, parts.next()?, parts.next()?.split('T').next()?];
    let [year, month, day] = match order {
        _ if a.len() == 4 && named(a).is_none() => [a, b, c],
        _ if named(a).is_some() => [c, a, b],
        _ if named(b).is_some() => [c, b, a],
        DateOrder::MonthFirst => [c, a, b],
        DateOrder::DayFirst => [c, b, a],
    };
    let year = year.parse::<i32>().ok()? + if year.len() == 2 { 2000 } else { 0 };
    let month = named(month).or(month.parse().ok())?;
    NaiveDate::from_ymd_opt(year, month, day.parse().ok()?).filter(|_| (1970..=9998).contains(&year))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_day() {
        let day = NaiveDate::from_ymd_opt(2026, 6, 2);
        for text in ["2026-06-02", "2026-06-02T00:00:00", "Jun 2, 2026", "June 2 2026", "2-JUN-26", "46175", "20260602"]
        {
            assert_eq!(DateOrder::BOTH.map(|order| date(text, order)), [day; 2], "{text}");
        }
        assert_eq!([date("6/2/26 0:00", DateOrder::MonthFirst), date("02.06.2026", DateOrder::DayFirst)], [day; 2]);
        assert_eq!(date("31/08/2014", DateOrder::MonthFirst), None);
    }
}
