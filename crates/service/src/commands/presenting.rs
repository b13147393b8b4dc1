//! Logs what a store says about the purchase in a claim, and finds it in the log.

use tillbook_google::ApiError;
use tillbook_ledger::fact::{Fact, TokenKind};
use tillbook_ledger::{Environment, Store, Text, id};
use tillbook_postgres::Tx;
use uuid::Uuid;

use super::claims::ClaimRequest;
use crate::ingest::{apple_event, apple_refusal};
use crate::{Code, Result, Service, now};

/// How many replaced tokens a claim follows in search of an owner.
const MAX_PREDECESSORS: usize = 8;

/// A purchase that is in the log, and which of its charges is meant: by default the latest.
pub(super) struct Presented {
    pub stream: Uuid,
    pub reference: Option<Text>,
    /// The owner that it is about to inherit from a token that it replaces.
    pub heir_of: Option<Text>,
}

fn required<'a, T>(field: &str, value: &'a Option<T>) -> Result<&'a T> {
    value.as_ref().ok_or_else(|| Code::InvalidField.in_field(field, "is required"))
}

fn refuse_other_stores_fields(request: &ClaimRequest, store: Store) -> Result<()> {
    let fields = [
        ("signed_transaction", Store::Apple, request.signed_transaction.is_some()),
        ("transaction_id", Store::Apple, request.transaction_id.is_some()),
        ("bundle_id", Store::Apple, request.bundle_id.is_some()),
        ("package_name", Store::Google, request.package_name.is_some()),
        ("purchase_token", Store::Google, request.purchase_token.is_some()),
        ("kind", Store::Google, request.kind.is_some()),
    ];
    for (field, its_store, is_given) in fields {
        if is_given && its_store != store {
            return Err(Code::InvalidField.in_field(field, format!("is only for the store {its_store}")));
        }
    }
    Ok(())
}

/// A field beside a signed transaction must agree with it.
fn require_same(field: &str, given: Option<&str>, signed: Option<&Text>) -> Result<()> {
    if given.is_some_and(|given| signed.is_none_or(|signed| signed != given)) {
        return Err(Code::InvalidField.in_field(field, "is not that of the signed transaction"));
    }
    Ok(())
}

impl Service {
    pub(super) async fn present(&self, request: &ClaimRequest) -> Result<Presented> {
        let store = *required("store", &request.store)?;
        refuse_other_stores_fields(request, store)?;
        match store {
            Store::Apple => self.present_apple(request).await,
            Store::Google => self.present_google(request).await,
        }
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
        let (mut app, mut reference) = (None, None);
        let mut follows_another = false;
        for fact in decoded.facts {
            match fact {
                Fact::Purchase(purchase) => app = Some(purchase.app),
                Fact::Charge(mut charge) => reference = charge.references.pop(),
                Fact::Follows { .. } => follows_another = true,
                _ => {}
            }
        }
        if request.signed_transaction.is_some() {
            require_same("bundle_id", request.bundle_id.as_deref(), app.as_ref())?;
            require_same("transaction_id", request.transaction_id.as_deref(), reference.as_ref())?;
        }
        let heir_of = if follows_another { self.owner_in_line(None, stream).await? } else { None };
        Ok(Presented { stream, reference, heir_of })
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
            Ok(true) => self.look_up_later(package.clone(), token.clone(), kind).await?,
            Err(error @ ApiError::Nonsense(_)) => {
                self.look_up_later(package, token, kind).await?;
                return Err(Code::StoreUnavailable.because(error));
            }
            Err(error) if error.is_unknown() => {
                return Err(Code::InvalidPurchase.because(error));
            }
            Err(error) => return Err(Code::StoreUnavailable.because(error)),
        }
        let stream = id::google_stream(&package, &token);
        let heir_of =
            if kind == TokenKind::Subscription { self.owner_in_line(Some(&package), stream).await? } else { None };
        Ok(Presented { stream, reference: None, heir_of })
    }

    /// The owner of a purchase or of the nearest one that it took over from. Jobs hand owners on, but a claim
    /// cannot wait for them. With a `package`, tokens that the log lacks are looked up at Google.
    async fn owner_in_line(&self, package: Option<&Text>, mut stream: Uuid) -> Result<Option<Text>> {
        for _ in 0..MAX_PREDECESSORS {
            let read = async |tx: &mut Tx| {
                self.fold(tx, &[stream]).await?;
                let predecessor =
                    tx.states(&[stream]).await?.remove(&stream).flatten().and_then(|it| it.predecessor().cloned());
                Ok((tx.charges_of(stream).await?.pop().and_then(|charge| charge.customer), predecessor))
            };
            let predecessor = match self.command(None, read).await? {
                (None, Some(predecessor)) => predecessor,
                (owner, _) => return Ok(owner),
            };
            stream = predecessor.stream;
            let Some(package) = package else { continue };
            let is_unknown = self.database.connect().await?.charges_of(stream).await?.is_empty();
            if is_unknown
                && let Err(error) = self.look_up(package.clone(), predecessor.id, TokenKind::Subscription, &[]).await?
            {
                return if error.is_unknown() { Ok(None) } else { Err(Code::StoreUnavailable.because(error)) };
            }
        }
        Ok(None)
    }
}
