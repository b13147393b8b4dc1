//! Claims: the app's backend presents a purchase and says whose it is.

use serde::{Deserialize, Serialize};
use tillbook_ledger::catalog::History;
pub use tillbook_ledger::claim::ClaimOutcome;
use tillbook_ledger::claim::{self, ClaimedCharge};
use tillbook_ledger::event::{Claim, Event};
use tillbook_ledger::fact::TokenKind;
use tillbook_ledger::fold::Stream;
use tillbook_ledger::money::MICROS;
use tillbook_ledger::{Environment, Store, Text, id};
use tillbook_postgres::Tx;
use tillbook_postgres::customers::Customer;
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::purchases::Charge;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Context;
use super::presenting::Presented;
use crate::error::party;
use crate::reads::customers::CustomerState;
use crate::{Code, Error, Result, Service};

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClaimRequest {
    #[schema(required, nullable = false)]
    pub store: Option<Store>,
    /// Apple: the transaction's JWS, as StoreKit gave it.
    pub signed_transaction: Option<String>,
    /// Apple: instead of the JWS, to have it fetched.
    pub transaction_id: Option<String>,
    /// Apple: which app to ask about `transaction_id`; by default, each.
    pub bundle_id: Option<String>,
    pub package_name: Option<String>,
    pub purchase_token: Option<String>,
    pub kind: Option<TokenKind>,
    pub creator: Option<String>,
    /// Takes the purchase over from another customer.
    #[serde(default)]
    pub transfer: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Claimed {
    pub outcome: ClaimOutcome,
    pub environment: Environment,
    /// In the purchase's environment.
    pub customer: CustomerState,
}

/// `charges` are those that were presented, as the claim has left them.
fn outcome(charges: &[Charge], customer: &Customer, history: &History) -> ClaimOutcome {
    let claimed = charges.iter().map(|charge| ClaimedCharge {
        holder: charge.holder.as_ref(),
        has_creator: charge.creator.is_some(),
        entitlements: charge.store.map_or(&[], |store| history.entitlements(store, &charge.listing)),
        waits: &charge.waits,
        is_refunded_in_full: charge.refunded_share == MICROS,
        is_before_opening: charge.before_opening,
    });
    claim::outcome(&Vec::from_iter(claimed), &customer.ids)
}

/// An id that has no alias, and is none, is most often the claimant's own account token.
fn owned_by(owner: &Customer) -> Error {
    let transfer = "send \"transfer\": true to move it";
    Code::OwnedByAnotherCustomer.because(if owner.ids.len() == 1 {
        format!(
            "the purchase belongs to another id. If that is this customer's account token, make it an alias with \
            POST /v1/customers/{{id}}/aliases and claim again; if it is another customer, {transfer}"
        )
    } else {
        format!("the purchase belongs to another customer; {transfer}")
    })
}

/// The latest charges of the purchase, or of its transaction that was presented.
async fn charges_presented(tx: &Tx, stream: Uuid, presented: &Presented) -> Result<Vec<Charge>> {
    let mut charges = match &presented.reference {
        Some(reference) => tx.charges_named(reference).await?,
        None => tx.charges_of(stream).await?,
    };
    charges.retain(|charge| charge.stream == stream);
    let latest = charges.iter().map(|charge| charge.purchased_at).max();
    charges.retain(|charge| Some(charge.purchased_at) == latest);
    Ok(charges)
}

impl Service {
    pub async fn claim(&self, context: Context, customer: &str, request: ClaimRequest) -> Result<Claimed> {
        let (id, creator) =
            (party("id", customer)?, request.creator.as_deref().map(|id| party("creator", id)).transpose()?);
        // What the store says is logged first, and stays even if the claim is refused.
        let presented = self.present(&request).await?;
        let claim = Claim { customer: id, charges: Vec::new(), creator, transfer: request.transfer };
        let (outcome, environment) =
            self.command(None, async |tx| self.decide_claim(tx, &context, &presented, claim.clone()).await).await?;
        Ok(Claimed { outcome, environment, customer: self.customer(customer, Some(environment), None).await? })
    }

    /// Gives a logged purchase to a customer, as support does when the app cannot present it.
    pub async fn assign(&self, context: Context, stream: Uuid, customer: &str, transfer: bool) -> Result<ClaimOutcome> {
        let claim = Claim { customer: party("customer", customer)?, charges: Vec::new(), creator: None, transfer };
        let presented = Presented { stream, reference: None, heir_of: None };
        // The purchase is named by its own id, whichever books the visitor is looking at.
        let context = Context { environment: None, ..context };
        Ok(self.command(None, async |tx| self.decide_claim(tx, &context, &presented, claim.clone()).await).await?.0)
    }

    /// Claims and folds a purchase's stream, and returns its state.
    pub(super) async fn folded_purchase(&self, tx: &mut Tx, stream: Uuid) -> Result<Stream> {
        self.fold(tx, &[stream]).await?;
        let state = tx.states(&[stream]).await?.remove(&stream).flatten().filter(|state| state.purchase().is_some());
        state.ok_or_else(|| Code::NotFound.because("there is no such purchase"))
    }

    async fn decide_claim(
        &self,
        tx: &mut Tx,
        context: &Context,
        presented: &Presented,
        mut claim: Claim,
    ) -> Result<(ClaimOutcome, Environment)> {
        let customer = tx.lock_customers(std::slice::from_ref(&claim.customer)).await?.remove(0);
        let mut stream = presented.stream;
        let mut state = self.folded_purchase(tx, stream).await?;
        if let Some(keeper) = presented.reference.as_ref().and_then(|reference| state.ceded_to(reference)) {
            stream = keeper;
            state = self.folded_purchase(tx, stream).await?;
        }
        context.require_environment("purchase", state.environment())?;
        // A transfer takes the whole purchase, so who has it now matters even if an old period is presented.
        let present_owner = match tx.charges_of(stream).await?.pop() {
            Some(last) => last.customer.filter(|_| claim.transfer),
            None => state.claimant().cloned(),
        };
        let charges = charges_presented(tx, stream, presented).await?;

        let owners = charges.iter().filter_map(|charge| charge.customer.as_ref().or(presented.heir_of.as_ref()));
        let other_owner = owners.chain(&present_owner).find(|owner| !customer.ids.contains(owner));
        if let Some(owner) = other_owner.filter(|_| !claim.transfer) {
            return Err(owned_by(&tx.customer(owner).await?));
        }
        let mut creators: Vec<&Text> = charges.iter().filter_map(|charge| charge.creator.as_ref()).collect();
        if charges.is_empty() {
            creators.extend(state.named_creator());
        }
        if let Some(named) = &claim.creator
            && let Some(creator) = creators.into_iter().find(|creator| *creator != named)
        {
            return Err(Code::CreatorDiffers.in_field("creator", format!("the purchase is for {creator:?}")));
        }

        claim.charges = charges.iter().map(|charge| charge.key.clone()).collect();
        claim.transfer = other_owner.is_some();
        // An app may claim at every launch. Only a transfer can be news a second time.
        let key = (!claim.transfer)
            .then(|| serde_json::to_string(&claim).map(|json| id::derive(&["claim", &stream.to_string(), &json])));
        self.record(tx, &[NewEvent::own(stream, key.transpose()?, &Event::Claimed(claim)).by(&context.caller.name)])
            .await?;
        self.answer_open_requests(tx, &customer).await?;
        let charges = charges_presented(tx, stream, presented).await?;
        Ok((outcome(&charges, &customer, &tx.history), state.environment()))
    }
}
