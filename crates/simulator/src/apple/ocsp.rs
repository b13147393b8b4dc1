//! An OCSP responder for the throwaway chains.

use std::time::SystemTime;

use anyhow::{Context, Result};
use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};
use chrono::{TimeDelta, Utc};
use parking_lot::Mutex;
use rcgen::{KeyPair, PKCS_ECDSA_P384_SHA384, SigningKey};
use x509_cert::Certificate;
use x509_cert::der::asn1::{BitString, GeneralizedTime};
use x509_cert::der::oid::db::rfc5912::{ECDSA_WITH_SHA_256, ECDSA_WITH_SHA_384, ID_SHA_256};
use x509_cert::der::{Decode, Encode};
use x509_cert::spki::AlgorithmIdentifierOwned;
use x509_ocsp::{
    BasicOcspResponse, CertId, CertStatus, OcspGeneralizedTime, OcspRequest, OcspResponse, ResponderId, ResponseData,
    RevokedInfo, SingleResponse, Version,
};

use super::chain::{Chain, ChainOptions, Holder};
use crate::http::{Answer, Call, Calls};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OcspAnswer {
    #[default]
    Good,
    /// The leaf is revoked.
    Revoked,
    IntermediateRevoked,
    Unknown,
    /// HTTP 503.
    Down,
    /// Good, but its next update was due days ago.
    Stale,
    /// Good, but signed with a key other than the one it names.
    WronglySigned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OcspSigner {
    Issuer,
    /// As Apple does it.
    #[default]
    Delegate,
    /// A certificate from the issuer that lacks the OCSP signing purpose.
    UnauthorisedDelegate,
}

pub struct Ocsp {
    pub calls: Calls,
    url: String,
    chains: Mutex<Vec<Chain>>,
    behaviour: Mutex<(OcspAnswer, OcspSigner)>,
}

impl Ocsp {
    pub(crate) fn new(chain: Chain, url: String) -> Self {
        Self { calls: Calls::default(), url, chains: Mutex::new(vec![chain]), behaviour: Mutex::default() }
    }

    pub fn answer_with(&self, answer: OcspAnswer) {
        self.behaviour.lock().0 = answer;
    }

    pub fn sign_as(&self, signer: OcspSigner) {
        self.behaviour.lock().1 = signer;
    }

    pub(crate) fn add_chain(&self, mut options: ChainOptions) -> Result<Chain> {
        options.ocsp_url.get_or_insert_with(|| self.url.clone());
        let mut chains = self.chains.lock();
        let chain = chains[0].sibling(&options)?;
        chains.push(chain.clone());
        Ok(chain)
    }

    pub(crate) fn answer(&self, call: &Call) -> Answer {
        self.calls.record(call);
        let (answer, signer) = *self.behaviour.lock();
        if answer == OcspAnswer::Down {
            return Answer::empty(503);
        }
        let response = self.respond(&call.body, answer, signer).unwrap_or_else(|_| OcspResponse::malformed_request());
        response.to_der().map_or(Answer::empty(500), |der| Answer::bytes(200, "application/ocsp-response", der))
    }

    fn respond(&self, request: &[u8], answer: OcspAnswer, signer: OcspSigner) -> Result<OcspResponse> {
        let request = OcspRequest::from_der(request)?.tbs_request.request_list.into_iter().next();
        let cert_id = request.context("the request names no certificate")?.req_cert;
        let Some((issuer, is_leaf)) = self.issuer_of(&cert_id)? else { return Ok(OcspResponse::unauthorized()) };
        let cert_status = match (answer, is_leaf) {
            (OcspAnswer::Revoked, true) | (OcspAnswer::IntermediateRevoked, false) => {
                CertStatus::revoked(RevokedInfo { revocation_time: hours_from_now(-24)?, revocation_reason: None })
            }
            (OcspAnswer::Unknown, _) => CertStatus::unknown(),
            _ => CertStatus::good(),
        };
        let age = if answer == OcspAnswer::Stale { 240 } else { 1 };
        let (this_update, next_update) = (hours_from_now(-age)?, Some(hours_from_now(12 - age)?));
        let holder = match signer {
            OcspSigner::Issuer => issuer,
            delegate => issuer.delegate(delegate == OcspSigner::Delegate)?,
        };
        let certificate = Certificate::from_der(&holder.der)?;
        let data = ResponseData {
            version: Version::V1,
            responder_id: ResponderId::ByName(certificate.tbs_certificate.subject.clone()),
            produced_at: this_update,
            responses: vec![SingleResponse { cert_id, cert_status, this_update, next_update, single_extensions: None }],
            response_extensions: None,
        };
        let mut key = holder.key()?;
        if answer == OcspAnswer::WronglySigned {
            key = KeyPair::generate_for(key.algorithm())?;
        }
        let oid = if key.algorithm() == &PKCS_ECDSA_P384_SHA384 { ECDSA_WITH_SHA_384 } else { ECDSA_WITH_SHA_256 };
        Ok(OcspResponse::successful(BasicOcspResponse {
            signature: BitString::from_bytes(&key.sign(&data.to_der()?)?)?,
            signature_algorithm: AlgorithmIdentifierOwned { oid, parameters: None },
            tbs_response_data: data,
            certs: (signer != OcspSigner::Issuer).then(|| vec![certificate]),
        })?)
    }

    /// The issuer of the certificate that `id` names, and whether that certificate is a leaf.
    fn issuer_of(&self, id: &CertId) -> Result<Option<(Holder, bool)>> {
        let algorithm = if id.hash_algorithm.oid == ID_SHA_256 { &SHA256 } else { &SHA1_FOR_LEGACY_USE_ONLY };
        for Chain { root, intermediate, leaf } in self.chains.lock().iter() {
            for (subject, issuer, is_leaf) in [(leaf, intermediate, true), (intermediate, root, false)] {
                let issued = Certificate::from_der(&subject.der)?.tbs_certificate;
                if issued.serial_number == id.serial_number
                    && digest(algorithm, &issued.issuer.to_der()?).as_ref() == id.issuer_name_hash.as_bytes()
                    && digest(algorithm, issuer.key()?.public_key_raw()).as_ref() == id.issuer_key_hash.as_bytes()
                {
                    return Ok(Some((issuer.clone(), is_leaf)));
                }
            }
        }
        Ok(None)
    }
}

fn hours_from_now(hours: i64) -> Result<OcspGeneralizedTime> {
    let time = SystemTime::from(Utc::now() + TimeDelta::hours(hours));
    Ok(OcspGeneralizedTime(GeneralizedTime::from_system_time(time)?))
}
