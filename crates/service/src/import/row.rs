//! What a row of an import may say, and the checks that need no other row.

use std::collections::BTreeSet;
use std::str::FromStr;

use chrono::NaiveTime;
use serde::{Deserialize, Serialize};
use tillbook_ledger::fact::TokenKind;
use tillbook_ledger::money::{self, MAX_COINS};
use tillbook_ledger::{Environment, Store, Text, Time, id};
use tillbook_tabular::{DateOrder, Result, date};
use uuid::Uuid;

use super::source::Fields;
use crate::jobs::import_key;

pub const MANGLED: &str = "was changed by a spreadsheet; export it again, and open the column as text";

/// What rows are checked against.
pub struct Known {
    pub wallets: BTreeSet<Text>,
    pub apps: Vec<(Store, Text)>,
    /// The stores and apps that can be asked about a purchase.
    pub askable: Vec<(Store, Text)>,
}

/// Its JSON names the row's stream, so a change of shape would make earlier imports look changed.
#[derive(Debug, Serialize, Deserialize)]
pub struct Row {
    pub id: Text,
    pub environment: Environment,
    pub item: Item,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Alias {
        customer: Text,
        alias: Text,
    },
    Charge {
        stream: Uuid,
        reference: Text,
        fulfilled: bool,
    },
    Balance {
        customer: Text,
        wallet: Text,
        coins: i64,
        promotional: bool,
        expires_at: Option<Time>,
    },
    Earning {
        creator: Text,
        currency: Text,
        micros: i64,
        payable_at: Option<Time>,
    },
    ApplePurchase {
        app: Text,
        transaction_id: Text,
        customer: Option<Text>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        creator: Option<Text>,
    },
    GooglePurchase {
        app: Text,
        token: Text,
        kind: TokenKind,
        customer: Option<Text>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        creator: Option<Text>,
    },
}

impl Row {
    /// Makes the row happen once.
    pub fn key(&self) -> Uuid {
        import_key(&self.id)
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a row is plain data")
    }

    /// Named by the row's content: its key in another stream means that the row has changed.
    pub fn stream(&self) -> Uuid {
        id::derive(&["imported", &self.json()])
    }

    /// Whether it touches no stream but its own, so that its order among other rows does not matter.
    pub fn stands_alone(&self) -> bool {
        matches!(self.item, Item::Balance { .. } | Item::Earning { .. })
    }

    /// Purchases are looked up last, when the log already says which of their charges were fulfilled.
    pub fn is_purchase(&self) -> bool {
        matches!(self.item, Item::ApplePurchase { .. } | Item::GooglePurchase { .. })
    }
}

/// As 2.00000012E+15.
fn is_scientific(text: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit() || b".,".contains(&it));
    text.split_once("E+").or(text.split_once("e+")).is_some_and(|(digits, power)| is_number(digits) && is_number(power))
}

impl Fields<'_> {
    fn optional<T>(&self, name: &str, read: impl Fn(&Self, &str) -> Result<T>) -> Result<Option<T>> {
        (!self.text(name)?.is_empty()).then(|| read(self, name)).transpose()
    }

    fn id(&self, name: &str) -> Result<Text> {
        let text = self.text(name)?;
        if is_scientific(&text) {
            return Err(self.fault(name, MANGLED));
        }
        id::party(&text).map_err(|cause| self.fault(name, cause))
    }

    fn apple_id(&self, name: &str) -> Result<Text> {
        Some(self.id(name)?)
            .filter(|it| id::is_transaction_id(it))
            .ok_or_else(|| self.fault(name, "must be digits alone"))
    }

    fn token(&self) -> Result<Text> {
        let token = self.text("purchase_token")?;
        if id::is_purchase_token(&token) {
            Ok(token.into())
        } else {
            Err(self.fault("purchase_token", "is not a purchase token"))
        }
    }

    fn named<T: FromStr>(&self, name: &str, choices: &str) -> Result<T> {
        self.text(name)?.to_lowercase().parse().map_err(|_| self.fault(name, format!("must be {choices}")))
    }

    fn flag(&self, name: &str) -> Result<bool> {
        match self.text(name)?.to_lowercase().as_str() {
            "true" | "t" | "yes" | "1" => Ok(true),
            "false" | "f" | "no" | "0" => Ok(false),
            _ => Err(self.fault(name, "must be true or false")),
        }
    }

    /// RFC 3339, or a date and perhaps a time in UTC.
    fn time(&self, name: &str) -> Result<Time> {
        let text = self.text(name)?;
        if let Ok(time) = text.parse() {
            return Ok(time);
        }
        let clock = match text.find(':') {
            None => Some(NaiveTime::MIN),
            Some(colon) => {
                let clock = &text[text[..colon].trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
                let read = |format| NaiveTime::parse_from_str(clock, format).ok();
                ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"].into_iter().find_map(read)
            }
        };
        let days = BTreeSet::from_iter(DateOrder::BOTH.into_iter().filter_map(|order| date(&text, order)));
        match (days.first(), clock) {
            _ if days.len() > 1 => Err(self.fault(name, "could be day or month first; write dates as YYYY-MM-DD")),
            (Some(day), Some(clock)) => Ok(day.and_time(clock).and_utc().into()),
            _ => Err(self.fault(name, "must be a date, or a time such as 2026-01-31T12:00:00Z")),
        }
    }

    fn app(&self, among: &[(Store, Text)], lack: &str) -> Result<(Store, Text)> {
        let app = (self.named("store", "apple or google")?, self.id("app")?);
        if among.contains(&app) { Ok(app) } else { Err(self.fault("app", lack)) }
    }

    fn balance(&self, known: &Known) -> Result<Item> {
        let (customer, wallet) = (self.id("customer")?, Text::from(self.text("wallet")?.to_lowercase()));
        if !known.wallets.contains(&wallet) {
            return Err(self.fault("wallet", "is not a wallet of the catalog"));
        }
        let coins = self.whole("amount")?;
        if !(-MAX_COINS..=MAX_COINS).contains(&coins) {
            return Err(self.fault("amount", format!("must be at most {MAX_COINS}")));
        }
        let expires_at = self.optional("expires_at", Self::time)?;
        if coins < 0 && expires_at.is_some() {
            return Err(self.fault("expires_at", "must be empty, since a debt does not expire"));
        }
        let promotional = self.optional("promotional", Self::flag)?.unwrap_or(false);
        Ok(Item::Balance { customer, wallet, coins, promotional, expires_at })
    }

    fn earning(&self) -> Result<Item> {
        let (creator, currency) = (self.id("creator")?, Text::from(self.text("currency")?.to_uppercase()));
        if !money::is_currency(&currency) {
            return Err(self.fault("currency", "must be a currency code such as USD"));
        }
        let micros = self.money("amount", &currency)?;
        Ok(Item::Earning { creator, currency, micros, payable_at: self.optional("payable_at", Self::time)? })
    }

    pub fn row(&self, known: &Known) -> Result<Row> {
        let id = self.id("id")?;
        let environment = self.optional("environment", |it, name| it.named(name, "production or sandbox"))?;
        let environment = environment.unwrap_or_default();
        let item = match self.text("type")?.to_lowercase().as_str() {
            "balance" => self.balance(known)?,
            "earning" => self.earning()?,
            "alias" => Item::Alias { customer: self.id("customer")?, alias: self.id("alias")? },
            "charge" => {
                let (stream, reference) = match self.app(&known.apps, "is not in the settings")? {
                    (Store::Apple, app) => {
                        let original = self.apple_id("original_transaction_id")?;
                        (id::apple_stream(&app, environment, &original), self.apple_id("transaction_id")?)
                    }
                    (Store::Google, app) => (id::google_stream(&app, &self.token()?), self.id("transaction_id")?),
                };
                Item::Charge { stream, reference, fulfilled: self.flag("fulfilled")? }
            }
            "purchase" => {
                let customer = self.optional("customer", Self::id)?;
                let creator = self.optional("creator", Self::id)?;
                match self.app(&known.askable, "is not in the settings with a key for its store's API")? {
                    (Store::Apple, app) => {
                        Item::ApplePurchase { app, transaction_id: self.apple_id("transaction_id")?, customer, creator }
                    }
                    (Store::Google, app) => {
                        let kind = self.named("kind", "subscription or one_time")?;
                        Item::GooglePurchase { app, token: self.token()?, kind, customer, creator }
                    }
                }
            }
            _ => return Err(self.fault("type", "must be balance, earning, alias, purchase or charge")),
        };
        self.refuse_unread()?;
        Ok(Row { id, environment, item })
    }
}

/// A spreadsheet keeps 15 digits of a number. One id that ends in 0 proves nothing, but all of them do.
#[derive(Default)]
pub struct Rounding {
    first: Option<tillbook_tabular::Error>,
    zeros: u64,
    others: u64,
}

impl Rounding {
    /// By chance, one file in a hundred thousand has this many and no other.
    const PROOF: u64 = 5;

    pub fn see(&mut self, fields: &Fields) {
        let id = fields.text("transaction_id").unwrap_or_default();
        if fields.is_csv() && id.len() > 15 && id.bytes().all(|byte| byte.is_ascii_digit()) {
            *(if id.ends_with('0') { &mut self.zeros } else { &mut self.others }) += 1;
            let cause = || format!("and every other id of over 15 digits ends in 0, so it {MANGLED}");
            self.first.get_or_insert_with(|| fields.fault("transaction_id", cause()));
        }
    }

    pub fn fault(self) -> Option<tillbook_tabular::Error> {
        self.first.filter(|_| self.zeros >= Self::PROOF && self.others == 0)
    }
}
