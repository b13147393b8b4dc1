//! Signs payloads as the App Store does.

use std::sync::Arc;

use anyhow::Result;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use base64_simd::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use super::{Chain, Notification, Transaction};
use crate::time::Time;
use crate::{Delivery, Store};

/// Holds the parsed key and the encoded header, which a JWT library would make again for every payload.
#[derive(Clone)]
pub struct Signer {
    header: Arc<str>,
    key: Arc<EcdsaKeyPair>,
    root_der: Arc<[u8]>,
}

impl Signer {
    pub fn new(chain: &Chain) -> Result<Self> {
        let x5c = [&chain.leaf, &chain.intermediate, &chain.root].map(|holder| STANDARD.encode_to_string(&holder.der));
        let key = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, chain.leaf.key()?.serialized_der())?;
        let header = URL_SAFE_NO_PAD.encode_to_string(json!({"alg": "ES256", "x5c": x5c}).to_string());
        Ok(Self { header: header.into(), key: key.into(), root_der: chain.root_der().into() })
    }

    pub fn root_der(&self) -> &[u8] {
        &self.root_der
    }

    /// A JWS over exactly these bytes, which need not be JSON.
    pub fn sign_bytes(&self, payload: &[u8]) -> String {
        let mut jws = String::with_capacity(self.header.len() + payload.len() * 4 / 3 + 100);
        jws.push_str(&self.header);
        jws.push('.');
        URL_SAFE_NO_PAD.encode_append(payload, &mut jws);
        let signature = self.key.sign(&SystemRandom::new(), jws.as_bytes()).expect("a P-256 key signs any message");
        jws.push('.');
        URL_SAFE_NO_PAD.encode_append(signature, &mut jws);
        jws
    }

    /// A JWS over `payload` with `at` as its `signedDate`.
    pub fn sign(&self, payload: &Value, at: Time) -> String {
        let mut payload = payload.clone();
        crate::json::set(&mut payload, "signedDate", at.timestamp_millis());
        self.sign_bytes(payload.to_string().as_bytes())
    }

    /// What an app sends in a claim.
    pub fn transaction(&self, transaction: &Transaction, at: Time) -> String {
        self.sign(transaction.json(), at)
    }

    /// The `signedPayload` of a notification.
    pub fn notification(&self, notification: &Notification) -> String {
        let mut payload = notification.payload.clone();
        let nested = [
            ("signedTransactionInfo", notification.transaction.as_ref().map(Transaction::json)),
            ("signedRenewalInfo", notification.renewal.as_ref()),
        ];
        if let Some(data) = payload.get_mut("data").and_then(Value::as_object_mut) {
            for (field, content) in nested {
                if let Some(content) = content {
                    data.entry(field).or_insert_with(|| self.sign(content, notification.at).into());
                }
            }
        }
        self.sign_bytes(payload.to_string().as_bytes())
    }

    pub fn delivery(&self, notification: &Notification) -> Delivery {
        let body = format!(r#"{{"signedPayload":"{}"}}"#, self.notification(notification));
        Delivery { store: Store::Apple, id: notification.id().to_owned(), body, bearer: None }
    }
}
