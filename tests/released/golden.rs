//! The bytes that a release stored, and what today's rules book for them. No database is needed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Context, anyhow};
use chrono::DateTime;
use serde_json::Value;
use tillbook_ledger::Time;
use tillbook_ledger::catalog::History;
use tillbook_ledger::entry::Booked;
use tillbook_ledger::event::{Event, Logged};
use tillbook_ledger::fold::{RULES, Stream};
use tillbook_ledger::id::{self, GLOBAL_STREAM};
use tillbook_ledger::record::Output;
use tillbook_postgres::log::Format;
use uuid::Uuid;

use super::FORMAT_1;
use super::answers::with_fields_of;
use crate::support::Result;

/// A row of the table `events`.
struct Stored {
    n: i32,
    epoch: i32,
    recorded_at: Time,
    format: Format,
    body: Vec<u8>,
}

/// Each stream's events in order, read from the rows of a dump.
fn log() -> Result<BTreeMap<Uuid, Vec<Stored>>> {
    let rows = FORMAT_1.database.lines().skip_while(|line| !line.starts_with("COPY public.events ")).skip(1);
    let mut log: BTreeMap<Uuid, Vec<Stored>> = BTreeMap::new();
    for row in rows.take_while(|line| *line != "\\.") {
        let [stream, n, epoch, _, recorded_at, _, format, _, _, body] = Vec::from_iter(row.split('\t'))[..] else {
            anyhow::bail!("not a row of the log: {row}");
        };
        log.entry(stream.parse()?).or_default().push(Stored {
            n: n.parse()?,
            epoch: epoch.parse()?,
            recorded_at: DateTime::parse_from_str(recorded_at, "%F %T%.f%#z")?.to_utc().into(),
            format: Format::from_repr(format.parse()?).context("an unknown format")?,
            body: hex::decode(body.trim_start_matches("\\\\x"))?,
        });
    }
    log.values_mut().for_each(|events| events.sort_by_key(|event| event.n));
    Ok(log)
}

#[test]
fn every_kind_of_stored_event_is_read_with_all_of_its_fields() -> Result<()> {
    let mut kinds = BTreeSet::new();
    for stored in log()?.values().flatten() {
        if stored.format != Format::Own {
            kinds.insert(<&str>::from(stored.format));
            continue;
        }
        let event: Event = serde_json::from_slice(&stored.body)?;
        // A renamed field that has a default would be read without an error, but would not be written back.
        let written: Value = serde_json::from_slice(&stored.body)?;
        assert_eq!(with_fields_of(&written, &serde_json::to_value(&event)?), written);
        kinds.insert(<&str>::from(&event));
    }
    let released = "acknowledged aliased apple_notification apple_transaction catalog_applied claimed \
        consent_recorded drawn fulfilled google_lookup google_notification google_void granted inherited lapsed \
        months_closed payout_failed payouts_run posted preserved refund_request_answered repaid returned reviewed \
        succeeded tester_marked";
    assert_eq!(kinds, BTreeSet::from_iter(released.split_whitespace()));
    Ok(())
}

/// The snapshot is named after the rules. Once they are released it is final: raise `RULES` instead of changing it.
#[test]
fn what_the_fold_books_and_saves_changes_only_with_its_rules() -> Result<()> {
    let mut log = log()?;
    let mut history = History::default();
    for stored in log.remove(&GLOBAL_STREAM).context("the log has no catalog")? {
        history.push(serde_json::from_slice(&stored.body)?, stored.recorded_at);
    }

    let mut journal = String::new();
    for (id, events) in log {
        let mut stream = Stream::default();
        let mut output = Output::default();
        for Stored { n, epoch, recorded_at, format, body } in events {
            let content = tillbook_service::decode::content(format, &body, recorded_at).map_err(|it| anyhow!(it))?;
            stream.replay(id, &Logged { n, recorded_at, epoch, content }, &history, &mut output)?;
        }
        writeln!(journal, "stream {id}, with the saved state {}", id::derive(&[&hex::encode(stream.save())]))?;
        for booked in &output.entries {
            writeln!(journal, "  {}", describe(booked)?)?;
        }
    }
    insta::with_settings!({ snapshot_path => "format-1", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("journal-under-rules-{RULES}"), journal);
    });
    Ok(())
}

fn describe(booked: &Booked) -> Result<String> {
    let Value::Object(label) = serde_json::to_value(&booked.entry.label)? else { anyhow::bail!("a label has fields") };
    let mut text = format!("{}.{} {}", booked.n, booked.line, booked.booked_on);
    for (account, amount) in booked.entry.amounts.postings() {
        write!(text, " {account} {amount},")?;
    }
    for (name, value) in label {
        if !value.is_null() && value != "" {
            write!(text, " {name}={value}")?;
        }
    }
    Ok(text)
}
