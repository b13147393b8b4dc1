//! A private PostgreSQL cluster in a folder, running for as long as any process uses it.
//!
//! Each user holds a shared lock on a file. A supervisor process runs the server and stops it once it can take
//! that lock exclusively, so nothing is left behind even when a user is killed. If the supervisor is killed,
//! the server stops, and any user starts both again. The server listens only on a socket in a folder that other
//! users of the machine cannot enter.

pub mod binaries;
mod supervisor;

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

pub use self::supervisor::supervise;

pub const USER: &str = "tillbook";
const POLL: Duration = Duration::from_millis(20);
const CHECK_SUPERVISOR_EVERY: Duration = Duration::from_millis(250);
const STOP_WITHIN: Duration = Duration::from_secs(60);

pub struct Cluster {
    place: Place,
    socket_folder: String,
    users: File,
    /// Starts a new supervisor whenever there is none. It ends when its sender is dropped.
    keeper: Option<(Sender<()>, JoinHandle<()>)>,
}

/// Where a cluster is, and how to supervise it.
#[derive(Clone)]
struct Place {
    folder: PathBuf,
    /// The binary that supervises.
    tillbook: PathBuf,
    is_throwaway: bool,
}

fn lock_file(folder: &Path, name: &str) -> Result<File> {
    let path = folder.join(name).with_extension("lock");
    File::options().create(true).append(true).open(&path).with_context(|| format!("cannot open {}", path.display()))
}

/// A server that is starting, running or stopping.
struct Server {
    pid: i32,
    socket_folder: String,
    is_ready: bool,
}

fn is_listening(socket_folder: &str) -> bool {
    UnixStream::connect(Path::new(socket_folder).join(".s.PGSQL.5432")).is_ok()
}

/// None if the pid file is one that a crash left behind.
fn live_server(folder: &Path) -> Option<Server> {
    let pid_file = fs::read_to_string(folder.join("postgres/postmaster.pid")).ok()?;
    let lines: Vec<&str> = pid_file.lines().map(str::trim).collect();
    let socket_folder = lines.get(4)?.to_string();
    if !is_listening(&socket_folder) {
        return None;
    }
    Some(Server { pid: lines[0].parse().ok()?, socket_folder, is_ready: lines.get(7) == Some(&"ready") })
}

impl Place {
    fn is_supervised(&self) -> Result<bool> {
        Ok(lock_file(&self.folder, "running")?.try_lock().is_err())
    }

    async fn start_supervisor(&self) -> Result<Child> {
        let version = fs::read_to_string(self.folder.join("postgres/PG_VERSION")).unwrap_or_default();
        let binaries = binaries::locate(version.trim().parse().ok()).await?;
        let log = File::options().create(true).append(true).open(self.folder.join("postgres.log"))?;
        let mut command = Command::new(&self.tillbook);
        command.arg("supervise").arg(&self.folder).arg(binaries).args(self.is_throwaway.then_some("--throwaway"));
        // In a group of its own, so that Ctrl-C lets the service drain before the database stops.
        Ok(command.process_group(0).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?)
    }

    /// Starts a supervisor unless there is one, and returns the folder of the server's socket once it is ready.
    async fn ensure_running(&self) -> Result<String> {
        let starting = lock_file(&self.folder, "starting")?;
        starting.lock()?;
        let mut started = None;
        if !self.is_supervised()? {
            supervisor::stop_orphan(&self.folder)?;
            started = Some(self.start_supervisor().await?);
        }
        loop {
            if let Some(server) = live_server(&self.folder).filter(|server| server.is_ready) {
                return Ok(server.socket_folder);
            }
            let has_ended = match &mut started {
                Some(supervisor) => supervisor.try_wait()?.is_some(),
                None => !self.is_supervised()?,
            };
            if has_ended {
                let log = fs::read_to_string(self.folder.join("postgres.log")).unwrap_or_default();
                let last: Vec<&str> = log.lines().skip(log.lines().count().saturating_sub(8)).collect();
                bail!("the private PostgreSQL in {} did not start:\n{}", self.folder.display(), last.join("\n"));
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// On a thread of its own, since a cluster can outlive the runtime that opened it.
    fn keep_supervised(self) -> (Sender<()>, JoinHandle<()>) {
        let (sender, dropped) = mpsc::channel();
        let keeper = std::thread::spawn(move || {
            while dropped.recv_timeout(CHECK_SUPERVISOR_EVERY) == Err(RecvTimeoutError::Timeout) {
                if matches!(self.is_supervised(), Ok(false))
                    && let Err(cause) = self.restart()
                {
                    tracing::warn!(%cause, "the private PostgreSQL could not be started again");
                }
            }
        });
        (sender, keeper)
    }

    fn restart(&self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(self.ensure_running()).map(drop)
    }
}

impl Cluster {
    /// Joins the cluster in `folder`, making and starting it if need be. `tillbook` is the binary that supervises.
    pub async fn open(folder: &Path, tillbook: &Path) -> Result<Self> {
        Self::join(Place { folder: std::path::absolute(folder)?, tillbook: tillbook.into(), is_throwaway: false }).await
    }

    /// A new cluster that is deleted when it stops.
    pub async fn throwaway(tillbook: &Path) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("tillbook-").tempdir()?.keep().join("data");
        Self::join(Place { folder, tillbook: tillbook.into(), is_throwaway: true }).await
    }

    async fn join(place: Place) -> Result<Self> {
        let created = DirBuilder::new().recursive(true).mode(0o700).create(&place.folder);
        created.with_context(|| format!("data_dir: cannot create {}", place.folder.display()))?;
        let users = lock_file(&place.folder, "users")?;
        users.lock_shared()?;
        let running = place.ensure_running().await;
        let socket_folder = running.inspect_err(|_| supervisor::discard(&place.folder, place.is_throwaway))?;
        Ok(Self { keeper: Some(place.clone().keep_supervised()), place, socket_folder, users })
    }

    pub fn url(&self, database: &str) -> String {
        format!("postgres:///{database}?host={}&user={USER}", self.socket_folder)
    }

    /// PostgreSQL's data directory.
    pub fn data_folder(&self) -> PathBuf {
        self.place.folder.join("postgres")
    }

    /// The last user waits for the server to stop, so that its exit leaves no process.
    fn leave(&self) -> Result<()> {
        let began = Instant::now();
        while began.elapsed() < STOP_WITHIN && self.place.is_supervised()? {
            self.users.unlock()?;
            // Shared but not exclusive means that others still use it.
            let has_other_users = self.users.try_lock().is_err() && self.users.try_lock_shared().is_ok();
            self.users.unlock()?;
            if has_other_users {
                break;
            }
            std::thread::sleep(POLL);
        }
        Ok(())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if let Some((sender, keeper)) = self.keeper.take() {
            drop(sender);
            _ = keeper.join();
        }
        // It fails when a throwaway cluster's folder is gone, which is what it waits for.
        drop(self.leave());
    }
}
