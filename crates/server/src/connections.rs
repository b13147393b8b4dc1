//! Keeps clients that stall from using up the memory and the open files that others need.
//!
//! A connection either is being served, or waits for its client: for a request, for the rest of one, or to take an
//! answer. Only those that wait are ever closed here. A real request comes whole within milliseconds, so closing
//! those that have waited longest spares it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use actix_web::HttpRequest;
use futures_util::future::AbortHandle;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// What the connections that wait may hold together.
const WAITING_BYTES: usize = 32 << 20;
/// The most that the HTTP library's buffers keep of a request or an answer that is done.
const BUFFER_BYTES: usize = 256 << 10;
/// More than a store's notification, or an app's usual request, takes.
const USUAL_BYTES: usize = 32 << 10;
/// A connection that has waited less than this may simply not have had its turn.
const GRACE: Duration = Duration::from_millis(250);
const CHECK_EVERY: Duration = Duration::from_millis(50);

/// The open connections of this process.
pub struct Connections {
    limit: usize,
    next_id: AtomicU64,
    waiting_bytes: AtomicUsize,
    /// Held by those that were closed, until their tasks have had a turn and ended.
    closing_bytes: AtomicUsize,
    open: Mutex<HashMap<u64, Connection>>,
}

#[derive(Clone)]
pub struct Connection(Arc<Shared>);

struct Shared {
    id: u64,
    all: Arc<Connections>,
    abort: AbortHandle,
    usage: Mutex<Usage>,
}

#[derive(Clone, Copy)]
struct Usage {
    is_served: bool,
    is_closed: bool,
    /// When its request began to arrive or, between requests, when the last was answered.
    since: Instant,
    /// The bytes that have come since the last answer.
    received: usize,
    /// The room that earlier requests and answers have left in its buffers.
    buffered: usize,
    /// Its part of `closing_bytes`.
    closed_with: usize,
}

impl Usage {
    fn is_waiting(&self) -> bool {
        !self.is_served && !self.is_closed
    }

    fn waiting_bytes(&self) -> usize {
        if self.is_waiting() { self.bytes() } else { 0 }
    }

    fn bytes(&self) -> usize {
        self.received.max(self.buffered)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no panic while held")
}

impl Connections {
    /// `limit` is the number at which the server stops accepting. Needs a Tokio runtime.
    pub fn new(limit: usize) -> Arc<Self> {
        let all = Arc::new(Self {
            limit,
            next_id: 0.into(),
            waiting_bytes: 0.into(),
            closing_bytes: 0.into(),
            open: Mutex::default(),
        });
        tokio::spawn(Self::keep_room(Arc::downgrade(&all)));
        all
    }

    /// `abort` ends the work on the connection, which drops its socket.
    pub fn watch(self: &Arc<Self>, stream: TcpStream, abort: AbortHandle) -> Socket {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let usage = Usage {
            is_served: false,
            is_closed: false,
            since: Instant::now(),
            received: 0,
            buffered: 0,
            closed_with: 0,
        };
        let connection = Connection(Arc::new(Shared { id, all: self.clone(), abort, usage: Mutex::new(usage) }));
        lock(&self.open).insert(id, connection.clone());
        Socket { stream, connection }
    }

    fn waiting(&self) -> Vec<(Connection, Usage)> {
        let open = lock(&self.open);
        let with_usage = open.values().map(|connection| (connection.clone(), *lock(&connection.0.usage)));
        with_usage.filter(|(_, usage)| usage.is_waiting()).collect()
    }

    /// Keeps a quarter of the places free for new connections.
    async fn keep_room(all: Weak<Self>) {
        while let Some(all) = all.upgrade() {
            let surplus = lock(&all.open).len().saturating_sub(all.limit * 3 / 4);
            if surplus > 0 {
                let mut waiting = all.waiting();
                waiting.retain(|(_, usage)| usage.since.elapsed() > GRACE);
                waiting.sort_by_key(|(_, usage)| usage.since);
                waiting.iter().take(surplus).for_each(|(connection, _)| connection.close());
            }
            tokio::time::sleep(CHECK_EVERY).await;
        }
    }

    /// Closes those that have held the most for the longest, until a quarter of the memory is free. Those that
    /// look like real traffic go last.
    fn free_memory(&self) {
        let now = Instant::now();
        let mut waiting = self.waiting();
        waiting.sort_by_key(|(_, usage)| {
            let bytes = usage.waiting_bytes();
            let waited = now.saturating_duration_since(usage.since);
            let looks_real = bytes <= USUAL_BYTES && (waited < GRACE || usage.received == 0);
            (looks_real, Reverse(bytes as u128 * waited.as_micros()))
        });
        for (connection, _) in waiting {
            if self.waiting_bytes.load(Ordering::Relaxed) <= WAITING_BYTES * 3 / 4 {
                return;
            }
            connection.close();
        }
    }
}

impl Connection {
    pub fn of(request: &HttpRequest) -> Self {
        request.conn_data::<Self>().expect("every connection is watched").clone()
    }

    /// The next step is Tillbook's.
    pub fn serve(&self) {
        self.update(|usage| usage.is_served = true);
    }

    pub fn wait_for_client(&self) {
        self.update(|usage| usage.is_served = false);
    }

    pub fn answered(&self) {
        self.update(|usage| {
            usage.is_served = false;
            usage.since = Instant::now();
            usage.buffered = usage.buffered.max(usage.received.min(BUFFER_BYTES));
            usage.received = 0;
        });
    }

    fn close(&self) {
        self.update(|usage| {
            if !usage.is_closed {
                usage.is_closed = true;
                usage.closed_with = usage.bytes();
                self.0.all.closing_bytes.fetch_add(usage.closed_with, Ordering::Relaxed);
            }
        });
        lock(&self.0.all.open).remove(&self.0.id);
        self.0.abort.abort();
    }

    fn update(&self, change: impl FnOnce(&mut Usage)) {
        let all = &self.0.all;
        let mut usage = lock(&self.0.usage);
        let before = usage.waiting_bytes();
        change(&mut usage);
        let after = usage.waiting_bytes();
        if after <= before {
            all.waiting_bytes.fetch_sub(before - after, Ordering::Relaxed);
            return;
        }
        let earlier_total = all.waiting_bytes.fetch_add(after - before, Ordering::Relaxed);
        drop(usage);
        if earlier_total + after - before > WAITING_BYTES {
            all.free_memory();
        }
    }
}

/// A connection's socket, which counts what passes through it.
pub struct Socket {
    stream: TcpStream,
    pub connection: Connection,
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.connection.close();
        let Shared { all, usage, .. } = &*self.connection.0;
        all.closing_bytes.fetch_sub(lock(usage).closed_with, Ordering::Relaxed);
    }
}

impl AsyncRead for Socket {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        // Thousands of clients can be ready at once. Reading them all first would outrun the closing.
        if self.connection.0.all.closing_bytes.load(Ordering::Relaxed) > WAITING_BYTES / 2 {
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        let before = buffer.filled().len();
        let polled = Pin::new(&mut self.stream).poll_read(context, buffer);
        let count = buffer.filled().len() - before;
        if count > 0 {
            self.connection.update(|usage| {
                if usage.received == 0 {
                    usage.since = Instant::now();
                }
                usage.received += count;
            });
        }
        polled
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let polled = Pin::new(&mut self.stream).poll_write(context, bytes);
        if polled.is_pending() {
            self.connection.update(|usage| usage.buffered = usage.buffered.max(bytes.len().min(BUFFER_BYTES)));
        }
        polled
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
