//! The stores' months.

use chrono::{Datelike, Days, Months, NaiveDate, NaiveTime, TimeDelta, TimeZone};
use chrono_tz::America::Los_Angeles;

use crate::Store;
use crate::time::Time;

/// Apple's fiscal month, cut off in UTC, or Google's calendar month in Pacific time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub store: Store,
    pub start: Time,
    /// The first moment after it.
    pub end: Time,
}

impl Period {
    pub fn containing(store: Store, time: Time) -> Self {
        let [start, end] = match store {
            Store::Apple => fiscal_month(time.date_naive()).map(|date| date.and_time(NaiveTime::MIN).and_utc()),
            Store::Google => {
                let date = time.with_timezone(&Los_Angeles).date_naive();
                let first = date - Days::new(date.day0().into());
                [first, first + Months::new(1)].map(pacific_midnight)
            }
        };
        Self { store, start, end }
    }

    /// `YYYY-MM` of the calendar month that it mostly covers.
    pub fn name(&self) -> String {
        format!("{}-{:02}", self.middle().year(), self.middle().month())
    }

    pub(super) fn middle(&self) -> Time {
        self.start + (self.end - self.start) / 2
    }

    pub(super) fn last_moment(&self) -> Time {
        self.end - TimeDelta::milliseconds(1)
    }
}

fn pacific_midnight(date: NaiveDate) -> Time {
    Los_Angeles.from_local_datetime(&date.and_time(NaiveTime::MIN)).earliest().expect("clocks change at two").to_utc()
}

/// The first day of the fiscal month, and the day after its last.
fn fiscal_month(date: NaiveDate) -> [NaiveDate; 2] {
    let year = date.year() - i32::from(date < fiscal_new_year(date.year()));
    let mut start = fiscal_new_year(year);
    let has_extra_week = (fiscal_new_year(year + 1) - start).num_weeks() == 53;
    for weeks in [5, 4, 4 + u64::from(has_extra_week)].into_iter().chain([5, 4, 4].repeat(3)) {
        let end = start + Days::new(7 * weeks);
        if date < end {
            return [start, end];
        }
        start = end;
    }
    unreachable!("twelve fiscal months fill their year")
}

/// The day after the last Saturday of September.
fn fiscal_new_year(year: i32) -> NaiveDate {
    let october = NaiveDate::from_ymd_opt(year, 10, 1).expect("every year has an October");
    october - Days::new(october.weekday().num_days_from_sunday().into())
}
