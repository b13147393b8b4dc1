//! Group commit: many waiting requests share one transaction, or one query.

use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use tillbook_postgres::MAX_LOCKS;
use tokio::sync::{Mutex, mpsc, oneshot};

use crate::{Code, Result, Service, Shared};

/// Past this many waiting requests, the next is refused at once.
const CAPACITY: usize = 4096;
/// A batch of this size shows that more are coming, so the next one waits to fill.
const BUSY: usize = 4;

#[derive(Clone, Copy)]
pub struct Pace {
    workers: usize,
    /// How many milliseconds a batch may wait while requests keep arriving.
    linger_ms: u32,
    /// By this size a batch's fixed cost is well spread, and waiting on would leave the processors idle.
    enough: usize,
}

pub const APPENDS: Pace = Pace { workers: 2, linger_ms: 8, enough: 32 };
/// A batch of spends takes many round trips, during which another can run.
pub const SPENDS: Pace = Pace { workers: 3, linger_ms: 8, enough: 20 };
pub const READS: Pace = Pace { workers: 2, linger_ms: 0, enough: 28 };

type Waiting<I, O> = (I, oneshot::Sender<Result<O>>);

pub struct Batcher<I, O>(OnceLock<mpsc::Sender<Waiting<I, O>>>);

impl<I, O> Default for Batcher<I, O> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<I: Send + Sync + 'static, O: Send + 'static> Batcher<I, O> {
    /// `handle` answers each request of a batch, in order, or fails as a whole.
    pub fn start<F>(&self, service: &Service, pace: Pace, handle: fn(Service, Arc<[I]>) -> F)
    where
        F: Future<Output = Result<Vec<Result<O>>>> + Send + 'static,
    {
        let (sender, receiver) = mpsc::channel(CAPACITY);
        self.0.get_or_init(|| sender);
        let receiver = Arc::new(Mutex::new(receiver));
        for _ in 0..pace.workers {
            tokio::spawn(work(Arc::downgrade(&service.0), receiver.clone(), pace, handle));
        }
    }

    pub async fn submit(&self, request: I) -> Result<O> {
        let (reply, answer) = oneshot::channel();
        let sent = self.0.get().expect("the batcher was started").try_send((request, reply));
        sent.map_err(|_| Code::Overloaded.because("too many requests are waiting"))?;
        answer.await.map_err(|_| Code::Unavailable.because("the request was not completed"))?
    }
}

/// A worker that took a whole burst would leave the others, and their processors, idle.
fn take_share<T>(queue: &mut mpsc::Receiver<T>, waiting: &mut Vec<T>, pace: Pace) {
    let share = ((waiting.len() + queue.len()) / pace.workers).clamp(pace.enough, MAX_LOCKS);
    let room = share.saturating_sub(waiting.len());
    waiting.extend(std::iter::from_fn(|| queue.try_recv().ok()).take(room));
}

async fn work<I, O, F>(
    shared: Weak<Shared>,
    receiver: Arc<Mutex<mpsc::Receiver<Waiting<I, O>>>>,
    pace: Pace,
    handle: fn(Service, Arc<[I]>) -> F,
) where
    O: Send + 'static,
    F: Future<Output = Result<Vec<Result<O>>>> + Send + 'static,
{
    let mut is_busy = false;
    loop {
        let mut waiting = Vec::new();
        let mut queue = receiver.lock().await;
        if queue.recv_many(&mut waiting, 1).await == 0 {
            return;
        }
        take_share(&mut queue, &mut waiting, pace);
        for _ in 0..if is_busy { pace.linger_ms } else { 0 } {
            if waiting.len() >= pace.enough {
                break;
            }
            // The timer ticks once a millisecond, and this waits for its next tick.
            tokio::time::sleep(Duration::from_micros(100)).await;
            if queue.is_empty() {
                break;
            }
            take_share(&mut queue, &mut waiting, pace);
        }
        drop(queue);
        is_busy = waiting.len() >= BUSY;
        waiting.retain(|(_, reply)| !reply.is_closed());
        let Some(service) = shared.upgrade().map(Service) else { return };

        let (requests, replies): (Vec<I>, Vec<_>) = waiting.into_iter().unzip();
        // In a task of its own, so that a panic fails this batch and not every later one.
        let answers = match tokio::spawn(handle(service, requests.into())).await {
            Ok(Ok(answers)) => answers,
            Ok(Err(error)) => replies.iter().map(|_| Err(error.clone())).collect(),
            Err(_) => Vec::new(),
        };
        replies.into_iter().zip(answers).for_each(|(reply, answer)| drop(reply.send(answer)));
    }
}

/// Runs a batch, and if one request may have spoilt it for the others, runs each alone.
pub async fn isolating<'a, I, O, F>(requests: &'a [I], run: impl Fn(&'a [I]) -> F) -> Result<Vec<Result<O>>>
where
    F: Future<Output = Result<Vec<Result<O>>>>,
{
    match run(requests).await {
        Err(error) if requests.len() > 1 && matches!(error.code(), Code::Internal | Code::StreamSetAside) => {
            let mut answers = Vec::new();
            for request in requests.chunks(1) {
                answers.push(run(request).await.and_then(|mut answer| answer.remove(0)));
            }
            Ok(answers)
        }
        answers => answers,
    }
}
