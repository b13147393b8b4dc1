//! The log is the truth: it cannot be changed unnoticed.

use nix::sys::signal::Signal;
use serde_json::Value;
use tillbook_simulator::new_customer;

use crate::support::database::count;
use crate::support::shopping::{apple_sale, trade};
use crate::support::{Ran, Result, Till, cluster, connect, wait_until};

const APPLE_STREAM: &str = "(SELECT stream FROM events WHERE format = 1)";
const GOOGLE_STREAM: &str = "(SELECT stream FROM events WHERE format = 3)";

#[tokio::test(flavor = "multi_thread")]
async fn postgresql_refuses_to_change_the_log() -> Result<()> {
    let till = Till::start().await?;
    trade(&till).await?;
    let sql = till.sql().await?;
    for (table, column) in [("events", "body"), ("apple_headers", "header")] {
        for change in
            [format!("UPDATE {table} SET {column} = ''"), format!("DELETE FROM {table}"), format!("TRUNCATE {table}")]
        {
            let error = sql.batch_execute(&change).await.unwrap_err();
            assert!(error.as_db_error().is_some_and(|it| it.message().contains("append-only")), "{change}: {error:?}");
        }
    }
    till.finish().await
}

/// Books whose service has stopped, and the digest that an auditor kept.
struct Audited {
    till: Till,
    digest: String,
}

impl Audited {
    async fn new() -> Result<Self> {
        let till = Till::start().await?;
        trade(&till).await?;
        till.instance.stop(Signal::SIGTERM).await?;
        let verified: Value = serde_json::from_str(&till.run(&["--json", "verify"]).await?.exits(0)?)?;
        Ok(Self { till, digest: verified["digest"].as_str().unwrap_or_default().into() })
    }

    /// The URL of a copy that a superuser has changed, with the triggers off.
    async fn tampered(&self, change: &str) -> Result<String> {
        let original: tokio_postgres::Config = self.till.instance.database.parse()?;
        let (cluster, copy) = (cluster().await, format!("copy_{}", new_customer().replace('-', "")));
        let create = format!("CREATE DATABASE {copy} TEMPLATE {}", original.get_dbname().unwrap_or_default());
        connect(&cluster.url("postgres")).await?.batch_execute(&create).await?;
        let change = format!("SET session_replication_role = replica; {change}");
        connect(&cluster.url(&copy)).await?.batch_execute(&change).await?;
        Ok(cluster.url(&copy))
    }

    async fn verify(&self, url: &str, options: &[&str]) -> Result<Ran> {
        Ran::from(self.till.instance.command(&["verify"]).args(options).env("DATABASE_URL", url)).await
    }
}

/// Deletes a stream from these tables, of which `events` must be the last.
fn remove(stream: &str, tables: &[&str]) -> String {
    tables.iter().map(|table| format!("DELETE FROM {table} WHERE stream = {stream};")).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn verify_names_what_a_superuser_did() -> Result<()> {
    let audited = Audited::new().await?;
    let google = |change: &str, n: &str| format!("{change} WHERE stream = {GOOGLE_STREAM} AND n = {n};");
    let renumber = |from, to| google(&format!("UPDATE events SET n = {to}"), from);
    let last = format!("(SELECT max(n) FROM events WHERE stream = {GOOGLE_STREAM})");
    for (change, fault) in [
        (google("UPDATE events SET body = body || ' '", "2"), "event 2 has been changed"),
        (google("UPDATE events SET recorded_at = recorded_at - interval '1 day'", "2"), "event 2 has been changed"),
        (google("DELETE FROM events", "2"), "event 2 has been removed"),
        (google("DELETE FROM events", &last), "its last events, have been removed"),
        ([renumber("1", 99), renumber("2", 1), renumber("99", 2)].concat(), "event 1 has been changed or moved"),
        (remove(APPLE_STREAM, &["events"]), "it, or its last events, have been removed"),
        (remove(APPLE_STREAM, &["streams", "entries", "charges", "lots", "events"]), "2 notifications were logged"),
        ("UPDATE apple_headers SET header = header || 'A'".into(), "a certificate chain"),
        (remove("'00000000-0000-0000-0000-000000000000'", &["events"]), "a catalog version"),
        ("UPDATE lots SET coins = coins + 1".into(), "other coins than the journal"),
        ("ALTER TABLE entries DROP CONSTRAINT balanced; UPDATE entries SET bank = 1".into(), "do not sum to zero"),
    ] {
        let found = audited.verify(&audited.tampered(&change).await?, &[]).await?.exits(1)?;
        assert!(found.contains(fault), "{change}\n{found}");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_digest_and_the_signatures_expose_a_forger_who_covers_every_trace() -> Result<()> {
    let audited = Audited::new().await?;
    let digest = ["--digest", &audited.digest];
    // Byte 40 is in the outer signature.
    let rechained = "UPDATE events SET body = set_byte(body, 40, get_byte(body, 40) # 1) WHERE format = 1;
        DO $$ DECLARE e events; previous bytea := ''; BEGIN
            FOR e IN SELECT * FROM events WHERE stream = (SELECT stream FROM events WHERE format = 1) ORDER BY n LOOP
                previous := sha256(previous || uuid_send(e.stream) || int8send(e.n) || int8send(e.epoch)
                    || int8send((extract(epoch FROM e.recorded_at) * 1000)::bigint) || int8send(e.format)
                    || int8send(coalesce(length(e.actor), 0)) || coalesce(uuid_send(e.key), decode(repeat('00', 16), 'hex'))
                    || convert_to(coalesce(e.actor, ''), 'UTF8') || e.body);
                UPDATE events SET hash = previous WHERE (stream, n) = (e.stream, e.n);
            END LOOP;
        END $$";
    let rechained = audited.tampered(rechained).await?;
    assert!(audited.verify(&rechained, &["--signatures"]).await?.exits(1)?.contains("signature does not match"));

    let erased = remove(APPLE_STREAM, &["streams", "entries", "charges", "lots", "events"]);
    let erased = audited.tampered(&format!("{erased} INSERT INTO delivery_counts VALUES (-1)")).await?;
    for forged in [rechained, erased] {
        audited.verify(&forged, &[]).await?.exits(0)?;
        assert!(audited.verify(&forged, &digest).await?.exits(1)?.contains("not as they were"));
    }

    // Honest growth leaves the digest true.
    audited.till.instance.start().await?;
    trade(&audited.till).await?;
    let verified = audited.till.run(&["verify", "--signatures", digest[0], digest[1]]).await?.exits(0)?;
    assert!(verified.contains("2 of them signed by Apple") && !verified.contains(&audited.digest), "{verified}");
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stream_that_cannot_be_folded_is_set_aside_and_the_others_go_on() -> Result<()> {
    let till = Till::start().await?;
    let (stuck, other, sql) = (trade(&till).await?, new_customer(), till.sql().await?);
    let unreadable = format!(
        "WITH logged AS (
            INSERT INTO events (stream, n, epoch, recorded_at, format, hash, body)
            SELECT stream, max(n) + 1, 1, now(), 99, '', '' FROM events WHERE stream = {APPLE_STREAM} GROUP BY stream
            RETURNING stream, n
        ) INSERT INTO dirty SELECT stream, n, NULL, now() FROM logged"
    );
    sql.batch_execute(&unreadable).await?;
    wait_until("the stream to be set aside", async || Ok(count(&sql, "set_aside").await? == 1)).await?;

    assert_eq!(till.post(&apple_sale(&till, &other)).await?, 200);
    wait_until("the other purchase", async || Ok(till.coins(&other).await? == 100)).await?;
    // Together, so that they can share a batch.
    let (refused, accepted) = tokio::try_join!(till.spend(&stuck, 1, None), till.spend(&other, 1, None))?;
    assert_eq!((refused.status, refused.code(), accepted.status), (503, "stream_set_aside", 201));
    assert_eq!(till.command("payout-runs", &serde_json::json!({})).await?.status, 503);
    assert_eq!((till.coins(&stuck).await?, till.status().await?.streams), (220, 1));
    let metrics = till.send("GET", "/metrics", None, None).await?.ok()?;
    assert!(metrics.as_str().is_some_and(|text| text.contains("tillbook_set_aside_streams 1")), "{metrics}");
    assert!(till.instance.log().contains("its format is unknown to this release"));

    // As if a release that can read the event had come.
    let mend = r#"SET session_replication_role = replica;
        UPDATE events SET format = 0, body = '{"reviewed":{}}' WHERE format = 99; UPDATE set_aside SET retry_at = now()"#;
    sql.batch_execute(mend).await?;
    till.settle().await?;
    assert_eq!((till.spend(&stuck, 1, None).await?.status, count(&sql, "set_aside").await?), (201, 0));
    Ok(())
}
