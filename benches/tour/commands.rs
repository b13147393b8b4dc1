//! The commands that open the database. Each is timed once, with the start of its process.

use std::fs::read_to_string;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::sys::signal::Signal;
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{day, new_customer};

use super::{Tour, fill};
use crate::figures::{megabytes, millis};
use crate::support::Till;

const COMMANDS: &str = "report sales --by month --convert
    report refund-requests --csv
    export journal --format csv --summary
    export journal --format csv --from {today} --to {today}
    export journal --format hledger
    reconcile recent.csv
    reconcile old.csv --post
    deposit apple USD=1 --date {today} --reference {new}
    close {last_month} --dry-run
    close {old_month}
    import balances.csv --dry-run
    import balances.csv
    catalog show
    catalog apply catalog.toml
    catalog apply changed.toml --dry-run
    catalog apply changed.toml
    keys create {new} --role app
    keys list
    keys revoke {new}
    doctor
    verify
    verify --signatures";
/// These queue calls to the stores and the app, which are not what is timed.
const QUEUEING: &str = "backfill apple
    backfill google
    --config endpoint.toml replay --message {version}
    --config endpoint.toml replay --since {began}";
/// How many notifications and voids were missed, and how many balances are imported.
const FEW: usize = 100;

/// A command's milliseconds and peak megabytes.
pub async fn timed(till: &Till, arguments: &[&str]) -> Result<[f64; 2]> {
    let (began, mut peak) = (Instant::now(), 0.0);
    let mut child = till.instance.command(arguments).stdout(Stdio::null()).spawn()?;
    let pid = child.id().context("it has not started")?;
    loop {
        peak = megabytes(pid, "VmHWM").unwrap_or(peak);
        if let Ok(status) = tokio::time::timeout(Duration::from_millis(20), child.wait()).await {
            // 1 is a reconciliation that finds differences.
            let code = status?.code();
            ensure!(code == Some(0) || code == Some(1) && arguments[0] == "reconcile", "{arguments:?} failed");
            return Ok([millis(began.elapsed()), peak]);
        }
    }
}

fn miss_notifications(till: &Till) {
    till.stores.apple.forget();
    for _ in 0..FEW {
        let pack = Transaction::consumable("coins.100", day(-2)).owner(&new_customer());
        till.stores.apple.remember(&Notification::new("ONE_TIME_CHARGE", &pack, day(-2)), false);
        let mut pack = Purchase::one_time("coins_100", day(-2)).owner(&new_customer());
        till.stores.play.change(&mut pack, |pack| pack.void(0, day(-1)));
    }
}

impl Tour<'_> {
    pub async fn time_commands(&mut self) -> Result<()> {
        let (till, sql, new) = (self.till, self.till.sql().await?, new_customer());
        // Each tour closes one more of the months before any traffic.
        let globals = "SELECT count(*)::int FROM events WHERE stream = '00000000-0000-0000-0000-000000000000'";
        let old = day(30 * sql.query_one(globals, &[]).await?.get::<_, i32>(0) - 2000).date_naive();
        let names = [
            ("today", day(0).date_naive().to_string()),
            ("began", chrono::Utc::now().format("%FT%TZ").to_string()),
            ("last_month", day(-32).format("%Y-%m").to_string()),
            ("old_month", old.format("%Y-%m").to_string()),
            ("new", new.clone()),
            ("version", till.get("changes?limit=1").await?["data"][0]["data"]["version"].to_string()),
        ];
        let [catalog, settings] =
            ["catalog.toml", "tillbook.toml"].map(|name| read_to_string(till.folder().join(name)));
        let balances: String = (0..FEW).map(|row| format!("{new}-{row},balance,{new}-{row},coins,5\n")).collect();
        till.write("changed.toml", format!("{}\n[[products]]\napple = \"{new}\"\nentitlements = [\"pro\"]", catalog?))?;
        till.write("endpoint.toml", settings? + &till.stores.receiver.settings())?;
        till.write("balances.csv", format!("id,type,customer,wallet,amount\n{balances}"))?;
        till.write("recent.csv", Self::apple_report(self.month))?;
        till.write("old.csv", Self::apple_report((old, old + chrono::Days::new(27))))?;
        till.stores.apple.set_webhook_url(&format!("{}/webhooks/apple", till.instance.url()));
        for command in COMMANDS.lines() {
            self.time_command(command.trim(), &names).await?;
            till.settle().await?;
        }

        miss_notifications(till);
        till.instance.stop(Signal::SIGTERM).await?;
        for command in QUEUEING.lines() {
            self.time_command(command.trim(), &names).await?;
        }
        sql.batch_execute("DELETE FROM jobs WHERE lane <> 'schedule'").await?;
        let began = Instant::now();
        till.instance.start().await?;
        self.timings.push(("serve, until it is ready".into(), millis(began.elapsed())));
        till.settle().await.map(drop)
    }

    async fn time_command(&mut self, command: &str, names: &[(&str, String)]) -> Result<()> {
        let [ms, peak] = timed(self.till, &Vec::from_iter(fill(command, names).split(' '))).await?;
        ensure!(peak < 300.0, "{command} took {peak} MB");
        self.timings.push((command.into(), ms));
        Ok(())
    }
}
