//! Which resources a lookup reads: a token, and those of its orders that the log lacks.

use std::collections::{BTreeSet, HashMap};

use serde_json::value::RawValue;
use tillbook_ledger::fact::{TokenKind, Void};

use tillbook_ledger::{Text, Time};

use crate::answer::Answer;
use crate::api::{Api, ApiError, Bucket};
use crate::resource::{OneTime, Order, Subscription};

/// How far back a lookup follows renewal numbers: twenty years of weekly renewals.
const MAX_RENEWALS: usize = 1040;

/// The ids of the orders before `latest`, newest first: renewals add `..0`, `..1` and so on to the first id.
fn earlier_orders(latest: &str) -> impl Iterator<Item = Text> {
    let numbered = latest.rsplit_once("..").and_then(|(first, number)| Some((first, number.parse::<u32>().ok()?)));
    let ids = numbered.into_iter().flat_map(|(first, number)| {
        (0..number).rev().map(move |number| format!("{first}..{number}").into()).chain([first.into()])
    });
    ids.take(MAX_RENEWALS)
}

impl Api {
    /// None if Google does not know the order, which for a new one may be a matter of seconds.
    async fn order(&self, package: &str, order_id: &str) -> Result<Option<Box<RawValue>>, ApiError> {
        match self.resource(Bucket::Orders, package, &["orders", order_id]).await {
            Err(error) if error.is_unknown() => Ok(None),
            found => found.map(Some),
        }
    }

    /// The answer keeps the order even if it cannot be read.
    async fn add_order(&self, answer: &mut Answer, order_id: &str) -> Result<Option<Order>, ApiError> {
        let Some(raw) = self.order(&answer.package, order_id).await? else { return Ok(None) };
        let order = serde_json::from_str(raw.get());
        answer.orders.push(raw);
        Ok(Some(order?))
    }

    /// The token that an order belongs to, and its kind.
    pub async fn token_of(&self, package: &str, order_id: &str) -> Result<Option<(Text, TokenKind)>, ApiError> {
        let Some(raw) = self.order(package, order_id).await? else { return Ok(None) };
        let order: Order = serde_json::from_str(raw.get())?;
        let is_subscription = order.line_items.iter().any(|item| item.subscription_details.is_some());
        let kind = if is_subscription { TokenKind::Subscription } else { TokenKind::OneTime };
        // The app itself is no in-app purchase, and has no token to look up.
        let is_paid_app = order.line_items.iter().any(|item| item.paid_app_details.is_some());
        Ok(order.purchase_token.filter(|_| !is_paid_app).map(|token| (token, kind)))
    }

    /// Fills `answer` with its token's state, its latest orders, the `wanted` ones, and the earlier ones since
    /// `opens_at` that are not `known` (with when they were paid). Returns whether an order lags: it is not
    /// there, is pending, or does not show a refund that is known of.
    pub async fn look_up(
        &self,
        answer: &mut Answer,
        wanted: &[Text],
        known: &[(Text, Time)],
        voids: &[Void],
        opens_at: Time,
    ) -> Result<bool, ApiError> {
        let (bucket, api) = match answer.kind {
            TokenKind::Subscription => (Bucket::Subscriptions, "subscriptionsv2"),
            TokenKind::OneTime => (Bucket::OneTime, "productsv2"),
        };
        answer.purchase =
            match self.resource(bucket, &answer.package, &["purchases", api, "tokens", &answer.token]).await {
                Ok(purchase) => Some(purchase),
                // Orders outlive their token, and a refund of one still has to be booked.
                Err(error) if error.status() == Some(410) && !wanted.is_empty() => None,
                Err(error) => return Err(error),
            };
        let mut items = Vec::new();
        let latest: BTreeSet<Text> = match (answer.kind, answer.purchase.as_deref().map(RawValue::get)) {
            (_, None) => BTreeSet::new(),
            (TokenKind::Subscription, Some(json)) => {
                let items = serde_json::from_str::<Subscription>(json)?.line_items;
                items.into_iter().filter_map(|item| item.latest_successful_order_id).collect()
            }
            (TokenKind::OneTime, Some(json)) => {
                let purchase: OneTime = serde_json::from_str(json)?;
                items = purchase.product_line_item;
                purchase
                    .order_id
                    .filter(|_| purchase.purchase_state_context.purchase_state != "PENDING")
                    .into_iter()
                    .collect()
            }
        };

        let mut paid_at: HashMap<Text, Option<Time>> = HashMap::new();
        let mut is_lacking = false;
        for id in latest.iter().chain(wanted.iter().filter(|id| !latest.contains(*id))) {
            let found = self.add_order(answer, id).await?;
            is_lacking |= found.as_ref().map_or(latest.contains(id), |order| {
                let voided_at = voids.iter().filter(|void| void.charge == *id).map(|void| void.at).max();
                let lacks_refund = wanted.contains(id) && !order.shows_refund(voided_at);
                order.is_pending()
                    || lacks_refund
                    || matches!(&items[..], [item] if item.product_offer_details.is_ahead_of(order))
            });
            paid_at.insert(id.clone(), found.as_ref().map(Order::paid_at));
        }
        paid_at.extend(known.iter().map(|(id, at)| (id.clone(), Some(*at))));
        for newest in &latest {
            let mut reached = paid_at[newest];
            for id in earlier_orders(newest) {
                if reached.is_some_and(|at| at < opens_at) {
                    break;
                }
                if !paid_at.contains_key(&id) {
                    let found = self.add_order(answer, &id).await?;
                    paid_at.insert(id.clone(), found.as_ref().map(Order::paid_at));
                }
                reached = paid_at[&id];
            }
        }
        answer.read()?;
        Ok(is_lacking)
    }
}
