use jsonwebtoken::jwk::JwkSet;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde_json::{Value, json};
use tillbook_simulator::google::{Failure, PUSH_AUDIENCE, Purchase};
use tillbook_simulator::{APP, Market, Reply, Stores, day};

use crate::support::{google_token, http, reply};

async fn call(stores: &Stores, method: &str, path: &str) -> Reply {
    let url = format!("{}/androidpublisher/v3/applications/{APP}/{path}", stores.url());
    reply(http().request(method.parse().unwrap(), url).bearer_auth(google_token(stores).await)).await
}

async fn is_authentic(stores: &Stores, token: &str) -> bool {
    let keys: JwkSet = serde_json::from_value(reply(http().get(format!("{}/jwks", stores.url()))).await.body).unwrap();
    let mut validation = Validation::new(Algorithm::RS256);
    validation.set_audience(&[PUSH_AUDIENCE]);
    keys.find(&jsonwebtoken::decode_header(token).unwrap().kid.unwrap()).is_some_and(|key| {
        jsonwebtoken::decode::<Value>(token, &DecodingKey::from_jwk(key).unwrap(), &validation).is_ok()
    })
}

#[tokio::test]
async fn push_tokens_follow_the_published_keys() {
    let stores = Stores::start().unwrap();
    let identity = &stores.play.identity;
    let first = identity.push_token();
    assert!(!is_authentic(&stores, &identity.push_token_with(&json!({"aud": "other"}))).await);
    assert!(!is_authentic(&stores, &identity.forged_push_token(None).unwrap()).await);
    for still_published in [true, false] {
        identity.rotate_keys().unwrap();
        assert!(is_authentic(&stores, &identity.push_token()).await);
        assert_eq!(is_authentic(&stores, &first).await, still_published);
    }
}

#[tokio::test]
async fn an_order_states_tax_and_revenue_net_of_partial_refunds() {
    let stores = Stores::start().unwrap();
    let mut pack = Purchase::one_time("coins_100", day(-5)).priced(Market::JAPAN, 1100.into()).quantity(4);
    stores.play.buy(&pack);
    let token = pack.token.clone();
    assert_eq!(
        call(&stores, "POST", &format!("purchases/products/coins_100/tokens/{token}:consume")).await.status,
        204
    );
    stores.play.change(&mut pack, |pack| pack.void_units(1, day(-4)));

    let order = call(&stores, "GET", &format!("orders/{}", pack.orders[0].id)).await.body;
    let amounts = ["total", "tax", "developerRevenueInBuyerCurrency"].map(|field| order[field]["units"].clone());
    assert_eq!((&order["state"], amounts), (&json!("PARTIALLY_REFUNDED"), ["4400", "400", "2550"].map(Value::from)));
    let product = call(&stores, "GET", &format!("purchases/productsv2/tokens/{token}")).await.body;
    assert_eq!(
        product["productLineItem"][0]["productOfferDetails"],
        json!({
            "quantity": 4,
            "refundableQuantity": 3,
            "consumptionState": "CONSUMPTION_STATE_CONSUMED",
            "purchaseOptionId": "buy",
        })
    );
}

#[tokio::test]
async fn renewals_take_suffixes() {
    let stores = Stores::start().unwrap();
    let mut plan = Purchase::subscription("pro_monthly", day(-40));
    stores.play.change(&mut plan, |plan| plan.renew(day(-10)));
    let base = &plan.orders[0].id;
    let status = async |suffix| call(&stores, "GET", &format!("orders/{base}..{suffix}")).await.status;
    assert_eq!((status(0).await, status(1).await), (200, 404));

    stores.play.fail_next("subscriptionsv2", [Failure::Error(403, "rateLimitExceeded")]);
    let path = format!("purchases/subscriptionsv2/tokens/{}", plan.token);
    assert_eq!(call(&stores, "GET", &path).await.status, 403);
    assert_eq!(call(&stores, "GET", &path).await.body["lineItems"][0]["latestSuccessfulOrderId"], format!("{base}..0"));
    assert_eq!(stores.play.calls.about(&plan.token).len(), 2);
}

#[tokio::test]
async fn the_voided_list_hides_what_is_not_asked_for_or_too_old() {
    let stores = Stores::start().unwrap();
    let pack = || Purchase::one_time("coins_100", day(-50)).quantity(2);
    stores.play.change(&mut pack(), |pack| pack.void(0, day(-40)));
    stores.play.change(&mut pack(), |pack| pack.void(0, day(-3)));
    stores.play.change(&mut pack(), |pack| pack.void_units(1, day(-2)));
    stores.play.change(&mut Purchase::subscription("pro_monthly", day(-9)), |plan| plan.void(0, day(-1)));
    let mut silent = pack();
    silent.refund_without_revoking(0, day(-1));
    stores.play.publish(&silent);
    stores.play.set_voids_per_page(2);

    let list = async |query: &str| call(&stores, "GET", &format!("purchases/voidedpurchases?{query}")).await.body;
    let size = |page: &Value| page["voidedPurchases"].as_array().unwrap().len();
    let all = "type=1&includeQuantityBasedPartialRefund=true";
    let first = list(all).await;
    let second = list(&format!("{all}&token={}", first["tokenPagination"]["nextPageToken"].as_str().unwrap())).await;
    assert_eq!([size(&list("").await), size(&first), size(&second)], [1, 2, 1]);
    assert_eq!((&first["voidedPurchases"][1]["voidedQuantity"], second.get("tokenPagination")), (&json!(1), None));
}
