//! Runs the fold over stored events, so that one that fails stops its own stream and nothing else.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use tillbook_ledger::Environment;
use tillbook_ledger::catalog::History;
use tillbook_ledger::event::Event;
use tillbook_ledger::fold::{FoldError, Stream};
use tillbook_ledger::record::Output;
use uuid::Uuid;

use crate::Decoder;
use crate::log::Stored;

/// Why a stream cannot be folded.
#[derive(Clone, Debug)]
pub struct Broken {
    /// The event to blame, if there is one.
    pub n: Option<i32>,
    pub reason: String,
    /// As far as the fold had come.
    pub environment: Environment,
}

pub(crate) enum Failure {
    NeedsHistory,
    Broken(Broken),
}

pub(crate) fn by_stream(events: &[Stored]) -> impl Iterator<Item = (Uuid, &[Stored])> {
    events.chunk_by(|a, b| a.stream() == b.stream()).map(|events| (events[0].stream(), events))
}

/// The fold of one stream.
pub(crate) struct Run<'a> {
    id: Uuid,
    history: &'a History,
    decoder: Decoder,
    /// The numbers of the events that a person has allowed it to pass over.
    skippable: BTreeSet<i32>,
}

impl<'a> Run<'a> {
    /// `events` are searched for leave to skip, and may reach further than those that will be folded.
    pub fn new(id: Uuid, events: &[Stored], history: &'a History, decoder: Decoder) -> Self {
        // Only these are parsed a second time.
        let skips = events.iter().filter(|event| event.body().starts_with(br#"{"skipped""#));
        let number = |event: &Stored| match event.own() {
            Some(Event::Skipped { n }) => Some(n),
            _ => None,
        };
        Self { id, history, decoder, skippable: skips.filter_map(number).collect() }
    }

    /// Folds the stream from its first event, and gives out only what those after number `known` add.
    pub fn replay(&self, events: &[Stored], known: i32) -> Result<(Stream, Output), Broken> {
        let mut stream = Stream::default();
        match self.fold(&mut stream, events, known) {
            Ok(output) => Ok((stream, output)),
            Err(Failure::Broken(broken)) => Err(broken),
            Err(Failure::NeedsHistory) => unreachable!("a replay has the whole history"),
        }
    }

    /// Folds `events` into `stream`, and gives out only what those after number `known` add.
    pub fn fold(&self, stream: &mut Stream, events: &[Stored], known: i32) -> Result<Output, Failure> {
        let is_replay = stream.folded() == 0;
        let mut output = Output::default();
        for event in events {
            while stream.folded() + 1 < event.n() {
                if !self.skippable.contains(&(stream.folded() + 1)) {
                    return Err(broken(stream, "it is missing"));
                }
                stream.pass_over();
            }
            let before = self.skippable.contains(&event.n()).then(|| (stream.clone(), output.clone()));
            match (self.fold_one(stream, event, is_replay, &mut output), before) {
                (Err(Failure::Broken(_)), Some(before)) => {
                    (*stream, output) = before;
                    stream.pass_over();
                }
                (result, _) => result?,
            }
            if event.n() <= known {
                output.records.clear();
                output.effects.clear();
            }
        }
        output.entries.retain(|booked| booked.n > known);
        Ok(output)
    }

    fn fold_one(
        &self,
        stream: &mut Stream,
        event: &Stored,
        is_replay: bool,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let fold = if is_replay { Stream::replay } else { Stream::apply };
        let folded = catch_panic(|| {
            let logged = event.decode(self.decoder)?;
            Ok(fold(stream, self.id, &logged, self.history, output))
        });
        match folded {
            Ok(Ok(())) => Ok(()),
            Ok(Err(FoldError::NeedsHistory)) if !is_replay => Err(Failure::NeedsHistory),
            Ok(Err(error)) => Err(broken(stream, error)),
            Err(cause) => Err(broken(stream, cause)),
        }
    }
}

/// Blames the event that `stream` was about to fold.
fn broken(stream: &Stream, cause: impl std::fmt::Display) -> Failure {
    let n = stream.folded() + 1;
    Failure::Broken(Broken { n: Some(n), reason: format!("event {n}: {cause}"), environment: stream.environment() })
}

/// A sum that overflows, or a bug, becomes the reason for setting a stream aside. It is not printed as a crash.
fn catch_panic<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    thread_local!(static IS_CAUGHT: Cell<bool> = const { Cell::new(false) });
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CAUGHT.get() {
                print(panic);
            }
        }));
    });

    IS_CAUGHT.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CAUGHT.set(false);
    result.unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(message.unwrap_or("the fold failed").into())
    })
}
