//! Reports for finance. Each is a table that can be shown as JSON, as CSV or in a terminal.

mod books;
pub mod export;
pub(crate) mod fiscal;
mod operations;
mod sales;
mod table;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use tillbook_ledger::{Environment, Time};
pub use tillbook_postgres::journal::Span;
use utoipa::{IntoParams, ToSchema};

pub use self::table::{Cell, Report};
use crate::{Code, Result, Service};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ReportName {
    Sales,
    StorePayouts,
    TrialBalance,
    DeferredRevenue,
    CreatorLiabilities,
    RefundRequests,
    Repeats,
}

impl ReportName {
    /// The fields of `ReportQuery` that the report uses.
    pub fn options(self) -> &'static [&'static str] {
        match self {
            Self::Sales => &["from", "to", "by", "known_at", "convert"],
            Self::TrialBalance => &["from", "to", "by", "known_at"],
            Self::StorePayouts | Self::DeferredRevenue => &["from", "to", "known_at"],
            Self::RefundRequests | Self::Repeats => &["from", "to"],
            Self::CreatorLiabilities => &["to"],
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReportQuery {
    /// The first day, in UTC. By default, the beginning.
    pub from: Option<NaiveDate>,
    /// The last day, in UTC. By default, the end; for balances, today.
    pub to: Option<NaiveDate>,
    /// Any of day, month, kind, store, app, product and country, separated by commas.
    pub by: Option<String>,
    /// Shows the books as they were known at this time.
    #[param(value_type = Option<String>, format = DateTime)]
    pub known_at: Option<Time>,
    /// Converts sales to the catalog's reporting currency.
    #[serde(default)]
    pub convert: bool,
}

impl ReportQuery {
    /// A new option does not compile until it is listed here, and is then refused by every report that lacks it.
    fn refuse_unused(&self, report: ReportName) -> Result<()> {
        let Self { from, to, by, known_at, convert } = self;
        let options = [
            ("from", from.is_some()),
            ("to", to.is_some()),
            ("by", by.is_some()),
            ("known_at", known_at.is_some()),
            ("convert", *convert),
        ];
        for (option, is_given) in options {
            if is_given && !report.options().contains(&option) {
                let taken = report.options().join(", ");
                return Err(Code::InvalidField.in_field(option, format!("the report {report} takes only {taken}")));
            }
        }
        Ok(())
    }
}

pub fn span(environment: Environment, from: Option<NaiveDate>, to: Option<NaiveDate>) -> Result<Span> {
    let (first, last) = (Time::EPOCH.date(), Time::NEVER.date());
    let (from, to) = (from.unwrap_or(first), to.unwrap_or(last));
    if from > to {
        return Err(Code::InvalidField.in_field("from", "must not be after `to`"));
    }
    Ok(Span { environment, from: from.clamp(first, last), to: to.clamp(first, last) })
}

impl Service {
    pub async fn report(&self, name: ReportName, environment: Environment, query: &ReportQuery) -> Result<Report> {
        query.refuse_unused(name)?;
        let span = span(environment, query.from, query.to)?;
        // Releases of deferred revenue are booked ahead, so a balance needs a day to stop at.
        let to_date = Span { to: query.to.map_or(crate::now().date().max(span.from), |_| span.to), ..span };
        if name == ReportName::Repeats {
            self.save_repeats().await?;
        }
        let mut connection = self.database.report().await?;
        connection.freeze().await?;
        match name {
            ReportName::Sales => sales::sales(&connection, span, query).await,
            ReportName::StorePayouts => sales::store_payouts(&connection, span, query.known_at).await,
            ReportName::TrialBalance => books::trial_balance(&connection, to_date, query).await,
            ReportName::DeferredRevenue => books::deferred_revenue(&connection, to_date, query.known_at).await,
            ReportName::CreatorLiabilities => operations::creator_liabilities(&connection, environment, query.to).await,
            ReportName::RefundRequests => operations::refund_requests(&connection, span).await,
            ReportName::Repeats => operations::repeats(&connection, span).await,
        }
    }
}
