//! Times as the stores write them.

use std::sync::LazyLock;

use chrono::{DateTime, SecondsFormat, SubsecRound, TimeDelta, Utc};

pub type Time = DateTime<Utc>;

/// `offset` days from the first call in this process; negative is the past. Equal offsets give equal times.
pub fn day(offset: impl Into<f64>) -> Time {
    static ORIGIN: LazyLock<Time> = LazyLock::new(|| Utc::now().trunc_subsecs(0));
    *ORIGIN + TimeDelta::seconds((offset.into() * 86_400.0).round() as i64)
}

pub(crate) fn days(count: i64) -> TimeDelta {
    TimeDelta::days(count)
}

/// The length of every simulated subscription period.
pub(crate) const PERIOD: TimeDelta = TimeDelta::days(30);

pub(crate) fn rfc3339(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::AutoSi, true)
}
