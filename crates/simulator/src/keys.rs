//! The throwaway keys with which the fake stores and the service know each other.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rsa::{KeyPair, KeySize};
use aws_lc_rs::signature::KeyPair as _;
use base64_simd::URL_SAFE_NO_PAD;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Keys {
    /// The In-App Purchase key, as PKCS#8 PEM.
    pub apple_api: String,
    pub service_account: RsaKey,
    pub push: RsaKey,
}

impl Keys {
    pub fn generate() -> Result<Self> {
        let apple_api = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?.serialize_pem();
        Ok(Self { apple_api, service_account: RsaKey::generate()?, push: RsaKey::generate()? })
    }

    pub fn apple_api_verifier(&self) -> Result<DecodingKey> {
        Ok(DecodingKey::from_ec_der(rcgen::KeyPair::from_pem(&self.apple_api)?.public_key_raw()))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RsaKey {
    pub id: String,
    pub pem: String,
    modulus: String,
    exponent: String,
}

impl RsaKey {
    pub fn generate() -> Result<Self> {
        let pair = KeyPair::generate(KeySize::Rsa2048)?;
        let public = pair.public_key();
        Ok(Self {
            id: uuid::Uuid::new_v4().simple().to_string(),
            pem: pem::encode(&pem::Pem::new("PRIVATE KEY", pair.as_der()?.as_ref())),
            modulus: URL_SAFE_NO_PAD.encode_to_string(public.modulus().big_endian_without_leading_zero()),
            exponent: URL_SAFE_NO_PAD.encode_to_string(public.exponent().big_endian_without_leading_zero()),
        })
    }

    pub fn jwk(&self) -> Value {
        json!({"kty": "RSA", "alg": "RS256", "use": "sig", "kid": self.id, "n": self.modulus, "e": self.exponent})
    }

    pub fn verifier(&self) -> Result<DecodingKey> {
        Ok(DecodingKey::from_rsa_components(&self.modulus, &self.exponent)?)
    }

    pub fn sign(&self, claims: &Value) -> String {
        let mut header = Header::new(Algorithm::RS256);
        header.kid = Some(self.id.clone());
        EncodingKey::from_rsa_pem(self.pem.as_bytes())
            .and_then(|key| jsonwebtoken::encode(&header, claims, &key))
            .expect("a generated RSA key signs")
    }
}

pub(crate) fn load<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_slice(&text).with_context(|| format!("{} does not hold simulator keys", path.display()))
}

pub(crate) fn save(path: &Path, keys: &impl Serialize) -> Result<()> {
    write_private(path, &serde_json::to_vec(keys)?)
}

/// Whoever can read these keys can make purchases in a service that trusts them.
pub(crate) fn write_private(path: &Path, contents: &[u8]) -> Result<()> {
    let mut options = std::fs::File::options();
    options.write(true).create(true).truncate(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let written = options.open(path).and_then(|mut file| file.write_all(contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}
