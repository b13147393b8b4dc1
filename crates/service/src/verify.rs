//! Checks that the log is as it was written, and that the books balance.

use std::fmt;
use std::panic::resume_unwind;
use std::pin::pin;
use std::str::FromStr;
use std::sync::Arc;

use aws_lc_rs::digest::{Context, SHA256};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use serde::Serialize;
use tillbook_apple::{Header, Packed, Verifier};
use tillbook_postgres::log::{Format, Stored};
use tillbook_postgres::{self as postgres, Gate, Tx};
use tokio::task::JoinError;
use uuid::Uuid;

use crate::reads::purchases::headers;
use crate::seals::{last_seal, stored_digests};
use crate::{Result, Service};

const MAX_FAULTS: usize = 100;
const EVENTS_A_TASK: usize = 256;

/// Stands for every event up to a position in the log. Kept outside the database, it later proves that none
/// of them was changed or removed, even by someone who recomputed the chains.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digest {
    position: i64,
    hash: String,
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.position, self.hash)
    }
}

impl FromStr for Digest {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.trim().split_once(':').filter(|(_, hash)| hex::decode(hash).is_ok_and(|bytes| bytes.len() == 32));
        let digest = parts
            .and_then(|(position, hash)| Some(Self { position: position.parse().ok()?, hash: hash.to_lowercase() }));
        digest.ok_or("expected a digest as `tillbook verify` prints it")
    }
}

struct Digesting(i64, Context);

impl Digesting {
    fn new(position: i64) -> Self {
        Self(position, Context::new(&SHA256))
    }

    fn add(&mut self, event: &Stored) {
        if event.position() <= self.0 {
            self.1.update(&event.position().to_be_bytes());
            self.1.update(event.hash());
        }
    }

    fn finish(self) -> Digest {
        Digest { position: self.0, hash: hex::encode(self.1.finish()) }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Verified {
    pub events: u64,
    pub streams: u64,
    pub entries: i64,
    pub signatures: u64,
    pub digest: String,
    pub fault_count: usize,
    /// The first hundred.
    pub faults: Vec<String>,
}

impl Verified {
    fn fault(&mut self, fault: String) {
        self.fault_count += 1;
        self.faults.extend((self.fault_count <= MAX_FAULTS).then_some(fault));
    }
}

/// Checks that Apple's events have their headers stored and, with a verifier, their signatures.
struct AppleCheck {
    headers: Vec<Header>,
    verifier: Option<Verifier>,
}

/// An event, with the outcome of its check if it is Apple's.
type Checked = (Stored, Option<Result<(), String>>);

impl AppleCheck {
    async fn check(&self, event: &Stored) -> Result<(), String> {
        let packed = Packed::from_bytes(event.body()).map_err(|cause| cause.to_string())?;
        if !packed.header_ids().all(|id| self.headers.iter().any(|header| header.id == id)) {
            return Err("a certificate chain that it names has been changed or removed".into());
        }
        let Some(verifier) = &self.verifier else { return Ok(()) };
        verifier.stored(&packed, &self.headers, event.recorded_at()).await.map_err(|cause| cause.to_string())
    }

    async fn check_all(self: Arc<Self>, events: Vec<postgres::Result<Stored>>) -> Vec<postgres::Result<Checked>> {
        let check = async |event: Stored| {
            let is_apple = matches!(event.format(), Some(Format::AppleNotification | Format::AppleTransaction));
            let outcome = if is_apple { Some(self.check(&event).await) } else { None };
            Ok((event, outcome))
        };
        stream::iter(events).and_then(check).collect().await
    }

    /// Keeps the order of `events`, and checks on every core.
    fn run(
        self,
        events: impl Stream<Item = postgres::Result<Stored>>,
    ) -> impl Stream<Item = postgres::Result<Checked>> {
        let (check, cores) = (Arc::new(self), std::thread::available_parallelism().map_or(1, usize::from));
        let tasks = events.chunks(EVENTS_A_TASK).map(move |events| tokio::spawn(check.clone().check_all(events)));
        let checked = |ended: Result<_, JoinError>| ended.unwrap_or_else(|panic| resume_unwind(panic.into_panic()));
        tasks.buffered(2 * cores).map(checked).flat_map(stream::iter)
    }
}

impl Service {
    /// `report` is told the events done so far, and about how many there are.
    pub async fn verify(
        &self,
        earlier: Option<Digest>,
        signatures: bool,
        report: impl Fn(u64, u64),
    ) -> Result<Verified> {
        let tx = Tx::begin(self.database.connect().await?, Gate::Exclusive).await?;
        let position = tx.last_position().await?;
        tx.commit().await?;
        let mut connection = self.database.scan().await?;
        connection.freeze().await?;
        let mut headers = headers(&connection, None).await?;
        headers.retain(|header| *header == Header::new(&header.text));
        let verifier = signatures.then(|| Verifier::new(self.stores.roots.clone(), None, None));

        let (mut verified, mut deliveries) = (Verified::default(), 0);
        let (mut digest, mut recomputed) =
            (Digesting::new(position), earlier.as_ref().map(|it| Digesting::new(it.position)));
        let mut last: Option<(Uuid, i32, Vec<u8>)> = None;
        let mut events = pin!(AppleCheck { headers, verifier }.run(connection.all_events().await?));
        while let Some((event, checked)) = events.try_next().await? {
            let (stream, n) = (event.stream(), event.n());
            let (previous_n, previous) =
                last.take().filter(|last| last.0 == stream).map(|last| (last.1, last.2)).unwrap_or_default();
            if n != previous_n + 1 {
                verified.fault(format!("stream {stream}: event {} has been removed", previous_n + 1));
            } else if !event.follows(&previous) {
                verified.fault(format!("stream {stream}: event {n} has been changed or moved"));
            }
            verified.signatures += u64::from(signatures && checked.is_some());
            if let Some(Err(cause)) = checked {
                verified.fault(format!("stream {stream}: event {n}: {cause}"));
            }
            deliveries += i64::from(event.format().is_some_and(Format::is_delivery));
            recomputed.iter_mut().chain([&mut digest]).for_each(|digest| digest.add(&event));
            (verified.events, verified.streams) = (verified.events + 1, verified.streams + u64::from(previous_n == 0));
            last = Some((stream, n, event.hash().to_vec()));
            if verified.events % 1000 == 0 {
                report(verified.events, (position as u64).max(verified.events));
            }
        }
        verified.digest = digest.finish().to_string();
        if recomputed.map(Digesting::finish) != earlier {
            verified.fault("the events that the given digest stands for are not as they were".into());
        }

        for stream in connection.streams_beyond_the_log().await? {
            verified.fault(format!("stream {stream}: it, or its last events, have been removed"));
        }
        if connection.newest_epoch_seen().await?
            > connection.present().await.map_or(i32::MAX, |(_, history)| history.epoch())
        {
            verified.fault("a catalog version or month close has been removed".into());
        }
        let counts = connection.counts().await?;
        // Emptied projections say nothing about the log; the rebuild holds it to the seal.
        if let Ok(Some(seal)) = last_seal(&connection).await
            && counts.is_whole
        {
            for month in seal.changed_months(&stored_digests(&connection, None, seal.through).await?) {
                verified.fault(format!("the closed month {} is not as it was closed", month.format("%Y-%m")));
            }
        }
        let counted = counts.deliveries;
        if counted > deliveries {
            verified.fault(format!("{counted} notifications were logged, but {deliveries} are in the log"));
        }
        let ((entries, unbalanced), wallets) =
            (connection.count_unbalanced().await?, connection.count_wallets_off_the_books().await?);
        verified.entries = entries;
        if unbalanced > 0 {
            verified.fault(format!("{unbalanced} entries do not sum to zero"));
        }
        if wallets > 0 {
            verified.fault(format!("{wallets} wallets hold other coins than the journal says"));
        }
        Ok(verified)
    }
}
