//! Claims: the app's backend presents a purchase and says whose it is.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use tillbook_ledger::event::{Claim, Event};
use tillbook_ledger::fact::{Fact, TokenKind};
use tillbook_ledger::money::MICROS;
use tillbook_ledger::record::Wait;
use tillbook_ledger::{Environment, Store, Text, id, named_enum};
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::purchases::Charge;
use tillbook_postgres::{Lock, Tx};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Context;
use crate::error::party;
use crate::ingest::{apple_event, apple_refusal};
use crate::jobs::Task;
use crate::reads::customers::CustomerState;
use crate::{Code, Result, Service, now};

/// How many replaced tokens a claim follows in search of an owner.
const MAX_PREDECESSORS: usize = 8;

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

named_enum! {
    pub enum ClaimOutcome { Credited, Pending, UnknownProduct, BeforeOpening, Refunded }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Claimed {
    pub outcome: ClaimOutcome,
    pub environment: Environment,
    pub customer: CustomerState,
}

/// A purchase that is in the log, and which of its charges is meant: by default the latest.
struct Presented {
    stream: Uuid,
    reference: Option<Text>,
    /// The owner that it is about to inherit from a token that it replaces.
    heir_of: Option<Text>,
}

fn outcome(charges: &[Charge]) -> ClaimOutcome {
    let is_unlisted = |charge: &Charge| charge.waits.iter().any(Wait::is_unlisted);
    match charges {
        [] => ClaimOutcome::Pending,
        _ if charges.iter().all(|charge| charge.refunded_share == MICROS) => ClaimOutcome::Refunded,
        _ if charges.iter().all(|charge| charge.before_opening) => ClaimOutcome::BeforeOpening,
        _ if charges.iter().any(is_unlisted) => ClaimOutcome::UnknownProduct,
        _ => ClaimOutcome::Credited,
    }
}

fn required<'a, T>(field: &str, value: &'a Option<T>) -> Result<&'a T> {
    value.as_ref().ok_or_else(|| Code::InvalidField.in_field(field, "is required"))
}

impl Service {
    pub async fn claim(&self, context: Context, customer: &str, request: ClaimRequest) -> Result<Claimed> {
        let (id, creator) =
            (party("id", customer)?, request.creator.as_deref().map(|id| party("creator", id)).transpose()?);
        // What the store says is logged first, and stays even if the claim is refused.
        let presented = match required("store", &request.store)? {
            Store::Apple => self.present_apple(&request).await?,
            Store::Google => self.present_google(&request).await?,
        };
        let claim = Claim { customer: id, charges: Vec::new(), creator, transfer: request.transfer };
        let (outcome, environment) =
            self.command(None, async |tx| self.decide_claim(tx, &context, &presented, claim.clone()).await).await?;
        Ok(Claimed { outcome, environment, customer: self.customer(customer, context.environment, None).await? })
    }

    /// Gives a logged purchase to a customer, as support does when the app cannot present it.
    pub async fn assign(&self, context: Context, stream: Uuid, customer: &str, transfer: bool) -> Result<ClaimOutcome> {
        let claim = Claim { customer: party("customer", customer)?, charges: Vec::new(), creator: None, transfer };
        let presented = Presented { stream, reference: None, heir_of: None };
        Ok(self.command(None, async |tx| self.decide_claim(tx, &context, &presented, claim.clone()).await).await?.0)
    }

    async fn present_apple(&self, request: &ClaimRequest) -> Result<Presented> {
        let signed = match (&request.signed_transaction, &request.transaction_id) {
            (None, Some(id)) => self.fetch_signed(request.bundle_id.as_deref(), id).await?,
            (signed, _) => required("signed_transaction", signed)?.clone(),
        };
        let verified = self.stores.verifier.transaction(&signed, now()).await;
        let (append, decoded) =
            apple_event(verified.map_err(|rejection| apple_refusal(rejection, Code::InvalidPurchase))?);
        let stream = decoded.stream.ok_or_else(|| Code::InvalidPurchase.because("the payload is not a transaction"))?;
        self.append(append).await?;
        let reference = decoded
            .facts
            .into_iter()
            .find_map(|fact| if let Fact::Charge(mut it) = fact { it.references.pop() } else { None });
        Ok(Presented { stream, reference, heir_of: None })
    }

    /// Asks production first and then the sandbox, as Apple advises.
    async fn fetch_signed(&self, bundle_id: Option<&str>, transaction_id: &str) -> Result<String> {
        if !id::is_transaction_id(transaction_id) {
            return Err(Code::InvalidField.in_field("transaction_id", "must be a number, written as a string"));
        }
        let apis = self.stores.apple.iter().filter(|(app, _)| bundle_id.is_none_or(|wanted| *app == wanted));
        let mut failure = Code::StoreNotConfigured.because("no App Store key is configured for the app");
        for (environment, (_, api)) in [Environment::Production, Environment::Sandbox]
            .into_iter()
            .flat_map(|it| apis.clone().map(move |api| (it, api)))
        {
            match self.metrics.count_call(
                Store::Apple,
                "transaction",
                api.transaction(environment, transaction_id).await,
            ) {
                Ok(signed) => return Ok(signed),
                Err(error) if !error.is_permanent() => failure = Code::StoreUnavailable.because(error),
                Err(error) if failure.code() != Code::StoreUnavailable => {
                    failure = Code::InvalidPurchase.because(error)
                }
                Err(_) => {}
            }
        }
        Err(failure)
    }

    async fn present_google(&self, request: &ClaimRequest) -> Result<Presented> {
        let (package, kind) =
            (Text::from(required("package_name", &request.package_name)?), *required("kind", &request.kind)?);
        let token = Text::from(required("purchase_token", &request.purchase_token)?);
        if !id::is_purchase_token(&token) {
            return Err(Code::InvalidField.in_field("purchase_token", "is not a purchase token"));
        }
        self.settings
            .google
            .app(&package)
            .ok_or_else(|| Code::StoreNotConfigured.in_field("package_name", "the app is not configured"))?;
        match self.look_up(package.clone(), token.clone(), kind, &[]).await? {
            Ok(false) => {}
            Ok(true) => {
                self.database
                    .connect()
                    .await?
                    .enqueue(vec![Task::LookUp { package: package.clone(), token: token.clone(), kind }.job()])
                    .await?
            }
            Err(error) if error.is_unknown() => {
                return Err(Code::InvalidPurchase.because(error));
            }
            Err(error) => return Err(Code::StoreUnavailable.because(error)),
        }
        let stream = id::google_stream(&package, &token);
        let heir_of = if kind == TokenKind::Subscription { self.owner_in_line(&package, stream).await? } else { None };
        Ok(Presented { stream, reference: None, heir_of })
    }

    /// The owner of a token or of the nearest one that it took over from. Jobs hand owners on, but a claim
    /// cannot wait for them.
    async fn owner_in_line(&self, package: &Text, mut stream: Uuid) -> Result<Option<Text>> {
        for _ in 0..MAX_PREDECESSORS {
            let read = async |tx: &mut Tx| {
                self.fold(tx, &[stream]).await?;
                let predecessor =
                    tx.states(&[stream]).await?.remove(&stream).flatten().and_then(|it| it.predecessor().cloned());
                Ok((tx.charges_of(stream).await?.pop().and_then(|charge| charge.customer), predecessor))
            };
            let token = match self.command(None, read).await? {
                (None, Some(predecessor)) => predecessor,
                (owner, _) => return Ok(owner),
            };
            stream = id::google_stream(package, &token);
            let is_unknown = self.database.connect().await?.charges_of(stream).await?.is_empty();
            if is_unknown && let Err(error) = self.look_up(package.clone(), token, TokenKind::Subscription, &[]).await?
            {
                return if error.is_unknown() { Ok(None) } else { Err(Code::StoreUnavailable.because(error)) };
            }
        }
        Ok(None)
    }

    async fn decide_claim(
        &self,
        tx: &mut Tx,
        context: &Context,
        presented: &Presented,
        mut claim: Claim,
    ) -> Result<(ClaimOutcome, Environment)> {
        let stream = presented.stream;
        let customer = tx.lock_customers(std::slice::from_ref(&claim.customer)).await?.remove(0);
        tx.lock(Lock::Claim, [stream]).await?;
        self.fold(tx, &[stream]).await?;
        let state = tx.states(&[stream]).await?.remove(&stream).flatten().filter(|state| state.purchase().is_some());
        let state = state.ok_or_else(|| Code::NotFound.because("there is no such purchase"))?;
        let mut charges = tx.charges_of(stream).await?;
        // A transfer takes the whole purchase, so who has it now matters even if an old period is presented.
        let present_owner =
            charges.last().map_or(state.claimant().cloned(), |last| last.customer.clone().filter(|_| claim.transfer));
        if let Some(reference) = &presented.reference {
            charges = tx.charges_named(reference).await?;
        }
        let latest = charges.iter().filter(|charge| charge.stream == stream).map(|charge| charge.purchased_at).max();
        charges.retain(|charge| charge.stream == stream && Some(charge.purchased_at) == latest);

        let owners = charges.iter().filter_map(|charge| charge.customer.as_ref().or(presented.heir_of.as_ref()));
        let is_anothers = owners.chain(&present_owner).any(|owner| !customer.ids.contains(owner));
        if is_anothers && !claim.transfer {
            return Err(Code::OwnedByAnotherCustomer
                .because("the purchase belongs to another customer; send \"transfer\": true to move it"));
        }
        (claim.charges, claim.transfer) = (charges.iter().map(|charge| charge.key.clone()).collect(), is_anothers);
        // An app may claim at every launch. Only a transfer can be news a second time.
        let key = (!claim.transfer)
            .then(|| serde_json::to_string(&claim).map(|json| id::derive(&["claim", &stream.to_string(), &json])));
        self.record(tx, &[NewEvent::own(stream, key.transpose()?, &Event::Claimed(claim)).by(&context.caller.name)])
            .await?;
        self.answer_open_requests(tx, &customer).await?;
        Ok((outcome(&charges), state.environment()))
    }
}
