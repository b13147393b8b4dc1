//! Asks a certificate's OCSP responder whether it has been revoked, and remembers the answer.

use std::error::Error;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_lc_rs::digest::{SHA256, digest};
use rustls_pki_types::{CertificateDer, SubjectPublicKeyInfoDer, TrustAnchor};
use tillbook_ledger::Time;
use webpki::{EndEntityCert, KeyUsage, RawPublicKeyEntity};
use x509_cert::Certificate;
use x509_cert::der::asn1::{Any, Null, ObjectIdentifier, OctetString};
use x509_cert::der::oid::db::{rfc5280, rfc5912};
use x509_cert::der::{Decode, Encode, Tag};
use x509_cert::ext::pkix::AuthorityInfoAccessSyntax;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned};
use x509_ocsp::{BasicOcspResponse, CertId, CertStatus, OcspRequest, OcspResponse, OcspResponseStatus, TbsRequest};

use crate::chain::{time_of, unix};
use crate::verify::Rejection;

const REFRESH_AFTER_MS: i64 = 15 * 60_000;
const RETRY_AFTER_MS: i64 = 1_000;
const CLOCK_SKEW_MS: i64 = 5 * 60_000;
const TIMEOUT: Duration = Duration::from_secs(4);

type Failure = Box<dyn Error + Send + Sync>;

pub(crate) struct Issuer(pub TrustAnchor<'static>);

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Good,
    Revoked,
    /// The responder does not know the certificate, as happens once it has expired.
    Unknown,
}

#[derive(Default)]
struct Memory {
    /// With the time until which it holds.
    answer: Option<(Verdict, Time)>,
    ask_again_at: Time,
}

/// The revocation status of one certificate.
#[derive(Clone)]
pub(crate) struct Revocation(Arc<Subject>);

struct Subject {
    certificate: Certificate,
    issuer: Issuer,
    memory: Mutex<Memory>,
    asking: tokio::sync::Mutex<()>,
}

impl Revocation {
    pub fn new(certificate: Certificate, issuer: Issuer) -> Self {
        Self(Arc::new(Subject { certificate, issuer, memory: Mutex::default(), asking: tokio::sync::Mutex::default() }))
    }

    /// Waits for the responder only when no earlier answer is still valid.
    pub async fn check(&self, http: &reqwest::Client, now: Time) -> Result<(), Rejection> {
        let (mut verdict, is_due) = self.recall(now);
        if verdict.is_none() {
            self.0.responder().ok_or(Rejection::NoResponder)?;
            self.clone().refresh(http.clone(), now).await;
            verdict = self.recall(now).0;
        } else if is_due && self.0.asking.try_lock().is_ok() {
            tokio::spawn(self.clone().refresh(http.clone(), now));
        }
        let has_expired = now > time_of(self.0.certificate.tbs_certificate.validity.not_after.to_unix_duration());
        match verdict {
            Some(Verdict::Good) => Ok(()),
            Some(Verdict::Unknown) if has_expired => Ok(()),
            Some(Verdict::Revoked) => Err(Rejection::Revoked),
            Some(Verdict::Unknown) => Err(Rejection::UnknownToResponder),
            None => Err(Rejection::ResponderUnavailable),
        }
    }

    fn recall(&self, now: Time) -> (Option<Verdict>, bool) {
        let memory = self.0.memory.lock().expect("no panic while held");
        (memory.answer.filter(|(_, until)| now <= *until).map(|(verdict, _)| verdict), now >= memory.ask_again_at)
    }

    async fn refresh(self, http: reqwest::Client, now: Time) {
        let _turn = self.0.asking.lock().await;
        if !self.recall(now).1 {
            return;
        }
        let began = tokio::time::Instant::now();
        let answer = self.0.ask(&http, now).await;
        let mut memory = self.0.memory.lock().expect("no panic while held");
        match answer {
            Ok((verdict, until)) => {
                *memory =
                    Memory { answer: Some((verdict, until)), ask_again_at: now.plus(REFRESH_AFTER_MS).min(until) };
            }
            Err(cause) => {
                tracing::warn!(%cause, "Apple's OCSP responder gave no usable answer");
                memory.ask_again_at = now.plus(began.elapsed().as_millis() as i64 + RETRY_AFTER_MS);
            }
        }
    }
}

impl Subject {
    fn responder(&self) -> Option<String> {
        let (_, access) = self.certificate.tbs_certificate.get::<AuthorityInfoAccessSyntax>().ok()??;
        access.0.into_iter().find_map(|entry| match entry.access_location {
            GeneralName::UniformResourceIdentifier(url) if entry.access_method == rfc5280::ID_AD_OCSP => {
                Some(url.to_string())
            }
            _ => None,
        })
    }

    fn issuer_key(&self) -> Result<Vec<u8>, Failure> {
        Ok(Any::new(Tag::Sequence, &*self.issuer.0.subject_public_key_info)?.to_der()?)
    }

    fn id(&self) -> Result<CertId, Failure> {
        let hash = |bytes: &[u8]| OctetString::new(digest(&SHA256, bytes).as_ref());
        let key = SubjectPublicKeyInfoOwned::from_der(&self.issuer_key()?)?;
        Ok(CertId {
            hash_algorithm: AlgorithmIdentifierOwned { oid: rfc5912::ID_SHA_256, parameters: Some(Null.into()) },
            issuer_name_hash: hash(&self.certificate.tbs_certificate.issuer.to_der()?)?,
            issuer_key_hash: hash(key.subject_public_key.raw_bytes())?,
            serial_number: self.certificate.tbs_certificate.serial_number.clone(),
        })
    }

    async fn ask(&self, http: &reqwest::Client, now: Time) -> Result<(Verdict, Time), Failure> {
        let id = self.id()?;
        let request_list = vec![x509_ocsp::Request { req_cert: id.clone(), single_request_extensions: None }];
        let request =
            OcspRequest { tbs_request: TbsRequest { request_list, ..TbsRequest::default() }, optional_signature: None };
        let post = http.post(self.responder().ok_or("no responder is named")?).timeout(TIMEOUT);
        let reply = post.header("content-type", "application/ocsp-request").body(request.to_der()?).send().await?;
        let response = OcspResponse::from_der(&reply.error_for_status()?.bytes().await?)?;
        let has_expired = now > time_of(self.certificate.tbs_certificate.validity.not_after.to_unix_duration());
        if has_expired && response.response_status == OcspResponseStatus::Unauthorized {
            return Ok((Verdict::Unknown, now.plus(REFRESH_AFTER_MS)));
        }
        let bytes = response.response_bytes.ok_or(format!("its status is {:?}", response.response_status))?;
        let basic = BasicOcspResponse::from_der(bytes.response.as_bytes())?;
        self.check_signer(&basic, now)?;

        let same = |other: &CertId| {
            (&other.serial_number, &other.issuer_name_hash, &other.issuer_key_hash)
                == (&id.serial_number, &id.issuer_name_hash, &id.issuer_key_hash)
        };
        let mut answers = basic.tbs_response_data.responses.iter();
        let answer = answers.find(|answer| same(&answer.cert_id)).ok_or("it is about another certificate")?;
        let made_at = time_of(answer.this_update.0.to_unix_duration());
        let until =
            answer.next_update.map_or(made_at.plus(REFRESH_AFTER_MS), |next| time_of(next.0.to_unix_duration()));
        match answer.cert_status {
            CertStatus::Revoked(_) => Ok((Verdict::Revoked, Time::NEVER)),
            _ if now > until || made_at > now.plus(CLOCK_SKEW_MS) => Err("it is out of date".into()),
            CertStatus::Good(_) => Ok((Verdict::Good, until)),
            CertStatus::Unknown(_) => Ok((Verdict::Unknown, until.min(now.plus(REFRESH_AFTER_MS)))),
        }
    }

    /// The answer must be signed by the issuer, or by a certificate that the issuer made for signing answers.
    fn check_signer(&self, response: &BasicOcspResponse, now: Time) -> Result<(), Failure> {
        static OCSP_SIGNING: ObjectIdentifier = rfc5280::ID_KP_OCSP_SIGNING;
        let (message, algorithm) = (response.tbs_response_data.to_der()?, response.signature_algorithm.to_der()?);
        let algorithm = Any::from_der(&algorithm)?;
        let signed_by = |key: SubjectPublicKeyInfoDer| {
            let Ok(key) = RawPublicKeyEntity::try_from(&key) else { return false };
            let mut named =
                webpki::ALL_VERIFICATION_ALGS.iter().filter(|it| *it.signature_alg_id() == *algorithm.value());
            named.any(|algorithm| key.verify_signature(*algorithm, &message, response.signature.raw_bytes()).is_ok())
        };
        let anchors = std::slice::from_ref(&self.issuer.0);
        let is_delegate = |certificate: &Certificate| {
            let der = CertificateDer::from(certificate.to_der().unwrap_or_default());
            EndEntityCert::try_from(&der).is_ok_and(|delegate| {
                let (algorithms, usage) = (webpki::ALL_VERIFICATION_ALGS, KeyUsage::required(OCSP_SIGNING.as_bytes()));
                delegate.verify_for_usage(algorithms, anchors, &[], unix(now), usage, None, None).is_ok()
                    && signed_by(delegate.subject_public_key_info())
            })
        };
        let is_trusted =
            signed_by(self.issuer_key()?.into()) || response.certs.iter().flatten().take(4).any(is_delegate);
        if is_trusted { Ok(()) } else { Err("it is not signed by the issuer or its delegate".into()) }
    }
}
