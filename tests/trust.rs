//! Revocation of Apple's certificates, rotation of Google's keys, and what a stranger can make the service fetch.

use std::time::Instant;

use tillbook_apple::{Rejection, Roots, Verifier};
use tillbook_simulator::apple::{Chain, ChainOptions, Notification, OcspAnswer, OcspSigner, Signer};
use tillbook_simulator::google::Push;
use tillbook_simulator::{APP, Delivery, Environment, Setup, Stores, day};

use crate::support::{Options, Result, Till, wait_until};

async fn checking_revocation() -> Result<Till> {
    Till::start_with(Options { setup: Setup { revocation_checks: true, ..Setup::default() }, ..Options::default() })
        .await
}

fn test_notification() -> Notification {
    Notification::test(APP, Environment::Production, day(0))
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_fresh_and_rightly_signed_ocsp_answer_counts() -> Result<()> {
    let till = checking_revocation().await?;
    let ocsp = &till.stores.ocsp;
    let mut stored = 0;
    for (answer, signer, class) in [
        (OcspAnswer::Good, OcspSigner::Issuer, 2),
        (OcspAnswer::Good, OcspSigner::Delegate, 2),
        (OcspAnswer::Good, OcspSigner::UnauthorisedDelegate, 5),
        (OcspAnswer::Revoked, OcspSigner::Delegate, 4),
        (OcspAnswer::IntermediateRevoked, OcspSigner::Delegate, 4),
        (OcspAnswer::Unknown, OcspSigner::Delegate, 4),
        (OcspAnswer::Stale, OcspSigner::Delegate, 5),
        (OcspAnswer::WronglySigned, OcspSigner::Issuer, 5),
        (OcspAnswer::WronglySigned, OcspSigner::Delegate, 5),
        (OcspAnswer::Down, OcspSigner::Delegate, 5),
    ] {
        ocsp.answer_with(answer);
        ocsp.sign_as(signer);
        // A new chain, about which nothing is remembered.
        let delivery = till.stores.signer_with(ChainOptions::default())?.delivery(&test_notification());
        let status = till.post(&delivery).await?;
        assert!(status / 100 == class && status != 500, "{answer:?} from {signer:?} gave {status}");
        if class == 5 {
            ocsp.answer_with(OcspAnswer::Good);
            ocsp.sign_as(OcspSigner::Delegate);
            wait_until("the retry", async || Ok(till.post(&delivery).await? == 200)).await?;
        }
        stored += u64::from(class != 4);
        assert_eq!(till.status().await?.deliveries, stored);
    }
    till.finish().await
}

/// On the verifier itself, which can be told the time.
#[tokio::test(flavor = "multi_thread")]
async fn an_earlier_ocsp_answer_bridges_an_outage_while_it_is_valid() -> Result<()> {
    let (stores, mut roots) = (Stores::start()?, Roots::none());
    roots.add(stores.apple.signer().root_der())?;
    let verifier = Verifier::new(roots, None, Some(crate::support::http()));
    let signed = stores.apple.signer().notification(&test_notification());
    let after = async |hours: f64| verifier.notification(&signed, day(hours / 24.0).into()).await;
    after(0.0).await?;
    after(0.1).await?;
    assert_eq!(stores.ocsp.calls.all().len(), 2, "one question for each certificate");

    stores.ocsp.answer_with(OcspAnswer::Down);
    after(1.0).await?;
    wait_until("the refresh", async || Ok(stores.ocsp.calls.all().len() == 4)).await?;
    after(2.0).await?;
    assert!(matches!(after(12.0).await, Err(Rejection::ResponderUnavailable)));
    stores.ocsp.answer_with(OcspAnswer::Revoked);
    assert!(matches!(after(13.0).await, Err(Rejection::Revoked)));
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn unknown_chains_and_key_ids_force_no_fetching() -> Result<()> {
    let till = checking_revocation().await?;
    let (stores, began) = (&till.stores, Instant::now());
    let options = ChainOptions { ocsp_url: Some(format!("{}/ocsp", stores.url())), ..ChainOptions::default() };
    for _ in 0..10 {
        let foreign = Signer::new(&Chain::generate(&options)?)?.delivery(&test_notification());
        assert_eq!(till.post(&foreign).await? / 100, 4);
    }
    assert!(stores.ocsp.calls.all().is_empty());

    let push = stores.play.delivery(&Push::test(APP, day(0)));
    let forged = Delivery { bearer: Some(stores.play.identity.forged_push_token(Some("unknown"))?), ..push.clone() };
    for _ in 0..100 {
        assert_eq!(till.post(&forged).await? / 100, 4);
    }
    let fetches = stores.play.identity.calls.about("/jwks").len() as u64;
    assert!(fetches <= 3 + began.elapsed().as_secs() / 10, "{fetches} fetches");
    assert_eq!(till.deliver([&push]).await?.deliveries, 1);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn pushes_follow_googles_keys_through_a_rotation_and_an_outage() -> Result<()> {
    let till = Till::start().await?;
    let identity = &till.stores.play.identity;
    let push = |token| Delivery { bearer: Some(token), ..till.stores.play.delivery(&Push::test(APP, day(0))) };
    // Each is used once, so that its key decides and not the memory of the token.
    let [first, second, withdrawn] = [1, 2, 3].map(|n| push(identity.push_token_with(&serde_json::json!({"jti": n}))));
    assert_eq!(till.post(&first).await?, 200);

    identity.rotate_keys()?;
    identity.rotate_keys()?;
    identity.set_down(true);
    let rotated = push(identity.push_token());
    assert_eq!([till.post(&rotated).await?, till.post(&second).await?], [503, 200]);
    identity.set_down(false);
    assert_eq!([till.post(&rotated).await?, till.post(&withdrawn).await? / 100], [200, 4]);
    till.finish().await
}
