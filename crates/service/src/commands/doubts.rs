//! Settles the charges that are in doubt: a store's report or a person confirms them, or they move to the sandbox.

use serde::{Deserialize, Serialize};
use tillbook_ledger::event::Event;
use tillbook_ledger::record::Wait;
use tillbook_ledger::{Environment, Text, id};
use tillbook_postgres::log::NewEvent;
use utoipa::ToSchema;
use uuid::Uuid;

use super::attention::Reasoned;
use super::{Context, required_reason};
use crate::keys::Caller;
use crate::{Code, Result, Service};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Moved {
    pub purchase: Uuid,
    pub environment: Environment,
}

pub(crate) fn confirmation(caller: &Caller, stream: Uuid, reference: &Text) -> NewEvent {
    let key = id::derive(&["confirmed", &stream.to_string(), reference]);
    NewEvent::own(stream, Some(key), &Event::Confirmed { reference: reference.clone() }).by(&caller.name)
}

impl Service {
    /// Rebooks in the sandbox a purchase that may have been a test. Doing it again changes nothing.
    pub async fn move_to_sandbox(&self, context: Context, name: &str, request: Reasoned) -> Result<Moved> {
        let reason = required_reason(&request.reason)?;
        let stream = self.purchase(name).await?.id;
        let event = NewEvent::own(stream, None, &Event::MovedToSandbox { reason }).by(&context.caller.name);
        self.command(None, async |tx| {
            let state = self.folded_purchase(tx, stream).await?;
            if state.environment() == Environment::Production {
                if !state.lacks_stated_environment() {
                    return Err(Code::InvalidField.in_field("id", "the store says that this purchase is no test"));
                }
                self.record(tx, std::slice::from_ref(&event)).await?;
            }
            Ok(Moved { purchase: stream, environment: Environment::Sandbox })
        })
        .await
    }

    /// Confirms the orders that may have been tests, and that a report of real money has. Returns how many.
    pub(crate) async fn confirm_sales(&self, caller: &Caller, is_reported: impl Fn(&str) -> bool) -> Result<usize> {
        let mut charges = self.database.scan().await?.all_charges_waiting(Wait::SaleConfirmation).await?;
        charges.retain(|charge| is_reported(&charge.reference));
        for charge in &charges {
            let event = [confirmation(caller, charge.stream, &charge.reference)];
            self.command(None, async |tx| self.record(tx, &event).await).await?;
        }
        Ok(charges.len())
    }
}
