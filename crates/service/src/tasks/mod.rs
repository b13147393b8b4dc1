//! The tasks that `serve` runs beside HTTP. Any number of processes may run them at once.

mod announcer;
mod endings;
mod housekeeping;
mod projector;
mod upgrade;

use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub(crate) use self::projector::refuse_set_aside;
use crate::{Result, Service};

/// How long a task waits after a failure, such as the database being away.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);
/// How often an idle task looks for work that another process made.
const POLL: Duration = Duration::from_millis(200);
const DRAIN_WITHIN: Duration = Duration::from_secs(10);

pub struct Tasks {
    service: Service,
    running: JoinSet<()>,
    stop: CancellationToken,
}

/// Paces a task's loop.
pub(crate) struct Beat {
    name: &'static str,
    stop: CancellationToken,
    is_failing: bool,
}

impl Beat {
    pub fn goes_on(&self) -> bool {
        !self.stop.is_cancelled()
    }

    pub async fn sleep(&self, wait: Duration) {
        self.stop.run_until_cancelled(tokio::time::sleep(wait)).await;
    }

    pub async fn idle(&self, wake: &Notify) {
        self.stop.run_until_cancelled(tokio::time::timeout(POLL, wake.notified())).await;
    }

    /// Pauses after a failure, and logs only the first of a run of them.
    pub async fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        match (&result, std::mem::replace(&mut self.is_failing, result.is_err())) {
            (Err(cause), false) => tracing::warn!(task = self.name, %cause, "a task failed and will keep trying"),
            (Ok(_), true) => tracing::info!(task = self.name, "a task works again"),
            _ => {}
        }
        if result.is_err() {
            self.sleep(PAUSE_AFTER_FAILURE).await;
        }
        result.ok()
    }
}

impl Tasks {
    /// Runs a task until the tasks are stopped, and starts it again if it panics.
    fn keep<F: Future<Output = ()> + Send + 'static>(&mut self, name: &'static str, task: fn(Service, Beat) -> F) {
        let (service, stop) = (self.service.clone(), self.stop.clone());
        self.running.spawn(async move {
            let beat = || Beat { name, stop: stop.clone(), is_failing: false };
            while tokio::spawn(task(service.clone(), beat())).await.is_err() {
                beat().sleep(PAUSE_AFTER_FAILURE).await;
            }
        });
    }

    /// Lets the work in hand finish. What is left stays queued for the next process.
    pub async fn stop(self) {
        self.stop.cancel();
        let drained = async {
            self.running.join_all().await;
            self.service.save_repeats().await
        };
        if !matches!(tokio::time::timeout(DRAIN_WITHIN, drained).await, Ok(Ok(()))) {
            tracing::warn!("some work was cut short, and will be taken over");
        }
    }
}

impl Service {
    pub async fn start_tasks(&self) -> Result<Tasks> {
        self.adopt_rules().await?;
        self.schedule_daily_work().await?;
        let mut tasks = Tasks { service: self.clone(), running: JoinSet::new(), stop: CancellationToken::new() };
        tasks.keep("projector", projector::lead);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..(cores / 2).clamp(1, 3) {
            tasks.keep("spare projector", projector::assist);
        }
        tasks.keep("upgrade", upgrade::run);
        tasks.keep("announcer", announcer::run);
        tasks.keep("housekeeping", housekeeping::run);
        tasks.keep("jobs", crate::jobs::run);
        Ok(tasks)
    }
}
