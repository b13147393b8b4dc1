//! Logs catalog versions.

use serde::Serialize;
use tillbook_ledger::catalog::{Catalog, Product, Version};
use tillbook_ledger::event::Event;
use tillbook_ledger::id::GLOBAL_STREAM;
use tillbook_postgres::Gate;
use tillbook_postgres::log::NewEvent;

use crate::jobs::Task;
use crate::keys::Caller;
use crate::{Code, Result, Service};

#[derive(Debug, Serialize)]
pub struct Applied {
    /// The version that is in force afterwards, or would be.
    pub version: usize,
    /// Empty when the file is unchanged.
    pub changes: Vec<String>,
}

fn changes(old: Option<&Catalog>, new: &Catalog) -> Vec<String> {
    let Some(old) = old else { return vec![format!("the first catalog, with {} products", new.products.len())] };
    let sections = [
        ("opens_at", old.opens_at != new.opens_at),
        ("apple", old.apple != new.apple),
        ("google", old.google != new.google),
        ("payouts", old.payouts != new.payouts),
        ("currencies", old.currencies != new.currencies),
        ("wallets", old.wallets != new.wallets),
    ];
    let mut changes: Vec<String> =
        sections.iter().filter(|section| section.1).map(|section| format!("changed {}", section.0)).collect();
    let name = |product: &Product| product.apple.clone().or(product.google.clone()).unwrap_or_default();
    let has = |catalog: &Catalog, product: &Product| catalog.products.iter().any(|other| name(other) == name(product));
    for product in new.products.iter().filter(|product| !old.products.contains(product)) {
        changes.push(format!("{} product {}", if has(old, product) { "changed" } else { "added" }, name(product)));
    }
    changes.extend(
        old.products
            .iter()
            .filter(|product| !has(new, product))
            .map(|product| format!("removed product {}", name(product))),
    );
    changes
}

impl Service {
    /// The version in force.
    pub async fn catalog(&self) -> Result<Option<Catalog>> {
        Ok(self.database.connect().await?.present().await?.1.newest().map(|version| version.catalog.clone()))
    }

    pub async fn apply_catalog(&self, caller: &Caller, catalog: Catalog, dry_run: bool) -> Result<Applied> {
        let mut tx = self.database.begin(Gate::Exclusive).await?;
        let history = tx.history.clone();
        let current = history.newest().map(|version| &version.catalog);
        let changes = changes(current, &catalog);
        if changes.is_empty() {
            return Ok(Applied { version: history.version_count(), changes });
        }
        // A gift is priced when it is made, and cannot wait for a rate.
        let version = Version::new(catalog.clone(), tx.now, history.epoch() + 1);
        if let Some(currency) = catalog.wallets.keys().find_map(|wallet| version.gift(wallet, "".into(), tx.now).err())
        {
            return Err(Code::MissingRate.in_field(
                "currencies.rates",
                format!("gifts earn {currency}, which has no rate to the payout currency for today"),
            ));
        }
        let moved_from = current.map(|current| current.opens_at).filter(|opens_at| *opens_at != catalog.opens_at);
        if let Some(opens_at) = moved_from {
            self.fold_all(&mut tx).await?;
            if tx.has_booked_charges().await? {
                return Err(Code::OpeningFixed
                    .in_field("opens_at", format!("purchases have been booked, so it must stay {opens_at}")));
            }
        }
        tx.append(&[NewEvent::own(GLOBAL_STREAM, None, &Event::CatalogApplied(catalog)).by(&caller.name)]).await?;
        tx.enqueue(vec![
            Task::Review { epoch: history.epoch() + 1, logged_at: tx.now, everything: moved_from.is_some() }.job(),
        ])
        .await?;
        if !dry_run {
            tx.commit().await?;
            self.wake_workers();
        }
        Ok(Applied { version: history.version_count() + 1, changes })
    }
}
