//! Google's earnings report: one row for each charge, fee and refund of either.

use chrono_tz::America::Los_Angeles;
use rust_decimal::Decimal;

use super::{Movement, Rows};
use crate::Market;
use crate::google::Amounts;
use crate::history::catalog::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Old,
    Middle,
    Of2026,
}

impl Layout {
    pub const ALL: [Self; 3] = [Self::Old, Self::Middle, Self::Of2026];

    pub fn columns(self) -> usize {
        match self {
            Self::Old => 19,
            Self::Middle => 26,
            Self::Of2026 => 27,
        }
    }

    fn header(self) -> String {
        let [package, sku, postcode, plan] = match self {
            Self::Of2026 => ["Package ID", "SKU ID", "Buyer Postcode", "Base Plan or Purchase Option ID"],
            _ => ["Product id", "Sku Id", "Buyer Postal Code", "Base Plan ID"],
        };
        format!(
            "Description|Transaction Date|Transaction Time|Tax Type|Transaction Type|Refund Type|Product Title|\
             {package}|Product Type|{sku}|Hardware|Buyer Country|Buyer State|{postcode}|Buyer Currency|\
             Amount (Buyer Currency)|Currency Conversion Rate|Merchant Currency|Amount (Merchant Currency)|{plan}|\
             Offer ID|Group ID|First USD 1M Eligible|Service Fee %|Fee Description|Promotion ID|Sales Channel"
        )
    }

    /// Each layout is the start of the next.
    fn write(self, rows: &mut Rows, cells: &str) -> csv::Result<()> {
        rows.write_record(cells.split('|').take(self.columns()))
    }
}

pub(super) fn earnings<'a>(
    rows: &mut Rows,
    layout: Layout,
    package_name: &str,
    movements: impl Iterator<Item = &'a Movement>,
) -> csv::Result<()> {
    layout.write(rows, &layout.header())?;
    for movement @ &Movement { market, share, .. } in movements {
        let Amounts { total, tax, revenue } = Amounts::of(market, movement.unit_price, movement.quantity);
        // Google remits the tax, and leaves it out of the charge.
        let charge = market.round((total - tax) * share);
        let fee = market.round((revenue - movement.extra_fee(total - tax)) * share) - charge;
        let (suffix, refund_type) = match share {
            _ if share == Decimal::ONE => ("", ""),
            _ if share == Decimal::NEGATIVE_ONE => (" refund", "Full"),
            _ => (" refund", "Partial"),
        };
        let when = movement.settled_at.with_timezone(&Los_Angeles).format("%b %-d, %Y|%-I:%M:%S %p %Z").to_string();
        let (product_type, plan) = match (movement.product.kind, layout) {
            (Kind::Subscription, Layout::Old) => ("1", ""),
            (_, Layout::Old) => ("0", ""),
            (Kind::Subscription, _) => ("subscription", "monthly"),
            _ => ("inapp", ""),
        };
        let (package, product) =
            (if movement.is_other_app { "com.example.other" } else { package_name }, movement.product_id());
        let item =
            format!("{product}|{package}|{product_type}|{product}|oriole|{}|||{}", market.country, market.currency);
        let terms = format!("{plan}|||Yes|{}|||IN_APP", movement.google_fee_percent());
        let (order_id, rate) = (&movement.order_id, (Decimal::ONE / market.per_dollar()).round_dp(6));
        for (kind, amount) in [("Charge", charge), ("Google fee", fee)] {
            let amounts = format!("{amount}|{rate:.6}|USD|{:.2}", Market::USA.round(amount * rate));
            layout.write(rows, &format!("{order_id}|{when}||{kind}{suffix}|{refund_type}|{item}|{amounts}|{terms}"))?;
        }
    }
    Ok(())
}
