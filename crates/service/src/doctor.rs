//! Checks a real set-up, and says how to mend each fault.

use std::time::Duration;

use serde::Serialize;
use tillbook_apple as apple;
use tillbook_ledger::time::HOUR_MS;
use tillbook_ledger::{Environment, Store, Text};

use crate::{Result, Service, now};

const OLDEST_POSTGRES: i32 = 150_000;
/// Tokens for both stores are refused when a clock is off by about a minute.
const MAX_SKEW_MS: i64 = 30_000;
const WAIT_FOR_TEST: Duration = Duration::from_secs(30);

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
    /// What to do about a fault.
    pub remedy: Option<String>,
}

#[derive(Default)]
struct Checks(Vec<Check>);

impl Checks {
    fn add(&mut self, name: &str, ok: bool, detail: impl ToString, remedy: &str) {
        self.0.push(Check { name: name.into(), ok, detail: detail.to_string(), remedy: (!ok).then(|| remedy.into()) });
    }

    fn add_result(&mut self, name: &str, result: Result<String, impl ToString>, remedy: &str) -> bool {
        let ok = result.is_ok();
        self.add(name, ok, result.unwrap_or_else(|cause| cause.to_string()), remedy);
        ok
    }
}

impl Service {
    /// `environment` is where Apple's test notification is asked for.
    pub async fn doctor(&self, environment: Environment) -> Vec<Check> {
        let mut checks = Checks::default();
        if let Err(cause) = self.check_database(&mut checks).await {
            checks.add(
                "database",
                false,
                cause,
                "Check DATABASE_URL, that PostgreSQL is running, and that its user may create tables.",
            );
        }
        let (apple, google) = (&self.settings.apple, &self.settings.google);
        let apps = format!("{} on the App Store, {} on Google Play", apple.apps.len(), google.apps.len());
        checks.add(
            "apps",
            apple.apps.len() + google.apps.len() > 0,
            apps,
            "Add an [[apple.apps]] or [[google.apps]] section.",
        );
        let is_real = apple.api_url.0.scheme() == "https";
        if apple.root_certificates.is_some() && is_real {
            let remedy =
                "Remove apple.root_certificates in production: whoever has a listed root's key can make purchases up.";
            checks.add("Apple root", false, "the built-in root has been replaced", remedy);
        }
        for app in &apple.apps {
            self.check_apple(&mut checks, &app.bundle_id, environment).await;
        }
        if let Some((auth, api)) = &self.stores.google {
            let keys = auth.probe().await.map(|count| format!("{count} signing keys"));
            checks.add_result("Google push keys", keys, "Allow outgoing HTTPS to google.jwks_url.");
            for app in &google.apps {
                let listed = api
                    .voided(&app.package_name, now().plus(-HOUR_MS), None)
                    .await
                    .map(|_| "voided purchases can be read".into());
                let remedy = "Enable the Play Android Developer API, and invite the service account in Play Console with \
                    \"View financial data\" and \"Manage orders and subscriptions\". New permissions can take a day.";
                checks.add_result(&format!("Google Play API for {}", app.package_name), listed, remedy);
            }
        }
        checks.0
    }

    async fn check_database(&self, checks: &mut Checks) -> Result<()> {
        self.migrate().await?;
        let connection = self.database.connect().await?;
        let server = connection.server().await?;
        let version = format!("PostgreSQL {}, {}", server.version / 10_000, server.encoding);
        checks.add(
            "database",
            server.version >= OLDEST_POSTGRES && server.encoding == "UTF8",
            version,
            "Use PostgreSQL 15 or later, with UTF8.",
        );
        let fsync = format!("fsync is {}", if server.fsync { "on" } else { "off" });
        checks.add(
            "durability",
            server.fsync,
            fsync,
            "Set fsync = on: without it a crash loses notifications that got a 200.",
        );
        let (database_time, history) = connection.present().await?;
        let skew = now().since(database_time).abs();
        checks.add(
            "clock",
            skew < MAX_SKEW_MS,
            format!("{skew} ms from the database's"),
            "Run NTP on this machine and the database's.",
        );

        let catalog = history.newest().map(|version| &version.catalog);
        let summary = catalog.map(|it| {
            format!("version {}, {} products, opens {}", history.version_count(), it.products.len(), it.opens_at)
        });
        checks.add_result(
            "catalog",
            summary.ok_or("none has been applied"),
            "Run `tillbook catalog apply catalog.toml`.",
        );
        let live = connection.keys().await?.iter().filter(|key| key.revoked_at.is_none()).count()
            + usize::from(self.settings.api_key.is_some());
        checks.add("API keys", live > 0, format!("{live} in use"), "Run `tillbook keys create NAME --role app`.");
        let counts = connection.counts().await?;
        let backlog = format!(
            "{} streams, {} jobs, {} set aside, {} failing",
            counts.streams, counts.jobs, counts.set_aside, counts.failing_jobs
        );
        let keeps_up = counts.lag_seconds < 60.0 && counts.set_aside + counts.failing_jobs == 0;
        checks.add("backlog", keeps_up, backlog, "See that `tillbook serve` is running, and read GET /v1/attention.");
        let projections = if counts.is_whole { "whole" } else { "emptied" };
        checks.add("projections", counts.is_whole, projections, "Run `tillbook rebuild`.");
        Ok(())
    }

    async fn check_apple(&self, checks: &mut Checks, app: &Text, environment: Environment) {
        let name = format!("App Store API for {app}");
        let remedy = "Set issuer_id, key_id and private_key_file to an In-App Purchase key from App Store Connect. \
            Production refuses it until the app is released; until then use `--environment sandbox`.";
        let Some(api) = self.stores.apple.get(app) else {
            return checks.add(&name, false, "no key, so no backfill and no answers to refund requests", remedy);
        };
        let history = api.notification_history(environment, (now().plus(-HOUR_MS), now()), None).await;
        if checks.add_result(&name, history.map(|_| "the notification history can be read".into()), remedy) {
            let remedy = "In App Store Connect set the version 2 notification URL to https://YOUR-HOST/webhooks/apple, \
                and see that `tillbook serve` answers there.";
            checks.add_result(&format!("test notification for {app}"), self.round_trip(api, environment).await, remedy);
        }
    }

    /// Has Apple send a test notification, and finds it in this database.
    async fn round_trip(&self, api: &apple::Api, environment: Environment) -> Result<String, String> {
        let requested = self.metrics.count_call(Store::Apple, "test", api.request_test(environment).await);
        let (token, began) = (requested.map_err(|cause| cause.to_string())?, tokio::time::Instant::now());
        let status = loop {
            // Apple allows one of these a second, and answers 404 until it has tried.
            tokio::time::sleep(Duration::from_secs(1)).await;
            match api.test_status(environment, &token).await {
                Ok(status) if status.result().is_some() => break status,
                _ if began.elapsed() > WAIT_FOR_TEST => return Err("Apple did not say how the delivery went".into()),
                _ => {}
            }
        };
        if let Some(result) = status.result().filter(|result| *result != "SUCCESS") {
            return Err(format!("Apple's delivery ended in {result}"));
        }
        let verified = self
            .stores
            .verifier
            .notification(&status.signed_payload, now())
            .await
            .map_err(|cause| cause.to_string())?;
        match self.delivery(&apple::decode(&verified.packed).delivery_id).await {
            Ok(_) => Ok("Apple sent it, and it is in the log".into()),
            Err(_) => Err("Apple delivered it, but to another server or database".into()),
        }
    }
}
