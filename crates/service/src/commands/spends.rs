//! Spends, gifts and their reversals.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tillbook_ledger::event::{Draws, Event, Purpose};
use tillbook_ledger::money::MAX_MICROS;
use tillbook_ledger::wallet::{Unspendable, Wallet, reversal_key, spend_key};
use tillbook_ledger::{Environment, Text};
use tillbook_postgres::customers::{Customer, Holder};
use tillbook_postgres::idempotency::Remembered;
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::{Gate, Lock, Tx};
use utoipa::ToSchema;
use uuid::Uuid;

use super::wallets::{Locked, Owner, balance};
use super::{Context, Once, known_wallet, positive_coins};
use crate::batch::isolating;
use crate::error::party;
use crate::{Code, Result, Service};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Spend {
    pub wallet: String,
    #[schema(minimum = 1, maximum = 1000000000000_i64)]
    pub amount: i64,
    /// Makes the spend a gift.
    pub creator: Option<String>,
}

/// What a command did to a wallet.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Spent {
    pub id: Uuid,
    #[schema(value_type = i64)]
    pub balance: i128,
}

pub struct Asked {
    context: Context,
    once: Once,
    customer: Text,
    creator: Option<Text>,
    spend: Spend,
}

#[derive(Default)]
struct Decision {
    answers: Vec<Result<Spent>>,
    events: Vec<NewEvent>,
    remembered: Vec<(Uuid, Remembered)>,
}

pub(crate) async fn spend_batch(service: Service, asked: Arc<[Asked]>) -> Result<Vec<Result<Spent>>> {
    let service = &service;
    let answers =
        isolating(&asked, |asked| service.database.transact(Gate::Shared, move |tx| spend_all(service, tx, asked)))
            .await?;
    service.wake.announcer.notify_one();
    Ok(answers)
}

async fn spend_all(service: &Service, mut tx: Tx, asked: &[Asked]) -> Result<Vec<Result<Spent>>> {
    let owners = asked.iter().map(|asked| Owner { id: asked.customer.clone(), environment: asked.context.environment });
    let locked = service.lock_wallets(&mut tx, &Vec::from_iter(owners)).await?;
    let known = tx.recall(&Vec::from_iter(asked.iter().map(|asked| asked.once.key))).await?;
    // Until a lot's stream is claimed, a projector may still move it to another owner: so decide again once it is.
    let decision = loop {
        let decision = decide(&tx, asked, &locked, known.clone()).await?;
        if !tx.lock(Lock::Claim, decision.events.iter().map(|event| event.stream)).await? {
            break decision;
        }
    };
    if !decision.events.is_empty() {
        service.record(&mut tx, &decision.events).await?;
        tx.remember_and_commit(&decision.remembered).await?;
    } else {
        if !known.is_empty() {
            tx.await_standbys().await?;
        }
        tx.commit().await?;
    }
    Ok(decision.answers)
}

async fn decide(
    tx: &Tx,
    asked: &[Asked],
    Locked { customers, on_hold }: &Locked,
    mut known: HashMap<Uuid, Remembered>,
) -> Result<Decision> {
    let owner =
        |(asked, customer): (&Asked, &Customer)| (customer.environment(asked.context.environment), customer.id.clone());
    let owners: BTreeMap<(Environment, Text), &Customer> =
        asked.iter().zip(customers).map(|pair| (owner(pair), pair.1)).collect();
    let holders = owners.iter().map(|((environment, _), customer)| Holder {
        ids: &customer.ids,
        environment: *environment,
        at: tx.now,
    });
    let names: BTreeSet<Text> = asked.iter().filter_map(|asked| known_wallet(tx, &asked.spend.wallet).ok()).collect();
    let lots = tx.open_lots(&Vec::from_iter(holders), &names.iter().collect()).await?;
    let lots: HashMap<_, _> = owners.into_keys().zip(lots).collect();

    let (mut decision, mut wallets) = (Decision::default(), HashMap::new());
    for (asked, customer) in asked.iter().zip(customers) {
        let mut spend = || {
            let (name, owner) = (known_wallet(tx, &asked.spend.wallet)?, owner((asked, customer)));
            let purpose = purpose(tx, &name, asked)?;
            let wallet = wallets.entry((owner.clone(), name.clone())).or_insert_with(|| {
                let own = lots[&owner].iter().filter(|(_, lot)| lot.wallet == name);
                let mut wallet = Wallet::new(own.cloned().collect(), tx.now);
                for (stream, lot) in on_hold {
                    if lot.wallet == name && lot.environment == owner.0 && customer.ids.contains(&lot.customer) {
                        wallet.hold(*stream, lot);
                    }
                }
                wallet
            });
            let id = Uuid::now_v7();
            let decided = wallet.spend(id, asked.spend.amount, &purpose).map_err(|cause| match cause {
                Unspendable::InsufficientBalance { .. } => Code::InsufficientBalance.because(cause),
                Unspendable::RefundPending { .. } => Code::Backlog.because(cause),
            })?;
            decision
                .events
                .extend(decided.iter().map(|decided| NewEvent::from(decided).by(&asked.context.caller.name)));
            Ok(Spent { id, balance: wallet.balance() })
        };
        let answer = match known.entry(asked.once.key) {
            Entry::Occupied(remembered) => asked.once.repeat(remembered.get()),
            Entry::Vacant(slot) => spend().and_then(|spent| {
                decision.remembered.push((asked.once.key, slot.insert(asked.once.answered(&spent)?).clone()));
                Ok(spent)
            }),
        };
        decision.answers.push(answer);
    }
    Ok(decision)
}

fn purpose(tx: &Tx, wallet: &Text, asked: &Asked) -> Result<Purpose> {
    let Some((creator, catalog)) = asked.creator.clone().zip(tx.history.newest()) else { return Ok(Purpose::Spend) };
    let missing =
        |currency| Code::MissingRate.because(format!("the catalog has no rate from {currency} to the payout currency"));
    let gift = catalog.gift(wallet, creator, tx.now).map_err(missing)?;
    let earning = i128::from(gift.per_coin) * i128::from(asked.spend.amount);
    if earning > MAX_MICROS.into() || gift.exchange.of_total(earning) > MAX_MICROS.into() {
        return Err(Code::InvalidField.in_field("amount", "would earn more than one entry can hold"));
    }
    Ok(Purpose::Gift(gift))
}

/// A spend's draws, by stream.
async fn draws_of(tx: &Tx, spend: Uuid) -> Result<Vec<(Uuid, Draws)>> {
    let read = async |keys: Vec<Uuid>| -> Result<Vec<(Uuid, Draws)>> {
        let mut found = Vec::new();
        for event in tx.events_by_key(&keys).await? {
            if let Event::Drawn(draws) = serde_json::from_slice(event.body())? {
                found.push((event.stream(), draws));
            }
        }
        found.sort_by_key(|(stream, _)| *stream);
        Ok(found)
    };
    let first =
        read(vec![spend_key(spend, 0)]).await?.pop().ok_or_else(|| Code::NotFound.because("there is no such spend"))?;
    read((0..first.1.streams).map(|index| spend_key(spend, index)).collect()).await
}

impl Service {
    pub async fn spend(&self, context: Context, customer: &str, spend: Spend) -> Result<Spent> {
        let (customer, creator) =
            (party("id", customer)?, spend.creator.as_deref().map(|id| party("creator", id)).transpose()?);
        positive_coins(spend.amount)?;
        let once = context.once("spend", &customer, &spend)?;
        self.spends.submit(Asked { context, once, customer, creator, spend }).await
    }

    /// Puts a spend's coins back in their lots. Reversing it again changes nothing.
    pub async fn reverse_spend(&self, context: Context, id: Uuid) -> Result<Spent> {
        self.command(Some(context.once("reversal", &id.to_string(), &())?), async |tx| {
            let parts = draws_of(tx, id).await?;
            let Draws { environment, wallet, draws, .. } = parts[0].1.clone();
            context.require_environment("spend", environment)?;
            let customer = self.lock_wallets_of(tx, &draws[0].customer, Some(environment)).await?;
            let returned = |(index, (stream, draws))| {
                NewEvent::own(stream, Some(reversal_key(id, index)), &Event::Returned(draws)).by(&context.caller.name)
            };
            self.record(tx, &Vec::from_iter((0..).zip(parts).map(returned))).await?;
            Ok(Spent { id, balance: balance(tx, &customer, environment, &wallet).await? })
        })
        .await
    }
}
