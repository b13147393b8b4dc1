//! What each store sends when something happens, read by the real decoders.

use std::sync::LazyLock;

use futures_util::FutureExt;
use rust_decimal::Decimal;
use serde_json::value::to_raw_value;
use tillbook_apple::{Roots, Verifier};
use tillbook_google::Answer;
use tillbook_ledger::fact::TokenKind;
use tillbook_ledger::{Environment, Store, id};
use tillbook_simulator::APP;
use tillbook_simulator::apple::{Chain, ChainOptions, Notification, Signer, Transaction};
use tillbook_simulator::google::{Purchase, Push};
use uuid::Uuid;

use crate::story::Story;

const SUBSCRIPTIONS: [&str; 4] = ["basic", "plus", "fan", "stickers"];

static APP_STORE: LazyLock<(Signer, Verifier)> = LazyLock::new(|| {
    let chain = Chain::generate(&ChainOptions::default()).unwrap();
    let mut roots = Roots::none();
    roots.add(chain.root_der()).unwrap();
    (Signer::new(&chain).unwrap(), Verifier::new(roots, None, None))
});

/// A purchase, with its latest payment.
#[derive(Clone)]
pub enum Bought {
    Apple(Transaction),
    Google(Box<Purchase>),
}

impl Bought {
    pub fn stream(&self) -> Uuid {
        match self {
            Self::Apple(transaction) => id::apple_stream(APP, Environment::Production, transaction.original_id()),
            Self::Google(purchase) => id::google_stream(APP, &purchase.token),
        }
    }

    /// Changes it in the words of whichever store it is from.
    pub fn but(self, apple: impl Fn(Transaction) -> Transaction, google: impl Fn(Purchase) -> Purchase) -> Self {
        match self {
            Self::Apple(transaction) => Self::Apple(apple(transaction)),
            Self::Google(purchase) => Self::Google(google(*purchase).into()),
        }
    }

    pub fn by(self, customer: &str) -> Self {
        self.but(|it| it.owner(customer), |it| it.owner(customer))
    }
}

impl Story {
    pub fn notify(&mut self, words: &str, notification: &Notification) {
        let (signer, verifier) = &*APP_STORE;
        let verified = verifier.notification(signer.notification(notification), self.now.into()).now_or_never();
        let decoded = tillbook_apple::decode(&verified.unwrap().unwrap().packed);
        self.hear(decoded.stream.unwrap(), decoded.facts);
        self.say(words);
    }

    pub fn apple(&mut self, words: &str, kind: &str, transaction: &Transaction) {
        self.notify(words, &Notification::new(kind, transaction, self.now));
    }

    /// The answer to a lookup that is made now.
    pub fn google(&mut self, words: &str, purchase: &Purchase) {
        let answer = Answer {
            package: APP.into(),
            token: purchase.token.as_str().into(),
            kind: if purchase.is_subscription() { TokenKind::Subscription } else { TokenKind::OneTime },
            began_at: self.now.into(),
            stamp: None,
            purchase: (!purchase.is_forgotten).then(|| to_raw_value(&purchase.json()).unwrap()),
            orders: (0..purchase.orders.len())
                .map(|index| to_raw_value(&purchase.order_json(index)).unwrap())
                .collect(),
        };
        self.hear(answer.stream(), answer.facts());
        self.say(words);
    }

    /// Only a void's push says anything that its lookup does not.
    pub fn void(&mut self, push: &Push) {
        let decoded = tillbook_google::Push::read(push.body().as_bytes(), None, None).decode(self.now.into());
        self.hear(decoded.stream.unwrap(), decoded.facts);
    }

    /// A purchase that is made now, has no account token, and has not been announced.
    pub fn order(&self, product: &str) -> Bought {
        let is_subscription = SUBSCRIPTIONS.contains(&product);
        match (self.store, product) {
            (Store::Apple, "lifetime") => Bought::Apple(Transaction::non_consumable(product, self.now)),
            (Store::Apple, "pass") => Bought::Apple(Transaction::pass(product, self.now)),
            (Store::Apple, _) if is_subscription => Bought::Apple(Transaction::subscription(product, self.now)),
            (Store::Apple, _) => Bought::Apple(Transaction::consumable(product, self.now)),
            (Store::Google, _) if is_subscription => Bought::Google(Purchase::subscription(product, self.now).into()),
            (Store::Google, _) => Bought::Google(Purchase::one_time(product, self.now).into()),
        }
    }

    pub fn announce(&mut self, words: &str, bought: Bought) -> Bought {
        match &bought {
            Bought::Apple(it) if it.json().get("expiresDate").is_some() => {
                self.apple(words, "SUBSCRIBED/INITIAL_BUY", it)
            }
            Bought::Apple(transaction) => self.apple(words, "ONE_TIME_CHARGE", transaction),
            Bought::Google(purchase) => self.google(words, purchase),
        }
        bought
    }

    pub fn buy(&mut self, customer: &str, product: &str) -> Bought {
        self.announce(&format!("{customer} buys {product}"), self.order(product).by(customer))
    }

    pub fn renew(&mut self, bought: &mut Bought) {
        match bought {
            Bought::Apple(transaction) => {
                *transaction = transaction.next_period(self.now);
                self.apple("it renews", "DID_RENEW", transaction);
            }
            Bought::Google(purchase) => {
                purchase.renew(self.now);
                self.google("it renews", purchase);
            }
        }
    }

    /// Of the latest payment. Google refunds a part only of a subscription.
    pub fn refund(&mut self, bought: &mut Bought, percent: u32) {
        let words = if percent == 100 { "it is refunded".into() } else { format!("{percent}% of it is refunded") };
        match bought {
            Bought::Apple(transaction) => {
                self.apple(&words, "REFUND", &transaction.partly_refunded(self.now, percent * 1000))
            }
            Bought::Google(purchase) => {
                let push = match percent {
                    100 => purchase.void(purchase.orders.len() - 1, self.now),
                    _ => purchase.revoke_prorated(Decimal::new(percent.into(), 2), self.now),
                };
                self.void(&push);
                self.google(&words, purchase);
            }
        }
    }

    /// Only Apple does this.
    pub fn reverse_refund(&mut self, bought: &Bought) {
        let Bought::Apple(transaction) = bought else { panic!("Google reverses no refund") };
        self.apple("the refund is reversed", "REFUND_REVERSED", transaction);
    }
}
