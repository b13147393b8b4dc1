//! A life's events in the App Store's words.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::catalog::{FAN, Kind, PRO};
use super::life::{Change, Event, Life};
use crate::apple::{Notification, Transaction};
use crate::ids::uuid_of;
use crate::time::days;

impl Life {
    /// The transaction of an event's charge, as it stands just after the event.
    pub fn apple_transaction(&self, event: usize, bundle_id: &str) -> Transaction {
        let Event { at, charge: index, change } = self.events[event];
        if self.charges[index].is_add_on {
            let base = self.events_in(self.stream_of(event)).next().expect("its base was bought before it");
            return self.with_items(self.apple_transaction(base, bundle_id), event);
        }
        let (charge, snapshot) = (self.charges[index], self.snapshot(event));
        let (stream, first) = (self.streams[charge.stream], self.first_charge(charge.stream));
        let id = |charge: usize, offset: u64| (self.number + 3 * charge as u64 + offset).to_string();
        let was = |change| self.events.iter().any(|event| event.charge == index && event.change == change);
        let name = charge.product.name;
        let transaction = match charge.product.kind {
            Kind::Consumable => Transaction::consumable(name, charge.at),
            Kind::NonConsumable => Transaction::non_consumable(name, charge.at),
            Kind::Pass => Transaction::pass(name, charge.at),
            Kind::Subscription => Transaction::subscription(name, charge.at)
                .with("webOrderLineItemId", id(index, 1))
                .with("expiresDate", snapshot.until.map(|until| until.timestamp_millis()))
                .with("subscriptionGroupIdentifier", if charge.product == FAN { "21000002" } else { "21000001" }),
        };
        let mut transaction = transaction
            .app(bundle_id)
            .environment(self.environment)
            .priced(self.market, charge.unit_price)
            .quantity(charge.quantity)
            .with("transactionId", id(index, if change == Change::Restored { 2 } else { 0 }))
            .with("originalTransactionId", id(first, 0))
            .with("originalPurchaseDate", self.charges[first].at.timestamp_millis())
            .with("appTransactionId", format!("7{}", self.number))
            .with("appAccountToken", (!stream.is_anonymous).then(|| self.account_token()));
        if was(Change::Renewed) || was(Change::Recovered) {
            transaction = transaction.with("transactionReason", "RENEWAL");
        }
        if charge.unit_price.is_zero() {
            transaction = transaction.free_trial();
        }
        if stream.is_family_shared {
            transaction = transaction.family_shared();
        }
        if stream.is_in_bundle {
            transaction = transaction.in_bundle();
        }
        if let Some(predecessor) = stream.predecessor {
            transaction = transaction.with("previousOriginalTransactionId", id(self.first_charge(predecessor), 0));
        }
        if stream.has_second_id && matches!(change, Change::Refunded { .. } | Change::Cancelled) {
            transaction = transaction.with("originalTransactionId", id(first, 2));
        }
        if change == Change::ClaimedAsUpgraded {
            let upgrade = self.events.iter().find(|event| event.change == Change::Upgraded { from: index });
            transaction = transaction.upgraded(upgrade.map_or(at, |upgrade| upgrade.at));
        }
        transaction = self.with_items(transaction, event);
        match (snapshot.refund, snapshot.unshared_at) {
            (Some(refund), _) => {
                let share = (refund.share * Decimal::from(100_000)).to_u32().expect("a share is at most all");
                transaction.partly_refunded(refund.at, share)
            }
            (None, Some(at)) => transaction.unshared(at),
            (None, None) => transaction,
        }
    }

    /// Makes the transaction of a stream with an add-on an Advanced Commerce one, as it stands after the event.
    fn with_items(&self, transaction: Transaction, event: usize) -> Transaction {
        let stream = self.stream_of(event);
        if !self.charges_in(stream).any(|charge| self.charges[charge].is_add_on) {
            return transaction;
        }
        let total = self.charges_in(stream).map(|charge| self.charges[charge].price()).sum();
        let mut transaction =
            transaction.without(&["advancedCommerceInfo"]).with("productId", "generic").priced(self.market, total);
        for index in self.charges_in(stream) {
            let is_its_refund = |it: &&Event| it.charge == index && matches!(it.change, Change::Refunded { .. });
            let refunded_at = self.events[..=event].iter().find(is_its_refund).map(|refund| refund.at);
            transaction = transaction.item(self.charges[index].product.name, self.charges[index].price(), refunded_at);
        }
        transaction
    }

    pub fn apple_notification(&self, event: usize, bundle_id: &str) -> Notification {
        let Event { at, change, .. } = self.events[event];
        let notification = Notification::new(self.apple_kind(event), &self.apple_transaction(event, bundle_id), at)
            .with("notificationUUID", uuid_of(&format!("notification {} {event}", self.number)).to_string())
            .renewal("autoRenewStatus", u8::from(self.snapshot(event).renews));
        match change {
            // The shortest grace has come without its end.
            Change::Grace { until } if until - at == days(3) => notification.renewal("isInBillingRetryPeriod", true),
            Change::Grace { until } => notification.grace_until(until),
            Change::Held if self.is_overdue(event) => notification.grace_until(at),
            Change::Held => notification.renewal("isInBillingRetryPeriod", true).renewal("expirationIntent", 2),
            Change::Downgraded => notification.renewal("autoRenewProductId", PRO.name),
            _ => notification,
        }
    }

    /// Whether an event comes after the end of its period.
    fn is_overdue(&self, event: usize) -> bool {
        let Event { at, charge, .. } = self.events[event];
        self.charges[charge].until.is_some_and(|until| at > until)
    }

    fn apple_kind(&self, event: usize) -> &'static str {
        let (Event { charge, change, .. }, is_overdue) = (self.events[event], self.is_overdue(event));
        match change {
            Change::Bought if self.charges[charge].until.is_none() => "ONE_TIME_CHARGE",
            Change::Bought => "SUBSCRIBED/INITIAL_BUY",
            Change::Renewed => "DID_RENEW",
            Change::Recovered => "DID_RENEW/BILLING_RECOVERY",
            Change::Resubscribed => "SUBSCRIBED/RESUBSCRIBE",
            Change::Upgraded { .. } => "DID_CHANGE_RENEWAL_PREF/UPGRADE",
            Change::Downgraded => "DID_CHANGE_RENEWAL_PREF/DOWNGRADE",
            Change::Cancelled => "DID_CHANGE_RENEWAL_STATUS/AUTO_RENEW_DISABLED",
            Change::Uncancelled => "DID_CHANGE_RENEWAL_STATUS/AUTO_RENEW_ENABLED",
            Change::Extended { .. } => "RENEWAL_EXTENDED",
            Change::Grace { .. } => "DID_FAIL_TO_RENEW/GRACE_PERIOD",
            Change::Held if is_overdue => "GRACE_PERIOD_EXPIRED",
            Change::Held => "DID_FAIL_TO_RENEW",
            Change::Expired if is_overdue => "EXPIRED/BILLING_RETRY",
            Change::Expired => "EXPIRED/VOLUNTARY",
            Change::Unshared => "REVOKE",
            Change::RefundRequested => "CONSUMPTION_REQUEST",
            Change::RefundDeclined => "REFUND_DECLINED",
            Change::Refunded { .. } => "REFUND",
            Change::RefundReversed => "REFUND_REVERSED",
            _ => unreachable!("Apple sends no notification for {change:?}"),
        }
    }
}
