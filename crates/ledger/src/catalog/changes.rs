//! Says how one version of the catalog differs from another, setting by setting.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::{Catalog, Product};

/// Each value that is set, by a name that does not depend on where it stands in its list.
#[derive(Default)]
struct Settings(BTreeMap<String, String>);

impl Settings {
    fn of(catalog: &Catalog) -> Self {
        let mut settings = Self::default();
        let mut rest = catalog.clone();
        for rate in std::mem::take(&mut rest.apple.rates) {
            let name = format!("apple.rates[{} from {}]", rate.storefront, rate.from);
            settings.add(&name, &rate);
            settings.0.remove(&format!("{name}.storefront"));
            settings.0.remove(&format!("{name}.from"));
        }
        for rate in std::mem::take(&mut rest.currencies.rates) {
            settings.add(&format!("currencies.rates[{} to {} from {}]", rate.currency, rate.to, rate.from), &rate.rate);
        }
        for product in std::mem::take(&mut rest.products) {
            let terms = Product { apple: None, google: None, ..product.clone() };
            for (store, id) in [("apple", product.apple), ("google", product.google)] {
                if let Some(id) = id {
                    settings.add_item(format!("products[{store} {id}]"), &terms);
                }
            }
        }
        for (name, wallet) in std::mem::take(&mut rest.wallets) {
            settings.add_item(format!("wallets.{name}"), &wallet);
        }
        settings.add("", &rest);
        settings
    }

    /// Being listed matters even for an item that sets nothing.
    fn add_item(&mut self, name: String, item: &impl Serialize) {
        self.add(&name, item);
        self.0.insert(name, String::new());
    }

    fn add(&mut self, name: &str, value: &impl Serialize) {
        match serde_json::to_value(value).expect("a catalog is plain data") {
            Value::Null => {}
            Value::Array(items) if items.is_empty() => {}
            Value::Object(fields) => {
                for (field, value) in fields {
                    self.add(format!("{name}.{field}").trim_start_matches('.'), &value);
                }
            }
            value => {
                self.0.insert(name.into(), value.to_string());
            }
        }
    }
}

/// A line for each setting that differs, with its old and new values. None means that the two are the same.
pub fn changes(old: &Catalog, new: &Catalog) -> Vec<String> {
    if old == new {
        return Vec::new();
    }
    let Settings(old) = Settings::of(old);
    let Settings(new) = Settings::of(new);
    let describe = |name: &String| match (old.get(name), new.get(name)) {
        (None, Some(new)) if new.is_empty() => Some(format!("added {name}")),
        (Some(old), None) if old.is_empty() => Some(format!("removed {name}")),
        (None, Some(new)) => Some(format!("added {name} = {new}")),
        (Some(old), None) => Some(format!("removed {name}, which was {old}")),
        (Some(old), Some(new)) if old != new => Some(format!("changed {name} from {old} to {new}")),
        _ => None,
    };
    BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().filter_map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn catalog(products: &str) -> Catalog {
        Catalog::parse(&format!("opens_at = 2026-01-01T00:00:00Z\nwallets.coins = {{}}\nproducts = [{products}]"))
            .unwrap()
    }

    #[test]
    fn one_id_in_two_stores_is_two_products() {
        let both = catalog(r#"{ apple = "pro" }, { google = "pro" }"#);
        assert_eq!(changes(&both, &catalog(r#"{ apple = "pro" }"#)), ["removed products[google pro]"]);
        assert_eq!(changes(&both, &catalog(r#"{ google = "pro", apple = "pro" }"#)), [""; 0]);
    }

    #[test]
    fn a_change_shows_the_old_value_and_the_new() {
        let old = catalog(r#"{ apple = "pack", grants = { coins = 100 } }"#);
        let new = catalog(r#"{ apple = "pack", grants = { coins = 120 } }"#);
        assert_eq!(changes(&old, &new), ["changed products[apple pack].grants.coins from 100 to 120"]);
    }
}
