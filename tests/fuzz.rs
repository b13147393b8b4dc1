//! Mutation fuzzing of the decoders, with a fixed seed. `PROPTEST_CASES` makes it longer.
//!
//! Whatever a store signs is stored, so whatever it decodes to must fold: a panic would set a stream aside.

use std::sync::LazyLock;

use futures_util::FutureExt;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::value::to_raw_value;
use serde_json::{Value, json};
use tillbook_apple::{App, Packed, Roots, Verified, Verifier};
use tillbook_google::{Answer, Push};
use tillbook_ledger::catalog::{Catalog, History};
use tillbook_ledger::event::{Content, Event, Logged};
use tillbook_ledger::fact::{Fact, TokenKind};
use tillbook_ledger::fold::Stream;
use tillbook_ledger::record::Output;
use tillbook_simulator::apple::{Chain, ChainOptions, Signer, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{APP, Market, day};

static APPLE: LazyLock<(Signer, Verifier)> = LazyLock::new(|| {
    let (chain, mut roots) = (Chain::generate(&ChainOptions::default()).unwrap(), Roots::none());
    roots.add(chain.root_der()).unwrap();
    (Signer::new(&chain).unwrap(), Verifier::new(roots, None, None))
});

static HISTORY: LazyLock<History> = LazyLock::new(|| {
    let mut history = History::default();
    history.push(Event::CatalogApplied(Catalog::parse(&crate::support::catalog()).unwrap()), day(-300).into());
    history
});

/// Which values of a document to replace, and with what.
type Edits = Vec<(Index, Value)>;

fn edits() -> impl Strategy<Value = Edits> {
    let numbers = [
        0,
        -1,
        1,
        100_000,
        100_001,
        i32::MAX.into(),
        u32::MAX.into(),
        253_402_300_799_999,
        1 << 53,
        i64::MAX / 1000,
        i64::MAX,
        i64::MIN,
    ];
    let texts = ["", "\0", "é", "XXX", "..", "GPA.1..4294967295", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z"];
    let value = prop_oneof![
        3 => select(numbers.to_vec()).prop_map(Value::from),
        2 => select(numbers.to_vec()).prop_map(|number| number.to_string().into()),
        1 => (any::<i64>(), 0..64_u32).prop_map(|(number, shift)| (number >> shift).into()),
        2 => select(texts.to_vec()).prop_map(Value::from),
        1 => select(vec![json!(null), json!(true), json!(1e300), json!([]), json!({}), json!("x".repeat(5000))]),
    ];
    vec((any::<Index>(), value), 0..4)
}

fn edited(mut document: Value, edits: &Edits) -> Value {
    fn pointers(value: &Value, at: String) -> Vec<String> {
        let below: Vec<(String, &Value)> = match value {
            Value::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), value)).collect(),
            Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
            _ => Vec::new(),
        };
        below
            .into_iter()
            .flat_map(|(name, value)| pointers(value, format!("{at}/{name}")))
            .chain([at.clone()])
            .collect()
    }
    for (place, value) in edits {
        let pointer = place.get(&pointers(&document, String::new())).clone();
        *document.pointer_mut(&pointer).unwrap() = value.clone();
    }
    document
}

/// Overwrites bytes; a zero cuts the rest off.
fn damaged(mut bytes: Vec<u8>, damage: &[(Index, u8)]) -> Vec<u8> {
    for (place, byte) in damage {
        let index = place.index(bytes.len());
        bytes[index] = *byte;
        bytes.truncate(if *byte == 0 { index + 1 } else { usize::MAX });
    }
    bytes
}

/// Folds one stream's events, through a saved state each time, and checks that the entries balance.
fn fold(events: Vec<Vec<Fact>>) {
    let (mut stream, mut output, id) = (Stream::default(), Output::default(), tillbook_ledger::id::derive(&["fuzz"]));
    for (n, facts) in (1..).zip(events) {
        let event = Logged { n, recorded_at: day(0).into(), epoch: 1, content: Content::Facts(facts) };
        stream.apply(id, &event, &HISTORY, &mut output).unwrap();
        stream = Stream::load(&stream.save()).expect("a saved state loads");
    }
    for booked in output.entries {
        assert_eq!(
            booked.entry.amounts.postings().map(|(_, amount)| i128::from(amount)).sum::<i128>(),
            0,
            "{booked:?}"
        );
    }
}

/// A purchase and what follows it, as (notification type, transaction).
fn apple_story(kind: usize) -> [(&'static str, Transaction); 3] {
    let pack =
        Transaction::consumable("coins.100", day(-9)).priced(Market::JAPAN, 1100.into()).owner("ada").quantity(2);
    let plan = Transaction::subscription("max.monthly", day(-40)).owner("ada");
    let tip = Transaction::non_consumable("tip.ada", day(-9)).owner("bob");
    match kind {
        0 => [
            ("ONE_TIME_CHARGE", pack.clone()),
            ("REFUND", pack.partly_refunded(day(-2), 40_000)),
            ("REFUND_REVERSED", pack),
        ],
        1 => [
            ("SUBSCRIBED", plan.clone()),
            ("DID_CHANGE_RENEWAL_PREF", plan.upgrade("pro.monthly", day(-20))),
            ("REFUND", plan.refunded(day(-2))),
        ],
        _ => [
            ("CONSUMPTION_REQUEST", tip.clone()),
            ("ONE_TIME_CHARGE", tip.restored()),
            ("REFUND", tip.refunded(day(-2))),
        ],
    }
}

/// Signs and verifies an edited notification. None if it is refused.
fn apple_notification(kind: &str, transaction: &Transaction, edits: &Edits) -> Option<(String, Verified)> {
    let ((signer, verifier), now) = (&*APPLE, day(0).timestamp_millis());
    let renewal =
        json!({"signedDate": now, "autoRenewStatus": 1, "gracePeriodExpiresDate": now, "isInBillingRetryPeriod": true});
    let subtype = (kind == "DID_CHANGE_RENEWAL_PREF").then_some("UPGRADE");
    let data = json!({"bundleId": APP, "environment": "Production", "signedTransactionInfo": transaction.json(), "signedRenewalInfo": renewal});
    let payload = json!({"notificationType": kind, "subtype": subtype, "notificationUUID": "id", "signedDate": now, "data": data});
    let mut payload = edited(payload, edits);
    for nested in ["/data/signedTransactionInfo", "/data/signedRenewalInfo"] {
        if let Some(nested) = payload.pointer_mut(nested) {
            *nested = signer.sign_bytes(nested.to_string().as_bytes()).into();
        }
    }
    let signed = signer.sign_bytes(payload.to_string().as_bytes());
    let verified = verifier.notification(&signed, day(0).into()).now_or_never().expect("it asks nobody");
    assert!(verified.is_ok() || !edits.is_empty(), "{verified:?}");
    Some((signed, verified.ok()?))
}

#[test]
fn an_odd_shape_is_kept_exactly_and_its_app_is_still_checked() {
    let (signer, pack) = (&APPLE.0, Transaction::consumable("coins.100", day(-1)));
    let mut roots = Roots::none();
    roots.add(signer.root_der()).unwrap();
    let verifier = Verifier::new(roots, Some(vec![App { bundle_id: APP.into(), app_apple_id: None }]), None);
    let verify = |fields: String| {
        let signed = signer.sign_bytes(format!(r#"{{"notificationUUID":"id",{fields}}}"#).as_bytes());
        let Verified { packed, headers } = verifier.notification(&signed, day(0).into()).now_or_never()?.ok()?;
        assert_eq!(packed.original(&headers), Some(signed));
        Some(tillbook_apple::decode(&packed).stream.is_some())
    };
    let nested = signer.transaction(&pack, day(-1));
    let object = |app: &str, nested: &str| format!(r#"{{"bundleId":"{app}","signedTransactionInfo":"{nested}"}}"#);
    for start in
        [r#""data":"#, r#""later":"#, r#""data":7,"later":"#, r#""data":null,"later":"#, r#""data":{},"data":"#]
    {
        assert_eq!(verify(start.to_owned() + &object(APP, &nested)), Some(true), "{start}");
        assert_eq!(verify(start.to_owned() + &object(APP, &nested.replace('.', "\\u002e"))), Some(true), "{start}");
        assert_eq!(verify(start.to_owned() + &object("com.other", &nested)), None, "{start}");
        assert_eq!(verify(start.to_owned() + &object(APP, &nested.replace(".e", ".f"))), None, "{start}");
    }
    assert_eq!(verify(r#""data":"words""#.into()), Some(false));
}

/// The pushes about a purchase, each with the purchase as a lookup then shows it.
fn google_story(is_subscription: bool) -> Vec<(tillbook_simulator::google::Push, Purchase)> {
    let mut purchase = match is_subscription {
        true => Purchase::subscription("max_monthly", day(-40)).replacing("earlier").owner("ada"),
        false => Purchase::one_time("coins_100", day(-9)).quantity(3).owner("ada"),
    };
    let mut story =
        vec![(purchase.purchased(), purchase.clone()), (purchase.refund_review(0, day(-8)), purchase.clone())];
    let push = if is_subscription { purchase.renew(day(-7)) } else { purchase.void_units(1, day(-7)) };
    story.push((push, purchase.clone()));
    story.push((purchase.void(0, day(-2)), purchase));
    story
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_apple_signs_is_kept_exactly_and_folds(kind in 0..3_usize, edits in vec(edits(), 3)) {
        let story = apple_story(kind);
        let accepted = story.iter().zip(&edits).filter_map(|((kind, transaction), edits)| apple_notification(kind, transaction, edits));
        fold(Vec::from_iter(accepted.map(|(signed, Verified { packed, headers })| {
            let stored = Packed::from_bytes(&packed.to_bytes()).unwrap();
            assert_eq!(stored.original(&headers), Some(signed));
            tillbook_apple::decode(&stored).facts
        })));
    }

    #[test]
    fn damaged_apple_bytes_never_verify_as_something_else(damage in vec(any::<(Index, u8)>(), 1..4)) {
        let (kind, transaction) = &apple_story(0)[1];
        let (signed, Verified { packed, headers }) = apple_notification(kind, transaction, &Vec::new()).unwrap();
        let text = String::from_utf8_lossy(&damaged(signed.clone().into(), &damage)).into_owned();
        prop_assert_eq!(APPLE.1.notification(&text, day(0).into()).now_or_never().unwrap().is_ok(), text == signed);
        if let Ok(read) = Packed::from_bytes(&damaged(packed.to_bytes(), &damage)) {
            fold(vec![tillbook_apple::decode(&read).facts]);
            prop_assert_eq!(APPLE.1.stored(&read, &headers, day(0).into()).now_or_never().unwrap().is_ok(), read == packed);
        }
    }

    #[test]
    fn what_google_says_folds(is_subscription: bool, edits in vec((edits(), edits()), 4)) {
        let (mut events, now) = (Vec::new(), day(0).into());
        for (index, ((mut push, purchase), (to_push, to_answer))) in google_story(is_subscription).into_iter().zip(&edits).enumerate() {
            push.data = edited(serde_json::from_slice(&push.data).unwrap(), to_push).to_string().into();
            let stored = Push::from_bytes(&Push::read(push.body().as_bytes(), None, None).to_bytes()).unwrap();
            prop_assert_eq!(&stored.data, &push.data);
            events.push(stored.decode(now).facts);

            let orders = Vec::from_iter((0..purchase.orders.len()).map(|index| purchase.order_json(index)));
            let said = edited(json!({"purchase": purchase.json(), "orders": orders}), to_answer);
            let answer = Answer {
                stamp: None,
                package: APP.into(),
                token: purchase.token.into(),
                kind: if is_subscription { TokenKind::Subscription } else { TokenKind::OneTime },
                began_at: now.plus(index as i64),
                purchase: to_raw_value(&said["purchase"]).ok(),
                orders: said["orders"].as_array().into_iter().flatten().filter_map(|it| to_raw_value(it).ok()).collect(),
            };
            let facts = answer.facts();
            let is_unreadable = facts.iter().any(|fact| matches!(fact, Fact::Unhandled(_)));
            prop_assert!(!is_unreadable || !to_answer.is_empty());
            events.push(facts);
        }
        fold(events);
    }

    #[test]
    fn a_damaged_push_is_stored_as_it_was_read(damage in vec(any::<(Index, u8)>(), 1..6)) {
        let push = Push::read(&damaged(google_story(true)[0].0.body().into(), &damage), None, None);
        let stored = Push::from_bytes(&push.to_bytes()).unwrap();
        prop_assert_eq!((&stored.message_id, &stored.data), (&push.message_id, &push.data));
        fold(vec![stored.decode(day(0).into()).facts]);
    }
}
