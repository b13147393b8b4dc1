//! A private PostgreSQL cluster in a folder, running for as long as any process uses it.
//!
//! Each user holds a shared lock on a file. A supervisor process runs the server and stops it once it can take
//! that lock exclusively, so nothing is left behind even when a user is killed. The server listens only on a
//! socket in a folder that other users of the machine cannot enter.

pub mod binaries;
mod supervisor;

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

pub use self::supervisor::supervise;

pub const USER: &str = "tillbook";
const POLL: Duration = Duration::from_millis(20);
const STOP_WITHIN: Duration = Duration::from_secs(60);

pub struct Cluster {
    folder: PathBuf,
    socket_folder: String,
    users: File,
}

fn lock_file(folder: &Path, name: &str) -> Result<File> {
    let path = folder.join(name).with_extension("lock");
    File::options().create(true).append(true).open(&path).with_context(|| format!("cannot open {}", path.display()))
}

/// The folder of the server's socket, once it accepts connections.
fn ready_socket(folder: &Path) -> Option<String> {
    let pid_file = fs::read_to_string(folder.join("postgres/postmaster.pid")).ok()?;
    let lines: Vec<&str> = pid_file.lines().map(str::trim).collect();
    let socket = lines.get(4).filter(|_| lines.get(7) == Some(&"ready"))?;
    UnixStream::connect(Path::new(socket).join(".s.PGSQL.5432")).ok().map(|_| socket.to_string())
}

impl Cluster {
    /// Joins the cluster in `folder`, making and starting it if need be. `tillbook` is the binary that supervises.
    pub async fn open(folder: &Path, tillbook: &Path) -> Result<Self> {
        Self::join(std::path::absolute(folder)?, tillbook, false).await
    }

    /// A new cluster that is deleted when it stops.
    pub async fn throwaway(tillbook: &Path) -> Result<Self> {
        Self::join(tempfile::Builder::new().prefix("tillbook-").tempdir()?.keep().join("data"), tillbook, true).await
    }

    async fn join(folder: PathBuf, tillbook: &Path, is_throwaway: bool) -> Result<Self> {
        let created = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        created.with_context(|| format!("data_dir: cannot create {}", folder.display()))?;
        let (users, starting) = (lock_file(&folder, "users")?, lock_file(&folder, "starting")?);
        users.lock_shared()?;
        starting.lock()?;
        let mut supervisor = None;
        if lock_file(&folder, "running")?.try_lock().is_ok() {
            let major =
                fs::read_to_string(folder.join("postgres/PG_VERSION")).ok().and_then(|text| text.trim().parse().ok());
            let binaries = binaries::locate(major).await.inspect_err(|_| supervisor::discard(&folder, is_throwaway))?;
            let log = File::options().create(true).append(true).open(folder.join("postgres.log"))?;
            let mut command = Command::new(tillbook);
            command.arg("supervise").arg(&folder).arg(binaries).args(is_throwaway.then_some("--throwaway"));
            // In a group of its own, so that Ctrl-C lets the service drain before the database stops.
            supervisor =
                Some(command.process_group(0).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?);
        }
        loop {
            if let Some(socket_folder) = ready_socket(&folder) {
                return Ok(Self { folder, socket_folder, users });
            }
            let has_ended = match &mut supervisor {
                Some(supervisor) => supervisor.try_wait()?.is_some(),
                None => lock_file(&folder, "running")?.try_lock().is_ok(),
            };
            if has_ended {
                let log = fs::read_to_string(folder.join("postgres.log")).unwrap_or_default();
                let last: Vec<&str> = log.lines().skip(log.lines().count().saturating_sub(8)).collect();
                supervisor::discard(&folder, is_throwaway);
                bail!("the private PostgreSQL in {} did not start:\n{}", folder.display(), last.join("\n"));
            }
            tokio::time::sleep(POLL).await;
        }
    }

    pub fn url(&self, database: &str) -> String {
        format!("postgres:///{database}?host={}&user={USER}", self.socket_folder)
    }

    /// PostgreSQL's data directory.
    pub fn data_folder(&self) -> PathBuf {
        self.folder.join("postgres")
    }

    /// The last user waits for the server to stop, so that its exit leaves no process.
    fn leave(&self) -> Result<()> {
        let began = Instant::now();
        while began.elapsed() < STOP_WITHIN && lock_file(&self.folder, "running")?.try_lock().is_err() {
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
        // It fails when a throwaway cluster's folder is gone, which is what it waits for.
        drop(self.leave());
    }
}
