use std::time::Duration;

use tillbook_simulator::Stores;

use crate::support::http;

/// The example of the Standard Webhooks reference libraries.
#[tokio::test]
async fn the_receiver_hangs_refuses_and_checks_signatures() {
    let stores = Stores::start().unwrap();
    let send = async |seconds| {
        let request = http().post(stores.receiver.url()).timeout(Duration::from_secs(seconds));
        let request = request
            .header("webhook-id", "msg_p5jXN8AQM9LWM0D4loKWxJek")
            .header("webhook-timestamp", "1614265330")
            .header("webhook-signature", "v1,AAAA v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
        request.body(r#"{"test": 2432232314}"#).send().await.ok().map(|response| response.status().as_u16())
    };
    stores.receiver.hang(1);
    stores.receiver.refuse(1);
    assert_eq!([send(1).await, send(30).await, send(30).await], [None, Some(500), Some(200)]);
    let attempts = stores.receiver.attempts();
    assert_eq!(Vec::from_iter(attempts.iter().map(|attempt| attempt.accepted)), [false, false, true]);
    assert!(attempts[2].is_signed_with("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"));
    assert!(!attempts[2].is_signed_with(&stores.receiver.secret()));
}
