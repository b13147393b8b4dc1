//! Short named stories for developers who want to watch their own app react.
//!
//! They happen in real time, a beat apart, so they fall after any catalog's opening. Subscription periods that
//! have to end during a scenario last only a beat or two.

mod apple;
mod google;

use std::time::Duration;

use anyhow::{Context, Result};
use chrono::{SubsecRound, Utc};

use crate::google::Purchase;
use crate::time::Time;
use crate::{Client, Delivery, Environment, Store, Stores};

/// Who buys what. The bundle id and package name are those that the stores were started with.
#[derive(Clone, Debug)]
pub struct Cast {
    pub customer: String,
    pub product: String,
    /// What `upgrade` moves to; it keeps the product if this is none.
    pub upgrade_product: Option<String>,
    pub environment: Environment,
    /// The time between two steps.
    pub beat: Duration,
}

impl Cast {
    /// In the sandbox, with two seconds between steps.
    pub fn new(customer: &str, product: &str) -> Self {
        Self {
            customer: customer.to_owned(),
            product: product.to_owned(),
            upgrade_product: None,
            environment: Environment::Sandbox,
            beat: Duration::from_secs(2),
        }
    }
}

pub struct Scenario {
    pub name: &'static str,
    pub store: Store,
    pub description: &'static str,
    write: fn(&mut Writer),
}

/// Every scenario, Apple's first.
pub fn all() -> impl Iterator<Item = &'static Scenario> {
    apple::SCENARIOS.iter().chain(google::SCENARIOS)
}

pub fn find(store: Store, name: &str) -> Option<&'static Scenario> {
    all().find(|scenario| scenario.store == store && scenario.name == name)
}

impl Scenario {
    /// Delivers each step, waits until the service has worked through it, and then tells `on_step` what it was.
    pub async fn run(
        &self,
        stores: &Stores,
        client: &Client,
        cast: &Cast,
        mut on_step: impl AsyncFnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let mut writer = Writer { stores, cast, start: Utc::now().trunc_subsecs(3), steps: Vec::new() };
        (self.write)(&mut writer);
        for step in writer.steps {
            tokio::time::sleep((step.at - Utc::now()).to_std().unwrap_or_default()).await;
            step.purchase.iter().for_each(|purchase| stores.play.publish(purchase));
            client.deliver([&step.delivery]).await.with_context(|| format!("at the step \"{}\"", step.description))?;
            on_step(step.description).await?;
        }
        Ok(())
    }

    const fn new(store: Store, name: &'static str, description: &'static str, write: fn(&mut Writer)) -> Self {
        Self { name, store, description, write }
    }
}

struct Step {
    at: Time,
    description: &'static str,
    delivery: Delivery,
    /// What Google's API shows from this step on.
    purchase: Option<Purchase>,
}

struct Writer<'a> {
    stores: &'a Stores,
    cast: &'a Cast,
    start: Time,
    steps: Vec<Step>,
}

impl Writer<'_> {
    /// The time of the next step.
    fn now(&self) -> Time {
        self.start + self.cast.beat * self.steps.len() as u32
    }

    /// The time of the step after the next.
    fn soon(&self) -> Time {
        self.now() + self.cast.beat
    }

    /// Half a beat after [`Self::soon`], so that a renewal sent then leaves no gap in access.
    fn after_renewal(&self) -> Time {
        self.soon() + self.cast.beat / 2
    }

    fn upgrade_product(&self) -> &str {
        self.cast.upgrade_product.as_deref().unwrap_or(&self.cast.product)
    }

    fn add(&mut self, description: &'static str, delivery: Delivery, purchase: Option<Purchase>) {
        self.steps.push(Step { at: self.now(), description, delivery, purchase });
    }

    fn repeat_last(&mut self, times: usize) {
        let Some(delivery) = self.steps.last().map(|step| step.delivery.clone()) else { return };
        (0..times).for_each(|_| self.add("The same notification arrives again", delivery.clone(), None));
    }

    /// Swaps what the last two steps deliver. Both were signed by the later time, which they wait for.
    fn swap_last_two(&mut self) {
        if let [.., first, second] = self.steps.as_mut_slice() {
            (first.at, first.purchase) = (second.at + self.cast.beat, None);
            std::mem::swap(first, second);
        }
    }
}
