//! A script in plain words.

use super::{Action, Script};
use crate::history::History;
use crate::history::life::{Change, Event};
use crate::time::Time;

impl Script {
    pub fn story(&self, history: &History) -> String {
        let life = &self.life;
        let (store, environment) = (life.store.name(), life.environment.name());
        let mut lines = vec![format!(
            "Customer {} ({store}, {environment}, {}) is {}:",
            life.index,
            life.market.storefront,
            life.account_token()
        )];
        for (at, action) in &self.actions {
            let event = |event| self.event_in_words(history, event);
            let words = match *action {
                Action::Settle => continue,
                Action::Deliver { event: index, is_repeat: true, .. } => format!("again: {}", event(index)),
                Action::Deliver { event: index, .. } => format!("delivered: {}", event(index)),
                Action::Lose { event: index } => format!("lost: {}", event(index)),
                Action::Claim { event: index, .. } => event(index),
                Action::Transfer { event: index, .. } => format!("is taken over: {}", event(index)),
                Action::Spend { coins, creator, balance } => {
                    let deed = creator.map_or("spends".to_owned(), |creator| format!("gives {creator}"));
                    let outcome = balance.map_or("is refused".to_owned(), |balance| format!("has {balance} left"));
                    format!("{deed} {coins} coins and {outcome}")
                }
                Action::ReverseLastSpend => "the last spend is reversed".to_owned(),
                Action::Grant { coins, expires_at: None } => format!("is granted {coins} coins"),
                Action::Grant { coins, .. } => format!("is granted {coins} coins that expire"),
                Action::SignIn => format!("signs in as {}", life.login()),
                Action::Consent => "agrees to share consumption".to_owned(),
            };
            lines.push(format!("  {:<10} {words}", day_of(history, *at)));
        }
        lines.join("\n")
    }

    fn event_in_words(&self, history: &History, event: usize) -> String {
        let Event { at, charge: index, change } = self.life.events[event];
        let change = match change {
            Change::Upgraded { from } => format!("Upgraded from charge {from}"),
            Change::Extended { until } => format!("Extended to {}", day_of(history, until)),
            Change::Grace { until } => format!("Grace to {}", day_of(history, until)),
            Change::Refunded { share } => {
                format!("Refunded {}%", (share * rust_decimal::Decimal::ONE_HUNDRED).normalize())
            }
            other => format!("{other:?}"),
        };
        let charge = self.life.charges[index];
        let stream = self.life.streams[charge.stream];
        let notes = [
            (stream.is_anonymous, ", no account token"),
            (stream.is_family_shared, ", family shared"),
            (stream.has_second_id, ", under two original ids"),
            (stream.predecessor.is_some(), ", following another"),
            (charge.is_add_on, ", an add-on"),
            (charge.at < history.start(), ", before the opening"),
        ];
        let notes = String::from_iter(notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)));
        let (product, price, currency) = (charge.product.name, charge.price(), self.life.market.currency);
        format!(
            "{change} on {}, charge {index} ({} x {product}, {price} {currency}{notes})",
            day_of(history, at),
            charge.quantity
        )
    }
}

fn day_of(history: &History, time: Time) -> String {
    format!("day {:.2}", (time - history.start()).as_seconds_f64() / 86_400.0)
}
