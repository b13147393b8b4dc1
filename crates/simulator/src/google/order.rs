//! One payment to Google Play, and its refunds.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Value, json};

use super::{Purchase, State};
use crate::Market;
use crate::json::without_nulls;
use crate::time::{Time, rfc3339};

/// What Google keeps of a price after tax.
pub(crate) const FEE_PERCENT: i64 = 15;

#[derive(Clone, Debug)]
pub struct Order {
    pub id: String,
    pub at: Time,
    /// The end of the period that a subscription's order pays for.
    pub until: Option<Time>,
    pub unit_price: Decimal,
    pub(super) is_proration: bool,
    pub(super) refunds: Vec<Refund>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Refund {
    pub at: Time,
    /// Of the whole order, for this refund alone.
    pub share: Decimal,
    pub is_last: bool,
    /// Whether it is in the list of voided purchases.
    pub is_void: bool,
}

/// The parts of a price, rounded for each unit so that refunding some of the units is exact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amounts {
    pub total: Decimal,
    pub tax: Decimal,
    pub revenue: Decimal,
}

impl Amounts {
    pub fn of(market: Market, unit_price: Decimal, quantity: u32) -> Self {
        let net = market.round(market.without_tax(unit_price));
        let revenue = net - market.round(net * Decimal::new(FEE_PERCENT, 2));
        let units = Decimal::from(quantity);
        Self { total: unit_price * units, tax: (unit_price - net) * units, revenue: revenue * units }
    }
}

impl Order {
    pub(super) fn new(id: String, at: Time, until: Option<Time>, unit_price: Decimal) -> Self {
        Self { id, at, until, unit_price, is_proration: false, refunds: Vec::new() }
    }

    pub(crate) fn unrefunded_share(&self) -> Decimal {
        Decimal::ONE - self.refunds.iter().map(|refund| refund.share).sum::<Decimal>()
    }

    pub(super) fn json(&self, purchase: &Purchase) -> Value {
        let products =
            Vec::from_iter([&purchase.product].into_iter().chain(purchase.add_on.as_ref().map(|it| &it.product)));
        let units = purchase.quantity * products.len() as u32;
        let Amounts { total, tax, revenue } = Amounts::of(purchase.market, self.unit_price, units);
        let money = |amount| money(purchase.market, amount);
        let details = |refund: &Refund| json!({"total": money(total * refund.share), "tax": money(tax * refund.share)});
        let full = self.refunds.iter().find(|refund| refund.is_last);
        let partial = Vec::from_iter(self.refunds.iter().filter(|refund| !refund.is_last).map(|refund| {
            let time = rfc3339(refund.at);
            json!({"createTime": time, "processTime": time, "state": "PROCESSED_SUCCESSFULLY", "refundDetails": details(refund)})
        }));
        let processed = json!({
            "processedEvent": {"eventTime": rfc3339(self.at)},
            "refundEvent": full.map(|refund| {
                json!({"eventTime": rfc3339(refund.at), "refundReason": "OTHER", "refundDetails": details(refund)})
            }),
            "partialRefundEvents": (!partial.is_empty()).then_some(&partial),
        });
        let (state, history) = match purchase.state {
            State::Pending => ("PENDING", Value::Null),
            State::Abandoned => ("CANCELED", json!({"cancellationEvent": {"eventTime": rfc3339(self.at)}})),
            _ if full.is_some() => ("REFUNDED", processed),
            _ if !partial.is_empty() => ("PARTIALLY_REFUNDED", processed),
            _ => ("PROCESSED", processed),
        };
        let order = json!({
            "orderId": self.id,
            "purchaseToken": purchase.token,
            "state": state,
            "createTime": rfc3339(self.at),
            "lastEventTime": rfc3339(self.refunds.last().map_or(self.at, |refund| refund.at)),
            "salesChannel": "IN_APP",
            "buyerAddress": {"buyerCountry": purchase.market.country},
            "total": money(total),
            "tax": money(tax),
            "developerRevenueInBuyerCurrency": money(revenue * self.unrefunded_share()),
            "orderDetails": {"taxInclusive": !tax.is_zero()},
            "orderHistory": history,
            "lineItems": Value::from_iter(products.iter().map(|product| self.line(purchase, product))),
        });
        without_nulls(order)
    }

    fn line(&self, purchase: &Purchase, product: &str) -> Value {
        let Amounts { total, tax, .. } = Amounts::of(purchase.market, self.unit_price, purchase.quantity);
        let money = |amount| money(purchase.market, amount);
        let phase = match self.is_proration {
            true => "prorationPeriodDetails",
            false if total.is_zero() => "freeTrialDetails",
            false => "baseDetails",
        };
        json!({
            "productId": product,
            "productTitle": product,
            "listingPrice": money(self.unit_price),
            "total": money(total),
            "tax": money(tax),
            "oneTimePurchaseDetails": self.until.is_none().then(|| json!({
                "quantity": purchase.quantity,
                "purchaseOptionId": purchase.purchase_option(),
                "rentalDetails": purchase.is_rental.then(|| json!({})),
            })),
            "subscriptionDetails": self.until.map(|until| json!({
                "basePlanId": purchase.plan,
                "offerPhaseDetails": {phase: {}},
                "servicePeriodStartTime": rfc3339(self.at),
                "servicePeriodEndTime": rfc3339(until),
            })),
        })
    }
}

/// Google leaves out parts that are zero.
pub(super) fn money(market: Market, amount: Decimal) -> Value {
    let amount = amount.round_dp(9);
    let nanos = (amount.fract() * Decimal::from(1_000_000_000)).to_i64();
    json!({
        "currencyCode": market.currency,
        "units": amount.trunc().to_i64().filter(|&units| units != 0).map(|units| units.to_string()),
        "nanos": nanos.filter(|&nanos| nanos != 0),
    })
}
