//! Plays one customer's script against the service.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Counts, Difference};
use crate::history::catalog::Kind;
use crate::history::life::Change;
use crate::json::without_nulls;
use crate::model::{Action, Script};
use crate::time::rfc3339;
use crate::{Client, Delivery, Reply, Store, Stores};

pub(super) struct Actor<'a> {
    pub script: Script,
    pub counts: Counts,
    pub differences: Vec<Difference>,
    stores: &'a Stores,
    client: Client,
    /// The id under which the app knows the customer now.
    id: String,
    position: usize,
    last_spend: String,
}

impl<'a> Actor<'a> {
    pub fn new(stores: &'a Stores, client: &Client, script: Script) -> Self {
        let lost = script.lost.len() as u64;
        let backfilled = if script.life.store == Store::Apple { lost } else { 0 };
        Self {
            counts: Counts { customers: 1, lost, backfilled, ..Counts::default() },
            differences: Vec::new(),
            stores,
            client: client.in_environment(script.life.environment),
            id: script.life.account_token(),
            position: 0,
            last_spend: String::new(),
            script,
        }
    }

    pub fn is_done(&self) -> bool {
        self.position == self.script.actions.len()
    }

    /// Plays on until the service must settle.
    pub async fn play_round(&mut self) -> Result<()> {
        while let Some((_, action)) = self.script.actions.get(self.position).cloned() {
            self.position += 1;
            match action {
                Action::Settle => break,
                Action::Lose { .. } => {}
                Action::Deliver { event, copy, is_repeat, shown } => {
                    match self.client.post(&self.delivery(event, copy, &shown)).await? {
                        200 => {
                            self.counts.deliveries += 1;
                            self.counts.repeats += u64::from(is_repeat);
                        }
                        status => self.differ(format!("a delivery got {status}")),
                    }
                }
                Action::Claim { event, shown } => self.ask("POST", "claims", self.claim(event, &shown)).await?,
                Action::Transfer { event, shown } => {
                    let mut claim = self.claim(event, &shown);
                    claim["transfer"] = true.into();
                    let path = format!("customers/{}/claims", self.script.life.transferee());
                    let reply = self.client.send("POST", &path, Some(&claim), None).await?;
                    self.require_success("a transfer", &reply);
                }
                Action::Spend { coins, creator, balance } => self.spend(coins, creator, balance).await?,
                Action::ReverseLastSpend => {
                    let reply =
                        self.client.command(&format!("spends/{}/reversal", self.last_spend), &json!({})).await?;
                    self.require_success("a reversal", &reply);
                }
                Action::Grant { coins, expires_at } => {
                    let body = json!({"wallet": "coins", "amount": coins, "expires_at": expires_at.map(rfc3339)});
                    let path = format!("customers/{}/grants", self.id);
                    let reply = self.client.command(&path, &without_nulls(body)).await?;
                    self.require_success("a grant", &reply);
                }
                Action::SignIn => {
                    let alias = std::mem::replace(&mut self.id, self.script.life.login());
                    self.ask("POST", "aliases", json!({"alias": alias})).await?;
                }
                Action::Consent => self.ask("PUT", "consent", json!({"share_consumption": true})).await?,
            }
        }
        Ok(())
    }

    /// Lets the stores' APIs show what a backfill must find. Until now they held it back, so that the service's
    /// own daily catching up could not change what a spend sees.
    pub fn reveal(&self) {
        let Script { life, actions, seen, .. } = &self.script;
        if life.store == Store::Google {
            return (0..life.streams.len()).for_each(|stream| self.publish(stream, seen));
        }
        for (_, action) in actions {
            if let &(Action::Deliver { event, is_repeat: false, .. } | Action::Lose { event }) = action {
                let notification = life.apple_notification(event, &self.stores.setup().bundle_id);
                self.stores.apple.remember(&notification, matches!(action, Action::Deliver { .. }));
            }
        }
    }

    /// Compares the customer, as the service and Google hold it, with the model.
    pub async fn check(&mut self) -> Result<()> {
        for reading in self.script.readings.clone() {
            let id = if reading.is_transferee { self.script.life.transferee() } else { self.id.clone() };
            let (customer, at) = (self.client.customer_at(&id, reading.at).await?, reading.at);
            if let Some(coins) = reading.coins.filter(|&coins| coins != customer.coins()) {
                self.differ(format!("has {} coins at {at}; the model says {coins}", customer.coins()));
            }
            let active = customer.entitlements.into_iter().filter(|(_, entitlement)| entitlement.active);
            let active = BTreeMap::from_iter(active.map(|(name, entitlement)| (name, entitlement.expires_at)));
            if let Some(access) = reading.access.filter(|access| *access != active) {
                self.differ(format!("has access {active:?} at {at}; the model says {access:?}"));
            }
        }
        for stream in self.script.to_acknowledge.clone() {
            let life = &self.script.life;
            let (charge, purchase) =
                (life.first_charge(stream), self.stores.play.purchase(&life.purchase_token(stream)));
            let product = life.charges[charge].product;
            let fault = purchase.and_then(|purchase| match (product.kind, purchase.consumed) {
                _ if !purchase.acknowledged => Some("was not acknowledged"),
                (Kind::Consumable, false) if product.coins > 0 => Some("was not consumed"),
                (Kind::NonConsumable, true) => Some("was consumed"),
                _ => None,
            });
            if let Some(fault) = fault {
                self.differ(format!("charge {charge} ({}) {fault}", product.name));
            }
        }
        Ok(())
    }

    /// Signs only now, so that a script stays small.
    fn delivery(&self, event: usize, copy: u8, shown: &[bool]) -> Delivery {
        let (life, stores) = (&self.script.life, self.stores);
        if life.store == Store::Google {
            self.publish(life.stream_of(event), shown);
            return stores.play.delivery(&life.google_push(event, copy, &stores.setup().package_name));
        }
        let bundle_id = &stores.setup().bundle_id;
        // Apple takes an answer only about a transaction that it knows.
        if life.events[event].change == Change::RefundRequested {
            stores.apple.remember_transaction(&life.apple_transaction(event, bundle_id), life.events[event].at);
        }
        let notification = life.apple_notification(event, bundle_id);
        let is_odd = (life.index + event as u64).is_multiple_of(7);
        stores.apple.signer().delivery(&if is_odd { notification.oddly_typed() } else { notification })
    }

    fn claim(&self, event: usize, shown: &[bool]) -> Value {
        let (life, setup) = (&self.script.life, self.stores.setup());
        let (stream, at) = (life.stream_of(event), life.events[event].at);
        let mut body = match life.store {
            Store::Apple => {
                let transaction = life.apple_transaction(event, &setup.bundle_id);
                json!({"signed_transaction": self.stores.apple.signer().transaction(&transaction, at)})
            }
            Store::Google => {
                self.publish(stream, shown);
                let kind = life.charges[life.first_charge(stream)].until.map_or("one_time", |_| "subscription");
                json!({"package_name": setup.package_name, "purchase_token": life.purchase_token(stream), "kind": kind})
            }
        };
        body["store"] = life.store.name().into();
        body["creator"] = life.streams[stream].creator_in_claim.into();
        without_nulls(body)
    }

    fn publish(&self, stream: usize, shown: &[bool]) {
        let life = &self.script.life;
        if life.events_in(stream).any(|event| shown[event]) {
            let package_name = &self.stores.setup().package_name;
            self.stores.play.publish(&life.google_purchase(stream, package_name, |event| shown[event]));
        }
    }

    async fn spend(&mut self, coins: i64, creator: Option<&str>, balance: Option<i64>) -> Result<()> {
        let reply = self.client.spend(&self.id, coins, creator).await?;
        self.counts.commands += 1;
        if let Some(id) = reply.body.get("id").filter(|_| reply.status == 201) {
            self.last_spend = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
        }
        let got = format!("a spend of {coins} got {} {}", reply.status, reply.body);
        match balance {
            Some(left) if reply.status != 201 || reply.body["balance"] != left => {
                self.differ(format!("{got}; the model leaves {left}"));
            }
            None if reply.code() != "insufficient_balance" => self.differ(format!("{got}; the model refuses it")),
            _ => {}
        }
        Ok(())
    }

    /// A command about the customer that is safe to repeat without a key.
    async fn ask(&mut self, method: &str, resource: &str, body: Value) -> Result<()> {
        let reply = self.client.send(method, &format!("customers/{}/{resource}", self.id), Some(&body), None).await?;
        self.require_success(&format!("{method} {resource}"), &reply);
        Ok(())
    }

    fn require_success(&mut self, what: &str, reply: &Reply) {
        self.counts.commands += 1;
        if !(200..300).contains(&reply.status) {
            self.differ(format!("{what} got {} {}", reply.status, reply.body));
        }
    }

    fn differ(&mut self, text: String) {
        self.differences.push(Difference { customer: Some(self.script.life.index), text });
    }
}
