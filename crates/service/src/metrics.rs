//! Prometheus metrics.

use std::sync::atomic::AtomicU64;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use tillbook_ledger::Store;

use crate::{Result, Service};

type Counters<const N: usize> = Family<[(&'static str, &'static str); N], Counter>;

pub struct Metrics {
    deliveries: Counters<2>,
    store_calls: Counters<3>,
    messages: Counters<1>,
    pub events_folded: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let metrics = Self {
            deliveries: Family::default(),
            store_calls: Family::default(),
            messages: Family::default(),
            events_folded: Counter::default(),
        };
        // An alert on a rate needs the series to exist before its first event.
        for store in [Store::Apple, Store::Google] {
            for outcome in ["stored", "not_understood", "repeat", "refused", "failed"] {
                drop(metrics.deliveries.get_or_create(&[("store", store.name()), ("outcome", outcome)]));
            }
        }
        metrics
    }

    pub fn count_delivery(&self, store: Store, outcome: &'static str) {
        self.deliveries.get_or_create(&[("store", store.name()), ("outcome", outcome)]).inc();
    }

    pub fn count_message(&self, is_accepted: bool) {
        self.messages.get_or_create(&[("outcome", if is_accepted { "ok" } else { "failed" })]).inc();
    }

    pub fn count_call<T, E>(&self, store: Store, call: &'static str, result: Result<T, E>) -> Result<T, E> {
        let outcome = if result.is_ok() { "ok" } else { "failed" };
        self.store_calls.get_or_create(&[("store", store.name()), ("call", call), ("outcome", outcome)]).inc();
        result
    }
}

impl Service {
    /// In the OpenMetrics text format. Counters are this process's; gauges describe the shared database.
    pub async fn metrics(&self) -> String {
        let (mut registry, counters) = (Registry::with_prefix("tillbook"), &self.metrics);
        registry.register("deliveries", "Notifications received, by store and outcome", counters.deliveries.clone());
        registry.register("store_calls", "Operations on the stores' APIs, by outcome", counters.store_calls.clone());
        registry.register("message_attempts", "Attempts to send an outgoing message", counters.messages.clone());
        registry.register("events_folded", "Events projected", counters.events_folded.clone());

        let measured = tokio::time::timeout(std::time::Duration::from_secs(4), self.gauges()).await;
        let mut gauges = measured.ok().and_then(Result::ok).unwrap_or_default();
        gauges.push(("database_up", "Whether the database answered", f64::from(!gauges.is_empty())));
        for (name, help, value) in gauges {
            let gauge = Gauge::<f64, AtomicU64>::default();
            gauge.set(value);
            registry.register(name, help, gauge);
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).expect("a string takes any text");
        text
    }

    async fn gauges(&self) -> Result<Vec<(&'static str, &'static str, f64)>> {
        let connection = self.database.connect().await?;
        let (counts, urgent) = (connection.counts().await?, connection.count_urgent_refund_requests().await?);
        let (given_up, unreadable) = (connection.count_given_up().await?, connection.count_unreadable().await?);
        Ok(vec![
            ("backlog_streams", "Streams with events that are not projected yet", counts.streams as f64),
            ("projector_lag_seconds", "How long the oldest such event has waited", counts.lag_seconds),
            ("set_aside_streams", "Streams that cannot be folded", counts.set_aside as f64),
            ("backlog_jobs", "Jobs that are due, running or waiting to retry", counts.jobs as f64),
            ("failing_jobs", "Jobs that are waiting to retry", counts.failing_jobs as f64),
            ("job_age_seconds", "The age of the oldest job in the backlog", counts.job_age_seconds),
            ("given_up_jobs", "Jobs for production that were given up, and not dismissed", given_up as f64),
            (
                "unreadable_events",
                "Events from the stores that cannot be read, and are not dismissed",
                unreadable as f64,
            ),
            ("rebuild_needed", "Whether the projections have been emptied", f64::from(!counts.is_whole)),
            ("refund_requests_near_deadline", "Open refund requests with under two hours left", urgent as f64),
        ])
    }
}
