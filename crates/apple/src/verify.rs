//! Decides whether a payload is Apple's, and for one of our apps.

use std::borrow::Cow;
use std::sync::Arc;

use base64_simd::URL_SAFE_NO_PAD;
use quick_cache::sync::Cache;
use serde_json::value::RawValue;
use tillbook_ledger::{Environment, Text, Time};

use crate::api::SignedStatus;
use crate::chain::{Chain, Roots};
use crate::packed::{Header, Packed, Part, Role};
use crate::payload::{Identity, Loose, Notification, Signed};

/// Apple uses one chain at a time. Only chains that have signed something valid are kept.
const CACHED_CHAINS: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("the JWS has a malformed {0}")]
    Malformed(&'static str),
    #[error("the JWS is not signed with ES256")]
    Algorithm,
    #[error("the JWS header does not hold three certificates")]
    ChainLength,
    #[error("the {0} certificate lacks Apple's marker extension")]
    Marker(&'static str),
    #[error("the certificate chain is not trusted: {0}")]
    Chain(webpki::Error),
    #[error("the certificates were not valid when the payload was signed")]
    Validity,
    #[error("the signature does not match")]
    Signature,
    #[error("a certificate has been revoked")]
    Revoked,
    #[error("a certificate is unknown to its OCSP responder")]
    UnknownToResponder,
    #[error("a certificate names no OCSP responder")]
    NoResponder,
    /// The one rejection that is not the sender's fault, and worth a retry.
    #[error("Apple's OCSP responder is unavailable, and no earlier answer is still valid")]
    ResponderUnavailable,
    #[error("the app {0:?} is not configured")]
    OtherApp(Text),
    #[error("the appAppleId {0} is not the configured one")]
    OtherAppleId(i64),
    #[error("the environment {0:?} is not one that Apple signs for")]
    Environment(Text),
    #[error("a nested payload is for another app or environment")]
    NestedMismatch,
    #[error("the payload has no {0}")]
    Missing(&'static str),
}

#[derive(Clone, Debug)]
pub struct App {
    pub bundle_id: Text,
    pub app_apple_id: Option<i64>,
}

#[derive(Debug)]
pub struct Verified {
    pub packed: Packed,
    pub headers: Vec<Header>,
}

/// A JWS that has been taken apart, and not yet verified.
struct Jws<'a> {
    header: &'a [u8],
    /// What the signature covers after the header.
    signed: &'a [u8],
    payload: Vec<u8>,
    signature: [u8; 64],
}

impl<'a> Jws<'a> {
    fn split(text: &'a [u8]) -> Result<Self, Rejection> {
        let mut dots = memchr::memchr_iter(b'.', text);
        let (first, last) = dots.next().zip(dots.next_back()).ok_or(Rejection::Malformed("shape"))?;
        let (header, signed, payload, signature) =
            (&text[..first], &text[first..last], &text[first + 1..last], &text[last + 1..]);
        let signature = URL_SAFE_NO_PAD.decode_to_vec(signature).ok().and_then(|bytes| bytes.try_into().ok());
        Ok(Self {
            header,
            signed,
            payload: URL_SAFE_NO_PAD.decode_to_vec(payload).map_err(|_| Rejection::Malformed("payload"))?,
            signature: signature.ok_or(Rejection::Malformed("signature"))?,
        })
    }

    fn identity(&self) -> Identity<'_> {
        serde_json::from_slice(&self.payload).unwrap_or_default()
    }

    fn into_part(self, role: Role, header: &Header) -> Part {
        Part { role, header: header.id, signature: self.signature, payload: self.payload }
    }
}

pub struct Verifier {
    roots: Roots,
    /// None accepts any app: for payloads that were tied to one when they were logged.
    apps: Option<Vec<App>>,
    /// For OCSP; None turns revocation checks off.
    http: Option<reqwest::Client>,
    chains: Cache<Box<[u8]>, Arc<Chain>>,
}

impl Verifier {
    pub fn new(roots: Roots, apps: Option<Vec<App>>, http: Option<reqwest::Client>) -> Self {
        Self { roots, apps, http, chains: Cache::new(CACHED_CHAINS) }
    }

    async fn check_signature(&self, jws: &Jws<'_>, signed_at: Time, now: Time) -> Result<Header, Rejection> {
        let cached = self.chains.get(jws.header);
        let is_new = cached.is_none();
        let chain = match cached {
            Some(chain) if chain.is_valid_at(signed_at) => chain,
            Some(_) => return Err(Rejection::Validity),
            None => Arc::new(Chain::check(jws.header, &self.roots, signed_at)?),
        };
        if !chain.has_signed(jws.signed, &jws.signature) {
            return Err(Rejection::Signature);
        }
        if is_new {
            self.chains.insert(jws.header.into(), chain.clone());
        }
        if let Some(http) = &self.http {
            let [leaf, intermediate] = &chain.revocations;
            let (leaf, intermediate) = tokio::join!(leaf.check(http, now), intermediate.check(http, now));
            leaf.and(intermediate)?;
        }
        Ok(chain.header.clone())
    }

    /// Checks that `identity` is a configured app's, and returns the app and environment that it states.
    fn check_app(&self, identity: &Identity) -> Result<(Option<Text>, Option<Environment>), Rejection> {
        let (bundle_id, environment) =
            (identity.bundle_id.get::<Text>(), identity.environment().map_err(Rejection::Environment)?);
        if let (Some(apps), Some(bundle_id)) = (&self.apps, &bundle_id) {
            let app = apps.iter().find(|app| app.bundle_id == *bundle_id);
            let expected = app.ok_or_else(|| Rejection::OtherApp(bundle_id.clone()))?.app_apple_id;
            let stated = identity.app_apple_id.get().filter(|_| environment == Some(Environment::Production));
            if let Some((stated, _)) = stated.zip(expected).filter(|(stated, expected)| stated != expected) {
                return Err(Rejection::OtherAppleId(stated));
            }
        }
        Ok((bundle_id, environment))
    }

    /// Verifies a `signedPayload` and each JWS nested in it.
    pub async fn notification(&self, text: impl AsRef<[u8]>, now: Time) -> Result<Verified, Rejection> {
        let outer = Jws::split(text.as_ref())?;
        let notification = str::from_utf8(&outer.payload).ok().and_then(Notification::read);
        let notification = notification.ok_or(Rejection::Malformed("payload"))?;
        let data = notification.data;
        let mut found: Vec<(Role, &RawValue)> = [
            (Role::Transaction, data.signed_transaction_info),
            (Role::Renewal, data.signed_renewal_info),
            (Role::AppTransaction, data.signed_app_transaction_info),
        ]
        .into_iter()
        .filter_map(|(role, Loose(raw))| Some((role, raw?)))
        .collect();
        let offset = |raw: &RawValue| raw.get().as_ptr().addr() - outer.payload.as_ptr().addr();
        found.sort_by_key(|(_, raw)| offset(raw));
        let texts = found.iter().map(|(_, raw)| serde_json::from_str(raw.get())).collect::<Result<Vec<Signed>, _>>();
        let texts = texts.map_err(|_| Rejection::Malformed("nested JWS"))?;
        let nested = texts.iter().map(|text| Jws::split(&text.0)).collect::<Result<Vec<_>, _>>()?;
        let identities: Vec<Identity> = nested.iter().map(Jws::identity).collect();

        let signed_at =
            notification.signed_date.time().or(identities.iter().find_map(Identity::signed_at)).unwrap_or(now);
        let mut headers = vec![self.check_signature(&outer, signed_at, now).await?];
        notification.id.text().ok_or(Rejection::Missing("notificationUUID"))?;
        let (app, environment) = self.check_app(&data)?;
        for (jws, identity) in nested.iter().zip(&identities) {
            headers.push(self.check_signature(jws, identity.signed_at().unwrap_or(signed_at), now).await?);
            let (nested_app, nested_environment) = self.check_app(identity)?;
            if differ(&app, &nested_app) || differ(&environment, &nested_environment) {
                return Err(Rejection::NestedMismatch);
            }
        }

        // A JWS that was written with escapes could not be put back as it was.
        let is_verbatim = texts.iter().all(|text| matches!(text.0, Cow::Borrowed(_)));
        let place = |(_, raw): &(Role, &RawValue)| offset(raw) + 1..offset(raw) + raw.get().len() - 1;
        let places: Vec<_> = found.iter().filter(|_| is_verbatim).map(place).collect();
        let nested = nested.into_iter().zip(&found).zip(&headers[1..]);
        let mut parts: Vec<Part> = nested.map(|((jws, (role, _)), header)| jws.into_part(*role, header)).collect();
        drop(texts);
        parts.insert(0, outer.into_part(Role::Notification, &headers[0]));
        headers.dedup_by_key(|header| header.id);
        Ok(Verified { packed: Packed::new(parts, &places), headers })
    }

    /// Verifies a transaction on its own, as an app or the API presents it.
    pub async fn transaction(&self, text: &str, now: Time) -> Result<Verified, Rejection> {
        let jws = Jws::split(text.as_bytes())?;
        let identity = jws.identity();
        let header = self.check_signature(&jws, identity.signed_at().unwrap_or(now), now).await?;
        let (app, environment) = self.check_app(&identity)?;
        app.ok_or(Rejection::Missing("bundleId"))?;
        environment.ok_or(Rejection::Missing("environment"))?;
        Ok(Verified { packed: Packed(vec![jws.into_part(Role::Transaction, &header)]), headers: vec![header] })
    }

    /// Verifies a subscription's latest transaction together with its renewal info, which has the grace period.
    pub async fn status(&self, status: &SignedStatus, now: Time) -> Result<Verified, Rejection> {
        let mut verified = self.transaction(&status.signed_transaction_info, now).await?;
        let Some(text) = &status.signed_renewal_info else { return Ok(verified) };
        let jws = Jws::split(text.as_bytes())?;
        let header = self.check_signature(&jws, jws.identity().signed_at().unwrap_or(now), now).await?;
        verified.packed.0.push(jws.into_part(Role::Renewal, &header));
        verified.headers.push(header);
        Ok(verified)
    }

    /// Verifies a stored payload again.
    pub async fn stored(&self, packed: &Packed, headers: &[Header], now: Time) -> Result<(), Rejection> {
        let original = |packed: &Packed| packed.original(headers).ok_or(Rejection::Missing("stored header"));
        let text = original(packed)?;
        let verified = match packed.0[0].role {
            Role::Notification => self.notification(&text, now).await?,
            _ => {
                let renewal = packed.0.get(1).map(|part| original(&Packed(vec![part.clone()]))).transpose()?;
                self.status(&SignedStatus { signed_transaction_info: text, signed_renewal_info: renewal }, now).await?
            }
        };
        if verified.packed == *packed { Ok(()) } else { Err(Rejection::NestedMismatch) }
    }
}

fn differ<T: PartialEq>(outer: &Option<T>, nested: &Option<T>) -> bool {
    outer.is_some() && nested.is_some() && outer != nested
}
