//! The facts in an answer about a subscription. Its orders say what was paid, and its items what there is access to.

use tillbook_ledger::fact::{ChargeKind, Fact, Predecessor, Rank, Snapshot, Stamped, Status};
use tillbook_ledger::money::Ratio;
use tillbook_ledger::{Text, Time, id};

use crate::answer::{ACKNOWLEDGED, Answer, free, listing};
use crate::resource::{Money, Order, OrderItem, Subscription, SubscriptionItem};

impl Subscription {
    fn state(&self) -> &str {
        self.subscription_state.trim_start_matches("SUBSCRIPTION_STATE_")
    }

    fn account_id(&self) -> Option<&Text> {
        self.external_account_identifiers.as_ref()?.obfuscated_external_account_id.as_ref()
    }

    fn item(&self, product: &Text) -> Option<&SubscriptionItem> {
        self.line_items.iter().find(|item| item.product_id == *product)
    }

    /// The products whose access Google means to go on with, as themselves or as their replacements.
    fn renewing(&self) -> Vec<Text> {
        let is_running = matches!(self.state(), "ACTIVE" | "IN_GRACE_PERIOD");
        let renews = |item: &SubscriptionItem| item.auto_renewing_plan.auto_renew_enabled;
        let is_replaced =
            |item: &SubscriptionItem| item.deferred_item_replacement.is_some() && self.line_items.iter().any(renews);
        let items = self
            .line_items
            .iter()
            .filter(|item| is_running && item.expiry_time.is_some() && (renews(item) || is_replaced(item)));
        items.map(|item| id::label(&item.product_id)).collect()
    }
}

/// The order that a deferred change begins with names the future product, and is no payment for it.
fn is_only_announced(line: &OrderItem, item: &SubscriptionItem) -> bool {
    let is_deferred = item.item_replacement.replacement_mode == "DEFERRED";
    line.total() == 0 && (item.expiry_time.is_none() || is_deferred && line.is_proration())
}

/// What share the line's price is of a whole period's.
fn prorated_share(order: &Order, line: &OrderItem, item: Option<&SubscriptionItem>) -> Option<Ratio> {
    let recurring = item.and_then(|item| item.auto_renewing_plan.recurring_price.as_ref());
    let whole = recurring.or(line.listing_price.as_ref())?;
    let tax = line.tax.as_ref().and_then(Money::micros).filter(|_| !order.order_details.tax_inclusive);
    let is_comparable = line.total.as_ref()?.currency_code == whole.currency_code;
    is_comparable.then_some(Ratio::share(line.total() - tax.unwrap_or(0), whole.micros()?))
}

impl Answer {
    pub(crate) fn subscription(&self, subscription: &Subscription, orders: &[Order]) -> Vec<Fact> {
        let mut facts = self.paid_periods(Some(subscription), orders);
        if subscription.test_purchase.is_some() {
            facts.push(Fact::Sandbox);
        }
        if matches!(subscription.state(), "PENDING" | "PENDING_PURCHASE_CANCELED" | "UNSPECIFIED") {
            return facts;
        }
        let running =
            Vec::from_iter(subscription.line_items.iter().filter_map(|item| self.access(item, subscription, orders)));
        let ends_at = running.iter().map(Snapshot::access_until).max().unwrap_or(self.began_at);
        facts.extend(running.into_iter().map(|charge| Fact::Charge(charge.into())));
        let acknowledged = subscription.acknowledgement_state.as_deref() == Some(ACKNOWLEDGED);
        facts.push(Fact::Status(Status { ends_at, acknowledged, renewing: subscription.renewing(), ..self.status() }));
        facts.push(self.follows(subscription));
        facts
    }

    /// One charge for each line of each of the token's paid orders.
    pub(crate) fn paid_periods(&self, subscription: Option<&Subscription>, orders: &[Order]) -> Vec<Fact> {
        let paid = orders.iter().filter(|order| order.is_paid() && order.is_for(&self.token));
        let lines = paid.flat_map(|order| order.line_items.iter().map(move |line| (order, line)));
        lines.map(|(order, line)| Fact::Charge(self.paid_period(order, line, subscription).into())).collect()
    }

    fn paid_period(&self, order: &Order, line: &OrderItem, subscription: Option<&Subscription>) -> Snapshot {
        let region = subscription.and_then(|subscription| subscription.region_code.as_ref());
        let blank = self.snapshot(&order.order_id, ChargeKind::Period, &line.product_id, order.paid_at(), region);
        let mut charge = self.priced(blank, order, subscription);
        let item = subscription.and_then(|subscription| subscription.item(&line.product_id));
        let period = line.subscription_details.as_ref();
        let plan = period.and_then(|period| period.base_plan_id.as_ref());
        let plan = plan.or(item.and_then(|item| item.offer_details.base_plan_id.as_ref()));
        charge.details.value.listing = listing(charge.product(), plan);
        charge.details.rank = Rank::Stated;
        charge.token = self.owner(subscription.and_then(Subscription::account_id));
        charge.paid_period = period.and_then(|it| it.service_period_end_time.zip(it.service_period_start_time));
        if item.is_some_and(|item| is_only_announced(line, item)) {
            charge.expires_at = Some(self.stamped(false, charge.access_from()));
        }
        if subscription.is_some() && item.is_none() {
            // An item that was refunded and is no longer listed has been revoked.
            for refund in charge.refunds.iter_mut().filter(|refund| refund.share == Ratio::ONE) {
                refund.revokes = true;
            }
        }
        // The recurring price may have changed since, unless this is the latest order.
        let is_latest = item.is_some_and(|item| item.latest_successful_order_id.as_ref() == Some(&order.order_id));
        let phase = item.filter(|_| is_latest).and_then(|item| item.offer_phase.as_ref());
        let is_proration = line.is_proration() || phase.is_some_and(|phase| phase.proration_period.is_some());
        let share = prorated_share(order, line, item).filter(|_| is_proration);
        charge.proration = Some(self.stamped(is_latest, share.unwrap_or(Ratio::ONE)));
        charge
    }

    /// The item's latest period, as far as the subscription itself describes it. None while it is yet to begin.
    fn access(&self, item: &SubscriptionItem, subscription: &Subscription, orders: &[Order]) -> Option<Snapshot> {
        let is_off = matches!(subscription.state(), "PAUSED" | "ON_HOLD" | "EXPIRED");
        let until = if is_off { item.expiry_time?.min(self.began_at) } else { item.expiry_time? };
        let order_id = item.latest_successful_order_id.as_ref();
        let order = orders.iter().find(|order| Some(&order.order_id) == order_id);

        // After a deferred plan change the old product runs on under the new token, paid for by the old one.
        let awaits_change = subscription.linked_purchase_token.is_some()
            && subscription.line_items.iter().any(|item| item.expiry_time.is_none());
        let is_own = |order: &Order| {
            order.is_for(&self.token) && order.line_items.iter().any(|line| line.product_id == item.product_id)
        };
        let access_only = order_id.is_none() || order.map_or(awaits_change, |order| !is_own(order));
        let is_renewal = !access_only && order_id.is_some_and(|id| id.contains(".."));
        let guessed_at =
            if is_renewal { self.began_at.min(until) } else { subscription.start_time.unwrap_or(self.began_at) };
        let at = order.filter(|_| !access_only).map_or(guessed_at, Order::paid_at);

        let id = order_id.map_or("access", Text::as_str);
        let mut charge = self.snapshot(id, ChargeKind::Period, &item.product_id, at, subscription.region_code.as_ref());
        charge.details.value.listing = listing(charge.product(), item.offer_details.base_plan_id.as_ref());
        charge.details.value.access_only = access_only;
        charge.details.rank = Rank::stated_if(access_only);
        charge.references.extend(order_id.filter(|_| !access_only).map(|id| id::label(id)));
        charge.token = self.owner(subscription.account_id());
        charge.expires_at = Some(self.stamped(true, until));
        let phase = item.offer_phase.as_ref();
        if phase.is_some_and(|phase| phase.free_trial.is_some()) {
            charge.price = Some(free());
        }
        if phase.is_some_and(|phase| phase.proration_period.is_some()) {
            // Its coins wait for the order, which says what share of a period was paid.
            charge.proration = Some(Stamped { rank: Rank::Guessed, at: Time::EPOCH, value: Ratio::ZERO });
        }
        Some(charge)
    }

    fn follows(&self, subscription: &Subscription) -> Fact {
        let lapsed = subscription.out_of_app_purchase_context.as_ref();
        let linked = subscription.linked_purchase_token.as_ref();
        let token = linked.or(lapsed.and_then(|lapsed| lapsed.expired_purchase_token.as_ref()));
        let predecessor =
            |token: &Text| Predecessor { id: token.clone(), stream: id::google_stream(&self.package, token) };
        let ids = lapsed.and_then(|lapsed| lapsed.expired_external_account_identifiers.as_ref());
        Fact::Follows {
            predecessor: token.filter(|token| **token != self.token).map(predecessor),
            at: subscription.start_time.unwrap_or(self.began_at),
            replaces: linked.is_some(),
            owner: self.owner(ids.and_then(|ids| ids.obfuscated_external_account_id.as_ref())).map(|(_, id)| id),
        }
    }
}
