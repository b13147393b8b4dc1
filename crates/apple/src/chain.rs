//! Checks the certificate chain in a JWS header.

use aws_lc_rs::digest::{Context, SHA256};
use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED, ParsedPublicKey};
use base64_simd::{STANDARD, URL_SAFE_NO_PAD};
use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{CertificateDer, TrustAnchor, UnixTime};
use serde::Deserialize;
use tillbook_ledger::Time;
use webpki::{EndEntityCert, ExtendedKeyUsageValidator, KeyPurposeIdIter};
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::der::oid::ObjectIdentifier;

use crate::ocsp::{Issuer, Revocation};
use crate::packed::Header;
use crate::verify::Rejection;

const LEAF_MARKER: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113635.100.6.11.1");
const INTERMEDIATE_MARKER: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113635.100.6.2.1");

// Apple Root CA - G3: the contents of its subject and of its P-384 key's SubjectPublicKeyInfo.
const ROOT_SUBJECT: &str = "311b301906035504030c124170706c6520526f6f74204341202d20473331263024060355040b0c1d4170706c65\
    2043657274696669636174696f6e20417574686f7269747931133011060355040a0c0a4170706c6520496e632e310b3009060355040613025553";
const ROOT_KEY: &str = "301006072a8648ce3d020106052b81040022036200\
    0498e92f3d4072a4ed93227281131cdd1095f1c5a34e71dc1416d90ee5a6052a77647b5f4e38d3bb1c44b57ff51fb632625dc9e9845b4f304f\
    115a00fd58580ca5f50f2c4d07471375da9797976f315ced2b9d7b203bd8b954d95e99a43a510a31";

/// The certificates that a chain may end in.
#[derive(Clone, Debug)]
pub struct Roots(Vec<TrustAnchor<'static>>);

impl Roots {
    pub fn apple() -> Self {
        let bytes = |text| hex::decode(text).expect("the root is written in hex").into();
        Self(vec![TrustAnchor {
            subject: bytes(ROOT_SUBJECT),
            subject_public_key_info: bytes(ROOT_KEY),
            name_constraints: None,
        }])
    }

    pub fn none() -> Self {
        Self(Vec::new())
    }

    /// Adds a certificate in DER or PEM.
    pub fn add(&mut self, file: &[u8]) -> Result<(), webpki::Error> {
        let der = CertificateDer::from_pem_slice(file).unwrap_or_else(|_| file.into());
        self.0.push(webpki::anchor_from_trusted_cert(&der)?.to_owned());
        Ok(())
    }
}

/// Apple's leaves have no extended key usage: the marker extensions play that part.
pub(crate) struct AnyUsage;

impl ExtendedKeyUsageValidator for AnyUsage {
    fn validate(&self, _: KeyPurposeIdIter<'_, '_>) -> Result<(), webpki::Error> {
        Ok(())
    }
}

pub(crate) fn unix(time: Time) -> UnixTime {
    UnixTime::since_unix_epoch(std::time::Duration::from_millis(time.millis() as u64))
}

pub(crate) fn time_of(since_epoch: std::time::Duration) -> Time {
    Time::from_millis(since_epoch.as_millis() as i64)
}

/// A chain that leads to a trusted root.
pub(crate) struct Chain {
    pub header: Header,
    key: ParsedPublicKey,
    /// Every JWS under this header begins with it, so that much is hashed only once.
    hashed_header: Context,
    valid_from: Time,
    valid_until: Time,
    pub revocations: [Revocation; 2],
}

impl Chain {
    pub fn check(header: &[u8], roots: &Roots, at: Time) -> Result<Self, Rejection> {
        #[derive(Deserialize)]
        struct Fields {
            alg: String,
            #[serde(default)]
            x5c: Vec<String>,
        }
        let json = URL_SAFE_NO_PAD.decode_to_vec(header).ok();
        let fields: Fields =
            json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or(Rejection::Malformed("header"))?;
        if fields.alg != "ES256" {
            return Err(Rejection::Algorithm);
        }
        let [leaf, intermediate, _] = &fields.x5c[..] else { return Err(Rejection::ChainLength) };
        let (leaf_der, leaf) = certificate(leaf, LEAF_MARKER, "leaf")?;
        let (intermediate_der, intermediate) = certificate(intermediate, INTERMEDIATE_MARKER, "intermediate")?;

        let end_entity = EndEntityCert::try_from(&leaf_der).map_err(Rejection::Chain)?;
        let intermediates = [intermediate_der];
        // A leaf that the root signed directly would leave the intermediate's marker unchecked.
        let passes_intermediate = |path: &webpki::VerifiedPath| match path.intermediate_certificates().count() {
            1 => Ok(()),
            _ => Err(webpki::Error::UnknownIssuer),
        };
        let algorithms = webpki::ALL_VERIFICATION_ALGS;
        let path = end_entity
            .verify_for_usage(
                algorithms,
                &roots.0,
                &intermediates,
                unix(at),
                AnyUsage,
                None,
                Some(&passes_intermediate),
            )
            .map_err(Rejection::Chain)?;
        let leaf_issuer = webpki::anchor_from_trusted_cert(&intermediates[0]).map_err(Rejection::Chain)?;

        let point = leaf.tbs_certificate.subject_public_key_info.subject_public_key.raw_bytes();
        let validity = [&leaf, &intermediate].map(|certificate| certificate.tbs_certificate.validity);
        let [from, until] = [|v: &x509_cert::time::Validity| v.not_before, |v: &x509_cert::time::Validity| v.not_after]
            .map(|end| validity.each_ref().map(|validity| time_of(end(validity).to_unix_duration())));
        let mut hashed_header = Context::new(&SHA256);
        hashed_header.update(header);
        Ok(Self {
            hashed_header,
            header: Header::new(&String::from_utf8_lossy(header)),
            key: ParsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, point).map_err(|_| Rejection::Algorithm)?,
            valid_from: from[0].max(from[1]),
            valid_until: until[0].min(until[1]).plus(999),
            revocations: [
                Revocation::new(leaf, Issuer(leaf_issuer.to_owned())),
                Revocation::new(intermediate, Issuer(path.anchor().to_owned())),
            ],
        })
    }

    /// Whether the leaf signed the header followed by `rest`.
    pub fn has_signed(&self, rest: &[u8], signature: &[u8]) -> bool {
        let mut hashed = self.hashed_header.clone();
        hashed.update(rest);
        self.key.verify_digest_sig(&hashed.finish(), signature).is_ok()
    }

    pub fn is_valid_at(&self, at: Time) -> bool {
        (self.valid_from..=self.valid_until).contains(&at)
    }
}

fn certificate(
    text: &str,
    marker: ObjectIdentifier,
    role: &'static str,
) -> Result<(CertificateDer<'static>, Certificate), Rejection> {
    let der = STANDARD.decode_to_vec(text).map_err(|_| Rejection::Malformed("certificate"))?;
    let parsed = Certificate::from_der(&der).map_err(|_| Rejection::Malformed("certificate"))?;
    let is_marked = parsed.tbs_certificate.extensions.iter().flatten().any(|extension| extension.extn_id == marker);
    if is_marked { Ok((der.into(), parsed)) } else { Err(Rejection::Marker(role)) }
}
