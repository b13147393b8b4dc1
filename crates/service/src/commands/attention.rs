//! What a person can do about an item that needs attention: have its work tried again, or dismiss it.

use serde::{Deserialize, Serialize};
use tillbook_ledger::Environment;
use tillbook_ledger::event::{Dismissal, Event};
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::set_aside::SetAside;
use tillbook_postgres::{Lock, Tx};
use utoipa::ToSchema;
use uuid::Uuid;

use super::doubts::confirmation;
use super::{Context, required_reason};
use crate::keys::{Caller, Role};
use crate::reads::attention::{Concern, Work};
use crate::{Code, Error, Result, Service};

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reasoned {
    #[schema(min_length = 1)]
    pub reason: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Dismissed {
    pub id: Uuid,
    pub kind: String,
    /// What the item said.
    pub detail: String,
    pub reason: String,
}

impl Dismissed {
    fn new(id: Uuid, Dismissal { kind, detail, reason, .. }: Dismissal) -> Self {
        Self { id, kind: kind.into(), detail, reason: reason.into() }
    }
}

fn not_listed() -> Error {
    Code::NotFound.because("nothing that needs attention has this id")
}

impl Service {
    /// Looks in the environment that was asked for, or else in both.
    async fn concern(&self, context: &Context, id: Uuid) -> Result<Option<(Environment, Concern)>> {
        for environment in [Environment::Production, Environment::Sandbox] {
            if context.environment.is_none_or(|asked| asked == environment)
                && let Some(concern) = self.attention(environment).await?.into_iter().find(|concern| concern.id == id)
            {
                return Ok(Some((environment, concern)));
            }
        }
        Ok(None)
    }

    /// Queues the item's work. If that fails again, the item comes back.
    pub async fn retry(&self, context: Context, id: Uuid) -> Result<Concern> {
        let (_, concern) = self.concern(&context, id).await?.ok_or_else(not_listed)?;
        let connection = self.database.connect().await?;
        match &concern.work {
            Some(Work::Jobs(selection)) => connection.retry_jobs(selection).await?,
            Some(Work::Stream(set_aside)) => connection.retry_stream(set_aside.stream).await?,
            Some(Work::Doubt { .. }) | None => {
                return Err(Code::NothingToRetry.because(format!("trying again cannot help: {}", concern.detail)));
            }
        }
        self.wake.jobs.notify_one();
        self.wake.projector.notify_one();
        Ok(concern)
    }

    /// Logs who took the item off the list, and why. Dismissing it again changes nothing.
    pub async fn dismiss(&self, context: Context, id: Uuid, request: Reasoned) -> Result<Dismissed> {
        let reason = required_reason(&request.reason)?;
        let Some((environment, concern)) = self.concern(&context, id).await? else {
            return self.earlier_dismissal(id).await;
        };
        if concern.guards_money && environment == Environment::Production {
            context.caller.require(&[Role::Finance])?;
        }
        let Concern { kind, purchase, subject, detail, work, .. } = concern;
        let dismissal = Dismissal { kind: kind.into(), purchase, subject, detail, reason };
        let event = NewEvent::own(id, None, &Event::Dismissed(dismissal.clone())).by(&context.caller.name);
        self.command(None, async |tx| {
            match &work {
                Some(Work::Jobs(selection)) => tx.dismiss_jobs(selection).await?,
                Some(Work::Stream(set_aside)) => self.skip_event(tx, &context.caller, set_aside).await?,
                Some(Work::Doubt { stream, reference }) => {
                    self.record(tx, &[confirmation(&context.caller, *stream, reference)]).await?;
                }
                None => {}
            }
            self.record(tx, std::slice::from_ref(&event)).await
        })
        .await?;
        Ok(Dismissed::new(id, dismissal))
    }

    async fn earlier_dismissal(&self, id: Uuid) -> Result<Dismissed> {
        let last = self.database.connect().await?.last_events(id, 1).await?.pop();
        match last.and_then(|event| event.own()) {
            Some(Event::Dismissed(dismissal)) => Ok(Dismissed::new(id, dismissal)),
            _ => Err(not_listed()),
        }
    }

    async fn skip_event(&self, tx: &mut Tx, caller: &Caller, set_aside: &SetAside) -> Result<()> {
        let not_one = || Code::InvalidField.in_field("id", "no one event is to blame; run `tillbook rebuild`");
        let skipped = Event::Skipped { n: set_aside.n.ok_or_else(not_one)? };
        tx.lock(Lock::Claim, [set_aside.stream]).await?;
        tx.append(&[NewEvent::own(set_aside.stream, None, &skipped).by(&caller.name)]).await?;
        // A later event may fail too, which makes a new item.
        self.fold_what_can_be(tx, &[set_aside.stream]).await.map(drop)
    }
}
