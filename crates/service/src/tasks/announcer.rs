//! Turns changes into numbered messages. One transaction does this at a time, after the changes have committed,
//! so the feed has no gaps and a later version never holds an older state.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tillbook_ledger::access::entitlements;
use tillbook_ledger::record::{Change, RefundChange};
use tillbook_ledger::{Environment, Text, Time, money};
use tillbook_postgres::customers::{Customer, Holder};
use tillbook_postgres::messages::Message;
use tillbook_postgres::{Gate, Tx};

use super::Beat;
use crate::reads::creators::creator_states;
use crate::reads::customers::{Balances, Entitlements, balances, entitled, periods};
use crate::reads::refund_requests::RefundRequestView;
use crate::{Result, Service};

const PROGRESS: &str = "announcer";
const TRANSACTIONS_A_BATCH: i64 = 200;
const ENDINGS_A_BATCH: i64 = 1000;
/// Under load, changes to one customer within this time become one message.
const GATHER: Duration = Duration::from_millis(100);
const BUSY_MESSAGES: usize = 16;
const SAVE_SWEEP_AFTER_MS: i64 = 60_000;

#[derive(Serialize, Deserialize)]
struct Progress {
    position: i64,
    /// Access that ran out by then has been announced.
    swept_through: Time,
}

type Subject = (Environment, Text);
type Subjects = BTreeSet<Subject>;

#[derive(Serialize)]
struct Changed<'a> {
    customer: &'a Text,
    #[serde(flatten)]
    state: State<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum State<'a> {
    Balances(&'a Balances),
    Entitlements(&'a Entitlements),
}

pub async fn run(service: Service, mut beat: Beat) {
    while beat.goes_on() {
        match beat.check(service.database.transact(Gate::Shared, |tx| announce(&service, tx)).await).await {
            Some((true, _)) => {}
            Some((false, BUSY_MESSAGES..)) => beat.sleep(GATHER).await,
            _ => beat.idle(&service.wake.announcer).await,
        }
    }
}

struct Outbox {
    now: Time,
    position: i64,
    messages: Vec<Message>,
}

impl Outbox {
    fn add(&mut self, kind: &str, environment: Environment, state: impl Serialize) {
        #[derive(Serialize)]
        struct Data<T> {
            environment: Environment,
            version: i64,
            #[serde(flatten)]
            state: T,
        }
        #[derive(Serialize)]
        struct Body<'a, T> {
            r#type: &'a str,
            timestamp: Time,
            data: Data<T>,
        }
        self.position += 1;
        let body =
            Body { r#type: kind, timestamp: self.now, data: Data { environment, version: self.position, state } };
        let body = serde_json::to_string(&body).expect("a state is an object with text keys");
        self.messages.push(Message { position: self.position, environment, body });
    }
}

/// Returns whether more is waiting, and how many messages it made.
async fn announce(service: &Service, mut tx: Tx) -> Result<(bool, usize)> {
    if !tx.try_turn(PROGRESS).await? {
        return Ok(tx.commit().await.map(|()| (false, 0))?);
    }
    let saved: Option<Progress> = tx.progress(PROGRESS).await?;
    let (position, swept_through) = saved.as_ref().map_or((0, tx.now), |saved| (saved.position, saved.swept_through));
    let batches = tx.take_announcements(TRANSACTIONS_A_BATCH).await?;
    let endings = tx.periods_ended(swept_through, tx.now, ENDINGS_A_BATCH).await?;
    let has_more_endings = endings.len() as i64 >= ENDINGS_A_BATCH;
    let has_more = has_more_endings || batches.len() as i64 == TRANSACTIONS_A_BATCH;
    if batches.is_empty() && endings.is_empty() && saved.is_some() && tx.now.since(swept_through) < SAVE_SWEEP_AFTER_MS
    {
        return Ok(tx.commit().await.map(|()| (false, 0))?);
    }

    let mut outbox = Outbox { now: tx.now, position, messages: Vec::new() };
    let (mut coins, mut access, mut earnings) = (Subjects::new(), ran_out(&tx, &endings).await?, Subjects::new());
    let (mut refunds, mut requests) = (Vec::new(), Vec::new());
    for change in batches.into_iter().flatten() {
        match change {
            Change::Balance(environment, customer) => drop(coins.insert((environment, customer))),
            Change::Earnings(environment, creator) => drop(earnings.insert((environment, creator))),
            Change::Access(environment, store, product, customer) => {
                let listed =
                    store.zip(tx.history.newest()).and_then(|(store, catalog)| catalog.product(store, &product));
                if store.is_none() || listed.is_some_and(|product| !product.entitlements.is_empty()) {
                    access.insert((environment, customer));
                }
            }
            Change::Refund(refund) => refunds.push(*refund),
            Change::RefundRequested(request) => requests.push(request.delivery_id),
        }
    }
    let requests = tx.refund_requests_named(&requests).await?;
    let mut jobs = service.jobs_to_answer(&mut tx, &requests).await?;
    requests.into_iter().for_each(|it| outbox.add("refund.requested", it.environment, RefundRequestView::from(it)));
    tell_of_customers(&tx, &mut outbox, coins, access, refunds).await?;
    for environment in [Environment::Production, Environment::Sandbox] {
        let creators: Vec<Text> =
            earnings.iter().filter(|subject| subject.0 == environment).map(|subject| subject.1.clone()).collect();
        for (creator, state) in creator_states(&tx, environment, &creators, tx.now).await? {
            outbox.add("earnings.changed", environment, json!({ "creator": creator, "balances": state.balances }));
        }
    }

    tx.add_messages(&outbox.messages).await?;
    jobs.extend(service.jobs_to_send(&outbox.messages, None));
    let has_jobs = !jobs.is_empty();
    tx.enqueue(jobs).await?;
    let swept_through =
        endings.last().filter(|_| has_more_endings).map_or(tx.now, |ending| ending.2).max(swept_through);
    tx.save_progress(PROGRESS, &Progress { position: outbox.position, swept_through }).await?;
    tx.commit().await?;
    if has_jobs {
        service.wake.jobs.notify_one();
    }
    Ok((has_more, outbox.messages.len()))
}

/// Adds the messages about refunds, balances and entitlements, each with the state that it is about.
async fn tell_of_customers(
    tx: &Tx,
    outbox: &mut Outbox,
    coins: Subjects,
    access: Subjects,
    refunds: Vec<RefundChange>,
) -> Result<()> {
    let refunded: Subjects = refunds.iter().filter_map(|it| Some((it.environment, it.customer.clone()?))).collect();
    let ids: BTreeSet<&Text> = coins.iter().chain(&access).chain(&refunded).map(|subject| &subject.1).collect();
    let customers = tx.customers(&Vec::from_iter(ids.iter().copied().cloned())).await?;
    let customers: HashMap<&Text, Customer> = ids.into_iter().zip(customers).collect();
    let holder =
        |(environment, id): &Subject| Holder { ids: &customers[id].ids, environment: *environment, at: tx.now };
    let (with_coins, with_access): (Vec<_>, Vec<_>) =
        (coins.union(&refunded).collect(), access.union(&refunded).collect());
    let holders = [&with_coins, &with_access].map(|subjects| Vec::from_iter(subjects.iter().copied().map(holder)));
    let balances: HashMap<_, _> = with_coins.into_iter().zip(balances(tx, &tx.history, &holders[0]).await?).collect();
    let entitled: HashMap<_, _> = with_access.into_iter().zip(entitled(tx, &tx.history, &holders[1]).await?).collect();

    for refund in refunds {
        let subject = (refund.environment, refund.customer.unwrap_or_default());
        let data = json!({
            "customer": customers.get(&subject.1).map(|customer| &customer.id),
            "store": refund.store,
            "product": refund.product,
            "reference": refund.reference,
            "refunded_share": refund.after.to_decimal().round_dp(6),
            "currency": refund.currency,
            "refunded": refund.gross.map(|gross| money::format(refund.after.of(gross), &refund.currency)),
            "balances": balances.get(&subject),
            "entitlements": entitled.get(&subject),
        });
        outbox.add(
            if refund.after > refund.before { "purchase.refunded" } else { "purchase.refund_reversed" },
            refund.environment,
            data,
        );
    }
    // Two aliases of one customer make one message.
    let distinct =
        |subjects| BTreeMap::from_iter(Subjects::iter(subjects).map(|it| ((it.0, &customers[&it.1].id), it)));
    for ((environment, customer), subject) in distinct(&coins) {
        outbox.add("balance.changed", environment, Changed { customer, state: State::Balances(&balances[subject]) });
    }
    for ((environment, customer), subject) in distinct(&access) {
        outbox.add(
            "entitlement.changed",
            environment,
            Changed { customer, state: State::Entitlements(&entitled[subject]) },
        );
    }
    Ok(())
}

/// The customers for whom the end of a period ended an entitlement. A renewal in time ends none.
async fn ran_out(tx: &Tx, endings: &[(Environment, Text, Time)]) -> Result<Subjects> {
    if endings.is_empty() {
        return Ok(Subjects::new());
    }
    let customers = tx.customers(&Vec::from_iter(endings.iter().map(|ending| ending.1.clone()))).await?;
    let holders = endings.iter().zip(&customers).map(|(ending, customer)| Holder {
        ids: &customer.ids,
        environment: ending.0,
        at: ending.2,
    });
    let periods = periods(tx, &tx.history, &Vec::from_iter(holders)).await?;
    let ended = endings.iter().zip(periods).filter(|((.., at), periods)| {
        entitlements(periods, tx.history.newest(), at.plus(-1))
            .values()
            .any(|entitlement| entitlement.expires_at == Some(*at))
    });
    Ok(ended.map(|((environment, customer, _), _)| (*environment, customer.clone())).collect())
}
