//! The periods for which the stores report and pay.

use chrono::{Datelike, Days, NaiveDate};
use tillbook_ledger::Store;
use tillbook_ledger::time::{first_of_month, last_of_month};

const APPLE_WEEKS: [u64; 12] = [5, 4, 4, 5, 4, 4, 5, 4, 4, 5, 4, 4];
const APPLE_PAYS_AFTER: Days = Days::new(33);
const GOOGLE_PAYS_AFTER: Days = Days::new(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    pub first: NaiveDate,
    pub last: NaiveDate,
    pub paid_about: NaiveDate,
}

/// Apple's year ends on the last Saturday of September.
fn apple_year_end(year: i32) -> NaiveDate {
    let last = NaiveDate::from_ymd_opt(year, 9, 30).expect("September has 30 days");
    last - Days::new((u64::from(last.weekday().num_days_from_sunday()) + 1) % 7)
}

pub fn period(store: Store, day: NaiveDate) -> Period {
    if store == Store::Google {
        return Period {
            first: first_of_month(day),
            last: last_of_month(day),
            paid_about: last_of_month(day) + GOOGLE_PAYS_AFTER,
        };
    }
    let year = day.year() + i32::from(day > apple_year_end(day.year()));
    let mut last = apple_year_end(year - 1);
    // A year of 53 weeks has its extra one at the end of the first quarter.
    let is_long = (apple_year_end(year) - last).num_weeks() == 53;
    let periods = APPLE_WEEKS.into_iter().enumerate().map(|(index, weeks)| {
        let first = last + Days::new(1);
        last = last + Days::new(7 * (weeks + u64::from(is_long && index == 2)));
        Period { first, last, paid_about: last + APPLE_PAYS_AFTER }
    });
    periods.into_iter().find(|period| day <= period.last).expect("the periods fill the year")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apples_periods_match_its_published_calendars() {
        let bounds = |day: &str| {
            let period = period(Store::Apple, day.parse().unwrap());
            format!("{} {}", period.first, period.last)
        };
        assert_eq!(bounds("2026-09-27"), "2026-09-27 2026-10-31");
        assert_eq!(bounds("2027-01-02"), "2026-12-27 2027-01-30");
        assert_eq!(bounds("2027-09-25"), "2027-08-29 2027-09-25");
        assert_eq!(bounds("2014-09-01"), "2014-08-31 2014-09-27");
        assert_eq!(bounds("2022-12-31"), "2022-11-27 2022-12-31");
    }
}
