//! Logs catalog versions.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tillbook_ledger::Environment;
use tillbook_ledger::catalog::{Catalog, History, Version, changes};
use tillbook_ledger::event::Event;
use tillbook_ledger::id::GLOBAL_STREAM;
use tillbook_postgres::Gate;
use tillbook_postgres::customers::Holder;
use tillbook_postgres::log::NewEvent;

use crate::jobs::Task;
use crate::keys::Caller;
use crate::reads::customers::{Entitlements, entitled};
use crate::{Code, Result, Service};

const CUSTOMERS_A_QUERY: usize = 1000;

#[derive(Debug, Serialize)]
pub struct Applied {
    /// The version that is in force afterwards, or would be.
    pub version: usize,
    /// Empty when the file is unchanged.
    pub changes: Vec<String>,
    /// By entitlement, for those that any customer in production gains or loses at once.
    pub access: BTreeMap<String, AccessChange>,
}

/// Numbers of customers.
#[derive(Debug, Default, Serialize)]
pub struct AccessChange {
    pub gain: u64,
    pub lose: u64,
}

fn active(entitlements: Entitlements) -> BTreeSet<String> {
    entitlements.into_iter().filter(|(_, entitlement)| entitlement.active).map(|(name, _)| name).collect()
}

/// The products whose entitlements differ.
fn remapped<'a>(before: &History, after: &'a History) -> Vec<&'a str> {
    let listed = after.all_entitlements().iter();
    let differing = listed.filter(|(product, names)| before.all_entitlements().get(product) != Some(names));
    differing.map(|((_, id), _)| id.as_str()).collect()
}

impl Service {
    /// The version in force.
    pub async fn catalog(&self) -> Result<Option<Catalog>> {
        Ok(self.database.connect().await?.present().await?.1.newest().map(|version| version.catalog.clone()))
    }

    async fn access_changes(&self, catalog: &Catalog) -> Result<BTreeMap<String, AccessChange>> {
        let connection = self.database.read().await?;
        let (now, before) = connection.present().await?;
        let mut after = History::clone(&before);
        after.push(Event::CatalogApplied(catalog.clone()), now);
        let products = remapped(&before, &after);
        let mut access: BTreeMap<String, AccessChange> = BTreeMap::new();
        if products.is_empty() {
            return Ok(access);
        }

        let mut counted = BTreeSet::new();
        for ids in self.database.scan().await?.customers_with_access(&products, now).await?.chunks(CUSTOMERS_A_QUERY) {
            let mut customers = connection.customers(ids).await?;
            customers.retain(|customer| counted.insert(customer.id.clone()));
            let holders =
                customers.iter().map(|it| Holder { ids: &it.ids, environment: Environment::Production, at: now });
            let holders = Vec::from_iter(holders);
            let old = entitled(&connection, &before, &holders, now).await?.into_iter().map(active);
            let new = entitled(&connection, &after, &holders, now).await?.into_iter().map(active);
            for (old, new) in old.zip(new) {
                new.difference(&old).for_each(|name| access.entry(name.clone()).or_default().gain += 1);
                old.difference(&new).for_each(|name| access.entry(name.clone()).or_default().lose += 1);
            }
        }
        Ok(access)
    }

    pub async fn apply_catalog(&self, caller: &Caller, catalog: Catalog, dry_run: bool) -> Result<Applied> {
        // Counted first, since every notification waits while the gate is closed.
        let access = self.access_changes(&catalog).await?;
        let mut tx = self.database.begin(Gate::Exclusive).await?;
        let history = tx.history.clone();
        let current = history.newest().map(|version| &version.catalog);
        let changes = match current {
            Some(current) => changes(current, &catalog),
            None => vec![format!("the first catalog, with {} products", catalog.products.len())],
        };
        if changes.is_empty() {
            return Ok(Applied { version: history.version_count(), changes, access });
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
        Ok(Applied { version: history.version_count() + 1, changes, access })
    }
}
