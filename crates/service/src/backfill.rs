//! Fetches what the stores sent, or would have sent, while nobody was listening.

use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};
use tillbook_google::Void;
use tillbook_ledger::fact::{ChargeKind, TokenKind};
use tillbook_ledger::time::{DAY_MS, HOUR_MS};
use tillbook_ledger::{Environment, Store, Text, Time, id};
use tillbook_postgres::jobs::NewJob;
use tillbook_postgres::log::{Format, NewEvent};

use crate::ingest::apple_event;
use crate::jobs::{Outcome, Setback, Task, backoff};
use crate::{Code, Result, Service, now};

/// Apple retries for 157 hours, so a daily search of this much overlaps any notification still on its way.
const OVERLAP_MS: i64 = 8 * DAY_MS;
/// How far back a backfill reads lapsed subscriptions again, unless it is given a time.
const REREAD_MS: i64 = 180 * DAY_MS;
/// Google forgets a token 60 days after its subscription has expired.
const GOOGLE_REREAD_MS: i64 = 59 * DAY_MS;
const TRIES: u32 = 6;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Backfilled {
    pub fetched: u64,
    pub added: u64,
    pub refused: u64,
    /// Subscriptions that passed their expiry with no renewal, and are being read again.
    pub rereading: u64,
}

/// One app's history in one environment.
struct Source<'a> {
    store: Store,
    app: &'a Text,
    environment: Environment,
}

impl Source<'_> {
    /// The earliest time that the store accepts, with an hour in hand for the search itself.
    fn earliest(&self, now: Time) -> Time {
        let days = if (self.store, self.environment) == (Store::Apple, Environment::Production) { 180 } else { 30 };
        now.plus(HOUR_MS - days * DAY_MS)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// Everything before this has been fetched.
    complete_through: Option<Time>,
    /// A search that was interrupted: its range, and the token of its next page.
    unfinished: Option<((Time, Time), String)>,
}

impl Progress {
    /// What was saved while the clock was ahead says nothing about the time since.
    fn is_from_the_future(&self, now: Time) -> bool {
        let searched_until = self.unfinished.as_ref().map(|((_, until), _)| *until);
        self.complete_through.max(searched_until) > Some(now.plus(HOUR_MS))
    }
}

impl Service {
    /// Searches from `since`, or as far back as the store allows. An interrupted search goes on where it stopped.
    pub async fn backfill(
        &self,
        store: Store,
        since: Option<Time>,
        report: &(dyn Fn(Backfilled) + Sync),
    ) -> Result<Backfilled> {
        if self.sources(store).is_empty() {
            return Err(Code::StoreNotConfigured.because(format!("no {store} app with an API key is configured")));
        }
        if since.is_some_and(|since| since >= now()) {
            return Err(Code::InvalidField.in_field("--since", "must be in the past"));
        }
        let (mut counts, mut failures, mut fetched_then) = (Backfilled::default(), 0, 0);
        loop {
            let setback = match self.search_all(store, Some(since.unwrap_or_default()), &mut counts, report).await {
                Ok(()) => return Ok(counts),
                Err(setback) => setback,
            };
            failures =
                if std::mem::replace(&mut fetched_then, counts.fetched) == counts.fetched { failures + 1 } else { 1 };
            match setback {
                Setback::Retry(cause, wait) if failures < TRIES => {
                    tracing::warn!(cause, "the backfill will go on after a wait");
                    tokio::time::sleep(wait.unwrap_or(backoff(failures - 1))).await;
                }
                Setback::Unreadable(_) if failures < TRIES => tokio::time::sleep(backoff(failures - 1)).await,
                Setback::Retry(cause, _) | Setback::GiveUp(cause) | Setback::Unreadable(cause) => {
                    return Err(Code::StoreUnavailable.because(cause));
                }
                Setback::Later(_) => unreachable!("a search is not scheduled"),
            }
        }
    }

    /// The daily search, which starts a little before the last one ended. It is never given up.
    pub(crate) async fn catch_up_with(&self, store: Store) -> Outcome {
        let mut counts = Backfilled::default();
        self.search_all(store, None, &mut counts, &|_| {}).await.map_err(|setback| match setback {
            Setback::GiveUp(cause) | Setback::Unreadable(cause) => Setback::Retry(cause, None),
            other => other,
        })?;
        tracing::info!(store = store.name(), counts.fetched, counts.added, counts.rereading, "caught up");
        Ok(())
    }

    fn sources(&self, store: Store) -> Vec<Source<'_>> {
        let source = |app, environment| Source { store, app, environment };
        match store {
            Store::Apple => self
                .stores
                .apple
                .keys()
                .flat_map(|app| [source(app, Environment::Production), source(app, Environment::Sandbox)])
                .collect(),
            Store::Google => {
                self.settings.google.apps.iter().map(|app| source(&app.package_name, Environment::Production)).collect()
            }
        }
    }

    async fn search_all(
        &self,
        store: Store,
        since: Option<Time>,
        counts: &mut Backfilled,
        report: &(dyn Fn(Backfilled) + Sync),
    ) -> Outcome {
        // One source that fails, such as production for an app that is not released yet, holds up no other.
        let mut outcome = Ok(());
        for source in self.sources(store) {
            outcome = outcome.and(self.search(&source, since, counts, report).await);
        }
        counts.rereading = self.reread_lapsed_subscriptions(store, since).await?;
        outcome
    }

    async fn search(
        &self,
        source: &Source<'_>,
        since: Option<Time>,
        counts: &mut Backfilled,
        report: &(dyn Fn(Backfilled) + Sync),
    ) -> Outcome {
        let name = format!("backfill {} {} {}", source.store, source.app, source.environment);
        let saved: Option<Progress> = self.database.connect().await?.progress(&name).await?;
        let mut progress = saved.filter(|saved| !saved.is_from_the_future(now())).unwrap_or_default();
        let (earliest, complete_through) = (source.earliest(now()), progress.complete_through);
        let mut start =
            since.or(complete_through.map(|through| through.plus(-OVERLAP_MS))).unwrap_or_default().max(earliest);
        let resumed =
            progress.unfinished.take().filter(|((from, _), _)| *from <= start && *from >= earliest.plus(-HOUR_MS / 2));
        let (mut range, mut page) = resumed.map_or(((start, now()), None), |(range, page)| (range, Some(page)));
        let mut is_resumed = page.is_some();
        loop {
            let fetched = match source.store {
                Store::Apple => self.fetch_notifications(source, range, page.as_deref(), counts).await,
                Store::Google => self.fetch_voids(source.app, range.0, page.as_deref(), counts).await,
            };
            page = match fetched {
                // Page tokens expire, so a search that is refused on resuming starts again.
                Err(Setback::GiveUp(_)) if is_resumed => {
                    (range, page, is_resumed) = ((start, now()), None, false);
                    continue;
                }
                Ok(next) if next.is_some() && next == page => {
                    return Err(Setback::Retry("the store repeats one page".into(), None));
                }
                fetched => fetched?,
            };
            report(*counts);
            progress.unfinished = page.clone().map(|page| (range, page));
            if page.is_none() && range.0 <= progress.complete_through.unwrap_or_default().max(earliest) {
                progress.complete_through = Some(range.1);
            }
            self.database.connect().await?.save_progress(&name, &progress).await?;
            match page {
                Some(_) => {}
                // The interrupted search ended when it began; what came since is still to fetch.
                None if is_resumed => {
                    start = start.max(range.1);
                    (range, is_resumed) = ((start, now().max(start.plus(1))), false);
                }
                None => return Ok(()),
            }
        }
    }

    async fn fetch_notifications(
        &self,
        source: &Source<'_>,
        range: (Time, Time),
        page: Option<&str>,
        counts: &mut Backfilled,
    ) -> Outcome<Option<String>> {
        let history = self.stores.apple_api(source.app)?.notification_history(source.environment, range, page).await;
        let history = self.metrics.count_call(Store::Apple, "history", history)?;
        let mut appends = Vec::new();
        for payload in history.payloads() {
            match self.stores.verifier.notification(payload, now()).await {
                Ok(verified) => appends.push(apple_event(verified).0),
                Err(rejection @ tillbook_apple::Rejection::ResponderUnavailable) => {
                    return Err(Setback::Retry(rejection.to_string(), None));
                }
                Err(rejection) => {
                    tracing::warn!(check = %rejection, "a notification in Apple's history was refused");
                    counts.refused += 1;
                    // The job fails in the same way, and so brings it to a person.
                    let task = Task::LogNotification { environment: source.environment, signed: payload.into() };
                    self.database.connect().await?.enqueue_unless_known(vec![task.job()]).await?;
                }
            }
        }
        counts.count(try_join_all(appends.into_iter().map(|append| self.append(append))).await?);
        Ok(history.next())
    }

    async fn fetch_voids(
        &self,
        package: &Text,
        since: Time,
        page: Option<&str>,
        counts: &mut Backfilled,
    ) -> Outcome<Option<String>> {
        let api = self.stores.google_api()?;
        let voided = self.metrics.count_call(Store::Google, "voided", api.voided(package, since, page).await)?;
        let mut appended = Vec::new();
        for row in &voided.voided_purchases {
            let (token, order_id, voided_at) = (row.purchase_token.clone(), row.order_id.clone(), row.voided_at());
            let (order, stream) = (order_id.as_deref().unwrap_or_default(), id::google_stream(package, &token));
            let key =
                id::derive(&["void", package, &token, order, &voided_at.to_string(), &row.quantity().to_string()]);
            let connection = self.database.connect().await?;
            if !connection.events_by_key(&[key]).await?.is_empty() {
                appended.push(false);
                continue;
            }
            // The list does not say what kind of purchase a token is: the books or the order must.
            let known = connection.charges_of(stream).await?.first().map(|charge| charge.kind);
            drop(connection);
            let kind = match known {
                Some(ChargeKind::Period) => TokenKind::Subscription,
                Some(_) => TokenKind::OneTime,
                None => match self.metrics.count_call(Store::Google, "order", api.token_of(package, order).await)? {
                    Some((_, kind)) => kind,
                    None if order.contains("..") => TokenKind::Subscription,
                    None => TokenKind::OneTime,
                },
            };
            let void = Void {
                package: package.clone(),
                token,
                order_id,
                kind,
                voided_at,
                is_partial: row.quantity() > 0,
                is_chargeback: row.is_chargeback(),
            };
            let body = serde_json::to_vec(&void).map_err(crate::Error::from)?;
            appended.push(self.append(NewEvent::new(stream, Some(key), Format::GoogleVoid, body)).await?);
        }
        counts.count(appended);
        Ok(voided.next())
    }

    /// Queues a lookup of each subscription that passed its expiry with no renewal in the log.
    async fn reread_lapsed_subscriptions(&self, store: Store, since: Option<Time>) -> Result<u64> {
        let (name, until) = (format!("reread {store}"), now());
        let connection = self.database.scan().await?.if_whole().await?;
        let last = connection.progress::<Time>(&name).await?.filter(|last| *last <= until);
        // A day's overlap reads each twice, which catches a renewal that was collected late.
        let since = since.or(last.map(|last| last.plus(-DAY_MS)));
        let mut since = since.filter(|since| *since != Time::EPOCH).unwrap_or(until.plus(-REREAD_MS));
        if store == Store::Google {
            since = since.max(until.plus(-GOOGLE_REREAD_MS));
        }
        let mut charges = connection.lapsed_periods(since, until).await?;
        charges.retain(|charge| {
            charge.store == Some(store) && (store == Store::Google || self.stores.apple.contains_key(&charge.app))
        });
        for charges in charges.chunks(1000) {
            let states = connection.states(&Vec::from_iter(charges.iter().map(|charge| charge.stream))).await?;
            let jobs = charges.iter().filter_map(|charge| {
                let purchase = states.get(&charge.stream)?.as_ref()?.purchase()?.clone();
                let (app, environment, transaction_id) = (purchase.app, charge.environment, charge.reference.clone());
                let task = match store {
                    Store::Apple => Task::FetchTransaction { app, environment, transaction_id, customer: None },
                    Store::Google => Task::LookUp { package: app, token: purchase.id, kind: TokenKind::Subscription },
                };
                Some(NewJob { environment, ..task.job() })
            });
            connection.enqueue(jobs.collect()).await?;
        }
        connection.save_progress(&name, &until).await?;
        Ok(charges.len() as u64)
    }
}

impl Backfilled {
    fn count(&mut self, appended: Vec<bool>) {
        self.fetched += appended.len() as u64;
        self.added += appended.into_iter().filter(|is_new| *is_new).count() as u64;
    }
}
