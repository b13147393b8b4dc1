//! Outgoing messages, and their feed.

use chrono::{Duration, Utc};
use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::{day, new_customer};

use crate::support::{Options, Result, Till, free_port, wait_until};

#[tokio::test]
async fn a_refused_message_is_sent_again_under_its_id() -> Result<()> {
    let till = Till::start_with(Options { messages: true, ..Options::default() }).await?;
    till.stores.receiver.refuse(1);
    till.buy("coins.100", &new_customer(), -1.0).await?;
    let [refused, accepted] = &till.stores.receiver.attempts()[..] else { panic!("expected two attempts") };
    assert_eq!((refused.accepted, accepted.accepted, refused.id()), (false, true, accepted.id()));
    till.finish().await
}

#[tokio::test]
async fn messages_reach_a_live_endpoint_beside_a_dead_one_and_can_be_replayed() -> Result<()> {
    let old_secret = "whsec_YW4gb2xkIHNlY3JldCBvZiAzMiBieXRlcyBpbiBhbGw=";
    let dead =
        format!("[[endpoints]]\nurl = \"http://127.0.0.1:{}/gone?token=hush\"\nsecret = \"{old_secret}\"", free_port());
    let (till, user) =
        (Till::start_with(Options { settings: dead, messages: true, ..Options::default() }).await?, new_customer());
    till.instance.stop(nix::sys::signal::Signal::SIGTERM).await?;
    let settings = std::fs::read_to_string(till.folder().join("tillbook.toml"))?;
    till.write("tillbook.toml", format!("{settings}\nprevious_secret = \"{old_secret}\"\n"))?;
    till.instance.start().await?;

    let pack = Transaction::consumable("coins.100", day(-2.0)).owner(&user);
    assert_eq!(till.post(&till.stores.apple.notify("ONE_TIME_CHARGE", &pack, day(-2.0))).await?, 200);
    let receiver = &till.stores.receiver;
    wait_until("both attempts", async || Ok(till.list("message-attempts").await?.len() >= 2)).await?;
    let [message] = &receiver.attempts()[..] else { panic!("expected one message") };
    assert!(message.is_signed_with(&receiver.secret()) && message.is_signed_with(old_secret));
    assert_eq!(
        (&message.json()["type"], &message.json()["data"]["balances"]),
        (&json!("balance.changed"), &json!({ "coins": 100 }))
    );
    let attempts = json!([till.list("message-attempts?version=1").await?, till.list("attention").await?]).to_string();
    assert!(attempts.contains("could not be reached") && !attempts.contains("hush"), "{attempts}");

    till.run(&["replay", "--message", "1", "--endpoint", receiver.url()]).await?.exits(0)?;
    wait_until("the replay", async || Ok(receiver.attempts().len() == 2)).await?;
    assert_eq!(receiver.attempts()[1].id(), message.id());
    Ok(())
}

#[tokio::test]
async fn the_feed_tells_of_every_kind_of_change_and_of_access_that_simply_runs_out() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let tip = till.buy("tip.ada", &user, -3.0).await?;
    till.deliver([&till.stores.apple.notify("CONSUMPTION_REQUEST", &tip, day(-2.5))]).await?;
    till.refund(&tip, -2.0).await?;
    till.deliver([&till.stores.apple.notify("REFUND_REVERSED", &tip, day(-1.0))]).await?;
    let page = till.get("changes").await?;
    let kinds: Vec<&Value> = page["data"].as_array().unwrap().iter().map(|message| &message["type"]).collect();
    let earnings = "earnings.changed";
    assert_eq!(
        kinds,
        [earnings, "refund.requested", "purchase.refunded", earnings, "purchase.refund_reversed", earnings]
    );

    let ending = Transaction::subscription("pro.monthly", day(-1.0)).owner(&user);
    let ending = ending.with("expiresDate", (Utc::now() + Duration::seconds(3)).timestamp_millis());
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &ending, day(-1.0))]).await?;
    let later = async || {
        anyhow::Ok(till.get(&format!("changes?cursor={}", page["next_cursor"].as_str().unwrap())).await?["data"].take())
    };
    wait_until("the end of access", async || Ok(later().await?[1].is_object())).await?;
    let [began, ended] = [0, 1].map(async |index| anyhow::Ok(later().await?[index]["data"].take()));
    let (began, ended) = (began.await?, ended.await?);
    assert!(
        ended["entitlements"]["pro"]["active"] == false && began["version"].as_i64() < ended["version"].as_i64(),
        "{ended}"
    );
    till.finish().await
}
