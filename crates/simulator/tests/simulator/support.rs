//! Calls the fake stores with nothing but what their settings text gives a service.

use chrono::Utc;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::{Value, json};
use tillbook_simulator::{Reply, Stores};

pub fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

pub async fn reply(request: reqwest::RequestBuilder) -> Reply {
    let response = request.send().await.unwrap();
    Reply { status: response.status().as_u16(), body: response.json().await.unwrap_or_default() }
}

/// The payload of a JWS, unverified.
pub fn payload(jws: &Value) -> Value {
    jsonwebtoken::dangerous::insecure_decode_claims(jws.as_str().unwrap()).unwrap()
}

/// Reads a setting and the file that another one names.
fn settings_and_file(stores: &Stores, file: &str) -> (Value, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let settings: Value = toml::from_str(&stores.write_settings(folder.path()).unwrap()).unwrap();
    let contents = std::fs::read(settings.pointer(file).unwrap().as_str().unwrap()).unwrap();
    (settings, contents)
}

pub fn apple_token(stores: &Stores, bundle_id: &str) -> String {
    let (settings, key) = settings_and_file(stores, "/apple/apps/0/private_key_file");
    let (app, now) = (&settings["apple"]["apps"][0], Utc::now().timestamp());
    let mut header = Header::new(Algorithm::ES256);
    header.kid = app["key_id"].as_str().map(str::to_owned);
    let claims =
        json!({"iss": app["issuer_id"], "iat": now, "exp": now + 300, "aud": "appstoreconnect-v1", "bid": bundle_id});
    jsonwebtoken::encode(&header, &claims, &EncodingKey::from_ec_pem(&key).unwrap()).unwrap()
}

pub async fn google_token(stores: &Stores) -> String {
    let account: Value = serde_json::from_slice(&settings_and_file(stores, "/google/service_account_file").1).unwrap();
    let claims = json!({
        "iss": account["client_email"],
        "aud": account["token_uri"],
        "scope": "https://www.googleapis.com/auth/androidpublisher",
        "exp": Utc::now().timestamp() + 600,
    });
    let key = EncodingKey::from_rsa_pem(account["private_key"].as_str().unwrap().as_bytes()).unwrap();
    let assertion = jsonwebtoken::encode(&Header::new(Algorithm::RS256), &claims, &key).unwrap();
    let form = [("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"), ("assertion", &assertion)];
    let answer = reply(http().post(account["token_uri"].as_str().unwrap()).form(&form)).await;
    answer.body["access_token"].as_str().unwrap().to_owned()
}
