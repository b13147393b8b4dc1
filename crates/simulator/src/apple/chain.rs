//! A throwaway certificate chain with the curves, markers and sizes of Apple's.

use std::time::SystemTime;

use anyhow::Result;
use rcgen::{
    BasicConstraints, CertificateParams, CustomExtension, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyPair, KeyUsagePurpose, PKCS_ECDSA_P256_SHA256, PKCS_ECDSA_P384_SHA384,
};
use serde::{Deserialize, Serialize};
use x509_cert::der::Encode;
use x509_cert::der::asn1::{Ia5String, OctetString};
use x509_cert::der::oid::db::rfc5280::ID_AD_OCSP;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{AccessDescription, AuthorityInfoAccessSyntax};

use crate::time::{Time, day};

const LEAF_MARKER: &[u64] = &[1, 2, 840, 113635, 100, 6, 11, 1];
const INTERMEDIATE_MARKER: &[u64] = &[1, 2, 840, 113635, 100, 6, 2, 1];
const AUTHORITY_INFO_ACCESS: &[u64] = &[1, 3, 6, 1, 5, 5, 7, 1, 1];
const OCSP_NO_CHECK: &[u64] = &[1, 3, 6, 1, 5, 5, 7, 48, 1, 5];
/// Under the enterprise number that is reserved for examples.
const PADDING: &[u64] = &[1, 3, 6, 1, 4, 1, 32473, 1];
const DER_NULL: [u8; 2] = [5, 0];

/// The sizes of Apple's own certificates, which make a header of 4,411 bytes.
const ROOT_BYTES: usize = 583;
const INTERMEDIATE_BYTES: usize = 794;
const LEAF_BYTES: usize = 1077;

#[derive(Clone, Debug)]
pub struct ChainOptions {
    pub leaf_marker: bool,
    pub intermediate_marker: bool,
    pub leaf_expires_at: Time,
    /// Named in the leaf and the intermediate.
    pub ocsp_url: Option<String>,
}

impl Default for ChainOptions {
    fn default() -> Self {
        Self { leaf_marker: true, intermediate_marker: true, leaf_expires_at: day(760), ocsp_url: None }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Chain {
    pub(super) root: Holder,
    pub(super) intermediate: Holder,
    pub(super) leaf: Holder,
}

/// A certificate with its private key.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Holder {
    name: String,
    key_pem: String,
    pub der: Vec<u8>,
}

impl Chain {
    pub fn generate(options: &ChainOptions) -> Result<Self> {
        let params = authority(BasicConstraints::Unconstrained);
        let key = KeyPair::generate_for(&PKCS_ECDSA_P384_SHA384)?;
        Self::below(Holder::issue("Simulated Root CA", params, key, None, ROOT_BYTES)?, options)
    }

    /// A new intermediate and leaf under the same root.
    pub fn sibling(&self, options: &ChainOptions) -> Result<Self> {
        Self::below(self.root.clone(), options)
    }

    pub fn root_der(&self) -> &[u8] {
        &self.root.der
    }

    fn below(root: Holder, options: &ChainOptions) -> Result<Self> {
        let mut params = authority(BasicConstraints::Constrained(0));
        params.custom_extensions = extensions(options.intermediate_marker.then_some(INTERMEDIATE_MARKER), options)?;
        let key = KeyPair::generate_for(&PKCS_ECDSA_P384_SHA384)?;
        let intermediate =
            Holder::issue("Simulated Developer Relations CA", params, key, Some(&root), INTERMEDIATE_BYTES)?;

        let mut params = end_entity(options.leaf_expires_at);
        params.custom_extensions = extensions(options.leaf_marker.then_some(LEAF_MARKER), options)?;
        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
        let leaf = Holder::issue("Simulated Receipt Signing", params, key, Some(&intermediate), LEAF_BYTES)?;
        Ok(Self { root, intermediate, leaf })
    }
}

impl Holder {
    pub fn key(&self) -> Result<KeyPair> {
        Ok(KeyPair::from_pem(&self.key_pem)?)
    }

    /// A certificate below this one for answering OCSP requests, with or without the authority to do so.
    pub fn delegate(&self, authorised: bool) -> Result<Self> {
        let mut params = end_entity(day(30));
        params.extended_key_usages.extend(authorised.then_some(ExtendedKeyUsagePurpose::OcspSigning));
        params.custom_extensions.push(CustomExtension::from_oid_content(OCSP_NO_CHECK, DER_NULL.into()));
        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
        Self::issue("Simulated OCSP Responder", params, key, Some(self), 0)
    }

    /// Pads the certificate to `size` bytes if it is smaller.
    fn issue(
        name: &str,
        mut params: CertificateParams,
        key: KeyPair,
        issuer: Option<&Self>,
        size: usize,
    ) -> Result<Self> {
        params.distinguished_name = distinguished(name);
        params.use_authority_key_identifier_extension = issuer.is_some();
        let issuer = issuer.map(Self::as_issuer).transpose()?;
        let mut padding = 0;
        // A signature's length varies by a byte or two, so the exact size takes a few tries.
        loop {
            let mut padded = params.clone();
            let filler = OctetString::new(vec![b'.'; padding])?.to_der()?;
            padded.custom_extensions.push(CustomExtension::from_oid_content(PADDING, filler));
            let certificate = match &issuer {
                Some(issuer) => padded.signed_by(&key, issuer)?,
                None => padded.self_signed(&key)?,
            };
            let der = certificate.der().to_vec();
            if der.len() == size || (der.len() > size && padding == 0) {
                return Ok(Self { name: name.to_owned(), key_pem: key.serialize_pem(), der });
            }
            padding = (padding + size).saturating_sub(der.len());
        }
    }

    fn as_issuer(&self) -> Result<Issuer<'static, KeyPair>> {
        let mut params = authority(BasicConstraints::Unconstrained);
        params.distinguished_name = distinguished(&self.name);
        Ok(Issuer::new(params, self.key()?))
    }
}

fn distinguished(common_name: &str) -> DistinguishedName {
    let mut name = DistinguishedName::new();
    name.push(DnType::CommonName, common_name);
    name.push(DnType::OrganizationName, "Tillbook simulator");
    name
}

fn valid_until(expiry: Time) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.not_before = SystemTime::from(day(-3650)).into();
    params.not_after = SystemTime::from(expiry).into();
    params
}

fn authority(constraints: BasicConstraints) -> CertificateParams {
    let mut params = valid_until(day(3650));
    params.is_ca = IsCa::Ca(constraints);
    params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
    params
}

fn end_entity(expiry: Time) -> CertificateParams {
    let mut params = valid_until(expiry);
    params.is_ca = IsCa::ExplicitNoCa;
    params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    params
}

fn extensions(marker: Option<&[u64]>, options: &ChainOptions) -> Result<Vec<CustomExtension>> {
    let mut extensions = Vec::from_iter(marker.map(|oid| CustomExtension::from_oid_content(oid, DER_NULL.into())));
    if let Some(url) = &options.ocsp_url {
        let access_location = GeneralName::UniformResourceIdentifier(Ia5String::new(url)?);
        let access = AuthorityInfoAccessSyntax(vec![AccessDescription { access_method: ID_AD_OCSP, access_location }]);
        extensions.push(CustomExtension::from_oid_content(AUTHORITY_INFO_ACCESS, access.to_der()?));
    }
    Ok(extensions)
}
