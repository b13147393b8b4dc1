//! Turns changes into numbered messages. One transaction does this at a time, after the changes have committed,
//! so the feed has no gaps and a later version never holds an older state.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tillbook_ledger::access::entitlements;
use tillbook_ledger::catalog::Listing;
use tillbook_ledger::record::{Change, RefundChange};
use tillbook_ledger::{Environment, Text, Time, money};
use tillbook_postgres::customers::{Customer, Holder};
use tillbook_postgres::messages::Message;
use tillbook_postgres::{Gate, Tx};

use super::{Beat, endings};
use crate::reads::creators::creator_states;
use crate::reads::customers::{Balances, Entitlements, balances};
use crate::reads::refund_requests::RefundRequestView;
use crate::{Result, Service, decode};

const PROGRESS: &str = "announcer";
const TRANSACTIONS_A_BATCH: i64 = 200;
/// Under load, changes to one customer within this time become one message.
const GATHER: Duration = Duration::from_millis(100);
const BUSY_MESSAGES: usize = 16;
const SAVE_SWEEP_AFTER_MS: i64 = 60_000;

#[derive(Serialize, Deserialize)]
struct Progress {
    #[serde(default)]
    last_version: i64,
    /// Access that ran out by then has been announced.
    swept_through: Time,
}

impl Progress {
    /// The messages themselves say how far it had come, should its own record be lost.
    async fn load(tx: &Tx) -> Result<Option<Self>> {
        let saved: Option<Self> = tx.progress(PROGRESS).await?;
        let Some((last_version, made_at)) = tx.newest_message().await? else { return Ok(saved) };
        Ok(Some(match saved {
            Some(saved) => Self { last_version: saved.last_version.max(last_version), ..saved },
            None => Self { last_version, swept_through: made_at },
        }))
    }
}

/// Versions keep up with the clock's microseconds. A restored database has forgotten the last ones that it gave out,
/// and must still give higher ones.
fn version_before_next(last_version: i64, now: Time) -> i64 {
    last_version.max(now.millis() * 1000)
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
    let saved = Progress::load(&tx).await?;
    let is_recent = saved.as_ref().is_some_and(|saved| tx.now.since(saved.swept_through) < SAVE_SWEEP_AFTER_MS);
    let progress = saved.unwrap_or(Progress { last_version: 0, swept_through: tx.now });
    let batches = tx.take_announcements(TRANSACTIONS_A_BATCH).await?;
    let sweep = endings::sweep(&tx, progress.swept_through).await?;
    let has_more = sweep.has_more || batches.len() as i64 == TRANSACTIONS_A_BATCH;
    if batches.is_empty() && !sweep.is_news && is_recent {
        return Ok(tx.commit().await.map(|()| (false, 0))?);
    }

    let position = version_before_next(progress.last_version, tx.now);
    let mut outbox = Outbox { now: tx.now, position, messages: Vec::new() };
    let (mut coins, mut access, mut earnings) = (Subjects::new(), sweep.customers, Subjects::new());
    let (mut refunds, mut requests) = (Vec::new(), Vec::new());
    for change in batches.into_iter().flatten() {
        match change {
            Change::Balance(environment, customer) => drop(coins.insert((environment, customer))),
            Change::Earnings(environment, creator) => drop(earnings.insert((environment, creator))),
            Change::Access(environment, store, product, customer) => {
                if store.is_none_or(|store| !tx.history.entitlements(store, &Listing::of(product)).is_empty()) {
                    access.insert((environment, customer));
                }
            }
            Change::Refund(refund) => refunds.push((*refund, "refund")),
            Change::Upgrade(credit) => refunds.push((*credit, "upgrade")),
            Change::RefundRequested(request) => requests.push(request.delivery_id),
            Change::Notified { stream, n, what } => {
                let payload = tx.event(stream, n).await?.as_ref().map(decode::payload);
                let data = json!({ "store": what.store, "kind": what.kind, "delivery_id": what.delivery_id, "payload": payload });
                outbox.add("store.notified", what.environment, data);
            }
        }
    }
    let requests = tx.refund_requests_named(&requests).await?;
    let answers = service.jobs_to_answer(&mut tx, &requests).await?;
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
    let sends = service.jobs_to_send(&outbox.messages, None);
    let has_jobs = !sends.is_empty() || !answers.is_empty();
    tx.enqueue(sends).await?;
    tx.enqueue_unless_known(answers).await?;
    tx.save_progress(PROGRESS, &Progress { last_version: outbox.position, swept_through: sweep.through }).await?;
    // Asked again, because the states above would be wrong if the projections had been emptied meanwhile.
    tx.require_whole().await?;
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
    refunds: Vec<(RefundChange, &str)>,
) -> Result<()> {
    let refunded: Subjects =
        refunds.iter().filter_map(|(it, _)| Some((it.environment, it.customer.clone()?))).collect();
    let ids: BTreeSet<&Text> = coins.iter().chain(&access).chain(&refunded).map(|subject| &subject.1).collect();
    let customers = tx.customers(&Vec::from_iter(ids.iter().copied().cloned())).await?;
    let customers: HashMap<&Text, Customer> = ids.into_iter().zip(customers).collect();
    let holder =
        |(environment, id): &Subject| Holder { ids: &customers[id].ids, environment: *environment, at: tx.now };
    let (with_coins, with_access): (Vec<_>, Vec<_>) =
        (coins.union(&refunded).collect(), access.union(&refunded).collect());
    let holders = [&with_coins, &with_access].map(|subjects| Vec::from_iter(subjects.iter().copied().map(holder)));
    let balances: HashMap<_, _> = with_coins.into_iter().zip(balances(tx, &tx.history, &holders[0]).await?).collect();
    let periods = endings::periods_noting_endings(tx, &holders[1]).await?;
    let entitled = periods.iter().map(|periods| entitlements(periods, &tx.history, tx.now, tx.now));
    let entitled: HashMap<_, _> = with_access.into_iter().zip(entitled).collect();

    for (refund, cause) in refunds {
        let subject = (refund.environment, refund.customer.unwrap_or_default());
        let data = json!({
            "customer": customers.get(&subject.1).map(|customer| &customer.id),
            "cause": cause,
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
