//! Faults between the service and its data: the network, a pooler, the disk, a failover.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, ensure};
use tempfile::TempDir;
use tillbook::cluster::Cluster;
use tillbook_simulator::new_customer;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::Notify;

use super::rig::{Fault, Rig};
use crate::support::database::count;
use crate::support::server::{self, Home, Server};
use crate::support::shopping::apple_sale;
use crate::support::{Options, Result, TILLBOOK, Till, connect, new_database, wait_until};

const SOCKET: &str = ".s.PGSQL.5432";

fn socket_folder(url: &str) -> Result<&str> {
    url.split(['?', '&']).find_map(|part| part.strip_prefix("host=")).context("the URL has no host")
}

/// The commit goes through, and the service never hears of it.
#[tokio::test(flavor = "multi_thread")]
async fn connections_that_drop_during_a_commit_double_nothing() -> Result<()> {
    let (database, folder, cut) = (new_database().await?, TempDir::new_in("/tmp")?, Arc::new(Notify::new()));
    let (listener, real) = (UnixListener::bind(folder.path().join(SOCKET))?, socket_folder(&database)?);
    let (target, cuts) = (Path::new(real).join(SOCKET), cut.clone());
    tokio::spawn(async move {
        while let (Ok((mut near, _)), Ok(mut far)) = (listener.accept().await, UnixStream::connect(&target).await) {
            let cut = cuts.clone();
            tokio::spawn(async move {
                tokio::select! {
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
                    () = cut.notified() => {}
                }
            });
        }
    });
    let rig = Rig::start(21, database.replace(real, &folder.path().to_string_lossy()), 1).await?;
    let drop_all = async |_, stall: tokio_postgres::Client| {
        cut.notify_waiters();
        wait_until("the cut", async || Ok(stall.is_closed())).await
    };
    rig.strike(3, drop_all).await?;
    assert!(rig.till.instance.log().contains(r#""outcome":"failed""#));
    rig.till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_service_follows_a_promoted_standby() -> Result<()> {
    let primary = Server::create(Home::new()?, &[]).await?;
    let standby = primary.synchronous_standby().await?;
    // The standby comes first, so that the service has to pass it over.
    let rig = Rig::start(22, server::url(&[standby.address(), primary.address()]), 2).await?;
    let fail_over = async |index, _stall| {
        // The first commits are let through, so that there is something to lose.
        if index == 1 {
            primary.daemon.crash()?;
            connect(&standby.url()).await?.batch_execute("SELECT pg_promote(false)").await?;
        }
        Ok(())
    };
    rig.strike(2, fail_over).await?;
    assert!(connect(&primary.url()).await.is_err());
    rig.till.finish().await
}

/// A commit whose wait for the standby is cut short can be seen on the primary, and would be lost with it.
#[tokio::test(flavor = "multi_thread")]
async fn a_repeat_is_not_acknowledged_before_the_standby_has_the_original() -> Result<()> {
    let primary = Server::create(Home::new()?, &[]).await?;
    let standby = primary.synchronous_standby().await?;
    let till = Till::start_with(Options { database: Some(primary.url()), ..Options::default() }).await?;
    let (sql, customer) = (till.sql().await?, new_customer());
    let (sale, grant) = (apple_sale(&till, &customer), serde_json::json!({"wallet": "coins", "amount": 5}));
    let (path, before) = (format!("customers/{customer}/grants"), count(&sql, "events").await?);
    drop(standby);

    let end_waits = async || -> Result<[u16; 2]> {
        loop {
            let end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
            sql.batch_execute(end).await?;
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    };
    let ask =
        async || Ok([till.post(&sale).await?, till.send("POST", &path, Some(&grant), Some("once")).await?.status]);
    for attempt in ["first", "repeated"] {
        let statuses = tokio::select! { statuses = ask() => statuses, failed = end_waits() => failed }?;
        assert_eq!((statuses, count(&sql, "events").await?), ([503, 503], before + 2), "the {attempt} requests");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs pgbouncer"]
async fn pgbouncer_in_session_mode_changes_nothing() -> Result<()> {
    let (database, home) = (new_database().await?, Home::new()?);
    let (real, own) = (socket_folder(&database)?, home.path().to_string_lossy());
    let settings = format!(
        "[databases]\n* = host={real} user=tillbook\n[pgbouncer]\nunix_socket_dir = {own}\nlisten_port = 5432\n\
         auth_type = any\npool_mode = session\ndefault_pool_size = 60\n"
    );
    let (program, pooled) =
        (which::which("pgbouncer").unwrap_or("/usr/sbin/pgbouncer".into()), database.replace(real, &own));
    let _pgbouncer = home.serve(home.command(program).arg(home.write("pgbouncer.ini", &settings)?), &pooled).await?;
    let rig = Rig::start(23, pooled, 2).await?;
    rig.suffer(&[Fault::Kill(0), Fault::Disconnect]).await?;
    rig.till.finish().await
}

struct SmallDisk(TempDir);

impl SmallDisk {
    fn mount() -> Result<Self> {
        let folder = TempDir::new()?;
        let status =
            Command::new("mount").args(["-t", "tmpfs", "-o", "size=160m", "tmpfs"]).arg(folder.path()).status()?;
        ensure!(status.success(), "a tmpfs cannot be mounted");
        Ok(Self(folder))
    }

    /// Returns the file that takes up all the room.
    fn fill(&self) -> Result<PathBuf> {
        let path = self.0.path().join("ballast");
        let error = std::io::copy(&mut std::io::repeat(1), &mut std::fs::File::create(&path)?).unwrap_err();
        ensure!(error.kind() == std::io::ErrorKind::StorageFull, error);
        Ok(path)
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        drop(Command::new("umount").arg("--lazy").arg(self.0.path()).status());
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the right to mount a tmpfs"]
async fn a_full_disk_refuses_notifications_until_there_is_room() -> Result<()> {
    let disk = SmallDisk::mount()?;
    let cluster = Cluster::open(&disk.0.path().join("data"), TILLBOOK.as_ref()).await?;
    let (rig, was_filled) = (Rig::start(24, cluster.url("postgres"), 1).await?, Cell::new(false));
    let fill = async |_| {
        if !was_filled.replace(true) {
            let ballast = tokio::task::block_in_place(|| disk.fill())?;
            wait_until("a refusal", async || Ok(rig.till.instance.log().contains(r#""outcome":"failed""#))).await?;
            std::fs::remove_file(ballast)?;
            rig.expire_leases().await?;
        }
        Ok(())
    };
    rig.load(fill).await?;
    assert!(rig.till.instance.log().contains("No space left"));
    rig.till.finish().await
}
