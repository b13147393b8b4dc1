use std::time::Duration;

use base64_simd::{STANDARD, URL_SAFE_NO_PAD};
use chrono::Utc;
use rustls_pki_types::{CertificateDer, UnixTime};
use serde_json::{Value, json};
use tillbook_simulator::apple::{ChainOptions, Failure, Notification, Transaction};
use tillbook_simulator::{APP, Environment, Setup, Stores, day, new_customer};
use webpki::{EndEntityCert, KeyUsage};
use x509_cert::der::Decode;

use crate::support::{apple_token, http, payload, reply};

pub fn certificates(jws: &str) -> Vec<CertificateDer<'static>> {
    let x5c = jsonwebtoken::decode_header(jws).unwrap().x5c.unwrap();
    x5c.iter().map(|text| STANDARD.decode_to_vec(text).unwrap().into()).collect()
}

fn verify(jws: &str, root: &[u8]) -> Result<(), webpki::Error> {
    let (chain, root) = (certificates(jws), CertificateDer::from(root));
    let anchors = [webpki::anchor_from_trusted_cert(&root)?];
    let (leaf, usage) = (EndEntityCert::try_from(&chain[0])?, KeyUsage::client_auth());
    leaf.verify_for_usage(webpki::ALL_VERIFICATION_ALGS, &anchors, &chain[1..2], UnixTime::now(), usage, None, None)?;
    let key = x509_cert::Certificate::from_der(&chain[0]).unwrap().tbs_certificate.subject_public_key_info;
    let (signed, signature) = jws.rsplit_once('.').unwrap();
    let algorithm = &aws_lc_rs::signature::ECDSA_P256_SHA256_FIXED;
    aws_lc_rs::signature::UnparsedPublicKey::new(algorithm, key.subject_public_key.raw_bytes())
        .verify(signed.as_bytes(), &URL_SAFE_NO_PAD.decode_to_vec(signature).unwrap())
        .map_err(|_| webpki::Error::InvalidSignatureForPublicKey)
}

#[test]
fn a_notification_verifies_and_has_the_size_of_a_real_one() {
    let stores = Stores::start().unwrap();
    let transaction = Transaction::subscription("pro.monthly", day(-1)).owner(&new_customer());
    let delivery = stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &transaction, day(-1));
    let outer = &serde_json::from_str::<Value>(&delivery.body).unwrap()["signedPayload"];
    let data = &payload(outer)["data"];
    for jws in [outer, &data["signedTransactionInfo"], &data["signedRenewalInfo"]].map(|jws| jws.as_str().unwrap()) {
        assert_eq!(verify(jws, stores.apple.signer().root_der()), Ok(()));
        assert_eq!(jws.find('.'), Some(4411));
    }
    assert!((18_400..19_200).contains(&delivery.body.len()), "{} bytes", delivery.body.len());
    assert_eq!(payload(&data["signedTransactionInfo"])["signedDate"], day(-1).timestamp_millis());
}

#[test]
fn chain_options_spoil_only_what_they_name() {
    let stores = Stores::start().unwrap();
    let sign = |options| stores.signer_with(options).unwrap().sign_bytes(b"{}");
    let markers = |jws: &str| {
        let chain = certificates(jws).into_iter().map(|der| x509_cert::Certificate::from_der(&der).unwrap());
        let oids = chain.flat_map(|certificate| certificate.tbs_certificate.extensions.unwrap());
        Vec::from_iter(oids.map(|extension| extension.extn_id.to_string()).filter(|oid| oid.contains("113635")))
    };
    let unmarked = sign(ChainOptions { leaf_marker: false, ..ChainOptions::default() });
    assert_eq!(verify(&unmarked, stores.apple.signer().root_der()), Ok(()));
    assert_eq!(markers(&unmarked), ["1.2.840.113635.100.6.2.1"]);
    let expired = sign(ChainOptions { leaf_expires_at: day(-1), ..ChainOptions::default() });
    assert!(matches!(verify(&expired, stores.apple.signer().root_der()), Err(webpki::Error::CertExpired { .. })));
    assert_eq!(markers(&expired), ["1.2.840.113635.100.6.11.1", "1.2.840.113635.100.6.2.1"]);
}

#[test]
fn saved_keys_stay_trusted() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Stores::start_with(Setup { key_folder: Some(folder.path().into()), ..Setup::default() }).unwrap();
    assert_eq!(verify(&start().apple.signer().sign_bytes(b"{}"), start().apple.signer().root_der()), Ok(()));
}

#[tokio::test]
async fn the_history_is_paged_by_environment_and_needs_the_apps_token() {
    let stores = Stores::start().unwrap();
    for environment in [[Environment::Production; 25].as_slice(), &[Environment::Sandbox]].concat() {
        let transaction = Transaction::consumable("coins.100", day(-2)).environment(environment);
        stores.apple.remember(&Notification::new("ONE_TIME_CHARGE", &transaction, day(-2)), false);
    }
    let ask = |prefix: &str, query: &str, bundle_id: &str, start: i32| {
        let body = json!({"startDate": day(start).timestamp_millis(), "endDate": day(0).timestamp_millis()});
        let url = format!("{}{prefix}/inApps/v1/notifications/history{query}", stores.url());
        reply(http().post(url).bearer_auth(apple_token(&stores, bundle_id)).json(&body))
    };
    let size = |page: &Value| (page["notificationHistory"].as_array().unwrap().len(), page["hasMore"] == true);
    let first = ask("", "", APP, -90).await.body;
    let second = ask("", &format!("?paginationToken={}", first["paginationToken"].as_str().unwrap()), APP, -90).await;
    let sandbox = ask("/sandbox", "", APP, -9).await;
    assert_eq!([size(&first), size(&second.body), size(&sandbox.body)], [(20, true), (5, false), (1, false)]);
    assert_eq!(ask("/sandbox", "", APP, -90).await.body["errorCode"], 4000012);
    assert_eq!(ask("", "", "com.example.other", -9).await.status, 401);
}

#[tokio::test]
async fn the_api_shows_the_newest_snapshots_and_refuses_what_apple_refuses() {
    let stores = Stores::start().unwrap();
    let first = Transaction::subscription("pro.monthly", day(-40));
    let second = first.next_period(day(-10));
    stores.apple.notify("REFUND", &first.refunded(day(-2)), day(-2));
    stores.apple.notify("DID_RENEW", &second, day(-10));
    stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &first, day(-40));
    let (token, url) =
        (apple_token(&stores, APP), |path: &str| format!("{}/inApps/{path}/{}", stores.url(), first.id()));
    let get = |path| http().get(url(path)).bearer_auth(&token);

    let info = reply(get("v1/transactions")).await.body;
    assert_eq!(payload(&info["signedTransactionInfo"])["revocationPercentage"], 100_000);
    let last = &reply(get("v1/subscriptions")).await.body["data"][0]["lastTransactions"][0];
    assert_eq!(
        (&last["status"], &payload(&last["signedTransactionInfo"])["transactionId"]),
        (&json!(1), &json!(second.id()))
    );

    let mut answer = json!({"customerConsented": true, "sampleContentProvided": false, "deliveryStatus": "DELIVERED"});
    let put = |body: &Value| reply(http().put(url("v2/transactions/consumption")).bearer_auth(&token).json(body));
    assert_eq!(put(&answer).await.status, 202);
    answer["consumptionPercentage"] = 500.into();
    assert_eq!(put(&answer).await.body["errorCode"], 4000209);

    stores.apple.fail_next([Failure::RateLimited(Duration::from_secs(60))]);
    let limited = get("v1/transactions").send().await.unwrap();
    let until: i64 = limited.headers()["retry-after"].to_str().unwrap().parse().unwrap();
    assert_eq!(limited.status(), 429);
    assert!((50_000..=60_000).contains(&(until - Utc::now().timestamp_millis())));
}

#[tokio::test]
async fn a_test_notification_goes_to_the_webhook_url() {
    let stores = Stores::start().unwrap();
    let (token, url) = (apple_token(&stores, APP), format!("{}/inApps/v1/notifications/test", stores.url()));
    assert_eq!(reply(http().post(&url).bearer_auth(&token)).await.body["errorCode"], 4040007);
    stores.apple.set_webhook_url(stores.receiver.url());
    let sent = reply(http().post(&url).bearer_auth(&token)).await.body;
    let url = format!("{url}/{}", sent["testNotificationToken"].as_str().unwrap());
    assert_eq!(
        reply(http().get(url).bearer_auth(&token)).await.body["sendAttempts"][0]["sendAttemptResult"],
        "SUCCESS"
    );
    assert_eq!(payload(&stores.receiver.attempts()[0].json()["signedPayload"])["notificationType"], "TEST");
}
