//! What is recorded about a customer: aliases, consent, and being a tester.

use serde::{Deserialize, Serialize};
use tillbook_ledger::event::Event;
use tillbook_ledger::{Text, id};
use tillbook_postgres::Tx;
use tillbook_postgres::customers::Customer;
use tillbook_postgres::log::NewEvent;
use utoipa::ToSchema;

use super::Context;
use crate::error::party;
use crate::{Code, Result, Service};

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Alias {
    /// A store's account token, or an anonymous id at sign-in.
    pub alias: String,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Consent {
    pub share_consumption: bool,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Tester {
    pub tester: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Profile {
    pub id: String,
    pub aliases: Vec<String>,
    pub share_consumption: bool,
    pub tester: bool,
}

impl From<Customer> for Profile {
    fn from(customer: Customer) -> Self {
        let aliases = customer.ids[1..].iter().map(Text::to_string).collect();
        Self {
            aliases,
            share_consumption: customer.has_consented(),
            tester: customer.is_tester(),
            id: customer.id.into(),
        }
    }
}

/// The events that make `alias`, whose customer is now `joining`, one with `customer`.
pub(crate) fn join(customer: &Customer, alias: &Text, joining: &Customer) -> Result<Vec<NewEvent>> {
    if joining.id == customer.id {
        return Ok(Vec::new());
    }
    if joining.id != *alias {
        return Err(Code::AliasTaken.in_field("alias", "it is another customer's alias"));
    }
    // Its own aliases come along, so that every alias points straight at its customer.
    let aliased = |id: &Text| Event::Aliased { customer: id.clone(), alias_of: customer.id.clone() };
    Ok(joining.ids.iter().map(|id| NewEvent::own(id::customer_stream(id), None, &aliased(id))).collect())
}

impl Service {
    pub async fn profile(&self, customer: &str) -> Result<Profile> {
        Ok(self.database.read().await?.customer(&party("id", customer)?).await?.into())
    }

    pub async fn add_alias(&self, context: Context, customer: &str, alias: Alias) -> Result<Profile> {
        let ids = [party("id", customer)?, party("alias", &alias.alias)?];
        self.command(None, async |tx| {
            let customers = tx.lock_customers(&ids).await?;
            let events = join(&customers[0], &ids[1], &customers[1])?;
            self.record(tx, &Vec::from_iter(events.into_iter().map(|event| event.by(&context.caller.name)))).await?;
            self.profile_changed(tx, &ids[0]).await
        })
        .await
    }

    pub async fn record_consent(
        &self,
        context: Context,
        customer: &str,
        Consent { share_consumption }: Consent,
    ) -> Result<Profile> {
        let is_news = |customer: &Customer| customer.consent() != Some(share_consumption);
        self.note(context, customer, is_news, |customer| Event::ConsentRecorded { customer, share_consumption }).await
    }

    pub async fn mark_tester(&self, context: Context, customer: &str, Tester { tester }: Tester) -> Result<Profile> {
        self.note(
            context,
            customer,
            |customer| customer.is_tester() != tester,
            |customer| Event::TesterMarked { customer, tester },
        )
        .await
    }

    async fn note(
        &self,
        context: Context,
        id: &str,
        is_news: impl Fn(&Customer) -> bool,
        event: impl Fn(Text) -> Event,
    ) -> Result<Profile> {
        let id = party("id", id)?;
        self.command(None, async |tx| {
            let customer = tx.lock_customers(std::slice::from_ref(&id)).await?.remove(0);
            if is_news(&customer) {
                let event = NewEvent::own(id::customer_stream(&customer.id), None, &event(customer.id));
                self.record(tx, &[event.by(&context.caller.name)]).await?;
            }
            self.profile_changed(tx, &id).await
        })
        .await
    }

    async fn profile_changed(&self, tx: &Tx, id: &Text) -> Result<Profile> {
        let customer = tx.customer(id).await?;
        self.answer_open_requests(tx, &customer).await?;
        Ok(customer.into())
    }

    /// Consent that reaches a refund request while it is open, even through an alias or a claim, gets it answered.
    pub(super) async fn answer_open_requests(&self, tx: &Tx, customer: &Customer) -> Result<()> {
        if customer.has_consented() {
            for tracked in tx.open_refund_requests_of(&customer.ids).await? {
                tx.enqueue_unless_known(self.job_to_answer(&tracked.request).into_iter().collect()).await?;
            }
        }
        Ok(())
    }
}
